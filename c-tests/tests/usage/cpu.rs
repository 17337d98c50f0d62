//! The CPU launch, from C and from HIP's C++.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::Llvm;
use gpuintrin_harness::project::{Project, assert_one_error};
use gpuintrin_harness::root;

use crate::{example, kernel};

under_each_clang!(races_are_named);
under_each_clang!(lanes_run_in_step);
under_each_clang!(long lanes_run_in_step_in_every_build);
under_each_clang!(slow mistakes_are_named);
under_each_clang!(slow addresses_are_checked);
under_each_clang!(long vendors_kernels_compile_as_cpp);

pub fn check_total(project: &Project, program: &str) -> Result<()> {
    assert_eq!(
        run(&mut project.command(project.path(program)))?,
        "523776\n"
    );
    Ok(())
}

/// A program of `kernels/cpu`.
struct Built {
    project: Project,
    source: PathBuf,
}

impl Built {
    fn new(clang: u32, file: &str, flags: &[&str]) -> Result<Self> {
        let (project, source) = (Project::new(clang)?, kernel("cpu").join(file));
        let mut command = project.clang()?;
        command.args(flags).arg(&source).arg("-rdynamic");
        command.args(file.ends_with("cpp").then_some("--driver-mode=g++"));
        project.build(&mut command, "cpu", "program")?;
        Ok(Self { project, source })
    }

    /// Whether it succeeded, and both its outputs.
    fn run(&self, arguments: &str) -> Result<(bool, String)> {
        let mut program = self.project.command(self.project.path("program"));
        // Debian's clang 19 comes without one.
        program.env(
            "ASAN_SYMBOLIZER_PATH",
            Llvm::find()?.tool("llvm-symbolizer")?,
        );
        let output = program.args(arguments.split_whitespace()).output()?;
        let said = String::from_utf8([output.stderr, output.stdout].concat())?;
        Ok((output.status.success(), said))
    }

    /// `FILE:LINE:` of the line with this comment.
    fn line(&self, comment: &str) -> Result<String> {
        let (text, end) = (fs::read_to_string(&self.source)?, format!("// {comment}"));
        let index = text.lines().position(|line| line.ends_with(&end));
        Ok(format!(
            "{}:{}:",
            self.source.display(),
            index.context(end)? + 1
        ))
    }

    /// Checks that the output has `parts`, in their order. One that starts with `@` names a line.
    #[track_caller]
    fn says(&self, arguments: &str, succeeds: bool, parts: &[&str]) -> Result<()> {
        let (has_succeeded, said) = self.run(arguments)?;
        assert_eq!(has_succeeded, succeeds, "{arguments}: {said}");
        let mut rest = said.as_str();
        for part in parts {
            let part = part
                .strip_prefix('@')
                .map_or(Ok((*part).into()), |it| self.line(it))?;
            let found = rest.split_once(&part);
            rest = found
                .with_context(|| format!("{arguments}: no `{part}` in its place:\n{said}"))?
                .1;
        }
        Ok(())
    }

    /// The launch fails at the line that is named after its kernel, and the next launch works.
    #[track_caller]
    fn reports(&self, arguments: &str, thread: u32, parts: &[&str]) -> Result<()> {
        let line = self.line(arguments.split(' ').next().unwrap_or_default())?;
        let (lane, wave) = (thread % 64, thread / 64);
        let start = format!(
            "error: {line} block (2, 0, 0), thread ({thread}, 0, 0), lane {lane} of wave {wave}: "
        );
        self.says(
            arguments,
            true,
            &[&[&*start], parts, &["returned 1"]].concat(),
        )
    }
}

fn mistakes_are_named(clang: u32) -> Result<()> {
    for level in ["-O0", "-O3"] {
        let built = Built::new(clang, "mistakes.c", &[level])?;
        for (arguments, thread, parts) in [
            (
                "cuda_mask",
                32,
                &["0xffffffff, does not name it", "64 lanes"][..],
            ),
            ("two_masks", 67, &["passed the mask 0xff,"]),
            ("early_return", 100, &["it has exited\n"]),
            (
                "early_return allow_early_exits 1",
                100,
                &["it has exited\n"],
            ),
            ("early_exit", 64, &["it has exited", "allow_early_exits"]),
            (
                "both_arms",
                64,
                &["@second_arm", "another call", "@first_arm"],
            ),
            (
                "inlined_arms",
                9,
                &["never makes this call", "another call"],
            ),
            ("broken_tile", 8, &["lacks lane 13"]),
            ("half_of_a_wide_tile", 0, &["never makes this call"]),
            ("two_widths", 32, &["the width 16, but lane 0 passed 8"]),
            ("tile_in_two_rounds", 1, &["another round of a loop"]),
            ("tile_width", 0, &["width 3, which is not a power of two"]),
            (
                "shuffle_width",
                9,
                &["width 0, which is not a power of two"],
            ),
            ("no_such_source", 0, &["thread 128, but the block has only"]),
            (
                "two_sources",
                100,
                &["source thread 1, but thread 0 passed 0"],
            ),
            ("two_counts", 64, &["the count 3, but thread 0 passed 0"]),
            ("two_sizes", 40, &["a size of 1 ", "lane 32 passed 2"]),
            ("partial_exit", 65, &["exits without lane 0"]),
            (
                "waits_in_own_wave time_limit_ms 300",
                0,
                &["more than 300ms", "@waits_in_own_wave_mask", "pass a mask"],
            ),
            ("false_size", 0, &["assumed blocks of (64, 1, 1)"]),
            ("asserts", 77, &["aborted"]),
            ("traps", 5, &["trapped"]),
            ("traps seed 99", 5, &["trapped", "seed 99"]),
            ("null_pointer", 6, &["bad address"]),
            (
                "endless time_limit_ms 300",
                3,
                &["more than 300ms (`time_limit_ms`)"],
            ),
        ] {
            built.reports(arguments, thread, parts)?;
        }
        for (arguments, cause) in [
            ("no_such_kernel", "null pointer"),
            ("traps blocks[1] 0", "1 to 65535 blocks along y, not 0"),
            (
                "traps threads[0] 1025",
                "1 to 1024 threads along x, not 1025",
            ),
            ("traps wave_size 16", "32 or 64 lanes, not 16"),
            (
                "traps dynamic_shared 163841",
                "at most 163840 bytes of shared memory",
            ),
            (
                "traps dynamic_shared 18446744073709551615",
                "at most 163840 bytes",
            ),
            (
                "traps dynamic_shared 232449 wave_size 32",
                "at most 232448 bytes",
            ),
            (
                "traps stack_size 1000000000000000",
                "cannot allocate the stacks",
            ),
            ("too_much_shared", "shared memory, not 170512"),
            (
                "past_dynamic",
                "past its 512 bytes of dynamic shared memory",
            ),
        ] {
            built.says(
                arguments,
                true,
                &["the launch is refused: ", cause, "returned 1"],
            )?;
        }
        for arguments in [
            "early_exit allow_early_exits 1",
            "partial_exit wave_size 32",
            "whole_exit",
            "absent_lane",
        ] {
            assert_eq!(built.run(arguments)?, (true, "returned 0\n".into()));
        }
        built.says(
            "nested",
            true,
            &["cannot launch another", "refused inside\nreturned 0"],
        )?;
        if (clang, level) == (22, "-O0") {
            let parts = ["@spins", "lane 4 of wave 0", "__gpu_thread_suspend()"];
            built.says("spins time_limit_ms 300", false, &parts)?;
        }
    }
    Ok(())
}

fn check_lockstep(clang: u32, flags: &[&str]) -> Result<()> {
    let built = Built::new(clang, "lockstep.cpp", flags)?;
    assert_eq!(built.run("")?, (true, String::new()), "{flags:?}");
    Ok(())
}

fn lanes_run_in_step(clang: u32) -> Result<()> {
    let level = if clang == 19 { "-O0" } else { "-O2" };
    check_lockstep(clang, &[level, "-fsanitize=thread"])
}

fn lanes_run_in_step_in_every_build(clang: u32) -> Result<()> {
    for level in ["-O0", "-O1", "-O2", "-O3", "-Os"] {
        for sanitizer in ["-std=c++11", "-fsanitize=thread", "-fsanitize=address"] {
            check_lockstep(clang, &[level, sanitizer])?;
        }
    }
    Ok(())
}

fn races_are_named(clang: u32) -> Result<()> {
    let flags = ["-O2", "-fsanitize=thread", "-march=native"];
    let built = Built::new(clang, "mistakes.c", &flags)?;
    let writer = ["thread (0, 0, 0)", "writes it"];
    let shared = ["data race: reads shared memory", "@missing_barrier_first"];
    built.reports("missing_barrier", 1, &[shared, writer].concat())?;
    built.reports(
        "local_barrier",
        0,
        &["reads global memory", "@local_barrier_first"],
    )?;
    built.reports("between_blocks", 0, &["@between_blocks", "block (1, 0, 0)"])?;
    built.reports("unwritten", 0, &["nobody has written"])?;
    let mut overlaps =
        "wide_load wide_store odd_size by_value copied moved filled vectorised".to_owned();
    if clang >= 22 {
        overlaps += " masked_load masked_store expanded compressed gathered scattered";
        assert_eq!(built.run("masked_off")?, (true, "returned 0\n".into()));
    }
    for name in overlaps.split(' ') {
        built.reports(name, 1, &[&["data race"][..], &writer].concat())?;
    }
    let warning = ["warning: ", "@absent_lane", "from lane 4", "returned 0"];
    built.says("absent_lane", true, &warning)?;
    assert_eq!(built.run("absent_lane")?.1.matches("warning").count(), 1);
    built.reports("asserts", 77, &["aborted"])
}

fn addresses_are_checked(clang: u32) -> Result<()> {
    let built = Built::new(clang, "mistakes.c", &["-O1", "-fsanitize=address"])?;
    for (name, kind) in [
        ("past_static", "global-buffer-overflow"),
        ("past_dynamic", "use-after-poison"),
        ("past_private", "stack-buffer-overflow"),
        ("past_heap", "heap-buffer-overflow"),
    ] {
        let thread = "block (2, 0, 0), thread (127, 0, 0), lane 63";
        built.says(name, false, &[kind, &format!("@{name}"), thread])?;
    }
    // Threads that never return leave nothing that a later launch trips over, and leak nothing.
    built.reports("early_exit", 64, &[])?;
    built.reports("asserts", 77, &[])?;
    built.says("too_much_shared", true, &["not 170512"])
}

fn vendors_kernels_compile_as_cpp(clang: u32) -> Result<()> {
    let checked = Built::new(
        clang,
        "vendor.cpp",
        &["-std=c++20", "-O1", "-fsanitize=thread"],
    )?;
    assert_eq!(checked.run("")?, (true, String::new()));
    checked.says(
        "cuda_mask",
        false,
        &["error: ", "@cuda_mask", "lane 32", "called from"],
    )?;
    checked.says(
        "block_scope",
        false,
        &["@block_scope", "only within its block", "@block_scope"],
    )?;
    checked.says(
        "early_total",
        false,
        &["@early_total_first", "atomically writes", "@early_total"],
    )?;

    let guarded = Built::new(clang, "vendor.cpp", &["-std=c++11", "-fsanitize=address"])?;
    assert_eq!(guarded.run("")?, (true, String::new()));
    guarded.says(
        "past_static",
        false,
        &["@past_static", "thread (1023, 0, 0)"],
    )?;
    guarded.says(
        "past_dynamic",
        false,
        &["@past_dynamic", "thread (31, 0, 0)"],
    )
}

#[test]
fn the_manual_shows_what_happens() -> Result<()> {
    let (project, manual) = (
        Project::new(22)?,
        fs::read_to_string(root().join("docs/cpu.md"))?,
    );
    let right = fs::read_to_string(example("cpu/total.c"))?;
    let racy = right.replace("  __gpu_sync_threads();\n", "");
    let build = |source: &str| {
        project.write("total.c", source)?;
        project.build(
            project.clang()?.args(["-fsanitize=thread", "total.c"]),
            "cpu",
            "total",
        )
    };
    for wrong in [racy.replace("~0ull", "0xffffffff"), racy] {
        build(&wrong)?;
        let said = String::from_utf8(project.command(project.path("total")).output()?.stderr)?;
        assert!(manual.contains(&format!("```text\n{said}```")), "{said}");
    }
    build(&right)?;
    check_total(&project, "total")?;

    let mut gdb = project.command("gdb");
    gdb.args([
        "--batch",
        "--nx",
        "-ex",
        "break total.c:14 if __gpu_here->thread[0] == 128",
    ]);
    project.build(project.clang()?.arg("total.c"), "cpu", "total")?;
    let said = run(gdb.args([
        "-ex",
        "run",
        "-ex",
        "print value % 256",
        "-ex",
        "backtrace",
        "total",
    ]))?;
    assert!(
        said.contains("$1 = 128") && said.contains("in main () at total.c"),
        "{said}"
    );
    Ok(())
}

#[test]
fn a_wave_size_of_the_build_is_a_constant_and_the_only_one() -> Result<()> {
    let built = Built::new(22, "mistakes.c", &["-DGPUINTRIN_CPU_WAVE_SIZE=64"])?;
    built.reports("cuda_mask wave_size 0", 32, &[])?;
    built.says(
        "traps wave_size 32",
        true,
        &["GPUINTRIN_CPU_WAVE_SIZE is 64"],
    )
}

#[test]
fn a_wrong_command_is_told_so() -> Result<()> {
    let project = Project::new(22)?;
    let hip = ["-xhip", "--offload-host-only", "-nogpuinc", "-nogpulib"];
    for (flags, words) in [
        (&hip[..], "-x c++"),
        (&["-DGPUINTRIN_CPU_WAVE_SIZE=16"], "32 or 64"),
    ] {
        let mut clang = project.clang()?;
        clang.args(project.flags("cpu", &["--cflags"])?).args(flags);
        let source = project.write("only.c", "#include <gpuintrin_rs_cpu.h>\n")?;
        assert_one_error(clang.arg("-fsyntax-only").arg(source), words);
    }

    // Without the linker's flags, ThreadSanitizer would take all threads for one.
    let mut flags = project.flags("cpu", &["--cflags", "--libs"])?;
    flags.retain(|flag| !flag.starts_with('@'));
    run(project
        .clang()?
        .arg("-fsanitize=thread")
        .arg(example("cpu/total.c"))
        .args(flags))?;
    assert_one_error(
        &mut project.command(project.path("a.out")),
        "would find no race",
    );
    Ok(())
}

#[test]
fn the_benchmark_builds() -> Result<()> {
    let project = Project::new(22)?;
    project.build(
        project.clang()?.arg(root().join("benches/cpu.c")),
        "cpu",
        "cpu",
    )
}

#[test]
fn it_links_beside_another_rust_library() -> Result<()> {
    let project = Project::new(22)?;
    let source =
        r#"#[no_mangle] extern "C" fn other() { std::panic::catch_unwind(|| println!()).ok(); }"#;
    let mut rustc = project.command("rustc");
    run(rustc
        .arg("--crate-type=staticlib")
        .arg(project.write("other.rs", source)?))?;
    let mut clang = project.clang()?;
    clang
        .arg(example("cpu/total.c"))
        .args(["-Wl,--undefined=other", "libother.a"]);
    project.build(&mut clang, "cpu", "total")?;
    check_total(&project, "total")
}
