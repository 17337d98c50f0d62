//! The host side of the C kernels in `examples/`: how to launch each, and a check against the CPU.

pub mod bundle;
pub mod compact;
pub mod softmax;
pub mod sum;
pub mod wc;

use anyhow::{Context, Result};
use gpuintrin_harness::{Compile, Device, Launch, Program, Target, root};
use std::path::Path;

/// One file of `examples/`.
#[derive(Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    /// Runs the kernel on awkward cases and on one of about `size` values.
    check: fn(program: &Program, size: usize) -> Result<()>,
}

pub const WC: Example = Example {
    name: "wc",
    check: wc::check,
};
pub const SUM: Example = Example {
    name: "sum",
    check: sum::check,
};
pub const COMPACT: Example = Example {
    name: "compact",
    check: compact::check,
};
pub const SOFTMAX: Example = Example {
    name: "softmax",
    check: softmax::check,
};
pub const EXAMPLES: [Example; 4] = [WC, SUM, COMPACT, SOFTMAX];

impl Example {
    pub fn compile(self, target: Target) -> Compile {
        Compile::new(&root().join(format!("examples/{}.c", self.name)), target)
    }

    /// Runs `code`, which is this example compiled, and compares its results with the CPU's.
    pub fn check(self, device: &Device, code: &Path) -> Result<()> {
        let size = match device {
            Device::Interpreter => 20_003,
            Device::Gpu(_) => 4_000_003,
        };
        (self.check)(&device.load(code)?, size)
            .with_context(|| format!("{} failed on {device}", code.display()))
    }
}

/// Lengths, each with a launch: empty, below a wave, with short last waves, and long.
fn cases(size: usize) -> [(usize, Launch); 6] {
    let many_blocks = size as u32 / 8192 + 2;
    [
        (0, 1, 64),
        (3, 2, 256),
        (70, 1, 1),
        (1001, 5, 100),
        (4096, 3, 1024),
        (size, many_blocks, 256),
    ]
    .map(|(length, blocks, threads)| (length, launch(blocks, threads)))
}

fn launch(blocks: u32, threads: u32) -> Launch {
    Launch::blocks([blocks, 1, 1], [threads, 1, 1])
}

/// The same `length` values on every run.
fn random<T>(length: usize, mut value: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| value(&mut rng)).collect()
}
