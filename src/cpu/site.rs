//! Telling the calls of a kernel apart, and finding them in its source.

use core::cmp::Ordering;
use core::ops::Range;
use core::panic::Location;
use core::{fmt, ptr};
use std::borrow::ToOwned;
use std::boxed::Box;
use std::collections::BTreeMap;
use std::string::{String, ToString};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::vec::Vec;
use std::{env, format, vec};

/// How many stack frames identify a call. Calls that differ only further out count as one.
const MOST_FRAMES: usize = 64;

/// A call. Rust names its line, and the stack tells through which callers a thread came there.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(super) location: Option<&'static Location<'static>>,
    pub(super) stack: Option<&'static Stack>,
}

/// Return addresses from the innermost on. Equal ones are the same object.
pub struct Stack {
    addresses: &'static [usize],
    /// Each address's line, and those into which that was inlined. Reading them is slow.
    lines: OnceLock<Vec<Line>>,
    functions: OnceLock<Vec<String>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub(super) file: String,
    pub(super) number: u32,
    column: u32,
}

impl Stack {
    /// Captures the frames that lie inside the frame in which `outer`, a range of the stack, starts. `visit` gets
    /// each frame's stack pointer and return address.
    #[inline(never)]
    pub(super) fn capture(
        outer: Range<usize>,
        mut visit: impl FnMut(usize, usize),
    ) -> &'static Self {
        let (mut addresses, mut count) = ([0; MOST_FRAMES], 0_usize);
        backtrace::trace(|frame| {
            if outer.contains(&frame.sp().addr()) {
                count = count.saturating_sub(1);
                return false;
            }
            visit(frame.sp().addr(), frame.ip().addr());
            addresses[count] = frame.ip().addr();
            count += 1;
            count < MOST_FRAMES
        });
        Self::of(&addresses[..count])
    }

    pub(super) fn of(addresses: &[usize]) -> &'static Self {
        static ALL: Mutex<BTreeMap<&[usize], &Stack>> = Mutex::new(BTreeMap::new());
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(addresses).copied().unwrap_or_else(|| {
            let stack = Box::leak(Box::new(Self {
                addresses: addresses.to_vec().leak(),
                lines: OnceLock::new(),
                functions: OnceLock::new(),
            }));
            *all.entry(stack.addresses).or_insert(stack)
        })
    }

    /// From the innermost on, without those of standard libraries.
    fn users_lines(&self) -> &[Line] {
        let is_users = |line: &Line| {
            let standard = [
                "/rustc/",
                "/rustlib/",
                "/include/c++/",
                "/cuda_wrappers/",
                "./csu/",
                "./nptl/",
                "/sysdeps/",
            ];
            !standard.iter().any(|it| line.file.contains(it))
        };
        self.lines.get_or_init(|| {
            let lines = self.addresses.iter().flat_map(|&it| lines_at(it));
            lines.filter(is_users).collect()
        })
    }

    /// The lines of both, if there is debug information for both.
    fn lines_beside<'a>(&'a self, other: &'a Self) -> Option<(&'a [Line], &'a [Line])> {
        let (own, others) = (self.users_lines(), other.users_lines());
        (!own.is_empty() && !others.is_empty()).then_some((own, others))
    }

    /// rustc's optimiser copies calls, so there only debug information can show that two differ.
    fn may_be_a_copy_of(&self, other: &Self) -> bool {
        let lines = self.lines_beside(other);
        lines.map_or(cfg!(optimised), |(own, others)| own == others)
    }
}

fn lines_at(address: usize) -> Vec<Line> {
    let (mut lines, here) = (Vec::new(), env::current_dir().unwrap_or_default());
    backtrace::resolve(ptr::without_provenance_mut(address), |symbol| {
        lines.extend(symbol.filename().map(|file| Line {
            file: (file.strip_prefix(&here).unwrap_or(file).display()).to_string(),
            number: symbol.lineno().unwrap_or(0),
            column: symbol.colno().unwrap_or(0),
        }));
    });
    lines
}

/// The demangled name of the function at `address`, and those of the functions into which that was inlined. A
/// suppression of a kernel's `run` or `check` must not match the launch's own frames, so those are left out.
fn functions_at(address: usize) -> Vec<String> {
    let mut names = Vec::new();
    backtrace::resolve(ptr::without_provenance_mut(address), |symbol| {
        names.extend(symbol.name().map(|name| format!("{name:#}")));
    });
    let is_ours = |name: &str| {
        let libraries = [
            "gpuintrin",
            "gpuintrin_ffi",
            "gpuintrin_ffi_cpu",
            "backtrace",
            "core",
        ];
        libraries.contains(
            &name
                .trim_start_matches('<')
                .split("::")
                .next()
                .unwrap_or_default(),
        )
    };
    names.retain(|name| !is_ours(name));
    names
}

impl From<&Location<'_>> for Line {
    fn from(location: &Location) -> Self {
        Self {
            file: location.file().into(),
            number: location.line(),
            column: location.column(),
        }
    }
}

impl Site {
    pub(super) fn in_rust(location: &'static Location) -> Self {
        Self {
            location: Some(location),
            stack: None,
        }
    }

    pub(super) fn in_c(stack: &'static Stack) -> Self {
        Self {
            location: None,
            stack: Some(stack),
        }
    }

    /// The call's line, and then those of its callers as far as they are known.
    pub(super) fn lines(self) -> Vec<Line> {
        let on_stack = self.stack.into_iter().flat_map(Stack::users_lines);
        let mut lines = Vec::from_iter(on_stack.cloned());
        if let Some(own) = self.location.map(Line::from) {
            let is_own = |it: &Line| it.number == own.number && it.file.ends_with(&own.file);
            let callers = lines
                .iter()
                .position(is_own)
                .map_or(lines.len(), |it| it + 1);
            lines.splice(..callers, [own]);
        }
        if lines.is_empty() {
            let (file, number, column) = ("(compile with -g)".to_owned(), 0, 0);
            return vec![Line {
                file,
                number,
                column,
            }];
        }
        lines
    }

    /// The functions on the call's stack.
    pub(super) fn functions(self) -> &'static [String] {
        self.stack.map_or(&[], |stack| {
            let names = stack.addresses.iter().flat_map(|&it| functions_at(it));
            stack.functions.get_or_init(|| names.collect())
        })
    }

    /// Describes this site in a message about `other`, and says so if the two are on the same line.
    pub(super) fn beside(self, other: Self) -> String {
        match self.lines()[0] == other.lines()[0] {
            true => format!("{self}, which is the same line, but another call"),
            false => self.to_string(),
        }
    }

    /// Which of two calls comes first: in C's machine code, and in Rust's source.
    pub(super) fn compare(self, other: Self) -> Ordering {
        let by_callers = match (self.stack, other.stack) {
            (Some(own), Some(others)) if !ptr::eq(own, others) => match self.location {
                None => Some((own.addresses.iter().rev()).cmp(others.addresses.iter().rev())),
                Some(_) => (own.lines_beside(others))
                    .map(|(own, others)| own.iter().rev().cmp(others.iter().rev())),
            },
            _ => None,
        };
        match by_callers {
            Some(order) if order.is_ne() => order,
            _ if self.is_identical(other) => Ordering::Equal,
            _ => self.location.cmp(&other.location),
        }
    }

    /// Unlike `==`, this reads no debug information, so it is cheap and needs little stack.
    #[inline(always)]
    pub(super) fn is_identical(self, other: Self) -> bool {
        let addresses = |it: Self| (it.location.map(ptr::from_ref), it.stack.map(ptr::from_ref));
        addresses(self) == addresses(other)
    }

    /// Clang's flags forbid it to duplicate a call, and all calls in a macro have one line. So in C,
    /// addresses decide.
    fn is_equivalent(&self, other: &Self) -> bool {
        let is_same_line = match (self.location, other.location) {
            (Some(own), Some(other)) => ptr::eq(own, other) || own == other,
            _ => true,
        };
        is_same_line
            && match (self.stack, other.stack) {
                (Some(own), Some(other)) if !ptr::eq(own, other) => {
                    self.location.is_some() && own.may_be_a_copy_of(other)
                }
                _ => true,
            }
    }
}

impl PartialEq for Site {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.is_identical(*other) || self.is_equivalent(other)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.number, self.column)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let lines = Vec::from_iter(self.lines().iter().map(Line::to_string));
        formatter.write_str(&lines.join(", called from "))
    }
}
