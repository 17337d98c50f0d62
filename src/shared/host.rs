//! On a CPU the arrays of `shared!` are allocated when they are first used, since a `static` cannot be generic.

use core::alloc::Layout;
use core::any::TypeId;
use core::ffi::c_void;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use bytemuck::Pod;

use crate::backend::{Active, CheckerHooks};
use crate::buffer::Buffer;

#[doc(hidden)]
#[macro_export]
macro_rules! __shared {
    ($element:ty, $len:expr) => {{
        static __SITE: $crate::__private::Arrays = $crate::__private::Arrays::new();
        __SITE.buffer::<$element>(const { $len })
    }};
}

/// A list of the arrays that one use of `shared!` stands for. They are never freed.
#[derive(Default)]
pub struct Arrays(AtomicPtr<Array>);

struct Array {
    shape: (TypeId, usize),
    start: *mut u8,
    others: Arrays,
}

impl Arrays {
    /// An empty list.
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    /// This block's array of `len` elements.
    #[inline(always)]
    #[track_caller]
    pub fn buffer<T: Pod>(&self, len: usize) -> Buffer<'static, T> {
        // SAFETY: only buffers access an array, which has `len` elements and is aligned to at least 16.
        let buffer = |start: *mut u8| unsafe { super::aligned_buffer(start.cast(), len) };
        let spoil = |copy, byte| {
            let mut poison = T::zeroed();
            bytemuck::bytes_of_mut(&mut poison).fill(byte);
            (0..len).for_each(|index| buffer(copy).write(index, poison));
        };
        let layout = Layout::array::<T>(len).expect("a shared array fits in memory");
        let original = self.find_or_add((TypeId::of::<T>(), len), layout);
        buffer(Active::shared_array(original, layout, spoil))
    }

    fn find_or_add(&self, shape: (TypeId, usize), layout: Layout) -> *mut u8 {
        let mut array = self.0.load(Acquire);
        if array.is_null() {
            let new = zeroed(Layout::new::<Array>()).cast::<Array>();
            let (start, others) = (zeroed(layout), Self::new());
            // SAFETY: the allocation is for an `Array`, and is not yet shared.
            unsafe {
                new.write(Array {
                    shape,
                    start,
                    others,
                })
            };
            array = self
                .0
                .compare_exchange(array, new, AcqRel, Acquire)
                .err()
                .unwrap_or(new);
        }
        // SAFETY: an entry of the list lives for ever.
        match unsafe { &*array } {
            array if array.shape == shape => array.start,
            array => array.others.find_or_add(shape, layout),
        }
    }
}

/// Memory that is aligned to at least 16. Rust's allocator would need `std`.
fn zeroed(layout: Layout) -> *mut u8 {
    unsafe extern "C" {
        safe fn calloc(count: usize, size: usize) -> *mut c_void;
    }
    let alignment = layout.align().max(16);
    let start = calloc(layout.size() + alignment, 1).cast::<u8>();
    assert!(!start.is_null(), "there is no memory for a shared array");
    start.wrapping_add(start.addr().wrapping_neg() % alignment)
}
