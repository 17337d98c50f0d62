//! A bundle: a folder of compiled kernels, which runs on a machine that has a GPU but no clang or Rust.

use crate::Target;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::{env, fmt, fs, str::FromStr};
use tempfile::{NamedTempFile, TempDir};

/// The subfolder with everything but the program, so that one rename puts all of it in place.
const CONTENTS: &str = "bundle";
const MANIFEST: &str = "manifest.json";
const TARGETS: &str = "targets";

/// Named files, a manifest of settings, and a copy of the program that wrote them.
///
/// Each test suite or benchmark keeps its files in a subfolder of its own, such as `examples/`.
pub struct Bundle {
    contents: PathBuf,
    targets: Vec<Target>,
    settings: BTreeMap<String, String>,
}

impl Bundle {
    /// Lets `fill` add to an empty bundle, and touches `folder` only once that has succeeded. An
    /// earlier bundle there is replaced, and other files are left alone.
    pub fn create(
        folder: &Path,
        targets: &[Target],
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let unwritable = || format!("cannot write to {}; name another folder", folder.display());
        let folder = path::absolute(folder).with_context(unwritable)?;
        let contents = folder.join(CONTENTS);
        ensure!(
            !contents.exists() || contents.join(MANIFEST).is_file(),
            "{} is in the way; move it, or name another folder",
            contents.display()
        );
        // A rename stays within one file system.
        let nearest = folder.ancestors().find(|ancestor| ancestor.exists());
        let scratch = TempDir::new_in(nearest.unwrap_or(&folder)).with_context(unwritable)?;
        let mut bundle = Self {
            contents: scratch.path().join(CONTENTS),
            targets: targets.to_vec(),
            settings: BTreeMap::new(),
        };
        fs::create_dir(&bundle.contents).with_context(unwritable)?;
        let names = Vec::from_iter(targets.iter().map(Target::to_string));
        bundle.set(TARGETS, names.join(" "));
        fill(&mut bundle)?;

        let publish = || -> Result<()> {
            let manifest = serde_json::to_string_pretty(&bundle.settings)?;
            fs::write(bundle.path(MANIFEST), manifest + "\n")?;
            let program = env::current_exe()?;
            let name = program.file_name().context("this program has no name")?;
            copy_whole(&program, &folder.join(name))?;
            if contents.exists() {
                fs::rename(&contents, scratch.path().join("earlier"))?;
            }
            Ok(fs::rename(&bundle.contents, &contents)?)
        };
        publish().with_context(unwritable)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let contents = folder.join(CONTENTS);
            let mut bundle = Self {
                settings: serde_json::from_slice(&fs::read(contents.join(MANIFEST))?)?,
                contents,
                targets: Vec::new(),
            };
            for name in bundle.get::<String>(TARGETS)?.split_whitespace() {
                bundle.targets.push(name.parse()?);
            }
            Ok(bundle)
        };
        read().with_context(|| {
            let folder = folder.display();
            format!("{folder} holds no bundle; see `--help` for how to make one")
        })
    }

    /// The targets that the bundle was built for.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// The path of the file or folder `name` in the bundle.
    pub fn path(&self, name: &str) -> PathBuf {
        self.contents.join(name)
    }

    /// Copies a file or a whole folder to [`path`](Self::path).
    pub fn add(&self, name: &str, from: &Path) -> Result<()> {
        if !from.is_dir() {
            return copy_whole(from, &self.path(name))
                .with_context(|| format!("cannot add {} to the bundle", from.display()));
        }
        fs::read_dir(from)?.try_for_each(|entry| {
            let file = entry?.file_name();
            self.add(&format!("{name}/{}", file.display()), &from.join(file))
        })
    }

    /// Records a setting in the manifest, for the program that later runs the bundle.
    pub fn set(&mut self, key: &str, value: impl fmt::Display) {
        self.settings.insert(key.to_owned(), value.to_string());
    }

    pub fn get<T: FromStr>(&self, key: &str) -> Result<T> {
        let value = self.settings.get(key).and_then(|text| text.parse().ok());
        value.with_context(|| format!("the manifest has no valid `{key}`; build the bundle again"))
    }
}

/// Copies to a temporary file and renames it. No reader sees half a file, and a running program can be replaced.
fn copy_whole(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().context("a file has a folder")?;
    fs::create_dir_all(folder)?;
    let copy = NamedTempFile::new_in(folder)?;
    fs::copy(from, &copy)?;
    Ok(copy.into_temp_path().persist(to)?)
}
