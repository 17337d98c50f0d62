//! The events that a kernel reports to the CPU launch's checks.

/// A barrier that a kernel asks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Barrier {
    Lanes,
    /// A block barrier that orders only shared memory.
    Shared,
    Block,
    /// A block barrier that counts a condition.
    Vote,
}

/// An argument of a tile or block function that all its callers must agree on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    /// How many values each thread has.
    Count(u32),
    /// The size of a value, in 32-bit words.
    Words(u32),
    /// The flat id of the thread that is read.
    Source(u32),
}

/// What a kernel does with an element of a buffer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Read,
    Write,
    /// It borrows the element as one of `core`'s atomics.
    Atomic,
}
