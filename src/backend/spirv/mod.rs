//! SPIR-V, for C alone. rustc has no such target, so this is compiled as for AMDGPU and converted afterwards.

use super::gpu;
use super::interface::{Backend, assume_sizes};
use super::scratch::{Room, Scratch};
use crate::types::by_words::{from_ordered, through_keys, to_ordered};
use crate::types::lanes::{Callers, Direction};
use crate::types::unroll::for_16;
use crate::types::{Dim3, Element, Kind, Scope};

macro_rules! shim {
    ($(fn $($name:ident),+: $parameters:tt -> $result:ty;)*) => {
        unsafe extern "C" {$($(
            #[link_name = concat!("gpuintrin_", stringify!($name))]
            safe fn $name $parameters -> $result;
        )+)*}
    };
}

shim! {
    fn thread_id, block_id, num_threads, this_block_size, num_blocks: (dim: i32) -> u32;
    fn lane_id, wave_id, num_waves, num_lanes: () -> u32;
    fn ballot: (condition: bool) -> u64;
    fn shuffle: (word: u32, lane: u32) -> u32;
    fn count_in_block: (condition: bool) -> u32;
    fn clock: () -> u64;
    fn barrier, barrier_shared, fence_wave, fence_block, fence_device, fence_system: () -> ();
    fn is_shared, is_private: (pointer: *const u8) -> bool;
    fn add, min, max, and, or, xor: (bits: u64, is_wide: bool, width: u32) -> u64;
}

/// The widths that ask the shim for a scan, and for the whole wave.
const SCAN: u32 = 0;
const WAVE: u32 = 64;

macro_rules! each_axis {
    ($function:ident) => {
        Dim3::new($function(0), $function(1), $function(2))
    };
}

pub(crate) struct Spirv;

impl Backend for Spirv {
    const TILES_TAKE_LADDER: bool = true;
    const CHOOSES_ITS_WAVES: bool = true;

    always_inline! {
        fn thread_id() -> Dim3 { each_axis!(thread_id) }
        fn block_id() -> Dim3 { each_axis!(block_id) }
        fn num_threads() -> Dim3 { each_axis!(num_threads) }
        fn this_block_size() -> Dim3 { each_axis!(this_block_size) }
        fn num_blocks() -> Dim3 { each_axis!(num_blocks) }
        fn lane_id() -> u32 { lane_id() }
        fn wave_and_waves() -> Option<(u32, u32)> { Some((wave_id(), num_waves())) }
        fn running() -> u64 { ballot(true) }
        fn eligible(mask: u64) -> u64 { mask & ballot(true) }
        fn is_shared(pointer: *const u8) -> bool { is_shared(pointer) }
        fn is_private(pointer: *const u8) -> bool { is_private(pointer) }
        fn clock() -> u64 { clock() }
        fn trap() -> ! { gpu::trap() }
        // No export reaches these three.
        fn steady_clock() -> u64 { unimplemented!() }
        fn suspend() { unimplemented!() }
        unsafe fn exit() -> ! { unimplemented!() }
        unsafe fn ballot(mask: u64, condition: bool) -> u64 { mask & ballot(condition) }
        unsafe fn sync_threads() { barrier() }
        unsafe fn sync_threads_shared() { barrier_shared() }
        unsafe fn count_in_block(condition: bool) -> Option<u32> { Some(count_in_block(condition)) }
        unsafe fn read_lane(_mask: u64, word: u32, lane: u32, _span: u32) -> u32 {
            shuffle(word, lane % Self::num_lanes())
        }
    }

    /// A runtime may round it down to a small block's size. In this form LLVM also divides by a shift.
    #[inline(always)]
    fn num_lanes() -> u32 {
        2 << (((num_lanes() - 1) % 64) | 3).ilog2()
    }

    #[inline(always)]
    unsafe fn assume_block_size(size: Dim3) {
        // SAFETY: the caller owes the same.
        unsafe {
            assume_sizes::<Self>(size);
            core::hint::assert_unchecked(Self::this_block_size() == size);
        }
    }

    /// SPIR-V's own barrier would need all lanes.
    #[inline(always)]
    unsafe fn sync_lanes(_mask: u64) {
        fence_wave();
        ballot(true);
        fence_wave();
    }

    /// LLVM would claim a `memcpy`'s alignment for its source too. It also stores three bytes as four, and
    /// would split the caller's value into such parts if it could see where the last bytes go.
    #[inline(always)]
    unsafe fn copy(from: *const u8, to: *mut u8, size: u32) {
        // SAFETY: each access lies within the size.
        unsafe {
            for_16!(INDEX => if size / 4 > INDEX {
                let word = from.cast::<u32>().add(INDEX as usize).read_unaligned();
                to.cast::<u32>().add(INDEX as usize).write_unaligned(word);
            });
            for index in (size & !3) as usize..size as usize {
                let [from, to] = [from, to].map(|it| (&raw const it).read_volatile());
                to.cast_mut().add(index).write(from.add(index).read());
            }
        }
    }

    #[inline(always)]
    fn with_scratch<R>(room: Room, work: impl FnOnce(Scratch) -> R) -> R {
        work(gpu::scratch(room))
    }

    #[inline(always)]
    fn fence(scope: Scope) {
        match scope {
            Scope::Block => fence_block(),
            Scope::Device => fence_device(),
            Scope::System => fence_system(),
        }
    }

    #[inline(always)]
    unsafe fn reduce<T: Element>(
        callers: Callers,
        value: T,
        kind: Kind,
        width: u32,
        decline: impl FnOnce(T) -> T,
    ) -> T {
        match can_fold::<T>(callers, kind) {
            true if width == Self::num_lanes() => fold(value, kind, WAVE),
            true => fold(value, kind, width),
            false => decline(value),
        }
    }

    #[inline(always)]
    unsafe fn scan<T: Element>(
        callers: Callers,
        value: T,
        kind: Kind,
        from: Direction,
        width: u32,
        decline: impl FnOnce(T) -> T,
    ) -> T {
        match from == Direction::Prefix
            && width == Self::num_lanes()
            && can_fold::<T>(callers, kind)
        {
            true => fold(value, kind, SCAN),
            false => decline(value),
        }
    }
}

/// The instructions take all running lanes, and add floats in an order of their own.
#[inline(always)]
fn can_fold<T: Element>(callers: Callers, kind: Kind) -> bool {
    let others = !callers.mask();
    !(kind == Kind::Add && T::FORMAT.is_float()) && (others == 0 || others & ballot(true) == 0)
}

/// Floats go as keys, since SPIR-V leaves the extreme of only NaNs undefined.
#[inline(always)]
fn fold<T: Element>(value: T, kind: Kind, width: u32) -> T {
    let (is_wide, raw) = (T::FORMAT.bits() == 64, value.to_raw());
    let best = |key: T::NativeBits| {
        Element::from_raw(match kind {
            Kind::Min => min(key.to_raw(), is_wide, width),
            _ => max(key.to_raw(), is_wide, width),
        })
    };
    match kind {
        Kind::Min | Kind::Max if T::FORMAT.is_float() => through_keys(value, kind, false, best),
        Kind::Min | Kind::Max => from_ordered(best(to_ordered(value))),
        Kind::Add => T::from_raw(add(raw, is_wide, width)),
        Kind::And => T::from_raw(and(raw, is_wide, width)),
        Kind::Or => T::from_raw(or(raw, is_wide, width)),
        Kind::Xor => T::from_raw(xor(raw, is_wide, width)),
    }
}
