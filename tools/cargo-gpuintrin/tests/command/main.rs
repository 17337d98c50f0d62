//! `cargo gpuintrin` as a user runs it, on crates outside the checkout.

mod errors;
mod installed;
mod language;
mod program;
mod toolchain;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cargo_gpuintrin::process::cargo;
use tempfile::TempDir;

const TOOL: &str = env!("CARGO_BIN_EXE_cargo-gpuintrin");

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// A folder that outlives the test, so that dependencies are compiled only once.
fn lasting(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

#[track_caller]
fn succeeds(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}:\n{}", text(&output));
    output
}

#[track_caller]
fn fails_with(command: &mut Command, expected: &[&str]) {
    let output = command.output().unwrap();
    let text = text(&output);
    assert!(!output.status.success(), "{command:?} succeeded:\n{text}");
    for part in expected {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// A crate that `new` has made, in a path with spaces.
struct Project {
    tool: PathBuf,
    folder: PathBuf,
    _parent: TempDir,
}

impl Project {
    /// Projects share a target folder, so each needs a name of its own.
    fn new(tool: impl AsRef<Path>, name: &str, options: &[&str]) -> Self {
        let parent = TempDir::with_prefix("my kernels ").unwrap();
        let mut new = Command::new(tool.as_ref());
        new.args(["gpuintrin", "new", name]).args(options);
        succeeds(new.current_dir(&parent));
        Self {
            tool: tool.as_ref().into(),
            folder: parent.path().join(name),
            _parent: parent,
        }
    }

    fn inside(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).current_dir(&self.folder);
        command.env("CARGO_TARGET_DIR", lasting("a user's target"));
        command
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        self.inside(cargo(), arguments)
    }

    fn tool(&self, arguments: &[&str]) -> Command {
        self.inside(Command::new(&self.tool), arguments)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }

    fn write(&self, file: &str, content: &str) {
        fs::write(self.folder.join(file), content).unwrap();
    }

    fn append(&self, file: &str, content: &str) {
        self.write(file, &(self.read(file) + content));
    }

    /// Asserts that the build fails with these words, and leaves its output file unchanged.
    #[track_caller]
    fn is_refused(&self, gpu: &str, expected: &[&str]) {
        self.write("code", "the last good build");
        let mut build = self.tool(&["build", "--gpu", gpu, "-o", "code"]);
        fails_with(&mut build, expected);
        assert_eq!(self.read("code"), "the last good build");
    }

    /// Asserts that the crate's test passes without a C compiler, and that its kernel builds for `gpus`.
    fn assert_works(&self, gpus: &[&str]) {
        let test = succeeds(self.cargo(&["test", "--lib"]).env("CC", "no compiler"));
        assert!(text(&test).contains("adds_every_value ... ok"));
        let build = succeeds(&mut self.tool(&["gpuintrin", "build", "--gpu", &gpus.join(",")]));
        assert!(!text(&build).contains("warning"), "{}", text(&build));
        let paths = String::from_utf8(build.stdout).unwrap();
        assert_eq!(paths.lines().count(), gpus.len());
        for (path, gpu) in paths.lines().zip(gpus) {
            let code = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
            let kernel = if gpu.starts_with("sm") {
                ".entry sum("
            } else {
                "sum.kd"
            };
            assert!(code.contains(kernel) && code.contains(gpu), "{path}");
        }
    }
}

#[test]
fn a_new_crate_works_even_with_lto() {
    let project = Project::new(TOOL, "first-kernel", &[]);
    project.append(
        "Cargo.toml",
        "\n[profile.release]\nlto = \"fat\"\nincremental = true\n",
    );
    project.assert_works(&["gfx942", "sm_90"]);
    succeeds(&mut project.cargo(&["fmt", "--check"]));

    let mut clippy = project.tool(&["clippy", "--gpu", "sm_90", "--", "-D", "warnings"]);
    succeeds(&mut clippy);
    project.append(
        "src/lib.rs",
        "#[cfg(target_arch = \"nvptx64\")]\nfn only_on_the_gpu() {}\n",
    );
    fails_with(
        &mut clippy,
        &["only_on_the_gpu", "cargo clippy failed for sm_90"],
    );
}
