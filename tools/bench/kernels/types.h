// The API's type suffixes as types, for C, CUDA and HIP alike.

// Not uint64_t, which is `unsigned long`: CUB's tuned steps are for `unsigned long long`.
typedef unsigned u32;
typedef unsigned long long u64;
typedef int i32;
typedef long long i64;
typedef float f32;
typedef double f64;
