//! Tests of the C API, shared by the interpreter, the CPU launch and real GPUs.
//!
//! [`suite`] turns the model's calls and cases into C kernels, and runs those. [`random`] puts the calls into
//! random kernels. [`races`] holds the CPU launch's race check against a model, and [`offload`] builds whole
//! OpenMP and CUDA programs.
//!
//! `GPUINTRIN_SEED=N` draws other cases. `GPUINTRIN_SHARD=N` gives each target another shard of the kernels.

pub mod offload;
pub mod races;
pub mod random;
pub mod suite;
