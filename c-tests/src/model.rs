//! The contract as plain scalar code: what each lane or thread must get. It knows no device.

use crate::api::{BlockFunction, Function, Op, Route, Span, Type, lanes_of, low_bits};
use crate::float::grain;
pub use gpuintrin_harness::Vendor;
use std::cmp::Ordering;
use std::fmt;

/// All that the contract lets a result depend on.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub vendor: Vendor,
    pub wave_size: u32,
}

/// What a lane does at a call site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Calls,
    /// It branches round the call and goes on.
    Skips,
    /// It returns from the kernel, or has done so earlier.
    Exits,
}

/// One lane at one call site, and the arguments that it passes.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub role: Role,
    pub mask: u64,
    pub value: u64,
    /// A shuffle's index or distance.
    pub n: u32,
    pub width: u32,
}

/// The lanes that have `role`. A short wave has fewer lanes than the wave size.
pub fn lanes_with(wave: &[Lane], role: Role) -> u64 {
    wave.iter()
        .rev()
        .fold(0, |mask, lane| mask << 1 | u64::from(lane.role == role))
}

/// The results that the contract allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Bits(u64),
    AnyNan(Type),
    EitherZero(Type),
    Near {
        ty: Type,
        value: f64,
        tolerance: f64,
    },
    Unspecified,
}

impl Expected {
    pub fn allows(self, bits: u64) -> bool {
        let float = |ty: Type| (bits <= ty.all_ones()).then(|| ty.decode(bits));
        match self {
            Self::Bits(expected) => bits == expected,
            Self::AnyNan(ty) => float(ty).is_some_and(f64::is_nan),
            Self::EitherZero(ty) => float(ty) == Some(0.0),
            Self::Near {
                ty,
                value,
                tolerance,
            } => float(ty).is_some_and(|got| (got - value).abs() <= tolerance),
            Self::Unspecified => true,
        }
    }

    /// The result of arithmetic, which need not keep a NaN's payload.
    pub(crate) fn computed(ty: Type, bits: u64) -> Self {
        if ty.is_float() && ty.decode(bits).is_nan() {
            Self::AnyNan(ty)
        } else {
            Self::Bits(bits)
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bits(bits) => write!(f, "{bits:#x}"),
            Self::AnyNan(_) => f.write_str("a NaN"),
            Self::EitherZero(_) => f.write_str("+0.0 or -0.0"),
            Self::Near {
                ty,
                value,
                tolerance,
            } => {
                write!(f, "{:#x} ({value:e} +- {tolerance:e})", ty.encode(value))
            }
            Self::Unspecified => f.write_str("anything"),
        }
    }
}

/// What each lane of `wave` gets from `function`; `Unspecified` for those that do not call.
pub fn wave_results(function: Function, machine: Machine, wave: &[Lane]) -> Vec<Expected> {
    let callers = lanes_with(wave, Role::Calls);
    let mut results = vec![Expected::Unspecified; wave.len()];
    let mut pending = callers;
    while pending != 0 {
        let id = pending.trailing_zeros() as usize;
        let group = wave[id].mask & callers;
        if let Function::Fold(span, op, ty) = function {
            let members: Vec<_> = lanes_of(group).map(|id| (id, wave[id].value)).collect();
            for (&(id, _), result) in members.iter().zip(fold(span, op, ty, &members)) {
                results[id] = result;
            }
            pending &= !group;
        } else {
            let result = lane_result(function, machine, wave, callers, id);
            results[id] = result.map_or(Expected::Unspecified, Expected::Bits);
        }
        pending &= !(1 << id);
    }
    results
}

fn lane_result(
    function: Function,
    machine: Machine,
    wave: &[Lane],
    callers: u64,
    id: usize,
) -> Option<u64> {
    let lane = wave[id];
    let group = lane.mask & callers;
    let those = |test: &dyn Fn(u64) -> bool| {
        lanes_of(group)
            .filter(|&other| test(wave[other].value))
            .fold(0, |mask, other| mask | 1 << other)
    };
    let first = |lanes: u64| lanes_of(lanes).next();
    let first_named = || match machine.vendor {
        Vendor::Amd | Vendor::Spirv => first(group),
        Vendor::Nvidia => first(lane.mask & low_bits(machine.wave_size)),
    };
    Some(match function {
        Function::Fold(..) => unreachable!("folds are worked out a group at a time"),
        Function::Shuffle(route, _) => {
            let source = source_lane(route, id as u32, lane.n, lane.width.min(machine.wave_size));
            (group >> source & 1 == 1).then(|| wave[source as usize].value)?
        }
        Function::ReadFirst(_) => wave[first(group)?].value,
        Function::MatchAny(_) => those(&|value| value == lane.value),
        Function::MatchAll(_) if those(&|value| value == lane.value) == group => group,
        Function::MatchAll(_) => 0,
        Function::Ballot => those(&|value| value != 0),
        Function::Any => (those(&|value| value != 0) != 0).into(),
        Function::All => (those(&|value| value == 0) == 0).into(),
        Function::FirstLaneId => first_named().map_or(u64::MAX, |first| first as u64),
        Function::IsFirstInLane => (first_named() == Some(id)).into(),
        Function::LaneRank => (lane.mask & low_bits(id as u32)).count_ones().into(),
        Function::LaneIn => lane.mask >> id & 1,
    })
}

/// The lane that lane `id` reads. `width` is at most the wave size.
pub fn source_lane(route: Route, id: u32, n: u32, width: u32) -> u32 {
    let (place, n, size) = (i64::from(id % width), i64::from(n), i64::from(width));
    let source = match route {
        Route::Idx => n % size,
        Route::Up => place - n,
        Route::Down => place + n,
        Route::Xor => place ^ n,
        Route::RotateUp => (place - n).rem_euclid(size),
        Route::RotateDown => (place + n) % size,
    };
    if (0..size).contains(&source) {
        id - id % width + source as u32
    } else {
        id
    }
}

/// What each thread of a block gets from `function`; `values` are in order of flat thread id.
pub fn block_results(function: BlockFunction, values: &[u64]) -> Vec<Expected> {
    let members: Vec<_> = values.iter().copied().enumerate().collect();
    let votes = values.iter().filter(|&&value| value != 0).count();
    let everyone = |bits| vec![Expected::Bits(bits); values.len()];
    match function {
        BlockFunction::Reduce(op, ty) => fold(Span::Whole, op, ty, &members),
        BlockFunction::ScanAdd(ty) => fold(Span::Prefix, Op::Add, ty, &members),
        BlockFunction::Count => everyone(votes as u64),
        BlockFunction::And => everyone((votes == values.len()).into()),
        BlockFunction::Or => everyone((votes != 0).into()),
    }
}

/// How two values of a type compare; `None` when one is a NaN.
pub fn compare(ty: Type, a: u64, b: u64) -> Option<Ordering> {
    match ty {
        Type::U32 | Type::U64 => Some(a.cmp(&b)),
        Type::I32 => Some((a as i32).cmp(&(b as i32))),
        Type::I64 => Some((a as i64).cmp(&(b as i64))),
        Type::F32 | Type::F64 => ty.decode(a).partial_cmp(&ty.decode(b)),
    }
}

/// The result for each of `members`, which are (id, value) in ascending order of id.
pub(crate) fn fold(span: Span, op: Op, ty: Type, members: &[(usize, u64)]) -> Vec<Expected> {
    let values = members.iter().map(|&(_, value)| value);
    match span {
        Span::Whole if op == Op::Add && ty.is_float() => {
            vec![Expected::computed(ty, pairwise_sum(ty, members)); members.len()]
        }
        Span::Whole => vec![scan(op, ty, values)[members.len() - 1]; members.len()],
        Span::Prefix => scan(op, ty, values),
        Span::Suffix => scan(op, ty, values.rev()).into_iter().rev().collect(),
        Span::Exclusive => {
            let below = scan(op, ty, values.take(members.len() - 1));
            [Expected::Bits(0)].into_iter().chain(below).collect()
        }
    }
}

/// Adds 0 and 1, 2 and 3, then those pairs, and so on. Absent ids drop out.
fn pairwise_sum(ty: Type, members: &[(usize, u64)]) -> u64 {
    let (&(first, value), &(last, _)) = (&members[0], &members[members.len() - 1]);
    if first == last {
        return value;
    }
    let top_level = (first ^ last).ilog2();
    let (low, high) = members.split_at(members.partition_point(|(id, _)| id >> top_level & 1 == 0));
    ty.add_floats(pairwise_sum(ty, low), pairwise_sum(ty, high))
}

fn scan(op: Op, ty: Type, values: impl Iterator<Item = u64>) -> Vec<Expected> {
    if op == Op::Add && ty.is_float() {
        let mut sum = UnorderedSum::new(ty);
        return values.map(|value| sum.add(value)).collect();
    }
    let mut total = None;
    let (mut positive_zero, mut negative_zero) = (false, false);
    values
        .map(|value| {
            let result = total.map_or(value, |total| combine(op, ty, total, value));
            total = Some(result);
            positive_zero |= value == 0;
            negative_zero |= value == ty.sign_bit();
            if ty.is_float() && positive_zero && negative_zero && ty.decode(result) == 0.0 {
                Expected::EitherZero(ty)
            } else {
                Expected::computed(ty, result)
            }
        })
        .collect()
}

/// Any operation but a float sum.
fn combine(op: Op, ty: Type, a: u64, b: u64) -> u64 {
    let pick = |wanted| match compare(ty, a, b) {
        Some(order) if order == wanted => a,
        None if ty.decode(b).is_nan() => a,
        _ => b,
    };
    match op {
        Op::Add => a.wrapping_add(b) & ty.all_ones(),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Min | Op::MinNum => pick(Ordering::Less),
        Op::Max | Op::MaxNum => pick(Ordering::Greater),
    }
}

/// What is known of a float sum whatever the order of its additions.
struct UnorderedSum {
    ty: Type,
    /// The finite terms: their sum in f64, the sum of their magnitudes, and their number.
    sum: f64,
    magnitude: f64,
    terms: u32,
    /// The largest power of two that divides every finite term.
    grain: f64,
    /// The sum of the infinities and NaNs.
    special: f64,
}

impl UnorderedSum {
    fn new(ty: Type) -> Self {
        Self {
            ty,
            sum: -0.0,
            magnitude: 0.0,
            terms: 0,
            grain: f64::INFINITY,
            special: 0.0,
        }
    }

    fn add(&mut self, bits: u64) -> Expected {
        let term = self.ty.decode(bits);
        if term.is_finite() {
            self.sum += term;
            self.magnitude += term.abs();
            self.terms += 1;
            if term != 0.0 {
                self.grain = self.grain.min(grain(term));
            }
        } else {
            self.special += term;
        }
        self.expected()
    }

    fn expected(&self) -> Expected {
        let ty = self.ty;
        let steps = (1_u64 << ty.precision()) as f64;
        if self.special.is_nan() {
            Expected::AnyNan(ty)
        } else if self.magnitude > ty.largest() / 2.0 {
            // Some orders may overflow where others do not.
            Expected::Unspecified
        } else if self.special != 0.0 {
            Expected::Bits(ty.encode(self.special))
        } else if self.terms <= 2 || self.magnitude / self.grain < steps {
            // There is only one order, or every partial sum is representable.
            Expected::Bits(ty.encode(self.sum))
        } else {
            // Each of the terms - 1 additions errs by at most magnitude / steps, to first order.
            // Twice that covers the higher orders for f32, and `sum`'s own error for f64.
            let tolerance = self.magnitude * (2.0 * f64::from(self.terms) / steps);
            Expected::Near {
                ty,
                value: self.sum,
                tolerance,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold_f32(span: Span, op: Op, members: &[(usize, f32)]) -> Vec<Expected> {
        let members: Vec<_> = members
            .iter()
            .map(|&(id, x)| (id, x.to_bits().into()))
            .collect();
        fold(span, op, Type::F32, &members)
    }

    fn exactly(value: f32) -> Expected {
        Expected::Bits(value.to_bits().into())
    }

    #[test]
    fn a_float_sum_pairs_lanes_by_id_not_by_rank() {
        let sum = |ids: [usize; 3]| {
            fold_f32(
                Span::Whole,
                Op::Add,
                &[(ids[0], 1e8), (ids[1], -1e8), (ids[2], 1.0)],
            )[0]
        };
        assert_eq!(sum([0, 1, 2]), exactly(1.0));
        assert_eq!(sum([1, 2, 3]), exactly(0.0));
    }

    #[test]
    fn a_float_scan_is_exact_until_the_order_matters() {
        let scan = fold_f32(
            Span::Prefix,
            Op::Add,
            &[(0, -0.0), (1, 0.5), (2, 0.25), (3, 1e8)],
        );
        assert_eq!(scan[..3], [exactly(-0.0), exactly(0.5), exactly(0.75)]);
        assert!(scan[3].allows(1e8_f32.to_bits().into()));
        assert!(!scan[3].allows(1.00001e8_f32.to_bits().into()));
        assert!(!scan[3].allows(f32::NAN.to_bits().into()));
    }

    #[test]
    fn minnum_skips_nans_and_leaves_the_sign_of_zero_open() {
        let members = [(0, f32::NAN), (1, 0.0), (2, f32::NAN), (3, -0.0), (4, -2.0)];
        let (nan, zero) = (Expected::AnyNan(Type::F32), Expected::EitherZero(Type::F32));
        let scan = fold_f32(Span::Prefix, Op::MinNum, &members);
        assert_eq!(scan, [nan, exactly(0.0), exactly(0.0), zero, exactly(-2.0)]);
    }

    #[test]
    fn shuffles_stay_in_their_segment() {
        let sources = Route::ALL.map(|route| source_lane(route, 13, 6, 8));
        assert_eq!(sources, [14, 13, 13, 11, 15, 11]);
        let sources = Route::ALL.map(|route| source_lane(route, 13, 9, 8));
        assert_eq!(sources, [9, 13, 13, 13, 12, 14]);
    }
}
