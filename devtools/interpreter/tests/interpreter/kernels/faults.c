// One kernel for each way to fail. Compiled for gfx1201.

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define LOCAL __attribute__((address_space(3)))

typedef unsigned long u64;

static LOCAL volatile int shared[4] __attribute__((loader_uninitialized));
static const int constants[2] = {1, 2};

KERNEL store(int *buffer, u64 index) { buffer[index] = 1; }
KERNEL scalar_load(const int *restrict in, u64 index, int *restrict out) { *out = in[index]; }
KERNEL lds(u64 index) { shared[index] = 1; }
KERNEL constant(u64 index) { ((volatile int *)constants)[index] = 1; }

KERNEL scratch(u64 index) {
  volatile int array[4];
  array[index] = 1;
  (void)array[0];
}

KERNEL trap(void) {
  if (__builtin_amdgcn_workgroup_id_x() == 2 && __builtin_amdgcn_workitem_id_x() == 40)
    __builtin_trap();
}

KERNEL spin(volatile int *flag) {
  while (!*flag)
    ;
}

KERNEL deadlock(void) { __asm__ volatile("s_barrier_wait -1"); }
KERNEL jump(u64 address) { __asm__ volatile("s_setpc_b64 %0" : : "s"(address)); }

KERNEL unknown(u64 which) {
  if (which == 1)
    __asm__ volatile("v_cubeid_f32 v0, v0, v0, v0" : : : "v0");
  if (which == 2)
    __asm__ volatile("v_mad_u32_u24 v0, v0, v0, v0 clamp" : : : "v0");
  if (which == 3)
    __asm__ volatile("v_subrev_f32_dpp v0, v0, v0 row_shl:1" : : : "v0");
}

KERNEL unwritten(int *out) { __asm__ volatile("v_mov_b32 %0, v9" : "=v"(*out)); }
