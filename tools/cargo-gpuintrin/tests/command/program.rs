//! The program that `new --bin` writes.

use std::fs;
use std::process::Command;

use crate::{Project, TOOL, fails_with, lasting, succeeds, text};

impl Project {
    /// `cargo run` with code for `gpus` or, if that is empty, for the GPUs that build.rs lists.
    fn run(&self, gpus: &str) -> Command {
        let mut run = self.cargo(&["run"]);
        run.envs([
            ("CUDA_VISIBLE_DEVICES", "-1"),
            ("HIP_VISIBLE_DEVICES", "-1"),
        ]);
        run.envs((!gpus.is_empty()).then_some(("GPUINTRIN_GPUS", gpus)));
        run
    }

    fn embeds(&self, part: &str) -> bool {
        let program = lasting("a user's target/debug").join(self.folder.file_name().unwrap());
        String::from_utf8_lossy(&fs::read(program).unwrap()).contains(part)
    }

    /// Asserts that the program builds with code for `gpu`, and runs on a machine that has no GPU.
    pub fn assert_runs(&self, gpu: &str) {
        let said = text(&succeeds(&mut self.run(gpu)));
        assert!(
            said.contains("The sum is 500500 on the CPU") && !said.contains("warning"),
            "{said}"
        );
        assert!(self.embeds(&match gpu.starts_with("sm") {
            true => format!(".target {gpu}"),
            false => format!("amdhsa--{gpu}"),
        }));
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn cargo_run_builds_embeds_and_launches() {
    let project = Project::new(TOOL, "first-program", &["--bin"]);
    succeeds(&mut project.run(""));
    assert!(project.embeds(".target sm_75") && project.embeds("amdhsa--gfx942"));
    assert!(!text(&succeeds(&mut project.run(""))).contains("Compiling"));
    assert!(text(&succeeds(&mut project.cargo(&["test"]))).contains("adds_every_value ... ok"));
    succeeds(&mut project.cargo(&["fmt", "--all", "--check"]));
    succeeds(&mut project.cargo(&[
        "doc",
        "-p",
        "gpuintrin",
        "-p",
        "gpuintrin-host",
        "--no-deps",
    ]));

    project.append(
        "kernels/src/lib.rs",
        "gpuintrin::kernel! { pub fn later() {} }\n",
    );
    succeeds(&mut project.run(""));
    assert!(project.embeds(".entry later("));
    fails_with(&mut project.run("h100"), &["`h100`", "such as sm_90"]);

    let main = project.read("src/main.rs");
    for (right, wrong, message) in [
        ("&mut total)", "&total)", "Buffer<'_, u32>` here"),
        ("&values, &mut total", "&values", "takes 2 arguments"),
        (
            "&values, &mut total",
            "&total, &mut total",
            "cannot borrow `total`",
        ),
    ] {
        project.write("src/main.rs", &main.replace(right, wrong));
        fails_with(&mut project.run(""), &[message]);
    }
}

/// A kernel whose constants show what it was built from, as decimal digits in its PTX.
const PROBE: &str = r#"
gpuintrin::kernel! { pub fn probe(out: Buffer<u32>) { out.write(0, DIGITS) } }

const fn digit(text: Option<&str>) -> u32 {
    match text { Some(text) => (text.as_bytes()[0] - b'0') as u32, None => 0 }
}
pub const DIGITS: u32 = 900_000_000
    + 10_000_000 * digit(option_env!("KERNELS_DIGIT"))
    + 1_000_000 * digit(Some(include_str!("digit")))
    + 100_000 * cfg!(debug_assertions) as u32
    + 10_000 * cfg!(feature = "fast") as u32
    + 1_000 * cfg!(feature = "usual") as u32
    + 100 * helper::IS_WIDE as u32
    + 10 * digit(helper::FROM_SCRIPT)
    + digit(Some(helper::PATCH));
"#;

const HELPER: &str = r#"#![no_std]
pub const IS_WIDE: bool = cfg!(feature = "wide");
pub const FROM_SCRIPT: Option<&str> = option_env!("FROM_SCRIPT");
pub const PATCH: &str = env!("CARGO_PKG_VERSION_PATCH");
"#;

/// The start of a build script that does its work in a child, whose parent selects an unknown package.
const WRAPPED_MAIN: &str = r#"fn main() {
    let selection = [&["--package=unknown"][..], &[]];
    let depth = std::env::var("DEPTH").map_or(0, |it| it.len());
    if let Some(arguments) = selection.get(depth) {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let status = child.args(*arguments).env("DEPTH", "x".repeat(depth + 1)).status();
        std::process::exit(status.unwrap().code().unwrap());
    }"#;

impl Project {
    /// A program that prints the digits of its own copy of [`PROBE`].
    fn with_probe(name: &str) -> Self {
        let project = Self::new(TOOL, name, &["--bin"]);
        fs::create_dir_all(project.folder.join("helper/src")).unwrap();
        let manifest =
            format!("[package]\nname = '{name}-helper'\nedition = '2024'\nversion = '0.1.0'\n");
        project.write("helper/Cargo.toml", &manifest);
        project.write("helper/src/lib.rs", HELPER);
        let helper = format!("helper = {{ package = '{name}-helper', path = '../helper' }}\n");
        project.append("kernels/Cargo.toml", &helper);
        project.append("kernels/src/lib.rs", PROBE);
        project.write("kernels/src/digit", "0");
        project.edit(
            "src/main.rs",
            "    Ok(())",
            "    println!(\"{}\", kernels::DIGITS);\n    Ok(())",
        );
        // Cargo would mistake the build scripts of an earlier run for those of this one.
        let packages = ["", "-kernels", "-helper"].map(|it| format!("--package={name}{it}"));
        succeeds(project.cargo(&["clean"]).args(packages));
        project
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old), "{file} lacks `{old}`");
        self.write(file, &self.read(file).replacen(old, new, 1));
    }

    /// Returns all that was printed.
    #[track_caller]
    fn assert_builds(&self, run: &mut Command, digits: &str) -> String {
        let said = text(&succeeds(run));
        assert!(
            self.embeds(&format!(" {digits};")),
            "the GPU's code lacks {digits}:\n{said}"
        );
        said
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn the_embedded_code_follows_every_input() {
    let project = Project::with_probe("inputs");
    let follows = |variables: &[(&str, &str)], digits| {
        let mut run = project.run("sm_80");
        project.assert_builds(run.envs(variables.iter().copied()), digits);
        let again = project.assert_builds(&mut run, digits);
        assert!(!again.contains("Compiling"), "{again}");
    };
    follows(&[], "900000000");
    follows(&[("KERNELS_DIGIT", "3")], "930000000");
    follows(
        &[("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true")],
        "900100000",
    );
    follows(&[], "900000000");
    project.write("kernels/src/digit", "4");
    follows(&[], "904000000");

    // Neither change of a manifest reaches Cargo.lock.
    project.edit(
        "helper/Cargo.toml",
        "'0.1.0'",
        "'0.1.0'\nbuild = 'other.rs'",
    );
    project.write(
        "helper/other.rs",
        r#"fn main() { println!("cargo::rustc-env=FROM_SCRIPT=1") }"#,
    );
    follows(&[], "904000010");
    project.edit("helper/Cargo.toml", "build = 'other.rs'", "");
    follows(&[], "904000000");
    project.edit("helper/Cargo.toml", "0.1.0", "0.1.5");
    follows(&[], "904000005");

    // At first the script names no input.
    project.write("helper/digit", "6");
    let script = r#"fn main() {
        let digit = std::env::var("SCRIPT_DIGIT").or(std::fs::read_to_string("digit")).unwrap();
        println!("cargo::rustc-env=FROM_SCRIPT={}", option_env!("BUILT_IN").unwrap_or(&digit));
    }"#;
    project.write("helper/build.rs", script);
    follows(&[], "904000065");
    project.write("helper/digit", "7");
    follows(&[], "904000075");
    let inputs =
        r#"{ println!("cargo:rerun-if-env-changed=SCRIPT_DIGIT\ncargo::rerun-if-changed=digit");"#;
    project.edit("helper/build.rs", "{", inputs);
    follows(&[], "904000075");
    project.write("helper/digit", "8");
    follows(&[], "904000085");
    follows(&[("SCRIPT_DIGIT", "2")], "904000025");
    follows(&[("SCRIPT_DIGIT", "2"), ("BUILT_IN", "1")], "904000015");
    follows(&[], "904000085");

    project.append("Cargo.toml", "[profile.release]\ndebug-assertions = true\n");
    follows(&[], "904100085");
    fs::create_dir(project.folder.join(".cargo")).unwrap();
    project.write(
        ".cargo/config.toml",
        "profile.release.debug-assertions = false\n",
    );
    follows(&[], "904000085");
    project.append(".cargo/config.toml", "env.KERNELS_DIGIT = '2'\n");
    follows(&[], "924000085");
}

#[test]
#[ignore = "make test-full runs it"]
fn the_gpu_gets_the_features_of_the_program_or_the_build_fails() {
    let project = Project::with_probe("features");
    let features =
        "[features]\ndefault = ['usual', 'std']\nusual = []\nfast = []\nstd = []\nfiles = []\n";
    project.append("kernels/Cargo.toml", features);
    project.append(
        "kernels/src/lib.rs",
        "#[cfg(any(feature = \"std\", feature = \"files\"))] extern crate std;",
    );
    project.append("helper/Cargo.toml", "[features]\nwide = []\n");
    project.append("Cargo.toml", "[features]\nquick = ['kernels/fast']\n");
    fs::create_dir(project.folder.join(".cargo")).unwrap();
    project.write(".cargo/config.toml", "alias.hurry = 'r -Ffast'\n");
    let cargo = |arguments: &str| {
        let mut cargo = project.cargo(&Vec::from_iter(arguments.split(' ')));
        cargo.envs([("GPUINTRIN_GPUS", "sm_80"), ("GPUINTRIN_DEVICE", "cpu")]);
        cargo
    };
    // The program is built with debug assertions, and the GPU's code without.
    let agree = |arguments, digits: &str| {
        let said = project.assert_builds(&mut cargo(arguments), &format!("9000{digits}"));
        assert!(said.contains(&format!("9001{digits}\n")), "{said}");
    };
    agree("run", "01000");
    agree("run --features kernels/fast", "11000");
    agree("run", "01000");
    agree("hurry", "11000");
    agree("run --bin features -vF fast serve -p 80", "11000");
    agree("run --features=quick", "11000");

    // Behind a wrapper, the build script cannot see cargo's command line.
    project.edit("build.rs", "fn main() {", WRAPPED_MAIN);
    fails_with(&mut cargo("run"), &["cannot tell which features"]);
    project.edit("build.rs", WRAPPED_MAIN, "fn main() {");

    project.edit(
        "Cargo.toml",
        "path = \"kernels\"",
        "path = \"kernels\", default-features = false",
    );
    agree("run -p features", "00000");
    // The kernels' crate is a default member too, and so gets its default features.
    agree("run", "01000");
    project.edit(
        "Cargo.toml",
        "default-features = false",
        "features = ['fast']",
    );
    agree("run", "11000");

    let advice = "`Build::host_only_features`";
    fails_with(
        &mut cargo("run --features files"),
        &["features `fast,files,usual`", advice],
    );
    project.edit(
        "build.rs",
        ".compile()",
        ".host_only_features([\"files\"]).compile()",
    );
    agree("run --features files", "11000");

    let wide = "helper = { package = 'features-helper', path = 'helper', features = ['wide'] }\n";
    project.append("Cargo.toml", &format!("[dev-dependencies]\n{wide}"));
    agree("run", "11000");
    fails_with(&mut cargo("test"), &["\"features-helper/wide\"", advice]);
    project.edit(
        "kernels/Cargo.toml",
        "'../helper'",
        "'../helper', features = ['wide']",
    );
    agree("run", "11100");

    project.edit(
        "build.rs",
        ".compile()",
        ".no_default_features().features([\"fast\"]).compile()",
    );
    fails_with(
        &mut cargo("run"),
        &["`usual` in this program but not in the GPU's code"],
    );
    project.edit("build.rs", "\"fast\"", "\"fast\", \"usual\"");
    agree("run", "11100");
    project.edit("Cargo.toml", ", features = ['fast']", "");
    fails_with(
        &mut cargo("run"),
        &["`fast` in the GPU's code but not in this program"],
    );
}

#[test]
#[ignore = "make test-full runs it"]
fn a_kernel_that_uses_a_mutable_static_is_refused() {
    let project = Project::new(TOOL, "statics", &["--bin"]);
    let source = "use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        pub static SCALE: AtomicU32 = AtomicU32::new(1);
        pub fn scale() -> u32 { SCALE.load(Relaxed) }";
    project.append("kernels/src/lib.rs", source);
    succeeds(&mut project.run(""));
    let kernel = "gpuintrin::kernel! { pub fn scaled(out: Buffer<u32>) { out.write(0, scale()) } }";
    project.append("kernels/src/lib.rs", kernel);
    for gpu in ["sm_80", "gfx942"] {
        let words = [
            "`scaled` uses the mutable static `statics_kernels::SCALE`",
            "`Buffer`",
        ];
        fails_with(&mut project.run(gpu), &words);
    }
}
