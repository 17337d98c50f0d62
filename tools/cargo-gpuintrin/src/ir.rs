//! The functions behind the [passes](crate::passes) on LLVM's text IR, and helpers for reading that text.

pub(crate) mod arguments;
pub(crate) mod arithmetic;
pub(crate) mod atomics;
mod blocks;
pub(crate) mod builtins;
pub(crate) mod carries;
pub(crate) mod convergence;
pub(crate) mod endless;
pub mod entry;
pub(crate) mod halves;
pub mod marked;
pub(crate) mod names;
pub(crate) mod panics;
pub(crate) mod plain_accesses;
pub(crate) mod recompute;
mod references;
pub mod shared_memory;
pub(crate) mod stack;
pub mod statics;
pub mod unroll;
mod values;

use std::borrow::Cow;
use std::collections::BTreeSet;

use regex_lite::Regex;

/// The pattern of a global's name, bare or quoted.
const NAME: &str = r#"@(?:[-\w$.]+|"[^"]*")"#;

/// Compiles a pattern that is fixed in the source.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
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

/// Rewrites only the lines for which `edit` returns a replacement.
pub fn edit_lines<'a>(text: &'a str, mut edit: impl FnMut(&'a str) -> Option<String>) -> String {
    map_lines(text, |line| edit(line).map_or(line.into(), Cow::Owned))
}

/// Calls `addition` with the index of each line, and inserts the text that it returns before that line.
fn insert_before<T: AsRef<str>>(module: &str, addition: impl Fn(usize) -> Option<T>) -> String {
    let mut indices = 0..;
    edit_lines(module, |line| {
        Some(format!("{}\n{line}", addition(indices.next()?)?.as_ref()))
    })
}

/// The nodes of a graph that can be reached from `starts`, including `starts` themselves.
pub(crate) fn reachable<T: Copy + Ord, I: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    successors: impl Fn(T) -> I,
) -> BTreeSet<T> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if reached.insert(node) {
            pending.extend(successors(node));
        }
    }
    reached
}

/// The name, without `@`, of the function that a line defines.
pub fn defined_function(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("define ")?.split_once('@')?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split('(').next(),
    }
}

/// Each instruction of the module, paired with the name of its function.
pub(crate) fn instructions(module: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut function = "";
    module.lines().filter_map(move |line| {
        function = defined_function(line).unwrap_or(function);
        line.starts_with("  ").then_some((function, line))
    })
}

/// The first line of which `is_wanted` is true, given that line and the one that follows it.
fn find_pair(module: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Option<(&str, &str)> {
    let mut pairs = module.lines().zip(module.lines().skip(1));
    pairs.find(|(line, next)| is_wanted(line, next))
}

/// The name of the instruction on a line, such as `call`.
pub fn opcode(line: &str) -> Option<&str> {
    let line = line.strip_prefix("  ")?.trim_start();
    let instruction = match line.strip_prefix('%') {
        Some(quoted) if quoted.starts_with('"') => quoted.split_once("\" = ")?.1,
        Some(result) => result.split_once(' ')?.1.strip_prefix("= ")?,
        None => line,
    };
    instruction.split(' ').find(|word| !word.ends_with("tail"))
}

fn is_barrier(line: &str) -> bool {
    let names = [
        "@llvm.nvvm.barrier",
        "\"barrier.sync ",
        "@llvm.amdgcn.s.barrier",
    ];
    opcode(line) == Some("call") && names.iter().any(|it| line.contains(it))
}

fn has_word(line: &str, word: &str) -> bool {
    line.contains(word) && line.split([' ', ',', '(', ')']).any(|it| it == word)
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

/// The offset just past the argument list, which is the parenthesis that directly follows a name, quoted assembly or an
/// expression. Other parentheses, such as those of `range(..)`, follow a bare word or a space.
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
    let lines = module.lines().filter(|line| line.starts_with("define "));
    Vec::from_iter(lines.filter(is_kernel).filter_map(defined_function))
}

/// The functions and variables that a module declares but does not define, except for intrinsics.
pub(crate) fn undefined_symbols(module: &str) -> Vec<&str> {
    let name = pattern(NAME);
    // An external array in shared memory is the launch's dynamic shared memory.
    let is_variable = |line: &str| line.contains(" = external ") && !line.contains("addrspace(3)");
    module
        .lines()
        .filter(|line| line.starts_with("declare ") || line.starts_with('@') && is_variable(line))
        .filter_map(|line| Some(name.find(line)?.as_str().trim_matches(['@', '"'])))
        .filter(|name| !name.starts_with("llvm."))
        .collect()
}

/// Reduces debug information to source lines, because ptxas refuses to optimise code that has more.
pub(crate) fn keep_only_source_lines(module: &str) -> String {
    let kind = pattern(r"emissionKind: (FullDebug|LineTablesOnly)");
    map_lines(module, |line| match has_full_debug_info(line) {
        true => kind.replace(line, "emissionKind: DebugDirectivesOnly"),
        false => line.into(),
    })
}

pub(crate) fn has_full_debug_info(line: &str) -> bool {
    let is_unit = line.starts_with('!') && line.contains("DICompileUnit");
    is_unit && !line.contains("DebugDirectivesOnly") && !line.contains("NoDebug")
}

/// Removes the target attributes, so that whoever compiles the module chooses the GPU and the wave size.
pub(crate) fn leave_gpu_open(module: &str) -> String {
    map_lines(module, |line| {
        if !line.starts_with("attributes #") {
            return line.into();
        }
        let mut kept = Vec::from_iter(line.split(' ').filter(|it| !it.starts_with("\"target-")));
        if let [.., "{", "}"] = kept[..] {
            // An attribute group cannot be empty, and `nounwind` is always true on a GPU.
            kept.insert(kept.len() - 1, "nounwind");
        }
        kept.join(" ").into()
    })
}

pub(crate) fn names_the_gpu(line: &str) -> bool {
    line.contains("\"target-cpu\"=") || line.contains("\"target-features\"=")
}

#[cfg(test)]
mod speed_tests;
#[cfg(test)]
mod tests;
