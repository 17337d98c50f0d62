//! Edits to LLVM's text IR that say what rustc cannot.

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

/// Adds a function attribute to a definition, a declaration or a call.
pub fn with_attribute(line: &str, attribute: &str) -> String {
    // Attributes follow the arguments and `unnamed_addr`, and precede a section or metadata.
    let code = [", !", " !dbg", " section \"", " comdat", " personality "]
        .iter()
        .filter_map(|suffix| line.find(suffix))
        .min()
        .map_or(line, |end| &line[..end]);
    let arguments_end = code.rfind(')').map_or(code.len(), |close| close + 1);
    let end = code[arguments_end..]
        .find("unnamed_addr")
        .map_or(arguments_end, |start| {
            arguments_end + start + "unnamed_addr".len()
        });
    format!("{} {attribute}{}", &line[..end], &line[end..])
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
