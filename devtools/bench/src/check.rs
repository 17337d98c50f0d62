//! Random inputs, and results against the scalar model.

use fastrand::Rng;
use gpuintrin_c_tests::api::{Function, Type};
use gpuintrin_c_tests::model::{self, Expected, Lane, Machine, Role};
use gpuintrin_c_tests::values;

/// What outputs hold before a kernel runs, so that one that is not written shows.
pub const POISON: u32 = 0xDEAD_BEEF;

/// The bits of `count` random values. Up to 1,024 of the floats add up exactly in any order, and
/// none is a NaN or a zero, so that no peer is called wrong for its rounding or its corner cases.
pub fn inputs(rng: &mut Rng, ty: Type, count: usize) -> Vec<u64> {
    if !ty.is_float() {
        return values::of_type(rng, ty, count);
    }
    let limit = 1_i64 << if ty == Type::F32 { 11 } else { 40 };
    (0..count)
        .map(|_| ty.encode(rng.i64(-limit..limit) as f64 + 0.5))
        .collect()
}

/// A lane that passes `mask` if the mask names it, and else stays away.
pub fn lane(id: usize, mask: u64, value: u64) -> Lane {
    let named = mask >> id & 1 == 1;
    Lane {
        role: if named { Role::Calls } else { Role::Exits },
        mask,
        value,
        n: 0,
        width: 0,
    }
}

/// What `lanes`, wave after wave, must get from `function`.
pub fn expected(function: Function, machine: Machine, lanes: &[Lane]) -> Vec<Expected> {
    lanes
        .chunks(machine.wave_size as usize)
        .flat_map(|wave| model::wave_results(function, machine, wave))
        .collect()
}

/// Describes the first wrong output, if there is one. The outputs may repeat `expected`.
pub fn mismatch(expected: &[Expected], outputs: &[u64]) -> Option<String> {
    let first = &outputs[..expected.len().min(outputs.len())];
    // A repeat of the first period needs no second look, which is what keeps a full GPU quick.
    let periods = outputs.chunks(expected.len()).enumerate();
    periods
        .filter(|&(index, period)| index == 0 || period != first)
        .find_map(|(index, period)| {
            let place = (expected.iter().zip(period)).position(|(want, &got)| !want.allows(got))?;
            let thread = index * expected.len() + place;
            let (got, want) = (period[place], expected[place]);
            Some(format!("thread {thread} got {got:#x}, not {want}"))
        })
}

#[test]
fn a_wrong_or_unwritten_output_is_found_in_any_period() {
    use gpuintrin_c_tests::api::{Op, Span};
    let machine = Machine {
        vendor: gpuintrin_harness::Vendor::Nvidia,
        wave_size: 4,
    };
    let lanes = [0, 1, 2, 3].map(|id| lane(id, 0b1101, 1 << id));
    let scan = Function::Fold(Span::Prefix, Op::Add, Type::U32);
    let expected = expected(scan, machine, &lanes);
    let right = [1, POISON.into(), 5, 13].repeat(3);
    assert_eq!(mismatch(&expected, &right), None);
    for (thread, message) in [
        (2, "thread 2 got 0xdeadbeef, not 0x5"),
        (11, "thread 11 got 0xdeadbeef, not 0xd"),
    ] {
        let mut outputs = right.clone();
        outputs[thread] = POISON.into();
        assert_eq!(mismatch(&expected, &outputs).as_deref(), Some(message));
    }
}
