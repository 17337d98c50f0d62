//! Tests the CPU launch's check for races against a model written from `docs/cpu.md`.
//!
//! `kernels/races.c` runs random programs and logs the order of their operations. The launch must stop
//! at the first access that the model faults in that order, and at no other.

mod generate;
mod model;
mod program;

use anyhow::{Context, Result, bail, ensure};
use model::{Event, Model};
use program::{Program, SCOPES};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Debug, Default)]
pub struct Tally {
    pub clean: usize,
    /// The clean programs that would race if atomics and fences ordered nothing.
    pub ordered_by_atomics: usize,
    pub races: usize,
    pub unwritten: usize,
}

/// What the launch of one program did.
struct Run {
    message: String,
    failed: bool,
    log: Vec<Event>,
}

/// Runs the programs of `count` seeds from `seed` on, with `program`, the compiled `races.c`.
pub fn check(program: &Path, seed: u64, count: usize) -> Result<Tally> {
    let mut child = (Command::new(program)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn())
    .with_context(|| format!("cannot run {}", program.display()))?;
    let mut input = child.stdin.take().expect("it is piped");
    let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
    let mut tally = Tally::default();
    let outcome = (0..count as u64).try_for_each(|number| {
        let seed = seed.wrapping_add(number);
        let program = generate::generate(seed);
        input.write_all(program.to_string().as_bytes())?;
        let run = read_run(&program, &mut output).with_context(|| format!("seed {seed}"))?;
        compare(&program, &run, &mut tally)
            .with_context(|| format!("seed {seed}: {}", listing(&program, &run)))
    });
    drop(input);
    let status = child.wait()?;
    outcome?;
    ensure!(
        status.success(),
        "{} ended with {status}",
        program.display()
    );
    Ok(tally)
}

fn read_run(program: &Program, output: impl BufRead) -> Result<Run> {
    let mut message = String::new();
    for line in output.lines() {
        let line = line?;
        let Some(numbers) = line.strip_prefix("result ") else {
            message += &(line + "\n");
            continue;
        };
        let numbers: Vec<usize> = numbers
            .split(' ')
            .map(str::parse)
            .collect::<Result<_, _>>()?;
        let event = |&[index, block, thread, scope]: &[usize; 4]| {
            let mut op = program.ops[index];
            op.scope = SCOPES[scope];
            Event {
                index,
                op,
                block,
                thread,
            }
        };
        let log = numbers[1..].as_chunks().0.iter().map(event).collect();
        return Ok(Run {
            message,
            failed: numbers[0] != 0,
            log,
        });
    }
    bail!("the process ended during the launch:\n{message}")
}

fn compare(program: &Program, run: &Run, tally: &mut Tally) -> Result<()> {
    let mut model = Model::default();
    for (number, event) in run.log.iter().enumerate() {
        let (unwritten, rivals) = (model.reads_unwritten(event), model.rivals(event));
        if !unwritten && rivals.is_empty() {
            model.run(program, *event);
            continue;
        }
        let mut lines = run.message.lines();
        let first = lines.next().unwrap_or("");
        let stopped = run.failed && number + 1 == run.log.len() && first.contains(&place(event));
        if stopped && unwritten && first.ends_with("reads shared memory that nobody has written") {
            tally.unwritten += 1;
            return Ok(());
        }
        let memory = if event.op.shared { "shared" } else { "global" };
        let other = lines.find(|line| line.contains("thread (")).unwrap_or("");
        ensure!(
            stopped
                && first.contains("data race")
                && tells(first, event, memory)
                && rivals.iter().any(|rival| tells(other, rival, "it")),
            "the model stops at event {number}, with unwritten: {unwritten}, and rivals: {:?}",
            Vec::from_iter(rivals.iter().map(describe))
        );
        tally.races += 1;
        return Ok(());
    }
    ensure!(
        !run.failed && run.message.is_empty(),
        "the model finds no mistake"
    );
    let events = program.ops.iter().flat_map(|&op| program.threads_of(op));
    ensure!(
        run.log.len() == events.count(),
        "some operations did not run"
    );

    let mut model = Model::with_only_barriers();
    tally.clean += 1;
    tally.ordered_by_atomics += usize::from(run.log.iter().any(|event| {
        let races = !model.rivals(event).is_empty();
        model.run(program, *event);
        races
    }));
    Ok(())
}

fn place(event: &Event) -> String {
    format!(
        "block ({}, 0, 0), thread ({}, 0, 0)",
        event.block, event.thread
    )
}

/// Whether a line of the launch's message names `event`'s thread and its sort of access to `object`.
fn tells(line: &str, event: &Event, object: &str) -> bool {
    let verb = if event.op.kind.writes() {
        "writes"
    } else {
        "reads"
    };
    line.contains(&place(event))
        && line.contains(&format!("{verb} {object}"))
        && line.contains("atomically") == event.op.kind.is_atomic()
}

fn describe(event: &Event) -> String {
    let (op, mut text) = (event.op, format!("{}: {:?}", place(event), event.op.kind));
    if op.kind.is_access() {
        let memory = if op.shared { "shared" } else { "global" };
        text += &format!(" {memory}[{:?}]", event.bytes());
    }
    if op.kind.is_atomic() || op.kind == program::Kind::Fence {
        text += &format!(" {:?} {:?}", op.order, op.scope);
    } else if op.mask > 1 {
        text += &format!(" {:#x}", op.mask);
    }
    text
}

fn listing(program: &Program, run: &Run) -> String {
    let Program {
        blocks,
        threads,
        wave_size,
        ..
    } = program;
    let mut text = format!("{blocks} blocks of {threads} in waves of {wave_size} ran this:\n");
    let mut number = 0;
    for together in run.log.chunk_by(|a, b| a.index == b.index) {
        text += &match together.len() - 1 {
            0 => format!("{number:5} {}\n", describe(&together[0])),
            more => format!("{number:5} {}, and {more} more\n", describe(&together[0])),
        };
        number += together.len();
    }
    format!(
        "{text}The launch returned {}.\n{}",
        u8::from(run.failed),
        run.message
    )
}
