//! Turns the device pass's unoptimised NVPTX IR into IR for the CPU, with a table of its kernels and variables.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Result, bail};
use regex_lite::Regex;

use crate::ir::{self, split_outside};

/// The launch finds shared memory by this section.
const SHARED: &str = ", section \".gpuintrin.shared\"";
/// `program.c` defines it.
const DYNAMIC_SHARED: &str = "__gpu_rs_dynamic_shared";
/// A gap after each variable, in which an index out of bounds lands.
const GAP: &str = "[256 x i8]";
/// The runtime's `Entry`.
const ENTRY: &str = "{ptr, ptr, i64, ptr, ptr}";

/// The fields of the runtime's `Module` and `Defaults`.
pub struct Module<'a> {
    pub id: &'a str,
    /// Other files may use this one's device functions and variables.
    pub is_relocatable: bool,
    pub lanes: u32,
    pub has_fixed_lanes: bool,
    pub is_cuda: bool,
    pub checks_races: bool,
}

#[derive(Default)]
struct Output {
    text: String,
    /// The runtime's `Entry` for each kernel and variable.
    entries: Vec<String>,
    /// The table points to the gaps, so that the optimiser keeps them.
    gaps: Vec<String>,
}

pub fn for_cpu(device: &str, module: &Module) -> Result<String> {
    let kernels = kernels_in(device);
    let names = new_names(device, &kernels, module);
    let target = Regex::new(r#""target-(cpu|features)"="[^"]*""#)?;
    let address_class = Regex::new(r"DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef(, )?")?;
    let mut output = Output::default();
    for line in device.lines() {
        refuse_vendor_code(device, line)?;
        let symbol = ir::symbol_of(line).unwrap_or_default().0;
        let is_merged = || {
            names
                .get(symbol)
                .is_some_and(|it| !it.starts_with(&format!("{symbol}.")))
        };
        let new = match line.as_bytes().first() {
            Some(b't') => continue,
            Some(b'@') if is_merged() => continue,
            // Within a thread it is constant, and reads of constants need no check.
            Some(b'@') if symbol == "__gpu_rs_cpu_position" => {
                without_gpu(line).replace(" global ", " constant ")
            }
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
            output.add_variable(&new, symbol, line.contains(" addrspace(3) global "))?;
        } else if line.starts_with("define ") {
            if kernels.contains(&symbol) {
                output.add_thunk(&new, symbol)?;
            }
            // The launch unwinds stacks to find its calls, which NVPTX's functions do not allow for.
            writeln!(output.text, "{}", new.replacen(" #", " uwtable #", 1))?;
        } else {
            writeln!(output.text, "{new}")?;
        }
    }
    output.add_table(module)?;
    Ok(output.text)
}

/// Clang 19 lists kernels in metadata, and later ones give them a calling convention.
fn kernels_in(device: &str) -> Vec<&str> {
    let is_kernel = |it: &&str| match it.starts_with('!') {
        true => it.contains(", !\"kernel\", i32 1"),
        false => it.starts_with("define ") && it.contains(" ptx_kernel "),
    };
    Vec::from_iter(
        device
            .lines()
            .filter(is_kernel)
            .filter_map(|it| Some(ir::symbol_of(it)?.0)),
    )
}

/// Keeps the device's symbols apart from the host's, which have the same names.
fn new_names<'a>(device: &'a str, kernels: &[&str], module: &Module) -> HashMap<&'a str, String> {
    let suffix = if module.is_relocatable {
        "device"
    } else {
        module.id
    };
    let new_name = |line: &'a str| {
        let is_function = line.starts_with("define ") || line.starts_with("declare ");
        let (name, rest) = ir::symbol_of(line).filter(|_| is_function || line.starts_with('@'))?;
        let is_declared = line.starts_with("declare ") || rest.starts_with(" = external ");
        // Another file's `extern "C"` function cannot be told from the C library's, so both keep their names.
        let is_c_function = is_function && !name.starts_with("_Z") && !kernels.contains(&name);
        let new = match name {
            "malloc" => "__gpu_rs_runtime_malloc".into(),
            "free" => "__gpu_rs_runtime_free".into(),
            _ if is_declared && !is_function && rest.contains(" addrspace(3) ") => {
                DYNAMIC_SHARED.into()
            }
            _ if name.starts_with("llvm.") || name.starts_with(|it: char| it.is_ascii_digit()) => {
                return None;
            }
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
    const REPLACEMENTS: [(&str, &str); 8] = [
        (" addrspace(1)", ""),
        (" addrspace(3)", ""),
        (" addrspace(4)", ""),
        (" addrspace(5)", ""),
        ("addrspacecast", "bitcast"),
        (" ptx_kernel", ""),
        (" dso_local", ""),
        (
            " externally_initialized constant",
            " externally_initialized global",
        ),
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

fn size_of(of_type: &str) -> String {
    format!("i64 ptrtoint (ptr getelementptr ({of_type}, ptr null, i32 1) to i64)")
}

impl Output {
    fn add_entry(&mut self, symbol: &str, address: &str, rest: &str) -> Result<()> {
        // CUDA's and HIP's passes mark a relocatable file's private symbols differently.
        let symbol = symbol
            .replace("__intern__", ".intern.")
            .replace("__static__", ".static.");
        let name = format!("@__gpu_rs_name.{}", self.entries.len());
        writeln!(
            self.text,
            "{name} = private constant [{} x i8] c\"{symbol}\\00\"",
            symbol.len() + 1
        )?;
        self.entries
            .push(format!("{ENTRY} {{ptr {name}, ptr {address}, {rest}}}"));
        Ok(())
    }

    fn add_gap(&mut self, content: &str, section: &str) -> Result<()> {
        let name = format!("@__gpu_rs_gap.{}", self.gaps.len());
        writeln!(
            self.text,
            "{name} = private global {GAP} {content}{section}"
        )?;
        self.gaps.push(format!("ptr {name}"));
        Ok(())
    }

    fn add_variable(&mut self, line: &str, symbol: &str, is_shared: bool) -> Result<()> {
        let (address, definition) = split_outside(line, b" ");
        let kinds = [" global ", " constant "]
            .into_iter()
            .filter_map(|it| Some((definition.find(it)?, it)));
        let Some((start, kind)) = kinds
            .min()
            .filter(|_| !definition.starts_with("= external "))
        else {
            return Ok(writeln!(self.text, "{line}")?);
        };
        let (value, attributes) = split_outside(&definition[start + kind.len()..], b",");
        let of_type = split_outside(value, b" ").0;
        if is_shared {
            // A comdat would put the array in a section of its own, away from its gap.
            let (_, attributes) = attributes.split_once("align ").unwrap_or(("", "16"));
            writeln!(
                self.text,
                "{address} = internal global {of_type} undef{SHARED}, align {attributes}"
            )?;
            self.gaps.push(format!("ptr {address}"));
            return self.add_gap("undef", SHARED);
        }
        writeln!(self.text, "{line}")?;
        if kind == " global " {
            // The variable is in .bss or in .data.
            self.add_gap("zeroinitializer", "")?;
            self.add_gap(&format!("c\"{:256}\"", ""), "")?;
        }
        self.add_entry(
            symbol,
            address,
            &format!("{}, ptr null, ptr null", size_of(of_type)),
        )
    }

    /// Adds a function that calls a kernel with the arguments to which an array points.
    fn add_thunk(&mut self, definition: &str, symbol: &str) -> Result<()> {
        let (kernel, rest) = ir::symbol_of(definition).unwrap_or_default();
        let (mut parameters, mut arguments) = (split_outside(&rest[1..], b")").0, Vec::new());
        let mut layout = Vec::new();
        let thunk = format!("@__gpu_rs_thunk.{}", self.entries.len());
        writeln!(
            self.text,
            "define internal void {thunk}(ptr %all) uwtable {{"
        )?;
        while !parameters.is_empty() {
            let (parameter, rest) = split_outside(parameters, b",");
            let (typed, index) = (
                parameter.trim().rsplit_once(" %").unwrap_or_default().0,
                arguments.len(),
            );
            writeln!(
                self.text,
                "  %slot{index} = getelementptr ptr, ptr %all, i64 {index}"
            )?;
            writeln!(self.text, "  %at{index} = load ptr, ptr %slot{index}")?;
            arguments.push(if let Some((_, rest)) = typed.split_once(" byval(") {
                let (of_type, rest) = split_outside(rest, b")");
                let alignment = rest.split(' ').nth(2).unwrap_or("1");
                layout.extend([size_of(of_type), format!("i64 {alignment}")]);
                format!("{typed} %at{index}")
            } else {
                let of_type = split_outside(typed, b" ").0;
                layout.extend([size_of(of_type), size_of(of_type)]);
                writeln!(
                    self.text,
                    "  %value{index} = load {of_type}, ptr %at{index}, align 1"
                )?;
                format!("{typed} %value{index}")
            });
            parameters = rest;
        }
        let arguments = arguments.join(", ");
        writeln!(
            self.text,
            "  notail call void @\"{kernel}\"({arguments}) noinline\n  ret void\n}}"
        )?;
        writeln!(
            self.text,
            "{thunk}.layout = private constant [{} x i64] [{}]",
            layout.len(),
            layout.join(", ")
        )?;
        let rest = format!("i64 {}, ptr {thunk}, ptr {thunk}.layout", layout.len() / 2);
        self.add_entry(symbol, &thunk, &rest)
    }

    fn add_table(&mut self, module: &Module) -> Result<()> {
        let (id, lanes) = (module.id, module.lanes);
        let [is_fixed, is_cuda, checks_races] =
            [module.has_fixed_lanes, module.is_cuda, module.checks_races].map(u8::from);
        let (count, entries) = (self.entries.len(), self.entries.join(", "));
        let (gap_count, gaps) = (self.gaps.len(), self.gaps.join(", "));
        // The priority makes the table known before the host's constructor registers its handles.
        Ok(writeln!(
            self.text,
            "@{DYNAMIC_SHARED} = external global [0 x i8]
@__gpu_rs_id = private constant [17 x i8] c\"{id}\\00\"
@__gpu_rs_entries = private constant [{count} x {ENTRY}] [{entries}]
@__gpu_rs_gaps = private constant [{gap_count} x ptr] [{gaps}]
@__gpu_rs_module = private constant {{ptr, ptr, i64, i32, i8, i8, i8, ptr}} {{ptr @__gpu_rs_id, ptr @__gpu_rs_entries,
  i64 {count}, i32 {lanes}, i8 {is_fixed}, i8 {is_cuda}, i8 {checks_races}, ptr @__gpu_rs_gaps}}
@llvm.global_ctors = appending global [1 x {{i32, ptr, ptr}}] [{{i32, ptr, ptr}} {{i32 200, ptr @__gpu_rs_register, ptr null}}]
declare void @__gpu_rs_runtime_add_module(ptr)
define internal void @__gpu_rs_register() {{
  call void @__gpu_rs_runtime_add_module(ptr @__gpu_rs_module)
  ret void
}}"
        )?)
    }
}
