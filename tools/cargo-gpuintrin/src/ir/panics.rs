//! Edits to the functions that start a panic, and to the trap that ends it.

use super::{has_word, line_pairs, map_lines, opcode};

/// Inlines the functions that start a panic. If the panic handler ignores the message, they then optimise away, whereas
/// a single call would cost the kernel a stack and many registers.
pub(crate) fn inline(module: &str) -> String {
    map_lines(module, |line| {
        match line.starts_with("attributes #") && line.contains(" noreturn") {
            true => line.replace(" noinline", " alwaysinline").into(),
            false => line.into(),
        }
    })
}

pub(crate) fn prevents_inlining(line: &str) -> bool {
    !line.starts_with(['@', ';', '!']) && has_word(line, "noreturn") && has_word(line, "noinline")
}

const PADDING: &str = r#"  call void asm sideeffect "", ""()"#;

/// Adds an empty `asm` after each trap. If a trap ends its basic block, LLVM 22 for gfx11 skips the pseudo-instructions
/// of all later blocks, and then crashes on them.
pub(crate) fn pad_traps(module: &str) -> String {
    map_lines(module, |line| {
        match line.starts_with("  ") && line.contains("call void @llvm.trap()") {
            true => format!("{line}\n{PADDING}").into(),
            false => line.into(),
        }
    })
}

pub(crate) fn unpadded_trap(module: &str) -> Option<&str> {
    let is_trap = |line: &str| line.contains("@llvm.trap") && opcode(line).is_some();
    Some(
        line_pairs(module)
            .find(|&(line, next)| is_trap(line) && next != PADDING)?
            .0,
    )
}
