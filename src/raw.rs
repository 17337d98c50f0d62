//! The variants of functions that C needs: on plain pointers, with counts and sizes that may be known only at run time.
//!
//! Each has the contract of the public function of the same name. A collective's pointers must point to the calling
//! thread's values.

use core::ffi::{c_int, c_void};

use bytemuck::{Pod, Zeroable};

use crate::algorithm::row::{self, Row};
use crate::algorithm::scatter::Cache;
use crate::algorithm::{batch, block, user_defined};
use crate::atomic::{HasScopedAtomic, ScopedAtomic};
use crate::backend::{Active, CheckerHooks, Codegen, Derived, Primitives};
use crate::op::Operator;
use crate::tile::{lanes_in, position_in};
use crate::types::row::{AsWord, Key, Order};
use crate::types::scratch::MAX_VALUE;
use crate::types::{Element, Items, Number, Packed, Scope, Width};

/// A user-defined operator in C. It takes `lower`, `upper` and a context, and stores the result in `lower`.
pub type Combine = unsafe extern "C" fn(*mut c_void, *const c_void, *mut c_void);

const MAX_TILE_VALUE: usize = 64;

/// The numbers that are combined in their own type, without being widened.
#[expect(private_bounds, reason = "it seals this trait")]
pub trait Native: Number + Element<Native = Self> {}

impl<T: Number + Element<Native = T>> Native for T {}

macro_rules! raw {
    ($(fn $name:ident$(<$T:ident $(: $bound:ident)? $(, $O:ident)?>)? ($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        /// # Safety
        /// See the module's documentation.
        #[inline(always)]
        #[track_caller]
        pub unsafe fn $name$(<$T: Native $(+ $bound)? $(, $O: Operator<$T>)?>)? ($($parameters)*) $(-> $result)? {
            Active::note_caller();
            // SAFETY: the C caller keeps the contract of the public function of the same name.
            unsafe { $body }
        }
    )*};
}

raw! {
    fn tile_batch<T, O>(values: *mut T, count: u32, _operator: O, width: Width) {
        batch::reduce::<Active, T>(Items::at(values, count), O::KIND, lanes_in(width))
    }

    fn block_batch<T, O>(values: *mut T, count: u32, _operator: O) {
        block::batch::<Active, T>(Items::at(values, count), O::KIND)
    }

    fn reduce_in<T, O>(value: T, _operator: O, scratch: *mut T) -> T {
        block::reduce_in::<Active, T>(value, O::KIND, scratch)
    }

    fn scan_items<T, O>(values: *mut T, count: u32, _operator: O) {
        block::scan_items::<Active, T>(Items::at(values, count), O::KIND)
    }

    fn exclusive_sum_items<T>(values: *mut T, count: u32) -> T {
        block::exclusive_sum_items::<Active, T>(Items::at(values, count))
    }

    fn tile_reduce_with(value: *mut c_void, size: u32, combine: Combine, context: *mut c_void, width: Width) {
        let (own, combine) = (Padded::<MAX_TILE_VALUE>::read(value, size), closure(combine, context));
        Padded::write(value, size, user_defined::reduce::<Active, _>(own, &combine, lanes_in(width)))
    }

    fn tile_scan_with(value: *mut c_void, size: u32, combine: Combine, context: *mut c_void, width: Width) {
        let (own, combine) = (Padded::<MAX_TILE_VALUE>::read(value, size), closure(combine, context));
        let lanes = lanes_in(width);
        Padded::write(value, size, user_defined::scan::<Active, _>(own, &combine, position_in(lanes), lanes))
    }

    fn block_reduce_with(value: *mut c_void, size: u32, combine: Combine, context: *mut c_void) {
        let (own, combine) = (Padded::<MAX_VALUE>::read(value, size), closure(combine, context));
        Padded::write(value, size, block::reduce_with::<Active, _>(own, &combine))
    }

    fn block_scan_with(value: *mut c_void, size: u32, combine: Combine, context: *mut c_void) {
        let (own, combine) = (Padded::<MAX_VALUE>::read(value, size), closure(combine, context));
        Padded::write(value, size, block::scan_with::<Active, _>(own, &combine))
    }

    fn sort_items<T: Key>(keys: *mut T, positions: Option<*mut u32>, count: u32, scratch: *mut c_void, tile: Option<Width>) {
        let format = <T as AsWord>::FORMAT;
        row::sort::<Active>(start(count, scratch, tile), keys.cast(), positions, format, Order::Ascending)
    }

    fn top_k<T: Key>(keys: *mut T, positions: *mut u32, count: u32, k: u32, scratch: *mut c_void, tile: Option<Width>) {
        row::top_k::<Active>(start(count, scratch, tile), keys.cast(), positions, k, <T as AsWord>::FORMAT)
    }

    fn load_row<T: Key>(keys: *mut T, positions: *mut u32, count: u32, from: Elements, order: c_int, tile: Option<Width>) {
        let order = if order == 0 { Order::Ascending } else { Order::Descending };
        let padding = row::last_key(<T as AsWord>::FORMAT, order);
        row::load::<Active>(shape(count, tile), keys.cast(), positions, from.start, from.length, from.bytes, padding)
    }

    fn store_row<T: Key>(items: *const T, count: u32, to: Elements, scratch: *mut c_void, tile: Option<Width>) {
        row::store::<Active>(start(count, scratch, tile), items.cast(), to.start.cast_mut(), to.length, to.bytes)
    }

    fn empty_cache<T: HasScopedAtomic>(bins: Option<*mut T>, cache: *mut c_void, slots: u32) {
        Cache::at::<Active>(cache.cast(), slots).empty::<Active>(bins)
    }

    fn scatter_add<T: HasScopedAtomic>(mask: u64, bins: *mut T, key: u32, value: T, cache: *mut c_void, slots: u32) {
        Cache::at::<Active>(cache.cast(), slots).add::<Active>(mask, bins, key, value)
    }
}

/// A row in memory.
pub struct Elements {
    start: *const u8,
    length: u32,
    bytes: u32,
}

/// The `length` elements from `start` on.
#[inline(always)]
pub fn elements<T>(start: *const T, length: u32) -> Elements {
    let (start, bytes) = (start.cast(), size_of::<T>() as u32);
    Elements {
        start,
        length,
        bytes,
    }
}

/// A row of tiles of this width, or else of the block.
#[inline(always)]
fn shape(count: u32, tile: Option<Width>) -> Row {
    match tile {
        Some(width) => Row::of_tile::<Active>(count, lanes_in(width)),
        // The mask changes nothing, but makes LLVM fold an assumed size before it unrolls loops, and not after.
        None => Row::of_block::<Active>(count, Active::threads_in_block() & 2047),
    }
}

/// # Safety
/// All the row's threads call.
#[inline(always)]
unsafe fn start(count: u32, scratch: *mut c_void, tile: Option<Width>) -> Row {
    // SAFETY: all the row's threads call, by this function's contract.
    unsafe { shape(count, tile).with_scratch::<Active>(scratch.cast(), tile.is_none()) }
}

/// # Safety
/// `pointer` is valid and aligned while the result lives, and is accessed only atomically meanwhile.
#[inline(always)]
pub unsafe fn atomic<'a, T: HasScopedAtomic>(pointer: *mut T, scope: Scope) -> ScopedAtomic<'a, T> {
    // SAFETY: the pointer is valid, aligned and accessed only atomically, by this function's contract.
    unsafe { ScopedAtomic::new(pointer, scope) }
}

/// A buffer for a value from C, padded with zeros. `BYTES` is a multiple of the alignment.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Padded<const BYTES: usize>([u8; BYTES]);

// SAFETY: it is plain bytes.
unsafe impl<const BYTES: usize> Zeroable for Padded<BYTES> {}
// SAFETY: it is plain bytes, and has no padding.
unsafe impl<const BYTES: usize> Pod for Padded<BYTES> {}

impl<const BYTES: usize> Padded<BYTES> {
    /// # Safety
    /// `value` has `size` bytes.
    #[inline(always)]
    unsafe fn read(value: *const c_void, size: u32) -> Packed<Self> {
        if size as usize > BYTES {
            Active::trap();
        }
        let mut padded = Self([0; BYTES]);
        // SAFETY: `value` has `size` bytes, and the buffer has at least as many.
        unsafe { Active::copy(value.cast(), padded.0.as_mut_ptr(), size) };
        Packed::start_of(padded, size.div_ceil(4))
    }

    /// # Safety
    /// `value` has `size` bytes, and `size` is at most `BYTES`.
    #[inline(always)]
    unsafe fn write(value: *mut c_void, size: u32, result: Packed<Self>) {
        let result = result.map(
            #[inline(always)]
            |_, word| Active::for_store(word),
        );
        // SAFETY: both sides have at least `size` bytes, and any bytes are a valid buffer.
        unsafe { Active::copy(result.unpack().0.as_ptr(), value.cast(), size) };
    }
}

/// # Safety
/// `combine` takes two values of the type `T`, and `context`.
#[inline(always)]
unsafe fn closure<T>(combine: Combine, context: *mut c_void) -> impl Fn(T, T) -> T {
    #[inline(always)]
    move |mut lower, upper| {
        // SAFETY: `combine` takes two values of this type and `context`, by this function's contract.
        unsafe { combine((&raw mut lower).cast(), (&raw const upper).cast(), context) };
        lower
    }
}
