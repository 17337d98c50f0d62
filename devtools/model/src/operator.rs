//! The user-defined operators of `c-tests/kernels/operators.h` and `devtools/bench/kernels/types.h`.

use crate::{Expected, Span, Type};
use std::ops::Range;

/// Each is aimed at a kind of bug, but for the last two, which the benchmarks use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// On so many bytes. In each word, and in each byte after the last word, an odd `lower` subtracts
    /// `upper` and an even one adds it. It does not commute, and every operand affects the result.
    Dihedral(u32),
    /// The same on a value at an odd address, whose size is in the context.
    AnySize,
    /// That again, not inlined. It spoils the result unless its operands are aligned.
    OutOfLine,
    /// Joins two ranges of threads, and counts in its context the calls in which they do not meet.
    Ranges,
    /// The first greatest of `{double; int}`, whose padding is never written.
    Best,
    /// Not exactly associative.
    FloatSum,
    /// Differences and shifts in both directions, which AMDGPU has REV opcodes for. It is far from
    /// associative, so only the pairwise tree gives its result.
    Lopsided,
    /// Composes functions `x * scale + offset`.
    Affine,
    /// Merges a count, a mean and a sum of squared distances from that mean.
    Welford,
}

const SALT: u32 = 0x9E37_79B9;

impl Operator {
    pub const SIZES: [u32; 8] = [1, 3, 4, 12, 16, 22, 32, 64];

    /// Those whose value has at most `limit` bytes.
    pub fn all(limit: u32) -> impl Iterator<Item = Self> {
        use Operator::*;
        let sizes = Self::SIZES.into_iter().filter(move |&size| size <= limit);
        let others = [AnySize, OutOfLine, Ranges, Best, FloatSum, Lopsided];
        sizes.map(Dihedral).chain(others)
    }

    /// `None` where the call decides it.
    pub fn size(self) -> Option<u32> {
        match self {
            Self::Dihedral(size) => Some(size),
            Self::AnySize | Self::OutOfLine => None,
            Self::FloatSum => Some(4),
            Self::Ranges => Some(8),
            Self::Best | Self::Lopsided | Self::Affine => Some(16),
            Self::Welford => Some(24),
        }
    }

    /// Where the value lies among the record's bytes.
    fn place(self, amount: u32) -> Range<usize> {
        match self.size() {
            Some(size) => 0..size as usize,
            None => 1..1 + amount as usize,
        }
    }

    pub(super) fn record(self, amount: u32) -> Vec<Type> {
        match self {
            Self::Best => vec![Type::F64, Type::U32],
            Self::FloatSum => vec![Type::F32],
            Self::Affine => vec![Type::U32; 2],
            Self::Welford => vec![Type::F32; 3],
            _ => vec![Type::U64; self.place(amount).end / 8 + 1],
        }
    }

    /// `words` has the record of each of `threads` in turn, and so has the result.
    pub(super) fn fold(
        self,
        span: Span,
        amount: u32,
        threads: usize,
        words: &[u64],
    ) -> Vec<Expected> {
        if self == Self::Welford {
            let scanned = welford_scan(words);
            return match span {
                Span::Whole => scanned[scanned.len() - 3..].repeat(threads),
                _ => scanned,
            };
        }
        let length = words.len() / threads;
        let mut bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let records = bytes.chunks_mut(8 * length);
        let mut values = Vec::from_iter(records.map(|record| &mut record[self.place(amount)]));
        if span == Span::Whole {
            let result = self.pairwise(&values);
            values.iter_mut().for_each(|it| it.copy_from_slice(&result));
        } else {
            for thread in 1..threads {
                let result = self.combine(values[thread - 1], values[thread]);
                values[thread].copy_from_slice(&result);
            }
        }
        let word = |&bytes| Expected::Bits(u64::from_le_bytes(bytes));
        let mut results = Vec::from_iter(bytes.as_chunks().0.iter().map(word));
        // A scan may join three values in either order.
        if (span, self) == (Span::Prefix, Self::Lopsided) {
            let open = results.chunks_mut(length).skip(2);
            open.for_each(|record| record[..2].fill(Expected::Unspecified));
        }
        results
    }

    fn pairwise(self, values: &[&mut [u8]]) -> Vec<u8> {
        if let [only] = values {
            return only.to_vec();
        }
        let (lower, upper) = values.split_at(values.len().next_power_of_two() / 2);
        self.combine(&self.pairwise(lower), &self.pairwise(upper))
    }

    fn combine(self, lower: &[u8], upper: &[u8]) -> Vec<u8> {
        let words = |bytes: &[u8]| {
            Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes))
        };
        let bytes = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
        let (a, b) = (words(lower), words(upper));
        match self {
            Self::Dihedral(_) | Self::AnySize | Self::OutOfLine => {
                let join = |a: u32, b: u32| match a % 2 {
                    0 => a.wrapping_add(b),
                    _ => a.wrapping_sub(b),
                };
                let whole = Vec::from_iter(a.iter().zip(b).map(|(&a, b)| join(a, b)));
                let rest = lower.iter().zip(upper).skip(4 * whole.len());
                let rest = rest.map(|(&a, &b)| join(a.into(), b.into()) as u8);
                bytes(&whole).into_iter().chain(rest).collect()
            }
            Self::Ranges => bytes(&[a[0].min(b[0]), a[1].max(b[1])]),
            Self::Best => {
                let score = |bytes: &[u8]| f64::from_le_bytes(bytes.as_chunks().0[0]);
                Vec::from([lower, upper][usize::from(score(upper) > score(lower))])
            }
            Self::Affine => {
                let offset = a[2].wrapping_mul(b[0]).wrapping_add(b[2]);
                bytes(&[a[0].wrapping_mul(b[0]), 0, offset, 0])
            }
            Self::FloatSum | Self::Welford => unreachable!("its results are not exact"),
            Self::Lopsided => bytes(&[
                a[0].wrapping_sub(b[0]),
                b[1].wrapping_sub(a[1]),
                a[2].wrapping_shl(b[2]) ^ SALT,
                b[3].wrapping_shr(a[3]) ^ SALT,
            ]),
        }
    }
}

/// From plain sums in `f64`. Implementations join in different orders, so only the count is exact.
fn welford_scan(words: &[u64]) -> Vec<Expected> {
    let ty = Type::F32;
    let (mut count, mut sum, mut sum_of_squares) = (0.0, 0.0, 0.0);
    let add = |own: &[u64; 3]| {
        let [own_count, mean, squares] = own.map(|bits| ty.decode(bits));
        count += own_count;
        sum += own_count * mean;
        sum_of_squares += squares + own_count * mean * mean;
        let squares = sum_of_squares - sum * sum / count;
        let fields = [(count, 0.0), (sum / count, 0.02), (squares, squares * 1e-3)];
        fields.map(|(value, tolerance)| Expected::Near {
            ty,
            value,
            tolerance,
        })
    };
    words.as_chunks().0.iter().flat_map(add).collect()
}
