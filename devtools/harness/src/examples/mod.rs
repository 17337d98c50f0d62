//! The host side of the C kernels in `examples/`: how to launch each, and a check against the CPU.
//!
//! Most kernels are described by a [`whole::Problem`], which the benchmarks share.

mod compact;
pub mod languages;
mod problem;
mod reference;
pub mod reverse;
pub mod wc;
pub mod whole;

use crate::{Compile, Device, Header, Launch, Program, Target, root};
use anyhow::{Context, Result};
use reference::Shape;

/// One source file of `examples/`.
#[derive(Clone, Copy)]
pub struct Example {
    file: &'static str,
    check: Check,
}

/// Runs the kernel on edge cases, and on one case of about `size` values.
type Check = fn(program: &Program, size: usize) -> Result<()>;

pub const WC: Example = Example::new("wc.c", wc::check);
pub const SUM: Example = Example::new("sum.c", check_sum);
pub const COMPACT: Example = Example::new("compact.c", compact::check);
pub const SOFTMAX: Example = Example::new("softmax.c", check_softmax);
pub const REVERSE: Example = Example::new("shared/reverse.c", |code, _| reverse::check(code, None));
pub const EXAMPLES: [Example; 5] = [WC, SUM, COMPACT, SOFTMAX, REVERSE];

impl Example {
    const fn new(file: &'static str, check: Check) -> Self {
        Self { file, check }
    }

    /// The file's name, without the folder and the extension.
    pub fn name(self) -> &'static str {
        let name = self.file.rsplit(['/', '.']).nth(1);
        name.expect("a source has an extension")
    }

    /// Compiles it with the bitcode, and so as C or C++.
    pub fn compile(self, target: Target) -> Compile {
        self.compile_with(Header::Ours, target)
    }

    pub fn compile_with(self, header: Header, target: Target) -> Compile {
        let as_cpp = (self.file.ends_with(".cu") && !header.has_bodies()).then_some("-xc++");
        let compile = Compile::new(&root().join("examples").join(self.file), target);
        compile.header(header).flags(as_cpp)
    }

    /// Runs `program`, which is this example compiled, and compares its results with the CPU's.
    pub fn check(self, device: &Device, program: &Program) -> Result<()> {
        let is_fast = matches!(device, Device::Gpu(_));
        let size = if is_fast { 4_000_003 } else { 20_003 };
        (self.check)(program, size).with_context(|| format!("{} failed on {device}", self.file))
    }
}

pub fn all() -> impl Iterator<Item = Example> {
    EXAMPLES.into_iter().chain(whole::EXAMPLES)
}

fn check_sum(program: &Program, size: usize) -> Result<()> {
    cases(size).into_iter().try_for_each(|(length, launch)| {
        let mut problem = reference::sum(Shape::new(1, length));
        problem.launch = launch;
        (problem.check(program)).with_context(|| format!("in {length} values"))
    })
}

fn check_softmax(program: &Program, size: usize) -> Result<()> {
    let small = [(3, 1, 64), (3, 70, 1), (3, 180, 100), (3, 1500, 1024)];
    for (rows, columns, threads) in small.into_iter().chain([(size / 1000, 1000, 256)]) {
        let outcome = reference::softmax(Shape::new(rows, columns), threads).check(program);
        outcome.with_context(|| format!("in {rows} rows of {columns}"))?;
    }
    Ok(())
}

/// Input lengths, each with a launch: empty, shorter than a wave, with partial last waves, and long.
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
    .map(|(length, blocks, threads)| (length, Launch::linear(blocks, threads)))
}

/// Returns `length` random values, which are the same on every run.
fn random<T>(length: usize, mut value: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| value(&mut rng)).collect()
}
