// Each overload for numbers and their arrays reaches the function of its own size and sign.

#pragma once

#include "model.hpp"

namespace checks {
// Values of both signs, or small and huge ones if `T` is unsigned. They need most of the type's bits,
// and their sums are exact.
template <class T> struct Number {
  uint32_t salt;

  INLINE T operator()(uint32_t i) const {
    const T unit = T(0.5) != 0 ? T(0.25) : T(1);
    return T(int(noise(i + salt) % 251) - 100) * unit * T(sizeof(T) == 8 ? (1l << 33) + 1 : 3);
  }
};

template <class T> INLINE bool orders() {
  const Number<T> a{0}, b{1000};
  T in_tile[] = {a(id()), b(id())}, items[] = {a(2 * id()), a(2 * id() + 1)};
  tile::batch_min<8>(in_tile);
  block::scan_max(items);
  bool right = in_tile[0] == my_tile(8).least(a) && in_tile[1] == my_tile(8).least(b);
  right &= items[0] == Range{0, 2 * id() + 1}.most(a) && items[1] == Range{0, 2 * id() + 2}.most(a);
  right &= same(block::reduce_min(b(id())), my_block().least(b));
  return right;
}

template <class T> INLINE bool sums() {
  const Number<T> a{0}, b{1000};
  T total, both[] = {a(id()), b(id())}, items[] = {a(2 * id()), a(2 * id() + 1)};
  bool right = same(block::exclusive_scan_add(b(id()), total), my_block().below_me().sum(b));
  right &= total == my_block().sum(b);
  block::batch_add(both);
  right &= both[0] == my_block().sum(a) && both[1] == total;
  block::exclusive_scan_add(items, total);
  right &= items[0] == Range{0, 2 * id()}.sum(a) && items[1] == items[0] + a(2 * id());
  right &= total == Range{0, 2 * threads()}.sum(a);
  return right;
}

INLINE bool bits() {
  const Number<long> a{0};
  long items[] = {a(id())};
  block::scan_xor(items);
  bool right = items[0] == my_block().up_to_me().fold(a, [](long x, long y) { return x ^ y; });
  // A narrower integer becomes an int, and so does not wrap.
  right &= same(block::scan_add(static_cast<signed char>(-100)), -100 * int(id() + 1));
  return right;
}

// For a block of 128.
INLINE uint32_t numbers() {
  __gpu_assume_block_size(128, 1, 1);
  return report(orders<int>(), orders<unsigned>(), orders<long>(), orders<unsigned long long>(),
                orders<float>(), sums<int>(), sums<long>(), sums<double>(), bits());
}
} // namespace checks
