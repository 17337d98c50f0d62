//! Calls to the sysroot's `compiler_builtins`, in place of the operations that LLVM gets wrong on a
//! GPU (NVPTX rounds `%`) or cannot compile (casts between floats and 128-bit integers).

use anyhow::{Result, bail};
use regex_lite::Captures;

use super::{edit_lines, has_word, instructions, opcode, pattern};

/// This must run before the optimiser, which drops the builtins that nothing calls.
pub(crate) fn call(module: &str) -> String {
    let forms = [
        r"(?<op>frem)(?: \w+)*? (?<from>float|double) (?<x>[^,]+), (?<y>[^,]+)",
        r"(?<op>[su]itofp)(?: nneg)? (?<from>i128) (?<x>\S+) to (?<to>float|double)",
        r"(?<op>fpto[su]i) (?<from>float|double) (?<x>\S+) to (?<to>i128)",
        r"call (?<to>i128) @llvm\.(?<op>fpto[su]i)\.sat[\w.]+\((?<from>float|double) (?<x>\S+)\)",
    ];
    let forms = forms.map(|form| pattern(&format!(" = {form}")));
    let call = |found: &Captures| {
        let (operation, from) = (&found["op"], &found["from"]);
        let to = found.name("to").map_or(from, |to| to.as_str());
        let operands = ["x", "y"].into_iter().filter_map(|name| found.name(name));
        let operands = Vec::from_iter(operands.map(|it| format!("{from} {}", it.as_str())));
        let operands = operands.join(", ");
        format!(" = call {to} @__gpuintrin_{operation}_{from}_{to}({operands})")
    };
    edit_lines(module, |line| {
        let form = needs_builtin(line).then(|| forms.iter().find(|form| form.is_match(line)))??;
        Some(form.replace(line, call).into())
    })
}

fn needs_builtin(line: &str) -> bool {
    let is_cast = || {
        let casts = ["itofp ", " fptosi ", " fptoui ", ".fptosi.", ".fptoui."];
        casts.iter().any(|cast| line.contains(cast))
    };
    opcode(line).is_some_and(|opcode| opcode == "frem" || line.contains("i128") && is_cast())
}

/// Whether the sysroot has a builtin for this instruction. It has none for vectors, `f16` or `f128`.
pub(crate) fn has_builtin(line: &str) -> bool {
    let is_scalar = || (has_word(line, "float") || has_word(line, "double")) && !line.contains('<');
    needs_builtin(line) && is_scalar()
}

/// Rejects the operations that have no builtin. `core` contains some that no kernel uses, so this check has to
/// wait until the optimiser has dropped them.
pub(crate) fn check_none_is_left(module: &str) -> Result<()> {
    match instructions(module).find(|(_, line)| needs_builtin(line)) {
        Some((function, line)) => bail!(
            "`{function}` has a `%` of floats or a 128-bit cast that LLVM cannot compile for a GPU, \
             and that the pass `call-builtins` cannot handle (`{}`); do it on one `f32` or `f64` at a time",
            line.trim()
        ),
        None => Ok(()),
    }
}
