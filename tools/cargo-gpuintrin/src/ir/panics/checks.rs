//! Finds the branches to panics, and merges those that an unrolled loop has made of one.

use std::collections::HashMap;

use super::report::REPORT;
use crate::ir::blocks::{Block, blocks};
use crate::ir::{defined_function, opcode, pattern};

/// A branch to a panic at `site`, unless `condition` is `passes_on`. It then goes to the block `next`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Check<'a> {
    pub condition: &'a str,
    pub passes_on: bool,
    pub site: &'a str,
    pub next: usize,
}

/// The check that ends each block, if one does.
pub(super) fn checks<'a>(lines: &[&'a str], blocks: &[Block]) -> Vec<Option<Check<'a>>> {
    let site = |block: usize| {
        let (_, call) = lines[blocks[block].lines.start].split_once(REPORT)?;
        call.strip_prefix("(i32 ")?.split(')').next()
    };
    let check = |block: &Block| {
        let (condition, _) = lines[block.lines.end - 1]
            .strip_prefix("  br i1 ")?
            .split_once(", label ")?;
        let [taken, other] = block.successors[..] else {
            return None;
        };
        let (passes_on, site, next) = match (site(taken), site(other)) {
            (Some(site), None) => (false, site, other),
            (None, Some(site)) => (true, site, taken),
            _ => return None,
        };
        Some(Check {
            condition,
            passes_on,
            site,
            next,
        })
    };
    blocks.iter().map(check).collect()
}

/// Where checks in a row have one site and compare one value with constants, as those of `slice[0]` to `slice[48]` do,
/// makes the first do the work of all. LLVM can then fold them into one comparison. The thread panics at the same place
/// as before, only without its accesses in between, which nobody could read after a trap.
pub(crate) fn merge(module: &str) -> String {
    let original = Vec::from_iter(module.lines());
    let mut lines = Vec::from_iter(original.iter().map(|&it| it.to_owned()));
    let with_constant = pattern(r"^  (%\S+) = icmp (?:samesign )?(\w+ i\d+ (%\S+), -?\d+)(?:,|$)");
    for head in (0..lines.len()).filter(|&at| defined_function(original[at]).is_some()) {
        let blocks = blocks(&original, head);
        let (checks, code) = (checks(&original, &blocks), |block: &Block| {
            original[block.lines.clone()].iter()
        });
        let comparisons = blocks
            .iter()
            .flat_map(code)
            .filter(|it| opcode(it) == Some("icmp"));
        let comparisons = comparisons.filter_map(|line| {
            let (_, [name, comparison, value]) = with_constant.captures(line)?.extract();
            Some((name, (comparison, value)))
        });
        let comparisons = HashMap::<_, _>::from_iter(comparisons);
        let compared =
            |block: usize| checks[block].and_then(|it| Some((it, *comparisons.get(it.condition)?)));
        // A call might print, or never return.
        let is_quiet = |line: &&str| opcode(line) != Some("call") || line.contains("@llvm.");
        let follows = |block: usize| {
            let ((check, (_, value)), next) = (compared(block)?, checks[block]?.next);
            let (later, (_, later_value)) = compared(next)?;
            let is_only_way = blocks
                .iter()
                .filter(|it| it.successors.contains(&next))
                .count()
                == 1;
            let is_alike = (later.site, later_value) == (check.site, value);
            (is_only_way && is_alike && code(&blocks[next]).all(is_quiet)).then_some(next)
        };
        let followers = Vec::from_iter((0..blocks.len()).map(follows));
        for first in (0..blocks.len())
            .filter(|&it| followers[it].is_some() && !followers.contains(&Some(it)))
        {
            let (mut tests, mut all_pass) = (String::new(), "true".to_owned());
            for block in std::iter::successors(Some(first), |&it| followers[it]) {
                let (check, (comparison, _)) = compared(block).expect("it ends in such a check");
                let at = blocks[block].lines.end - 1;
                tests += &format!(
                    "  %merged.{at} = icmp {comparison}\n  %passes.merged.{at} = icmp eq i1 %merged.{at}, {}\n  \
                     %all.merged.{at} = and i1 {all_pass}, %passes.merged.{at}\n",
                    check.passes_on
                );
                all_pass = format!("%all.merged.{at}");
                lines[at] = format!("  br label %{}", blocks[check.next].label);
            }
            let [next, panic] = match (
                checks[first].is_some_and(|it| it.passes_on),
                &blocks[first].successors,
            ) {
                (true, ways) => [ways[0], ways[1]],
                (false, ways) => [ways[1], ways[0]],
            };
            let [next, panic] = [next, panic].map(|it| blocks[it].label);
            lines[blocks[first].lines.end - 1] =
                format!("{tests}  br i1 {all_pass}, label %{next}, label %{panic}");
        }
    }
    lines.join("\n") + "\n"
}
