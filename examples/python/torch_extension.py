"""The greatest of each row of 16-bit floats, as a PyTorch extension, which nvcc or hipcc compiles."""

import gpuintrin_rs
import torch
from torch.utils.cpp_extension import load_inline

SOURCE = r"""
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <cuda_fp16.h>
#include <gpuintrin_rs.hpp>

__global__ void maxima_of_rows(const __half *matrix, __half *maxima) {
  const __half own = matrix[size_t{blockIdx.x} * blockDim.x + threadIdx.x];
  const __half max = gpuintrin::block::reduce_max(own);
  if (threadIdx.x == 0)
    maxima[blockIdx.x] = max;
}

torch::Tensor row_maxima(torch::Tensor matrix) {
  TORCH_CHECK(matrix.is_cuda() && matrix.dim() == 2 && matrix.is_contiguous());
  auto maxima = matrix.new_empty({matrix.size(0)});
  maxima_of_rows<<<matrix.size(0), matrix.size(1), 0, at::cuda::getCurrentCUDAStream()>>>(
      (const __half *)matrix.data_ptr<at::Half>(), (__half *)maxima.data_ptr<at::Half>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return maxima;
}
"""


def main() -> None:
    extension = load_inline(
        "row_maxima",
        cpp_sources="torch::Tensor row_maxima(torch::Tensor matrix);",
        cuda_sources=SOURCE,
        functions="row_maxima",
        extra_include_paths=[gpuintrin_rs.get_include()],
    )
    matrix = torch.randn(4096, 300, dtype=torch.half, device="cuda")
    torch.testing.assert_close(extension.row_maxima(matrix), matrix.amax(dim=1))
    print("The maxima agree with PyTorch's.")


if __name__ == "__main__":
    main()
