//! `cargo gpuintrin new`.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::cargo;
use serde_json::Value;

const LIBRARY: &str = include_str!("template/lib.rs");

/// Cargo checks the name, and sets up git or joins the enclosing workspace.
pub fn create(folder: &Path, package: Option<&str>, git: Option<&str>) -> Result<()> {
    let source = match git {
        Some(url) => format!("git = {}", quoted(url)),
        None => own_source(),
    };
    let mut new = cargo();
    new.args(["new", "--quiet", "--lib", "--edition=2024"]);
    new.args(package.iter().flat_map(|&name| ["--name", name]));
    let status = new.arg("--").arg(folder).status();
    ensure!(
        status.context("cannot run cargo")?.success(),
        "cannot make a crate in {}",
        folder.display()
    );

    let dependencies = format!(
        "[dependencies]\n\
         gpuintrin = {{ {source}, features = [\"panic-handler\"] }}\n\n\
         [dev-dependencies]\n\
         gpuintrin = {{ {source}, features = [\"cpu\"] }}\n"
    );
    let manifest = folder.join("Cargo.toml");
    let fill = || {
        let empty = fs::read_to_string(&manifest)?;
        fs::write(
            &manifest,
            empty.replacen("[dependencies]\n", &dependencies, 1),
        )?;
        fs::write(folder.join("src/lib.rs"), LIBRARY)
    };
    fill().with_context(|| format!("cannot write in {}", folder.display()))?;
    eprintln!(
        "{:>12} {}; run `cargo test` or `cargo gpuintrin build --gpu gfx942` there",
        "Created",
        folder.display()
    );
    Ok(())
}

/// A JSON string is a TOML one too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// The keys of a dependency on the `gpuintrin` that belongs with this tool.
fn own_source() -> String {
    let from_git = || {
        let root = env::current_exe().ok()?.parent()?.parent()?.to_owned();
        git_source(&fs::read_to_string(root.join(".crates2.json")).ok()?)
    };
    let from_checkout = || {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?.parent()?;
        let manifest = fs::read_to_string(root.join("Cargo.toml")).ok()?;
        let path = quoted(root.to_str()?);
        let is_ours = manifest.lines().any(|line| line == r#"name = "gpuintrin""#);
        is_ours.then(|| format!("path = {path}"))
    };
    let by_version = || format!("version = {}", quoted(env!("CARGO_PKG_VERSION")));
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
