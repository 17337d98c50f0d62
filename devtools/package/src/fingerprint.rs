//! Hashes that change whenever the compiled library could, and do not depend on where it is built.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use cargo_gpuintrin::toolchain::{Llvm, Rustc};

use crate::tree::{files_at, read};

const SOURCES: [&str; 6] = [
    "Cargo.toml",
    "build.rs",
    "src",
    "tools/targets/src",
    "ffi/Cargo.toml",
    "ffi/src",
];

/// The code that does the compiling, as it was when this program was built.
const RECIPE: [&str; 8] = [
    include_str!("bitcode.rs"),
    include_str!("compiled.rs"),
    include_str!("host.rs"),
    include_str!("../../../tools/cargo-gpuintrin/src/gpu.rs"),
    include_str!("../../../tools/cargo-gpuintrin/src/ir.rs"),
    include_str!("../../../tools/cargo-gpuintrin/src/pipeline.rs"),
    include_str!("../../../tools/cargo-gpuintrin/src/sysroot.rs"),
    include_str!("../../../tools/cargo-gpuintrin/src/sysroot/compiler_builtins.rs"),
];

/// Covers the sources under `root`, their dependencies, the recipe and the tools.
pub fn of_library(root: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        for file in files_at(&root.join(source))? {
            (file.strip_prefix(root)?, read(&file)?).hash(&mut hasher);
        }
    }
    let lock_file = String::from_utf8(read(&root.join("Cargo.lock"))?)?;
    locked_packages(&lock_file, "gpuintrin-ffi").hash(&mut hasher);
    (RECIPE, format!("{:?}", Rustc::find()?)).hash(&mut hasher);
    let llvm = Llvm::find()?;
    for tool in ["clang", "opt"] {
        of_program(&llvm.tool(tool)?)?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// A compiler is too large to read every time.
pub fn of_program(path: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    let file = fs::metadata(path)?;
    (file.len(), file.modified()?).hash(&mut hasher);
    Ok(hasher.finish())
}

/// The lock file's entries for `package` and for all that it depends on.
fn locked_packages<'a>(lock_file: &'a str, package: &'a str) -> BTreeSet<&'a str> {
    let (mut entries, mut wanted) = (BTreeSet::new(), vec![package]);
    while let Some(name) = wanted.pop() {
        let start = format!("name = \"{name}\"");
        for entry in lock_file.split("[[package]]").map(str::trim) {
            if entry.starts_with(&start) && entries.insert(entry) {
                let dependencies = entry.lines().filter_map(|line| line.strip_prefix(" \""));
                wanted.extend(dependencies.filter_map(|line| line.split([' ', '"']).next()));
            }
        }
    }
    entries
}

#[test]
fn follows_what_goes_into_the_library_and_nothing_else() -> Result<()> {
    const LOCK_FILE: &str = r#"
[[package]]
name = "gpuintrin-ffi"
dependencies = [
 "needed 1.0.0",
]

[[package]]
name = "needed"
checksum = "old"

[[package]]
name = "needed-by-a-tool"
checksum = "other"
"#;
    // Each call makes a checkout in another folder.
    let with = |path: &str, content: &str| {
        let mut tree = crate::tree::Tree::default();
        for file in ["Cargo.toml", "build.rs", "ffi/Cargo.toml"] {
            tree.add(file, "");
        }
        tree.add("src/lib.rs", "");
        tree.add("ffi/src/lib.rs", "");
        tree.add("Cargo.lock", LOCK_FILE);
        tree.add(path, content);
        let root = tempfile::tempdir()?;
        tree.write(root.path())?;
        of_library(root.path())
    };
    let plain = with("include/gpuintrin_rs.h", "")?;
    let relocked = |old| with("Cargo.lock", &LOCK_FILE.replace(old, "new"));
    assert_eq!(with("include/gpuintrin_rs.h", "edited")?, plain);
    assert_eq!(relocked("other")?, plain);
    assert_ne!(relocked("old")?, plain);
    for path in ["src/arch/shim.c", "ffi/src/lib.rs", "build.rs"] {
        assert_ne!(with(path, "edited")?, plain, "{path}");
    }
    Ok(())
}
