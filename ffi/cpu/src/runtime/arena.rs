//! A whole program's device memory, and the check of each access to it.
//!
//! Allocations lie far apart in one reserved arena, and a freed address is reused only once the arena has been used up.
//! A shadow byte holds the state of each byte. The arena's first half is unmapped while host code runs. The second has
//! pinned and managed memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock};
use std::{io, process, ptr, slice, thread};

use gpuintrin::__private::foreign::Calls;

use crate::crash;

/// What `cudaMemGetInfo` reports, and the most that can be allocated at once.
pub const CAPACITY: usize = 8 << 30;
const HALF: usize = 1 << 39;
/// The offset at which device memory waits while host code runs.
const PARKED: usize = 4 * HALF;
/// The least gap around an allocation, and a multiple of every page size.
const GAP: usize = 64 << 10;
const ACCESSIBLE: libc::c_int = libc::PROT_READ | libc::PROT_WRITE;

// The states of a byte.
const UNUSABLE: u8 = 0;
const UNWRITTEN: u8 = 1;
const WRITTEN: u8 = 2;

/// The values are the header's.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub enum Kind {
    Device = 2,
    /// Pinned and managed memory count as written, since the host's writes are not seen.
    Pinned = 1,
    #[expect(dead_code, reason = "C passes it")]
    Managed = 3,
}

struct Allocation {
    size: usize,
    kind: Kind,
    made: Calls,
    freed: Option<Calls>,
    was_reset: bool,
    /// The source lines of both. A run that goes on after a report may ask for them at every access.
    lines: OnceLock<String>,
}

impl Allocation {
    /// Returns its size.
    fn free(&mut self, start: usize, here: Calls) -> usize {
        (self.freed, self.lines) = (Some(here), OnceLock::new());
        let parked = (self.kind == Kind::Device).then_some(PARKED);
        for offset in [0, 2 * HALF].into_iter().chain(parked) {
            let first = ptr::with_exposed_provenance_mut(start + offset);
            // SAFETY: no other allocation shares these pages. They read as zeros afterwards, which means `UNUSABLE`.
            unsafe { libc::madvise(first, self.size, libc::MADV_DONTNEED) };
        }
        if self.kind != Kind::Device {
            protect(with_gaps(start, self.size), libc::PROT_NONE);
        }
        self.size
    }

    fn lines(&self) -> &str {
        let (made, freed) = (self.made, self.freed);
        let look_up = move || {
            let freed = freed.map_or(String::new(), |it| format!("\n    freed at {it}"));
            format!("\n    allocated at {made}{freed}")
        };
        // Reading debug information takes more stack than a kernel's thread has.
        (self.lines).get_or_init(|| thread::spawn(look_up).join().expect("a panic aborts"))
    }
}

struct Allocations {
    by_start: BTreeMap<usize, Allocation>,
    /// The offset at which the search for room starts, in each half.
    next: [usize; 2],
    bytes_used: usize,
}

fn allocations() -> MutexGuard<'static, Allocations> {
    static ALL: Mutex<Allocations> = Mutex::new(Allocations {
        by_start: BTreeMap::new(),
        next: [0; 2],
        bytes_used: 0,
    });
    ALL.lock().expect("a panic aborts")
}

/// The shadow follows the arena.
static ARENA: LazyLock<usize> = LazyLock::new(|| {
    // What one entry of a page table's third level maps.
    const ALIGNMENT: usize = 1 << 30;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the system chooses unused addresses.
    let start = unsafe {
        libc::mmap(
            ptr::null_mut(),
            PARKED + HALF + ALIGNMENT,
            ACCESSIBLE,
            flags,
            -1,
            0,
        )
    };
    if start == libc::MAP_FAILED {
        let cause = io::Error::last_os_error();
        eprintln!(
            "error: cannot reserve addresses for device memory: {cause}; lift `ulimit -v`, and allow overcommit"
        );
        process::exit(1);
    }
    crash::watch_host();
    let start = start.expose_provenance().next_multiple_of(ALIGNMENT);
    protect(start..start + 2 * HALF, libc::PROT_NONE);
    start
});

#[inline(always)]
pub fn contains(address: usize) -> bool {
    address.wrapping_sub(*ARENA) < 2 * HALF
}

/// The states of these bytes, if all are in the arena.
#[inline]
fn shadow(address: usize, size: usize) -> Option<&'static mut [u8]> {
    let is_inside = contains(address) && size <= *ARENA + 2 * HALF - address;
    let start = ptr::with_exposed_provenance_mut(address.wrapping_add(2 * HALF));
    // SAFETY: the shadow is always mapped. Threads use different allocations or hold `Mapped`, and no caller keeps the slice.
    is_inside.then(|| unsafe { slice::from_raw_parts_mut(start, size) })
}

/// While this lives, device memory is accessible, and no other thread launches or copies.
pub struct Mapped(#[expect(dead_code, reason = "it is only held")] MutexGuard<'static, ()>);

impl Mapped {
    pub fn wait() -> Self {
        static DEVICE: Mutex<()> = Mutex::new(());
        let this = Self(DEVICE.lock().expect("a panic aborts"));
        move_pages(*ARENA + PARKED, *ARENA);
        protect(*ARENA..*ARENA + HALF, ACCESSIBLE);
        this
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        move_pages(*ARENA, *ARENA + PARKED);
        protect(*ARENA..*ARENA + HALF, libc::PROT_NONE);
    }
}

/// Protecting the device's half takes time for each of its pages, but moving them away moves whole page tables. Before
/// Linux 5.7 this fails, and they stay.
fn move_pages(from: usize, to: usize) {
    let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED | libc::MREMAP_DONTUNMAP;
    // SAFETY: both are parts of the arena's mapping, and the destination has no pages.
    unsafe {
        libc::mremap(
            ptr::with_exposed_provenance_mut(from),
            HALF,
            HALF,
            flags,
            to,
        )
    };
}

fn protect(bytes: Range<usize>, access: libc::c_int) {
    // SAFETY: only the program's own pointers refer to the arena.
    unsafe {
        libc::mprotect(
            ptr::with_exposed_provenance_mut(bytes.start),
            bytes.len(),
            access,
        )
    };
}

/// An index that is off by a whole row, or by a factor of two, still lands in the gap.
fn gap_for(size: usize) -> usize {
    size.next_multiple_of(GAP) + GAP
}

/// Neighbours that are protected with their gaps merge into one mapping, of which a process can have only so many.
fn with_gaps(start: usize, size: usize) -> Range<usize> {
    start - gap_for(size)..start + 2 * gap_for(size)
}

pub fn bytes_free() -> usize {
    CAPACITY - allocations().bytes_used
}

pub fn allocate(size: usize, kind: Kind) -> Option<usize> {
    let (made, mut all) = (Calls::here(), allocations());
    if size > CAPACITY - all.bytes_used {
        return None;
    }
    let gap = gap_for(size);
    let (half, room) = (usize::from(kind != Kind::Device), 3 * gap);
    let start = loop {
        if all.next[half] + room > HALF {
            all.next[half] = 0;
        }
        let first = *ARENA + half * HALF + all.next[half];
        all.next[half] += room;
        let mut earlier = all.by_start.range(..first + room).rev();
        let is_taken = (earlier.by_ref())
            .take_while(|(start, it)| *start + it.size > first)
            .any(|(_, it)| it.freed.is_none());
        if !is_taken {
            (all.by_start.extract_if(first..first + room, |_, _| true)).for_each(drop);
            break first + gap;
        }
    };
    let state = match kind {
        Kind::Device => UNWRITTEN,
        _ => {
            protect(with_gaps(start, size), ACCESSIBLE);
            WRITTEN
        }
    };
    shadow(start, size)?.fill(state);
    all.bytes_used += size;
    let allocation = Allocation {
        size,
        kind,
        made,
        freed: None,
        was_reset: false,
        lines: OnceLock::new(),
    };
    all.by_start.insert(start, allocation);
    Some(start)
}

pub fn free(start: usize) -> Result<(), String> {
    let (here, mut all) = (Calls::here(), allocations());
    let Allocations {
        by_start,
        bytes_used,
        ..
    } = &mut *all;
    let cause = match by_start.get_mut(&start) {
        Some(allocation) if allocation.freed.is_none() => {
            *bytes_used -= allocation.free(start, here);
            return Ok(());
        }
        // Destructors often run after a reset, which a GPU's runtime forgives.
        Some(allocation) if allocation.was_reset => return Ok(()),
        Some(_) => "frees memory a second time,",
        None if contains(start) => "frees a pointer",
        None => return Err("frees a pointer that no call of the runtime has allocated".into()),
    };
    drop(all);
    Err(format!("{cause} {}", describe(start)))
}

pub fn free_all() {
    let (here, mut all) = (Calls::here(), allocations());
    for (&start, allocation) in all.by_start.iter_mut().filter(|it| it.1.freed.is_none()) {
        allocation.free(start, here);
        allocation.was_reset = true;
    }
    all.bytes_used = 0;
}

pub fn kind_at(address: usize) -> Option<Kind> {
    let all = allocations();
    let (start, it) = all.by_start.range(..=address).next_back()?;
    (it.freed.is_none() && address < start + it.size).then_some(it.kind)
}

/// Says where `address` lies in relation to the nearest allocation.
fn describe(address: usize) -> String {
    let all = allocations();
    let distance = |(start, it): &(&usize, &Allocation)| {
        start.saturating_sub(address) + address.saturating_sub(*start + it.size)
    };
    let before = all.by_start.range(..=address).next_back();
    let after = all.by_start.range(address..).next();
    let Some((&start, nearest)) = before.into_iter().chain(after).min_by_key(distance) else {
        return "in no allocation".into();
    };
    let (offset, size) = (address.wrapping_sub(start) as isize, nearest.size);
    format!("at offset {offset} of {size} bytes{}", nearest.lines())
}

/// What to report if host code has faulted at `address`. A program without device memory has no arena.
pub fn host_fault(address: usize) -> Option<String> {
    let memory = match address.wrapping_sub(*LazyLock::get(&ARENA)?) / HALF {
        0 => "device memory",
        1 => "pinned or managed memory after a free",
        _ => return None,
    };
    Some(format!("the host accesses {memory}, {}", describe(address)))
}

/// Checks a kernel's access that starts in the arena, and notes what it writes.
#[inline(always)]
pub fn check(address: usize, size: usize, [reads, writes]: [bool; 2]) -> Result<(), String> {
    // SAFETY: the shadow of an address in the arena is mapped, and so is what follows the shadow.
    let states = unsafe { ptr::with_exposed_provenance::<[u8; 8]>(address + 2 * HALF).read() };
    let differences = u64::from_le_bytes(states) ^ u64::from_le_bytes([WRITTEN; 8]);
    match differences.trailing_zeros() as usize / 8 >= size {
        true => Ok(()),
        false => check_further(address, size, [reads, writes]),
    }
}

fn check_further(address: usize, size: usize, [reads, writes]: [bool; 2]) -> Result<(), String> {
    let states = usable(address, size, if writes { "writes" } else { "reads" })?;
    // A struct's padding is copied with it, so only a read of nothing but unwritten bytes is a bug.
    let is_unwritten = reads && !states.contains(&WRITTEN);
    if writes {
        states.fill(WRITTEN);
    }
    match is_unwritten {
        true => Err(format!(
            "reads device memory that nobody has written, {}",
            describe(address)
        )),
        false => Ok(()),
    }
}

/// The states of these bytes of the arena, which must lie within one allocation.
pub fn usable(address: usize, size: usize, verb: &str) -> Result<&'static mut [u8], String> {
    // Testing the last byte first spares a search of the arena when the size is absurd.
    let is_usable = |it: &&mut [u8]| it.last() != Some(&UNUSABLE) && !it.contains(&UNUSABLE);
    shadow(address, size).filter(is_usable).ok_or_else(|| {
        let all = allocations();
        let owner = all.by_start.range(..=address).next_back();
        let cause = match owner {
            Some((start, it)) if it.freed.is_some() && address < start + it.size => "after a free",
            _ => "out of bounds",
        };
        drop(all);
        format!("{verb} {size} bytes {cause}, {}", describe(address))
    })
}

/// Notes that these usable bytes now hold a copy of those at `source`.
pub fn note_copy(address: usize, source: usize, size: usize) {
    let is_tracked = address.wrapping_sub(*ARENA) < HALF;
    match shadow(address, size).filter(|_| is_tracked) {
        Some(to) if contains(source) => {
            let from = ptr::with_exposed_provenance(source + 2 * HALF);
            // SAFETY: the source is usable too, so it has a shadow.
            unsafe { ptr::copy(from, to.as_mut_ptr(), size) };
        }
        Some(to) => to.fill(WRITTEN),
        None => {}
    }
}
