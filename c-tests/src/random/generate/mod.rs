//! Draws a program from a seed.
//!
//! The body grows by one piece at a time. The evaluator runs each piece, and a piece that is undefined or tests
//! little is drawn again. So the rules here only have to make good pieces likely.

mod collectives;
mod expressions;

use super::evaluate::Evaluator;
use super::program::{COLUMNS, Exit, Expr, Operator, Program, Statement, Variable, calls};
use fastrand::Rng;
use gpuintrin_harness::Vendor;
use gpuintrin_model::values::{self, pick};
use gpuintrin_model::{Machine, Type};
use std::ops::Range;

/// The amount of library code in a program, in units of one shuffle. It decides the program's compile time.
const BUDGET: Range<i32> = 8..20;
/// Every fourth seed gives a smaller program. Tests pin some of those seeds for the bugs that they found.
const SMALL_BUDGET: Range<i32> = 6..16;
const DEEPEST: u32 = 3;
/// The rows of inputs of each type. Only the last has extreme values, which make many results unspecified.
const ROWS: usize = 3;

/// Returns a program that the contract defines. The same seed and machine always give the same program.
pub fn generate(seed: u64, machine: Machine) -> Program {
    let mut rng = Rng::with_seed(seed);
    let launch = Program {
        threads: threads(&mut rng, machine.wave_size as usize),
        inputs: inputs(&mut rng),
        body: Vec::new(),
    };
    let mut generator = Generator {
        budget: rng.i32(if seed % 4 == 3 { SMALL_BUDGET } else { BUDGET }),
        is_pinned: seed % 4 == 3,
        rng,
        machine,
        threads: launch.threads as u32,
        values: Vec::new(),
        latest: None,
        variables: 0,
        rows: 0,
    };
    let mut body = Vec::from_iter(generator.one_in(3).then_some(Statement::AssumeSize));
    body.extend(generator.first_values());
    let mut state = Evaluator::new(&launch, machine);
    state.run(&body).expect("there is no call or branch yet");
    while generator.budget > 0 {
        let (mut attempt, mut next) = (generator.clone(), state.clone());
        let piece = attempt.piece(&Scope::kernel());
        let is_good = next.run(&piece).is_ok_and(|reached| {
            4 * reached >= 3 * calls(&piece)
                && 3 * next.threads_alive() >= launch.threads
                && next.unspecified() <= state.unspecified() + launch.threads / 2
        });
        if is_good {
            (generator, state) = (attempt, next);
            body.extend(piece);
        } else {
            generator.rng = attempt.rng;
        }
    }
    for value in generator.values.clone() {
        body.push(generator.store(value.read()));
    }
    Program { body, ..launch }
}

fn threads(rng: &mut Rng, wave: usize) -> usize {
    // The last wave often holds a whole number of tiles.
    let tile = pick(rng, &[1, 1, 4, 8]).min(wave / 2);
    let short = tile * rng.usize(1..wave / tile);
    match rng.u32(..11) {
        0..=3 => wave,
        4..=5 => short,
        6..=7 => wave + short,
        8 => 2 * wave,
        9 => 2 * wave + short,
        // From 128 threads on, an assumed block size changes the algorithm on NVIDIA.
        _ => pick(rng, &[128, 160, 192]),
    }
}

fn inputs(rng: &mut Rng) -> Vec<u64> {
    let mut inputs = Vec::new();
    for _ in 1..ROWS {
        for ty in Type::COMMON {
            inputs.extend((0..COLUMNS).map(|_| ordinary(rng, ty)));
        }
    }
    for ty in Type::COMMON {
        inputs.extend(values::of_type(rng, ty, COLUMNS));
    }
    inputs
}

/// Draws any integer, or a float with so few bits that sums of many are exact in any order.
fn ordinary(rng: &mut Rng, ty: Type) -> u64 {
    match ty {
        Type::F32 => ty.encode(f64::from(rng.i8(..)) / 4.0),
        // Enough bits to reach the low word.
        Type::F64 => ty.encode(f64::from(rng.i32(..) >> 4) / 1024.0),
        _ => rng.u64(..) & ty.all_ones(),
    }
}

#[derive(Clone)]
struct Generator {
    rng: Rng,
    machine: Machine,
    threads: u32,
    budget: i32,
    /// The smaller programs must stay as tests have pinned them, so they have no indexed extreme and no scratch.
    is_pinned: bool,
    /// The variables that the kernel stores at its end, which are therefore live throughout.
    values: Vec<Variable>,
    latest: Option<Variable>,
    /// How many variables and rows of output are in use.
    variables: usize,
    rows: usize,
}

/// What the generator knows at one place in the program.
#[derive(Clone)]
struct Scope {
    /// A valid mask for the lanes that reach this place.
    mask: Expr,
    depth: u32,
    /// No thread has branched away.
    is_uniform: bool,
    /// Threads have branched away only in aligned groups of 32, so tiles of up to 32 lanes can still call.
    keeps_groups_of_32: bool,
    can_break: bool,
    /// How many loops a `return` would leave.
    loops: u32,
    counter: Option<Variable>,
    /// The variable that the enclosing helper returns. An assignment to any other would be lost.
    result: Option<Variable>,
}

impl Scope {
    fn kernel() -> Self {
        Self {
            mask: Expr::all_ones(),
            depth: 0,
            is_uniform: true,
            keeps_groups_of_32: true,
            can_break: false,
            loops: 0,
            counter: None,
            result: None,
        }
    }

    fn inner(&self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.clone()
        }
    }

    fn divergent(&self, mask: Expr) -> Self {
        Self {
            mask,
            is_uniform: false,
            keeps_groups_of_32: false,
            ..self.inner()
        }
    }
}

impl Generator {
    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn any_type(&mut self) -> Type {
        pick(&mut self.rng, &Type::COMMON)
    }

    fn variable(&mut self, ty: Type) -> Variable {
        let id = self.variables;
        self.variables += 1;
        Variable { id, ty }
    }

    /// Appends an assignment of `expr` to a new variable, and returns an expression that reads the variable.
    fn keep(&mut self, block: &mut Vec<Statement>, expr: Expr) -> Expr {
        let variable = self.variable(expr.ty);
        block.push(Statement::Assign(variable, expr));
        variable.read()
    }

    fn store(&mut self, expr: Expr) -> Statement {
        self.rows += 1;
        Statement::Store(self.rows - 1, expr)
    }

    /// Sometimes stores the last value assigned, perhaps widened into a pair of registers.
    fn store_latest(&mut self) -> Option<Statement> {
        let latest = self.latest.filter(|_| self.rng.bool())?;
        let ty = pick(&mut self.rng, &[latest.ty, Type::U64]);
        Some(self.store(latest.read().to(ty)))
    }

    fn first_values(&mut self) -> Vec<Statement> {
        let most = if self.one_in(10) { 32 } else { 10 };
        let count = self.rng.usize(Type::COMMON.len()..=most);
        let assign = |index| {
            let ty = Type::COMMON.get(index).copied();
            let ty = ty.unwrap_or_else(|| self.any_type());
            let mut expr = self.source(ty);
            if index > Type::COMMON.len() && self.rng.bool() {
                expr = self.combine(&Scope::kernel(), expr);
            }
            let variable = self.variable(ty);
            self.values.push(variable);
            Statement::Assign(variable, expr)
        };
        (0..count).map(assign).collect()
    }

    /// Whether to compute exact masks when lanes diverge. On AMDGPU, a mask of all ones is valid too.
    fn tracks_lanes(&mut self) -> bool {
        self.machine.vendor == Vendor::Nvidia || self.one_in(3)
    }

    fn block(&mut self, scope: &Scope) -> Vec<Statement> {
        let mut block = self.piece(scope);
        while self.budget > 0 && (calls(&block) == 0 || self.rng.bool()) {
            block.extend(self.piece(scope));
        }
        block
    }

    /// Draws a piece: one statement, after the statements that prepare its operands.
    fn piece(&mut self, scope: &Scope) -> Vec<Statement> {
        let nests = self.budget > 0 && self.rng.u32(..DEEPEST) >= scope.depth;
        let ty = self.any_type();
        match self.rng.u32(..100) {
            0..20 if nests => self.branch(scope),
            20..38 if nests => self.repeat(scope),
            38..42 if nests => {
                let result = scope.result.unwrap_or(self.value(ty));
                self.helper(scope, result)
            }
            42..52 if scope.can_break => self.leave(scope, Exit::Break),
            // Clang 19 can lose a return from two loops at once: see docs/compiler-faults.md.
            52..55 if scope.loops < 2 || self.machine.vendor != Vendor::Amd => {
                self.leave(scope, Exit::Return)
            }
            55..57 => vec![Statement::SyncLanes(self.mask(scope))],
            57..59 if scope.is_uniform => vec![Statement::SyncThreads],
            59 => vec![Statement::AssumeSize],
            90..93 if scope.is_uniform && self.budget > 0 && !self.is_pinned => {
                let ty = pick(&mut self.rng, &[Type::U32, Type::U64]);
                (self.budget, self.rows) = (self.budget - 4, self.rows + 1);
                vec![Statement::Scatter(
                    self.rows - 1,
                    self.arithmetic(scope, ty, 1),
                )]
            }
            60..72 if self.budget > 0 => self.call_for_a_branch(scope),
            ..90 if self.budget > 0 => {
                let call = self.used_call(scope);
                let mut piece = vec![self.assign(scope, call)];
                piece.extend(self.store_latest());
                piece
            }
            _ => {
                let expr = self.arithmetic(scope, ty, 2);
                vec![self.assign(scope, expr)]
            }
        }
    }

    /// A call whose result only a later branch uses, which invites the compiler to sink the call into the branch.
    fn call_for_a_branch(&mut self, scope: &Scope) -> Vec<Statement> {
        let mut piece = Vec::new();
        let result = if scope.depth < DEEPEST && self.one_in(5) {
            let ty = self.any_type();
            let result = self.variable(ty);
            piece = self.helper(scope, result);
            result.read()
        } else {
            let call = self.used_call(scope);
            self.keep(&mut piece, call)
        };
        let (condition, store) = (self.condition(scope), self.store(result));
        piece.push(Statement::If(condition, vec![store], Vec::new()));
        piece
    }

    fn assign(&mut self, scope: &Scope, expr: Expr) -> Statement {
        let variable = scope.result.unwrap_or(self.value(expr.ty));
        let mut expr = expr.to(variable.ty);
        // A result that is overwritten unread tests nothing.
        if self.latest == Some(variable) || self.one_in(4) {
            expr = variable.read().with(Operator::Add, expr);
        }
        self.latest = Some(variable);
        Statement::Assign(variable, expr)
    }

    fn branch(&mut self, scope: &Scope) -> Vec<Statement> {
        let mut piece = Vec::new();
        let by_groups = scope.is_uniform && self.one_in(6);
        let (condition, [then, otherwise]) = if self.one_in(4) {
            let condition = self.uniform_condition(scope);
            (condition, [scope.inner(), scope.inner()])
        } else if by_groups || self.tracks_lanes() {
            let condition = match by_groups {
                true => Expr::thread().masked(32),
                false => self.condition(scope),
            };
            let condition = self.keep(&mut piece, condition);
            let taking = Expr::ballot(scope.mask.clone(), condition.clone());
            let taking = self.keep(&mut piece, taking);
            let others = scope.mask.clone().with(Operator::Xor, taking.clone());
            let others = self.keep(&mut piece, others);
            let arm = |mask| Scope {
                keeps_groups_of_32: by_groups,
                ..scope.divergent(mask)
            };
            (condition, [taking, others].map(arm))
        } else {
            let inner = scope.divergent(Expr::all_ones());
            (self.condition(scope), [inner.clone(), inner])
        };
        let then = self.block(&then);
        let otherwise = self.one_in(3).then(|| self.block(&otherwise));
        let otherwise = otherwise.unwrap_or_default();
        piece.push(Statement::If(condition, then, otherwise));
        piece
    }

    fn repeat(&mut self, scope: &Scope) -> Vec<Statement> {
        let (mut piece, mut body) = (Vec::new(), Vec::new());
        let counter = self.variable(Type::U32);
        let mut limit = Expr::number(2);
        if !self.one_in(4) {
            limit = self.uniform(Type::U32).masked(3).with(Operator::Or, limit);
        }
        let mut inner = scope.inner();
        let lanes_leave = self.rng.u32(..5) < 3;
        if lanes_leave {
            let rounds = match self.rng.u32(..4) {
                0 => Expr::lane().masked(7),
                // The highest lanes leave first, so the remaining lanes are the lowest ones.
                1 => {
                    let from_top = Expr::lane().with(Operator::Xor, Expr::number(63));
                    from_top.with(Operator::ShiftRight, Expr::number(4))
                }
                _ => self.input(Type::U32).masked(3),
            };
            if self.tracks_lanes() {
                inner = scope.divergent(self.keep(&mut piece, scope.mask.clone()));
                let is_done = rounds.with(Operator::Less, counter.read());
                body = self.leave_if(&inner, is_done, Exit::Break);
            } else {
                (inner, limit) = (scope.divergent(Expr::all_ones()), rounds);
            }
        }
        (inner.can_break, inner.counter) = (lanes_leave, Some(counter));
        inner.loops += 1;
        body.extend(self.block(&inner));
        piece.push(Statement::Loop(counter, limit, body));
        piece
    }

    fn helper(&mut self, scope: &Scope, result: Variable) -> Vec<Statement> {
        let mut piece = Vec::new();
        let mut inner = Scope {
            can_break: false,
            loops: 0,
            result: Some(result),
            ..scope.inner()
        };
        if self.rng.bool() {
            inner.mask = self.keep(&mut piece, scope.mask.clone());
        }
        piece.push(Statement::Helper(result, self.block(&inner)));
        piece
    }

    fn leave(&mut self, scope: &Scope, how: Exit) -> Vec<Statement> {
        let condition = match self.one_in(4) {
            // Whole tiles leave, so the remaining tiles can still call.
            true => Expr::thread().masked(8 << self.rng.u32(..3)),
            false => self.condition(scope),
        };
        // The condition is negated, so that `lane < n` leaves the lowest lanes running.
        let condition = condition.with(Operator::Equal, Expr::number(0));
        let mut piece = Vec::from_iter(self.store_latest());
        piece.extend(self.leave_if(scope, condition, how));
        piece
    }

    fn leave_if(&mut self, scope: &Scope, mut condition: Expr, how: Exit) -> Vec<Statement> {
        let mut piece = Vec::new();
        // A mask may go on naming lanes that have exited.
        let exits = how == Exit::Return && scope.result.is_none();
        if let Some(mask) = scope.mask.variable().filter(|_| !exits) {
            condition = self.keep(&mut piece, condition);
            let stays = condition.clone().with(Operator::Equal, Expr::number(0));
            piece.push(Statement::Assign(mask, Expr::ballot(mask.read(), stays)));
        }
        piece.push(Statement::Leave(how, condition));
        piece
    }
}
