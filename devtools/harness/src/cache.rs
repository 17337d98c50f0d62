//! Keeps what clang wrote until something that went in has changed.

use crate::{Target, target_dir};
use anyhow::Result;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The output of `clang`, whose last argument is `source`. If it is stale, `make` runs the command
/// to write the given path.
pub fn output_of(
    mut clang: Command,
    source: &Path,
    target: Target,
    make: impl FnOnce(Command, &Path) -> Result<()>,
) -> Result<PathBuf> {
    let recipe = recipe_hash(&clang, &fs::read(source)?);
    let cache = target_dir().join("kernels");
    let (stem, extension) = (
        source.file_stem().unwrap_or_default().display(),
        target.extension(),
    );
    let dependencies = cache.join(format!("{stem}-{recipe:016x}.d"));
    // Which headers went in is known only from an earlier run of the same recipe.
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
    clang.args(["-MD", "-MT", "out", "-MF"]);
    clang.arg(&new_dependencies);
    make(clang, &new_output)?;
    let output = output(&new_dependencies)?;
    fs::rename(new_output, &output)?;
    fs::rename(new_dependencies, dependencies)?;
    Ok(output)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Covers the source, the command line, and the version of each other file that it names: the
/// compiler and the bitcode are too large to read every time.
fn recipe_hash(command: &Command, source: &[u8]) -> u64 {
    let words: Vec<_> = [command.get_program()]
        .into_iter()
        .chain(command.get_args())
        .collect();
    let (_source, others) = words.split_last().expect("the source comes last");
    let files = others.iter().filter_map(|word| fs::metadata(word).ok());
    let versions: Vec<_> = files
        .filter(fs::Metadata::is_file)
        .map(|file| (file.len(), file.modified().ok()))
        .collect();
    hash((source, &words, versions))
}

/// The files named in a make rule that clang wrote.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let unescape = |word: &str| {
        word.replace('\0', " ")
            .replace("\\#", "#")
            .replace("$$", "$")
    };
    rule.split_ascii_whitespace()
        .skip(1)
        .map(|word| unescape(word).into())
        .collect()
}
