//! Clang's flags for using the library. The pkg-config files, the CMake package and the tools all get them from here.

use std::ffi::OsString;
use std::path::Path;

use cargo_gpuintrin::toolchain::OLDEST_CLANG;
use gpuintrin_targets::{Target, Vendor};

use crate::bitcode::Bitcode;
use crate::cpu;
use crate::remedies::{self, CONVERGENT_CALLS, NARROW_COUNTERS, Offloading, Remedy};

/// A folder with every public header and nothing else. Naming `/usr/include` would show the host's libc to a GPU, and
/// both build systems drop `-I/usr/local/include`, which `-nostdlibinc` then hides.
pub const INCLUDE: &str = "include/gpuintrin_rs/compat";

/// The host compilation gets the bitcode too, and warns about its triple. A later clang also warns about NVPTX's data
/// layout. A pragma in the header would not cover the files that do not include it.
const NO_LINKER_WARNINGS: &str = "-Wno-linker-warnings";

/// Keeps the vendor's device libraries and the host's libc out of a compilation for a GPU.
pub const BARE: [&str; 2] = ["-nogpulib", "-nostdlibinc"];

const AMD_TRIPLE: &str = "--target=amdgcn-amd-amdhsa";

/// One way of using the library.
pub(crate) struct Usage {
    pub name: &'static str,
    pub purpose: &'static str,
    pub bitcode: &'static [Bitcode],
    /// The option with which clang's driver forwards the bitcode to `-cc1`.
    pub forward: &'static str,
    /// The clang configuration file that forwards the bitcode instead, if the option would have to appear twice.
    pub config: Option<&'static str>,
    compile: &'static [&'static str],
    pub link: &'static [&'static str],
    /// The static library, as `-l` names it.
    pub library: Option<&'static str>,
    /// A folder of headers beside [`INCLUDE`].
    pub include: Option<&'static str>,
    /// A file of more arguments for the link.
    pub response_file: Option<&'static str>,
    remedies: &'static [&'static [Remedy]],
    /// If set, the workaround flags go into a configuration file, which the link command gets too.
    pub offloading: Option<Offloading>,
    /// Whether lld always links. Under `-flto` it generates the code, and needs LLVM's options too.
    links_with_lld: bool,
}

const AMDGCN: Usage = Usage {
    name: "amdgcn",
    purpose: "C, C++ and OpenCL C on AMD GPUs",
    bitcode: &[Bitcode::Amdgcn],
    compile: &[AMD_TRIPLE, BARE[0], BARE[1]],
    link: &[AMD_TRIPLE, "-nostdlib"],
    remedies: &[&[CONVERGENT_CALLS], &remedies::AMDGPU],
    links_with_lld: true,
    ..NVPTX64
};

/// These flags name no target, because a CUDA command's target is the host.
const NVPTX64: Usage = Usage {
    name: "nvptx64",
    purpose: "C, C++ and CUDA on NVIDIA GPUs",
    bitcode: &[Bitcode::Nvptx64],
    forward: "-Xclang",
    config: None,
    compile: &[NO_LINKER_WARNINGS],
    link: &[],
    library: None,
    include: None,
    response_file: None,
    remedies: &[&[CONVERGENT_CALLS]],
    offloading: None,
    links_with_lld: false,
};

const HIP: Usage = Usage {
    name: "hip",
    purpose: "HIP on AMD GPUs",
    bitcode: &[Bitcode::Amdgcn],
    remedies: &[&remedies::AMDGPU],
    offloading: Some(Offloading::Hip),
    ..NVPTX64
};

/// Without its bitcode a program would link, and fail only when it runs. So the header checks for the macro.
const AMDGCNSPIRV: Usage = Usage {
    name: "amdgcnspirv",
    purpose: "HIP on AMD GPUs and for amdgcnspirv",
    bitcode: &[Bitcode::Amdgcn, Bitcode::AmdgcnSpirv],
    config: Some("lib/gpuintrin-rs/amdgcnspirv.cfg"),
    compile: &[NO_LINKER_WARNINGS, "-DGPUINTRIN_RS_AMDGCNSPIRV"],
    ..HIP
};

/// On these targets, no version of clang treats a C function as convergent by default.
const fn for_spirv(target: &'static str) -> [&'static str; 5] {
    let remedy = CONVERGENT_CALLS.flags;
    [target, BARE[1], NO_LINKER_WARNINGS, remedy[0], remedy[1]]
}

const SPIRV64: Usage = Usage {
    name: "spirv64",
    purpose: "C, C++ and OpenCL C as SPIR-V",
    bitcode: &[Bitcode::Spirv64],
    compile: &for_spirv("--target=spirv64"),
    link: &["--target=spirv64"],
    remedies: &[&[NARROW_COUNTERS]],
    ..NVPTX64
};

const SPIRV64_INTEL: Usage = Usage {
    name: "spirv64-intel",
    purpose: "C and C++ as SPIR-V, with generic pointers",
    bitcode: &[Bitcode::Spirv64Intel],
    compile: &for_spirv("--target=spirv64-intel"),
    link: &["--target=spirv64-intel"],
    ..SPIRV64
};

pub(crate) const OPENMP: Usage = Usage {
    name: "openmp",
    purpose: "OpenMP offload, with its host fallback",
    bitcode: &[Bitcode::Amdgcn, Bitcode::Nvptx64],
    // `-Xclang` would also reach the host's back-end step, whose warnings no flag silences.
    forward: "-Xpreprocessor",
    // `-Wp,` would be one word too, but pkgconf does not quote the spaces in it.
    config: Some("lib/gpuintrin-rs/openmp.cfg"),
    compile: &["-fopenmp", NO_LINKER_WARNINGS],
    link: &["-fopenmp"],
    library: Some("gpuintrin_rs"),
    remedies: &[&remedies::AMDGPU],
    offloading: Some(Offloading::OpenMp),
    ..NVPTX64
};

pub(crate) const CPU: Usage = Usage {
    name: "cpu",
    purpose: "running and checking kernels on the CPU",
    bitcode: &[],
    compile: cpu::COMPILE_FLAGS,
    link: &["-pthread", "-ldl", "-lm"],
    library: Some("gpuintrin_rs_cpu"),
    include: Some("include/gpuintrin_rs/cpu/vendor"),
    response_file: Some("lib/gpuintrin-rs/cpu.rsp"),
    remedies: &[],
    ..NVPTX64
};

pub(crate) const HEADERS: Usage = Usage {
    name: "headers",
    purpose: "CUDA and HIP under any compiler, with no bitcode",
    bitcode: &[],
    compile: &[],
    remedies: &[],
    ..NVPTX64
};

pub(crate) const USAGES: [Usage; 9] = [
    HEADERS,
    AMDGCN,
    NVPTX64,
    HIP,
    OPENMP,
    CPU,
    SPIRV64,
    SPIRV64_INTEL,
    AMDGCNSPIRV,
];

/// The flags that compile C, C++ or OpenCL C for `target`, without this library.
pub fn for_target(target: Target) -> Vec<String> {
    let Target { gpu, wave_size } = target;
    if target.vendor() == Vendor::Spirv {
        return vec![format!("--target={gpu}"), BARE[1].into()];
    }
    let mut flags = vec![format!("--target={}", target.vendor().triple())];
    flags.extend(BARE.map(String::from));
    if target.is_amd() {
        flags.push(format!("-mcpu={gpu}"));
        flags.extend((wave_size == 64).then(|| "-mwavefrontsize64".into()));
    } else {
        flags.extend([format!("-march={gpu}"), ptx_version(gpu).into()]);
    }
    flags
}

/// With no CUDA installed, clang assumes a PTX version that has no warp primitives.
pub fn ptx_version(gpu: &str) -> &'static str {
    match gpu {
        "sm_70" => "--cuda-feature=+ptx63",
        "sm_80" => "--cuda-feature=+ptx70",
        "sm_100" | "sm_120" => "--cuda-feature=+ptx87",
        _ => "--cuda-feature=+ptx78",
    }
}

fn usage_of(target: Target) -> Usage {
    match target.vendor() {
        Vendor::Amd => AMDGCN,
        Vendor::Nvidia => NVPTX64,
        Vendor::Spirv if target.gpu == SPIRV64.name => SPIRV64,
        Vendor::Spirv => SPIRV64_INTEL,
    }
}

/// The flags that add the library under `prefix` to [`for_target`], like those of `pkg-config --cflags`.
///
/// The bitcode's path is a word of its own, so that a cache can see when that file changes.
pub fn for_library(prefix: &Path, target: Target) -> Vec<OsString> {
    usage_of(target).cflags(prefix)
}

/// The flags of [`for_library`] that a separate code generation step needs.
pub fn for_back_end(target: Target) -> Vec<&'static str> {
    usage_of(target).back_end_remedies(OLDEST_CLANG).collect()
}

/// The flags that compile and link for the CPU launch under `prefix`. They go after the source files.
pub fn for_cpu(prefix: &Path) -> Vec<OsString> {
    let mut flags = CPU.cflags(prefix);
    flags.extend(CPU.library.map(|name| format!("-l{name}").into()));
    flags.extend(CPU.link.iter().map(OsString::from));
    flags.extend(CPU.include.map(|path| joined("-I", prefix, path)));
    flags.push(joined("-L", prefix, "lib"));
    flags.extend(CPU.response_file.map(|path| joined("@", prefix, path)));
    flags
}

/// An option and a path under `prefix`, as one word.
fn joined(option: &str, prefix: &Path, path: &str) -> OsString {
    OsString::from_iter([option.as_ref(), prefix.join(path).as_os_str()])
}

impl Usage {
    pub fn library_path(&self) -> Option<String> {
        self.library.map(|name| format!("lib/lib{name}.a"))
    }

    /// The flags of a compile command, but for paths and workarounds. The macro tells CUDA and HIP to use the bitcode.
    pub fn compile_flags(&self) -> Vec<&'static str> {
        let has_bitcode = (!self.bitcode.is_empty()).then_some("-DGPUINTRIN_RS_BITCODE");
        self.compile.iter().copied().chain(has_bitcode).collect()
    }

    /// The workaround flags that clang `oldest` or any later version needs.
    pub fn remedies(&self, oldest: u32) -> impl Iterator<Item = &'static str> + use<> {
        let all = self.remedies.iter().copied().flatten();
        let needed = all.filter(move |it| it.clang >= oldest);
        needed.flat_map(|remedy| remedy.flags).copied()
    }

    fn back_end_remedies(&self, oldest: u32) -> impl Iterator<Item = &'static str> + use<> {
        (self.remedies(oldest)).filter(|flag| remedies::is_for_back_end(flag))
    }

    /// The last version of clang that needs any workaround.
    pub fn last_faulty_clang(&self) -> Option<u32> {
        let all = self.remedies.iter().copied().flatten();
        all.map(|it| it.clang).max()
    }

    /// The workarounds as arguments of a compile command and of a link command. Paths in them start with `prefix`.
    pub fn remedy_words(&self, oldest: u32, prefix: &str) -> [Vec<String>; 2] {
        if let Some(offloading) = self.offloading {
            let config = format!("--config={prefix}/{}", offloading.config_path());
            return [vec![config.clone()], vec![config]];
        }
        let for_lto = (self.back_end_remedies(oldest)).filter(|_| self.links_with_lld);
        [
            self.remedies(oldest).map(String::from).collect(),
            for_lto.map(|flag| format!("-Wl,{flag}")).collect(),
        ]
    }

    fn cflags(&self, prefix: &Path) -> Vec<OsString> {
        let mut flags = vec![joined("-I", prefix, INCLUDE)];
        flags.extend(self.compile_flags().into_iter().map(OsString::from));
        flags.extend(self.remedies(OLDEST_CLANG).map(OsString::from));
        for bitcode in self.bitcode {
            flags.extend([self.forward, "-mlink-builtin-bitcode", self.forward].map(Into::into));
            flags.push(prefix.join(bitcode.path()).into());
        }
        flags
    }
}
