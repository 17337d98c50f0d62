//! Each block's copies of the `shared!` arrays.

use core::alloc::Layout;
use core::ops::Range;
use core::panic::Location;
use core::slice;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::alloc::{alloc_zeroed, handle_alloc_error};
use std::string::String;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::vec::Vec;
use std::{format, vec};

use super::error::ErrorKind;
use super::site::Site;
use super::thread::{Hidden, Thread, with_current};
use crate::types::scratch::{Scratch, ScratchSize, Unit, max_waves};

/// The byte that fills unwritten shared memory. It is large in every type, so that a read before the first
/// write stands out.
pub const POISON: u8 = 0x5A;

/// The alignment of an array of `shared!`. Each array is padded to it too.
const ALIGNMENT: usize = 16;

/// The most that a GPU gives a block: Hopper in waves of 32, and gfx950 in waves of 64.
const MOST_BYTES: usize = 227 << 10;
const MOST_BYTES_IN_WAVES_OF_64: usize = 160 << 10;

/// The key of dynamic shared memory, which has no original whose address could identify it.
const DYNAMIC: usize = 0;

/// The memory of one copy. It is never freed, because a kernel can hand its buffer out.
struct Array {
    /// The address of the array that callers get outside a launch.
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

impl Array {
    fn spare(original: usize, layout: Layout) -> Self {
        let mut spares = spares();
        if let Some(index) = spares.iter().position(|spare| spare.original == original) {
            return spares.swap_remove(index);
        }
        let layout = (layout.align_to(ALIGNMENT)).expect("the original has this layout");
        // SAFETY: a shared array is never empty.
        let start = unsafe { alloc_zeroed(layout) };
        if start.is_null() {
            handle_alloc_error(layout);
        }
        Self {
            original,
            start,
            size: layout.size(),
        }
    }
}

/// The copies that one block is using.
#[derive(Default)]
pub(crate) struct Arrays {
    copies: Vec<Array>,
    /// The scratch memory of each [`ScratchSize`] that a block function has used. A GPU keeps those in shared memory too.
    scratch: [Vec<Unit>; 3],
}

impl Arrays {
    /// `size` is within the limit.
    pub(super) fn with_dynamic(size: usize) -> Self {
        let mut arrays = Self::default();
        if size > 0 {
            let mut array = Array::spare(DYNAMIC, Layout::new::<[u8; MOST_BYTES]>());
            array.size = size;
            // SAFETY: the array has at least `size` bytes, and is never freed.
            let bytes = unsafe { slice::from_raw_parts(array.start.cast::<AtomicU8>(), size) };
            bytes.iter().for_each(|byte| byte.store(POISON, Relaxed));
            arrays.copies.push(array);
        }
        arrays
    }

    pub(crate) fn dynamic(&self) -> Option<(*mut u8, usize)> {
        let array = self.copies.first().filter(|it| it.original == DYNAMIC)?;
        Some((array.start, array.size))
    }

    pub(super) fn array_at(&self, address: usize) -> Option<Range<usize>> {
        let bytes = |array: &Array| array.start.addr()..array.start.addr() + array.size;
        (self.copies.iter().map(bytes)).find(|it| it.contains(&address))
    }

    /// Says why a block that has these and `more` bytes is refused, if it is.
    pub(super) fn check_room(&self, more: usize, lanes: u32) -> Result<(), String> {
        let scratch = self.scratch.iter().map(Vec::len).sum::<usize>() * size_of::<Unit>();
        let sizes = self.copies.iter().map(|it| it.size).chain([scratch, more]);
        let padded = sizes.map(|size| size.checked_next_multiple_of(ALIGNMENT).unwrap_or(size));
        let total = padded.fold(0, usize::saturating_add);
        let limit = match lanes {
            64 => MOST_BYTES_IN_WAVES_OF_64,
            _ => MOST_BYTES,
        };
        if total <= limit {
            return Ok(());
        }
        let mut message =
            format!("a block has at most {limit} bytes of shared memory, not {total}");
        if scratch > 0 {
            message += &format!(", of which block reductions and scans take {scratch}");
        }
        Err(message)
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

/// Returns the running block's copy of an array. It calls `spoil` to poison a new copy.
#[track_caller]
pub(crate) fn copy_for_this_block(
    original: *mut u8,
    layout: Layout,
    spoil: impl FnOnce(*mut u8, u8),
) -> Option<*mut u8> {
    let site = Site::in_rust(Location::caller());
    with_current(|thread| {
        let known = thread.shared_arrays().borrow().find(original.addr());
        known.unwrap_or_else(|| {
            let interrupted = thread.site.replace(site);
            let copy = add_copy(thread, original.addr(), layout);
            thread.site.set(interrupted);
            let _not_the_kernels_writes = Hidden::new();
            spoil(copy, POISON);
            copy
        })
    })
}

/// The block's scratch memory of that `size`, which comes out of its shared memory.
pub(crate) fn scratch(thread: &Thread, size: ScratchSize) -> Scratch {
    let (waves, mut arrays) = (
        max_waves(thread.num_lanes()),
        thread.shared_arrays().borrow_mut(),
    );
    let units = &mut arrays.scratch[size as usize];
    let is_new = units.is_empty();
    if is_new {
        *units = vec![Unit::default(); size.units(waves)];
    }
    let start = units.as_mut_ptr();
    drop(arrays);
    if is_new {
        check_room(thread, 0);
    }
    Scratch { start, size, waves }
}

/// Ends the launch if the block cannot have `more` bytes.
fn check_room(thread: &Thread, more: usize) {
    let outcome = (thread.shared_arrays().borrow()).check_room(more, thread.num_lanes());
    if let Err(message) = outcome {
        thread.fail(ErrorKind::Refused, message);
    }
}

fn add_copy(thread: &Thread, original: usize, layout: Layout) -> *mut u8 {
    check_room(thread, layout.size());
    let array = Array::spare(original, layout);
    let start = array.start;
    thread.shared_arrays().borrow_mut().copies.push(array);
    start
}
