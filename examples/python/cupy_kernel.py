"""Running sums within rows of 16 values, as a CuPy RawKernel, which NVRTC compiles."""

import cupy
import gpuintrin_rs

SOURCE = r"""
#include <gpuintrin_rs.hpp>

extern "C" __global__ void running_sums(int *values) {
  int &own = values[blockIdx.x * blockDim.x + threadIdx.x];
  own = gpuintrin::tile::prefix_scan_add<16>(own);
}
"""


def main() -> None:
    options = (f"-I{gpuintrin_rs.get_include()}",)
    kernel = cupy.RawKernel(SOURCE, "running_sums", options=options)
    values = cupy.random.randint(-100, 100, (1024, 16), dtype=cupy.int32)
    expected = values.cumsum(axis=1)
    kernel((values.size // 256,), (256,), (values,))
    cupy.testing.assert_array_equal(values, expected)
    print("The running sums agree with CuPy's.")


if __name__ == "__main__":
    main()
