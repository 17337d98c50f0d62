//! The implementations that clang compiles, and the sources of their kernels.

use anyhow::{Context, Result};
use gpuintrin_harness::{Compile, Header, Target, root, target_dir};
use gpuintrin_model::Function::{Fold, Shuffle};
use gpuintrin_model::{Call, Op, Route, Span, Team, Type, Variant};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub name: &'static str,
    pub clang: u32,
    header: Header,
}

pub const OURS: Side = Side::new("ours", 22, Header::Ours);
/// HIP with only `-I`, which gets the generated bodies.
pub const OURS_AS_HIP: Side = Side::new("ours-hip", 22, Header::Bodies);
/// On NVIDIA, nvcc builds the column `ours`, as it does the peers. This is the bitcode's column there.
pub const OURS_BY_CLANG: Side = Side::new("ours-clang", 22, Header::Ours);
pub const CLANG_22: Side = Side::new("clang-22", 22, Header::Clang);
pub const CLANG_23: Side = Side::new("clang-23", 23, Header::Clang);
/// `__builtin_amdgcn_wave_reduce_*`.
pub const BUILTINS: Side = Side::new("builtin", 23, Header::Clang);
pub const ROCPRIM: Side = Side::new("rocPRIM", 22, Header::Clang);
pub const ON_AMDGPU: [Side; 6] = [OURS, OURS_AS_HIP, CLANG_22, CLANG_23, BUILTINS, ROCPRIM];

impl Side {
    const fn new(name: &'static str, clang: u32, header: Header) -> Self {
        Self {
            name,
            clang,
            header,
        }
    }

    pub fn under(self, clang: u32) -> Self {
        Self { clang, ..self }
    }

    /// `call` under the name that this side's header has for it, if it has one.
    pub fn spelling(self, call: Call) -> Option<Call> {
        match (self.clang, call.function) {
            _ if self.header != Header::Clang => Some(call),
            _ if call.team != Team::Wave => None,
            (_, Fold(Span::Exclusive, ..) | Fold(.., Type::I32 | Type::I64)) => None,
            (_, Shuffle(route, _)) if route != Route::Idx => None,
            (22, Fold(Span::Whole | Span::Prefix, Op::Add, _)) => Some(Call {
                variant: Variant::Alias,
                ..call
            }),
            (22, Fold(..)) => None,
            _ => Some(call),
        }
    }

    pub fn compile(self, source: &Path, target: Target) -> Compile {
        let compile = Compile::new(source, target)
            .clang(self.clang)
            .header(self.header);
        compile.flag("-I").flag(kernels())
    }
}

/// The folder of the fixed sources.
pub fn kernels() -> PathBuf {
    root().join("devtools/bench/kernels")
}

/// A source that includes `header`, and then has a line for each kernel.
pub fn source_text(header: &str, lines: &[String]) -> String {
    format!("#include \"{header}\"\n\n{}\n", lines.join("\n"))
}

/// Writes such a source, and gives its path.
pub fn source(name: &str, header: &str, lines: &[String]) -> Result<PathBuf> {
    let text = source_text(header, lines);
    // Runs that ask for different rows may overlap.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
    let path = target_dir().join(format!("bench/sources/{hash:016x}/{name}"));
    write(&path, text).map(|()| path)
}

/// Writes the whole file or nothing, making its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        let partial = scratch.path().join("partial");
        fs::write(&partial, contents)?;
        fs::rename(partial, path)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
