// The API's type suffixes as types, for C, OpenCL, CUDA and HIP alike.

typedef unsigned u32;
typedef int i32;
typedef float f32;
typedef double f64;

#ifdef __OPENCL_C_VERSION__
typedef unsigned long u64;
typedef long i64;
#else
// Not uint64_t, which is `unsigned long`: CUB's tuned steps are for `unsigned long long`.
typedef unsigned long long u64;
typedef long long i64;
#endif
