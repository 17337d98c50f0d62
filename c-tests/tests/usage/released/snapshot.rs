//! Lists the public items of a checkout. `api/*.txt` holds the lists of the last release.
//!
//! Such a snapshot has one item to a line. If only some platforms have the item, a tab and their names follow it.
//! With `GPUINTRIN_NEW_RELEASE=CHECKOUT`, the tests first rewrite the snapshots from that checkout.

use std::collections::{BTreeMap, BTreeSet};

use cargo_gpuintrin::ir::pattern;
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::toolchain::{Clang, Rustc};
use serde_json::Value;
use walkdir::WalkDir;

use super::released;
use crate::*;

pub type Items = BTreeSet<String>;
/// Items, by the stem of their snapshot's file name.
type Lists = Vec<(&'static str, Items)>;

pub const PLATFORMS: [&str; 5] = ["gfx942", "sm_90", "spirv64", "host", "cpu"];

/// All that `checkout` has on `platform`.
pub fn list(checkout: &Path, platform: &str) -> Result<Lists> {
    let (c, cpp) = (c_items(checkout, platform)?, cpp_items(checkout, platform)?);
    let mut lists = vec![("c", c), ("cpp", cpp)];
    if !matches!(platform, "spirv64" | "cpu") {
        lists.extend(rust_items(checkout, platform)?);
    }
    if platform == "host" {
        lists.push(("examples", example_items(checkout)?));
    }
    Ok(lists)
}

/// The text of a snapshot.
pub fn read(name: &str) -> Result<String> {
    static REWRITE: Once = Once::new();
    if let Some(checkout) = std::env::var_os("GPUINTRIN_NEW_RELEASE") {
        REWRITE.call_once(|| rewrite(checkout.as_ref()).expect("the checkout can be listed"));
    }
    Ok(fs::read_to_string(released(&format!("api/{name}.txt")))?)
}

pub fn items_for<'a>(snapshot: &'a str, platform: &'a str) -> Vec<&'a str> {
    let split = |line: &'a str| line.split_once('\t').unwrap_or((line, platform));
    let has_it = |(_, platforms): &(&str, &str)| platforms.split(' ').any(|it| it == platform);
    Vec::from_iter(snapshot.lines().map(split).filter(has_it).map(|it| it.0))
}

fn rewrite(checkout: &Path) -> Result<()> {
    let mut snapshots = BTreeMap::<_, Vec<(&str, Items)>>::new();
    for platform in PLATFORMS {
        for (name, items) in list(&checkout.canonicalize()?, platform)? {
            snapshots.entry(name).or_default().push((platform, items));
        }
    }
    for (name, lists) in snapshots {
        let mut text = String::new();
        for item in BTreeSet::from_iter(lists.iter().flat_map(|it| &it.1)) {
            let having = lists.iter().filter(|it| it.1.contains(item));
            text += &match Vec::from_iter(having.map(|it| it.0)) {
                platforms if platforms.len() == lists.len() => format!("{item}\n"),
                platforms => format!("{item}\t{}\n", platforms.join(" ")),
            };
        }
        fs::write(released(&format!("api/{name}.txt")), text)?;
    }
    Ok(())
}

fn clang(checkout: &Path, platform: &str, extension: &str) -> Result<Command> {
    let mut clang = Clang::find(22)?.command();
    match platform {
        "host" => clang.arg("-fopenmp"),
        "cpu" => &mut clang,
        gpu => clang.args(flags::for_target(gpu.parse()?)),
    };
    let suffix = if platform == "cpu" { "_cpu" } else { "" };
    clang.arg(format!("--include=gpuintrin_rs{suffix}.{extension}"));
    clang.arg("-I").arg(checkout.join("include"));
    clang.arg(if extension == "h" { "-xc" } else { "-xc++" });
    clang.arg("/dev/null");
    Ok(clang)
}

/// The syntax trees of the declarations whose qualified names contain `part`.
fn declarations(mut clang: Command, part: &str) -> Result<Vec<Value>> {
    clang.args(["-fsyntax-only", "-Xclang=-ast-dump=json"]);
    let trees = run(clang.arg(format!("-Xclang=-ast-dump-filter={part}")))?;
    let trees = serde_json::Deserializer::from_str(&trees).into_iter();
    Ok(trees.collect::<Result<_, _>>()?)
}

fn children(tree: &Value) -> impl Iterator<Item = &Value> {
    tree["inner"].as_array().into_iter().flatten()
}

fn text<'a>(tree: &'a Value, path: &str) -> &'a str {
    (tree.pointer(path).and_then(Value::as_str)).unwrap_or_default()
}

fn is_public_c_name(name: &str) -> bool {
    let name = name.to_lowercase();
    (name.starts_with("__gpu_") && !name.starts_with("__gpu_rs_")) || name.starts_with("gpuintrin_")
}

pub fn c_items(checkout: &Path, platform: &str) -> Result<Items> {
    let macros = run(clang(checkout, platform, "h")?.args(["-E", "-dM"]))?;
    let names = macros.lines().filter_map(|it| it.split([' ', '(']).nth(1));
    let public = names.filter(|it| is_public_c_name(it));
    let mut items = Items::from_iter(public.map(|it| format!("#define {it}")));
    let typed = |it: &Value| format!("{}: {}", text(it, "/name"), text(it, "/type/qualType"));
    for tree in declarations(clang(checkout, platform, "h")?, "gpu")? {
        match (text(&tree, "/kind"), text(&tree, "/name")) {
            (_, name) if !is_public_c_name(name) => {}
            ("RecordDecl", name) => {
                let fields = children(&tree).filter(|it| it["kind"] == "FieldDecl");
                let line = |(at, field)| format!("struct {name}, field {at}, {}", typed(field));
                items.extend(fields.enumerate().map(line));
            }
            ("TypedefDecl", _) => _ = items.insert(format!("typedef {}", typed(&tree))),
            _ => _ = items.insert(typed(&tree)),
        }
    }
    Ok(items)
}

fn cpp_items(checkout: &Path, platform: &str) -> Result<Items> {
    let mut items = Items::new();
    for tree in declarations(clang(checkout, platform, "hpp")?, "gpuintrin")? {
        if tree["kind"] == "NamespaceDecl" {
            add_cpp_item(&mut items, "", &tree);
        }
    }
    Ok(items)
}

/// A function gets a line for each number of arguments, so that a new parameter with a default only adds one.
/// A template's result is left out, since it also holds conditions that may be reworded.
fn add_cpp_item(items: &mut Items, scope: &str, tree: &Value) {
    let name = format!("{scope}{}", text(tree, "/name"));
    if text(tree, "/name").starts_with('_') || tree["isImplicit"] == true {
        return;
    }
    match text(tree, "/kind") {
        "NamespaceDecl" | "CXXRecordDecl" => {
            children(tree).for_each(|it| add_cpp_item(items, &format!("{name}::"), it));
            items.insert(name);
        }
        "FunctionTemplateDecl" | "ClassTemplateDecl" | "TypeAliasTemplateDecl" => {
            let is_parameter = |it: &&Value| text(it, "/kind").ends_with("ParmDecl");
            // Instances follow the template's own declaration.
            if let Some(declaration) = children(tree).find(|it| !is_parameter(it)) {
                add_cpp_item(items, scope, declaration);
            }
        }
        "FunctionDecl" | "CXXMethodDecl" => {
            let parameters =
                Vec::from_iter(children(tree).filter(|it| it["kind"] == "ParmVarDecl"));
            let types = Vec::from_iter(parameters.iter().map(|it| text(it, "/type/qualType")));
            let required = parameters.iter().filter(|it| it["init"].is_null()).count();
            let call = |count| format!("{name}({})", types[..count].join(", "));
            items.extend((required..=types.len()).map(call));
        }
        "FieldDecl" | "VarDecl" | "TypedefDecl" | "TypeAliasDecl" => {
            items.insert(format!("{name}: {}", text(tree, "/type/qualType")));
        }
        _ => {}
    }
}

/// Runs rustdoc on `crates`, and returns the folder of its JSON files.
///
/// The build folders, flags and features are those of `make lint`, so that cargo checks no dependency again.
fn document(checkout: &Path, platform: &str, crates: &[&str]) -> Result<PathBuf> {
    let build_dir = match checkout == root() {
        true => target_dir(),
        false => checkout.join("target"),
    };
    let mut folder = build_dir.join("snapshot");
    let mut flags = "-Zunstable-options\x1f--output-format=json".to_owned();
    let mut cargo = Rustc::for_gpu()?.cargo()?;
    if platform == "host" {
        cargo.args(["doc", "--target-dir"]).arg(&folder);
        cargo.env("CARGO_BUILD_BUILD_DIR", build_dir);
        cargo.args(["--lib", "--package=gpuintrin-bench"]);
    } else {
        let target: Target = platform.parse()?;
        let build = DeviceBuild::for_family(target.family(), &build_dir)?;
        cargo = build.cargo("doc")?;
        let mut variables = cargo.get_envs();
        let for_rustc = variables.find(|it| it.0 == "CARGO_ENCODED_RUSTFLAGS");
        let for_rustc = for_rustc.and_then(|it| it.1).context("no flags")?;
        flags += &format!("\x1f{}", for_rustc.display());
        folder = build.target_dir.join(target.vendor().triple());
    }
    let rustdoc = root().join("c-tests/tests/usage/released/rustdoc.sh");
    cargo.env("RUSTDOC", rustdoc).current_dir(checkout);
    cargo.env("CARGO_ENCODED_RUSTDOCFLAGS", flags);
    cargo.args(["--no-deps", "--all-features"]);
    run(cargo.args(crates.iter().map(|name| format!("--package={name}"))))?;
    Ok(folder.join("doc"))
}

fn rust_items(checkout: &Path, platform: &str) -> Result<Lists> {
    let crates = match platform {
        "host" => &["gpuintrin", "gpuintrin-build", "gpuintrin-host"][..],
        _ => &["gpuintrin"],
    };
    let folder = document(checkout, platform, crates)?;
    // Stable Rust cannot name these traits.
    let is_stable = |item: &String| !["Freeze", "UnsafeUnpin"].iter().any(|it| item.contains(it));
    // Another crate's item is named by the private module that defines it, which may move.
    let modules = pattern(r"\bgpuintrin::(?:[a-z_0-9]+::)+");
    let list = |&name: &&'static str| {
        let json = folder.join(name.replace('-', "_") + ".json");
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
        let api = api.build()?;
        let items = api.items().map(ToString::to_string).filter(is_stable);
        let items = items.map(|item| match name {
            "gpuintrin" => item,
            _ => modules.replace_all(&item, "gpuintrin::").into(),
        });
        Ok((name, items.collect()))
    };
    crates.iter().map(list).collect()
}

/// Each example with a hash of its text.
fn example_items(checkout: &Path) -> Result<Items> {
    let mut items = Items::new();
    // A frozen copy stands in for an example that has changed.
    for folder in ["examples", "c-tests/released/frozen"].map(|it| checkout.join(it)) {
        for entry in WalkDir::new(&folder) {
            let file = entry?.into_path();
            if file.is_file() && !file.ends_with("Cargo.toml") {
                let hash = run(Command::new("git").arg("hash-object").arg(&file))?;
                let name = file.strip_prefix(&folder)?.display();
                items.insert(format!("{name} {hash:.12}"));
            }
        }
    }
    Ok(items)
}
