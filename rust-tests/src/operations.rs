//! Checks that a device computes `core`'s operations as the CPU does, and keeps their orderings.

mod operands;

use std::iter::zip;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use gpuintrin_harness::{Failures, Launch, Program};
use gpuintrin_test_kernels::operations::atomics::{THREADS, contended};
use gpuintrin_test_kernels::operations::orderings::{PROTOCOLS, SPACING};
use gpuintrin_test_kernels::operations::{Outcome, Table, tables};

use crate::arguments::{buffer, run, slice, value};
use crate::{Job, Kernels};

/// Runs every table in `program`, which was built from `kernels`, and fails with all the operations that differ.
/// Each of the `seeds` gives the same pairs of edge values, and other random ones.
pub fn check(program: &Program, kernels: Kernels, seeds: u64) -> Result<String> {
    let mut results = 0;
    let mut add = |table, seed| compare(program, kernels, table, seed).map(|it| results += it);
    Failures::among(tables().map(|table| (0..seeds).try_for_each(|seed| add(table, seed))))?;
    let rows: usize = tables().map(|table| table.operations.len()).sum();
    Ok(format!("{results} results of {rows} operations agree"))
}

/// Returns the number of results, or fails with the first difference of each operation.
fn compare(program: &Program, kernels: Kernels, table: &Table, seed: u64) -> Result<usize> {
    // A wave for each case is slow, so uniform operands get only a sample.
    let are_uniform = kernels == Kernels::Uniform;
    let (threads, step) = if are_uniform { (1, 7) } else { (THREADS, 1) };
    let cases = operands::cases(table.operand, seed);
    let cases = Vec::from_iter(cases.into_iter().step_by(step));
    let (kernel, width, height) = (table.kernel, cases.len(), table.operations.len());
    let mut outcomes: Vec<Outcome> = vec![[u64::MAX; 3]; width * height];
    let blocks = [width / threads, height, 1].map(|count| count as u32);
    let launch = Launch::blocks(blocks, [threads as u32, 1, 1]);
    let arguments = vec![slice(&cases), buffer(&mut outcomes)];
    run(program, kernel, launch, arguments)?;
    let rows = zip(table.operations, outcomes.chunks(width)).zip(0..);
    Failures::among(rows.map(|((source, row), operation)| {
        for (&case, &device) in zip(&cases, row) {
            let cpu = evaluate(table, operation, case);
            ensure!(
                device == cpu,
                "{kernel}: `{source}` of {case:x?} is {device:x?}, and {cpu:x?} on the CPU"
            );
        }
        Ok(())
    }))?;
    Ok(outcomes.len())
}

/// Outside a launch, all callers share the words of the atomics.
fn evaluate(table: &Table, operation: u32, case: [u128; 3]) -> Outcome {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _lock = ONE_AT_A_TIME.lock();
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
    let threads = job.input.len();
    Ok(format!("contended: {threads} threads lose no update"))
}

/// Passes messages between blocks in every protocol. Only a real GPU runs blocks at once.
pub fn check_orderings(program: &Program) -> Result<String> {
    // The rounds fit in the narrowest flag.
    const ROUNDS: u32 = 255;
    const LAUNCHES: usize = 20;
    const PAIRS: u32 = 8192;
    let (mut report, mut is_right) = (String::new(), true);
    for (source, protocol) in PROTOCOLS.iter().zip(0_u32..) {
        let mut counts = [0_u64; 2];
        let words = vec![0_u64; 2 * PAIRS as usize * SPACING];
        for threads in [32, 128].repeat(LAUNCHES / 2) {
            let (words, counts) = (slice(&words), buffer(&mut counts));
            let arguments = vec![value(protocol), value(ROUNDS), words, counts];
            let launch = Launch::linear(2 * PAIRS / threads, threads);
            let outcome = run(program, "pass_messages", launch, arguments);
            outcome.with_context(|| format!("in `{source}`"))?;
        }
        let [stale, racing] = counts;
        is_right &= protocol == 0 || stale == 0 && racing > 0;
        let note = if protocol == 0 { " (allowed)" } else { "" };
        // `stringify!` breaks long lines.
        let source = source.replace('\n', " ");
        report += &format!("{source}: {stale} stale{note} of {racing} racing reads\n");
    }
    ensure!(is_right, "an ordering is lost or untested:\n{report}");
    Ok(report.trim_end().to_owned())
}
