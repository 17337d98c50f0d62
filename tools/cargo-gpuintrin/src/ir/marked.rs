//! Defines the reserved functions that `gpuintrin` calls for scoped atomics, wide accesses and dynamic shared memory.

use super::references::globals;
use super::{edit_lines, has_word, map_lines, opcode, pattern};
use crate::Vendor;

/// LLVM's `syncscope` for the scope of that name.
pub(super) fn syncscope(scope: &str, vendor: Vendor) -> Option<&'static str> {
    Some(match (scope, vendor) {
        ("block", Vendor::Amd | Vendor::Spirv) => r#" syncscope("workgroup")"#,
        ("device", Vendor::Amd | Vendor::Spirv) => r#" syncscope("agent")"#,
        ("block", Vendor::Nvidia) => r#" syncscope("block")"#,
        ("device", Vendor::Nvidia) => r#" syncscope("device")"#,
        ("system", _) => "",
        _ => return None,
    })
}

/// The result's type, the parameters and the body of a function.
pub type Definition = [String; 3];

/// The definition of `gpuintrin.NAME`.
pub fn definition(name: &str, vendor: Vendor) -> Option<Definition> {
    let plain = |parts: [&str; 3]| Some(parts.map(String::from));
    match *name.split('.').collect::<Vec<_>>() {
        ["dynamic_shared"] => plain([
            "ptr",
            "",
            "ret ptr addrspacecast (ptr addrspace(3) @__gpuintrin_dynamic_shared to ptr)",
        ]),
        // The pass `hint-unrolling` has already turned these calls into loop metadata.
        ["unroll"] => plain(["void", "i32 %factor", "ret void"]),
        [access] => Some([
            "void".into(),
            "ptr %at, ptr %own".into(),
            buffer_access(access)?,
        ]),
        ["fence", ordering, scope] => {
            let scope = syncscope(scope, vendor)?;
            plain(["void", "", &format!("fence{scope} {ordering}\n  ret void")])
        }
        [operation, ty, scope] => plain([
            ty,
            &format!("ptr %at, {ty} %new, {ty} %expected"),
            &atomic(operation, ty, syncscope(scope, vendor)?, vendor),
        ]),
        _ => None,
    }
}

/// The metadata on the loads and stores of a `Buffer`.
pub(super) const OF_A_BUFFER: &str = ", !gpuintrin.buffer ";

/// The body of `load_SIZE` or `store_SIZE`. As atomics, these are optimised correctly. [`widen`] later makes those of 16
/// bytes ones that a GPU has.
fn buffer_access(name: &str) -> Option<String> {
    let (operation, size) = name.split_once('_')?;
    let ty = format!("i{}", 8 * size.parse::<u32>().ok()?);
    let own = if size == "16" { "<4 x i32>" } else { &ty };
    let at = format!("ptr %at monotonic, align {size}{OF_A_BUFFER}!{{}}");
    Some(match operation {
        "load" => format!(
            "%all = load atomic {ty}, {at}
             %words = bitcast {ty} %all to {own}
             store {own} %words, ptr %own, align 1
             ret void"
        ),
        "store" => format!(
            "%words = load {own}, ptr %own, align 1
             %all = bitcast {own} %words to {ty}
             store atomic {ty} %all, {at}
             ret void"
        ),
        _ => return None,
    })
}

fn atomic(operation: &str, ty: &str, scope: &str, vendor: Vendor) -> String {
    let (float, align) = match ty {
        "i32" => ("float", 4),
        _ => ("double", 8),
    };
    let relaxed = format!("{scope} monotonic, align {align}");
    // HIP makes the same assumptions. Without them, most AMD GPUs get a compare-and-swap loop.
    let promises = match vendor == Vendor::Amd && !scope.is_empty() {
        true => {
            ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}, \
             !amdgpu.ignore.denormal.mode !{}"
        }
        false => "",
    };
    let work = match operation {
        "load" => format!("%old = load atomic {ty}, ptr %at{relaxed}"),
        "store" => format!("store atomic {ty} %new, ptr %at{relaxed}\n  %old = add {ty} 0, 0"),
        "cmpxchg" => format!(
            "%pair = cmpxchg ptr %at, {ty} %expected, {ty} %new{scope} monotonic monotonic
             %old = extractvalue {{ {ty}, i1 }} %pair, 0"
        ),
        "fadd" => format!(
            "%addend = bitcast {ty} %new to {float}
             %before = atomicrmw fadd ptr %at, {float} %addend{relaxed}{promises}
             %old = bitcast {float} %before to {ty}"
        ),
        _ => format!("%old = atomicrmw {operation} ptr %at, {ty} %new{relaxed}{promises}"),
    };
    format!("{work}\n  ret {ty} %old")
}

/// A function that this tool does not know stays undefined, which is an error if a kernel uses it.
pub fn define_with(module: &str, definition: impl Fn(&str) -> Option<Definition>) -> String {
    let declaration = pattern(r"^declare .*@gpuintrin\.([\w.]+)\(");
    edit_lines(module, |line| {
        let is_ours = line.starts_with("declare ") && line.contains("@gpuintrin.");
        let name = &is_ours.then(|| declaration.captures(line))??[1];
        let [result, parameters, body] = definition(name)?;
        let head = format!("define internal {result} @gpuintrin.{name}({parameters}) alwaysinline");
        Some(format!("{head} {{\n  {body}\n}}"))
    })
}

pub(crate) fn define(module: &str, vendor: Vendor) -> String {
    define_with(module, |name| definition(name, vendor))
        + "@__gpuintrin_dynamic_shared = external addrspace(3) global [0 x i8], align 16\n"
}

/// The declaration of a call that [`define`] has a definition for.
pub(crate) fn undefined(module: &str, vendor: Vendor) -> Option<&str> {
    let defined = |line| definition(globals(line).next()?.0.strip_prefix("gpuintrin.")?, vendor);
    (module.lines()).find(|line| line.starts_with("declare") && defined(line).is_some())
}

pub(crate) fn is_wide(text: &str) -> bool {
    text.contains(" atomic i128")
}

/// Turns 16-byte atomic loads and stores, which not every GPU has, into volatile vector accesses. Both back ends give
/// those one instruction, cached like a relaxed atomic. This runs after address spaces have been inferred, because LLVM
/// would leave a volatile access generic. An unordered one becomes a plain access.
pub(crate) fn widen(module: &str) -> String {
    let load = pattern(
        r"^(  .+ = )load atomic i128, (ptr .*) (?:monotonic|unordered)(, align \d+)(, !dbg !\d+)?.*",
    );
    let store = pattern(
        r"^  store atomic i128 (.*?), (ptr .*) (?:monotonic|unordered)(, align \d+)(, !dbg !\d+)?.*",
    );
    let new_load = "  %new = load volatile <4 x i32>, $2$3$4\n${1}bitcast <4 x i32> %new to i128";
    let new_store =
        "  %new = bitcast i128 $1 to <4 x i32>\n  store volatile <4 x i32> %new, $2$3$4";
    let mut count = 0;
    map_lines(module, |line| {
        if !is_wide(line) {
            return line.into();
        }
        count += 1;
        let (form, replacement) = match has_word(line, "load") {
            true => (&load, new_load),
            false => (&store, new_store),
        };
        let kind = if has_word(line, "unordered") {
            ""
        } else {
            "volatile "
        };
        let replacement = replacement.replace("volatile ", kind);
        form.replace(line, replacement.replace("%new", &format!("%wide.{count}")))
    })
}

/// Narrows atomics on shared memory to block scope, which saves fences: no other block can reach that memory. `SeqCst`
/// operations keep their scope, because they are part of an order that all blocks agree on.
pub(crate) fn narrow_in_shared_memory(module: &str, vendor: Vendor) -> String {
    let access = pattern(concat!(
        r"^(  (?:\S+ = (?:load atomic \w+,|atomicrmw \w+|cmpxchg(?: weak)?)|store atomic \w+ \S+,) ",
        r"ptr addrspace\(3\) .*?) (monotonic|acquire|release|acq_rel)\b"
    ));
    let scope = syncscope("block", vendor).unwrap_or_default();
    let narrowed = format!("${{1}}{scope} $2");
    map_lines(module, |line| match has_too_wide_a_scope(line) {
        true => access.replace(line, &narrowed),
        false => line.into(),
    })
}

/// Whether the line is an atomic on shared memory that has system scope and could do with block scope.
pub(crate) fn has_too_wide_a_scope(line: &str) -> bool {
    is_shared_atomic(line) && !line.contains("syncscope") && !line.contains("seq_cst")
}

pub(super) fn is_shared_atomic(line: &str) -> bool {
    let is_atomic =
        matches!(opcode(line), Some("atomicrmw" | "cmpxchg")) || has_word(line, "atomic");
    // After a parenthesis, the address space would be that of an operand of a constant expression.
    let before_space = || Some(line.split_once("ptr addrspace(3) ")?.0);
    let is_shared = || before_space().is_some_and(|it| !it.contains('('));
    is_atomic && is_shared()
}
