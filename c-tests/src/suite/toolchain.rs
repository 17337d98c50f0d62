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
        Self {
            header: Header::Generic,
            ..self
        }
    }

    /// Whether the clang is as new as the GPU.
    pub fn knows(self, target: Target) -> bool {
        target.is_known_to_clang(self.clang)
    }

    pub fn is_ours(self) -> bool {
        self.header != Header::Clang
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = match self.header {
            Header::Ours => "",
            Header::Generic => "-generic",
            Header::Clang => "-own-header",
        };
        write!(f, "clang{}{header}{}", self.clang, self.level)
    }
}
