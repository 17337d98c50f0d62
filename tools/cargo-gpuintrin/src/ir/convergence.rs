//! rustc does not know that a call may involve other lanes.

use anyhow::Result;

use super::{has_word, map_lines, opcode, postcondition, with_attribute};

/// Marks everything that may run a cross-lane operation. LLVM removes the mark again where it can
/// prove that there is none, and intrinsics bring their own.
pub(super) fn mark(module: &str) -> Result<String> {
    let needs_mark = |line: &str| {
        let is_function = line.starts_with("define ") || line.starts_with("declare ");
        let is_call = matches!(opcode(line), Some("call" | "invoke" | "callbr"));
        (is_function || is_call) && !line.contains("@llvm.")
    };
    let edited = map_lines(module, |line| match needs_mark(line) {
        true => with_attribute(line, "convergent").into(),
        false => line.into(),
    });
    postcondition("mark-convergent", edited, |line| {
        needs_mark(line) && !has_word(line, "convergent")
    })
}
