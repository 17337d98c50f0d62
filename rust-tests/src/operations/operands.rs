//! The operands of the tables: every pair of edge values, and seeded random ones.

use fastrand::Rng;
use gpuintrin_model::values::pick;
use gpuintrin_test_kernels::operations::atomics::THREADS;
use gpuintrin_test_kernels::operations::{Operand, Operands};

const RANDOM_CASES: usize = 512;

/// The number of cases is a multiple of the block size.
pub(super) fn cases(operand: Operand, seed: u64) -> Vec<Operands> {
    let (mut rng, edges) = (Rng::with_seed(seed), edges(operand));
    let mut cases = Vec::new();
    for &a in &edges {
        cases.extend(edges.iter().map(|&b| [a, b, pick(&mut rng, &edges)]));
    }
    let count = (cases.len() + RANDOM_CASES).next_multiple_of(THREADS);
    cases.resize_with(count, || [(); 3].map(|()| random(operand, &mut rng)));
    cases
}

fn edges(operand: Operand) -> Vec<u128> {
    macro_rules! floats {
        ($float:ident) => {{
            let (normal, infinity) = ($float::MIN_POSITIVE, $float::INFINITY);
            let [least, signalling] = [1, infinity.to_bits() + 1].map($float::from_bits);
            let mut all = vec![0.0, 0.5, 1.0, 3.0, 1e10, $float::MAX, infinity, least];
            all.extend(all.clone().iter().map(|it| -it));
            let (one, nan) = ($float::from(1_u8), $float::NAN);
            all.extend([0.1, one.next_down(), one.next_up(), 255.5, -128.5]);
            all.extend([normal, normal.next_down(), nan, -nan, signalling]);
            // Where the integer types end.
            let limits = [15, 31, 32, 63, 64, 127].map(|power| $float::powi(2.0, power));
            all.extend(limits);
            all.extend([-limits[1], -limits[3], -limits[5], limits[3].next_down()]);
            all.iter().map(|it| it.to_bits().into()).collect()
        }};
    }
    match operand {
        Operand::F32 => floats!(f32),
        Operand::F64 => floats!(f64),
        Operand::Integer { bits } => {
            let (width, half, top) = (bits.into(), 1_u128 << (bits / 2), 1_u128 << (bits - 1));
            let small = [0, 1, 2, 3, 10, width - 1, width, half - 1, half, half + 1];
            let large = [top - 1, top, top + 1, !0, !1, half.wrapping_neg()];
            // Halfway between two floats of each type, and just above.
            let ties = [25, 54].map(|digits| top >> 1 | top >> digits);
            [&small[..], &large, &ties, &ties.map(|tie| tie + 1)].concat()
        }
    }
}

fn random(operand: Operand, rng: &mut Rng) -> u128 {
    let bits = rng.u128(..);
    // Half of the floats are close enough to 1 for sums and casts to be of interest.
    let moderate = (rng.f64() - 0.5) * 2_f64.powi(rng.i32(-4..8) * rng.i32(1..20));
    match operand {
        Operand::F32 if rng.bool() => (moderate as f32).to_bits().into(),
        Operand::F64 if rng.bool() => moderate.to_bits().into(),
        Operand::Integer { bits: width } if rng.bool() => {
            (bits as i128 >> (128 - rng.u32(1..=width))) as u128
        }
        _ => bits,
    }
}
