//! Hands a tile's or a block's call to the scalar model, once it is known to keep the contract.

use super::{Evaluator, Outcome, Undefined, known, require};
use crate::api::{Op, low_bits};
use crate::collective::{Amount, Collective, Team, model};
use crate::model::Expected;
use crate::tile::TileFunction;
use std::ops::Range;

impl Evaluator<'_> {
    /// This `word` of each thread's record after the call.
    pub(super) fn collective_call(
        &self,
        function: Collective,
        word: usize,
        threads: &[usize],
        operands: &[Vec<Expected>],
    ) -> Outcome<Vec<Expected>> {
        require(function.takes_any_values(), Undefined::Operator)?;
        if threads.is_empty() {
            return Ok(Vec::new());
        }
        let [record @ .., amounts, widths] = operands else {
            unreachable!("every call has an amount and a width")
        };
        let amount = agreed(amounts, Undefined::Amount)?;
        let fits = || amount < 1 << 10 && function.record(amount).len() <= record.len();
        let is_valid = match function.amount() {
            None => true,
            Some(Amount::Count) => fits(),
            Some(Amount::Size) => fits() && (1..=function.team().limit()).contains(&amount),
            Some(Amount::Thread) => (amount as usize) < self.program.threads,
        };
        require(is_valid, Undefined::Amount)?;

        let together = match function.team() {
            Team::Tile => self.tile_size(threads, agreed(widths, Undefined::Width)?)?,
            Team::Block => self.require_everyone(threads).map(|()| threads.len())?,
        };
        let results = |first: usize| match columns(function, record, first..first + together) {
            Some(columns) => model::results(function, amount, &columns).swap_remove(word),
            None => vec![Expected::Unspecified; together],
        };
        Ok((0..threads.len())
            .step_by(together)
            .flat_map(results)
            .collect())
    }

    fn tile_size(&self, threads: &[usize], width: u32) -> Outcome<usize> {
        require(width.is_power_of_two(), Undefined::Width)?;
        let wave_size = self.machine.wave_size as usize;
        let size = wave_size.min(width as usize);
        let together = wave_size.min(size.max(32));
        for run in threads.chunk_by(|a, b| a / together == b / together) {
            let alive = self.lanes(&self.alive, run[0] / wave_size);
            let first = run[0] % wave_size / together * together;
            let alive = (alive >> first & low_bits(together as u32)).count_ones();
            require(run.len() == alive as usize, Undefined::AbsentLane)?;
        }
        let mut tiles = threads.chunk_by(|a, b| a / size == b / size);
        require(tiles.all(|tile| tile.len() == size), Undefined::BrokenTile)?;
        Ok(size)
    }
}

/// The one number that all threads pass.
fn agreed(values: &[Expected], otherwise: Undefined) -> Outcome<u32> {
    require(values.iter().all(|value| *value == values[0]), otherwise)?;
    Ok(known(values[0])? as u32)
}

/// The bits that these threads bring, unless they leave the result open.
fn columns(
    function: Collective,
    record: &[Vec<Expected>],
    threads: Range<usize>,
) -> Option<Vec<Vec<u64>>> {
    let op = match function {
        // They compare as that does.
        Collective::Tile(TileFunction::ArgMin(ty) | TileFunction::ArgMax(ty)) if ty.is_float() => {
            Some(Op::MinNum)
        }
        _ => function.op(),
    };
    let bits = |&value: &_| super::calls::operand(op.zip(function.value_type()), value);
    let column = |word: &Vec<Expected>| word[threads.clone()].iter().map(bits).collect();
    record.iter().map(column).collect()
}
