// What cpp.txt cannot show: which overload a call takes, and the type of its result.

#include <gpuintrin_rs.hpp>

using namespace gpuintrin;

template <class T> T any();

#define GIVES(T, call) static_assert(__is_same(decltype(call), T), #call " gives " #T);
#define HAS(name, T, ...) static_assert(sizeof(static_cast<T (*)(__VA_ARGS__)>(name)), "");

#define WAVE(name, T) HAS(name, T, uint64_t, T)
#define BLOCK(name, T) HAS(name, T, T)
#define WAVE_PROMOTES(name, T) GIVES(int, name(1, any<T>()))
#define BLOCK_PROMOTES(name, T) GIVES(int, name(any<T>()))

#define INTEGERS(each, name)                                                                       \
  each(name, int) each(name, long) each(name, long long)                                           \
  each(name, unsigned) each(name, unsigned long) each(name, unsigned long long)                    \
  each##_PROMOTES(name, bool) each##_PROMOTES(name, char) each##_PROMOTES(name, unsigned short)
#define FLOATS(each, name) each(name, float) each(name, double)
#define NUMBERS(each, name) INTEGERS(each, name) FLOATS(each, name)
#define OPERATORS(each, name)                                                                      \
  NUMBERS(each, name##_add)                                                                        \
  INTEGERS(each, name##_and) INTEGERS(each, name##_or) INTEGERS(each, name##_xor)                  \
  INTEGERS(each, name##_min) INTEGERS(each, name##_max)                                            \
  FLOATS(each, name##_minnum) FLOATS(each, name##_maxnum)

OPERATORS(WAVE, lane) OPERATORS(WAVE, prefix_scan) OPERATORS(WAVE, suffix_scan)
NUMBERS(WAVE, exclusive_scan_add)
OPERATORS(BLOCK, block_reduce) NUMBERS(BLOCK, block_scan_add)

struct Odd {
  char bytes[7];
};

#define BROADCAST(name, T) HAS(name<T>, T, uint64_t, T) GIVES(T, name(1, any<T>()))
#define SHUFFLE(name, T)                                                                           \
  HAS(name<T>, T, uint64_t, uint32_t, T, uint32_t) GIVES(T, name(1, 2, any<T>()))
#define COPYABLE(each, name) each(name, char) each(name, int) each(name, double) each(name, Odd)

COPYABLE(BROADCAST, read_first_lane) COPYABLE(BROADCAST, broadcast)
COPYABLE(SHUFFLE, shuffle_idx) COPYABLE(SHUFFLE, shuffle_xor)
COPYABLE(SHUFFLE, shuffle_up) COPYABLE(SHUFFLE, shuffle_down)
COPYABLE(SHUFFLE, rotate_up) COPYABLE(SHUFFLE, rotate_down)
