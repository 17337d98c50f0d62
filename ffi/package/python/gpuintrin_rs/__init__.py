"""The headers of gpuintrin-rs: portable wave, tile and block functions for CUDA and HIP."""

from pathlib import Path

__all__ = ["get_cmake_dir", "get_include"]

_PREFIX = Path(__file__).resolve().parent


def get_include() -> str:
    """Return the folder with `gpuintrin_rs.h` and `gpuintrin_rs.hpp`, for the compiler's `-I`."""
    return str(_PREFIX / "include")


def get_cmake_dir() -> str:
    """Return the folder of the CMake package, for `gpuintrin-rs_DIR` or `CMAKE_PREFIX_PATH`."""
    return str(_PREFIX / "lib" / "cmake" / "gpuintrin-rs")
