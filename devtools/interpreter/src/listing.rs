//! The disassembly, with each instruction decoded when it first runs.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use crate::Fault;
use crate::gpu::Gpu;
use crate::instruction::Instruction;

pub struct Listing {
    gpu: Gpu,
    text: String,
    /// Sorted by address.
    lines: Vec<Line>,
}

struct Line {
    address: u64,
    next_address: u64,
    text: Range<usize>,
    decoded: OnceLock<Box<Instruction>>,
}

impl Listing {
    pub fn disassemble(
        path: &Path,
        objdump: &Path,
        gpu: Gpu,
        wave64: bool,
    ) -> Result<Self, String> {
        let mut command = Command::new(objdump);
        command.arg("-d");
        if gpu.generation >= 10 && wave64 {
            command.arg("--mattr=+wavefrontsize64");
        }
        if gpu.generation >= 11 {
            // Otherwise the high half of v0 can be printed as v128.
            command.arg("--mattr=+real-true16");
        }
        // objdump writes each line separately. On a pipe each write would wake this thread, so a file is faster.
        let printed = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
        let output = printed
            .reopen()
            .and_then(|file| command.arg(path).stdout(file).output())
            .map_err(|error| format!("cannot run {}: {error}", objdump.display()))?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{} failed: {message}", objdump.display()));
        }
        let mut listing = Self {
            gpu,
            text: String::new(),
            lines: Vec::new(),
        };
        let printed = std::fs::read(&printed).map_err(|error| error.to_string())?;
        for line in String::from_utf8_lossy(&printed).lines() {
            listing.push(line);
        }
        listing.lines.sort_by_key(|line| line.address);
        Ok(listing)
    }

    /// Keeps a line of the form `<tab>text // address: encoding words`.
    fn push(&mut self, line: &str) -> Option<()> {
        let (text, comment) = line.strip_prefix('\t')?.split_once("// ")?;
        let (address, encoding) = comment.split_once(':')?;
        let address = u64::from_str_radix(address, 16).ok()?;
        let words = encoding.split_ascii_whitespace();
        let words = words.take_while(|word| u32::from_str_radix(word, 16).is_ok());
        let start = self.text.len();
        self.text.push_str(text.trim());
        self.lines.push(Line {
            address,
            next_address: address + 4 * words.count() as u64,
            text: start..self.text.len(),
            decoded: OnceLock::new(),
        });
        Some(())
    }

    pub fn address(&self, index: usize) -> u64 {
        self.lines[index].address
    }

    pub fn index_of(&self, address: u64) -> Result<usize, Fault> {
        let found = self.lines.binary_search_by_key(&address, |it| it.address);
        found.map_err(|_| Fault::NoInstruction(address))
    }

    /// The instruction that execution falls through to.
    #[inline]
    pub fn successor(&self, index: usize) -> Result<usize, Fault> {
        let address = self.lines[index].next_address;
        match self.lines.get(index + 1) {
            Some(next) if next.address == address => Ok(index + 1),
            _ => Err(Fault::NoInstruction(address)),
        }
    }

    pub fn text(&self, index: usize) -> &str {
        &self.text[self.lines[index].text.clone()]
    }

    pub fn text_between(&self, addresses: &Range<u64>) -> Vec<&str> {
        let index = |address| self.lines.partition_point(|line| line.address < address);
        let indices = index(addresses.start)..index(addresses.end);
        indices.map(|index| self.text(index)).collect()
    }

    #[inline]
    pub fn instruction(&self, index: usize) -> Result<&Instruction, Fault> {
        let line = &self.lines[index];
        if let Some(instruction) = line.decoded.get() {
            return Ok(instruction);
        }
        let instruction = Instruction::decode(self.text(index), self.gpu, line.next_address, self)?;
        Ok(line.decoded.get_or_init(|| Box::new(instruction)))
    }
}
