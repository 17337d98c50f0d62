//! Lists the public items of a checkout, one to a line. `api/*.txt` holds the lists of the last release.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_gpuintrin::ir::pattern;
use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Rustc};
use gpuintrin_harness::{root, target_dir};
use gpuintrin_package::flags::for_target;
use serde_json::Value;
use walkdir::WalkDir;

type Items = BTreeSet<String>;

/// A language's or a crate's interface.
pub struct Surface {
    /// The stem of its file in `api/`.
    pub name: &'static str,
    platforms: &'static [&'static str],
    items: fn(&Surface, &Path, &str) -> Result<Items>,
}

const CLANG_PLATFORMS: [&str; 5] = ["gfx942", "sm_90", "spirv64", "host", "cpu"];

pub const C: Surface = Surface::new("c", &CLANG_PLATFORMS, c_items);
pub const CPP: Surface = Surface::new("cpp", &CLANG_PLATFORMS, cpp_items);
pub const CRATES: [Surface; 3] = [
    Surface::new("gpuintrin", &["gfx942", "sm_90", "host"], rust_items),
    Surface::new("gpuintrin-host", &["host"], rust_items),
    Surface::new("gpuintrin-build", &["host"], rust_items),
];
/// Each example with a hash of its text.
pub const EXAMPLES: Surface = Surface::new("examples", &["host"], example_items);

impl Surface {
    const fn new(
        name: &'static str,
        platforms: &'static [&'static str],
        items: fn(&Surface, &Path, &str) -> Result<Items>,
    ) -> Self {
        Self {
            name,
            platforms,
            items,
        }
    }

    /// The platforms that have each item of `checkout`.
    fn platforms_by_item(&self, checkout: &Path) -> Result<BTreeMap<String, Vec<&str>>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for &platform in self.platforms {
            for item in (self.items)(self, checkout, platform)? {
                all.entry(item).or_default().push(platform);
            }
        }
        Ok(all)
    }

    /// The text of a snapshot. An item that some platforms lack is followed by a tab and the others.
    pub fn list(&self, checkout: &Path) -> Result<String> {
        let line = |(item, platforms): (String, Vec<&str>)| match platforms == self.platforms {
            true => format!("{item}\n"),
            false => format!("{item}\t{}\n", platforms.join(" ")),
        };
        Ok((self.platforms_by_item(checkout)?.into_iter().map(line)).collect())
    }

    /// The lines of `snapshot` that no longer hold in `checkout`.
    pub fn lost<'a>(&self, snapshot: &'a str, checkout: &Path) -> Result<Vec<&'a str>> {
        let current = self.platforms_by_item(checkout)?;
        let everywhere = self.platforms.join(" ");
        let is_lost = |line: &&str| {
            let (item, platforms) = line.split_once('\t').unwrap_or((line, &everywhere));
            let has = |platform| current.get(item).is_some_and(|it| it.contains(&platform));
            !platforms.split(' ').all(has)
        };
        Ok(snapshot.lines().filter(is_lost).collect())
    }
}

fn clang(checkout: &Path, platform: &str, extension: &str) -> Result<Command> {
    let mut clang = Clang::find(22)?.command();
    match platform {
        "host" => clang.arg("-fopenmp"),
        "cpu" => &mut clang,
        gpu => clang.args(for_target(gpu.parse()?)),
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

fn c_items(_: &Surface, checkout: &Path, platform: &str) -> Result<Items> {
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

fn cpp_items(_: &Surface, checkout: &Path, platform: &str) -> Result<Items> {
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

fn rust_items(surface: &Surface, checkout: &Path, platform: &str) -> Result<Items> {
    // rustdoc's JSON is unstable. In the usual folder, the variable that allows it would make builds stale.
    let folder = match checkout == root() {
        true => target_dir().join("snapshot"),
        false => checkout.join("target/snapshot"),
    };
    let mut cargo = match platform {
        "host" => {
            let mut cargo = Rustc::for_gpu()?.cargo()?;
            cargo.env("RUSTC_BOOTSTRAP", "1");
            cargo.args(["rustdoc", "--target-dir"]).arg(&folder);
            cargo
        }
        gpu => {
            let mut cargo = DeviceBuild::new(gpu.parse()?, &folder)?.cargo("rustdoc")?;
            let flags = cargo
                .get_envs()
                .find(|it| it.0 == "CARGO_ENCODED_RUSTFLAGS");
            let flags = flags.and_then(|it| it.1).context("no flags")?.to_owned();
            cargo.env("CARGO_ENCODED_RUSTDOCFLAGS", flags);
            cargo
        }
    };
    cargo.args(["--lib", "--all-features", "--package", surface.name]);
    cargo.args(["-Zunstable-options", "--output-format=json"]);
    let messages = run(cargo.arg("--message-format=json").current_dir(checkout))?;
    let files = messages.lines().rev().find_map(|line| {
        let message: Value = serde_json::from_str(line).ok()?;
        let file = text(&message, "/filenames/0");
        file.ends_with(".json").then(|| file.to_owned())
    });
    let api = public_api::Builder::from_rustdoc_json(files.context("rustdoc wrote no JSON")?);
    let api = api.omit_blanket_impls(true).build()?;
    // Stable Rust cannot name these traits.
    let is_stable = |item: &String| !["Freeze", "UnsafeUnpin"].iter().any(|it| item.contains(it));
    let items = api.items().map(ToString::to_string).filter(is_stable);
    // Another crate's item is named by the private module that defines it, which may move.
    let modules = pattern(r"\bgpuintrin::(?:[a-z_0-9]+::)+");
    Ok(match surface.name {
        "gpuintrin" => items.collect(),
        _ => (items.map(|it| modules.replace_all(&it, "gpuintrin::").into())).collect(),
    })
}

fn example_items(_: &Surface, checkout: &Path, _: &str) -> Result<Items> {
    let mut items = Items::new();
    // A frozen copy stands in for an example that has changed.
    for folder in ["examples", "c-tests/released/frozen"].map(|it| checkout.join(it)) {
        for entry in WalkDir::new(&folder) {
            let file = entry?.into_path();
            if file.is_file() && !file.ends_with("Cargo.toml") {
                let hash = run(Command::new("git").arg("hash-object").arg(&file))?;
                items.insert(format!(
                    "{} {hash:.12}",
                    file.strip_prefix(&folder)?.display()
                ));
            }
        }
    }
    Ok(items)
}
