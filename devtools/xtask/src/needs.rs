//! The tools that each target needs, and how to tell whether they are installed.

use cargo_gpuintrin::process;
use cargo_gpuintrin::toolchain::{Clang, Llvm, Rustc};
use gpuintrin_package::toolkit::{self, Toolkit};
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Needs = &'static [&'static [Need]];

pub const LIBRARY: Needs = &[BUILD];
/// Bitcode that clang 19 wrote works with every supported clang.
pub const DIST: Needs = &[BUILD, CLANG_19];
pub const GENERATE: Needs = &[&[RUSTFMT]];
/// Clippy also checks the tests that use bindgen, which needs libclang.
pub const LINT: Needs = &[BUILD, &[RUSTFMT, CLIPPY, LIBCLANG, PYTHON_LINTERS]];
pub const BENCH: Needs = &[BUILD, PEERS[0], NVCC, &[Need::Clang(23)]];
pub const TEST_GPU: Needs = &[BUILD, CLANG_19, NVCC, &[Need::Clang(23)]];
pub const BENCH_GPU: Needs = &[BUILD, &[Need::Clang(23), Need::Toolkit(toolkit::CUB)]];
pub const OFFLOAD: Needs = &[CLANG_19, OFFLOAD_TOOLS, NVIDIA_OFFLOAD];
pub const TEST: Needs = &[
    BUILD,
    CLANG_19,
    &[RUSTFMT, CLIPPY, LIBCLANG, HIP],
    &[Need::Toolkit(toolkit::PTXAS), Need::Clang(23)],
    &[NVCC[0], PYTHON_LINTERS],
    OFFLOAD_TOOLS,
    &[
        Need::Debian("libomp-22-dev", Sign::LlvmFile("lib/libomp.so")),
        Need::Debian("liboffload-22-dev", Sign::LlvmFile("lib/libomptarget.so")),
        Need::Debian("cmake", Sign::Program("cmake")),
        Need::Debian("libclang-rt-22-dev", Sign::Sanitizers(22)),
        Need::Debian("libclang-rt-19-dev", Sign::Sanitizers(19)),
        Need::Debian("gdb", Sign::Program("gdb")),
        Need::Debian("git", Sign::Program("git")),
        Need::Toolkit(toolkit::SPIRV_TOOLS),
    ],
];

// What the parts of `make test-full` need beside `TEST`.
pub const COMPILERS: Needs = &[
    &[Need::Clang(20), Need::Clang(21)],
    NVCC,
    &[
        Need::Clang(17),
        Need::Clang(18),
        Need::Toolkit(toolkit::CLANG_24),
        Need::Toolkit(toolkit::NVCC_13_5),
    ],
];
pub const OPENCL: Needs = &[INTEL_OPENCL];
pub const PEERS: Needs = &[&[Need::Toolkit(toolkit::ROCPRIM), Need::Toolkit(toolkit::CUB)]];
pub const LATER: Needs = &[LATER_TOOLS];
pub const TOOLS: Needs = &[INTEL_OPENCL, LATER_TOOLS];
pub const USAGE: Needs = &[
    &[
        Need::Debian("meson", Sign::Program("meson")),
        Need::Debian("ninja-build", Sign::Program("ninja")),
        Need::Toolkit(toolkit::SPIRV_TRANSLATOR),
        Need::Toolkit(toolkit::HIPRTC),
        Need::Toolkit(toolkit::ROCM_DEVICE_LIBRARIES),
        Need::Toolkit(toolkit::HIP_6_HEADERS),
        Need::Toolkit(toolkit::HIP_7),
    ],
    COMPILERS[0],
    COMPILERS[1],
    COMPILERS[2],
    INTEL_OPENCL,
    NVIDIA_OFFLOAD,
];

const INTEL_OPENCL: &[Need] = &[
    Need::Debian("opencl-c-headers", Sign::File("/usr/include/CL/cl.h")),
    Need::Toolkit(toolkit::INTEL_OPENCL),
];
const NVCC: &[Need] = &[
    Need::Toolkit(toolkit::NVCC_12_4),
    Need::Toolkit(toolkit::NVCC_13_0),
];
const LATER_TOOLS: &[Need] = &[
    Need::Toolkit(toolkit::LATER_RUSTS[0]),
    Need::Toolkit(toolkit::LATER_RUSTS[1]),
    Need::Toolkit(toolkit::LATER_RUSTS[2]),
    Need::Toolkit(toolkit::LLVM_23),
];
const OFFLOAD_TOOLS: &[Need] = &[
    Need::Debian("clang-tools-22", Sign::LlvmTool("clang-linker-wrapper")),
    Need::Debian("clang-tools-19", Sign::Program("clang-offload-bundler-19")),
    Need::Debian("pkgconf", Sign::Program("pkg-config")),
];
const NVIDIA_OFFLOAD: &[Need] = &[
    Need::Toolkit(toolkit::CUDA),
    Need::Toolkit(toolkit::OPENMP_19),
    Need::Toolkit(toolkit::LLVM_23),
];
const BUILD: &[Need] = &[
    Need::OfLlvm("clang", "clang"),
    Need::OfLlvm("lld", "ld.lld"),
    Need::OfLlvm("llvm", "llvm-objdump"),
    Need::RustSource,
];
const CLANG_19: &[Need] = &[
    Need::Debian("clang-19", Sign::Clang(19)),
    Need::Debian("lld-19", Sign::Program("ld.lld-19")),
];
const RUSTFMT: Need = Need::Component("rustfmt", "fmt");
const CLIPPY: Need = Need::Component("clippy", "clippy");
const PYTHON_LINTERS: Need = Need::Toolkit(toolkit::PYTHON_LINTERS);
const LIBCLANG: Need = Need::Debian("libclang-22-dev", Sign::LlvmFile("lib/libclang.so"));
const HIP: Need = Need::Debian("libamdhip64-dev", HIP_HEADER);
const HIP_HEADER: Sign = Sign::File("/usr/include/hip/hip_runtime.h");

/// Needed only for the toolkits from PyPI.
pub const PIP: Need = Need::Debian("python3-pip", Sign::Succeeds("python3", "-m pip -V"));
/// Needed only for the programs of other Debian releases.
pub const PATCHELF: Need = Need::Debian("patchelf", Sign::Program("patchelf"));

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Debian(&'static str, Sign),
    /// A Debian package that is versioned like rustc's LLVM, and one of its tools.
    OfLlvm(&'static str, &'static str),
    /// A component of the Rust toolchain, and the cargo subcommand that it provides.
    Component(&'static str, &'static str),
    RustSource,
    /// A clang that Debian lacks.
    Clang(u32),
    Toolkit(Toolkit),
}

/// The sign that a package is installed, whether by apt or in another way.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Clang(u32),
    /// The sanitizers' runtime for this version of clang.
    Sanitizers(u32),
    LlvmTool(&'static str),
    /// A path under LLVM's prefix.
    LlvmFile(&'static str),
    Program(&'static str),
    File(&'static str),
    /// A program that succeeds with these arguments.
    Succeeds(&'static str, &'static str),
}

impl Need {
    pub fn is_met(self) -> bool {
        match self {
            Self::Debian(_, sign) => sign.shows(),
            // While `Llvm::find` fails, only the versioned name can show that a tool is installed.
            Self::OfLlvm(_, tool) => {
                let name = Rustc::for_gpu().map(|rustc| format!("{tool}-{}", rustc.llvm_major));
                name.is_ok_and(|name| which::which(name).is_ok()) || llvm_tool(tool).is_some()
            }
            Self::Component(_, subcommand) => {
                process::run(&mut crate::cargo(&[subcommand, "--version"])).is_ok()
            }
            Self::RustSource => Rustc::for_gpu().is_ok_and(|it| it.library_source().is_ok()),
            Self::Clang(major) => Sign::Clang(major).shows(),
            Self::Toolkit(toolkit) => toolkit.installed().is_ok(),
        }
    }
}

impl Sign {
    fn shows(self) -> bool {
        match self {
            Self::Clang(major) => Clang::find(major).is_ok(),
            Self::Sanitizers(major) => Clang::find(major).is_ok_and(|clang| {
                let folder = process::run(clang.command().arg("-print-resource-dir"));
                folder.is_ok_and(|it| Path::new(it.trim_end()).join("include/sanitizer").exists())
            }),
            Self::LlvmTool(name) => llvm_tool(name).is_some(),
            Self::LlvmFile(path) => {
                let tool = llvm_tool("llvm-link");
                let prefix = tool.as_deref().and_then(|tool| tool.parent()?.parent());
                prefix.is_some_and(|prefix| prefix.join(path).exists())
            }
            Self::Program(name) => which::which(name).is_ok(),
            Self::File(path) => Path::new(path).exists(),
            Self::Succeeds(name, words) => {
                process::run(Command::new(name).args(words.split(' '))).is_ok()
            }
        }
    }
}

fn llvm_tool(name: &str) -> Option<PathBuf> {
    Llvm::find().and_then(|llvm| llvm.tool(name)).ok()
}
