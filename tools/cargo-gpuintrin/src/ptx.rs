//! Repairs the PTX that LLVM writes, where it guarantees less than Rust does or where ptxas would miscompile it.

pub(crate) mod shared_memory;

use crate::ir::atomics::SCOPE_NOTE;
use crate::ir::stack::Frames;
use crate::ir::{map_lines, pattern};

/// The first line of a function: its kind and its name.
const FUNCTION: &str = r"^[.\w ]*\.(entry|func)\s+(?:\(.*?\)\s*)?([\w$]+)";

/// Estimates the frame sizes from the local arrays that the PTX declares.
pub(crate) fn frames(ptx: &str) -> Frames {
    // Only ptxas knows how many registers a function saves. This margin has room for 32.
    let mut frames = Frames::with_margin(128);
    let (function, variables) = (pattern(FUNCTION), pattern(r"__local_depot\d+\[(\d+)\];"));
    let mut name = String::new();
    let is_relevant = |line: &&str| line.starts_with('.') || line.contains(".local ");
    for line in ptx.lines().filter(is_relevant) {
        if let Some(found) = function.captures(line) {
            name = found[2].into();
        } else if let Some(bytes) = variables.captures(line).and_then(|it| it[1].parse().ok()) {
            frames.sizes.insert(name.clone(), bytes);
        }
    }
    frames
}

/// Each row has a pattern that finds an instruction, a pattern that captures its parts, and its replacement.
#[rustfmt::skip]
const REPLACEMENTS: [(&str, &str, &str); 11] = [
    // Without a scope, an atomic has the scope of one GPU. The atomics of `core` have system scope.
    (r"atom\.(global\.)?(add|and|or|xor|min|max|exch|cas)\.", r"atom\.(.*)", "atom.SCOPE.$1"),
    // ptxas forgets that these wrap: it takes -(-32768) for 32768, and assumes that `abs` is never negative.
    (r"neg\.s16", r"neg\.s16\s+(\S+), (\S+);", "not.b16 \t$1, $2;\n\tadd.s16 \t$1, $1, 1;"),
    (r"abs\.s\d+\s", r"abs\.s(\d+)\s+(\S+), (\S+);",
        "{ .reg .b$1 %sign; shr.s$1 %sign, $3, $1 - 1; add.s$1 $2, $3, %sign; xor.b$1 $2, $2, %sign; }"),
    // Before CUDA 13.4, ptxas loses a `not` where a branch tells it the operand's value.
    (r"not\.b(32|64)", r"not\.b(\d+)\s+(\S+), (\S+);", "sub.s$1 \t$2, -1, $3;"),
    // These may change any bit of a NaN, and Rust promises that only the sign changes.
    (r"neg\.f32\s", r"neg\.f32(.*);", "xor.b32$1, 0x80000000;"),
    (r"abs\.f32\s", r"abs\.f32(.*);", "and.b32$1, 0x7FFFFFFF;"),
    (r"neg\.f64\s", r"neg\.f64(.*);", "xor.b64$1, 0x8000000000000000;"),
    (r"abs\.f64\s", r"abs\.f64(.*);", "and.b64$1, 0x7FFFFFFFFFFFFFFF;"),
    // ptxas turns any clamp between 0 and 1 into a saturation, which maps NaN to 0 even where the result should be 1.
    // Loading the 1 from constant memory hides it.
    (r"(min|setp\.[lg][te]u?)\.f(32|64)\s.* 0(f3F800000|d3FF0000000000000)",
        r"(\S+\.f(\d+)\s.*? )0(?:f3F800000|d3FF0000000000000)(.*)",
        "{ .reg .f$2 %one; ld.const.f$2 %one, [$$one_f$2]; $1%one$3 }"),
    // Before CUDA 13.1, ptxas turns a store of a float's low bits into a conversion to an integer, unless the stored
    // register is a copy.
    (r"st\.\S*[bsu](8|16|32)\s.*, %rd\d+;", r"(st\..*, )(%rd\d+);", "{ .reg .b64 %bits; mov.b64 %bits, $2; $1%bits; }"),
    (r"st\.\S*[bsu](8|16)\s.*, %r\d+;", r"(st\..*, )(%r\d+);", "{ .reg .b32 %bits; mov.b32 %bits, $2; $1%bits; }"),
];

const ONES: &str = ".const .f32 $one_f32 = 1.0;\n.const .f64 $one_f64 = 1.0;\n";

/// Returns a function that is given each line in order, and finds its row of [`REPLACEMENTS`]. Inline assembly
/// has none, because it must stay as it was written.
fn replacement_finder() -> impl FnMut(&str) -> Option<usize> {
    let starts = REPLACEMENTS.map(|(start, ..)| pattern(&format!("^\t{start}")));
    let mut is_inline_assembly = false;
    move |line| {
        if line.ends_with(" inline asm") {
            is_inline_assembly = line.contains("// begin");
        }
        (starts.iter()).position(|start| !is_inline_assembly && start.is_match(line))
    }
}

pub(crate) fn correct(ptx: &str) -> String {
    let forms = REPLACEMENTS.map(|(_, form, _)| pattern(&format!("^\t{form}")));
    let (mut find_row, mut scope) = (replacement_finder(), "sys");
    let corrected = map_lines(ptx, |line| {
        match line.trim_start().strip_prefix(SCOPE_NOTE) {
            Some(noted) => scope = noted,
            // Another path may join at a label.
            None if line.starts_with('$') => scope = "sys",
            None => {}
        }
        find_row(line).map_or(line.into(), |row| {
            let replacement = REPLACEMENTS[row].2.replace("SCOPE", scope);
            forms[row].replace(line, format!("\t{replacement}"))
        })
    });
    const HEADER_END: &str = ".address_size 64\n";
    match corrected.contains("[$one_f") {
        true => corrected.replacen(HEADER_END, &format!("{HEADER_END}\n{ONES}"), 1),
        false => corrected,
    }
}

/// An instruction that still needs replacing, or that loads a constant which is not defined.
pub(crate) fn uncorrected(ptx: &str) -> Option<&str> {
    let (mut find_row, has_ones) = (replacement_finder(), ptx.contains(ONES));
    (ptx.lines()).find(|line| find_row(line).is_some() || !has_ones && line.contains("[$one_f"))
}
