//! The ordinary code that takes a result: an operation in C, beside what it computes.

use super::Source::{self, Constant, Memory, Uniform};
use gpuintrin_model::Type;

#[derive(Clone, Copy, Debug)]
struct Operation {
    /// A C expression in `a`, `b` and `c`, or in the first of them.
    text: &'static str,
    apply: fn([u64; 3]) -> u64,
}

/// A number that travels as its bits, zero-extended.
trait Bits {
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! bits {
    ($($ty:ty: $of:expr, $bits:expr;)*) => {$(
        impl Bits for $ty {
            fn of(bits: u64) -> Self {
                $of(bits)
            }
            fn bits(self) -> u64 {
                $bits(self)
            }
        }
    )*};
}

bits! {
    u32: |bits| bits as u32, u64::from;
    u64: u64::from, u64::from;
    f32: |bits| f32::from_bits(bits as u32), |x| u64::from(f32::to_bits(x));
    f64: f64::from_bits, f64::to_bits;
}

/// The same table for each of the types.
macro_rules! operations {
    ([$($ty:ty),*], $operands:pat, $table:tt) => { [$(operations!(@of $ty, $operands, $table)),*] };
    (@of $ty:ty, $operands:pat, { $($text:literal => $value:expr,)* }) => {
        &[$(Operation {
            text: $text,
            #[allow(unused_variables, clippy::unnecessary_cast)]
            apply: |operands| {
                let $operands = operands.map(<$ty as Bits>::of);
                Bits::bits($value)
            },
        }),*]
    };
}

const OF_INTEGERS: [&[Operation]; 2] = operations!([u32, u64], [a, b, c], {
    "a + b" => a.wrapping_add(b),
    "a - b" => a.wrapping_sub(b),
    "a * b" => a.wrapping_mul(b),
    "a * b + c" => a.wrapping_mul(b).wrapping_add(c),
    "a << b % BITS" => a.wrapping_shl(b as u32),
    "a >> b % BITS" => a.wrapping_shr(b as u32),
    "SIGNED(a) >> b % BITS" => a.cast_signed().wrapping_shr(b as u32).cast_unsigned(),
    "a < b ? a : b" => a.min(b),
    "SIGNED(a) > SIGNED(b) ? a : b" => a.cast_signed().max(b.cast_signed()).cast_unsigned(),
    "a & b" => a & b,
    "a | b" => a | b,
    "a ^ b" => a ^ b,
    "a < b" => u32::from(a < b),
    "a == b" => u32::from(a == b),
    "SIGNED(a) < 0 ? b : c" => if a.cast_signed() < 0 { b } else { c },
    "~a" => !a,
    "__builtin_popcountll(a)" => a.count_ones(),
    "(i32)(int16_t)a" => a as i16 as u32,
    "(f32)SIGNED(a)" => a.cast_signed() as f32,
    "(f64)a" => a as f64,
});

/// Instructions that mix widths.
const OF_U32: [&[Operation]; 1] = operations!([u32], [a, b, c], {
    "(u64)a * b" => u64::from(a) * u64::from(b),
    "(u64)a << b % 64" => u64::from(a).wrapping_shl(b),
    "(u32)(uint16_t)(a - b)" => a.wrapping_sub(b) & 0xffff,
    "(i64)(i32)a" => a as i32 as u64,
});

const OF_FLOATS: [&[Operation]; 2] = operations!([f32, f64], [a, b, c], {
    "a + b" => a + b,
    "a - b" => a - b,
    "a * b" => a * b,
    "MATH(fma, a, b, c)" => a.mul_add(b, c),
    "MATH(fmin, a, b)" => a.min(b),
    "MATH(fmax, a, b)" => a.max(b),
    "MATH(copysign, a, b)" => a.copysign(b),
    "a < b" => u32::from(a < b),
    "a < 0 ? b : c" => if a < 0.0 { b } else { c },
    "-a" => -a,
    "MATH(floor, a)" => a.floor(),
    "(i32)a" => a as i32 as u32,
    "(f32)a" => a as f32,
    "(f64)a" => a as f64,
});

/// An operation, and the place among its operands that a result takes.
#[derive(Clone, Copy, Debug)]
pub struct Consumer {
    ty: Type,
    operation: Operation,
    place: usize,
    /// The other operands, in order.
    pub operands: [Source; 2],
}

impl Consumer {
    /// The result goes straight to memory.
    pub fn store(ty: Type) -> Self {
        let operation = Operation {
            text: "a",
            apply: |[a, ..]| a,
        };
        Self::first_of(ty, operation)
    }

    /// A sum, which every kind of move and copy can be folded into.
    pub fn add(ty: Type) -> Self {
        Self::first_of(ty, operations(ty)[0])
    }

    fn first_of(ty: Type, operation: Operation) -> Self {
        Self {
            ty,
            operation,
            place: 0,
            operands: [Memory; 2],
        }
    }

    /// Every place in every operation, beside a vector, a scalar, an inline constant and a literal.
    pub fn all(ty: Type) -> Vec<Self> {
        let [inline, literal] = match ty.is_float() {
            true => [2.0, -77.25].map(|value| ty.encode(value)),
            false => [5, 0x1234_5677],
        }
        .map(Constant);
        let binary = [Memory, Uniform, inline, literal].map(|other| [other, Memory]);
        let ternary = [
            [Memory; 2],
            [Memory, inline],
            [Uniform, Memory],
            [literal, Uniform],
        ];
        let mut all = Vec::new();
        for operation in operations(ty) {
            let mut words = operation.text.split(|c: char| !c.is_alphanumeric());
            let (arity, others): (_, &[_]) = if words.clone().any(|word| word == "c") {
                (3, &ternary)
            } else if words.any(|word| word == "b") {
                (2, &binary)
            } else {
                (1, &[[Memory; 2]])
            };
            for place in 0..arity {
                all.extend(others.iter().map(|&operands| Self {
                    ty,
                    operation,
                    place,
                    operands,
                }));
            }
        }
        all
    }

    /// Whether AMDGPU has the operation with its operands swapped, where DPP moves the wrong one.
    pub fn has_rev_opcode(&self) -> bool {
        let has = |operator| self.operation.text.contains(operator);
        has(" - ") || has("<<") || has(">>")
    }

    /// A C expression that takes the result as `last`.
    pub fn text(&self) -> String {
        let ty = self.ty;
        let others = [0, 1].map(|index| {
            let bits = self.operands[index].text(&format!("OTHERS + {index}"));
            format!("as_{ty}({bits})")
        });
        let [a, b, c] = self.arrange("last".into(), others);
        format!("OPERATION({ty}, {a}, {b}, {c}, {})", self.operation.text)
    }

    pub fn apply(&self, result: u64, others: [u64; 2]) -> u64 {
        (self.operation.apply)(self.arrange(result, others))
    }

    fn arrange<T>(&self, result: T, [first, second]: [T; 2]) -> [T; 3] {
        let mut operands = [result, first, second];
        operands[..=self.place].rotate_left(1);
        operands
    }
}

fn operations(ty: Type) -> Vec<Operation> {
    match ty {
        Type::U32 | Type::I32 => [OF_INTEGERS[0], OF_U32[0]].concat(),
        Type::U64 | Type::I64 => OF_INTEGERS[1].into(),
        Type::F32 => OF_FLOATS[0].into(),
        Type::F64 => OF_FLOATS[1].into(),
    }
}
