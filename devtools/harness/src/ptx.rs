//! Reads and assembles PTX, which is all that can be done with it without a card.

use crate::Target;
use crate::toolkit::PTXAS;
use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use std::path::Path;
use std::process::Command;

pub struct Ptx(pub String);

impl Ptx {
    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path);
        Ok(Self(text.with_context(|| {
            format!("cannot read {}", path.display())
        })?))
    }

    /// Fails unless NVIDIA's assembler, at `level` such as `-O3`, takes the file without a warning.
    pub fn assemble(path: &Path, target: Target, level: &str) -> Result<()> {
        let cubin = tempfile::NamedTempFile::new()?;
        let mut ptxas = Command::new(PTXAS.installed()?.join("bin/ptxas"));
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
            Some(
                rest.split_once("\n{")?
                    .1
                    .split_once("// -- End function")?
                    .0,
            )
        };
        find().with_context(|| format!("there is no kernel {kernel}"))
    }

    /// A kernel's instructions, without their semicolons.
    pub fn instructions(&self, kernel: &str) -> Result<Vec<&str>> {
        let lines = self
            .body(kernel)?
            .lines()
            .filter_map(|line| line.split("//").next());
        let pieces = lines
            .flat_map(|line| line.split(';'))
            .map(|it| it.trim_matches([' ', '\t', '{', '}']));
        let is_instruction =
            |it: &&str| !it.is_empty() && !it.starts_with('.') && !it.ends_with(':');
        Ok(pieces.filter(is_instruction).collect())
    }

    /// The size of the shared variables that a kernel names.
    pub fn shared_bytes(&self, kernel: &str) -> Result<u32> {
        let body = self.body(kernel)?;
        let words = Vec::from_iter(body.split([' ', '\t', ',', ';', '[', ']', '+']));
        let mut sizes = std::collections::BTreeMap::new();
        for rest in self.0.split(".shared .align").skip(1) {
            let declaration = rest.split(';').next().unwrap_or_default();
            let array = declaration
                .split_once(" .b8 ")
                .and_then(|(_, it)| it.split_once('['));
            if let Some((name, size)) = array.filter(|(name, _)| words.contains(name)) {
                sizes.insert(name, size.trim_end_matches(']').parse().unwrap_or(0));
            }
        }
        Ok(sizes.values().sum())
    }
}
