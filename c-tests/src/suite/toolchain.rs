//! How a module is compiled.

use gpuintrin_harness::{Header, Target};
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub struct Toolchain {
    pub clang: u32,
    pub header: Header,
    pub level: &'static str,
}

impl Toolchain {
    pub const DEFAULT: Self = Self::new(22, "-O2");
    pub const AT_O0: Self = Self::new(22, "-O0");
    pub const AT_O3: Self = Self::new(22, "-O3");
    pub const CLANG_19: Self = Self::new(19, "-O2");
    pub const CLANG_23: Self = Self::new(23, "-O2");
    pub const CLANGS: [Self; 3] = [Self::CLANG_19, Self::DEFAULT, Self::CLANG_23];

    pub const fn new(clang: u32, level: &'static str) -> Self {
        Self {
            clang,
            header: Header::Ours,
            level,
        }
    }

    /// That clang with its own header.
    pub const fn clangs_own(clang: u32) -> Self {
        Self {
            clang,
            header: Header::Clang,
            ..Self::DEFAULT
        }
    }

    /// The same, with the GPU named only after the library is inlined.
    pub const fn generic(self) -> Self {
        self.with(Header::Generic)
    }

    /// The same as HIP or CUDA, with the generated bodies in place of the bitcode.
    pub const fn bodies(self) -> Self {
        self.with(Header::Bodies)
    }

    pub const fn with(self, header: Header) -> Self {
        Self { header, ..self }
    }

    /// The same with the compiler's fast math, in place of a level. The default level then applies.
    pub fn fast_math(self) -> Self {
        let level = if self.header.is_of_nvidia() {
            "-use_fast_math"
        } else {
            "-ffast-math"
        };
        Self { level, ..self }
    }

    /// Whether the compiler knows the GPU.
    pub fn knows(self, target: Target) -> bool {
        match self.header {
            Header::Nvcc(cuda) | Header::Nvrtc(cuda) => !target.is_amd() && cuda.knows(target.gpu),
            _ => target.is_known_to_clang(self.clang),
        }
    }

    pub fn is_ours(self) -> bool {
        self.header != Header::Clang
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            clang,
            header,
            level,
        } = self;
        match header {
            Header::Ours => write!(f, "clang{clang}{level}"),
            Header::Nvcc(_) | Header::Nvrtc(_) => write!(f, "{header}{level}"),
            _ => write!(f, "clang{clang}-{header}{level}"),
        }
    }
}
