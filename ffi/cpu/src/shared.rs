//! Shared memory for C kernels. It is the program's own static arrays, which one block after another uses.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::{ptr, slice};

use backtrace::SymbolName;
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
    /// The symbol, if the array is a single static variable. Those count against the limit once a block writes to them.
    symbol: Option<&'static str>,
    is_dynamic: bool,
    /// Whether a block may have written to it. A program may have megabytes of arrays, and a kernel uses few of them.
    is_reached: Cell<bool>,
    is_used: Cell<bool>,
}

pub struct SharedMemory {
    /// In ascending order.
    arrays: Vec<Array>,
    dynamic_size: usize,
    /// The reserved bytes after each dynamic array. They stay poisoned unless the kernel writes out of bounds.
    beyond: RefCell<Vec<Range<usize>>>,
    /// The sections in which AddressSanitizer puts no redzones itself, so that we mark the gaps for it.
    guarded: Vec<Range<usize>>,
    /// All memory that is not global, apart from stacks. The first range that has an address decides.
    others: Vec<(Range<usize>, Memory)>,
}

impl SharedMemory {
    /// `is_hooked` says that all of the program is instrumented, so that the launch sees each access.
    pub fn new(dynamic_size: usize, is_hooked: bool) -> Self {
        let program = Program::of_this_thread();
        let mut this = Self {
            arrays: Vec::new(),
            // The cap keeps later sums from overflowing. A launch with this much is refused anyway.
            dynamic_size: dynamic_size.min(usize::MAX / 2),
            beyond: RefCell::default(),
            guarded: Vec::new(),
            others: Vec::new(),
        };
        for section in program.sections {
            this.others.push((section.bytes.clone(), Memory::Padding));
            let is_guarded = section.is_dynamic || section.is_thread_local;
            if is_guarded {
                asan::forbid(section.bytes.clone());
                this.guarded.push(section.bytes.clone());
            }
            let mut add = |mut bytes: Range<usize>, symbol| {
                match is_guarded {
                    true => asan::allow(bytes.clone()),
                    false => bytes = asan::without_gap(bytes),
                }
                spoil(&bytes);
                this.arrays.push(Array {
                    bytes,
                    symbol,
                    is_dynamic: section.is_dynamic,
                    is_reached: Cell::new(!is_hooked),
                    is_used: Cell::new(false),
                });
            };
            if section.is_dynamic {
                for start in section.bytes.step_by(DYNAMIC_ROOM) {
                    let end = start + dynamic_size.min(DYNAMIC_ROOM);
                    add(start..end, None);
                    if !is_hooked && !asan::is_present() {
                        this.beyond.get_mut().push(end..start + DYNAMIC_ROOM);
                    }
                }
            } else if section.variables.is_empty() {
                add(section.bytes, None);
            } else {
                (section.variables.into_iter()).for_each(|it| add(it.bytes, Some(it.symbol)));
            }
        }
        // Thread-locals such as `errno`, or the guard of a `__shared__` object's constructor, must not count as races.
        let thread_locals = program.thread_locals.into_iter();
        (this.others).extend(thread_locals.map(|it| (it, Memory::Private)));
        this.arrays.sort_by_key(|array| array.bytes.start);
        this.beyond.get_mut().iter().for_each(spoil);
        this
    }

    pub fn array_at(&self, address: usize) -> Option<Range<usize>> {
        let after = self.arrays.partition_point(|it| it.bytes.start <= address);
        let array = self.arrays[..after]
            .last()
            .filter(|it| it.bytes.contains(&address))?;
        array.is_reached.set(true);
        Some(array.bytes.clone())
    }

    pub fn memory_at(&self, address: usize) -> (Memory, Range<usize>) {
        if let Some(bytes) = self.array_at(address) {
            return (Memory::Shared, bytes);
        }
        let mut around = 0..usize::MAX;
        for (bytes, memory) in &self.others {
            if address < bytes.start {
                around.end = around.end.min(bytes.start);
            } else if address >= bytes.end {
                around.start = around.start.max(bytes.end);
            } else {
                return (*memory, address..address + 1);
            }
        }
        (Memory::Global, around)
    }

    pub fn describe(&self, address: usize) -> String {
        // This report, which has a line, stands in for that of `check_beyond`.
        self.beyond.take();
        let distance = |it: &&Array| {
            it.bytes.start.saturating_sub(address) + address.saturating_sub(it.bytes.end)
        };
        let nearest = self.arrays.iter().min_by_key(distance);
        let nearest = nearest.expect("each section has an array");
        let name = match nearest.symbol {
            Some(symbol) => format!("the shared array `{}`", source_name(symbol)),
            None if nearest.is_dynamic => "dynamic shared memory".into(),
            None => "the shared arrays".into(),
        };
        let (offset, size) = (
            address.wrapping_sub(nearest.bytes.start) as isize,
            nearest.bytes.len(),
        );
        format!("at offset {offset} of the {size} bytes of {name}")
    }

    pub fn bytes_used(&self) -> usize {
        let used = self.arrays.iter().filter(|it| it.is_used.get());
        used.map(|it| it.bytes.len()).sum::<usize>() + self.dynamic_size
    }

    /// Poisons the arrays that the last block may have changed.
    pub fn spoil(&self) {
        let is_changed = |it: &&Array| it.is_used.get() || it.symbol.is_none();
        (self.arrays.iter().filter(is_changed)).for_each(|it| spoil(&it.bytes));
    }

    /// Notes which arrays the block has written to.
    pub fn note_use(&self) {
        for array in &self.arrays {
            if array.symbol.is_some() && array.is_reached.get() && !array.is_used.get() {
                array.is_used.set(!is_poison(&array.bytes));
            }
        }
    }

    /// Fails if some block has written past its dynamic shared memory.
    pub fn check_beyond(&self) -> Result<(), String> {
        match self.beyond.borrow().iter().all(is_poison) {
            true => Ok(()),
            false => Err(format!(
                "the kernel writes past its {} bytes of dynamic shared memory; \
                 raise `dynamic_shared`, or find the line with -fsanitize=address",
                self.dynamic_size
            )),
        }
    }
}

/// Clang calls a function's static `function.name` in C. It adds a number if the name is taken, and the driver a hash.
fn source_name(symbol: &str) -> String {
    let is_suffix = |it: &str| {
        it.parse::<u64>().is_ok() || it.len() == 16 && u64::from_str_radix(it, 16).is_ok()
    };
    let name = symbol.rsplit('.').find(|it| !is_suffix(it));
    let demangled = SymbolName::new(name.unwrap_or(symbol).as_bytes()).to_string();
    demangled.rsplit("::").next().unwrap_or(symbol).into()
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
    // Comparing the bytes with their neighbours is one `memcmp`, which is far faster than a loop.
    bytes
        .split_first()
        .is_none_or(|(&first, rest)| first == POISON && *rest == bytes[..rest.len()])
}
