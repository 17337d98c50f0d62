//! Tables of `core`'s operations, each of which every device must compute as the CPU does.

pub mod atomics;
mod bits;
mod carries;
mod floats;
mod integers;
pub mod orderings;

pub use bits::Outcome;
use gpuintrin::grid;

/// The bits of an operation's operands. A narrower type takes the low ones.
pub type Operands = [u128; 3];

/// What the bits of a table's operands stand for.
#[derive(Clone, Copy)]
pub enum Operand {
    Integer { bits: u32 },
    F32,
    F64,
}

/// Operations on one type.
pub struct Table {
    /// The kernel's name. It takes a slice of [`Operands`], and a buffer with a row of [`Outcome`]s for each operation.
    pub kernel: &'static str,
    pub operand: Operand,
    /// The source text of each operation.
    pub operations: &'static [&'static str],
    pub evaluate: fn(operation: u32, Operands) -> Outcome,
}

pub fn tables() -> impl Iterator<Item = &'static Table> {
    let of_integers = integers::TABLES.iter().chain(carries::TABLES);
    of_integers.chain(floats::TABLES).chain(atomics::TABLES)
}

/// Returns this thread's operation and case. With the feature `uniform` a whole block shares one case, which tests the
/// scalar instructions that AMDGPU uses for uniform values.
#[inline(always)]
fn task() -> (u32, usize) {
    let case = match cfg!(feature = "uniform") {
        true => grid::block_id().x.into(),
        false => grid::global_id().x,
    };
    (grid::block_id().y, case as usize)
}

/// Makes a [`Table`] and its kernel. The statements in braces run before each operation.
macro_rules! table {
    ($kernel:ident, $operand:expr, |$operands:pat_param| { $($prelude:tt)* } $($operation:expr,)*) => {{
        #[inline(always)]
        fn evaluate(wanted: u32, $operands: $crate::operations::Operands) -> $crate::operations::Outcome {
            $($prelude)*
            let mut numbers = 0..;
            $(if numbers.next() == Some(wanted) {
                return $crate::operations::bits::ToOutcome::outcome($operation);
            })*
            unreachable!()
        }

        gpuintrin::kernel! {
            #[allow(dead_code, reason = "the CPU calls `evaluate`")]
            fn $kernel(cases: &[$crate::operations::Operands], outcomes: gpuintrin::Buffer<$crate::operations::Outcome>) {
                let (operation, case) = $crate::operations::task();
                let outcome = evaluate(operation, cases[case]);
                outcomes.write(operation as usize * cases.len() + case, outcome);
            }
        }

        $crate::operations::Table {
            kernel: stringify!($kernel),
            operand: $operand,
            operations: &[$(stringify!($operation)),*],
            evaluate,
        }
    }};
}
use table;
