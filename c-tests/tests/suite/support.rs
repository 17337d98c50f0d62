//! The list of tests, and what the tests share.

use anyhow::Result;
use gpuintrin_c_tests::suite::plan::Part;
use gpuintrin_c_tests::suite::plan::sweeps::{self, Shards};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::{AMD_TARGETS, Capability, Failures, Target};
use libtest_mimic::Trial;
use std::collections::BTreeMap;
use std::fs;

pub const GFX90A: Target = Target::new("gfx90a", 64);
pub const GFX942: Target = Target::new("gfx942", 64);
pub const GFX1100: Target = Target::new("gfx1100", 32);

pub const SM_90: Target = Target::new("sm_90", 32);

/// Which run has a test. `make test-full` has all that `make test` lacks.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Quick,
    /// `make test` runs it on gfx942, on gfx1100 in waves of 32 and on sm_90.
    QuickOnSome,
    /// `make test` runs it on these targets, under clang 22 alone.
    QuickOn(&'static [Target]),
    Long,
}

pub type Build = (Target, Toolchain);
type Named<'a, Test> = &'a [(&'a str, Test)];

#[derive(Default)]
pub struct Tests {
    pub trials: Vec<Trial>,
    file: &'static str,
}

impl Tests {
    pub fn of(&mut self, file: &'static str, register: fn(&mut Self)) {
        self.file = file;
        register(self);
    }

    pub fn add(&mut self, tier: Tier, name: &str, test: impl Fn() -> Result<()> + Send + 'static) {
        let run = move || test().map_err(|error| format!("{error:#}").into());
        let trial = Trial::test(format!("{}::{name}", self.file), run);
        self.trials
            .push(trial.with_ignored_flag(tier == Tier::Long));
    }

    pub fn all(&mut self, tier: Tier, tests: Named<fn() -> Result<()>>) {
        for &(name, test) in tests {
            self.add(tier, name, test);
        }
    }

    /// The tests that are added to the result run once for each of `builds`.
    pub fn on(&mut self, tier: Tier, builds: &[Build]) -> OnBuilds<'_> {
        OnBuilds(self, tier, builds.into())
    }
}

pub struct OnBuilds<'a>(&'a mut Tests, Tier, Vec<Build>);

impl OnBuilds<'_> {
    pub fn add<Test>(&mut self, name: &str, test: Test)
    where
        Test: Fn(Target, Toolchain) -> Result<()> + Send + Copy + 'static,
    {
        for &(target, toolchain) in &self.2 {
            let is_quick = match self.1 {
                Tier::QuickOnSome => [GFX942, GFX1100, SM_90].contains(&target),
                Tier::QuickOn(targets) => targets.contains(&target) && toolchain.clang == 22,
                tier => tier == Tier::Quick,
            };
            let tier = if is_quick { Tier::Quick } else { Tier::Long };
            let name = format!("{name}::{target}-{toolchain}");
            self.0.add(tier, &name, move || test(target, toolchain));
        }
    }

    pub fn all(&mut self, tests: Named<fn(Target, Toolchain) -> Result<()>>) {
        tests.iter().for_each(|&(name, test)| self.add(name, test));
    }

    /// A test of each of `parts`, under that part's name.
    pub fn parts(&mut self, parts: &[Part], check: fn(&Module) -> Result<()>) {
        for &part in parts {
            self.add(part.0, move |target, it| check(&part.module(target, it)));
        }
    }

    /// A test of all modules of a sweep.
    pub fn sweep(&mut self, shards: Shards, check: fn(&Module) -> Result<()>) {
        self.add(shards.name, move |target, toolchain| {
            Failures::among(sweeps::modules(target, toolchain, shards).iter().map(check))
        });
    }
}

pub fn builds(targets: &[Target], toolchains: &[Toolchain]) -> Vec<Build> {
    let with_each = |&target: &Target| toolchains.iter().map(move |&toolchain| (target, toolchain));
    targets.iter().flat_map(with_each).collect()
}

/// A clang that is too old for gfx950 gets gfx908, which is otherwise untested. The test's name says so.
pub fn known(target: Target, toolchain: Toolchain) -> Build {
    match toolchain.knows(target) {
        true => (target, toolchain),
        false => (Target::new("gfx908", 64), toolchain),
    }
}

/// Every tested AMD target under each of `toolchains`.
pub fn amd(toolchains: &[Toolchain]) -> Vec<Build> {
    let builds = builds(&AMD_TARGETS, toolchains).into_iter();
    builds.map(|(target, it)| known(target, it)).collect()
}

/// A module of kernels that are only looked at.
pub fn module_of(name: &str, target: Target, toolchain: Toolchain, source: &str) -> Module {
    Module::new(name, target, toolchain).with(|module| module.add_source(source))
}

/// The module as LLVM IR.
pub fn llvm_ir(module: &Module, flags: &[&str]) -> Result<String> {
    let compiler =
        module
            .compiler()?
            .flags(["-S", "-emit-llvm", "-Wno-unused-command-line-argument"]);
    Ok(fs::read_to_string(compiler.flags(flags).run()?)?)
}

/// Each function that `ir` defines, with its body.
pub fn ir_functions(ir: &str) -> BTreeMap<&str, &str> {
    let definitions = ir.split("\ndefine ").skip(1);
    definitions
        .filter_map(|text| {
            let (name, rest) = text.split_once('@')?.1.split_once('(')?;
            Some((name, rest.split_once("\n}")?.0))
        })
        .collect()
}

/// The instructions that start with one of `prefixes`.
pub fn starting_with<'a>(assembly: &[&'a str], prefixes: &[&str]) -> Vec<&'a str> {
    let matches = |line: &&str| prefixes.iter().any(|prefix| line.starts_with(prefix));
    assembly.iter().copied().filter(matches).collect()
}

/// Where `ds_bpermute` stays within a half of the wave.
pub fn has_split_permute(target: Target) -> bool {
    target.wave_size == 64 && target.has(Capability::SplitPermute)
}
