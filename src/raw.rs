//! The variants of functions that C needs: on plain pointers, with counts and sizes that may be known only at run time.
//!
//! Each has the contract of the public function of the same name. A collective's pointers must point to the calling
//! thread's values.

use core::ffi::c_void;

use bytemuck::{Pod, Zeroable};

use crate::algorithm::{batch, block, user_defined};
use crate::atomic::{HasScopedAtomic, ScopedAtomic};
use crate::backend::{Active, CheckerHooks, Codegen, Primitives};
use crate::op::Operator;
use crate::tile::{lanes_in, position_in};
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
    ($(fn $name:ident$(<$T:ident $(, $O:ident)?>)? ($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        /// # Safety
        /// See the module's documentation.
        #[inline(always)]
        #[track_caller]
        pub unsafe fn $name$(<$T: Native $(, $O: Operator<$T>)?>)? ($($parameters)*) $(-> $result)? {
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
