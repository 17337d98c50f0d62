//! A launch as one of its threads sees it.

use core::any::{Any, TypeId};
use core::cell::{Cell, RefCell};
use core::ops::Range;
use core::panic::Location;
use core::ptr;
use std::boxed::Box;
use std::string::String;
use std::sync::Once;
use std::{format, panic, thread_local, vec};

use corosensei::Yielder;

use super::error::{ErrorKind, Mistake};
use super::launch::{Launch, position};
use super::shared::Arrays;
use crate::types::Dim3;
use crate::types::lanes;

/// After this many reads of a buffer, a thread may be waiting for another one's write.
const READS_IN_A_TURN: u32 = 16_384;

/// What a lane reads from one that takes no part.
const JUNK: u64 = 0xBAAD_F00D_BAAD_F00D;

/// A call in the kernel's source.
pub(super) type Site = &'static Location<'static>;

thread_local! {
    /// The thread whose code is running, or null.
    static CURRENT: Cell<*const Thread<'static>> = const { Cell::new(ptr::null()) };
}

/// What the threads of a block have in common.
pub(super) struct Block {
    launch: Launch,
    id: Dim3,
    /// Each thread's word in its latest finished exchange.
    pub(super) words: Box<[Cell<u64>]>,
    /// What a thread has found or done wrong. The scheduler looks after each turn.
    pub(super) mistake: Cell<Option<Mistake>>,
    shared: RefCell<Arrays>,
}

impl Block {
    pub(super) fn new(launch: Launch, number: u64) -> Self {
        Self {
            launch,
            id: position(number, launch.num_blocks),
            words: vec![Cell::new(JUNK); launch.threads_in_block() as usize].into(),
            mistake: Cell::new(None),
            shared: RefCell::default(),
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
    },
    /// To learn which lanes are at the same site for the same purpose.
    Running {
        purpose: TypeId,
    },
    Barrier,
    /// To let the others run.
    Turn,
    /// For ever, and without unwinding.
    Exit,
}

/// The answer to a [`Wait`] among lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub(super) members: u64,
    /// The members whose word is not zero.
    pub(super) votes: u64,
}

pub(super) struct Thread<'a> {
    block: &'a Block,
    yielder: &'a Yielder<Group, (Wait, Site)>,
    flat_id: u32,
    pub(super) id: Dim3,
    pub(super) lane: u32,
    stack: Range<usize>,
    /// The latest call that named itself.
    pub(super) site: Cell<Site>,
    reads: Cell<u32>,
}

/// Calls `work` with the running thread, if this is inside a launch.
#[inline]
pub(super) fn with_current<R>(work: impl FnOnce(&Thread) -> R) -> Option<R> {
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
                let site = info.location().unwrap_or(thread.site.get());
                let mistake = panicked(thread.flat_id, site, info.payload());
                thread.block.mistake.set(Some(mistake));
            });
            // Destructors must not wait for other threads now.
            CURRENT.set(ptr::null());
            previous(info);
        }));
    });
}

pub(super) fn panicked(thread: u32, site: &Location, payload: &dyn Any) -> Mistake {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(payload.downcast_ref::<&str>().copied());
    let message = format!("panicked: {}", text.unwrap_or("(no message)"));
    Mistake::new(ErrorKind::Panic, thread, site, message)
}

impl<'a> Thread<'a> {
    pub(super) fn new(
        block: &'a Block,
        yielder: &'a Yielder<Group, (Wait, Site)>,
        flat_id: u32,
        stack: Range<usize>,
        launch_site: Site,
    ) -> Self {
        Self {
            block,
            yielder,
            flat_id,
            id: position(flat_id.into(), block.launch.num_threads),
            lane: flat_id % block.launch.wave_size,
            stack,
            site: Cell::new(launch_site),
            reads: Cell::new(0),
        }
    }

    pub(super) fn run(&self, kernel: &dyn Fn()) {
        let _outside = Hidden::new();
        CURRENT.set(ptr::from_ref(self).cast());
        kernel();
    }

    /// If the launch fails meanwhile, this unwinds, and destructors run as if outside a launch.
    fn wait(&self, wait: Wait) -> Group {
        self.reads.set(0);
        let this = CURRENT.replace(ptr::null());
        let answer = self.yielder.suspend((wait, self.site.get()));
        CURRENT.set(this);
        answer
    }

    /// Ends the launch.
    pub(super) fn fail(&self, kind: ErrorKind, message: String) -> ! {
        let mistake = Mistake::new(kind, self.flat_id, self.site.get(), message);
        self.block.mistake.set(Some(mistake));
        self.wait(Wait::Turn);
        unreachable!("no thread is resumed after a mistake")
    }

    pub(super) fn block_id(&self) -> Dim3 {
        self.block.id
    }

    pub(super) fn num_blocks(&self) -> Dim3 {
        self.block.launch.num_blocks
    }

    pub(super) fn num_threads(&self) -> Dim3 {
        self.block.launch.num_threads
    }

    pub(super) fn num_lanes(&self) -> u32 {
        self.block.launch.wave_size
    }

    /// `mask` less the bits beyond the wave size.
    pub(super) fn in_wave(&self, mask: u64) -> u64 {
        mask & lanes::first(self.num_lanes())
    }

    /// Waits for the lanes of `mask`. Until the next wait, [`Self::word_of`] gives their words.
    pub(super) fn exchange(&self, mask: u64, word: u64) -> Group {
        let mask = self.in_wave(mask);
        if mask >> self.lane & 1 == 0 {
            let message = format!("its mask, {mask:#x}, does not name it");
            self.fail(ErrorKind::OutsideMask, message);
        }
        self.wait(Wait::Exchange { mask, word })
    }

    pub(super) fn word_of(&self, group: Group, lane: u32) -> u64 {
        match lane < 64 && group.members >> lane & 1 != 0 {
            true => self.block.words[(self.flat_id - self.lane + lane) as usize].get(),
            false => JUNK,
        }
    }

    pub(super) fn running(&self, purpose: TypeId) -> u64 {
        self.wait(Wait::Running { purpose }).members
    }

    pub(super) fn barrier(&self) {
        self.wait(Wait::Barrier);
    }

    pub(super) fn pause(&self) {
        self.wait(Wait::Turn);
    }

    pub(super) fn note_read(&self, site: Site) {
        if self.reads.replace(self.reads.get() + 1) == READS_IN_A_TURN {
            // The read may be in the operator of a collective that is still under way.
            let interrupted = self.site.replace(site);
            self.pause();
            self.site.set(interrupted);
        }
    }

    pub(super) fn exit(&self) -> ! {
        self.wait(Wait::Exit);
        unreachable!("a thread that has exited is not resumed")
    }

    pub(super) fn shared_arrays(&self) -> &RefCell<Arrays> {
        &self.block.shared
    }

    pub(super) fn is_shared(&self, address: usize) -> bool {
        self.block.shared.borrow().contains(address)
    }

    pub(super) fn is_private(&self, address: usize) -> bool {
        self.stack.contains(&address)
    }
}
