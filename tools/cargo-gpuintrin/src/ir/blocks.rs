//! The control-flow graph of a function.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::{pattern, reachable};

pub(super) struct Block<'a> {
    /// The label is empty if the entry block has none.
    pub label: &'a str,
    /// Indices of blocks.
    pub successors: Vec<usize>,
    /// Its instructions, as indices of the module's lines.
    pub lines: Range<usize>,
}

/// The blocks of the function whose first line is `lines[head]`. The entry block comes first.
pub(super) fn blocks<'a>(lines: &[&'a str], head: usize) -> Vec<Block<'a>> {
    let start = |label, at: usize| Block {
        label,
        successors: Vec::new(),
        lines: at + 1..at + 1,
    };
    let mut blocks = vec![start("", head)];
    for (at, line) in (head + 1..).zip(lines[head + 1..].iter().take_while(|&&it| it != "}")) {
        if line.starts_with("  ") {
            blocks.last_mut().expect("there is a first").lines.end = at + 1;
        } else if let Some(label) = label(line) {
            blocks.pop_if(|it| it.lines.is_empty());
            blocks.push(start(label, at));
        }
    }
    let target = pattern(r#"label %("[^"]*"|[-\w$.]+)"#);
    let indices = HashMap::<_, _>::from_iter(blocks.iter().map(|it| it.label).zip(0..));
    for block in &mut blocks {
        let branches = lines[block.lines.clone()].iter();
        let branches = branches.filter(|line| line.contains("label %"));
        let targets = branches.flat_map(|line| target.captures_iter(line));
        block.successors = Vec::from_iter(targets.filter_map(|it| indices.get(&it[1]).copied()));
    }
    blocks
}

fn label(line: &str) -> Option<&str> {
    let end = match line.as_bytes().first()? {
        b';' => return None,
        b'"' => line.find("\":")? + 1,
        _ => line.find(':')?,
    };
    Some(&line[..end])
}

/// The latches of a loop: the blocks that branch to `header`, and that `header` dominates.
pub(super) fn back_edges(blocks: &[Block], header: usize) -> Vec<usize> {
    let outside = reachable((header != 0).then_some(0), |from| {
        let successors = blocks[from].successors.iter().copied();
        successors.filter(|&to| to != header)
    });
    let is_latch = |from: &usize| blocks[*from].successors.contains(&header);
    let latches = (0..blocks.len()).filter(is_latch);
    latches.filter(|from| !outside.contains(from)).collect()
}

/// A set of blocks that includes at least one block of each cycle of the graph.
pub(super) fn cut_cycles(successors: &[Vec<usize>]) -> BTreeSet<usize> {
    let (mut cuts, mut is_on_path) = (BTreeSet::new(), vec![false; successors.len()]);
    let mut unexplored = Vec::from_iter(successors.iter().map(|it| Some(it.iter())));
    for start in 0..successors.len() {
        let mut path = Vec::from_iter(unexplored[start].take().map(|edges| (start, edges)));
        while let Some((block, edges)) = path.last_mut() {
            is_on_path[*block] = true;
            match edges.next() {
                Some(&to) if is_on_path[to] => _ = cuts.insert(to),
                Some(&to) => path.extend(unexplored[to].take().map(|edges| (to, edges))),
                None => {
                    is_on_path[*block] = false;
                    path.pop();
                }
            }
        }
    }
    cuts
}
