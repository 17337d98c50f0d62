//! Shuffles whose source is a formula in the lane id. LLVM 23 replaces the `ds_bpermute` of such a
//! formula by another instruction, which may reach other lanes than that would.

use super::{Module, same};
use gpuintrin_harness::{Arg, Launch};

type Formula = (&'static str, fn(u32) -> u32);

/// Each means the same in C.
macro_rules! formulas {
    ($lane:ident: $($formula:expr),*) => {
        [$((stringify!($formula), |$lane| $formula)),*]
    };
}

const FORMULAS: [Formula; 16] = formulas!(lane:
    lane ^ 1, lane ^ 16, lane ^ 32, lane ^ 48, lane ^ 63, lane ^ 96, lane + 1, lane + 32, lane + 64,
    lane | 3, lane | 32, lane & 31, lane & 48, 127 - lane, lane >> 1, (lane & 32) ^ 37
);

pub fn add_to(module: &mut Module) {
    let call = |(row, (formula, _)): (usize, &Formula)| {
        format!(
            "  v[64 * {row} + lane] = __gpu_shuffle_idx_u32(ALL_LANES, {formula}, x, __gpu_num_lanes());\n"
        )
    };
    module.add_source(&format!(
        "__gpu_kernel void computed_lanes(u32 *v) {{\n  u32 lane = __gpu_lane_id(), x = v[lane];\n{}}}",
        String::from_iter(FORMULAS.iter().enumerate().map(call))
    ));
    module.add_check("computed_lanes", |kernel| {
        let lanes = kernel.machine().wave_size;
        let mut values = Vec::from_iter(100..100 + 64 * FORMULAS.len() as u32);
        kernel.run(Launch::linear(1, lanes), &mut [Arg::output(&mut values)])?;
        FORMULAS
            .iter()
            .zip(values.chunks(64))
            .try_for_each(|(&(text, formula), got)| {
                let expected = Vec::from_iter((0..lanes).map(|lane| 100 + formula(lane) % lanes));
                same(&got[..lanes as usize], &expected).map_err(|error| error.context(text))
            })
    });
}
