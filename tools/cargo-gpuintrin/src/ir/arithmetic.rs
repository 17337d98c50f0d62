//! Keeps the back ends from the shortcuts in arithmetic that change a result.
//!
//! These edits follow the optimiser, which would undo some and may make more such operations.

use anyhow::{Result, bail};

use super::{defined_function, pattern};
use crate::Vendor;

struct Detour {
    vendor: Vendor,
    /// Finds the instructions that need it.
    needed_by: &'static str,
    /// Takes apart what follows `needed_by`. `OPERAND` stands for a value.
    rest: &'static str,
    /// `$result` is what comes before `needed_by`, and `%new` makes a name unique.
    replacement: &'static str,
}

const OPERAND: &str = r"(?:[^,(<]|\(.*?\)|<.*?>)+";

const DETOURS: [Detour; 3] = [
    // Numbers that are known to fit in 24 bits are divided as floats, which can be off by one from
    // 23 bits on, and loses the sign of the least over -1. A constant of 32 bits is never used so.
    Detour {
        vendor: Vendor::Amd,
        needed_by: r"(?<op>[su](?:div|rem)(?: exact)?) (?<type>i32|i64|<\d+ x i(?:32|64)>) ",
        rest: "(?<x>OPERAND), ",
        replacement: "  %new = call $type asm \"\", \"=v,0\"($type $x) memory(none) nounwind\n\
                      $result$op $type %new, ",
    },
    // Two of these become one instruction, whose result is NaN if its last operand is a signalling
    // one.
    Detour {
        vendor: Vendor::Amd,
        needed_by: r"(?<call>(?:tail )?call [^@]*@llvm\.(?:min|max)num\.(?<suffix>\w+))\(",
        rest: r"(?<type>\w+|<.*?>) (?:noundef )?(?<x>OPERAND), (?:\w+|<.*?>) (?:noundef )?(?<y>OPERAND)\)",
        replacement: "  %new.x = call $type @llvm.canonicalize.$suffix($type $x)\n  \
                      %new.y = call $type @llvm.canonicalize.$suffix($type $y)\n\
                      $result$call($type %new.x, $type %new.y)",
    },
    // Widened, this shift becomes a signed multiplication by a constant that is negative.
    Detour {
        vendor: Vendor::Nvidia,
        needed_by: r"shl (?:nuw )?nsw (?<shift>i32 [^,]+, 31|i16 [^,]+, 15)\b",
        rest: "",
        replacement: "${result}shl $shift",
    },
];

pub(crate) fn avoid_shortcuts(module: &str, vendor: Vendor) -> Result<String> {
    let detours = DETOURS.iter().filter(|detour| detour.vendor == vendor);
    let detours = Vec::from_iter(detours.map(|detour| {
        let start = format!(r"^(?<result>  %\S+ = ){}", detour.needed_by);
        let whole = start.clone() + &detour.rest.replace("OPERAND", OPERAND);
        (pattern(&start), pattern(&whole), detour.replacement)
    }));
    let by_constant = pattern(r"= [su](div|rem)( exact)? i32 %[^,]+, -?\d");
    let (mut edited, mut function) = (String::new(), "");
    for (number, line) in module.lines().enumerate() {
        function = defined_function(line).unwrap_or(function);
        match detours.iter().find(|(start, ..)| start.is_match(line)) {
            Some((_, whole, replacement)) if !by_constant.is_match(line) => {
                if !whole.is_match(line) {
                    bail!("`{function}` has an operation that this tool cannot make exact: {line}");
                }
                let replacement = replacement.replace("%new", &format!("%detour.{number}"));
                edited += &whole.replace(line, replacement);
            }
            _ => edited += line,
        }
        edited.push('\n');
    }
    Ok(edited)
}
