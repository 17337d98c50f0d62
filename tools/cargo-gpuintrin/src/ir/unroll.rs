//! Turns the calls that `gpuintrin::unroll` leaves in loops into LLVM's hints.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::blocks::{Block, back_edges, blocks};
use super::{defined_function, edit_lines, opcode, pattern};

const MARK: &str = "gpuintrin.unroll(";

/// The number of the first new metadata node, which is above that of any existing one.
const FIRST_HINT: usize = 1 << 30;

/// The line of each branch back to the header of the loop whose first call is in the block `start`.
fn latches(blocks: &[Block], start: usize) -> Vec<usize> {
    let leads_to = |from: usize, to: usize| blocks[from].successors.contains(&to);
    let before = |to| Vec::from_iter((0..blocks.len()).filter(|&from| leads_to(from, to)));
    let mut header = start;
    while let [only] = before(header)[..]
        && blocks[only].successors.len() == 1
        && only != start
    {
        header = only;
    }
    let back = back_edges(blocks, header).into_iter();
    back.map(|latch| blocks[latch].lines.end - 1).collect()
}

/// For the line of each latch that needs a hint, the number of its loop's metadata and the unroll factor. A
/// function that makes the call outside a loop, as an iterator's `next` does, counts as that call itself.
fn factors(module: &str) -> Result<BTreeMap<usize, (usize, u32)>> {
    let lines = Vec::from_iter(module.lines());
    // Each such function has `unroll` or `Unroll` in its mangled name.
    let is_candidate =
        |&at: &usize| lines[at].contains("nroll") && opcode(lines[at]) == Some("call");
    let calls = Vec::from_iter((0..lines.len()).filter(is_candidate));
    let (mut callees, mut next, mut factors) = (vec![(MARK, None)], 0, BTreeMap::new());
    while let Some(&(callee, factor)) = callees.get(next) {
        for &call in calls.iter().filter(|&&at| lines[at].contains(callee)) {
            let factor = factor.map_or_else(|| argument(lines[call]), Ok)?;
            let function = |at: usize| Some((at, defined_function(lines[at])?));
            let head = (0..call).rev().find_map(function);
            let (head, name) = head.context("a call has no function")?;
            let blocks = blocks(&lines, head);
            let latches = latches(&blocks, blocks.partition_point(|it| it.lines.end <= call));
            if latches.is_empty() && callees.iter().all(|it| it.0 != name) {
                callees.push((name, Some(factor)));
            }
            let number = FIRST_HINT + latches.first().unwrap_or(&0);
            factors.extend(latches.into_iter().map(|latch| (latch, (number, factor))));
        }
        next += 1;
    }
    Ok(factors)
}

pub fn hint(module: &str) -> Result<String> {
    let (factors, mut numbers) = (factors(module)?, 0..);
    let mut edited = edit_lines(module, |line| {
        let (number, _) = factors.get(&numbers.next()?)?;
        Some(format!("{line}, !llvm.loop !{number}"))
    });
    for (number, factor) in BTreeMap::from_iter(factors.into_values()) {
        let wish = match factor {
            0 => r#"enable""#.into(),
            1 => r#"disable""#.into(),
            _ => format!(r#"count", i32 {factor}"#),
        };
        edited +=
            &format!("!{number} = distinct !{{!{number}, !{{!\"llvm.loop.unroll.{wish}}}}}\n");
    }
    Ok(edited)
}

pub fn latch_without_hint(module: &str) -> Option<&str> {
    let (factors, mut lines) = (factors(module).ok()?, module.lines().enumerate());
    let found = lines.find(|(at, line)| factors.contains_key(at) && !line.contains("!llvm.loop"));
    Some(found?.1)
}

fn argument(call: &str) -> Result<u32> {
    let found = pattern(r"\(i32 (?:noundef )?(\d+)\)").captures(call);
    let number = found.and_then(|found| found[1].parse().ok());
    number.with_context(|| format!("the pass `hint-unrolling` cannot handle `{}`", call.trim()))
}
