//! What the header and the bitcode add to the compile time of a one-line kernel.

use crate::samples::Timing;
use crate::sheet::{Cell, Sheet};
use crate::side::{OURS, Side};
use crate::sources;
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::api::{Function, Op, Span, Type};
use gpuintrin_harness::{Target, library};
use std::{io, mem::MaybeUninit};

pub const CLANGS_HEADER: &str = "clang's header";
pub const RUNS: usize = 41;
const TARGETS: [Target; 2] = [Target::new("gfx942", 64), Target::new("sm_90", 32)];

/// No other thread of this program may run a command meanwhile.
pub fn measure() -> Result<Sheet<Vec<Timing>>> {
    library()?;
    let (source, folder) = (sources::kernels().join("one_line.c"), tempfile::tempdir()?);
    let mut sheet = Sheet::default();
    for (peer, clang) in [(Side::Clang22, 22), (Side::Clang23, 23)] {
        let sum = peer.c_name(Function::Fold(Span::Whole, Op::Add, Type::U32));
        let sum = format!("-DSUM={}", sum.context("every header has a sum")?);
        for target in TARGETS {
            let flags = [&*sum, if target.is_amd() { "-c" } else { "-S" }];
            let mut sides = [(Side::Ours, OURS), (peer, CLANGS_HEADER)].map(|(side, name)| {
                let compile = side.compile(&source, target).clang(clang).flags(flags);
                (name, compile, Vec::new())
            });
            for _ in 0..RUNS {
                for (_, compile, times) in &mut sides {
                    let before = children_milliseconds()?;
                    compile.run_into(&folder.path().join("out"))?;
                    times.push(children_milliseconds()? - before);
                }
            }
            let cells = sides.map(|(name, _, times)| {
                let (figures, wrong) = (vec![Timing::of(times)], None);
                (name.into(), Cell { figures, wrong })
            });
            let row = format!("{}/{}", peer.name(), target.gpu);
            sheet.0.insert(row, cells.into());
        }
    }
    Ok(sheet)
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
