//! Calls that a whole tile or block makes.

use super::{Generator, Scope};
use crate::api::{BlockFunction, Type};
use crate::collective::{Amount, Collective, Team};
use crate::random::program::Operator::{Add, ShiftLeft};
use crate::random::program::{Expr, carrier};
use crate::tile::{TileFunction, WIDTHS};
use crate::values::pick;

/// More would take too long to compile.
const LONGEST_RECORD: usize = 3;

impl Generator {
    /// The widths that cut the block into whole tiles of more than one lane.
    pub(super) fn tile_widths(&self, scope: &Scope) -> Vec<u32> {
        let divides = |width: &u32| {
            self.threads
                .is_multiple_of(self.machine.wave_size.min(*width))
        };
        let is_allowed = |width: &u32| scope.is_uniform || *width <= 32;
        (WIDTHS[1..]
            .iter()
            .copied()
            .filter(divides)
            .filter(is_allowed))
        .collect()
    }

    pub(super) fn collective_call(&mut self, scope: &Scope, team: Team) -> Expr {
        let mut functions = Collective::all(team);
        functions.retain(|it| it.takes_any_values() && it.record(0).len() <= LONGEST_RECORD);
        let function = pick(&mut self.rng, &functions);
        let (most, amount) = self.amount(function);
        let record = function.record(most);
        self.budget -= cost(function, record.len() as i32);

        let votes = matches!(function, Collective::Tile(_) | Collective::Block(_))
            && function.value_type().is_none();
        let operand = |(word, &ty): (usize, &Type)| match word {
            0 if votes => self.vote(scope),
            0 => self.operand(scope, ty),
            _ => self.arithmetic(scope, carrier(ty), 0),
        };
        let operands = Vec::from_iter(record.iter().enumerate().map(operand));
        let width = match team {
            Team::Tile => self.tile_width(scope),
            Team::Block => Expr::number(0),
        };
        let word = self.rng.usize(..record.len()) * self.rng.usize(..3).min(1);
        Expr::collective(function, word, operands, amount, width)
    }

    /// The most that it can be, and the amount.
    fn amount(&mut self, function: Collective) -> (u32, Expr) {
        let (least, choices) = match function.amount() {
            None => return (0, Expr::number(0)),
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

/// In the units of [`super::BUDGET`].
fn cost(function: Collective, words: i32) -> i32 {
    match function {
        Collective::Tile(TileFunction::Sort(_) | TileFunction::SortByKey(_)) => 5,
        Collective::Tile(_) => 2,
        Collective::Block(BlockFunction::Count | BlockFunction::And | BlockFunction::Or) => 3,
        _ if function.team() == Team::Tile => 2 + 2 * words,
        _ => 4 + 2 * words,
    }
}
