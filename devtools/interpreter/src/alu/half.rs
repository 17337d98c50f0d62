//! Conversions to and from 16-bit floats, and the instructions that LLVM folds them into.

use super::function::{Function, Type, Value, op};

const INFINITY: u16 = 0x7c00;
const FRACTION: u16 = 0x3ff;

/// The bits of an `f16`.
#[derive(Clone, Copy)]
pub struct Half(u16);

impl Value for Half {
    const TYPE: Type = Type::F16;
    fn from_bits(bits: u64) -> Self {
        Self(bits as u16)
    }
    fn to_bits(self) -> u64 {
        self.0.into()
    }
}

impl Half {
    pub fn round_from(value: f32) -> Self {
        let bits = value.to_bits();
        let exponent = (i32::from((bits >> 23) as u8) - 127).max(-14);
        let magnitude = if value.is_nan() {
            INFINITY | 0x200 | (bits >> 13) as u16 & FRACTION
        } else if exponent > 15 {
            INFINITY
        } else {
            // The leading 1, or a carry out of it, adds to the exponent.
            let steps = libm::ldexpf(value.abs(), 10 - exponent).round_ties_even();
            (((exponent + 14) as u16) << 10) + steps as u16
        };
        Self((bits >> 16) as u16 & 0x8000 | magnitude)
    }

    pub fn widen(self) -> f32 {
        let fraction = self.0 & FRACTION;
        let magnitude = match i32::from(self.0 >> 10 & 31) {
            0 => libm::ldexpf(fraction.into(), -24),
            31 if fraction == 0 => f32::INFINITY,
            31 => f32::from_bits(0x7fc0_0000 | u32::from(fraction) << 13),
            exponent => libm::ldexpf((fraction + 1024).into(), exponent - 25),
        };
        f32::from_bits(u32::from(self.0 & 0x8000) << 16 | magnitude.to_bits())
    }
}

fn to_bf16(value: f32) -> u16 {
    match value.to_bits() {
        bits if value.is_nan() => (bits >> 16) as u16 | 0x40,
        bits => ((bits + 0x7fff + (bits >> 16 & 1)) >> 16) as u16,
    }
}

fn pack(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// `name` is a mnemonic without its `s_` or `v_`.
pub fn lookup(name: &str) -> Option<Function> {
    Some(match name {
        "cvt_f32_f16" => op(Half::widen),
        "cvt_hi_f32_f16" => op(|a: u32| Half((a >> 16) as u16).widen()),
        "cvt_f16_f32" => op(Half::round_from),
        "cvt_pk_f16_f32" => op(|a: f32, b: f32| pack(Half::round_from(a).0, Half::round_from(b).0)),
        "pack_b32_f16" => op(|a: Half, b: Half| pack(a.0, b.0)),
        "cvt_f32_bf16" => op(|a: u16| f32::from_bits(pack(0, a))),
        "cvt_pk_bf16_f32" => op(|a: f32, b: f32| pack(to_bf16(a), to_bf16(b))),
        _ => return None,
    })
}

/// A fused multiply-add in `f32`, whose `op_sel_hi` modifier says which sources are `f16`.
pub fn mixed(name: &str, is_half: &[bool]) -> Option<Function> {
    let is_half = [0, 1, 2].map(|index| is_half.get(index) == Some(&true));
    let fma = move |a: u32, b: u32, c: u32| {
        let read = |index: usize, bits: u32| match is_half[index] {
            true => Half(bits as u16).widen(),
            false => f32::from_bits(bits),
        };
        read(0, a).mul_add(read(1, b), read(2, c))
    };
    let mut function = match name {
        "fma_mix_f32" => op(fma),
        "fma_mixlo_f16" | "fma_mixhi_f16" => {
            op(move |a: u32, b: u32, c: u32| Half::round_from(fma(a, b, c)))
        }
        _ => return None,
    };
    let kinds = is_half.map(|it| if it { Type::F16 } else { Type::F32 });
    function.sources = kinds.into();
    Some(function)
}

#[test]
fn every_f16_comes_back_and_ties_go_to_even() {
    let known = [(0x3c00, 1.0), (0xfbff, -65504.0), (1, 0.5_f32.powi(24))];
    assert!(known.iter().all(|&(bits, it)| Half(bits).widen() == it));
    for bits in 0..INFINITY {
        let (own, next) = (Half(bits).widen(), Half(bits + 1).widen().min(65536.0));
        let tie = own.midpoint(next);
        let rounded = [-own, tie.next_down(), tie, tie.next_up()].map(|it| Half::round_from(it).0);
        assert_eq!(rounded, [bits | 0x8000, bits, bits + bits % 2, bits + 1]);
    }
}
