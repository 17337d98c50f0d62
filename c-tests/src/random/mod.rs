//! Random kernels, which put ordinary code round the library's calls.
//!
//! The library is inlined into its callers, so a compiler can get a call wrong in one place and right
//! in all others. [`generate`] draws a [`Program`] from a seed, [`evaluate`] says what it must write,
//! a [`Batch`] compiles and runs many at once, and [`shrink`] cuts one that fails down to its cause.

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
pub use evaluate::{Callers, Evaluator, Undefined, evaluate};
pub use generate::generate;
pub use program::Program;
pub use report::report;
pub use shrink::shrink;
