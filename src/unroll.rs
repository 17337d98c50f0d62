//! Asking for a loop to be unrolled.

use crate::backend::{Active, RustKernels};

/// Yields `items` and asks a GPU build to unroll the `for` loop over them in full, as `#pragma unroll` does. Arrays
/// that the loop indexes can then stay in registers.
///
/// It is a hint, which needs a trip count that is known at compile time. Put it outermost, around adapters such as
/// `step_by`. LLVM finds the trip count of `a..b` and of a borrowed array, but not that of `a..=b` or of an array that
/// is moved.
///
/// ```
/// let mut squares = [0; 64];
/// for index in gpuintrin::unroll(0..64) {
///     squares[index] = index * index;
/// }
/// assert_eq!(squares[9], 81);
/// ```
#[inline(always)]
pub fn unroll<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    Unrolled::<_, 0>(items.into_iter())
}

/// Like [`unroll`], but unrolls by a factor of `N`, and works for any trip count. A factor of 1 prevents unrolling.
///
/// ```
/// let (values, mut sum) = ([1, 2, 3, 4, 5], 0);
/// for value in gpuintrin::unroll_by::<4, _>(&values) {
///     sum += value;
/// }
/// assert_eq!(sum, 15);
/// ```
#[inline(always)]
pub fn unroll_by<const N: u32, I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    const { assert!(N > 0, "a loop is unrolled by 1 or more") };
    Unrolled::<_, N>(items.into_iter())
}

struct Unrolled<I, const N: u32>(I);

impl<I: Iterator, const N: u32> Iterator for Unrolled<I, N> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        Active::unroll::<N>();
        self.0.next()
    }
}
