//! One allocation, without its element type, and the queued work that is using it.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::api::{Api, OUT_OF_MEMORY};
use crate::device::Device;
use crate::driver::lock;
use crate::error::{Error, Result};
use crate::event::Mark;
use crate::stream::{Queue, Stream};

/// Both drivers align an allocation to this many bytes.
const ALIGNMENT: usize = 256;
/// How many reads, or writes, of different parts one queue may have on record. The oldest are then merged.
const MOST_USES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Owned,
    /// Another library will free it.
    Foreign,
    /// The host's memory, which a GPU can copy by itself.
    Pinned,
}

pub struct Memory {
    pub device: Device,
    pub kind: Kind,
    pub address: u64,
    layout: Layout,
    /// Whether the program has the address, and so may have queued work that is not among the `uses`.
    is_exposed: AtomicBool,
    uses: Mutex<Vec<Use>>,
}

/// Work that may not have ended.
struct Use {
    bytes: Range<usize>,
    writes: bool,
    end: Arc<Mark>,
}

/// A read or a write of part of an allocation.
#[derive(Clone)]
pub struct Access<'a> {
    pub memory: &'a Memory,
    pub bytes: Range<usize>,
    pub writes: bool,
}

impl Memory {
    /// The contents are undefined.
    pub fn allocate<T>(device: &Device, len: usize, kind: Kind) -> Result<Self> {
        const {
            assert!(
                align_of::<T>() <= ALIGNMENT,
                "a GPU aligns to at most 256 bytes"
            )
        };
        let bytes = len as u128 * size_of::<T>() as u128;
        let too_much = || Error::OutOfMemory {
            bytes,
            device: match kind {
                Kind::Pinned => "the host".into(),
                _ => device.to_string(),
            },
        };
        // Neither CUDA nor Rust allows an empty allocation.
        let size = usize::try_from(bytes.max(1)).map_err(|_| too_much())?;
        let layout = Layout::from_size_align(size, ALIGNMENT).map_err(|_| too_much())?;
        let mut address = 0;
        if let Some(queue) = device.queue() {
            // SAFETY: the result goes to a local.
            let allocate = |api: &Api| unsafe {
                match kind {
                    Kind::Pinned => (api.allocate_pinned)(&mut address, size, 0),
                    _ => (api.allocate)(&mut address, size),
                }
            };
            queue
                .driver
                .call_or(allocate, |status, cause| match status {
                    OUT_OF_MEMORY => too_much(),
                    _ => Error::driver(format!("allocate {bytes} bytes"), cause),
                })?;
        } else {
            // SAFETY: the size is not zero.
            let start = ptr::NonNull::new(unsafe { alloc::alloc(layout) });
            address = start.ok_or_else(too_much)?.expose_provenance().get() as u64;
        }
        Ok(Self::new(device, kind, address, layout))
    }

    pub fn foreign(device: &Device, address: u64) -> Self {
        Self::new(device, Kind::Foreign, address, Layout::new::<()>())
    }

    fn new(device: &Device, kind: Kind, address: u64, layout: Layout) -> Self {
        Self {
            device: device.clone(),
            kind,
            address,
            layout,
            is_exposed: (kind == Kind::Foreign).into(),
            uses: Mutex::default(),
        }
    }

    /// Whether the host can read and write it.
    pub fn is_on_host(&self) -> bool {
        self.kind == Kind::Pinned || self.device.queue().is_none()
    }

    pub fn is_of(&self, stream: &Stream) -> bool {
        self.device.is_on_same_device(stream)
    }

    pub fn expose(&self) {
        self.is_exposed.store(true, Relaxed);
    }

    /// The queue for a copy that the host waits for. It has no other work, unless the copy must follow untracked work.
    pub fn queue_for_copies(&self) -> Option<&Arc<Queue>> {
        let gpu = self.device.on_gpu()?;
        Some(match self.is_exposed.load(Relaxed) {
            true => &gpu.queue,
            false => &gpu.copies,
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        for earlier in &*lock(&self.uses) {
            let _ = earlier.end.synchronize();
        }
        let address = self.address;
        // SAFETY: it was allocated in that way, and no work uses it any more.
        unsafe {
            match (self.device.queue().map(|it| &it.driver), self.kind) {
                (_, Kind::Foreign) => {}
                (Some(driver), Kind::Owned) => _ = driver.call("", |api| (api.free)(address)),
                (Some(driver), _) => _ = driver.call("", |api| (api.free_pinned)(address)),
                (None, _) => alloc::dealloc(on_host(address), self.layout),
            }
        }
    }
}

pub fn on_host<T>(address: u64) -> *mut T {
    ptr::with_exposed_provenance_mut(address as usize)
}

impl Access<'_> {
    pub fn address(&self) -> u64 {
        self.memory.address + self.bytes.start as u64
    }

    /// The ends of the earlier uses that must come first. Borrowing ensures that no other thread is adding one.
    pub fn conflicts(&self) -> Vec<Arc<Mark>> {
        let conflicts = |earlier: &&Use| {
            let (ours, theirs) = (&self.bytes, &earlier.bytes);
            (self.writes || earlier.writes) && ours.start < theirs.end && theirs.start < ours.end
        };
        let uses = lock(&self.memory.uses);
        Vec::from_iter(uses.iter().filter(conflicts).map(|it| it.end.clone()))
    }

    /// Waits until the host, or a copy that it waits for, may make this access.
    pub fn wait(&self) -> Result<()> {
        self.conflicts().iter().try_for_each(|it| it.synchronize())
    }

    /// Records that this access, which has followed its conflicts, is over at `end`: the latest mark of its queue.
    pub fn record(&self, end: &Arc<Mark>) {
        let (uses, Self { bytes, writes, .. }) = (&mut *lock(&self.memory.uses), self);
        let is_alike = |it: &Use| it.writes == *writes && Arc::ptr_eq(&it.end.queue, &end.queue);
        uses.retain(|earlier| {
            let is_covered = bytes.start <= earlier.bytes.start && earlier.bytes.end <= bytes.end;
            !(is_covered && (*writes && !earlier.bytes.is_empty() || is_alike(earlier)))
        });
        let alike = Vec::from_iter((0..uses.len()).filter(|&index| is_alike(&uses[index])));
        if alike.len() >= MOST_USES {
            let oldest = uses.remove(alike[0]).bytes;
            let next = &mut uses[alike[1] - 1].bytes;
            *next = next.start.min(oldest.start)..next.end.max(oldest.end);
        }
        uses.push(Use {
            bytes: bytes.clone(),
            writes: *writes,
            end: end.clone(),
        });
    }
}
