//! The fixed lane patterns of DPP and `ds_swizzle_b32`.

use crate::Fault;
use crate::gpu::Gpu;
use crate::operand::{Field, Operand};
use crate::syntax::{Syntax, call_argument, integer, list};
use crate::wave::{Lanes, Wave, has_lane, lanes_of, undefined};

/// The lane that each lane reads, or [`OUT_OF_RANGE`].
pub type Pattern = [u8; 64];
const OUT_OF_RANGE: u8 = u8::MAX;

pub fn pattern(source: impl Fn(usize) -> Option<usize>) -> Pattern {
    std::array::from_fn(|lane| source(lane).map_or(OUT_OF_RANGE, |source| source as u8))
}

/// The source of lane `i` under a control with argument `n`.
type Rule = fn(usize, usize) -> Option<usize>;

const DPP_CONTROLS: &[(&str, Rule)] = &[
    ("row_shl", |i, n| (i % 16 + n < 16).then_some(i + n)),
    ("row_shr", |i, n| (i % 16 >= n).then(|| i - n)),
    ("row_ror", |i, n| Some(i & !15 | (i + 16 - n) & 15)),
    ("wave_shl", |i, _| (i < 63).then_some(i + 1)),
    ("wave_shr", |i, _| i.checked_sub(1)),
    ("wave_rol", |i, _| Some((i + 1) % 64)),
    ("wave_ror", |i, _| Some((i + 63) % 64)),
    ("row_mirror", |i, _| Some(i ^ 15)),
    ("row_half_mirror", |i, _| Some(i ^ 7)),
    ("row_bcast", |i, n| (i & !n).checked_sub(1)),
    ("row_newbcast", |i, n| Some(i & !15 | n)),
    ("row_share", |i, n| Some(i & !15 | n)),
    ("row_xmask", |i, n| Some(i ^ n)),
];

/// The pattern in which each aligned group of `selectors.len()` lanes is permuted by `selectors`.
fn grouped(selectors: &[usize]) -> Pattern {
    let size = selectors.len();
    pattern(|i| Some(i - i % size + selectors[i % size]))
}

/// A fetch from other lanes, under DPP's rules for sources that are missing.
#[derive(Clone)]
pub struct Fetch {
    pub sources: Pattern,
    /// The lanes that the row and bank masks leave writable.
    pub enabled: u64,
    /// Whether a missing source reads as zero rather than suppressing the write.
    pub bound_control: bool,
    pub inactive: Inactive,
}

/// What a lane gets when its source lane is not running.
#[derive(Clone, Copy, PartialEq)]
pub enum Inactive {
    Read,
    Missing,
    /// An undefined value, chosen to differ from what any of the candidate rules would give.
    Undefined,
}

impl Inactive {
    /// The rule for DPP and `v_permlane16`. It is undefined on gfx9, and on gfx10 without `bound_ctrl`, because AMD's
    /// manuals, shader compiler and emulator disagree there.
    pub fn on(gpu: Gpu, fetch_inactive: bool, bound_control: bool) -> Self {
        match (gpu.generation, bound_control) {
            _ if fetch_inactive => Self::Read,
            (9, _) | (10, false) => Self::Undefined,
            _ => Self::Missing,
        }
    }
}

impl Fetch {
    /// A fetch by all lanes, where a missing source gives zero.
    pub fn or_zero(sources: Pattern, inactive: Inactive) -> Self {
        Self {
            sources,
            enabled: u64::MAX,
            bound_control: true,
            inactive,
        }
    }

    pub fn decode_dpp(syntax: &mut Syntax, gpu: Gpu) -> Result<Option<Self>, Fault> {
        let groups = |text: &str| Some(grouped(&list(text)?));
        if let Some(sources) = syntax.parsed("dpp8", groups)? {
            let inactive = Inactive::on(gpu, syntax.number("fi", 0)? != 0, true);
            return Ok(Some(Self::or_zero(sources, inactive)));
        }
        let mut sources = syntax.parsed("quad_perm", groups)?;
        let argument = |text: &str| text.parse().ok().or(text.is_empty().then_some(0));
        for (name, rule) in DPP_CONTROLS {
            if let Some(n) = syntax.parsed(name, argument)? {
                sources = Some(pattern(|lane| rule(lane, n)));
            }
        }
        let Some(sources) = sources else {
            return Ok(None);
        };
        let rows = syntax.number("row_mask", 15)? as u64;
        let banks = syntax.number("bank_mask", 15)? as u64;
        let enabled =
            (0..64).filter(|lane| has_lane(rows, lane / 16) && has_lane(banks, lane % 16 / 4));
        // The disassembler prints this modifier only when the bit is set.
        let bound_control = syntax.flag("bound_ctrl");
        Ok(Some(Self {
            sources,
            enabled: enabled.map(|lane| 1u64 << lane).sum(),
            bound_control,
            inactive: Inactive::on(gpu, syntax.number("fi", 0)? != 0, bound_control),
        }))
    }

    /// Fetches `data` into the VGPR `destination`.
    pub fn copy(&self, wave: &mut Wave, data: Operand, destination: usize) {
        let mut values = [0; 64];
        wave.gather(data.place, false, &mut values);
        let written = self.apply(wave.exec(), &mut values);
        wave.scatter(destination, Field::WHOLE, written, &values, 0);
    }

    /// Replaces `values` with the fetched ones, and returns the lanes to write.
    pub fn apply(&self, exec: u64, values: &mut Lanes) -> u64 {
        let original = *values;
        let readable = match self.inactive {
            Inactive::Read => u64::MAX,
            _ => exec,
        };
        let mut written = exec & self.enabled;
        for lane in lanes_of(written) {
            let source = self.sources[lane];
            if source != OUT_OF_RANGE && has_lane(readable, source.into()) {
                values[lane] = original[usize::from(source)];
            } else if source != OUT_OF_RANGE && self.inactive == Inactive::Undefined {
                let register = original[usize::from(source)];
                values[lane] = (register ^ u64::from(undefined(lane))).max(1);
            } else if self.bound_control {
                values[lane] = 0;
            } else {
                written &= !(1 << lane);
            }
        }
        written
    }
}

/// Parses the offset of `ds_swizzle_b32`: a number or `swizzle(MODE,...)`.
pub fn swizzle(text: &str) -> Option<Pattern> {
    let offset = match call_argument(text, "swizzle") {
        Some(symbolic) => swizzle_offset(symbolic)?,
        None => integer(text)? as usize,
    };
    let (mask, middle) = (offset & 31, offset >> 5 & 31);
    let within_half = |lane: usize| match offset {
        ..0x8000 => (lane & mask | middle) ^ offset >> 10,
        0x8000..0xc000 => lane & !3 | offset >> (lane % 4 * 2) & 3,
        0xc000..0xe000 if offset & 0x400 == 0 => lane & mask | (lane + middle) & !mask,
        0xc000..0xe000 => lane & mask | (lane + 32 - middle) & !mask,
        _ => usize::from((lane as u8).reverse_bits() >> 3) >> mask.count_ones() | lane & mask,
    };
    Some(pattern(|i| Some(i & 32 | within_half(i & 31) & 31)))
}

fn swizzle_offset(symbolic: &str) -> Option<usize> {
    let bitmask = |and: usize, or: usize, xor: usize| and | or << 5 | xor << 10;
    let (mode, arguments) = symbolic.split_once(',')?;
    if mode == "BITMASK_PERM" {
        let bits = |letters: &str| {
            let digits = arguments.trim_matches('"').chars();
            digits.fold(0, |bits, letter| {
                bits << 1 | usize::from(letters.contains(letter))
            })
        };
        return Some(bitmask(bits("pi"), bits("1"), bits("i")));
    }
    Some(match (mode, &list(arguments)?[..]) {
        ("QUAD_PERM", &[a, b, c, d]) => 0x8000 | a | b << 2 | c << 4 | d << 6,
        ("SWAP", &[size]) => bitmask(31, 0, size),
        ("REVERSE", &[size]) => bitmask(31, 0, size - 1),
        ("BROADCAST", &[size, lane]) => bitmask(32 - size, lane, 0),
        ("ROTATE", &[direction, step]) => 0xc000 | direction << 10 | step << 5,
        ("FFT", &[mask]) => 0xe000 | mask,
        _ => return None,
    })
}
