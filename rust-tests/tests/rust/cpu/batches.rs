//! Each value of a batch gets the bits of the pairwise tree.

use gpuintrin::Number;
use gpuintrin::op::{Add, And, Max, Min, Operator, Or, Xor};

use super::groups::{Group, blocks, blocks_to_1024, bytes, rough, several, tiles, tree};

#[track_caller]
fn check<T: Number, const N: usize>(
    group: Group,
    operator: impl Operator<T>,
    combine: fn(T, T) -> T,
    value: fn(u64) -> T,
) {
    let each = |a: [T; N], b: [T; N]| std::array::from_fn(|index| combine(a[index], b[index]));
    group.check(
        |seed, _| several(seed, value),
        |values| vec![bytes(&tree(values, &each)); values.len()],
        |values| bytes(&group.batch(values, operator)),
    );
}

#[test]
fn float_sums_have_the_bits_of_the_pairwise_tree() {
    for group in tiles().chain(blocks_to_1024()) {
        check::<f32, 4>(group, Add, |a, b| a + b, |bits| rough(bits) as f32);
    }
    for group in tiles().chain(blocks()) {
        check::<f64, 3>(group, Add, |a, b| a + b, rough);
        check::<f32, 1>(group, Add, |a, b| a + b, |_| -0.0);
    }
}

#[test]
fn a_batch_may_have_more_values_than_lanes_or_scratch_slots() {
    for group in tiles().step_by(3).chain([Group::block([70, 1, 1], 32)]) {
        check::<f64, 9>(group, Add, |a, b| a + b, rough);
        check::<u16, 35>(group, Add, u16::wrapping_add, |bits| bits as u16);
    }
    let largest = Group::block([1024, 1, 1], 32);
    check::<u64, 9>(largest, Add, u64::wrapping_add, |bits| bits);
}

#[test]
fn min_max_and_bitwise_batches_match_the_model() {
    let mostly_nan = |bits| [rough(bits) as f32, f32::NAN][usize::from(bits >> 8 & 3 != 0)];
    for group in tiles().chain(blocks()).step_by(3) {
        check::<i8, 5>(group, Min, i8::min, |bits| bits as i8);
        check::<i64, 2>(group, Max, i64::max, |bits| bits as i64);
        check::<u32, 8>(group, Xor, |a, b| a ^ b, |bits| bits as u32);
        check::<u64, 2>(group, Or, |a, b| a | b, |bits| 1 << (bits % 64));
        check::<u64, 2>(group, And, |a, b| a & b, |bits| !(1 << (bits % 64)));
        group.check(
            |seed, _| several(seed, mostly_nan),
            |values: &[[f32; 2]]| {
                let most = tree(values, &|a, b| [a[0].max(b[0]), a[1].max(b[1])]);
                // Compare the printed values, because a NaN's payload is unspecified.
                vec![format!("{most:?}"); values.len()]
            },
            |values| format!("{:?}", group.batch(values, Max)),
        );
    }
}

#[test]
fn a_batch_may_be_empty() {
    for group in tiles().chain(blocks()).step_by(3) {
        check::<u32, 0>(group, Add, u32::wrapping_add, |_| 1);
    }
}
