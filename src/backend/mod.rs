//! The back ends, each an implementation of [`Backend`]. Only here does code ask for the vendor.

/// Declares LLVM's intrinsics, under whichever name this rustc has for their ABI.
#[cfg(gpu)]
macro_rules! intrinsics {
    ($($declarations:tt)*) => {
        core::cfg_select! {
            renamed_abi => { unsafe extern "llvm-intrinsic" { $($declarations)* } }
            _ => { unsafe extern "unadjusted" { $($declarations)* } }
        }
    };
}

mod exact;
mod interface;

pub(crate) use exact::Exact;
#[cfg(all(gpu, feature = "panic-handler"))]
pub(crate) use gpu::marked::panic;
#[cfg(gpu)]
pub use gpu::marked::{describe_kernel, shared_array};
pub(crate) use interface::{
    Atomics, Backend, CheckerHooks, Codegen, Derived, Primitives, ROW, RustKernels,
};
pub(crate) use printf::printf;

#[cfg(all(target_arch = "amdgpu", not(gpuintrin_spirv)))]
mod amdgpu;
#[cfg(cpu)]
pub(crate) mod cpu;
#[cfg(gpu)]
mod gpu;
#[cfg(not(gpu))]
mod host;
#[cfg(target_arch = "nvptx64")]
mod nvptx;
mod printf;
#[cfg(gpuintrin_spirv)]
mod spirv;

#[cfg(all(target_arch = "amdgpu", not(gpuintrin_spirv)))]
pub(crate) use amdgpu::Amdgpu as Active;
#[cfg(cpu)]
pub(crate) type Active = cpu::Cpu<false>;
#[cfg(not(any(gpu, cpu)))]
pub(crate) use host::Host as Active;
#[cfg(target_arch = "nvptx64")]
pub(crate) use nvptx::Nvptx as Active;
#[cfg(gpuintrin_spirv)]
pub(crate) use spirv::Spirv as Active;

/// Public items that only one vendor has. They appear at the crate's root.
pub(crate) mod extensions {
    #[cfg(all(target_arch = "amdgpu", not(gpuintrin_spirv)))]
    pub use super::amdgpu::m0;
}
