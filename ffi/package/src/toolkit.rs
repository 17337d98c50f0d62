//! Third-party toolkits for the tests and benchmarks. They are unpacked into the cache folder.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cargo_gpuintrin::toolchain::cache_dir;

#[derive(Clone, Copy, PartialEq)]
pub struct Toolkit {
    pub name: &'static str,
    /// A file whose presence shows that the toolkit is completely installed.
    sign: &'static str,
    pub source: Source,
}

/// Lists of packages have spaces between them.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    CondaForge(&'static str),
    Debian {
        release: &'static str,
        with_dependencies: &'static str,
        alone: &'static str,
        /// A folder of programs, which become `bin` and run on the libc that is unpacked with them.
        programs: Option<&'static str>,
    },
    /// Only the file or folder `part` of the wheels' `folder` is kept. If `folder` is `None`, `part` lies outside their
    /// Python packages.
    PyPi {
        package: &'static str,
        folder: Option<&'static str>,
        part: &'static str,
    },
}

/// The last release that knows sm_70.
pub const PTXAS: Toolkit = Toolkit {
    name: "ptxas-12.9",
    sign: "bin/ptxas",
    source: Source::PyPi {
        package: "nvidia-cuda-nvcc-cu12==12.9.86",
        folder: Some("nvidia/cuda_nvcc"),
        part: "bin/ptxas",
    },
};

/// No earlier CUB has both a batched reduction and a bitonic sort.
pub const CUB: Toolkit = Toolkit {
    name: "cub-3.6",
    sign: "include/cub/version.cuh",
    source: Source::PyPi {
        package: "cuda-cccl==1.2.1",
        folder: Some("cuda/cccl/headers"),
        part: "include",
    },
};

/// The later releases that GPU builds are tested with.
pub const LATER_RUSTS: [Toolkit; 3] = [
    Toolkit {
        name: "rust-1.96.0",
        sign: "bin/rustc",
        source: Source::CondaForge("rust=1.96.0 rust-src=1.96.0"),
    },
    rust_from_debian("rust-1.97", "sid"),
    rust_from_debian("rust-1.98", "experimental"),
];

const fn rust_from_debian(name: &'static str, release: &'static str) -> Toolkit {
    Toolkit {
        name,
        sign: "bin/rustc",
        source: Source::Debian {
            release,
            with_dependencies: "rustc cargo",
            alone: "rust-src",
            programs: Some("usr/bin"),
        },
    }
}

/// `cargo_gpuintrin::toolchain` looks for LLVM and clang under names such as these two.
pub const LLVM_23: Toolkit = Toolkit {
    name: "llvm-23",
    sign: "bin/clang-linker-wrapper",
    source: Source::Debian {
        release: "sid",
        with_dependencies: "llvm-23 lld-23 libclang-cpp23",
        alone: "clang-tools-23",
        programs: Some("usr/lib/llvm-23/bin"),
    },
};

pub const CLANG_24: Toolkit = Toolkit {
    name: "clang-24",
    sign: "bin/clang-24",
    source: Source::Debian {
        release: "experimental",
        with_dependencies: "clang-24 llvm-24 lld-24",
        alone: "clang-tools-24",
        programs: Some("usr/lib/llvm-24/bin"),
    },
};

/// HIP's headers, its device libraries, and hipRTC, whose clang is 22.
pub const HIP_7: Toolkit = Toolkit {
    name: "hip-7",
    sign: "usr/include/hip/hip_runtime.h",
    source: Source::Debian {
        release: "experimental",
        with_dependencies: "libhiprtc7 libhiprtc-builtins7 libamd-comgr3",
        alone: "libamdhip64-dev rocm-device-libs-22",
        programs: Some("usr/bin"),
    },
};

/// It brings `rocm-comgr`, whose clang is 19.
pub const HIPRTC: Toolkit = Toolkit {
    name: "hiprtc-6.3",
    sign: "lib/libhiprtc.so",
    source: Source::CondaForge("hip-runtime-amd=6.3.3"),
};

pub const HIP_6_HEADERS: Toolkit = Toolkit {
    name: "hip-6",
    sign: "usr/include/hip/hip_runtime.h",
    source: Source::Debian {
        release: "sid",
        with_dependencies: "",
        alone: "libamdhip64-dev",
        programs: None,
    },
};

/// The rocPRIM of ROCm 6.4, with the HIP headers that it needs.
pub const ROCPRIM: Toolkit = Toolkit {
    name: "rocprim-6.4",
    sign: "usr/include/rocprim/rocprim.hpp",
    source: Source::Debian {
        release: "sid",
        with_dependencies: "",
        alone: "librocprim-dev libamdhip64-dev",
        programs: None,
    },
};

pub const ROCM_DEVICE_LIBRARIES: Toolkit = Toolkit {
    name: "rocm-device-libs-6.4",
    sign: "lib/amdgcn/bitcode/ockl.bc",
    source: Source::CondaForge("rocm-device-libs=6.4.3"),
};

/// Debian's later versions have no device runtime, and no two versions can be installed together.
pub const OPENMP_19: Toolkit = Toolkit {
    name: "openmp-19",
    sign: "usr/lib/llvm-19/lib/libomptarget.so",
    source: Source::Debian {
        release: "bookworm",
        with_dependencies: "",
        alone: "libomp-19-dev libomp5-19",
        programs: None,
    },
};

pub const CUDA: Toolkit = Toolkit {
    name: "cuda-12.9",
    sign: "bin/nvlink",
    source: Source::CondaForge(
        "cuda-version=12.9 cuda-cudart-dev cuda-nvcc-tools cuda-nvvm-tools cuda-nvvm-impl \
         cuda-crt-dev_linux-64 cuda-cccl libcurand-dev",
    ),
};

/// The oldest nvcc and NVRTC that the header supports. Later major versions lack sm_70.
pub const NVCC_12_4: Toolkit = Toolkit {
    name: "nvcc-12.4",
    sign: "lib/libnvrtc.so.12",
    source: Source::CondaForge("cuda-version=12.4 cuda-nvcc-impl cuda-nvrtc"),
};

/// The last whose PTX a driver of CUDA 13.0 takes.
pub const NVCC_13_0: Toolkit = nvcc_from_pypi(
    "nvcc-13.0",
    "nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-nvrtc==13.0.88 \
     nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85",
);

pub const NVCC_13_5: Toolkit = nvcc_from_pypi(
    "nvcc-13.5",
    "nvidia-cuda-nvcc==13.5.* nvidia-cuda-crt==13.5.* nvidia-nvvm==13.5.* nvidia-cuda-nvrtc==13.5.* \
     nvidia-cuda-runtime==13.5.* nvidia-cuda-cccl==13.3.5.*",
);

const fn nvcc_from_pypi(name: &'static str, package: &'static str) -> Toolkit {
    let (folder, part) = (Some("nvidia"), "cu13");
    Toolkit {
        name,
        sign: "cu13/bin/nvcc",
        source: Source::PyPi {
            package,
            folder,
            part,
        },
    }
}

pub const PYTHON_LINTERS: Toolkit = Toolkit {
    name: "python-linters",
    sign: "bin/mypy",
    source: Source::CondaForge("ruff mypy"),
};

/// Debian 12's `spirv-val` rejects a block size that is not a constant.
pub const SPIRV_TOOLS: Toolkit = Toolkit {
    name: "spirv-tools-2026",
    sign: "bin/spirv-val",
    source: Source::CondaForge("spirv-tools=2026.4"),
};

pub const INTEL_OPENCL: Toolkit = Toolkit {
    name: "intel-opencl-2026.2",
    sign: "lib/libintelocl.so",
    source: Source::PyPi {
        package: "intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1 tbb==2023.2.0",
        folder: None,
        part: "lib",
    },
};

/// Before version 23, clang needs this translator to compile for `amdgcnspirv`.
pub const SPIRV_TRANSLATOR: Toolkit = Toolkit {
    name: "llvm-spirv-19",
    sign: "bin/llvm-spirv-19",
    source: Source::CondaForge("llvm-spirv-19"),
};

impl Toolkit {
    /// What a user should know before it is installed.
    pub fn notice(self) -> Option<&'static str> {
        (self == INTEL_OPENCL).then_some(
            "Intel's OpenCL runtime for CPUs is a download of 280 MB, and takes 800 MB. It is not open \
             source: its licence is the Intel End User License Agreement for Developer Tools",
        )
    }

    pub fn prefix(self) -> Result<PathBuf> {
        Ok(cache_dir()?.join(self.name))
    }

    /// Returns the toolkit's prefix, or an error if it is not installed.
    pub fn installed(self) -> Result<PathBuf> {
        let (prefix, name) = (self.prefix()?, self.name);
        let is_whole = prefix.join(self.sign).exists();
        ensure!(is_whole, "{name} is missing; `make test-full` installs it");
        Ok(prefix)
    }
}
