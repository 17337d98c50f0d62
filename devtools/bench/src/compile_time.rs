//! What the header and the bitcode add to the compile time of a one-line kernel.

use crate::sheet::{Benchmark, Score, Sheet};
use crate::side::{CLANG_22, CLANG_23, OURS, Side, kernels};
use anyhow::{Context, Result, ensure};
use gpuintrin_harness::{Target, library};
use gpuintrin_model::Call;
use std::{io, mem::MaybeUninit};

const RUNS: u32 = 41;
const PEER: &str = "clang's header";

pub const COMPILE_TIME: Benchmark = Benchmark {
    name: "compile-time",
    rows: || {
        cases()
            .map(|(name, ..)| (name, "Compile time".into()))
            .collect()
    },
    costs: &["Time"],
    decimals: 1,
    shown: &[],
    targets: |sheet| {
        let figures = sheet.rows.iter().filter_map(|row| {
            Some((
                row.name.clone(),
                row.figure(OURS.name, 0)?,
                1.2 * row.best_peer(0)?,
            ))
        });
        vec![Score(
            "Compiling takes at most 1.2 times as long".into(),
            figures.collect(),
        )]
    },
};

fn cases() -> impl Iterator<Item = (String, Side, Target)> {
    let targets = [Target::new("gfx942", 64), Target::new("sm_90", 32)];
    let on_each =
        move |peer: Side| targets.map(|it| (format!("compile/{}/{}", peer.name, it.gpu), peer, it));
    [CLANG_22, CLANG_23].into_iter().flat_map(on_each)
}

/// No other thread of this program may run a command meanwhile.
pub fn measure(sheet: &mut Sheet) -> Result<()> {
    library()?;
    sheet.setting = format!("Each cell is milliseconds, as the median of {RUNS} alternating runs.");
    let (source, folder) = (kernels().join("one_line.c"), tempfile::tempdir()?);
    for row in &mut sheet.rows {
        let (_, peer, target) = cases().find(|it| it.0 == row.name).context("no such row")?;
        let sum = peer
            .spelling(Call::named("lane_add_u32"))
            .context("every header has a sum")?;
        let define = format!("-DSUM=__gpu_{}", sum.name());
        let flags = [&*define, if target.is_amd() { "-c" } else { "-S" }];
        let compilers =
            [OURS.under(peer.clang), peer].map(|side| side.compile(&source, target).flags(flags));
        row.time(
            vec![(OURS.name, "", None), (PEER, "", None)],
            RUNS,
            |index| {
                let before = children_milliseconds()?;
                compilers[index].run_into(&folder.path().join("out"))?;
                Ok(vec![children_milliseconds()? - before])
            },
        )?;
    }
    Ok(())
}

/// User and system time, which other work on the machine disturbs less than the wall clock.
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
