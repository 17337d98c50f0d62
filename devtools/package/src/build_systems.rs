//! The flags for each way of using the library, as pkg-config files and as a CMake package.
//!
//! Both find the prefix from their own place, so the tree can be moved.

use cargo_gpuintrin::Vendor;
use cargo_gpuintrin::toolchain::Clang;

use crate::VERSION;
use crate::contents::{HOST_LIBRARY, bitcode_path};
use crate::remedies::{CONVERGENT_CALLS, Remedy, SCALARS_IN_LOOPS};
use crate::tree::Tree;

/// Has every header and nothing else. `/usr/include` would show the host's libc to a GPU, and both
/// build systems drop `/usr/local/include`, which `-nostdlibinc` then hides.
const INCLUDE: &str = "include/gpuintrin_rs/compat";

/// A host pass gets the bitcode too, and warns about its triple. So does a later clang about
/// NVPTX's data layout. The header cannot speak for a file that does not include it.
const NO_LINKER_WARNINGS: &str = "-Wno-linker-warnings";

struct Usage {
    name: &'static str,
    purpose: &'static str,
    bitcode: &'static [Vendor],
    /// The driver's option that hands the bitcode to the compiler proper.
    forward: &'static str,
    compile: &'static [&'static str],
    link: &'static [&'static str],
    host_library: bool,
    remedies: &'static [Remedy],
    /// Whether lld always links. Under `-flto` it generates the code, and needs LLVM's options too.
    links_with_lld: bool,
}

const USAGES: [Usage; 4] = [
    Usage {
        name: "amdgcn",
        purpose: "C, C++ and OpenCL C on AMD GPUs",
        bitcode: &[Vendor::Amd],
        forward: "-Xclang",
        compile: &["--target=amdgcn-amd-amdhsa", "-nogpulib", "-nostdlibinc"],
        link: &["--target=amdgcn-amd-amdhsa", "-nostdlib"],
        host_library: false,
        remedies: &[CONVERGENT_CALLS, SCALARS_IN_LOOPS],
        links_with_lld: true,
    },
    // This names no target, because CUDA's is the host.
    Usage {
        name: "nvptx64",
        purpose: "C, C++ and CUDA on NVIDIA GPUs",
        bitcode: &[Vendor::Nvidia],
        forward: "-Xclang",
        compile: &[NO_LINKER_WARNINGS],
        link: &[],
        host_library: false,
        remedies: &[CONVERGENT_CALLS],
        links_with_lld: false,
    },
    Usage {
        name: "hip",
        purpose: "HIP on AMD GPUs",
        bitcode: &[Vendor::Amd],
        forward: "-Xclang",
        compile: &[NO_LINKER_WARNINGS],
        link: &[],
        host_library: false,
        remedies: &[SCALARS_IN_LOOPS],
        links_with_lld: false,
    },
    Usage {
        name: "openmp",
        purpose: "OpenMP offload, with its host fallback",
        bitcode: &[Vendor::Amd, Vendor::Nvidia],
        // `-Xclang` would also reach the host's back-end step, whose warnings no flag silences.
        forward: "-Xpreprocessor",
        compile: &["-fopenmp", NO_LINKER_WARNINGS],
        link: &["-fopenmp"],
        host_library: true,
        remedies: &[SCALARS_IN_LOOPS],
        links_with_lld: false,
    },
];

/// `clang` is the one that wrote the bitcode.
pub fn add_files(tree: &mut Tree, clang: &Clang) {
    for usage in &USAGES {
        let path = format!("lib/pkgconfig/gpuintrin-rs-{}.pc", usage.name);
        tree.add(path, usage.pkg_config(clang));
    }
    let targets: String = USAGES.iter().map(|usage| usage.cmake(clang)).collect();
    let config = include_str!("../cmake/config.cmake.in")
        .replace("@INCLUDE@", INCLUDE)
        .replace("@OLDEST_CLANG@", &clang.major.to_string())
        .replace("@TARGETS@\n", &targets);
    let version = include_str!("../cmake/config-version.cmake.in").replace("@VERSION@", VERSION);
    let path = |name| format!("lib/cmake/gpuintrin-rs/gpuintrin-rs-{name}.cmake");
    tree.add(path("config"), config);
    tree.add(path("config-version"), version);
}

impl Usage {
    /// The flags for compiling and for linking, with the remedies for `oldest` and later clangs.
    fn flags(&self, oldest: &Clang) -> (Vec<String>, Vec<String>) {
        let needed = self.remedies.iter().filter(|it| it.clang >= oldest.major);
        let remedies = needed.flat_map(|remedy| remedy.flags);
        let compile = self.compile.iter().chain(remedies.clone());
        let link = self.link.iter().map(ToString::to_string);
        let for_lto = remedies.filter(|flag| self.links_with_lld && flag.starts_with("-mllvm"));
        (
            compile.map(ToString::to_string).collect(),
            link.chain(for_lto.map(|flag| format!("-Wl,{flag}")))
                .collect(),
        )
    }

    fn pkg_config(&self, oldest: &Clang) -> String {
        let Self {
            name,
            purpose,
            forward,
            ..
        } = self;
        let (mut cflags, mut libs) = self.flags(oldest);
        cflags.insert(0, format!("-I${{prefix}}/{INCLUDE}"));
        cflags.extend(self.bitcode.iter().map(|&vendor| {
            let path = bitcode_path(vendor);
            format!("{forward} -mlink-builtin-bitcode {forward} ${{prefix}}/{path}")
        }));
        if self.host_library {
            libs.extend(["-L${prefix}/lib", "-lgpuintrin_rs"].map(String::from));
        }
        let (cflags, libs) = (cflags.join(" "), libs.join(" "));
        format!(
            "prefix=${{pcfiledir}}/../..\n\n\
             Name: gpuintrin-rs-{name}\n\
             Description: Portable GPU intrinsics for {purpose}\n\
             Version: {VERSION}\n\
             Cflags: {cflags}\n\
             Libs: {libs}\n"
        )
    }

    fn cmake(&self, oldest: &Clang) -> String {
        let (compile, link) = self.flags(oldest);
        let bitcode: Vec<&str> = self.bitcode.iter().copied().map(bitcode_path).collect();
        let library = if self.host_library { HOST_LIBRARY } else { "" };
        let arguments = [
            ("BITCODE", bitcode.join(" ")),
            ("FORWARD", self.forward.into()),
            ("COMPILE", compile.join(" ")),
            ("LINK", link.join(" ")),
            ("LIBRARY", library.into()),
        ];
        let arguments: String = (arguments.iter())
            .filter(|(_, values)| !values.is_empty())
            .map(|(keyword, values)| format!("\n  {keyword} {values}"))
            .collect();
        let Self { name, purpose, .. } = self;
        format!("\n# For {purpose}.\n_gpuintrin_rs_add({name}{arguments})\n")
    }
}
