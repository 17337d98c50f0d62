//! C kernels with the checks that run them, on the interpreter or on a real GPU.

pub mod assembler;
mod assumed;
pub mod basics;
pub mod block;
pub mod comparisons;
mod computed_lanes;
pub mod examples;
mod grid;
pub mod lane_maps;
pub mod plan;
pub mod probe;
pub mod step;
pub mod sweeps;
pub mod tiles;

use crate::model::Machine;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Compile, Device, Header, Launch, Program, Target, root};
use std::cell::Cell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

const SEED_VARIABLE: &str = "GPUINTRIN_SEED";
pub const TURN_VARIABLE: &str = "GPUINTRIN_TURN";

/// Ends the name of a kernel that has an operator which is not inlined.
const CALLING: &str = "_calling";

/// Whether an optimised kernel of this name may have so many call instructions.
pub fn may_make_calls(kernel: &str, calls: usize) -> bool {
    kernel.ends_with(CALLING) || calls == usize::from(kernel.ends_with("outofline"))
}

/// How a module is compiled.
#[derive(Clone, Copy, PartialEq)]
pub struct Toolchain {
    pub clang: u32,
    pub header: Header,
    pub level: &'static str,
}

impl Toolchain {
    pub const DEFAULT: Self = Self::new(22, "-O2");

    pub const fn new(clang: u32, level: &'static str) -> Self {
        Self {
            clang,
            header: Header::Ours,
            level,
        }
    }

    /// That clang with its own header.
    pub const fn clangs_own(clang: u32) -> Self {
        Self {
            clang,
            header: Header::Clang,
            ..Self::DEFAULT
        }
    }

    /// The same, with the GPU named only after the library is inlined.
    pub const fn generic(self) -> Self {
        Self {
            header: Header::Generic,
            ..self
        }
    }

    /// Whether the clang is as new as the GPU.
    pub fn knows(self, target: Target) -> bool {
        target.is_known_to_clang(self.clang)
    }

    pub fn is_ours(self) -> bool {
        self.header != Header::Clang
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = match self.header {
            Header::Ours => "",
            Header::Generic => "-generic",
            Header::Clang => "-own-header",
        };
        write!(f, "clang{}{header}{}", self.clang, self.level)
    }
}

type Verify = dyn Fn(&Kernel) -> Result<()> + Send + Sync;

/// One translation unit, and a check for each of its kernels.
pub struct Module {
    name: String,
    pub target: Target,
    pub toolchain: Toolchain,
    source: String,
    checks: Vec<(String, Box<Verify>)>,
}

impl Module {
    pub fn new(name: &str, target: Target, toolchain: Toolchain) -> Self {
        let mut module = Self {
            name: name.to_owned(),
            target,
            toolchain,
            source: String::new(),
            checks: Vec::new(),
        };
        module.add_source(include_str!("../../kernels/common.h"));
        module
    }

    /// Appends C text, unless the module has that text already.
    pub fn add_source(&mut self, text: &str) -> &mut Self {
        let lines = format!("\n{text}\n");
        if !self.source.contains(&lines) {
            self.source += &lines;
        }
        self
    }

    pub fn add_check(
        &mut self,
        kernel: &str,
        verify: impl Fn(&Kernel) -> Result<()> + Send + Sync + 'static,
    ) {
        self.checks.push((kernel.to_owned(), Box::new(verify)));
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn source_hash(&self) -> u64 {
        hash(&self.source)
    }

    fn write_source(&self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(format!("{}-{:016x}.c", self.name, self.source_hash()));
        if !path.exists() {
            fs::create_dir_all(folder)?;
            // Tests run side by side, and none may see half a file.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(self.source.as_bytes())?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    /// The compiler's command, to which a test may add flags.
    pub fn compiler(&self) -> Result<Compile> {
        // There a failure can be looked into.
        self.compiler_in(&root().join("target/c-tests"))
    }

    /// The same, with the source written to `folder`.
    pub fn compiler_in(&self, folder: &Path) -> Result<Compile> {
        let Toolchain {
            clang,
            header,
            level,
        } = self.toolchain;
        Ok(Compile::new(&self.write_source(folder)?, self.target)
            .clang(clang)
            .header(header)
            .flag(level))
    }

    /// Gives the linked code object or the PTX.
    pub fn compile(&self) -> Result<PathBuf> {
        self.compiler()?.run()
    }

    /// The kernels that have a check.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().map(|(kernel, _)| kernel.as_str())
    }

    /// A kernel of `program`, which is this module as `device` loaded it.
    pub fn kernel<'a>(
        &'a self,
        device: &Device,
        program: &'a Program,
        name: &'a str,
    ) -> Kernel<'a> {
        let interpreted = matches!(device, Device::Interpreter);
        Kernel {
            module: self,
            program,
            name,
            interpreted,
            has_partial_blocks: interpreted || matches!(device, Device::OpenCl(it) if it.by_rows),
            launched: Cell::new(false),
        }
    }

    /// Runs every check, and gives each kernel's name with its outcome. A kernel that passes has run.
    pub fn run<'a>(
        &'a self,
        device: &'a Device,
        program: &'a Program,
    ) -> impl Iterator<Item = (&'a str, Result<()>)> {
        self.checks.iter().map(move |(name, verify)| {
            let kernel = self.kernel(device, program, name);
            let outcome = verify(&kernel).and_then(|()| {
                ensure!(kernel.launched.get(), "the check launched nothing");
                Ok(())
            });
            (name.as_str(), outcome.with_context(|| kernel.to_string()))
        })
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
    program: &'a Program,
    name: &'a str,
    interpreted: bool,
    has_partial_blocks: bool,
    launched: Cell<bool>,
}

impl Kernel<'_> {
    pub fn run(&self, launch: Launch, arguments: &mut [Arg]) -> Result<()> {
        self.launched.set(true);
        self.program.run(self.name, launch, arguments).map(drop)
    }

    pub fn machine(&self) -> Machine {
        machine(self.module.target)
    }

    /// Depends on the seed, the target and the kernel's name alone, so every toolchain gets the same cases.
    pub fn rng(&self) -> Rng {
        Rng::with_seed(hash(&format!(
            "{} {} {}",
            setting(SEED_VARIABLE),
            self.module.target,
            self.name
        )))
    }
}

impl fmt::Display for Kernel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seed, turn) = (setting(SEED_VARIABLE), setting(TURN_VARIABLE));
        write!(
            f,
            "{} in {} with {SEED_VARIABLE}={seed} {TURN_VARIABLE}={turn}",
            self.name, self.module
        )
    }
}

pub fn machine(target: Target) -> Machine {
    Machine {
        vendor: target.vendor(),
        wave_size: target.wave_size,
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
