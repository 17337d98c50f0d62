//! Launches on the CPU, on the cases and against the model that test the C API on GPUs.

use fastrand::Rng;
use gpuintrin::cpu::Launch;
use gpuintrin::op::{self, Operator};
use gpuintrin::{Buffer, LaneMask, Number, Width, block, bytemuck, grid, thread, wave};
use gpuintrin_harness::Vendor;
use gpuintrin_model::cases::{self, Arrival, Callers, SHAPES};
use gpuintrin_model::values::{self, Floats};
use gpuintrin_model::{
    self as model, Call, Function::*, Lane, Machine, Op, Role, Route, Span, Team, Type,
};

fn from_bits<T: Number>(bits: u64) -> T {
    bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<T>()])
}

fn to_bits<T: Number>(value: T) -> u64 {
    let bytes = bytemuck::bytes_of(&value).iter().rev();
    bytes.fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// Calls `$function::<T, _>(operator, ..)` with the operator and the type that values name.
macro_rules! with_operator {
    ($op:expr, $ty:expr, $function:ident $arguments:tt) => {
        with_operator!($op, $ty, $function $arguments:
            Add, U32 => Add, u32; Add, U64 => Add, u64; Add, F32 => Add, f32; Add, F64 => Add, f64;
            And, U32 => And, u32; And, U64 => And, u64; Or, U32 => Or, u32; Or, U64 => Or, u64;
            Xor, U32 => Xor, u32; Xor, U64 => Xor, u64;
            Min, U32 => Min, u32; Min, U64 => Min, u64; Min, I32 => Min, i32; Min, I64 => Min, i64;
            Max, U32 => Max, u32; Max, U64 => Max, u64; Max, I32 => Max, i32; Max, I64 => Max, i64;
            MinNum, F32 => Min, f32; MinNum, F64 => Min, f64;
            MaxNum, F32 => Max, f32; MaxNum, F64 => Max, f64;
        )
    };
    ($op:expr, $ty:expr, $function:ident $arguments:tt: $($a:ident, $b:ident => $operator:ident, $type:ty;)*) => {
        match ($op, $ty) {
            $((Op::$a, Type::$b) => $function::<$type, op::$operator> $arguments,)*
            other => unreachable!("the API has no {other:?}"),
        }
    };
}

fn fold<T: Number, O: Operator<T> + Default>(team: Team, span: Span, lane: &Lane) -> u64 {
    let (mask, value) = (
        LaneMask::from_bits(lane.mask),
        from_bits::<T>(lane.record[0]),
    );
    // SAFETY: the cases keep the mask contract, and every thread calls a block function.
    to_bits(unsafe {
        match (team, span) {
            (Team::Block, Span::Whole) => block::reduce(value, O::default()),
            (Team::Block, _) => block::scan(value, O::default()),
            (_, Span::Whole) => wave::reduce(mask, value, O::default()),
            (_, Span::Prefix) => wave::scan(mask, value, O::default()),
            (_, Span::Suffix) => wave::suffix_scan(mask, value, O::default()),
            (_, Span::Exclusive) => wave::exclusive_sum(mask, value),
        }
    })
}

/// The functions that care only for the size of their type.
fn by_size<T: Number>(call: Call, lane: &Lane) -> u64 {
    let (mask, value) = (
        LaneMask::from_bits(lane.mask),
        from_bits::<T>(lane.record[0]),
    );
    let (n, width) = (lane.n, Width::new(lane.width).unwrap_or(Width::WAVE));
    let (is_set, in_block) = (lane.record[0] != 0, call.team == Team::Block);
    // SAFETY: the cases keep the mask contract, and every thread calls a block function.
    unsafe {
        match call.function {
            Count => block::sync_count(is_set).into(),
            All if in_block => block::sync_all(is_set).into(),
            Any if in_block => block::sync_any(is_set).into(),
            Shuffle(route, _) => to_bits(match route {
                Route::Idx => wave::shuffle(mask, value, n, width),
                Route::Up => wave::shuffle_up(mask, value, n, width),
                Route::Down => wave::shuffle_down(mask, value, n, width),
                Route::Xor => wave::shuffle_xor(mask, value, n, width),
                Route::RotateUp => wave::rotate_up(mask, value, n, width),
                Route::RotateDown => wave::rotate_down(mask, value, n, width),
            }),
            Broadcast(_) => to_bits(wave::broadcast(mask, value)),
            MatchAny(_) => wave::match_any(mask, value).bits(),
            MatchAll(_) => wave::match_all(mask, value).bits(),
            Ballot => wave::ballot(mask, is_set).bits(),
            Any => wave::any(mask, is_set).into(),
            All => wave::all(mask, is_set).into(),
            FirstLaneId => wave::first_lane(mask).map_or(u64::MAX, u64::from),
            IsFirstInLane => wave::is_first_lane(mask).into(),
            LaneRank => mask.rank().into(),
            LaneIn => mask.contains(grid::lane_id()).into(),
            Fold(span, op, ty) => with_operator!(op, ty, fold(call.team, span, lane)),
            _ => unreachable!("{call:?} is not a basic function of a wave or a block"),
        }
    }
}

/// Draws the arguments of `blocks`, whose roles and masks are set, and launches them.
fn assert_results(rng: &mut Rng, call: Call, machine: Machine, mut blocks: Vec<Vec<Lane>>) {
    let threads = blocks[0].len();
    for block in &mut blocks {
        cases::set_amounts(rng, call, machine.wave_size, threads as u32, block);
        values::fill(rng, call, &call.record(0), Floats::Awkward, block);
    }
    let mut results = vec![0; blocks.len() * threads];
    let buffer = Buffer::new(&mut results);
    let launch = Launch::new(blocks.len() as u32, threads as u32).wave_size(machine.wave_size);
    let outcome = launch.run(|| {
        let lane = &blocks[grid::block_id().x as usize][grid::thread_id().x as usize];
        match (lane.role, call.value_type().map(Type::bits)) {
            (Role::Calls, Some(32)) => {
                buffer.write(grid::global_id().x, by_size::<u32>(call, lane))
            }
            (Role::Calls, _) => buffer.write(grid::global_id().x, by_size::<u64>(call, lane)),
            (Role::Skips, _) => thread::suspend(),
            (Role::Exits, _) => {}
        }
    });
    outcome.unwrap_or_else(|error| panic!("{call:?}: {error}"));
    let expected = blocks
        .iter()
        .flat_map(|block| model::results(call, machine, block).swap_remove(0));
    for (index, (expected, bits)) in expected.zip(results).enumerate() {
        let (case, thread) = (index / threads, index % threads);
        assert!(
            expected.allows(bits),
            "{call:?} on {machine:?}, case {case}, thread {thread}: {bits:#x}, not {expected}"
        );
    }
}

/// The launch has NVIDIA's rules in both wave sizes.
fn machine(wave_size: u32) -> Machine {
    Machine {
        vendor: Vendor::Nvidia,
        wave_size,
    }
}

#[test]
fn wave_functions_match_the_model() {
    let rng = &mut Rng::with_seed(1);
    for call in Call::basic(Team::Wave) {
        let any = if call.takes_only_a_mask() {
            Callers::AnyMasks
        } else {
            Callers::Groups
        };
        for (lanes, launched, callers) in [
            (32, 32, any),
            (64, 64, any),
            (32, 21, Callers::AllOnes),
            (64, 45, Callers::OneGroup),
        ] {
            let draw =
                |shape| callers.wave(rng, machine(lanes), shape, Arrival::at_start(launched));
            let waves = (0..SHAPES).map(draw).collect();
            assert_results(rng, call, machine(lanes), waves);
        }
    }
}

#[test]
fn block_functions_match_the_model() {
    let rng = &mut Rng::with_seed(1);
    for call in Call::basic(Team::Block) {
        for (lanes, threads) in [(32, 1), (64, 180), (32, 180), (32, 300), (64, 1024)] {
            assert_results(
                rng,
                call,
                machine(lanes),
                vec![vec![Lane::default(); threads]; 2],
            );
        }
    }
}
