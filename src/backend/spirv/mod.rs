//! SPIR-V, for C alone. rustc has no such target, so this is compiled as for AMDGPU and converted afterwards.

use core::sync::atomic::Ordering;

use super::gpu;
use super::interface::*;
use crate::types::atomic::{Atom, Operation};
use crate::types::by_words::{from_ordered, through_keys, to_ordered};
use crate::types::lanes::{Direction, Participants};
use crate::types::scratch::{Scratch, ScratchSize};
use crate::types::unroll::for_16;
use crate::types::{Dim3, Element, OpKind, Scope};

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

impl Primitives for Spirv {
    const TUNING: Tuning = Tuning::SPIRV;

    always_inline! {
        fn thread_id() -> Dim3 { each_axis!(thread_id) }
        fn block_id() -> Dim3 { each_axis!(block_id) }
        fn num_threads() -> Dim3 { each_axis!(num_threads) }
        fn num_blocks() -> Dim3 { each_axis!(num_blocks) }
        fn lane_id() -> u32 { lane_id() }
        fn running() -> u64 { ballot(true) }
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
        unsafe fn read_lane(_mask: u64, word: u32, lane: u32, _span: u32) -> u32 {
            shuffle(word, lane % Self::num_lanes())
        }
    }

    /// A runtime may report a small block's size as the wave size, so this rounds up to a power of two. In
    /// this form LLVM also divides by a shift.
    #[inline(always)]
    fn num_lanes() -> u32 {
        2 << (((num_lanes() - 1) % 64) | 3).ilog2()
    }

    /// SPIR-V's own barrier would need all lanes.
    #[inline(always)]
    unsafe fn sync_lanes(_mask: u64) {
        fence_wave();
        ballot(true);
        fence_wave();
    }

    #[inline(always)]
    fn with_scratch<R>(size: ScratchSize, work: impl FnOnce(Scratch) -> R) -> R {
        work(gpu::scratch(size))
    }

    #[inline(always)]
    fn fence(scope: Scope) {
        match scope {
            Scope::Block => fence_block(),
            Scope::Device => fence_device(),
            Scope::System => fence_system(),
        }
    }
}

impl Derived for Spirv {
    always_inline! {
        fn this_block_size() -> Dim3 { each_axis!(this_block_size) }
        fn wave_and_waves() -> Option<(u32, u32)> { Some((wave_id(), num_waves())) }
        fn eligible(mask: u64) -> u64 { mask & ballot(true) }
        unsafe fn sync_threads_shared() { barrier_shared() }
    }

    /// A block of one row is always in order.
    #[inline(always)]
    unsafe fn waves_are_out_of_order() -> bool {
        let size = Self::this_block_size();
        let is_misplaced = wave_id() * Self::num_lanes() + lane_id() != Self::flat_thread_id();
        size.y * size.z != 1 && count_in_block(is_misplaced) != 0
    }

    #[inline(always)]
    unsafe fn assume_block_size(size: Dim3) {
        // SAFETY: all blocks of the launch have this size, by this function's contract.
        unsafe {
            assume_sizes::<Self>(size);
            core::hint::assert_unchecked(Self::this_block_size() == size);
        }
    }
}

impl FastPaths for Spirv {
    #[inline(always)]
    unsafe fn sync_threads_count(condition: bool, _: impl FnOnce(bool) -> u32) -> u32 {
        // The count alone orders no memory.
        let count = count_in_block(condition);
        barrier();
        count
    }

    #[inline(always)]
    unsafe fn reduce<T: Element>(
        participants: Participants,
        value: T,
        op: OpKind,
        width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        match can_fold::<T>(participants, op) {
            true if width == Self::num_lanes() => fold(value, op, WAVE),
            true => fold(value, op, width),
            false => fallback(value),
        }
    }

    #[inline(always)]
    unsafe fn scan<T: Element>(
        participants: Participants,
        value: T,
        op: OpKind,
        from: Direction,
        width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        match from == Direction::Prefix
            && width == Self::num_lanes()
            && can_fold::<T>(participants, op)
        {
            true => fold(value, op, SCAN),
            false => fallback(value),
        }
    }
}

impl Codegen for Spirv {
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
}

impl Atomics for Spirv {
    /// An atomic sum of floats is an extension that not every runtime has, so it is a compare-and-swap loop.
    #[inline(always)]
    unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, scope: Scope) -> T {
        // Clang 22 writes invalid SPIR-V for a choice between compare-and-swaps, so those have the widest scope.
        let scope = match operation {
            Operation::CompareExchange { .. } => Scope::System,
            Operation::Add(_) if T::IS_FLOAT => Scope::System,
            _ => scope,
        };
        // SAFETY: `at` is valid, aligned and accessed only atomically, by this function's contract.
        unsafe {
            let (Operation::Add(addend), true) = (operation, T::IS_FLOAT) else {
                return gpu::marked::atomic(at, operation, scope);
            };
            let mut expected = gpu::marked::atomic(at, Operation::Load, scope);
            loop {
                let new = expected.plus(addend);
                let found =
                    gpu::marked::atomic(at, Operation::CompareExchange { expected, new }, scope);
                if found.to_word() == expected.to_word() {
                    return found;
                }
                expected = found;
            }
        }
    }

    #[inline(always)]
    fn atomic_fence(_: Ordering, scope: Scope) {
        Self::fence(scope)
    }
}

impl RustKernels for Spirv {}

impl CheckerHooks for Spirv {}

/// The instructions take all running lanes, and add floats in an order of their own.
#[inline(always)]
fn can_fold<T: Element>(participants: Participants, op: OpKind) -> bool {
    let others = !participants.mask();
    !(op == OpKind::Add && T::FORMAT.is_float()) && (others == 0 || others & ballot(true) == 0)
}

/// Floats are compared as integer keys, since SPIR-V's float minimum and maximum are undefined if all values
/// are NaN.
#[inline(always)]
fn fold<T: Element>(value: T, op: OpKind, width: u32) -> T {
    let (is_wide, raw) = (T::FORMAT.bits() == 64, value.to_raw());
    let best = |key: T::NativeBits| {
        Element::from_raw(match op {
            OpKind::Min => min(key.to_raw(), is_wide, width),
            _ => max(key.to_raw(), is_wide, width),
        })
    };
    match op {
        OpKind::Min | OpKind::Max if T::FORMAT.is_float() => through_keys(value, op, false, best),
        OpKind::Min | OpKind::Max => from_ordered(best(to_ordered(value))),
        OpKind::Add => T::from_raw(add(raw, is_wide, width)),
        OpKind::And => T::from_raw(and(raw, is_wide, width)),
        OpKind::Or => T::from_raw(or(raw, is_wide, width)),
        OpKind::Xor => T::from_raw(xor(raw, is_wide, width)),
    }
}
