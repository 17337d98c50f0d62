//! Compiles and runs programs, many to a translation unit, since starting clang costs more than a program.

use super::evaluate::{UNWRITTEN, evaluate};
use super::generate::generate;
use super::program::{self, Program, Statement};
use super::render::{PRELUDE, render};
use crate::suite::probe::source::OPERATORS;
use crate::suite::{Kernel, Module, Toolchain};
use anyhow::{Context, Error, Result, anyhow};
use gpuintrin_harness::{Arg, Device, Header, Launch, Target, Vendor};
use gpuintrin_model::{Expected, Machine, Type};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

const BATCH_SIZE: u64 = 40;

/// The clangs and levels that batches take in turn.
const TOOLCHAINS: [(u32, &str); 23] = [
    (22, "-O2"),
    (19, "-O2"),
    (23, "-O2"),
    (22, "-O3"),
    (22, "-O2"),
    (19, "-O2"),
    (23, "-O2"),
    (19, "-O1"),
    (22, "-O2"),
    (19, "-O2"),
    (23, "-O2"),
    (22, "-O0"),
    (23, "-O3"),
    (22, "-O2"),
    (19, "-O2"),
    (23, "-O2"),
    (22, "-O1"),
    (19, "-O3"),
    (22, "-O2"),
    (19, "-O2"),
    (23, "-O0"),
    (23, "-O1"),
    (19, "-O0"),
];

/// A seed that no earlier run is likely to have come near.
pub fn fresh_seed() -> u64 {
    fastrand::u64(..1_000_000_000_000)
}

/// What programs are compiled for, and with what.
#[derive(Clone, Copy)]
pub struct Setup {
    pub target: Target,
    pub toolchain: Toolchain,
    /// C that goes before the kernels, with which a test can plant a bug.
    pub preamble: &'static str,
}

/// How far a program got.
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

/// Without most of a crashed compiler's stack.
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

    /// Every target with every toolchain that knows it, the usual toolchains several times.
    pub fn all(targets: &[Target]) -> Vec<Self> {
        // The number of toolchains is prime, so both can move on at each step and still all pairs come up.
        let pairs = targets.iter().cycle().zip(TOOLCHAINS.iter().cycle());
        pairs
            .take(targets.len() * TOOLCHAINS.len())
            .map(|(&target, &(clang, level))| Self::new(target, clang, level))
            .filter(|setup| setup.toolchain.knows(setup.target))
            .collect()
    }

    pub fn machine(self) -> Machine {
        self.target.into()
    }

    /// The command that runs these seeds alone, and shrinks a failure.
    pub fn command(self, seeds: Range<u64>, on_gpu: bool) -> String {
        // SPIR-V has only the one runtime.
        let on_gpu = on_gpu && self.target.vendor() != Vendor::Spirv;
        format!(
            "cargo run -p gpuintrin-c-tests --bin random-programs -- \
             {}{}--gpu {} --clang {} {} --seed {} --count {}",
            if on_gpu { "--on-gpu " } else { "" },
            if self.toolchain.header == Header::Generic {
                "--generic "
            } else {
                ""
            },
            self.target,
            self.toolchain.clang,
            self.toolchain.level,
            seeds.start,
            seeds.end - seeds.start
        )
    }

    /// The programs' source, without checks. Each kernel is named after the seed that it has come from.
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

    /// Compiles into `folder` and past the cache, which would only fill up.
    pub fn compile(self, module: &Module, folder: &Path) -> Result<PathBuf> {
        let code = folder.join(format!("{module}.{}", self.target.extension()));
        module.compiler_in(folder)?.run_into(&code)?;
        Ok(code)
    }

    /// The programs that fail, by their seeds. An error means that none could have passed.
    pub fn run(self, device: &Device, programs: &[(u64, Program)]) -> Result<Vec<(u64, Failure)>> {
        let (module, folder) = (self.module(programs), tempfile::tempdir()?);
        let loaded = match self.compile(&module, folder.path()) {
            Ok(code) => device.load(code).map_err(|error| (Stage::Running, error)),
            Err(error) => Err((Stage::Compiling, error)),
        };
        let (stage, error) = match loaded {
            Ok(code) => {
                let failure = |(seed, program): &(u64, Program)| {
                    let name = kernel_name(*seed);
                    let error = check(program, &module.kernel(device, &code, &name)).err()?;
                    let is_wrong = error.is::<Mismatch>();
                    let stage = if is_wrong {
                        Stage::Comparing
                    } else {
                        Stage::Running
                    };
                    Some((*seed, Failure { stage, error }))
                };
                return Ok(programs.iter().filter_map(failure).collect());
            }
            Err(failure) => failure,
        };
        let mut failures = Vec::new();
        match programs {
            [] => return Err(error),
            // If a module without kernels fails too, the tools are broken.
            [_] => failures = self.run(device, &[])?,
            _ => {
                for half in programs.chunks(programs.len().div_ceil(2)) {
                    failures.extend(self.run(device, half)?);
                }
            }
        }
        if failures.is_empty() {
            let error = match programs.len() {
                1 => error,
                count => error.context(format!("only with --count {count}, in one module")),
            };
            failures.push((programs[0].0, Failure { stage, error }));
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
    /// Shares `seeds` out among `setups`, which is not empty.
    pub fn plan(seeds: Range<u64>, setups: &[Setup]) -> Vec<Self> {
        // Short runs start at different places, so that together they reach every setup.
        let setups = setups
            .iter()
            .cycle()
            .skip(seeds.start as usize % setups.len());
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

    /// A module that runs elsewhere. Its name is unique within a plan, and a failure says how to repeat it.
    pub fn module(&self) -> Module {
        let mut module = self.setup.module(&self.programs());
        for seed in self.seeds.clone() {
            let command = self.setup.command(seed..seed + 1, true);
            module.add_check(&kernel_name(seed), move |kernel| {
                let advice = |error| anyhow!("{error:#}\n  to shrink it, or --print it: {command}");
                check(&generate(seed, kernel.machine()), kernel).map_err(advice)
            });
        }
        module
    }
}

fn kernel_name(seed: u64) -> String {
    format!("random_{seed}")
}

/// The first wrong value, and how many there are.
#[derive(Debug)]
struct Mismatch {
    first_of_row: usize,
    thread: usize,
    got: u64,
    expected: Expected,
    count: usize,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "out[{} + t] of thread {} is {:#x}, expected {} ({} wrong in all)",
            self.first_of_row, self.thread, self.got, self.expected, self.count
        )
    }
}

impl std::error::Error for Mismatch {}

fn check(program: &Program, kernel: &Kernel) -> Result<()> {
    let expected = evaluate(program, kernel.machine())
        .map_err(|reason| anyhow!("{reason:?}"))
        .context("the program is undefined")?
        .output;
    let row = |statement: &Statement| match *statement {
        Statement::Store(row, _) => Some(row),
        _ => None,
    };
    let last_row = program::statements(&program.body)
        .into_iter()
        .filter_map(row)
        .max();
    let threads = program.threads;
    let mut output = vec![UNWRITTEN; (last_row.unwrap_or(0) + 1) * threads];
    let mut arguments = vec![Arg::input(&program.inputs), Arg::output(&mut output)];
    arguments.extend(Type::COMMON.map(|ty| match ty {
        Type::F32 => Arg::value(f32::from_bits(program.argument(ty) as u32)),
        Type::F64 => Arg::value(f64::from_bits(program.argument(ty))),
        Type::U32 => Arg::value(program.argument(ty) as u32),
        _ => Arg::value(program.argument(ty)),
    }));
    kernel.run(Launch::linear(1, threads as u32), &mut arguments)?;

    let mut wrong = output.iter().enumerate().filter_map(|(index, &got)| {
        let (row, thread) = (index / threads, index % threads);
        let expected = expected
            .get(&row)
            .map_or(Expected::Bits(UNWRITTEN), |row| row[thread]);
        (!expected.allows(got)).then_some(Mismatch {
            first_of_row: row * threads,
            thread,
            got,
            expected,
            count: 1,
        })
    });
    match wrong.next() {
        Some(first) => Err(Mismatch {
            count: 1 + wrong.count(),
            ..first
        }
        .into()),
        None => Ok(()),
    }
}
