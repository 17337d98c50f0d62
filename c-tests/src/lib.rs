//! Tests of the C API, shared by the interpreter and real GPUs.
//!
//! [`api`], [`model`], [`values`] and [`cases`] state the contract and draw seeded cases for it, and
//! know no device. [`tile`] does the same for the tile functions, and [`collective`] for all that a
//! whole tile or block calls. [`suite`] turns them into C kernels and runs those. [`random`] puts the
//! calls into random kernels. [`races`] holds the CPU launch's check for races against a model.
//!
//! `GPUINTRIN_SEED=N` draws other cases. `GPUINTRIN_TURN=N` gives each target another share of the
//! kernels.

pub mod api;
pub mod cases;
pub mod collective;
mod float;
pub mod model;
pub mod offload;
pub mod races;
pub mod random;
pub mod suite;
pub mod tile;
pub mod values;
