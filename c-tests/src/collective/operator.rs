//! The user-defined operators of `kernels/collective.h`, on bytes.

use crate::api::Type;
use std::ops::Range;

/// Each is aimed at a kind of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// On so many bytes. In each word, and in each byte after the last word, an odd `lower` subtracts
    /// `upper` and an even one adds it. That is a group which does not commute, so every operand shows.
    Dihedral(u32),
    /// The same on a value at an odd address, whose size is in the context.
    AnySize,
    /// That again, not inlined. It spoils the result unless its operands are aligned.
    OutOfLine,
    /// Joins two ranges of threads, and counts in its context the calls in which they do not meet.
    Runs,
    /// The first greatest of `{double; int}`, whose padding is never written.
    Best,
    /// Not exactly associative.
    FloatSum,
    /// Differences and shifts in both directions, which AMDGPU has REV opcodes for. It is far from
    /// associative, so only the pairwise tree gives its result.
    Lopsided,
}

const SALT: u32 = 0x9E37_79B9;

impl Operator {
    pub const SIZES: [u32; 8] = [1, 3, 4, 12, 16, 22, 32, 64];

    /// Those whose value has at most `limit` bytes.
    pub fn all(limit: u32) -> impl Iterator<Item = Self> {
        use Operator::*;
        let sizes = Self::SIZES.into_iter().filter(move |&size| size <= limit);
        let others = [AnySize, OutOfLine, Runs, Best, FloatSum, Lopsided];
        sizes.map(Dihedral).chain(others)
    }

    /// `None` where the call decides it.
    pub fn size(self) -> Option<u32> {
        match self {
            Self::Dihedral(size) => Some(size),
            Self::AnySize | Self::OutOfLine => None,
            Self::FloatSum => Some(4),
            Self::Runs => Some(8),
            Self::Best | Self::Lopsided => Some(16),
        }
    }

    /// Where the value lies among the record's bytes.
    pub(super) fn place(self, amount: u32) -> Range<usize> {
        match self.size() {
            Some(size) => 0..size as usize,
            None => 1..1 + amount as usize,
        }
    }

    pub(super) fn record(self, amount: u32) -> Vec<Type> {
        match self {
            Self::Best => vec![Type::F64, Type::U32],
            Self::FloatSum => vec![Type::F32],
            _ => vec![Type::U64; self.place(amount).end / 8 + 1],
        }
    }

    pub(super) fn combine(self, lower: &[u8], upper: &[u8]) -> Vec<u8> {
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
            Self::Runs => bytes(&[a[0].min(b[0]), a[1].max(b[1])]),
            Self::Best => {
                let score = |bytes: &[u8]| f64::from_le_bytes(bytes.as_chunks().0[0]);
                Vec::from([lower, upper][usize::from(score(upper) > score(lower))])
            }
            Self::FloatSum => unreachable!("it has the model of the built-in sum"),
            Self::Lopsided => bytes(&[
                a[0].wrapping_sub(b[0]),
                b[1].wrapping_sub(a[1]),
                a[2].wrapping_shl(b[2]) ^ SALT,
                b[3].wrapping_shr(a[3]) ^ SALT,
            ]),
        }
    }
}
