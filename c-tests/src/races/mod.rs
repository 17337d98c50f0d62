//! Tests the CPU launch's race check against a model written from `docs/cpu.md`.
//!
//! `kernels/races.c` runs random programs and logs the order of their operations. The launch must stop at the first
//! access in that order that the model rejects, and at no other.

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

/// Runs the programs of `count` seeds from `seed` on. `executable` is the compiled `races.c`.
pub fn check(executable: &Path, seed: u64, count: usize) -> Result<Tally> {
    let (mut command, name) = (Command::new(executable), executable.display());
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.with_context(|| format!("cannot run {name}"))?;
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
    ensure!(status.success(), "{name} ended with {status}");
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
        let numbers: Vec<usize> = Result::from_iter(numbers.split(' ').map(str::parse))?;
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
        let other = lines.find(|line| line.contains("thread (")).unwrap_or("");
        ensure!(
            stopped
                && first.contains("data race")
                && tells(first, event, event.op.memory())
                && rivals.iter().any(|rival| tells(other, rival, "it")),
            "the model stops at event {number}, with unwritten: {unwritten}, and rivals: {:?}",
            Vec::from_iter(rivals.iter().map(describe))
        );
        tally.races += 1;
        return Ok(());
    }
    let is_clean = !run.failed && run.message.is_empty();
    ensure!(is_clean, "the model finds no bug in the kernel");
    let events = program.ops.iter().flat_map(|&op| program.threads_of(op));
    let is_complete = run.log.len() == events.count();
    ensure!(is_complete, "some operations did not run");

    let mut model = Model::with_only_barriers();
    tally.clean += 1;
    tally.ordered_by_atomics += usize::from(run.log.iter().any(|event| {
        let races = !model.rivals(event).is_empty();
        model.run(program, *event);
        races
    }));
    Ok(())
}

fn place(Event { block, thread, .. }: &Event) -> String {
    format!("block ({block}, 0, 0), thread ({thread}, 0, 0)")
}

/// Whether a line of the launch's message names the thread of `event`, and its kind of access to `object`.
fn tells(line: &str, event: &Event, object: &str) -> bool {
    let kind = event.op.kind;
    let verb = if kind.writes() { "writes" } else { "reads" };
    line.contains(&place(event))
        && line.contains(&format!("{verb} {object}"))
        && line.contains("atomically") == kind.is_atomic()
}

fn describe(event: &Event) -> String {
    let (op, mut text) = (event.op, format!("{}: {:?}", place(event), event.op.kind));
    if op.kind.is_access() {
        text += &format!(" {}[{:?}]", op.memory(), event.bytes());
    }
    if op.kind.is_atomic() || op.kind == program::Kind::Fence {
        text += &format!(" {:?} {:?}", op.order, op.scope);
    } else if op.mask > 1 {
        text += &format!(" {:#x}", op.mask);
    }
    text
}

fn listing(program: &Program, run: &Run) -> String {
    let (blocks, threads, wave_size) = (program.blocks, program.threads, program.wave_size);
    let mut text = format!("{blocks} blocks of {threads} in waves of {wave_size} ran this:\n");
    let mut number = 0;
    for together in run.log.chunk_by(|a, b| a.index == b.index) {
        text += &match together.len() - 1 {
            0 => format!("{number:5} {}\n", describe(&together[0])),
            more => format!("{number:5} {}, and {more} more\n", describe(&together[0])),
        };
        number += together.len();
    }
    let status = u8::from(run.failed);
    format!("{text}The launch returned {status}.\n{}", run.message)
}
