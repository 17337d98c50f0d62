//! Fences and address spaces.

use crate::backend::{Active, Primitives};
pub use crate::types::Scope;

/// A sequentially consistent fence among the threads of `scope`. It waits for no other thread.
#[inline(always)]
pub fn fence(scope: Scope) {
    Active::fence(scope);
}

/// Whether `pointer` points into the block's shared memory.
#[inline(always)]
pub fn is_shared<T: ?Sized>(pointer: *const T) -> bool {
    Active::is_shared(pointer.cast())
}

/// Whether `pointer` points into this thread's private memory, which holds its stack on a GPU.
#[inline(always)]
pub fn is_private<T: ?Sized>(pointer: *const T) -> bool {
    Active::is_private(pointer.cast())
}
