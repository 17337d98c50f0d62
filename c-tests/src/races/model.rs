//! Computes happens-before by brute force: each thread has the set of all events that precede it.

use super::program::{Kind, Op, Order, Program, Scope};
use std::{collections::HashMap, ops::Range};

/// One thread's part in the operation at `index` of the program.
#[derive(Clone, Copy)]
pub struct Event {
    pub index: usize,
    pub op: Op,
    pub block: usize,
    pub thread: usize,
}

impl Event {
    pub fn bytes(&self) -> Range<usize> {
        let start = self.op.offset + self.op.stride * self.thread;
        start..start + self.op.size
    }

    fn id(&self) -> (usize, usize) {
        (self.block, self.thread)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.bytes(), other.bytes());
        self.op.shared == other.op.shared
            && (!self.op.shared || self.block == other.block)
            && ours.start.max(theirs.start) < ours.end.min(theirs.end)
    }

    /// Whether this event's scope includes the thread of `other`.
    fn holds(&self, other: &Self) -> bool {
        self.block == other.block || matches!(self.op.scope, Scope::Device | Scope::System)
    }

    fn releases(&self) -> bool {
        !matches!(self.op.order, Order::Relaxed | Order::Acquire)
    }

    fn acquires(&self) -> bool {
        !matches!(self.op.order, Order::Relaxed | Order::Release)
    }
}

/// A set of events, with one bit for each.
#[derive(Clone, Default)]
struct Past(Vec<u64>);

impl Past {
    fn has(&self, event: usize) -> bool {
        (self.0.get(event / 64)).is_some_and(|word| word >> (event % 64) & 1 == 1)
    }

    fn add(&mut self, event: usize) {
        self.0.resize(self.0.len().max(event / 64 + 1), 0);
        self.0[event / 64] |= 1 << (event % 64);
    }

    fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a |= b);
    }
}

/// The past for global memory, and that for shared memory. A barrier for shared memory orders only the second.
type Pasts = [Past; 2];

#[derive(Default)]
pub struct Model {
    ignores_atomics: bool,
    /// The accesses and fences so far, each with the events that precede it.
    events: Vec<(Event, Pasts)>,
    threads: HashMap<(usize, usize), Pasts>,
    arrived: HashMap<usize, Vec<(usize, usize)>>,
}

impl Model {
    pub fn with_only_barriers() -> Self {
        Self {
            ignores_atomics: true,
            ..Self::default()
        }
    }

    /// Whether `event`, if it came next, would read only bytes of shared memory that nobody has written.
    pub fn reads_unwritten(&self, event: &Event) -> bool {
        let wrote = |(other, _): &(Event, _)| other.op.kind.writes() && other.overlaps(event);
        event.op.shared && event.op.kind.reads() && !self.events.iter().any(wrote)
    }

    /// The accesses with which `event` would race if it came next.
    pub fn rivals(&self, event: &Event) -> Vec<Event> {
        if !event.op.kind.is_access() {
            return Vec::new();
        }
        let mut pasts = self.threads.get(&event.id()).cloned().unwrap_or_default();
        self.acquire(event, &mut pasts);
        let races = |&(number, other): &(usize, Event)| {
            let (ours, theirs) = (event.op.kind, other.op.kind);
            let atomic = ours.is_atomic() && theirs.is_atomic();
            other.overlaps(event)
                && (ours.writes() || theirs.writes())
                && !(atomic && event.holds(&other) && other.holds(event))
                && !pasts[usize::from(event.op.shared)].has(number)
        };
        let earlier = self.events.iter().map(|(other, _)| *other).enumerate();
        earlier.filter(races).map(|(_, other)| other).collect()
    }

    pub fn run(&mut self, program: &Program, event: Event) {
        match event.op.kind {
            kind if kind <= Kind::Fence => {
                let mut pasts = self.threads.remove(&event.id()).unwrap_or_default();
                self.acquire(&event, &mut pasts);
                for past in &mut pasts {
                    past.add(self.events.len());
                }
                self.threads.insert(event.id(), pasts.clone());
                self.events.push((event, pasts));
            }
            Kind::Sync | Kind::SyncCount | Kind::SyncLane => self.arrive(program, event, 0..2),
            Kind::SyncLocal => self.arrive(program, event, 1..2),
            _ => {}
        }
    }

    fn arrive(&mut self, program: &Program, event: Event, memories: Range<usize>) {
        let arrived = self.arrived.entry(event.index).or_default();
        arrived.push(event.id());
        if program.threads_of(event.op).nth(arrived.len()).is_some() {
            return;
        }
        for memory in memories {
            let mut all = Past::default();
            for &id in &*arrived {
                all.join(&self.threads.entry(id).or_default()[memory]);
            }
            for &id in &*arrived {
                self.threads.entry(id).or_default()[memory].join(&all);
            }
        }
    }

    /// Adds to `pasts` every release with which `acquire`, the next event, synchronises.
    fn acquire(&self, acquire: &Event, pasts: &mut Pasts) {
        if self.ignores_atomics || !acquire.acquires() {
            return;
        }
        let earlier = self.events.iter().map(|(event, _)| event).enumerate();
        let all = earlier.chain([(self.events.len(), acquire)]);
        let reads = all.filter(|&(number, read)| {
            let counts = number == self.events.len() || acquire.op.kind == Kind::Fence;
            counts && read.id() == acquire.id() && read.op.kind.is_atomic() && read.op.kind.reads()
        });
        for (number, read) in reads {
            for (number, write) in self.writes_seen_by(number, read) {
                let is_fence = |it: &Event| it.op.kind == Kind::Fence && it.id() == write.id();
                let fences = self.events[..number].iter().filter(|(it, _)| is_fence(it));
                for (release, released) in fences.chain([&self.events[number]]) {
                    let in_scope = release.holds(read) && write.holds(read);
                    if release.releases() && in_scope && read.holds(write) && acquire.holds(write) {
                        pasts.iter_mut().zip(released).for_each(|(a, b)| a.join(b));
                    }
                }
            }
        }
    }

    /// The atomic writes whose release sequences include the write that event `number` reads from.
    fn writes_seen_by(&self, number: usize, read: &Event) -> Vec<(usize, &Event)> {
        let mut writes = Vec::new();
        for (number, (write, _)) in self.events[..number].iter().enumerate() {
            if write.op.kind.writes() && write.overlaps(read) {
                if !write.op.kind.is_update() {
                    writes.clear();
                }
                if write.op.kind.is_atomic() {
                    writes.push((number, write));
                }
            }
        }
        writes
    }
}
