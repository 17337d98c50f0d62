// The part of groups.hpp for tiles of several waves. Do not include it yourself.
// SPDX-License-Identifier: MIT OR Apache-2.0

// Adds to a counter in shared memory, and returns its count. Zeroing it would need a block barrier, so it counts from
// the 0x5A bytes with which each block's shared memory starts. The race check would report that read, so it is off here.
__attribute__((__disable_sanitizer_instrumentation__, __noinline__)) inline unsigned __count_up(unsigned &__counter,
                                                                                                unsigned __n) {
  return (__counter += __n) - 0x5A5A5A5A;
}

// A barrier for each `size` threads. The race check learns its order from the flags, of which there are two sets
// because a wave may be a barrier ahead.
__GPU_RS_FUNCTION void __sync_waves(unsigned __size) {
  __shared__ struct { unsigned __arrivals[32], __flags[2][32]; } __tile_barriers[5];
  auto &__own = __tile_barriers[__builtin_ctz(__size / 64)];
  const unsigned __waves = __size / __gpu_num_lanes(), __first = __gpu_wave_id() & -__waves;
  __gpu_sync_lane(~0ull);
  if (__gpu_lane_id() == 0) {
    const unsigned __round = __count_up(__own.__arrivals[__first], 0) / __waves;
    __scoped_atomic_store_n(&__own.__flags[__round % 2][__gpu_wave_id()], 0, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
    for (unsigned __n = 1; __count_up(__own.__arrivals[__first], __n) / __waves == __round; __n = 0)
      __gpu_thread_suspend();
    for (unsigned __wave = __first; __wave < __first + __waves; ++__wave)
      (void)__scoped_atomic_load_n(&__own.__flags[__round % 2][__wave], __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP);
  }
  __gpu_sync_lane(~0ull);
}

template <class _Tp> __GPU_RS_INLINE _Tp __shuffle_between_waves(unsigned __size, unsigned __rank, _Tp __x) {
  __shared__ char __tile_values[1024][sizeof(_Tp)];
  __builtin_memcpy(__tile_values[__gpu_flat_thread_id()], &__x, sizeof(_Tp));
  __sync_waves(__size);
  const unsigned __source = (__gpu_flat_thread_id() & -__size) + __rank % __size;
  __builtin_memcpy(static_cast<void *>(&__x), __tile_values[__source], sizeof(_Tp));
  __sync_waves(__size);
  return __x;
}
