//! Running the threads of each block in turn.

use core::mem;
use core::panic::AssertUnwindSafe;
use std::panic::catch_unwind;
use std::vec::Vec;
use std::{eprintln, format, process};

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::error::{Error, ErrorKind, Mistake};
use super::launch::Launch;
use super::thread::{self, Block, Group, Hidden, Site, Thread, Wait};
use super::watchdog::Watchdog;
use super::wave::{Lane, State, Wave};

/// A wave runs this many calls ahead of the next, which exposes a missing barrier, and no more, in
/// case it is waiting for that one.
const CALLS_IN_A_TURN: u32 = 256;

const CAN_UNWIND: bool = cfg!(panic = "unwind");

pub(super) fn run(launch: Launch, kernel: &dyn Fn(), site: Site) -> Result<(), Error> {
    let _enclosing_thread = Hidden::new();
    thread::watch_panics();
    let stacks = (0..launch.threads_in_block()).map(|_| DefaultStack::new(launch.stack_size));
    let mut stacks = stacks
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| Error::refused(format!("cannot allocate the stacks: {error}")))?;
    let blocks = <[u32; 3]>::from(launch.num_blocks).map(u64::from);
    let outcome = Watchdog::guard(launch, site, |watchdog| {
        (0..blocks.into_iter().product()).try_for_each(|number| {
            watchdog.start_block(number);
            let block = Block::new(launch, number);
            let mut scheduler = Scheduler::new(&block, &mut stacks, kernel, site, watchdog);
            let outcome = scheduler.run(launch.wave_size as usize);
            outcome.map_err(|mistake| scheduler.give_up(mistake.in_block(number, &launch)))
        })
    });
    if outcome.is_err() && !CAN_UNWIND {
        // Other code may still point into the frames of the threads that were under way.
        mem::forget(stacks);
    }
    outcome
}

struct Scheduler<'a> {
    block: &'a Block,
    watchdog: &'a Watchdog,
    coroutines: Vec<Coroutine<Group, (Wait, Site), (), &'a mut DefaultStack>>,
    threads: Vec<Lane>,
}

impl<'a> Scheduler<'a> {
    fn new(
        block: &'a Block,
        stacks: &'a mut [DefaultStack],
        kernel: &'a dyn Fn(),
        site: Site,
        watchdog: &'a Watchdog,
    ) -> Self {
        let threads = stacks.iter().map(|_| Lane::new(site)).collect();
        let start = |(stack, flat_id): (&'a mut DefaultStack, u32)| {
            let bounds = stack.limit().get()..stack.base().get();
            let body = move |yielder: &Yielder<_, _>, _| {
                Thread::new(block, yielder, flat_id, bounds, site).run(kernel);
            };
            // SAFETY: the coroutine lives in the scheduler, which borrows all that `body` does.
            unsafe { Coroutine::with_stack_unchecked(stack, body) }
        };
        Self {
            block,
            watchdog,
            coroutines: stacks.iter_mut().zip(0..).map(start).collect(),
            threads,
        }
    }

    fn run(&mut self, wave_size: usize) -> Result<(), Mistake> {
        let count = self.threads.len();
        while self.coroutines.iter().any(|coroutine| !coroutine.done()) {
            for first in (0..count).step_by(wave_size) {
                self.run_wave(first, count.min(first + wave_size))?;
            }
            self.release_barrier()?;
        }
        Ok(())
    }

    /// Dropping the scheduler unwinds the threads that are under way. Where it cannot, they are
    /// forgotten, though they may have lent out what the kernel borrows. Safe code must then not go on.
    fn give_up(&mut self, error: Error) -> Error {
        if CAN_UNWIND {
            return error;
        }
        let broke_a_contract = matches!(
            error.kind(),
            ErrorKind::OutsideMask | ErrorKind::MaskMismatch | ErrorKind::Unreached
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
    fn run_wave(&mut self, first: usize, end: usize) -> Result<(), Mistake> {
        for lane in &mut self.threads[first..end] {
            if let State::Waiting(Wait::Turn) = lane.state {
                lane.state = State::Ready(Group::default());
            }
        }
        for _ in 0..CALLS_IN_A_TURN {
            (first..end).try_for_each(|thread| self.resume_if_ready(thread))?;
            let mut wave = Wave {
                first_thread: first as u32,
                lanes: &mut self.threads[first..end],
                words: &self.block.words[first..end],
            };
            if !wave.release()? {
                return wave.check_for_deadlock();
            }
        }
        Ok(())
    }

    fn resume_if_ready(&mut self, index: usize) -> Result<(), Mistake> {
        let (lane, coroutine) = (&mut self.threads[index], &mut self.coroutines[index]);
        let State::Ready(answer) = lane.state else {
            return Ok(());
        };
        self.watchdog.start_turn(index as u32, lane.site);
        let outcome = catch_unwind(AssertUnwindSafe(|| coroutine.resume(answer)));
        if let Some(mistake) = self.block.mistake.take() {
            return Err(mistake);
        }
        match outcome {
            Ok(CoroutineResult::Return(())) => lane.state = State::Exited,
            Ok(CoroutineResult::Yield((Wait::Exit, _))) => {
                // SAFETY: the caller of `thread::exit` needs no destructor to run.
                unsafe { coroutine.force_reset() };
                lane.state = State::Exited;
            }
            Ok(CoroutineResult::Yield((wait, site))) => {
                (lane.state, lane.site) = (State::Waiting(wait), site);
            }
            // The panic went past our hook, so the thread's latest call must stand for its line.
            Err(payload) => return Err(thread::panicked(index as u32, lane.site, &*payload)),
        }
        self.watchdog.check(index as u32, lane.site)
    }

    /// Lets the threads past a barrier if all are at it, and fails if one never can be.
    fn release_barrier(&mut self) -> Result<(), Mistake> {
        let waits = |lane: &Lane| matches!(lane.state, State::Waiting(Wait::Barrier));
        let Some(site) = self.threads.iter().find(|it| waits(it)).map(|it| it.site) else {
            return Ok(());
        };
        for (lane, thread) in self.threads.iter().zip(0..) {
            let reason = match lane.state {
                State::Exited => "it has exited".into(),
                _ if waits(lane) && !lane.is_at(site) => format!("it waits at {}", lane.site),
                _ => continue,
            };
            let message = format!("never reaches this barrier: {reason}");
            return Err(Mistake::new(ErrorKind::Unreached, thread, site, message));
        }
        if self.threads.iter().all(waits) {
            for lane in &mut self.threads {
                lane.state = State::Ready(Group::default());
            }
        }
        Ok(())
    }
}
