//! The CPU with the feature `cpu`: a thread of a launch inside one, and `host` outside.

use core::panic::Location;

use bytemuck::NoUninit;

pub(crate) use self::{num_threads as this_block_size, sync_threads as sync_threads_shared};
use super::host;
pub(crate) use super::host::{clock, fence, highest_bit, lowest_bit, same_in_wave};
pub(crate) use super::host::{steady_clock, sync_threads_count};
use crate::cpu::thread::with_current;
use crate::number::Native;
use crate::op::Kind;
use crate::portable::across_waves::Scratch;
use crate::portable::{self, Direction};
use crate::route::Route;
use crate::words::map_words;
use crate::{Dim3, LaneMask};

/// Defines functions that evaluate their body for the running thread, or else call `host`'s.
macro_rules! in_launch {
    ($(
        fn $name:ident $(<$T:ident: $bound:ident>)?
        ($thread:tt $(, $parameter:ident: $type:ty)*) $(-> $result:ty)? $body:block
    )*) => {$(
        #[inline]
        pub(crate) fn $name $(<$T: $bound>)? ($($parameter: $type),*) $(-> $result)? {
            with_current(|$thread| $body).unwrap_or_else(|| host::$name($($parameter),*))
        }
    )*};
    ($(
        unsafe fn $name:ident $(<$T:ident: $bound:ident>)?
        ($thread:tt $(, $parameter:ident: $type:ty)*) $(-> $result:ty)? $body:block
    )*) => {$(
        #[inline]
        pub(crate) unsafe fn $name $(<$T: $bound>)? ($($parameter: $type),*) $(-> $result)? {
            // SAFETY: the caller owes the same.
            let outside = || unsafe { host::$name($($parameter),*) };
            with_current(|$thread| $body).unwrap_or_else(outside)
        }
    )*};
}

in_launch! {
    fn thread_id(thread) -> Dim3 { thread.id }
    fn block_id(thread) -> Dim3 { thread.block_id() }
    fn num_threads(thread) -> Dim3 { thread.num_threads() }
    fn num_blocks(thread) -> Dim3 { thread.num_blocks() }
    fn num_lanes(thread) -> u32 { thread.num_lanes() }
    fn lane_id(thread) -> u32 { thread.lane }
    fn running(thread) -> u64 { thread.running(typeid::of::<()>()) }
    fn eligible(thread, mask: u64) -> u64 { thread.in_wave(mask) }
    fn count_below(thread, mask: u64) -> u32 { (mask & !(!0 << thread.lane)).count_ones() }
    fn is_shared(thread, pointer: *const u8) -> bool { thread.is_shared(pointer.addr()) }
    fn is_private(thread, pointer: *const u8) -> bool { thread.is_private(pointer.addr()) }
    fn suspend(thread) { thread.pause() }
}

in_launch! {
    unsafe fn sync_threads(thread) { thread.barrier() }
    unsafe fn sync_lanes(thread, mask: u64) { thread.exchange(mask, 0); }

    unsafe fn ballot(thread, mask: u64, condition: bool) -> u64 {
        thread.exchange(mask, condition.into()).votes
    }

    unsafe fn any(thread, mask: u64, condition: bool) -> bool {
        thread.exchange(mask, condition.into()).votes != 0
    }

    unsafe fn read_lane(thread, mask: u64, word: u32, lane: u32, span: u32) -> u32 {
        thread.word_of(thread.exchange(mask, word.into()), lane) as u32
    }

    unsafe fn shuffle<T: NoUninit>(thread, mask: u64, value: T, route: Route) -> T {
        let source = route.source(thread.lane);
        let fetch = |word: u32| thread.word_of(thread.exchange(mask, word.into()), source) as u32;
        // SAFETY: the caller owes a valid result.
        unsafe { map_words(value, fetch) }
    }

    unsafe fn broadcast<T: NoUninit>(thread, mask: u64, value: T) -> T {
        let first = |word: u32| {
            let group = thread.exchange(mask, word.into());
            thread.word_of(group, group.members.trailing_zeros()) as u32
        };
        // SAFETY: all words come from one member's valid value.
        unsafe { map_words(value, first) }
    }

    unsafe fn match_any<T: Native>(thread, mask: u64, value: T) -> u64 {
        let group = thread.exchange(mask, value.to_raw());
        let members = LaneMask::from_bits(group.members).lanes();
        let same = members.filter(|&lane| thread.word_of(group, lane) == value.to_raw());
        same.fold(0, |lanes, lane| lanes | 1 << lane)
    }

    unsafe fn match_all<T: Native>(thread, mask: u64, value: T) -> u64 {
        let group = thread.exchange(mask, value.to_raw());
        let mut members = LaneMask::from_bits(group.members).lanes();
        let agree = members.all(|lane| thread.word_of(group, lane) == value.to_raw());
        if agree { group.members } else { 0 }
    }

    unsafe fn reduce<T: Native>(thread, mask: u64, value: T, kind: Kind) -> T {
        // SAFETY: the members are the lanes that call.
        unsafe { portable::reduce(thread.exchange(mask, 0).members, value, kind) }.finish(kind)
    }

    unsafe fn scan<T: Native>(thread, mask: u64, value: T, kind: Kind, from: Direction) -> T {
        // SAFETY: the members are the lanes that call.
        unsafe { portable::scan(thread.exchange(mask, 0).members, value, kind, from) }.finish(kind)
    }

    unsafe fn exclusive_sum<T: Native>(thread, mask: u64, value: T) -> T {
        let members = thread.exchange(mask, 0).members;
        // SAFETY: the members are the lanes that call.
        unsafe {
            let last = portable::scan(members, value, Kind::Add, Direction::Prefix);
            portable::from_previous(members, last.finish(Kind::Add))
        }
    }
}

#[inline]
#[track_caller]
pub(crate) fn note_caller() {
    let site = Location::caller();
    with_current(|thread| thread.site.set(site)).unwrap_or_else(host::note_caller);
}

#[inline]
#[track_caller]
pub(crate) fn note_read() {
    let site = Location::caller();
    with_current(|thread| thread.note_read(site)).unwrap_or_else(host::note_read);
}

/// [`running`], among the lanes that go on to make a `Call`. One source line of a generic function
/// can be several different calls.
#[inline]
pub(crate) fn running_for<Call>() -> u64 {
    let purpose = typeid::of::<Call>();
    with_current(|thread| thread.running(purpose)).unwrap_or_else(host::running)
}

#[inline]
pub(crate) fn with_scratch<R>(work: impl FnOnce(*mut Scratch) -> R) -> R {
    match with_current(|thread| thread.scratch()) {
        Some(scratch) => work(scratch),
        None => host::with_scratch(work),
    }
}

#[inline]
pub(crate) unsafe fn exit() -> ! {
    with_current(|thread| thread.exit());
    // SAFETY: the caller owes the same.
    unsafe { host::exit() }
}
