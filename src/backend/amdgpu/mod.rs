//! AMDGPU, from gfx900 on.
//!
//! One build serves a family of GPUs in both wave sizes. The wave size is a value that the user's
//! compiler folds, so the code for either size must compile for the other too.

mod broadcast;
mod collective;
mod dpp;
mod exchange;
mod family;
mod fixed_shuffle;
mod grid;
mod llvm;
pub mod m0;
mod running;
mod shuffle;
mod sibling;

use bytemuck::NoUninit;

use self::exchange::{as_scalar, exchange, lanes_where, pin};
use self::family::is_wave64;
use self::running::running;
use super::gpu;
use super::interface::*;
use crate::types::atomic::{Atom, Operation};
use crate::types::lanes::{Direction, Members, Participants};
use crate::types::scratch::{Scratch, ScratchSize};
use crate::types::{Dim3, Element, OpKind, Real, Route, Scope};

pub(crate) struct Amdgpu;

impl Primitives for Amdgpu {
    const TUNING: Tuning = Tuning::AMDGPU;

    always_inline! {
        fn thread_id() -> Dim3 {
            Dim3::new(llvm::workitem_id_x(), llvm::workitem_id_y(), llvm::workitem_id_z())
        }
        fn block_id() -> Dim3 { grid::block_id() }
        fn num_threads() -> Dim3 { grid::num_threads() }
        fn num_blocks() -> Dim3 { grid::num_blocks() }
        fn num_lanes() -> u32 { family::num_lanes() }
        fn lane_id() -> u32 { running::lane_id() }
        fn running() -> u64 { running() }
        fn is_shared(pointer: *const u8) -> bool { llvm::is_shared(pointer) }
        fn is_private(pointer: *const u8) -> bool { llvm::is_private(pointer) }
        fn clock() -> u64 { llvm::readcyclecounter() }
        fn steady_clock() -> u64 { llvm::readsteadycounter() }
        fn trap() -> ! { llvm::gpuintrin_trap() }
        fn suspend() { llvm::s_sleep(2) }
        unsafe fn ballot(mask: u64, condition: bool) -> u64 { mask & lanes_where(condition) }
        unsafe fn read_lane(_mask: u64, word: u32, lane: u32, span: u32) -> u32 {
            shuffle::read_lane(word, lane, span)
        }
    }

    #[inline(always)]
    unsafe fn sync_lanes(_mask: u64) {
        llvm::gpuintrin_release_wave();
        llvm::wave_barrier();
        llvm::gpuintrin_acquire_wave();
    }

    #[inline(always)]
    unsafe fn sync_threads() {
        llvm::gpuintrin_release_block();
        // SAFETY: all threads of the block call, by the block contract.
        unsafe { llvm::s_barrier() };
        llvm::gpuintrin_acquire_block();
    }

    #[inline(always)]
    fn with_scratch<R>(size: ScratchSize, work: impl FnOnce(Scratch) -> R) -> R {
        work(gpu::scratch(size))
    }

    #[inline(always)]
    fn fence(scope: Scope) {
        match scope {
            Scope::Block => llvm::gpuintrin_fence_block(),
            Scope::Device => llvm::gpuintrin_fence_device(),
            Scope::System => llvm::gpuintrin_fence_system(),
        }
    }

    #[inline(always)]
    unsafe fn exit() -> ! {
        // SAFETY: nothing on the stack needs its destructor, by this function's contract.
        unsafe { llvm::endpgm() }
    }
}

impl Derived for Amdgpu {
    always_inline! {
        fn this_block_size() -> Dim3 { grid::this_block_size() }
        fn is_row_of_whole_waves() -> bool { grid::is_row_of_whole_waves() }
        fn count_below(mask: u64) -> u32 { running::count_below(mask) }
        fn eligible(mask: u64) -> u64 { mask & running() }
        fn same_in_wave(value: u32) -> u32 { as_scalar(value) }
    }

    #[inline(always)]
    unsafe fn assume_block_size(size: Dim3) {
        // SAFETY: all blocks of the launch have this size, by this function's contract.
        unsafe {
            assume_sizes::<Self>(size);
            grid::assume_whole_block();
        }
    }

    #[inline(always)]
    fn highest_lane(mask: u64) -> u32 {
        match is_wave64() {
            true => (mask | 1).ilog2(),
            false => (mask as u32 | 1).ilog2(),
        }
    }

    #[inline(always)]
    unsafe fn broadcast<T: NoUninit>(mask: u64, value: T) -> T {
        broadcast::of_group(mask, value)
    }

    #[inline(always)]
    unsafe fn shuffle<T: NoUninit>(_mask: u64, value: T, route: Route) -> T {
        // SAFETY: the result is a valid `T`, by this function's contract.
        unsafe { shuffle::shuffle(value, route) }
    }

    #[inline(always)]
    unsafe fn partner<T: Element>(value: T, n: u32, width: u32) -> T {
        shuffle::partner(value, n, width)
    }

    #[inline(always)]
    unsafe fn first_of_half(word: u32, is_upper: bool, width: u32) -> u32 {
        shuffle::first_of_half(word, is_upper, width)
    }

    #[inline(always)]
    unsafe fn scan_source(word: u32, size: u32) -> u32 {
        fixed_shuffle::scan_source(word, size)
    }

    #[inline(always)]
    fn last_of_sibling(members: Members, size: u32, direction: Direction) -> (u32, bool) {
        sibling::last_member(members, size, direction)
    }

    #[inline(always)]
    unsafe fn sync_threads_shared() {
        llvm::gpuintrin_release_shared();
        // SAFETY: all threads of the block call, by the block contract.
        unsafe { llvm::s_barrier() };
        llvm::gpuintrin_acquire_shared();
    }
}

impl FastPaths for Amdgpu {
    #[inline(always)]
    fn scaled_exp2<F: Real>(x: F, scale: F, fallback: impl FnOnce(F) -> F) -> F {
        x.if_single(|x| llvm::exp2(x) * scale.wide() as f32, fallback)
    }

    #[inline(always)]
    fn scaled_log2<F: Real>(x: F, scale: F, fallback: impl FnOnce(F) -> F) -> F {
        let single = |x| {
            let (lift, shift) = if x < f32::MIN_POSITIVE {
                (f32::power_of_two(32), 32.0)
            } else {
                (1.0, 0.0)
            };
            (llvm::log2(x * lift) - shift) * scale.wide() as f32
        };
        x.if_single(single, fallback)
    }

    #[inline(always)]
    fn rsqrt<F: Real>(x: F, fallback: impl FnOnce(F) -> F) -> F {
        let single = |x| {
            let scale = if x < f32::MIN_POSITIVE { 4096.0 } else { 1.0 };
            llvm::rsqrt(x * scale * scale) * scale
        };
        x.if_single(single, fallback)
    }

    #[inline(always)]
    unsafe fn reduce<T: Element>(
        participants: Participants,
        value: T,
        op: OpKind,
        width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        collective::reduce(participants, value, op, width, fallback)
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
        collective::scan(participants, value, op, from, width, fallback)
    }

    #[inline(always)]
    unsafe fn exclusive_float_sum<T: Element>(
        mask: u64,
        value: T,
        width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        collective::exclusive_sum(mask, value, width, fallback)
    }

    /// All groups take their rounds together, so each round's value can go through a scalar register.
    #[inline(always)]
    unsafe fn match_any<T: Element>(mask: u64, value: T, _: impl FnOnce(T) -> u64) -> u64 {
        // All lanes stay in the loop to its end, because LLVM does not promise which lanes a ballot
        // sees in a loop that they leave one by one.
        exchange(
            #[inline(always)]
            |lanes| {
                let (mut unmatched, mut matches) = (running(), 0);
                loop {
                    let candidate = lanes.value_of(value, unmatched.trailing_zeros());
                    let is_same = candidate.to_raw() == value.to_raw();
                    let same = lanes_where(is_same);
                    matches = if is_same { same } else { matches };
                    unmatched ^= same;
                    if unmatched == 0 {
                        return matches & mask;
                    }
                }
            },
        )
    }

    /// A single group compares with a scalar register. Several groups fall back to a shuffle, which serves
    /// all at once.
    #[inline(always)]
    unsafe fn match_all<T: Element>(mask: u64, value: T, fallback: impl FnOnce(T) -> u64) -> u64 {
        let members = running();
        let of_one_group = running::is_one_group(mask).then(
            #[inline(always)]
            || match lanes_where(broadcast::of_wave(value).to_raw() != value.to_raw()) {
                0 => members,
                _ => 0,
            },
        );
        // An `else` would take a few more instructions than this second test.
        match of_one_group {
            Some(matches) => matches,
            None => fallback(value),
        }
    }
}

impl Codegen for Amdgpu {
    #[inline(always)]
    fn unrolled(count: u32, step: impl FnMut(u32)) {
        gpu::unrolled(count, step)
    }

    #[inline(always)]
    fn has_assumed_size() -> bool {
        gpu::is_constant(Self::threads_in_block())
    }

    /// The median of the two words and an extreme is one instruction.
    #[inline(always)]
    fn keep(_: u32, own: u32, other: u32, is_upper: bool) -> u32 {
        let extreme = pin(u32::from(is_upper).wrapping_neg());
        own.min(other).max(own.max(other).min(extreme))
    }

    #[inline(always)]
    fn opaque<T: Element>(value: T) -> T {
        pin(value)
    }

    #[inline(always)]
    fn climb<T: NoUninit>(
        members: Members,
        width: u32,
        value: T,
        level: impl Fn(T, u32) -> T,
    ) -> T {
        match width {
            1 => value,
            _ => sibling::climb(members, value, level),
        }
    }
}

impl Atomics for Amdgpu {
    gpu::marked::atomics!();
}

impl RustKernels for Amdgpu {
    gpu::marked::methods!();

    #[cfg(not(gpuintrin_library))]
    #[inline(always)]
    fn settled<T: Element>(value: T) -> T {
        pin(value)
    }

    #[inline(always)]
    fn dynamic_shared() -> (*mut u8, usize) {
        let start = gpu::marked::dynamic_shared();
        (start, llvm::gpuintrin_shared_bytes_from(start) as usize)
    }
}

impl CheckerHooks for Amdgpu {}
