//! Edits to the functions that start a panic, and to the trap that ends it.

use super::{edit_lines, find_pair, has_word, opcode};

/// Inlines the functions that start a panic. If the panic handler ignores the message, they then optimise away, whereas
/// a single call would cost the kernel a stack and many registers.
pub(crate) fn inline(module: &str) -> String {
    edit_lines(module, |line| {
        let never_returns = line.starts_with("attributes #") && line.contains(" noreturn");
        never_returns.then(|| line.replace(" noinline", " alwaysinline"))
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
