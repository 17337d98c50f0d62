//! The same kernels and cases on clang's own header, compared wherever its answer is right.

use crate::names;
use crate::support::{GFX942, Tests, Tier::QuickOn, amd, has_split_permute};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::suite::probe::{Mask, Probe, Source};
use gpuintrin_c_tests::suite::{Kernel, Module, Toolchain, basics, comparisons, plan};
use gpuintrin_harness::{Device, Failures, Target, Vendor};
use gpuintrin_model::{
    self as model, Expected, Function, Lane, Op, Role, Span, Team, Type, lanes_of, lanes_with,
    low_bits,
};

pub fn register(tests: &mut Tests) {
    for (clang, shards) in [(22, 2), (23, 5)] {
        let mut tests = tests.on(QuickOn(&[GFX942]), &amd(&[Toolchain::clangs_own(clang)]));
        tests.all(named![basics_agree]);
        let test = move |target, _| wave_functions_agree(target, clang, shards);
        tests.add("wave_functions_agree", test);
    }
}

/// These checks allow one result only, so headers that pass them agree.
fn basics_agree(target: Target, toolchain: Toolchain) -> Result<()> {
    let mut module = Module::new("basics", target, toolchain).with(basics::add_basics);
    if plan::shard_index(target).is_multiple_of(5) {
        comparisons::add_to(&mut module);
    }
    module.passes()
}

/// Each target takes one of `shards` of the probes that clang's header can compile.
pub fn wave_functions_agree(target: Target, clang: u32, shards: usize) -> Result<()> {
    let (peer, known) = (Peer { clang, target }, names::clangs(clang)?.functions);
    let mut modules = [Toolchain::DEFAULT, Toolchain::clangs_own(clang)]
        .map(|it| Module::new("parity", target, it));
    for part in plan::waves::ALL {
        let mut probes = part.module(target, Toolchain::DEFAULT).probes;
        probes.retain(|(_, it)| {
            known.contains_key(&format!("__gpu_{}", it.steps[0].call.name()))
                && peer.can_be_right(it)
        });
        for (_, (_, probe)) in plan::shard(probes, shards, plan::shard_index(target)) {
            modules
                .iter_mut()
                .for_each(|module| _ = module.add_kernel(&probe));
        }
    }
    let (device, [ours, theirs]) = (Device::for_target(target), &modules);
    let (programs, mut compared) = ([ours.load()?, theirs.load()?], 0);
    Failures::among(ours.probes.iter().map(|(name, probe)| {
        let [ours, theirs] =
            [0, 1].map(|side| modules[side].kernel(&device, &programs[side], name));
        let lanes = peer
            .compare(probe, &ours, &theirs)
            .with_context(|| theirs.to_string());
        lanes.map(|lanes| compared += usize::from(lanes > 0))
    }))?;
    let kernels = ours.probes.len();
    ensure!(
        4 * compared > 3 * kernels,
        "only {compared} of {kernels} kernels had anything to compare"
    );
    Ok(())
}

/// One version of clang's header on one target.
struct Peer {
    clang: u32,
    target: Target,
}

impl Peer {
    /// Gives the number of lanes that were compared.
    fn compare(&self, probe: &Probe, ours: &Kernel, theirs: &Kernel) -> Result<usize> {
        let (mut compared, wave_size) = (0, self.target.wave_size as usize);
        for mut trial in probe.trials(ours, &mut ours.rng()) {
            let waves = trial.blocks().flat_map(|it| {
                it.clone()
                    .step_by(wave_size)
                    .map(move |first| first..it.end.min(first + wave_size))
            });
            let waves = Vec::from_iter(waves);
            // Clang's loops may never end on the masks that it does not support.
            for layer in trial
                .layers
                .iter_mut()
                .filter(|_| probe.mask == Mask::Memory)
            {
                for wave in &waves {
                    let callers = lanes_with(&layer.lanes[wave.clone()], Role::Calls);
                    layer.lanes[wave.clone()]
                        .iter_mut()
                        .for_each(|lane| lane.mask = callers);
                }
            }
            let outputs = [
                probe.launch(ours, &mut trial)?,
                probe.launch(theirs, &mut trial)?,
            ];
            for (index, layer) in trial.layers.iter().enumerate() {
                let mut expected = probe.expected(ours.machine(), &trial, layer);
                probe
                    .compare(&trial, &outputs[0], index, &expected)
                    .context("ours differs from the model")?;
                for wave in &waves {
                    let right = self.lanes_that_are_right(probe, &layer.lanes[wave.clone()]);
                    for (id, expected) in expected[0][wave.clone()].iter_mut().enumerate() {
                        if right >> id & 1 == 0
                            || self.loses(probe.steps[0].call.function, *expected)
                        {
                            *expected = Expected::Unspecified;
                        }
                    }
                }
                // Where the contract allows one result, both have it. Otherwise both have an allowed one.
                compared += probe
                    .compare(&trial, &outputs[1], index, &expected)
                    .context("clang's differs from ours and the model")?;
            }
        }
        Ok(compared)
    }

    fn can_be_right(&self, probe: &Probe) -> bool {
        match probe.steps[0].call.function {
            // These take and return uint32_t.
            Function::Fold(Span::Prefix, _, ty) if self.clang == 22 && ty != Type::U32 => false,
            Function::Fold(..) if self.clang == 22 => !has_split_permute(self.target),
            // The loop waits for named lanes that are not running.
            Function::MatchAny(_) if self.clang == 23 => {
                probe.mask != Mask::AllOnes && !has_split_permute(self.target)
            }
            _ => true,
        }
    }

    /// The lanes for which clang's algorithm is sound, given one group.
    fn lanes_that_are_right(&self, probe: &Probe, wave: &[Lane]) -> u64 {
        let wave_size = self.target.wave_size;
        let callers = lanes_with(wave, Role::Calls);
        let Some(first) = lanes_of(callers).next() else {
            return 0;
        };
        // For SPIR-V it takes a short wave's lanes for the wave size.
        if self.target.vendor() == Vendor::Spirv && wave.len() < wave_size as usize {
            return 0;
        }
        let exact_mask = wave[first].mask == callers;
        let full = callers == low_bits(wave_size);
        let contiguous = (callers >> first).trailing_ones() == callers.count_ones();
        let reachable = !has_split_permute(self.target) || callers >> 32 == 0 || first >= 32;
        let sound = match probe.steps[0].call.function {
            Function::Shuffle(..) => {
                let is_right = |&id: &usize| {
                    let Lane { n, width, .. } = wave[id];
                    let source = id as u32 & !(width - 1) | n;
                    let same_half = source / 32 == id as u32 / 32;
                    n < width
                        && width <= wave_size
                        && (same_half || !has_split_permute(self.target))
                };
                return lanes_of(callers)
                    .filter(is_right)
                    .fold(0, |lanes, id| lanes | 1 << id);
            }
            // It counts on reading 0 from idle lanes, which the optimiser drops for a uniform value.
            Function::Fold(_, _, ty)
                if self.clang == 22 && matches!(probe.steps[0].value, Source::Memory) =>
            {
                full || exact_mask && (contiguous || ty == Type::U32 && wave_size == 32)
            }
            Function::Fold(..) if self.clang == 22 => full,
            Function::Fold(..) => exact_mask && reachable,
            Function::MatchAll(_) if self.clang == 23 => exact_mask && reachable,
            Function::FirstLaneId | Function::IsFirstInLane => exact_mask || first == 0,
            _ => true,
        };
        let sound = sound && self.order_is_free(probe.steps[0].call.function, wave, callers);
        if sound { callers } else { 0 }
    }

    /// Clang may add floats in another order than the pairwise tree, which is no bug.
    fn order_is_free(&self, function: Function, wave: &[Lane], callers: u64) -> bool {
        let Function::Fold(Span::Whole, Op::Add, ty) = function else {
            return true;
        };
        let suffix_sum = Team::Wave.call(Function::Fold(Span::Suffix, Op::Add, ty));
        let in_any_order = model::results(suffix_sum, self.target.into(), wave).swap_remove(0);
        matches!(
            in_any_order[callers.trailing_zeros() as usize],
            Expected::Bits(_) | Expected::AnyNan(_)
        )
    }

    /// Clang's identities are +0.0 and infinity, which replace these results.
    fn loses(&self, function: Function, expected: Expected) -> bool {
        match function {
            Function::Fold(_, Op::Add, ty) => {
                ty.is_float() && expected == Expected::Bits(ty.sign_bit())
            }
            Function::Fold(..) => matches!(expected, Expected::AnyNan(_)),
            _ => false,
        }
    }
}
