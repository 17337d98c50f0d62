//! Multi-word sums in which a word of one operand is itself a sum, and the same word of the other is zero. A back end
//! that merges the two additions takes the carry from the wrong one.

use core::ops::BitOr;

use super::{Operand, Table, table};

macro_rules! carries {
    ($kernel:ident, $type:ident) => {
        table! {
            $kernel, Operand::Integer { bits: 64 }, |[a, b, c]| {
                let [x, y] = [a, b].map(|it| (it >> 32) as u32);
                // These are closures so that each sum is computed in its operation's basic block, where the back end
                // sees it.
                let words = |upper: u32| (32..$type::BITS).step_by(32).map(move |at| $type::from(upper) << at);
                let above = |upper| words(upper).fold($type::from(a as u32), BitOr::bitor);
                let (sum, difference) = (|| above(x.wrapping_add(y)), || above(x.wrapping_sub(y)));
                let product = || $type::from((a as u64).wrapping_mul(b as u64));
                let word = || $type::from(c as u32);
            }
            sum().overflowing_add(word()), word().checked_add(sum()), sum().saturating_add(word()),
            sum().wrapping_add(word()), (sum().wrapping_add(word()), sum().wrapping_add(word()) < word()),
            (sum().wrapping_add(word()), sum() > sum().wrapping_add(word())),
            sum().wrapping_add(word()) >= sum(), sum().overflowing_add(1), sum().carrying_add(word(), x < y),
            difference().overflowing_sub(word()), difference().checked_sub(word()),
            difference().saturating_sub(word()), difference().wrapping_sub(word()),
            (difference().wrapping_sub(word()), difference().wrapping_sub(word()) > difference()),
            difference().borrowing_sub(word(), x < y), difference().abs_diff(word()),
            product().overflowing_add(word()), product().wrapping_add(1),
            (product().wrapping_add(1), product().wrapping_add(1) == 0),
            (product().wrapping_add(1), product() != $type::MAX),
            product().wrapping_add(1) == 0, sum().midpoint(word()), sum().overflowing_mul(difference()),
            sum().carrying_mul(word(), product()).1, sum().checked_div(word()), difference().checked_rem(word()),
        }
    };
}

pub(crate) const TABLES: &[Table] = &[
    carries!(carry_u64, u64),
    carries!(carry_u128, u128),
    table! {
        carry_u32, Operand::Integer { bits: 32 }, |[a, b, c]| {
            let [a, b, c] = [a, b, c].map(|it| it as u32);
            let (sum, difference) = (|| a.wrapping_add(b), || a.wrapping_sub(b));
            let (lower, borrowing) = (|| c.overflowing_add(a), || c.overflowing_sub(a));
            let join = |(high, flag): (u32, bool), low: u32| (u64::from(high) << 32 | u64::from(low), flag);
        }
        join(sum().overflowing_add(lower().1.into()), lower().0),
        join(sum().carrying_add(0, lower().1), lower().0),
        join(difference().overflowing_sub(borrowing().1.into()), borrowing().0),
        join(difference().borrowing_sub(0, borrowing().1), borrowing().0),
        join(sum().overflowing_add((c < a).into()), c),
        join(difference().overflowing_sub((c < a).into()), c),
        join(a.carrying_add(b, lower().1), lower().0),
    },
];
