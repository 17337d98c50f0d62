// Values whose size is no multiple of a word, each stored right beside the next thread's.

#include <gpuintrin_rs.hpp>

template <int Size> struct Bytes {
  unsigned char of[Size];
};

#define IN_PLACE(name, size, call)                                             \
  extern "C" __gpu_kernel void name##_##size(__gpu_global Bytes<size> *all) {  \
    Bytes<size> x;                                                             \
    __builtin_memcpy(&x, all + __gpu_thread_id_x(), size);                     \
    x = call;                                                                  \
    __builtin_memcpy(all + __gpu_thread_id_x(), &x, size);                     \
  }

#define OF_SIZE(size)                                                          \
  IN_PLACE(shuffle, size, gpuintrin::shuffle_xor(~0ull, 1, x))                 \
  IN_PLACE(broadcast, size, gpuintrin::block::broadcast(x, 1))

OF_SIZE(3)
OF_SIZE(5)
OF_SIZE(6)
OF_SIZE(7)
OF_SIZE(15)
