// Builds a kernel that asks for this library on clang's header instead, for comparisons.
#include <gpuintrin.h>
