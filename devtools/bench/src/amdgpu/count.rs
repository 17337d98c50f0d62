//! Runs one kernel in the interpreter, checks it and counts its instructions.

use super::case::{Case, DISTANCE, Mask};
use crate::sheet::{Cell, Figures};
use crate::{check, work_model};
use anyhow::{Context, Result};
use fastrand::Rng;
use gpuintrin_c_tests::api::{Function, Route, lanes_of};
use gpuintrin_c_tests::model::{Expected, Lane, Machine};
use gpuintrin_harness::{Arg, Counts, Launch, Program, Vendor};
use serde::{Deserialize, Serialize};

/// The same data every time, so that the counts repeat.
const SEED: u64 = 0;

#[derive(Default, Serialize, Deserialize)]
pub struct Cost {
    pub compiled: u64,
    /// Per wave, in the trial that took most.
    pub executed: u64,
    /// Likewise, in the trial that took least.
    pub least_executed: u64,
    /// LDS operations executed, per wave.
    pub lds: u64,
    pub vgprs: u32,
    pub sgprs: u32,
}

impl Figures for Cost {
    fn costs(&self) -> Vec<f64> {
        vec![self.executed as f64, self.compiled as f64]
    }
}

pub fn measure(program: &Program, case: Case) -> Result<Cell<Cost>> {
    let name = case.kernel();
    let kernel = program.kernel(&name)?;
    let (mut executed, mut lds, mut wrong) = (Vec::new(), 0, None);
    for (lanes, expected) in trials(case, kernel.wave_size()) {
        let (outputs, counts) = run(program, &name, case, &lanes)?;
        executed.push(counts.instructions.div_ceil(counts.waves));
        lds = lds.max(counts.lds.div_ceil(counts.waves));
        wrong = wrong.or(check::mismatch(&expected, &outputs));
    }
    executed.sort();
    let figures = Cost {
        compiled: kernel.assembly().len() as u64,
        executed: executed[executed.len() - 1],
        least_executed: executed[0],
        lds,
        vgprs: kernel.vgprs(),
        sgprs: kernel.sgprs(),
    };
    Ok(Cell { figures, wrong })
}

/// What each thread passes, and what it must get. Each field of a value has an entry.
fn trials(case: Case, wave_size: u32) -> Vec<(Vec<Lane>, Vec<Expected>)> {
    let rng = &mut Rng::with_seed(SEED);
    let (function, mask) = match case {
        Case::Wave(function, mask) => (function, mask),
        Case::Work(work) => {
            let (values, expected) =
                work_model::sample(work, rng, work.scope().size().max(wave_size));
            let lanes = values.iter().map(|&value| check::lane(0, 1, value));
            return vec![(lanes.collect(), expected)];
        }
    };
    let machine = Machine {
        vendor: Vendor::Amd,
        wave_size,
    };
    let (size, half) = (wave_size as usize, wave_size as usize / 2);
    // Two halves, three interleaved groups, and pairs.
    let group_of: &[&dyn Fn(usize) -> usize] = match mask {
        Mask::Groups => &[&|id| id / half, &|id| id % 3, &|id| id % half],
        Mask::Direct | Mask::Runtime => &[&|_| 0],
    };
    let mut trials = Vec::new();
    for group_of in group_of {
        // How many different values a match meets.
        for distinct in [1, 2, 4] {
            let mut values = check::inputs(rng, case.value().field, size);
            if matches!(function, Function::MatchAny(_) | Function::MatchAll(_)) {
                values = (0..size).map(|_| values[0] ^ rng.u64(..distinct)).collect();
            }
            let lane = |(id, value)| {
                let members = (0..size).filter(|&other| group_of(other) == group_of(id));
                let group = members.fold(0, |group, other| group | 1 << other);
                let n = match function {
                    Function::Shuffle(Route::Idx, _) => {
                        let members: Vec<_> = lanes_of(group).collect();
                        members[rng.usize(..members.len())] as u32
                    }
                    _ => DISTANCE,
                };
                Lane {
                    n,
                    width: wave_size,
                    ..check::lane(id, group, value)
                }
            };
            let lanes: Vec<_> = values.into_iter().enumerate().map(lane).collect();
            let expected = check::expected(function, machine, &lanes);
            trials.push((lanes, expected));
        }
    }
    trials
}

/// Runs one block of `lanes`, and gives each one's result.
fn run(program: &Program, kernel: &str, case: Case, lanes: &[Lane]) -> Result<(Vec<u64>, Counts)> {
    let size = case.value().field.bits() as usize / 8;
    let bytes = |lane: &Lane| lane.value.to_le_bytes().into_iter().take(size);
    let mut values: Vec<u8> = lanes.iter().flat_map(bytes).collect();
    let masks: Vec<_> = lanes.iter().map(|lane| lane.mask).collect();
    let sources: Vec<_> = lanes.iter().map(|lane| lane.n).collect();
    let mut outputs = vec![u64::from(check::POISON); lanes.len()];
    let arguments = &mut [
        Arg::output(&mut values),
        Arg::value(masks[0]),
        Arg::input(&masks),
        Arg::input(&sources),
        Arg::output(&mut outputs),
    ];
    let launch = Launch::linear(1, (lanes.len() / case.value().fields) as u32);
    let counts = program.run(kernel, launch, arguments)?;
    if !case.has_wide_result() {
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        outputs = values.chunks(size).map(number).collect();
    }
    Ok((outputs, counts.context("only the interpreter counts")?))
}
