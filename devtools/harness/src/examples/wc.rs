//! Drives `examples/wc.c`.

use crate::{Arg, Counts, Launch, Program};
use anyhow::{Result, ensure};
use std::array;

/// The most bytes that one launch counts, which keeps it within the interpreter's step limit.
pub const CHUNK_BYTES: usize = 256 * 1024;

pub const RULE: &str = r"A word is a run of bytes other than space, \t, \n, \v, \f and \r.";

fn is_letter(byte: u8) -> bool {
    !matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Counts a text of any length, a chunk at a time.
#[derive(Default)]
pub struct Counter {
    pub lines: u64,
    pub words: u64,
    pub bytes: u64,
    ends_in_letter: bool,
}

impl Counter {
    /// Counts the next chunk with the kernel, and fails unless a count on the CPU agrees.
    pub fn add(&mut self, program: &Program, chunk: &[u8]) -> Result<Option<Counts>> {
        // The kernel's SPACE is 0 and its LETTER is 1.
        let kinds: [u8; 256] = array::from_fn(|byte| is_letter(byte as u8).into());
        let size = u32::try_from(chunk.len())?;
        let mut counted = [0u32; 3];
        let arguments = &mut [
            Arg::input(chunk),
            Arg::value(size),
            Arg::input(&kinds),
            Arg::value(u32::from(self.ends_in_letter)),
            Arg::output(&mut counted),
        ];
        let launch = Launch::linear(size.div_ceil(1024).max(1), 256);
        let executed = program.run("wc", launch, arguments)?;

        let (start, mut lines, mut words) = (self.bytes, 0, 0);
        for &byte in chunk {
            lines += u32::from(byte == b'\n');
            words += u32::from(is_letter(byte) && !self.ends_in_letter);
            self.ends_in_letter = is_letter(byte);
        }
        let expected = [lines, words, size];
        ensure!(
            counted == expected,
            "from byte {start} on, the kernel counts {counted:?} lines, words and bytes, \
             but the CPU {expected:?}"
        );
        self.lines += u64::from(lines);
        self.words += u64::from(words);
        self.bytes += u64::from(size);
        Ok(executed)
    }
}

pub(crate) fn check(program: &Program, size: usize) -> Result<()> {
    // Every byte value occurs, and white space is frequent enough to fall on each border between waves or chunks.
    let text = super::random(size, |rng| match rng.u8(..3) {
        0 => rng.u8(b'\t'..=b'\r'),
        _ => rng.u8(..),
    });
    let mut counter = Counter::default();
    let short_chunks = text[..64].chunks(3).chain([&[][..]]);
    (short_chunks.chain(text.chunks(CHUNK_BYTES)))
        .try_for_each(|chunk| counter.add(program, chunk).map(drop))
}
