//! Each call's name and signature in C.
//!
//! They share nothing with the generator of the exports, so a name that is wired to the wrong operation
//! there is caught.

use crate::Function::*;
use crate::{Call, Route, Span, Team, Type, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Mask,
    Value(Type),
    Predicate,
    /// A pointer to the values, which the call changes.
    Values(Type),
    /// A pointer to the `u32` that moves with a key, or to the index that comes with a value.
    Payload,
    /// The call's [`Amount`](crate::Amount), or the size of a user-defined operator's value.
    N,
    Width,
    Total(Type),
    /// A pointer to a user-defined operator's value.
    Bytes,
    Combine,
    Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Nothing,
    Truth,
    Number(Type),
}

pub struct Signature {
    /// Without `__gpu_`.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub output: Output,
}

impl Call {
    pub fn signature(self) -> Signature {
        use {Output::*, Parameter::*, Span::*, Team::*, Type::*};
        let team = format!("{:?}_", self.team).to_lowercase();
        let prefix = if self.team == Wave { "" } else { &team };
        let (stem, parameters, output): (String, &[_], _) = match (self.team, self.function) {
            (_, Fold(span, op, ty)) => {
                let family = match (self.team, span) {
                    (Wave, Whole) => "lane_",
                    (Tile, Whole) => "",
                    (Block, Whole) => "reduce_",
                    (Block, Prefix) => "scan_",
                    (_, Prefix) => "prefix_scan_",
                    (_, Suffix) => "suffix_scan_",
                    (_, Exclusive) => "exclusive_scan_",
                };
                (format!("{family}{op}"), &[Value(ty)], Number(ty))
            }
            (_, Items(Prefix, op, ty)) => (format!("scan_items_{op}"), &[Values(ty), N], Nothing),
            (_, Items(_, op, ty)) => (
                format!("exclusive_scan_items_{op}"),
                &[Values(ty), N],
                Nothing,
            ),
            (_, Batch(op, ty)) => (format!("batch_{op}"), &[Values(ty), N], Nothing),
            (_, With(Whole, _)) => ("reduce_with".into(), &[Bytes, N, Combine, Context], Nothing),
            (_, With(..)) => ("scan_with".into(), &[Bytes, N, Combine, Context], Nothing),
            (_, Shuffle(route, ty)) => (route.stem().into(), &[N, Value(ty), Width], Number(ty)),
            (Wave, Broadcast(ty)) => ("read_first_lane".into(), &[Value(ty)], Number(ty)),
            (_, Broadcast(ty)) => ("broadcast".into(), &[Value(ty), N], Number(ty)),
            (_, MatchAny(ty)) => ("match_any".into(), &[Value(ty)], Number(U64)),
            (_, MatchAll(ty)) => ("match_all".into(), &[Value(ty)], Number(U64)),
            (_, ArgMin(ty)) => ("argmin".into(), &[Value(ty)], Number(U32)),
            (_, ArgMax(ty)) => ("argmax".into(), &[Value(ty)], Number(U32)),
            (_, MinIndexed(ty)) => ("argmin_indexed".into(), &[Values(ty), Payload], Nothing),
            (_, MaxIndexed(ty)) => ("argmax_indexed".into(), &[Values(ty), Payload], Nothing),
            (_, Sort(ty)) => ("sort".into(), &[Value(ty)], Number(ty)),
            (_, SortByKey(ty)) => ("sort_by_key".into(), &[Values(ty), Payload], Nothing),
            (_, Ballot) => ("ballot".into(), &[Predicate], Number(U64)),
            (_, Any) => ("any".into(), &[Predicate], Truth),
            (_, All) => ("all".into(), &[Predicate], Truth),
            (_, Count) => ("count".into(), &[Predicate], Number(U32)),
            (_, FirstLaneId) => ("first_lane_id".into(), &[], Number(U64)),
            (_, IsFirstInLane) => ("is_first_in_lane".into(), &[], Truth),
            (_, LaneRank) => ("lane_rank".into(), &[], Number(U32)),
            (_, LaneIn) => ("lane_in".into(), &[], Truth),
            (_, LaneMask) => ("lane_mask".into(), &[], Number(U64)),
            (_, WaveId) => ("wave_id".into(), &[], Number(U32)),
        };
        let suffix = self
            .value_type()
            .map(|ty| format!("_{ty}"))
            .unwrap_or_default();
        let name = match (self.variant, self.team, self.function) {
            (Variant::Alias, _, Fold(Whole, ..)) => format!("lane_sum{suffix}"),
            (Variant::Alias, _, Fold(..)) => format!("lane_scan{suffix}"),
            (Variant::Alias, _, Broadcast(_)) => "broadcast".into(),
            (Variant::Alias, ..) => format!("{stem}{suffix}_impl"),
            (_, Block, Any) => "sync_threads_or".into(),
            (_, Block, All) => "sync_threads_and".into(),
            (_, Block, Count) => "sync_threads_count".into(),
            _ => format!("{prefix}{stem}{suffix}"),
        };
        let mask =
            (self.team == Wave && !matches!(self.function, LaneMask | WaveId)).then_some(Mask);
        let total = self.value_type().filter(|_| self.has_total()).map(Total);
        let last = total.or((self.team == Tile).then_some(Width));
        let parameters = [mask.as_slice(), parameters, last.as_slice()].concat();
        Signature {
            name,
            parameters,
            output,
        }
    }

    /// The C name without `__gpu_`.
    pub fn name(self) -> String {
        self.signature().name
    }

    /// The type that holds the result, if the function has one.
    pub fn result_type(self) -> Option<Type> {
        match self.signature().output {
            Output::Nothing => None,
            Output::Truth => Some(Type::U32),
            Output::Number(ty) => Some(ty),
        }
    }

    /// The call in C, given the text of each argument.
    pub fn in_c(self, argument: impl FnMut(Parameter) -> String) -> String {
        let Signature {
            name, parameters, ..
        } = self.signature();
        let arguments = Vec::from_iter(parameters.into_iter().map(argument));
        format!("__gpu_{name}({})", arguments.join(", "))
    }
}

impl Route {
    fn stem(self) -> &'static str {
        match self {
            Self::Idx => "shuffle_idx",
            Self::Up => "shuffle_up",
            Self::Down => "shuffle_down",
            Self::Xor => "shuffle_xor",
            Self::RotateUp => "rotate_up",
            Self::RotateDown => "rotate_down",
        }
    }
}
