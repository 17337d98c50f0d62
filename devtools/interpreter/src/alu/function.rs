//! Turns a closure into an ALU operation. Its parameter and result types describe the operands.

use std::sync::Arc;

use crate::wave::{Lanes, lanes_of};

pub const MAX_SOURCES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    B16,
    B32,
    B64,
    I64,
    F16,
    F32,
    F64,
    /// The lane's bit of a mask, or SCC.
    Flag,
    /// Not an operand: the lane's own number.
    Lane,
    /// Not an operand: the MODE register.
    Mode,
}

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Self::B16 | Self::F16 => 16,
            Self::B64 | Self::I64 | Self::F64 => 64,
            _ => 32,
        }
    }
}

pub trait Value: Copy + Send + Sync + 'static {
    const TYPE: Type;
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

#[derive(Clone, Copy)]
pub struct Lane(pub u32);

#[derive(Clone, Copy)]
pub struct Mode(pub u32);

impl Mode {
    pub fn ieee(self) -> bool {
        self.0 >> 9 & 1 != 0
    }

    pub fn flushes_inputs(self, kind: Type) -> bool {
        self.flushes(kind, 0)
    }

    pub fn flushes_results(self, kind: Type) -> bool {
        self.flushes(kind, 1)
    }

    fn flushes(self, kind: Type, bit: u32) -> bool {
        match kind {
            Type::F32 => self.0 >> (4 + bit) & 1 == 0,
            Type::F64 => self.0 >> (6 + bit) & 1 == 0,
            _ => false,
        }
    }
}

macro_rules! values {
    ($($rust:ty: $kind:ident, $from:expr, $to:expr;)*) => {$(
        impl Value for $rust {
            const TYPE: Type = Type::$kind;
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }
            fn to_bits(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

values! {
    u16: B16, |bits| bits as u16, u64::from;
    i16: B16, |bits| bits as i16, |value| u64::from(value as u16);
    u32: B32, |bits| bits as u32, u64::from;
    i32: B32, |bits| bits as i32, |value| u64::from(value as u32);
    u64: B64, u64::from, u64::from;
    i64: I64, u64::cast_signed, i64::cast_unsigned;
    f32: F32, |bits| f32::from_bits(bits as u32), |value| u64::from(f32::to_bits(value));
    f64: F64, f64::from_bits, f64::to_bits;
    bool: Flag, |bits| bits & 1 != 0, u64::from;
    Lane: Lane, |bits| Lane(bits as u32), |Lane(lane)| u64::from(lane);
    Mode: Mode, |bits| Mode(bits as u32), |Mode(mode)| u64::from(mode);
}

/// A value, a flag (`bool`), or both.
pub trait Outcome {
    const VALUE: Option<Type>;
    const HAS_FLAG: bool;
    fn split(self) -> (u64, bool);
}

impl<T: Value> Outcome for T {
    const VALUE: Option<Type> = if Self::HAS_FLAG { None } else { Some(T::TYPE) };
    const HAS_FLAG: bool = matches!(T::TYPE, Type::Flag);
    fn split(self) -> (u64, bool) {
        (self.to_bits(), Self::HAS_FLAG && self.to_bits() != 0)
    }
}

impl<T: Value> Outcome for (T, bool) {
    const VALUE: Option<Type> = Some(T::TYPE);
    const HAS_FLAG: bool = true;
    fn split(self) -> (u64, bool) {
        (self.0.to_bits(), self.1)
    }
}

/// Computes the lanes in a mask, and returns their flags.
type Apply = dyn Fn(&[Lanes; MAX_SOURCES], u64, &mut Lanes) -> u64 + Send + Sync;

#[derive(Clone)]
pub struct Function {
    pub sources: Vec<Type>,
    pub result: Option<Type>,
    pub has_flag: bool,
    pub apply: Arc<Apply>,
}

impl Function {
    /// Makes a scalar operation set SCC to whether its result is not zero.
    pub fn flag_nonzero(self) -> Self {
        let inner = self.apply;
        let apply = Arc::new(move |sources: &_, mask, results: &mut Lanes| {
            inner(sources, mask, results);
            u64::from(results[0] != 0)
        });
        Self {
            has_flag: true,
            apply,
            ..self
        }
    }
}

pub trait Closure<Arguments> {
    fn into_function(self) -> Function;
}

macro_rules! closure {
    ($($argument:ident $index:literal),*) => {
        impl<F, R: Outcome, $($argument: Value),*> Closure<($($argument,)*)> for F
        where
            F: Fn($($argument),*) -> R + Send + Sync + 'static,
        {
            fn into_function(self) -> Function {
                let apply = move |sources: &[Lanes; MAX_SOURCES], mask, results: &mut Lanes| {
                    let mut flags = 0;
                    for lane in lanes_of(mask) {
                        let (value, flag) = self($($argument::from_bits(sources[$index][lane])),*).split();
                        results[lane] = value;
                        flags |= u64::from(flag) << lane;
                    }
                    flags
                };
                Function {
                    sources: vec![$($argument::TYPE),*],
                    result: R::VALUE,
                    has_flag: R::HAS_FLAG,
                    apply: Arc::new(apply),
                }
            }
        }
    };
}

closure!(A 0);
closure!(A 0, B 1);
closure!(A 0, B 1, C 2);
closure!(A 0, B 1, C 2, D 3);

/// Parameters beyond the written operands are implicit: a `bool` is VCC or SCC, and a number is
/// the destination's old value.
pub fn op<Arguments>(closure: impl Closure<Arguments>) -> Function {
    closure.into_function()
}
