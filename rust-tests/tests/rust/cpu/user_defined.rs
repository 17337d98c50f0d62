//! Reductions and scans with user-defined types and operators, and a block's broadcast.
use std::fmt::Debug;
use std::hint::black_box;

use gpuintrin::bytemuck::{NoUninit, bytes_of};
use gpuintrin::{block, tile};

use super::groups::{Group, blocks, blocks_to_1024, noise, prefixes, several, tiles, tree};

/// Each thread's expected results of a reduction and of a scan.
fn both<T: Copy>(values: &[T], combine: impl Fn(T, T) -> T) -> Vec<[T; 2]> {
    let scanned = prefixes(values, combine);
    Vec::from_iter(scanned.iter().map(|&it| [scanned[values.len() - 1], it]))
}

#[track_caller]
fn check<T: NoUninit + PartialEq + Debug>(
    group: Group,
    value: impl Fn(u64, usize) -> T,
    combine: impl Fn(T, T) -> T + Copy,
) {
    group.check(
        value,
        |values| both(values, combine),
        |it| [group.reduce_with(it, combine), group.scan_with(it, combine)],
    );
}

/// Each value is the range of threads that it covers, and the operator checks that its operands are adjacent.
fn check_ranges(group: Group) {
    let in_order = |lower: [u16; 2], upper: [u16; 2]| {
        assert_eq!(lower[1], upper[0], "{lower:?} does not meet {upper:?}");
        assert!(lower[0] < lower[1] && upper[0] < upper[1]);
        [lower[0], upper[1]]
    };
    let either_way = |one: [u16; 2], other| in_order(one.min(other), one.max(other));
    group.check(
        |_, id| [id as u16, id as u16 + 1],
        |values| both(values, in_order),
        |it| {
            [
                group.reduce_with(it, either_way),
                group.scan_with(it, in_order),
            ]
        },
    );
}

#[test]
fn the_operands_are_adjacent_ranges() {
    tiles().chain(blocks_to_1024()).for_each(check_ranges);
}

#[test]
#[ignore = "make test-full runs it"]
fn the_operands_are_adjacent_ranges_for_any_count_of_waves() {
    for wave_size in [32, 64] {
        let sizes = (1..=1024).filter(|size| *size <= 130 || (size + 1) % wave_size <= 2);
        sizes.for_each(|size| check_ranges(Group::block([size, 1, 1], wave_size)));
    }
}

#[test]
fn a_reduction_is_the_pairwise_tree() {
    let hash = |lower, upper| noise(noise(lower) ^ upper);
    for group in tiles().chain(blocks_to_1024()) {
        group.check(
            |bits, _| bits,
            |values| vec![tree(values, &hash); values.len()],
            |value| group.reduce_with(value, hash),
        );
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bytes<const N: usize>([u8; N]);

unsafe impl<const N: usize> NoUninit for Bytes<N> {}

impl<const N: usize> Bytes<N> {
    fn new(seed: u64, _thread: usize) -> Self {
        Self(several(seed, |bits| bits as u8))
    }

    /// Adds `next` to each even byte and subtracts it from each odd one, which is associative but does not commute.
    fn then(self, next: Self) -> Self {
        Self(std::array::from_fn(|index| match self.0[index] {
            even if even % 2 == 0 => even.wrapping_add(next.0[index]),
            odd => odd.wrapping_sub(next.0[index]),
        }))
    }
}

#[test]
fn values_of_any_size_keep_all_their_bytes() {
    for group in tiles().chain(blocks()).step_by(3) {
        check(group, Bytes::<0>::new, Bytes::then);
        check(group, Bytes::<1>::new, Bytes::then);
        check(group, Bytes::<7>::new, Bytes::then);
        check(group, Bytes::<13>::new, Bytes::then);
    }
    // The largest value that a block takes, in the largest block.
    check(
        Group::block([1024, 1, 1], 32),
        Bytes::<32>::new,
        Bytes::then,
    );
    // A tile has no such limit. `check` cannot be used, as it would also instantiate the block functions.
    for group in tiles().step_by(3) {
        let width = group.width.unwrap();
        let call = |value| unsafe {
            let whole = tile::reduce_with(value, Bytes::then, width);
            [whole, tile::scan_with(value, Bytes::then, width)]
        };
        group.check(Bytes::<67>::new, |values| both(values, Bytes::then), call);
    }
}

#[test]
fn an_operator_never_sees_an_invalid_value() {
    /// Neither zero nor the launch's poison pattern is a valid `Side`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(u8)]
    enum Side {
        Left = 3,
        Right = 200,
    }
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Ends(Side, bool, Side);
    unsafe impl NoUninit for Ends {}

    let side = |bits: u64| [Side::Left, Side::Right][bits as usize % 2];
    let value = |bits, _| Ends(side(bits), bits & 2 == 0, side(bits >> 2));
    let join = |lower: Ends, upper: Ends| {
        for ends in [&lower, &upper] {
            let bytes = black_box(bytes_of(ends));
            assert!(matches!(bytes, [3 | 200, 0 | 1, 3 | 200]), "{bytes:?}");
        }
        Ends(lower.0, lower.1 ^ upper.1, upper.2)
    };
    for group in tiles().chain(blocks()) {
        check(group, value, join);
    }
}

#[test]
fn a_broadcast_gives_the_named_threads_value() {
    fn from_each_end<const N: usize>(group: Group) {
        let sources = |threads: usize| [threads - 1, 0, threads * 2 / 3];
        group.check(
            Bytes::<N>::new,
            |values| vec![sources(values.len()).map(|id| values[id]); values.len()],
            |value| {
                let size = gpuintrin::grid::num_threads();
                let sources = sources((size.x * size.y * size.z) as usize);
                sources.map(|id| unsafe { block::broadcast(value, id as u32) })
            },
        );
    }
    blocks_to_1024().for_each(from_each_end::<3>);
    blocks().for_each(from_each_end::<32>);
}
