//! What is timed.

use crate::work::{Value, Work};
use gpuintrin_c_tests::api::{Function, Op, Span, Type};
use gpuintrin_c_tests::tile::TileFunction;
use std::fmt;

pub const WARP: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// All ones, as a constant.
    Full,
    /// All ones, as a kernel argument like those below.
    Runtime,
    Prefix,
    Odd,
    /// Four groups call at once, each with its own mask.
    Eights,
    Interleaved,
}

impl Mask {
    /// That of the first group.
    pub fn bits(self) -> u64 {
        match self {
            Self::Full | Self::Runtime => 0xFFFF_FFFF,
            Self::Prefix => 0xF_FFFF,
            Self::Odd => 0xAAAA_AAAA,
            Self::Eights => 0xFF,
            Self::Interleaved => 0x1111_1111,
        }
    }

    /// The bits of a lane's id that say how far its group lies above the first.
    pub fn group_bits(self) -> usize {
        match self {
            Self::Eights => 24,
            Self::Interleaved => 3,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Wave(Span, Op, Type, Mask),
    Work(Work),
    DeviceSum,
}

/// It prints as `lane_add_u32/full` or `tile_add_f32/8/lone`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub case: Case,
    /// Whether each call is in a function that is not inlined.
    pub is_lone: bool,
}

impl Row {
    /// Those of a kind are together.
    pub fn all() -> Vec<Self> {
        let mut chained = Vec::new();
        for mask in [Mask::Full, Mask::Runtime, Mask::Prefix, Mask::Odd] {
            for function in Function::all() {
                if let Function::Fold(span, op, ty) = function {
                    chained.push(Case::Wave(span, op, ty, mask));
                }
            }
        }
        chained.extend(Work::blocks(false).map(Case::Work));
        chained.push(Case::DeviceSum);
        let both = Case::both_ways();
        let rows =
            |cases: Vec<_>, is_lone| cases.into_iter().map(move |case| Self { case, is_lone });
        Vec::from_iter(rows([chained, both.clone()].concat(), false).chain(rows(both, true)))
    }

    /// The masks of one group that are arguments share a kernel.
    pub fn kernel(self) -> String {
        match self.case {
            Case::Wave(span, op, ty, Mask::Prefix | Mask::Odd) => {
                let case = Case::Wave(span, op, ty, Mask::Runtime);
                Self { case, ..self }.kernel()
            }
            Case::DeviceSum => "sum".into(),
            _ => self.to_string().replace('/', "_"),
        }
    }

    /// The line of source for a side's kernel `name`, in which `call` is an expression in `x`.
    pub fn source_line(self, name: &str, prologue: Option<String>, call: &str) -> String {
        let prologue = match self.case {
            Case::Wave(.., Mask::Runtime) => "if (!(mask >> THREAD % 32 & 1)) return".into(),
            Case::Wave(.., mask) if mask.group_bits() != 0 => {
                format!("mask <<= THREAD & {}", mask.group_bits())
            }
            _ => prologue.unwrap_or_default(),
        };
        let (form, value) = (
            if self.is_lone { "LONE" } else { "CHAIN" },
            self.case.value(),
        );
        let (ty, bits) = (value.name, value.field.bits());
        format!("{form}({name}, {ty}, u{bits}, {prologue}, ({call}))")
    }

    pub fn kind(self) -> String {
        let kind = match self.case {
            Case::Wave(.., Mask::Full) => "A constant full mask",
            Case::Wave(.., Mask::Runtime) => "A full mask, known at run time",
            Case::Wave(.., Mask::Prefix) => "The first 20 lanes",
            Case::Wave(.., Mask::Odd) => "The odd lanes",
            Case::Wave(.., Mask::Eights | Mask::Interleaved) => "Four groups",
            Case::Work(work) => work.kind(),
            Case::DeviceSum => "The device-wide sum of 1 GiB",
        };
        format!("{kind}{}", if self.is_lone { ", lone" } else { "" })
    }
}

/// A side may offer several kernels for a row, as `KERNEL_by_METHOD`.
pub fn kernel_served_by(entry: &str) -> &str {
    entry.split_once("_by_").map_or(entry, |(kernel, _)| kernel)
}

impl Case {
    /// Those that are timed as lone calls too.
    fn both_ways() -> Vec<Self> {
        use {Op::*, Span::*, Type::*};
        let widths = [2, 4, 8, 16, WARP];
        let mut works = Vec::from_iter(Work::tile_folds(&widths));
        works.extend(Work::own_operators(&widths));
        for count in [4, 8] {
            works.extend([false, true].map(|is_separate| Work::Batch { count, is_separate }));
        }
        for function in [TileFunction::ArgMax, TileFunction::Sort] {
            works.extend([U32, F32].map(|ty| Work::Tile(function(ty), WARP)));
        }
        works.extend(Work::blocks(true));
        let mut all = Vec::from_iter(works.into_iter().map(Self::Work));
        for mask in [Mask::Eights, Mask::Interleaved] {
            for span in [Whole, Prefix] {
                let operators = [(Add, U32), (Add, U64), (Add, F32), (MaxNum, F32)];
                all.extend(operators.map(|(op, ty)| Self::Wave(span, op, ty, mask)));
            }
        }
        all
    }

    pub fn value(self) -> Value {
        match self {
            Self::Wave(_, _, ty, _) => ty.into(),
            Self::Work(work) => work.value(),
            Self::DeviceSum => Type::U32.into(),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.case {
            Case::Wave(span, op, ty, mask) => {
                let name = Function::Fold(span, op, ty).export().name;
                write!(f, "{name}/{}", format!("{mask:?}").to_lowercase())?
            }
            Case::Work(work) => work.fmt(f)?,
            Case::DeviceSum => f.write_str("device_sum")?,
        }
        f.write_str(if self.is_lone { "/lone" } else { "" })
    }
}
