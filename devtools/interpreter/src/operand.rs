//! Operands, and how they are spelled.

use crate::Fault;
use crate::alu::Type;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::syntax::{call_argument, integer};
use crate::wave::{EXEC, FIRST_AGPR, FLAT_SCRATCH, M0, SCC, SGPR_COUNT, TTMP, VCC};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Scalar(usize),
    Vector(usize),
    Constant(u64),
    /// Reads as zero and ignores writes.
    Null,
}

/// The bits of a register that an operand stands for.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub shift: u8,
    pub bits: u8,
    pub sign_extend: bool,
    /// Whether a write keeps the other bits.
    pub preserve: bool,
}

impl Field {
    pub const WHOLE: Self = Self::new(0, 32);

    pub const fn new(shift: u8, bits: u8) -> Self {
        Self {
            shift,
            bits,
            sign_extend: false,
            preserve: true,
        }
    }

    pub fn half(high: bool) -> Self {
        Self::new(if high { 16 } else { 0 }, 16)
    }

    pub fn signed(mut self, sign_extend: bool) -> Self {
        self.sign_extend = sign_extend;
        self
    }

    /// This field, but a write clears the other bits.
    pub fn clearing(mut self) -> Self {
        self.preserve = false;
        self
    }

    #[inline]
    pub fn extract(self, register: u32) -> u32 {
        let spare = 32 - self.bits;
        let top = register >> self.shift << spare;
        if self.sign_extend {
            (top as i32 >> spare) as u32
        } else {
            top >> spare
        }
    }

    #[inline]
    pub fn insert(self, register: u32, value: u32) -> u32 {
        let others = register & !(u32::MAX >> (32 - self.bits) << self.shift);
        let kept = if self.preserve { others } else { 0 };
        kept | Self { shift: 0, ..self }.extract(value) << self.shift
    }
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub place: Place,
    pub registers: usize,
    pub field: Field,
    pub absolute: bool,
    pub negate: bool,
}

impl Operand {
    pub const NULL: Self = Self::at(Place::Null);

    pub const fn at(place: Place) -> Self {
        Self {
            place,
            registers: 1,
            field: Field::WHOLE,
            absolute: false,
            negate: false,
        }
    }

    /// `kind` decides what a constant means.
    pub fn parse(text: &str, kind: Type) -> Option<Self> {
        if let Some(value) = constant(text, kind) {
            return Some(Self::at(Place::Constant(value)));
        }
        let modified = |inner, modify: &dyn Fn(&mut Self)| {
            let mut operand = Self::parse(inner, kind)?;
            modify(&mut operand);
            Some(operand)
        };
        if let Some(inner) = text.strip_prefix('-').or(call_argument(text, "neg")) {
            modified(inner, &|it| it.negate = true)
        } else if let Some(inner) = text.strip_prefix('|').and_then(|it| it.strip_suffix('|')) {
            modified(inner, &|it| it.absolute = true)
        } else if let Some(inner) = call_argument(text, "sext") {
            modified(inner, &|it| it.field.sign_extend = true)
        } else if let Some((register, half @ ("l" | "h"))) = text.split_once('.') {
            modified(register, &|it| it.field = Field::half(half == "h"))
        } else {
            let (place, registers) = named(text).or_else(|| numbered(text))?;
            Some(Self {
                registers,
                ..Self::at(place)
            })
        }
    }

    /// The index of the VGPR that this operand must be.
    pub fn vector(&self) -> Result<usize, Fault> {
        match self.place {
            Place::Vector(index) => Ok(index),
            _ => Err(Fault::Unsupported("operand where a VGPR belongs".into())),
        }
    }

    /// One dword of a wider operand.
    pub fn dword(&self, offset: usize) -> Self {
        let place = match self.place {
            Place::Scalar(index) => Place::Scalar(index + offset),
            Place::Vector(index) => Place::Vector(index + offset),
            Place::Constant(value) => Place::Constant(value.unbounded_shr(32 * offset as u32)),
            Place::Null => Place::Null,
        };
        Self {
            place,
            registers: 1,
            ..*self
        }
    }
}

fn constant(text: &str, kind: Type) -> Option<u64> {
    let text = call_argument(text, "lit").unwrap_or(text);
    if let Some(value) = integer(text) {
        // Only 32-bit literals are printed in hexadecimal; how one widens depends on the operand.
        return Some(match (u32::try_from(value), kind) {
            (Ok(literal), Type::F64) if text.starts_with("0x") => u64::from(literal) << 32,
            (Ok(literal), Type::I64) => literal as i32 as u64,
            _ => value as u64,
        });
    }
    let value: f64 = text.parse().ok()?;
    Some(match kind.bits() {
        64 => value.to_bits(),
        _ => (value as f32).to_bits().into(),
    })
}

fn named(text: &str) -> Option<(Place, usize)> {
    let (name, offset, registers) = match text.rsplit_once('_') {
        Some((name, "lo")) => (name, 0, 1),
        Some((name, "hi")) => (name, 1, 1),
        _ => (text, 0, 2),
    };
    Some(match name {
        "vcc" => (Place::Scalar(VCC + offset), registers),
        "exec" => (Place::Scalar(EXEC + offset), registers),
        "flat_scratch" => (Place::Scalar(FLAT_SCRATCH + offset), registers),
        "m0" => (Place::Scalar(M0), 1),
        "src_scc" => (Place::Scalar(SCC), 1),
        "null" | "off" => (Place::Null, 1),
        "src_shared_base" => (Place::Constant(SHARED_APERTURE), 2),
        "src_private_base" => (Place::Constant(PRIVATE_APERTURE), 2),
        _ => return None,
    })
}

/// Parses `v3` or `s[4:7]`.
fn numbered(text: &str) -> Option<(Place, usize)> {
    let (file, range) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase())?);
    let range = range.trim_matches(['[', ']']);
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
    let place = match file {
        "s" if last < SGPR_COUNT => Place::Scalar(first),
        "ttmp" if last < 16 => Place::Scalar(TTMP + first),
        "v" if last < FIRST_AGPR => Place::Vector(first),
        "a" => Place::Vector(FIRST_AGPR + first),
        _ => return None,
    };
    Some((place, last.checked_sub(first)? + 1))
}
