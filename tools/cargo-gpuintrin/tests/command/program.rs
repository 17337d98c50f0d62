//! The program that `new --bin` writes.

use std::process::Command;

use crate::{File, Project, Run, Said, TOOL, lasting};

impl Project {
    /// `cargo run` with code for `gpus` or, if that is empty, for the GPUs that build.rs lists.
    fn run(&self, gpus: &str) -> Command {
        let mut run = self.cargo("run");
        run.env("CUDA_VISIBLE_DEVICES", "-1");
        run.env("HIP_VISIBLE_DEVICES", "-1");
        run.envs((!gpus.is_empty()).then_some(("GPUINTRIN_GPUS", gpus)));
        run
    }

    fn embeds(&self, part: &str) -> bool {
        let program = lasting("a user's target/debug").join(self.folder.file_name().unwrap());
        File(program).read().contains(part)
    }

    /// Asserts that the program builds with code for `gpu`, and runs on a machine that has no GPU.
    pub fn assert_runs(&self, gpu: &str) {
        let said = self.run(gpu).succeeds();
        said.has(&["The sum is 500500 on the CPU"]).lacks("warning");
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
    let [main, kernels] = ["src/main.rs", "kernels/src/lib.rs"].map(|it| project.file(it));
    let (run, cargo) = (|gpus| project.run(gpus), |line| project.cargo(line));
    run("").succeeds();
    assert!(project.embeds(".target sm_75") && project.embeds("amdhsa--gfx942"));
    run("").succeeds().lacks("Compiling");
    cargo("test").succeeds().has(&["adds_every_value ... ok"]);
    cargo("fmt --all --check").succeeds();
    cargo("doc -p gpuintrin -p gpuintrin-host --no-deps").succeeds();

    kernels.append("gpuintrin::kernel! { pub fn later() {} }\n");
    run("").succeeds();
    assert!(project.embeds(".entry later("));
    run("h100").fails_with(&["`h100`", "such as sm_90"]);

    let good = main.read();
    for (arguments, message) in [
        ("&values, &total", "Buffer<'_, u32>` here"),
        ("&values", "takes 2 arguments"),
        ("&total, &mut total", "cannot borrow `total`"),
    ] {
        main.write(&good.replace("&values, &mut total", arguments));
        run("").fails_with(&[message]);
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
        let file = |name| project.file(name);
        let manifest =
            format!("[package]\nname = '{name}-helper'\nedition = '2024'\nversion = '0.1.0'\n");
        file("helper/Cargo.toml").write(&manifest);
        file("helper/src/lib.rs").write(HELPER);
        let helper = format!("helper = {{ package = '{name}-helper', path = '../helper' }}\n");
        file("kernels/Cargo.toml").append(&helper);
        file("kernels/src/lib.rs").append(PROBE);
        file("kernels/src/digit").write("0");
        file("src/main.rs").edit("Ok(())", "println!(\"{}\", kernels::DIGITS); Ok(())");
        // Cargo would mistake the build scripts of an earlier run for those of this one.
        let clean = format!("clean -p {name} -p {name}-kernels -p {name}-helper");
        project.cargo(&clean).succeeds();
        project
    }

    #[track_caller]
    fn assert_builds(&self, run: &mut Command, digits: &str) -> Said {
        let (said, is_there) = (run.succeeds(), self.embeds(&format!(" {digits};")));
        assert!(is_there, "the GPU's code lacks {digits}:\n{}", said.all);
        said
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn the_embedded_code_follows_every_input() {
    let project = Project::with_probe("inputs");
    let file = |name| project.file(name);
    let follows = |variables: &[(&str, &str)], digits| {
        let mut run = project.run("sm_80");
        project.assert_builds(run.envs(variables.iter().copied()), digits);
        project.assert_builds(&mut run, digits).lacks("Compiling");
    };
    follows(&[], "900000000");
    follows(&[("KERNELS_DIGIT", "3")], "930000000");
    let assertions = ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true");
    follows(&[assertions], "900100000");
    follows(&[], "900000000");
    file("kernels/src/digit").write("4");
    follows(&[], "904000000");

    // Neither change of a manifest reaches Cargo.lock.
    file("helper/Cargo.toml").edit("'0.1.0'", "'0.1.0'\nbuild = 'other.rs'");
    file("helper/other.rs").write(r#"fn main() { println!("cargo::rustc-env=FROM_SCRIPT=1") }"#);
    follows(&[], "904000010");
    file("helper/Cargo.toml").edit("build = 'other.rs'", "");
    follows(&[], "904000000");
    file("helper/Cargo.toml").edit("0.1.0", "0.1.5");
    follows(&[], "904000005");

    // At first the script names no input.
    file("helper/digit").write("6");
    let script = r#"fn main() {
        let digit = std::env::var("SCRIPT_DIGIT").or(std::fs::read_to_string("digit")).unwrap();
        println!("cargo::rustc-env=FROM_SCRIPT={}", option_env!("BUILT_IN").unwrap_or(&digit));
    }"#;
    file("helper/build.rs").write(script);
    // Cargo removes what an earlier run's script has printed only while the package has a script.
    project.cargo("clean -p inputs-helper").succeeds();
    follows(&[], "904000065");
    file("helper/digit").write("7");
    follows(&[], "904000075");
    let inputs =
        r#"{ println!("cargo:rerun-if-env-changed=SCRIPT_DIGIT\ncargo::rerun-if-changed=digit");"#;
    file("helper/build.rs").edit("{", inputs);
    follows(&[], "904000075");
    file("helper/digit").write("8");
    follows(&[], "904000085");
    follows(&[("SCRIPT_DIGIT", "2")], "904000025");
    follows(&[("SCRIPT_DIGIT", "2"), ("BUILT_IN", "1")], "904000015");
    follows(&[], "904000085");

    file("Cargo.toml").append("[profile.release]\ndebug-assertions = true\n");
    follows(&[], "904100085");
    file(".cargo/config.toml").write("profile.release.debug-assertions = false\n");
    follows(&[], "904000085");
    file(".cargo/config.toml").append("env.KERNELS_DIGIT = '2'\n");
    follows(&[], "924000085");
}

#[test]
#[ignore = "make test-full runs it"]
fn the_gpu_gets_the_features_of_the_program_or_the_build_fails() {
    let project = Project::with_probe("features");
    let file = |name| project.file(name);
    let [manifest, script] = ["Cargo.toml", "build.rs"].map(file);
    let features =
        "[features]\ndefault = ['usual', 'std']\nusual = []\nfast = []\nstd = []\nfiles = []\n";
    file("kernels/Cargo.toml").append(features);
    let needs_std = r#"#[cfg(any(feature = "std", feature = "files"))] extern crate std;"#;
    file("kernels/src/lib.rs").append(needs_std);
    file("helper/Cargo.toml").append("[features]\nwide = []\n");
    manifest.append("[features]\nquick = ['kernels/fast']\n");
    file(".cargo/config.toml").write("alias.hurry = 'r -Ffast'\n");
    let cargo = |arguments| {
        let mut cargo = project.cargo(arguments);
        cargo.envs([("GPUINTRIN_GPUS", "sm_80"), ("GPUINTRIN_DEVICE", "cpu")]);
        cargo
    };
    // The program is built with debug assertions, and the GPU's code without.
    let agree = |arguments, digits: &str| {
        let said = project.assert_builds(&mut cargo(arguments), &format!("9000{digits}"));
        said.has(&[&format!("9001{digits}\n")]);
    };
    agree("run", "01000");
    agree("run --features kernels/fast", "11000");
    agree("run", "01000");
    agree("hurry", "11000");
    agree("run --bin features -vF fast serve -p 80", "11000");
    agree("run --features=quick", "11000");

    // Behind a wrapper, the build script cannot see cargo's command line.
    script.edit("fn main() {", WRAPPED_MAIN);
    cargo("run").fails_with(&["cannot tell which features"]);
    script.edit(WRAPPED_MAIN, "fn main() {");

    manifest.edit("\"kernels\" }", "\"kernels\", default-features = false }");
    agree("run -p features", "00000");
    // The kernels' crate is a default member too, and so gets its default features.
    agree("run", "01000");
    manifest.edit("default-features = false", "features = ['fast']");
    agree("run", "11000");

    let advice = "`Build::host_only_features`";
    cargo("run --features files").fails_with(&["features `fast,files,usual`", advice]);
    script.edit(".compile", ".host_only_features([\"files\"]).compile");
    agree("run --features files", "11000");

    let wide = "helper = { package = 'features-helper', path = 'helper', features = ['wide'] }\n";
    manifest.append(&format!("[dev-dependencies]\n{wide}"));
    agree("run", "11000");
    cargo("test").fails_with(&["\"features-helper/wide\"", advice]);
    file("kernels/Cargo.toml").edit("'../helper'", "'../helper', features = ['wide']");
    agree("run", "11100");

    let stated = ".no_default_features().features([\"fast\"]).compile";
    script.edit(".compile", stated);
    cargo("run").fails_with(&["`usual` in this program but not in the GPU's code"]);
    script.edit("\"fast\"", "\"fast\", \"usual\"");
    agree("run", "11100");
    manifest.edit(", features = ['fast']", "");
    cargo("run").fails_with(&["`fast` in the GPU's code but not in this program"]);
}

#[test]
#[ignore = "make test-full runs it"]
fn a_kernel_that_uses_a_mutable_static_is_refused() {
    let project = Project::new(TOOL, "statics", &["--bin"]);
    let source = "use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        pub static SCALE: AtomicU32 = AtomicU32::new(1);
        pub fn scale() -> u32 { SCALE.load(Relaxed) }";
    project.file("kernels/src/lib.rs").append(source);
    project.run("").succeeds();
    let kernel = "gpuintrin::kernel! { pub fn scaled(out: Buffer<u32>) { out.write(0, scale()) } }";
    project.file("kernels/src/lib.rs").append(kernel);
    let cause = "`scaled` uses the mutable static `statics_kernels::SCALE`";
    for gpu in ["sm_80", "gfx942"] {
        project.run(gpu).fails_with(&[cause, "`Buffer`"]);
    }
}
