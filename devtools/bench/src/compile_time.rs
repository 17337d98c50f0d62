//! What the library adds to the compile time of a small kernel.

use crate::sheet::{BASELINE, Benchmark, Row, Score, Sheet};
use crate::side::{CLANG_22, CLANG_23, OURS, OURS_AS_HIP, Side, kernels};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_harness::{Cuda, Target, flags, library, toolkit};
use gpuintrin_model::Call;
use std::path::Path;
use std::{fmt, io, mem::MaybeUninit};

const CLANGS_HEADER: &str = "clang's header";
const CUB: &str = "CUB";
const CUDA: Cuda = Cuda::V13_0;
const GFX942: Target = Target::new("gfx942", 64);

pub const COMPILE_TIME: Benchmark = Benchmark {
    name: "compile-time",
    rows: || Vec::from_iter(Case::all().map(|it| (it.to_string(), "Compile time".into()))),
    costs: &["Time"],
    decimals: 0,
    shown: &[],
    targets: |sheet| {
        let score = |name: &str, limit: fn(&Row) -> Option<f64>| {
            let figures =
                |row: &Row| Some((row.name.clone(), row.figure(OURS.name, 0)?, limit(row)?));
            Score(name.into(), sheet.rows.iter().filter_map(figures).collect())
        };
        vec![
            score("At most 1.2 times clang's header", |row| {
                Some(1.2 * row.figure(CLANGS_HEADER, 0)?)
            }),
            score("At most a third of CUB", |row| {
                Some(row.figure(CUB, 0)? / 3.0)
            }),
            score("Adds at most 0.3 s, or 0.5 s to HIP", |row| {
                Some(
                    row.figure(BASELINE, 0)?
                        + if row.name.contains("hip") {
                            500.0
                        } else {
                            300.0
                        },
                )
            }),
        ]
    },
};

#[derive(Clone, Copy)]
enum Case {
    /// C with the bitcode, beside this peer's header.
    Bitcode(Side, Target),
    Hip(Target),
    Nvcc,
    Nvrtc,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bitcode(peer, target) => write!(f, "compile/{}/{}", peer.name, target.gpu),
            Self::Hip(target) => write!(f, "compile/hip/{}", target.gpu),
            Self::Nvcc => write!(f, "compile/nvcc-{CUDA}/sm_90"),
            Self::Nvrtc => write!(f, "compile/nvrtc-{CUDA}/sm_90"),
        }
    }
}

impl Case {
    fn all() -> impl Iterator<Item = Self> {
        let on_each = |peer| [GFX942, Target::new("sm_90", 32)].map(|it| Self::Bitcode(peer, it));
        let as_hip = [GFX942, Target::new("gfx1100", 32)].map(Self::Hip);
        let with_bitcode = [CLANG_22, CLANG_23].into_iter().flat_map(on_each);
        [Self::Nvcc, Self::Nvrtc]
            .into_iter()
            .chain(as_hip)
            .chain(with_bitcode)
    }

    /// Its columns, and how often each runs.
    fn columns(self) -> (&'static [&'static str], u32) {
        match self {
            Self::Bitcode(..) => (&[OURS.name, CLANGS_HEADER], 41),
            Self::Hip(_) => (&[OURS.name, BASELINE], 9),
            Self::Nvcc | Self::Nvrtc => (&[OURS.name, BASELINE, CUB], 9),
        }
    }

    fn compile(self, column: &str, output: &Path) -> Result<()> {
        let (source, define) = (
            kernels().join("small.cu"),
            format!("-DON_{}", column.to_uppercase()),
        );
        let mut command = match self {
            Self::Bitcode(peer, target) => {
                let sum = peer
                    .spelling(Call::named("lane_add_u32"))
                    .context("every header has a sum")?;
                let flags = [
                    &*format!("-DSUM=__gpu_{}", sum.name()),
                    if target.is_amd() { "-c" } else { "-S" },
                ];
                let side = if column == OURS.name {
                    OURS.under(peer.clang)
                } else {
                    peer
                };
                return side
                    .compile(&kernels().join("one_line.c"), target)
                    .flags(flags)
                    .run_into(output);
            }
            Self::Hip(target) => {
                return OURS_AS_HIP
                    .compile(&source, target)
                    .flags([&define, "-S"])
                    .run_into(output);
            }
            Self::Nvcc => CUDA.nvcc()?,
            Self::Nvrtc => CUDA.nvrtc()?,
        };
        command.arg(source).args(
            matches!(self, Self::Nvcc)
                .then_some(["-c", "-o"])
                .iter()
                .flatten(),
        );
        command.arg(output).args(["-arch=sm_90", &define]);
        for folder in [
            library()?.join(flags::INCLUDE),
            toolkit::CUB.installed()?.join("include"),
            CUDA.include()?,
        ] {
            command.arg("-I").arg(folder);
        }
        process::run(&mut command).map(drop)
    }
}

/// No other thread of this program may run a command meanwhile.
pub fn measure(sheet: &mut Sheet) -> Result<()> {
    library()?;
    sheet.setting = "Each cell is milliseconds, as the median of alternating runs.".into();
    let folder = tempfile::tempdir()?;
    for (index, case) in sheet.among(Case::all().collect()) {
        let (columns, runs) = case.columns();
        sheet.rows[index].time(
            columns.iter().map(|&it| (it, "", None)).collect(),
            runs,
            |index| {
                let before = children_milliseconds()?;
                case.compile(columns[index], &folder.path().join("out"))?;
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
