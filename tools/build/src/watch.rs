//! Tells cargo every input of the GPU's code, so that it reruns the build script when one changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_gpuintrin::pipeline::{Linked, artifacts};
use cargo_metadata::{Artifact, Message};

/// The environment variables that affect every GPU build.
const VARIABLES: [&str; 4] = [
    "GPUINTRIN_RUSTC",
    "CARGO_PROFILE_RELEASE_DEBUG",
    "CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS",
    "CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS",
];

pub(crate) struct Watch<'a> {
    out: &'a Path,
    /// These files and folders need not exist yet.
    paths: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
    is_always_stale: bool,
}

/// The folder of a crate that is given by path. Other crates cannot change unless `Cargo.lock` does.
pub(crate) fn local_folder(artifact: &Artifact) -> Option<&Path> {
    let is_local = artifact.package_id.repr.starts_with("path+");
    let folder = artifact.manifest_path.as_std_path().parent();
    folder.filter(|_| is_local)
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect()
}

impl<'a> Watch<'a> {
    /// `out` is the build script's own folder.
    pub(crate) fn new(out: &'a Path) -> Self {
        let here = env::current_dir().unwrap_or_default();
        let configs = here.ancestors().map(|it| it.join(".cargo"));
        let configs = configs.chain(env::var_os("CARGO_HOME").map(PathBuf::from));
        let files = configs.flat_map(|it| ["config.toml", "config"].map(|name| it.join(name)));
        Self {
            out,
            paths: files.collect(),
            variables: VARIABLES.map(String::from).into(),
            is_always_stale: false,
        }
    }

    /// Watches a package's manifest, and those of any workspace that it may belong to.
    pub(crate) fn manifests_of(&mut self, package: &Path) {
        let files = |folder: &Path| ["Cargo.toml", "Cargo.lock"].map(|name| folder.join(name));
        self.paths.extend(package.ancestors().flat_map(files));
    }

    /// Reruns the script in every build, for an input whose changes cargo cannot see.
    pub(crate) fn every_build(&mut self) {
        self.is_always_stale = true;
    }

    pub(crate) fn inputs_of(&mut self, linked: &Linked) -> Result<()> {
        // Cargo lists the sources of all local crates here in make's syntax, with the included files and
        // those that build scripts name.
        let rule = read(&linked.library.with_extension("d"))?.replace("\\ ", "\0");
        let sources = rule.split_whitespace().skip(1);
        self.paths
            .extend(sources.map(|it| it.replace('\0', " ").into()));

        for artifact in artifacts(&linked.messages) {
            self.variables_read_by(artifact)?;
            if let Some(package) = local_folder(artifact) {
                self.manifests_of(package);
                self.paths.insert(package.join("build.rs"));
            }
        }
        for message in &linked.messages {
            if let Message::BuildScriptExecuted(script) = message {
                let mut all = artifacts(&linked.messages);
                let package = all.find(|it| it.package_id == script.package_id);
                let output = read(script.out_dir.with_file_name("output").as_ref())?;
                self.inputs_of_build_script(&output, package.and_then(local_folder))?;
            }
        }
        Ok(())
    }

    /// rustc lists the variables that `env!` and `option_env!` read in a `.d` file beside its output.
    fn variables_read_by(&mut self, artifact: &Artifact) -> Result<()> {
        for file in &artifact.filenames {
            let lists = match artifact.target.is_custom_build() {
                true => entries(file.parent().context("a file has no folder")?.as_ref())?,
                false => {
                    let stem = file.file_stem().unwrap_or_default().replacen("lib", "", 1);
                    vec![file.with_file_name(stem + ".d").into()]
                }
            };
            let is_list = |it: &&PathBuf| it.extension() == Some("d".as_ref()) && it.exists();
            for list in lists.iter().filter(is_list) {
                let list = read(list)?;
                let settings = list.lines().filter_map(|it| it.strip_prefix("# env-dep:"));
                let names = settings.filter_map(|it| it.split('=').next());
                self.variables.extend(names.map(String::from));
            }
        }
        Ok(())
    }

    /// `output` is what the script has printed, and `package` its folder if that is local.
    fn inputs_of_build_script(&mut self, output: &str, package: Option<&Path>) -> Result<()> {
        let orders = output.lines().filter_map(|it| it.strip_prefix("cargo:"));
        let inputs = orders.filter_map(|it| it.trim_start_matches(':').strip_prefix("rerun-if-"));
        let has_inputs = inputs.clone().next().is_some();
        let names = inputs.filter_map(|it| it.strip_prefix("env-changed="));
        self.variables.extend(names.map(String::from));
        // A script that names no input depends on its whole package, except for build output.
        if let Some(package) = package.filter(|_| !has_inputs) {
            let is_source = |it: &PathBuf| {
                !self.out.starts_with(it)
                    && !it.join("CACHEDIR.TAG").exists()
                    && !it.ends_with(".git")
            };
            let all = entries(package)?;
            let sources = Vec::from_iter(all.iter().filter(|it| is_source(it)).cloned());
            // Only the folder itself shows that a file has been added.
            self.paths.extend((sources == all).then(|| package.into()));
            self.paths.extend(sources);
        }
        Ok(())
    }

    pub(crate) fn tell_cargo(mut self) -> Result<()> {
        // What this build has generated is newer than its start, and would always look changed.
        self.paths.retain(|it| !it.starts_with(self.out));
        let (mut paths, missing): (Vec<_>, Vec<_>) =
            self.paths.into_iter().partition(|it| it.exists());
        paths.push(links_to(&missing, self.out)?);
        // Cargo treats a missing file as changed, so naming one reruns the script every time.
        let never_made = self.out.join("features to be checked again");
        paths.extend(self.is_always_stale.then_some(never_made));
        for path in paths {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        for name in self.variables {
            println!("cargo::rerun-if-env-changed={name}");
        }
        Ok(())
    }
}

/// Makes a folder of links that looks changed once one of the `missing` files exists. Cargo ignores broken links.
fn links_to(missing: &[PathBuf], out: &Path) -> Result<PathBuf> {
    let folder = out.join("missing files");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    #[cfg(unix)]
    {
        for (number, path) in missing.iter().enumerate() {
            std::os::unix::fs::symlink(path, folder.join(number.to_string()))?;
        }
        fs::File::open(&folder)?.set_modified(std::time::UNIX_EPOCH)?;
    }
    Ok(folder)
}
