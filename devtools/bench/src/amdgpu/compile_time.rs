//! What the header and the bitcode add to the compile time of a one-line kernel.

use crate::samples::Timing;
use crate::sources;
use crate::table::Table;
use anyhow::{Result, ensure};
use cargo_gpuintrin::{process, toolchain::Clang};
use gpuintrin_harness::library;
use std::io;
use std::mem::MaybeUninit;
use std::process::Command;

const RUNS: usize = 41;
const MOST_ADDED: f64 = 0.2;

/// Each bitcode file, and a GPU to compile for.
const VENDORS: [(&str, &[&str]); 2] = [
    (
        "amdgcn.bc",
        &["-mcpu=gfx942", "--target=amdgcn-amd-amdhsa", "-c"],
    ),
    (
        "nvptx64.bc",
        &[
            "-march=sm_90",
            "--target=nvptx64-nvidia-cuda",
            "--cuda-feature=+ptx78",
            "-S",
        ],
    ),
];

/// No other thread of this program may run a command meanwhile.
pub fn measure() -> Result<Table> {
    let (clang, tree, folder) = (Clang::find(23)?, library()?, tempfile::tempdir()?);
    let mut table = Table::new(["GPU", "clang 23's header", "ours", "Added", "Target"]);
    for (bitcode, flags) in VENDORS {
        let [theirs, mut ours] = [(); 2].map(|()| {
            let mut command = clang.command();
            command
                .args(flags)
                .args(["-O2", "-nogpulib", "-nostdlibinc"]);
            command.arg(sources::kernels().join("one_line.c"));
            command.arg("-o").arg(folder.path().join("out"));
            command
        });
        ours.arg("-I").arg(tree.join("include"));
        ours.arg("-I").arg(tree.join("include/gpuintrin_rs/compat"));
        ours.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
        ours.arg(tree.join("lib/gpuintrin-rs").join(bitcode));
        let mut sides = [theirs, ours].map(|command| (command, Vec::new()));
        for _ in 0..RUNS {
            for (command, times) in &mut sides {
                times.push(cpu_milliseconds(command)?);
            }
        }
        let [theirs, ours] = sides.map(|(_, times)| Timing::of(times));
        let added = ours.median / theirs.median - 1.0;
        let show = |t: Timing| format!("{:.1} ms, spread {:.0}%", t.median, t.spread * 100.0);
        let verdict = if added <= MOST_ADDED {
            "met"
        } else {
            "**missed**"
        };
        table.push([
            flags[0].into(),
            show(theirs),
            show(ours),
            format!("{:+.0}%", added * 100.0),
            verdict.into(),
        ]);
    }
    Ok(table)
}

/// User and system time, which other work on the machine disturbs less than the wall clock.
fn cpu_milliseconds(command: &mut Command) -> Result<f64> {
    let before = children_milliseconds()?;
    process::run(command)?;
    Ok(children_milliseconds()? - before)
}

fn children_milliseconds() -> Result<f64> {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: the result goes to a local.
    let status = unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) };
    ensure!(status == 0, io::Error::last_os_error());
    // SAFETY: the call succeeded, so it filled the struct.
    let usage = unsafe { usage.assume_init() };
    let milliseconds = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    Ok(milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime))
}
