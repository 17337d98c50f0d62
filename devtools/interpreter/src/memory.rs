//! The address space: the caller's buffers, and what a launch adds to them.

use std::borrow::Cow;
use std::ops::Range;

use crate::Fault;

/// Each buffer or region has an address slot to itself, so finding it takes one shift.
const SLOT_BITS: u32 = 34;
pub const IMAGE_BASE: u64 = 1 << SLOT_BITS;
pub const KERNARG_BASE: u64 = 2 << SLOT_BITS;
pub const PACKET_BASE: u64 = 3 << SLOT_BITS;
/// Nothing is mapped here: there is no queue to read.
pub const QUEUE_BASE: u64 = 4 << SLOT_BITS;
pub const SHARED_APERTURE: u64 = 5 << SLOT_BITS;
pub const PRIVATE_APERTURE: u64 = 6 << SLOT_BITS;
/// Only reachable through the private segment buffer.
pub const SCRATCH_BASE: u64 = 7 << SLOT_BITS;
/// Buffers start just below a multiple of 4 GiB, so that losing a carry in address arithmetic causes a fault.
const FIRST_BUFFER: u64 = (16 << SLOT_BITS) + 0xffff_ff00;

/// The byte that fills unwritten memory. Used as an index or a pointer, it is far out of bounds.
pub const UNDEFINED_BYTE: u8 = 0xcd;

/// Device memory.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    buffers: Vec<Segment>,
}

impl Memory {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a 256-byte aligned buffer that holds `contents`, and returns its device address.
    pub fn alloc(&mut self, contents: &[u8]) -> u64 {
        let address = FIRST_BUFFER + ((self.buffers.len() as u64) << SLOT_BITS);
        let buffer = Segment::new(address, true, contents.to_vec());
        self.buffers.push(buffer);
        address
    }

    /// The whole buffer that starts at `address`.
    ///
    /// # Panics
    ///
    /// If [`alloc`](Self::alloc) did not return `address`.
    pub fn bytes(&self, address: u64) -> &[u8] {
        match self.buffers.get(buffer_index(address)) {
            Some(buffer) if buffer.address == address => &buffer.bytes,
            _ => panic!("no buffer starts at {address:#x}"),
        }
    }
}

fn buffer_index(address: u64) -> usize {
    (address.wrapping_sub(FIRST_BUFFER) >> SLOT_BITS) as usize
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub address: u64,
    pub writable: bool,
    pub bytes: Vec<u8>,
}

impl Segment {
    pub fn new(address: u64, writable: bool, bytes: Vec<u8>) -> Self {
        Self {
            address,
            writable,
            bytes,
        }
    }

    pub fn range(&self, address: u64, bytes: usize) -> Option<Range<usize>> {
        let start = usize::try_from(address.checked_sub(self.address)?).ok()?;
        let end = start.checked_add(bytes)?;
        (end <= self.bytes.len()).then_some(start..end)
    }
}

/// The global memory that one launch sees.
pub struct GlobalMemory<'a> {
    pub memory: &'a mut Memory,
    /// The code object's segments, copied on first write, the arguments and the dispatch packet.
    pub segments: Vec<Cow<'a, Segment>>,
}

impl GlobalMemory<'_> {
    pub fn read(&self, address: u64, bytes: usize) -> Result<&[u8], Fault> {
        let buffer = self.memory.buffers.get(buffer_index(address));
        let others = self.segments.iter().map(Cow::as_ref);
        (buffer.into_iter().chain(others))
            .find_map(|segment| Some(&segment.bytes[segment.range(address, bytes)?]))
            .ok_or_else(|| outside(address, bytes))
    }

    pub fn write(&mut self, address: u64, bytes: usize) -> Result<&mut [u8], Fault> {
        if let Some(buffer) = self.memory.buffers.get_mut(buffer_index(address)) {
            let range = buffer.range(address, bytes);
            return Ok(&mut buffer.bytes[range.ok_or_else(|| outside(address, bytes))?]);
        }
        for segment in &mut self.segments {
            match segment.range(address, bytes) {
                Some(range) if segment.writable => return Ok(&mut segment.to_mut().bytes[range]),
                Some(_) => return Err(Fault::ReadOnly(address)),
                None => {}
            }
        }
        Err(outside(address, bytes))
    }
}

fn outside(address: u64, bytes: usize) -> Fault {
    Fault::outside("every buffer", address, bytes)
}

/// LDS, or one lane's scratch. It is filled with undefined bytes only as far as it is used, to keep launches cheap.
#[derive(Clone)]
pub struct LocalMemory {
    space: &'static str,
    size: usize,
    bytes: Vec<u8>,
}

impl LocalMemory {
    pub fn new(space: &'static str, size: u32) -> Self {
        Self {
            space,
            size: size as usize,
            bytes: Vec::new(),
        }
    }

    pub fn at(&mut self, offset: u32, bytes: usize) -> Result<&mut [u8], Fault> {
        let end = offset as usize + bytes;
        if end > self.bytes.len() {
            if end > self.size {
                return Err(Fault::outside(self.space, offset.into(), bytes));
            }
            let filled = end.next_multiple_of(512).min(self.size);
            self.bytes.resize(filled, UNDEFINED_BYTE);
        }
        Ok(&mut self.bytes[offset as usize..end])
    }
}
