// The common constants of <math_constants.h> and <hip/hip_math_constants.h>. Include one of those instead.
// SPDX-License-Identifier: MIT OR Apache-2.0

#define CUDART_INF __builtin_inf()
#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN __builtin_nan("")
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_PI 3.14159265358979323846
#define CUDART_PI_F 3.14159265358979323846f
#define CUDART_L2E_F 1.44269504088896340736f
#define CUDART_LN2_F 0.69314718055994530942f
#define CUDART_SQRT_HALF_F 0.70710678118654752440f
#define CUDART_SQRT_TWO_F 1.41421356237309504880f
#define HIP_INF CUDART_INF
#define HIP_INF_F CUDART_INF_F
#define HIP_NAN CUDART_NAN
#define HIP_NAN_F CUDART_NAN_F
#define HIP_PI CUDART_PI
#define HIP_PI_F CUDART_PI_F
