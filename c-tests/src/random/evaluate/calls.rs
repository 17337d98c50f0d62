//! Hands each call to the scalar model, once its operands are known to keep the contract.

use super::{Evaluator, Outcome, Undefined, known, require};
use crate::api::{Function, Op, Type, lanes_of, low_bits};
use crate::model::{self, Expected, Lane, Role, Vendor};

/// Who makes a call in one wave. The library has other code for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Callers {
    FullWave,
    LowestLanes,
    Holes,
    Groups,
}

impl Evaluator<'_> {
    /// Those of `threads` that are in this wave, as a mask.
    pub(super) fn lanes(&self, threads: &[usize], wave: usize) -> u64 {
        let size = self.machine.wave_size as usize;
        let members = threads.iter().filter(|&thread| thread / size == wave);
        members.fold(0, |mask, thread| mask | 1 << (thread % size))
    }

    pub(super) fn wave_call(
        &mut self,
        function: Function,
        threads: &[usize],
        operands: &[Vec<Expected>],
    ) -> Outcome<Vec<Expected>> {
        let size = self.machine.wave_size as usize;
        let mut results = Vec::new();
        for wave in threads.chunk_by(|a, b| a / size == b / size) {
            let range = results.len()..results.len() + wave.len();
            let operands: Vec<_> = operands.iter().map(|all| &all[range.clone()]).collect();
            results.extend(self.call_in_one_wave(function, wave, &operands)?);
        }
        Ok(results)
    }

    fn call_in_one_wave(
        &mut self,
        function: Function,
        threads: &[usize],
        operands: &[&[Expected]],
    ) -> Outcome<Vec<Expected>> {
        let size = self.machine.wave_size as usize;
        let (masks, values, route) = match *operands {
            [masks, n, values, width] => (masks, values, Some((n, width))),
            [masks, values] => (masks, values, None),
            _ => (operands[0], operands[0], None),
        };
        let moves = matches!(function, Function::Shuffle(..) | Function::ReadFirst(_));
        let folds = match function {
            Function::Fold(_, op, ty) => Some((op, ty)),
            _ => None,
        };
        let idle = Lane {
            role: Role::Skips,
            mask: 0,
            value: 0,
            n: 0,
            width: 1,
        };
        let (mut wave, mut open) = (vec![idle; size], 0);
        for (index, thread) in threads.iter().enumerate() {
            let lane = &mut wave[thread % size];
            lane.role = Role::Calls;
            lane.mask = known(masks[index])? & low_bits(size as u32);
            // Moving indices shows where each result comes from, so values of any kind can follow.
            match moves
                .then_some(index as u64)
                .or(operand(folds, values[index]))
            {
                Some(bits) => lane.value = bits,
                None => open |= 1 << (thread % size),
            }
            if let Some((n, width)) = route {
                (lane.n, lane.width) = (known(n[index])? as u32, known(width[index])? as u32);
                let is_valid = lane.width.is_power_of_two() && width[index] == width[0];
                require(is_valid, Undefined::Width)?;
            }
        }
        let callers = self.check_masks(function, &wave, threads[0] / size)?;
        self.folds.extend(folds.map(|_| (callers, self.depth > 1)));

        let results = model::wave_results(function, self.machine, &wave);
        let result = |thread: &usize| match results[thread % size] {
            Expected::Bits(source) if moves => values[source as usize],
            _ if wave[thread % size].mask & open != 0 => Expected::Unspecified,
            result => result,
        };
        Ok(threads.iter().map(result).collect())
    }

    fn check_masks(&self, function: Function, wave: &[Lane], number: usize) -> Outcome<Callers> {
        use Function::*;
        let callers = model::lanes_with(wave, Role::Calls);
        let waits = self.machine.vendor == Vendor::Nvidia
            && !matches!(function, FirstLaneId | IsFirstInLane | LaneRank | LaneIn);
        let elsewhere = self.lanes(&self.alive, number) & !callers;
        let (mut pending, mut groups) = (callers, 0);
        while pending != 0 {
            let id = pending.trailing_zeros() as usize;
            let mask = wave[id].mask;
            let agree = lanes_of(mask & callers).all(|other| wave[other].mask == mask);
            require(mask >> id & 1 == 1 && agree, Undefined::Mask)?;
            require(!waits || mask & elsewhere == 0, Undefined::AbsentLane)?;
            (pending, groups) = (pending & !mask, groups + 1);
        }
        Ok(match callers.count_ones() {
            _ if groups > 1 => Callers::Groups,
            count if count == self.machine.wave_size => Callers::FullWave,
            count if callers == low_bits(count) => Callers::LowestLanes,
            _ => Callers::Holes,
        })
    }
}

/// The bits that a collective works on, unless they leave its result open.
pub(super) fn operand(folds: Option<(Op, Type)>, value: Expected) -> Option<u64> {
    let signals = |ty: Type, bits| ty.decode(bits).is_nan() && bits & ty.quiet_bit() == 0;
    match (folds, known(value).ok()?) {
        (Some((Op::MinNum | Op::MaxNum, ty)), bits) if signals(ty, bits) => None,
        (_, bits) => Some(bits),
    }
}
