//! Each block's copies of the `shared!` arrays.

use core::alloc::Layout;
use core::mem;
use core::panic::Location;
use std::alloc::{alloc_zeroed, handle_alloc_error};
use std::format;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::vec::Vec;

use bytemuck::Pod;

use super::ErrorKind;
use super::thread::{Thread, with_current};
use crate::Buffer;
use crate::portable::across_waves::Scratch;

/// Large in every type, so that a read before the first write shows.
const JUNK: u8 = 0x5A;

/// That of [`Shared`](crate::shared::Shared), which also pads each array.
const ALIGNMENT: usize = 16;

/// The memory of one copy. It is never freed, because a kernel can hand its buffer out.
struct Array {
    /// The address of the `static` that this stands for.
    original: usize,
    start: *mut u8,
    size: usize,
}

// SAFETY: the memory lives for ever and is reached only through buffers.
unsafe impl Send for Array {}

/// The copies that no block is using.
fn spares() -> MutexGuard<'static, Vec<Array>> {
    static SPARES: Mutex<Vec<Array>> = Mutex::new(Vec::new());
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The copies that one block is using.
#[derive(Default)]
pub(super) struct Arrays {
    copies: Vec<Array>,
    /// Whether a block collective has been called. A GPU keeps their scratch in shared memory too.
    has_scratch: bool,
}

impl Arrays {
    pub(super) fn contains(&self, address: usize) -> bool {
        let holds = |array: &Array| address.wrapping_sub(array.start.addr()) < array.size;
        self.copies.iter().any(holds)
    }

    fn find(&self, original: usize) -> Option<*mut u8> {
        let array = self
            .copies
            .iter()
            .find(|array| array.original == original)?;
        Some(array.start)
    }
}

impl Drop for Arrays {
    fn drop(&mut self) {
        spares().append(&mut self.copies);
    }
}

/// The running block's copy of the array in a `static`. Outside a launch, that array itself.
#[track_caller]
pub(crate) fn copy_for_this_block<T: Pod>(original: Buffer<'static, T>) -> Buffer<'static, T> {
    let site = Location::caller();
    let copy = with_current(|thread| {
        let arrays = thread.shared_arrays();
        let known = arrays.borrow().find(original.as_ptr().addr());
        let start = known.unwrap_or_else(|| {
            let interrupted = thread.site.replace(site);
            let start = add_copy(thread, original);
            thread.site.set(interrupted);
            start
        });
        // SAFETY: the copy has the original's type and length, and is never freed.
        unsafe { Buffer::from_raw_parts(start.cast(), original.len()) }
    });
    copy.unwrap_or(original)
}

/// Takes the block collectives' scratch out of the block's shared memory.
pub(super) fn count_scratch(thread: &Thread) {
    let arrays = thread.shared_arrays();
    if !mem::replace(&mut arrays.borrow_mut().has_scratch, true) {
        check_room(thread, 0);
    }
}

/// Ends the launch if the block cannot have `more` bytes.
fn check_room(thread: &Thread, more: usize) {
    let arrays = thread.shared_arrays().borrow();
    let scratch = usize::from(arrays.has_scratch) * size_of::<Scratch>();
    let sizes = arrays
        .copies
        .iter()
        .map(|array| array.size)
        .chain([scratch, more]);
    let total: usize = sizes.map(|size| size.next_multiple_of(ALIGNMENT)).sum();
    drop(arrays);
    // Only AMD has waves of 64, and it allows more than NVIDIA does.
    let limit = if thread.num_lanes() == 64 { 64 } else { 48 } << 10;
    if total > limit {
        let mut message =
            format!("a block has at most {limit} bytes of shared memory, not {total}");
        if scratch > 0 {
            message += &format!(", of which block reductions and scans take {scratch}");
        }
        thread.fail(ErrorKind::Refused, message);
    }
}

fn add_copy<T: Pod>(thread: &Thread, original: Buffer<'static, T>) -> *mut u8 {
    let (len, original) = (original.len(), original.as_ptr().addr());
    let size = size_of::<T>() * len;
    let arrays = thread.shared_arrays();
    check_room(thread, size);

    let mut spares = spares();
    let array = match spares.iter().position(|spare| spare.original == original) {
        Some(index) => spares.swap_remove(index),
        None => {
            let layout = Layout::from_size_align(size, align_of::<T>().max(ALIGNMENT));
            let layout = layout.expect("a static has this layout");
            // SAFETY: a shared array is never empty.
            let start = unsafe { alloc_zeroed(layout) };
            if start.is_null() {
                handle_alloc_error(layout);
            }
            Array {
                original,
                start,
                size,
            }
        }
    };
    let start = array.start;
    arrays.borrow_mut().copies.push(array);

    let mut junk = T::zeroed();
    bytemuck::bytes_of_mut(&mut junk).fill(JUNK);
    // SAFETY: the copy has this type and length.
    let copy = unsafe { Buffer::from_raw_parts(start.cast(), len) };
    (0..len).for_each(|index| copy.write(index, junk));
    start
}
