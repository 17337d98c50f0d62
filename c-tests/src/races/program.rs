//! The programs that `kernels/races.c` runs.

use std::fmt;

/// The variants are in the order of the enum in `races.c`. A swap is a compare-exchange.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[rustfmt::skip]
pub enum Kind {
    Read, Write, CopyOut, CopyIn, Fill,
    Load, FailedSwap, Store, Add, Exchange, Max, FloatAdd, Swap,
    Fence, Sync, SyncCount, SyncLocal, SyncLane, Shuffle, Reduce, #[default] Suspend,
}

impl Kind {
    pub fn is_access(self) -> bool {
        self < Self::Fence
    }

    pub fn is_atomic(self) -> bool {
        (Self::Load..Self::Fence).contains(&self)
    }

    pub fn is_update(self) -> bool {
        (Self::Add..Self::Fence).contains(&self)
    }

    pub fn reads(self) -> bool {
        self.is_access() && !self.writes() || self.is_update()
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::CopyIn | Self::Fill | Self::Store) || self.is_update()
    }
}

/// The variants have the values of `__ATOMIC_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    #[default]
    Relaxed = 0,
    Acquire = 2,
    Release,
    AcqRel,
    SeqCst,
}

/// The variants have the values of `__MEMORY_SCOPE_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    System,
    Device,
    Block,
    Wave,
}

pub const SCOPES: [Scope; 4] = [Scope::System, Scope::Device, Scope::Block, Scope::Wave];

#[derive(Clone, Copy, Debug, Default)]
pub struct Op {
    pub kind: Kind,
    /// The block, numbered by the order in which blocks start. The launch's seed then cannot reorder a chain of blocks.
    pub turn: usize,
    /// The threads are `first` plus each set bit of `mask`, or the whole block if `mask` is 0.
    pub first: usize,
    pub mask: u64,
    /// Delays the operation until all operations before it in the program have begun.
    pub waits: bool,
    pub shared: bool,
    /// A thread's bytes start at `offset + stride * thread`.
    pub offset: usize,
    pub stride: usize,
    pub size: usize,
    pub order: Order,
    pub scope: Scope,
}

impl Op {
    /// Sets the bytes that this operation accesses.
    pub fn at(mut self, shared: bool, offset: usize, size: usize) -> Self {
        (self.shared, self.offset, self.size) = (shared, offset, size);
        self
    }

    /// As [`at`](Self::at), but each thread accesses its own slot of `size` bytes.
    pub fn at_slots(mut self, shared: bool, offset: usize, size: usize) -> Self {
        self.stride = size;
        self.at(shared, offset, size)
    }

    pub fn memory(self) -> &'static str {
        if self.shared { "shared" } else { "global" }
    }
}

/// One list of operations for all threads. They could run in this order, so the program cannot deadlock.
#[derive(Default)]
pub struct Program {
    pub blocks: usize,
    pub threads: usize,
    pub wave_size: usize,
    pub seed: u64,
    pub ops: Vec<Op>,
}

impl Program {
    pub fn threads_of(&self, op: Op) -> impl Iterator<Item = usize> + use<> {
        let named = move |bit: usize| bit < 64 && op.mask >> bit & 1 == 1;
        (0..self.threads).filter(move |thread| op.mask == 0 || named(thread.wrapping_sub(op.first)))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {} ", self.blocks, self.threads, self.wave_size)?;
        writeln!(f, "{} {}", self.seed, self.ops.len())?;
        self.ops.iter().try_for_each(|op| {
            write!(f, "{} {} {} {} ", op.kind as u8, op.turn, op.first, op.mask)?;
            write!(f, "{} {} {} ", op.waits as u8, op.shared as u8, op.offset)?;
            let (order, scope) = (op.order as u8, op.scope as u8);
            writeln!(f, "{} {} {order} {scope}", op.stride, op.size)
        })
    }
}
