//! Caches clang's output until the source, a header, a flag, the compiler or the library changes.

use crate::{Target, target_dir};
use anyhow::Result;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, iter};

/// Returns the path of the cached output of `clang`, whose last argument is `source`. If that output is
/// missing or stale, `make` must run the command and write to the path that it is given.
pub fn output_of(
    mut clang: Command,
    source: &Path,
    target: Target,
    make: impl FnOnce(Command, &Path) -> Result<()>,
) -> Result<PathBuf> {
    let recipe = recipe_hash(&clang, &fs::read(source)?);
    let cache = target_dir().join("kernels");
    let stem = source.file_stem().unwrap_or_default().display();
    let extension = target.extension();
    let dependencies = cache.join(format!("{stem}-{recipe:016x}.d"));
    // Only an earlier run of the same recipe can tell which headers the source includes.
    let output = |dependencies: &Path| -> Result<PathBuf> {
        let headers = prerequisites(&fs::read_to_string(dependencies)?);
        let contents: Result<Vec<_>, _> = headers.iter().map(fs::read).collect();
        let hash = hash((recipe, contents?));
        Ok(cache.join(format!("{stem}-{target}-{hash:016x}.{extension}")))
    };
    if let Some(output) = output(&dependencies).ok().filter(|path| path.exists()) {
        return Ok(output);
    }

    fs::create_dir_all(&cache)?;
    let scratch = tempfile::tempdir_in(&cache)?;
    let [new_output, new_dependencies] = ["out", "out.d"].map(|name| scratch.path().join(name));
    // Clang's driver would not pass `-MD` to HIP's device pass.
    clang.args(match clang.get_args().any(|it| it == "-xhip") {
        true => "-Xclang -MT -Xclang out -Xclang -sys-header-deps -Xclang -dependency-file -Xclang"
            .split(' '),
        false => "-MD -MT out -MF".split(' '),
    });
    clang.arg(&new_dependencies);
    make(clang, &new_output)?;
    let output = output(&new_dependencies)?;
    fs::rename(new_output, &output)?;
    fs::rename(new_dependencies, dependencies)?;
    Ok(output)
}

/// A path for the output of `recipe`, which `make` writes anew each time.
pub fn fresh_output(
    recipe: impl Hash,
    target: Target,
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let cache = target_dir().join("kernels");
    fs::create_dir_all(&cache)?;
    let unfinished = tempfile::NamedTempFile::new_in(&cache)?.into_temp_path();
    make(&unfinished)?;
    let output = cache.join(format!(
        "{target}-{:016x}.{}",
        hash(recipe),
        target.extension()
    ));
    unfinished.persist(&output)?;
    Ok(output)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Hashes the source and the command line. Of the other files on the command line, it hashes only the size and
/// the time of modification: the compiler and the bitcode are too large to read every time.
fn recipe_hash(command: &Command, source: &[u8]) -> u64 {
    let words = Vec::from_iter(iter::once(command.get_program()).chain(command.get_args()));
    let (_source, others) = words.split_last().expect("the source comes last");
    let files = others.iter().filter_map(|word| fs::metadata(word).ok());
    let files = files.filter(fs::Metadata::is_file);
    let versions = Vec::from_iter(files.map(|file| (file.len(), file.modified().ok())));
    hash((source, &words, versions))
}

/// The files named in a make rule that clang wrote.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    // An escaped space becomes a NUL while the rule is split into words.
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let rule = rule.replace("\\#", "#").replace("$$", "$");
    // nvcc puts a space before the colon.
    let words = rule
        .split_ascii_whitespace()
        .skip(1)
        .filter(|word| *word != ":");
    words.map(|word| word.replace('\0', " ").into()).collect()
}
