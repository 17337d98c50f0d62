//! `cargo gpuintrin` as a user runs it, on crates outside the checkout.

mod errors;
mod installed;
mod language;
mod program;
mod toolchain;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_gpuintrin::process::cargo;
use tempfile::TempDir;

const TOOL: &str = env!("CARGO_BIN_EXE_cargo-gpuintrin");

fn checkout() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.ancestors().nth(2).unwrap()
}

/// A folder that outlives the test, so that dependencies are compiled only once.
fn lasting(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// What a command has printed.
struct Said {
    out: String,
    all: String,
}

impl Said {
    #[track_caller]
    fn has(&self, expected: &[&str]) -> &Self {
        for part in expected {
            assert!(self.all.contains(part), "no `{part}` in:\n{}", self.all);
        }
        self
    }

    #[track_caller]
    fn lacks(&self, part: &str) {
        assert!(!self.all.contains(part), "`{part}` is in:\n{}", self.all);
    }
}

trait Run {
    fn ends(&mut self, is_success: bool) -> Said;

    #[track_caller]
    fn succeeds(&mut self) -> Said {
        self.ends(true)
    }

    #[track_caller]
    fn fails_with(&mut self, expected: &[&str]) {
        self.ends(false).has(expected);
    }
}

impl Run for Command {
    #[track_caller]
    fn ends(&mut self, is_success: bool) -> Said {
        let output = self.output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let all = out.clone() + &String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.success(), is_success, "{self:?}:\n{all}");
        Said { out, all }
    }
}

struct File(PathBuf);

impl File {
    fn read(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.0).unwrap()).into_owned()
    }

    fn write(&self, content: &str) {
        fs::create_dir_all(self.0.parent().unwrap()).unwrap();
        fs::write(&self.0, content).unwrap();
    }

    fn append(&self, content: &str) {
        self.write(&(self.read() + content));
    }

    #[track_caller]
    fn edit(&self, old: &str, new: &str) {
        assert!(self.read().contains(old), "{:?} lacks `{old}`", self.0);
        self.write(&self.read().replacen(old, new, 1));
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
        new.current_dir(&parent).succeeds();
        Self {
            tool: tool.as_ref().into(),
            folder: parent.path().join(name),
            _parent: parent,
        }
    }

    /// `arguments` have spaces between them.
    fn inside(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split(' ')).current_dir(&self.folder);
        command.env("CARGO_TARGET_DIR", lasting("a user's target"));
        command
    }

    fn cargo(&self, arguments: &str) -> Command {
        self.inside(cargo(), arguments)
    }

    fn tool(&self, arguments: &str) -> Command {
        self.inside(Command::new(&self.tool), arguments)
    }

    fn file(&self, name: &str) -> File {
        File(self.folder.join(name))
    }

    #[track_caller]
    fn code(&self, gpu: &str) -> String {
        self.tool(&format!("build --gpu {gpu} -o code")).succeeds();
        self.file("code").read()
    }

    /// Asserts that the build fails with these words, and leaves its output file unchanged.
    #[track_caller]
    fn is_refused(&self, gpu: &str, expected: &[&str]) {
        self.file("code").write("the last good build");
        let mut build = self.tool(&format!("build --gpu {gpu} -o code"));
        build.fails_with(expected);
        assert_eq!(self.file("code").read(), "the last good build");
    }
}

#[test]
fn a_new_crate_builds_for_gpus_even_with_lto() {
    let project = Project::new(TOOL, "first-kernel", &[]);
    let [manifest, source] = ["Cargo.toml", "src/lib.rs"].map(|it| project.file(it));
    manifest.append("\n[profile.release]\nlto = \"fat\"\nincremental = true\n");
    let said = project
        .tool("gpuintrin build --gpu gfx942,sm_90")
        .succeeds();
    said.lacks("warning");
    let codes = Vec::from_iter(said.out.lines().map(|path| File(path.into()).read()));
    assert_eq!(codes.len(), 2);
    assert!(codes[0].contains("sum.kd") && codes[0].contains("gfx942"));
    assert!(codes[1].contains(".entry sum(") && codes[1].contains("sm_90"));
    project.cargo("fmt --check").succeeds();

    let mut clippy = project.tool("clippy --gpu sm_90 -- -D warnings");
    clippy.succeeds();
    source.append("#[cfg(target_arch = \"nvptx64\")]\nfn only_on_the_gpu() {}\n");
    clippy.fails_with(&["only_on_the_gpu", "cargo clippy failed for sm_90"]);
}

#[test]
#[ignore = "make test-full runs it"]
fn a_new_crate_passes_its_test_without_a_c_compiler() {
    let project = Project::new(TOOL, "first-test", &[]);
    let mut test = project.cargo("test --lib");
    let said = test.env("CC", "no compiler").succeeds();
    said.has(&["adds_every_value ... ok"]);
}
