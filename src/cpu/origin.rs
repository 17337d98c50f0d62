//! Numbering the places at which a kernel accesses memory, each with its callers, so that a record of an access is small.

use core::panic::Location;
use core::ptr;
use std::vec::Vec;

use super::map::Map;
use super::site::{Site, Stack};

/// Recursion can lead to a place in countless ways. Beyond this many, new ones are numbered without their callers.
const MOST_WITH_CALLERS: usize = 1 << 16;

/// Where in the kernel an access is made.
#[derive(Clone, Copy)]
pub enum Origin {
    /// A line of Rust.
    Rust(&'static Location<'static>),
    /// A return address.
    C(usize),
    /// A call of the library from C.
    CallFromC(&'static Stack),
}

/// How a thread has come to an [`Origin`].
#[derive(Clone, Copy)]
pub(super) enum Callers {
    Unknown,
    /// The number of the call of the function that holds it.
    Numbered(u32),
    Stack(&'static Stack),
}

impl Origin {
    #[inline(always)]
    pub(super) fn address(self) -> usize {
        match self {
            Self::Rust(location) => ptr::from_ref(location).addr(),
            Self::C(address) => address,
            Self::CallFromC(stack) => ptr::from_ref(stack).addr(),
        }
    }
}

#[derive(Default)]
pub(super) struct Origins {
    numbers: Map<u32>,
    all: Vec<(Origin, Callers)>,
}

impl Origins {
    #[inline(always)]
    pub(super) fn number(&mut self, origin: Origin, callers: Callers) -> u32 {
        let path = match callers {
            Callers::Unknown => usize::MAX,
            Callers::Numbered(number) => number as usize,
            Callers::Stack(stack) => ptr::from_ref(stack).addr(),
        };
        match self.numbers.get((origin.address(), path)) {
            Some(number) => number,
            None => self.add(origin, callers, path),
        }
    }

    #[cold]
    fn add(&mut self, origin: Origin, callers: Callers, path: usize) -> u32 {
        let number = self.all.len();
        if number >= MOST_WITH_CALLERS && !matches!(callers, Callers::Unknown) {
            return self.number(origin, Callers::Unknown);
        }
        self.all.push((origin, callers));
        self.numbers.insert((origin.address(), path), number as u32);
        number as u32
    }

    pub(super) fn site(&self, number: u32) -> Site {
        let (mut addresses, mut next) = (Vec::new(), number);
        loop {
            match self.all[next as usize] {
                (Origin::Rust(location), Callers::Stack(stack)) => {
                    let stack = Some(stack);
                    return Site {
                        stack,
                        ..Site::in_rust(location)
                    };
                }
                (Origin::Rust(location), _) => return Site::in_rust(location),
                (Origin::CallFromC(stack), _) => return Site::in_c(stack),
                (Origin::C(address), callers) => {
                    addresses.push(address);
                    let Callers::Numbered(caller) = callers else {
                        return Site::in_c(Stack::of(&addresses));
                    };
                    next = caller;
                }
            }
        }
    }
}
