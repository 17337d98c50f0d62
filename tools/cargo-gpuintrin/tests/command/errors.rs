//! Each wrong use of the tool gets an error that names the cause and the fix.

use std::os::unix::fs::symlink;
use std::process::Command;

use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::toolchain::Llvm;

use crate::{Project, TOOL, fails_with, lasting, succeeds};

#[test]
fn a_wrong_argument_gets_an_error_that_names_it() {
    let project = Project::new(TOOL, "arguments", &["--git", "file:///a \"repository\""]);
    assert!(
        project
            .read("Cargo.toml")
            .contains(r#"git = "file:///a \"repository\"""#)
    );
    for (arguments, expected) in [
        ("build", "--gpu <GPU>"),
        ("build --gpu gfx803", "unsupported GPU `gfx803`"),
        ("check --gpu sm_61", "from sm_70 on"),
        ("build --gpu h100", "such as sm_90"),
        ("build --gpu gfx942 --wave-size 32", "no waves of 32 lanes"),
        ("build --gpu gfx942,sm_90 -o one", "exactly one --gpu"),
        (
            "build --gpu sm_90 --manifest-path none/Cargo.toml",
            "does not exist",
        ),
        ("new src", "already exists"),
        ("new 1st", "cannot start with a digit"),
    ] {
        let arguments: Vec<_> = arguments.split(' ').collect();
        fails_with(&mut project.tool(&arguments), &[expected]);
    }
    assert!(!project.folder.join("1st").exists());
    succeeds(&mut project.tool(&["new", "1st", "--name", "first"]));
}

#[test]
fn a_missing_llvm_tool_is_named_with_its_package() {
    let (project, bin) = (
        Project::new(TOOL, "no-tools", &[]),
        tempfile::tempdir().unwrap(),
    );
    symlink(which::which("rustc").unwrap(), bin.path().join("rustc")).unwrap();
    let mut build = project.tool(&["build", "--gpu", "gfx942"]);
    fails_with(
        build.env("PATH", bin.path()),
        &["cannot find llvm-link", "apt-get install llvm-"],
    );

    // A copy, because the other tools are looked for beside the real file.
    let linker = Llvm::find().unwrap().tool("llvm-link").unwrap();
    let libraries = linker.parent().unwrap().with_file_name("lib");
    std::fs::copy(linker, bin.path().join("llvm-link")).unwrap();
    build.env("LD_LIBRARY_PATH", libraries);
    fails_with(&mut build, &["cannot find clang", "apt-get install clang-"]);
}

#[test]
#[ignore = "make test-full runs it"]
fn a_crate_that_cannot_be_built_gets_its_cause_and_keeps_the_old_output() {
    let project = Project::new(TOOL, "mistakes", &[]);
    let good = project.read("src/lib.rs");

    project.append("src/lib.rs", "const WRONG: u32 = \"text\";\n");
    project.is_refused("sm_90", &["error[E0308]", "src/lib.rs:"]);

    project.write("src/lib.rs", "#![no_std]\n");
    project.is_refused("sm_90", &["no kernel", "gpuintrin::kernel!"]);

    let call = "unsafe extern \"C\" { safe fn sinf(x: f32) -> f32; }
        gpuintrin::kernel! { fn wave(out: Buffer<f32>) { out.write(0, sinf(out.read(0))) } }";
    project.write("src/lib.rs", &(good.clone() + call));
    project.is_refused("sm_90", &["no crate defines `sinf`"]);
    project.is_refused("gfx942", &["no crate defines `sinf`"]);

    project.write("src/lib.rs", &good);
    project.write(
        "Cargo.toml",
        &project.read("Cargo.toml").replace("\"panic-handler\"", ""),
    );
    project.is_refused("sm_90", &["no panic handler", "`panic-handler`"]);

    let handler = "#[panic_handler]
        fn leave(_: &core::panic::PanicInfo) -> ! { unsafe { gpuintrin::thread::exit() } }";
    project.append("src/lib.rs", handler);
    succeeds(&mut project.tool(&["build", "--gpu", "sm_90", "-o", "code"]));
    assert!(project.read("code").contains("exit;"));
}

#[test]
fn plain_cargo_refuses_to_build_for_a_gpu() {
    let advice = [
        "rustc miscompiles wave operations",
        "cargo gpuintrin build --gpu",
    ];
    let project = Project::new(TOOL, "plain-cargo", &[]);
    // Without a `core` for the GPU, other crates fail as well, and might do so first.
    let mut plain = project.cargo(&["build", "--release", "--keep-going"]);
    plain.args(["--target", "amdgcn-amd-amdhsa"]);
    fails_with(plain.env("RUSTFLAGS", "-Ctarget-cpu=gfx942"), &advice);

    // With a `core`, as under `-Zbuild-std`, only the crate's own check stops the build.
    let build = DeviceBuild::new("sm_89".parse().unwrap(), &lasting("a user's target"));
    let mut with_core: Command = build.unwrap().cargo("build").unwrap();
    with_core.env_remove("GPUINTRIN_PIPELINE");
    fails_with(with_core.current_dir(&project.folder), &advice);
}
