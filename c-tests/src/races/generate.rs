//! Draws programs that are correctly synchronised, and then weakens one operation in half of them.

use super::model::{Event, Model};
use super::program::{Kind, Kind::*, Op, Order, Order::*, Program, SCOPES, Scope};
use fastrand::Rng;
use std::array;

/// Global and shared memory have the same layout: a set of flags for the grid, a set for each block, the data, and
/// then a slot for each thread.
const FLAGS: usize = 32;
const DATA: usize = 5 * FLAGS;
const SLOTS: usize = 256;
const UPDATES: [Kind; 5] = [Add, Exchange, Max, FloatAdd, Swap];

struct Generator {
    rng: Rng,
    program: Program,
    turn: usize,
    /// The few threads that run single-thread operations. With so few, their accesses often meet.
    cast: [usize; 5],
    /// Each access to the data picks one of these two, which say whether it uses shared memory.
    memories: [bool; 2],
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let most_threads = [4, 40, 70, 130][rng.usize(..4)];
    let threads = rng.usize(1..=most_threads);
    let program = Program {
        blocks: rng.usize(1..=4),
        threads,
        wave_size: 32 << rng.u8(..2),
        seed: rng.u64(..) * u64::from(rng.u8(..4) > 0),
        ops: Vec::new(),
    };
    let mut generator = Generator {
        cast: array::from_fn(|_| rng.usize(..threads)),
        memories: [rng.u8(..3) == 0, rng.bool()],
        rng,
        program,
        turn: 0,
    };
    match generator.rng.u8(..8) {
        0 => generator.phases(),
        1..5 => generator.relay(),
        _ => generator.medley(),
    }
    if generator.rng.bool() {
        while !generator.weaken() {}
    }
    generator.program
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn actor(&mut self) -> usize {
        self.pick(&self.cast.clone())
    }

    fn by_all(&self, kind: Kind) -> Op {
        Op {
            kind,
            turn: self.turn,
            ..Op::default()
        }
    }

    /// An operation by one thread, which waits for the operations before it.
    fn by(&self, thread: usize, kind: Kind) -> Op {
        Op {
            first: thread,
            mask: 1,
            waits: true,
            ..self.by_all(kind)
        }
    }

    fn push(&mut self, op: Op) {
        self.program.ops.push(op);
    }

    /// Starts the operations of a block: `thread` clears the flags in shared memory, and a barrier follows.
    fn start(&mut self, turn: usize, thread: usize) {
        self.turn = turn;
        self.push(self.by(thread, Fill).at(true, 0, DATA));
        self.push(self.by_all(SyncLocal));
    }

    fn barrier(&mut self) {
        let is_all_shared = self.memories == [true; 2];
        let weakest = if is_all_shared { SyncLocal } else { Sync };
        let kind = self.pick(&[Sync, SyncCount, weakest, weakest]);
        self.push(self.by_all(kind));
    }

    /// A wave's call that `a` makes with some other lanes, which include `b` if it is in the same wave.
    fn by_lanes(&mut self, kind: Kind, a: usize, b: usize) -> Op {
        let first = a - a % self.program.wave_size;
        let wave = first..self.program.threads.min(first + self.program.wave_size);
        let quarters = self.pick(&[0, 0, 1, 4]);
        let lanes = wave.filter(|&lane| lane == a || lane == b || self.rng.u8(..4) < quarters);
        let mask = lanes.map(|lane| 1 << (lane - first)).sum();
        Op {
            first,
            mask,
            ..self.by_all(kind)
        }
    }

    fn data(&mut self, thread: usize, kinds: &[Kind]) -> Op {
        let (kind, offset) = (self.pick(kinds), DATA + self.rng.usize(..16));
        let size = match kind {
            Read | Write => 1 << self.rng.u8(..4),
            CopyOut | CopyIn | Fill => self.rng.usize(1..24),
            _ => 4,
        };
        let aligned = kind.is_atomic() || size.is_power_of_two() && self.rng.u8(..4) > 0;
        let offset = offset - if aligned { offset % size } else { 0 };
        let shared = self.pick(&self.memories.clone());
        self.by(thread, kind).at(shared, offset, size)
    }

    fn touch(&mut self, thread: usize, kinds: &[Kind]) {
        for _ in 0..self.rng.u8(1..4) {
            let (op, waits) = (self.data(thread, kinds), self.rng.bool());
            self.push(Op { waits, ..op });
        }
    }

    /// Draws a flag. Each address has atomics of only one size, since no memory model orders atomics of mixed sizes.
    fn flag(&mut self, for_grid: bool) -> Op {
        let (offset, size) = self.pick(&[(0, 4), (4, 4), (8, 8)]);
        let offset = offset + if for_grid { 0 } else { FLAGS * (self.turn + 1) };
        let scope = self.pick(if for_grid { &SCOPES[..2] } else { &SCOPES });
        let shared = !for_grid && self.rng.bool();
        let load = self.by(0, Load).at(shared, offset, size);
        Op { scope, ..load }
    }

    fn atomic(&mut self, thread: usize, flag: Op, kind: Kind, order: Order) -> Op {
        let can_be_both = kind.is_update() || kind == Fence;
        let both = if can_be_both { AcqRel } else { order };
        let order = match order {
            Relaxed => Relaxed,
            _ => self.pick(&[order, order, both, SeqCst]),
        };
        let size = if kind == Fence { 0 } else { flag.size };
        let mut op = self.by(thread, kind).at(flag.shared, flag.offset, size);
        (op.order, op.scope) = (order, flag.scope);
        op
    }

    /// Appends a release or an acquire, which uses either the atomic's own order or a separate fence.
    fn signal(&mut self, thread: usize, flag: Op, kinds: &[Kind], order: Order) {
        let kind = self.pick(kinds);
        let steps = match (self.rng.bool(), order) {
            (true, _) => &[(kind, order)][..],
            (false, Release) => &[(Fence, order), (kind, Relaxed)],
            (false, _) => &[(kind, Relaxed), (Fence, order)],
        };
        for &(kind, order) in steps {
            let op = self.atomic(thread, flag, kind, order);
            self.push(op);
        }
    }

    fn send(&mut self, thread: usize, flag: Op) {
        let update = self.pick(&UPDATES);
        self.signal(thread, flag, &[Store, update], Release);
    }

    fn receive(&mut self, thread: usize, flag: Op) {
        let update = self.pick(&UPDATES);
        while self.rng.u8(..3) == 0 {
            let bystander = self.actor();
            let op = self.atomic(bystander, flag, update, Relaxed);
            self.push(op);
        }
        self.signal(thread, flag, &[Load, FailedSwap, update], Acquire);
    }

    fn hand_over(&mut self, from: usize, to: usize) {
        let same_wave = from / self.program.wave_size == to / self.program.wave_size;
        match self.rng.u8(..6) {
            0 => self.barrier(),
            1 | 2 if same_wave => {
                let op = self.by_lanes(SyncLane, from, to);
                self.push(op);
            }
            _ => {
                let flag = self.flag(false);
                self.send(from, flag);
                self.receive(to, flag);
            }
        }
    }

    /// One thread at a time owns the data. Ownership passes between threads and blocks, and the owner sometimes lends
    /// the data to several threads, whose accesses do not conflict.
    fn relay(&mut self) {
        let mut sent = None;
        for turn in 0..self.program.blocks {
            let mut owner = self.actor();
            self.start(turn, owner);
            if let Some(flag) = sent {
                self.receive(owner, flag);
            }
            self.push(self.by(owner, Fill).at(true, DATA, 16));
            for _ in 0..self.rng.u8(1..4) {
                let borrowers = Vec::from_iter((0..self.pick(&[0, 0, 2, 6])).map(|_| self.actor()));
                let next = self.actor();
                let kinds = self.pick(&[[Read, CopyOut, Load], [Add, Store, Load]]);
                for &borrower in &borrowers {
                    self.hand_over(owner, borrower);
                    self.touch(borrower, &kinds);
                }
                if borrowers.is_empty() {
                    self.hand_over(owner, next);
                }
                for from in borrowers {
                    self.hand_over(from, next);
                }
                owner = next;
                self.touch(owner, &[Read, Write, Write, CopyOut, CopyIn, Fill]);
            }
            let flag = self.flag(true);
            self.send(owner, flag);
            sent = Some(flag);
        }
    }

    /// All threads exchange values between barriers. Then the last block reads the values of one of the blocks.
    fn phases(&mut self) {
        let (counter, size) = (self.flag(true), 1 << self.rng.u8(..3));
        let offset = |turn| SLOTS + turn * 600;
        let (shared, leader) = (self.memories == [true; 2], self.actor());
        for turn in 0..self.program.blocks {
            self.start(turn, leader);
            let end = offset(turn) + size * self.program.threads;
            self.push(self.by(leader, Fill).at(shared, end, 8));
            for kind in [Write, Read, Write] {
                let offset = offset(turn) + if kind == Read { self.rng.usize(..8) } else { 0 };
                self.push(self.by_all(kind).at_slots(shared, offset, size));
                self.barrier();
            }
            self.signal(leader, counter, &UPDATES, Release);
        }
        self.signal(leader, counter, &[Load, Add], Acquire);
        self.barrier();
        let offset = offset(self.rng.usize(..=self.turn));
        self.push(self.by_all(Read).at_slots(false, offset, size));
    }

    /// Draws operations at random, and drops those that the model rejects. This finds orderings that the two
    /// patterns above lack.
    fn medley(&mut self) {
        let mut model = Model::default();
        let flags = [self.flag(true), self.flag(true), self.flag(false)];
        for turn in 0..self.program.blocks {
            self.turn = turn;
            for _ in 0..self.rng.u8(10..60) {
                let (index, op) = (self.program.ops.len(), self.any_op(&flags));
                let event = |thread| Event {
                    index,
                    op,
                    block: turn,
                    thread,
                };
                let first = event(op.first);
                if !model.reads_unwritten(&first) && model.rivals(&first).is_empty() {
                    for thread in self.program.threads_of(op) {
                        model.run(&self.program, event(thread));
                    }
                    self.push(op);
                }
            }
        }
        // One access is not filtered, so that the test also notices if the race check assumes too much order.
        if self.rng.bool() {
            let thread = self.actor();
            let op = self.data(thread, &[Read, Write]);
            self.push(op);
        }
    }

    fn any_op(&mut self, flags: &[Op]) -> Op {
        let (thread, other, update) = (self.actor(), self.actor(), self.pick(&UPDATES));
        let (mut flag, any_scope) = (self.pick(flags), self.pick(&SCOPES));
        flag.scope = self.pick(&[Scope::Device, any_scope]);
        let accesses = [Read, Read, Write, Write, CopyOut, Fill, Load, Add];
        let (kind, order) = match self.rng.u8(..24) {
            0..7 => return self.data(thread, &accesses),
            7 => {
                let kind = self.pick(&[Sync, SyncLocal, SyncLocal, Reduce]);
                return self.by_all(kind);
            }
            8 | 9 => {
                let kind = self.pick(&[SyncLane, SyncLane, Shuffle, Suspend]);
                return self.by_lanes(kind, thread, other);
            }
            10 => (self.pick(&[Read, Write]), Relaxed),
            11..15 => (Fence, self.pick(&[Acquire, Release])),
            15..17 => (Store, self.pick(&[Relaxed, Release])),
            17..20 => (
                self.pick(&[Load, FailedSwap]),
                self.pick(&[Relaxed, Acquire]),
            ),
            _ => (update, self.pick(&[Relaxed, Acquire, Release])),
        };
        self.atomic(thread, flag, kind, order)
    }

    /// Draws an operation and a way to weaken it. Returns false, with no change, if that way does not apply.
    fn weaken(&mut self) -> bool {
        let index = self.rng.usize(..self.program.ops.len().max(1));
        let Some(op) = self.program.ops.get_mut(index) else {
            return true;
        };
        match (self.rng.u8(..4), op.kind) {
            (0, Fill | Fence | Sync | SyncCount | SyncLocal | SyncLane) => op.kind = Suspend,
            (1, Sync | SyncCount) => op.kind = SyncLocal,
            (2, Sync | SyncCount | SyncLocal) => op.kind = Reduce,
            (1, SyncLane) => op.kind = Shuffle,
            (2, SyncLane) if op.mask.count_ones() > 1 => op.mask &= op.mask - 1,
            (1, Fence) if op.order == Acquire => op.order = Release,
            (1, Fence) => op.order = Acquire,
            (1, _) if op.order != Relaxed => op.order = Relaxed,
            (2, kind) if kind.is_atomic() || kind == Fence => op.scope = Scope::Block,
            (3, kind) if kind.is_update() => (op.kind, op.order) = (Store, Relaxed),
            (3, Store) => (op.kind, op.order) = (Write, Relaxed),
            (3, Read) => op.kind = Write,
            _ => return false,
        }
        true
    }
}
