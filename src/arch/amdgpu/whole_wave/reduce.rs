//! Reductions of all running lanes.

use super::{combine, in_whole_wave, per_lane, prefers_keys, step};
use crate::arch::amdgpu::dpp::{self, fetch, from_other_row, lane_value};
use crate::arch::amdgpu::{HAS_PERMLANE64, IS_GFX9, llvm};
use crate::number::{Class, Native};
use crate::op::Kind;
use crate::portable::by_words::{extreme, through_keys};

#[inline(always)]
pub(in crate::arch::amdgpu) fn reduce<T: Native>(value: T, kind: Kind) -> T {
    if prefers_keys::<T>(kind) {
        through_keys(value, kind, |key| reduce_directly(key, kind))
    } else {
        reduce_directly(value, kind)
    }
}

#[inline(always)]
fn reduce_directly<T: Native>(value: T, kind: Kind) -> T {
    let result = in_whole_wave(
        value,
        kind,
        #[inline(always)]
        |value, wave64| match kind {
            Kind::Min | Kind::Max if T::CLASS != Class::Float => extreme(
                value,
                kind,
                #[inline(always)]
                |word, kind, class| match class {
                    Class::Signed => total(word as i32, kind, wave64) as u32,
                    _ => total(word, kind, wave64),
                },
            ),
            _ => total(value, kind, wave64),
        },
    );
    // On gfx9 the result stays in a scalar register.
    if IS_GFX9 { result } else { per_lane(result) }
}

/// Each step joins neighbouring runs of lanes, which makes this the pairwise tree.
#[inline(always)]
fn total<T: Native>(mut total: T, kind: Kind, wave64: bool) -> T {
    total = if IS_GFX9 && kind == Kind::Add {
        // For floats this fetches the negated value, which `enter` has at hand.
        step::<{ dpp::XOR_1 }, T>(total, kind)
    } else {
        combine(total, kind, fetch::<{ dpp::XOR_1 }, T>(total))
    };
    total = combine(total, kind, fetch::<{ dpp::XOR_2 }, T>(total));
    total = combine(total, kind, fetch::<{ dpp::XOR_7 }, T>(total));
    total = combine(total, kind, fetch::<{ dpp::XOR_15 }, T>(total));
    if IS_GFX9 {
        // Only the last row ends up right, and it is the one that is read.
        total = combine(
            total,
            kind,
            fetch::<{ dpp::FROM_END_OF_PREVIOUS_ROW }, T>(total),
        );
        total = combine(total, kind, fetch::<{ dpp::FROM_LANE_31 }, T>(total));
        return lane_value(total, 63);
    }
    total = combine(total, kind, from_other_row(total, 0));
    match (wave64, HAS_PERMLANE64) {
        (false, _) => total,
        (true, true) => combine(total, kind, dpp::map(total, |word| llvm::permlane64(word))),
        (true, false) => combine(lane_value(total, 0), kind, lane_value(total, 32)),
    }
}
