//! What is counted: the rows, the columns, and the line of source for each cell.

use crate::side::Side;
use gpuintrin_c_tests::api::{BlockFunction, Function, Route, Span, Type};
use std::fmt;

/// The constant distance of the shuffles and rotates that take one.
pub const DISTANCE: u32 = 1;

/// One row. It prints as `lane_add_u32` or `block_scan_add_f32/256`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Wave(Function),
    Block(BlockFunction, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// `__gpu_lane_mask()`, and what a function without a mask counts as.
    Direct,
    /// A kernel argument that names every lane.
    Runtime,
    /// Each lane loads the mask of its own group.
    Groups,
}

impl Mask {
    pub const ALL: [Self; 3] = [Self::Direct, Self::Runtime, Self::Groups];

    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Runtime => "run-time",
            Self::Groups => "groups",
        }
    }
}

/// One code object for each GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    C(Side),
    /// This library in OpenCL C, where clang lets a kernel fix its block size.
    FixedBlock,
    RocPrim,
}

pub const OURS: Build = Build::C(Side::Ours);

impl Build {
    pub const ALL: [Self; 5] = [
        OURS,
        Self::FixedBlock,
        Self::C(Side::Clang22),
        Self::C(Side::Clang23),
        Self::RocPrim,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::C(side) => side.name(),
            Self::FixedBlock => "ours, fixed size",
            Self::RocPrim => "rocPRIM",
        }
    }

    pub fn is_ours(self) -> bool {
        matches!(self, OURS | Self::FixedBlock)
    }
}

impl Case {
    pub fn all() -> Vec<Self> {
        use Function::*;
        let counted = |function: &Function| {
            function.result_type().is_some()
                || matches!(function, MatchAny(_) | MatchAll(_) | IsFirstInLane)
        };
        let waves = Function::all().into_iter().filter(counted).map(Self::Wave);
        let blocks = crate::block_cases().map(|(function, threads)| Self::Block(function, threads));
        waves.chain(blocks).collect()
    }

    pub fn value_type(self) -> Type {
        let ty = match self {
            Self::Wave(function) => function.value_type(),
            Self::Block(function, _) => function.value_type(),
        };
        ty.unwrap_or(Type::U32)
    }

    /// Whether the result is a lane mask or a truth, which goes to an array of its own.
    pub fn has_wide_result(self) -> bool {
        matches!(self, Self::Wave(function) if function.result_type().is_none())
    }

    pub fn kernel(self, mask: Mask) -> String {
        format!("{self}_{mask:?}").replace('/', "_")
    }

    /// `None` if `build` lacks the function, or cannot take such a mask.
    pub fn source_line(self, build: Build, mask: Mask) -> Option<String> {
        let direct = mask == Mask::Direct;
        let (attributes, call) = match (self, build) {
            (Self::Wave(function), Build::C(side)) => {
                (String::new(), c_call(function, side, mask)?)
            }
            (Self::Wave(function), Build::RocPrim) if direct => {
                (String::new(), rocprim_call(function)?)
            }
            (Self::Block(function, _), OURS) if direct => {
                (String::new(), format!("__gpu_{}(x)", function.name()))
            }
            (Self::Block(function, threads), Build::FixedBlock) if direct => (
                format!("__attribute__((reqd_work_group_size({threads}, 1, 1)))"),
                format!("__gpu_{}(x)", function.name()),
            ),
            (Self::Block(function, threads), Build::RocPrim) if direct => (
                format!("__attribute__((amdgpu_flat_work_group_size({threads}, {threads})))"),
                match function {
                    BlockFunction::ScanAdd(_) => format!("block_scan<{threads}>(x)"),
                    _ => format!("block_sum<{threads}>(x)"),
                },
            ),
            _ => return None,
        };
        let (name, ty) = (self.kernel(mask), self.value_type());
        let output = if self.has_wide_result() { "wide" } else { "o" };
        Some(format!(
            "COUNT({name}, {attributes}, {ty}, {output}, ({call}))"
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
        match self {
            Self::Wave(function) => f.write_str(&function.export().name),
            Self::Block(function, threads) => write!(f, "{}/{threads}", function.name()),
        }
    }
}
