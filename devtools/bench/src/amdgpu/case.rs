//! What is counted: the rows, the columns, and the line of source for each cell.

use crate::side::Side;
use crate::work::{Scope, Value, Work};
use gpuintrin_c_tests::api::{Function, Op, Route, Span, Type};
use gpuintrin_c_tests::tile::TileFunction;
use gpuintrin_harness::{AMD_TARGETS, Target};
use std::fmt;

/// The constant distance of the shuffles and rotates that take one.
pub const DISTANCE: u32 = 1;

/// It prints as `gfx942/lane_add_u32/direct` or `gfx942/block_scan_add_f32/256/assumed`.
#[derive(Clone, Copy, PartialEq)]
pub struct Row(pub Target, pub Case);

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Wave(Function, Mask),
    Work(Work),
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
    /// Clang 23's `__builtin_amdgcn_wave_reduce_*`.
    Builtins,
    RocPrim,
}

impl Build {
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [Self::Builtins, Self::RocPrim];
        Side::ALL.map(Self::C).into_iter().chain(others)
    }

    pub fn side(self) -> &'static str {
        match self {
            Self::C(side) => side.name(),
            Self::Builtins => "builtin",
            Self::RocPrim => "rocPRIM",
        }
    }
}

impl Row {
    /// Every case on each tested GPU, in its default wave size.
    pub fn all() -> Vec<Self> {
        let is_default = |target: &Target| target.wave_size == target.family().wave_sizes[0];
        let on = |target: Target| {
            Case::all(target.wave_size)
                .into_iter()
                .map(move |case| Self(target, case))
        };
        let targets = AMD_TARGETS.into_iter().filter(is_default);
        targets.flat_map(on).collect()
    }
}

impl Case {
    fn all(wave_size: u32) -> Vec<Self> {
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
        let widths = Vec::from_iter((2..=wave_size.ilog2()).map(|level| 1 << level));
        let works = Work::tile_folds(&widths).chain(Work::own_operators(&widths));
        all.extend(
            works
                .chain([false, true].into_iter().flat_map(Work::blocks))
                .map(Self::Work),
        );
        all
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Wave(_, Mask::Direct) => "The running lanes",
            Self::Wave(_, Mask::Runtime) => "A full mask, known at run time",
            Self::Wave(_, Mask::Groups) => "Groups",
            Self::Work(work) => work.kind(),
        }
    }

    pub fn value(self) -> Value {
        match self {
            Self::Wave(function, _) => function.value_type().unwrap_or(Type::U32).into(),
            Self::Work(work) => work.value(),
        }
    }

    /// Whether the result is a lane mask or a truth, which goes to an array of its own.
    pub fn has_wide_result(self) -> bool {
        matches!(self, Self::Wave(function, _) if function.result_type().is_none())
    }

    pub fn kernel(self) -> String {
        self.to_string().replace('/', "_")
    }

    /// `None` if `build` lacks the function, or cannot take such a mask.
    pub fn source_line(self, build: Build, wave_size: u32) -> Option<String> {
        let call = match (self, build) {
            (Self::Wave(function, mask), Build::C(side)) => c_call(function, side, mask)?,
            (Self::Work(work), Build::C(Side::Ours)) => work.c_call(),
            (Self::Wave(function, Mask::Direct), Build::RocPrim) => {
                rocprim_call(function, wave_size)?
            }
            (Self::Work(work), Build::RocPrim) => work.template_call(""),
            (Self::Wave(Function::Fold(Span::Whole, op, ty), Mask::Direct), Build::Builtins) => {
                builtin_call(op, ty)
            }
            (Self::Work(Work::Tile(TileFunction::Reduce(op, ty), width)), Build::Builtins)
                if width == wave_size =>
            {
                builtin_call(op, ty)
            }
            _ => return None,
        };
        let attributes = match (self, build) {
            (Self::Work(work), Build::RocPrim) if matches!(work.scope(), Scope::Block(_)) => {
                format!("amdgpu_flat_work_group_size({0}, {0})", work.scope().size())
            }
            _ => String::new(),
        };
        let (name, ty) = (self.kernel(), self.value().name);
        let output = if self.has_wide_result() { "wide" } else { "o" };
        Some(format!(
            "COUNT({name}, __attribute__(({attributes})), {ty}, {output}, ({call}))"
        ))
    }
}

fn builtin_call(op: Op, ty: Type) -> String {
    const BY_DPP: u32 = 2;
    let name = match op {
        Op::And | Op::Or | Op::Xor => format!("{op}_b{}", ty.bits()),
        _ if ty.is_float() => format!("f{op}_{ty}").replace("num", ""),
        _ => format!("{op}_{ty}"),
    };
    format!("__builtin_amdgcn_wave_reduce_{name}(x, {BY_DPP})")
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

fn rocprim_call(function: Function, wave_size: u32) -> Option<String> {
    let shuffle = |kind| format!("rocprim::warp_shuffle_{kind}(x, {DISTANCE})");
    Some(match function {
        Function::Fold(span, op, ty) => {
            Work::like_masked(span, op, ty, wave_size)?.template_call("")
        }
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
            Self::Work(work) => work.fmt(f),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.0.gpu, self.1)
    }
}
