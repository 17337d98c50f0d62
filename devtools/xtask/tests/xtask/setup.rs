//! Tests of the set-up step, on mock machines whose PATH holds only mock programs.

use std::{fs, path::PathBuf, process::Command};
use tempfile::TempDir;

struct Machine(TempDir);

struct Outcome {
    succeeded: bool,
    said: String,
    /// The commands that change something, without the machine's folder in their paths.
    ran: Vec<String>,
}

impl Machine {
    /// A machine that has Rust and `programs`, and a file for each of `facts`. Spaces separate the names.
    fn new(programs: &str, facts: &str) -> Self {
        let folder = TempDir::with_prefix_in("a machine ", env!("CARGO_TARGET_TMPDIR"));
        let machine = Self(folder.unwrap());
        let tools = programs.split_whitespace().chain(["cargo", "rustc", "id"]);
        let paths = tools.map(|name| format!("bin/{name}"));
        for path in paths.chain(["target/debug/gpuintrin-demo".into()]) {
            let path = machine.path(&path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::hard_link(env!("CARGO_BIN_EXE_mock-tool"), path).unwrap();
        }
        for fact in facts.split_whitespace() {
            fs::write(machine.path(fact), "").unwrap();
        }
        machine
    }

    /// A machine that has every installer and nothing that they install, and whose user is root.
    fn bare() -> Self {
        Self::new("apt-get rustup micromamba", "is-root")
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        fs::write(self.path("log"), "").unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args(arguments)
            .env_clear()
            .env("MOCK_MACHINE", self.0.path())
            .env("PATH", self.path("bin"))
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("CARGO_TARGET_DIR", self.path("target"))
            .output()
            .unwrap();
        let shorten = |text: &str| text.replace(self.0.path().to_str().unwrap(), "");
        let log = shorten(&fs::read_to_string(self.path("log")).unwrap());
        let commands = log.lines().filter(|line| !line.starts_with("cargo"));
        Outcome {
            succeeded: output.status.success(),
            said: shorten(&String::from_utf8([output.stderr, output.stdout].concat()).unwrap()),
            ran: commands.map(String::from).collect(),
        }
    }
}

impl Outcome {
    #[track_caller]
    fn expect(self, succeeded: bool, phrases: &[&str]) -> Self {
        let said = &self.said;
        assert_eq!(self.succeeded, succeeded, "{said}");
        for phrase in phrases {
            assert!(said.contains(phrase), "{phrase:?} is not in:\n{said}");
        }
        self
    }
}

const CREATE: &str = "create --yes --override-channels --channel conda-forge --prefix";

#[test]
fn the_demo_installs_only_its_own_needs_and_only_once() {
    let machine = Machine::bare();
    let announced = [
        "Installing the system packages clang-22 lld-22 llvm-22 with apt-get",
        "Installing rust-src",
    ];
    assert_eq!(
        machine.run(&["demo"]).expect(true, &announced).ran,
        [
            "apt-get update",
            "apt-get install --yes --no-install-recommends clang-22 lld-22 llvm-22",
            "rustup component add rust-src",
            "gpuintrin-demo wc",
        ]
    );
    let again = machine.run(&["demo", "a file"]).expect(true, &[]);
    assert_eq!(again.ran, ["gpuintrin-demo wc a file"]);
    assert_eq!(again.said, "");
}

#[test]
fn every_target_names_what_it_installs_before_it_does() {
    let help = Machine::new("", "").run(&["help"]).said;
    let lines = help.lines().filter_map(|line| line.strip_prefix("make "));
    let targets = Vec::from_iter(lines.filter_map(|line| line.split(' ').next()));
    assert!(targets.contains(&"install"), "{help}");
    for target in targets {
        // With no installer that works, a target ends at its set-up.
        let machine = Machine::new("apt-get sudo rustup", "broken-sudo broken-rustup");
        let Outcome { said, ran, .. } = machine.run(&[target]).expect(false, &[]);
        let (before, _) = said.split_once("mock installer").expect(target);
        let install = ran.last().unwrap();
        let expected = match install.split_once("--no-install-recommends ") {
            Some((_, list)) => format!("Installing the system packages {list} with sudo apt-get"),
            None => install.replace("rustup component add", "Installing"),
        };
        assert!(before.contains(&expected), "{target}: {said}");
    }
}

#[test]
fn a_user_installs_what_is_missing_through_sudo() {
    let machine = Machine::new("apt-get sudo rustup clang-22 ld.lld-22", "");
    let announced = ["llvm-22 with sudo apt-get"];
    let install = "sudo apt-get install --yes --no-install-recommends llvm-22";
    let outcome = machine.run(&["demo"]).expect(true, &announced);
    assert_eq!(outcome.ran[1], install);
}

#[test]
fn the_command_is_printed_where_it_cannot_be_run() {
    let command = "apt-get install --no-install-recommends clang-22 lld-22 llvm-22\n";
    for (programs, facts, cause, attempts) in [
        ("apt-get", "", "there is no sudo", 0),
        ("sudo", "is-root", "has no apt-get", 0),
        ("apt-get", "is-root broken-apt-get", "could not install", 2),
    ] {
        let outcome = Machine::new(programs, facts).run(&["demo"]);
        let ran = outcome.expect(false, &[cause, command]).ran;
        assert_eq!(ran.len(), attempts, "{ran:?}");
    }
}

#[test]
fn rust_source_comes_from_conda_forge_when_rustup_cannot_download() {
    let machine = Machine::new("apt-get rustup conda", "is-root broken-rustup");
    let create = format!("conda {CREATE} /cache/gpuintrin-rs/rust-src-1.95.0 rust-src=1.95.0");
    assert_eq!(machine.run(&["demo"]).expect(true, &[]).ran[3], create);
    assert_eq!(machine.run(&["demo"]).ran, ["gpuintrin-demo wc"]);

    let both_ways = [
        "`rustup component add rust-src`",
        "'/cache/gpuintrin-rs/rust-src-1.95.0'",
    ];
    let machine = Machine::new("apt-get", "is-root");
    machine.run(&["demo"]).expect(false, &both_ways);
}

#[test]
fn the_tests_get_everything_on_a_bare_machine() {
    let machine = Machine::bare();
    let announced = "clang-19 libclang-22-dev python3-pip clippy ptxas clang-23";
    let announced = Vec::from_iter(announced.split(' '));
    machine.run(&["set-up-tests"]).expect(true, &announced);
    let ptxas = machine.path("cache/gpuintrin-rs/ptxas-12.9/bin/ptxas");
    assert!(ptxas.is_file());
    let again = machine.run(&["set-up-tests"]).expect(true, &[]);
    assert_eq!(again.ran, [""; 0]);
}

#[test]
fn only_the_long_tests_get_their_own_tools() {
    let machine = Machine::bare();
    // Each run ends after its set-up, because the mocks cannot build the library.
    let installed = |target| machine.run(&[target]).ran.join("\n");
    let (quick, full) = (installed("test"), installed("test-full"));
    assert!(quick.contains("cmake"), "{quick}");
    let again = installed("test-full");
    for tool in ["meson", "ninja-build", "/nvcc-13.0/"] {
        assert!(full.contains(tool), "{tool}: {full}");
        assert!(!quick.contains(tool) && !again.contains(tool), "{tool}");
    }
}

#[test]
fn intels_runtime_is_announced_with_its_size_and_licence() {
    let machine = Machine::bare();
    assert!(!machine.run(&["test"]).said.contains("Intel"));
    let said = machine.run(&["test-full"]).said;
    let (before, _) = said.split_once("mock installer").unwrap();
    let has_both = before.contains("280 MB") && before.contains("License Agreement");
    assert!(has_both, "{said}");
}

#[test]
fn bench_gpu_installs_cub_only_once() {
    let machine = Machine::bare();
    // Each run ends after its set-up, because the machine has no `gpuintrin-bench`.
    let said = || machine.run(&["bench-gpu"]).said;
    let (first, again) = (said(), said());
    assert!(first.contains("Installing cub-3.6"), "{first}");
    assert!(!again.contains("Installing"), "{again}");
}

#[test]
fn no_test_runs_without_the_newest_clang() {
    let fix = ["clang-23 needs micromamba", &format!("micromamba {CREATE}")];
    let machine = Machine::new("apt-get rustup", "is-root");
    machine.run(&["set-up-tests"]).expect(false, &fix);

    let machine = Machine::new("apt-get rustup mamba", "is-root broken-mamba");
    machine.run(&["set-up-tests"]).expect(false, &[]);
    let environment = machine.path("cache/gpuintrin-rs/clang-23");
    assert!(!environment.exists(), "half an install is left");
}

#[test]
fn a_failed_download_leaves_no_ptxas() {
    let machine = Machine::new("apt-get rustup", "is-root broken-python3");
    let outcome = machine.run(&["set-up-tests"]);
    outcome.expect(false, &["cannot install ptxas"]);
    let folder = machine.path("cache/gpuintrin-rs/ptxas-12.9/bin");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn an_unknown_target_or_part_is_answered_with_the_valid_names() {
    let machine = Machine::new("", "");
    let outcome = machine.run(&["dmeo"]);
    outcome.expect(false, &["no target `dmeo`", "make demo"]);
    let outcome = machine.run(&["test-full", "swept"]);
    outcome.expect(false, &["no part \"swept\"", "sweeps"]);
}
