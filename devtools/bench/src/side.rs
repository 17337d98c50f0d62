//! The implementations of `<gpuintrin.h>` that are compared.

use crate::sources;
use gpuintrin_c_tests::api::{Function, Op, Route, Span, Type};
use gpuintrin_harness::{Compile, Header, Target};
use std::path::Path;

pub const OURS: &str = "ours";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Clang22,
    Clang23,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Ours, Self::Clang22, Self::Clang23];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Ours => OURS,
            Self::Clang22 => "clang-22",
            Self::Clang23 => "clang-23",
        }
    }

    /// This side's C name for `function`, if it has one.
    pub fn c_name(self, function: Function) -> Option<String> {
        use Function::{Fold, Shuffle};
        let name = match (self, function) {
            (Self::Ours, _) => function.export().name,
            (_, Fold(Span::Exclusive, ..) | Fold(_, _, Type::I32 | Type::I64)) => return None,
            (_, Shuffle(route, _)) if route != Route::Idx => return None,
            (Self::Clang22, Fold(Span::Whole, Op::Add, ty)) => format!("lane_sum_{ty}"),
            (Self::Clang22, Fold(Span::Prefix, Op::Add, ty)) => format!("lane_scan_{ty}"),
            (Self::Clang22, Fold(..)) => return None,
            _ => function.export().name,
        };
        Some(format!("__gpu_{name}"))
    }

    /// Each header is compiled by its own clang, and ours by clang 22.
    pub fn compile(self, source: &Path, target: Target) -> Compile {
        let compile = Compile::new(source, target)
            .flag("-I")
            .flag(sources::kernels());
        match self {
            Self::Ours => compile,
            Self::Clang22 => compile.header(Header::Clang),
            Self::Clang23 => compile.header(Header::Clang).clang(23),
        }
    }
}
