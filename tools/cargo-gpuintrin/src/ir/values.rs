//! The definitions and uses of a function's values.

use std::collections::HashMap;
use std::ops::Range;

use super::blocks::{Block, blocks};
use super::references::names;
use super::{defined_function, opcode, reachable};

pub(super) struct Function<'a> {
    /// The whole module's.
    pub lines: &'a [&'a str],
    pub blocks: Vec<Block<'a>>,
    /// The line of each instruction's result. An argument has none.
    pub definitions: HashMap<&'a str, usize>,
    uses: HashMap<&'a str, Vec<usize>>,
}

pub(super) fn functions<'a>(lines: &'a [&'a str]) -> impl Iterator<Item = Function<'a>> {
    let heads = (0..lines.len()).filter(|&at| defined_function(lines[at]).is_some());
    heads.map(|head| {
        let mut function = Function {
            lines,
            blocks: blocks(lines, head),
            definitions: HashMap::new(),
            uses: HashMap::new(),
        };
        for at in function.blocks.iter().flat_map(|it| it.lines.clone()) {
            (function.definitions).extend(result(lines[at]).map(|it| (it, at)));
            for operand in operands(lines[at]) {
                function.uses.entry(operand).or_default().push(at);
            }
        }
        function
    })
}

/// The name, with its `%`, of what the instruction on `line` gives.
pub(super) fn result(line: &str) -> Option<&str> {
    let first = line.starts_with("  %").then(|| names(line, '%').next())??;
    Some(&line[first])
}

/// Where `line` names a local value or a label, other than its own result.
pub(super) fn operand_spans(line: &str) -> impl Iterator<Item = Range<usize>> {
    names(line, '%').skip(line.starts_with("  %").into())
}

pub(super) fn operands(line: &str) -> impl Iterator<Item = &str> {
    operand_spans(line).map(|span| &line[span])
}

impl<'a> Function<'a> {
    pub fn definition(&self, value: &str) -> Option<&'a str> {
        Some(self.lines[*self.definitions.get(value)?])
    }

    pub fn is_made_by(&self, value: &str, opcodes: &[&str]) -> bool {
        let name = self.definition(value).and_then(opcode);
        name.is_some_and(|it| opcodes.contains(&it))
    }

    /// A line is listed once for each time that it names `value`.
    pub fn uses(&self, value: &str) -> &[usize] {
        self.uses.get(value).map_or(&[], |it| it)
    }

    pub fn block_of(&self, line: usize) -> usize {
        self.blocks.partition_point(|it| it.lines.end <= line)
    }

    /// Whether `block` is in a loop in which `value` does not change.
    pub fn repeats_with_the_same(&self, block: usize, value: &str) -> bool {
        let defining = self.definitions.get(value).map(|&at| self.block_of(at));
        let onwards = |from: usize| {
            let successors = self.blocks[from].successors.iter().copied();
            successors.filter(move |&to| Some(to) != defining)
        };
        reachable(onwards(block), onwards).contains(&block)
    }
}
