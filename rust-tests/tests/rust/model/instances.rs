//! Binds each call of the model to instances of the Rust API's generic functions.
//!
//! The model has only types of 32 and 64 bits. A narrower type must give the model's result, rounded once.

use std::any::type_name_of_val;

use gpuintrin::op::{self, Operator};
use gpuintrin::row::Key;
use gpuintrin::{LaneMask, Number, Width, block, grid, tile, wave};
use gpuintrin_model::values::Floats;
use gpuintrin_model::{Call, Expected, Function::*, Lane, Op, Route, Span::*, Team, Type, Variant};
use half::{bf16, f16};

use super::user_defined;

/// A function of the API, with all of its generic arguments chosen.
pub struct Instance {
    pub call: Call,
    pub name: &'static str,
    /// The length of its array, or the size of its user-defined value.
    pub n: Option<u32>,
    /// Wraps or rounds a value of the model's type, if this instance's type is narrower.
    pub round: fn(u64) -> u64,
    has_16_bits: bool,
    pub run: Box<dyn Run>,
}

/// Makes the call with a lane's arguments, and leaves the results in the lane's record.
pub trait Run: Fn(Call, &mut Lane) + 'static {}
impl<F: Fn(Call, &mut Lane) + 'static> Run for F {}

impl Instance {
    pub fn of<T: Value>(call: Call, n: Option<u32>, run: impl Run) -> Self {
        Self {
            call,
            name: type_name_of_val(&run),
            n,
            round: |bits| T::TO_MODEL(T::FROM_MODEL(bits)),
            has_16_bits: size_of::<T>() == 2,
            run: Box::new(run),
        }
    }

    /// Only the results of arithmetic need rounding.
    pub fn rounded(&self, expected: Expected) -> Expected {
        match (expected, self.call.op()) {
            (Expected::Bits(bits), Some(_)) => Expected::Bits((self.round)(bits)),
            _ => expected,
        }
    }

    /// The model's tolerance for a scan does not allow for rounding to 16 bits, so those sums must be exact in `f32`.
    pub fn hardest_floats(&self) -> Floats {
        match self.call.function {
            Fold(span, ..) | Items(span, ..) if span != Whole && self.has_16_bits => Floats::Plain,
            _ => Floats::Awkward,
        }
    }
}

/// A number, and its conversions from and to the bits of the type that it is combined in.
pub trait Value: Number {
    const FROM_MODEL: fn(u64) -> Self;
    const TO_MODEL: fn(Self) -> u64;
}

macro_rules! values {
    ($($($type:ty),+: $from:expr, $to:expr;)*) => {$($(
        impl Value for $type {
            const FROM_MODEL: fn(u64) -> Self = $from;
            const TO_MODEL: fn(Self) -> u64 = $to;
        }
    )+)*};
}
values! {
    u8, u16, u32, u64: |bits| bits as _, u64::from;
    i8, i16, i32: |bits| bits as _, |value| (value as u32).into();
    i64: u64::cast_signed, i64::cast_unsigned;
    f32: |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    f64: f64::from_bits, f64::to_bits;
    f16, bf16: |bits| Self::from_f32(f32::FROM_MODEL(bits)), |value| f32::TO_MODEL(value.into());
}

/// At least one instance for each of the team's calls that Rust has.
pub fn all(team: Team) -> Vec<Instance> {
    let mut calls = Call::all(team);
    // Rust has no aliases, and a block's exclusive sum always returns the total.
    calls.retain(|call| match call.has_total() {
        true => call.variant == Variant::Total,
        false => call.variant == Variant::Plain,
    });
    // Only Rust has a wave's reduction with a user-defined operator, and bitwise batches.
    if team == Team::Wave {
        calls.push(team.call(With(Whole, gpuintrin_model::Operator::Dihedral(4))));
    } else {
        let bitwise = Op::with_types().filter(|(op, _)| op.is_bitwise());
        calls.extend(bitwise.map(|(op, ty)| team.call(Batch(op, ty))));
    }
    calls.into_iter().flat_map(of_call).collect()
}

fn of_call(call: Call) -> Vec<Instance> {
    macro_rules! each {
        ($function:ident: $($type:ty),+) => {
            vec![$(Instance::of::<$type>(call, None, $function::<$type>)),+]
        };
    }
    match call.function {
        Fold(_, op, ty) | Items(_, op, ty) | Batch(op, ty) => with_operator(call, op, ty),
        With(_, operator) => user_defined::instances(call, operator),
        ArgMin(ty) | ArgMax(ty) | Sort(ty) | SortByKey(ty) => match ty {
            Type::U32 => each!(by_order: u32),
            Type::U64 => each!(by_order: u64),
            Type::I32 => each!(by_order: i32, i8),
            Type::I64 => each!(by_order: i64),
            Type::F32 => each!(by_order: f32, f16, bf16),
            Type::F64 => each!(by_order: f64),
        },
        MinIndexed(ty) | MaxIndexed(ty) => match ty {
            Type::U32 => each!(with_index: u32),
            Type::I32 => each!(with_index: i32),
            _ => each!(with_index: f32, f16, bf16),
        },
        _ if call.value_type().map(Type::bits) == Some(32) => each!(by_size: u32),
        _ => each!(by_size: u64),
    }
}

/// Each row has the model's operator and type, Rust's operator, and Rust's types with the lengths of their arrays.
macro_rules! operators {
    ($($op:ident, $ty:ident => $rust:ident: $($type:ident [$($n:literal),*]),+;)*) => {
        fn with_operator(call: Call, op: Op, ty: Type) -> Vec<Instance> {
            match (op, ty) {
                $((Op::$op, Type::$ty) => match call.is_fold() {
                    true => vec![$(Instance::of::<$type>(call, None, fold::<$type, op::$rust>)),+],
                    false => vec![$($(Instance::of::<$type>(call, Some($n), of_array::<$type, op::$rust, $n>),)*)+],
                },)*
                other => unreachable!("the API has no {other:?}"),
            }
        }
    };
}
// The longest arrays have more values than a narrow tile has lanes, or than a block has scratch slots.
operators! {
    Add, U32 => Add: u32 [0, 3], u16 [35], u8 [], i8 [];    Add, U64 => Add: u64 [0, 9];
    Add, F32 => Add: f32 [0, 1, 4, 9], f16 [3], bf16 [3];   Add, F64 => Add: f64 [3, 9];
    And, U32 => And: u32 [6];                               And, U64 => And: u64 [2];
    Or, U32 => Or: u32 [7];                                 Or, U64 => Or: u64 [2];
    Xor, U32 => Xor: u32 [8];                               Xor, U64 => Xor: u64 [1];
    Min, U32 => Min: u32 [5];                               Min, U64 => Min: u64 [3];
    Min, I32 => Min: i32 [0, 4], i16 [3], i8 [5];           Min, I64 => Min: i64 [1];
    Max, U32 => Max: u32 [4];                               Max, U64 => Max: u64 [1];
    Max, I32 => Max: i32 [2];                               Max, I64 => Max: i64 [2];
    MinNum, F32 => Min: f32 [3], f16 [], bf16 [];           MinNum, F64 => Min: f64 [1];
    MaxNum, F32 => Max: f32 [2], f16 [], bf16 [];           MaxNum, F64 => Max: f64 [2];
}

pub fn width_of(lane: &Lane) -> Width {
    Width::new(lane.width).unwrap_or(Width::WAVE)
}

fn fold<T: Value, O: Operator<T> + Default>(call: Call, lane: &mut Lane) {
    let (mask, width) = (LaneMask::from_bits(lane.mask), width_of(lane));
    let (value, op) = (T::FROM_MODEL(lane.record[0]), O::default());
    lane.record[0] = T::TO_MODEL(match (call.team, call.function) {
        (Team::Wave, Fold(Whole, ..)) => wave::reduce(mask, value, op),
        (Team::Wave, Fold(Prefix, ..)) => wave::scan(mask, value, op),
        (Team::Wave, Fold(Suffix, ..)) => wave::suffix_scan(mask, value, op),
        (Team::Wave, _) => wave::exclusive_sum(mask, value),
        (Team::Tile, Fold(Whole, ..)) => tile::reduce(value, op, width),
        (Team::Tile, Fold(Prefix, ..)) => tile::scan(value, op, width),
        (Team::Tile, _) => tile::exclusive_sum(value, width),
        (Team::Block, Fold(Whole, ..)) => block::reduce(value, op),
        (Team::Block, Fold(Prefix, ..)) => block::scan(value, op),
        (Team::Block, _) => store_total(lane, block::exclusive_sum(value)),
    });
}

fn of_array<T: Value, O: Operator<T> + Default, const N: usize>(call: Call, lane: &mut Lane) {
    let values: [T; N] = std::array::from_fn(|index| T::FROM_MODEL(lane.record[index]));
    let results = match (call.team, call.function) {
        (Team::Tile, _) => tile::batch(values, O::default(), width_of(lane)),
        (_, Batch(..)) => block::batch(values, O::default()),
        (_, Items(Prefix, ..)) => block::scan_items(values, O::default()),
        _ => store_total(lane, block::exclusive_sum_items(values)),
    };
    lane.record[..N].copy_from_slice(&results.map(T::TO_MODEL));
}

/// Stores an exclusive sum's total in the record's last word, and returns the sums.
fn store_total<S, T: Value>(lane: &mut Lane, (sums, total): (S, T)) -> S {
    *lane.record.last_mut().unwrap() = T::TO_MODEL(total);
    sums
}

/// The tile functions that compare values.
fn by_order<T: Value>(call: Call, lane: &mut Lane) {
    let (key, width) = (T::FROM_MODEL(lane.record[0]), width_of(lane));
    lane.record[0] = match call.function {
        ArgMin(_) => tile::argmin(key, width).into(),
        ArgMax(_) => tile::argmax(key, width).into(),
        Sort(_) => T::TO_MODEL(tile::sort(key, width)),
        _ => {
            let (key, payload) = tile::sort_by_key(key, lane.record[1] as u32, width);
            lane.record[1] = payload.into();
            T::TO_MODEL(key)
        }
    };
}

fn with_index<T: Value + Key>(call: Call, lane: &mut Lane) {
    let (value, index) = (T::FROM_MODEL(lane.record[0]), lane.record[1] as u32);
    let (value, index) = match (call.team, call.function) {
        (Team::Tile, MinIndexed(_)) => tile::argmin_indexed(value, index, width_of(lane)),
        (Team::Tile, _) => tile::argmax_indexed(value, index, width_of(lane)),
        (_, MinIndexed(_)) => block::argmin_indexed(value, index),
        _ => block::argmax_indexed(value, index),
    };
    lane.record = vec![T::TO_MODEL(value), index.into()];
}

/// The functions that care only for the size of their type, or have no type.
fn by_size<T: Value + Into<u64>>(call: Call, lane: &mut Lane) {
    let (mask, n, width) = (LaneMask::from_bits(lane.mask), lane.n, width_of(lane));
    let (value, is_set) = (T::FROM_MODEL(lane.record[0]), lane.record[0] != 0);
    lane.record[0] = match (call.team, call.function) {
        (Team::Block, Count) => block::sync_count(is_set).into(),
        (Team::Block, All) => block::sync_all(is_set).into(),
        (Team::Block, Any) => block::sync_any(is_set).into(),
        (Team::Block, Broadcast(_)) => block::broadcast(value, n).into(),
        (Team::Tile, Ballot) => tile::ballot(is_set, width),
        (Team::Tile, All) => tile::all(is_set, width).into(),
        (Team::Tile, Any) => tile::any(is_set, width).into(),
        (_, Shuffle(Route::Idx, _)) => wave::shuffle(mask, value, n, width).into(),
        (_, Shuffle(Route::Up, _)) => wave::shuffle_up(mask, value, n, width).into(),
        (_, Shuffle(Route::Down, _)) => wave::shuffle_down(mask, value, n, width).into(),
        (_, Shuffle(Route::Xor, _)) => wave::shuffle_xor(mask, value, n, width).into(),
        (_, Shuffle(Route::RotateUp, _)) => wave::rotate_up(mask, value, n, width).into(),
        (_, Shuffle(Route::RotateDown, _)) => wave::rotate_down(mask, value, n, width).into(),
        (_, Broadcast(_)) => wave::broadcast(mask, value).into(),
        (_, MatchAny(_)) => wave::match_any(mask, value).bits(),
        (_, MatchAll(_)) => wave::match_all(mask, value).bits(),
        (_, Ballot) => wave::ballot(mask, is_set).bits(),
        (_, Any) => wave::any(mask, is_set).into(),
        (_, All) => wave::all(mask, is_set).into(),
        (_, FirstLaneId) => wave::first_lane(mask).map_or(u64::MAX, u64::from),
        (_, IsFirstInLane) => wave::is_first_lane(mask).into(),
        (_, LaneRank) => mask.rank().into(),
        (_, LaneIn) => mask.contains(grid::lane_id()).into(),
        _ => unreachable!("nothing binds {call:?} to the Rust API"),
    };
}
