//! NVPTX, from sm_70 on. Masks lose their upper half here.

mod bits;
mod combine;
mod guards;
mod llvm;
mod order;
mod redux;
mod scan;
mod shuffle;

use core::arch::asm;

use bytemuck::NoUninit;

use self::guards::{copied, differing_by_lane, hidden, in_safe_code, in_use};
use super::gpu;
use super::interface::*;
use crate::types::atomic::{Atom, Operation};
use crate::types::lanes::{Direction, Members, Participants};
use crate::types::scratch::{Scratch, ScratchSize};
use crate::types::{Dim3, Element, OpKind, Real, Route, Scope};

/// `bar` is undefined if a warp's threads call in different places. So Rust, whose barriers are safe, has `barrier`.
#[cfg(gpuintrin_library)]
macro_rules! barrier {
    ($operation:literal) => {
        concat!("bar.", $operation)
    };
}
#[cfg(not(gpuintrin_library))]
macro_rules! barrier {
    ($operation:literal) => {
        concat!("barrier.", $operation)
    };
}

pub(crate) struct Nvptx;

impl Primitives for Nvptx {
    const TUNING: Tuning = Tuning::NVPTX;

    always_inline! {
        fn thread_id() -> Dim3 { Dim3::new(llvm::tid_x(), llvm::tid_y(), llvm::tid_z()) }
        fn block_id() -> Dim3 { Dim3::new(llvm::ctaid_x(), llvm::ctaid_y(), llvm::ctaid_z()) }
        fn num_threads() -> Dim3 { Dim3::new(llvm::ntid_x(), llvm::ntid_y(), llvm::ntid_z()) }
        fn num_blocks() -> Dim3 { Dim3::new(llvm::nctaid_x(), llvm::nctaid_y(), llvm::nctaid_z()) }
        fn num_lanes() -> u32 { 32 }
        fn lane_id() -> u32 { llvm::laneid() }
        fn running() -> u64 { llvm::activemask().into() }
        fn is_shared(pointer: *const u8) -> bool { llvm::isspacep_shared(pointer) }
        fn is_private(pointer: *const u8) -> bool { llvm::isspacep_local(pointer) }
        fn clock() -> u64 { llvm::clock64() }
        fn trap() -> ! { gpu::trap() }
        fn suspend() { llvm::nanosleep(64) }
    }

    #[inline(always)]
    unsafe fn ballot(mask: u64, condition: bool) -> u64 {
        // SAFETY: all lanes of `mask` call, by the mask contract.
        unsafe { llvm::vote_ballot(mask as u32, condition) }.into()
    }

    #[inline(always)]
    unsafe fn read_lane(mask: u64, word: u32, lane: u32, _span: u32) -> u32 {
        // SAFETY: all lanes of `mask` call, by the mask contract.
        unsafe {
            llvm::shfl_idx(
                mask as u32,
                word,
                lane,
                in_safe_code(shuffle::UP_TO_LAST_LANE),
            )
        }
    }

    #[inline(always)]
    unsafe fn sync_lanes(mask: u64) {
        // SAFETY: all lanes of `mask` call, by the mask contract.
        unsafe { llvm::bar_warp_sync(mask as u32) }
    }

    #[inline(always)]
    unsafe fn sync_threads() {
        // SAFETY: all threads of the block call, by the block contract.
        unsafe { asm!(concat!(barrier!("sync"), " 0;"), options(nostack)) }
    }

    /// Adding an opaque 0 keeps the shared address in a register. ptxas would compute a plain address again
    /// after each barrier, from a slow special register.
    #[inline(always)]
    fn with_scratch<R>(size: ScratchSize, work: impl FnOnce(Scratch) -> R) -> R {
        let zero: u32;
        // SAFETY: only reads a register.
        unsafe {
            asm!("mov.u32 {0}, %laneid;", "and.b32 {0}, {0}, 32;", out(reg32) zero, options(pure, nomem, nostack))
        };
        let mut scratch = gpu::scratch(size);
        // Repeating the mask tells LLVM that the address keeps its alignment.
        scratch.start = scratch.start.wrapping_byte_add((zero & 32) as usize);
        work(scratch)
    }

    #[inline(always)]
    fn fence(scope: Scope) {
        match scope {
            Scope::Block => llvm::membar_cta(),
            Scope::Device => llvm::membar_gl(),
            Scope::System => llvm::membar_sys(),
        }
    }

    #[inline(always)]
    fn steady_clock() -> u64 {
        let nanoseconds;
        // SAFETY: only reads a register.
        unsafe {
            asm!("mov.u64 {}, %globaltimer;", out(reg64) nanoseconds, options(nomem, nostack))
        };
        nanoseconds
    }

    #[inline(always)]
    unsafe fn exit() -> ! {
        // SAFETY: nothing on the stack needs its destructor, by this function's contract.
        unsafe { asm!("exit;", options(noreturn, nostack)) }
    }
}

impl Derived for Nvptx {
    always_inline! {
        fn lanes_below() -> u64 { llvm::lanemask_lt().into() }
        fn lowest_lane(mask: u64) -> u32 { bits::lowest(mask as u32) }
        fn highest_lane(mask: u64) -> u32 { bits::highest(mask as u32) }
        fn count_below(mask: u64) -> u32 { (mask as u32 & llvm::lanemask_lt()).count_ones() }
    }

    #[inline(always)]
    fn last_of_sibling(members: Members, size: u32, direction: Direction) -> (u32, bool) {
        bits::last_of_sibling(members, size, direction)
    }

    #[inline(always)]
    unsafe fn any(mask: u64, condition: bool) -> bool {
        // SAFETY: all lanes of `mask` call, by the mask contract.
        unsafe { llvm::vote_any(mask as u32, condition) }
    }

    #[inline(always)]
    unsafe fn shuffle<T: NoUninit>(mask: u64, value: T, route: Route) -> T {
        // SAFETY: all lanes of `mask` call and the result is valid, by this function's contract.
        unsafe { shuffle::shuffle(mask as u32, value, route, differing_by_lane) }
    }

    #[inline(always)]
    unsafe fn shuffle_among_all<T: Element>(value: T, route: Route) -> T {
        // SAFETY: all lanes call, and any bits are a valid number.
        unsafe { shuffle::shuffle(!0, value, route, in_safe_code) }
    }

    /// Raking takes more shared memory, so it must follow only from this call, and not from a size that LLVM
    /// knows for other reasons. The marker that `has_assumed_size` looks for is an assumption about a value
    /// that LLVM cannot otherwise fold.
    #[inline(always)]
    unsafe fn assume_block_size(size: Dim3) {
        // SAFETY: all blocks have this size, by this function's contract, and `hidden` returns its argument.
        unsafe {
            assume_sizes::<Self>(size);
            core::hint::assert_unchecked(hidden(0) == 0);
        }
    }
}

impl FastPaths for Nvptx {
    #[inline(always)]
    fn scaled_exp2<F: Real>(x: F, scale: F, fallback: impl FnOnce(F) -> F) -> F {
        x.if_single(|x| llvm::ex2_flushing(x) * scale.wide() as f32, fallback)
    }

    #[inline(always)]
    fn rsqrt<F: Real>(x: F, _: impl FnOnce(F) -> F) -> F {
        x.if_single(|x| llvm::rsqrt_f32(x), |x| F::of(llvm::rsqrt_f64(x.wide())))
    }

    #[inline(always)]
    unsafe fn reduce<T: Element>(
        participants: Participants,
        value: T,
        op: OpKind,
        width: u32,
        fallback: impl FnOnce(T) -> T,
    ) -> T {
        match Self::reduces_at_once::<T>(op) && width == 32 {
            // SAFETY: all lanes of `mask` call, by the mask contract.
            true => unsafe { redux::reduce(participants.mask() as u32, value, op, fallback) },
            false => fallback(value),
        }
    }

    #[inline(always)]
    fn reduces_at_once<T: Element>(op: OpKind) -> bool {
        cfg!(gpu_has = "Redux") && redux::supports::<T>(op)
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
        match (participants, from, op) {
            (Participants::All { is_full: true }, Direction::Prefix, OpKind::Add | OpKind::Xor)
                if T::FORMAT.bits() == 32 =>
            {
                // SAFETY: all lanes call, and each tile has all of its lanes or none.
                unsafe { scan::of_tiles(value, op, width) }
            }
            _ => fallback(value),
        }
    }

    #[inline(always)]
    unsafe fn match_any<T: Element>(mask: u64, value: T, _: impl FnOnce(T) -> u64) -> u64 {
        let mask = mask as u32;
        // SAFETY: all lanes of `mask` call, by the mask contract.
        let matches = unsafe {
            match const { T::FORMAT.bits() == 64 } {
                true => llvm::match_any_64(mask, value.to_raw()),
                false => llvm::match_any_32(mask, value.to_raw() as u32),
            }
        };
        in_use(mask, matches).into()
    }

    #[inline(always)]
    unsafe fn match_all<T: Element>(mask: u64, value: T, _: impl FnOnce(T) -> u64) -> u64 {
        let (mask, bits) = (mask as u32, value.to_raw());
        let agreeing: u32;
        // SAFETY: all lanes of `mask` call, by the mask contract.
        unsafe {
            if const { T::FORMAT.bits() == 64 } {
                asm!("match.all.sync.b64 {}, {}, {};", out(reg32) agreeing, in(reg64) bits, in(reg32) mask, options(nomem, nostack));
            } else {
                asm!("match.all.sync.b32 {}, {}, {};", out(reg32) agreeing, in(reg32) bits as u32, in(reg32) mask, options(nomem, nostack));
            }
            // The ballot leaves out any named lane that has exited.
            Self::ballot(mask.into(), in_use(mask, agreeing) != 0)
        }
    }

    #[inline(always)]
    unsafe fn sync_threads_count(condition: bool, _: impl FnOnce(bool) -> u32) -> u32 {
        let count;
        // SAFETY: all threads of the block call, by the block contract.
        unsafe {
            asm!(
                "{{ .reg .pred condition;",
                "setp.ne.u32 condition, {1}, 0;",
                concat!(barrier!("red.popc.u32"), " {0}, {barrier}, condition; }}"),
                out(reg32) count,
                in(reg32) u32::from(condition),
                // What happens if threads meet at one barrier with and without a vote is undefined.
                barrier = const !cfg!(gpuintrin_library) as u32,
                options(nostack),
            );
        }
        count
    }
}

impl Codegen for Nvptx {
    #[inline(always)]
    fn unrolled(count: u32, step: impl FnMut(u32)) {
        gpu::unrolled(count, step)
    }

    always_inline! {
        fn distinct(word: u32) -> u32 { copied(word) }
        fn orderer() -> u32 { order::one() }
        fn order(one: u32, a: u32, b: u32, index: u32) -> (u32, u32) { order::both(one, a, b, index) }
        fn keep(one: u32, own: u32, other: u32, is_upper: bool) -> u32 { order::keep(one, own, other, is_upper) }
        fn mark_if_at_least(marks: u32, bit: u32, x: f32, bound: f32) -> u32 {
            order::mark_if_at_least(marks, bit, x, bound)
        }
    }

    /// After a branch to a trap that only some lanes might take, ptxas treats the warp as diverged for good. That
    /// costs a sort a tenth of its speed.
    #[inline(always)]
    fn in_any_running_lane(condition: bool) -> bool {
        // SAFETY: the mask names exactly the lanes that are here.
        unsafe { Self::any(Self::running(), condition) }
    }

    #[inline(always)]
    fn cold_lane_id() -> u32 {
        let lane: u32;
        // SAFETY: only reads a register.
        unsafe { asm!("mov.u32 {}, %laneid;", out(reg32) lane, options(nomem, nostack)) };
        lane % 32
    }

    #[inline(always)]
    fn has_assumed_size() -> bool {
        let Dim3 { x, y, z } = Self::num_threads();
        llvm::is_assumed(hidden(0) as u16) && llvm::is_assumed((x * y * z) as u16)
    }

    /// Without this, ptxas adds a second copy of each shuffle for a diverged warp. Its registers can cost a
    /// quarter of a kernel's occupancy.
    #[inline(always)]
    unsafe fn note_whole_wave() {
        // SAFETY: every lane that has not exited calls, by this function's contract.
        unsafe { Self::sync_lanes(!0) }
    }

    #[inline(always)]
    fn for_store<T: Element>(value: T) -> T {
        match const { T::FORMAT.bits() == 32 } {
            true => copied(value),
            false => value,
        }
    }

    /// LLVM unrolls far less here than for AMDGPU.
    #[inline(always)]
    fn repeat<const MOST: u32>(count: u32, mut step: impl FnMut(u32)) {
        if gpu::is_constant(count) && count <= MOST {
            return Self::unrolled(count, step);
        }
        for index in 0..count {
            step(index);
        }
    }

    #[inline(always)]
    fn combine_if<T: Element>(condition: bool, left: T, op: OpKind, right: T) -> T {
        combine::combine_if(condition, left, op, right)
    }

    #[inline(always)]
    fn reads_own_lane<T: Element>(op: OpKind) -> bool {
        op.is_idempotent() || T::FORMAT.is_float()
    }

    #[inline(always)]
    fn combine_fetched<T: Element>(has_source: bool, own: T, op: OpKind, fetched: T) -> T {
        combine::combine_unless_own(has_source, own, op, fetched)
    }
}

impl Atomics for Nvptx {
    gpu::marked::atomics!();
}

impl RustKernels for Nvptx {
    gpu::marked::methods!();

    #[cfg(not(gpuintrin_library))]
    #[inline(always)]
    #[track_caller]
    fn require_own_lane(mask: u64) {
        if mask as u32 != !0 && mask as u32 >> (llvm::laneid() % 32) & 1 == 0 {
            Self::fail("the mask lacks the calling lane");
        }
    }

    #[cfg(not(gpuintrin_library))]
    #[inline(always)]
    fn settled<T: Element>(value: T) -> T {
        copied(value)
    }

    #[inline(always)]
    fn dynamic_shared() -> (*mut u8, usize) {
        let size: u32;
        // SAFETY: only reads a register.
        unsafe {
            asm!("mov.u32 {}, %dynamic_smem_size;", out(reg32) size, options(pure, nomem, nostack))
        };
        (gpu::marked::dynamic_shared(), size as usize)
    }
}

impl CheckerHooks for Nvptx {}
