//! The harness and the demo.

mod bundle;
mod demo;
mod gpu;
mod kernels;
