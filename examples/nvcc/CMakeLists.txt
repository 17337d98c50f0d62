# cmake -B build -DCMAKE_CUDA_ARCHITECTURES=90 \
#   -DCMAKE_PREFIX_PATH="$(python3 -c 'import gpuintrin_rs; print(gpuintrin_rs.get_cmake_dir())')"
cmake_minimum_required(VERSION 3.21)
project(row_sums LANGUAGES CUDA)

find_package(gpuintrin-rs 0.1 REQUIRED)
add_executable(row_sums row_sums.cu)
target_link_libraries(row_sums PRIVATE gpuintrin-rs::headers)
