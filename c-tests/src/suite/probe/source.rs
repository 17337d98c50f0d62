//! Calls and probes in C.

use super::{Flow, Mask, Probe, Source, Step};
use gpuintrin_model::{Call, Function, Operator, Output, Parameter, Team, Variant};

/// What a [`statement`] needs before it.
pub const OPERATORS: &str = include_str!("../../../kernels/operators.h");
/// What a probe needs besides.
pub const MACROS: &str = include_str!("../../../kernels/probe.h");

/// C that makes `call` on the record `u64 w[words]`.
pub fn statement(call: Call, words: usize, [mask, n, width]: [&str; 3]) -> String {
    let operator = match call.function {
        Function::With(_, operator) => Some(operator),
        _ => None,
    };
    let dihedral = format!(
        "dihedral_{}",
        operator.and_then(Operator::size).unwrap_or(0)
    );
    let [bytes, combine, context] = match operator {
        Some(Operator::AnySize) => ["(char *)w + 1", "any_size", "&size"],
        Some(Operator::OutOfLine) => ["(char *)w + 1", "out_of_line", "&size"],
        Some(Operator::Ranges) => ["w", "ranges", "&w[1]"],
        Some(Operator::Best) => ["&x", "best", "0"],
        Some(Operator::FloatSum) => ["x", "float_sum", "0"],
        Some(Operator::Lopsided) => ["w", "lopsided", "0"],
        _ => ["w", &dihedral, "0"],
    };
    let last = words - 1;
    let text = call.in_c(|parameter| match (parameter, call.variant) {
        (Parameter::Mask, _) => mask.into(),
        (Parameter::Value(ty), _) => format!("as_{ty}(w[0])"),
        (Parameter::Predicate, _) => "as_u32(w[0])".into(),
        (Parameter::Values(_), _) => "x".into(),
        (Parameter::Payload, _) => "&payload".into(),
        (Parameter::N, _) => match operator.map(Operator::size) {
            Some(size) => size.map_or("size".into(), |size| size.to_string()),
            None => n.into(),
        },
        (Parameter::Width, _) => width.into(),
        (Parameter::Total(_), Variant::Total) => format!("&x[{last}]"),
        (Parameter::Total(_), Variant::TotalWhereOdd) => format!("w[{last}] % 2 ? &x[{last}] : 0"),
        (Parameter::Total(_), _) => "0".into(),
        (Parameter::Bytes, _) => bytes.into(),
        (Parameter::Combine, _) => combine.into(),
        (Parameter::Context, _) => context.into(),
    });
    match (call.function, call.signature().output, call.value_type()) {
        (Function::With(_, Operator::Best), ..) => format!("AS_BEST({text})"),
        (Function::With(_, Operator::FloatSum), ..) => format!("TYPED(f32, {text})"),
        (Function::With(..), ..) if context == "&size" => format!("u32 size = {n}; {text}"),
        (Function::SortByKey(ty) | Function::MinIndexed(ty) | Function::MaxIndexed(ty), ..) => {
            format!("u32 payload = w[1]; TYPED({ty}, {text}); w[1] = payload")
        }
        (_, Output::Number(ty), _) if call.has_total() => format!("TYPED({ty}, x[0] = {text})"),
        (_, Output::Number(ty), _) => format!("w[0] = bits_of_{ty}({text})"),
        (_, Output::Truth, _) => format!("w[0] = {text}"),
        (_, Output::Nothing, Some(ty)) => format!("TYPED({ty}, {text})"),
        (_, Output::Nothing, None) => text,
    }
}

impl Source {
    /// An expression for the argument, which comes from `field` unless it is worked out.
    pub(super) fn text(self, field: &str) -> String {
        match self {
            Self::Memory => format!("own[{field}]"),
            Self::Uniform => format!("uniform[{field}]"),
            Self::Constant(bits) => format!("{bits:#x}u"),
            Self::Formula(text, _) => format!("AFTER({text}, UNUSED u32 lane = __gpu_lane_id())"),
        }
    }
}

const GUARD: &str = "if (own[ROLE] == CALLS)";

impl Probe {
    pub fn source(&self, name: &str) -> String {
        let slot = if self.team() == Team::Block {
            "slot_3d"
        } else {
            "slot_1d"
        };
        let words = self.words();
        let start = format!("enum {{ WORDS = {words} }};\n  u32 t = {slot}(), layer = 0;");
        let assumption = self
            .assumed
            .map(|[x, y, z]| format!("__gpu_assume_block_size({x}, {y}, {z});"));
        let kernel = format!(
            "__gpu_kernel void {name}(PARAMETERS) {{\n  {}{start}\n  {}\n}}\n",
            assumption.unwrap_or_default(),
            self.body(name)
        );
        if self.flow != Flow::OutOfLine {
            return kernel;
        }
        let calls = match self.keeps_idle_values() {
            true => format!(
                "{} {} return w[0];",
                self.load(0, 0),
                self.call(self.steps[0])
            ),
            false => self.steps() + " return 0;",
        };
        format!(
            "NOT_INLINED u64 {name}_callee(PARAMETERS, UNUSED u64 ballot) {{\n  \
             {start}\n  {calls}\n}}\n{kernel}"
        )
    }

    fn body(&self, name: &str) -> String {
        // The compiler must see that a block's threads stay together.
        let leader = if self.team() == Team::Block && !self.has_consumers() {
            "0"
        } else {
            "t"
        };
        let role = format!("FIELDS(in, layer, {leader})[ROLE]");
        let round = |index, then: &str, otherwise: &str| self.round(name, index, then, otherwise);
        let plain = round(0, "", "");
        let body = match self.flow {
            Flow::Loop => {
                return format!(
                    "for (; {role} != EXITS; layer += {}) {plain}",
                    self.steps.len()
                );
            }
            Flow::Switched => {
                let case = |index| format!("\n  case {index}: {} break;", self.step(index, 0));
                let cases = String::from_iter((0..self.steps.len()).map(case));
                return format!(
                    "for (; {role} != EXITS; ++layer) switch (FIELDS(in, layer, 0)[CHOICE]) {{{cases}\n  }}"
                );
            }
            Flow::BeforeBarrier => return plain + "\n  __gpu_sync_threads();",
            Flow::Staggered => format!(
                "u32 due = 0;
  for (; layer < 3; ++layer) due |= ({role} == CALLS) << layer;
  for (; due != 0; due &= due - 1) {{ layer = __builtin_ctz(due); {plain} }}"
            ),
            Flow::Nested => round(0, &round(1, "", ""), &round(2, "", "")),
            Flow::UsedAfterLoop | Flow::InvariantLoop | Flow::LoggedLoop => {
                self.loop_and_use(&role)
            }
            Flow::Straight | Flow::Defaulted(_) | Flow::OutOfLine | Flow::UsedInBranch => plain,
        };
        format!("if ({role} == EXITS) return;\n  {body}")
    }

    /// Such a lane stores its value after the call that it skips, which shows that its registers are intact.
    fn keeps_idle_values(&self) -> bool {
        self.team() == Team::Wave && self.steps.len() == 1 && !self.has_consumers()
    }

    /// Every step once. `then` and `otherwise` go into the arms of the branch round a single call.
    fn round(&self, name: &str, index: usize, then: &str, otherwise: &str) -> String {
        let ballot = match self.mask {
            Mask::Ballot => "UNUSED u64 ballot = __gpu_ballot(ALL_LANES, own[ROLE] == CALLS);",
            _ => "UNUSED u64 ballot = 0;",
        };
        let callee = (self.flow == Flow::OutOfLine)
            .then(|| format!("{name}_callee(in, out, stride, ballot);"));
        if self.keeps_idle_values() {
            let call = callee.map_or(self.call(self.steps[0]), |callee| {
                format!("w[0] = {callee}")
            });
            let otherwise = match self.flow {
                Flow::Defaulted(bits) => &format!("w[0] = {bits:#x}u;"),
                _ => otherwise,
            };
            let load = self.load(0, index);
            return format!(
                "{{ {load} {ballot}\n  {GUARD} {{ {call} {then} }} else {{ {otherwise} }} STORE }}"
            );
        }
        let is_guarded =
            self.team() == Team::Wave || self.has_consumers() || self.flow == Flow::BeforeBarrier;
        let guard = if is_guarded { GUARD } else { "" };
        format!(
            "{{ AT(0) {ballot} {guard} {{{}\n  }} }}",
            callee.unwrap_or_else(|| self.steps())
        )
    }

    fn loop_and_use(&self, role: &str) -> String {
        let step = self.steps[0];
        let ((word, ty), load, call) = (step.used(), self.load(0, 0), self.call(step));
        let consumer = step.consumer.expect("this flow is for consumers").text();
        // Without the guard, lanes that make no round use the 0, so the compiler has to merge two values.
        let guard = if self.flow == Flow::UsedAfterLoop {
            GUARD
        } else {
            ""
        };
        let after = if self.flow == Flow::LoggedLoop {
            "result[RECORD] = w[0];"
        } else {
            ""
        };
        format!(
            "AT(0) {guard} {{ {ty} last = 0;
  for (; {role} == CALLS; ++layer) {{ {load} {call} last = as_{ty}(w[{word}]); {after} }}
  USE({consumer}) }}"
        )
    }

    fn steps(&self) -> String {
        String::from_iter(
            (0..self.steps.len()).map(|index| format!("\n  {}", self.step(index, index))),
        )
    }

    fn step(&self, index: usize, layer: usize) -> String {
        let step = self.steps[index];
        let (word, ty) = step.used();
        let branch = if self.flow == Flow::UsedInBranch {
            "if (own[CHOICE])"
        } else {
            ""
        };
        let ending = match step.consumer {
            Some(consumer) => format!(
                "{ty} last = as_{ty}(w[{word}]); {branch} USE({})",
                consumer.text()
            ),
            None => "STORE".into(),
        };
        format!(
            "{{ {} {} {ending} }}",
            self.load(index, layer),
            self.call(step)
        )
    }

    fn load(&self, index: usize, layer: usize) -> String {
        format!("AT({layer}) LOAD({})", self.steps[index].record().len())
    }

    pub(super) fn call(&self, step: Step) -> String {
        let mut text = match (step.value, self.flow) {
            (Source::Memory, Flow::InvariantLoop) => "w[0] = FIELDS(in, 0, t)[RECORD]; ".into(),
            (Source::Uniform, Flow::InvariantLoop) => "w[0] = in[RECORD]; ".into(),
            (Source::Memory, _) => String::new(),
            (value, _) => format!("w[0] = {}; ", value.text("RECORD")),
        };
        if self.team() == Team::Wave {
            let mask = match self.mask {
                Mask::Memory => "own[MASK]",
                Mask::Running => "__gpu_lane_mask()",
                Mask::AllOnes => "ALL_LANES",
                Mask::Ballot => "ballot",
            };
            let log = if step.consumer.is_none() {
                "result[MASK] = "
            } else {
                ""
            };
            text += &format!("UNUSED u64 mask = {log}{mask}; ");
        }
        let (n, width) = (step.n.text("AMOUNT"), step.width.text("WIDTH"));
        text + &statement(step.call, step.record().len(), ["mask", &n, &width]) + ";"
    }
}
