//! Adding to bins that are picked by keys, some of which are hot.

use core::fmt;

use crate::algorithm::scatter::Cache;
use crate::atomic::HasScopedAtomic;
use crate::backend::{Active, CheckerHooks};
use crate::buffer::Buffer;
use crate::mask::LaneMask;
use crate::types::Number;

/// A block's cache in front of atomic additions to global `bins`. The additions to a frequent key meet in shared
/// memory, and reach its bin as one. Floats are added in no fixed order. The methods are `unsafe` because the keys in
/// the cache become addresses, unchecked.
///
/// ```
/// use gpuintrin::{Buffer, LaneMask, Scatter, cpu::Launch, grid, shared};
///
/// let mut sums = [0.0_f32; 3];
/// let bins = Buffer::new(&mut sums);
/// Launch::new(2, 50).run(|| {
///     // SAFETY: every thread makes these calls, and the cache has no other use.
///     unsafe {
///         let scatter = Scatter::begin(bins, shared![u32; 512]);
///         scatter.add(LaneMask::ALL, grid::global_id().x as u32 % 3, 0.5);
///         scatter.end();
///     }
/// })?;
/// assert_eq!(sums, [17.0, 16.5, 16.5]);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[must_use = "the bins lack the cached sums until `end` is called"]
pub struct Scatter<'a, T: Number> {
    bins: Buffer<'a, T>,
    cache: Cache<T>,
}

impl<'a, T: Number + HasScopedAtomic> Scatter<'a, T> {
    /// Empties the `cache`. Each of its slots takes a `T` and a word, and a few thousand slots suit most data.
    ///
    /// # Safety
    /// The [block contract](crate::block#the-block-contract), with the same arguments in all threads. The cache is
    /// shared memory that is aligned to 16 bytes, and nothing else uses it until [`end`](Self::end).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn begin(bins: Buffer<'a, T>, cache: Buffer<'a, u32>) -> Self {
        Active::note_caller();
        let slots = cache.len() / (1 + size_of::<T>() / size_of::<u32>());
        let cache = Cache::at::<Active>(cache.as_ptr().cast(), slots as u32);
        // SAFETY: all threads call, by the block contract.
        unsafe { cache.empty::<Active>(None) };
        Self { bins, cache }
    }

    /// Adds `value` to the bin `key`, now or at the [`end`](Self::end).
    ///
    /// # Safety
    /// The [mask contract](crate::wave#the-mask-contract), with the same scatter in all lanes.
    ///
    /// # Panics
    /// If there is no such bin.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn add(&self, mask: LaneMask, key: u32, value: T) {
        Active::note_caller();
        let bins = self.bins.len();
        assert!((key as usize) < bins, "there is no bin {key} among {bins}");
        // SAFETY: all lanes of the mask call, the cache has been emptied, and the key is in bounds.
        unsafe { (self.cache).add::<Active>(mask.bits(), self.bins.as_ptr(), key, value) }
    }

    /// Adds the cached sums to their bins.
    ///
    /// # Safety
    /// The [block contract](crate::block#the-block-contract).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn end(self) {
        Active::note_caller();
        // SAFETY: all threads call, by the block contract, and `add` has checked each key.
        unsafe { self.cache.empty::<Active>(Some(self.bins.as_ptr())) }
    }
}

impl<T: Number> fmt::Debug for Scatter<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Scatter").field(&self.bins).finish()
    }
}
