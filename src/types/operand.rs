//! What tiles and blocks reduce and scan: a number, or a pair that stands for two.

use bytemuck::{Pod, Zeroable};

use super::{Element, Number};

/// A [`Number`] or, with the feature `half`, an array of two 16-bit floats. The first parts of such
/// pairs are combined with each other, and so are the second ones.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that a tile or a block can reduce or scan",
    note = "use an integer of up to 64 bits or a float, or call `reduce_with` or `scan_with`"
)]
#[expect(private_bounds, reason = "it seals this trait, and hides its items")]
pub trait Operand: Pod + Parts {}

impl<T: Number> Operand for T {}

pub(crate) trait Parts: Pod {
    /// The type in which each part is combined.
    type Part: Element;
    const IS_PAIR: bool;

    fn part(self, index: usize) -> Self::Part;
    fn set_part(&mut self, index: usize, part: Self::Part);

    #[inline(always)]
    fn each_index(mut work: impl FnMut(usize)) {
        work(0);
        if const { Self::IS_PAIR } {
            work(1);
        }
    }

    #[inline(always)]
    fn map_parts(mut self, replace: impl Fn(Self::Part) -> Self::Part) -> Self {
        Self::each_index(
            #[inline(always)]
            |index| self.set_part(index, replace(self.part(index))),
        );
        self
    }

    /// Lets `edit` change the parts of `values` that have each index.
    #[inline(always)]
    fn edit_parts<const N: usize>(
        mut values: [Self; N],
        mut edit: impl FnMut(usize, &mut [Self::Part]),
    ) -> [Self; N] {
        Self::each_index(
            #[inline(always)]
            |index| {
                // Iterators compare addresses with null, which would keep the arrays on the stack.
                let mut parts = [Zeroable::zeroed(); N];
                for place in 0..N {
                    parts[place] = values[place].part(index);
                }
                edit(index, &mut parts);
                for place in 0..N {
                    values[place].set_part(index, parts[place]);
                }
            },
        );
        values
    }
}

impl<T: Number> Parts for T {
    type Part = T::Native;
    const IS_PAIR: bool = false;

    #[inline(always)]
    fn part(self, _: usize) -> T::Native {
        self.widen()
    }

    #[inline(always)]
    fn set_part(&mut self, _: usize, part: T::Native) {
        *self = T::narrow(part);
    }
}
