//! Sweeps of tile calls. Functions, widths and consumers make too many cases for the builds to cover,
//! so the functions and widths come in turn, and the consumers are drawn.

use super::consumer::Consumer;
use super::kernel::{Flow, Sweep};
use super::producer::Producer;
use super::{SITES_IN_A_KERNEL, Share, site};
use crate::model::{Lane, Role};
use crate::suite::plan::in_turn;
use crate::suite::probe::MaskSource;
use crate::tile::{TileFunction, WIDTHS, cases};
use crate::values::pick;
use fastrand::Rng;

pub fn sweeps(share: Share, turn: usize) -> Vec<Sweep> {
    use Flow::*;
    let rng = &mut Rng::with_seed(turn as u64);
    let functions = TileFunction::all();
    let sites_in = |flow| if flow == Next { SITES_IN_A_KERNEL } else { 1 };
    let mut flows = vec![Next; share.tiles_into_instructions];
    flows.extend(
        (turn..turn + share.tiles_into_control_flow)
            .map(|number| in_turn(number, &[Branch, Loop, InvariantLoop, Branch, LoggedLoop])),
    );

    let mut number = turn * flows.iter().copied().map(sites_in).sum::<usize>();
    let sweep = |(flow, place): (Flow, usize)| {
        // A tile of one lane moves nothing.
        let width = in_turn(place, &WIDTHS[1..7]);
        let sites = (0..sites_in(flow)).map(|_| {
            number += 1;
            // A stride that shares no factor with their count mixes the kinds in each kernel.
            let producer = Producer::Tile(in_turn(7 * number, &functions), width);
            site(rng.usize(..1000), producer, consumer(rng, flow, producer))
        });
        Sweep {
            flow,
            mask: MaskSource::AllOnes,
            sites: sites.collect(),
        }
    };
    flows.into_iter().zip(turn..).map(sweep).collect()
}

fn consumer(rng: &mut Rng, flow: Flow, producer: Producer) -> Consumer {
    let ty = producer.result_type();
    if flow != Flow::Next {
        return pick(rng, &[Consumer::store(ty), Consumer::add(ty)]);
    }
    let mut all = Consumer::all(ty, None);
    if rng.bool() {
        all.retain(Consumer::has_rev_opcode);
    }
    pick(rng, &all)
}

/// Every thread's role in each of `count` rounds, for two blocks of a full wave and a last one. In
/// the second block, tiles return early. The rest of a wave must call together, so it leaves a loop
/// together.
pub fn rounds(rng: &mut Rng, waves: [u32; 2], size: u32, count: usize) -> Vec<Vec<Lane>> {
    let mut rounds = vec![Vec::new(); count];
    for has_holes in [false, true] {
        for launched in waves {
            let staying = match has_holes {
                true => cases::staying(rng, launched, size),
                false => vec![true; launched as usize],
            };
            let calls = rng.usize(usize::from(!has_holes)..count.max(2));
            for (round, lanes) in rounds.iter_mut().enumerate() {
                lanes.extend(staying.iter().map(|&stays| Lane {
                    role: match stays {
                        true if round < calls || count == 1 => Role::Calls,
                        true => Role::Skips,
                        false => Role::Exits,
                    },
                    mask: 0,
                    value: 0,
                    n: rng.u32(..),
                    width: size,
                }));
            }
        }
    }
    rounds
}
