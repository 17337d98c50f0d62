//! Converts IR for AMDGPU to IR for SPIR-V. The two differ mainly in the numbers of their address spaces.

use anyhow::{Context, Result};
use cargo_gpuintrin::ir::{defined_function, edit_lines, map_lines, opcode, pattern};
use regex_lite::Captures;

use crate::passes::Job;

const PRIVATE: &str = "";
const GENERIC: &str = " addrspace(4)";

pub fn convert(module: &str, job: &Job) -> String {
    let pointer = pattern(r"([ (<{])ptr\b( addrspace\(\d\))?");
    let renumber = |found: &Captures| {
        let space = match found.get(2).map(|it| it.as_str()) {
            None if !job.has_private_pointers => GENERIC,
            None | Some(" addrspace(5)") => PRIVATE,
            Some(other) => other,
        };
        format!("{}ptr{space}", &found[1])
    };
    let idle_cast = pattern(r"addrspacecast (ptr %\S+ to ptr)$");
    // `llvm.amdgcn.is.shared` and `is.private` keep AMDGPU's flat pointer in their signature.
    let test = pattern(r"^  %(\w+)( = .*@llvm\.amdgcn\.is\.\w+\(ptr) addrspace\(4\)[^%]*(%\w+)");
    // LLVM 23 crashes on a `select` that takes its operand straight from inline assembly.
    let pin = pattern(r"^  %(\w+)( = .* (i\d+) asm .*)");
    map_lines(module, |line| {
        if line.starts_with("target triple") {
            return format!(r#"target triple = "{}""#, job.triple).into();
        }
        if line.starts_with("target datalayout") {
            return "".into();
        }
        let mut line = line.to_owned();
        if line.contains("ptr") && !line.starts_with(['!', ';', 'a']) {
            line = pointer.replace_all(&line, renumber).into_owned();
            if line.ends_with(" to ptr") {
                line = idle_cast.replace(&line, "bitcast $1").into_owned();
            }
        }
        if line.contains("@llvm.amdgcn.is.") {
            let cast = "  %flat.$1 = addrspacecast ptr addrspace(4) $3 to ptr\n  %$1$2 %flat.$1";
            line = match opcode(&line) {
                Some(_) => test.replace(&line, cast).into_owned(),
                None => line.replace(GENERIC, ""),
            };
        }
        if line.contains(" asm ") {
            let copied = "  %pin.$1$2\n  %$1 = add $3 %pin.$1, 0";
            line = pin.replace(&line, copied).into_owned();
        }
        for (amd, spirv) in [
            (", addrspace(5)", ""),
            (r#"syncscope("wavefront")"#, r#"syncscope("subgroup")"#),
            (r#"syncscope("agent")"#, r#"syncscope("device")"#),
        ] {
            if line.contains(amd) {
                line = line.replace(amd, spirv);
            }
        }
        with_calling_convention(line).into()
    })
}

/// A line that is still for AMDGPU, or that needs a generic pointer where the caller has none.
pub fn unconverted<'a>(module: &'a str, job: &Job) -> Option<&'a str> {
    module.lines().find(|line| {
        let leaves_shared = || line.contains("addrspacecast") && line.contains("addrspace(3)");
        line.starts_with("target") && line.contains("amdgcn")
            || line.contains("addrspace(5)")
            || job.has_private_pointers && leaves_shared()
    })
}

fn with_calling_convention(line: String) -> String {
    let word = match opcode(&line) {
        Some("call") => "call ",
        _ if line.starts_with("declare ") => "declare ",
        _ if line.starts_with("define internal ") => "define internal ",
        _ if line.starts_with("define ") => "define ",
        _ => return line,
    };
    if line.contains("@llvm.") || line.contains(" asm ") {
        return line;
    }
    let line = line.replacen("dso_local ", "", 1);
    let line = line.replacen("hidden ", "", 1);
    line.replacen(word, &format!("{word}spir_func "), 1)
}

/// Reads the block's actual size in place of its enqueued size. In OpenCL 1 no block is partial, so they are equal.
pub fn with_whole_blocks(module: &str) -> String {
    edit_lines(module, |line| {
        let is_call = opcode(line) == Some("call");
        is_call.then(|| line.replace("36__spirv_BuiltInEnqueued", "28__spirv_BuiltIn"))
    })
}

pub fn allows_partial_blocks(line: &str) -> bool {
    line.contains("Enqueued") && opcode(line).is_some()
}

/// Puts all functions in an address space of their own.
pub fn place_functions(module: &str, space: u32) -> Result<String> {
    Ok(format!("target datalayout = \"P{space}\"\n") + &place_operators(module, space)?)
}

/// Puts the user-defined operator, the only parameter that points to a function, in that address `space`.
pub fn place_operators(module: &str, space: u32) -> Result<String> {
    let operator = pattern(r"call spir_func void (%\w+)\(");
    let mut placed = String::new();
    for function in module.split_inclusive("\n}\n") {
        let Some(head) = function.lines().find(takes_operator) else {
            placed += function;
            continue;
        };
        let found = operator.captures(function);
        let found = found.with_context(|| format!("no call in `{head}`"))?;
        let parameter = pattern(&format!(r"ptr(?: addrspace\(4\))?( [^,%]*{}\b)", &found[1]));
        let moved = parameter.replace(head, format!("ptr addrspace({space})$1"));
        placed += &function.replacen(head, &moved, 1);
    }
    Ok(placed)
}

fn takes_operator(line: &&str) -> bool {
    defined_function(line).is_some_and(|name| name.contains("_with"))
}

/// The definition of an export whose operator is not in that address `space`.
pub fn misplaced_operator(module: &str, space: u32) -> Option<&str> {
    let has_plain_pointer =
        |head: &str| (head.split("ptr ").skip(1)).any(|it| !it.starts_with("addrspace"));
    let mut heads = module.lines().filter(takes_operator);
    heads.find(|head| {
        !head.contains(&format!("ptr addrspace({space})")) || space != 0 && has_plain_pointer(head)
    })
}
