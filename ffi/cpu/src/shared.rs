//! Shared memory for C kernels. It is the program's own static arrays, which one block after another uses.

use std::cell::Cell;
use std::ops::Range;
use std::{ptr, slice};

use gpuintrin::__private::foreign::{Memory, POISON};

use crate::asan;
use crate::program::Program;

/// The bytes that `__GPU_RS_DYNAMIC` reserves in each source file.
const DYNAMIC_ROOM: usize = (227 << 10) + 256;

// This library is linked last, so these bytes form a redzone after the last `__shared__` array.
std::arch::global_asm!(
    ".pushsection .gpuintrin.tls_shared, \"awTR\", %progbits",
    ".zero 256",
    ".popsection"
);

struct Array {
    bytes: Range<usize>,
    /// Whether the array is a single static variable. Those count against the limit once a block writes to them.
    is_static: bool,
    is_used: Cell<bool>,
}

pub struct SharedMemory {
    /// In ascending order.
    arrays: Vec<Array>,
    dynamic_size: usize,
    /// The reserved bytes after each dynamic array. They stay poisoned unless the kernel writes out of bounds.
    beyond: Vec<Range<usize>>,
    /// The sections in which AddressSanitizer puts no redzones itself, so that we mark the gaps for it.
    guarded: Vec<Range<usize>>,
    thread_locals: Vec<Range<usize>>,
}

impl SharedMemory {
    pub fn new(dynamic_size: usize) -> Self {
        let program = Program::of_this_thread();
        let mut this = Self {
            arrays: Vec::new(),
            // The cap keeps later sums from overflowing. A launch with this much is refused anyway.
            dynamic_size: dynamic_size.min(usize::MAX / 2),
            beyond: Vec::new(),
            guarded: Vec::new(),
            thread_locals: program.thread_locals,
        };
        for section in program.sections {
            let is_guarded = section.is_dynamic || section.is_thread_local;
            if is_guarded {
                asan::forbid(section.bytes.clone());
                this.guarded.push(section.bytes.clone());
            }
            let mut add = |mut bytes: Range<usize>, is_static| {
                match is_guarded {
                    true => asan::allow(bytes.clone()),
                    false => bytes = asan::without_gap(bytes),
                }
                let is_used = Cell::new(false);
                this.arrays.push(Array {
                    bytes,
                    is_static,
                    is_used,
                });
            };
            if section.is_dynamic {
                for start in section.bytes.step_by(DYNAMIC_ROOM) {
                    let end = start + dynamic_size.min(DYNAMIC_ROOM);
                    add(start..end, false);
                    this.beyond
                        .extend((!asan::is_present()).then_some(end..start + DYNAMIC_ROOM));
                }
            } else if section.variables.is_empty() {
                add(section.bytes, false);
            } else {
                section
                    .variables
                    .into_iter()
                    .for_each(|bytes| add(bytes, true));
            }
        }
        this.arrays.sort_by_key(|array| array.bytes.start);
        this.beyond.iter().for_each(spoil);
        this
    }

    pub fn array_at(&self, address: usize) -> Option<Range<usize>> {
        let after = self.arrays.partition_point(|it| it.bytes.start <= address);
        let bytes = &self.arrays[after.checked_sub(1)?].bytes;
        bytes.contains(&address).then(|| bytes.clone())
    }

    pub fn memory_at(&self, address: usize) -> Memory {
        if self.array_at(address).is_some() {
            return Memory::Shared;
        }
        // Thread-locals such as `errno`, or the guard of a `__shared__` object's constructor, must not count as races.
        match self.thread_locals.iter().any(|it| it.contains(&address)) {
            true => Memory::Private,
            false => Memory::Global,
        }
    }

    pub fn bytes_used(&self) -> usize {
        let used = self.arrays.iter().filter(|it| it.is_used.get());
        used.map(|it| it.bytes.len()).sum::<usize>() + self.dynamic_size
    }

    pub fn spoil(&self) {
        self.arrays.iter().for_each(|it| spoil(&it.bytes));
    }

    /// Notes which arrays the block has written to, and fails if it wrote past its dynamic shared memory.
    pub fn note_use(&self) -> Result<(), String> {
        for array in self
            .arrays
            .iter()
            .filter(|it| it.is_static && !it.is_used.get())
        {
            array.is_used.set(!is_poison(&array.bytes));
        }
        match self.beyond.iter().all(is_poison) {
            true => Ok(()),
            false => Err(format!(
                "the kernel writes past its {} bytes of dynamic shared memory; \
                 raise `dynamic_shared`, or find the line with -fsanitize=address",
                self.dynamic_size
            )),
        }
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        self.guarded.drain(..).for_each(asan::allow);
    }
}

fn spoil(bytes: &Range<usize>) {
    // SAFETY: it is shared memory, and no block is running.
    unsafe { ptr::with_exposed_provenance_mut::<u8>(bytes.start).write_bytes(POISON, bytes.len()) };
}

fn is_poison(bytes: &Range<usize>) -> bool {
    // SAFETY: it is shared memory, and no block is running.
    let bytes = unsafe {
        slice::from_raw_parts(ptr::with_exposed_provenance::<u8>(bytes.start), bytes.len())
    };
    // Compare 16 bytes at a time, because all unused dynamic memory is checked after every block.
    let (chunks, rest) = bytes.as_chunks();
    let poison = u128::from_ne_bytes([POISON; 16]);
    chunks.iter().all(|&it| u128::from_ne_bytes(it) == poison)
        && rest.iter().all(|&it| it == POISON)
}
