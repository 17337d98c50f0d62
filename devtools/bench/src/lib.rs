//! Compares this library with clang's header, CUB and rocPRIM.

pub mod amdgpu;
mod check;
mod filter;
pub mod nvidia;
mod results;
mod samples;
mod sheet;
mod side;
mod sources;
mod work;
mod work_model;

pub use filter::Filter;
pub use results::Results;
