//! Shuffles with a constant distance and width, on DPP and `permlane`.
//!
//! Each function gives `None` where the GPU has no such instruction for the job. Every lane reads
//! its source directly, since a lane that relayed the value might not be running. All conditions
//! here but those on the lane id fold away in the user's kernel.

use super::dpp::{self, ALL, SAME_POSITION, everywhere, fetch, fetch_or, quad_perm};
use super::{HAS_PERMLANE_SWAP, HAS_PERMLANE64, HAS_ROW_SHARE, IS_GFX9, lane_id, llvm, num_lanes};
use crate::route::{Pattern, Route};
use crate::words::split;

/// Evaluates `$then` with the constant `$name` set to `$n`, because DPP's control is an immediate.
macro_rules! with_constant {
    ($name:ident = $n:expr, $then:expr) => {
        with_constant!($name = $n, $then, 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    };
    ($name:ident = $n:expr, $then:expr, $($value:literal)*) => {
        match $n {
            $($value => {
                const $name: u32 = $value;
                $then
            })*
            _ => {
                const $name: u32 = 15;
                $then
            }
        }
    };
}

/// The position, within its eight lanes, of each lane of a row.
const POSITION_IN_EIGHT: u64 = SAME_POSITION & everywhere(7);
/// The first lane of its eight for each lane of a row.
const START_OF_EIGHT: u64 = SAME_POSITION & everywhere(8);

#[inline(always)]
pub(super) fn shuffle(word: u32, route: Route) -> Option<u32> {
    let Route { pattern, n, width } = route;
    match pattern {
        Pattern::Index => index(word, n & (width - 1), width),
        Pattern::RotateDown => rotate_down(word, n & (width - 1), width),
        Pattern::RotateUp => rotate_down(word, n.wrapping_neg() & (width - 1), width),
        _ if n == 0 || n >= width => Some(word),
        Pattern::Xor => xor(word, n),
        Pattern::Up | Pattern::Down => shift(word, route),
    }
}

#[inline(always)]
fn index(word: u32, n: u32, width: u32) -> Option<u32> {
    let from_lane_of_row = |n| match n {
        0 => fetch::<{ dpp::FROM_LANE }, u32>(word),
        _ => with_constant!(N = n, fetch::<{ dpp::FROM_LANE + N }, u32>(word)),
    };
    let by_segment = |first, second| {
        if lane_id() & width == 0 {
            first
        } else {
            second
        }
    };
    Some(match (width, n) {
        (1, _) => word,
        (2, 0) => fetch::<{ quad_perm([0, 0, 2, 2]) }, u32>(word),
        (2, _) => fetch::<{ quad_perm([1, 1, 3, 3]) }, u32>(word),
        (4, 0) => fetch::<{ quad_perm([0; 4]) }, u32>(word),
        (4, 1) => fetch::<{ quad_perm([1; 4]) }, u32>(word),
        (4, 2) => fetch::<{ quad_perm([2; 4]) }, u32>(word),
        (4, _) => fetch::<{ quad_perm([3; 4]) }, u32>(word),
        (8, _) if !IS_GFX9 => dpp::from_own_row(word, START_OF_EIGHT + everywhere(n)),
        (8, _) if HAS_ROW_SHARE => by_segment(from_lane_of_row(n), from_lane_of_row(n + 8)),
        (16, _) if HAS_ROW_SHARE => from_lane_of_row(n),
        (8 | 16, _) => return None,
        _ if width == num_lanes() => llvm::readlane(word, n),
        _ => by_segment(llvm::readlane(word, n), llvm::readlane(word, n + 32)),
    })
}

#[inline(always)]
fn xor(word: u32, n: u32) -> Option<u32> {
    let other_of = |(lower, upper)| if lane_id() & n == 0 { upper } else { lower };
    // Banks 0 and 2 fetch one way, and banks 1 and 3 the other.
    let swap_banks = |even_banks| match n {
        4 => llvm::update_dpp(
            even_banks,
            word,
            dpp::ROTATE_FROM_BELOW + 4,
            ALL,
            0b1010,
            false,
        ),
        _ => llvm::update_dpp(
            even_banks,
            word,
            dpp::ROTATE_FROM_BELOW + 12,
            ALL,
            0b1010,
            false,
        ),
    };
    Some(match n {
        1..16 if !IS_GFX9 => with_constant!(N = n, fetch::<{ dpp::FROM_XOR + N }, u32>(word)),
        16..32 if !IS_GFX9 => dpp::from_other_row(word, SAME_POSITION ^ everywhere(n - 16)),
        32 if HAS_PERMLANE64 => llvm::permlane64(word),
        _ if !IS_GFX9 => return None,
        1 => fetch::<{ dpp::XOR_1 }, u32>(word),
        2 => fetch::<{ dpp::XOR_2 }, u32>(word),
        3 => fetch::<{ dpp::XOR_3 }, u32>(word),
        4 => swap_banks(fetch::<{ dpp::ROTATE_FROM_BELOW + 12 }, u32>(word)),
        7 => fetch::<{ dpp::XOR_7 }, u32>(word),
        8 => fetch::<{ dpp::ROTATE_FROM_BELOW + 8 }, u32>(word),
        12 => swap_banks(fetch::<{ dpp::ROTATE_FROM_BELOW + 4 }, u32>(word)),
        15 => fetch::<{ dpp::XOR_15 }, u32>(word),
        16 if HAS_PERMLANE_SWAP => other_of(split(llvm::gpuintrin_permlane16_swap(word))),
        32 if HAS_PERMLANE_SWAP => other_of(llvm::permlane32_swap(word, word, false, false)),
        _ => return None,
    })
}

/// The word of the lane `n` above, from 1 to 15, wrapping round within the row.
#[inline(always)]
fn rotate_row_down(word: u32, n: u32) -> u32 {
    with_constant!(
        N = n,
        fetch::<{ dpp::ROTATE_FROM_BELOW + 16 - N }, u32>(word)
    )
}

#[inline(always)]
fn rotate_down(word: u32, n: u32, width: u32) -> Option<u32> {
    let wraps = |run: u32| (lane_id() & (run - 1)) + (n & (run - 1)) >= run;
    Some(match (width, n) {
        (_, 0) => word,
        _ if 2 * n == width => return xor(word, n),
        (4, 1) => fetch::<{ quad_perm([1, 2, 3, 0]) }, u32>(word),
        (4, _) => fetch::<{ quad_perm([3, 0, 1, 2]) }, u32>(word),
        (8, _) if IS_GFX9 => {
            let (near, wrapped) = (rotate_row_down(word, n), rotate_row_down(word, n + 8));
            if wraps(8) { wrapped } else { near }
        }
        (8, _) => {
            let positions = (POSITION_IN_EIGHT + everywhere(n)) & everywhere(7);
            dpp::from_own_row(word, START_OF_EIGHT | positions)
        }
        (16, _) => rotate_row_down(word, n),
        (32, _) if !IS_GFX9 => {
            let own_row = rotate_row_down(word, n % 16);
            let other_row = dpp::from_other_row(word, SAME_POSITION.rotate_right(4 * (n % 16)));
            if wraps(16) == (n < 16) {
                other_row
            } else {
                own_row
            }
        }
        (64, 1) if IS_GFX9 => fetch::<{ dpp::WAVE_ROTATE_FROM_ABOVE }, u32>(word),
        (64, 63) if IS_GFX9 => fetch::<{ dpp::WAVE_ROTATE_FROM_BELOW }, u32>(word),
        _ => return None,
    })
}

/// `Up` or `Down` by a distance from 1 to below the width.
#[inline(always)]
fn shift(word: u32, route: Route) -> Option<u32> {
    let Route { pattern, n, width } = route;
    // A DPP shift leaves a lane its own word at the end of the `natural_width`.
    let (moved, natural_width) = match (pattern == Pattern::Up, width) {
        (true, ..=16) => (
            with_constant!(
                N = n,
                fetch_or::<{ dpp::FROM_BELOW + N }, ALL, u32>(word, word)
            ),
            16,
        ),
        (false, ..=16) => (
            with_constant!(
                N = n,
                fetch_or::<{ dpp::FROM_ABOVE + N }, ALL, u32>(word, word)
            ),
            16,
        ),
        (true, _) if IS_GFX9 && n == 1 => (
            fetch_or::<{ dpp::WAVE_FROM_BELOW }, ALL, u32>(word, word),
            64,
        ),
        (false, _) if IS_GFX9 && n == 1 => (
            fetch_or::<{ dpp::WAVE_FROM_ABOVE }, ALL, u32>(word, word),
            64,
        ),
        (up, _) => (rotate_down(word, if up { width - n } else { n }, width)?, 0),
    };
    let is_moved = width == natural_width || route.stays_in_segment(lane_id());
    Some(if is_moved { moved } else { word })
}
