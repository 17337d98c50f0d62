// The overloads of gpuintrin_rs.hpp. Each thread reports which checks fail.

#include "model.hpp"
#include "probe.h"

namespace gpu = gpuintrin;
using checks::same;

// Trivially copyable, but it cannot be made empty, and its address cannot be taken with &.
template <unsigned Size> struct Bytes {
  unsigned char bytes[Size];

  DEVICE explicit Bytes(uint32_t lane) {
    for (unsigned i = 0; i < Size; i++)
      bytes[i] = static_cast<unsigned char>(0x80 + lane + 67 * i);
  }
  void operator&() const = delete;

  DEVICE bool is_from(uint32_t lane) const {
    bool same = true;
    for (unsigned i = 0; i < Size; i++)
      same &= bytes[i] == Bytes(lane).bytes[i];
    return same;
  }
};

template <unsigned Size> DEVICE bool moves() {
  const uint64_t all = __gpu_lane_mask();
  const uint32_t lane = __gpu_lane_id(), lanes = __gpu_num_lanes(), segment = lane & ~7u;
  const Bytes<Size> x(lane);
  bool right = gpu::broadcast(all, x).is_from(0);
  right &= gpu::read_first_lane(all, x).is_from(0);
  right &= gpu::shuffle_idx(all, lanes - 1 - lane, x).is_from(lanes - 1 - lane);
  right &= gpu::shuffle_idx(all, 3, x, 8).is_from(segment + 3);
  right &= gpu::shuffle_up(all, 1, x).is_from(lane ? lane - 1 : lane);
  right &= gpu::shuffle_down(all, 1, x).is_from(lane + 1 < lanes ? lane + 1 : lane);
  right &= gpu::shuffle_xor(all, 5, x).is_from(lane ^ 5);
  right &= gpu::rotate_up(all, 3, x, 8).is_from(segment + (lane - 3) % 8);
  right &= gpu::rotate_down(all, 3, x).is_from((lane + 3) % lanes);
  return right;
}

// Thread i holds (i - 2) * unit, which is negative in two threads if T is signed, or else huge.
template <class T> DEVICE T value(uint32_t i, T unit) { return (T(i) - 2) * unit; }

template <class T> DEVICE bool sums(T unit) {
  const uint64_t all = __gpu_lane_mask();
  const uint32_t lane = __gpu_lane_id(), lanes = __gpu_num_lanes();
  const T x = value(lane, unit);
  const auto below = [=](uint32_t end) { return (T(end * (end - 1) / 2) - T(2 * end)) * unit; };
  bool right = same(gpu::lane_add(all, x), below(lanes));
  right &= same(gpu::prefix_scan_add(all, x), below(lane + 1));
  right &= same(gpu::suffix_scan_add(all, x), below(lanes) - below(lane));
  right &= same(gpu::exclusive_scan_add(all, x), below(lane));
  right &= same(gpu::block_reduce_add(unit), T(__gpu_num_threads_x()) * unit);
  right &= same(gpu::block_scan_add(unit), T(__gpu_thread_id_x() + 1) * unit);
  return right;
}

// Each tile of four holds 3, 1, 4 and 1 units.
template <class T> DEVICE bool tiles(T unit) {
  const uint32_t position = __gpu_lane_id() % 4;
  const auto pick = [=](uint32_t digits) { return digits >> 4 * (3 - position) & 15; };
  T x = T(pick(0x3141)) * unit;
  bool right = same(gpu::tile::reduce_add<4>(x), 9 * unit);
  right &= same(gpu::tile::reduce_max<4>(x), 4 * unit);
  right &= same(gpu::tile::prefix_scan_min<4>(x), T(pick(0x3111)) * unit);
  right &= same(gpu::tile::exclusive_scan_add<4>(x), T(pick(0x0348)) * unit);
  right &= same(gpu::tile::sort<4>(x), T(pick(0x1134)) * unit);
  right &= gpu::tile::argmin<4>(x) == 1;
  right &= gpu::tile::argmax<4>(x) == 2;
  right &= gpu::tile::ballot<4>(x == unit) == 10;
  right &= gpu::tile::any<2>(x == 4 * unit) == (position >= 2);
  right &= gpu::tile::all<2>(x != 4 * unit) == (position < 2);
  uint32_t origin = position;
  gpu::tile::sort_by_key<4>(x, origin);
  return right && same(x, T(pick(0x1134)) * unit) && origin == pick(0x1302);
}

template <class T> DEVICE bool integers() {
  const uint64_t all = __gpu_lane_mask();
  const T unit = T(1) << (8 * sizeof(T) - 16), x = value(__gpu_lane_id(), unit);
  const bool is_signed = T(-1) < T(1);
  const T least = value(is_signed ? 0 : 2, unit);
  const T greatest = value(is_signed ? __gpu_num_lanes() - 1 : 1, unit);
  bool right = sums(unit);
  right &= same(gpu::lane_min(all, x), least);
  if (sizeof(T) == 8 && is_signed)
    right &= tiles(unit);
  right &= same(gpu::block_reduce_max(x), greatest);
  right &= same(gpu::lane_or(all, x), T(0) - unit);
  right &= same(gpu::lane_and(all, x | unit), unit);
  right &= same(gpu::lane_xor(all, unit), T(0));
  return right;
}

template <class T> DEVICE bool floats(T unit) {
  const T x = value(__gpu_lane_id(), unit);
  bool right = sums(unit);
  right &= same(gpu::lane_minnum(__gpu_lane_mask(), x), value(0, unit));
  right &= same(gpu::lane_min(__gpu_lane_mask(), x), value(0, unit));
  right &= same(gpu::lane_max(__gpu_lane_mask(), -x), -value(0, unit));
  if (sizeof(T) == 4)
    right &= tiles(unit);
  right &= same(gpu::prefix_scan_maxnum(__gpu_lane_mask(), x), x);
  return right;
}

DEVICE bool narrow_integers_do_not_wrap() {
  const signed char x = -100;
  return same(gpu::lane_add(__gpu_lane_mask(), x), -100 * static_cast<int>(__gpu_num_lanes()));
}

KERNEL void overloads(uint32_t *out) {
  out[checks::id()] = checks::report(
      moves<1>(), moves<2>(), moves<3>(), moves<12>(), moves<16>(),
      integers<int>(), integers<long>(), integers<long long>(),
      integers<unsigned>(), integers<unsigned long>(), integers<unsigned long long>(),
      floats(0.5f), floats(1 + 1.0 / (1 << 30)), narrow_integers_do_not_wrap());
}
