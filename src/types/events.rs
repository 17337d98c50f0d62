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
    /// How many keys top-k finds.
    K(u32),
}

/// What a kernel does with an element of a buffer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Read,
    Write,
    /// It borrows the element as one of `core`'s atomics.
    Atomic,
}

/// An argument that is past its limit.
#[derive(Clone, Copy)]
pub(crate) enum Excess {
    /// The keys in each thread.
    Count(u32),
    Keys {
        count: u32,
        threads: u32,
    },
    /// This and the next two also have the row's capacity.
    K(u32, u32),
    Length(u32, u32),
    Position(u32, u32),
    NoSlots,
    /// A block that is not one row of whole waves.
    Shape,
}
