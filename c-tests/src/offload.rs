//! Whole OpenMP and CUDA programs, built with their real runtimes. Each prints a sum for every thread.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use cargo_gpuintrin::process::run;
use gpuintrin_harness::project::{Project, silently};
use gpuintrin_harness::toolkit::{CUDA, OPENMP_19, ROCM_DEVICE_LIBRARIES};
use gpuintrin_harness::{Cuda, Target, root};

pub const BLOCKS: u32 = 2;
pub const THREADS: u32 = 128;
/// What a thread reports if it passes all the checks in `offload/checks`.
pub const NO_CHECK_FAILED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    BlockSums,
    WaveSums,
    NoCheckFailed,
    Trap,
}

/// The target regions of `offload/regions.c`, in source order.
pub const REGIONS: [(&str, Outcome); 15] = [
    ("bare", Outcome::BlockSums),
    ("bare_helper", Outcome::BlockSums),
    ("spmd", Outcome::BlockSums),
    ("spmd_helper", Outcome::BlockSums),
    ("spmd_loop", Outcome::BlockSums),
    ("spmd_rows", Outcome::BlockSums),
    ("fewer_threads", Outcome::Trap),
    ("generic_wave", Outcome::WaveSums),
    ("generic_block", Outcome::Trap),
    ("generic_helper", Outcome::Trap),
    ("generic_main", Outcome::Trap),
    ("generic_main_helper", Outcome::Trap),
    ("bare_in_place", Outcome::BlockSums),
    ("spmd_in_place", Outcome::BlockSums),
    ("generic_in_place", Outcome::Trap),
];

/// The kernels of `offload/kernels.cu`.
pub const CUDA_KERNELS: [(&str, Outcome); 6] = [
    ("block", Outcome::BlockSums),
    ("wave", Outcome::WaveSums),
    ("numbers", Outcome::NoCheckFailed),
    ("own_types", Outcome::NoCheckFailed),
    ("halves", Outcome::NoCheckFailed),
    ("rows", Outcome::NoCheckFailed),
];

impl Outcome {
    /// What each thread writes: the sum of the ids in its block or wave, or its report. `None` if the kernel traps.
    pub fn sums(self, lanes: u32) -> Option<Vec<u32>> {
        let width = match self {
            Self::BlockSums => THREADS,
            Self::WaveSums => lanes,
            Self::NoCheckFailed => return Some(vec![NO_CHECK_FAILED; (BLOCKS * THREADS) as usize]),
            Self::Trap => return None,
        };
        let sum = |id: u32| (0..width).map(|i| id / width * width + i).sum();
        Some((0..BLOCKS * THREADS).map(sum).collect())
    }
}

/// The folder with the host's and the devices' runtimes.
pub fn openmp_libraries() -> Result<PathBuf> {
    Ok(OPENMP_19.installed()?.join("usr/lib/llvm-19/lib"))
}

pub fn rocm_device_libraries() -> Result<String> {
    let rocm = ROCM_DEVICE_LIBRARIES.installed()?;
    let folder = rocm.join("lib/amdgcn/bitcode");
    Ok(format!("--rocm-device-lib-path={}", folder.display()))
}

/// A file of `kernels/offload`.
pub fn source(name: &str) -> PathBuf {
    root().join("c-tests/kernels/offload").join(name)
}

/// Clang 19 for an OpenMP program that offloads to `target`.
pub fn clang_for_openmp(project: &Project, target: Target) -> Result<Command> {
    let libraries = openmp_libraries()?;
    let (mut clang, arch) = match target.is_amd() {
        true => (project.clang()?, "amdgpu"),
        false => (clang_with_cuda(project)?, "nvptx"),
    };
    clang.args(target.is_amd().then(rocm_device_libraries).transpose()?);
    let folder = libraries.display();
    clang.arg(format!("--offload-arch={}", target.gpu));
    clang.arg(format!("--libomptarget-{arch}-bc-path={folder}"));
    clang.arg(format!("-isystem{folder}/clang/19/include"));
    clang.arg(format!("-L{folder}"));
    Ok(clang)
}

/// Makes errors of nvcc's warnings and of its host compiler's.
pub const NVCC_WARNINGS: &str = "-Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror";

/// Builds `offload/kernels.cu` with nvcc.
pub fn build_cuda_kernels_by_nvcc(
    project: &Project,
    cuda: Cuda,
    target: Target,
    output: &str,
) -> Result<()> {
    let mut nvcc = cuda.nvcc()?;
    nvcc.args(NVCC_WARNINGS.split(' '))
        .args(["-arch", target.gpu]);
    nvcc.arg("-I").arg(project.prefix.join("include"));
    nvcc.arg("-L").arg(cuda.root()?.join("lib"));
    silently(
        nvcc.arg(source("kernels.cu"))
            .arg("-o")
            .arg(project.path(output)),
    )
}

/// Builds `offload/kernels.cu`, with NVIDIA's headers and runtime.
pub fn build_cuda_kernels(project: &Project, target: Target, output: &str) -> Result<()> {
    let mut clang = clang_with_cuda(project)?;
    clang.arg(format!("--offload-arch={}", target.gpu));
    clang.arg("-O2").arg(source("kernels.cu"));
    clang.args(["-Lcuda/lib", "-lcudart_static", "-lstdc++"]);
    clang.args(project.pkg_config("nvptx64", "--cflags --libs")?);
    // Not `silently`: NVIDIA's packager warns of an option that clang 19 and 22 give it.
    run(clang.args(["-o", output])).map(drop)
}

fn clang_with_cuda(project: &Project) -> Result<Command> {
    // Clang wants NVIDIA's layout, which is not conda-forge's.
    let (cuda, folder) = (CUDA.installed()?, project.path("cuda"));
    if !folder.exists() {
        std::fs::create_dir(&folder)?;
        let target = cuda.join("targets/x86_64-linux");
        for (parent, names) in [(&cuda, ["bin", "nvvm"]), (&target, ["include", "lib"])] {
            for name in names {
                symlink(parent.join(name), folder.join(name))?;
            }
        }
    }
    let mut clang = project.clang_with_own_linker()?;
    clang.args(["--cuda-path=cuda", "-Wno-unknown-cuda-version"]);
    Ok(clang)
}
