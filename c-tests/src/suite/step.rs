//! One call in a tile's or a block's kernel, stamped from `kernels/step.h`: its C, input and check.

use super::plan::in_turn;
use super::probe::ValueSource;
use super::{Module, block, same, tiles};
use crate::api::Type;
use crate::collective::{Amount, COUNTS, Collective, Operator, Team, Total, cases, model};
use crate::tile::TileFunction;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;

/// What [`statement`] needs before it.
pub const HEADER: &str = include_str!("../../kernels/collective.h");
/// What the results hold where nothing was stored.
pub const UNTOUCHED: u64 = 0xBAD;

/// Where a width or an amount comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Constant(u32),
    /// The compiler knows only that all lanes agree.
    Uniform,
    /// Each lane loads it, so the compiler cannot tell that they agree.
    Memory,
}

/// C that calls `function` on the record `u64 w[words]`, with the amount `u32 n`.
pub fn statement(function: Collective, words: usize, width: &str) -> String {
    use Collective::*;
    let last = words - 1;
    let ending = match (function.team(), function.total()) {
        (Team::Tile, _) => format!(", {width}"),
        (_, None) => String::new(),
        (_, Some(Total::Given)) => format!(", &x[{last}]"),
        (_, Some(Total::Null)) => ", 0".into(),
        (_, Some(Total::WhereOdd)) => format!(", w[{last}] % 2 ? &x[{last}] : 0"),
    };
    let call = |arguments: &str| format!("__gpu_{}({arguments}{ending})", function.name());
    match function {
        Tile(function @ TileFunction::SortByKey(_)) => {
            let call = tiles::call(function, "w[0]", width);
            format!("u32 payload = w[1]; w[0] = {call}; w[1] = payload")
        }
        Tile(function) => format!("w[0] = {}", tiles::call(function, "w[0]", width)),
        Block(function) => format!("w[0] = {}", block::call(function, "w[0]")),
        Batch(.., ty) | ScanItems(_, ty) | ExclusiveItems(ty, _) => {
            format!("TYPED({ty}, {})", call("x, n"))
        }
        Scan(_, ty) | ExclusiveSum(ty, _) => format!("TYPED({ty}, x[0] = {})", call("x[0]")),
        Broadcast(ty) => format!("TYPED({ty}, x[0] = {})", call("x[0], n")),
        With(.., operator) => match operator {
            Operator::Dihedral(size) => call(&format!("w, {size}, dihedral_{size}, 0")),
            Operator::AnySize => call("(char *)w + 1, n, any_size, &n"),
            Operator::OutOfLine => call("(char *)w + 1, n, out_of_line, &n"),
            Operator::Runs => call("w, sizeof(struct Run), runs, &w[1]"),
            Operator::Best => format!("AS_BEST({})", call("&x, sizeof x, best, 0")),
            Operator::FloatSum => format!("TYPED(f32, {})", call("x, sizeof x, float_sum, 0")),
            Operator::Lopsided => call("w, 16, lopsided, 0"),
        },
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub function: Collective,
    pub amount: Source,
    /// Where the record's first word comes from.
    pub value: ValueSource,
}

impl Step {
    pub fn new(function: Collective, amount: Source) -> Self {
        Self {
            function,
            amount,
            value: ValueSource::Memory,
        }
    }

    /// Takes the amounts in turn that suit a block of at least `threads`.
    pub fn in_turn(function: Collective, number: usize, threads: u32) -> Self {
        use Source::*;
        let amounts = match function.amount() {
            None => vec![Constant(0)],
            Some(Amount::Count) => [&COUNTS.map(Constant)[..], &[Uniform, Memory]].concat(),
            Some(Amount::Size) => vec![Uniform, Memory, Constant(7)],
            Some(Amount::Thread) => vec![Uniform, Constant(threads - 1), Memory],
        };
        Self::new(function, in_turn(number, &amounts))
    }

    fn record(self) -> Vec<Type> {
        self.function.record(match self.amount {
            Source::Constant(amount) => amount,
            _ => cases::most(self.function),
        })
    }

    pub fn add_headers(module: &mut Module) {
        module.add_source(HEADER);
        module.add_source(include_str!("../../kernels/step.h"));
    }

    /// How the name of a kernel with these steps ends: see [`super::may_make_calls`].
    pub fn name_ending(steps: &[Self]) -> &'static str {
        let calls =
            |step: &Self| matches!(step.function, Collective::With(.., Operator::OutOfLine));
        match steps.iter().any(calls) {
            true => super::CALLING,
            false => "",
        }
    }

    pub fn text(self, width: &str) -> String {
        let amount = match self.amount {
            Source::Constant(amount) => amount.to_string(),
            Source::Uniform => "NEXT_LAYER(0)".into(),
            Source::Memory => "NEXT_LAYER(thread)".into(),
        };
        let value = match self.value {
            ValueSource::Memory => String::new(),
            ValueSource::Uniform => "w[0] = values[first]; ".into(),
            ValueSource::Constant(bits) => format!("w[0] = {bits:#x}u; "),
        };
        let words = self.record().len();
        let statement = statement(self.function, words, width);
        format!("STEP({words}, {amount}, {value}{statement})")
    }

    /// Input for `blocks`, each of which lists its threads' places in a layer of `slots`. A block
    /// calls as one, unless there is a `tile` size.
    pub fn draw(
        self,
        rng: &mut Rng,
        blocks: &[Vec<usize>],
        slots: usize,
        tile: Option<usize>,
    ) -> Call {
        let fewest = blocks.iter().map(Vec::len).fold(slots, usize::min);
        let amount = match self.amount {
            Source::Constant(amount) => amount,
            _ => cases::amount(rng, self.function, fewest as u32),
        };
        let record = self.record();
        let mut layers = vec![vec![0; slots]; record.len()];
        for block in blocks {
            let sizes = [block.len(), tile.unwrap_or(block.len())];
            let mut columns = cases::records(rng, (self.function, amount), &record, sizes);
            match (self.value, columns[0][0]) {
                (ValueSource::Memory, _) => {}
                (ValueSource::Uniform, bits) | (ValueSource::Constant(bits), _) => {
                    columns[0].fill(bits)
                }
            }
            for (layer, column) in layers.iter_mut().zip(columns) {
                (block.iter().zip(column)).for_each(|(&slot, word)| layer[slot] = word);
            }
        }
        Call {
            step: self,
            amount,
            layers,
        }
    }
}

/// What all threads of a launch bring to one call.
pub struct Call {
    pub step: Step,
    amount: u32,
    layers: Vec<Vec<u64>>,
}

impl Call {
    /// Gives every float this value.
    pub fn fill_floats(&mut self, value: f64) {
        let layers = self.layers.iter_mut().zip(self.step.record());
        for (layer, ty) in layers.filter(|(_, ty)| ty.is_float()) {
            layer.fill(ty.encode(value));
        }
    }

    fn amount_slots(&self) -> usize {
        match self.step.amount {
            Source::Constant(_) => 0,
            _ => self.layers[0].len(),
        }
    }

    /// The buffer `values` of a kernel that makes these calls.
    pub fn input(calls: &[Self]) -> Vec<u64> {
        let mut input = Vec::new();
        for call in calls {
            input.resize(input.len() + call.amount_slots(), call.amount.into());
            call.layers.iter().for_each(|layer| input.extend(layer));
        }
        input
    }

    /// Each call with its layers of the buffer `results`.
    pub fn with_results<'a>(
        calls: &'a [Self],
        mut results: &'a [u64],
    ) -> impl Iterator<Item = (&'a Self, Vec<&'a [u64]>)> {
        calls.iter().map(move |call| {
            let (slots, own) = (call.layers[0].len(), &results[call.amount_slots()..]);
            let (own, rest) = own.split_at(slots * call.layers.len());
            results = rest;
            (call, own.chunks(slots).collect())
        })
    }

    /// Checks the results of one tile or block, whose threads have these `slots`.
    pub fn compare(&self, slots: &[usize], results: &[&[u64]]) -> Result<()> {
        let (function, amount) = (self.step.function, self.amount);
        let column = |layer: &[u64]| Vec::from_iter(slots.iter().map(|&slot| layer[slot]));
        let columns = Vec::from_iter(self.layers.iter().map(|layer| column(layer)));
        for (word, expected) in model::results(function, amount, &columns)
            .iter()
            .enumerate()
        {
            for (place, (expected, got)) in expected.iter().zip(column(results[word])).enumerate() {
                ensure!(
                    expected.allows(got),
                    "with the amount {amount}, word {word} at position {place} is {got:#x}, \
                     expected {expected}\n  that word was {:x?}",
                    &columns[word][..slots.len().min(64)]
                );
            }
        }
        // The model allows a float total some error, but not one for each thread.
        if let Some(total) = function.total() {
            let last = columns.len() - 1;
            let words = columns[last].iter().zip(column(results[last]));
            let asked = words.filter(|&(&before, _)| total.is_asked_with(before));
            let totals = Vec::from_iter(asked.map(|(_, got)| got));
            let first = Vec::from_iter(totals.iter().map(|_| totals[0]));
            same(&totals, &first).context("the threads' totals differ")?;
        }
        Ok(())
    }
}
