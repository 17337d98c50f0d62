//! Inputs on which clang's header or another library has been wrong, with results worked out by
//! hand, so that they do not depend on the model.

use super::probe::{Flow, Layer, Mask, Probe, Trial};
use super::{Kernel, Module, Toolchain};
use anyhow::{Result, ensure};
use gpuintrin_harness::{Launch, Target};
use gpuintrin_model::{Call, Expected, Lane, Role, Type, low_bits};

/// One call by one wave.
#[derive(Clone, Copy)]
pub struct Example {
    name: &'static str,
    /// The C name without `__gpu_`.
    export: &'static str,
    /// The lanes that call. Each passes the mask of its group.
    groups: &'static [u64],
    /// The value that a lane passes, from its id.
    value: fn(u32) -> u64,
    /// A shuffle's index or distance, from the lane's id.
    n: fn(u32) -> u32,
    /// `None` is the wave size.
    width: Option<u32>,
    /// The lane that is looked at.
    lane: usize,
    right: Expected,
}

const fn f32_bits(value: f32) -> u64 {
    value.to_bits() as u64
}

const fn example(export: &'static str, lane: usize, right: u64) -> Example {
    let right = Expected::Bits(right);
    Example {
        name: "",
        export,
        groups: &[u64::MAX],
        value: |id| id as u64,
        n: |_| 0,
        width: None,
        lane,
        right,
    }
}

const HALVES: &[u64] = &[0xFFFF, 0xFFFF_0000];

macro_rules! examples {
    ($($name:ident = $example:expr;)*) => {
        $(pub const $name: Example = Example { name: stringify!($name), ..$example };)*
        const ALL: &[Example] = &[$($name),*];
    };
}

examples! {
    SCAN_F32 = Example { value: |_| f32_bits(0.5), ..example("lane_scan_f32", 2, f32_bits(1.5)) };
    SCAN_F64 = Example { value: |_| 0.5_f64.to_bits(), ..example("lane_scan_f64", 2, 1.5_f64.to_bits()) };
    SCAN_U64 = Example { value: |_| 1 << 32, ..example("lane_scan_u64", 2, 3 << 32) };
    SUM_OF_ODD_LANES = Example {
        groups: &[0xAAAA_AAAA],
        value: |id| f32_bits(id as f32 + 1.5),
        ..example("lane_sum_f32", 1, f32_bits(280.0))
    };
    SUM_OF_FAR_LANES =
        Example { groups: &[1 << 40 | 1], value: |id| id as u64 + 1, ..example("lane_sum_u32", 40, 42) };
    SUM_OF_TWO_GROUPS = Example { groups: HALVES, value: |id| id as u64 + 1, ..example("lane_sum_u32", 31, 392) };
    BROADCAST_IN_TWO_GROUPS = Example { groups: HALVES, ..example("read_first_lane_u32", 31, 16) };
    MATCH_OF_TWO_GROUPS = Example { groups: HALVES, value: |_| 7, ..example("match_all_u32", 31, 0xFFFF_0000) };
    INDEX_BEYOND_WIDTH = Example { n: |_| 9, width: Some(8), ..example("shuffle_idx_u32", 0, 1) };
    SHUFFLE_ACROSS_HALVES = Example { n: |id| id ^ 32, ..example("shuffle_idx_u32", 40, 8) };
    SUM_ACROSS_HALVES = example("lane_sum_u32", 40, 2016);
    SCAN_ACROSS_HALVES = example("lane_scan_u32", 40, 820);
    MATCH_ACROSS_HALVES =
        Example { value: |id| (id % 32) as u64, ..example("match_any_u32", 40, 1 << 40 | 1 << 8) };
    SHUFFLE_IN_UPPER_SEGMENT =
        Example { groups: &[0xFFFF_0000], width: Some(16), ..example("shuffle_idx_u32", 20, 16) };
    SUM_OF_NEGATIVE_ZEROS =
        Example { groups: &[0b11], value: |_| f32_bits(-0.0), ..example("lane_add_f32", 0, f32_bits(-0.0)) };
    MINNUM_OF_NANS = Example {
        groups: &[0b11],
        value: |_| f32_bits(f32::NAN),
        right: Expected::AnyNan(Type::F32),
        ..example("lane_minnum_f32", 0, 0)
    };
    WIDE_BROADCAST =
        Example { value: |id| 0x1_8000_0000 + id as u64, ..example("read_first_lane_u64", 5, 0x1_8000_0000) };
    SCAN_WITH_HOLES_FIRST = Example { lane: 0, right: Expected::Bits(1), ..SCAN_WITH_HOLES_LAST };
    SCAN_WITH_HOLES_SECOND = Example { lane: 3, right: Expected::Bits(3), ..SCAN_WITH_HOLES_LAST };
    SCAN_WITH_HOLES_LAST =
        Example { groups: &[0b10_1001], value: |id| 1 << (id / 2), ..example("prefix_scan_add_u32", 5, 7) };
    BALLOT_OF_LANE_40 = Example { value: |id| (id == 40) as u64, ..example("ballot", 40, 1 << 40) };
    FIRST_LANE_40 = Example { groups: &[1 << 40], ..example("first_lane_id", 40, 40) };
    DOWN_FROM_LANE_31 = Example { n: |_| 1, width: Some(32), ..example("shuffle_down_u32", 31, 31) };
    DOWN_FROM_LANE_63 = Example { n: |_| 1, ..example("shuffle_down_u32", 63, 63) };
    UP_ONE = Example { n: |_| 1, ..example("shuffle_up_u32", 5, 4) };
    DOWN_ONE = Example { n: |_| 1, ..example("shuffle_down_u32", 5, 6) };
    XOR_TWO = Example { n: |_| 2, ..example("shuffle_xor_u32", 5, 7) };
    // The block's last wave is short.
    SUM_OF_180_THREADS = Example { value: |_| 1, ..example("block_reduce_add_u32", 179, 180) };
    ANY_OF_SOME = example("any", 5, 1);
    ANY_OF_NONE = Example { value: |_| 0, ..example("any", 5, 0) };
    ALL_OF_SOME = example("all", 5, 0);
    ALL_OF_ALL = Example { value: |_| 1, ..example("all", 5, 1) };
}

impl Example {
    fn add_to(self, module: &mut Module) {
        let probe = Probe::masked(Call::named(self.export), Mask::Memory, Flow::Straight);
        let name = module.add_kernel(&probe);
        module.add_check(&name, move |kernel| self.verify(&probe, kernel));
    }

    fn verify(self, probe: &Probe, kernel: &Kernel) -> Result<()> {
        let wave_size = kernel.machine().wave_size;
        let threads = wave_size.max(self.lane as u32 + 1);
        let lane = |id| {
            let group = self
                .groups
                .iter()
                .find(|&group| group >> (id % wave_size) & 1 == 1);
            Lane {
                role: group.map_or(Role::Skips, |_| Role::Calls),
                mask: group.map_or(0, |group| group & low_bits(wave_size)),
                n: (self.n)(id),
                width: self.width.unwrap_or(wave_size),
                record: vec![(self.value)(id)],
            }
        };
        let layers = vec![Layer {
            lanes: (0..threads).map(lane).collect(),
            ..Layer::default()
        }];
        let trial = &mut Trial {
            launch: Launch::linear(1, threads),
            layers,
        };
        let (got, right) = (
            probe.launch(kernel, trial)?.word(0, self.lane, 0),
            self.right,
        );
        ensure!(
            right.allows(got),
            "{} gives {got:#x}, expected {right}",
            self.name
        );
        Ok(())
    }
}

/// Adds every example whose lanes the module's waves have. All need at least 32.
pub fn add_all(module: &mut Module) {
    let lanes = module.target.wave_size as usize;
    let fits = |it: &&Example| it.export.starts_with("block") || lanes >= 32 && it.lane < lanes;
    ALL.iter()
        .filter(fits)
        .for_each(|example| example.add_to(module));
}

/// A module on that clang's own header, whose checks pass if each example gives the wrong bits beside it.
pub fn clangs_bugs(target: Target, clang: u32, bugs: &[(Example, u64)]) -> Module {
    let mut module = Module::new("bugs", target, Toolchain::clangs_own(clang));
    for &(mut example, wrong) in bugs {
        assert!(
            !example.right.allows(wrong),
            "{wrong:#x} is the right result"
        );
        // Clang 23 renamed this one.
        if (clang, example.export) == (23, "lane_sum_u32") {
            example.export = "lane_add_u32";
        }
        example.right = Expected::Bits(wrong);
        example.add_to(&mut module);
    }
    module
}
