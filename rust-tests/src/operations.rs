//! Checks that a device computes `core`'s operations as the CPU does, and keeps their orderings.

mod operands;

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use gpuintrin_harness::{Arg, Launch, Program};
use gpuintrin_test_kernels::operations::atomics::{THREADS, contended};
use gpuintrin_test_kernels::operations::orderings::{PROTOCOLS, SPACING};
use gpuintrin_test_kernels::operations::{Outcome, Table, tables};

use crate::Job;

/// Which operands the tables get.
#[derive(Clone, Copy)]
pub struct Cases {
    /// Each seed gives the same pairs of edge values, and other random ones.
    pub seeds: u64,
    /// Whether the kernels were built with the feature `uniform`.
    pub are_uniform: bool,
}

/// Runs every table, and fails with all the operations that differ.
pub fn check(program: &Program, cases: Cases) -> Result<String> {
    let (mut results, mut differences) = (0, Vec::new());
    for table in tables() {
        for seed in 0..cases.seeds {
            let known = differences.len();
            match compare(program, table, seed, cases.are_uniform, &mut differences) {
                Ok(count) => results += count,
                Err(error) => differences.push(format!("{}: {error:#}", table.kernel)),
            }
            if differences.len() > known {
                break;
            }
        }
    }
    ensure!(differences.is_empty(), "{}", differences.join("\n"));
    let operations: usize = tables().map(|table| table.operations.len()).sum();
    Ok(format!(
        "{operations} operations: {results} results as on the CPU"
    ))
}

/// Adds the first difference of each operation, and returns the number of results.
fn compare(
    program: &Program,
    table: &Table,
    seed: u64,
    are_uniform: bool,
    differences: &mut Vec<String>,
) -> Result<usize> {
    // A wave for each case is slow, so those get only a sample.
    let (threads, step) = if are_uniform { (1, 7) } else { (THREADS, 1) };
    let cases = operands::cases(table.operand, seed);
    let cases = Vec::from_iter(cases.into_iter().step_by(step));
    let (width, height) = (cases.len(), table.operations.len());
    let mut outcomes: Vec<Outcome> = vec![[u64::MAX; 3]; width * height];
    let blocks = [width / threads, height, 1].map(|count| count as u32);
    let arguments = &mut [
        Arg::input(&cases),
        Arg::value(width),
        Arg::output(&mut outcomes),
        Arg::value(width * height),
    ];
    program.run(
        table.kernel,
        Launch::blocks(blocks, [threads as u32, 1, 1]),
        arguments,
    )?;
    for ((source, row), operation) in table.operations.iter().zip(outcomes.chunks(width)).zip(0..) {
        differences.extend(cases.iter().zip(row).find_map(|(&case, &device)| {
            let cpu = evaluate(table, operation, case);
            (device != cpu).then(|| {
                let kernel = table.kernel;
                format!("{kernel}: `{source}` of {case:x?} is {device:x?}, and {cpu:x?} on the CPU")
            })
        }));
    }
    Ok(outcomes.len())
}

/// Outside a launch, all callers share the words of the atomics.
fn evaluate(table: &Table, operation: u32, case: [u128; 3]) -> Outcome {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    (table.evaluate)(operation, case)
}

/// Checks that no update is lost when many threads make them at once.
pub fn check_contention(program: &Program, wave_size: u32, blocks: u32) -> Result<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let job = Job {
        name: "contended",
        kernel: contended,
        blocks,
        block: [128, 1, 1],
        input: (0..128 * blocks).map(|_| rng.u64(..)).collect(),
        outputs: 20,
    };
    job.compare(program, wave_size)?;
    Ok(format!(
        "contended: {} threads lose no update",
        job.input.len()
    ))
}

/// Passes messages between blocks in every protocol. Only a card runs blocks at once.
pub fn check_orderings(program: &Program) -> Result<String> {
    // The rounds fit in the narrowest flag.
    const ROUNDS: u32 = 255;
    const LAUNCHES: usize = 20;
    const PAIRS: u32 = 8192;
    let (mut report, mut is_right) = (Vec::new(), true);
    for (source, protocol) in PROTOCOLS.iter().zip(0_u32..) {
        let mut counts = [0_u64; 2];
        let words = vec![0_u64; 2 * PAIRS as usize * SPACING];
        for threads in [32, 128].repeat(LAUNCHES / 2) {
            let arguments = &mut [
                Arg::value(protocol),
                Arg::value(ROUNDS),
                Arg::input(&words),
                Arg::value(words.len()),
                Arg::output(&mut counts),
                Arg::value(2_usize),
            ];
            let launch = Launch::linear(2 * PAIRS / threads, threads);
            let outcome = program.run("pass_messages", launch, arguments);
            outcome.with_context(|| format!("in `{source}`"))?;
        }
        let [stale, racing] = counts;
        is_right &= protocol == 0 || stale == 0 && racing > 0;
        let note = if protocol == 0 { " (allowed)" } else { "" };
        // `stringify!` breaks long lines.
        let source = source.replace('\n', " ");
        report.push(format!(
            "{source}: {stale} stale{note} of {racing} racing reads"
        ));
    }
    ensure!(
        is_right,
        "an ordering is lost, or was not put to the test:\n{}",
        report.join("\n")
    );
    Ok(report.join("\n"))
}
