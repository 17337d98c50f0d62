//! `cargo gpuintrin new`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::cargo;
use cargo_metadata::MetadataCommand;
use clap::Args;
use serde_json::Value;

#[derive(Args)]
pub struct Options {
    /// The new crate's folder
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// Make a program that builds and launches the kernels, which go into its folder `kernels`
    #[arg(long)]
    bin: bool,
    /// The package's name [default: the folder's]
    #[arg(long, value_name = "PACKAGE")]
    name: Option<String>,
    /// The git repository to get gpuintrin from [default: where this tool came from]
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

/// Where a new project gets the crates that match this tool's version.
enum Source {
    /// The TOML keys of a dependency, which are the same for all of those crates.
    Keys(String),
    Checkout(&'static str),
}

impl Source {
    /// The keys of a dependency on the crate that a checkout has in `folder`.
    fn of(&self, folder: &str) -> String {
        match self {
            Self::Keys(keys) => keys.clone(),
            Self::Checkout(root) => format!("path = {}", quoted(&format!("{root}{folder}"))),
        }
    }
}

pub fn create(options: &Options) -> Result<()> {
    let (folder, name) = (&options.folder, options.name.as_deref());
    let from_git = |url: &str| Source::Keys(format!("git = {}", quoted(url)));
    let source = options.git.as_deref().map_or_else(own_source, from_git);
    cargo_new(folder, if options.bin { "--bin" } else { "--lib" }, name)?;
    let (fill, then): (fn(_, _) -> _, _) = match options.bin {
        true => (fill_program, "`cargo run` or `cargo test`"),
        false => (
            fill_kernels,
            "`cargo test` or `cargo gpuintrin build --gpu gfx942`",
        ),
    };
    let shown = folder.display();
    fill(folder, &source).with_context(|| format!("cannot write in {shown}"))?;
    eprintln!("{:>12} {shown}; run {then} there", "Created");
    Ok(())
}

/// Cargo checks the name, and sets up git or joins the enclosing workspace.
fn cargo_new(folder: &Path, kind: &str, name: Option<&str>) -> Result<()> {
    let mut new = cargo();
    new.args(["new", "--quiet", kind, "--edition=2024"]);
    new.args(name.iter().flat_map(|&name| ["--name", name]));
    let status = new.arg("--").arg(folder).status();
    let is_made = status.context("cannot run cargo")?.success();
    ensure!(is_made, "cannot make a crate in {}", folder.display());
    Ok(())
}

fn add_dependencies(folder: &Path, lines: &str) -> Result<()> {
    const HEADING: &str = "[dependencies]\n";
    let manifest = folder.join("Cargo.toml");
    let filled = fs::read_to_string(&manifest)?.replacen(HEADING, &format!("{HEADING}{lines}"), 1);
    Ok(fs::write(manifest, filled)?)
}

fn fill_kernels(folder: &Path, source: &Source) -> Result<()> {
    let library = source.of("");
    let line = format!("gpuintrin = {{ {library}, features = [\"cpu\", \"panic-handler\"] }}\n");
    add_dependencies(folder, &line)?;
    fs::write(folder.join("src/lib.rs"), include_str!("template/lib.rs"))?;
    Ok(())
}

fn fill_program(folder: &Path, source: &Source) -> Result<()> {
    let manifest = fs::canonicalize(folder.join("Cargo.toml"))?;
    let mut query = MetadataCommand::new();
    let workspace = query.manifest_path(&manifest).no_deps().exec()?;
    let mut packages = workspace.packages.iter();
    let package = packages.find(|it| it.manifest_path == manifest);
    let kernels = format!("{}-kernels", package.context("cargo made no package")?.name);
    // In one workspace, both sides of a launch get the same versions of all crates.
    let own_workspace = match workspace.root_package() == package {
        true => "\n[workspace]\ndefault-members = [\".\", \"kernels\"]\n",
        false => "",
    };
    cargo_new(&folder.join("kernels"), "--lib", Some(&kernels))?;
    fill_kernels(&folder.join("kernels"), source)?;

    let (host, build) = (source.of("/tools/host"), source.of("/tools/build"));
    let lines = format!(
        "gpuintrin-host = {{ {host} }}\n\
         kernels = {{ package = \"{kernels}\", path = \"kernels\" }}\n\n\
         [build-dependencies]\n\
         gpuintrin-build = {{ {build} }}\n{own_workspace}"
    );
    add_dependencies(folder, &lines)?;
    fs::write(folder.join("build.rs"), include_str!("template/build.rs"))?;
    fs::write(folder.join("src/main.rs"), include_str!("template/main.rs"))?;
    Ok(())
}

/// Quotes `text` for TOML, which accepts a JSON string.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn own_source() -> Source {
    let from_git = || {
        let root = env::current_exe().ok()?.parent()?.parent()?.to_owned();
        git_source(&fs::read_to_string(root.join(".crates2.json")).ok()?).map(Source::Keys)
    };
    let from_checkout = || {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?.parent()?;
        let manifest = fs::read_to_string(root.join("Cargo.toml")).ok()?;
        let is_ours = manifest.lines().any(|line| line == r#"name = "gpuintrin""#);
        is_ours.then_some(Source::Checkout(root.to_str()?))
    };
    let by_version = || Source::Keys(format!("version = {}", quoted(env!("CARGO_PKG_VERSION"))));
    from_git().or_else(from_checkout).unwrap_or_else(by_version)
}

/// Reads the record that `cargo install` keeps, whose keys are like `name 1.0.0 (git+URL#commit)`.
fn git_source(record: &str) -> Option<String> {
    let record: Value = serde_json::from_str(record).ok()?;
    let mut installs = record["installs"].as_object()?.keys();
    let own = installs.find(|key| key.starts_with(concat!(env!("CARGO_PKG_NAME"), " ")))?;
    let (_, source) = own.strip_suffix(')')?.split_once(" (git+")?;
    let (url, commit) = source.rsplit_once('#')?;
    let url = url.split('?').next()?;
    Some(format!("git = {}, rev = {}", quoted(url), quoted(commit)))
}

#[test]
fn only_an_install_from_git_gives_a_git_source() {
    let record = |source| {
        format!(
            r#"{{"installs": {{"a 1.0.0 (git+file:///a#1)": {{}}, "cargo-gpuintrin 0.1.0 ({source})": {{}}}}}}"#
        )
    };
    assert_eq!(
        git_source(&record("git+file:///repo?branch=next#0a1b")).as_deref(),
        Some(r#"git = "file:///repo", rev = "0a1b""#)
    );
    assert_eq!(git_source(&record("path+file:///repo")), None);
}
