//! Checking what a call asks of its arguments and its callers, beyond the mask and the barrier.

use std::format;
use std::string::String;

use super::error::{Bug, ErrorKind};
use super::thread::{Group, Purpose, Question, Thread};
use crate::types::events::{Amount, Excess};
use crate::types::row::{MAX_COUNT, MAX_KEYS};
use crate::types::{Width, lanes};

/// A tile of up to this many lanes needs only its aligned group of this many.
const TILE_GROUP: u32 = 32;

/// What is known of the call that a thread is making.
#[derive(Clone, Copy, Default)]
pub(super) enum Call {
    #[default]
    Other,
    /// The kernel's own shuffle, and not a step of an algorithm.
    Shuffle,
    /// A tile function, which involves only these lanes.
    Tiles(u64),
    /// A block function, whose threads must agree on this argument.
    Block(Amount),
}

impl Amount {
    pub(super) fn value(self) -> u32 {
        let (Self::Count(value) | Self::Words(value) | Self::Source(value) | Self::K(value)) = self;
        value
    }

    /// The message for a thread that passed this where `other`, a lane or a thread, passed `agreed`.
    pub(super) fn mismatch(self, other: &str, agreed: u32) -> String {
        let own = match self {
            Self::Count(count) => format!("the count {count}"),
            Self::Words(words) => format!("a size of {words} 32-bit words"),
            Self::Source(thread) => format!("the source thread {thread}"),
            Self::K(k) => format!("a k of {k}"),
        };
        format!("passed {own}, but {other} passed {agreed}: all must pass the same")
    }
}

impl Excess {
    pub(crate) fn message(self) -> String {
        let past =
            |what, capacity| format!("passed {what}, but the row holds only {capacity} keys");
        match self {
            Self::Count(count) => {
                format!("passed the count {count}, but a thread holds 1 to {MAX_COUNT} keys")
            }
            Self::Keys { count, threads } => format!(
                "passed the count {count} in a block of {threads} threads, but a row holds at most {MAX_KEYS} keys"
            ),
            Self::K(k, capacity) => past(format!("a k of {k}"), capacity),
            Self::Length(length, capacity) => past(format!("the length {length}"), capacity),
            Self::Position(at, capacity) => past(format!("the position {at}"), capacity),
            Self::NoSlots => "passed a cache that has no slot".into(),
            Self::Shape => {
                "this reduction needs a block of one dimension that consists of whole waves".into()
            }
        }
    }
}

impl Thread<'_> {
    pub(crate) fn check_scratch(&self, start: usize, size: usize, alignment: usize) {
        let array = match self.block.grid.foreign {
            Some(foreign) => foreign.shared_array_at(start),
            None => self.shared_arrays().borrow().array_at(start),
        };
        let message = match array {
            None => "passed a scratch that is not in shared memory".into(),
            _ if !start.is_multiple_of(alignment) => {
                format!("passed a scratch that is not aligned to {alignment} bytes")
            }
            Some(array) if array.end - start < size => format!(
                "passed a scratch with {} bytes to the end of its array, but needs {size}",
                array.end - start
            ),
            Some(_) => return,
        };
        self.fail(ErrorKind::BadArgument, message);
    }

    /// The lanes in a segment or a tile of this width.
    fn check_width(&self, width: Width) -> u32 {
        let passed = width.within(u32::MAX);
        if !passed.is_power_of_two() {
            let message = format!("passed the width {passed}, which is not a power of two");
            self.fail(ErrorKind::BadArgument, message);
        }
        width.within(self.num_lanes())
    }

    pub(crate) fn start_shuffle(&self, width: Width) {
        self.check_width(width);
        self.call.set(Call::Shuffle);
    }

    /// Warns if the kernel's shuffle reads a `source` that takes no part. That is right only if the
    /// result is dropped, which cannot be seen.
    pub(crate) fn check_source(&self, group: Group, source: u32) {
        let grid = self.block.grid;
        if grid.races.is_none()
            || !matches!(self.call.get(), Call::Shuffle)
            || group.members >> source & 1 != 0
        {
            return;
        }
        let (site, mut warnings) = (self.site.get(), grid.warnings.borrow_mut());
        if !warnings.iter().any(|(_, it)| it.site.is_identical(site)) {
            let message = format!(
                "shuffles from lane {source}, which takes no part, so the result is undefined \
                 and must not be used"
            );
            let warning = Bug::new(ErrorKind::Unreached, self.flat_id, site, message);
            warnings.push((self.block.number, warning));
        }
    }

    /// Checks the tile contract, and limits the rest of the call to the lanes that it needs.
    pub(crate) fn start_tiles(&self, width: Width) {
        let width = self.check_width(width);
        let aligned = |size: u32| lanes::first(size) << (self.lane & !(size - 1));
        let needed = self.in_wave(aligned(width.max(TILE_GROUP)));
        self.call.set(Call::Tiles(needed));
        if self.num_lanes() > TILE_GROUP {
            self.check_widths_in_wave(width);
        }
        // Waiting for the needed lanes finds any that has branched away.
        let group = self.exchange_for(Purpose::Tiles, needed, width.into());
        self.require_width(group, width);
        if let Some(lane) = lanes::each(aligned(width) & !group.members).next() {
            let message = format!(
                "its tile of {width} lanes lacks lane {lane}, which has exited or lies beyond the block"
            );
            self.fail(ErrorKind::BrokenTile, message);
        }
    }

    /// The halves of a wave need not call together, but if they do, they pass the same width.
    fn check_widths_in_wave(&self, width: u32) {
        let question = Question::Tiles { width };
        let group = self.ask(question, self.site.get());
        if lanes::each(group.members).any(|lane| self.word_of(group, lane) != width.into()) {
            // They may have called one helper from two places, which only their stacks show.
            self.require_width(self.ask(question, self.site_with_stack()), width);
        }
    }

    fn require_width(&self, group: Group, width: u32) {
        let (first, agreed) = self.first_word(group);
        if agreed != width {
            let mut message = format!("passed the width {width}, but lane {first} passed {agreed}");
            if first / TILE_GROUP != self.lane / TILE_GROUP && self.site.get().location.is_some() {
                message += "\nhelp: if they are in different rounds of a loop, end each round with \
                            `wave::sync`; if in different calls of a helper, give it `#[track_caller]`";
            }
            self.fail(ErrorKind::BrokenTile, message);
        }
    }

    /// The lowest member, and its word.
    fn first_word(&self, group: Group) -> (u32, u32) {
        let first = group.members.trailing_zeros();
        (first, self.word_of(group, first) as u32)
    }

    /// Checks an argument of a tile function now, and one of a block function at its next barrier.
    pub(crate) fn check_amount(&self, amount: Amount) {
        if let Call::Tiles(needed) = self.call.get() {
            let (first, agreed) = self.first_word(self.exchange(needed, amount.value().into()));
            if agreed != amount.value() {
                let message = amount.mismatch(&format!("lane {first}"), agreed);
                self.fail(ErrorKind::BadArgument, message);
            }
            return;
        }
        self.call.set(Call::Block(amount));
        let threads = self.block.grid.launch.threads_in_block();
        match amount {
            Amount::Source(source) if source >= threads => {
                let message =
                    format!("passed the source thread {source}, but the block has only {threads}");
                self.fail(ErrorKind::BadArgument, message);
            }
            // An empty batch has no barrier of its own.
            Amount::Count(0) => self.barrier(),
            _ => {}
        }
    }
}
