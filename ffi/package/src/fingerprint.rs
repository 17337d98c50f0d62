//! Hashes that change whenever the compiled library could, and do not depend on where it is built.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};
use cargo_gpuintrin::toolchain::{Llvm, Rustc};
use cargo_metadata::DependencyKind::Development;
use cargo_metadata::{MetadataCommand, NodeDep, Package};
use gpuintrin_targets::Vendor;

use crate::compiled::COMMAND;
use crate::tree::{files_at, read};

/// Hashes the sources under `root`, their dependencies, the compilers, and the code that `build.rs` has hashed.
pub fn of_library(root: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for package in library_packages(root)? {
        let source = package.source.as_ref().map(|source| &source.repr);
        (&package.name, &package.version, source).hash(&mut hasher);
        // What comes from a registry never changes.
        if package.source.is_none() {
            let parts = ["Cargo.toml", "build.rs", "src"]
                .map(|it| package.manifest_path.with_file_name(it));
            for part in parts.iter().filter(|part| part.exists()) {
                for file in files_at(part.as_ref())? {
                    (file.strip_prefix(root)?, read(&file)?).hash(&mut hasher);
                }
            }
        }
    }
    // The user's own Rust compiles the host library.
    for rustc in [Rustc::for_gpu()?, &Rustc::of_user()?] {
        (env!("RECIPE"), &rustc.release, &rustc.commit).hash(&mut hasher);
    }
    let llvm = Llvm::find()?;
    for tool in ["clang", "opt"] {
        of_program(&llvm.tool(tool)?)?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// Hashes a program's size and modification time, because a compiler is too large to read every time.
pub fn of_program(path: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    let file = fs::metadata(path)?;
    (file.len(), file.modified()?).hash(&mut hasher);
    Ok(hasher.finish())
}

/// The CPU launch's crate, its command, and all their dependencies, which include the exports.
fn library_packages(root: &Path) -> Result<Vec<Package>> {
    let [amd, nvidia] = Vendor::OF_RUSTC.map(Vendor::triple);
    let platforms = [amd, nvidia, "host-tuple"].map(|it| format!("--filter-platform={it}"));
    let mut query = MetadataCommand::new();
    query.current_dir(root.join("ffi/cpu"));
    let metadata = query.other_options(platforms).exec()?;
    let graph = metadata.resolve.as_ref().context("cargo gave no graph")?;
    let is_built = |it: &&NodeDep| it.dep_kinds.iter().any(|it| it.kind != Development);
    let (mut packages, mut wanted) = (Vec::new(), Vec::from_iter(&graph.root));
    let command = metadata.packages.iter().filter(|it| it.name == COMMAND);
    wanted.extend(command.map(|it| &it.id));
    while let Some(id) = wanted.pop() {
        if !packages.contains(&metadata[id]) {
            packages.push(metadata[id].clone());
            wanted.extend(graph[id].deps.iter().filter(is_built).map(|it| &it.pkg));
        }
    }
    Ok(packages)
}

#[test]
fn the_hash_changes_with_the_librarys_sources_but_not_with_other_files() -> Result<()> {
    const LIBRARY: &str = "workspace.members = ['ffi/cpu']
        build-dependencies.table.path = 'table'
        dependencies.needed = '0'";
    const FFI: &str =
        "dependencies.library.path = '../..'\ndev-dependencies.tool.path = '../../tool'";
    const REGISTRY: &str =
        "source = { crates-io.replace-with = 'own', own.directory = 'registry' }";
    // Each call makes a checkout in another folder.
    let with = |path: &str, content: &str| {
        let mut tree = crate::tree::Tree::default();
        let folders = ["", "ffi/cpu/", "table/", "tool/", "registry/needed/"];
        let names = ["library", "ffi", "table", "tool", "needed"];
        for ((folder, name), rest) in folders.iter().zip(names).zip([LIBRARY, FFI, "", "", ""]) {
            let manifest = format!("package.name = '{name}'\n{rest}");
            tree.add(format!("{folder}Cargo.toml"), manifest);
            tree.add(format!("{folder}src/lib.rs"), "");
        }
        tree.add(".cargo/config.toml", REGISTRY);
        tree.add("registry/needed/.cargo-checksum.json", r#"{"files": {}}"#);
        tree.add(path, content);
        let root = tempfile::tempdir()?;
        tree.write(root.path())?;
        of_library(root.path())
    };
    let plain = with("include/gpuintrin_rs.h", "")?;
    assert_eq!(with("tool/src/lib.rs", "edited")?, plain);
    let newer = "package = { name = 'needed', version = '0.0.1' }";
    assert_ne!(with("registry/needed/Cargo.toml", newer)?, plain);
    for path in "src/shim.c ffi/cpu/src/lib.rs build.rs table/src/a.rs".split(' ') {
        assert_ne!(with(path, "edited")?, plain, "{path}");
    }
    Ok(())
}
