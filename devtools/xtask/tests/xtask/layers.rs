//! Dependencies point one way, between the folders and within `src`, and only the back ends know the vendors.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

use gpuintrin_package::paths::root;
use regex_lite::Regex;

/// The layers below the public API, from the top down.
const LAYERS: [&str; 4] = ["algorithm", "backend", "cpu", "types"];

/// The code of each top-level module of `src`, with its submodules and without comments.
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

fn packages() -> Vec<cargo_metadata::Package> {
    let mut metadata = cargo_metadata::MetadataCommand::new();
    metadata.no_deps().exec().unwrap().packages
}

#[test]
fn no_crate_depends_on_a_folder_above_its_own() {
    // From the bottom up, with "." for the root crate. The table of GPUs is the one tool that the root crate needs.
    const FOLDERS: &str = "tools/targets . tools examples ffi devtools c-tests rust-tests";
    let level = |folder: &Path| {
        let is_in = |it| match it {
            "." => folder == root(),
            _ => folder.starts_with(root().join(it)),
        };
        FOLDERS.split(' ').position(is_in).unwrap()
    };
    for package in packages() {
        let (name, folder) = (package.name, package.manifest_path.parent().unwrap());
        for path in package.dependencies.into_iter().filter_map(|it| it.path) {
            let is_below = level(path.as_ref()) <= level(folder.as_ref());
            assert!(is_below, "{name} depends on {path}");
        }
    }
}

#[test]
fn each_test_program_is_in_a_part_of_make_test_full() {
    let parts = include_str!("../../src/test.rs");
    let targets = packages().into_iter().flat_map(|package| package.targets);
    for name in targets.filter(|it| it.is_test()).map(|it| it.name) {
        let option = format!("\"--test={name}\"");
        assert!(parts.contains(&option), "no part has {name}");
    }
}
