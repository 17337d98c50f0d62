//! Finding accesses to memory that nothing orders, by the rules that GPUs share.
//!
//! Each thread has a logical time, which advances at each of its releases, and a vector clock of the other threads'
//! times that happen before it. Barriers join those clocks, and atomics and fences pass them on within their scope.

mod clock;
mod crowd;
mod held;
mod history;
mod patterns;
mod record;

use core::mem;
use core::ops::Range;
use std::collections::{BTreeMap, BTreeSet};
use std::vec::Vec;

use self::clock::{Clock, Height};
use self::held::Held;
pub(super) use self::held::read_if_mapped;
use self::history::History;
pub use self::record::Atomicity;
pub(super) use self::record::Record;
use self::record::Witness;
use super::origin::Origin;

/// Threads that synchronise through many atomics end up with very different clocks, which are slow to join. After this
/// much work, all atomics are treated as one. That may hide a race, but bounds time and memory.
const FREE_WORK: u64 = 1 << 20;
const WORK_FOR_EACH_ATOMIC: u64 = 32;

/// One load, store or update.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Access {
    pub address: usize,
    pub size: usize,
    pub reads: bool,
    pub writes: bool,
    pub atomicity: Atomicity,
    pub acquires: bool,
    pub releases: bool,
    pub origin: Origin,
}

impl Access {
    /// A load or a store that is not atomic.
    #[inline(always)]
    pub fn plain(address: usize, size: usize, writes: bool, origin: Origin) -> Self {
        Self {
            address,
            size,
            reads: !writes,
            writes,
            atomicity: Atomicity::Plain,
            acquires: false,
            releases: false,
            origin,
        }
    }
}

/// A race, or else a read of shared memory in which no write has been seen.
pub(super) struct Finding {
    pub(super) access: Access,
    /// The number of its origin.
    pub(super) origin: u32,
    pub(super) is_shared: bool,
    pub(super) races_with: Option<Record>,
}

/// Which of two blocks that meet at an atomic lacks its fence.
pub(super) enum MissingFence {
    Release,
    Acquire,
}

/// One clock for the threads of the same block, and one for what other blocks may acquire.
#[derive(Clone, Default)]
struct ByScope {
    block: Clock,
    device: Clock,
}

impl ByScope {
    fn join(&mut self, other: &Self, scope: Atomicity) -> u64 {
        let were_alike = self.block == self.device && other.block == other.device;
        let work = self.block.join(&other.block);
        match scope {
            Atomicity::Device if were_alike => self.device = self.block.clone(),
            Atomicity::Device => return work + self.device.join(&other.device),
            _ => {}
        }
        work
    }

    fn pass_to(&self, clock: &mut Clock, scope: Atomicity) -> u64 {
        let is_all = scope != Atomicity::Device || self.device == self.block;
        clock.join(&self.block) + if is_all { 0 } else { clock.join(&self.device) }
    }
}

/// What has been released through one atomic.
#[derive(Default)]
struct Signal {
    released: ByScope,
    /// The first thread of the block that `released.block` is for.
    block: u32,
}

#[derive(Default)]
struct Space {
    history: History,
    signals: BTreeMap<usize, Signal>,
    /// Whether all atomics share the signal with the key 0. See [`FREE_WORK`].
    is_merged: bool,
}

#[derive(Default)]
struct Thread {
    /// How many releases the thread has made. An access is stamped with the time of the next release.
    time: u32,
    known: Clock,
    /// The clock of the thread's release fences, which a later relaxed store publishes.
    fenced: ByScope,
    /// The clocks that the thread's relaxed loads have read, which a later acquire fence takes in.
    seen: ByScope,
    held: Vec<Held>,
    /// Whether it has made a relaxed update of global memory, and whether an acquire fence has followed that.
    has_ticket: bool,
    has_fenced_ticket: bool,
}

impl Thread {
    fn release(&mut self, height: Height, number: u32) -> ByScope {
        self.time += 1;
        self.known.set(height, number, self.time);
        ByScope {
            block: self.known.clone(),
            device: self.known.clone(),
        }
    }
}

/// Threads are named by their flat ids in the running block.
pub(super) struct Races {
    height: Height,
    block: Range<u32>,
    threads: Vec<Thread>,
    global: Space,
    shared: Space,
    work_left: u64,
    /// The first thread of each block that has released to the device.
    releasers: BTreeSet<u32>,
    pub(super) findings: Vec<Finding>,
}

impl Races {
    pub(super) fn new(threads_in_grid: u32) -> Self {
        Self {
            height: Height::for_threads(threads_in_grid),
            block: 0..0,
            threads: Vec::new(),
            global: Space::default(),
            shared: Space::default(),
            work_left: FREE_WORK,
            releasers: BTreeSet::new(),
            findings: Vec::new(),
        }
    }

    /// `threads` are their numbers in the grid.
    pub(super) fn start_block(&mut self, threads: Range<u32>) {
        let ended = mem::replace(&mut self.block, threads);
        let has_released = self.releasers.contains(&ended.start);
        (self.global.history).keep_one_of(if has_released { 0..0 } else { ended });
        self.threads.clear();
        self.threads.resize_with(self.block.len(), Thread::default);
        self.shared.history.reset();
        (self.shared.signals, self.shared.is_merged) = Default::default();
    }

    pub(crate) fn barrier(&mut self, members: impl Iterator<Item = usize> + Clone) {
        let mut pooled = Clock::default();
        let mut last = Clock::default();
        for member in members.clone() {
            // After a barrier, neighbouring threads mostly share one clock, which needs joining only once.
            if self.threads[member].known != last {
                last = self.threads[member].known.clone();
                pooled.join(&last);
            }
        }
        for member in members.clone() {
            let thread = &mut self.threads[member];
            thread.time += 1;
            pooled.set(self.height, self.block.start + member as u32, thread.time);
        }
        members.for_each(|member| self.threads[member].known = pooled.clone());
    }

    /// All threads of the block have met, and ordered at least its shared memory.
    pub(super) fn order_shared_memory(&mut self) {
        self.shared.history.order_all();
    }

    /// The same barrier has ordered global memory too.
    pub(super) fn order_all_memory(&mut self) {
        self.barrier(0..self.threads.len());
        if !self.releasers.contains(&self.block.start) {
            self.global.history.keep_one_of(self.block.clone());
        }
    }

    /// Guesses whether one fence would order `earlier`, an access of another block, before the running block.
    pub(super) fn missing_fence(&self, earlier: Record) -> Option<MissingFence> {
        let has = |clock: &Clock| clock.get(self.height, earlier.thread) >= earlier.time;
        if self.threads.iter().any(|it| has(&it.known)) {
            None
        } else if self.threads.iter().any(|it| has(&it.seen.device)) {
            Some(MissingFence::Acquire)
        } else {
            (self.threads.iter().any(|it| it.has_fenced_ticket)).then_some(MissingFence::Release)
        }
    }

    /// Drops all that is known of these bytes of global memory.
    pub(super) fn forget(&mut self, bytes: Range<usize>) {
        self.global.history.forget(bytes.clone());
        (self.global.signals.extract_if(bytes, |_, _| true)).for_each(drop);
    }

    pub(super) fn fence(&mut self, id: u32, scope: Atomicity, acquires: bool, releases: bool) {
        let thread = &mut self.threads[id as usize];
        if acquires {
            thread.seen.pass_to(&mut thread.known, scope);
            thread.has_fenced_ticket |= thread.has_ticket && scope == Atomicity::Device;
        }
        if releases {
            let released = thread.release(self.height, self.block.start + id);
            thread.fenced.join(&released, scope);
            if scope == Atomicity::Device {
                self.releasers.insert(self.block.start);
            }
        }
    }

    /// Adds what is wrong with the access to the [findings](Self::findings).
    #[inline(always)]
    pub(super) fn access(&mut self, id: u32, access: Access, origin: u32, is_shared: bool) {
        // An access comes after what it acquires, and before what it releases.
        let time = self.threads[id as usize].time + 1;
        if access.atomicity != Atomicity::Plain {
            self.synchronise(id, access, is_shared);
        }
        // No other block reaches shared memory.
        let atomicity = match access.atomicity {
            Atomicity::Block if is_shared => Atomicity::Device,
            atomicity => atomicity,
        };
        let record = Record::new(
            self.block.start + id,
            time,
            access.writes,
            atomicity,
            origin,
        );
        let witness = Witness {
            block: self.block.clone(),
            known: &self.threads[id as usize].known,
            height: self.height,
            releasers: &self.releasers,
        };
        let history = match is_shared {
            true => &mut self.shared.history,
            false => &mut self.global.history,
        };
        let bytes = access.address..access.address + access.size;
        let was_written = history.add(bytes, record, &witness, is_shared);
        let finding = move |races_with| Finding {
            access,
            origin,
            is_shared,
            races_with,
        };
        if !history.rivals.is_empty() {
            history.rivals.dedup_by_key(|it| it.origin());
            (self.findings).extend(history.rivals.drain(..).map(Some).map(finding));
        } else if is_shared && access.reads && !was_written {
            self.findings.push(finding(None));
        }
    }

    fn synchronise(&mut self, id: u32, access: Access, is_shared: bool) {
        let (thread, scope) = (&mut self.threads[id as usize], access.atomicity);
        let space = if is_shared {
            &mut self.shared
        } else {
            &mut self.global
        };
        let key = if space.is_merged { 0 } else { access.address };
        let mut signal = space.signals.remove(&key).unwrap_or_default();
        if signal.block != self.block.start {
            signal.block = self.block.start;
            signal.released.block = Clock::default();
        }

        if !is_shared && scope == Atomicity::Device {
            thread.has_ticket |= access.reads && access.writes && !access.acquires;
            if access.releases {
                self.releasers.insert(self.block.start);
            }
        }
        let mut work = 0;
        if access.acquires {
            work += signal.released.pass_to(&mut thread.known, scope);
        } else if access.reads {
            work += thread.seen.join(&signal.released, scope);
        }
        if access.writes {
            // Unlike an update, a store passes on nothing of the writes before it.
            if !access.reads && !access.acquires && !space.is_merged {
                signal.released = ByScope::default();
            }
            let released = match access.releases {
                true => thread.release(self.height, self.block.start + id),
                false => thread.fenced.clone(),
            };
            work += signal.released.join(&released, scope);
        }
        if !signal.released.block.is_empty() || !signal.released.device.is_empty() {
            space.signals.insert(key, signal);
        }

        self.work_left = (self.work_left + WORK_FOR_EACH_ATOMIC).saturating_sub(work);
        if self.work_left == 0 && !space.is_merged {
            space.merge_signals(self.block.start);
        }
    }
}

impl Space {
    fn merge_signals(&mut self, block: u32) {
        let mut released = ByScope::default();
        for signal in self.signals.values() {
            released.join(&signal.released, Atomicity::Device);
        }
        self.signals = BTreeMap::from([(0, Signal { released, block })]);
        self.is_merged = true;
    }
}
