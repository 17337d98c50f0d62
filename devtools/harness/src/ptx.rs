//! Reads and assembles PTX. Running it needs an NVIDIA GPU.

use crate::toolkit::PTXAS;
use crate::{Cuda, Target};
use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

pub struct Ptx(pub String);

impl Ptx {
    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map(Self);
        text.with_context(|| format!("cannot read {}", path.display()))
    }

    /// Fails unless NVIDIA's assembler, at a `level` such as `-O3`, accepts the file without a warning.
    pub fn assemble(path: &Path, target: Target, level: &str) -> Result<()> {
        let cubin = tempfile::NamedTempFile::new()?;
        // CUDA 13 writes a later version of PTX.
        let is_later = Self::read(path)?.0.contains("\n.version 9.");
        let toolkit = if is_later {
            Cuda::V13_5.root()?
        } else {
            PTXAS.installed()?
        };
        let mut ptxas = Command::new(toolkit.join("bin/ptxas"));
        ptxas.args(["--gpu-name", target.gpu, level, "--warning-as-error", "-o"]);
        process::run(ptxas.arg(cubin.path()).arg(path)).map(drop)
    }

    /// The names of the kernels.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        let rests = self.0.split(".entry ").skip(1);
        rests.filter_map(|rest| rest.split('(').next())
    }

    /// The text between a kernel's braces.
    pub fn body(&self, kernel: &str) -> Result<&str> {
        let find = || {
            let (_, rest) = self.0.split_once(&format!(".entry {kernel}("))?;
            let (_, body) = rest.split_once("\n{")?;
            body.split("// -- End function")
                .next()?
                .split(".entry ")
                .next()
        };
        find().with_context(|| format!("there is no kernel {kernel}"))
    }

    /// A kernel's instructions, without their semicolons.
    pub fn instructions(&self, kernel: &str) -> Result<Vec<&str>> {
        let lines = self.body(kernel)?.lines();
        let code = lines.filter_map(|line| line.split("//").next());
        let pieces = code.flat_map(|line| line.split(';'));
        let pieces = pieces.map(|it| it.trim_matches([' ', '\t', '{', '}']));
        let is_instruction =
            |it: &&str| !it.is_empty() && !it.starts_with('.') && !it.ends_with(':');
        Ok(pieces.filter(is_instruction).collect())
    }

    /// The total size of the shared arrays that a kernel refers to.
    pub fn shared_bytes(&self, kernel: &str) -> Result<u32> {
        let body = self.body(kernel)?;
        let words = Vec::from_iter(body.split([' ', '\t', ',', ';', '[', ']', '+']));
        let arrays = self.0.split(".shared .align").skip(1).filter_map(|rest| {
            let (_, array) = rest.split(';').next()?.split_once(" .b8 ")?;
            let (name, size) = array.trim_end_matches(']').split_once('[')?;
            (words.contains(&name)).then(|| (name, size.parse().unwrap_or(0)))
        });
        Ok(BTreeMap::from_iter(arrays).values().sum())
    }
}
