//! What leads to a panic, and the trap that ends it.

use anyhow::Result;

use super::{has_word, map_lines, opcode, postcondition};

/// Inlines the functions that lead to a panic. With a handler that ignores the message, nothing is
/// then left of them, whereas a single call would cost a kernel a stack and many registers.
pub(crate) fn inline(module: &str) -> Result<String> {
    let edited = map_lines(module, |line| {
        match line.starts_with("attributes #") && line.contains(" noreturn") {
            true => line.replace(" noinline", " alwaysinline").into(),
            false => line.into(),
        }
    });
    postcondition("inline-panics", edited, |line| {
        !line.starts_with(['@', ';', '!'])
            && has_word(line, "noreturn")
            && has_word(line, "noinline")
    })
}

/// Keeps a trap from being the last instruction of its block. After one that is, LLVM 22 for gfx11
/// skips the pseudo-instructions of all later blocks, and then crashes on them.
pub(crate) fn pad_traps(module: &str) -> Result<String> {
    const PADDING: &str = r#"  call void asm sideeffect "", ""()"#;
    let edited = map_lines(module, |line| {
        match line.starts_with("  ") && line.contains("call void @llvm.trap()") {
            true => format!("{line}\n{PADDING}").into(),
            false => line.into(),
        }
    });
    let mut follows_trap = false;
    postcondition("pad-traps", edited, |line| {
        let is_trap = line.contains("@llvm.trap") && opcode(line).is_some();
        std::mem::replace(&mut follows_trap, is_trap) && line != PADDING
    })
}
