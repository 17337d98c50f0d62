// 16-bit floats, alone and in pairs. The model has only integers, so it shares no conversion with them.

#pragma once

#include "model.hpp"

namespace checks {
// `T` holds one or two floats with this many digits: 11 for a half, and 8 for a bfloat16.
template <class T, int Digits> struct Halves {
  static constexpr uint32_t BIAS = (1 << (15 - Digits)) - 1, INFINITE = (2 * BIAS + 1) << (Digits - 1);

  // The bits of n / 64, rounded to nearest even.
  static INLINE uint32_t encode(int n) {
    const uint32_t size = uint32_t(n < 0 ? -n : n), zeros = uint32_t(__builtin_clz(size | 1));
    const uint32_t kept = size << zeros >> (32 - Digits), rest = size << zeros << Digits;
    const uint32_t bits = ((BIAS + 24 - zeros) << (Digits - 1)) + kept + ((rest | kept % 2) > 1u << 31);
    return n == 0 ? 0 : bits | uint32_t(n < 0) << 15;
  }

  // Values that use all the digits, so that their sums are exact in a float but seldom in a `T`.
  struct Value {
    uint32_t salt;
    INLINE int operator()(uint32_t i) const {
      return int(noise(i + salt) % (1 << Digits)) - (1 << Digits) / 4;
    }
  };

  // `model` gives one float's value from its inputs.
  template <class Model> static INLINE uint32_t bits_by(Model model) {
    return encode(model(Value{0})) | (sizeof(T) == 4 ? encode(model(Value{700})) << 16 : 0);
  }

  static INLINE T from_bits(uint32_t bits) {
    T x;
    __builtin_memcpy(static_cast<void *>(&x), &bits, sizeof x);
    return x;
  }

  static INLINE uint32_t bits_of(const T &x) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, static_cast<const void *>(&x), sizeof x);
    return bits;
  }

  static INLINE T item(uint32_t i) { return from_bits(bits_by([=](Value v) { return v(i); })); }

  static INLINE bool is_sum(const T &x, Range range) {
    return bits_of(x) == bits_by([=](Value v) { return range.sum(v); });
  }

  static INLINE bool is_most(const T &x, Range range) {
    return bits_of(x) == bits_by([=](Value v) { return range.most(v); });
  }

  // A signalling NaN in each half.
  static INLINE uint32_t marked(uint32_t i) {
    return (INFINITE | (1 + i % 32)) * (sizeof(T) == 4 ? 0x10001 : 1);
  }

  static INLINE bool combine() {
    const T x = item(id());
    T total, both[] = {x, item(id() + 128)}, items[] = {item(2 * id()), item(2 * id() + 1)};
    bool right = is_sum(tile::reduce_add<16>(x), my_tile(16));
    right &= is_sum(tile::prefix_scan_add<8>(x), my_tile(8).up_to_me());
    tile::batch_max<4>(both);
    right &= is_most(both[0], my_tile(4));
    right &= is_most(both[1], {my_tile(4).first + 128, my_tile(4).end + 128});
    right &= is_sum(block::reduce_add(x), my_block());
    block::exclusive_scan_add(items, total);
    right &= is_sum(items[0], {0, 2 * id()}) && is_sum(items[1], {0, 2 * id() + 1});
    right &= is_sum(total, {0, 2 * threads()});
    right &= bits_of(gpuintrin::shuffle_xor(~0ull, 3, from_bits(marked(id())))) == marked(id() ^ 3);
    right &= bits_of(block::broadcast(from_bits(marked(id())), 70)) == marked(70);
    return right;
  }

  // These overloads differ from those of `combine` only in the C function that they forward to.
  static INLINE bool other_functions() {
    const T x = item(id());
    T total, one[] = {x}, items[] = {item(2 * id()), item(2 * id() + 1)};
    bool right = is_sum(tile::exclusive_scan_add<8>(x), my_tile(8).below_me());
    right &= is_most(block::scan_max(x), my_block().up_to_me());
    right &= is_sum(block::exclusive_scan_add(x, total), my_block().below_me());
    block::batch_add(one);
    block::scan_add(items);
    return right && is_sum(total, my_block()) && is_sum(one[0], my_block()) &&
           is_sum(items[1], {0, 2 * id() + 2});
  }

  // Pairs cannot be sorted, so this is only for single floats.
  static INLINE bool order() {
    const uint32_t position = id() % 4;
    // In ascending order: the least negative subnormal, 1.0, and two signalling NaNs.
    const auto key = [](uint32_t rank) { return rank > 1 ? marked(rank) : rank ? encode(64) : 0x8001; };
    T x = from_bits(key(position ^ 3));
    bool right = bits_of(tile::sort<4>(x)) == key(position);
    uint32_t origin = position;
    tile::sort_by_key<4>(x, origin);
    right &= bits_of(x) == key(position) && origin == (position ^ 3);
    const T rising = from_bits(encode(int(position ^ 1) - 2));
    right &= tile::argmin<4>(rising) == 1;
    right &= tile::argmax<4>(rising) == 2;
    return right;
  }
};

// For a block of 128.
template <class Half, class HalfPair, class Brain, class BrainPair, int BrainDigits = 8>
INLINE uint32_t halves() {
  __gpu_assume_block_size(128, 1, 1);
  return report(Halves<Half, 11>::combine(), Halves<Half, 11>::order(),
                Halves<HalfPair, 11>::combine(), Halves<HalfPair, 11>::other_functions(),
                Halves<Brain, BrainDigits>::combine(), Halves<Brain, BrainDigits>::order(),
                Halves<BrainPair, BrainDigits>::combine());
}
} // namespace checks
