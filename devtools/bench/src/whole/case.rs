//! The rows of the benchmark.

use gpuintrin_demo::whole::{self, Pose, Problem, Shape};
use std::fmt;

/// Every row's name starts with this.
pub const PREFIX: &str = "whole";

/// Each kernel's shape in L2, where its inputs and outputs have 16 to 20 MiB.
const KERNELS: [(&str, Pose, usize, usize); 8] = [
    ("matvec", whole::matvec, 4096, 1024),
    ("dots", whole::dots, 65536, 32),
    ("rms_norm", whole::rms_norm, 1024, 4096),
    ("layer_norm", whole::layer_norm, 2048, 1024),
    ("short_softmax", whole::short_softmax, 16384, 128),
    ("router", whole::router, 65536, 64),
    ("sort_rows", whole::sort_rows, 65536, 32),
    ("scan", whole::scan, 2048, 1024),
];

/// Where the data is, the factor on the rows that puts it there, and the launches in a sample.
const PLACES: [(&str, usize, usize); 2] = [("L2", 1, 200), ("memory", 32, 10)];

#[derive(Clone, Copy)]
pub struct Case {
    pub kernel: &'static str,
    pub launches: usize,
    place: &'static str,
    pose: Pose,
    shape: Shape,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let in_place = |(place, factor, launches)| {
            KERNELS.map(|(kernel, pose, rows, columns)| Self {
                kernel,
                launches,
                place,
                pose,
                shape: Shape {
                    rows: rows * factor,
                    columns,
                },
            })
        };
        PLACES.map(in_place).concat()
    }

    pub fn problem(self) -> Problem {
        (self.pose)(self.shape)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{PREFIX}/{}/{}", self.kernel, self.place)
    }
}
