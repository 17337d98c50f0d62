//! Block reductions in the kernel's own shared memory, which must give the bits of the usual ones.

use super::{Kernel, Module, rows};
use anyhow::{Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};
use gpuintrin_model::values::{self, Floats};
use gpuintrin_model::{Function::Fold, Lane, Op, Span, Team, Type, results};

/// Adds a kernel that makes each of these reductions in turn. `assumed` is its number of waves.
pub fn add_to(module: &mut Module, folds: &[(Op, Type)], assumed: Option<u32>) {
    let name = format!("reduce_in_{}", module.kernels().count());
    let (folds, wave) = (folds.to_vec(), module.target.wave_size);
    let assume = |waves| format!("__gpu_assume_block_size({}, 1, 1);", waves * wave);
    let call =
        |(turn, (op, ty)): (usize, &(Op, Type))| format!("\n  REDUCE_IN({turn}, {op}, {ty})");
    module.add_source(rows::MACROS);
    module.add_source(&format!(
        "__gpu_kernel void {name}(u64 *values, u32 *damage) {{\n  {}values += slot_1d();{}\n}}",
        assumed.map(assume).unwrap_or_default(),
        String::from_iter(folds.iter().enumerate().map(call))
    ));
    module.add_check(&name, move |kernel| {
        let (rng, most) = (&mut kernel.rng(), 1024 / wave);
        let sizes =
            [1, 2, 3, 4, rng.u32(5..most), most].map(|waves| assumed.unwrap_or(waves) * wave);
        sizes
            .into_iter()
            .try_for_each(|threads| verify(kernel, rng, &folds, threads))
    });
}

fn verify(kernel: &Kernel, rng: &mut Rng, folds: &[(Op, Type)], threads: u32) -> Result<()> {
    let (mut words, mut expected, mut damage) = (Vec::new(), Vec::new(), [0_u32]);
    for &(op, ty) in folds {
        let call = Team::Block.call(Fold(Span::Whole, op, ty));
        let mut block = vec![Lane::default(); threads as usize];
        values::fill(rng, call, &[ty], Floats::Awkward, &mut block);
        words.extend(block.iter().map(|lane| lane.record[0]));
        expected.append(&mut results(call, kernel.machine(), &block)[0]);
    }
    let launch = Launch::linear(1, threads).last_wave_first(rng.bool());
    kernel.run(
        launch,
        &mut [Arg::output(&mut words), Arg::output(&mut damage)],
    )?;
    ensure!(
        damage == [0],
        "the value after a scratch has changed in {launch:?}"
    );
    for (index, (got, expected)) in (0..).zip(words.into_iter().zip(expected)) {
        let (fold, thread) = (folds[(index / threads) as usize], index % threads);
        ensure!(
            expected.allows(got),
            "{fold:?} is {got:#x} in thread {thread} of {launch:?}, expected {expected}"
        );
    }
    Ok(())
}
