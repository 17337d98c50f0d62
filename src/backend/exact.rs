//! The float operations that IEEE 754 fixes to the bit, and that `core` lacks.

use crate::types::Real;

macro_rules! operations {
    ($($name:ident($($operand:ident),*): $llvm:literal, $single:ident, $double:ident;)*) => {
        pub(crate) trait Exact: Real {
            $(fn $name(self $(, $operand: Self)*) -> Self;)*
        }
        impl Exact for f32 {
            $(operations!(f32, $name($($operand),*), $llvm, $single);)*
        }
        impl Exact for f64 {
            $(operations!(f64, $name($($operand),*), $llvm, $double);)*
        }
    };
    ($float:ident, $name:ident($($operand:ident),*), $llvm:literal, $libm:ident) => {
        #[inline(always)]
        fn $name(self $(, $operand: Self)*) -> Self {
            #[cfg(gpu)]
            intrinsics! {
                #[link_name = concat!("llvm.", $llvm, ".", stringify!($float))]
                safe fn $libm(value: $float $(, $operand: $float)*) -> $float;
            }
            #[cfg(not(gpu))]
            use libm::$libm;
            $libm(self $(, $operand)*)
        }
    };
}

operations! {
    fma(factor, addend): "fma", fmaf, fma;
    square_root(): "sqrt", sqrtf, sqrt;
    downward(): "floor", floorf, floor;
    upward(): "ceil", ceilf, ceil;
    toward_zero(): "trunc", truncf, trunc;
    nearest_even(): "roundeven", roundevenf, roundeven;
}
