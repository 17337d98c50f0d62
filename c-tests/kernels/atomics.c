// The atomic functions: uncontended, contended, and ordering plain accesses.

#ifdef __SPIRV__
#define IF_SHARED(...)
// One wave cannot spin until another has run, so a barrier orders them.
#define LET_SENDER_RUN __gpu_sync_threads_local()
#define PAUSE (void)0
#else
#define IF_SHARED(...) __VA_ARGS__
#define LET_SENDER_RUN (void)0
#define PAUSE __gpu_thread_suspend()
#endif

// One call by one thread. The buffer has a row of these for each operation.
typedef struct {
  u64 cell, x, expected, old, order, scope;
} AtomicCall;

HELPER AtomicCall *call_in_row(AtomicCall *calls, u32 row) {
  return calls + row * __gpu_num_blocks_x() * __gpu_num_threads_x() + slot_1d();
}

// The rows must be in the same order as in atomics.rs.
#define FLOAT_UPDATES(DO, T)                                                   \
  DO(T, __gpu_atomic_exchange_##T(cell, x, order, scope))                      \
  DO(T, __gpu_atomic_add_##T(cell, x, order, scope))                           \
  DO(T, __gpu_atomic_min_##T(cell, x, order, scope))                           \
  DO(T, __gpu_atomic_max_##T(cell, x, order, scope))
#define INTEGER_UPDATES(DO, T)                                                 \
  FLOAT_UPDATES(DO, T)                                                         \
  DO(T, __gpu_atomic_and_##T(cell, x, order, scope))                           \
  DO(T, __gpu_atomic_or_##T(cell, x, order, scope))                            \
  DO(T, __gpu_atomic_xor_##T(cell, x, order, scope))

HELPER int nth_order(int n) {
  return n % 5 == 0   ? __GPU_RELAXED
         : n % 5 == 1 ? __GPU_ACQUIRE
         : n % 5 == 2 ? __GPU_RELEASE
         : n % 5 == 3 ? __GPU_ACQ_REL
                      : __GPU_SEQ_CST;
}

HELPER int nth_scope(int n) {
  return n % 3 == 0   ? __GPU_SCOPE_BLOCK
         : n % 3 == 1 ? __GPU_SCOPE_DEVICE
                      : __GPU_SCOPE_SYSTEM;
}

// `first` starts the rotation through constant orders and scopes. If it is
// negative, they come from the buffer.
#define UNCONTENDED_ROW(T, CALL)                                               \
  {                                                                            \
    AtomicCall *call = call_in_row(calls, row);                                \
    int order = first < 0 ? (int)call->order : nth_order(first + row);         \
    int scope = first < 0 ? (int)call->scope : nth_scope(first + row);         \
    UNUSED T x = as_##T(call->x), expected = as_##T(call->expected);           \
    *cell = as_##T(call->cell);                                                \
    call->old = bits_of_##T(CALL);                                             \
    call->cell = bits_of_##T(*cell);                                           \
    ++row;                                                                     \
  }

// With constant orders, the compiler knows which memory the cell is in. With
// run-time orders it does not, so generic addressing is tested too.
#define UNCONTENDED(T, UPDATES, FIRST)                                         \
  HELPER void call_each_##T(AtomicCall *calls, T *cell, int first) {           \
    int row = 0;                                                               \
    UNCONTENDED_ROW(T, __gpu_atomic_load_##T(cell, order, scope))              \
    UNCONTENDED_ROW(T, (__gpu_atomic_store_##T(cell, x, order, scope), (T)0))  \
    UNCONTENDED_ROW(                                                           \
        T, __gpu_atomic_compare_exchange_##T(cell, expected, x, order, scope)) \
    UPDATES(UNCONTENDED_ROW, T)                                                \
  }                                                                            \
  IF_SHARED(SHARED T own_cells_##T[256];)                                      \
  __gpu_kernel void uncontended_##T(AtomicCall *calls, T *cells, u32 at_run_time,    \
                              UNUSED u32 in_shared) {                          \
    T *cell = cells + slot_1d();                                               \
    IF_SHARED(T *own = (T *)own_cells_##T + __gpu_thread_id_x();)              \
    if (at_run_time) {                                                         \
      IF_SHARED(cell = in_shared ? own : cell;)                                \
      call_each_##T(calls, cell, -1);                                          \
    }                                                                          \
    IF_SHARED(else if (in_shared) call_each_##T(calls, own, FIRST + 6);)       \
    else call_each_##T(calls, cell, FIRST);                                    \
  }

// Each row has three cells, 64 bits apart whatever their type.
#define CONTENDED_ROW(T, CALL)                                                 \
  {                                                                            \
    AtomicCall *call = call_in_row(calls, row);                                \
    UNUSED T *cell = cells + (3 * row + slot_1d() % 3) * (8 / sizeof(T));      \
    UNUSED T x = as_##T(call->x);                                              \
    call->old = bits_of_##T(CALL);                                             \
    ++row;                                                                     \
  }

// The tickets have a uniform address and addend, for which a compiler may
// combine the additions of a wave.
#define CONTENDED(T, UPDATES)                                                  \
  HELPER T add_bits_##T(T *cell, u64 x, int order, int scope) {                \
    T expected, old = __gpu_atomic_load_##T(cell, order, scope);               \
    do {                                                                       \
      expected = old;                                                          \
      old = __gpu_atomic_compare_exchange_##T(                                 \
          cell, expected, as_##T(bits_of_##T(expected) + x), order, scope);    \
    } while (bits_of_##T(old) != bits_of_##T(expected));                       \
    return old;                                                                \
  }                                                                            \
  HELPER void contend_##T(AtomicCall *calls, T *cells, int order, int scope) { \
    u32 row = 0;                                                               \
    CONTENDED_ROW(T, __gpu_atomic_add_##T(cells, (T)1, order, scope))          \
    CONTENDED_ROW(T, add_bits_##T(cell, call->x, order, scope))                \
    UPDATES(CONTENDED_ROW, T)                                                  \
  }                                                                            \
  __gpu_kernel void contended_global_##T(AtomicCall *calls, T *cells) {              \
    contend_##T(calls, cells, __GPU_RELAXED, __GPU_SCOPE_DEVICE);              \
  }                                                                            \
  IF_SHARED(CONTENDED_SHARED(T))

// The buffer of cells is 256 bytes long, and the block has 64 threads or more.
#define CONTENDED_SHARED(T)                                                    \
  SHARED T common_cells_##T[256 / sizeof(T)];                                  \
  __gpu_kernel void contended_shared_##T(AtomicCall *calls, T *cells) {              \
    u32 t = __gpu_thread_id_x();                                               \
    T *common = (T *)common_cells_##T;                                         \
    if (t < 256 / sizeof(T))                                                   \
      common[t] = cells[t];                                                    \
    __gpu_sync_threads();                                                      \
    contend_##T(calls, common, __GPU_RELAXED, __GPU_SCOPE_BLOCK);              \
    __gpu_sync_threads();                                                      \
    if (t < 256 / sizeof(T))                                                   \
      cells[t] = common[t];                                                    \
  }

#define ATOMIC_KERNELS(T, UPDATES, FIRST)                                      \
  UNCONTENDED(T, UPDATES, FIRST) CONTENDED(T, UPDATES)

ATOMIC_KERNELS(u32, INTEGER_UPDATES, 0)
ATOMIC_KERNELS(u64, INTEGER_UPDATES, 1)
ATOMIC_KERNELS(i32, INTEGER_UPDATES, 2)
ATOMIC_KERNELS(i64, INTEGER_UPDATES, 3)
ATOMIC_KERNELS(f32, FLOAT_UPDATES, 4)
ATOMIC_KERNELS(f64, FLOAT_UPDATES, 5)

// The last block to arrive adds up the parts of all blocks.
#define LAST_BLOCK(name, order, scope)                                         \
  __gpu_kernel void name(const u32 *values, u32 *parts, u32 *counter, u64 *totals,   \
                   UNUSED int unknown) {                                       \
    u32 block = __gpu_block_id_x(), blocks = __gpu_num_blocks_x();             \
    if (__gpu_thread_id_x() != 0)                                              \
      return;                                                                  \
    parts[block] = values[block];                                              \
    if (__gpu_atomic_add_u32(counter, 1, order, scope) == blocks - 1)          \
      for (u32 i = 0; i < blocks; ++i)                                         \
        totals[block] += parts[i];                                             \
  }

LAST_BLOCK(last_block_acq_rel, __GPU_ACQ_REL, __GPU_SCOPE_DEVICE)
LAST_BLOCK(last_block_unknown, unknown, unknown)

// The last thread sends words[0] through words[1] to the first, which is in
// another wave and puts it in words[2]. words[3] is the flag.
#define ATOMIC_MESSAGE(name, store_order, load_order, scope)                   \
  __gpu_kernel void name(u32 *words, UNUSED int unknown) {                           \
    if (__gpu_thread_id_x() == __gpu_num_threads_x() - 1) {                    \
      words[1] = words[0];                                                     \
      __gpu_atomic_store_u32(&words[3], 1, store_order, scope);                \
    }                                                                          \
    LET_SENDER_RUN;                                                            \
    if (__gpu_thread_id_x() == 0) {                                            \
      while (!__gpu_atomic_load_u32(&words[3], load_order, scope))             \
        PAUSE;                                                                 \
      words[2] = words[1];                                                     \
    }                                                                          \
  }

ATOMIC_MESSAGE(message_release, __GPU_RELEASE, __GPU_ACQUIRE, __GPU_SCOPE_BLOCK)
// These two race unless such orders get the strongest meaning.
ATOMIC_MESSAGE(message_swapped, __GPU_ACQUIRE, __GPU_RELEASE, __GPU_SCOPE_BLOCK)
ATOMIC_MESSAGE(message_unknown, unknown, unknown, unknown)
