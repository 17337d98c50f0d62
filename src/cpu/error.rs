//! What a failed launch reports.

use core::fmt;
use std::boxed::Box;
use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::launch::{Launch, position};
use super::site::{Line, Site};
use crate::types::Dim3;

/// Why a launch ended early. `Debug` prints the same sentence as `Display`, so `unwrap` reads well.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    place: Option<Box<Place>>,
    /// The other side of a race.
    rival: Option<Box<Place>>,
    message: String,
}

/// The kinds of bug that a launch finds in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The launch is past a limit: of its shape, of shared memory, or of this machine's memory.
    Refused,
    /// A lane passed a mask that does not name it.
    OutsideMask,
    /// Lanes passed different masks to one call, and one of them named the other.
    MaskMismatch,
    /// A thread can never reach a barrier or a wave operation that others wait at.
    Unreached,
    /// A thread panicked.
    Panic,
    /// A block ran past the [time limit](Launch::time_limit).
    TimeLimit,
    /// A [tile](crate::tile) lacks a lane, or lanes that call together passed different widths.
    BrokenTile,
    /// The block's size is not the one that the kernel [assumed](crate::grid::assume_block_size).
    WrongBlockSize,
    /// Nothing orders two threads' accesses to an element, and one is a write. See [`Launch::check_races`].
    Race,
    /// A thread read shared memory that nobody had written. See [`Launch::check_races`].
    Unwritten,
    /// A width is not a power of two, an argument is past its limit, a scratch is unfit, or the callers of a tile or
    /// block function passed different counts, sizes or source threads.
    BadArgument,
    /// Only some lanes of a wave of 64 called [`exit`](crate::thread::exit), which on AMDGPU ends them all.
    PartialExit,
    /// The launch cannot tell [which lanes are running](crate::cpu#which-lanes-are-running) a call together.
    UnknownOrder,
    /// A C kernel accessed memory out of bounds or after a free, or read device memory that nobody had written.
    #[doc(hidden)]
    BadAccess,
}

/// The thread and the source line that an [`Error`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The block's position in the grid.
    pub block: Dim3,
    /// The thread's position in its block.
    pub thread: Dim3,
    /// The number of the thread's wave in its block.
    pub wave: u32,
    /// The thread's lane in its wave.
    pub lane: u32,
    /// The source file.
    pub file: String,
    /// The line in that file, from 1.
    pub line: u32,
}

/// A bug that the launch has found in the kernel. It becomes an [`Error`] later, because looking up source lines needs
/// more stack than a kernel's thread has.
pub(super) struct Bug {
    pub(super) kind: ErrorKind,
    /// The flat thread id.
    pub(super) thread: u32,
    pub(super) site: Site,
    /// Where the thread is, if that is not at a call of this crate.
    pub(super) line: Option<Line>,
    pub(super) message: String,
    pub(super) rival: Option<Box<Rival>>,
}

/// The other side of a race.
pub(super) struct Rival {
    /// The thread's number in the grid.
    pub(super) thread: u32,
    pub(super) site: Site,
    pub(super) verb: &'static str,
    /// The idiom that the race looks like, and its cure.
    pub(super) help: Option<String>,
}

impl Bug {
    pub(super) fn new(kind: ErrorKind, thread: u32, site: Site, message: String) -> Self {
        Self {
            kind,
            thread,
            site,
            line: None,
            message,
            rival: None,
        }
    }

    /// Makes the full error, for the block with this flat number.
    pub(super) fn in_block(self, block: u64, launch: &Launch) -> Error {
        let mut lines = self
            .line
            .map_or_else(|| self.site.lines(), |line| vec![line]);
        let place = Place::new(lines.remove(0), block, self.thread, launch);
        let mut message = with_callers(self.message, &lines);
        let rival = self.rival.map(|rival| {
            let (count, mut lines) = (launch.threads_in_block(), rival.site.lines());
            let (block, thread) = (rival.thread / count, rival.thread % count);
            let place = Place::new(lines.remove(0), block.into(), thread, launch);
            let access = with_callers(format!("{} it", rival.verb), &lines);
            message += &format!("\n{place}: {access}");
            message.extend(rival.help.map(|help| format!("\nhelp: {help}")));
            Box::new(place)
        });
        if launch.seed != 0 {
            message += &format!("\nthe threads ran in the order of seed {}", launch.seed);
        }
        Error {
            kind: self.kind,
            place: Some(Box::new(place)),
            rival,
            message,
        }
    }
}

/// Puts `callers` after the message's first line, since its other lines are about other places.
pub(super) fn with_callers(mut message: String, callers: &[Line]) -> String {
    let lines = callers
        .iter()
        .map(|line| format!("\n    called from {line}"));
    let end = message.find('\n').unwrap_or(message.len());
    message.insert_str(end, &String::from_iter(lines));
    message
}

impl Place {
    fn new(line: Line, block: u64, thread: u32, launch: &Launch) -> Self {
        Self {
            block: position(block, launch.num_blocks),
            thread: position(thread.into(), launch.num_threads),
            wave: thread / launch.wave_size,
            lane: thread % launch.wave_size,
            file: line.file,
            line: line.number,
        }
    }
}

impl Error {
    pub(super) fn refused(message: String) -> Self {
        Self {
            kind: ErrorKind::Refused,
            place: None,
            rival: None,
            message,
        }
    }

    /// The file and line of the bug, and of the other side of a race.
    pub(super) fn lines(&self) -> Vec<(String, u32)> {
        let places = self.place.iter().chain(&self.rival);
        places.map(|it| (it.file.clone(), it.line)).collect()
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where it went wrong, unless the launch was refused before it began.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }

    /// For `gpuintrin-host`, which names the kernel before it.
    #[doc(hidden)]
    pub fn __into_reason(self) -> String {
        self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "{place}: {}", self.message),
            None => write!(formatter, "the launch is refused: {}", self.message),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{}:{}: block {}, thread {}, lane {} of wave {}",
            self.file, self.line, self.block, self.thread, self.lane, self.wave
        )
    }
}
