//! The model's user-defined operators, as a Rust kernel would write them.

use std::cmp::{max, min};
use std::iter::zip;

use gpuintrin::bytemuck::{Pod, bytes_of, bytes_of_mut, cast_slice_mut, pod_read_unaligned};
use gpuintrin::{Width, block, tile};
use gpuintrin_model::{Amount, Call, Function::With, Lane, Operator, Span, Team};

use super::instances::{Instance, width_of};

pub fn instances(team: Team, span: Span, operator: Operator) -> Vec<Instance> {
    let call = team.call(With(span, operator));
    let has_size = |sizes: &[u32]| {
        let mut all = Vec::from(dihedral_of_each_size(call));
        all.retain(|instance| sizes.contains(&instance.n.unwrap()));
        all
    };
    let instance = match operator {
        Operator::Dihedral(size) => return has_size(&[size]),
        Operator::AnySize if team == Team::Tile => return has_size(&[0, 7, 13, 75]),
        Operator::AnySize => return has_size(&[0, 7, 13]),
        // Only C passes an operator by pointer, and only the benchmarks use the other two.
        Operator::OutOfLine | Operator::Affine | Operator::Welford => return Vec::new(),
        // A reduction may also call its operator with the operands swapped, and discard the result.
        Operator::Ranges if span == Span::Whole => bind(call, |a, b| join(min(a, b), max(a, b))),
        Operator::Ranges => bind(call, join),
        Operator::Best => bind(call, best),
        Operator::FloatSum => bind(call, |lower: f32, upper| lower + upper),
        Operator::Lopsided => bind(call, lopsided),
    };
    vec![instance]
}

fn dihedral_of_each_size(call: Call) -> [Instance; 12] {
    macro_rules! sizes {
        ($($size:literal),*; $($large:ty),*) => {
            [$(bind::<[u8; $size]>(call, dihedral),)* $(bind_to_tile::<$large>(call, dihedral)),*]
        };
    }
    // A block takes at most 32 bytes. A tile has no limit in Rust, and 64 in C.
    sizes!(0, 1, 3, 4, 7, 12, 13, 16, 22, 32; [u8; 64], [[u8; 25]; 3])
}

fn bind<T: Pod>(call: Call, combine: fn(T, T) -> T) -> Instance {
    if call.team == Team::Tile {
        return bind_to_tile(call, combine);
    }
    // SAFETY: the cases keep the block contract.
    on_record(call, move |value, _| unsafe {
        match call.function {
            With(Span::Whole, _) => block::reduce_with(value, combine),
            _ => block::scan_with(value, combine),
        }
    })
}

fn bind_to_tile<T: Pod>(call: Call, combine: fn(T, T) -> T) -> Instance {
    // SAFETY: the cases keep the tile contract.
    on_record(call, move |value, width| unsafe {
        match call.function {
            With(Span::Whole, _) => tile::reduce_with(value, combine, width),
            _ => tile::scan_with(value, combine, width),
        }
    })
}

/// An instance that replaces the `T` in each lane's record with what `function` returns for it.
fn on_record<T: Pod>(call: Call, function: impl Fn(T, Width) -> T + 'static) -> Instance {
    // The model keeps a value of any size at an odd address.
    let start = usize::from(call.amount() == Some(Amount::Size));
    let run = move |_, lane: &mut Lane| {
        let width = width_of(lane);
        let bytes = &mut cast_slice_mut(&mut lane.record)[start..][..size_of::<T>()];
        let result = function(pod_read_unaligned(bytes), width);
        bytes.copy_from_slice(bytes_of(&result));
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

/// Each value is the first and the last thread that it covers.
fn join(lower: [u32; 2], upper: [u32; 2]) -> [u32; 2] {
    assert_eq!(lower[1] + 1, upper[0], "{lower:?} does not meet {upper:?}");
    assert!(lower[0] <= lower[1] && upper[0] <= upper[1]);
    [lower[0], upper[1]]
}

fn best(lower: [f64; 2], upper: [f64; 2]) -> [f64; 2] {
    if upper[0] > lower[0] { upper } else { lower }
}

fn lopsided(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    const SALT: u32 = 0x9E37_79B9;
    let (left, right) = (a[2].wrapping_shl(b[2]), b[3].wrapping_shr(a[3]));
    let differences = (a[0].wrapping_sub(b[0]), b[1].wrapping_sub(a[1]));
    [differences.0, differences.1, left ^ SALT, right ^ SALT]
}
