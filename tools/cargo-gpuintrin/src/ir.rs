//! Edits to LLVM's text IR that say what rustc cannot.

pub(crate) mod arithmetic;
pub(crate) mod atomics;
pub(crate) mod builtins;
pub(crate) mod names;

use std::borrow::Cow;

use regex_lite::{Captures, Regex};

use crate::Vendor;

/// A `static` in this section lives in the block's shared memory.
const SHARED_SECTION: &str = r#", section ".gpuintrin.shared""#;

/// A global's name, bare or quoted.
const NAME: &str = r#"@(?:[-\w$.]+|"[^"]*")"#;

/// Compiles a pattern that is fixed in the source.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Makes rustc's unoptimised output safe to optimise for any GPU of the family.
pub fn prepare(module: &str, vendor: Vendor) -> String {
    let module = map_lines(module, |line| match line.starts_with("attributes #") {
        true => without_target(line).into(),
        false => convergent(line),
    });
    place_shared_memory(&module, vendor)
}

/// Rewrites a module line by line.
pub fn map_lines<'a>(module: &'a str, mut edit: impl FnMut(&'a str) -> Cow<'a, str>) -> String {
    let mut edited = String::with_capacity(module.len());
    for line in module.lines() {
        edited.push_str(&edit(line));
        edited.push('\n');
    }
    edited
}

/// The name, without `@`, of the function that a line defines.
pub fn defined_function(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("define ")?.split_once('@')?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split('(').next(),
    }
}

/// Each instruction, after the name of its function.
fn instructions(module: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut function = "";
    module.lines().filter_map(move |line| {
        function = defined_function(line).unwrap_or(function);
        line.starts_with("  ").then_some((function, line))
    })
}

/// Adds a function attribute to a definition, a declaration or a call.
pub fn with_attribute(line: &str, attribute: &str) -> String {
    let Some(mut end) = end_of_arguments(line) else {
        return line.to_owned();
    };
    for marker in [" unnamed_addr", " local_unnamed_addr"] {
        if line[end..].starts_with(marker) {
            end += marker.len();
        }
    }
    format!("{} {attribute}{}", &line[..end], &line[end..])
}

/// The offset after the list that directly follows a name, a quoted name or assembly, or an
/// expression. Other lists, such as that of `range(..)`, follow a bare word or a space.
fn end_of_arguments(line: &str) -> Option<usize> {
    let (mut depth, mut is_quoted, mut in_callee) = (0, false, false);
    for (offset, byte) in line.bytes().enumerate() {
        match byte {
            b'"' => {
                is_quoted = !is_quoted;
                in_callee |= depth == 0;
            }
            _ if is_quoted => {}
            b'(' => depth += 1,
            b')' if depth == 1 && in_callee => return Some(offset + 1),
            b')' => {
                depth -= 1;
                in_callee |= depth == 0;
            }
            b'@' | b'%' if depth == 0 => in_callee = true,
            b' ' if depth == 0 => in_callee = false,
            _ => {}
        }
    }
    None
}

/// The names of a module's entry points.
pub(crate) fn kernels(module: &str) -> Vec<&str> {
    let is_kernel = |line: &&str| {
        let head = line.split('@').next().unwrap_or_default();
        head.contains(" amdgpu_kernel ") || head.contains(" ptx_kernel ")
    };
    let definitions = module.lines().filter(|line| line.starts_with("define "));
    definitions
        .filter(is_kernel)
        .filter_map(defined_function)
        .collect()
}

/// The functions and variables that a module declares and does not define, intrinsics aside.
pub(crate) fn undefined_symbols(module: &str) -> Vec<&str> {
    let name = pattern(NAME);
    // An external array in shared memory stands for what the launch asks for.
    let is_variable = |line: &str| line.contains(" = external ") && !line.contains("addrspace(3)");
    module
        .lines()
        .filter(|line| line.starts_with("declare ") || line.starts_with('@') && is_variable(line))
        .filter_map(|line| Some(name.find(line)?.as_str().trim_matches(['@', '"'])))
        .filter(|name| !name.starts_with("llvm."))
        .collect()
}

/// Makes each struct that an AMDGPU kernel takes by value a part of its arguments, as in C. rustc
/// expects a pointer to a copy that the kernel may change, so the kernel now makes that copy.
pub(crate) fn pass_structs_by_value(module: &str) -> String {
    let by_pointer =
        pattern(r"ptr dead_on_return [^,%]*align (\d+) [^%]*?dereferenceable\((\d+)\) %([\w.]+)");
    let local = pattern(r"%([\w.]+)");
    let (mut structs, mut copies) = (Vec::new(), String::new());
    map_lines(module, |line| {
        if line.starts_with("define ") {
            structs.clear();
            if kernels(line).is_empty() {
                return line.into();
            }
            return by_pointer.replace_all(line, |found: &Captures| {
                let (align, size, name) = (&found[1], &found[2], &found[3]);
                structs.push(name.to_owned());
                copies += &format!(
                    "  %own.{name} = alloca [{size} x i8], align {align}, addrspace(5)\n  \
                     %copy.{name} = addrspacecast ptr addrspace(5) %own.{name} to ptr\n  \
                     call void @llvm.memcpy.p0.p4.i64(ptr align {align} %copy.{name}, \
                     ptr addrspace(4) align {align} %{name}, i64 {size}, i1 false)\n"
                );
                format!("ptr addrspace(4) byref([{size} x i8]) align {align} %{name}")
            });
        }
        if structs.is_empty() || !line.starts_with("  ") {
            return line.into();
        }
        let line = local.replace_all(line, |found: &Captures| {
            match structs.iter().any(|name| *name == found[1]) {
                true => format!("%copy.{}", &found[1]),
                false => found[0].to_owned(),
            }
        });
        (std::mem::take(&mut copies) + &line).into()
    })
}

/// Says that shared memory starts with arbitrary bits. Else a read before any write would give an
/// undefined value, which safe code must never see.
pub fn initialise_shared_memory(module: &str) -> String {
    let storage = pattern(r" = [\w ]*addrspace\(3\) global ");
    map_lines(module, |line| {
        match line.starts_with('@') && !line.contains(" = external ") {
            // LLVM will not make a variable with this mark internal by itself.
            true => storage.replace(
                line,
                " = internal addrspace(3) externally_initialized global ",
            ),
            false => line.into(),
        }
    })
}

/// Inlines the functions that lead to a panic. With a handler that ignores the message, nothing is
/// then left of them, whereas a single call would cost a kernel a stack and many registers.
pub(crate) fn inline_panics(module: &str) -> String {
    map_lines(module, |line| {
        match line.starts_with("attributes #") && line.contains(" noreturn") {
            true => line.replace(" noinline", " alwaysinline").into(),
            false => line.into(),
        }
    })
}

/// Keeps a trap from being the last instruction of its block. After one that is, LLVM 22 for gfx11
/// skips the pseudo-instructions of all later blocks, and then crashes on them.
pub(crate) fn pad_traps(module: &str) -> String {
    map_lines(module, |line| {
        match line.starts_with("  ") && line.contains("call void @llvm.trap()") {
            true => format!("{line}\n  call void asm sideeffect \"\", \"\"()").into(),
            false => line.into(),
        }
    })
}

/// Reduces debug information to source lines. With more, NVIDIA's assembler refuses to optimise.
pub(crate) fn keep_only_source_lines(module: &str) -> String {
    let kind = pattern(r"emissionKind: (FullDebug|LineTablesOnly)");
    map_lines(module, |line| match line.contains("!DICompileUnit(") {
        true => kind.replace(line, "emissionKind: DebugDirectivesOnly"),
        false => line.into(),
    })
}

/// Marks everything that may run a cross-lane operation. LLVM removes the mark again where it can
/// prove that there is none, and intrinsics bring their own.
fn convergent(line: &str) -> Cow<'_, str> {
    let is_function = line.starts_with("define ") || line.starts_with("declare ");
    let is_call = line.starts_with("  ") && line.contains(" call ");
    if (is_function || is_call) && !line.contains("@llvm.") {
        with_attribute(line, "convergent").into()
    } else {
        line.into()
    }
}

/// Leaves the GPU and the wave size to whoever compiles the module.
fn without_target(attribute_group: &str) -> String {
    let words = attribute_group.split(' ');
    let mut kept: Vec<&str> = words
        .filter(|word| !word.starts_with("\"target-"))
        .collect();
    if let [.., "{", "}"] = kept[..] {
        // A group cannot be empty, and nothing unwinds on a GPU.
        kept.insert(kept.len() - 1, "nounwind");
    }
    kept.join(" ")
}

/// Moves the statics of [`SHARED_SECTION`] to address space 3.
fn place_shared_memory(module: &str, vendor: Vendor) -> String {
    let definitions = module.lines().filter(|line| line.contains(SHARED_SECTION));
    let shared: Vec<&str> = definitions
        .filter_map(|line| line.split(" = ").next())
        .collect();
    let storage = pattern(r" (addrspace\(1\) )?global ");
    let operand = pattern(&format!(r"(ptr addrspace\(1\) )?({NAME})"));
    map_lines(module, |line| {
        if line.contains(SHARED_SECTION) {
            let line = line.replace(SHARED_SECTION, "");
            return storage
                .replace(&line, " addrspace(3) global ")
                .into_owned()
                .into();
        }
        if !shared.iter().any(|name| line.contains(name)) {
            return line.into();
        }
        operand.replace_all(line, |found: &Captures| match (&found[2], vendor) {
            (name, _) if !shared.contains(&name) => found[0].to_owned(),
            // On AMDGPU rustc already casts each use of a static to a flat pointer.
            (name, Vendor::Amd) => format!("ptr addrspace(3) {name}"),
            (name, Vendor::Nvidia) => format!("addrspacecast (ptr addrspace(3) {name} to ptr)"),
        })
    })
}

#[cfg(test)]
mod tests;
