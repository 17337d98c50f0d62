//! What is timed.

use gpuintrin_c_tests::api::{BlockFunction, Function, Op, Span, Type};
use std::fmt;

pub const CUB: &str = "CUB";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// All ones, as a constant.
    Full,
    /// All ones, as a kernel argument like the two below.
    Runtime,
    Prefix,
    Odd,
}

impl Mask {
    pub const ALL: [Self; 4] = [Self::Full, Self::Runtime, Self::Prefix, Self::Odd];

    pub fn bits(self) -> u64 {
        match self {
            Self::Full | Self::Runtime => 0xFFFF_FFFF,
            Self::Prefix => 0xF_FFFF,
            Self::Odd => 0xAAAA_AAAA,
        }
    }
}

/// One row. It prints as `lane_add_u32/full` or `block_scan_add_f32/256`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Wave(Span, Op, Type, Mask),
    Block(BlockFunction, u32),
    DeviceSum,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for mask in Mask::ALL {
            for function in Function::all() {
                if let Function::Fold(span, op, ty) = function {
                    all.push(Self::Wave(span, op, ty, mask));
                }
            }
        }
        all.extend(crate::block_cases().map(|(function, threads)| Self::Block(function, threads)));
        all.push(Self::DeviceSum);
        all
    }

    /// The masks that are arguments share one kernel.
    pub fn kernel(self) -> String {
        match self {
            Self::Wave(span, op, ty, Mask::Prefix | Mask::Odd) => {
                Self::Wave(span, op, ty, Mask::Runtime).kernel()
            }
            Self::DeviceSum => "sum".into(),
            _ => self.to_string().replace('/', "_"),
        }
    }

    /// Whether `entry` is this row's kernel, or one of several that a side offers for it.
    pub fn is_served_by(self, entry: &str) -> bool {
        entry.split("_by_").next() == Some(&self.kernel())
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Wave(.., Mask::Full) => "A constant full mask",
            Self::Wave(.., Mask::Runtime) => "A full mask, known at run time",
            Self::Wave(.., Mask::Prefix) => "The first 20 lanes",
            Self::Wave(.., Mask::Odd) => "The odd lanes",
            Self::Block(..) => "Blocks",
            Self::DeviceSum => "The device-wide sum of 1 GiB",
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Wave(span, op, ty, mask) => {
                let name = Function::Fold(span, op, ty).export().name;
                write!(f, "{name}/{}", format!("{mask:?}").to_lowercase())
            }
            Self::Block(function, threads) => write!(f, "{}/{threads}", function.name()),
            Self::DeviceSum => f.write_str("device_sum"),
        }
    }
}
