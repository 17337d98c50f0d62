//! LLVM's intrinsics and the shim. See <https://llvm.org/docs/AMDGPUUsage.html>.
//!
//! Apart from `permlane32.swap`, which came with gfx950, clang 19 must know each of them.

unsafe extern "unadjusted" {
    /// Whether the optimiser knows `value` once it has inlined this into the kernel.
    #[link_name = "llvm.is.constant.i32"]
    pub(super) safe fn is_constant(value: u32) -> bool;

    #[link_name = "llvm.amdgcn.workitem.id.x"]
    pub(super) safe fn workitem_id_x() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.y"]
    pub(super) safe fn workitem_id_y() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.z"]
    pub(super) safe fn workitem_id_z() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.x"]
    pub(super) safe fn workgroup_id_x() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.y"]
    pub(super) safe fn workgroup_id_y() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.z"]
    pub(super) safe fn workgroup_id_z() -> u32;
    #[link_name = "llvm.amdgcn.wavefrontsize"]
    pub(super) safe fn wavefrontsize() -> u32;
    #[link_name = "llvm.amdgcn.mbcnt.lo"]
    pub(super) safe fn mbcnt_lo(mask: u32, addend: u32) -> u32;
    #[link_name = "llvm.amdgcn.mbcnt.hi"]
    pub(super) safe fn mbcnt_hi(mask: u32, addend: u32) -> u32;
    #[link_name = "llvm.amdgcn.ballot.i64"]
    pub(super) safe fn ballot(condition: bool) -> u64;

    #[link_name = "llvm.amdgcn.readfirstlane.i32"]
    pub(super) safe fn readfirstlane(word: u32) -> u32;
    /// `lane` must be the same in all lanes.
    #[link_name = "llvm.amdgcn.readlane.i32"]
    pub(super) safe fn readlane(word: u32, lane: u32) -> u32;
    #[link_name = "llvm.amdgcn.ds.bpermute"]
    pub(super) safe fn ds_bpermute(byte_address: u32, word: u32) -> u32;
    /// The last four arguments must be constants.
    #[link_name = "llvm.amdgcn.update.dpp.i32"]
    pub(super) safe fn update_dpp(
        old: u32,
        word: u32,
        control: u32,
        rows: u32,
        banks: u32,
        zero: bool,
    ) -> u32;
    #[link_name = "llvm.amdgcn.permlane16.i32"]
    pub(super) safe fn permlane16(
        old: u32,
        word: u32,
        low: u32,
        high: u32,
        inactive: bool,
        zero: bool,
    ) -> u32;
    #[link_name = "llvm.amdgcn.permlanex16.i32"]
    pub(super) safe fn permlanex16(
        old: u32,
        word: u32,
        low: u32,
        high: u32,
        inactive: bool,
        zero: bool,
    ) -> u32;
    #[link_name = "llvm.amdgcn.permlane64.i32"]
    pub(super) safe fn permlane64(word: u32) -> u32;
    #[allow(improper_ctypes)]
    #[link_name = "llvm.amdgcn.permlane32.swap"]
    pub(super) safe fn permlane32_swap(
        first: u32,
        second: u32,
        inactive: bool,
        zero: bool,
    ) -> (u32, u32);

    #[link_name = "llvm.amdgcn.set.inactive.i32"]
    pub(super) safe fn set_inactive(word: u32, inactive: u32) -> u32;
    #[link_name = "llvm.amdgcn.strict.wwm.i32"]
    pub(super) safe fn strict_wwm(word: u32) -> u32;

    #[link_name = "llvm.amdgcn.s.barrier"]
    pub(super) fn s_barrier();
    #[link_name = "llvm.amdgcn.wave.barrier"]
    pub(super) safe fn wave_barrier();
    #[link_name = "llvm.amdgcn.is.shared"]
    pub(super) safe fn is_shared(pointer: *const u8) -> bool;
    #[link_name = "llvm.amdgcn.is.private"]
    pub(super) safe fn is_private(pointer: *const u8) -> bool;
    #[link_name = "llvm.readcyclecounter"]
    pub(super) safe fn readcyclecounter() -> u64;
    #[link_name = "llvm.readsteadycounter"]
    pub(super) safe fn readsteadycounter() -> u64;
    /// The argument must be a constant.
    #[link_name = "llvm.amdgcn.s.sleep"]
    pub(super) safe fn s_sleep(units_of_64_clocks: u32);
    #[link_name = "llvm.amdgcn.endpgm"]
    pub(super) fn endpgm() -> !;
}

unsafe extern "C" {
    /// `dim` must be below 3, here and in the next two.
    pub(super) fn gpuintrin_whole_blocks(dim: u32) -> u32;
    pub(super) fn gpuintrin_block_size(dim: u32) -> u32;
    pub(super) fn gpuintrin_remainder(dim: u32) -> u32;
    pub(super) safe fn gpuintrin_release_wave();
    pub(super) safe fn gpuintrin_acquire_wave();
    pub(super) safe fn gpuintrin_release_block();
    pub(super) safe fn gpuintrin_acquire_block();
    pub(super) safe fn gpuintrin_release_shared();
    pub(super) safe fn gpuintrin_acquire_shared();
    pub(super) safe fn gpuintrin_fence_block();
    pub(super) safe fn gpuintrin_fence_device();
    pub(super) safe fn gpuintrin_fence_system();
    pub(super) safe fn gpuintrin_per_lane(word: u32) -> u32;
    pub(super) safe fn gpuintrin_permlane16_swap(word: u32) -> u64;
    pub(super) fn gpuintrin_m0_set(value: u32);
    pub(super) fn gpuintrin_m0_add(value: u32);
}
