// User-defined types, and user-defined operators of each kind that do not commute.

#pragma once

#include "model.hpp"

namespace checks {
// Composes two steps along a line, where an odd step also reverses the direction.
INLINE uint32_t then(uint32_t a, uint32_t b) { return a & 1 ? a - b : a + b; }

// Nothing ever writes its last four bytes.
struct Padded {
  double sum;
  int path;

  INLINE explicit Padded(uint32_t i) : sum(noise(i) + 0.5), path(int(noise(i + 500))) {}
  INLINE Padded operator*(Padded next) const {
    next.sum += sum;
    next.path = int(then(uint32_t(path), uint32_t(next.path)));
    return next;
  }
  INLINE bool operator==(Padded other) const { return sum == other.sum && path == other.path; }
};

// Its padding is inside, and shares a word with a value.
struct Gapped {
  unsigned char path;
  unsigned short sum;
  bool parity;

  INLINE explicit Gapped(uint32_t i)
      : path(static_cast<unsigned char>(noise(i))), sum(i & 255), parity(noise(i) & 256) {}
  INLINE Gapped operator*(Gapped next) const {
    next.path = static_cast<unsigned char>(then(path, next.path));
    next.sum = static_cast<unsigned short>(next.sum + sum);
    next.parity ^= parity;
    return next;
  }
  INLINE bool operator==(Gapped other) const {
    return path == other.path && sum == other.sum && parity == other.parity;
  }
};

// Its size equals its alignment. A misaligned operand gives a wrong result.
template <unsigned Size> struct alignas(Size) Aligned {
  uint32_t first, between[Size / 4 - 2], last;

  INLINE explicit Aligned(uint32_t i) : first(noise(i)), between{i}, last(noise(i + 500)) {}
  INLINE Aligned operator*(const Aligned &next) const {
    Aligned result = *this;
    result.first = then(first, next.first);
    result.last = then(last, next.last);
    result.last += (reinterpret_cast<uint64_t>(this) | reinterpret_cast<uint64_t>(&next)) % Size;
    return result;
  }
  INLINE bool operator==(const Aligned &other) const {
    return first == other.first && between[0] == other.between[0] && last == other.last;
  }
};

template <class T> struct Make {
  INLINE T operator()(uint32_t i) const { return T(i); }
};

struct Product {
  template <class T> INLINE T operator()(const T &a, const T &b) const { return a * b; }
};

template <class T, unsigned Width> INLINE bool in_tile() {
  const Range range = my_tile(Width);
  bool right = same(tile::reduce_with<Width>(T(id()), Product()), range.fold(Make<T>(), Product()));
  right &= same(tile::scan_with<Width>(T(id()), Product()), range.up_to_me().fold(Make<T>(), Product()));
  return right;
}

template <class T> INLINE bool in_block() {
  const Range range = my_block();
  bool right = same(block::reduce_with(T(id()), Product()), range.fold(Make<T>(), Product()));
  right &= same(block::scan_with(T(id()), Product()), range.up_to_me().fold(Make<T>(), Product()));
  right &= same(block::broadcast(T(id()), threads() - 2), T(threads() - 2));
  return right;
}

template <class T> INLINE bool moves() {
  bool right = same(gpuintrin::shuffle_xor(~0ull, 5, T(id())), T(id() ^ 5));
  right &= same(gpuintrin::shuffle_idx(~0ull, 7 - id(), T(id()), 8), T(id() ^ 7));
  right &= same(gpuintrin::shuffle_up(~0ull, 1, T(id()), 8), T(id() - (id() % 8 != 0)));
  right &= same(gpuintrin::broadcast(~0ull, T(id())), T(my_tile(64).first));
  return right;
}

INLINE bool other_operators() {
  const auto value = [](uint32_t i) { return noise(i); };
  // The compiler cannot know these, and every thread has the same.
  const uint32_t bias = threads(), modulus = 1000 + __gpu_num_blocks_x();
  const auto biased = [bias](uint32_t a, uint32_t b) { return a + b + bias; };
  const auto wrapped = [&modulus](uint32_t a, uint32_t b) { return (a + b) % modulus; };
  uint32_t calls = 0;
  auto counted = [calls](uint32_t a, uint32_t b) mutable { return calls++, then(a, b); };
  bool right = same(block::reduce_with(value(id()), biased), my_block().fold(value, biased));
  right &= same(tile::reduce_with<8>(value(id()), wrapped), my_tile(8).fold(value, wrapped));
  right &= same(tile::scan_with<4>(value(id()), counted), my_tile(4).up_to_me().fold(value, counted));
  right &= same(tile::reduce_with<4>(value(id()), then), my_tile(4).fold(value, counted));
  return right;
}

// For a block of whole tiles of 32.
INLINE uint32_t own_types() {
  return report(in_tile<Padded, 32>(), in_tile<Gapped, 8>(), in_tile<Aligned<64>, 4>(),
                in_block<Padded>(), in_block<Gapped>(), in_block<Aligned<32>>(), moves<Padded>(),
                moves<Gapped>(), moves<Aligned<32>>(), other_operators());
}
} // namespace checks
