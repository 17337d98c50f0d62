//! Prints a program as C.

use super::program::{
    self, COLUMNS, Exit, Expr, Node, Operator, Program, RowCall, Statement, UNIFORM_COLUMN,
    Variable,
};
use crate::suite::probe::source::statement;
use gpuintrin_model::{Call, Type};
use std::collections::BTreeMap;

/// The C code that goes once before all kernels, after `common.h`.
pub const PRELUDE: &str = r#"// A product is rounded before it is added to, unless the program asks for an FMA.
#ifndef __CUDACC__
#pragma clang fp contract(off)
// Random code is often pointless, and clang has many ways to say so.
#pragma clang diagnostic ignored "-Weverything"
#else
#pragma nv_diag_suppress 177, 186, 550, 63, 68, 69, 128, 111, 174, 514
#endif

#if defined(__NVPTX__) || defined(__CUDACC__)
// Before CUDA 13.1, ptxas converts the kernel's own double where only its low word is stored.
#define bits_of_f64(...) AFTER(bits, u64 bits; asm("mov.b64 %0, %1;" : "=l"(bits) : "d"(__VA_ARGS__)))
#endif

#if defined(__AMDGPU__) && __clang_major__ == 22
// It makes some comparisons of the kernel's own sum a carry, and gets that wrong: see docs/compiler-faults.md.
#define compared(...) ({ u64 hidden = (__VA_ARGS__); __asm__("" : "+v"(hidden)); hidden; })
#else
#define compared(...) (__VA_ARGS__)
#endif

// Each call has shared memory of its own.
#define SCRATCH(bytes) SHARED __attribute__((aligned(16))) u32 memory[(bytes) / 4]; u32 *scratch = (u32 *)memory

#define PARAMETERS const u64 *in, u64 *out, u32 a_u32, u64 a_u64, f32 a_f32, f64 a_f64
#define ARGUMENTS in, out, a_u32, a_u64, a_f32, a_f64"#;

const THREAD_ID: &str = "  u32 t = __gpu_thread_id_x();\n";

/// Returns the program's helper functions, followed by its kernel.
pub fn render(program: &Program, name: &str) -> String {
    let mut writer = Writer {
        name,
        threads: program.threads,
        helpers: Vec::new(),
    };
    let declare = |v: Variable| format!("  {} v{} = 0;\n", v.ty, v.id);
    let declarations: String = variables(&program.body, None).map(declare).collect();
    let body = writer.block(&program.body, 1, "return");
    let helpers = writer.helpers.concat();
    format!("{helpers}__gpu_kernel void {name}(PARAMETERS) {{\n{THREAD_ID}{declarations}{body}}}")
}

/// The variables that `block` mentions, and `also`, in the order of their ids.
fn variables(block: &[Statement], also: Option<Variable>) -> impl Iterator<Item = Variable> {
    let written = program::statements(block).filter_map(|statement| match statement {
        Statement::Assign(v, _) | Statement::Loop(v, ..) | Statement::Helper(v, _) => Some(*v),
        _ => None,
    });
    let read = program::expressions(block).filter_map(Expr::variable);
    let all = written.chain(read).chain(also);
    BTreeMap::from_iter(all.map(|variable| (variable.id, variable))).into_values()
}

struct Writer<'a> {
    name: &'a str,
    threads: usize,
    helpers: Vec<String>,
}

impl Writer<'_> {
    /// `leave` is the statement that returns from the function.
    fn block(&mut self, block: &[Statement], depth: usize, leave: &str) -> String {
        let indent = "  ".repeat(depth);
        let line = |statement| format!("{indent}{}\n", self.statement(statement, depth, leave));
        block.iter().map(line).collect()
    }

    fn statement(&mut self, statement: &Statement, depth: usize, leave: &str) -> String {
        let mut braces = |block| {
            let indent = "  ".repeat(depth);
            format!("{{\n{}{indent}}}", self.block(block, depth + 1, leave))
        };
        match statement {
            Statement::Assign(variable, value) => format!("v{} = {};", variable.id, expr(value)),
            Statement::Store(row, value) => {
                let (first, ty) = (row * self.threads, value.ty);
                format!("*({ty} *)&out[{first} + t] = {};", expr(value))
            }
            Statement::Scatter(row, value) => {
                let (threads, ty, slots) = (self.threads, value.ty, row + 1);
                format!(
                    "{{ SCRATCH(__GPU_SCATTER_CACHE({slots}, {ty})); {ty} x = {}, *bins = ({ty} *)&out[{row} * {threads}]; \
                     __gpu_block_scatter_begin_{ty}(scratch, {slots}); \
                     __gpu_scatter_add_{ty}(ALL_LANES, bins, x % {threads} * (8 / sizeof x), x, scratch, {slots}); \
                     __gpu_block_scatter_end_{ty}(bins, scratch, {slots}); }}",
                    expr(value)
                )
            }
            Statement::If(condition, then, otherwise) if otherwise.is_empty() => {
                format!("if ({}) {}", truth(condition), braces(then))
            }
            Statement::If(condition, then, otherwise) => {
                let (then, otherwise) = (braces(then), braces(otherwise));
                format!("if ({}) {then} else {otherwise}", truth(condition))
            }
            Statement::Loop(Variable { id, .. }, limit, body) => {
                let (limit, body) = (operand(limit), braces(body));
                format!("for (v{id} = 0; v{id} < {limit}; ++v{id}) {body}")
            }
            Statement::Helper(result, body) => self.helper(*result, body),
            Statement::Leave(Exit::Break, condition) => format!("if ({}) break;", truth(condition)),
            Statement::Leave(Exit::Return, condition) => {
                format!("if ({}) {leave};", truth(condition))
            }
            Statement::SyncLanes(mask) => format!("__gpu_sync_lane({});", expr(mask)),
            Statement::SyncThreads => "__gpu_sync_threads();".into(),
            Statement::AssumeSize => format!("__gpu_assume_block_size({}, 1, 1);", self.threads),
        }
    }

    /// Defines the helper function, and returns the statement that calls it.
    fn helper(&mut self, result: Variable, body: &[Statement]) -> String {
        let (parameters, arguments): (String, String) = variables(body, Some(result))
            .map(|Variable { id, ty }| (format!(", {ty} v{id}"), format!(", v{id}")))
            .unzip();
        let Variable { id, ty } = result;
        let body = self.block(body, 1, &format!("return v{id}"));
        let name = format!("{}_helper{}", self.name, self.helpers.len());
        self.helpers.push(format!(
            "NOT_INLINED {ty} {name}(PARAMETERS{parameters}) {{\n\
             {THREAD_ID}{body}  return v{id};\n}}\n\n"
        ));
        format!("v{id} = {name}(ARGUMENTS{arguments});")
    }
}

/// Prints an expression that is only tested for being nonzero.
fn truth(condition: &Expr) -> String {
    match condition.node {
        Node::Arithmetic(Operator::Less | Operator::Equal) => comparison(condition),
        _ => expr(condition),
    }
}

fn comparison(value: &Expr) -> String {
    let is_less = matches!(value.node, Node::Arithmetic(Operator::Less));
    let [a, b] = [0, 1].map(|index| operand(&value.operands[index]));
    let sign = if is_less { "<" } else { "==" };
    match value.operands[0].ty {
        Type::U64 => format!("compared({a}) {sign} {b}"),
        _ => format!("{a} {sign} {b}"),
    }
}

/// Prints an expression, in brackets if an operator beside it could bind more tightly.
fn operand(value: &Expr) -> String {
    use Operator::*;
    match value.node {
        Node::Arithmetic(Less | Equal | Convert) => expr(value),
        Node::Arithmetic(_) => format!("({})", expr(value)),
        _ => expr(value),
    }
}

fn expr(value: &Expr) -> String {
    let ty = value.ty;
    let call = |name: &str| {
        let arguments = Vec::from_iter(value.operands.iter().map(expr));
        format!("({ty})__gpu_{name}({})", arguments.join(", "))
    };
    match &value.node {
        Node::Constant(bits) => constant(ty, *bits),
        Node::Variable(id) => format!("v{id}"),
        Node::Input(row) => format!("as_{ty}(in[{} + t])", row * COLUMNS),
        Node::UniformInput(row) => format!("as_{ty}(in[{}])", row * COLUMNS + UNIFORM_COLUMN),
        Node::Argument => format!("a_{ty}"),
        Node::ThreadId => "t".into(),
        Node::LaneId => "__gpu_lane_id()".into(),
        Node::LaneMask => "__gpu_lane_mask()".into(),
        Node::Arithmetic(operator) => arithmetic(*operator, value),
        Node::Wave(function) => call(&function.name()),
        Node::Collective(function, word) => collective(*function, *word, value),
        Node::ReduceIn(function) => {
            let name = function.name().replace("reduce", "reduce_in");
            let (own, x) = (function.record(0)[0], expr(&value.operands[0]));
            // The barrier lets a loop use the scratch again.
            format!(
                "AFTER(({ty})all, SCRATCH(512); {own} all = __gpu_{name}({x}, ({own} *)scratch); __gpu_sync_threads_local())"
            )
        }
        Node::Row(function) => row(*function, value),
    }
}

fn row(function: RowCall, call: &Expr) -> String {
    let RowCall {
        ranking,
        ty,
        rows,
        k,
        result: (item, word),
        ..
    } = function;
    let (count, stem) = (call.operands.len(), ranking.stem());
    let (team, bytes, threads, last) = match function.width {
        Some(width) => (
            "tile",
            format!("__GPU_TILE_SCRATCH({count}, {width})"),
            format!("{width} < __gpu_num_lanes() ? {width} : __gpu_num_lanes()"),
            format!(", {width}"),
        ),
        None => (
            "block",
            format!("__GPU_BLOCK_SCRATCH({count}, {COLUMNS})"),
            "__gpu_num_threads_x()".into(),
            String::new(),
        ),
    };
    let keys = Vec::from_iter(
        call.operands
            .iter()
            .map(|key| format!("({ty})({})", expr(key))),
    )
    .join(", ");
    let positions = String::from_iter((0..count).map(|i| format!("{i} * n + t % n, ")));
    let load = function.length.map(|length| {
        format!("__gpu_{team}_load_row_{ty}(keys, positions, {count}, (const {ty} *)in + t / n, {length}, __GPU_DESCENDING{last}); ")
    });
    format!(
        "AFTER(({}){}[{item}], SCRATCH({rows} * {bytes}); {ty} keys[] = {{{keys}}}; u32 n = {threads}, positions[] = {{{positions}}}; \
         {}__gpu_{team}_{stem}_{ty}({}, scratch + t / n * ({bytes} / 4){last}))",
        call.ty,
        ["keys", "positions"][word],
        load.unwrap_or_default(),
        ranking.arguments(&count.to_string(), &k.to_string())
    )
}

fn collective(function: Call, word: usize, call: &Expr) -> String {
    let [record @ .., amount, width] = &call.operands[..] else {
        unreachable!("every call has an amount and a width")
    };
    let bits = |value: &Expr| format!("bits_of_{}({})", value.ty, expr(value));
    let words = Vec::from_iter(record.iter().map(bits)).join(", ");
    let statement = statement(function, record.len(), ["", "n", &expr(width)]);
    let declaration = |_| format!("u32 n = {}; ", expr(amount));
    let amount = function.amount().map(declaration).unwrap_or_default();
    let ty = call.ty;
    format!("AFTER(as_{ty}(w[{word}]), u64 w[] = {{{words}}}; {amount}{statement})")
}

fn constant(ty: Type, bits: u64) -> String {
    match ty {
        Type::F32 => format!("{:?}f", f32::from_bits(bits as u32)),
        Type::F64 => format!("{:?}", f64::from_bits(bits)),
        Type::U64 if bits == u64::MAX => "ALL_LANES".into(),
        Type::U64 => format!("{bits:#x}ull"),
        _ if bits < 1000 => format!("{bits}u"),
        _ => format!("{bits:#x}u"),
    }
}

fn arithmetic(operator: Operator, value: &Expr) -> String {
    use Operator::*;
    let (ty, from) = (value.ty, value.operands[0].ty);
    let at = |index: usize| operand(&value.operands[index]);
    let infix = |sign| format!("{} {sign} {}", at(0), at(1));
    let shift = |sign| format!("{} {sign} ({} & {})", at(0), at(1), ty.bits() - 1);
    match operator {
        Add => infix("+"),
        Subtract => infix("-"),
        Multiply => infix("*"),
        And => infix("&"),
        Or => infix("|"),
        Xor => infix("^"),
        ShiftLeft => shift("<<"),
        ShiftRight => shift(">>"),
        Less | Equal => format!("(u32)({})", comparison(value)),
        MultiplyAdd if ty.is_float() => {
            let suffix = if ty == Type::F32 { "f" } else { "" };
            format!("__builtin_fma{suffix}({}, {}, {})", at(0), at(1), at(2))
        }
        MultiplyAdd => format!("{} + {}", infix("*"), at(2)),
        Select => format!("{} ? {} : {}", at(0), at(1), at(2)),
        Convert if from.is_float() && !ty.is_float() => format!("({ty})bits_of_{from}({})", at(0)),
        Convert => format!("({ty}){}", at(0)),
    }
}
