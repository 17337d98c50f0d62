//! What the tests share.

use anyhow::{Result, ensure};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::{Capability, Device, OpenCl, Program, Target, Vendor};
use std::collections::BTreeMap;
use std::fs;
use std::sync::{Arc, Mutex};

pub const GFX90A: Target = Target::new("gfx90a", 64);
pub const GFX942: Target = Target::new("gfx942", 64);
pub const GFX1100: Target = Target::new("gfx1100", 32);

/// `target`, or another GPU in its place where the clang is too old for it.
pub fn known_to(toolchain: Toolchain, target: Target) -> Target {
    match toolchain.knows(target) {
        true => target,
        false => Target::new("gfx908", 64),
    }
}

/// Collects failures, so that one run shows them all.
#[derive(Default)]
pub struct Failures(Vec<String>);

impl Failures {
    pub fn note(&mut self, outcome: Result<()>) {
        self.0
            .extend(outcome.err().map(|error| format!("{error:#}")));
    }

    pub fn require(&mut self, holds: bool, failure: impl FnOnce() -> String) {
        self.0.extend((!holds).then(failure));
    }

    pub fn finish(self) -> Result<()> {
        ensure!(
            self.0.is_empty(),
            "{} failed:\n{}",
            self.0.len(),
            self.0.join("\n")
        );
        Ok(())
    }
}

/// What runs code for `target`.
pub fn device(target: Target) -> Device {
    match target.vendor() {
        Vendor::Spirv => Device::OpenCl(OpenCl::new(target.wave_size)),
        _ => Device::Interpreter,
    }
}

/// The module on its [`device`]. Several tests use the same module, and it is loaded once.
pub fn load(module: &Module) -> Result<Arc<Program>> {
    type Slot = Arc<Mutex<Option<Arc<Program>>>>;
    static LOADED: Mutex<BTreeMap<(String, u64), Slot>> = Mutex::new(BTreeMap::new());
    let key = (module.to_string(), module.source_hash());
    let slot = LOADED
        .lock()
        .expect("no panic")
        .entry(key)
        .or_default()
        .clone();
    let mut slot = slot.lock().expect("loading does not panic");
    match &*slot {
        Some(program) => Ok(program.clone()),
        None => Ok(slot.insert(Arc::new(load_once(module)?)).clone()),
    }
}

/// [`load`] for a module that no other test needs, and which should not stay in memory.
pub fn load_once(module: &Module) -> Result<Program> {
    device(module.target).load(module.compile()?)
}

/// Runs the module's checks on its [`device`].
pub fn passes(module: &Module) -> Result<()> {
    passes_in(module, &*load(module)?)
}

pub fn passes_in(module: &Module, program: &Program) -> Result<()> {
    let mut failures = Failures::default();
    module
        .run(&device(module.target), program)
        .for_each(|(_, outcome)| failures.note(outcome));
    failures.finish()
}

/// A module of kernels that are only looked at.
pub fn module_of(name: &str, target: Target, toolchain: Toolchain, source: &str) -> Module {
    let mut module = Module::new(name, target, toolchain);
    module.add_source(source);
    module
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
