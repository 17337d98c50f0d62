//! Values, conditions, masks and calls.

use super::{Generator, ROWS, Scope, ordinary};
use crate::random::program::Operator::{self, *};
use crate::random::program::{Expr, Node, Variable, first_row};
use gpuintrin_harness::Vendor;
use gpuintrin_model::values::pick;
use gpuintrin_model::{Call, Function, Span, Team, Type, low_bits};
use std::sync::LazyLock;

static EXPORTS: LazyLock<Vec<Call>> = LazyLock::new(|| Call::all(Team::Wave));

impl Generator {
    /// Picks one of the variables that are live throughout the kernel.
    pub(super) fn value(&mut self, ty: Type) -> Variable {
        let values = self.values.iter().filter(|value| value.ty == ty);
        pick(&mut self.rng, &Vec::from_iter(values.copied()))
    }

    fn row(&mut self, ty: Type) -> usize {
        let is_extreme = self.one_in(6);
        let round = self.rng.usize(..ROWS - 1);
        first_row(ty) + Type::COMMON.len() * if is_extreme { ROWS - 1 } else { round }
    }

    pub(super) fn input(&mut self, ty: Type) -> Expr {
        Node::Input(self.row(ty)).of(ty, [])
    }

    /// A value that is the same in all threads, and unknown to the compiler.
    pub(super) fn uniform(&mut self, ty: Type) -> Expr {
        if self.rng.bool() {
            Node::Argument.of(ty, [])
        } else {
            Node::UniformInput(self.row(ty)).of(ty, [])
        }
    }

    /// The constant is often an operator's identity, which the library also uses within its own code.
    fn constant(&mut self, ty: Type) -> Expr {
        let rng = &mut self.rng;
        let bits = match rng.u32(..3) {
            0 => ordinary(rng, ty),
            _ if ty.is_float() => ty.encode(pick(rng, &[0.0, -0.0, 1.0, 1.0, 2.0, -0.5, 0.1])),
            _ => pick(rng, &[0, 1, 1, 3, 100, ty.sign_bit(), ty.all_ones()]),
        };
        Expr::constant(ty, bits)
    }

    /// A value that comes from no variable.
    pub(super) fn source(&mut self, ty: Type) -> Expr {
        match self.rng.u32(..10) {
            0..2 => self.constant(ty),
            2..4 => self.uniform(ty),
            4 => Expr::thread().to(ty),
            _ => self.input(ty),
        }
    }

    fn leaf(&mut self, scope: &Scope, ty: Type) -> Expr {
        match (self.rng.u32(..10), self.latest, scope.counter) {
            (0..2, Some(latest), _) => latest.read().to(ty),
            (2, _, Some(counter)) => counter.read().to(ty),
            (3, ..) => self.constant(ty),
            (4, ..) => self.uniform(ty),
            (5, ..) => self.source(ty),
            _ => self.value(ty).read(),
        }
    }

    /// An expression without a call, of at most `operators` operators.
    pub(super) fn arithmetic(&mut self, scope: &Scope, ty: Type, operators: u32) -> Expr {
        let mut expr = self.leaf(scope, ty);
        for _ in 0..self.rng.u32(..=operators) {
            expr = self.combine(scope, expr);
        }
        expr
    }

    /// Applies an operator that has `expr` as any of its operands. The result has the type of `expr`.
    pub(super) fn combine(&mut self, scope: &Scope, expr: Expr) -> Expr {
        // Only the first row applies to floats.
        #[rustfmt::skip]
        const OPERATORS: [Operator; 13] = [
            Add, Add, Subtract, Subtract, Multiply, MultiplyAdd, Less, Equal,
            And, Or, Xor, ShiftLeft, ShiftRight,
        ];
        let ty = expr.ty;
        let choices = if ty.is_float() { 8 } else { OPERATORS.len() };
        let operator = pick(&mut self.rng, &OPERATORS[..choices]);
        let mut operands = vec![expr, self.leaf(scope, ty)];
        operands.extend((operator == MultiplyAdd).then(|| self.leaf(scope, ty)));
        self.rng.shuffle(&mut operands);
        if let Less | Equal = operator {
            let condition = Node::Arithmetic(operator).of(Type::U32, operands);
            let operands = [condition, self.leaf(scope, ty), self.leaf(scope, ty)];
            Node::Arithmetic(Select).of(ty, operands)
        } else {
            Node::Arithmetic(operator).of(ty, operands)
        }
    }

    pub(super) fn uniform_condition(&mut self, scope: &Scope) -> Expr {
        let bits = self.uniform(Type::U32);
        match scope.counter {
            Some(counter) if self.rng.bool() => bits.with(Add, counter.read()).masked(1),
            _ => bits.masked(3 << self.rng.u32(..8)),
        }
    }

    /// A condition that may differ between lanes.
    pub(super) fn condition(&mut self, scope: &Scope) -> Expr {
        let size = self.machine.wave_size;
        let lane = Expr::number(self.rng.u32(1..size));
        match self.rng.u32(..12) {
            0..3 => Expr::lane().with(Less, lane),
            3 => Expr::thread().with(Less, self.uniform(Type::U32).masked(2 * size - 1)),
            4 => lane.with(Less, Expr::lane()),
            5 => Expr::thread().masked(1 << self.rng.u32(..6)),
            6 => Expr::lane().masked(size - 1).with(Equal, lane),
            7..9 => self.input(Type::U32).masked(self.rng.u32(1..4)),
            9 => self.leaf(scope, Type::U32).masked(self.rng.u32(1..8)),
            _ => {
                let left = if self.budget > 0 && self.one_in(3) {
                    self.call(scope)
                } else {
                    let ty = self.any_type();
                    self.leaf(scope, ty)
                };
                let right = self.input(left.ty);
                left.with(Less, right)
            }
        }
    }

    pub(super) fn mask(&mut self, scope: &Scope) -> Expr {
        let is_lockstep = self.machine.vendor != Vendor::Nvidia;
        let everyone = match self.rng.u32(..8) {
            0..2 if is_lockstep => Node::LaneMask.of(Type::U64, []),
            2 if is_lockstep => Expr::all_ones(),
            3 => Expr::ballot(scope.mask.clone(), Expr::number(1)),
            _ => scope.mask.clone(),
        };
        let shifted = |bits, lanes: u32| {
            let first = Expr::lane().masked(lanes).to(Type::U64);
            Expr::constant(Type::U64, bits).with(ShiftLeft, first)
        };
        match self.rng.u32(..20) {
            0 => {
                self.budget -= 2;
                let key = self.input(Type::U32).masked(3);
                let match_any = Team::Wave.call(Function::MatchAny(Type::U32));
                Expr::call(match_any, [everyone, key])
            }
            1..3 => {
                let width = 2 << self.rng.u32(..self.machine.wave_size.ilog2() - 1);
                everyone.with(And, shifted(low_bits(width), 64 - width))
            }
            3 => everyone.with(And, shifted(0x5555_5555_5555_5555, 1)),
            _ => everyone,
        }
    }

    /// A call, often followed by an operation that the compiler may fuse with the call's last instruction.
    pub(super) fn used_call(&mut self, scope: &Scope) -> Expr {
        let call = self.call(scope);
        match self.rng.u32(..8) {
            0..3 => self.combine(scope, call),
            3 => call.to(self.any_type()),
            _ => call,
        }
    }

    fn call(&mut self, scope: &Scope) -> Expr {
        use Function::*;
        if scope.is_uniform && self.one_in(7) {
            return self.collective_call(scope, Team::Block);
        }
        if scope.keeps_groups_of_32 && !self.tile_widths(scope).is_empty() && self.one_in(3) {
            return self.collective_call(scope, Team::Tile);
        }
        let (cost, is_wanted): (_, fn(Function) -> bool) = match self.rng.u32(..10) {
            // These results are in a scalar register, which the compiler must copy before a lane leaves the loop.
            _ if scope.can_break && self.one_in(3) => (2, |function| {
                matches!(function, Fold(Span::Whole, ..) | Broadcast(_) | Ballot)
            }),
            0..4 => (3, |function| matches!(function, Fold(..))),
            4..8 => (1, |function| matches!(function, Shuffle(..))),
            _ => (1, |function| !matches!(function, Fold(..) | Shuffle(..))),
        };
        self.budget -= cost;
        let wanted = EXPORTS.iter().filter(|export| is_wanted(export.function));
        let export = pick(&mut self.rng, &Vec::from_iter(wanted));
        let mut operands = vec![self.mask(scope)];
        match export.function {
            Shuffle(_, ty) => {
                let (distance, width) = self.route(scope);
                operands.extend([distance, self.operand(scope, ty), width]);
            }
            Ballot | Any | All => operands.push(self.vote(scope)),
            MatchAny(ty) | MatchAll(ty) if self.rng.bool() => {
                // This leaves few distinct keys, and 64-bit keys differ in both words.
                let bits = Expr::constant(ty, ty.sign_bit() | 1);
                operands.push(self.operand(scope, ty).with(And, bits));
            }
            _ => operands.extend(export.value_type().map(|ty| self.operand(scope, ty))),
        }
        Expr::call(*export, operands)
    }

    pub(super) fn operand(&mut self, scope: &Scope, ty: Type) -> Expr {
        if self.budget > 0 && self.one_in(10) {
            self.call(scope).to(ty.without_sign())
        } else {
            self.arithmetic(scope, ty.without_sign(), 1)
        }
    }

    pub(super) fn vote(&mut self, scope: &Scope) -> Expr {
        if self.one_in(4) {
            self.uniform_condition(scope)
        } else {
            self.condition(scope)
        }
    }

    /// A shuffle's distance and width. The library has special instructions for constant ones.
    fn route(&mut self, scope: &Scope) -> (Expr, Expr) {
        let width = pick(&mut self.rng, &[2, 4, 4, 8, 16, 16, 32, 32, 64, 64]);
        let distance = match self.rng.u32(..10) {
            0..4 => Expr::number(1 << self.rng.u32(..u32::ilog2(width))),
            4..7 => Expr::number(self.rng.u32(..=width)),
            7 => self.uniform(Type::U32).masked(width - 1),
            8 => self.input(Type::U32).masked(2 * width - 1),
            _ => self.leaf(scope, Type::U32),
        };
        if self.one_in(6) {
            let power = self.uniform(Type::U32).masked(7);
            (distance, Expr::number(1).with(ShiftLeft, power))
        } else {
            (distance, Expr::number(width))
        }
    }
}
