//! The model's user-defined operators, as a Rust kernel would write them.

use std::cmp::{max, min};
use std::{hint::black_box, iter::zip, num::NonZeroU64};

use gpuintrin::bytemuck::checked::{self, CheckedBitPattern};
use gpuintrin::bytemuck::{NoUninit, Pod, bytes_of, bytes_of_mut, cast, cast_slice_mut};
use gpuintrin::{LaneMask, block, tile, wave};
use gpuintrin_model::{Amount, Call, Function::With, Lane, Operator, Span::Whole, Team};

use super::instances::{Instance, width_of};

pub fn instances(call: Call, operator: Operator) -> Vec<Instance> {
    let is_reduction = call.function == With(Whole, operator);
    vec![match operator {
        Operator::Dihedral(size) => return of_sizes(call, &[size]),
        Operator::AnySize if call.team == Team::Tile => return of_sizes(call, &[0, 7, 13, 75]),
        Operator::AnySize => return of_sizes(call, &[0, 7, 13]),
        // Only C passes an operator by pointer, and only the benchmarks use the other two.
        Operator::OutOfLine | Operator::Affine | Operator::Welford => return Vec::new(),
        // A reduction may also call its operator with the operands swapped, and discard the result.
        Operator::Ranges if is_reduction => bind(call, |a, b| join(min(a, b), max(a, b))),
        Operator::Ranges => bind(call, join),
        Operator::Best => bind(call, |a: [f64; 2], b| if b[0] > a[0] { b } else { a }),
        Operator::FloatSum => bind(call, |a: f32, b| a + b),
        Operator::Lopsided => bind(call, lopsided),
    }]
}

macro_rules! sizes {
    ($($size:literal),*) => {
        /// The dihedral operator on values of these sizes.
        fn of_sizes(call: Call, sizes: &[u32]) -> Vec<Instance> {
            Vec::from_iter(sizes.iter().map(|size| match size {
                $($size => bind::<[u8; $size]>(call, dihedral),)*
                // A block takes at most 32 bytes. A tile has no limit in Rust, and 64 in C.
                64 => bind_in_wave::<[u8; 64]>(call, dihedral),
                75 => bind_in_wave::<[[u8; 25]; 3]>(call, dihedral),
                _ => unreachable!("no type has {size} bytes"),
            }))
        }
    };
}
sizes!(0, 1, 3, 4, 7, 12, 13, 16, 22, 32);

fn bind<T: NoUninit + CheckedBitPattern>(call: Call, combine: fn(T, T) -> T) -> Instance {
    if call.team != Team::Block {
        return bind_in_wave(call, combine);
    }
    on_record(call, move |value, _| match call.function {
        With(Whole, _) => block::reduce_with(value, combine),
        _ => block::scan_with(value, combine),
    })
}

fn bind_in_wave<T: NoUninit + CheckedBitPattern>(call: Call, combine: fn(T, T) -> T) -> Instance {
    on_record(call, move |value, lane| match (call.team, call.function) {
        (Team::Wave, _) => wave::reduce_with(LaneMask::from_bits(lane.mask), value, combine),
        (_, With(Whole, _)) => tile::reduce_with(value, combine, width_of(lane)),
        _ => tile::scan_with(value, combine, width_of(lane)),
    })
}

/// An instance that replaces the `T` in each lane's record with what `function` returns for it.
fn on_record<T>(call: Call, function: impl Fn(T, &Lane) -> T + 'static) -> Instance
where
    T: NoUninit + CheckedBitPattern,
{
    // The model keeps a value of any size at an odd address.
    let start = usize::from(call.amount() == Some(Amount::Size));
    let run = move |_, lane: &mut Lane| {
        let mut record = std::mem::take(&mut lane.record);
        let bytes = &mut cast_slice_mut(&mut record)[start..][..size_of::<T>()];
        let result = function(checked::pod_read_unaligned(bytes), lane);
        bytes.copy_from_slice(bytes_of(&result));
        lane.record = record;
    };
    Instance::of::<u64>(call, Some(size_of::<T>() as u32), run)
}

fn dihedral<T: Pod>(mut lower: T, upper: T) -> T {
    let step = |a: u32, b: u32| match a % 2 {
        0 => a.wrapping_add(b),
        _ => a.wrapping_sub(b),
    };
    let (words, rest) = bytes_of_mut(&mut lower).as_chunks_mut();
    let (upper_words, upper_rest) = bytes_of(&upper).as_chunks();
    for (a, &b) in zip(words, upper_words) {
        *a = step(u32::from_le_bytes(*a), u32::from_le_bytes(b)).to_le_bytes();
    }
    for (a, &b) in zip(rest, upper_rest) {
        *a = step((*a).into(), b.into()) as u8;
    }
    lower
}

/// Joins two ranges of threads, each with its first thread in the low word and its last in the high word.
///
/// An operator must never see an undefined value, which could be invalid for its type. Zero and the launch's poison
/// pattern would both fail these assertions.
fn join(lower: NonZeroU64, upper: NonZeroU64) -> NonZeroU64 {
    let [[a, b], [c, d]]: [[u32; 2]; 2] = [lower, upper].map(|it| cast(black_box(it)));
    let are_adjacent = 0 < a && a <= b && b + 1 == c && c <= d;
    assert!(are_adjacent, "{a}..={b} does not meet {c}..={d}");
    checked::cast([a, d])
}

fn lopsided(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    const SALT: u32 = 0x9E37_79B9;
    let (left, right) = (a[2].wrapping_shl(b[2]), b[3].wrapping_shr(a[3]));
    let differences = (a[0].wrapping_sub(b[0]), b[1].wrapping_sub(a[1]));
    [differences.0, differences.1, left ^ SALT, right ^ SALT]
}
