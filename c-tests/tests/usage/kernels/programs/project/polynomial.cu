// Defines the device code and variables that evaluate.cu uses.

__constant__ int coefficients[3];
__device__ int calls;

// evaluate.cu has a variable of the same name, which must stay separate.
static __device__ int offset = 100;

__device__ int polynomial(int x) {
  atomicAdd(&calls, 1);
  return (coefficients[2] * x + coefficients[1]) * x + coefficients[0] + offset;
}
