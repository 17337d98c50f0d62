//! Runs a program with all threads of its block in lockstep, to find the output that the kernel must write.
//!
//! The evaluator also decides whether the contract defines the program at all, so the generator and the shrinker
//! may propose programs that it does not.

mod calls;

use super::arithmetic;
use super::program::{
    COLUMNS, Exit, Expr, Node, Operator, Program, Statement, UNIFORM_COLUMN, Variable,
};
pub use calls::Participants;
use gpuintrin_harness::Vendor;
use gpuintrin_model::{Expected, Function, Machine, Team, Type};
use std::collections::{BTreeMap, BTreeSet};
use std::{mem, ptr};

/// What the output holds where no thread has written. A narrow store leaves the high word as it is.
pub const UNWRITTEN: u64 = 0xDEAD_BEEF;
const MOST_ROUNDS: u64 = 64;

/// The reason why the contract does not define a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// A branch, a mask or a width depends on a value that the contract leaves unspecified.
    OpenValue,
    /// A lane's mask does not name that lane, or differs from the mask of a lane that it names.
    Mask,
    /// A lane neither calls nor has exited, though it is in a tile's wave or, on NVIDIA, in the mask.
    AbsentLane,
    /// Only some lanes of a tile make the call.
    BrokenTile,
    /// A width differs between lanes, or is not a power of two.
    Width,
    /// A count, a length, a size or a thread's id differs between threads, or is out of range.
    Amount,
    /// A user-defined operator is not associative, or needs particular values.
    Operator,
    /// Not all threads of the block are at a call that needs them.
    AbsentThread,
    /// Every lane that makes a call then leaves the loop. The compiler might move that call out of the loop, and
    /// lanes from different iterations would then make it together.
    CallOnTheWayOut,
    EndlessLoop,
}

/// Thread ids in ascending order.
type Threads = Vec<usize>;
/// A call's place in the tree.
type Site = *const Expr;
type Outcome<T> = Result<T, Undefined>;

#[derive(Clone)]
pub struct Evaluator<'a> {
    machine: Machine,
    /// The block size and the inputs. The body runs only if it is passed to [`Self::run`].
    program: &'a Program,
    variables: BTreeMap<usize, Vec<Expected>>,
    /// A value for each thread in each row that has been written.
    pub output: BTreeMap<usize, Vec<Expected>>,
    /// The threads that have not exited.
    alive: Threads,
    /// The threads that have left the innermost loop, and wait after it.
    broken: Threads,
    in_helper: bool,
    calls: Vec<(Site, Threads)>,
    /// The lanes of each wave's reductions and scans, and whether the call was within a branch, a loop or a helper.
    pub folds: Vec<(Participants, bool)>,
    depth: usize,
}

/// Runs the whole of `program`.
pub fn evaluate(program: &Program, machine: Machine) -> Outcome<Evaluator<'_>> {
    let mut evaluator = Evaluator::new(program, machine);
    evaluator.run(&program.body)?;
    Ok(evaluator)
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, machine: Machine) -> Self {
        Self {
            machine,
            program,
            variables: BTreeMap::new(),
            output: BTreeMap::new(),
            alive: (0..program.threads).collect(),
            broken: Vec::new(),
            in_helper: false,
            calls: Vec::new(),
            folds: Vec::new(),
            depth: 0,
        }
    }

    /// Runs further statements of the kernel's body, and returns how many of their calls were reached.
    pub fn run(&mut self, block: &[Statement]) -> Outcome<usize> {
        self.block(block, self.alive.clone())?;
        let sites: BTreeSet<_> = self.calls.drain(..).map(|(site, _)| site).collect();
        Ok(sites.len())
    }

    pub fn threads_alive(&self) -> usize {
        self.alive.len()
    }

    /// The number of unspecified values in the variables and the output.
    pub fn unspecified(&self) -> usize {
        let rows = self.variables.values().chain(self.output.values());
        let open = |value: &&Expected| matches!(value, Expected::Unspecified);
        rows.flatten().filter(open).count()
    }

    /// Returns the threads that reach the end of `block`.
    fn block(&mut self, block: &[Statement], mut threads: Threads) -> Outcome<Threads> {
        self.depth += 1;
        for statement in block {
            if !threads.is_empty() {
                threads = self.statement(statement, threads)?;
            }
        }
        self.depth -= 1;
        Ok(threads)
    }

    fn statement(&mut self, statement: &Statement, threads: Threads) -> Outcome<Threads> {
        match statement {
            Statement::Assign(variable, expr) => {
                let values = self.values(expr, &threads)?;
                scatter(self.variable(variable.id), &threads, values);
            }
            Statement::Store(row, expr) => {
                let values = self.values(expr, &threads)?;
                let unwritten = vec![Expected::Bits(UNWRITTEN); self.program.threads];
                let row = self.output.entry(*row).or_insert(unwritten);
                scatter(row, &threads, values);
            }
            Statement::Scatter(row, expr) => {
                self.require_everyone(&threads)?;
                let values = self.values(expr, &threads)?;
                let unwritten = vec![Expected::Bits(UNWRITTEN); threads.len()];
                let bins = self.output.entry(*row).or_insert(unwritten);
                for value in values {
                    let x = known(value)?;
                    let bin = &mut bins[(x % threads.len() as u64) as usize];
                    *bin = Expected::Bits(expr.ty.add(known(*bin)?, x));
                }
            }
            Statement::If(condition, then, otherwise) => {
                let (taking, others) = self.split(condition, &threads, |bits| bits != 0)?;
                let taking = self.block(then, taking)?;
                return Ok(merge(taking, self.block(otherwise, others)?));
            }
            Statement::Loop(counter, limit, body) => {
                return self.repeat(*counter, limit, body, threads);
            }
            Statement::Helper(result, body) => {
                let variables = self.variables.clone();
                let in_helper = mem::replace(&mut self.in_helper, true);
                self.block(body, threads.clone())?;
                let returned = self.variable(result.id).clone();
                (self.variables, self.in_helper) = (variables, in_helper);
                self.variables.insert(result.id, returned);
            }
            Statement::Leave(exit, condition) => {
                let (leaving, staying) = self.split(condition, &threads, |bits| bits != 0)?;
                if *exit == Exit::Break {
                    self.broken.extend(leaving);
                } else if !self.in_helper {
                    self.alive.retain(|thread| !leaving.contains(thread));
                }
                return Ok(staying);
            }
            Statement::SyncLanes(mask) => {
                // The rules for its mask are those of a vote.
                let masks = self.values(mask, &threads)?;
                self.wave_call(Team::Wave.call(Function::Any), &threads, &[masks])?;
            }
            Statement::SyncThreads => self.require_everyone(&threads)?,
            Statement::AssumeSize => {}
        }
        Ok(threads)
    }

    fn repeat(
        &mut self,
        counter: Variable,
        limit: &Expr,
        body: &[Statement],
        mut threads: Threads,
    ) -> Outcome<Threads> {
        let outer = mem::take(&mut self.broken);
        // Whether some thread made the call and then began another iteration, which keeps the call in the loop.
        let mut comes_round: BTreeMap<Site, bool> = BTreeMap::new();
        let mut first_call = self.calls.len();
        for round in 0..=MOST_ROUNDS {
            let count = vec![Expected::Bits(round); threads.len()];
            scatter(self.variable(counter.id), &threads, count);
            let (staying, done) = self.split(limit, &threads, |limit| round < limit)?;
            self.broken.extend(done);
            if staying.is_empty() {
                let all_stay = comes_round.values().all(|&proven| proven);
                require(all_stay, Undefined::CallOnTheWayOut)?;
                return Ok(merge(mem::replace(&mut self.broken, outer), Vec::new()));
            }
            for (site, callers) in &self.calls[first_call..] {
                let stays = |thread| staying.binary_search(thread).is_ok();
                *comes_round.entry(*site).or_default() |= callers.iter().any(stays);
            }
            first_call = self.calls.len();
            threads = self.block(body, staying)?;
        }
        Err(Undefined::EndlessLoop)
    }

    /// Splits `threads` into those whose value of `expr` passes `test`, and the others.
    fn split(
        &mut self,
        expr: &Expr,
        threads: &[usize],
        test: impl Fn(u64) -> bool,
    ) -> Outcome<(Threads, Threads)> {
        let mut sides = [Vec::new(), Vec::new()];
        for (&thread, value) in threads.iter().zip(self.values(expr, threads)?) {
            sides[usize::from(!test(known(value)?))].push(thread);
        }
        Ok(sides.into())
    }

    fn variable(&mut self, id: usize) -> &mut Vec<Expected> {
        let zeros = || vec![Expected::Bits(0); self.program.threads];
        self.variables.entry(id).or_insert_with(zeros)
    }

    /// The value of `expr` in each of `threads`.
    fn values(&mut self, expr: &Expr, threads: &[usize]) -> Outcome<Vec<Expected>> {
        let operands = expr.operands.iter().map(|expr| self.values(expr, threads));
        let operands = operands.collect::<Outcome<Vec<_>>>()?;
        let (program, size) = (self.program, self.machine.wave_size as usize);
        let everywhere = |value| vec![value; threads.len()];
        let each = |bits: &dyn Fn(usize) -> u64| {
            let values = threads.iter().map(|&thread| Expected::Bits(bits(thread)));
            values.collect()
        };
        if expr.is_call() {
            self.calls.push((ptr::from_ref(expr), threads.to_vec()));
        }
        Ok(match expr.node {
            Node::Constant(bits) => everywhere(Expected::Bits(bits)),
            Node::Variable(id) => {
                let row = self.variable(id);
                threads.iter().map(|&thread| row[thread]).collect()
            }
            Node::Input(row) => each(&|thread| program.inputs[row * COLUMNS + thread]),
            Node::UniformInput(row) => each(&|_| program.inputs[row * COLUMNS + UNIFORM_COLUMN]),
            Node::Argument => everywhere(Expected::Bits(program.argument(expr.ty))),
            Node::ThreadId => each(&|thread| thread as u64),
            Node::LaneId => each(&|thread| (thread % size) as u64),
            Node::LaneMask if self.machine.vendor == Vendor::Nvidia => {
                everywhere(Expected::Unspecified)
            }
            Node::LaneMask => {
                let waves = (0..program.threads.div_ceil(size)).map(|n| self.lanes(threads, n));
                let masks: Vec<_> = waves.collect();
                each(&|thread| masks[thread / size])
            }
            Node::Arithmetic(operator) => {
                let apply = |index: usize| {
                    let mut own = [Expected::Bits(0); 3];
                    for (own, operand) in own.iter_mut().zip(&operands) {
                        *own = operand[index];
                    }
                    let from = expr.operands[0].ty;
                    let result = arithmetic::apply(operator, from, expr.ty, &own);
                    // nvcc's fast math flushes subnormals in the program's own arithmetic, though not in the library's.
                    // And ptxas loses the sign in a choice between 1.0f and -0.0f: see docs/compiler-faults.md.
                    let [one, zero] = [1.0, -0.0].map(|it| Expected::Bits(Type::F32.encode(it)));
                    let loses_sign =
                        operator == Operator::Select && result == zero && own[1..].contains(&one);
                    let values = own
                        .iter()
                        .zip(&expr.operands)
                        .map(|(&value, it)| (value, it.ty));
                    let may_differ = self.machine.vendor == Vendor::Nvidia
                        && (loses_sign || values.chain([(result, expr.ty)]).any(is_subnormal_f32));
                    if may_differ {
                        Expected::Unspecified
                    } else {
                        result
                    }
                };
                (0..threads.len()).map(apply).collect()
            }
            Node::Wave(call) => self.wave_call(call, threads, &operands)?,
            Node::Collective(function, word) => {
                self.collective_call(function, word, threads, &operands)?
            }
            Node::ReduceIn(function) => {
                require(
                    program.threads.is_multiple_of(size),
                    Undefined::AbsentThread,
                )?;
                self.collective_call(function, 0, threads, &operands)?
            }
            Node::Row(function) => self.row_call(function, threads, &operands)?,
        })
    }

    fn require_everyone(&self, threads: &[usize]) -> Outcome<()> {
        let is_everyone = threads.len() == self.program.threads;
        require(is_everyone, Undefined::AbsentThread)
    }
}

fn is_subnormal_f32(value: (Expected, Type)) -> bool {
    matches!(value, (Expected::Bits(bits), Type::F32) if f32::from_bits(bits as u32).is_subnormal())
}

fn require(holds: bool, otherwise: Undefined) -> Outcome<()> {
    holds.then_some(()).ok_or(otherwise)
}

fn known(value: Expected) -> Outcome<u64> {
    match value {
        Expected::Bits(bits) => Ok(bits),
        _ => Err(Undefined::OpenValue),
    }
}

fn scatter(row: &mut [Expected], threads: &[usize], values: Vec<Expected>) {
    for (&thread, value) in threads.iter().zip(values) {
        row[thread] = value;
    }
}

fn merge(mut threads: Threads, others: Threads) -> Threads {
    threads.extend(others);
    threads.sort();
    threads
}
