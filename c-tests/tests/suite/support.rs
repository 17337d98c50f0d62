//! The list of tests, and what the tests share.

use anyhow::Result;
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::{AMD_TARGETS, Capability, Target};
use libtest_mimic::Trial;
use std::collections::BTreeMap;
use std::fs;

pub const GFX90A: Target = Target::new("gfx90a", 64);
pub const GFX942: Target = Target::new("gfx942", 64);
pub const GFX1100: Target = Target::new("gfx1100", 32);

pub const SM_90: Target = Target::new("sm_90", 32);

/// Which run has a test.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    /// `make test`.
    Quick,
    /// `make test` on gfx942, on gfx1100 in waves of 32 and on sm_90, and `make test-full` on the other targets.
    QuickOnSome,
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

    pub fn add(
        &mut self,
        tier: Tier,
        name: &str,
        test: impl FnOnce() -> Result<()> + Send + 'static,
    ) {
        let run = || test().map_err(|error| format!("{error:#}").into());
        let trial = Trial::test(format!("{}::{name}", self.file), run);
        self.trials
            .push(trial.with_ignored_flag(tier == Tier::Long));
    }

    pub fn add_all(&mut self, tier: Tier, tests: Named<fn() -> Result<()>>) {
        tests
            .iter()
            .for_each(|&(name, test)| self.add(tier, name, test));
    }

    pub fn add_for(
        &mut self,
        tier: Tier,
        builds: &[Build],
        name: &str,
        test: impl Fn(Target, Toolchain) -> Result<()> + Send + Copy + 'static,
    ) {
        for &(target, toolchain) in builds {
            let is_long = tier == Tier::QuickOnSome && ![GFX942, GFX1100, SM_90].contains(&target);
            let name = format!("{name}::{target}-{toolchain}");
            self.add(if is_long { Tier::Long } else { tier }, &name, move || {
                test(target, toolchain)
            });
        }
    }

    pub fn add_all_for(
        &mut self,
        tier: Tier,
        builds: &[Build],
        tests: Named<fn(Target, Toolchain) -> Result<()>>,
    ) {
        tests
            .iter()
            .for_each(|&(name, test)| self.add_for(tier, builds, name, test));
    }
}

pub fn builds(targets: &[Target], toolchains: &[Toolchain]) -> Vec<Build> {
    let with_each = |&target: &Target| toolchains.iter().map(move |&toolchain| (target, toolchain));
    targets.iter().flat_map(with_each).collect()
}

/// Every tested AMD target. A clang that is too old for gfx950 gets gfx908, which is otherwise untested.
pub fn amd(toolchains: &[Toolchain]) -> Vec<Build> {
    let mut builds = builds(&AMD_TARGETS, toolchains);
    let unknown = builds
        .iter_mut()
        .filter(|(target, toolchain)| !toolchain.knows(*target));
    unknown.for_each(|(target, _)| *target = Target::new("gfx908", 64));
    builds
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
