cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 70 80)
project(polynomial LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(kernels STATIC evaluate.cu polynomial.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 17)
target_compile_options(kernels PRIVATE -lineinfo -Xcompiler=-Wall,-Wextra,-Werror)

add_executable(polynomial main.cpp)
target_compile_options(polynomial PRIVATE -Wall -Wextra -Werror)
target_link_libraries(polynomial PRIVATE kernels CUDA::cudart)
