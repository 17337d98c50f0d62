//! Statics in a block's shared memory.

use std::borrow::Cow;
use std::collections::HashMap;

use regex_lite::Captures;

use super::{NAME, edit_lines, has_word, map_lines, opcode, pattern};
use crate::Vendor;

/// A `static` in this section lives in the block's shared memory.
const SECTION: &str = r#", section ".gpuintrin.shared""#;

/// Moves the statics of [`SECTION`] to address space 3.
pub(crate) fn place(module: &str, vendor: Vendor) -> String {
    let definitions = module.lines().filter(|line| is_unplaced(line));
    let shared = Vec::from_iter(definitions.filter_map(|line| line.split(" = ").next()));
    let storage = pattern(r" (addrspace\(1\) )?global ");
    let operand = pattern(&format!(r"(ptr addrspace\(1\) )?({NAME})"));
    map_lines(module, |line| {
        if is_unplaced(line) {
            return match storage.replace(line, " addrspace(3) global ") {
                Cow::Owned(placed) => placed.replace(SECTION, "").into(),
                unchanged => unchanged,
            };
        }
        if !shared.iter().any(|name| line.contains(name)) {
            return line.into();
        }
        operand.replace_all(line, |found: &Captures| match (&found[2], vendor) {
            (name, _) if !shared.contains(&name) => found[0].to_owned(),
            // On AMDGPU rustc already casts each use of a static to a flat pointer.
            (name, Vendor::Amd | Vendor::Spirv) => format!("ptr addrspace(3) {name}"),
            (name, Vendor::Nvidia) => format!("addrspacecast (ptr addrspace(3) {name} to ptr)"),
        })
    })
}

pub(crate) fn is_unplaced(line: &str) -> bool {
    line.starts_with('@') && line.contains("\".gpuintrin.shared\"")
}

const ARRAY: &str = "@gpuintrin.shared(";

/// Turns the calls that `shared!` makes into addresses of arrays: one for each place in the source, type and size.
pub(crate) fn make_arrays(module: &str) -> String {
    let number = r"i64 (?:noundef )?(-?\d+)";
    let call = pattern(&format!(
        r"^(  %.+? = )call [^@]*@gpuintrin\.shared\([^@]*({NAME})[^,]*, {number}, {number}, {number}\).*?(, !dbg !\d+)?$"
    ));
    let (mut numbers, mut arrays) = (HashMap::new(), String::new());
    let edited = edit_lines(module, |line| {
        let found = line.contains(ARRAY).then(|| call.captures(line))??;
        let (size, alignment) = (&found[4], found[5].parse::<u64>().ok()?.max(16));
        let next = numbers.len();
        let number = *numbers
            .entry([&found[2], &found[3], size].join(" "))
            .or_insert(next);
        let name = format!("@__gpuintrin_shared_{number}");
        if number == next {
            arrays += &format!(
                "{name} = internal addrspace(3) global [{size} x i8] undef, align {alignment}\n"
            );
        }
        let (result, line) = (&found[1], found.get(6).map_or("", |it| it.as_str()));
        Some(format!(
            "{result}addrspacecast ptr addrspace(3) {name} to ptr{line}"
        ))
    });
    edited + &arrays
}

pub(crate) fn asks_for_an_array(line: &str) -> bool {
    line.contains(ARRAY) && opcode(line).is_some()
}

/// Tells LLVM that shared memory starts with arbitrary but fixed bits. Otherwise a read before any write would give an
/// undefined value, which safe code must never see.
pub fn initialise(module: &str) -> String {
    let storage = pattern(r" = [\w ]*addrspace\(3\) global ");
    // LLVM never internalises an `externally_initialized` variable by itself.
    let initialised = " = internal addrspace(3) externally_initialized global ";
    edit_lines(module, |line| {
        let is_defined = line.starts_with('@') && !line.contains(" = external ");
        is_defined.then(|| storage.replace(line, initialised).into())
    })
}

pub fn is_uninitialised(line: &str) -> bool {
    // Only the part before the initialiser counts, since that may hold the address of shared memory.
    let storage = || line.split_once(" global ").unwrap_or_default().0;
    line.starts_with('@')
        && storage().contains("addrspace(3)")
        && !has_word(storage(), "external")
        && !storage().contains("externally_initialized")
}
