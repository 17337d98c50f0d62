//! Finds where gfx11 must wait for a cross-lane result, before a dual-issue pair can read it (LLVM PR 220348).
//!
//! A wait right after every DPP move would keep it from fusing with its user. But an instruction with DPP is never
//! half of a pair, so a chain of fused steps needs one wait at its end.

use std::collections::{BTreeMap, BTreeSet};

use super::ir::Operation::*;
use super::ir::{Function, Id, Instruction, Type, Use, Value};

/// A value, and the phi that it is on its way to if the wait belongs on that edge rather than after its definition.
pub type Wait = (Id, Option<Id>);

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
            waits.insert((id, None));
            continue;
        }
        for (user, ..) in &flow.uses[id] {
            match (user.result, &user.operation) {
                // On the edge, the paths that bring a settled value do not wait.
                (Some(phi), Phi(_)) if flow.may_reach_a_pair(phi) => {
                    _ = waits.insert((id, Some(phi)))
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
    /// Whether `id` is a DPP move whose one user either fuses with it, or has no dual-issue form.
    fn fuses_with_its_user(&self, id: Id) -> bool {
        let (Some(&(dpp, block)), &[(user, _, users_block)]) =
            (self.exchanges.get(&id), &self.uses[id][..])
        else {
            return false;
        };
        let is_word = matches!(user.ty, Type::Int(32) | Type::Float(32));
        if dpp.operation != Intrinsic(DPP) || block != users_block || !is_word {
            return false;
        }
        let is = |place: usize, bits| dpp.operands[place].value == Value::Bits(bits);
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

    /// Whether an instruction that could be half of a pair may read `id` before any wait. Phis are followed apart.
    fn may_reach_a_pair(&self, id: Id) -> bool {
        let is_moved_by = |other| {
            let exchange = self.exchanges.get(&other);
            exchange.is_some_and(|(it, _)| it.operands.iter().any(|it| it.local() == Some(id)))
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
