//! Memory that many threads read and write.

use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;

use crate::atomic::{HasAtomic, HasScopedAtomic, ScopedAtomic};
use crate::backend::{Active, CheckerHooks, RustKernels};
use crate::types::Scope;
use crate::types::events::Use;

/// A slice that any number of threads may read and write at once, with bounds checks.
///
/// Each access is a relaxed atomic one, so a race gives some thread's value and never undefined
/// behaviour. An element larger than its alignment, or than 8 bytes, may tear. To be sure of seeing
/// another thread's write, put a barrier such as [`block::sync`] between. In shared memory a GPU may merge and reorder
/// a thread's reads and writes between two barriers or fences, as in CUDA, though a loop that waits for a write still
/// sees it.
///
/// On a GPU, elements whose size is a multiple of 16 bytes move 16 bytes at a time if the buffer is aligned to 16, as
/// shared memory and allocations are. With [`Aligned`](crate::Aligned) that needs no test at run time.
///
/// Data that a kernel only reads is better passed as `&[T]`, whose loads take the path for
/// read-only memory and may be merged.
///
/// ```
/// use gpuintrin::{Buffer, cpu::Launch, grid};
///
/// let mut cells = [0; 6];
/// let table = Buffer::new(&mut cells);
/// // Threads beyond the table's 3 columns and 2 rows write nothing.
/// Launch::new(1, [4, 4]).run(|| {
///     let at = grid::global_id();
///     table.try_write(at.index_in([3, 2]), 10 * at.y + at.x);
/// })?;
/// assert_eq!(cells, [0, 1, 2, 10, 11, 12]);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// Every bit pattern must be a valid element, so this does not compile:
///
/// ```compile_fail,E0277
/// let flags = gpuintrin::Buffer::new(&mut [true, false]);
/// ```
///
/// [`block::sync`]: crate::block::sync
#[derive(Clone, Copy)]
pub struct Buffer<'a, T: Pod> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: the elements are plain bytes, and every access to them is atomic.
unsafe impl<T: Pod> Send for Buffer<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Sync for Buffer<'_, T> {}

impl<'a, T: Pod> Buffer<'a, T> {
    /// Shares `elements` among threads.
    #[inline(always)]
    pub const fn new(elements: &'a mut [T]) -> Self {
        // SAFETY: the borrow is exclusive.
        unsafe { Self::from_raw_parts(elements.as_mut_ptr(), elements.len()) }
    }

    /// A buffer of `len` elements from `start`.
    ///
    /// # Safety
    /// The elements must be aligned, initialised and writable for `'a`. During that time, any
    /// access that is not made through a `Buffer<T>` must not race with one that is.
    #[inline(always)]
    pub const unsafe fn from_raw_parts(start: *mut T, len: usize) -> Self {
        let borrow = PhantomData;
        Self { start, len, borrow }
    }

    /// The address of the first element, for plain accesses that are known not to race.
    #[inline(always)]
    pub const fn as_ptr(self) -> *mut T {
        self.start
    }

    /// The number of elements.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.len
    }

    /// Whether there is no element.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The elements in `range`, if all are in bounds.
    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Option<Self> {
        let Range { start, end } = range;
        // SAFETY: the range is part of this buffer.
        let part = || unsafe { Self::from_raw_parts(self.start.add(start), end - start) };
        (start <= end && end <= self.len).then(part)
    }

    #[inline(always)]
    #[track_caller]
    fn element(self, index: impl Index, purpose: Use) -> Option<*mut T> {
        let index = index.position().filter(|&index| index < self.len)?;
        // SAFETY: the index is in bounds.
        unsafe {
            let element = self.start.add(index);
            Active::note_use(element, purpose);
            Some(element)
        }
    }

    /// Calls `copy` with the offset and the size of each piece of an element. All threads use the same pieces, and each
    /// is aligned to its size.
    #[inline(always)]
    fn each_piece(self, copy: impl Fn(usize, usize)) {
        let moves_16_bytes = (const { size_of::<T>().is_multiple_of(16) })
            && (align_of::<T>() >= 16 || self.start.addr().is_multiple_of(16));
        if moves_16_bytes {
            for piece in 0..size_of::<T>() / 16 {
                copy(16 * piece, 16);
            }
        } else {
            let size = align_of::<T>().min(size_of::<usize>());
            for piece in 0..size_of::<T>() / size {
                copy(size * piece, size);
            }
        }
    }

    /// The element at `index`, if that is in bounds.
    #[inline(always)]
    #[track_caller]
    pub fn try_read(self, index: impl Index) -> Option<T> {
        let element = self.element(index, Use::Read)?;
        let mut value = MaybeUninit::<T>::uninit();
        let (from, to) = (element.cast::<u8>(), value.as_mut_ptr().cast::<u8>());
        // SAFETY: the pieces are aligned and cover a `T` exactly, and any bits are a valid `T`.
        unsafe {
            self.each_piece(
                #[inline(always)]
                |at, size| Active::load_piece(from.add(at), to.add(at), size),
            );
            Some(value.assume_init())
        }
    }

    /// Sets the element at `index`, if that is in bounds, and says whether it was.
    #[inline(always)]
    #[track_caller]
    pub fn try_write(self, index: impl Index, value: T) -> bool {
        let Some(element) = self.element(index, Use::Write) else {
            return false;
        };
        let (from, to) = ((&raw const value).cast::<u8>(), element.cast::<u8>());
        self.each_piece(
            #[inline(always)]
            // SAFETY: the pieces are aligned and cover a `T` exactly, and a `T` has no padding.
            |at, size| unsafe { Active::store_piece(to.add(at), from.add(at), size) },
        );
        true
    }

    /// The element at `index`.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn read(self, index: impl Index) -> T {
        match self.try_read(index) {
            Some(value) => value,
            None => out_of_bounds(index, self.len),
        }
    }

    /// Sets the element at `index`.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn write(self, index: impl Index, value: T) {
        if !self.try_write(index, value) {
            out_of_bounds(index, self.len)
        }
    }

    /// The element at `index` as one of `core`'s atomics, for updates and for stronger orderings. Those atomics have
    /// system scope; [`scoped`](Self::scoped) is faster where a narrower scope is enough.
    ///
    /// ```
    /// use core::sync::atomic::Ordering::Relaxed;
    /// use gpuintrin::{Buffer, cpu::Launch, grid};
    ///
    /// let mut counts = [0_u32; 3];
    /// let bins = Buffer::new(&mut counts);
    /// Launch::new(2, 50).run(|| {
    ///     bins.atomic(grid::global_id().x % 3).fetch_add(1, Relaxed);
    /// })?;
    /// assert_eq!(counts, [34, 33, 33]);
    /// # Ok::<(), gpuintrin::cpu::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn atomic(self, index: impl Index) -> &'a T::Atomic
    where
        T: HasAtomic,
    {
        match self.element(index, Use::Atomic) {
            // SAFETY: the atomic has the layout of a `T`, and every other access to the element is an atomic of its
            // size.
            Some(element) => unsafe { &*element.cast() },
            None => out_of_bounds(index, self.len),
        }
    }

    /// The element at `index` as an atomic among the threads of `scope`.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn scoped(self, index: impl Index, scope: Scope) -> ScopedAtomic<'a, T>
    where
        T: HasScopedAtomic,
    {
        match index.position().filter(|&index| index < self.len) {
            // SAFETY: the index is in bounds.
            Some(index) => unsafe { ScopedAtomic::new(self.start.add(index), scope) },
            None => out_of_bounds(index, self.len),
        }
    }

    /// Adds `value` to a float or an integer, and returns the previous value. Like CUDA's `atomicAdd`, it is a relaxed
    /// [`fetch_add`](ScopedAtomic::fetch_add) among the threads of this GPU.
    ///
    /// ```
    /// let mut sums = [0.0_f32];
    /// let sum = gpuintrin::Buffer::new(&mut sums);
    /// gpuintrin::cpu::Launch::new(2, 50).run(|| _ = sum.atomic_add(0, 0.5))?;
    /// assert_eq!(sums, [50.0]);
    /// # Ok::<(), gpuintrin::cpu::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_add(self, index: impl Index, value: T) -> T
    where
        T: HasScopedAtomic,
    {
        self.scoped(index, Scope::Device).fetch_add(value, Relaxed)
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(index: impl Index, len: usize) -> ! {
    if cfg!(gpu) {
        // Only a literal reaches the host.
        panic!("an index is out of bounds for a buffer")
    }
    panic!("index {index:?} is out of bounds for a buffer of {len} elements")
}

impl<'a, T: Pod> From<&'a mut [T]> for Buffer<'a, T> {
    #[inline(always)]
    fn from(elements: &'a mut [T]) -> Self {
        Self::new(elements)
    }
}

impl<T: Pod> fmt::Debug for Buffer<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Buffer({:p}, {})", self.start, self.len)
    }
}

/// An index into a [`Buffer`]: a `u8`, a `u16`, an integer of 32 or 64 bits, or an `Option` of one. So no id from
/// [`grid`](crate::grid) needs a cast. `None` and negative numbers are out of bounds.
pub trait Index: sealed::Index {}

mod sealed {
    pub trait Index: Copy + core::fmt::Debug {
        fn position(self) -> Option<usize>;
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Index for $integer {}
        impl sealed::Index for $integer {
            #[inline(always)]
            fn position(self) -> Option<usize> {
                self.try_into().ok()
            }
        }
    )*};
}
integers!(u8, u16, u32, i32, u64, i64, usize, isize);

impl<I: Index> Index for Option<I> {}
impl<I: Index> sealed::Index for Option<I> {
    #[inline(always)]
    fn position(self) -> Option<usize> {
        self?.position()
    }
}
