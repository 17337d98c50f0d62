//! Calls that a whole tile or block makes.

use super::{Generator, Scope};
use crate::random::program::Operator::{Add, ShiftLeft};
use crate::random::program::{Expr, Node, RowCall};
use gpuintrin_model::row::Ranking;
use gpuintrin_model::values::pick;
use gpuintrin_model::{Amount, Call, Function, Span, Team, Type, WIDTHS};
use std::sync::LazyLock;

/// The most words in a call's record. A longer record would take too long to compile.
const LONGEST_RECORD: usize = 3;

static TILE_CALLS: LazyLock<Vec<Call>> = LazyLock::new(|| usable_calls(Team::Tile));
static BLOCK_CALLS: LazyLock<Vec<Call>> = LazyLock::new(|| usable_calls(Team::Block));

fn usable_calls(team: Team) -> Vec<Call> {
    let mut calls = Call::all(team);
    calls.retain(|it| it.takes_any_values() && it.record(0).len() <= LONGEST_RECORD);
    calls
}

impl Generator {
    /// The widths that divide the block into whole tiles of more than one lane.
    pub(super) fn tile_widths(&self, scope: &Scope) -> Vec<u32> {
        let (mut widths, wave_size) = (WIDTHS[1..].to_vec(), self.machine.wave_size);
        widths.retain(|&width| self.threads.is_multiple_of(wave_size.min(width)));
        widths.retain(|&width| scope.is_uniform || width <= 32);
        widths
    }

    pub(super) fn collective_call(&mut self, scope: &Scope, team: Team) -> Expr {
        if !self.is_pinned && self.one_in(7) {
            return self.row_call(scope, team);
        }
        let functions = match team {
            Team::Tile => &TILE_CALLS,
            _ => &BLOCK_CALLS,
        };
        let mut functions = functions.to_vec();
        functions.retain(|it| {
            !(self.is_pinned
                && matches!(
                    it.function,
                    Function::MinIndexed(_) | Function::MaxIndexed(_)
                ))
        });
        let function = pick(&mut self.rng, &functions);
        let (most, amount) = self.amount(function);
        let record = function.record(most);
        self.budget -= cost(function, record.len() as i32);

        let operand = |(word, &ty): (usize, &Type)| match word {
            0 if function.is_vote() => self.vote(scope),
            0 => self.operand(scope, ty),
            _ => self.arithmetic(scope, ty.without_sign(), 0),
        };
        let operands = Vec::from_iter(record.iter().enumerate().map(operand));
        let width = match team {
            Team::Tile => self.tile_width(scope),
            _ => Expr::number(0),
        };
        let word = self.rng.usize(..record.len()) * self.rng.usize(..3).min(1);
        let mut call = Expr::collective(function, word, operands, amount, width);
        let has_twin =
            matches!(function.function, Function::Fold(Span::Whole, op, _) if !op.is_bitwise());
        let has_whole_waves = self.threads.is_multiple_of(self.machine.wave_size);
        if team == Team::Block && has_twin && has_whole_waves && !self.is_pinned && self.rng.bool()
        {
            call.node = Node::ReduceIn(function);
        }
        call
    }

    fn row_call(&mut self, scope: &Scope, team: Team) -> Expr {
        let (ty, count) = (pick(&mut self.rng, &Type::KEYS), self.rng.u32(1..=3));
        // Narrower tiles would take too much shared memory.
        let widths = self.tile_widths(scope);
        let width = (team == Team::Tile).then(|| pick(&mut self.rng, &widths).max(4));
        let threads = width.map_or(self.threads, |it| it.min(self.machine.wave_size));
        let ranking = pick(&mut self.rng, &Ranking::ALL);
        let item = if ranking == Ranking::TopK {
            0
        } else {
            self.rng.u32(..count)
        };
        let word = usize::from(ranking != Ranking::Sort && self.rng.bool());
        let call = RowCall {
            ranking,
            ty,
            width,
            rows: self.threads.div_ceil(threads),
            k: self.rng.u32(threads / 2..=threads + 1).min(count * threads),
            length: self.one_in(4).then(|| self.rng.u32(..=count * threads)),
            result: (item as usize, word),
        };
        self.budget -= 6 + 2 * count as i32;
        let mut keys = vec![self.operand(scope, ty)];
        keys.extend((1..count).map(|_| self.arithmetic(scope, ty.without_sign(), 1)));
        Node::Row(call).of([ty.without_sign(), Type::U32][word], keys)
    }

    /// Draws a call's count, size or thread id. Returns its greatest possible value, and its expression.
    fn amount(&mut self, function: Call) -> (u32, Expr) {
        let (least, choices) = match function.amount() {
            None | Some(Amount::Distance) => return (0, Expr::number(0)),
            Some(Amount::Count) => (1, 4),
            Some(Amount::Size) => (1, 8),
            Some(Amount::Thread) => (0, self.threads),
        };
        if self.one_in(4) {
            let mask = (1 << choices.ilog2()) - 1;
            let amount = self.uniform(Type::U32).masked(mask);
            (least + mask, amount.with(Add, Expr::number(least)))
        } else {
            let amount = least + self.rng.u32(..choices);
            (amount, Expr::number(amount))
        }
    }

    fn tile_width(&mut self, scope: &Scope) -> Expr {
        let widths = self.tile_widths(scope);
        let width = pick(&mut self.rng, &widths);
        if self.one_in(6) {
            Expr::number(width / 2).with(ShiftLeft, self.uniform(Type::U32).masked(1))
        } else {
            Expr::number(width)
        }
    }
}

/// A call's cost, in the units of [`super::BUDGET`].
fn cost(call: Call, words: i32) -> i32 {
    match (call.team, call.function) {
        (_, Function::Sort(_) | Function::SortByKey(_)) => 5,
        (Team::Tile, Function::Batch(..) | Function::With(..)) => 2 + 2 * words,
        (Team::Tile, _) => 2,
        _ if call.is_vote() => 3,
        _ => 4 + 2 * words,
    }
}
