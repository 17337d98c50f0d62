//! The functions that involve other threads, as data.

use crate::{Op, Operator, Type};

/// Every tile width that makes a difference to some wave, and one that is too wide for all.
pub const WIDTHS: [u32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
/// Counts on either side of each power of two, where the library may split a batch differently.
pub const COUNTS: [u32; 11] = [4, 1, 8, 3, 0, 2, 7, 9, 5, 17, 6];

/// The threads that call together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    /// The lanes of a mask.
    Wave,
    /// An aligned group of `width` lanes.
    Tile,
    Block,
}

impl Team {
    pub const ALL: [Self; 3] = [Self::Wave, Self::Tile, Self::Block];

    pub const fn call(self, function: Function) -> Call {
        Call {
            team: self,
            function,
            variant: Variant::Plain,
        }
    }

    /// The most bytes that a user-defined operator's value may have.
    pub fn size_limit(self) -> u32 {
        if self == Self::Block { 32 } else { 64 }
    }
}

/// Whose values go into a thread's result.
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

/// What a call computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// A reduction or a scan.
    Fold(Span, Op, Type),
    /// A scan of several items in each thread.
    Items(Span, Op, Type),
    /// Several independent reductions.
    Batch(Op, Type),
    With(Span, Operator),
    Shuffle(Route, Type),
    Broadcast(Type),
    MatchAny(Type),
    MatchAll(Type),
    ArgMin(Type),
    ArgMax(Type),
    /// The least value, and the least index that comes with it.
    MinIndexed(Type),
    MaxIndexed(Type),
    Sort(Type),
    SortByKey(Type),
    Ballot,
    Any,
    All,
    Count,
    FirstLaneId,
    IsFirstInLane,
    LaneRank,
    LaneIn,
    LaneMask,
    WaveId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// The same function under an older name.
    Alias,
    /// Every thread asks for the total of a block's exclusive scan, in the last word of its record.
    Total,
    /// Only the threads in which that word is odd ask for it.
    TotalWhereOdd,
}

/// What a call's parameter `n` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// A shuffle's index or distance. It is the only one that may differ between threads.
    Distance,
    Count,
    Size,
    Thread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub team: Team,
    pub function: Function,
    pub variant: Variant,
}

use {Function::*, Span::*};

fn folds(span: Span) -> impl Iterator<Item = Function> {
    let comes_in = move |&(op, _): &(Op, Type)| span != Exclusive || op == Op::Add;
    Op::with_types()
        .filter(comes_in)
        .map(move |(op, ty)| Fold(span, op, ty))
}

impl Call {
    /// Every call but `LaneMask` and `WaveId`, which take no argument.
    pub fn all(team: Team) -> Vec<Self> {
        [Self::basic(team), Self::further(team)].concat()
    }

    /// The calls with one value in each thread, which the tests try most widely.
    pub fn basic(team: Team) -> Vec<Self> {
        let mut all = Vec::from_iter(folds(Whole));
        match team {
            Team::Wave => {
                all.extend([Prefix, Suffix, Exclusive].into_iter().flat_map(folds));
                all.extend(
                    Route::ALL
                        .iter()
                        .flat_map(|&it| Type::COMMON.map(|ty| Shuffle(it, ty))),
                );
                all.extend(Type::COMMON.map(Broadcast));
                all.extend(
                    [Type::U32, Type::U64]
                        .map(|ty| [MatchAny(ty), MatchAll(ty)])
                        .concat(),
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
            }
            Team::Tile => {
                all.extend(
                    folds(Prefix)
                        .chain(folds(Exclusive))
                        .chain([Ballot, Any, All]),
                );
                all.extend(
                    [ArgMin, ArgMax, Sort, SortByKey]
                        .map(|it| Type::ALL.map(it))
                        .concat(),
                );
            }
            Team::Block => {
                all.extend(Type::COMMON.map(|ty| Fold(Prefix, Op::Add, ty)));
                all.extend([Count, All, Any]);
            }
        }
        all.into_iter()
            .map(|function| team.call(function))
            .collect()
    }

    /// Those that are not [basic](Self::basic).
    pub fn further(team: Team) -> Vec<Self> {
        let mut all = Vec::new();
        let mut add = |variant, functions: &[Function]| {
            all.extend(functions.iter().map(|&function| Self {
                team,
                function,
                variant,
            }));
        };
        if team == Team::Wave {
            for ty in Type::COMMON {
                add(
                    Variant::Alias,
                    &[Fold(Whole, Op::Add, ty), Fold(Prefix, Op::Add, ty)],
                );
            }
            for ty in [Type::U32, Type::U64] {
                add(Variant::Alias, &[MatchAny(ty), MatchAll(ty)]);
            }
            add(Variant::Alias, &[Broadcast(Type::U32)]);
            return all;
        }
        let batched = Op::with_types().filter(|(op, _)| !op.is_bitwise());
        let mut plain = Vec::from_iter(batched.map(|(op, ty)| Batch(op, ty)));
        for span in [Whole, Prefix] {
            plain.extend(Operator::all(team.size_limit()).map(|operator| With(span, operator)));
        }
        plain.extend(
            [MinIndexed, MaxIndexed]
                .map(|it| Type::KEYS.map(it))
                .concat(),
        );
        add(Variant::Plain, &plain);
        if team == Team::Block {
            let scans = folds(Prefix).filter(|it| !matches!(it, Fold(_, Op::Add, _)));
            let items = Op::with_types().map(|(op, ty)| Items(Prefix, op, ty));
            add(Variant::Plain, &Vec::from_iter(scans.chain(items)));
            for variant in [Variant::Total, Variant::Plain, Variant::TotalWhereOdd] {
                add(variant, &Vec::from_iter(folds(Exclusive)));
                add(
                    variant,
                    &Type::COMMON.map(|ty| Items(Exclusive, Op::Add, ty)),
                );
            }
            add(Variant::Plain, &Type::COMMON.map(Broadcast));
        }
        all
    }

    /// The first call whose C name, without `__gpu_`, is `name`.
    pub fn named(name: &str) -> Self {
        let mut all = Team::ALL.into_iter().flat_map(Self::all);
        all.find(|call| call.name() == name)
            .unwrap_or_else(|| panic!("there is no __gpu_{name}"))
    }

    /// The built-in operator of a reduction or scan.
    pub fn op(self) -> Option<Op> {
        match self.function {
            Fold(_, op, _) | Items(_, op, _) | Batch(op, _) => Some(op),
            _ => None,
        }
    }

    /// The type in the function's name.
    pub fn value_type(self) -> Option<Type> {
        match self.function {
            Fold(.., ty) | Items(.., ty) | Batch(_, ty) | Shuffle(_, ty) | Broadcast(ty) => {
                Some(ty)
            }
            MatchAny(ty) | MatchAll(ty) | ArgMin(ty) | ArgMax(ty) | Sort(ty) | SortByKey(ty) => {
                Some(ty)
            }
            MinIndexed(ty) | MaxIndexed(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn amount(self) -> Option<Amount> {
        match self.function {
            Shuffle(..) => Some(Amount::Distance),
            Batch(..) | Items(..) => Some(Amount::Count),
            With(_, operator) if operator.size().is_none() => Some(Amount::Size),
            Broadcast(_) if self.team == Team::Block => Some(Amount::Thread),
            _ => None,
        }
    }

    pub fn is_fold(self) -> bool {
        matches!(self.function, Fold(..))
    }

    pub fn is_vote(self) -> bool {
        matches!(self.function, Ballot | Any | All | Count)
    }

    /// Such a function waits for no other lane, and takes any mask from any lane.
    pub fn takes_only_a_mask(self) -> bool {
        matches!(
            self.function,
            FirstLaneId | IsFirstInLane | LaneRank | LaneIn
        )
    }

    pub fn has_total(self) -> bool {
        self.team == Team::Block
            && matches!(self.function, Fold(Exclusive, ..) | Items(Exclusive, ..))
    }

    /// Whether a thread whose record ends in `word` asks for the total.
    pub fn asks_for_total(self, word: u64) -> bool {
        self.variant == Variant::Total || self.variant == Variant::TotalWhereOdd && word % 2 == 1
    }

    /// Whether the contract leaves open what a signalling NaN gives.
    pub fn needs_quiet_nans(self) -> bool {
        matches!(self.op(), Some(Op::MinNum | Op::MaxNum))
            || matches!(
                self.function,
                ArgMin(_) | ArgMax(_) | MinIndexed(_) | MaxIndexed(_)
            )
    }

    /// Whether the contract and the model hold for any records.
    pub fn takes_any_values(self) -> bool {
        use Operator::*;
        !matches!(
            self.function,
            With(_, Ranges | Best) | With(Prefix, Lopsided)
        )
    }

    /// The types of a record with room for the amount `n`, and for something after it that must not change.
    pub fn record(self, n: u32) -> Vec<Type> {
        let ty = self.value_type().unwrap_or(Type::U32);
        match self.function {
            With(_, operator) => operator.record(n),
            SortByKey(_) | MinIndexed(_) | MaxIndexed(_) => vec![ty, Type::U32],
            Batch(..) | Items(..) => vec![ty; n as usize + 1 + usize::from(self.has_total())],
            _ => vec![ty; 1 + usize::from(self.has_total())],
        }
    }
}
