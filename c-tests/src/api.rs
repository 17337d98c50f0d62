//! The wave and block functions of the C API, as data.
//!
//! The tables restate the contract and share nothing with the generator of the library's exports,
//! so a name that is wired to the wrong operation there is caught here.

use std::fmt;

/// A value type. Values travel through the suite as their bits, zero-extended to `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    U32,
    U64,
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    pub const ALL: [Self; 6] = [
        Self::U32,
        Self::U64,
        Self::I32,
        Self::I64,
        Self::F32,
        Self::F64,
    ];
    /// The types that sums and data movement come in.
    pub const COMMON: [Self; 4] = [Self::U32, Self::U64, Self::F32, Self::F64];

    pub fn bits(self) -> u32 {
        match self {
            Self::U32 | Self::I32 | Self::F32 => 32,
            Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    pub fn all_ones(self) -> u64 {
        low_bits(self.bits())
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// The suffix of C names.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A mask of the lowest `count` bits, for `count` up to 64.
pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0)
}

/// The positions of the set bits, in ascending order.
pub fn lanes_of(mask: u64) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..64).filter(move |lane| mask >> lane & 1 == 1)
}

/// What a reduction or scan combines values with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    MinNum,
    MaxNum,
}

impl Op {
    /// Every operation with each type that it comes in.
    pub fn with_types() -> impl Iterator<Item = (Self, Type)> {
        use {Op::*, Type::*};
        let families: [(&[Op], &[Type]); 4] = [
            (&[Add], &Type::COMMON),
            (&[And, Or, Xor], &[U32, U64]),
            (&[Min, Max], &[U32, U64, I32, I64]),
            (&[MinNum, MaxNum], &[F32, F64]),
        ];
        families.into_iter().flat_map(|(ops, types)| {
            ops.iter()
                .flat_map(move |&op| types.iter().map(move |&ty| (op, ty)))
        })
    }
}

/// The operation's part of C names.
impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Whose values go into a lane's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// Everyone's: a reduction.
    Whole,
    /// Its own and those below.
    Prefix,
    /// Its own and those above.
    Suffix,
    /// Only those below.
    Exclusive,
}

/// How a shuffle picks its source lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Idx,
    Up,
    Down,
    Xor,
    RotateUp,
    RotateDown,
}

impl Route {
    pub const ALL: [Self; 6] = [
        Self::Idx,
        Self::Up,
        Self::Down,
        Self::Xor,
        Self::RotateUp,
        Self::RotateDown,
    ];
}

/// What a function that takes a lane mask computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Fold(Span, Op, Type),
    Shuffle(Route, Type),
    ReadFirst(Type),
    MatchAny(Type),
    MatchAll(Type),
    Ballot,
    Any,
    All,
    FirstLaneId,
    IsFirstInLane,
    LaneRank,
    LaneIn,
}

impl Function {
    pub fn all() -> Vec<Self> {
        use Function::*;
        let mut all = Vec::new();
        for span in [Span::Whole, Span::Prefix, Span::Suffix] {
            all.extend(Op::with_types().map(|(op, ty)| Fold(span, op, ty)));
        }
        all.extend(Type::COMMON.map(|ty| Fold(Span::Exclusive, Op::Add, ty)));
        for route in Route::ALL {
            all.extend(Type::COMMON.map(|ty| Shuffle(route, ty)));
        }
        all.extend(Type::COMMON.map(ReadFirst));
        all.extend(
            [Type::U32, Type::U64]
                .iter()
                .flat_map(|&ty| [MatchAny(ty), MatchAll(ty)]),
        );
        all.extend([
            Ballot,
            Any,
            All,
            FirstLaneId,
            IsFirstInLane,
            LaneRank,
            LaneIn,
        ]);
        all
    }

    /// The type of the value that each lane brings. A vote's predicate is "not zero".
    pub fn value_type(self) -> Option<Type> {
        use Function::*;
        match self {
            Fold(_, _, ty) | Shuffle(_, ty) | ReadFirst(ty) | MatchAny(ty) | MatchAll(ty) => {
                Some(ty)
            }
            Ballot | Any | All => Some(Type::U32),
            FirstLaneId | IsFirstInLane | LaneRank | LaneIn => None,
        }
    }

    /// The type of the result where that is a value, not a mask, a count or a truth.
    pub fn result_type(self) -> Option<Type> {
        match self {
            Self::Fold(_, _, ty) | Self::Shuffle(_, ty) | Self::ReadFirst(ty) => Some(ty),
            _ => None,
        }
    }

    /// The function under its main name.
    pub fn export(self) -> Export {
        use Function::*;
        let name = match self {
            Fold(Span::Whole, op, ty) => format!("lane_{op}_{ty}"),
            Fold(Span::Prefix, op, ty) => format!("prefix_scan_{op}_{ty}"),
            Fold(Span::Suffix, op, ty) => format!("suffix_scan_{op}_{ty}"),
            Fold(Span::Exclusive, op, ty) => format!("exclusive_scan_{op}_{ty}"),
            Shuffle(Route::Idx, ty) => format!("shuffle_idx_{ty}"),
            Shuffle(Route::Up, ty) => format!("shuffle_up_{ty}"),
            Shuffle(Route::Down, ty) => format!("shuffle_down_{ty}"),
            Shuffle(Route::Xor, ty) => format!("shuffle_xor_{ty}"),
            Shuffle(Route::RotateUp, ty) => format!("rotate_up_{ty}"),
            Shuffle(Route::RotateDown, ty) => format!("rotate_down_{ty}"),
            ReadFirst(ty) => format!("read_first_lane_{ty}"),
            MatchAny(ty) => format!("match_any_{ty}"),
            MatchAll(ty) => format!("match_all_{ty}"),
            Ballot => "ballot".into(),
            Any => "any".into(),
            All => "all".into(),
            FirstLaneId => "first_lane_id".into(),
            IsFirstInLane => "is_first_in_lane".into(),
            LaneRank => "lane_rank".into(),
            LaneIn => "lane_in".into(),
        };
        Export {
            name,
            function: self,
        }
    }
}

/// A function that takes a lane mask, under one of its names.
#[derive(Clone, Debug)]
pub struct Export {
    /// The C name without `__gpu_`.
    pub name: String,
    pub function: Function,
}

impl Export {
    /// Every function under every name that it has.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<_> = Function::all().into_iter().map(Function::export).collect();
        let mut alias = |name, function| all.push(Self { name, function });
        for ty in Type::COMMON {
            alias(
                format!("lane_sum_{ty}"),
                Function::Fold(Span::Whole, Op::Add, ty),
            );
            alias(
                format!("lane_scan_{ty}"),
                Function::Fold(Span::Prefix, Op::Add, ty),
            );
        }
        for ty in [Type::U32, Type::U64] {
            alias(format!("match_any_{ty}_impl"), Function::MatchAny(ty));
            alias(format!("match_all_{ty}_impl"), Function::MatchAll(ty));
        }
        alias("broadcast".into(), Function::ReadFirst(Type::U32));
        all
    }

    /// # Panics
    /// When there is no such export.
    pub fn named(name: &str) -> Self {
        let found = Self::all().into_iter().find(|export| export.name == name);
        found.unwrap_or_else(|| panic!("no export is named __gpu_{name}"))
    }
}

/// What a function that the whole block calls computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockFunction {
    Reduce(Op, Type),
    ScanAdd(Type),
    Count,
    And,
    Or,
}

impl BlockFunction {
    pub fn all() -> Vec<Self> {
        let reductions = Op::with_types().map(|(op, ty)| Self::Reduce(op, ty));
        let scans = Type::COMMON.map(Self::ScanAdd);
        reductions
            .chain(scans)
            .chain([Self::Count, Self::And, Self::Or])
            .collect()
    }

    /// The type of the value that each thread brings, or `None` for a predicate.
    pub fn value_type(self) -> Option<Type> {
        match self {
            Self::Reduce(_, ty) | Self::ScanAdd(ty) => Some(ty),
            Self::Count | Self::And | Self::Or => None,
        }
    }

    /// The C name without `__gpu_`.
    pub fn name(self) -> String {
        match self {
            Self::Reduce(op, ty) => format!("block_reduce_{op}_{ty}"),
            Self::ScanAdd(ty) => format!("block_scan_add_{ty}"),
            Self::Count => "sync_threads_count".into(),
            Self::And => "sync_threads_and".into(),
            Self::Or => "sync_threads_or".into(),
        }
    }
}
