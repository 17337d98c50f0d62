//! The features that crates have in the build that runs this build script.
//!
//! Cargo tells a build script only those of its own package. So this asks `cargo tree` to resolve them
//! again, for the packages and features that the running cargo has on its command line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::{cargo, run};
use cargo_metadata::Package;

#[derive(Default)]
pub(crate) struct Resolved {
    /// The key is the name and version, since a package that is local here may come from git for the running cargo.
    features: BTreeMap<String, BTreeSet<String>>,
    /// The folders of the packages that are given by path.
    pub folders: BTreeSet<PathBuf>,
}

impl Resolved {
    pub(crate) fn features(&self, package: &Package) -> Option<&BTreeSet<String>> {
        self.features
            .get(&format!("{}@{}", package.name, package.version))
    }
}

/// The options that `cargo tree` shares with the commands that build, and that change features.
const SWITCHES: &str = "--workspace --all --all-features --no-default-features";
const WITH_A_VALUE: &str = "-p -F --package --features --exclude --manifest-path --config";

/// The other options of `cargo run` that take a value. Its first plain word starts the program's arguments.
const OF_RUN: &str =
    "-j -Z --bin --color --example --jobs --message-format --profile --target --target-dir";

/// With one of these, development dependencies turn on features too.
const FOR_TESTS: &str = "--test --tests --bench --benches --example --examples --all-targets";

pub(crate) fn own_folder() -> Result<PathBuf> {
    Ok(fs::canonicalize(env::var("CARGO_MANIFEST_DIR")?)?)
}

fn own_package() -> Result<String> {
    let (name, version) = (env::var("CARGO_PKG_NAME")?, env::var("CARGO_PKG_VERSION")?);
    Ok(format!("{name}@{version}"))
}

fn names(list: &str) -> BTreeSet<String> {
    list.split_terminator(',').map(String::from).collect()
}

fn resolve(folder: &Path, selection: &[String]) -> Result<Resolved> {
    let mut tree = cargo();
    tree.args(["tree", "--color=never", "--prefix=none", "--format={f} {p}"]);
    tree.args(["--edges=normal,no-proc-macro", "--target"]);
    tree.arg(env::var("TARGET")?);
    let mut resolved = Resolved::default();
    // A line is like `fast,std kernels v0.1.0 (/path) (*)`.
    for line in run(tree.args(selection).current_dir(folder))?.lines() {
        let words = Vec::from_iter(line.trim_end_matches(" (*)").splitn(4, ' '));
        let [features, name, version, ref rest @ ..] = words[..] else {
            continue;
        };
        let package = format!("{name}@{}", version.trim_start_matches('v'));
        (resolved.features.entry(package).or_default()).extend(names(features));
        let folder = || fs::canonicalize(rest.first()?.strip_prefix('(')?.strip_suffix(')')?).ok();
        resolved.folders.extend(folder());
    }
    Ok(resolved)
}

/// The features that this package enables. Other packages and the command line can only add to them.
pub(crate) fn least() -> Result<Resolved> {
    let selection = [
        format!("--package={}", own_package()?),
        format!("--features={}", env::var("CARGO_CFG_FEATURE")?),
        "--no-default-features".into(),
    ];
    resolve(&own_folder()?, &selection)
}

/// The features that the running cargo enables, according to its command line in Linux's `/proc`.
pub(crate) fn actual() -> Result<Resolved> {
    let process = Path::new("/proc").join(parent_id()?);
    let mut folder = fs::read_link(process.join("cwd"))?;
    let line = String::from_utf8_lossy(&fs::read(process.join("cmdline"))?).into_owned();
    let mut list = cargo();
    let aliases = run(list.args(["--list", "--color=never"]).current_dir(&folder))?;
    let arguments = expand_aliases(line.split_terminator('\0').skip(1).collect(), &aliases);
    let mut selection = selection(&arguments);
    // `cargo install` builds one package, whatever the workspace's default members are.
    if command(&arguments).is_some_and(|at| arguments[at] == "install") {
        selection.push(format!("--package={}", own_package()?));
        if !selection.iter().any(|it| it.starts_with("--manifest-path")) {
            folder = own_folder()?;
        }
    }
    let resolved = resolve(&folder, &selection)?;
    let own = names(&env::var("CARGO_CFG_FEATURE")?);
    ensure!(
        resolved.features.get(&own_package()?) == Some(&own),
        "`cargo tree {}` does not give this package its features",
        selection.join(" ")
    );
    Ok(resolved)
}

fn parent_id() -> Result<String> {
    let status = fs::read_to_string("/proc/self/status").context("cannot read /proc")?;
    let parent = status.lines().find_map(|it| it.strip_prefix("PPid:"));
    Ok(parent.context("/proc names no parent")?.trim().into())
}

/// The index of the command, which may follow cargo's own options.
fn command(arguments: &[&str]) -> Option<usize> {
    let takes_a_value = |at: usize| matches!(arguments[at], "--color" | "--config" | "-C" | "-Z");
    let is_value = |at: usize| at.checked_sub(1).is_some_and(takes_a_value);
    (0..arguments.len()).find(|&at| !arguments[at].starts_with('-') && !is_value(at))
}

/// `list` is what `cargo --list` prints, with lines such as `b    alias: build`.
fn expand_aliases<'a>(mut arguments: Vec<&'a str>, list: &'a str) -> Vec<&'a str> {
    let aliases = list.lines().filter_map(|line| line.split_once(" alias: "));
    let mut aliases = BTreeMap::from_iter(aliases.map(|(name, words)| (name.trim(), words)));
    while let Some(at) = command(&arguments)
        && let Some(words) = aliases.remove(arguments[at])
    {
        arguments.splice(at..=at, words.split_whitespace());
    }
    arguments
}

/// Translates the arguments of a build into those with which `cargo tree` selects the same packages and features.
fn selection(arguments: &[&str]) -> Vec<String> {
    let command = command(arguments).map(|at| arguments[at]);
    let mut has_tests = matches!(command, Some("test" | "bench"));
    let mut rest = arguments.iter().copied().take_while(|&it| it != "--");
    // The running cargo has resolved and fetched all that it builds.
    let mut selection = vec!["--frozen".into()];
    while let Some(argument) = rest.next() {
        let (option, value) = split_option(argument);
        let mut value = || value.or_else(|| rest.next()).unwrap_or_default();
        let is_among = |list: &str| list.split(' ').any(|it| it == option);
        has_tests |= is_among(FOR_TESTS);
        match &*option {
            _ if is_among(SWITCHES) => selection.push(option),
            _ if is_among(WITH_A_VALUE) => selection.extend([option, value().into()]),
            "--path" => selection.push(format!("--manifest-path={}/Cargo.toml", value())),
            _ if command == Some("run") && is_among(OF_RUN) => _ = value(),
            _ if command == Some("run") && !argument.starts_with('-') && argument != "run" => break,
            _ => {}
        }
    }
    selection.extend(has_tests.then(|| "--edges=dev".into()));
    selection
}

/// An option and the value that is joined to it, as in `--features=fast` or `-rFfast`.
fn split_option(argument: &str) -> (String, Option<&str>) {
    match argument.strip_prefix('-').filter(|it| !it.starts_with('-')) {
        Some(letters) => {
            let letters = letters.trim_start_matches(['q', 'r', 'v']);
            let (letter, value) = letters.split_at_checked(1).unwrap_or_default();
            let value = Some(value.trim_start_matches('=')).filter(|it| !it.is_empty());
            (format!("-{letter}"), value)
        }
        None => match argument.split_once('=') {
            Some((option, value)) => (option.into(), Some(value)),
            None => (argument.into(), None),
        },
    }
}
