//! A Rust kernel has at most a tenth more instructions than its C twin. `--nocapture` shows them.
//! Arrays and closures leave no stack and no call.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gpuintrin::Buffer;
use gpuintrin_harness::{Compile, Device, Program, Target, root};
use gpuintrin_rust_tests::Job;
use gpuintrin_test_kernels::api::twins::*;

use crate::*;

type Twin = fn(&[u32], Buffer<u32>);

const TWINS: [(&str, Twin); 5] = [
    ("twin_scale", twin_scale),
    ("twin_wave_sum", twin_wave_sum),
    ("twin_neighbours", twin_neighbours),
    ("twin_block_sum", twin_block_sum),
    ("twin_reverse", twin_reverse),
];

/// The instruction count of each twin. On AMDGPU, each must also give what Rust does on the CPU.
fn measure(target: Target, code: &Path) -> Result<Vec<usize>> {
    if !target.is_amd() {
        let ptx = fs::read_to_string(code)?;
        let count = |(name, _)| Ok(ptx_of(&ptx, name)?.len());
        return TWINS.into_iter().map(count).collect();
    }
    let program = Device::Interpreter.load(code)?;
    let count = |(name, kernel)| {
        let job = Job {
            name,
            kernel,
            blocks: 1,
            block: [128, 1, 1],
            input: (0..128).map(|index| index * 37 % 101).collect(),
            outputs: 128,
        };
        job.compare(&program, target.wave_size)?;
        Ok(assembly_of(&program, name)?.len())
    };
    TWINS.into_iter().map(count).collect()
}

/// The instructions of a kernel that must make no call and use no stack.
pub fn assembly_of<'a>(program: &'a Program, name: &str) -> Result<Vec<&'a str>> {
    let kernel = program.kernel(name)?;
    let assembly = kernel.assembly();
    assert!(
        !assembly.iter().any(|line| line.starts_with("s_swappc")),
        "{name} calls"
    );
    assert_eq!(kernel.scratch_bytes(), 0, "{name} has a stack");
    Ok(assembly)
}

/// As [`assembly_of`].
pub fn ptx_of<'a>(ptx: &'a str, name: &str) -> Result<Vec<&'a str>> {
    let start = ptx
        .find(&format!(".entry {name}("))
        .context("no such kernel")?;
    let body = ptx[start..].lines().take_while(|&line| line != "}");
    let statements = body.map(str::trim).filter(|line| line.ends_with(';'));
    let instructions: Vec<_> = statements.filter(|line| !line.starts_with('.')).collect();
    assert!(
        !instructions.iter().any(|line| line.starts_with("call")),
        "{name} calls"
    );
    let has_stack = instructions
        .iter()
        .any(|line| line.contains("__local_depot"));
    assert!(!has_stack, "{name} has a stack");
    Ok(instructions)
}

fn rust_costs_what_c_does(targets: &[Target]) -> Result<()> {
    let source = root().join("rust-tests/kernels/twins.c");
    let mut too_long = Vec::new();
    println!("Rust / C: {:?}", TWINS.map(|twin| twin.0));
    for &target in targets {
        let rust = measure(target, code(target)?)?;
        let c = measure(target, &Compile::new(&source, target).flag("-O3").run()?)?;
        print!("| {} |", target.gpu);
        for ((name, _), (rust, c)) in TWINS.iter().zip(rust.into_iter().zip(c)) {
            print!(" {rust} / {c} |");
            if 10 * rust > 11 * c {
                too_long.push(format!("{name} on {target}: {rust} against {c}"));
            }
        }
        println!();
    }
    assert!(too_long.is_empty(), "{too_long:#?}");
    Ok(())
}

fn tile_and_block_functions_leave_no_stack_and_no_call(targets: &[Target]) -> Result<()> {
    let names = [
        "tiles",
        "halves",
        "block_of_any_size",
        "block_of_84",
        "block_of_256",
        "block_of_1024",
    ];
    for &target in targets.iter().filter(|it| it.is_amd()) {
        let program = Device::Interpreter.load(code(target)?)?;
        (names.iter()).try_for_each(|name| assembly_of(&program, name).map(drop))?;
    }
    for &target in targets.iter().filter(|it| !it.is_amd()) {
        let ptx = fs::read_to_string(code(target)?)?;
        (names.iter()).try_for_each(|name| ptx_of(&ptx, name).map(drop))?;
    }
    Ok(())
}

#[test]
fn both_hold() -> Result<()> {
    rust_costs_what_c_does(&QUICK)?;
    tile_and_block_functions_leave_no_stack_and_no_call(&QUICK)
}

#[test]
#[ignore = "make test-full runs it"]
fn both_hold_on_the_other_gpus() -> Result<()> {
    rust_costs_what_c_does(&[GFX1100, GFX1201, SM_70])?;
    tile_and_block_functions_leave_no_stack_and_no_call(&OTHERS)
}
