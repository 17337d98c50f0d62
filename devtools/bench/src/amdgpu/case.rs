//! What is counted: the rows, the columns, and the line of source for each cell.

use crate::side::Side;
use gpuintrin_c_tests::api::{BlockFunction, Function, Route, Span, Type};
use gpuintrin_harness::{AMD_TARGETS, Target};
use std::fmt;

/// The constant distance of the shuffles and rotates that take one.
pub const DISTANCE: u32 = 1;

/// It prints as `gfx942/lane_add_u32/direct` or `gfx942/block_scan_add_f32/256/fixed`.
#[derive(Clone, Copy, PartialEq)]
pub struct Row(pub Target, pub Case);

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Wave(Function, Mask),
    Block {
        function: BlockFunction,
        threads: u32,
        /// Whether our kernel fixes its block size, as rocPRIM's always does.
        fixed: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mask {
    /// `__gpu_lane_mask()`, and what a function without a mask counts as.
    Direct,
    /// A kernel argument that names every lane.
    Runtime,
    /// Each lane loads the mask of its own group.
    Groups,
}

/// One code object for each GPU.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    C(Side),
    /// This library in OpenCL C, where clang lets a kernel fix its block size.
    FixedBlock,
    RocPrim,
}

impl Build {
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [Self::FixedBlock, Self::RocPrim];
        Side::ALL.map(Self::C).into_iter().chain(others)
    }

    pub fn side(self) -> &'static str {
        match self {
            Self::C(side) => side.name(),
            Self::FixedBlock => Side::Ours.name(),
            Self::RocPrim => "rocPRIM",
        }
    }
}

impl Row {
    /// Every case on each tested GPU, in its default wave size.
    pub fn all() -> Vec<Self> {
        let is_default = |target: &Target| target.wave_size == target.family().wave_sizes[0];
        let on = |target| Case::all().into_iter().map(move |case| Self(target, case));
        let targets = AMD_TARGETS.into_iter().filter(is_default);
        targets.flat_map(on).collect()
    }
}

impl Case {
    fn all() -> Vec<Self> {
        use Function::*;
        let counted = |function: &Function| {
            function.result_type().is_some()
                || matches!(function, MatchAny(_) | MatchAll(_) | IsFirstInLane)
        };
        let mut all = Vec::new();
        for mask in [Mask::Direct, Mask::Runtime, Mask::Groups] {
            let functions = Function::all().into_iter().filter(counted);
            all.extend(functions.map(|function| Self::Wave(function, mask)));
        }
        for fixed in [false, true] {
            all.extend(crate::block_cases().map(|(function, threads)| Self::Block {
                function,
                threads,
                fixed,
            }));
        }
        all
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Wave(_, Mask::Direct) => "The running lanes",
            Self::Wave(_, Mask::Runtime) => "A full mask, known at run time",
            Self::Wave(_, Mask::Groups) => "Groups",
            Self::Block { fixed: false, .. } => "Blocks",
            Self::Block { fixed: true, .. } => "Blocks of a fixed size",
        }
    }

    pub fn value_type(self) -> Type {
        let ty = match self {
            Self::Wave(function, _) => function.value_type(),
            Self::Block { function, .. } => function.value_type(),
        };
        ty.unwrap_or(Type::U32)
    }

    /// Whether the result is a lane mask or a truth, which goes to an array of its own.
    pub fn has_wide_result(self) -> bool {
        matches!(self, Self::Wave(function, _) if function.result_type().is_none())
    }

    pub fn kernel(self) -> String {
        self.to_string().replace('/', "_")
    }

    /// `None` if `build` lacks the function, or cannot take such a mask.
    pub fn source_line(self, build: Build) -> Option<String> {
        let (attributes, call) = match (self, build) {
            (Self::Wave(function, mask), Build::C(side)) => {
                (String::new(), c_call(function, side, mask)?)
            }
            (Self::Wave(function, Mask::Direct), Build::RocPrim) => {
                (String::new(), rocprim_call(function)?)
            }
            (Self::Wave(..), _) => return None,
            (
                Self::Block {
                    function,
                    threads,
                    fixed,
                },
                _,
            ) => {
                let ours = format!("__gpu_{}(x)", function.name());
                match build {
                    Build::C(Side::Ours) if !fixed => (String::new(), ours),
                    Build::FixedBlock if fixed => {
                        (format!("reqd_work_group_size({threads}, 1, 1)"), ours)
                    }
                    Build::RocPrim => (
                        format!("amdgpu_flat_work_group_size({threads}, {threads})"),
                        match function {
                            BlockFunction::ScanAdd(_) => format!("block_scan<{threads}>(x)"),
                            _ => format!("block_sum<{threads}>(x)"),
                        },
                    ),
                    _ => return None,
                }
            }
        };
        let (name, ty) = (self.kernel(), self.value_type());
        let output = if self.has_wide_result() { "wide" } else { "o" };
        Some(format!(
            "COUNT({name}, __attribute__(({attributes})), {ty}, {output}, ({call}))"
        ))
    }
}

fn c_call(function: Function, side: Side, mask: Mask) -> Option<String> {
    let name = side.c_name(function)?;
    let mask = match mask {
        Mask::Direct => "__gpu_lane_mask()",
        Mask::Runtime => "mask",
        Mask::Groups => "masks[t]",
    };
    Some(match function {
        Function::Shuffle(Route::Idx, _) => {
            format!("{name}({mask}, lanes[t], x, __gpu_num_lanes())")
        }
        Function::Shuffle(..) => format!("{name}({mask}, {DISTANCE}, x, __gpu_num_lanes())"),
        Function::IsFirstInLane => format!("{name}({mask})"),
        _ => format!("{name}({mask}, x)"),
    })
}

fn rocprim_call(function: Function) -> Option<String> {
    let shuffle = |kind| format!("rocprim::warp_shuffle_{kind}(x, {DISTANCE})");
    Some(match function {
        Function::Fold(Span::Whole, op, _) => format!("wave_reduce<op_{op}>(x)"),
        Function::Fold(Span::Prefix, op, _) => format!("wave_scan<op_{op}>(x)"),
        Function::Fold(Span::Exclusive, ..) => "wave_exclusive_sum(x)".into(),
        Function::Shuffle(Route::Idx, _) => "rocprim::warp_shuffle(x, lanes[t])".into(),
        Function::Shuffle(Route::Up, _) => shuffle("up"),
        Function::Shuffle(Route::Down, _) => shuffle("down"),
        Function::Shuffle(Route::Xor, _) => shuffle("xor"),
        _ => return None,
    })
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Wave(function, mask) => {
                let mask = format!("{mask:?}").to_lowercase();
                write!(f, "{}/{mask}", function.export().name)
            }
            Self::Block {
                function,
                threads,
                fixed,
            } => {
                let fixed = if fixed { "/fixed" } else { "" };
                write!(f, "{}/{threads}{fixed}", function.name())
            }
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.0.gpu, self.1)
    }
}
