//! Reduces a failing program to the code that makes it fail.

use super::evaluate::evaluate;
use super::program::{self, Exit, Expr, Node, Operator, Program, Statement};
use gpuintrin_model::{Machine, Type};

/// Returns a program that `fails`, and that has no simpler form which does. `fails` gets only defined programs.
pub fn shrink(
    mut program: Program,
    machine: Machine,
    mut fails: impl FnMut(&Program) -> bool,
) -> Program {
    // Each attempt costs a compilation, so the steps that remove the most code come first.
    let steps: [fn(&Program) -> Vec<Program>; 4] = [
        |program| with_bodies(program, without_ranges(&program.body)),
        |program| with_bodies(program, in_any_place(&program.body, &unwrapped)),
        |program| with_bodies(program, in_any_place(&program.body, &with_simpler_expr)),
        fewer_threads,
    ];
    loop {
        let mut has_shrunk = false;
        for step in steps {
            // After a success, the candidates before `next` have hardly changed, so they wait for the next pass.
            let (mut candidates, mut next) = (step(&program), 0);
            while let Some(candidate) = candidates.get(next) {
                if evaluate(candidate, machine).is_ok() && fails(candidate) {
                    program = candidates.swap_remove(next);
                    (candidates, has_shrunk) = (step(&program), true);
                } else {
                    next += 1;
                }
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}

fn with_bodies(program: &Program, bodies: Vec<Vec<Statement>>) -> Vec<Program> {
    let with = |body| Program {
        threads: program.threads,
        inputs: program.inputs.clone(),
        body,
    };
    bodies.into_iter().map(with).collect()
}

fn fewer_threads(program: &Program) -> Vec<Program> {
    let counts = (0..).map(|power| 1 << power);
    let counts = counts.take_while(|&count| count < program.threads);
    let with = |threads| Program {
        threads,
        ..program.clone()
    };
    counts.map(with).collect()
}

/// Each way to remove a half, a quarter and so on from `block`.
fn without_ranges(block: &[Statement]) -> Vec<Vec<Statement>> {
    let lengths = (1..).map(|power| block.len() >> power);
    let mut blocks = Vec::new();
    for length in lengths.take_while(|&length| length > 1) {
        for start in (0..=block.len() - length).rev().step_by(length) {
            blocks.push([&block[..start], &block[start + length..]].concat());
        }
    }
    blocks
}

/// Returns the blocks that could replace a statement.
type Edit = dyn Fn(&Statement) -> Vec<Vec<Statement>>;

/// Each way to edit one statement, at any depth. Later statements come first, since they use the earlier ones.
fn in_any_place(block: &[Statement], edit: &Edit) -> Vec<Vec<Statement>> {
    use Statement::*;
    let mut blocks = Vec::new();
    for (index, statement) in block.iter().enumerate().rev() {
        let mut choices = edit(statement);
        for (side, inner) in statement.blocks().into_iter().enumerate() {
            choices.extend(in_any_place(inner, edit).into_iter().map(|inner| {
                let mut statement = statement.clone();
                match (&mut statement, side) {
                    (If(_, _, block), 1) | (If(_, block, _), _) => *block = inner,
                    (Loop(_, _, block) | Helper(_, block), _) => *block = inner,
                    _ => unreachable!("no other statement has a block"),
                }
                vec![statement]
            }));
        }
        let splice = |choice: Vec<_>| [&block[..index], &choice, &block[index + 1..]].concat();
        blocks.extend(choices.into_iter().map(splice));
    }
    blocks
}

/// Replaces a statement with nothing, or with one of its own blocks.
fn unwrapped(statement: &Statement) -> Vec<Vec<Statement>> {
    let breaks = |inner: &Statement| matches!(inner, Statement::Leave(Exit::Break, _));
    let can_stand_alone = |block: &&[Statement]| {
        let is_loop = matches!(statement, Statement::Loop(..));
        !(block.is_empty() || is_loop && program::statements(block).any(breaks))
    };
    let blocks = statement.blocks().into_iter().filter(can_stand_alone);
    [&[][..]].into_iter().chain(blocks).map(Vec::from).collect()
}

fn with_simpler_expr(statement: &Statement) -> Vec<Vec<Statement>> {
    use Statement::*;
    let with = |simpler| {
        let mut statement = statement.clone();
        match &mut statement {
            Assign(_, expr) | Store(_, expr) | If(expr, ..) | Loop(_, expr, _) => *expr = simpler,
            Leave(_, expr) | SyncLanes(expr) | Scatter(_, expr) => *expr = simpler,
            Helper(..) | SyncThreads | AssumeSize => {}
        }
        vec![statement]
    };
    let choices = statement.expr().into_iter().flat_map(simpler);
    choices.map(with).collect()
}

/// Expressions of the same type that are smaller, or that need no input.
fn simpler(expr: &Expr) -> Vec<Expr> {
    let ty = expr.ty;
    let constant = match ty {
        Type::U64 => Expr::all_ones(),
        Type::U32 => Expr::number(1),
        _ => Expr::constant(ty, ty.encode(1.0)),
    };
    let mut choices = match (&expr.node, &expr.operands[..]) {
        (Node::Constant(_) | Node::ThreadId, _) => return Vec::new(),
        (Node::Arithmetic(Operator::Convert), [from]) if matches!(from.node, Node::ThreadId) => {
            return vec![constant];
        }
        _ => vec![constant, Expr::thread().to(ty)],
    };
    choices.extend(expr.operands.iter().filter(|it| it.ty == ty).cloned());
    for (index, operand) in expr.operands.iter().enumerate() {
        choices.extend(simpler(operand).into_iter().map(|operand| {
            let mut expr = expr.clone();
            expr.operands[index] = operand;
            expr
        }));
    }
    choices
}
