//! The CPU launch, from C and from HIP's C++.

use crate::*;

tests! {
    bugs_in_kernels_are_reported: quick(22) long(19, 23);
    bugs_in_optimised_kernels_are_reported: long(19, 22, 23);
    lanes_run_in_lockstep: quick(22);
    lanes_run_in_lockstep_in_every_build: long(19, 22, 23);
    races_are_reported: quick(22) long(19, 23);
    accesses_out_of_bounds_are_reported: quick(22) long(19, 23);
    hip_and_cuda_kernels_run_as_cpp: long(19, 22, 23);
    the_manual_shows_the_real_reports: quick(22);
    gdb_stops_in_a_chosen_thread: long(22);
    a_wave_size_fixed_at_compile_time_is_the_only_one_allowed: quick(22);
    wrong_flags_give_an_error_that_explains_them: quick(22);
    the_benchmark_builds: quick(22);
    the_library_links_beside_another_rust_library: quick(22);
}

pub const TOTAL: &str = "$ROOT/examples/cpu/total.c";

/// Runs `program`, which is built from `examples/cpu/total.c`.
pub fn check_total(project: &Project, program: &str) -> Result<()> {
    assert_eq!(project.run_on_host(program)?, "523776\n");
    Ok(())
}

/// The program `out` of a project.
pub struct Built<'a> {
    pub project: &'a Project,
    pub source: PathBuf,
}

impl<'a> Built<'a> {
    /// Builds a program of `kernels/cpu`.
    pub fn new(project: &'a Project, file: &str, flags: &str) -> Result<Self> {
        let source = root().join("c-tests/tests/usage/kernels/cpu").join(file);
        let mut clang = project.cc(flags)?;
        clang.args(file.ends_with("cpp").then_some("--driver-mode=g++"));
        project.build(clang.arg(&source).arg("-rdynamic"), "cpu", "out")?;
        Ok(Self { project, source })
    }

    /// Returns whether the program succeeded, and its standard error followed by its standard output. Arguments of the
    /// form `NAME=VALUE` are environment variables.
    pub fn run(&self, arguments: &str) -> Result<(bool, String)> {
        let mut program = self.project.command(self.project.path("out"), "");
        for word in arguments.split_whitespace() {
            match word.split_once('=') {
                Some((name, value)) => program.env(name, value),
                None => program.arg(word),
            };
        }
        // Debian's clang 19 comes without a symbolizer.
        program.env("ASAN_SYMBOLIZER_PATH", llvm_tool("llvm-symbolizer")?);
        let output = program.output()?;
        let said = String::from_utf8([output.stderr, output.stdout].concat())?;
        Ok((output.status.success(), said))
    }

    /// Checks that the program succeeds, and prints only `text`.
    pub fn prints(&self, arguments: &str, text: &str) -> Result<()> {
        let (has_succeeded, said) = self.run(arguments)?;
        ensure!(has_succeeded && said == text, "{arguments}: {said}");
        Ok(())
    }

    /// `FILE:LINE:` of the line that ends with this comment.
    pub fn line(&self, comment: &str) -> Result<String> {
        let (text, end) = (fs::read_to_string(&self.source)?, format!("// {comment}"));
        let index = text.lines().position(|line| line.ends_with(&end));
        let number = index.context(end)? + 1;
        Ok(format!("{}:{number}:", self.source.display()))
    }

    /// Checks that the output has `parts`, in their order. A part `@comment` stands for the line with that comment.
    pub fn says(&self, arguments: &str, succeeds: bool, parts: &[&str]) -> Result<()> {
        let (has_succeeded, said) = self.run(arguments)?;
        assert_eq!(has_succeeded, succeeds, "{arguments}: {said}");
        let mut rest = said.as_str();
        for &part in parts {
            let line = part.strip_prefix('@').map(|comment| self.line(comment));
            let part = line.unwrap_or(Ok(part.into()))?;
            let missing = || format!("{arguments}: no `{part}` in its place:\n{said}");
            (_, rest) = rest.split_once(&part).with_context(missing)?;
        }
        Ok(())
    }

    /// Checks that the launch fails in `thread`, at the line that is named after the kernel, and that the next launch
    /// works.
    fn reports(&self, arguments: &str, thread: u32, parts: &[&str]) -> Result<()> {
        let line = self.line(arguments.split(' ').next().unwrap_or_default())?;
        let (lane, wave) = (thread % 64, thread / 64);
        let start = format!(
            "error: {line} block (2, 0, 0), thread ({thread}, 0, 0), lane {lane} of wave {wave}: "
        );
        let parts = [&[&*start], parts, &["returned 1"]].concat();
        self.says(arguments, true, &parts)
    }
}

/// The arguments of `bugs.c`, the thread that the report blames, and parts of the report.
#[rustfmt::skip]
const BUGS: [(&str, u32, &[&str]); 34] = [
    ("cuda_mask", 32, &["0xffffffff, does not name it", "64 lanes"]),
    ("two_masks", 67, &["passed the mask 0xff,"]),
    ("early_return", 100, &["it has exited\n"]),
    ("early_return allow_early_exits 1", 100, &["it has exited\n"]),
    ("early_exit", 64, &["it has exited", "allow_early_exits"]),
    ("both_arms", 64, &["@second_arm", "another call", "@first_arm"]),
    ("inlined_arms", 9, &["never makes this call", "another call"]),
    ("broken_tile", 8, &["lacks lane 13"]),
    ("half_of_a_wide_tile", 0, &["never makes this call"]),
    ("two_widths", 32, &["the width 16, but lane 0 passed 8"]),
    ("tile_in_two_rounds", 1, &["another round of a loop"]),
    ("tile_width", 0, &["width 3, which is not a power of two"]),
    ("shuffle_width", 9, &["width 0, which is not a power of two"]),
    ("no_such_source", 0, &["thread 128, but the block has only"]),
    ("two_sources", 100, &["source thread 1, but thread 0 passed 0"]),
    ("two_counts", 64, &["the count 3, but thread 0 passed 0"]),
    ("two_sizes", 40, &["a size of 1 ", "lane 32 passed 2"]),
    ("no_keys", 0, &["the count 0, but"]),
    ("many_keys", 0, &["the count 33, but"]),
    ("large_k", 0, &["k of 257"]),
    ("long_load", 72, &["the length 17"]),
    ("long_store", 0, &["the length 257"]),
    ("small_scratch", 0, &["to the end of its array"]),
    ("odd_scratch", 0, &["not aligned to 16"]),
    ("global_scratch", 0, &["not in shared memory"]),
    ("far_position", 70, &["the position 256"]),
    ("partial_exit", 65, &["exits without lane 0"]),
    ("waits_in_own_wave time_limit_ms 300", 0, &["more than 300ms", "@waits_in_own_wave_mask", "pass a mask"]),
    ("false_size", 0, &["assumed blocks of (64, 1, 1)"]),
    ("asserts", 77, &["aborted"]),
    ("traps", 5, &["trapped"]),
    ("traps seed 99", 5, &["trapped", "seed 99"]),
    ("null_pointer", 6, &["bad address"]),
    ("endless time_limit_ms 300", 3, &["more than 300ms (`time_limit_ms`)"]),
];

/// The arguments of `bugs.c`, and why the launch is refused.
#[rustfmt::skip]
const REFUSALS: [(&str, &str); 10] = [
    ("no_such_kernel", "null pointer"),
    ("traps blocks[1] 0", "1 to 65535 blocks along y, not 0"),
    ("traps threads[0] 1025", "1 to 1024 threads along x, not 1025"),
    ("traps wave_size 16", "32 or 64 lanes, not 16"),
    ("traps dynamic_shared 163841", "at most 163840 bytes of shared memory"),
    ("traps dynamic_shared 18446744073709551615", "at most 163840 bytes"),
    ("traps dynamic_shared 232449 wave_size 32", "at most 232448 bytes"),
    ("traps stack_size 1000000000000000", "cannot allocate the stacks"),
    ("too_much_shared", "shared memory, not 170512"),
    ("past_dynamic", "past its 512 bytes of dynamic shared memory"),
];

fn check_bugs(built: &Built) -> Result<()> {
    for (arguments, thread, parts) in BUGS {
        built.reports(arguments, thread, parts)?;
    }
    for (arguments, cause) in REFUSALS {
        let parts = ["the launch is refused: ", cause, "returned 1"];
        built.says(arguments, true, &parts)?;
    }
    built.prints("early_exit allow_early_exits 1", "returned 0\n")?;
    built.prints("partial_exit wave_size 32", "returned 0\n")?;
    built.prints("row_at_its_limits", "returned 0\n")?;
    built.prints("whole_exit", "returned 0\n")?;
    built.prints("absent_lane", "returned 0\n")?;
    let parts = ["cannot launch another", "refused inside\nreturned 0"];
    built.says("nested", true, &parts)
}

fn bugs_in_kernels_are_reported(project: &Project) -> Result<()> {
    let built = Built::new(project, "bugs.c", "-O0")?;
    if project.clang.major == 22 {
        let parts = ["@spins", "lane 4 of wave 0", "__gpu_thread_suspend()"];
        built.says("spins time_limit_ms 300", false, &parts)?;
    }
    check_bugs(&built)
}

fn bugs_in_optimised_kernels_are_reported(project: &Project) -> Result<()> {
    check_bugs(&Built::new(project, "bugs.c", "-O3")?)
}

fn lanes_run_in_lockstep(project: &Project) -> Result<()> {
    Built::new(project, "lockstep.cpp", "-O2 -fsanitize=thread")?.prints("", "")
}

fn lanes_run_in_lockstep_in_every_build(project: &Project) -> Result<()> {
    for level in ["-O0", "-O1", "-O2", "-O3", "-Os"] {
        for option in ["-std=c++11", "-fsanitize=thread", "-fsanitize=address"] {
            let flags = format!("{level} {option}");
            let built = Built::new(project, "lockstep.cpp", &flags)?;
            built.prints("", "").context(flags)?;
        }
    }
    Ok(())
}

fn races_are_reported(project: &Project) -> Result<()> {
    let built = Built::new(project, "bugs.c", "-O2 -fsanitize=thread -march=native")?;
    let writer = ["thread (0, 0, 0)", "writes it"];
    let shared = ["data race: reads shared memory", "@missing_barrier_first"];
    built.reports("missing_barrier", 1, &[shared, writer].concat())?;
    let global = ["reads global memory", "@local_barrier_first"];
    built.reports("local_barrier", 0, &global)?;
    built.reports("between_blocks", 0, &["@between_blocks", "block (1, 0, 0)"])?;
    built.reports("unwritten", 0, &["nobody has written"])?;
    let mut overlaps =
        "wide_load wide_store odd_size by_value copied moved filled vectorised".to_owned();
    if project.clang.major >= 22 {
        overlaps += " masked_load masked_store expanded compressed gathered scattered";
        built.prints("masked_off", "returned 0\n")?;
    }
    for name in overlaps.split(' ') {
        built.reports(name, 1, &[&["data race"][..], &writer].concat())?;
    }
    let warning = ["warning: ", "@absent_lane", "from lane 4", "returned 0"];
    built.says("absent_lane", true, &warning)?;
    assert_eq!(built.run("absent_lane")?.1.matches("warning").count(), 1);
    let past =
        "writes 8 bytes out of bounds, at offset 8 of the 12 bytes of the shared array `odd`";
    built.reports("wide_past_static", 0, &[past])?;
    let past = "at offset 512 of the 512 bytes of dynamic shared memory";
    built.reports("past_dynamic", 127, &[past])?;
    built.reports("asserts", 77, &["aborted"])?;
    check_idioms(&built)?;
    check_going_on(&built)
}

fn check_idioms(built: &Built) -> Result<()> {
    let ticket = "help: this looks like the last block's ticket with a fence on one side only";
    built.says(
        "fenced_before",
        true,
        &[ticket, "right after this block's atomic"],
    )?;
    built.says(
        "fenced_after",
        true,
        &[ticket, "between the other block's access and"],
    )?;
    built.prints("fenced_twice", "returned 0\n")?;
    built.reports("in_step", 1, &["help: ", "`__syncwarp()`"])?;
    let line = built.line("same_value")?;
    let setting = format!("GPUINTRIN_CPU_SUPPRESS={}", line.trim_end_matches(':'));
    built.reports("same_value", 1, &["store the same value", &setting])?;
    built.prints(
        "same_value GPUINTRIN_CPU_SUPPRESS=same_value",
        "returned 0\n",
    )?;
    for kernel in ["other_value", "other_unaligned_value", "between_blocks"] {
        let said = built.run(kernel)?.1;
        assert!(
            said.contains("data race") && !said.contains("help"),
            "{said}"
        );
    }
    Ok(())
}

fn check_going_on(built: &Built) -> Result<()> {
    let going_on = "three_bugs GPUINTRIN_CPU_KEEP_GOING=1 TWICE=1";
    let ends = ["went on\nreturned 1\n"; 2];
    let reports = [
        "@counted",
        "nobody",
        "@stored",
        "data race",
        "@store",
        "writes it\n    called from ",
        "@store",
        "@past",
        "out of bounds",
    ];
    built.says(going_on, true, &[&reports[..], &ends].concat())?;
    assert_eq!(built.run(going_on)?.1.matches("error: ").count(), 3);
    let said = built.run("traps GPUINTRIN_CPU_KEEP_GOING=1 TWICE=1")?.1;
    assert!(said.matches("error: ").count() == 1 && said.ends_with("returned 1\nreturned 1\n"));

    let suppress = |kernel: &str, entries: &[&str]| -> Result<String> {
        let entry = |it: &&str| match it.strip_prefix('@') {
            Some(comment) => Ok(format!(
                "bugs.c:{}",
                built.line(comment)?.split(':').nth(1).unwrap_or("")
            )),
            None => Ok(it.to_string()),
        };
        let entries: Result<Vec<_>> = entries.iter().map(entry).collect();
        Ok(format!(
            "{kernel} GPUINTRIN_CPU_SUPPRESS={}",
            entries?.join(",")
        ))
    };
    for entries in [
        &["@counted", "@past", "store"][..],
        &["@counted", "@past", "@store"],
        &["three_bugs"],
    ] {
        built.prints(&suppress("three_bugs", entries)?, "went on\nreturned 0\n")?;
    }
    built.says(
        &suppress("three_bugs", &["@counted", "tore"])?,
        true,
        &["@stored", "returned 1"],
    )?;
    built.prints(
        &suppress("local_barrier", &["@local_barrier_first"])?,
        "returned 0\n",
    )?;
    built.reports(&suppress("traps", &["traps"])?, 5, &["trapped"])?;
    built.says(
        &suppress("three_bugs", &["bugs.c"])?,
        false,
        &["refused", "lists `bugs.c`"],
    )
}

fn accesses_out_of_bounds_are_reported(project: &Project) -> Result<()> {
    let built = Built::new(project, "bugs.c", "-O1 -fsanitize=address")?;
    for (name, kind) in [
        ("past_static", "global-buffer-overflow"),
        ("past_dynamic", "use-after-poison"),
        ("past_private", "stack-buffer-overflow"),
        ("past_heap", "heap-buffer-overflow"),
    ] {
        let thread = "block (2, 0, 0), thread (127, 0, 0), lane 63";
        built.says(name, false, &[kind, &format!("@{name}"), thread])?;
    }
    // Threads that never return must not leak memory, or leave any poisoned for the next launch.
    built.reports("early_exit", 64, &[])?;
    built.reports("asserts", 77, &[])?;
    built.says("too_much_shared", true, &["not 170512"])
}

fn hip_and_cuda_kernels_run_as_cpp(project: &Project) -> Result<()> {
    let built = Built::new(project, "vendor.cpp", "-std=c++20 -O1 -fsanitize=thread")?;
    built.prints("", "")?;
    let parts = ["error: ", "@cuda_mask", "lane 32", "called from"];
    built.says("cuda_mask", false, &parts)?;
    let parts = ["@block_scope", "only within its block", "@block_scope"];
    built.says("block_scope", false, &parts)?;
    let parts = ["@early_total_first", "atomically writes", "@early_total"];
    built.says("early_total", false, &parts)?;

    let built = Built::new(project, "vendor.cpp", "-std=c++11 -fsanitize=address")?;
    built.prints("", "")?;
    for (name, thread) in [("past_static", 1023), ("past_dynamic", 31)] {
        let (line, thread) = (format!("@{name}"), format!("thread ({thread}, 0, 0)"));
        built.says(name, false, &[&line, &thread])?;
    }
    Ok(())
}

fn the_manual_shows_the_real_reports(project: &Project) -> Result<()> {
    let manual = fs::read_to_string(root().join("docs/cpu.md"))?;
    let correct = fs::read_to_string(example("cpu/total.c"))?;
    let racy = correct.replace("  __gpu_sync_threads();\n", "");
    for source in [racy.replace("~0ull", "0xffffffff"), racy] {
        project.write("total.c", &source)?;
        project.compile("cpu", "-fsanitize=thread total.c")?;
        let said = String::from_utf8(project.command(project.path("out"), "").output()?.stderr)?;
        assert!(manual.contains(&format!("```text\n{said}```")), "{said}");
    }
    Ok(())
}

fn gdb_stops_in_a_chosen_thread(project: &Project) -> Result<()> {
    fs::copy(example("cpu/total.c"), project.path("total.c"))?;
    project.compile("cpu", "total.c")?;
    let script = "break total.c:14 if __gpu_here->thread[0] == 128
        run
        print value % 256
        backtrace";
    project.write("script", script)?;
    let said = run(&mut project.command("gdb", "--batch --nx -x script out"))?;
    let has_stopped = said.contains("$1 = 128") && said.contains("in main () at total.c");
    assert!(has_stopped, "{said}");
    Ok(())
}

fn a_wave_size_fixed_at_compile_time_is_the_only_one_allowed(project: &Project) -> Result<()> {
    let built = Built::new(project, "bugs.c", "-DGPUINTRIN_CPU_WAVE_SIZE=64")?;
    built.reports("cuda_mask wave_size 0", 32, &[])?;
    let refusal = ["GPUINTRIN_CPU_WAVE_SIZE is 64"];
    built.says("traps wave_size 32", true, &refusal)
}

fn wrong_flags_give_an_error_that_explains_them(project: &Project) -> Result<()> {
    project.write("only.c", "#include <gpuintrin_rs_cpu.h>\n")?;
    for (flags, words) in [
        ("-xhip --offload-host-only -nogpuinc -nogpulib", "-x c++"),
        ("-DGPUINTRIN_CPU_WAVE_SIZE=16", "32 or 64"),
    ] {
        let flags = format!("{flags} -fsyntax-only only.c");
        assert_one_error(project.cc_for("cpu", &flags)?, words);
    }

    // Without the linker's response file, ThreadSanitizer would take all GPU threads for one.
    let mut flags = project.pkg_config("cpu", "--cflags --libs")?;
    flags.retain(|flag| !flag.starts_with('@'));
    run(project.cc(TOTAL)?.arg("-fsanitize=thread").args(flags))?;
    let program = project.command(project.path("a.out"), "");
    assert_one_error(program, "would find no race");
    Ok(())
}

fn the_benchmark_builds(project: &Project) -> Result<()> {
    project.compile("cpu", "$ROOT/benches/cpu.c")
}

fn the_library_links_beside_another_rust_library(project: &Project) -> Result<()> {
    let source =
        r#"#[no_mangle] extern "C" fn other() { std::panic::catch_unwind(|| println!()).ok(); }"#;
    project.write("other.rs", source)?;
    run(&mut project.command("rustc", "--crate-type=staticlib other.rs"))?;
    project.compile("cpu", &format!("{TOTAL} -Wl,--undefined=other libother.a"))?;
    check_total(project, "out")
}
