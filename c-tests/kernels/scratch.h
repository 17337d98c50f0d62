// What the kernels that pass their own shared memory to the library are written with.

SHARED __attribute__((aligned(16))) u32 arena[8192];

// The word after a scratch of `bytes`. The kernel reports in `*damage` whether it has changed.
#define CANARY(scratch, bytes) ((u32 *)(scratch))[(bytes) / 4]
#define SET_CANARY(is_leader, scratch, bytes)                                  \
  if (is_leader)                                                               \
    CANARY(scratch, bytes) = 0xCA9A21;
#define CHECK_CANARY(is_leader, scratch, bytes)                                \
  __gpu_sync_threads();                                                        \
  if ((is_leader) && CANARY(scratch, bytes) != 0xCA9A21)                       \
    *damage = 1;

// A tile or a block takes a row in each round, on one scratch and with no barrier between.
// `spans` has each row's start and length. `before` and `after` have each thread's keys and positions.
#define ROW_PARAMETERS(Element)                                                \
  const u32 *spans, UNUSED const Element *in, UNUSED Element *out,             \
      UNUSED u32 *ranks, u32 *before, u32 *after, u32 *damage,                 \
      const u32 *settings
enum RowSetting { ROUNDS, COUNT, K, TILE_WIDTH, ORDER };

HELPER u32 threads_in_block(void) {
  return __gpu_num_threads_x() * __gpu_num_threads_y() * __gpu_num_threads_z();
}
HELPER u32 threads_in_tile(u32 width) {
  return width < __gpu_num_lanes() ? width : __gpu_num_lanes();
}

#define EACH_ITEM(buffer)                                                      \
  for (u32 i = 0, *item = buffer + 2 * slot * count; i < count; ++i, item += 2)
#define READ_ITEMS(T, buffer)                                                  \
  EACH_ITEM(buffer) keys[i] = as_##T(item[0]), positions[i] = item[1]
#define WRITE_ITEMS(T, buffer)                                                 \
  EACH_ITEM(buffer) item[0] = bits_of_##T(keys[i]), item[1] = positions[i]

#define EACH_ROW(T, ROOM, BYTES, ...)                                          \
  u32 bytes = BYTES, slot = slot_3d(), rounds = settings[ROUNDS];              \
  u32 *scratch = (u32 *)arena + __gpu_flat_thread_id() / threads * (bytes / 4 + 4); \
  SET_CANARY(slot % threads == 0, scratch, bytes)                              \
  for (u32 round = 0; round < rounds; ++round) {                               \
    UNUSED u32 start = spans[slot / threads * 2], length = spans[slot / threads * 2 + 1]; \
    T keys[ROOM];                                                              \
    u32 positions[ROOM];                                                       \
    __VA_ARGS__;                                                               \
    slot += __gpu_num_blocks_x() * threads_in_block();                         \
  }                                                                            \
  CHECK_CANARY(slot % threads == 0, scratch, bytes)

// `adds` has a mask, a key and a value for each thread in each round. A thread whose mask is 0 skips the round.
// The second pass has bins of its own, and relies on the end of the first to empty the cache.
#define SCATTER(name, T, MASK, SLOTS)                                          \
  __gpu_kernel void name(const u64 *adds, T *bins, u32 *damage, u32 first_key, \
                         u32 keys, u32 rounds, UNUSED u32 slots) {             \
    const u64 *add = adds + 3 * slot_3d();                                     \
    u32 *cache = (u32 *)arena, bytes = __GPU_SCATTER_CACHE(SLOTS, T);          \
    SET_CANARY(__gpu_flat_thread_id() == 0, cache, bytes)                      \
    __gpu_block_scatter_begin_##T(cache, SLOTS);                               \
    for (u32 pass = 0; pass < 2; ++pass) {                                     \
      T *own = bins + ((i64)(pass * keys) - first_key);                        \
      for (u32 round = 0; round < rounds; ++round) {                           \
        if (add[0])                                                            \
          __gpu_scatter_add_##T(MASK, own, add[1], as_##T(add[2]), cache, SLOTS); \
        add += 3 * __gpu_num_blocks_x() * threads_in_block();                  \
      }                                                                        \
      __gpu_block_scatter_end_##T(own, cache, SLOTS);                          \
    }                                                                          \
    CHECK_CANARY(__gpu_flat_thread_id() == 0, cache, bytes)                    \
  }

// Consecutive calls take the two halves of the arena in turn, so each call's barrier separates its neighbours.
#define REDUCE_IN(turn, OP, T)                                                 \
  {                                                                            \
    u32 *scratch = (u32 *)arena + turn % 2 * 4096, bytes = __gpu_num_waves() * sizeof(T); \
    SET_CANARY(slot_1d() == 0, scratch, bytes)                                 \
    *values = bits_of_##T(__gpu_block_reduce_in_##OP##_##T(as_##T(*values), (T *)scratch)); \
    if (slot_1d() == 0 && CANARY(scratch, bytes) != 0xCA9A21)                  \
      *damage = 1;                                                             \
    values += __gpu_num_threads_x();                                           \
  }
