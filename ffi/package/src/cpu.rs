//! The static library of the CPU launch.
//!
//! It needs Rust's `std`. All of that is linked into one object in which only the C names are global,
//! so that it cannot clash with another Rust library in the program.

use std::fs;
use std::path::Path;

use anyhow::Result;
use cargo_gpuintrin::process::run;

use crate::compiled::{COMMAND, CPU_LIBRARY, CPU_WRAPS, PROGRAM_LIBRARY, PROGRAM_WRAPS};
use crate::host::{cargo_for, tool};

/// The flags with which a kernel is compiled for the CPU launch.
pub const COMPILE_FLAGS: &[&str] = &[
    "-DGPUINTRIN_RS_CPU",
    "-g",
    // The launch identifies a call by its return address, so no call may be copied, merged or turned into a jump.
    "-fconvergent-functions",
    "-fno-optimize-sibling-calls",
    "-mllvm=-disable-tail-duplicate",
    // Those addresses also order the calls of a basic block, even one that the back end splits.
    "-mllvm=-disable-block-placement",
    "-mllvm=-disable-branch-fold",
    // Otherwise every thread would read a variable that a loop updates in only one of them.
    "-mllvm=-disable-licm-promotion",
    // Otherwise `x += 1` would not show that it reads unwritten memory.
    "-mllvm=-tsan-instrument-read-before-write",
    // Hooks in each function and basic block, and a table of the branches, show which iteration of a loop a lane is in.
    // The driver's form of these options would link a sanitizer's runtime.
    "-finstrument-functions-after-inlining",
    "-Xclang=-fsanitize-coverage-type=2",
    "-Xclang=-fsanitize-coverage-trace-pc-guard",
    "-Xclang=-fsanitize-coverage-no-prune",
    "-Xclang=-fsanitize-coverage-pc-table",
    "-Xclang=-fsanitize-coverage-control-flow",
    // Instrument before the vectoriser, whose masked accesses and gathers no hook would see.
    "-mllvm=-sanitizer-early-opt-ep",
    // Instrumented loops cannot be unrolled, so `#pragma unroll` would warn.
    "-Wno-pass-failed",
    // ThreadSanitizer instruments only accesses of 1, 2, 4, 8 and 16 bytes. HWASan has a hook for other sizes, and with
    // these options needs no runtime.
    "-Xclang=-fsanitize=kernel-hwaddress",
    "-mllvm=-hwasan-instrument-with-calls",
    "-mllvm=-hwasan-memory-access-callback-prefix=__gpu_rs_cpu_",
    "-mllvm=-hwasan-instrument-stack=0",
    "-mllvm=-hwasan-instrument-atomics=0",
    "-mllvm=-hwasan-instrument-mem-intrinsics=0",
    "-mllvm=-hwasan-mapping-offset=0",
];

const LAUNCH: &str = "gpuintrin_rs_cpu.o";
/// Each C file and its member of the archive. Only a program built with ThreadSanitizer can link the first.
const HOOKS: [(&str, &str); 2] = [
    ("ffi/cpu/src/tsan.c", "gpuintrin_rs_tsan.o"),
    ("ffi/cpu/src/hooks.c", "gpuintrin_rs_hooks.o"),
];

/// This has an archive of its own, because it would clash with ThreadSanitizer.
const PROGRAM: (&str, &str) = ("ffi/cpu/src/program.c", "gpuintrin_rs_program.o");

/// A launch spends its time in the scheduler, and optimising the rest as hard would only slow the build.
const LEVELS: [&str; 3] = [
    "--config=profile.release.opt-level=1",
    "--config=profile.release.package.gpuintrin.opt-level=3",
    "--config=profile.release.package.object.opt-level=0",
];

/// Under AddressSanitizer `__shared__` arrays have this alignment. With smaller pages, GNU ld would leave
/// holes among them that the loader refuses.
const PAGES: &str = "-Wl,-z,max-page-size=65536\n";

/// Writes the launch's archive, that of whole programs, the arguments that their links need, and `gpuintrin-cpu-cc`,
/// in the absolute path `folder`.
pub fn write_files(root: &Path, target_dir: &Path, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let tool = |line| tool(line, &scratch);
    let symbols = |file: &Path, prefixes: &[&str]| -> Result<Vec<String>> {
        let list = "llvm-nm --defined-only --extern-only --just-symbol-name --no-llvm-bc --quiet";
        let names = run(tool(list)?.arg(file))?;
        let is_wanted = |name: &&str| prefixes.iter().any(|it| name.starts_with(it));
        Ok(names.lines().filter(is_wanted).map(String::from).collect())
    };

    let mut cargo = cargo_for("rustc", "gpuintrin-ffi-cpu", root, target_dir)?;
    run(cargo.arg("--crate-type=staticlib").args(LEVELS))?;
    let archive = target_dir.join("gpuintrin/host/release/libgpuintrin_ffi_cpu.a");
    let names = symbols(&archive, &["__gpu_", "gpuintrin_cpu_", "__wrap_"])?;
    let each = |option: &'static str| names.iter().map(move |name| format!("{option}={name}"));
    let mut link = tool("ld.lld --relocatable --force-group-allocation -o")?;
    run(link.arg(LAUNCH).args(each("--undefined")).arg(&archive))?;
    // The launch assumes that every stack frame with line information is the kernel's, so the library must have none.
    let strip = "llvm-objcopy --strip-debug --remove-section=.llvmbc --remove-section=.llvmcmd";
    run(tool(strip)?.arg(LAUNCH).args(each("--keep-global-symbol")))?;

    for (source, member) in HOOKS.into_iter().chain([PROGRAM]) {
        let mut clang = tool("clang --no-default-config -O2 -fPIC -Wall -Wextra -Werror -c -o")?;
        run(clang.arg(member).arg(root.join(source)))?;
    }
    let pack = |name: &str, members: &[&str]| {
        let archive = folder.join(name);
        run(tool("llvm-ar rcsD")?.arg(&archive).args(members))?;
        let option = |wrapper: String| wrapper.replace("__wrap_", "-Wl,--wrap=") + "\n";
        let wrappers = symbols(&archive, &["__wrap_"])?;
        anyhow::Ok(String::from_iter(wrappers.into_iter().map(option)))
    };
    let wraps = pack(CPU_LIBRARY, &[LAUNCH, HOOKS[0].1, HOOKS[1].1])?;
    let own_wraps = pack(PROGRAM_LIBRARY, &[PROGRAM.1])?;
    fs::write(folder.join(PROGRAM_WRAPS), own_wraps + &wraps)?;
    fs::write(folder.join(CPU_WRAPS), wraps + PAGES)?;

    run(cargo_for("build", COMMAND, root, target_dir)?.args(LEVELS))?;
    let command = target_dir.join("gpuintrin/host/release").join(COMMAND);
    run(tool("llvm-objcopy --strip-all")?.args([command, folder.join(COMMAND)])).map(drop)
}
