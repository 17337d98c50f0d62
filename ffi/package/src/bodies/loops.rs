//! Orders a function's blocks so that each loop with an unrolling hint is one `for` statement, which can take a pragma.

use std::collections::{BTreeMap, BTreeSet};

use super::ir::{Function, Id, Unrolling};

/// Where a jump goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Block(Id),
    /// The end of the body of the loop that has this header.
    Repeat(Id),
}

#[derive(Clone, Copy)]
pub enum Place {
    /// The start of the loop that has this header.
    Loop(Id, Unrolling),
    At(Label),
}

pub struct Layout {
    pub places: Vec<Place>,
    /// The hint and the blocks of each such loop, by its header.
    loops: BTreeMap<Id, (Unrolling, BTreeSet<Id>)>,
}

impl Layout {
    pub fn of(function: &Function) -> Self {
        let mut predecessors = BTreeMap::<Id, Vec<Id>>::new();
        for block in &function.blocks {
            for successor in block.successors() {
                predecessors.entry(successor).or_default().push(block.id);
            }
        }
        let mut loops = BTreeMap::new();
        let latches = function.blocks.iter();
        for (latch, hint) in latches.filter_map(|it| Some((it, it.unrolling?))) {
            for header in latch.successors() {
                let (mut body, mut pending) = (BTreeSet::from([header]), vec![latch.id]);
                while let Some(id) = pending.pop() {
                    if body.insert(id) {
                        pending.extend(predecessors.get(&id).into_iter().flatten());
                    }
                }
                // Every way from the entry to a latch passes its header.
                if !body.contains(&function.blocks[0].id) {
                    let (_, all) = loops.entry(header).or_insert((hint, BTreeSet::new()));
                    all.extend(body);
                }
            }
        }
        let places = Vec::new();
        let mut layout = Self { places, loops };
        layout.place(Vec::from_iter(function.blocks.iter().map(|it| it.id)));
        layout
    }

    fn place(&mut self, blocks: Vec<Id>) {
        let headers = Vec::from_iter(blocks.iter().filter(|id| self.loops.contains_key(id)));
        for &id in &blocks {
            if (headers.iter()).any(|&&it| it != id && self.loops[&it].1.contains(&id)) {
                continue;
            }
            let Some((hint, body)) = self.loops.get(&id) else {
                self.places.push(Place::At(Label::Block(id)));
                continue;
            };
            let rest = blocks.iter().filter(|&&it| it != id && body.contains(&it));
            let rest = rest.copied().collect();
            (self.places).extend([Place::Loop(id, *hint), Place::At(Label::Block(id))]);
            self.place(rest);
            self.places.push(Place::At(Label::Repeat(id)));
        }
    }

    pub fn label(&self, from: Id, to: Id) -> Label {
        match self.loops.get(&to) {
            Some((_, body)) if body.contains(&from) => Label::Repeat(to),
            _ => Label::Block(to),
        }
    }
}

impl Place {
    /// The label that leads here. That of a header stands before its loop.
    pub fn label(self) -> Label {
        match self {
            Self::Loop(header, _) => Label::Block(header),
            Self::At(label) => label,
        }
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Block(id) => write!(f, "__{id}"),
            Self::Repeat(id) => write!(f, "__{id}_again"),
        }
    }
}
