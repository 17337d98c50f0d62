//! Short loops written out. Where LLVM leaves one rolled, the array that it indexes goes to the stack.

/// Repeats `$body` with the constant `$index` from 0 to 15.
macro_rules! for_16 {
    ($index:ident => $body:expr) => {
        for_16!($index => $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident => $body:expr, $($value:literal)*) => {
        $({
            const $index: u32 = $value;
            $body
        })*
    };
}
pub(crate) use for_16;
