//! Fences and address spaces.

use crate::arch;

/// The threads that a [`fence`] orders memory for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// This thread's block.
    Block,
    /// This GPU.
    Device,
    /// Every GPU and the host.
    System,
}

/// A sequentially consistent fence among the threads of `scope`. It waits for no other thread.
#[inline(always)]
pub fn fence(scope: Scope) {
    arch::fence(scope);
}

/// Whether `pointer` points into the block's shared memory.
#[inline(always)]
pub fn is_shared<T: ?Sized>(pointer: *const T) -> bool {
    arch::is_shared(pointer.cast())
}

/// Whether `pointer` points into this thread's private memory, which holds its stack on a GPU.
#[inline(always)]
pub fn is_private<T: ?Sized>(pointer: *const T) -> bool {
    arch::is_private(pointer.cast())
}
