//! Running the threads of each block in turn.

use core::cell::{Cell, RefCell};
use core::ops::Range;
use core::panic::AssertUnwindSafe;
use core::{array, mem};
use std::io::{self, Write};
use std::panic::catch_unwind;
use std::vec::Vec;
use std::{eprintln, format, process};

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::access::Region;
use super::error::{Bug, Error, ErrorKind};
use super::foreign::Foreign;
use super::launch::{Launch, position};
use super::order::Order;
use super::race::Races;
use super::report::Reports;
use super::running;
use super::shared::Arrays;
use super::site::Site;
use super::stacks::{Permit, Stacks};
use super::suppress::POLICY;
use super::thread::{self, Block, Grid, Group, Hidden, Thread, Wait};
use super::watchdog::Watchdog;
use super::wave::{Lane, State, Wave};
use crate::types::events::Barrier;

/// A wave runs up to this many calls ahead of the next. Running ahead exposes a missing barrier. The limit
/// lets the next wave run, in case this one is waiting for it.
const CALLS_IN_A_TURN: u32 = 256;

const CAN_UNWIND: bool = cfg!(panic = "unwind");

pub(super) fn run(
    launch: Launch,
    foreign: Option<&dyn Foreign>,
    kernel: &dyn Fn(),
    site: Site,
) -> Result<(), Error> {
    let _enclosing_thread = Hidden::new();
    thread::watch_panics();
    if let Some(flaw) = &POLICY.flaw {
        return Err(Error::refused(flaw.clone()));
    }
    let checked_threads = launch.threads_in_grid().filter(|_| launch.checks_races);
    let grid = Grid {
        launch,
        site,
        kernel,
        foreign,
        races: checked_threads.map(|count| RefCell::new(Races::new(count))),
        checks_global: foreign.is_some_and(Foreign::checks_global),
        has_suppressions: POLICY.has_suppressions(),
        reports: Reports::default(),
        origins: RefCell::default(),
        regions: [const { Cell::new(Region::EMPTY) }; _],
        unwinder: RefCell::default(),
        thread_ids: (0..launch.threads_in_block().into())
            .map(|it| position(it, launch.num_threads))
            .collect(),
        progress: (0..launch.threads_in_block())
            .map(|_| RefCell::default())
            .collect(),
        warnings: RefCell::default(),
    };
    let shared_bytes = foreign.map_or(launch.dynamic_shared, Foreign::shared_bytes);
    (Arrays::default().check_room(shared_bytes, launch.wave_size)).map_err(Error::refused)?;
    let threads = launch.threads_in_block() as usize;
    let _permit = Permit::wait_for(threads);
    let mut stacks = Stacks::new(threads, launch.stack_for_a_thread())
        .map_err(|error| Error::refused(format!("cannot allocate the stacks: {error}")))?;
    let mut order = Order::new(launch.seed);
    let outcome = Watchdog::guard(launch, |watchdog| {
        order
            .blocks(launch.blocks_in_grid())
            .try_for_each(|number| {
                watchdog.start_block(number);
                let stacks = &mut stacks.all[..threads];
                run_block(&grid, number, stacks, &mut order, watchdog)
            })
    });
    print_warnings(&grid);
    if outcome.is_ok() {
        stacks.keep();
    } else if !CAN_UNWIND && foreign.is_none() {
        // Other code may still point into the frames of the threads that were under way.
        mem::forget(stacks);
    }
    outcome.and(grid.reports.outcome())
}

/// Names each source line once, however many callers it has.
fn print_warnings(grid: &Grid) {
    let mut named = Vec::new();
    for (block, warning) in grid.warnings.take() {
        let warning = warning.in_block(block, &grid.launch);
        let line = warning.place().map(|it| (it.file.clone(), it.line));
        if !named.contains(&line) {
            named.push(line);
            // Unlike `eprintln!`, this shows even in a test that passes.
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
    }
}

fn run_block(
    grid: &Grid,
    number: u64,
    stacks: &mut [DefaultStack],
    order: &mut Order,
    watchdog: &Watchdog,
) -> Result<(), Error> {
    if let Some(races) = &grid.races {
        let (first, count) = (number as u32 * stacks.len() as u32, stacks.len() as u32);
        races.borrow_mut().start_block(first..first + count);
    }
    let block = Block::new(grid, number);
    grid.foreign.inspect(|it| it.start_block(block.id));
    let mut scheduler = Scheduler::new(&block, stacks, order, watchdog);
    let outcome = scheduler.run();
    outcome.map_err(|bug| scheduler.give_up(bug.in_block(number, &grid.launch)))?;
    let Some(foreign) = grid.foreign else {
        return Ok(());
    };
    // Only now is it known which of the program's arrays this kernel uses.
    foreign.end_block();
    let (bytes, lanes) = (foreign.shared_bytes(), grid.launch.wave_size);
    (block.shared.borrow().check_room(bytes, lanes)).map_err(Error::refused)
}

struct Scheduler<'a> {
    block: &'a Block<'a>,
    order: &'a mut Order,
    watchdog: &'a Watchdog,
    coroutines: Vec<Coroutine<Group, (Wait, Site), (), &'a mut DefaultStack>>,
    stacks: Vec<Range<usize>>,
    threads: Vec<Lane>,
}

impl<'a> Scheduler<'a> {
    fn new(
        block: &'a Block<'a>,
        stacks: &'a mut [DefaultStack],
        order: &'a mut Order,
        watchdog: &'a Watchdog,
    ) -> Self {
        let bounds = |stack: &DefaultStack| stack.limit().get()..stack.base().get();
        let start = |(stack, flat_id): (&'a mut DefaultStack, u32)| {
            let bounds = bounds(stack);
            let body = move |yielder: &Yielder<_, _>, _| {
                Thread::new(block, yielder, flat_id, bounds).run();
            };
            // SAFETY: the coroutine lives in the scheduler, which borrows all that `body` does.
            unsafe { Coroutine::with_stack_unchecked(stack, body) }
        };
        Self {
            block,
            order,
            watchdog,
            threads: stacks.iter().map(|_| Lane::new(block.grid.site)).collect(),
            stacks: stacks.iter().map(bounds).collect(),
            coroutines: stacks.iter_mut().zip(0..).map(start).collect(),
        }
    }

    fn run(&mut self) -> Result<(), Bug> {
        let (count, wave_size) = (
            self.threads.len(),
            self.block.grid.launch.wave_size as usize,
        );
        let mut waves = Vec::from_iter((0..count).step_by(wave_size));
        while self.coroutines.iter().any(|coroutine| !coroutine.done()) {
            self.order.shuffle(&mut waves);
            for &first in &waves {
                let outcome = self.run_wave(first, count.min(first + wave_size));
                outcome.map_err(|bug| self.explain(bug))?;
            }
            self.release_barrier()?;
        }
        Ok(())
    }

    fn explain(&self, mut bug: Bug) -> Bug {
        if bug.kind == ErrorKind::TimeLimit {
            bug.message.extend(running::explain_wait(&self.threads));
        }
        bug
    }

    /// Ends the block after `error`. Dropping the scheduler unwinds the unfinished threads. With `panic = "abort"` they
    /// are leaked instead, which is unsound if they have lent out data that the kernel borrows. So the process aborts,
    /// unless the kernel has already broken the contract of an `unsafe` function.
    fn give_up(&mut self, error: Error) -> Error {
        if let Some(foreign) = self.block.grid.foreign {
            for (coroutine, stack) in self.coroutines.iter_mut().zip(&self.stacks) {
                foreign.drop_frames(stack.clone());
                // SAFETY: a foreign kernel needs no destructor to run.
                unsafe { coroutine.force_reset() };
            }
            return error;
        }
        if CAN_UNWIND {
            return error;
        }
        let broke_a_contract = matches!(
            error.kind(),
            ErrorKind::OutsideMask
                | ErrorKind::MaskMismatch
                | ErrorKind::Unreached
                | ErrorKind::BadArgument
                | ErrorKind::PartialExit
        );
        for coroutine in self.coroutines.drain(..).filter(|it| !it.done()) {
            if coroutine.started() && !broke_a_contract {
                eprintln!(
                    "error: {error}\nhelp: with `panic = \"unwind\"` the launch returns this"
                );
                process::abort();
            }
            mem::forget(coroutine);
        }
        error
    }

    /// Gives the threads from `first` to `end` one turn.
    fn run_wave(&mut self, first: usize, end: usize) -> Result<(), Bug> {
        for lane in &mut self.threads[first..end] {
            match lane.state {
                State::Waiting(Wait::Turn) => lane.state = State::Ready(Group::default()),
                State::Waiting(Wait::Running(_)) => lane.trail.note_turn(),
                _ => {}
            }
        }
        let launch = &self.block.grid.launch;
        let mut turns: [usize; 64] = array::from_fn(|lane| first + lane);
        let turns = &mut turns[..end - first];
        for _ in 0..CALLS_IN_A_TURN {
            self.order.shuffle(turns);
            for &thread in &*turns {
                while let State::Ready(answer) = self.threads[thread].state {
                    self.resume(thread, answer)?;
                }
            }
            let mut wave = Wave {
                first_thread: first as u32,
                lanes: &mut self.threads[first..end],
                words: &self.block.words[first..end],
                progress: &self.block.grid.progress[first..end],
                races: self.block.grid.races.as_ref(),
                allows_any_grouping: launch.allows_any_grouping,
            };
            if !wave.release()? {
                // Only AMD has waves of 64.
                if launch.wave_size == 64 {
                    wave.check_exits()?;
                }
                return wave.check_for_deadlock();
            }
        }
        Ok(())
    }

    fn resume(&mut self, index: usize, answer: Group) -> Result<(), Bug> {
        let (lane, coroutine) = (&mut self.threads[index], &mut self.coroutines[index]);
        self.watchdog.start_turn(index as u32, lane.site);
        let Grid {
            launch,
            foreign,
            reports,
            thread_ids,
            ..
        } = self.block.grid;
        if let Some(foreign) = foreign {
            foreign.start_turn(&thread_ids[index], &self.stacks[index]);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| coroutine.resume(answer)));
        if let Some(foreign) = foreign {
            foreign.end_turn();
        }
        if reports.has_pending() {
            reports.judge_pending(self.block.number, launch)?;
        }
        if let Some(bug) = self.block.bug.take() {
            return Err(bug);
        }
        match outcome {
            Ok(CoroutineResult::Yield((Wait::Verdict, _))) => return Ok(()),
            Ok(CoroutineResult::Return(())) => lane.state = State::Exited,
            Ok(CoroutineResult::Yield((Wait::Exit, site))) => {
                // SAFETY: the caller of `thread::exit` needs no destructor to run.
                unsafe { coroutine.force_reset() };
                (lane.state, lane.site, lane.has_called_exit) = (State::Exited, site, true);
            }
            Ok(CoroutineResult::Yield((wait, site))) => {
                lane.trail.note_wait();
                (lane.state, lane.site) = (State::Waiting(wait), site);
            }
            // Another panic hook has replaced ours, so the thread's latest call is the best known line.
            Err(payload) => return Err(thread::panicked(index as u32, lane.site, &*payload)),
        }
        self.watchdog.check(index as u32, lane.site)
    }

    /// Fails if the threads at a barrier disagree on an argument of their block function.
    fn check_amounts(&self) -> Result<(), Bug> {
        let amount_of = |(lane, thread): (&Lane, u32)| match lane.state {
            State::Waiting(Wait::Barrier(_, amount)) => Some((amount?, thread, lane.site)),
            _ => None,
        };
        let mut amounts = self.threads.iter().zip(0..).filter_map(amount_of);
        let Some((agreed, first, _)) = amounts.next() else {
            return Ok(());
        };
        match amounts.find(|it| it.0 != agreed) {
            Some((amount, thread, site)) => {
                let message = amount.mismatch(&format!("thread {first}"), agreed.value());
                Err(Bug::new(ErrorKind::BadArgument, thread, site, message))
            }
            None => Ok(()),
        }
    }

    /// Lets the threads past a barrier if all are at it, and fails if one never can be.
    fn release_barrier(&mut self) -> Result<(), Bug> {
        let barrier_of = |lane: &Lane| match lane.state {
            State::Waiting(Wait::Barrier(barrier, _)) => Some((barrier, lane.site)),
            _ => None,
        };
        let Some((barrier, site)) = self.threads.iter().find_map(barrier_of) else {
            return Ok(());
        };
        let is_plain = matches!(barrier, Some(Barrier::Block | Barrier::Shared));
        let foreign = self.block.grid.foreign.filter(|_| is_plain);
        let allows_early_exits = foreign.map(Foreign::allows_early_exits);
        let mut has_all = true;
        for (lane, thread) in self.threads.iter().zip(0..) {
            let reason = match (lane.state, allows_early_exits) {
                (State::Exited, Some(true)) => continue,
                (State::Exited, Some(false)) => {
                    "it has exited; if that is meant, set `allow_early_exits`".into()
                }
                (State::Exited, None) => "it has exited".into(),
                (State::Waiting(Wait::Barrier(..)), _) if lane.is_at(site) => continue,
                (State::Waiting(Wait::Barrier(..)), _) => {
                    format!("it waits at {}", lane.site.beside(site))
                }
                _ => {
                    has_all = false;
                    continue;
                }
            };
            let message = format!("never reaches this barrier: {reason}");
            return Err(Bug::new(ErrorKind::Unreached, thread, site, message));
        }
        if !has_all {
            return Ok(());
        }
        self.check_amounts()?;
        for lane in &mut self.threads {
            if !matches!(lane.state, State::Exited) {
                lane.trail.synchronise(!0);
                lane.state = State::Ready(Group::default());
            }
        }
        if let (Some(barrier), Some(races)) = (barrier, &self.block.grid.races) {
            let mut races = races.borrow_mut();
            races.order_shared_memory();
            if barrier != Barrier::Shared {
                races.order_all_memory();
            }
        }
        Ok(())
    }
}
