//! Works around the back ends' optimisations of arithmetic that change a result, or that cost a branch.
//!
//! These edits run after the optimiser, which would undo some of them and may create more such operations.

use super::{edit_lines, has_word, opcode, pattern};
use crate::Vendor;

struct Detour {
    vendors: &'static [Vendor],
    /// The first LLVM version that has the bug.
    since: u32,
    is_needed: fn(&str) -> bool,
    /// The pattern that captures the parts of the instruction. `OPERAND` matches any value.
    form: &'static str,
    /// `$result` is the text before `form`, and `%new` becomes a unique name. `HIDDEN` becomes a line that defines
    /// `%new` as a [`hidden`] copy of `$x`.
    replacement: &'static str,
}

pub(super) const OPERAND: &str = r"(?:[^,(<]|\(.*?\)|<.*?>)+";

const DETOURS: [Detour; 7] = [
    // Integers that are known to fit in 24 bits are divided as floats. That can be off by one from 23 bits on, and gets
    // the sign of `MIN / -1` wrong. A 32-bit division by a constant is never lowered that way.
    Detour {
        vendors: &[Vendor::Amd],
        since: 0,
        is_needed: |line| {
            matches!(opcode(line), Some("sdiv" | "udiv" | "srem" | "urem"))
                && is_of(line, &["i32", "i64"])
        },
        form: r"(?<op>[su](?:div|rem)(?: exact)?) (?<type>i32|i64|<\d+ x i(?:32|64)>) (?<x>OPERAND), ",
        replacement: "HIDDEN$result$op $type %new, ",
    },
    // Two nested minimums or maximums are fused into one instruction, which returns NaN if its last operand is a
    // signalling NaN. Rust 1.96 uses other intrinsics for them, which have the same compiler bug.
    Detour {
        vendors: &[Vendor::Amd],
        since: 0,
        is_needed: |line| {
            let names = ["minnum", "maxnum", "minimumnum", "maximumnum"];
            let rest = line.split_once("@llvm.").unwrap_or_default().1;
            let is_named = rest.split_once('.').is_some_and(|it| names.contains(&it.0));
            is_named && opcode(line).is_some()
        },
        form: concat!(
            r"(?<call>(?:tail )?call [^@]*@llvm\.(?:min|max))(?:imum)?num\.(?<suffix>\w+)\(",
            r"(?<type>\w+|<.*?>) (?:noundef )?(?<x>OPERAND), (?:\w+|<.*?>) (?:noundef )?(?<y>OPERAND)\)"
        ),
        replacement: "  %new.x = call $type @llvm.canonicalize.$suffix($type $x)\n  \
                      %new.y = call $type @llvm.canonicalize.$suffix($type $y)\n\
                      $result${call}num.$suffix($type %new.x, $type %new.y)",
    },
    // `0.0 - x` is folded into its user as a negation, which gives -0.0 where `x` is 0.0.
    Detour {
        vendors: &[Vendor::Amd],
        since: 0,
        is_needed: |line| {
            let zeros = [
                "float 0.000000e+00, ",
                "double 0.000000e+00, ",
                "> zeroinitializer, ",
            ];
            opcode(line) == Some("fsub") && zeros.iter().any(|zero| line.contains(zero))
        },
        form: r"(?<op>fsub(?: \w+)*?) (?<type>float|double|<.*?>) (?<x>0\.000000e\+00|zeroinitializer), ",
        replacement: "HIDDEN$result$op $type %new, ",
    },
    // A select on this comparison becomes a minimum or a maximum, which may return the zero of the other sign.
    Detour {
        vendors: &Vendor::OF_RUSTC,
        since: 0,
        is_needed: |line| {
            let orders = ["olt", "ogt", "ult", "ugt"];
            let is_strict = orders.iter().any(|it| has_word(line, it));
            let has_zero = line.contains("0.000000e+00") || line.contains("zeroinitializer");
            opcode(line) == Some("fcmp") && is_strict && has_zero
        },
        form: concat!(
            r"fcmp (?:\w+ )*?(?<order>[ou][lg])t ",
            r"(?<operands>(?<open><\d+ x )?\w+(?<close>>)? OPERAND, OPERAND)"
        ),
        replacement: "  %new.or_equal = fcmp ${order}e $operands\n  %new.unequal = fcmp une $operands\n\
                      ${result}and ${open}i1$close %new.or_equal, %new.unequal",
    },
    // Before gfx11, this cast clamps at +32768 in place of -32768 (LLVM PR 211703).
    Detour {
        vendors: &[Vendor::Amd],
        since: 23,
        is_needed: |line| {
            let is_cast = line.contains("@llvm.fptosi.sat.") && opcode(line).is_some();
            is_cast && line.contains("i16.") && line.contains("f32(")
        },
        form: concat!(
            r"(?<call>(?:tail )?call [^@]*@llvm\.fptosi\.sat\.[\w.]+)f32\(",
            r"(?<open><\d+ x )?float(?<close>>)? (?:noundef )?(?<x>OPERAND)\)"
        ),
        replacement: "  %new = fpext ${open}float$close $x to ${open}double$close\n\
                      $result${call}f64(${open}double$close %new)",
    },
    // When this shift is widened, it becomes a signed multiplication by a constant that is wrongly negative.
    Detour {
        vendors: &[Vendor::Nvidia],
        since: 0,
        is_needed: |line| {
            let amount = if is_of(line, &["i16"]) { "15" } else { "31" };
            let instruction = line.split(", !").next().unwrap_or_default();
            let is_to_sign = instruction.rsplit(' ').next() == Some(amount);
            let is_signed = opcode(line) == Some("shl") && has_word(line, "nsw");
            is_signed && is_of(line, &["i16", "i32"]) && is_to_sign
        },
        form: r"shl (?:nuw )?nsw (?<shift>i32 [^,]+, 31|i16 [^,]+, 15)\b",
        replacement: "${result}shl $shift",
    },
    // A count of trailing zeros becomes a branch and a count of ones, where the hardware needs two instructions.
    Detour {
        vendors: &[Vendor::Nvidia],
        since: 0,
        is_needed: |line| {
            let is_named = line.contains("@llvm.cttz.i32") || line.contains("@llvm.cttz.i64");
            is_named && opcode(line).is_some() && line.matches('%').count() > 1
        },
        form: r"(?:tail )?call [^@]*@llvm\.cttz\.(?<type>i\d+)\(i\d+ [^%]*(?<x>%[^,]+), ",
        replacement: "  %new = call $type @llvm.bitreverse.$type($type $x)\n\
                      ${result}call $type @llvm.ctlz.$type($type %new, ",
    },
];

/// Returns a function that finds the workaround, if any, that a line needs on this back end.
fn detour_for(vendor: Vendor, llvm: u32) -> impl Fn(&str) -> Option<usize> {
    let by_constant = pattern(r"= [su](div|rem)( exact)? i32 %[^,]+, -?\d");
    move |line| {
        let applies = |it: &Detour| it.vendors.contains(&vendor) && it.since <= llvm;
        let fits = |it: &Detour| applies(it) && (it.is_needed)(line);
        let index = DETOURS.iter().position(fits);
        index.filter(|_| !by_constant.is_match(line))
    }
}

pub(crate) fn avoid_shortcuts(module: &str, vendor: Vendor, llvm: u32) -> String {
    let forms = DETOURS.map(|detour| {
        let form = format!(r#"^(?<result>  %(?:"[^"]*"|\S+) = ){}"#, detour.form);
        pattern(&form.replace("OPERAND", OPERAND))
    });
    let (detour_for, mut count) = (detour_for(vendor, llvm), 0);
    edit_lines(module, |line| {
        let index = detour_for(line)?;
        count += 1;
        let hidden = hidden("%new", "$type", "$x");
        let replacement = DETOURS[index].replacement.replace("HIDDEN", &hidden);
        let replacement = replacement.replace("%new", &format!("%detour.{count}"));
        Some(forms[index].replace(line, replacement).into())
    })
}

/// An instruction that still needs a workaround.
pub(crate) fn shortcut(module: &str, vendor: Vendor, llvm: u32) -> Option<&str> {
    let detour_for = detour_for(vendor, llvm);
    (module.lines()).find(|line| detour_for(line).is_some() && !line.contains("%detour."))
}

/// An empty `asm` that copies `value` to `name`, so that AMDGPU's back end knows nothing about the copy.
pub(super) fn hidden(name: &str, ty: &str, value: &str) -> String {
    format!("  {name} = call {ty} asm \"\", \"=v,0\"({ty} {value}) memory(none) nounwind\n")
}

/// Whether the instruction's type is one of `types`, or a vector of one.
pub(super) fn is_of(line: &str, types: &[&str]) -> bool {
    let operation = line.rsplit_once(" = ").unwrap_or_default().1;
    let bits = |word: &str| word.strip_prefix('i')?.parse::<u32>().ok();
    let is_integer = |word: &&str| bits(word).is_some();
    let first = operation.split([' ', '>', ',']).find(is_integer);
    first.is_some_and(|it| types.contains(&it))
}
