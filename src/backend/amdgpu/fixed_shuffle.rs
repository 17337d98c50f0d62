//! Shuffles with a constant distance and width, on DPP and `permlane`.
//!
//! Each function gives `None` where the GPU has no such instruction for the job. Every lane reads
//! its source directly, since a lane that relayed the value might not be running. All conditions
//! here but those on the lane id fold away in the user's kernel.
//!
//! A `permlane` gets a pinned word: LLVM 19 would otherwise reuse the result of an identical `permlane` that
//! ran with other lanes active.

use super::dpp::{self, ALL, EVEN, ODD, SAME_POSITION, everywhere, quad_perm};
use super::exchange::{Exchange, exchange, pin};
use super::family::*;
use super::running::lane_id;
use crate::types::{Pattern, Route};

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
pub(super) fn shuffle(lanes: Exchange, word: u32, route: Route) -> Option<u32> {
    let Route { pattern, n, width } = route;
    match pattern {
        Pattern::Index => index(lanes, word, n & (width - 1), width),
        Pattern::RotateDown => rotate_down(lanes, word, n & (width - 1), width),
        Pattern::RotateUp => rotate_down(lanes, word, n.wrapping_neg() & (width - 1), width),
        _ if n == 0 || n >= width => Some(word),
        Pattern::Xor => xor(lanes, word, n),
        Pattern::Up | Pattern::Down => shift(lanes, word, route),
    }
}

#[inline(always)]
fn index(lanes: Exchange, word: u32, n: u32, width: u32) -> Option<u32> {
    let from_lane_of_row = |n| match n {
        0 => lanes.fetch::<{ dpp::FROM_LANE }, u32>(word),
        _ => with_constant!(N = n, lanes.fetch::<{ dpp::FROM_LANE + N }, u32>(word)),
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
        (2, 0) => lanes.fetch::<{ quad_perm([0, 0, 2, 2]) }, u32>(word),
        (2, _) => lanes.fetch::<{ quad_perm([1, 1, 3, 3]) }, u32>(word),
        (4, 0) => lanes.fetch::<{ quad_perm([0; 4]) }, u32>(word),
        (4, 1) => lanes.fetch::<{ quad_perm([1; 4]) }, u32>(word),
        (4, 2) => lanes.fetch::<{ quad_perm([2; 4]) }, u32>(word),
        (4, _) => lanes.fetch::<{ quad_perm([3; 4]) }, u32>(word),
        (8, _) if HAS_PERMLANE16 => lanes.own_row(pin(word), START_OF_EIGHT + everywhere(n)),
        (8, _) if HAS_ROW_SHARE => by_segment(from_lane_of_row(n), from_lane_of_row(n + 8)),
        (16, _) if HAS_ROW_SHARE => from_lane_of_row(n),
        (8 | 16, _) => return None,
        _ => index_of_wide(lanes, word, n, width),
    })
}

/// For a `width` of 32 or 64.
#[inline(always)]
fn index_of_wide(lanes: Exchange, word: u32, n: u32, width: u32) -> u32 {
    let lower = lanes.value_of(word, n);
    if width == num_lanes() {
        return lower;
    }
    let upper = lanes.value_of(word, n + 32);
    if lane_id() & width == 0 { lower } else { upper }
}

/// This gives the optimiser far less work than [`shuffle`], which matters for a value of many words.
#[inline(always)]
pub(super) fn scan_source(word: u32, size: u32) -> u32 {
    exchange(
        #[inline(always)]
        |lanes| match size {
            ..16 => {
                with_constant!(N = size, lanes.fetch::<{ dpp::FROM_BELOW + N }, u32>(word), 1 2 4 8)
            }
            16 if HAS_WAVE_DPP => lanes.fetch::<{ dpp::FROM_END_OF_PREVIOUS_ROW }, u32>(word),
            16 if HAS_PERMLANE16 => lanes.other_row(pin(word), everywhere(15)),
            16 => index_of_wide(lanes, word, 15, 32),
            _ if HAS_WAVE_DPP => lanes.fetch::<{ dpp::FROM_LANE_31 }, u32>(word),
            _ => lanes.value_of(word, 31),
        },
    )
}

/// Lanes are inactive only in whole groups of `width`, so here a lane may relay the word.
#[inline(always)]
pub(super) fn first_of_half(lanes: Exchange, word: u32, is_upper: bool, width: u32) -> Option<u32> {
    let of_bank = || lanes.fetch::<{ quad_perm([0; 4]) }, u32>(word);
    Some(match (width, is_upper) {
        (2, false) => lanes.fetch::<{ quad_perm([0, 0, 2, 2]) }, u32>(word),
        (2, true) => lanes.fetch::<{ quad_perm([1, 1, 3, 3]) }, u32>(word),
        (4, false) => of_bank(),
        (4, true) => lanes.fetch::<{ quad_perm([2; 4]) }, u32>(word),
        (8, _) => match (of_bank(), is_upper) {
            (own, false) => lanes.fetch_in_banks::<{ dpp::FROM_BELOW + 4 }, ODD>(own, own),
            (own, true) => lanes.fetch_in_banks::<{ dpp::FROM_ABOVE + 4 }, EVEN>(own, own),
        },
        (16, false) if HAS_ROW_SHARE => lanes.fetch::<{ dpp::FROM_LANE }, u32>(word),
        (16, true) if HAS_ROW_SHARE => lanes.fetch::<{ dpp::FROM_LANE + 8 }, u32>(word),
        _ if width == num_lanes() => lanes.value_of(word, u32::from(is_upper) * width / 2),
        _ => return None,
    })
}

#[inline(always)]
pub(super) fn xor(lanes: Exchange, word: u32, n: u32) -> Option<u32> {
    let other_of = |(lower, upper)| if lane_id() & n == 0 { upper } else { lower };
    // Banks 0 and 2 fetch one way, and banks 1 and 3 the other.
    let swap_banks = |even_banks| match n {
        4 => lanes.fetch_in_banks::<{ dpp::ROTATE_FROM_BELOW + 4 }, ODD>(word, even_banks),
        _ => lanes.fetch_in_banks::<{ dpp::ROTATE_FROM_BELOW + 12 }, ODD>(word, even_banks),
    };
    Some(match n {
        1..16 if HAS_ROW_XOR => {
            with_constant!(N = n, lanes.fetch::<{ dpp::FROM_XOR + N }, u32>(word))
        }
        16..32 if HAS_PERMLANE16 => lanes.other_row(pin(word), SAME_POSITION ^ everywhere(n - 16)),
        32 if HAS_PERMLANE64 => lanes.other_half(pin(word)),
        1 => lanes.fetch::<{ dpp::XOR_1 }, u32>(word),
        2 => lanes.fetch::<{ dpp::XOR_2 }, u32>(word),
        3 => lanes.fetch::<{ dpp::XOR_3 }, u32>(word),
        4 => swap_banks(lanes.fetch::<{ dpp::ROTATE_FROM_BELOW + 12 }, u32>(word)),
        7 => lanes.fetch::<{ dpp::XOR_7 }, u32>(word),
        8 => lanes.fetch::<{ dpp::ROTATE_FROM_BELOW + 8 }, u32>(word),
        12 => swap_banks(lanes.fetch::<{ dpp::ROTATE_FROM_BELOW + 4 }, u32>(word)),
        15 => lanes.fetch::<{ dpp::XOR_15 }, u32>(word),
        32 if HAS_PERMLANE32_SWAP => other_of(lanes.swap_halves(word)),
        _ => return None,
    })
}

/// The word of the lane `n` above, from 1 to 15, wrapping round within the row.
#[inline(always)]
fn rotate_row_down(lanes: Exchange, word: u32, n: u32) -> u32 {
    with_constant!(
        N = n,
        lanes.fetch::<{ dpp::ROTATE_FROM_BELOW + 16 - N }, u32>(word)
    )
}

#[inline(always)]
fn rotate_down(lanes: Exchange, word: u32, n: u32, width: u32) -> Option<u32> {
    let wraps = |size: u32| (lane_id() & (size - 1)) + (n & (size - 1)) >= size;
    Some(match (width, n) {
        (_, 0) => word,
        _ if 2 * n == width => return xor(lanes, word, n),
        (4, 1) => lanes.fetch::<{ quad_perm([1, 2, 3, 0]) }, u32>(word),
        (4, _) => lanes.fetch::<{ quad_perm([3, 0, 1, 2]) }, u32>(word),
        (8, _) if HAS_PERMLANE16 => {
            let positions = (POSITION_IN_EIGHT + everywhere(n)) & everywhere(7);
            lanes.own_row(pin(word), START_OF_EIGHT | positions)
        }
        (8, _) => {
            let (near, wrapped) = (
                rotate_row_down(lanes, word, n),
                rotate_row_down(lanes, word, n + 8),
            );
            if wraps(8) { wrapped } else { near }
        }
        (16, _) => rotate_row_down(lanes, word, n),
        (32, _) if HAS_PERMLANE16 => {
            let own_row = rotate_row_down(lanes, word, n % 16);
            let other_row = lanes.other_row(pin(word), SAME_POSITION.rotate_right(4 * (n % 16)));
            if wraps(16) == (n < 16) {
                other_row
            } else {
                own_row
            }
        }
        (64, 1) if HAS_WAVE_DPP => lanes.fetch::<{ dpp::WAVE_ROTATE_FROM_ABOVE }, u32>(word),
        (64, 63) if HAS_WAVE_DPP => lanes.fetch::<{ dpp::WAVE_ROTATE_FROM_BELOW }, u32>(word),
        _ => return None,
    })
}

/// `Up` or `Down` by a distance from 1 to below the width.
#[inline(always)]
fn shift(lanes: Exchange, word: u32, route: Route) -> Option<u32> {
    let Route { pattern, n, width } = route;
    // A DPP shift leaves a lane its own word at the end of the `natural_width`.
    let (moved, natural_width) = match (pattern == Pattern::Up, width) {
        (true, ..=16) => (
            with_constant!(
                N = n,
                lanes.fetch_or::<{ dpp::FROM_BELOW + N }, ALL, u32>(word, word)
            ),
            16,
        ),
        (false, ..=16) => (
            with_constant!(
                N = n,
                lanes.fetch_or::<{ dpp::FROM_ABOVE + N }, ALL, u32>(word, word)
            ),
            16,
        ),
        (true, _) if HAS_WAVE_DPP && n == 1 => (
            lanes.fetch_or::<{ dpp::WAVE_FROM_BELOW }, ALL, u32>(word, word),
            64,
        ),
        (false, _) if HAS_WAVE_DPP && n == 1 => (
            lanes.fetch_or::<{ dpp::WAVE_FROM_ABOVE }, ALL, u32>(word, word),
            64,
        ),
        (up, _) => (
            rotate_down(lanes, word, if up { width - n } else { n }, width)?,
            0,
        ),
    };
    if width == natural_width {
        return Some(moved);
    }
    // The select would fuse with the move, and `word` may be a scalar, which DPP cannot have.
    let (moved, has_source) = (pin(moved), route.stays_in_segment(lane_id()));
    Some(if has_source { moved } else { word })
}
