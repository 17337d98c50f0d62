//! Dependencies point one way, between the folders and within `src`, and only the back ends know the vendors.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use gpuintrin_package::paths::root;
use regex_lite::Regex;

/// The layers below the public API, from the top down.
const LAYERS: [&str; 4] = ["algorithm", "backend", "cpu", "types"];

/// The code of each module at the crate's root, with its own modules and without comments.
fn modules() -> BTreeMap<String, String> {
    let root = root().join("src");
    let mut modules = BTreeMap::<_, String>::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let relative = path.strip_prefix(&root).unwrap().with_extension("");
            let module = relative.iter().next().unwrap().to_str().unwrap();
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim().starts_with("//"));
            let all = modules.entry(module.to_owned()).or_default();
            all.extend(code.flat_map(|line| [line, "\n"]));
        }
    }
    modules
}

#[test]
fn imports_point_one_way() {
    let modules = modules();
    let path = Regex::new(r"[^$\w]crate::(\{|\w+)").unwrap();
    let depth = |module: &str| LAYERS.iter().position(|&layer| layer == module);
    let mut imports = BTreeMap::new();
    for (module, code) in &modules {
        let used = path.captures_iter(code).map(|found| found[1].to_owned());
        let used: BTreeSet<_> = used.filter(|used| used != module).collect();
        for used in &used {
            let is_module = modules.contains_key(used);
            assert!(is_module, "{module} must name the module of `{used}`");
            assert!(depth(module) <= depth(used), "{module} imports {used}");
        }
        imports.insert(module.clone(), used);
    }
    assert!(imports["algorithm"].contains("backend"));
    while let Some(leaf) = imports.iter().find(|(_, used)| used.is_empty()) {
        let leaf = leaf.0.clone();
        imports.remove(&leaf);
        for used in imports.values_mut() {
            used.remove(&leaf);
        }
    }
    assert!(imports.is_empty(), "a cycle lies among {imports:?}");
}

#[test]
fn only_the_back_ends_know_the_vendors() {
    let vendor = Regex::new(r"(?i)target_arch|gpu_has|gpu_wave|amdgpu|nvptx|spirv").unwrap();
    let mut modules = modules();
    modules.retain(|_, code| vendor.is_match(code));
    assert_eq!(Vec::from_iter(modules.keys()), ["backend"]);
}

#[test]
fn no_folder_depends_on_one_above_it_and_a_part_of_the_long_run_has_each_test_program() {
    // From the bottom up. The table of GPUs is the one tool that the crate itself needs.
    const FOLDERS: [&str; 8] = [
        "tools/targets",
        "",
        "tools",
        "examples",
        "ffi",
        "devtools",
        "c-tests",
        "rust-tests",
    ];
    let level = |folder: &std::path::Path| {
        let relative = folder.strip_prefix(root()).unwrap();
        let is_in = |it: &&str| relative.starts_with(it) && it.is_empty() == (folder == root());
        FOLDERS.iter().position(is_in).unwrap()
    };
    let workspace = cargo_metadata::MetadataCommand::new()
        .no_deps()
        .exec()
        .unwrap();
    let parts = include_str!("../../src/test.rs");
    for package in workspace.packages {
        let (name, own) = (
            &package.name,
            level(package.manifest_path.parent().unwrap().as_ref()),
        );
        for path in package
            .dependencies
            .iter()
            .filter_map(|it| it.path.as_ref())
        {
            assert!(level(path.as_ref()) <= own, "{name} depends on {path}");
        }
        for program in package.targets.iter().filter(|it| it.is_test()) {
            assert!(
                parts.contains(&format!("\"--test={}\"", program.name)),
                "no part has {}",
                program.name
            );
        }
    }
}
