/// The threads that a [`fence`](crate::memory::fence) or a [`ScopedAtomic`](crate::ScopedAtomic) orders memory for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// This thread's block.
    Block,
    /// This GPU.
    Device,
    /// Every GPU and the host.
    System,
}
