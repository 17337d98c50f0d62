//! A launch as one of its threads sees it.

use core::any::{Any, TypeId};
use core::cell::{Cell, RefCell};
use core::ops::Range;
use core::panic::Location;
use core::{hint, ptr};
use std::boxed::Box;
use std::string::String;
use std::sync::Once;
use std::vec::Vec;
use std::{format, panic, thread_local, vec};

use corosensei::Yielder;

use super::access::Region;
use super::contract::Call;
use super::error::{Bug, ErrorKind};
use super::foreign::{Foreign, Memory};
use super::launch::{Launch, position};
use super::origin::Origins;
use super::progress::Progress;
use super::race::Races;
use super::report::Reports;
use super::shared::Arrays;
use super::site::{Site, Stack};
use super::unwind::Unwinder;
use crate::types::Dim3;
use crate::types::events::{Amount, Barrier};
use crate::types::lanes;

/// The poison value that a lane gets when it reads a lane that takes no part.
const POISON: u64 = 0xBAAD_F00D_BAAD_F00D;

thread_local! {
    /// The thread whose code is running, or null.
    static CURRENT: Cell<*const Thread<'static>> = const { Cell::new(ptr::null()) };
}

/// What all threads of a launch have in common.
pub(super) struct Grid<'a> {
    pub(super) launch: Launch,
    /// The call that started it.
    pub(super) site: Site,
    pub(super) kernel: &'a dyn Fn(),
    pub(super) foreign: Option<&'a dyn Foreign>,
    pub(super) races: Option<RefCell<Races>>,
    pub(super) checks_global: bool,
    pub(super) has_suppressions: bool,
    pub(super) reports: Reports,
    pub(super) origins: RefCell<Origins>,
    /// The regions of a C program's latest accesses, by the low bits of their origins.
    pub(super) regions: [Cell<Region>; 256],
    pub(super) unwinder: RefCell<Unwinder>,
    pub(super) thread_ids: Box<[Dim3]>,
    /// Each thread's, in the running block.
    pub(super) progress: Box<[RefCell<Progress>]>,
    /// The warnings so far, each with the number of its block.
    pub(super) warnings: RefCell<Vec<(u64, Bug)>>,
}

impl Grid<'_> {
    #[inline]
    pub(super) fn checks_accesses(&self) -> bool {
        self.races.is_some() || self.checks_global
    }
}

/// What the threads of a block have in common.
pub(super) struct Block<'a> {
    pub(super) grid: &'a Grid<'a>,
    pub(super) number: u64,
    pub(crate) id: Dim3,
    /// Each thread's word in its latest finished exchange.
    pub(super) words: Box<[Cell<u64>]>,
    /// A bug that a thread has found or caused. The scheduler checks this after each turn.
    pub(super) bug: Cell<Option<Bug>>,
    pub(super) shared: RefCell<Arrays>,
}

impl<'a> Block<'a> {
    pub(super) fn new(grid: &'a Grid<'a>, number: u64) -> Self {
        let (launch, threads) = (&grid.launch, grid.launch.threads_in_block());
        grid.progress.iter().for_each(|it| it.borrow_mut().clear());
        Self {
            grid,
            number,
            id: position(number, launch.num_blocks),
            words: vec![Cell::new(POISON); threads as usize].into(),
            bug: Cell::new(None),
            shared: RefCell::new(Arrays::with_dynamic(grid.launch.dynamic_shared)),
        }
    }
}

/// Why a thread hands control to the scheduler.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    /// To trade `word` with the lanes of `mask`.
    Exchange {
        mask: u64,
        word: u64,
        purpose: Purpose,
    },
    /// To learn which lanes are at the same call with the same question.
    Running(Question),
    /// To wait for the block, at a barrier of the kernel's own or inside an algorithm. The threads may have
    /// an argument to agree on.
    Barrier(Option<Barrier>, Option<Amount>),
    /// To let the others run.
    Turn,
    /// To have its [reports](Reports) judged. If the launch goes on, this thread is the next to run.
    Verdict,
    /// To stop for good, without unwinding.
    Exit,
}

/// What an exchange is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Words,
    /// The kernel's barrier among lanes, which orders memory.
    Barrier,
    /// The start of a tile function, whose lanes must be in the same round of every loop.
    Tiles,
}

/// Why a lane asks which lanes are running.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    /// The kernel gets the answer. The type tells apart the calls on one line of a generic function.
    Kernel(TypeId),
    /// To compare the widths of a tile function, which become the lanes' words.
    Tiles { width: u32 },
}

/// The answer to a [`Wait`] among lanes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Group {
    pub(crate) members: u64,
    /// The members whose word is not zero.
    pub(crate) votes: u64,
}

pub(crate) struct Thread<'a> {
    pub(super) block: &'a Block<'a>,
    yielder: &'a Yielder<Group, (Wait, Site)>,
    pub(super) flat_id: u32,
    pub(crate) id: Dim3,
    pub(crate) lane: u32,
    pub(super) progress: &'a RefCell<Progress>,
    pub(super) stack: Range<usize>,
    /// Where on that stack the kernel's frames end.
    kernel_base: Cell<usize>,
    /// The latest library call that has noted its source line.
    pub(super) site: Cell<Site>,
    pub(super) call: Cell<Call>,
    pub(crate) next_barrier: Cell<Option<Barrier>>,
    /// How many reads the thread has made since it last waited.
    pub(super) reads: Cell<u32>,
}

/// Calls `work` with the running thread, if this is inside a launch.
#[inline]
pub(crate) fn with_current<R>(work: impl FnOnce(&Thread) -> R) -> Option<R> {
    // SAFETY: the pointer is set only while its thread runs, and `work` is part of that thread.
    unsafe { CURRENT.get().as_ref() }.map(work)
}

/// Hides the running thread, if there is one, until this is dropped.
pub(super) struct Hidden(*const Thread<'static>);

impl Hidden {
    pub(super) fn new() -> Self {
        Self(CURRENT.replace(ptr::null()))
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// Makes a panic in a launch record its source line, which the payload lacks.
pub(super) fn watch_panics() {
    static INSTALLED: Once = Once::new();
    if std::thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            with_current(|thread| {
                let mut bug = panicked(thread.flat_id, thread.site.get(), info.payload());
                bug.line = info.location().map(Into::into);
                thread.block.bug.set(Some(bug));
            });
            // Destructors must not wait for other threads now.
            CURRENT.set(ptr::null());
            previous(info);
        }));
    });
}

pub(super) fn panicked(thread: u32, site: Site, payload: &dyn Any) -> Bug {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(payload.downcast_ref::<&str>().copied());
    let message = format!("panicked: {}", text.unwrap_or("(no message)"));
    Bug::new(ErrorKind::Panic, thread, site, message)
}

impl<'a> Thread<'a> {
    pub(super) fn new(
        block: &'a Block<'a>,
        yielder: &'a Yielder<Group, (Wait, Site)>,
        flat_id: u32,
        stack: Range<usize>,
    ) -> Self {
        Self {
            block,
            yielder,
            flat_id,
            id: block.grid.thread_ids[flat_id as usize],
            lane: flat_id % block.grid.launch.wave_size,
            progress: &block.grid.progress[flat_id as usize],
            stack,
            kernel_base: Cell::new(0),
            site: Cell::new(block.grid.site),
            call: Cell::default(),
            next_barrier: Cell::new(None),
            reads: Cell::new(0),
        }
    }

    pub(super) fn run(&self) {
        let outside = Hidden::new();
        self.kernel_base
            .set(hint::black_box(&raw const outside).addr());
        CURRENT.set(ptr::from_ref(self).cast());
        (self.block.grid.kernel)();
        self.settle_atomics();
    }

    /// The calls that have led here.
    pub(super) fn call_stack(&self) -> &'static Stack {
        let base = self.kernel_base.get();
        match self.block.grid.unwinder.try_borrow_mut() {
            Ok(mut unwinder) => unwinder.capture(self.stack.clone(), base),
            Err(_) => Stack::capture(base..self.stack.end, |_, _| {}),
        }
    }

    pub(crate) fn note_call(&self, location: &'static Location) {
        let grid = self.block.grid;
        self.call.take();
        self.site.set(Site {
            location: grid.foreign.is_none().then_some(location),
            stack: (grid.foreign.is_some() || grid.races.is_some()).then(|| self.call_stack()),
        });
    }

    /// The latest call, told apart from those of other callers whether or not races are checked.
    pub(crate) fn site_with_stack(&self) -> Site {
        let site = self.site.get();
        let stack = site.stack.or_else(|| Some(self.call_stack()));
        Site { stack, ..site }
    }

    #[inline(always)]
    fn wait(&self, wait: Wait) -> Group {
        self.reads.set(0);
        self.settle_atomics();
        let answer = self.hand_over(wait);
        if let Some(races) = &self.block.grid.races {
            races.borrow_mut().resume(self.flat_id);
        }
        answer
    }

    /// If the launch fails meanwhile, this unwinds, and destructors run as if outside a launch.
    #[inline(always)]
    fn hand_over(&self, wait: Wait) -> Group {
        let this = CURRENT.replace(ptr::null());
        let answer = self.yielder.suspend((wait, self.site.get()));
        CURRENT.set(this);
        answer
    }

    /// Ends the launch.
    pub(crate) fn fail(&self, kind: ErrorKind, message: String) -> ! {
        self.fail_with(Bug::new(kind, self.flat_id, self.site.get(), message))
    }

    pub(super) fn fail_with(&self, bug: Bug) -> ! {
        self.block.bug.set(Some(bug));
        self.hand_over(Wait::Turn);
        unreachable!("no thread is resumed once a bug is found")
    }

    /// Ends the launch, unless the pending reports are suppressed or the run keeps going.
    #[inline(always)]
    pub(super) fn await_verdicts(&self) {
        if self.block.grid.reports.has_pending() {
            self.hand_over_reports();
        }
    }

    #[cold]
    fn hand_over_reports(&self) {
        self.hand_over(Wait::Verdict);
    }

    pub(crate) fn block_id(&self) -> Dim3 {
        self.block.id
    }

    pub(crate) fn num_blocks(&self) -> Dim3 {
        self.block.grid.launch.num_blocks
    }

    pub(crate) fn num_threads(&self) -> Dim3 {
        self.block.grid.launch.num_threads
    }

    pub(crate) fn num_lanes(&self) -> u32 {
        self.block.grid.launch.wave_size
    }

    /// `mask` less the bits beyond the wave size.
    pub(super) fn in_wave(&self, mask: u64) -> u64 {
        mask & lanes::first(self.num_lanes())
    }

    /// Waits for the lanes of `mask`. Until the next wait, [`Self::word_of`] gives their words.
    pub(crate) fn exchange(&self, mask: u64, word: u64) -> Group {
        let purpose = match self.next_barrier.get() {
            Some(Barrier::Lanes) => {
                self.next_barrier.take();
                Purpose::Barrier
            }
            _ => Purpose::Words,
        };
        self.exchange_for(purpose, mask, word)
    }

    pub(super) fn exchange_for(&self, purpose: Purpose, mask: u64, word: u64) -> Group {
        let mask = match self.call.get() {
            Call::Tiles(needed) => mask & needed,
            _ => self.in_wave(mask),
        };
        if mask >> self.lane & 1 == 0 {
            let mut message = format!("its mask, {mask:#x}, does not name it");
            if mask == u32::MAX.into() {
                message += ": this wave has 64 lanes, so all of them are 64 ones";
            }
            self.fail(ErrorKind::OutsideMask, message);
        }
        self.wait(Wait::Exchange {
            mask,
            word,
            purpose,
        })
    }

    pub(crate) fn word_of(&self, group: Group, lane: u32) -> u64 {
        match lane < 64 && group.members >> lane & 1 != 0 {
            true => self.block.words[(self.flat_id - self.lane + lane) as usize].get(),
            false => POISON,
        }
    }

    /// The lanes that are running the call at `site` with this one.
    pub(crate) fn ask(&self, question: Question, site: Site) -> Group {
        let own = self.site.replace(site);
        let group = self.wait(Wait::Running(question));
        self.site.set(own);
        group
    }

    pub(crate) fn barrier(&self) {
        let amount = match self.call.take() {
            Call::Block(amount) => Some(amount),
            _ => None,
        };
        self.wait(Wait::Barrier(self.next_barrier.take(), amount));
    }

    pub(crate) fn pause(&self) {
        self.wait(Wait::Turn);
    }

    pub(crate) fn exit(&self) -> ! {
        self.wait(Wait::Exit);
        unreachable!("a thread that has exited is not resumed")
    }

    pub(crate) fn shared_arrays(&self) -> &RefCell<Arrays> {
        &self.block.shared
    }

    pub(crate) fn is_shared(&self, address: usize) -> bool {
        self.memory_at(address) == Memory::Shared
    }

    pub(super) fn memory_at(&self, address: usize) -> Memory {
        match self.block.grid.foreign {
            _ if self.is_private(address) => Memory::Private,
            Some(foreign) => foreign.memory_at(address).0,
            None if self.block.shared.borrow().array_at(address).is_some() => Memory::Shared,
            None => Memory::Global,
        }
    }

    pub(crate) fn is_private(&self, address: usize) -> bool {
        let foreign = self.block.grid.foreign;
        self.stack
            .contains(&foreign.map_or(address, |it| it.on_stack(address)))
    }
}
