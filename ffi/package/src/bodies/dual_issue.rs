//! Finds where gfx11 must wait for a cross-lane result, before a dual-issue pair can read it (LLVM PR 220348).
//!
//! A wait right after every DPP move would keep it from fusing with its user. But an instruction with DPP is never
//! half of a pair, so a chain of fused steps needs one wait at its end.

use std::collections::{BTreeMap, BTreeSet};

use super::ir::Operation::*;
use super::ir::{Function, Id, Instruction, Type, Use, Value};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    After(Id),
    /// On the way of a value to a phi, so that the paths that bring a settled value do not wait.
    OnEdge {
        value: Id,
        phi: Id,
    },
    /// Before a select of a DPP move, unless the select folds away and lets the move fuse.
    InSelect(Id),
}

pub fn waits(function: &Function) -> BTreeSet<Wait> {
    let exchanges = function
        .instructions()
        .filter(|it| source_place(it.0).is_some());
    let flow = Flow {
        exchanges: exchanges
            .filter_map(|it| Some((it.0.result?, it)))
            .collect(),
        uses: function.uses(),
    };
    let mut unsettled = Vec::from_iter(flow.exchanges.keys().copied());
    let (mut seen, mut waits) = (BTreeSet::new(), BTreeSet::new());
    while let Some(id) = unsettled.pop() {
        if !seen.insert(id) {
            continue;
        } else if flow.may_reach_a_pair(id) {
            waits.insert(Wait::After(id));
            continue;
        }
        let select = flow.fusing_select(id);
        waits.extend(select.map(Wait::InSelect));
        for (user, ..) in &flow.uses[select.unwrap_or(id)] {
            match (user.result, &user.operation) {
                (Some(phi), Phi(_)) if flow.may_reach_a_pair(phi) => {
                    _ = waits.insert(Wait::OnEdge { value: id, phi })
                }
                (Some(result), Phi(_)) => unsettled.push(result),
                (Some(result), _) if flow.fuses_with_its_user(id) => unsettled.push(result),
                _ => {}
            }
        }
    }
    waits
}

/// For a DPP or `permlane` instruction, the operand that it reads from another lane.
fn source_place(instruction: &Instruction) -> Option<usize> {
    match instruction.operation {
        Intrinsic(name) if name.starts_with("amdgcn.permlane64") => Some(0),
        Intrinsic(name) if name.starts_with("amdgcn.permlane") || name == DPP => Some(1),
        _ => None,
    }
}

const DPP: &str = "amdgcn.update.dpp.i32";

struct Flow<'f, 'a> {
    /// The DPP and `permlane` instructions with their blocks, by their results.
    exchanges: BTreeMap<Id, (&'f Instruction<'a>, Id)>,
    uses: Vec<Vec<Use<'f, 'a>>>,
}

impl Flow<'_, '_> {
    /// The one user of `id`, if `id` is a DPP move or the select of one, and both are in that move's block.
    fn only_user(&self, dpp: Id, id: Id) -> Option<&Instruction<'_>> {
        let &(dpp, block) = self.exchanges.get(&dpp)?;
        let &[(user, _, users_block)] = &self.uses[id][..] else {
            return None;
        };
        let is_word = matches!(user.ty, Type::Int(32) | Type::Float(32));
        (dpp.operation == Intrinsic(DPP) && block == users_block && is_word).then_some(user)
    }

    /// Whether `user` either fuses with the DPP move `id`, or has no dual-issue form.
    fn fuses(&self, id: Id, user: &Instruction) -> bool {
        let is =
            |place: usize, bits| self.exchanges[&id].0.operands[place].value == Value::Bits(bits);
        let writes_every_lane = is(3, 15) && is(4, 15) && is(5, 1);
        match user.operation {
            Binary("or" | "xor") | Intrinsic("umin.i32" | "umax.i32" | "smin.i32" | "smax.i32") => {
                true
            }
            Binary("fadd") => writes_every_lane,
            Binary("add") => writes_every_lane || is(0, 0),
            Binary("and") => writes_every_lane || is(0, u32::MAX.into()),
            _ => false,
        }
    }

    /// A scan in a tile narrower than a DPP row selects between the move `id` and the identity. This is that select,
    /// if the move would fuse without it.
    fn fusing_select(&self, id: Id) -> Option<Id> {
        let select = self.only_user(id, id).filter(|it| it.operation == Select)?;
        let user = self.only_user(id, select.result?)?;
        // If the select folds to its constant, the user must vanish too, or have no dual-issue form.
        let is_identity = match (&user.operation, select.operands[2].value) {
            (Binary("add"), constant) => constant == Value::Bits(0),
            (Binary("and"), constant) => constant == Value::Bits(u32::MAX.into()),
            (Binary("fadd"), _) => false,
            (_, constant) => matches!(constant, Value::Bits(_)),
        };
        select
            .result
            .filter(|_| is_identity && self.fuses(id, user))
    }

    fn fuses_with_its_user(&self, id: Id) -> bool {
        let user = self.only_user(id, id);
        user.is_some_and(|it| self.fuses(id, it)) || self.fusing_select(id).is_some()
    }

    /// Whether an instruction that could be half of a pair may read `id` before any wait. Phis are followed apart.
    fn may_reach_a_pair(&self, id: Id) -> bool {
        let is_moved_by = |other| {
            let exchanges = self.uses[id].iter().filter_map(|it| it.0.result);
            exchanges
                .filter(|it| self.exchanges.contains_key(it))
                .any(|it| it == other || self.fusing_select(it) == Some(other))
        };
        let is_safe = |&(user, place, _): &Use| {
            // Its other operand is this value from another lane. So it fuses, or else follows the wait for that.
            let is_next_step = user
                .operands
                .iter()
                .filter_map(|it| it.local())
                .any(is_moved_by);
            matches!(user.operation, Phi(_) | Compare(_))
                || source_place(user) == Some(place)
                || is_next_step
        };
        !self.fuses_with_its_user(id) && !self.uses[id].iter().all(is_safe)
    }
}
