//! Float arithmetic, and the casts from floats.

use super::{Operand, Table, table};

/// Passes `value` through memory, so that LLVM cannot do a sign change next to `to_bits` as an integer operation.
#[inline(always)]
fn stored<F: Copy>(value: F) -> F {
    let mut slot = value;
    // SAFETY: the slot is a local variable.
    unsafe {
        (&raw mut slot).write_volatile(value);
        (&raw const slot).read_volatile()
    }
}

macro_rules! float {
    ($kernel:ident, $type:ident, $operand:ident) => {
        table! {
            $kernel, Operand::$operand, |[a, b, c]| {
                let [a, b, c] = [a, b, c].map(|bits| $type::from_bits(bits as _));
                // Rust does not specify which of two zeros `min` and `max` return.
                let either_zero = |x: $type| if x == 0.0 { 0.0 } else { x };
                let least = |x: $type, y| if x < y { x } else { y };
                let greatest = |x: $type, y| if x > y { x } else { y };
            }
            a + b, a - b, a * b, a / b, a % b, a.recip(), a / 3.0, a / 4.0, a % 3.0, a % 1.0, 1.0 % a,
            // Fusing these into a multiply-add would round only once, and change the result.
            a * b + c, a * b - c, c - a * b, a * b - a * b, a + b + c, a / b * c,
            a + 0.0, a * 0.0, 0.0 - a, (0.0 - a) * b, -a * b.abs(),
            (-a).to_bits(), a.abs().to_bits(), a.copysign(b).to_bits(), a.signum(),
            stored(-stored(a)).to_bits(), stored(stored(a).abs()).to_bits(),
            stored(-stored(a).abs()).to_bits(), stored(stored(a).copysign(stored(b))).to_bits(),
            // Storing the low bits of a float result, which some versions of ptxas miscompile.
            (!(a + b).is_nan()).then(|| stored((a + b).to_bits() as u8)),
            (!(a * b).is_nan()).then(|| stored((a * b).to_bits() as u16)),
            (!(a - b).is_nan()).then(|| stored(u64::from((a - b).to_bits()) as u32)),
            (if c < 0.0 { a } else { -b }).to_bits(),
            a == b, a != b, a < b, a <= b, a > b, a >= b, a.partial_cmp(&b), a.total_cmp(&b),
            either_zero(a.min(b)), either_zero(a.max(b)),
            either_zero(a.min(b).min(c)), either_zero(a.max(b).max(c)),
            either_zero(a.max(b).min(c)), either_zero(a.min(b).max(c)),
            either_zero(a.max(0.0).min(1.0)), either_zero(a.min(1.0).max(0.0)),
            a.max(2.0).min(4.0), a.min(4.0).max(2.0),
            least(a, b), greatest(a, b), least(a, 0.0), greatest(a, -0.0), least(2.0, a),
            stored(least(stored(a), 0.0)), stored(greatest(stored(a), -0.0)),
            greatest(least(a, 1.0), 0.0), least(greatest(a, 0.0), 1.0), least(1.0, greatest(0.0, a)),
            greatest(least(a, 4.0), 2.0), least(greatest(2.0, a), 4.0),
            either_zero(greatest(0.0, a).min(1.0)), either_zero((a * b).min(1.0).max(0.0)),
            either_zero((a + b).max(0.0).min(1.0)), (a * b).clamp(0.0, 1.0), a.min(1.0).max(-1.0),
            if a < 0.0 { -a } else { a }, a * b * 2.0, (a + b) * 0.5, a * 4.0 * b, -(a - b), -(a * b),
            if a < 1.0 { 1.0 } else { a },
            (b <= c).then(|| a.clamp(b, c)), a.clamp(0.0, 1.0), a.clamp(2.0, 4.0),
            a.midpoint(b), a.to_degrees(), a.to_radians(), a.next_up(), a.next_down(),
            a.classify(), a.is_nan(), a.is_finite(), a.is_infinite(), a.is_normal(),
            a.is_subnormal(), a.is_sign_negative(),
            a as u8, a as u16, a as u32, a as u64, a as u128,
            a as i8, a as i16, a as i32, a as i64, a as i128, a as f32, a as f64,
            a as i32 as $type, a as u8 as $type, a as u64 as $type,
        }
    };
}

pub(crate) const TABLES: &[Table] = &[float!(of_f32, f32, F32), float!(of_f64, f64, F64)];
