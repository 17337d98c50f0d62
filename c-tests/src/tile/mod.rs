//! The tile functions as data, their [`model`] and seeded [`cases`].
//!
//! A tile is an aligned run of `width` lanes. All lanes that have not exited call together with one
//! width, in the wave or, up to a width of 32, in an aligned 32 of it. Lanes are absent only by whole tiles.

pub mod cases;
pub mod model;

use crate::api::{Op, Span, Type};

/// Every width that makes a difference to some wave, and one that is too wide for all.
pub const WIDTHS: [u32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// What a function that takes a tile's width computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileFunction {
    Reduce(Op, Type),
    PrefixScan(Op, Type),
    ExclusiveSum(Type),
    Ballot,
    Any,
    All,
    ArgMin(Type),
    ArgMax(Type),
    Sort(Type),
    SortByKey(Type),
}

impl TileFunction {
    pub fn all() -> Vec<Self> {
        use TileFunction::*;
        let mut all = Vec::new();
        for family in [Reduce, PrefixScan] {
            all.extend(Op::with_types().map(|(op, ty)| family(op, ty)));
        }
        all.extend(Type::COMMON.map(ExclusiveSum));
        all.extend([Ballot, Any, All]);
        for family in [ArgMin, ArgMax, Sort, SortByKey] {
            all.extend(Type::ALL.map(family));
        }
        all
    }

    /// A reduction or scan, in the terms of the masked functions.
    pub fn as_fold(self) -> Option<(Span, Op, Type)> {
        match self {
            Self::Reduce(op, ty) => Some((Span::Whole, op, ty)),
            Self::PrefixScan(op, ty) => Some((Span::Prefix, op, ty)),
            Self::ExclusiveSum(ty) => Some((Span::Exclusive, Op::Add, ty)),
            _ => None,
        }
    }

    /// The type of the value or key that each lane brings, or `None` for a predicate.
    pub fn value_type(self) -> Option<Type> {
        use TileFunction::*;
        match self {
            Reduce(_, ty) | PrefixScan(_, ty) | ExclusiveSum(ty) => Some(ty),
            ArgMin(ty) | ArgMax(ty) | Sort(ty) | SortByKey(ty) => Some(ty),
            Ballot | Any | All => None,
        }
    }

    /// The type of the result or of the sorted key, or `None` for a truth.
    pub fn result_type(self) -> Option<Type> {
        match self {
            Self::Ballot => Some(Type::U64),
            Self::ArgMin(_) | Self::ArgMax(_) => Some(Type::U32),
            _ => self.value_type(),
        }
    }

    /// The C name without `__gpu_`.
    pub fn name(self) -> String {
        match self {
            Self::Reduce(op, ty) => format!("tile_{op}_{ty}"),
            Self::PrefixScan(op, ty) => format!("tile_prefix_scan_{op}_{ty}"),
            Self::ExclusiveSum(ty) => format!("tile_exclusive_scan_add_{ty}"),
            Self::Ballot => "tile_ballot".into(),
            Self::Any => "tile_any".into(),
            Self::All => "tile_all".into(),
            Self::ArgMin(ty) => format!("tile_argmin_{ty}"),
            Self::ArgMax(ty) => format!("tile_argmax_{ty}"),
            Self::Sort(ty) => format!("tile_sort_{ty}"),
            Self::SortByKey(ty) => format!("tile_sort_by_key_{ty}"),
        }
    }
}
