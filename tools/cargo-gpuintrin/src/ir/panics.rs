//! Edits to the functions that start a panic, and to the trap that ends it.

pub(crate) mod checks;
pub(crate) mod defer;
pub(crate) mod report;

use super::{defined_function, edit_lines, find_pair, has_word, opcode, with_attribute};

/// Inlines the functions that start a panic, and the one that gives its literal message. Unless the handler formats
/// the message, they then optimise away, whereas a single call would cost the kernel a stack and many registers.
pub(crate) fn inline(module: &str) -> String {
    edit_lines(module, |line| {
        if defined_function(line).is_some_and(|name| name.contains("PanicMessage6as_str")) {
            return Some(with_attribute(line, "alwaysinline"));
        }
        let never_returns = line.starts_with("attributes #") && line.contains(" noreturn");
        let is_wanted = never_returns && (line.contains(" noinline") || line.contains(" cold"));
        is_wanted.then(|| {
            line.replace(" noinline", "")
                .replace(" noreturn", " alwaysinline noreturn")
        })
    })
}

pub(crate) fn prevents_inlining(line: &str) -> bool {
    !line.starts_with(['@', ';', '!']) && has_word(line, "noreturn") && has_word(line, "noinline")
}

const PADDING: &str = r#"  call void asm sideeffect "", ""()"#;

/// Adds an empty `asm` after each trap. If a trap ends its basic block, LLVM 22 for gfx11 skips the pseudo-instructions
/// of all later blocks, and then crashes on them.
pub(crate) fn pad_traps(module: &str) -> String {
    edit_lines(module, |line| {
        let is_trap = line.starts_with("  ") && line.contains("call void @llvm.trap()");
        is_trap.then(|| format!("{line}\n{PADDING}"))
    })
}

pub(crate) fn unpadded_trap(module: &str) -> Option<&str> {
    let is_trap = |line: &str| line.contains("@llvm.trap") && opcode(line).is_some();
    Some(find_pair(module, |line, next| is_trap(line) && next != PADDING)?.0)
}
