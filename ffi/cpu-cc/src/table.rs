//! Writes the IR from which the runtime learns of a file's kernels and variables.

use std::fmt::Write;

use anyhow::Result;

use crate::ir::{self, split_outside};

/// The launch finds shared memory by this section.
const SHARED: &str = ", section \".gpuintrin.shared\"";
/// `program.c` defines it.
pub const DYNAMIC_SHARED: &str = "__gpu_rs_dynamic_shared";
/// A gap on each side of a variable, in which an index out of bounds lands.
const GAP: &str = "[256 x i8]";
/// The runtime's `Entry`.
const ENTRY: &str = "{ptr, ptr, i64, ptr, ptr, i32}";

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
pub struct Output {
    pub text: String,
    /// The runtime's `Entry` for each kernel and variable.
    entries: Vec<String>,
    /// The table points to the gaps, so that the optimiser keeps them.
    gaps: Vec<String>,
}

fn size_of(of_type: &str) -> String {
    format!("i64 ptrtoint (ptr getelementptr ({of_type}, ptr null, i32 1) to i64)")
}

impl Output {
    fn add_entry(&mut self, symbol: &str, address: &str, rest: &str) -> Result<()> {
        // The two passes mark a relocatable file's private symbols differently, so the runtime ignores the marks.
        let symbol = ["__intern__", "__static__"]
            .iter()
            .fold(symbol, |name, mark| name.split(mark).next().unwrap_or(name));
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

    /// Defines a variable between gaps, which are in its section if their `content` is of the same kind.
    fn add_between_gaps(&mut self, definition: &str, contents: &[&str]) -> Result<()> {
        for middle in [definition, ""] {
            for content in contents {
                let name = format!("@__gpu_rs_gap.{}", self.gaps.len());
                writeln!(self.text, "{name} = private global {GAP} {content}")?;
                self.gaps.push(format!("ptr {name}"));
            }
            writeln!(self.text, "{middle}")?;
        }
        Ok(())
    }

    pub fn add_variable(&mut self, line: &str, symbol: &str, is_shared: bool) -> Result<()> {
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
        let (linkage, rest) = (&definition[..start], &definition[start + kind.len()..]);
        let (value, attributes) = split_outside(rest, b",");
        let of_type = split_outside(value, b" ").0;
        let entry = format!("{}, ptr null, ptr null, i32 0", size_of(of_type));
        if is_shared {
            // A comdat would put the array in a section of its own, away from its gaps.
            let (_, attributes) = attributes.split_once("align ").unwrap_or(("", "16"));
            let array =
                format!("{address} = internal global {of_type} undef{SHARED}, align {attributes}");
            self.gaps.push(format!("ptr {address}"));
            self.add_between_gaps(&array, &[&format!("undef{SHARED}")])
        } else if linkage.starts_with("= private") || symbol.starts_with("_ZT") {
            // Literals and virtual tables have no name in the source.
            writeln!(self.text, "{line}")?;
            self.add_entry("", address, &entry)
        } else {
            // Reads of a constant would not be instrumented. The variable is then in .bss or in .data.
            let filled = format!("c\"{:256}\"", "");
            self.add_between_gaps(
                &format!("{address} {linkage} global {rest}"),
                &["zeroinitializer", &filled],
            )?;
            self.add_entry(symbol, address, &entry)
        }
    }

    /// Adds a function that calls a kernel with the arguments to which an array points.
    pub fn add_thunk(&mut self, definition: &str, symbol: &str, most_threads: u32) -> Result<()> {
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
        let rest = format!(
            "i64 {}, ptr {thunk}, ptr {thunk}.layout, i32 {most_threads}",
            layout.len() / 2
        );
        self.add_entry(symbol, "null", &rest)
    }

    pub fn add_table(&mut self, module: &Module) -> Result<()> {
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
