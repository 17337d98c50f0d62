//! Atomics with a scope.

use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};

use gpuintrin::memory::Scope::{self, Block, Device, System};
use gpuintrin::{Buffer, HasAtomic, HasScopedAtomic, ScopedAtomic, block, grid, kernel, shared};

use super::memory::THREADS;

/// The words that each thread of [`scoped_updates`] has. It runs its global atomics on the first, and records in the
/// rest.
pub const RESULTS: usize = 1 + 3 * 2 * (4 * 16 + 2 * 11);

#[inline(always)]
fn cast<T: HasScopedAtomic>(words: Buffer<u64>) -> Buffer<T> {
    // SAFETY: `T` is no larger than a word, and no two threads share one.
    unsafe { Buffer::from_raw_parts(words.as_ptr().cast(), words.len()) }
}

/// Records what each operation returns, which is the value that the previous operation left.
#[inline(always)]
fn of_numbers<T: HasScopedAtomic>(
    cell: ScopedAtomic<T>,
    [a, b]: [T; 2],
    record: &mut impl FnMut(T),
) {
    cell.store(a, Release);
    record(cell.fetch_add(b, Relaxed));
    record(cell.fetch_sub(a, AcqRel));
    record(cell.swap(b, SeqCst));
    for (expected, new) in [(a, b), (b, a)] {
        let outcome = cell.compare_exchange(expected, new, AcqRel, Acquire);
        record(outcome.unwrap_or(T::zeroed()));
        record(outcome.err().unwrap_or(T::zeroed()));
    }
    record(cell.load(Acquire));
    cell.fetch_add(b, Relaxed);
    record(cell.fetch_max(a, Relaxed));
    record(cell.fetch_min(b, Relaxed));
    record(cell.load(Relaxed));
}

#[inline(always)]
fn of_integers<T: HasAtomic>(cell: ScopedAtomic<T>, [a, b]: [T; 2], record: &mut impl FnMut(T)) {
    of_numbers(cell, [a, b], record);
    cell.fetch_min(a, Relaxed);
    record(cell.fetch_xor(b, Release));
    record(cell.fetch_max(a, Acquire));
    record(cell.fetch_and(b, Relaxed));
    record(cell.fetch_or(a, Relaxed));
    record(cell.load(SeqCst));
}

#[inline(always)]
fn of_all_types(word: Buffer<u64>, scope: Scope, [a, b]: [u64; 2], record: &mut impl FnMut(u64)) {
    macro_rules! integers {
        ($($type:ty),*) => {$(
            of_integers(cast(word).scoped(0, scope), [a as $type, b as $type], &mut |it| record(it as u64));
        )*};
    }
    integers!(u32, i32, u64, i64);
    let floats = [a, b].map(|it| it as i64 as f64 / 3.0);
    let (wide, narrow) = (cast(word).scoped(0, scope), cast(word).scoped(0, scope));
    of_numbers(wide, floats, &mut |it| record(it.to_bits()));
    let floats = floats.map(|it| it as f32);
    of_numbers(narrow, floats, &mut |it| record(it.to_bits().into()));
}

macro_rules! in_scopes {
    ($($name:ident: $scope:ident),*) => {kernel! {$(
        /// Never launched: tests inspect its generated code.
        pub fn $name(words: Buffer<u64>, floats: Buffer<f32>) {
            let (index, mut sum) = (grid::global_id().x, 0);
            let operands = [index, grid::block_id().y.into()];
            of_integers(words.scoped(index, $scope), operands, &mut |it| sum ^= it);
            floats.scoped(index, $scope).fetch_add(sum as f32, Relaxed);
        }
    )*}};
}
in_scopes!(in_block: Block, in_device: Device, in_system: System);

kernel! {
    /// Every operation on every type, in each scope and in both kinds of memory.
    pub fn scoped_updates(operands: &[[u64; 2]], results: Buffer<u64>) {
        let (index, thread) = (grid::global_id().x as usize, grid::thread_id().x as usize);
        let mut next = index * RESULTS;
        let in_global = results.slice(next..next + 1).unwrap();
        let in_shared = shared![u64; THREADS].slice(thread..thread + 1).unwrap();
        let mut record = |result| {
            next += 1;
            results.write(next, result);
        };
        for scope in [Block, Device, System] {
            of_all_types(in_global, scope, operands[index], &mut record);
            of_all_types(in_shared, scope, operands[index], &mut record);
        }
    }

    /// Each thread draws tickets from four float counters: two of the grid and two of its block. `counts` holds the
    /// grid's two counters, and then how often each ticket was drawn.
    pub fn float_tickets(_: &[u64], counts: Buffer<u64>) {
        let (narrow, wide) = (shared![f32; 1], shared![f64; 1]);
        if grid::thread_id().x == 0 {
            narrow.write(0, 0.0);
            wide.write(0, 0.0);
        }
        block::sync();
        let tickets = [
            cast::<f32>(counts).atomic_add(0, 1.0).into(),
            cast::<f64>(counts).atomic_add(1, 1.0),
            narrow.atomic_add(0, 1.0).into(),
            wide.scoped(0, Block).fetch_add(1.0, Relaxed),
        ];
        for ticket in tickets {
            counts.atomic_add(2 + ticket as usize, 1);
        }
    }

    /// Never launched: tests inspect its generated code.
    pub fn core_in_shared_memory(results: Buffer<u32>) {
        let (words, index) = (shared![u32; 8], grid::thread_id().x);
        results.write(index, words.atomic(index % 8).fetch_max(index, AcqRel));
    }
}
