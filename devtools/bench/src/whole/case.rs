//! The rows of the benchmark.

use gpuintrin_harness::examples::whole::{self, Pose, Problem, Shape, in_rust};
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

/// The same for the kernels in Rust that are bound by memory.
const IN_RUST: [(&str, Pose, usize, usize); 5] = [
    ("saxpy", in_rust::saxpy, 2048, 1024),
    ("softmax", in_rust::softmax, 2048, 1024),
    ("half_norm", in_rust::half_norm, 1024, 4096),
    ("float_sum", in_rust::float_sum, 1024, 1024),
    ("prefix_sums", in_rust::prefix_sums, 2048, 1024),
];

/// And for those that are bound by arithmetic, which have one size.
const BUSY_IN_RUST: [(&str, Pose, usize, usize); 2] = [
    ("n_body", in_rust::n_body, 65536, 4),
    ("gemm", in_rust::gemm, 2048, 2048),
];

/// Where the data is, the factor on the rows that puts it there, and the launches in a sample.
const PLACES: [(&str, usize, usize); 2] = [("L2", 1, 200), ("memory", 32, 10)];

#[derive(Clone, Copy)]
pub struct Case {
    pub kernel: &'static str,
    pub launches: usize,
    pub is_rust: bool,
    place: &'static str,
    pose: Pose,
    shape: Shape,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let cases = |is_rust, kernels: &'static [(_, _, usize, _)], (place, factor, launches)| {
            kernels
                .iter()
                .map(move |&(kernel, pose, rows, columns)| Self {
                    kernel,
                    launches,
                    is_rust,
                    place,
                    pose,
                    shape: Shape {
                        rows: rows * factor,
                        columns,
                    },
                })
        };
        let in_c = PLACES.map(|place| cases(false, &KERNELS, place));
        let in_rust = PLACES.map(|place| cases(true, &IN_RUST, place));
        let busy = cases(true, &BUSY_IN_RUST, ("arithmetic", 1, 5));
        in_c.into_iter()
            .chain(in_rust)
            .flatten()
            .chain(busy)
            .collect()
    }

    pub fn in_language(is_rust: bool) -> Vec<Self> {
        Self::all()
            .into_iter()
            .filter(|case| case.is_rust == is_rust)
            .collect()
    }

    pub fn problem(self) -> Problem {
        (self.pose)(self.shape)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let language = if self.is_rust { "/rust" } else { "" };
        write!(f, "{PREFIX}{language}/{}/{}", self.kernel, self.place)
    }
}
