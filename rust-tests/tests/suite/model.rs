//! Launches on the CPU, on the cases and against the model that test the C API on GPUs.

use fastrand::Rng;
use gpuintrin::cpu::Launch;
use gpuintrin::op::{self, Operator};
use gpuintrin::{Buffer, LaneMask, Number, Width, block, bytemuck, grid, thread, wave};
use gpuintrin_c_tests::api::{BlockFunction, Function, Op, Route, Span, Type};
use gpuintrin_c_tests::cases::{Arrival, Cases, Masks};
use gpuintrin_c_tests::model::{self, Expected, Lane, Machine, Role, Vendor};
use gpuintrin_c_tests::values;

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

fn fold<T: Number, O: Operator<T> + Default>(span: Span, lane: &Lane) -> u64 {
    let (mask, value) = (LaneMask::from_bits(lane.mask), from_bits::<T>(lane.value));
    // SAFETY: the cases keep the mask contract.
    to_bits(unsafe {
        match span {
            Span::Whole => wave::reduce(mask, value, O::default()),
            Span::Prefix => wave::scan(mask, value, O::default()),
            Span::Suffix => wave::suffix_scan(mask, value, O::default()),
            Span::Exclusive => wave::exclusive_sum(mask, value),
        }
    })
}

/// The functions that care only for the size of their type.
fn by_size<T: Number>(function: Function, lane: &Lane) -> u64 {
    let (mask, value) = (LaneMask::from_bits(lane.mask), from_bits::<T>(lane.value));
    let (n, width) = (lane.n, Width::new(lane.width).unwrap_or(Width::WAVE));
    // SAFETY: the cases keep the mask contract.
    unsafe {
        match function {
            Function::Shuffle(route, _) => to_bits(match route {
                Route::Idx => wave::shuffle(mask, value, n, width),
                Route::Up => wave::shuffle_up(mask, value, n, width),
                Route::Down => wave::shuffle_down(mask, value, n, width),
                Route::Xor => wave::shuffle_xor(mask, value, n, width),
                Route::RotateUp => wave::rotate_up(mask, value, n, width),
                Route::RotateDown => wave::rotate_down(mask, value, n, width),
            }),
            Function::ReadFirst(_) => to_bits(wave::broadcast(mask, value)),
            Function::MatchAny(_) => wave::match_any(mask, value).bits(),
            Function::MatchAll(_) => wave::match_all(mask, value).bits(),
            Function::Ballot => wave::ballot(mask, lane.value != 0).bits(),
            Function::Any => wave::any(mask, lane.value != 0).into(),
            Function::All => wave::all(mask, lane.value != 0).into(),
            Function::FirstLaneId => wave::first_lane(mask).map_or(u64::MAX, u64::from),
            Function::IsFirstInLane => wave::is_first_lane(mask).into(),
            Function::LaneRank => mask.rank().into(),
            Function::LaneIn => mask.contains(grid::lane_id()).into(),
            Function::Fold(span, op, ty) => with_operator!(op, ty, fold(span, lane)),
        }
    }
}

fn in_block<T: Number, O: Operator<T> + Default>(function: BlockFunction, bits: u64) -> u64 {
    // SAFETY: every thread calls.
    unsafe {
        match function {
            BlockFunction::Reduce(..) => to_bits(block::reduce(from_bits::<T>(bits), O::default())),
            BlockFunction::ScanAdd(_) => to_bits(block::scan(from_bits::<T>(bits), O::default())),
            BlockFunction::Count => block::sync_count(bits != 0).into(),
            BlockFunction::And => block::sync_all(bits != 0).into(),
            BlockFunction::Or => block::sync_any(bits != 0).into(),
        }
    }
}

/// Runs one block for each row of `expected`, and checks what `kernel(block, thread)` returns.
fn assert_results(
    what: &str,
    wave_size: u32,
    expected: &[Vec<Expected>],
    kernel: impl Fn(usize, usize) -> u64,
) {
    let threads = expected[0].len();
    let mut results = vec![0; expected.len() * threads];
    let buffer = Buffer::new(&mut results);
    let launch = Launch::new(expected.len() as u32, threads as u32).wave_size(wave_size);
    let outcome = launch.run(|| {
        let (block, thread) = (grid::block_id().x, grid::thread_id().x);
        buffer.write(grid::global_id().x, kernel(block as usize, thread as usize));
    });
    outcome.unwrap_or_else(|error| panic!("{what}: {error}"));
    for (index, (expected, bits)) in expected.iter().flatten().zip(results).enumerate() {
        let (case, thread) = (index / threads, index % threads);
        assert!(
            expected.allows(bits),
            "{what} in waves of {wave_size}, case {case}, thread {thread}: {bits:#x}, not {expected}"
        );
    }
}

#[test]
fn wave_functions_match_the_model() {
    let mut rng = Rng::with_seed(1);
    let shapes = [
        (32, 32, Masks::Any),
        (64, 64, Masks::Any),
        (32, 21, Masks::AllOnes),
        (64, 45, Masks::Callers),
    ];
    for function in Function::all() {
        for (wave_size, launched, masks) in shapes {
            let vendor = Vendor::Nvidia;
            let machine = Machine { vendor, wave_size };
            let cases = Cases {
                machine,
                function,
                masks,
            };
            let draw = |index| cases.wave(&mut rng, index, Arrival::at_start(launched));
            let waves: Vec<_> = (0..14).map(draw).collect();
            let model = |wave: &Vec<_>| model::wave_results(function, machine, wave);
            let expected: Vec<_> = waves.iter().map(model).collect();
            assert_results(
                &format!("{function:?}"),
                wave_size,
                &expected,
                |case, id| {
                    let lane = &waves[case][id];
                    match (lane.role, function.value_type().map(Type::bits)) {
                        (Role::Calls, Some(32)) => return by_size::<u32>(function, lane),
                        (Role::Calls, _) => return by_size::<u64>(function, lane),
                        (Role::Skips, _) => thread::suspend(),
                        (Role::Exits, _) => {}
                    }
                    0
                },
            );
        }
    }
}

#[test]
fn block_functions_match_the_model() {
    let mut rng = Rng::with_seed(1);
    for function in BlockFunction::all() {
        let (op, ty) = match function {
            BlockFunction::Reduce(op, ty) => (op, ty),
            _ => (Op::Add, function.value_type().unwrap_or(Type::U32)),
        };
        for (wave_size, threads) in [(32, 1), (64, 180), (32, 180), (32, 300), (64, 1024)] {
            let blocks = [(); 2].map(|()| values::for_block(&mut rng, function, threads));
            let expected = blocks
                .each_ref()
                .map(|it| model::block_results(function, it));
            assert_results(&function.name(), wave_size, &expected, |case, id| {
                with_operator!(op, ty, in_block(function, blocks[case][id]))
            });
        }
    }
}
