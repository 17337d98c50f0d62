//! C kernels with the checks that run them, on any device.

pub mod assembler;
mod assumed;
pub mod atomics;
pub mod basics;
pub mod comparisons;
pub mod examples;
mod grid;
pub mod plan;
pub mod probe;
mod reduce_in;
mod rows;
mod scatter;
mod toolchain;

pub use toolchain::Toolchain;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Compile, Device, Failures, Launch, Program, Target, target_dir};
use gpuintrin_model::Machine;
use probe::{Probe, source};
use std::cell::Cell;
use std::io::Write;
use std::path::Path;
use std::{env, fmt, fs};

pub const SEED_VARIABLE: &str = "GPUINTRIN_SEED";
pub const SHARD_VARIABLE: &str = "GPUINTRIN_SHARD";

type Verify = dyn Fn(&Kernel) -> Result<()> + Send + Sync;

/// One translation unit, and a check for each of its kernels.
pub struct Module {
    name: String,
    pub target: Target,
    pub toolchain: Toolchain,
    source: String,
    checks: Vec<(String, Box<Verify>)>,
    /// Those of its kernels that are probes, with their names.
    pub probes: Vec<(String, Probe)>,
}

impl Module {
    pub fn new(name: &str, target: Target, toolchain: Toolchain) -> Self {
        let (name, source) = (name.into(), include_str!("../../kernels/common.h").into());
        Self {
            name,
            target,
            toolchain,
            source,
            checks: Vec::new(),
            probes: Vec::new(),
        }
    }

    pub fn with(mut self, fill: impl FnOnce(&mut Self)) -> Self {
        fill(&mut self);
        self
    }

    /// Appends C text, unless the module has that text already.
    pub fn add_source(&mut self, text: &str) {
        let lines = format!("\n{text}\n");
        if !self.source.contains(&lines) {
            self.source += &lines;
        }
    }

    pub fn add_check(
        &mut self,
        kernel: &str,
        verify: impl Fn(&Kernel) -> Result<()> + Send + Sync + 'static,
    ) {
        self.checks.push((kernel.to_owned(), Box::new(verify)));
    }

    /// Adds the probe's kernel and its check.
    pub fn add(&mut self, probe: Probe) {
        let name = self.add_kernel(&probe);
        self.add_check(&name, move |kernel| probe.verify(kernel));
    }

    /// Adds only the probe's kernel, and gives its name.
    pub fn add_kernel(&mut self, probe: &Probe) -> String {
        if self.probes.is_empty() {
            self.add_source(source::OPERATORS);
            self.add_source(source::MACROS);
        }
        let name = format!("{}_{}", probe.steps[0].call.name(), self.probes.len());
        self.source += &probe.source(&name);
        self.probes.push((name.clone(), probe.clone()));
        name
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The compiler's command, to which a test may add flags. The source stays in `target/c-tests`.
    pub fn compiler(&self) -> Result<Compile> {
        self.compiler_in(&target_dir().join("c-tests"))
    }

    pub fn compiler_in(&self, folder: &Path) -> Result<Compile> {
        let path = folder.join(format!("{}-{:016x}.c", self.name, hash(&self.source)));
        if !path.exists() {
            fs::create_dir_all(folder)?;
            // Tests run side by side, and none may see half a file.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(self.source.as_bytes())?;
            file.persist(&path)?;
        }
        let Toolchain {
            clang,
            header,
            level,
        } = self.toolchain;
        Ok(Compile::new(&path, self.target)
            .clang(clang)
            .header(header)
            .flag(level))
    }

    /// Compiles it, and loads it on the device that stands in for its target.
    pub fn load(&self) -> Result<Program> {
        Device::for_target(self.target).build(&self.compiler()?)
    }

    /// Makes every check on that device.
    pub fn passes(&self) -> Result<()> {
        self.check(&Device::for_target(self.target), &self.load()?)
    }

    /// The kernels that have a check.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().map(|(kernel, _)| kernel.as_str())
    }

    /// A kernel of `program`, which is this module as `device` loaded it.
    pub fn kernel<'a>(
        &'a self,
        device: &'a Device,
        program: &'a Program,
        name: &'a str,
    ) -> Kernel<'a> {
        Kernel {
            module: self,
            device,
            program,
            name,
            launched: Cell::new(false),
        }
    }

    /// Makes every check. One passes only if it has launched its kernel.
    pub fn check(&self, device: &Device, program: &Program) -> Result<()> {
        Failures::among(self.checks.iter().map(|(name, verify)| {
            let kernel = self.kernel(device, program, name);
            verify(&kernel).with_context(|| kernel.to_string())?;
            ensure!(
                kernel.launched.get(),
                "the check of {kernel} launched nothing"
            );
            Ok(())
        }))
    }
}

/// Unique within the suite, and fit to be a file's name.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.target, self.name, self.toolchain)
    }
}

/// A kernel that is ready to launch.
pub struct Kernel<'a> {
    module: &'a Module,
    device: &'a Device,
    program: &'a Program,
    name: &'a str,
    launched: Cell<bool>,
}

impl Kernel<'_> {
    pub fn run(&self, launch: Launch, arguments: &mut [Arg]) -> Result<()> {
        self.launched.set(true);
        self.program.run(self.name, launch, arguments).map(drop)
    }

    pub fn machine(&self) -> Machine {
        self.module.target.into()
    }

    fn is_on_card(&self) -> bool {
        matches!(self.device, Device::Gpu(_))
    }

    fn has_partial_blocks(&self) -> bool {
        // HIP takes all blocks to be whole.
        matches!(self.device, Device::Interpreter) && !self.module.toolchain.header.has_bodies()
            || matches!(self.device, Device::OpenCl(it) if it.by_rows)
    }

    /// Depends on the seed, the target and the kernel's name alone, so every toolchain gets the same cases.
    pub fn rng(&self) -> Rng {
        let (seed, target) = (setting(SEED_VARIABLE), self.module.target);
        Rng::with_seed(hash(&format!("{seed} {target} {}", self.name)))
    }
}

impl fmt::Display for Kernel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [seed, shard] =
            [SEED_VARIABLE, SHARD_VARIABLE].map(|it| format!("{it}={}", setting(it)));
        write!(f, "{} in {} with {seed} {shard}", self.name, self.module)
    }
}

/// The number in an environment variable, or 0 where that is not set.
pub fn setting(variable: &str) -> u32 {
    let parse = |text: String| {
        text.parse()
            .unwrap_or_else(|_| panic!("{variable} is `{text}`, not a number"))
    };
    env::var(variable).map_or(0, parse)
}

/// FNV-1a. The standard hasher may change with the Rust release, and the cases with it.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

/// Names the first place where two buffers differ.
fn same<T: PartialEq + fmt::LowerHex>(got: &[T], expected: &[T]) -> Result<()> {
    ensure!(
        got.len() == expected.len(),
        "got {} values, expected {}",
        got.len(),
        expected.len()
    );
    for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
        ensure!(
            got == expected,
            "element {index}: got {got:#x}, expected {expected:#x}"
        );
    }
    Ok(())
}
