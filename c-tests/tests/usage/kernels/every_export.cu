// Calls each function that `exports.h` lists, with arguments from memory.

#include <gpuintrin_rs.h>

template <class T> __device__ T read(char *&memory) { return *reinterpret_cast<T *>(memory += 8); }

template <class... Parameters> __device__ __forceinline__ void call(void (*function)(Parameters...), char *memory) {
  function(read<Parameters>(memory)...);
  (void)memory;
}

template <class Result, class... Parameters>
__device__ __forceinline__ void call(Result (*function)(Parameters...), char *memory) {
  *reinterpret_cast<Result *>(memory) = function(read<Parameters>(memory)...);
}

#define EXPORT(name) extern "C" __global__ void calls##name(char *memory) { call(name<>, memory); }
#include "exports.h"
