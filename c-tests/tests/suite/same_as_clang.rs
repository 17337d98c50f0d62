//! The same kernels and cases on clang's own header, compared wherever its answer is right.

use crate::names;
use crate::support::{Failures, device, has_split_permute, load, load_once, passes};
use anyhow::{Context as _, Result, ensure};
use gpuintrin_c_tests::api::{Function, Op, Span, Type, lanes_of, low_bits};
use gpuintrin_c_tests::model::{self, Expected, Lane, Role, lanes_with};
use gpuintrin_c_tests::suite::plan::{self, Part};
use gpuintrin_c_tests::suite::probe::{MaskSource, Probe, ValueSource};
use gpuintrin_c_tests::suite::{self, Kernel, Module, Toolchain, basics, comparisons};
use gpuintrin_harness::{Target, Vendor};

on_amd_targets! {
    basics_agree_with_clang_22: |target| basics_agree(target, 22),
    basics_agree_with_clang_23: |target| basics_agree(target, 23),
    wave_functions_agree_with_clang_22: |target| wave_functions_agree(target, 22, 2),
    wave_functions_agree_with_clang_23: |target| wave_functions_agree(target, 23, 5),
}

/// These checks allow one result only, so headers that pass them agree.
fn basics_agree(target: Target, clang: u32) -> Result<()> {
    let mut module = Module::new("basics", target, Toolchain::clangs_own(clang));
    basics::add_basics(&mut module);
    if plan::turn(target).is_multiple_of(5) {
        comparisons::add_to(&mut module);
    }
    passes(&module)
}

/// Each target takes one in `parts` of the kernels that clang's header can compile.
pub fn wave_functions_agree(target: Target, clang: u32, parts: usize) -> Result<()> {
    let peer = Peer { clang, target };
    let known = names::clangs(clang)?.functions;
    let mut theirs = Module::new("parity", target, Toolchain::clangs_own(clang));
    let chosen = Part::ALL.map(|part| {
        let mut probes = (part.probes)(target);
        probes.retain(|probe| {
            known.contains_key(&format!("__gpu_{}", probe.export.name)) && peer.can_be_right(probe)
        });
        let probes: Vec<_> = plan::share(probes, parts, plan::turn(target))
            .map(|(_, probe)| probe)
            .collect();
        probes
            .iter()
            .for_each(|probe| probe.add_kernel(&mut theirs));
        (part, probes)
    });

    let their_program = load_once(&theirs)?;
    let mut failures = Failures::default();
    let (mut kernels, mut compared) = (0, 0);
    for (part, probes) in chosen.iter().filter(|(_, probes)| !probes.is_empty()) {
        // Other tests have loaded the whole part into the interpreter. Intel's runtime would take a minute.
        let (ours, our_program) = if target.is_amd() {
            let ours = part.module(target);
            let program = load(&ours)?;
            (ours, program)
        } else {
            let mut ours = Module::new("parity", target, Toolchain::DEFAULT);
            probes.iter().for_each(|probe| probe.add_kernel(&mut ours));
            let program = load_once(&ours)?;
            (ours, program.into())
        };
        for probe in probes {
            let name = probe.kernel_name();
            let ours = ours.kernel(&device(target), &our_program, &name);
            let theirs = theirs.kernel(&device(target), &their_program, &name);
            let lanes = peer
                .compare(probe, &ours, &theirs)
                .with_context(|| theirs.to_string());
            kernels += 1;
            failures.note(lanes.map(|lanes| compared += usize::from(lanes > 0)));
        }
    }
    failures.finish()?;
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
        let mut compared = 0;
        for mut trial in probe.trials(ours) {
            if probe.mask == MaskSource::Memory {
                // Clang's loops may never end on the masks that it does not support.
                let wave_size = self.target.wave_size as usize;
                let blocks = trial
                    .layers
                    .iter_mut()
                    .flat_map(|layer| layer.chunks_mut(trial.block_size as usize));
                for wave in blocks.flat_map(|block| block.chunks_mut(wave_size)) {
                    let callers = lanes_with(wave, Role::Calls);
                    wave.iter_mut().for_each(|lane| lane.mask = callers);
                }
            }
            for (our_call, their_call) in probe
                .launch(ours, &trial)?
                .iter()
                .zip(probe.launch(theirs, &trial)?)
            {
                let wave = &our_call.wave;
                let mut expected = model::wave_results(probe.export.function, ours.machine(), wave);
                probe
                    .compare(our_call, &expected)
                    .context("ours differs from the model")?;
                let right = self.lanes_that_are_right(probe, wave);
                for (id, expected) in expected.iter_mut().enumerate() {
                    if right >> id & 1 == 0 || self.loses(probe.export.function, *expected) {
                        *expected = Expected::Unspecified;
                    }
                    compared += usize::from(*expected != Expected::Unspecified);
                }
                // Where the contract allows one result, both have it. Otherwise both have an allowed one.
                probe
                    .compare(&their_call, &expected)
                    .context("clang's differs from ours and the model")?;
            }
        }
        Ok(compared)
    }

    fn can_be_right(&self, probe: &Probe) -> bool {
        match probe.export.function {
            // These take and return uint32_t.
            Function::Fold(Span::Prefix, _, ty) if self.clang == 22 && ty != Type::U32 => false,
            Function::Fold(..) if self.clang == 22 => !has_split_permute(self.target),
            // The loop waits for named lanes that are not running.
            Function::MatchAny(_) if self.clang == 23 => {
                probe.mask != MaskSource::AllOnes && !has_split_permute(self.target)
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
        let sound = match probe.export.function {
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
            Function::Fold(_, _, ty) if self.clang == 22 && probe.value == ValueSource::Memory => {
                full || exact_mask && (contiguous || ty == Type::U32 && wave_size == 32)
            }
            Function::Fold(..) if self.clang == 22 => full,
            Function::Fold(..) => exact_mask && reachable,
            Function::MatchAll(_) if self.clang == 23 => exact_mask && reachable,
            Function::FirstLaneId | Function::IsFirstInLane => exact_mask || first == 0,
            _ => true,
        };
        let sound = sound && self.order_is_free(probe.export.function, wave, callers);
        if sound { callers } else { 0 }
    }

    /// Clang may add floats in another order than the pairwise tree, which is no fault of its.
    fn order_is_free(&self, function: Function, wave: &[Lane], callers: u64) -> bool {
        let Function::Fold(Span::Whole, Op::Add, ty) = function else {
            return true;
        };
        let machine = suite::machine(self.target);
        let in_any_order =
            model::wave_results(Function::Fold(Span::Suffix, Op::Add, ty), machine, wave);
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
