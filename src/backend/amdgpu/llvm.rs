//! LLVM's intrinsics and the shim. See <https://llvm.org/docs/AMDGPUUsage.html>.
//!
//! Clang 19 must know each of them. Those that reach other lanes are private to `exchange`.

intrinsics! {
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

    // These three treat a denormal as zero.
    #[link_name = "llvm.amdgcn.exp2.f32"]
    pub(super) safe fn exp2(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.log.f32"]
    pub(super) safe fn log2(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.rsq.f32"]
    pub(super) safe fn rsqrt(x: f32) -> f32;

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
    pub(super) fn gpuintrin_block_size(dim: u32) -> u16;
    pub(super) fn gpuintrin_remainder(dim: u32) -> u16;
    pub(super) safe fn gpuintrin_shared_bytes_from(start: *const u8) -> u32;
    pub(super) safe fn gpuintrin_trap() -> !;
    pub(super) safe fn gpuintrin_release_wave();
    pub(super) safe fn gpuintrin_acquire_wave();
    pub(super) safe fn gpuintrin_release_block();
    pub(super) safe fn gpuintrin_acquire_block();
    pub(super) safe fn gpuintrin_release_shared();
    pub(super) safe fn gpuintrin_acquire_shared();
    pub(super) safe fn gpuintrin_fence_block();
    pub(super) safe fn gpuintrin_fence_device();
    pub(super) safe fn gpuintrin_fence_system();
    pub(super) fn gpuintrin_m0_set(value: u32);
    pub(super) fn gpuintrin_m0_add(value: u32);
}
