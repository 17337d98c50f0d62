//! Instruction counts on AMDGPU, from the interpreter.

mod limits;
pub mod rows;
#[cfg(test)]
mod tests;

use crate::case::{Case, Mask, POISON, Scope, mismatch};
use crate::sheet::{Benchmark, Cell, Sheet};
use crate::side::{self, BUILTINS, OURS, ROCPRIM, Side};
use anyhow::{Context, Result};
use cargo_gpuintrin::{process, toolchain::Clang};
use fastrand::Rng;
use gpuintrin_harness::{
    AMD_TARGETS, Arg, Device, Launch, Program, Target, remedies::DUAL_ISSUE, toolkit,
};
use gpuintrin_model::Function::*;
use gpuintrin_model::{Call, Lane, Op, Route, Span, Team, Type};
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::fmt;

/// The places of a cell's figures. Executed instructions and LDS operations are those of one wave.
const EXECUTED: usize = 0;
const COMPILED: usize = 1;
const LDS: usize = 2;
/// In the trial that took fewest. The other figures are from the one that took most.
const LEAST_EXECUTED: usize = 3;

pub const COUNTS: Benchmark = Benchmark {
    name: "amdgpu",
    rows: || {
        Counted::all()
            .iter()
            .map(|it| (it.to_string(), it.1.kind()))
            .collect()
    },
    costs: &["Executed", "Compiled"],
    decimals: 0,
    shown: &[&[
        "gfx942/tile_add_f32/8",
        "gfx942/tile_prefix_scan_add_f32/32",
        "gfx942/tile_reduce_with/welford/32",
        "gfx942/block_reduce_add_f32/256/assumed",
        "gfx942/block_scan_add_f32/256/assumed",
        "gfx942/block_reduce_add_f32/256",
        "gfx942/lane_add_u32/direct",
        "gfx942/lane_add_f64/direct",
        "gfx942/lane_add_u32/runtime",
        "gfx942/lane_add_u32/groups",
        "gfx1100/tile_add_f32/8",
        "gfx1100/tile_prefix_scan_add_f32/32",
        "gfx1100/block_reduce_add_f32/256/assumed",
        "gfx1100/block_reduce_add_f32/256",
        "gfx1100/lane_add_u32/direct",
        "gfx1100/lane_add_f64/direct",
    ]],
    targets: limits::all_scores,
};

/// It prints as `gfx942/lane_add_u32/direct`, or with `gfx1100-wave64` in a wave size that is not the default.
#[derive(Clone, Copy, PartialEq)]
struct Counted(Target, Case);

impl Counted {
    fn all() -> Vec<Self> {
        let mut wave_calls = Call::basic(Team::Wave);
        wave_calls.retain(|call| call.value_type().is_some() || call.function == IsFirstInLane);
        let mut all = Vec::new();
        for target in AMD_TARGETS {
            let mut cases = Vec::new();
            for mask in [
                Mask::Full,
                Mask::Direct,
                Mask::Short,
                Mask::Runtime,
                Mask::Groups,
            ] {
                cases.extend(
                    wave_calls
                        .iter()
                        .map(|&call| Case::new(call, Scope::Wave(mask))),
                );
            }
            cases.extend(Case::of_tiles(&Vec::from_iter(
                (2..=target.wave_size.ilog2()).map(|level| 1 << level),
            )));
            let tile = Scope::Tile(32);
            cases.extend(
                [Type::U32, Type::F32]
                    .map(|ty| [ArgMax(ty), Sort(ty)])
                    .concat()
                    .into_iter()
                    .map(|it| Case::new(Team::Tile.call(it), tile)),
            );
            cases.push(Case {
                count: 8,
                ..Case::new(Call::named("tile_batch_add_f32"), tile)
            });
            for threads in [target.wave_size, 180, 256, 1024] {
                let scope = Scope::Block {
                    threads,
                    is_assumed: false,
                };
                cases.extend(
                    Call::basic(Team::Block)
                        .into_iter()
                        .map(|call| Case::new(call, scope)),
                );
            }
            cases.extend(Case::of_blocks(true));
            all.extend(cases.into_iter().map(|case| Self(target, case)));
        }
        all
    }

    /// The line of its kernel, unless `side` lacks the function or cannot take such a mask.
    fn source_line(self, side: Side) -> Option<String> {
        let Self(Target { wave_size, .. }, case) = self;
        let is_whole_wave =
            [Scope::Wave(Mask::Direct), Scope::Tile(wave_size)].contains(&case.scope);
        let mut attributes = String::new();
        let call = match (side, case.scope, case.call.function) {
            (BUILTINS, _, Fold(Span::Whole, op, ty)) if is_whole_wave => builtin(op, ty),
            (BUILTINS, ..) => return None,
            // HIP has only each GPU's default wave size.
            (ROCPRIM, ..) if wave_size != self.0.wave_sizes()[0] => return None,
            (ROCPRIM, Scope::Wave(_), _) if !is_whole_wave => return None,
            (ROCPRIM, _, Shuffle(Route::Idx, _)) => "rocprim::warp_shuffle(x, lanes[t])".into(),
            (ROCPRIM, _, Shuffle(route @ (Route::Up | Route::Down | Route::Xor), _)) => {
                format!("rocprim::warp_shuffle_{route:?}(x, 1)").to_lowercase()
            }
            (ROCPRIM, scope, Fold(..) | With(..)) => {
                if let Scope::Block { threads, .. } = scope {
                    attributes = format!("amdgpu_flat_work_group_size({threads}, {threads})");
                }
                case.in_cpp(wave_size, "")?
            }
            (ROCPRIM, ..) => return None,
            _ => case.in_c(side.spelling(case.call)?),
        };
        let output = if self.has_wide_result() { "wide" } else { "o" };
        Some(format!(
            "COUNT({}, __attribute__(({attributes})), {}, {output}, ({call}))",
            case.kernel(),
            case.c_type()
        ))
    }

    /// Whether the result is a lane mask or a truth, which goes to an array of its own.
    fn has_wide_result(self) -> bool {
        matches!(
            self.1.call.function,
            MatchAny(_) | MatchAll(_) | IsFirstInLane
        )
    }

    fn count(self, program: &Program) -> Result<Cell> {
        let (Self(target, case), name) = (self, self.1.kernel());
        let trials = match (case.scope, case.call.function) {
            (_, MatchAny(_) | MatchAll(_)) => 9,
            (Scope::Wave(Mask::Groups), _) => 3,
            _ => 1,
        };
        // The same data every time, so that the counts repeat.
        let (rng, size) = (&mut Rng::with_seed(0), case.fields()[0].bits() as usize / 8);
        let (mut figures, mut wrong) = ([0.0, 0.0, 0.0, f64::INFINITY], None);
        for trial in 0..trials {
            let lanes = case.inputs(rng, target.wave_size, trial);
            let words = lanes.iter().flat_map(|lane| &lane.record);
            let mut values =
                Vec::from_iter(words.flat_map(|word| word.to_le_bytes().into_iter().take(size)));
            let (masks, sources): (Vec<_>, Vec<_>) =
                lanes.iter().map(|&Lane { mask, n, .. }| (mask, n)).unzip();
            let mut outputs = vec![u64::from(POISON); lanes.len()];
            let (o, wide) = (Arg::output(&mut values), Arg::output(&mut outputs));
            let arguments = &mut [
                o,
                Arg::value(masks[0]),
                Arg::input(&masks),
                Arg::input(&sources),
                wide,
            ];
            let counts = program.run(&name, Launch::linear(1, lanes.len() as u32), arguments)?;
            let counts = counts.context("only the interpreter counts")?;
            if !self.has_wide_result() {
                let number =
                    |bytes: &[u8]| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
                outputs = values.chunks(size).map(number).collect();
            }
            wrong = wrong.or(mismatch(&case.expected(target.into(), &lanes), &outputs));
            let [executed, lds] =
                [counts.instructions, counts.lds].map(|it| it.div_ceil(counts.waves) as f64);
            figures[EXECUTED] = executed.max(figures[EXECUTED]);
            figures[LEAST_EXECUTED] = executed.min(figures[LEAST_EXECUTED]);
            figures[LDS] = lds.max(figures[LDS]);
        }
        let kernel = program.kernel(&name)?;
        figures[COMPILED] = kernel.assembly().len() as f64;
        let detail = format!(
            " {} LDS, {}+{} registers",
            figures[LDS],
            kernel.vgprs(),
            kernel.sgprs()
        );
        Ok(Cell {
            figures: figures.into(),
            spread: 0.0,
            detail,
            wrong,
        })
    }
}

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.wave_size == self.0.wave_sizes()[0] {
            true => write!(f, "{}/{}", self.0.gpu, self.1),
            false => write!(f, "{}/{}", self.0, self.1),
        }
    }
}

fn builtin(op: Op, ty: Type) -> String {
    const BY_DPP: u32 = 2;
    let name = match op {
        Op::And | Op::Or | Op::Xor => format!("{op}_b{}", ty.bits()),
        _ if ty.is_float() => format!("f{op}_{ty}").replace("num", ""),
        _ => format!("{op}_{ty}"),
    };
    format!("__builtin_amdgcn_wave_reduce_{name}(x, {BY_DPP})")
}

/// Fills in a column of `sheet` for each of `sides`.
pub fn count(sheet: &mut Sheet, sides: &[Side]) -> Result<()> {
    sheet.setting =
        "Each cell is instructions executed by one wave / instructions compiled.".into();
    let rows = sheet.among(Counted::all());
    let by_target = rows.chunk_by(|a, b| a.1.0 == b.1.0);
    let jobs =
        Vec::from_iter(by_target.flat_map(|rows| sides.iter().map(move |&side| (rows, side))));
    let progress = ProgressBar::new(jobs.len() as u64);
    let column = |&(rows, side): &(&[(usize, Counted)], Side)| -> Result<Vec<_>> {
        let with_line =
            |&(index, row): &(usize, Counted)| Some(((index, row), row.source_line(side)?));
        let (target, (rows, lines)): (_, (Vec<_>, Vec<_>)) =
            (rows[0].1.0, rows.iter().filter_map(with_line).unzip());
        progress.inc(1);
        if lines.is_empty() {
            return Ok(Vec::new());
        }
        let header = if side == ROCPRIM {
            "count_rocprim.hpp"
        } else {
            "count_gpuintrin.h"
        };
        let program = load(side, target, header, &lines)
            .with_context(|| format!("in {} for {target}", side.name))?;
        rows.into_iter()
            .map(|(index, row)| Ok((index, side.name, row.count(&program)?)))
            .collect()
    };
    let columns: Result<Vec<_>> = jobs.par_iter().with_max_len(1).map(column).collect();
    progress.finish_and_clear();
    for (index, side, cell) in columns?.into_iter().flatten() {
        sheet.rows[index].cells.insert(side.into(), cell);
    }
    Ok(())
}

/// Compiles `lines` of kernels, and loads them into the interpreter.
fn load(side: Side, target: Target, header: &str, lines: &[String]) -> Result<Program> {
    if side != ROCPRIM {
        let source = side::source("counts.c", header, lines)?;
        return Device::Interpreter.build(&side.compile(&source, target));
    }
    let (Target { gpu, wave_size }, output) = (target, tempfile::NamedTempFile::new()?);
    let mut clang = Clang::find(OURS.clang)?.command();
    clang.args(["-O2", "--cuda-device-only", "--no-gpu-bundle-output"]);
    clang
        .args(["-nogpulib", "-D__HIP_PLATFORM_AMD__"])
        .args(DUAL_ISSUE.flags);
    clang.arg(format!("--offload-arch={gpu}"));
    clang.arg(format!("-D__AMDGCN_WAVEFRONT_SIZE={wave_size}"));
    clang
        .arg("-isystem")
        .arg(toolkit::ROCPRIM.installed()?.join("usr/include"));
    clang.arg("-I").arg(side::kernels());
    clang.arg(side::source("counts.hip", header, lines)?);
    process::run(clang.arg("-o").arg(output.path()))?;
    Device::Interpreter.load(output.path())
}
