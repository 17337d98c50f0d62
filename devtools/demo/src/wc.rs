//! Drives `examples/wc.c`.

use anyhow::{Result, ensure};
use gpuintrin_harness::{Arg, Counts, Program};
use std::io::Write;
use std::process::{Command, Stdio};
use std::{array, fmt, str};

/// The most that one launch counts. At its worst that stays within the interpreter's step limit.
pub const CHUNK_BYTES: usize = 256 * 1024;

/// What a byte does to a word, numbered as in the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Space,
    Letter,
    Ignored,
}

/// The [`Kind`] of the bytes that versions of wc and locales disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub control: Kind,
    pub non_ascii: Kind,
}

impl Rule {
    /// Only white space ends a word. GNU wc has followed this since 9.5.
    pub const POSIX: Self = Self {
        control: Kind::Letter,
        non_ascii: Kind::Letter,
    };

    /// What this machine's wc does in the current locale. Up to 9.4, GNU wc ignores what does not
    /// print, which in the C locale is everything beyond ASCII.
    pub fn of_system_wc() -> Option<Self> {
        let kind = |sample: &str| {
            let mut wc = Command::new("wc");
            let mut wc = wc
                .arg("-w")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .ok()?;
            wc.stdin.take()?.write_all(sample.as_bytes()).ok()?;
            match str::from_utf8(&wc.wait_with_output().ok()?.stdout)
                .ok()?
                .trim()
            {
                "0" => Some(Kind::Ignored),
                "1" => Some(Kind::Letter),
                _ => None,
            }
        };
        Some(Self {
            control: kind("\x01")?,
            non_ascii: kind("é")?,
        })
    }

    fn kind(self, byte: u8) -> Kind {
        match byte {
            b'\t'..=b'\r' | b' ' => Kind::Space,
            b'!'..=b'~' => Kind::Letter,
            0x80.. => self.non_ascii,
            _ => self.control,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fate = |kind| {
            if kind == Kind::Letter {
                "are letters"
            } else {
                "are ignored"
            }
        };
        let (control, non_ascii) = (fate(self.control), fate(self.non_ascii));
        write!(
            f,
            "control bytes {control} and bytes beyond ASCII {non_ascii}"
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub lines: u64,
    pub words: u64,
    pub bytes: u64,
}

/// Counts a text of any length, a chunk at a time.
pub struct Counter<'a> {
    program: &'a Program,
    rule: Rule,
    /// The last kind that was not ignored.
    kind_before: Kind,
    pub totals: Totals,
}

impl<'a> Counter<'a> {
    pub fn new(program: &'a Program, rule: Rule) -> Self {
        Self {
            program,
            rule,
            kind_before: Kind::Space,
            totals: Totals::default(),
        }
    }

    /// Counts the next chunk in the kernel, and fails unless a scalar count agrees.
    pub fn add(&mut self, chunk: &[u8]) -> Result<Option<Counts>> {
        ensure!(
            chunk.len() <= CHUNK_BYTES,
            "a chunk has at most {CHUNK_BYTES} bytes"
        );
        let kinds: [u8; 256] = array::from_fn(|byte| self.rule.kind(byte as u8) as u8);
        let size = chunk.len() as u32;
        let mut counted = [0u32; 3];
        let arguments = &mut [
            Arg::input(chunk),
            Arg::value(size),
            Arg::input(&kinds),
            Arg::value(self.kind_before as u32),
            Arg::output(&mut counted),
        ];
        let launch = crate::launch(size.div_ceil(1024).max(1), 256);
        let executed = self.program.run("wc", launch, arguments)?;

        let expected = self.scalar_count(chunk);
        ensure!(
            counted == expected,
            "from byte {} on, the kernel counts {counted:?} lines, words and bytes, \
             but the CPU {expected:?}",
            self.totals.bytes
        );
        let [lines, words, bytes] = counted.map(u64::from);
        self.totals.lines += lines;
        self.totals.words += words;
        self.totals.bytes += bytes;
        Ok(executed)
    }

    fn scalar_count(&mut self, chunk: &[u8]) -> [u32; 3] {
        let (mut lines, mut words) = (0, 0);
        for &byte in chunk {
            lines += u32::from(byte == b'\n');
            match (self.kind_before, self.rule.kind(byte)) {
                (_, Kind::Ignored) => {}
                (Kind::Space, Kind::Letter) => {
                    (self.kind_before, words) = (Kind::Letter, words + 1)
                }
                (_, kind) => self.kind_before = kind,
            }
        }
        [lines, words, chunk.len() as u32]
    }
}

pub(crate) fn check(program: &Program, size: usize) -> Result<()> {
    let alphabet = b"abc  \n\t\0\x01\xc3";
    let text = crate::random(size, |rng| alphabet[rng.usize(..alphabet.len())]);
    let ignoring = Rule {
        control: Kind::Ignored,
        non_ascii: Kind::Ignored,
    };
    for rule in [Rule::POSIX, ignoring] {
        let mut counter = Counter::new(program, rule);
        let short_chunks = text[..64].chunks(3).chain([&[][..]]);
        for chunk in short_chunks.chain(text.chunks(CHUNK_BYTES)) {
            counter.add(chunk)?;
        }
    }
    Ok(())
}
