//! Random kernels, which surround the library's calls with ordinary code.
//!
//! The library is inlined into its callers, so a compiler bug can break a call in one place and in no other.
//! [`generate`] draws a [`Program`] from a seed, and [`evaluate`] computes the output that it must write. A [`Batch`]
//! compiles and runs many programs at once, and [`shrink`] reduces a failing one to the code that makes it fail.

mod arithmetic;
mod batch;
mod evaluate;
mod generate;
pub mod program;
mod render;
mod report;
mod shrink;
#[cfg(test)]
mod tests;

pub use batch::{Batch, Failure, Setup, Stage, fresh_seed};
pub use evaluate::{Evaluator, Participants, Undefined, evaluate};
pub use generate::generate;
pub use program::Program;
pub use report::report;
pub use shrink::shrink;
