//! What build systems ask of nvcc before they use it. CMake knows no other way to learn of a CUDA compiler.

use crate::compiler::Compiler;
use crate::options::Options;

pub fn print_version() {
    let version = env!("CARGO_PKG_VERSION");
    println!("gpuintrin-cpu-cc {version}, which stands in for");
    // `prelude.hpp` has the same version.
    println!("nvcc: NVIDIA (R) Cuda compiler driver");
    println!("Cuda compilation tools, release 12.4, V12.4.0");
}

/// Prints the lines of `nvcc -v` from which CMake takes the toolkit, the default GPU and the link command.
pub fn print_settings(compiler: &Compiler, options: &Options) {
    let (top, clang) = (compiler.toolkit.display(), compiler.clang.display());
    let libraries = format!("\"-L{top}/lib64\"");
    eprintln!("#$ TOP={top}");
    eprintln!("#$ NVVMIR_LIBRARY_DIR={top}/nvvm/libdevice");
    eprintln!("#$ PATH={top}/bin");
    eprintln!("#$ INCLUDES=\"-I{top}/include\"");
    eprintln!("#$ LIBRARIES={libraries}");
    eprintln!("#$ \"{clang}\" -arch compute_{}", options.cuda_arch() / 10);
    eprintln!("#$ \"{clang}\" {libraries} -lcudart_static -lstdc++");
}
