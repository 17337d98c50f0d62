# For FetchContent and add_subdirectory: installs the library into the build folder while
# configuring, and defines the targets that find_package(gpuintrin-rs) would.
cmake_minimum_required(VERSION 3.21)
project(gpuintrin-rs LANGUAGES NONE)

find_program(GPUINTRIN_RS_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT GPUINTRIN_RS_CARGO)
  message(FATAL_ERROR "Building gpuintrin-rs needs cargo. Install Rust, or use its tarball.")
endif()

# The bitcode must suit the oldest supported clang that the project uses.
set(clang_option "")
set(oldest "")
foreach(language C CXX CUDA HIP)
  set(version "${CMAKE_${language}_COMPILER_VERSION}")
  if("${CMAKE_${language}_COMPILER_ID}" STREQUAL "Clang" AND version VERSION_GREATER_EQUAL 19)
    if(NOT oldest OR version VERSION_LESS oldest)
      set(oldest "${version}")
      set(clang_option --clang "${CMAKE_${language}_COMPILER}")
    endif()
  endif()
endforeach()

# Build folders that share CARGO_TARGET_DIR compile the library once between them.
set(target_dir "$ENV{CARGO_TARGET_DIR}")
if(NOT target_dir)
  set(target_dir "${PROJECT_BINARY_DIR}/target")
endif()

set(prefix "${PROJECT_BINARY_DIR}/prefix")
message(STATUS "Building gpuintrin-rs")
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "CARGO_TARGET_DIR=${target_dir}"
    "${GPUINTRIN_RS_CARGO}" run --locked --package gpuintrin-package --
    install --prefix "${prefix}" ${clang_option}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "Cannot build gpuintrin-rs; the error above says why.")
endif()

include("${prefix}/lib/cmake/gpuintrin-rs/gpuintrin-rs-config.cmake")
