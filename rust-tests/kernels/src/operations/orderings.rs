//! Kernels for the orderings of atomics. Tests inspect the generated code of most, and run `pass_messages` on a GPU.

use core::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::*;

use gpuintrin::{Buffer, ScopedAtomic, grid, kernel, memory::Scope};

/// The number of read-modify-writes in each of the kernels that are named after an ordering.
pub const UPDATES: usize = 4 * 14;

/// Makes every read-modify-write, with a volatile store before each and after the last.
///
/// # Safety
/// `at` must be valid for two words.
#[inline(always)]
unsafe fn every_update(at: *mut u64, value: u64, ordering: Ordering, on_failure: Ordering) {
    // SAFETY: `at` is valid for two words, by the contract of the kernel that calls this.
    let mark = |result| unsafe { at.add(1).write_volatile(result) };
    macro_rules! updates {
        ($($unsigned:ident $signed:ident),*) => {$(
            updates!($unsigned: swap fetch_add fetch_sub fetch_and fetch_nand fetch_or fetch_xor);
            updates!($unsigned: fetch_min fetch_max);
            updates!($signed: fetch_min fetch_max);
            // SAFETY: `at` is valid for two words, by the contract of the kernel that calls this.
            let cell = unsafe { $unsigned::from_ptr(at.cast()) };
            mark(cell.compare_exchange(1, value as _, ordering, on_failure).is_ok().into());
            mark(cell.compare_exchange_weak(1, value as _, ordering, Relaxed).is_ok().into());
            // LLVM picks other instructions for an update whose result is not used.
            cell.fetch_add(1, ordering);
            mark(0);
        )*};
        ($atomic:ident: $($update:ident)*) => {$(
            // SAFETY: `at` is valid for two words, by the contract of the kernel that calls this.
            mark(unsafe { $atomic::from_ptr(at.cast()) }.$update(value as _, ordering) as u64);
        )*};
    }
    mark(0);
    updates!(AtomicU8 AtomicI8, AtomicU16 AtomicI16, AtomicU32 AtomicI32, AtomicU64 AtomicI64);
}

macro_rules! kernels {
    ($($name:ident: $ordering:ident, $on_failure:ident;)*) => {kernel! {$(
        /// # Safety
        /// `at` must be valid for two words.
        pub unsafe fn $name(at: *mut u64, value: u64) {
            compiler_fence(SeqCst);
            // SAFETY: `at` is valid for two words, by this function's contract.
            unsafe { every_update(at, value, $ordering, $on_failure) }
        }
    )*}};
}
kernels! {
    relaxed: Relaxed, Relaxed;
    acquire: Acquire, Acquire;
    release: Release, Relaxed;
    acq_rel: AcqRel, Acquire;
    seq_cst: SeqCst, SeqCst;
}

/// Lists the ways in which a writer advances a flag to the current round, and in which a reader then loads it.
macro_rules! protocols {
    (|$flag:ident, $round:ident| $($atomic:ident: $raise:expr, $look:expr;)*) => {
        pub const PROTOCOLS: &[&str] = &[$(stringify!($atomic: $raise, $look)),*];

        #[inline(always)]
        fn follow(protocol: u32, flag: &AtomicU64, message: &AtomicU64, rounds: u32) -> [u64; 2] {
            let mut numbers = 0..;
            $(if numbers.next() == Some(protocol) {
                // SAFETY: in one launch, every access to the word has this size.
                let $flag = unsafe { $atomic::from_ptr(flag.as_ptr().cast()) };
                let raise = |round: u32| {
                    let $round = round as _;
                    let _ = $raise;
                };
                return write_or_read(message, rounds, raise, || $look as u64);
            })*
            unreachable!()
        }
    };
}
protocols! {
    |flag, round|
    // The first protocol orders nothing, so it shows whether the test can observe a stale read at all.
    AtomicU32: flag.swap(round, Relaxed), flag.load(Relaxed);
    AtomicU32: flag.store(round, Release), flag.load(Acquire);
    AtomicU32: flag.fetch_add(u32::min(round, 1), Release), flag.load(Acquire);
    AtomicU32: flag.swap(round, SeqCst), flag.load(SeqCst);
    AtomicU32: flag.store(round, Release), flag.fetch_min(u32::MAX - 1, Acquire);
    AtomicU64: flag.fetch_max(round, AcqRel), flag.fetch_and(u64::MAX >> 1, SeqCst);
    AtomicU64: flag.compare_exchange(u64::wrapping_sub(round, 1), round, Release, Relaxed), flag.load(Acquire);
    AtomicU16: flag.swap(round, Release), flag.load(Acquire);
    AtomicU8: flag.fetch_xor(round ^ u8::wrapping_sub(round, 1), Release), flag.fetch_or(0, Acquire);
    AtomicU32: of_device(flag).store(round, Release), of_device(flag).load(Acquire);
    AtomicU32: of_device(flag).fetch_max(round, AcqRel), of_device(flag).fetch_add(0, Acquire);
}

#[inline(always)]
fn of_device(flag: &AtomicU32) -> ScopedAtomic<'_, u32> {
    // SAFETY: every access to the word is atomic.
    unsafe { Buffer::from_raw_parts(flag.as_ptr(), 1) }.scoped(0, Scope::Device)
}

/// Neither side waits for the other, so the blocks need not run at once.
#[inline(always)]
fn write_or_read(
    message: &AtomicU64,
    rounds: u32,
    raise: impl Fn(u32),
    look: impl Fn() -> u64,
) -> [u64; 2] {
    let (mut stale, mut racing) = (0, 0);
    for round in 1..rounds + 1 {
        if grid::block_id().x.is_multiple_of(2) {
            message.store(round.into(), Relaxed);
            raise(round);
        } else {
            let announced = look();
            stale += u64::from(message.load(Relaxed) < announced);
            racing += u64::from(0 < announced && announced < rounds.into());
        }
    }
    [stale, racing]
}

/// Keeps each flag and each message in a cache line of its own.
pub const SPACING: usize = 16;

kernel! {
    /// Each thread of an even block sends `rounds` messages to a thread of the next block. `counts` gets the number of
    /// stale reads, and the number of reads made while the writer was still running.
    pub fn pass_messages(protocol: u32, rounds: u32, words: Buffer<u64>, counts: Buffer<u64>) {
        let pair = grid::block_id().x / 2 * grid::num_threads().x + grid::thread_id().x;
        let first = pair as usize * SPACING;
        let (flag, message) = (words.atomic(first), words.atomic(words.len() - 1 - first));
        for (index, count) in follow(protocol, flag, message, rounds).into_iter().enumerate() {
            counts.atomic(index).fetch_add(count, Relaxed);
        }
    }
}
