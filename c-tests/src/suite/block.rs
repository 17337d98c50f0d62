//! Kernels that call block collectives, stamped from `kernels/block.h`, and their check.

use super::grid;
use super::{Kernel, Module};
use crate::api::{BlockFunction, Type};
use crate::{model, values};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};

/// A C expression that calls `function` and gives the bits of its result.
pub fn call(function: BlockFunction, value_bits: &str) -> String {
    let name = function.name();
    match function.value_type() {
        Some(ty) => format!("bits_of_{ty}(__gpu_{name}(as_{ty}({value_bits})))"),
        None => format!("__gpu_{name}({value_bits} != 0)"),
    }
}

/// A kernel that makes these calls back to back, in a loop.
pub struct Sequence {
    pub name: String,
    pub functions: Vec<BlockFunction>,
    /// One-dimensional block sizes to try, besides a few shapes of every kind.
    pub sizes: Vec<u32>,
}

impl Sequence {
    pub fn of(function: BlockFunction, sizes: Vec<u32>) -> Self {
        Self {
            name: function.name(),
            functions: vec![function],
            sizes,
        }
    }

    /// Adds the kernel and its check.
    pub fn add_to(self, module: &mut Module) {
        self.add_kernel(module);
        module.add_check(&self.name.clone(), move |kernel| self.verify(kernel));
    }

    pub fn add_kernel(&self, module: &mut Module) {
        let steps: String = self
            .functions
            .iter()
            .map(|&function| format!("\n  STEP({})", call(function, "value")))
            .collect();
        module.add_source(include_str!("../../kernels/block.h"));
        module.add_source(&format!("BLOCK({}, {steps})", self.name));
    }

    fn verify(&self, kernel: &Kernel) -> Result<()> {
        let rng = &mut kernel.rng();
        let wave = kernel.machine().wave_size;
        let (x, y) = (rng.u32(1..=12), rng.u32(2..=9));
        let mut shapes = vec![
            Launch::linear(3, 1),
            Launch::linear(3, wave),
            Launch::linear(3, wave + 1),
            Launch::blocks([1, 2, 1], [rng.u32(1..=32), rng.u32(2..=16), 1]),
            Launch::blocks([1, 1, 2], [x, y, rng.u32(2..=4)]),
            Launch::blocks(
                [1, 1, 1],
                values::pick(rng, &[[1024, 1, 1], [32, 32, 1], [4, 4, 64], [1, 1024, 1]]),
            ),
        ];
        if kernel.interpreted {
            shapes.push(values::pick(rng, &grid::PARTIAL[..3]));
            shapes.push(values::pick(rng, &grid::PARTIAL[3..]));
        }
        let sweep = self.sizes.iter().map(|&size| (Launch::linear(1, size), 1));
        for (grid, rounds) in shapes.into_iter().map(|grid| (grid, 3)).chain(sweep) {
            self.try_grid(kernel, rng, grid, rounds)
                .with_context(|| format!("{grid:?}"))?;
        }
        Ok(())
    }

    fn try_grid(&self, kernel: &Kernel, rng: &mut Rng, grid: Launch, rounds: usize) -> Result<()> {
        let calls = self.functions.repeat(rounds);
        let blocks: Vec<_> = grid::blocks(grid).collect();
        let mut inputs = vec![0; calls.len() * grid::slots(grid)];
        let mut expected = Vec::new();
        for (layer, &function) in calls.iter().enumerate() {
            for block in &blocks {
                let values = values::for_block(rng, function, block.threads.len());
                for (flat_id, result) in model::block_results(function, &values)
                    .into_iter()
                    .enumerate()
                {
                    let slot = layer * grid::slots(grid) + block.threads[flat_id].0;
                    inputs[slot] = values[flat_id];
                    expected.push((slot, block.id, flat_id, result));
                }
            }
        }

        let reversed = rng.bool();
        let results = self.launch(kernel, grid, &inputs, reversed)?;
        for &(slot, block, flat_id, expected) in &expected {
            let (layer, got) = (slot / grid::slots(grid), results[slot]);
            ensure!(
                expected.allows(got),
                "call {layer}, __gpu_{}: thread {flat_id} of block {block:?} passed {:#x} and got {got:#x}, \
                 expected {expected} (waves reversed: {reversed})",
                calls[layer].name(),
                inputs[slot],
            );
        }

        // The model allows float scans some error, but it must be the same error on every run.
        let float_scan =
            |function| matches!(function, &BlockFunction::ScanAdd(Type::F32 | Type::F64));
        if calls.iter().any(float_scan) {
            let again = self.launch(kernel, grid, &inputs, !reversed)?;
            super::same(&again, &results).context("a second run differs from the first")?;
        }
        Ok(())
    }

    /// `inputs` holds a layer of `grid::slots(grid)` values for each call to be made.
    pub(super) fn launch(
        &self,
        kernel: &Kernel,
        grid: Launch,
        inputs: &[u64],
        reversed: bool,
    ) -> Result<Vec<u64>> {
        let mut results = vec![0xBAD_u64; inputs.len()];
        let rounds = inputs.len() / grid::slots(grid) / self.functions.len();
        kernel.run(
            grid.last_wave_first(reversed),
            &mut [
                Arg::input(inputs),
                Arg::output(&mut results),
                Arg::value(grid::slots(grid) as u32),
                Arg::value(rounds as u32),
            ],
        )?;
        Ok(results)
    }
}
