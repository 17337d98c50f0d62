//! Turns the device pass's unoptimised NVPTX IR into IR for the CPU.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use anyhow::{Result, bail};
use regex_lite::Regex;

use crate::ir;
use crate::table::{DYNAMIC_SHARED, Module, Output};

const POSITION: &str = "__gpu_rs_cpu_position";
/// The optimiser runs before the instrumentation. With this after each access, it cannot hoist or merge them, which
/// would cause false races and lose their lines.
const BARRIER: &str =
    "  call void asm sideeffect \"\", \"~{memory}\"() nomerge nounwind willreturn";

pub fn for_cpu(device: &str, module: &Module) -> Result<String> {
    let kernels = kernels_in(device);
    let bounds = launch_bounds(device);
    let names = new_names(device, &kernels, module);
    let target = Regex::new(r#""target-(cpu|features)"="[^"]*""#)?;
    let address_class = Regex::new(r"DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef(, )?")?;
    let (mut output, mut locals) = (Output::default(), Locals::default());
    for line in device.lines() {
        refuse_vendor_code(device, line)?;
        let symbol = ir::symbol_of(line).unwrap_or_default().0;
        let is_merged = || {
            names
                .get(symbol)
                .is_some_and(|it| !it.starts_with(&format!("{symbol}.")))
        };
        let new = match line.as_bytes().first() {
            // The lines that name the target.
            Some(b't') => continue,
            Some(b'@') if is_merged() => continue,
            // Within a thread it is constant, and reads of constants need no check.
            Some(b'@') if symbol == POSITION => without_gpu(line).replace(" global ", " constant "),
            Some(b'a') => target.replace_all(line, "").into(),
            Some(b'!') if line.contains("DW_OP_xderef") => {
                address_class.replace_all(line, "").into()
            }
            Some(b'!') if !line.contains('@') => {
                line.replace("\"Dwarf Version\", i32 2", "\"Dwarf Version\", i32 5")
            }
            _ => without_gpu(&ir::rename(line, |it| names.get(it).cloned())),
        };
        if line.starts_with('@') && !symbol.starts_with("llvm.") {
            output.add_variable(&new, symbol, is_shared(line))?;
        } else if line.starts_with("define ") {
            if kernels.contains(&symbol) {
                let group = line.split(' ').find(|it| it.starts_with('#'));
                let bound = bounds.get(symbol).or_else(|| bounds.get(group?));
                output.add_thunk(&new, symbol, bound.copied().unwrap_or(1024))?;
            }
            locals.0.clear();
            // The launch unwinds stacks to find its calls, which NVPTX's functions do not allow for.
            let definition = new.replacen(" #", " uwtable #", 1);
            // Accesses through a `__restrict__` pointer would get past the barriers.
            writeln!(output.text, "{}", definition.replace(" noalias", ""))?;
        } else if locals.is_other_access(line) {
            writeln!(output.text, "{new}\n{BARRIER}")?;
        } else {
            writeln!(output.text, "{new}")?;
        }
    }
    output.add_table(module)?;
    Ok(output.text)
}

/// The values of a function that point into its own variables.
#[derive(Default)]
struct Locals<'a>(HashSet<&'a str>);

impl<'a> Locals<'a> {
    /// Takes each instruction in turn, and tells whether it loads or stores through any other pointer.
    fn is_other_access(&mut self, line: &'a str) -> bool {
        let Some(instruction) = line.strip_prefix("  ") else {
            return false;
        };
        let named = instruction
            .split_once(" = ")
            .filter(|it| it.0.starts_with('%'));
        let (result, operation) = named.unwrap_or(("", instruction));
        let pointer = ir::split_outside(ir::split_outside(operation, b",").1, b",").0;
        let is_local = || self.0.contains(pointer.trim_start_matches(" ptr "));
        match operation.split(' ').next() {
            Some("alloca") => _ = self.0.insert(result),
            Some("getelementptr") if is_local() => _ = self.0.insert(result),
            Some("load" | "store") => return !is_local() && !pointer.contains(POSITION),
            _ => {}
        }
        false
    }
}

fn is_shared(variable: &str) -> bool {
    variable.contains(" addrspace(3) global ")
}

/// Clang 19 lists kernels in metadata, and later ones give them a calling convention.
fn kernels_in(device: &str) -> HashSet<&str> {
    let is_kernel = |it: &&str| match it.starts_with('!') {
        true => it.contains(", !\"kernel\", i32 1"),
        false => it.starts_with("define ") && it.contains(" ptx_kernel "),
    };
    HashSet::from_iter(
        device
            .lines()
            .filter(is_kernel)
            .filter_map(|it| Some(ir::symbol_of(it)?.0)),
    )
}

/// The first argument of each `__launch_bounds__`: by kernel until clang 21, and since then by group of attributes.
fn launch_bounds(device: &str) -> HashMap<&str, u32> {
    HashMap::from_iter(device.lines().filter_map(|line| {
        let (key, rest) = match line.strip_prefix("attributes ") {
            Some(group) => (group.split(' ').next()?, line.split_once("maxntid\"=\"")?.1),
            None => (
                ir::symbol_of(line)?.0,
                line.split_once("!\"maxntidx\", i32 ")?.1,
            ),
        };
        Some((key, rest.split(['"', '}']).next()?.parse().ok()?))
    }))
}

/// Keeps the device's symbols apart from the host's, which have the same names.
fn new_names<'a>(
    device: &'a str,
    kernels: &HashSet<&str>,
    module: &Module,
) -> HashMap<&'a str, String> {
    let suffix = if module.is_relocatable {
        "device"
    } else {
        module.id
    };
    let new_name = |line: &'a str| {
        let is_function = line.starts_with("define ") || line.starts_with("declare ");
        let (name, rest) = ir::symbol_of(line).filter(|_| is_function || line.starts_with('@'))?;
        let is_declared = line.starts_with("declare ") || rest.starts_with(" = external ");
        let is_local = line.starts_with("define internal ")
            || [" = internal ", " = private "]
                .iter()
                .any(|it| rest.starts_with(it));
        // Another file's `extern "C"` function cannot be told from the C library's, so both keep their names.
        let is_c_function = is_function && !name.starts_with("_Z") && !kernels.contains(&name);
        let new = match name {
            "malloc" => "__gpu_rs_runtime_malloc".into(),
            "free" => "__gpu_rs_runtime_free".into(),
            _ if is_declared && is_shared(line) => DYNAMIC_SHARED.into(),

            _ if name.starts_with("llvm.") || is_local || is_shared(line) => return None,

            _ if is_declared && name.starts_with("__gpu_") => return None,
            _ if is_c_function && (is_declared || module.is_relocatable) => return None,
            _ => format!("{name}.{suffix}"),
        };
        Some((name, new))
    };
    let mut names = HashMap::from_iter(device.lines().filter_map(new_name));
    // Clang renames a relocatable file's static variable once the host uses it, but leaves earlier uses as they were.
    let stale =
        |(name, new): (&&'a str, &String)| Some((name.split_once("__static__")?.0, new.clone()));
    names.extend(Vec::from_iter(names.iter().filter_map(stale)));
    names
}

fn refuse_vendor_code(device: &str, line: &str) -> Result<()> {
    let is_call = line.starts_with("  ") && line.contains("call ");
    // An empty statement is only a barrier for the optimiser.
    let has_assembly =
        || line.contains(" asm ") && line.split('"').nth(1).is_some_and(|it| !it.is_empty());
    if is_call && (has_assembly() || line.contains("@llvm.nvvm.")) {
        bail!(
            "{}: the CPU launch lacks inline assembly and the vendors' builtins; \
             write it in C++ under `#ifdef GPUINTRIN_RS_CPU`",
            ir::source_line(device, line).unwrap_or("device code".into())
        );
    }
    Ok(())
}

/// Removes the address spaces and the kernels' calling convention. Without `dso_local`, the code can go in a library.
fn without_gpu(line: &str) -> String {
    const REPLACEMENTS: [(&str, &str); 7] = [
        (" addrspace(1)", ""),
        (" addrspace(3)", ""),
        (" addrspace(4)", ""),
        (" addrspace(5)", ""),
        ("addrspacecast", "bitcast"),
        (" ptx_kernel", ""),
        (" dso_local", ""),
    ];
    let (code, string) = line.split_at(line.find(" c\"").unwrap_or(line.len()));
    let replace = |code: String, (old, new): &(&str, &str)| {
        if code.contains(old) {
            code.replace(old, new)
        } else {
            code
        }
    };
    REPLACEMENTS.iter().fold(code.into(), replace) + string
}

/// Constants that no kernel uses may point to the host's functions, which the device lacks.
pub fn weaken_new_imports(without_constants: &str, with_constants: String) -> String {
    fn imports(ir: &str) -> HashSet<&str> {
        let is_import = |it: &&str| it.starts_with("declare ") || it.contains(" = external ");
        HashSet::from_iter(
            ir.lines()
                .filter(is_import)
                .filter_map(|it| Some(ir::symbol_of(it)?.0)),
        )
    }
    let new = &imports(&with_constants) - &imports(without_constants);
    let weak = String::from_iter(new.iter().map(|it| format!("module asm \".weak {it}\"\n")));
    with_constants + &weak
}

/// Makes the host pass's IR register its handles before the program's own constructors can use them.
pub fn host(ir: &str) -> Result<String> {
    // With relocatable device code, clang leaves this variable to the device link.
    let handle = Regex::new(r"(@__hip_gpubin_handle\w*) = external .*")?;
    let own = |line: &str| match line.starts_with("@__hip_gpubin_handle") {
        true => handle.replace(line, "$1 = internal global ptr null").into(),
        false => line.replace(
            "i32 65535, ptr @__hip_module_ctor",
            "i32 201, ptr @__hip_module_ctor",
        ),
    };
    Ok(ir.split_inclusive('\n').map(own).collect())
}
