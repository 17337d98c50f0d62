//! Marks functions and calls `convergent`, because rustc does not know that a call may involve other lanes.

use super::{map_lines, opcode, with_attribute};

/// Marks everything that may run a cross-lane operation. LLVM removes the attribute again where it can prove that there
/// is no such operation. Intrinsics already have the right attributes.
pub(crate) fn mark(module: &str) -> String {
    map_lines(module, |line| match needs_mark(line) {
        true => with_attribute(line, "convergent").into(),
        false => line.into(),
    })
}

fn needs_mark(line: &str) -> bool {
    let is_function = line.starts_with("define ") || line.starts_with("declare ");
    let is_call = matches!(opcode(line), Some("call" | "invoke" | "callbr"));
    (is_function || is_call) && !line.contains("@llvm.")
}

pub(crate) fn is_unmarked(line: &str) -> bool {
    needs_mark(line) && !line.contains(") convergent") && !line.contains("addr convergent")
}
