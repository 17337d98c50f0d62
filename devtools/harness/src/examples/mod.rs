//! The host side of the C kernels in `examples/`: how to launch each, and a check against the CPU.

mod compact;
pub mod languages;
pub mod reverse;
mod softmax;
mod sum;
pub mod wc;
pub mod whole;

use crate::{Bundle, Compile, Device, Launch, Program, Target, root};
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::path::Path;

/// One source of `examples/`.
#[derive(Clone, Copy)]
pub struct Example {
    file: &'static str,
    check: Check,
}

/// Runs the kernel on awkward cases and on one of about `size` values.
type Check = fn(program: &Program, size: usize) -> Result<()>;

pub const WC: Example = Example::new("wc.c", wc::check);
pub const SUM: Example = Example::new("sum.c", sum::check);
pub const COMPACT: Example = Example::new("compact.c", compact::check);
pub const SOFTMAX: Example = Example::new("softmax.c", softmax::check);
pub const REVERSE: Example = Example::new("shared/reverse.c", |code, _| reverse::check(code, None));
pub const EXAMPLES: [Example; 5] = [WC, SUM, COMPACT, SOFTMAX, REVERSE];

impl Example {
    const fn new(file: &'static str, check: Check) -> Self {
        Self { file, check }
    }

    /// Its file's name, without the folder and the extension.
    pub fn name(self) -> &'static str {
        let name = self.file.rsplit(['/', '.']).nth(1);
        name.expect("a source has an extension")
    }

    /// Its place in the repository, and its code's name in a bundle.
    fn path(self) -> String {
        format!("examples/{}", self.file)
    }

    pub fn compile(self, target: Target) -> Compile {
        Compile::new(&root().join(self.path()), target)
    }

    /// Runs `code`, which is this example compiled, and compares its results with the CPU's.
    pub fn check(self, device: &Device, code: &Path) -> Result<()> {
        let size = match device {
            Device::Interpreter | Device::Cpu | Device::OpenCl(_) => 20_003,
            Device::Gpu(_) => 4_000_003,
        };
        (self.check)(&device.load(code)?, size)
            .with_context(|| format!("{} failed on {device}", code.display()))
    }
}

pub fn all() -> impl Iterator<Item = Example> {
    EXAMPLES.into_iter().chain(whole::EXAMPLES)
}

/// Adds every example, compiled for each of the bundle's targets.
pub fn add_to(bundle: &Bundle) -> Result<()> {
    bundle.targets().par_iter().try_for_each(|&target| {
        all().try_for_each(|example| {
            bundle.add_code(&example.path(), target, &example.compile(target).run()?)
        })
    })
}

/// Checks the examples that [`add_to`] compiled for `target`.
pub fn run_from(bundle: &Bundle, device: &Device, target: Target) -> Result<()> {
    for example in all() {
        let path = example.path();
        example.check(device, &bundle.code(&path, target))?;
        println!("{path} for {target} on {device} agrees with the CPU");
    }
    Ok(())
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
    .map(|(length, blocks, threads)| (length, Launch::linear(blocks, threads)))
}

/// The same `length` values on every run.
fn random<T>(length: usize, mut value: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| value(&mut rng)).collect()
}
