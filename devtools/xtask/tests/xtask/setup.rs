//! The set-up step, on imaginary machines whose PATH holds only mock programs.

use std::{fs, path::PathBuf, process::Command};
use tempfile::TempDir;

struct Machine(TempDir);

struct Outcome {
    succeeded: bool,
    said: String,
    /// The commands that change something, with the machine's folder cut from their paths.
    ran: Vec<String>,
}

impl Machine {
    /// A machine that has Rust and `programs`, and a file for each of `facts`.
    fn new(programs: &[&str], facts: &[&str]) -> Self {
        let folder = TempDir::with_prefix_in("a machine ", env!("CARGO_TARGET_TMPDIR"));
        let machine = Self(folder.unwrap());
        let tools = programs.iter().chain(&["cargo", "rustc", "id"]);
        let paths = tools.map(|name| format!("bin/{name}"));
        for path in paths.chain(["target/debug/gpuintrin-demo".into()]) {
            let path = machine.path(&path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::hard_link(env!("CARGO_BIN_EXE_mock-tool"), path).unwrap();
        }
        for fact in facts {
            fs::write(machine.path(fact), "").unwrap();
        }
        machine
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
        Outcome {
            succeeded: output.status.success(),
            said: shorten(&String::from_utf8([output.stderr, output.stdout].concat()).unwrap()),
            ran: log
                .lines()
                .filter(|line| !line.starts_with("cargo"))
                .map(String::from)
                .collect(),
        }
    }
}

impl Outcome {
    #[track_caller]
    fn expect(self, succeeded: bool, phrases: &[&str]) -> Self {
        assert_eq!(self.succeeded, succeeded, "{}", self.said);
        for phrase in phrases {
            assert!(
                self.said.contains(phrase),
                "{phrase:?} is not in:\n{}",
                self.said
            );
        }
        self
    }
}

const CREATE: &str = "create --yes --override-channels --channel conda-forge --prefix";

#[test]
fn the_demo_installs_only_its_own_needs_and_only_once() {
    let machine = Machine::new(&["apt-get", "rustup", "micromamba"], &["is-root"]);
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
    assert_eq!(
        (again.ran, again.said),
        (vec!["gpuintrin-demo wc a file".into()], String::new())
    );
}

#[test]
fn every_target_names_what_it_installs_before_it_does() {
    let help = Machine::new(&[], &[]).run(&["help"]).said;
    let lines = help.lines().filter_map(|line| line.strip_prefix("make "));
    let targets = Vec::from_iter(lines.filter_map(|line| line.split(' ').next()));
    assert!(targets.contains(&"install"), "{help}");
    for target in targets {
        // With no installer that works, a target ends at its set-up.
        let machine = Machine::new(
            &["apt-get", "sudo", "rustup"],
            &["broken-sudo", "broken-rustup"],
        );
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
    let machine = Machine::new(&["apt-get", "sudo", "rustup", "clang-22", "ld.lld-22"], &[]);
    let outcome = machine
        .run(&["demo"])
        .expect(true, &["llvm-22 with sudo apt-get"]);
    assert_eq!(
        outcome.ran[1],
        "sudo apt-get install --yes --no-install-recommends llvm-22"
    );
}

#[test]
fn the_command_is_printed_where_it_cannot_be_run() {
    let command = "apt-get install --no-install-recommends clang-22 lld-22 llvm-22\n";
    for (programs, facts, cause, attempts) in [
        (&["apt-get"][..], &[][..], "there is no sudo", 0),
        (&["sudo"], &["is-root"], "has no apt-get", 0),
        (
            &["apt-get"],
            &["is-root", "broken-apt-get"],
            "could not install",
            2,
        ),
    ] {
        let outcome = Machine::new(programs, facts)
            .run(&["demo"])
            .expect(false, &[cause, command]);
        assert_eq!(outcome.ran.len(), attempts, "{:?}", outcome.ran);
    }
}

#[test]
fn rust_source_comes_from_conda_forge_when_rustup_cannot_download() {
    let machine = Machine::new(
        &["apt-get", "rustup", "conda"],
        &["is-root", "broken-rustup"],
    );
    let create = format!("conda {CREATE} /cache/gpuintrin-rs/rust-src-1.95.0 rust-src=1.95.0");
    assert_eq!(machine.run(&["demo"]).expect(true, &[]).ran[3], create);
    assert_eq!(machine.run(&["demo"]).ran, ["gpuintrin-demo wc"]);

    let both_ways = [
        "`rustup component add rust-src`",
        "'/cache/gpuintrin-rs/rust-src-1.95.0'",
    ];
    Machine::new(&["apt-get"], &["is-root"])
        .run(&["demo"])
        .expect(false, &both_ways);
}

#[test]
fn the_tests_get_everything_on_a_bare_machine() {
    let machine = Machine::new(&["apt-get", "rustup", "micromamba"], &["is-root"]);
    let announced = [
        "clang-19",
        "libclang-22-dev",
        "python3-pip",
        "clippy",
        "ptxas",
        "clang-23",
    ];
    machine.run(&["set-up-tests"]).expect(true, &announced);
    assert!(
        machine
            .path("cache/gpuintrin-rs/ptxas-12.9/bin/ptxas")
            .is_file()
    );
    assert_eq!(
        machine.run(&["set-up-tests"]).expect(true, &[]).ran,
        [""; 0]
    );
}

#[test]
fn only_the_long_tests_get_their_own_tools() {
    let machine = Machine::new(&["apt-get", "rustup", "micromamba"], &["is-root"]);
    // Each run ends after its set-up, because the mocks cannot build the library.
    let installed = |target| machine.run(&[target]).ran.join("\n");
    let (quick, full) = (installed("test"), installed("test-full"));
    assert!(quick.contains("cmake"), "{quick}");
    let again = installed("test-full");
    for tool in ["meson", "ninja-build", "/hiprtc-6.3 hip-runtime-amd"] {
        assert!(full.contains(tool), "{tool}: {full}");
        assert!(!quick.contains(tool) && !again.contains(tool), "{tool}");
    }
}

#[test]
fn intels_runtime_is_announced_with_its_size_and_licence() {
    let machine = Machine::new(&["apt-get", "rustup", "micromamba"], &["is-root"]);
    assert!(!machine.run(&["test"]).said.contains("Intel"));
    let said = machine.run(&["test-full"]).said;
    let (before, _) = said.split_once("mock installer").unwrap();
    let has_both = before.contains("280 MB") && before.contains("License Agreement");
    assert!(has_both, "{said}");
}

#[test]
fn the_benchmark_on_a_card_gets_cub_once() {
    let machine = Machine::new(&["apt-get", "rustup", "micromamba"], &["is-root"]);
    // Each run ends after its set-up, because the machine has no `gpuintrin-bench`.
    let said = || machine.run(&["bench-gpu"]).said;
    let (first, again) = (said(), said());
    assert!(first.contains("Installing cub-3.6"), "{first}");
    assert!(!again.contains("Installing"), "{again}");
}

#[test]
fn no_test_runs_without_the_newest_clang() {
    let fix = ["clang-23 needs micromamba", &format!("micromamba {CREATE}")];
    let machine = Machine::new(&["apt-get", "rustup"], &["is-root"]);
    machine.run(&["set-up-tests"]).expect(false, &fix);

    let machine = Machine::new(
        &["apt-get", "rustup", "mamba"],
        &["is-root", "broken-mamba"],
    );
    machine.run(&["set-up-tests"]).expect(false, &[]);
    assert!(
        !machine.path("cache/gpuintrin-rs/clang-23").exists(),
        "half an install is left"
    );
}

#[test]
fn a_failed_download_leaves_no_ptxas() {
    let machine = Machine::new(&["apt-get", "rustup"], &["is-root", "broken-python3"]);
    machine
        .run(&["set-up-tests"])
        .expect(false, &["cannot install ptxas"]);
    let folder = machine.path("cache/gpuintrin-rs/ptxas-12.9/bin");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn an_unknown_target_or_part_gets_the_list() {
    Machine::new(&[], &[])
        .run(&["dmeo"])
        .expect(false, &["no target `dmeo`", "make demo"]);
    let outcome = Machine::new(&[], &[]).run(&["test-full", "swept"]);
    outcome.expect(false, &["no part \"swept\"", "sweeps"]);
}
