//! Checks what each atomic operation returns and what it leaves in memory, in every address space.

use core::ptr::without_provenance_mut;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::*;

use gpuintrin::{Buffer, grid, kernel, shared};

use super::bits::ToOutcome;
use super::{Operand, Outcome, Table, table};

/// The most threads in a block and, below, the most cases in a launch.
pub const THREADS: usize = 64;
pub const CASES: usize = 4096;

/// Applies `operation` to the part of `word` that the top bits of `around` select. The outcome includes the whole word,
/// so that damage to neighbouring bytes shows.
#[inline(always)]
fn on<A, R: ToOutcome>(
    (word, around, start): (&AtomicU64, u64, u64),
    operation: impl Fn(&A) -> R,
) -> Outcome {
    let part = (around >> 61) as usize % (8 / size_of::<A>());
    let shift = 8 * size_of::<A>() * part;
    let mask = u64::MAX >> (64 - 8 * size_of::<A>()) << shift;
    word.store(around & !mask | start << shift & mask, Relaxed);
    // SAFETY: every `A` here is an atomic that may hold `start`, and no other thread has the word.
    let [result, _, flag] = operation(unsafe { &*word.as_ptr().cast::<A>().add(part) }).outcome();
    [result, word.load(Relaxed), flag]
}

macro_rules! atomics {
    ($kernel:ident, $word:expr) => {
        atomics!($kernel, $word; AtomicU8 AtomicI8, AtomicU16 AtomicI16, AtomicU32 AtomicI32, AtomicU64 AtomicI64)
    };
    ($kernel:ident, $word:expr; $($unsigned:ident $signed:ident),*) => {
        table! {
            $kernel, Operand::Integer { bits: 64 }, |[a, b, c]| {
                let (a, b, c) = (a as u64, b as u64, (c as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
                let stack = [const { AtomicU64::new(0) }; 2];
                let find: for<'a> fn(&'a AtomicU64, u64) -> &'a AtomicU64 = $word;
                let word = find(&stack[c as usize >> 60 & 1], c);
                let (cell, flag, truth) = ((word, c, a), (word, c, a & 1), b & 1 == 1);
                let pointer = |address| without_provenance_mut::<u8>(address as usize);
            }
            $(
                on(cell, |it: &$unsigned| it.load(Acquire)),
                on(cell, |it: &$signed| it.load(SeqCst)),
                on(cell, |it: &$unsigned| { it.store(b as _, Release); true }),
                on(cell, |it: &$unsigned| it.swap(b as _, SeqCst)),
                on(cell, |it: &$unsigned| it.fetch_add(b as _, Release)),
                on(cell, |it: &$signed| it.fetch_sub(b as _, Acquire)),
                on(cell, |it: &$unsigned| it.fetch_and(b as _, AcqRel)),
                on(cell, |it: &$unsigned| it.fetch_nand(b as _, Relaxed)),
                on(cell, |it: &$unsigned| it.fetch_or(b as _, Relaxed)),
                on(cell, |it: &$unsigned| it.fetch_xor(b as _, Relaxed)),
                on(cell, |it: &$unsigned| it.fetch_min(b as _, Relaxed)),
                on(cell, |it: &$unsigned| it.fetch_max(b as _, Relaxed)),
                on(cell, |it: &$signed| it.fetch_min(b as _, Relaxed)),
                on(cell, |it: &$signed| it.fetch_max(b as _, Relaxed)),
                on(cell, |it: &$unsigned| it.compare_exchange(b as _, c as _, SeqCst, Relaxed)),
                on(cell, |it: &$signed| it.compare_exchange(b as _, c as _, Relaxed, Acquire)),
                on(cell, |it: &$unsigned| it.try_update(AcqRel, Acquire, |old| old.checked_add(b as _))),
            )*
            on(flag, |it: &AtomicBool| it.swap(truth, AcqRel)),
            on(flag, |it: &AtomicBool| it.fetch_nand(truth, Relaxed)),
            on(flag, |it: &AtomicBool| it.fetch_not(Relaxed)),
            on(flag, |it: &AtomicBool| it.compare_exchange(truth, !truth, Acquire, Relaxed)),
            on(cell, |it: &AtomicPtr<u8>| it.swap(pointer(b), AcqRel).addr() as u64),
            on(cell, |it: &AtomicPtr<u8>| it.fetch_byte_add(b as _, Relaxed).addr() as u64),
            on(cell, |it: &AtomicPtr<u8>| it.compare_exchange(pointer(b), pointer(c), SeqCst, SeqCst).is_ok()),
        }
    };
}

/// A separate word for each operation and case, since their threads run at the same time.
#[inline(always)]
fn global_word() -> &'static AtomicU64 {
    static WORDS: [[AtomicU64; CASES]; 80] = [const { [const { AtomicU64::new(0) }; _] }; _];
    let (operation, case) = super::task();
    &WORDS[operation as usize][case]
}

#[inline(always)]
fn shared_word() -> &'static AtomicU64 {
    shared![u64; THREADS].atomic(grid::thread_id().x)
}

pub(crate) const TABLES: &[Table] = &[
    atomics!(in_global_memory, |_, _| global_word()),
    atomics!(in_shared_memory, |_, _| shared_word()),
    atomics!(on_the_stack, |own, _| own),
    atomics!(anywhere, |own, choice| match choice >> 58 & 3 {
        0 => global_word(),
        1 => shared_word(),
        _ => own,
    }),
];

kernel! {
    /// All threads update the same words, with operations whose order does not matter. Several narrow atomics share a
    /// word.
    pub fn contended(values: &[u64], words: Buffer<u64>) {
        let value = values[grid::global_id().x as usize];
        macro_rules! update {
            ($($first:literal: $atomic:ident),*) => {$({
                let part = |row: usize| {
                    let index = (value >> 32) as usize % (8 / size_of::<$atomic>());
                    // SAFETY: the part is inside the word, all of whose accesses have this size.
                    unsafe { &*words.atomic($first + row).as_ptr().cast::<$atomic>().add(index) }
                };
                part(0).fetch_add(value as _, Relaxed);
                part(1).fetch_sub(3, Release);
                part(2).fetch_xor(value as _, AcqRel);
                part(3).fetch_max(value as _, SeqCst);
                part(4).update(Relaxed, Relaxed, |old| old.wrapping_add(value as _));
            })*};
        }
        update!(0: AtomicU8, 5: AtomicI16, 10: AtomicU32, 15: AtomicI64);
    }
}
