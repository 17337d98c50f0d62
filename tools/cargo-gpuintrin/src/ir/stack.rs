//! Sizes the stack of kernels that recurse or call through pointers. LLVM and the drivers size all other stacks.

pub(crate) mod amdgpu;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::kernels;
use super::references::References;

/// A kernel without `#[stack_size]` gets room for this many frames of its largest recursive function.
const DEFAULT_DEPTH: u64 = 32;

/// The largest stack for one thread that every GPU allows. `#[stack_size]` has the same limit.
const MOST_BYTES: u64 = 120 << 10;

/// The bytes of stack that one call of each function takes.
#[derive(Default)]
pub(crate) struct Frames {
    pub sizes: HashMap<String, u64>,
    /// The bytes that any frame may take beyond its reported size.
    margin: u64,
}

impl Frames {
    pub(crate) fn with_margin(margin: u64) -> Self {
        let sizes = HashMap::new();
        Self { sizes, margin }
    }

    /// Raises each size to that in `other`, if that is larger. Returns whether any has changed.
    pub(crate) fn grow_to(&mut self, other: &Self) -> bool {
        let mut has_grown = false;
        for (function, size) in &mut self.sizes {
            let other = other.sizes.get(function).copied().unwrap_or(0);
            has_grown |= other > *size;
            *size = other.max(*size);
        }
        has_grown
    }

    fn of(&self, function: &str) -> u64 {
        self.sizes.get(function).unwrap_or(&0) + self.margin
    }
}

/// The stack that each thread of a kernel needs.
pub(crate) struct Stack<'a> {
    pub kernel: &'a str,
    pub bytes: u64,
    pub recurses: bool,
}

impl Stack<'_> {
    /// The comment in the device code that tells `gpuintrin-host` the stack size of a kernel that recurses.
    pub(crate) fn note(&self) -> String {
        format!("gpuintrin-stack {}: {};", self.kernel, self.bytes)
    }
}

/// A module's call graph.
pub(crate) struct Calls<'a> {
    module: &'a str,
    references: References<'a>,
    recursive: BTreeSet<&'a str>,
    /// The kernels that recurse or call through pointers.
    pub kernels: Vec<&'a str>,
    /// The bytes that `#[stack_size]` asks for, by kernel.
    stated: HashMap<String, u64>,
}

impl<'a> Calls<'a> {
    pub(crate) fn of(module: &'a str, stated: HashMap<String, u64>) -> Self {
        let references = References::of(module);
        let (recursive, mut kernels) = (references.recursive(), kernels(module));
        kernels.retain(|&kernel| {
            let mut all = references.called_during(kernel).into_iter().chain([kernel]);
            all.any(|it| recursive.contains(it) || references.calls_a_pointer(it))
        });
        Self {
            module,
            references,
            recursive,
            kernels,
            stated,
        }
    }

    /// For each function of those kernels, the most stack that a call takes if it does not recurse.
    fn depths(&self, frames: &Frames) -> HashMap<&'a str, u64> {
        let reach = |function| &self.references.called_during(function) | &[function].into();
        let all = self.kernels.iter().flat_map(|&kernel| reach(kernel));
        let reached = BTreeMap::from_iter(all.map(|function| (function, reach(function))));
        // Callees must come first. A function reaches more than any callee that cannot call it back.
        let mut functions = Vec::from_iter(reached.keys().copied());
        functions.sort_by_key(|it| reached[it].len());
        let mut depths = HashMap::new();
        for function in functions {
            let (cycle, below): (Vec<&str>, _) =
                (reached[function].iter()).partition(|&it| reached[it].contains(function));
            let own: u64 = cycle.into_iter().map(|it| frames.of(it)).sum();
            let deepest = below.into_iter().map(|it| depths[it]).max();
            depths.insert(function, own + deepest.unwrap_or(0));
        }
        depths
    }

    pub(crate) fn stacks(&self, frames: &Frames) -> Vec<Stack<'a>> {
        let depths = self.depths(frames);
        let stack = |&kernel: &&'a str| {
            let called = self.references.called_during(kernel);
            let recursive = called.intersection(&self.recursive);
            let largest = recursive.map(|it| frames.of(it)).max();
            let with_more = |calls| depths[kernel] + calls * largest.unwrap_or(0);
            let stated = largest.and(self.stated.get(kernel).copied());
            let wanted = stated.unwrap_or(with_more(DEFAULT_DEPTH).min(MOST_BYTES));
            Stack {
                kernel,
                bytes: wanted.max(with_more(1)),
                recurses: largest.is_some(),
            }
        };
        self.kernels.iter().map(stack).collect()
    }
}
