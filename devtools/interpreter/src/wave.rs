//! The registers of one wave.

use crate::memory::LocalMemory;
use crate::operand::{Field, Operand, Place};

// Indices into the scalar register file, where the named registers follow the numbered SGPRs.
pub const SGPR_COUNT: usize = 106;
pub const VCC: usize = 106;
pub const TTMP: usize = 108;
pub const M0: usize = 124;
pub const EXEC: usize = 126;
pub const FLAT_SCRATCH: usize = 128;
pub const SCC: usize = 130;
pub const MODE: usize = 131;
const SCALAR_FILE: usize = 132;

/// In the vector register file, the accumulation registers follow the VGPRs.
pub const FIRST_AGPR: usize = 256;

/// One value for each lane.
pub type Lanes = [u64; 64];

/// The set bits of `mask`, lowest first.
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

pub fn has_lane(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 != 0
}

/// The low `count` bits, for `count` up to 64.
pub fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

pub fn undefined(seed: usize) -> u32 {
    (seed as u32).wrapping_add(1).wrapping_mul(0x9e37_79b1) | 0x4000_0001
}

pub struct Wave {
    pub size: usize,
    /// The index in the listing of the next instruction to run.
    pub line: usize,
    pub scalars: [u32; SCALAR_FILE],
    /// Grows to cover the registers that instructions name.
    pub vectors: Vec<[u32; 64]>,
    /// One for each lane, or none if the kernel has no scratch.
    pub scratch: Vec<LocalMemory>,
    /// Which operands M0 offsets: bits 0 to 2 for the sources, 3 for the destination.
    pub indexed_operands: u8,
    /// On gfx11, the VGPRs that a cross-lane instruction has written since the last wait for vector writes.
    pub unsettled: Vec<usize>,
    pub barriers_signalled: u64,
    pub barriers_awaited: u64,
    pub ended: bool,
}

impl Wave {
    pub fn new(size: usize, line: usize, scratch_bytes: u32) -> Self {
        let scratch_lanes = if scratch_bytes == 0 { 0 } else { size };
        Self {
            size,
            line,
            scalars: std::array::from_fn(|index| if index == SCC { 1 } else { undefined(!index) }),
            vectors: Vec::with_capacity(16),
            scratch: vec![LocalMemory::new("scratch", scratch_bytes); scratch_lanes],
            indexed_operands: 0,
            unsettled: Vec::new(),
            barriers_signalled: 0,
            barriers_awaited: 0,
            ended: false,
        }
    }

    #[inline]
    pub fn reserve_vectors(&mut self, count: usize) {
        for register in self.vectors.len()..count {
            let words = std::array::from_fn(|lane| undefined(register * 64 + lane));
            self.vectors.push(words);
        }
    }

    pub fn exec(&self) -> u64 {
        self.scalar(Place::Scalar(EXEC), self.size == 64)
    }

    /// Reads a scalar register or constant; `wide` reads a register pair.
    #[inline]
    pub fn scalar(&self, place: Place, wide: bool) -> u64 {
        match place {
            Place::Scalar(index) if wide && index != SCC => {
                u64::from(self.scalars[index]) | u64::from(self.scalars[index + 1]) << 32
            }
            Place::Scalar(index) => self.scalars[index].into(),
            Place::Constant(value) if wide => value,
            Place::Constant(value) => value & low_bits(32),
            Place::Vector(_) | Place::Null => 0,
        }
    }

    pub fn set_scalar(&mut self, place: Place, wide: bool, value: u64) {
        if let Place::Scalar(index) = place {
            self.scalars[index] = value as u32;
            if wide {
                self.scalars[index + 1] = (value >> 32) as u32;
            }
        }
    }

    /// One lane's view of an operand, without its modifiers.
    #[inline]
    pub fn lane(&self, operand: &Operand, lane: usize) -> u64 {
        match operand.place {
            Place::Vector(index) if operand.registers >= 2 => {
                u64::from(self.vectors[index][lane])
                    | u64::from(self.vectors[index + 1][lane]) << 32
            }
            Place::Vector(index) => self.vectors[index][lane].into(),
            place => self.scalar(place, operand.registers >= 2),
        }
    }

    /// Every lane's view of a place, active or not.
    pub fn gather(&self, place: Place, wide: bool, values: &mut Lanes) {
        let values = &mut values[..self.size];
        match place {
            Place::Vector(index) if wide => {
                let halves = self.vectors[index].iter().zip(&self.vectors[index + 1]);
                for (value, (&low, &high)) in values.iter_mut().zip(halves) {
                    *value = u64::from(low) | u64::from(high) << 32;
                }
            }
            Place::Vector(index) => {
                for (value, &word) in values.iter_mut().zip(&self.vectors[index]) {
                    *value = word.into();
                }
            }
            _ => values.fill(self.scalar(place, wide)),
        }
    }

    /// Writes the lanes in `mask` of one VGPR, taking each value from bit `shift` upwards.
    pub fn scatter(&mut self, index: usize, field: Field, mask: u64, values: &Lanes, shift: u32) {
        let register = &mut self.vectors[index];
        if field != Field::WHOLE {
            for lane in lanes_of(mask) {
                register[lane] = field.insert(register[lane], (values[lane] >> shift) as u32);
            }
        } else if mask == low_bits(self.size as u32) {
            for (word, value) in register.iter_mut().zip(&values[..self.size]) {
                *word = (value >> shift) as u32;
            }
        } else {
            lanes_of(mask).for_each(|lane| register[lane] = (values[lane] >> shift) as u32);
        }
    }
}
