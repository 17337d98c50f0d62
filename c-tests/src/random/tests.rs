//! Tests of the evaluator, the generator and the shrinker, which need no compiler.

use super::evaluate::UNWRITTEN;
use super::program::Operator::{self, *};
use super::program::Statement::{self, *};
use super::program::{self, Exit, Expr, Node, Variable};
use super::{Participants, Program, Undefined, evaluate, generate, shrink};
use gpuintrin_harness::Vendor;
use gpuintrin_model::{self as model, Call, Expected, Function, Machine, Op, Span, Team, Type};
use std::collections::BTreeSet;

const AMD: Machine = machine(Vendor::Amd, 64);
const NVIDIA: Machine = machine(Vendor::Nvidia, 32);
const X: Variable = variable(0, Type::U32);
const I: Variable = variable(1, Type::U32);
const MASK: Variable = variable(2, Type::U64);

const fn machine(vendor: Vendor, wave_size: u32) -> Machine {
    Machine { vendor, wave_size }
}

const fn variable(id: usize, ty: Type) -> Variable {
    Variable { id, ty }
}

type Row = Result<Vec<Expected>, Undefined>;

/// The value of `X` in each thread after `body`.
fn x_after(machine: Machine, threads: usize, body: &[Statement]) -> Row {
    let program = Program {
        threads,
        inputs: Vec::new(),
        body: [body, &[Store(0, X.read())]].concat(),
    };
    Ok(evaluate(&program, machine)?.output[&0].clone())
}

fn exactly(values: &[u64]) -> Row {
    Ok(values.iter().copied().map(Expected::Bits).collect())
}

fn thread(operator: Operator, number: u32) -> Expr {
    Expr::thread().with(operator, Expr::number(number))
}

/// Sets `X` to the sum of the thread ids.
fn sum(mask: Expr) -> Statement {
    let add = Call::named("lane_add_u32");
    Assign(X, Expr::call(add, [mask, Expr::thread()]))
}

#[test]
fn each_side_of_a_branch_has_its_own_lanes() {
    let everyone = || vec![sum(Expr::all_ones())];
    let body = [If(thread(And, 1), everyone(), everyone())];
    assert_eq!(x_after(AMD, 5, &body), exactly(&[6, 4, 6, 4, 6]));
    assert_eq!(x_after(NVIDIA, 5, &body), Err(Undefined::AbsentLane));

    let odd = Assign(MASK, Expr::ballot(Expr::all_ones(), thread(And, 1)));
    let body = [odd, If(thread(And, 1), vec![sum(MASK.read())], vec![])];
    assert_eq!(x_after(NVIDIA, 5, &body), exactly(&[0, 4, 0, 4, 0]));
}

#[test]
fn each_wave_has_its_own_result() {
    let sums = x_after(NVIDIA, 34, &[sum(Expr::all_ones())]);
    assert_eq!(sums, exactly(&[&[496; 32][..], &[65; 2]].concat()));
}

#[test]
fn a_lane_keeps_what_it_had_when_it_left_a_loop() {
    let lane_mask = || Node::LaneMask.of(Type::U64, []);
    let body = [Loop(I, Expr::thread(), vec![sum(lane_mask())])];
    assert_eq!(x_after(AMD, 4, &body), exactly(&[0, 6, 5, 3]));
    assert_eq!(x_after(NVIDIA, 4, &body), Err(Undefined::OpenValue));

    let leave = Leave(Exit::Break, Expr::thread().with(Equal, I.read()));
    let body = [Loop(I, Expr::number(9), vec![sum(lane_mask()), leave])];
    assert_eq!(x_after(AMD, 4, &body), exactly(&[6, 6, 5, 3]));
}

#[test]
fn a_call_that_only_leaving_lanes_make_is_undefined() {
    let is_last = || Expr::thread().with(Equal, I.read());
    let call = If(is_last(), vec![sum(Expr::all_ones())], vec![]);
    let leave = Leave(Exit::Break, is_last());
    let body = [Loop(I, Expr::number(9), vec![call, leave])];
    assert_eq!(x_after(AMD, 4, &body), Err(Undefined::CallOnTheWayOut));
}

#[test]
fn a_return_ends_the_thread_or_only_its_helper() {
    let rest = [Leave(Exit::Return, thread(Equal, 1)), sum(Expr::all_ones())];
    assert_eq!(x_after(NVIDIA, 4, &rest), exactly(&[5, UNWRITTEN, 5, 5]));

    let local = Assign(I, Expr::number(100));
    let helper = Helper(X, [&[local][..], &rest].concat());
    let body = [helper, Assign(X, X.read().with(Add, I.read()))];
    assert_eq!(x_after(AMD, 4, &body), exactly(&[5, 0, 5, 5]));
    assert_eq!(x_after(NVIDIA, 4, &body), Err(Undefined::AbsentLane));
}

/// Makes a call on a record whose `words` all hold the thread's id, and sets `X` to the first word afterwards.
fn collective(function: Call, words: usize, amount: Expr, width: Expr) -> Statement {
    let record = vec![Expr::thread(); words];
    Assign(X, Expr::collective(function, 0, record, amount, width))
}

#[test]
fn a_tile_call_needs_whole_tiles_and_every_live_lane_of_the_wave() {
    let function = Call::named("tile_add_u32");
    let sum = |width| collective(function, 1, Expr::number(0), width);
    let pairs = || sum(Expr::number(2));
    let after = |leaving| x_after(AMD, 4, &[Leave(Exit::Return, leaving), pairs()]);
    let last_pair = exactly(&[UNWRITTEN, UNWRITTEN, 5, 5]);
    assert_eq!(after(thread(Less, 2)), last_pair);
    assert_eq!(after(thread(Less, 1)), Err(Undefined::BrokenTile));
    assert_eq!(x_after(AMD, 3, &[pairs()]), Err(Undefined::BrokenTile));
    let branch = If(thread(Less, 2), vec![pairs()], vec![]);
    assert_eq!(x_after(AMD, 4, &[branch]), Err(Undefined::AbsentLane));
    for width in [Expr::number(3), thread(And, 2).with(Add, Expr::number(2))] {
        assert_eq!(x_after(AMD, 12, &[sum(width)]), Err(Undefined::Width));
    }
}

#[test]
fn an_amount_is_in_range_and_the_same_in_all_threads() {
    let call =
        |function, amount| x_after(AMD, 3, &[collective(function, 2, amount, Expr::number(0))]);
    let broadcast = Call::named("block_broadcast_u32");
    let batch = Call::named("block_batch_add_u32");
    assert_eq!(call(broadcast, Expr::number(2)), exactly(&[2; 3]));
    assert_eq!(call(batch, Expr::number(1)), exactly(&[3; 3]));
    for function in [broadcast, batch] {
        assert_eq!(call(function, Expr::number(3)), Err(Undefined::Amount));
        assert_eq!(call(function, thread(And, 1)), Err(Undefined::Amount));
    }
    let scan = Team::Block.call(Function::With(Span::Prefix, model::Operator::Lopsided));
    assert_eq!(call(scan, Expr::number(0)), Err(Undefined::Operator));
}

#[test]
fn a_block_call_needs_every_thread() {
    let scan = Call::named("block_scan_add_u32");
    let scan = collective(scan, 1, Expr::number(0), Expr::number(0));
    let body = [Leave(Exit::Return, thread(Equal, 4)), scan];
    assert_eq!(x_after(AMD, 4, &body), exactly(&[0, 1, 3, 6]));
    assert_eq!(x_after(AMD, 5, &body), Err(Undefined::AbsentThread));
}

#[test]
fn a_value_from_an_absent_lane_is_unspecified_and_cannot_decide_a_branch() {
    use Expected::{Bits, Unspecified};
    let [distance, width] = [1, 4].map(Expr::number);
    let operands = [Expr::all_ones(), distance, Expr::thread(), width];
    let next = Expr::call(Call::named("shuffle_down_u32"), operands);
    let shuffle = Assign(X, next.with(Add, Expr::number(10)));
    let body = [shuffle, If(X.read(), vec![], vec![])];
    let expected = vec![Bits(11), Bits(12), Unspecified];
    assert_eq!(x_after(AMD, 3, &body[..1]), Ok(expected));
    assert_eq!(x_after(AMD, 3, &body), Err(Undefined::OpenValue));
}

#[test]
fn groups_must_agree_on_their_masks() {
    let shifted = |by: Expr| Expr::constant(Type::U64, 3).with(ShiftLeft, by.to(Type::U64));
    let pairs = [sum(shifted(thread(And, 2)))];
    assert_eq!(x_after(NVIDIA, 4, &pairs), exactly(&[1, 1, 5, 5]));
    let overlapping = [sum(shifted(Expr::thread()))];
    assert_eq!(x_after(AMD, 4, &overlapping), Err(Undefined::Mask));
}

#[test]
fn zero_minus_zero_may_have_either_sign() {
    let bits = |left, right| {
        let [left, right] = [left, right].map(|it| Expr::constant(Type::F32, Type::F32.encode(it)));
        let difference = left.with(Subtract, right).to(Type::U32);
        x_after(AMD, 1, &[Assign(X, difference)])
    };
    assert_eq!(bits(0.0, 0.0), Ok(vec![Expected::Unspecified]));
    assert_eq!(bits(0.0, -0.0), exactly(&[0]));
    assert_eq!(bits(1.0, 1.0), exactly(&[0]));
}

#[test]
fn floats_are_rounded_once() {
    let float = |value| Expr::constant(Type::F32, Type::F32.encode(value));
    let bits = |expr: Expr| x_after(AMD, 1, &[Assign(X, expr.to(Type::U32))]);
    // 4097 squared is 2^24 + 2^13 + 1, whose last bit an f32 loses.
    let operands = [4097.0, 4097.0, -16_785_408.0].map(float);
    let fused = Node::Arithmetic(MultiplyAdd).of(Type::F32, operands.clone());
    let [a, b, c] = operands;
    assert_eq!(bits(fused), exactly(&[0x3F80_0000]));
    assert_eq!(bits(a.with(Multiply, b).with(Add, c)), exactly(&[0]));
    // An f64 would drop the 1, and leave a tie that rounds down.
    let above_a_tie = Expr::constant(Type::U64, (1 << 63) + (1 << 39) + 1);
    assert_eq!(bits(above_a_tie.to(Type::F32)), exactly(&[0x5F00_0001]));
}

/// The name of an enum's variant.
fn variant(value: impl std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    text.chars().take_while(char::is_ascii_alphabetic).collect()
}

#[test]
#[ignore = "make test-full runs it"]
fn programs_for_amd_have_every_function_and_construct() {
    check_variety(&[AMD]);
}

#[test]
#[ignore = "make test-full runs it"]
fn programs_for_both_vendors_have_every_function_and_construct() {
    check_variety(&[AMD, NVIDIA]);
}

/// Also checks that few results are unspecified, and that reductions and scans have every kind of participants.
fn check_variety(machines: &[Machine]) {
    let mut seen = BTreeSet::new();
    for &machine in machines {
        let (mut folds, mut values, mut open) = (Vec::new(), 0, 0);
        for seed in 0..2500 {
            let program = generate(seed + 2500 * machine.vendor as u64, machine);
            let evaluation = evaluate(&program, machine).expect("it is defined");
            folds.extend(evaluation.folds);
            for value in evaluation.output.values().flatten() {
                values += 1;
                open += usize::from(*value == Expected::Unspecified);
            }
            for statement in program::statements(&program.body) {
                seen.insert(match statement {
                    Leave(exit, _) => variant(exit),
                    _ => variant(statement),
                });
            }
            for expr in program::expressions(&program.body) {
                seen.insert(match &expr.node {
                    Node::Wave(call) | Node::Collective(call, _) => call.name(),
                    Node::Arithmetic(operator) => variant(operator),
                    node => variant(node),
                });
            }
        }
        assert!(20 * open < values, "{open} of {values} values go unchecked");
        use Participants::*;
        for callers in [FullWave, LowestLanes, Holes, Groups] {
            for is_nested in [false, true] {
                let kind = (callers, is_nested);
                let count = folds.iter().filter(|&&fold| fold == kind).count();
                let is_frequent = 200 * count > folds.len();
                assert!(is_frequent, "{machine:?} has {count} of {kind:?}");
            }
        }
    }
    let constructs = "Assign Store Scatter ReduceIn Row If Loop Helper Break Return SyncLanes SyncThreads AssumeSize Constant \
        Variable Input UniformInput Argument ThreadId LaneId LaneMask Add Subtract Multiply And Or \
        Xor ShiftLeft ShiftRight Less Equal MultiplyAdd Select Convert";
    let missing: Vec<_> = (constructs.split(' ').map(String::from))
        .chain(Team::ALL.into_iter().flat_map(Call::all).map(Call::name))
        .filter(|name| !seen.contains(name))
        .collect();
    assert!(missing.is_empty(), "no program has {missing:?}");
}

/// Plants a bug: suffix scans with `add` and `xor` run the wrong way, but only within loops.
fn miscompile(block: &mut [Statement], is_in_loop: bool) {
    fn reverse(expr: &mut Expr) {
        if let Node::Wave(export) = &mut expr.node
            && let Function::Fold(span @ Span::Suffix, Op::Add | Op::Xor, _) = &mut export.function
        {
            *span = Span::Prefix;
        }
        expr.operands.iter_mut().for_each(reverse);
    }
    for statement in block {
        match statement {
            Assign(_, expr) if is_in_loop => reverse(expr),
            Loop(_, _, body) => miscompile(body, true),
            If(_, body, _) | Helper(_, body) => miscompile(body, is_in_loop),
            _ => {}
        }
    }
}

#[test]
fn the_shrinker_leaves_only_what_a_bug_needs() {
    let output = |program: &Program| evaluate(program, AMD).map(|done| done.output);
    let fails = |program: &Program| {
        let mut miscompiled = program.clone();
        miscompile(&mut miscompiled.body, false);
        output(program) != output(&miscompiled)
    };
    let size = |program: &Program| program::statements(&program.body).count();
    let programs = (0..1000).map(|seed| generate(seed, AMD));
    let failing = programs.filter(|program| size(program) > 20 && fails(program));
    let shrunk = Vec::from_iter(failing.take(3).map(|program| shrink(program, AMD, fails)));
    assert_eq!(shrunk.len(), 3);
    for small in shrunk {
        // The loop, the call in it, and a store.
        assert!(fails(&small) && size(&small) <= 4, "{:#?}", small.body);
        assert_eq!(program::calls(&small.body), 1);
    }
}
