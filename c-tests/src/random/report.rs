//! Turns a failure into a small C file and a short summary.

use super::batch::{Failure, Setup};
use super::program::{self, COLUMNS, Node, Program, UNIFORM_COLUMN};
use super::shrink::shrink;
use anyhow::Result;
use gpuintrin_harness::Device;
use gpuintrin_model::Type;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Shrinks the program while it fails at the same stage, and writes it into `folder`.
pub fn report(
    setup: Setup,
    device: &Device,
    (seed, program): (u64, Program),
    failure: &Failure,
    folder: &Path,
) -> Result<String> {
    let (machine, mut summary) = (setup.machine(), failure.to_string());
    let program = shrink(program, machine, |candidate| {
        let failures = setup.run(device, &[(seed, candidate.clone())]);
        let failures = failures.unwrap_or_default();
        let again = failures.iter().find(|(_, new)| new.stage == failure.stage);
        again.map(|(_, new)| summary = new.to_string()).is_some()
    });
    let command = setup.command(seed..seed + 1, matches!(device, Device::Gpu(_)));
    if program::calls(&program.body) == 0 {
        summary += "\nIt needs no call that involves other lanes: suspect the compiler alone.";
    }
    let text = format!("{command}\n{summary}\n{}", launch(&program));
    let comment = String::from_iter(text.lines().map(|line| format!("// {line}\n")));
    let module = setup.module(&[(seed, program)]);
    let path = folder.join(format!("{module}.c"));
    fs::create_dir_all(folder)?;
    fs::write(&path, comment + module.source())?;
    Ok(format!("shrunk to {}: {summary}", path.display()))
}

/// Describes the launch and every input that the kernel reads, so that it can be run without the generator.
fn launch(program: &Program) -> String {
    let values = |first: usize, count: usize| {
        let values = &program.inputs[first..][..count];
        format!("in[{first}..] = {values:x?} in hex")
    };
    let argument = |ty: Type| format!("a_{ty} has the bits {:#x}", program.argument(ty));
    let reads = program::expressions(&program.body).filter_map(|expr| match expr.node {
        Node::Input(row) => Some(values(row * COLUMNS, program.threads)),
        Node::UniformInput(row) => Some(values(row * COLUMNS + UNIFORM_COLUMN, 1)),
        Node::Argument => Some(argument(expr.ty)),
        _ => None,
    });
    let reads = Vec::from_iter(BTreeSet::from_iter(reads)).join("\n");
    format!("One block of {} threads.\n{reads}", program.threads)
}
