//! The atomics that [`Buffer::atomic`](crate::Buffer::atomic) has handed out.
//!
//! They are `core`'s, so what a thread does with one, and when, cannot be seen. But only one thread
//! runs at a time: if the value has changed since the detector last looked, the running thread wrote it. A
//! held atomic counts as an acquire whenever its thread runs, and as a release when its value changes.

use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::{Access, Atomicity, Origin, Races};

/// The detector assumes that a thread still holds only this many of the latest atomics from each source line.
const KEPT_OF_A_LINE: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Held {
    element: *const u8,
    size: usize,
    is_shared: bool,
    origin: Origin,
    /// The number of `origin`.
    number: u32,
    value: Option<[u8; 8]>,
}

impl Held {
    fn access(&self, writes: bool) -> Access {
        Access {
            address: self.element.addr(),
            size: self.size,
            // The access may be a store, which is allowed in uninitialised memory.
            reads: false,
            writes,
            atomicity: Atomicity::Device,
            acquires: true,
            releases: writes,
            origin: self.origin,
        }
    }

    /// # Safety
    /// The memory has not been freed.
    unsafe fn load(&self) -> [u8; 8] {
        let mut value = [0; 8];
        // SAFETY: it is an atomic, of the size of a pointer unless it has 4 bytes.
        unsafe {
            match self.size {
                4 => value[..4].copy_from_slice(
                    &(*self.element.cast::<AtomicU32>())
                        .load(Relaxed)
                        .to_ne_bytes(),
                ),
                size => value[..size].copy_from_slice(
                    &(*self.element.cast::<AtomicUsize>())
                        .load(Relaxed)
                        .to_ne_bytes(),
                ),
            }
        }
        value
    }

    fn peek(&self) -> Option<[u8; 8]> {
        match self.is_shared {
            // SAFETY: shared memory is never freed.
            true => Some(unsafe { self.load() }),
            false => read_if_mapped(self.element.addr(), self.size),
        }
    }
}

/// The kernel may have freed the memory by now, so it is read with a system call, which fails instead of crashing.
#[cfg(target_os = "linux")]
pub(in super::super) fn read_if_mapped(address: usize, size: usize) -> Option<[u8; 8]> {
    let mut value = [0; 8];
    let start = core::ptr::with_exposed_provenance_mut(address);
    let [to, from] = [value.as_mut_ptr(), start].map(|start| libc::iovec {
        iov_base: start.cast(),
        iov_len: size,
    });
    // SAFETY: callers read at most the 8 bytes of `value`, and a bad source is only an error.
    let copied = unsafe { libc::process_vm_readv(libc::getpid(), &to, 1, &from, 1, 0) };
    (copied > 0).then_some(value)
}

#[cfg(not(target_os = "linux"))]
pub(in super::super) fn read_if_mapped(_: usize, _: usize) -> Option<[u8; 8]> {
    None
}

impl Races {
    /// # Safety
    /// `element` is an atomic of `size` bytes.
    pub(in super::super) unsafe fn hold(
        &mut self,
        id: u32,
        (element, size): (*const u8, usize),
        is_shared: bool,
        (origin, number): (Origin, u32),
    ) {
        let mut new = Held {
            element,
            size,
            is_shared,
            origin,
            number,
            value: None,
        };
        // SAFETY: `element` is an atomic of `size` bytes, by this function's contract.
        new.value = Some(unsafe { new.load() });
        let held = &mut self.threads[id as usize].held;
        held.retain(|it| it.element != element);
        let mut of_line =
            (0..held.len()).filter(|&it| held[it].origin.address() == origin.address());
        if let Some(oldest) = of_line.nth_back(KEPT_OF_A_LINE - 1) {
            held.remove(oldest);
        }
        held.push(new);
        // The access may be relaxed, so it is checked before it acquires. Otherwise the detector would miss a
        // counter that one thread clears with no barrier.
        let access = new.access(false);
        let acquires = false;
        self.access(id, Access { acquires, ..access }, number, is_shared);
        self.synchronise(id, access, is_shared);
    }

    #[inline(always)]
    pub(in super::super) fn holds_atomics(&self, id: u32) -> bool {
        !self.threads[id as usize].held.is_empty()
    }

    /// Accounts for what the running thread has done since the detector last looked.
    pub(in super::super) fn settle(&mut self, id: u32) {
        for index in 0..self.threads[id as usize].held.len() {
            let held = &mut self.threads[id as usize].held[index];
            let before = held.value;
            held.value = held.peek();
            match *held {
                held @ Held { value: None, .. } => {
                    self.synchronise(id, held.access(true), held.is_shared);
                }
                held if held.value != before => {
                    self.access(id, held.access(true), held.number, held.is_shared);
                }
                _ => {}
            }
        }
    }

    /// Accounts for what the other threads have done while this one waited.
    #[inline]
    pub(in super::super) fn resume(&mut self, id: u32) {
        for index in 0..self.threads[id as usize].held.len() {
            let held = &mut self.threads[id as usize].held[index];
            held.value = held.peek();
            let held = *held;
            self.synchronise(id, held.access(false), held.is_shared);
        }
    }
}
