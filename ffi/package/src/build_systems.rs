//! The flags as pkg-config files and as a CMake package.
//!
//! Both find the prefix from their own location, so the installed tree can be moved.

use crate::VERSION;
use crate::bitcode::Bitcode;
use crate::flags::{INCLUDE, Usage};
use crate::tree::Tree;

/// `clang` is the version that wrote the bitcode.
pub fn add_files(tree: &mut Tree, usages: &[Usage], clang: u32) {
    for usage in usages {
        let path = format!("lib/pkgconfig/gpuintrin-rs-{}.pc", usage.name);
        tree.add(path, usage.pkg_config(clang));
        if let Some(path) = usage.config {
            tree.add(path, usage.bitcode_flags("<CFGDIR>/../..", " ") + "\n");
        }
        if let Some(offloading) = usage.offloading {
            let config = offloading.config(usage.remedies(clang));
            tree.add(offloading.config_path(), config);
        }
    }
    let targets: String = usages.iter().map(|usage| usage.cmake(clang)).collect();
    let config = include_str!("../cmake/config.cmake.in")
        .replace("@INCLUDE@", INCLUDE)
        .replace("@OLDEST_CLANG@", &clang.to_string())
        .replace("@TARGETS@\n", &targets);
    let version = include_str!("../cmake/config-version.cmake.in").replace("@VERSION@", VERSION);
    let path = |name| format!("lib/cmake/gpuintrin-rs/gpuintrin-rs-{name}.cmake");
    tree.add(path("config"), config);
    tree.add(path("config-version"), version);
}

impl Usage {
    /// `joint` stands between the forwarding option and its value.
    fn bitcode_flags(&self, prefix: &str, joint: &str) -> String {
        let forward = format!("{}{joint}", self.forward);
        let paths = self.bitcode.iter().copied().map(Bitcode::path);
        let link = |path| format!("{forward}-mlink-builtin-bitcode {forward}{prefix}/{path}");
        Vec::from_iter(paths.map(link)).join(" ")
    }

    fn pkg_config(&self, oldest: u32) -> String {
        let Self { name, purpose, .. } = self;
        // No argument may appear twice, because CMake's imported targets drop the second.
        let bitcode = match self.config {
            Some(config) => format!("--config=${{prefix}}/{config}"),
            None => self.bitcode_flags("${prefix}", "="),
        };
        let [for_compiling, for_linking] = self.remedy_words(oldest, "${prefix}");
        let mut compile = Vec::from_iter(self.compile_flags().into_iter().map(String::from));
        compile.extend(for_compiling);
        let mut libs = Vec::from_iter(self.library.map(|it| format!("-L${{prefix}}/lib -l{it}")));
        libs.extend(self.link.iter().map(ToString::to_string).chain(for_linking));
        libs.extend(self.response_file.map(|it| format!("@${{prefix}}/{it}")));
        let include = [INCLUDE].into_iter().chain(self.include);
        let include = String::from_iter(include.map(|it| format!("-I${{prefix}}/{it} ")));
        let (compile, libs) = (compile.join(" "), libs.join(" "));
        format!(
            "prefix=${{pcfiledir}}/../..\n\n\
             Name: gpuintrin-rs-{name}\n\
             Description: Portable GPU intrinsics for {purpose}\n\
             Version: {VERSION}\n\
             Cflags: {include}{compile} {bitcode}\n\
             Libs: {libs}\n"
        )
    }

    fn cmake(&self, oldest: u32) -> String {
        let bitcode: Vec<&str> = self.bitcode.iter().copied().map(Bitcode::path).collect();
        let [for_compiling, for_linking] = self.remedy_words(oldest, "<PREFIX>");
        let sound_clang = self.last_faulty_clang().map(|last| (last + 1).to_string());
        let word = |value: Option<&str>| value.unwrap_or_default().to_owned();
        let arguments = [
            ("BITCODE", bitcode.join(" ")),
            ("FORWARD", self.forward.into()),
            ("COMPILE", self.compile_flags().join(" ")),
            ("LINK", self.link.join(" ")),
            ("COMPILE_REMEDIES", for_compiling.join(" ")),
            ("LINK_REMEDIES", for_linking.join(" ")),
            ("REMEDIES_BEFORE", sound_clang.unwrap_or_default()),
            ("LIBRARY", self.library_path().unwrap_or_default()),
            ("INCLUDE", word(self.include)),
            ("RESPONSE_FILE", word(self.response_file)),
        ];
        let arguments: String = (arguments.iter())
            .filter(|(_, values)| !values.is_empty())
            .map(|(keyword, values)| format!("\n  {keyword} {values}"))
            .collect();
        let Self { name, purpose, .. } = self;
        format!("\n# For {purpose}.\n_gpuintrin_rs_add({name}{arguments})\n")
    }
}
