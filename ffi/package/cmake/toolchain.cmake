# Builds a project's CUDA and HIP languages for the CPU launch: cmake --toolchain THIS_FILE
get_filename_component(_gpuintrin_cc "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpuintrin-cpu-cc" ABSOLUTE)
set(CMAKE_CUDA_COMPILER "${_gpuintrin_cc}")
set(CMAKE_HIP_COMPILER "${_gpuintrin_cc}")
# The command answers CMake's questions as nvcc does, which CMake accepts for HIP from version 3.28.
set(CMAKE_HIP_PLATFORM nvidia)
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_CURRENT_LIST_DIR}")
set(hip_DIR "${CMAKE_CURRENT_LIST_DIR}")
