//! Keeps ptxas from deleting loops and recursion that may never end.
//!
//! Rust allows them, so LLVM may drop a bounds check that a loop's exit condition implies. ptxas assumes that code
//! without side effects terminates, and may then drop the loop as well, which leaves the access unchecked.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use anyhow::Result;

use super::blocks::{Block, back_edges, blocks, cut_cycles};
use super::references::References;
use super::{
    defined_function, has_word, insert_before, instructions, is_barrier, kernels, opcode, pattern,
    reachable,
};
use crate::process::report;
use crate::toolchain::Llvm;

/// The cheapest side effect: one instruction, which only a profiler notices.
const SIDE_EFFECT: &str = r#"  call void asm sideeffect "pmevent 0;", ""()"#;

/// Returns LLVM's report on the trip count of each loop.
pub(crate) fn analyse(llvm: &Llvm, module: &str) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, module)?;
    let mut opt = llvm.command("opt -passes=print<scalar-evolution> -disable-output")?;
    opt.arg("-scalar-evolution-classify-expressions=false");
    report(opt.arg(file.path()))
}

/// The flags with which `opt` leaves trip counts easiest to compute. Without a target it threads jumps, and unrolls
/// only constant trip counts. Jump threading needs a budget for copying code, and branches rather than selects.
pub(crate) const PLAIN_FORM: [&str; 5] = [
    "-mtriple=unknown",
    "-jump-threading-threshold=200",
    "-max-speculation-depth=0",
    "-phi-node-folding-threshold=0",
    "-two-entry-phi-node-folding-threshold=0",
];

/// The function and the header of each loop that LLVM has proved to end. If this misses a line of the report, that loop
/// only gets a side effect that it does not need.
fn finite_loops(report: &str) -> HashSet<(&str, &str)> {
    let bounded = pattern(r"^Loop %(.*): (?:<multiple exits> )?\w+ max backedge-taken count is ");
    let (mut function, mut finite) = ("", HashSet::new());
    for line in report.lines() {
        if let Some(name) = line.strip_prefix("Determining loop execution counts for: @") {
            function = name.trim_matches('"');
        } else if let Some(header) = bounded.captures(line).and_then(|it| it.get(1)) {
            finite.insert((function, header.as_str()));
        }
    }
    finite
}

/// Whether ptxas must keep the instruction. It drops unused loads, even atomic ones, and any access to the stack.
fn has_side_effect(line: &str, may_be_on_the_stack: bool) -> bool {
    match opcode(line) {
        Some("store" | "atomicrmw" | "cmpxchg") => {
            let is_store = opcode(line) == Some("store");
            let is_plain = is_store && !has_word(line, "atomic") && !has_word(line, "volatile");
            let space = |number| line.contains(&format!(", ptr addrspace({number}) "));
            !is_plain && (!may_be_on_the_stack || is_store && (space(1) || space(3)))
        }
        _ => is_barrier(line),
    }
}

/// The edges along which a function might loop for ever without a side effect.
fn risky_edges(
    blocks: &[Block],
    is_finite: impl Fn(&Block) -> bool,
    is_kept: impl Fn(&Block) -> bool,
) -> Vec<Vec<usize>> {
    let edges = |block| match is_kept(block) {
        true => Vec::new(),
        false => Vec::clone(&block.successors),
    };
    let mut edges = Vec::from_iter(blocks.iter().map(edges));
    for header in (0..blocks.len()).filter(|&it| is_finite(&blocks[it])) {
        for latch in back_edges(blocks, header) {
            edges[latch].retain(|&to| to != header);
        }
    }
    edges
}

/// The lines before which a side effect is needed, each with its function. They are the start of each recursive
/// function, and one line in each cycle of blocks that has no side effect and may not end.
fn places<'a>(module: &'a str, report: &str) -> BTreeMap<usize, &'a str> {
    let (finite, recursive) = (finite_loops(report), References::of(module).recursive());
    let (lines, mut places) = (Vec::from_iter(module.lines()), BTreeMap::new());
    for (head, line) in lines.iter().enumerate() {
        let Some(function) = defined_function(line) else {
            continue;
        };
        let blocks = blocks(&lines, head);
        let code = |block: &Block| lines[block.lines.clone()].iter();
        // A function may get a pointer into its caller's stack. A struct that is passed by value is on the stack too.
        let has_stack = kernels(line).is_empty()
            || line.contains("byval")
            || (blocks.iter().flat_map(code)).any(|it| opcode(it) == Some("alloca"));
        let mut cuts = cut_cycles(&risky_edges(
            &blocks,
            |block| finite.contains(&(function, block.label)),
            |block| code(block).any(|it| has_side_effect(it, has_stack)),
        ));
        cuts.extend(recursive.contains(function).then_some(0));
        let after_phis = |cut: usize| {
            let mut all = blocks[cut].lines.clone();
            all.find(|&at| opcode(lines[at]) != Some("phi"))
        };
        let found = cuts.into_iter().filter_map(after_phis);
        places.extend(found.map(|at| (at, function)));
    }
    places
}

/// The lines of each kernel, and those of them that may repeat for ever without passing a barrier.
pub(super) fn waits(module: &str, report: &str) -> Vec<(Range<usize>, Vec<usize>)> {
    let (finite, lines) = (finite_loops(report), Vec::from_iter(module.lines()));
    let of_kernel = |head: usize| {
        let kernel = kernels(lines[head]).pop()?;
        let blocks = blocks(&lines, head);
        let edges = risky_edges(
            &blocks,
            |block| finite.contains(&(kernel, block.label)),
            |block| lines[block.lines.clone()].iter().any(|it| is_barrier(it)),
        );
        let repeats = |&block: &usize| {
            reachable(edges[block].clone(), |it| edges[it].clone()).contains(&block)
        };
        let repeating = (0..blocks.len()).filter(repeats);
        Some((
            head..blocks.last()?.lines.end,
            repeating.flat_map(|it| blocks[it].lines.clone()).collect(),
        ))
    };
    (0..lines.len()).filter_map(of_kernel).collect()
}

/// Adds the side effects. `analyse` stands for [`analyse()`].
///
/// The optimiser obscures some trip counts by unrolling, and leaves others unclear because it threads no jumps. So a
/// kernel that seems to need side effects is analysed again, in the module that `plain_form` returns for it.
pub(crate) fn keep(
    module: &str,
    analyse: impl Fn(&str) -> Result<String>,
    plain_form: impl FnOnce(&[&str]) -> Result<String>,
) -> Result<String> {
    let (mut needed, mut suspects) = (places(module, &analyse(module)?), kernels(module));
    suspects.retain(|kernel| needed.values().any(|it| it == kernel));
    if !suspects.is_empty() {
        let plain = plain_form(&suspects)?;
        let risky = BTreeSet::from_iter(places(&plain, &analyse(&plain)?).into_values());
        let references = References::of(&plain);
        for kernel in suspects {
            if !risky.contains(kernel) && references.called_during(kernel).is_disjoint(&risky) {
                needed.retain(|_, function| *function != kernel);
            }
        }
    }
    let side_effect = |at| needed.contains_key(&at).then_some(SIDE_EFFECT);
    Ok(insert_before(module, side_effect))
}

/// A branch whose targets cannot be read, so that the graph would lack its edges, or a recursive function that
/// does not begin with a side effect. Whether a loop needs one is known only to LLVM's analysis.
pub(crate) fn overlooked(module: &str) -> Option<&str> {
    let (mut recursive, kernels) = (References::of(module).recursive(), kernels(module));
    recursive.retain(|function| !kernels.contains(function));
    let is_overlooked = |&(function, line): &(&str, &str)| {
        recursive.remove(function) && line != SIDE_EFFECT
            || matches!(opcode(line), Some("br" | "switch")) && !line.contains("label %")
    };
    Some(instructions(module).find(is_overlooked)?.1)
}
