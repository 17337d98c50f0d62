//! LLVM's intrinsics. See <https://docs.nvidia.com/cuda/parallel-thread-execution/>.
//!
//! Clang 19 must know each of them. What LLVM has renamed since is inline assembly instead.

intrinsics! {
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    pub(super) safe fn tid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.y"]
    pub(super) safe fn tid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.z"]
    pub(super) safe fn tid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.x"]
    pub(super) safe fn ntid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.y"]
    pub(super) safe fn ntid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.z"]
    pub(super) safe fn ntid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.x"]
    pub(super) safe fn ctaid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.y"]
    pub(super) safe fn ctaid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.z"]
    pub(super) safe fn ctaid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.x"]
    pub(super) safe fn nctaid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.y"]
    pub(super) safe fn nctaid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.z"]
    pub(super) safe fn nctaid_z() -> u32;
    #[link_name = "llvm.nvvm.sad.ui"]
    pub(super) safe fn sad(a: u32, b: u32, addend: u32) -> u32;
    #[link_name = "llvm.nvvm.mul24.ui"]
    pub(super) safe fn mul24(a: u32, b: u32) -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    pub(super) safe fn laneid() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.lanemask.lt"]
    pub(super) safe fn lanemask_lt() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.clock64"]
    pub(super) safe fn clock64() -> u64;
    #[link_name = "llvm.nvvm.activemask"]
    pub(super) safe fn activemask() -> u32;

    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    pub(super) fn vote_ballot(mask: u32, condition: bool) -> u32;
    #[link_name = "llvm.nvvm.vote.any.sync"]
    pub(super) fn vote_any(mask: u32, condition: bool) -> bool;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    pub(super) fn shfl_idx(mask: u32, word: u32, lane: u32, bounds: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.up.i32"]
    pub(super) fn shfl_up(mask: u32, word: u32, distance: u32, bounds: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.down.i32"]
    pub(super) fn shfl_down(mask: u32, word: u32, distance: u32, bounds: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    pub(super) fn shfl_bfly(mask: u32, word: u32, bits: u32, bounds: u32) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i32"]
    pub(super) fn match_any_32(mask: u32, value: u32) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i64"]
    pub(super) fn match_any_64(mask: u32, value: u64) -> u32;

    #[link_name = "llvm.nvvm.redux.sync.add"]
    pub(super) fn redux_add(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.min"]
    pub(super) fn redux_min(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.max"]
    pub(super) fn redux_max(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.umin"]
    pub(super) fn redux_umin(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.umax"]
    pub(super) fn redux_umax(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.and"]
    pub(super) fn redux_and(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.or"]
    pub(super) fn redux_or(word: u32, mask: u32) -> u32;
    #[link_name = "llvm.nvvm.redux.sync.xor"]
    pub(super) fn redux_xor(word: u32, mask: u32) -> u32;

    // These ask whether the optimiser knows a value once it has inlined the call into the kernel. nvcc cannot
    // ask that, so its header gives each question a fixed answer, and either answer must give a right result.
    // Each question has its own type, by which the header tells them apart. `gpu::is_constant` is that of counts.
    #[link_name = "llvm.is.constant.i16"]
    pub(super) safe fn is_assumed(size: u16) -> bool;
    #[link_name = "llvm.is.constant.i64"]
    pub(super) safe fn is_constant_mask(mask: u64) -> bool;

    // Only kernels in Rust have these.
    #[link_name = "llvm.nvvm.ex2.approx.ftz.f32"]
    pub(super) safe fn ex2_flushing(x: f32) -> f32;
    #[link_name = "llvm.nvvm.rsqrt.approx.f"]
    pub(super) safe fn rsqrt_f32(x: f32) -> f32;
    #[link_name = "llvm.nvvm.rsqrt.approx.d"]
    pub(super) safe fn rsqrt_f64(x: f64) -> f64;

    #[link_name = "llvm.nvvm.bar.warp.sync"]
    pub(super) fn bar_warp_sync(mask: u32);
    #[link_name = "llvm.nvvm.membar.cta"]
    pub(super) safe fn membar_cta();
    #[link_name = "llvm.nvvm.membar.gl"]
    pub(super) safe fn membar_gl();
    #[link_name = "llvm.nvvm.membar.sys"]
    pub(super) safe fn membar_sys();
    #[link_name = "llvm.nvvm.isspacep.shared"]
    pub(super) safe fn isspacep_shared(pointer: *const u8) -> bool;
    #[link_name = "llvm.nvvm.isspacep.local"]
    pub(super) safe fn isspacep_local(pointer: *const u8) -> bool;
    #[link_name = "llvm.nvvm.nanosleep"]
    pub(super) safe fn nanosleep(nanoseconds: u32);
}
