//! Memory that many threads read and write.

use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::sync::atomic::{self, Ordering::Relaxed};

use bytemuck::Pod;

use crate::backend::{Active, Backend, Use};

/// A slice that any number of threads may read and write at once, with bounds checks.
///
/// Each access is a relaxed atomic one, so a race gives some thread's value and never undefined
/// behaviour. An element larger than its alignment moves in several pieces, which may tear. To
/// be sure of seeing another thread's write, put a barrier such as [`block::sync`] between.
///
/// Data that a kernel only reads is better passed as `&[T]`, whose loads may be cached and merged.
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
/// Any bits must be a valid element:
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

/// Evaluates `$body` with `$piece` as the widest atomic type that `$element` is aligned for.
macro_rules! with_piece {
    ($element:ty, $piece:ident => $body:expr) => {
        with_piece!($element, $piece => $body; 1: AtomicU8, 2: AtomicU16, 4: AtomicU32, _: AtomicUsize)
    };
    ($element:ty, $piece:ident => $body:expr; $($alignment:tt: $atomic:ident),*) => {
        match const { align_of::<$element>() } {
            $($alignment => {
                type $piece = atomic::$atomic;
                $body
            })*
        }
    };
}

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

    /// The element at `index`, if that is in bounds.
    #[inline(always)]
    #[track_caller]
    pub fn try_read(self, index: impl Index) -> Option<T> {
        let element = self.element(index, Use::Read)?;
        let mut value = MaybeUninit::<T>::uninit();
        // SAFETY: aligned pieces cover a `T` exactly, all threads use the same ones, and any bits
        // are a `T`.
        with_piece!(T, Piece => unsafe {
            for piece in 0..size_of::<T>() / size_of::<Piece>() {
                let bits = (*element.cast::<Piece>().add(piece)).load(Relaxed);
                value.as_mut_ptr().cast::<Piece>().add(piece).write(Piece::new(bits));
            }
            Some(value.assume_init())
        })
    }

    /// Sets the element at `index`, if that is in bounds, and says whether it was.
    #[inline(always)]
    #[track_caller]
    pub fn try_write(self, index: impl Index, value: T) -> bool {
        let Some(element) = self.element(index, Use::Write) else {
            return false;
        };
        // SAFETY: aligned pieces cover a `T` exactly, all threads use the same ones, and a `T` has
        // no padding.
        with_piece!(T, Piece => unsafe {
            for piece in 0..size_of::<T>() / size_of::<Piece>() {
                let bits = (&raw const value).cast::<Piece>().add(piece).read().into_inner();
                (*element.cast::<Piece>().add(piece)).store(bits, Relaxed);
            }
        });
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

    /// The element at `index` as one of `core`'s atomics, for updates and for stronger orderings.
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
            // SAFETY: the atomic has the layout of a `T`, which every other access moves whole.
            Some(element) => unsafe { &*element.cast() },
            None => out_of_bounds(index, self.len),
        }
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(index: impl Index, len: usize) -> ! {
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

/// What selects an element of a [`Buffer`]: an integer of 32 or 64 bits, so that every id of
/// [`grid`](crate::grid) fits as it is, or an `Option` of one. `None` and negative numbers are out of
/// bounds.
pub trait Index: sealed::Index {}

/// An element type that [`Buffer::atomic`] supports: an integer of 32 or 64 bits.
pub trait HasAtomic: Pod + sealed::Index {
    /// The type in [`core::sync::atomic`].
    type Atomic;
}

mod sealed {
    pub trait Index: Copy + core::fmt::Debug {
        fn position(self) -> Option<usize>;
    }
}

macro_rules! integers {
    ($($(#[$condition:meta])? $integer:ty: $atomic:ident),*) => {$(
        impl Index for $integer {}
        impl sealed::Index for $integer {
            #[inline(always)]
            fn position(self) -> Option<usize> {
                self.try_into().ok()
            }
        }
        $(#[$condition])?
        impl HasAtomic for $integer {
            type Atomic = atomic::$atomic;
        }
    )*};
}
integers!(
    u32: AtomicU32, i32: AtomicI32, usize: AtomicUsize, isize: AtomicIsize,
    #[cfg(target_pointer_width = "64")] u64: AtomicU64,
    #[cfg(target_pointer_width = "64")] i64: AtomicI64
);

impl<I: Index> Index for Option<I> {}
impl<I: Index> sealed::Index for Option<I> {
    #[inline(always)]
    fn position(self) -> Option<usize> {
        self?.position()
    }
}
