//! Compiles and runs many programs in one translation unit, since starting clang costs more than one program does.

use super::evaluate::{UNWRITTEN, evaluate};
use super::generate::generate;
use super::program::{self, Program, Statement};
use super::render::{PRELUDE, render};
use crate::suite::probe::source::OPERATORS;
use crate::suite::{Kernel, Module, Toolchain};
use anyhow::{Error, Result, anyhow};
use gpuintrin_harness::{Arg, Device, Header, Launch, Target, Vendor};
use gpuintrin_model::{Expected, Machine, Type};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

const BATCH_SIZE: u64 = 40;

/// Successive batches take these clangs and optimisation levels in order.
#[rustfmt::skip]
const TOOLCHAINS: [(u32, &str); 24] = [
    (22, "-O2"), (19, "-O2"), (23, "-O2"), (22, "-O3"),
    (22, "-O2"), (19, "-O2"), (23, "-O2"), (19, "-O1"),
    (22, "-O2"), (19, "-O2"), (23, "-O2"), (22, "-O0"), (23, "-O3"),
    (22, "-O2"), (19, "-O2"), (23, "-O2"), (22, "-O1"), (19, "-O3"),
    (22, "-O2"), (19, "-O2"), (23, "-O0"), (23, "-O1"), (19, "-O0"), (24, "-O2"),
];

/// The same for the generated bodies under clang. Left out are the builds in which a compiler bug of
/// docs/compiler-faults.md would hit the programs' own code, and clang 18, which some of them crash.
#[rustfmt::skip]
const FOR_BODIES: [(u32, &str); 11] = [
    (22, "-O2"), (23, "-O3"), (20, "-O3"), (22, "-O3"), (21, "-O3"), (23, "-O2"),
    (17, "-O3"), (19, "-O3"), (22, "-O1"), (19, "-O0"), (24, "-O3"),
];

/// A seed that is unlikely to be near those of any earlier run.
pub fn fresh_seed() -> u64 {
    fastrand::u64(..1_000_000_000_000)
}

/// The target and the toolchain that programs are compiled with.
#[derive(Clone, Copy)]
pub struct Setup {
    pub target: Target,
    pub toolchain: Toolchain,
    /// C code that goes before the kernels. A test can plant a bug with it.
    pub preamble: &'static str,
}

/// The stage at which a program failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compiling,
    Running,
    Comparing,
}

#[derive(Debug)]
pub struct Failure {
    pub stage: Stage,
    pub error: Error,
}

impl Stage {
    fn failed(self, error: Error) -> Failure {
        Failure { stage: self, error }
    }
}

/// Prints only the first lines, which leaves out most of a crashed compiler's stack.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{:#}", self.error);
        f.write_str(&Vec::from_iter(text.lines().take(12)).join("\n"))
    }
}

impl Setup {
    pub fn new(target: Target, clang: u32, level: &'static str) -> Self {
        Self {
            target,
            toolchain: Toolchain::new(clang, level),
            preamble: "",
        }
    }

    /// Pairs every target with every toolchain for `header` that supports it. The usual ones occur several times.
    pub fn all(targets: &[Target], header: Header) -> Vec<Self> {
        let toolchains = match header {
            Header::Bodies => &FOR_BODIES[..],
            Header::Nvcc(_) | Header::Nvrtc(_) => {
                &[(22, "-O2"), (22, "-use_fast_math"), (22, "-O2")]
            }
            _ => &TOOLCHAINS,
        };
        // Each target starts at another place in the list, so that neighbours differ in both.
        let pair = |index: usize| {
            let (round, place) = (index / targets.len(), index % targets.len());
            let (clang, level) = toolchains[(round + place) % toolchains.len()];
            Self::new(targets[place], clang, level).with(header)
        };
        let pairs = (0..targets.len() * toolchains.len()).map(pair);
        pairs.filter(|it| it.toolchain.knows(it.target)).collect()
    }

    pub fn with(mut self, header: Header) -> Self {
        self.toolchain.header = header;
        self
    }

    pub fn machine(self) -> Machine {
        self.target.into()
    }

    /// The command that runs only these seeds, and shrinks a program that fails.
    pub fn command(self, Range { start, end }: Range<u64>, on_gpu: bool) -> String {
        let (target, Toolchain { clang, level, .. }) = (self.target, self.toolchain);
        let option = |text, is_set| if is_set { text } else { "" };
        // SPIR-V always runs on the OpenCL runtime.
        let on_gpu = option("--on-gpu ", on_gpu && target.vendor() != Vendor::Spirv);
        let header = self.toolchain.header;
        let level = if level.starts_with("-O") {
            level
        } else {
            "--fast-math"
        };
        format!(
            "cargo run -p gpuintrin-c-tests --bin random-programs -- \
             {on_gpu}--with {header} --gpu {target} --clang {clang} {level} --seed {start} --count {}",
            end - start
        )
    }

    /// A module with the programs' source and no checks. Each kernel is named after its seed.
    pub fn module(self, programs: &[(u64, Program)]) -> Module {
        let name = kernel_name(programs.first().map_or(0, |&(seed, _)| seed));
        let mut module = Module::new(&name, self.target, self.toolchain);
        for text in [OPERATORS, PRELUDE, self.preamble] {
            module.add_source(text);
        }
        for (seed, program) in programs {
            module.add_source(&render(program, &kernel_name(*seed)));
        }
        module
    }

    /// Compiles into `folder`. It bypasses the cache, which code that is used only once would fill up.
    pub fn compile(self, module: &Module, folder: &Path) -> Result<PathBuf> {
        let code = folder.join(format!("{module}.{}", self.target.extension()));
        module.compiler_in(folder)?.run_into(&code)?;
        Ok(code)
    }

    /// Returns the seeds of the programs that fail. It returns an error if even an empty module fails.
    pub fn run(self, device: &Device, programs: &[(u64, Program)]) -> Result<Vec<(u64, Failure)>> {
        let (module, folder) = (self.module(programs), tempfile::tempdir()?);
        let load = |code| anyhow::Ok(device.load(code)?.built_with(self.toolchain.header));
        let mut failure = match (self.compile(&module, folder.path())).map(load) {
            Err(error) => Stage::Compiling.failed(error),
            Ok(Err(error)) => Stage::Running.failed(error),
            Ok(Ok(code)) => {
                let failure = |(seed, program): &(u64, Program)| {
                    let name = kernel_name(*seed);
                    let kernel = module.kernel(device, &code, &name);
                    Some((*seed, check(program, &kernel).err()?))
                };
                return Ok(programs.iter().filter_map(failure).collect());
            }
        };
        // The module failed as a whole, so bisect it.
        let mut failures = Vec::new();
        match programs.len() {
            0 => return Err(failure.error),
            // If a module without kernels fails too, the tools are broken.
            1 => failures = self.run(device, &[])?,
            count => {
                for half in programs.chunks(count.div_ceil(2)) {
                    failures.extend(self.run(device, half)?);
                }
                let context = format!("only with --count {count}, in one module");
                failure.error = failure.error.context(context);
            }
        }
        if failures.is_empty() {
            failures.push((programs[0].0, failure));
        }
        Ok(failures)
    }
}

/// The programs of one translation unit.
#[derive(Clone)]
pub struct Batch {
    pub setup: Setup,
    pub seeds: Range<u64>,
}

impl Batch {
    /// Splits `seeds` into batches, which take the `setups` in order. `setups` must not be empty.
    pub fn plan(seeds: Range<u64>, setups: &[Setup]) -> Vec<Self> {
        // The first setup depends on the seed, so that several short runs together reach every setup.
        let skipped = seeds.start as usize % setups.len();
        let setups = setups.iter().cycle().skip(skipped);
        let batch = |(first, &setup)| Self {
            setup,
            seeds: first..seeds.end.min(first + BATCH_SIZE),
        };
        let firsts = seeds.clone().step_by(BATCH_SIZE as usize);
        firsts.zip(setups).map(batch).collect()
    }

    pub fn programs(&self) -> Vec<(u64, Program)> {
        let program = |seed| (seed, generate(seed, self.setup.machine()));
        self.seeds.clone().map(program).collect()
    }

    /// A module with checks, for other code to run. Its name is unique within a plan, and each failure names the
    /// command that repeats it.
    pub fn module(&self) -> Module {
        let mut module = self.setup.module(&self.programs());
        for seed in self.seeds.clone() {
            let command = self.setup.command(seed..seed + 1, true);
            module.add_check(&kernel_name(seed), move |kernel| {
                let advice = |error| anyhow!("{error:#}\n  to shrink it, or --print it: {command}");
                check(&generate(seed, kernel.machine()), kernel).map_err(|it| advice(it.error))
            });
        }
        module
    }
}

fn kernel_name(seed: u64) -> String {
    format!("random_{seed}")
}

fn check(program: &Program, kernel: &Kernel) -> Result<(), Failure> {
    let undefined = |reason| Stage::Running.failed(anyhow!("the program is undefined: {reason:?}"));
    let evaluation = evaluate(program, kernel.machine()).map_err(undefined)?;
    let output = launch(program, kernel).map_err(|error| Stage::Running.failed(error))?;

    let expected = |index: usize| {
        let row = evaluation.output.get(&(index / program.threads));
        row.map_or(Expected::Bits(UNWRITTEN), |it| it[index % program.threads])
    };
    let wrong = Vec::from_iter((0..output.len()).filter(|&it| !expected(it).allows(output[it])));
    let Some(&first) = wrong.first() else {
        return Ok(());
    };
    let (thread, got, expected) = (first % program.threads, output[first], expected(first));
    let (row, count) = (first - thread, wrong.len());
    Err(Stage::Comparing.failed(anyhow!(
        "out[{row} + t] of thread {thread} is {got:#x}, expected {expected} ({count} wrong in all)"
    )))
}

/// Runs the kernel of `program`, and returns all rows of its output.
fn launch(program: &Program, kernel: &Kernel) -> Result<Vec<u64>> {
    let row = |statement: &Statement| match *statement {
        Statement::Store(row, _) | Statement::Scatter(row, _) => Some(row),
        _ => None,
    };
    let last_row = program::statements(&program.body).filter_map(row).max();
    let mut output = vec![UNWRITTEN; (last_row.unwrap_or(0) + 1) * program.threads];
    let mut arguments = vec![Arg::input(&program.inputs), Arg::output(&mut output)];
    arguments.extend(Type::COMMON.map(|ty| match ty {
        Type::F32 => Arg::value(f32::from_bits(program.argument(ty) as u32)),
        Type::F64 => Arg::value(f64::from_bits(program.argument(ty))),
        Type::U32 => Arg::value(program.argument(ty) as u32),
        _ => Arg::value(program.argument(ty)),
    }));
    kernel.run(Launch::linear(1, program.threads as u32), &mut arguments)?;
    Ok(output)
}
