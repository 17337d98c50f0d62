# Builds the code object offsets.hsaco.
#
#   cmake -B build -DCMAKE_C_COMPILER=clang -DCMAKE_PREFIX_PATH=DIR && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(offsets LANGUAGES C)

set(GPU gfx942 CACHE STRING "The AMD GPU to build for")
set(GPUINTRIN_RS_URL "" CACHE STRING "A git URL to build gpuintrin-rs from, if it is not installed")

if(GPUINTRIN_RS_URL)
  include(FetchContent)
  FetchContent_Declare(gpuintrin-rs GIT_REPOSITORY "${GPUINTRIN_RS_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gpuintrin-rs)
else()
  find_package(gpuintrin-rs 0.1 REQUIRED)
endif()

add_executable(offsets.hsaco offsets.c)
target_link_libraries(offsets.hsaco PRIVATE gpuintrin-rs::amdgcn)
target_compile_options(offsets.hsaco PRIVATE -mcpu=${GPU} -O2)
target_link_options(offsets.hsaco PRIVATE -mcpu=${GPU})
