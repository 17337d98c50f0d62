//! Checks that the operands of each call keep the contract, and then gets its results from the scalar model.

use super::{Evaluator, Outcome, Undefined, known, require};
use crate::random::program::RowCall;
use gpuintrin_harness::Vendor;
use gpuintrin_model::{
    self as model, Amount, Call, Expected, Function, Lane, Role, Team, Type, lanes_of, low_bits,
    row,
};

/// The lanes of one wave that make a call. The library has different code for each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Participants {
    FullWave,
    LowestLanes,
    Holes,
    Groups,
}

impl Evaluator<'_> {
    /// The mask of those `threads` that are in this wave.
    pub(super) fn lanes(&self, threads: &[usize], wave: usize) -> u64 {
        let size = self.machine.wave_size as usize;
        let members = threads.iter().filter(|&thread| thread / size == wave);
        members.fold(0, |mask, thread| mask | 1 << (thread % size))
    }

    pub(super) fn wave_call(
        &mut self,
        call: Call,
        threads: &[usize],
        operands: &[Vec<Expected>],
    ) -> Outcome<Vec<Expected>> {
        let size = self.machine.wave_size as usize;
        let mut results = Vec::new();
        for wave in threads.chunk_by(|a, b| a / size == b / size) {
            let range = results.len()..results.len() + wave.len();
            let operands: Vec<_> = operands.iter().map(|all| &all[range.clone()]).collect();
            results.extend(self.call_in_one_wave(call, wave, &operands)?);
        }
        Ok(results)
    }

    fn call_in_one_wave(
        &mut self,
        call: Call,
        threads: &[usize],
        operands: &[&[Expected]],
    ) -> Outcome<Vec<Expected>> {
        let size = self.machine.wave_size as usize;
        let (masks, values, route) = match *operands {
            [masks, n, values, width] => (masks, values, Some((n, width))),
            [masks, values] => (masks, values, None),
            _ => (operands[0], operands[0], None),
        };
        use Function::{Broadcast, Shuffle};
        let moves = matches!(call.function, Shuffle(..) | Broadcast(_));
        let idle = Lane {
            role: Role::Skips,
            record: vec![0],
            ..Lane::default()
        };
        let (mut wave, mut open) = (vec![idle; size], 0);
        for (index, thread) in threads.iter().enumerate() {
            let lane = &mut wave[thread % size];
            lane.role = Role::Calls;
            lane.mask = known(masks[index])? & low_bits(size as u32);
            // A shuffle or a broadcast moves indices here. They show which value each result is, even an
            // unspecified one.
            let source = moves.then_some(index as u64);
            match source.or(operand(call, values[index])) {
                Some(bits) => lane.record[0] = bits,
                None => open |= 1 << (thread % size),
            }
            if let Some((n, width)) = route {
                (lane.n, lane.width) = (known(n[index])? as u32, known(width[index])? as u32);
                let is_valid = lane.width.is_power_of_two() && width[index] == width[0];
                require(is_valid, Undefined::Width)?;
            }
        }
        let participants = self.check_masks(call, &wave, threads[0] / size)?;
        if call.is_fold() {
            self.folds.push((participants, self.depth > 1));
        }

        let results = model::results(call, self.machine, &wave).swap_remove(0);
        let result = |thread: &usize| match results[thread % size] {
            Expected::Bits(source) if moves => values[source as usize],
            _ if wave[thread % size].mask & open != 0 => Expected::Unspecified,
            result => result,
        };
        Ok(threads.iter().map(result).collect())
    }

    fn check_masks(&self, call: Call, wave: &[Lane], number: usize) -> Outcome<Participants> {
        let callers = model::lanes_with(wave, Role::Calls);
        let waits = self.machine.vendor == Vendor::Nvidia && !call.takes_only_a_mask();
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
            _ if groups > 1 => Participants::Groups,
            count if count == self.machine.wave_size => Participants::FullWave,
            count if callers == low_bits(count) => Participants::LowestLanes,
            _ => Participants::Holes,
        })
    }

    /// Evaluates a tile's or a block's call, and returns this `word` of each thread's record afterwards.
    pub(super) fn collective_call(
        &self,
        call: Call,
        word: usize,
        threads: &[usize],
        operands: &[Vec<Expected>],
    ) -> Outcome<Vec<Expected>> {
        require(call.takes_any_values(), Undefined::Operator)?;
        if threads.is_empty() {
            return Ok(Vec::new());
        }
        let [record @ .., amounts, widths] = operands else {
            unreachable!("every call has an amount and a width")
        };
        let amount = agreed(amounts, Undefined::Amount)?;
        let fits = || amount < 1 << 10 && call.record(amount).len() <= record.len();
        let is_valid = match call.amount() {
            None | Some(Amount::Distance) => true,
            Some(Amount::Count) => fits(),
            Some(Amount::Size) => fits() && (1..=call.team.size_limit()).contains(&amount),
            Some(Amount::Thread) => (amount as usize) < self.program.threads,
        };
        require(is_valid, Undefined::Amount)?;

        let together = match call.team {
            Team::Tile => self.tile_size(threads, agreed(widths, Undefined::Width)?)?,
            _ => self.require_everyone(threads).map(|()| threads.len())?,
        };
        let lane = |thread: usize| {
            let words = record.iter().map(|word| operand(call, word[thread]));
            Some(Lane {
                n: amount,
                width: together as u32,
                record: words.collect::<Option<_>>()?,
                ..Lane::default()
            })
        };
        let team = |first| Option::<Vec<_>>::from_iter((first..first + together).map(lane));
        let results = |first| match team(first) {
            Some(lanes) => model::results(call, self.machine, &lanes).swap_remove(word),
            None => vec![Expected::Unspecified; together],
        };
        let firsts = (0..threads.len()).step_by(together);
        Ok(firsts.flat_map(results).collect())
    }

    pub(super) fn row_call(
        &self,
        call: RowCall,
        threads: &[usize],
        keys: &[Vec<Expected>],
    ) -> Outcome<Vec<Expected>> {
        if threads.is_empty() {
            return Ok(Vec::new());
        }
        let size = match call.width {
            Some(width) => self.tile_size(threads, width)?,
            None => self.require_everyone(threads).map(|()| threads.len())?,
        };
        let (capacity, (item, word)) = (size * keys.len(), call.result);
        require(
            call.k.max(call.length.unwrap_or(0)) as usize <= capacity,
            Undefined::Amount,
        )?;
        let word_at = |at: usize| self.program.inputs[at / 2] >> (at % 2 * 32) & low_bits(32);
        let mut results = Vec::new();
        for first in (0..threads.len()).step_by(size) {
            let own = match call.length {
                Some(length) => Ok(Vec::from_iter(
                    (threads[first] / size..).take(length as usize).map(word_at),
                )),
                None => keys
                    .iter()
                    .flat_map(|it| &it[first..first + size])
                    .map(|&it| known(it))
                    .collect(),
            };
            let items = row::loaded(call.ty, &own?, capacity, true);
            let ranked = call.ranking.results(call.ty, &items, size, call.k as usize);
            results.extend(ranked.chunks(keys.len()).map(|items| items[item][word]));
        }
        Ok(results)
    }

    fn tile_size(&self, threads: &[usize], width: u32) -> Outcome<usize> {
        require(width.is_power_of_two(), Undefined::Width)?;
        let wave_size = self.machine.wave_size as usize;
        let size = wave_size.min(width as usize);
        let together = wave_size.min(size.max(32));
        for group in threads.chunk_by(|a, b| a / together == b / together) {
            let alive = self.lanes(&self.alive, group[0] / wave_size);
            let first = group[0] % wave_size / together * together;
            let alive = (alive >> first & low_bits(together as u32)).count_ones();
            require(group.len() == alive as usize, Undefined::AbsentLane)?;
        }
        let mut tiles = threads.chunk_by(|a, b| a / size == b / size);
        require(tiles.all(|tile| tile.len() == size), Undefined::BrokenTile)?;
        Ok(size)
    }
}

/// The value that all threads pass. It fails with `otherwise` if they differ.
fn agreed(values: &[Expected], otherwise: Undefined) -> Outcome<u32> {
    require(values.iter().all(|value| *value == values[0]), otherwise)?;
    Ok(known(values[0])? as u32)
}

/// The bits of a call's operand, or `None` if the operand leaves the call's result unspecified.
fn operand(call: Call, value: Expected) -> Option<u64> {
    let bits = known(value).ok()?;
    let signals = |ty: Type| ty.is_nan(bits) && bits & ty.quiet_bit() == 0;
    (!(call.needs_quiet_nans() && call.value_type().is_some_and(signals))).then_some(bits)
}
