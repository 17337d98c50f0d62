//! Every function that a whole tile or block calls, under one description, with its [`model`] and
//! seeded [`cases`].
//!
//! Each thread brings a *record* of 64-bit words, which the call changes in place. The records of
//! several threads are held as a column for each word. A call may also have an [`Amount`].

pub mod cases;
pub mod model;
mod operator;

pub use operator::Operator;

use crate::api::{BlockFunction, Op, Span, Type};
use crate::tile::TileFunction;

/// Counts on either side of each power of two, at which a batch may be cut up differently.
pub const COUNTS: [u32; 11] = [4, 1, 8, 3, 0, 2, 7, 9, 5, 17, 6];

/// Who calls together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    Tile,
    Block,
}

impl Team {
    /// The most bytes that a user-defined operator's value may have.
    pub fn limit(self) -> u32 {
        match self {
            Self::Tile => 64,
            Self::Block => 32,
        }
    }
}

/// Which threads ask for an exclusive scan's total. It goes to the record's last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Given,
    Null,
    /// Those in which that word is odd.
    WhereOdd,
}

/// What the number means that all threads pass alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Count,
    Size,
    Thread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Tile(TileFunction),
    Block(BlockFunction),
    Batch(Team, Op, Type),
    /// A reduction or an inclusive scan.
    With(Team, Span, Operator),
    /// The scans that [`BlockFunction`] lacks.
    Scan(Op, Type),
    ExclusiveSum(Type, Total),
    ScanItems(Op, Type),
    ExclusiveItems(Type, Total),
    Broadcast(Type),
}

impl Collective {
    pub fn all(team: Team) -> Vec<Self> {
        let mut all = match team {
            Team::Tile => Vec::from_iter(TileFunction::all().into_iter().map(Self::Tile)),
            Team::Block => Vec::from_iter(BlockFunction::all().into_iter().map(Self::Block)),
        };
        all.extend(Self::further(team));
        all
    }

    /// Those that are neither a [`TileFunction`] nor a [`BlockFunction`].
    pub fn further(team: Team) -> Vec<Self> {
        use Collective::*;
        let batched = Op::with_types().filter(|(op, _)| !matches!(op, Op::And | Op::Or | Op::Xor));
        let mut all = Vec::from_iter(batched.map(|(op, ty)| Batch(team, op, ty)));
        for span in [Span::Whole, Span::Prefix] {
            all.extend(Operator::all(team.limit()).map(|operator| With(team, span, operator)));
        }
        if team == Team::Block {
            let others = Op::with_types().filter(|&(op, _)| op != Op::Add);
            all.extend(others.map(|(op, ty)| Scan(op, ty)));
            all.extend(Op::with_types().map(|(op, ty)| ScanItems(op, ty)));
            for total in [Total::Given, Total::Null, Total::WhereOdd] {
                all.extend(Type::COMMON.map(|ty| ExclusiveSum(ty, total)));
                all.extend(Type::COMMON.map(|ty| ExclusiveItems(ty, total)));
            }
            all.extend(Type::COMMON.map(Broadcast));
        }
        all
    }

    pub fn team(self) -> Team {
        match self {
            Self::Tile(_) => Team::Tile,
            Self::Batch(team, ..) | Self::With(team, ..) => team,
            _ => Team::Block,
        }
    }

    pub fn amount(self) -> Option<Amount> {
        match self {
            Self::Batch(..) | Self::ScanItems(..) | Self::ExclusiveItems(..) => Some(Amount::Count),
            Self::With(.., operator) if operator.size().is_none() => Some(Amount::Size),
            Self::Broadcast(_) => Some(Amount::Thread),
            _ => None,
        }
    }

    pub fn total(self) -> Option<Total> {
        match self {
            Self::ExclusiveSum(_, total) | Self::ExclusiveItems(_, total) => Some(total),
            _ => None,
        }
    }

    /// Whether the contract and the model hold whatever the threads bring.
    pub fn takes_any_values(self) -> bool {
        use Operator::*;
        !matches!(
            self,
            Self::With(.., Runs | Best) | Self::With(_, Span::Prefix, Lopsided)
        )
    }

    /// The built-in operator of a reduction or scan.
    pub fn op(self) -> Option<Op> {
        use Collective::*;
        match self {
            Tile(function) => function.as_fold().map(|(_, op, _)| op),
            Block(BlockFunction::Reduce(op, _)) | Batch(_, op, _) => Some(op),
            Scan(op, _) | ScanItems(op, _) => Some(op),
            Block(BlockFunction::ScanAdd(_)) | ExclusiveSum(..) | ExclusiveItems(..) => {
                Some(Op::Add)
            }
            Block(_) | With(..) | Broadcast(_) => None,
        }
    }

    /// The type in the function's name.
    pub fn value_type(self) -> Option<Type> {
        use Collective::*;
        match self {
            Tile(function) => function.value_type(),
            Block(function) => function.value_type(),
            With(..) => None,
            Batch(.., ty) | Scan(_, ty) | ScanItems(_, ty) | Broadcast(ty) => Some(ty),
            ExclusiveSum(ty, _) | ExclusiveItems(ty, _) => Some(ty),
        }
    }

    /// The types of a record with room for `amount`, and for something after it that must not change.
    pub fn record(self, amount: u32) -> Vec<Type> {
        let ty = self.value_type().unwrap_or(Type::U32);
        let values = match self.amount() {
            Some(Amount::Count) => amount as usize + 1,
            _ => 1,
        };
        match self {
            Self::With(.., operator) => operator.record(amount),
            Self::Tile(TileFunction::SortByKey(_)) => vec![ty, Type::U32],
            _ => vec![ty; values + usize::from(self.total().is_some())],
        }
    }

    /// The C name without `__gpu_`.
    pub fn name(self) -> String {
        let team = format!("{:?}", self.team()).to_lowercase();
        match self {
            Self::Tile(function) => function.name(),
            Self::Block(function) => function.name(),
            Self::Batch(_, op, ty) => format!("{team}_batch_{op}_{ty}"),
            Self::With(_, Span::Whole, _) => format!("{team}_reduce_with"),
            Self::With(..) => format!("{team}_scan_with"),
            Self::Scan(op, ty) => format!("block_scan_{op}_{ty}"),
            Self::ExclusiveSum(ty, _) => format!("block_exclusive_scan_add_{ty}"),
            Self::ScanItems(op, ty) => format!("block_scan_items_{op}_{ty}"),
            Self::ExclusiveItems(ty, _) => format!("block_exclusive_scan_items_add_{ty}"),
            Self::Broadcast(ty) => format!("block_broadcast_{ty}"),
        }
    }
}
