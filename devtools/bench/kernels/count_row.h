// The counted sort, the same text for every side. Each thread loads and stores consecutive items.
// `call` sorts `keys`, and with PAIRS also `columns`. The includer defines KERNEL, THREAD and BLOCK_ID.

#define SORT(name, PAIRS, COUNT, THREADS, BLOCK, call)                                                        \
  KERNEL __attribute__((amdgpu_flat_work_group_size(BLOCK, BLOCK))) void name(float *rows, u32 *order) {      \
    const u32 first = (BLOCK_ID * BLOCK + THREAD) * COUNT;                                                    \
    float keys[COUNT];                                                                                        \
    u32 columns[COUNT];                                                                                       \
    _Pragma("unroll") for (u32 i = 0; i < COUNT; ++i)                                                         \
      keys[i] = (rows + first)[i], columns[i] = THREAD % THREADS * COUNT + i;                                 \
    call;                                                                                                     \
    _Pragma("unroll") for (u32 i = 0; i < COUNT; ++i) (rows + first)[i] = keys[i];                            \
    _Pragma("unroll") for (u32 i = 0; i < COUNT * PAIRS; ++i) (order + first)[i] = columns[i];                \
  }
