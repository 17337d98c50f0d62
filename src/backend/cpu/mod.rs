//! The CPU with the feature `cpu`: a thread of a launch inside one, and the host outside.

mod access;
mod contract;
mod error;
pub mod foreign;
mod launch;
mod order;
mod progress;
mod race;
mod running;
mod scheduler;
mod shared;
mod site;
mod stacks;
mod thread;
mod watchdog;
mod wave;

use core::panic::Location;
use core::sync::atomic::Ordering;
use std::format;

pub use self::error::{Error, ErrorKind, Place};
pub use self::launch::Launch;
use self::race::{Access, Atomicity, Origin};
use self::thread::{Question, Thread, with_current};
use super::host::Host;
use super::interface::{Amount, Backend, Barrier, Use};
use super::scratch::{Room, Scratch};
use crate::types::atomic::{Atom, Operation};
use crate::types::{Dim3, Element, Scope, Width, lanes};

/// The algorithms' tests set `LIKE_A_GPU` to take the ways that otherwise only a GPU takes.
pub(crate) struct Cpu<const LIKE_A_GPU: bool>;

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
            // SAFETY: the caller owes the same.
            let outside = || unsafe { Host::$name($($parameter),*) };
            with_current(|$thread| $body).unwrap_or_else(outside)
        }
    )*};
}

impl<const LIKE_A_GPU: bool> Backend for Cpu<LIKE_A_GPU> {
    const VOTES_ARE_SLOW: bool = LIKE_A_GPU;
    const SHARES_SHUFFLES: bool = LIKE_A_GPU;
    const RAKES: bool = LIKE_A_GPU;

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
        fn has_assumed_size() -> bool { Self::num_lanes() == 32 }
        fn clock() -> u64 { Host::clock() }
        fn steady_clock() -> u64 { Host::steady_clock() }
    }

    #[inline]
    fn fence(scope: Scope) {
        Self::atomic_fence(Ordering::SeqCst, scope);
    }

    #[inline]
    fn atomic_fence(ordering: Ordering, scope: Scope) {
        let (acquires, releases) = (ordering != Ordering::Release, ordering != Ordering::Acquire);
        foreign::fence(atomicity(scope), acquires, releases);
        Host::atomic_fence(ordering, scope);
    }

    /// Whether it writes is known only afterwards.
    #[inline]
    #[track_caller]
    unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, scope: Scope) -> T {
        let (location, reads) = (
            Location::caller(),
            !matches!(operation, Operation::Store(_)),
        );
        let note = |writes| {
            let plain = Access::plain(
                at.expose_provenance(),
                size_of::<T>(),
                writes,
                Origin::Rust(location),
            );
            let atomicity = atomicity(scope);
            with_current(|thread| {
                thread.use_atomic(
                    Access {
                        reads,
                        atomicity,
                        ..plain
                    },
                    location,
                )
            });
        };
        if reads {
            note(false);
        }
        // SAFETY: the caller owes the same.
        let old = unsafe { Host::atomic(at, operation, scope) };
        if operation.result(old).is_some() {
            note(true);
        }
        old
    }

    #[inline]
    fn dynamic_shared() -> (*mut u8, usize) {
        let of_block = with_current(|thread| thread.shared_arrays().borrow().dynamic());
        of_block.flatten().unwrap_or_else(Host::dynamic_shared)
    }

    #[inline]
    fn with_scratch<R>(room: Room, work: impl FnOnce(Scratch) -> R) -> R {
        match with_current(|thread| shared::scratch(thread, room)) {
            Some(scratch) => work(scratch),
            None => Host::with_scratch(room, work),
        }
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

    #[inline]
    unsafe fn exit() -> ! {
        with_current(|thread| thread.exit());
        // SAFETY: the caller owes the same.
        unsafe { Host::exit() }
    }

    /// One exchange, where the algorithm would take several for each distinct value.
    #[inline]
    unsafe fn match_any<T: Element>(mask: u64, value: T) -> Option<u64> {
        let matches = |thread: &Thread| {
            let group = thread.exchange(mask, value.to_raw());
            let members = lanes::each(group.members);
            let same = members.filter(|&lane| thread.word_of(group, lane) == value.to_raw());
            same.fold(0, |lanes, lane| lanes | 1 << lane)
        };
        (!LIKE_A_GPU).then(|| with_current(matches))?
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
        // SAFETY: the caller owes the same.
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
    fn shared_array<T>(original: *mut T, spoil: impl FnOnce(*mut T, u8)) -> *mut T {
        shared::copy_for_this_block(original, spoil).unwrap_or(original)
    }
}
