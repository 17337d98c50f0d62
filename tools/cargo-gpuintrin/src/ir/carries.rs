//! Before LLVM 23, AMDGPU merges `(x + y) + 0 + carry` into one addition, whose carry-out wrongly includes that of
//! `x + y` (LLVM PR 204362). Subtractions have the same bug. Multi-word sums often contain that pattern.
//!
//! LLVM must see both operands to match it, so one is hidden wherever the back end may use the carry-out.

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;

use super::arithmetic::{OPERAND, hidden, is_of};
use super::{defined_function, edit_lines, has_word, instructions, opcode, pattern};

/// An addition, a subtraction or a comparison of integers with 32 bits or more.
struct Binary<'a> {
    /// The text before and after the first operand.
    around: [&'a str; 2],
    result: &'a str,
    ty: &'a str,
    bits: &'a str,
    operands: [&'a str; 2],
}

fn is_checked(line: &str) -> bool {
    line.contains("@llvm.uadd.") || line.contains("@llvm.usub.")
}

fn is_candidate(line: &str) -> bool {
    let has_words = || is_of(line, &["i32", "i64", "i128"]);
    match opcode(line) {
        Some("add" | "sub" | "icmp") => has_words() && !has_word(line, "ptr"),
        Some("call") => is_checked(line) && has_words(),
        _ => false,
    }
}

fn parse<'a>(form: &Regex, line: &'a str) -> Option<Binary<'a>> {
    let found = is_candidate(line).then(|| form.captures(line))??;
    let text = |name| Some(found.name(name)?.as_str());
    let first = found.name("x")?;
    Some(Binary {
        around: [&line[..first.start()], &line[first.end()..]],
        result: text("result")?,
        ty: text("type")?,
        bits: text("bits")?,
        operands: [first.as_str(), text("y")?],
    })
}

fn is_constant(operand: &str, value: &str) -> bool {
    let splat = || operand.strip_prefix("splat (")?.strip_suffix(')');
    let scalar = splat().and_then(|it| it.split(' ').nth(1));
    let scalar = scalar.unwrap_or(operand);
    scalar == value || value == "0" && operand == "zeroinitializer"
}

/// The values of a function that a later instruction may take a carry from.
#[derive(Default)]
struct Known<'a> {
    /// The operands of its sums and differences.
    sums: HashMap<&'a str, [&'a str; 2]>,
    /// Booleans that are extended to integers. Each may be an earlier carry.
    flags: HashSet<&'a str>,
}

impl Known<'_> {
    fn may_use_carry(&self, line: &str, binary: &Binary) -> bool {
        let [x, y] = binary.operands;
        // At 32 bits, the pattern can only match if an operand is an earlier carry.
        let may_have_form = |operands: &[&str; 2]| {
            binary.bits != "32" || operands.iter().any(|it| self.flags.contains(it))
        };
        let shows_wrap = |sum, other| {
            let operands = self.sums.get(sum).filter(|it| may_have_form(it));
            operands.is_some_and(|it| {
                it.contains(&other) || is_constant(it[1], "1") && is_constant(other, "0")
            })
        };
        let steps_up = |it: &[&str; 2]| it[0] == x && is_constant(it[1], "1") && may_have_form(it);
        match opcode(line) {
            Some("icmp") if is_constant(y, "-1") => self.sums.values().any(steps_up),
            Some("icmp") => shows_wrap(x, y) || shows_wrap(y, x),
            Some("call") => may_have_form(&binary.operands),
            _ => binary.bits == "128",
        }
    }
}

/// The pattern that [`parse`] takes, and what each function of `module` computes.
fn analyse(module: &str) -> (Regex, HashMap<&str, Known<'_>>) {
    let form = concat!(
        r#"^  (?<result>%(?:"[^"]*"|\S+)) = (?:(?:add|sub|icmp)(?: [a-z]+)*? |[^@]*@[\w.]+\()"#,
        r"(?<type>(?:<\d+ x )?i(?<bits>32|64|128)>?) HINTS(?<x>OPERAND), ",
        r"(?:(?:i\d+|<\d+ x i\d+>) HINTS)?(?<y>OPERAND?)(?:\)(?: #\d+)?)?(?:, !.*)?$"
    );
    let form = form.replace("HINTS", r"(?:noundef |range\(.*?\) )*");
    let form = pattern(&form.replace("OPERAND", OPERAND));
    let mut functions = HashMap::<_, Known>::new();
    for (function, line) in instructions(module) {
        let known = functions.entry(function).or_default();
        match opcode(line) {
            Some("add" | "sub") => {
                (known.sums).extend(parse(&form, line).map(|it| (it.result, it.operands)));
            }
            Some("zext" | "sext") if has_word(line, "i1") || line.contains("i1>") => {
                (known.flags).extend(line.rsplit_once(" = ").map(|it| it.0.trim_start()));
            }
            _ => {}
        }
    }
    (form, functions)
}

pub(crate) fn hide_operands(module: &str) -> String {
    let ((form, functions), mut function, mut count) = (analyse(module), "", 0);
    edit_lines(module, |line| {
        function = defined_function(line).unwrap_or(function);
        let binary = parse(&form, line).filter(|it| functions[function].may_use_carry(line, it))?;
        count += 1;
        let ([before, after], name) = (binary.around, format!("%carry.{count}"));
        let copy = hidden(&name, binary.ty, binary.operands[0]);
        Some(format!("{copy}{before}{name}{after}"))
    })
}

/// An instruction that may use a carry and has no hidden operand, or that cannot be parsed.
pub(crate) fn exposed(module: &str) -> Option<&str> {
    let (form, functions) = analyse(module);
    let is_exposed = |&(function, line): &(&str, &str)| {
        let uses_carry = |it: Binary| functions[function].may_use_carry(line, &it);
        is_candidate(line) && !line.contains("%carry.") && parse(&form, line).is_none_or(uses_carry)
    };
    Some(instructions(module).find(is_exposed)?.1)
}
