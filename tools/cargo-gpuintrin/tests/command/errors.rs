//! Each wrong use of the tool gets an error that names the cause and the fix.

use std::os::unix::fs::symlink;

use cargo_gpuintrin::pipeline::DeviceBuild;
use cargo_gpuintrin::toolchain::Llvm;

use crate::{Project, Run, TOOL, lasting};

#[test]
fn a_wrong_argument_gets_an_error_that_names_it() {
    let project = Project::new(TOOL, "arguments", &["--git", "file:///a \"repository\""]);
    let manifest = project.file("Cargo.toml").read();
    assert!(manifest.contains(r#"git = "file:///a \"repository\"""#));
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
        project.tool(arguments).fails_with(&[expected]);
    }
    assert!(!project.folder.join("1st").exists());
    project.tool("new 1st --name first").succeeds();
}

#[test]
fn a_missing_llvm_tool_is_named_with_its_package() {
    let project = Project::new(TOOL, "no-tools", &[]);
    let bin = tempfile::tempdir().unwrap();
    symlink(which::which("rustc").unwrap(), bin.path().join("rustc")).unwrap();
    let mut build = project.tool("build --gpu gfx942");
    build.env("PATH", bin.path());
    build.fails_with(&["cannot find llvm-link", "apt-get install llvm-"]);

    // A copy, because the other tools are looked for beside the real file.
    let linker = Llvm::find().unwrap().tool("llvm-link").unwrap();
    let libraries = linker.parent().unwrap().with_file_name("lib");
    std::fs::copy(linker, bin.path().join("llvm-link")).unwrap();
    build.env("LD_LIBRARY_PATH", libraries);
    build.fails_with(&["cannot find clang", "apt-get install clang-"]);
}

#[test]
#[ignore = "make test-full runs it"]
fn a_crate_that_cannot_be_built_gets_its_cause_and_keeps_the_old_output() {
    let project = Project::new(TOOL, "mistakes", &[]);
    let source = project.file("src/lib.rs");
    let good = source.read().replace("#![forbid(unsafe_code)]", "");

    source.append("const WRONG: u32 = \"text\";\n");
    project.is_refused("sm_90", &["error[E0308]", "src/lib.rs:"]);

    source.write("#![no_std]\n");
    project.is_refused("sm_90", &["no kernel", "gpuintrin::kernel!"]);

    let call = "unsafe extern \"C\" { safe fn sinf(x: f32) -> f32; }
        gpuintrin::kernel! { fn wave(out: Buffer<f32>) { out.write(0, sinf(out.read(0))) } }";
    source.write(&(good.clone() + call));
    project.is_refused("sm_90", &["no crate defines `sinf`"]);
    project.is_refused("gfx942", &["no crate defines `sinf`"]);

    source.write(&good);
    project.file("Cargo.toml").edit("\"panic-handler\"", "");
    project.is_refused("sm_90", &["no panic handler", "`panic-handler`"]);

    let handler = "#[panic_handler]
        fn leave(_: &core::panic::PanicInfo) -> ! { unsafe { gpuintrin::thread::exit() } }";
    source.append(handler);
    assert!(project.code("sm_90").contains("exit;"));
}

#[test]
fn plain_cargo_refuses_to_build_for_a_gpu() {
    let cause = "rustc miscompiles wave operations";
    let advice = [cause, "cargo gpuintrin build --gpu"];
    let project = Project::new(TOOL, "plain-cargo", &[]);
    // Without a `core` for the GPU, other crates fail as well, and might do so first.
    let mut plain = project.cargo("build --release --keep-going --target amdgcn-amd-amdhsa");
    plain.env("RUSTFLAGS", "-Ctarget-cpu=gfx942");
    // With these, it reuses the build script that the tool has compiled.
    let of_the_tool = lasting("a user's target/gpuintrin");
    plain.env("CARGO_BUILD_BUILD_DIR", of_the_tool);
    plain.env("CARGO_PROFILE_RELEASE_LTO", "off");
    plain.fails_with(&advice);

    // With a `core`, as under `-Zbuild-std`, only the crate's own check stops the build.
    let build = DeviceBuild::new("sm_89".parse().unwrap(), &lasting("a user's target"));
    let mut with_core = build.unwrap().cargo("build").unwrap();
    with_core.env_remove("GPUINTRIN_PIPELINE");
    with_core.current_dir(&project.folder).fails_with(&advice);
}
