//! The CPU with the feature `cpu`: a thread of a launch inside one, and the host outside.

use core::panic::Location;
use core::sync::atomic::Ordering;
use std::format;

use super::host::Host;
use super::interface::*;
use crate::cpu::race::Atomicity;
use crate::cpu::thread::{Question, Thread, with_current};
use crate::cpu::{ErrorKind, foreign, shared};
use crate::types::atomic::{Atom, Operation};
use crate::types::events::{Amount, Barrier, Excess, Use};
use crate::types::scratch::{Scratch, ScratchSize};
use crate::types::{Dim3, Element, Scope, Width, lanes};

/// The algorithms' tests set `LIKE_A_GPU` to run the algorithms that otherwise only a GPU uses.
pub(crate) struct Cpu<const LIKE_A_GPU: bool>;

#[cfg(test)]
std::thread_local! {
    /// Makes the block functions on this host thread take the path that otherwise only SPIR-V takes.
    pub(crate) static OUT_OF_ORDER: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

fn atomicity(scope: Scope) -> Atomicity {
    match scope {
        Scope::Block => Atomicity::Block,
        Scope::Device | Scope::System => Atomicity::Device,
    }
}

/// Defines methods that evaluate their body for the running thread, or else call the host's.
macro_rules! in_launch {
    ($(
        $($keyword:ident)+: $name:ident($thread:tt $(, $parameter:ident: $type:ty)*)
        $(-> $result:ty)? $body:block
    )*) => {$(
        #[inline]
        $($keyword)+ $name($($parameter: $type),*) $(-> $result)? {
            #[allow(unused_unsafe)]
            // SAFETY: the host's method has the same contract as this one.
            let outside = || unsafe { Host::$name($($parameter),*) };
            with_current(|$thread| $body).unwrap_or_else(outside)
        }
    )*};
}

impl<const LIKE_A_GPU: bool> Primitives for Cpu<LIKE_A_GPU> {
    const TUNING: Tuning = if LIKE_A_GPU {
        Tuning::CPU_LIKE_A_GPU
    } else {
        Tuning::DEFAULT
    };

    in_launch! {
        fn: thread_id(thread) -> Dim3 { thread.id }
        fn: block_id(thread) -> Dim3 { thread.block_id() }
        fn: num_threads(thread) -> Dim3 { thread.num_threads() }
        fn: num_blocks(thread) -> Dim3 { thread.num_blocks() }
        fn: num_lanes(thread) -> u32 { thread.num_lanes() }
        fn: lane_id(thread) -> u32 { thread.lane }
        fn: is_shared(thread, pointer: *const u8) -> bool { thread.is_shared(pointer.addr()) }
        fn: is_private(thread, pointer: *const u8) -> bool { thread.is_private(pointer.addr()) }
        fn: suspend(thread) { thread.pause() }
        unsafe fn: sync_threads(thread) { thread.barrier() }
        unsafe fn: sync_lanes(thread, mask: u64) { thread.exchange(mask, 0); }
        unsafe fn: ballot(thread, mask: u64, condition: bool) -> u64 {
            thread.exchange(mask, condition.into()).votes
        }
        unsafe fn: read_lane(thread, mask: u64, word: u32, lane: u32, span: u32) -> u32 {
            let group = thread.exchange(mask, word.into());
            thread.check_source(group, lane);
            thread.word_of(group, lane) as u32
        }
    }

    always_inline! {
        fn running() -> u64 { Self::running_for::<()>() }
        fn trap() -> ! { Host::trap() }
        fn clock() -> u64 { Host::clock() }
        fn steady_clock() -> u64 { Host::steady_clock() }
    }

    #[inline]
    fn fence(scope: Scope) {
        Self::atomic_fence(Ordering::SeqCst, scope);
    }

    #[inline]
    fn with_scratch<R>(size: ScratchSize, work: impl FnOnce(Scratch) -> R) -> R {
        match with_current(|thread| shared::scratch(thread, size)) {
            Some(scratch) => work(scratch),
            None => Host::with_scratch(size, work),
        }
    }

    #[inline]
    unsafe fn exit() -> ! {
        with_current(|thread| thread.exit());
        // SAFETY: nothing on the stack needs its destructor, by this function's contract.
        unsafe { Host::exit() }
    }
}

impl<const LIKE_A_GPU: bool> Derived for Cpu<LIKE_A_GPU> {
    #[cfg(test)]
    unsafe fn waves_are_out_of_order() -> bool {
        OUT_OF_ORDER.get()
    }

    /// The tests show scratch memory to the race detector, so it must know of the algorithms' barriers too.
    #[cfg(test)]
    unsafe fn sync_threads_shared() {
        Self::note_barrier(Barrier::Block);
        with_current(|thread| thread.barrier());
    }

    #[inline]
    unsafe fn assume_block_size(size: Dim3) {
        with_current(|thread| {
            let real = thread.num_threads();
            if real != size {
                let message = format!("assumed blocks of {size} threads, but they have {real}");
                thread.fail(ErrorKind::WrongBlockSize, message);
            }
        });
    }
}

impl<const LIKE_A_GPU: bool> FastPaths for Cpu<LIKE_A_GPU> {
    /// One exchange, where the algorithm would take several for each distinct value.
    #[inline]
    unsafe fn match_any<T: Element>(mask: u64, value: T, fallback: impl FnOnce(T) -> u64) -> u64 {
        let matches = |thread: &Thread| {
            let group = thread.exchange(mask, value.to_raw());
            let members = lanes::each(group.members);
            let same = members.filter(|&lane| thread.word_of(group, lane) == value.to_raw());
            same.fold(0, |lanes, lane| lanes | 1 << lane)
        };
        let at_once = if LIKE_A_GPU {
            None
        } else {
            with_current(matches)
        };
        at_once.unwrap_or_else(|| fallback(value))
    }
}

impl<const LIKE_A_GPU: bool> Codegen for Cpu<LIKE_A_GPU> {
    always_inline! {
        fn has_assumed_size() -> bool { LIKE_A_GPU && Self::num_lanes() == 32 }
    }
}

impl<const LIKE_A_GPU: bool> Atomics for Cpu<LIKE_A_GPU> {
    #[inline]
    fn atomic_fence(ordering: Ordering, scope: Scope) {
        let (acquires, releases) = (ordering != Ordering::Release, ordering != Ordering::Acquire);
        foreign::fence(atomicity(scope), acquires, releases);
        Host::atomic_fence(ordering, scope);
    }

    /// Tells the race detector of the write only after the operation, since a compare-exchange may fail.
    #[inline]
    #[track_caller]
    unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, scope: Scope) -> T {
        let (location, reads) = (
            Location::caller(),
            !matches!(operation, Operation::Store(_)),
        );
        let (element, atomicity) = ((at.expose_provenance(), size_of::<T>()), atomicity(scope));
        let note = |writes| {
            with_current(|thread| thread.use_atomic(element, [reads, writes], atomicity, location));
        };
        if reads {
            note(false);
        }
        // SAFETY: `at` is valid, aligned and accessed only atomically, by this function's contract.
        let old = unsafe { Host::atomic(at, operation, scope) };
        if operation.result(old).is_some() {
            note(true);
        }
        old
    }
}

impl<const LIKE_A_GPU: bool> RustKernels for Cpu<LIKE_A_GPU> {
    #[inline]
    fn dynamic_shared() -> (*mut u8, usize) {
        let of_block = with_current(|thread| thread.shared_arrays().borrow().dynamic());
        of_block.flatten().unwrap_or_else(Host::dynamic_shared)
    }
}

impl<const LIKE_A_GPU: bool> CheckerHooks for Cpu<LIKE_A_GPU> {
    const IS_CHECKED: bool = true;

    #[cold]
    fn refuse(excess: Excess) -> ! {
        with_current(|thread| thread.fail(ErrorKind::BadArgument, excess.message()));
        Host::refuse(excess)
    }

    #[inline]
    fn note_scratch(start: *const u8, size: usize, alignment: usize) {
        with_current(|thread| thread.check_scratch(start.addr(), size, alignment));
    }

    #[inline]
    fn note_access(start: *const u8, size: usize, writes: bool) {
        with_current(|thread| thread.use_in_call(start.expose_provenance(), size, writes));
    }

    #[inline]
    #[track_caller]
    fn note_caller() {
        let location = Location::caller();
        with_current(|thread| thread.note_call(location));
    }

    #[inline]
    fn note_barrier(barrier: Barrier) {
        with_current(|thread| thread.next_barrier.set(Some(barrier)));
    }

    #[inline]
    #[track_caller]
    unsafe fn note_use<T>(element: *const T, purpose: Use) {
        let (element, location) = ((element.cast(), size_of::<T>()), Location::caller());
        // SAFETY: `element` points into a buffer, by this function's contract.
        with_current(|thread| unsafe { thread.use_element(element, purpose, location) });
    }

    #[inline]
    fn note_tiles(width: Width) {
        with_current(|thread| thread.start_tiles(width));
    }

    #[inline]
    fn note_shuffle(width: Width) {
        with_current(|thread| thread.start_shuffle(width));
    }

    #[inline]
    fn note_amount(amount: Amount) {
        with_current(|thread| thread.check_amount(amount));
    }

    #[inline]
    fn running_for<Call>() -> u64 {
        let question = Question::Kernel(typeid::of::<Call>());
        with_current(|thread| thread.ask(question, thread.site_with_stack()).members)
            .unwrap_or_else(Host::running)
    }

    #[inline]
    #[track_caller]
    fn shared_array(
        original: *mut u8,
        layout: core::alloc::Layout,
        spoil: impl FnOnce(*mut u8, u8),
    ) -> *mut u8 {
        shared::copy_for_this_block(original, layout, spoil).unwrap_or(original)
    }
}
