//! Rewrites IR so that clang 19 can read it. Anything that these passes miss fails when that clang assembles it.

use std::borrow::Cow;

use cargo_gpuintrin::ir::{map_lines, opcode, pattern};
use regex_lite::Captures;

const BALLOT: &str = "call i64 @llvm.amdgcn.ballot";

/// Limits a fence to shared memory. Each clang ignores the spelling that it does not know.
const SHARED_ONLY_TAG: &str = r#"!{!"amdgpu-synchronize-as", !"local"}"#;
const OLD_SHARED_ONLY_TAG: &str = r#"!{!"amdgpu-as", !"local"}"#;

/// The first words of the names of intrinsics that LLVM 19 has. Vendor intrinsics are up to the back ends.
const KNOWN_INTRINSICS: &str = "abs amdgcn assume bitreverse bswap canonicalize copysign ctlz ctpop \
    cttz expect experimental fabs fma fshl fshr is maxnum memcpy memset minnum nvvm ptrmask readcyclecounter \
    readsteadycounter sadd sideeffect smax smin ssub trap uadd umax umin umul usub";

/// From Rust 1.96 on, `min` and `max` of floats use new intrinsics. Clang 19 would take those for functions, and only a
/// user's link would fail. The old ones differ only for a signalling NaN, which the library leaves unspecified.
pub fn use_older_intrinsics(module: &str) -> String {
    let newer = pattern(r"(?:nsz )?((?:noundef )?\w+ @llvm\.m(?:in|ax))imumnum\.");
    map_lines(module, |line| match line.contains("imumnum") {
        true => newer.replace(line, "${1}num."),
        false => line.into(),
    })
}

pub fn declares_newer_intrinsic(line: &str) -> bool {
    let name = (line.strip_prefix("declare ")).and_then(|it| it.split_once("@llvm."));
    let stem = name.and_then(|(_, name)| name.split(['.', '(']).next());
    stem.is_some_and(|stem| !KNOWN_INTRINSICS.split(' ').any(|known| known == stem))
}

/// Removes the optimisation hints that are newer than LLVM 19, and whatever ties the module to this build.
pub fn drop_newer_hints(module: &str) -> String {
    let newer = pattern(concat!(
        r" (nocreateundeforpoison|samesign|dead_on_return(\(\d+\))?|captures\([^)]*\)|initializes\(\(.*?\)\))",
        r"|, (errnomem|target_mem\d*): \w+",
        r#"| "amdgpu-(no-[\w-]+|agpr-alloc)"(="\w*")?"#,
    ));
    let of_this_build = ["; ModuleID", "target datalayout", "!llvm."];
    map_lines(module, |line| -> Cow<str> {
        // Nearly all lines are instructions without parentheses, which should not reach the slow pattern.
        if line.starts_with("  ") && !line.contains('(') {
            match line.contains(" samesign") {
                true => line.replace(" samesign", "").into(),
                false => line.into(),
            }
        } else if line.contains("@llvm.lifetime.")
            || of_this_build.iter().any(|it| line.starts_with(it))
        {
            // The lifetime intrinsics cannot stay, because they have lost a parameter since LLVM 19.
            "".into()
        } else if line.starts_with("source_filename") {
            r#"source_filename = "gpuintrin-rs""#.into()
        } else if let Some(node) = line.strip_suffix(SHARED_ONLY_TAG) {
            format!("{node}!{{{SHARED_ONLY_TAG}, {OLD_SHARED_ONLY_TAG}}}").into()
        } else if line.contains(BALLOT) {
            // LLVM 19 merges two calls only if their attributes agree, and the caller's `__gpu_lane_mask()` gains
            // `noundef`. If the two ballots were not merged, the library's test of that mask would not fold.
            let with_hint = "call noundef i64 @llvm.amdgcn.ballot";
            line.replace(BALLOT, with_hint).into()
        } else if line.starts_with("  ") && !has_pointer_hint(line) && !line.contains("samesign") {
            line.into()
        } else {
            newer.replace_all(line, "")
        }
    })
}

fn has_pointer_hint(line: &str) -> bool {
    let hints = ["captures(", "dead_on_return", "initializes("];
    hints.iter().any(|hint| line.contains(hint))
}

pub fn needs_older_spelling(line: &str) -> bool {
    match line.as_bytes().first() {
        Some(b' ') => line.contains("@llvm.amdgcn.ballot.i64") && !line.contains(" noundef i64 @"),
        Some(b'!') => line.contains("!\"local\"") && !line.contains(OLD_SHARED_ONLY_TAG),
        _ => has_pointer_hint(line),
    }
}

/// From version 23 on, LLVM prints `+qnan`, `-inf`, `f0x...` and decimals that are not exactly a `float`. Older
/// versions need each of these as the hexadecimal bits of a `double`.
pub fn spell_floats_in_hex(module: &str) -> String {
    let number = pattern(r"([ (<])([-+]qnan|[-+]inf|f0x[0-9A-F]+|-?\d\.\d+e[-+]\d+)\b");
    let as_double = |text: &str, line: &str| match (text, text.strip_prefix("f0x")) {
        ("+qnan", _) => Some(0x7FF8 << 48),
        ("-qnan", _) => Some(0xFFF8 << 48),
        (_, Some(bits)) if bits.len() == 16 => u64::from_str_radix(bits, 16).ok(),
        (_, Some(bits)) if bits.len() == 8 => {
            Some(f64::from(f32::from_bits(u32::from_str_radix(bits, 16).ok()?)).to_bits())
        }
        (_, Some(_)) => None,
        _ if line.contains("double") => text.parse().ok().map(f64::to_bits),
        _ => Some(f64::from(text.parse::<f32>().ok()?).to_bits()),
    };
    let has_floats =
        |line: &str| may_have_literal(line) && (line.contains("float") || line.contains("double"));
    map_lines(module, |line| match has_floats(line) {
        true => number.replace_all(line, |found: &Captures| match as_double(&found[2], line) {
            Some(bits) => format!("{}0x{bits:016X}", &found[1]),
            None => found[0].to_owned(),
        }),
        false => line.into(),
    })
}

/// A quick test that spares most lines the slow search: each of those spellings has a sign or `f0x`.
fn may_have_literal(line: &str) -> bool {
    line.contains('+') || line.contains('-') || line.contains("f0x")
}

pub fn has_newer_float(line: &str) -> bool {
    let specials = ["nan", "qnan", "snan", "inf"];
    let is_newer = |word: &str| match word.strip_prefix(['+', '-']) {
        Some(rest) => specials.iter().any(|it| rest.starts_with(it)),
        None => word.starts_with("f0x"),
    };
    may_have_literal(line) && opcode(line).is_some() && line.split([' ', '(', '<']).any(is_newer)
}

#[test]
fn clang_19_reads_what_each_later_one_prints() -> anyhow::Result<()> {
    use cargo_gpuintrin::{process::run, toolchain::Clang};

    use crate::passes::{Job, Stage};
    let translate = |module: &str| Job::default().run(Stage::File, module);
    const MODULE: &str = r#"target triple = "amdgcn-amd-amdhsa"
        define void @f(ptr %p, float %x, double %y) {
          store float 0x3FB99999A0000000, ptr %p
          store float 0x3810000000000000, ptr %p
          store float 0xFFF0000000000000, ptr %p
          store double 0x10000000000000, ptr %p
          store double 0xFFF8000000000000, ptr %p
          store <2 x float> <float 0x7FF8000000000000, float -0.0>, ptr %p
          %a = fadd float %x, 0x7FF0000000000000
          %b = fadd double %y, 0.1
          ret void
        }"#;
    let printed = |major, module: &str| {
        let file = tempfile::NamedTempFile::with_suffix(".ll")?;
        std::fs::write(&file, module)?;
        let mut clang = std::process::Command::new(Clang::find(major)?.path);
        let flags = "-cc1 -triple amdgcn-amd-amdhsa -emit-llvm -disable-llvm-passes -o -";
        let text = run(clang.args(flags.split(' ')).arg(file.path()))?;
        anyhow::Ok(text[text.find("target triple").unwrap_or(0)..].to_owned())
    };
    assert!(printed(19, &printed(23, MODULE)?).is_err());
    for major in [22, 23] {
        let translated = translate(&printed(major, MODULE)?)?;
        assert_eq!(printed(19, &translated)?, printed(19, MODULE)?, "{major}");
    }
    assert_eq!(
        translate("  %m = tail call nsz float @llvm.maximumnum.f32(float %x, float %x)")?.trim(),
        "%m = tail call float @llvm.maxnum.f32(float %x, float %x)"
    );
    #[rustfmt::skip]
    const UNKNOWN: [(&str, &str); 4] = [
        ("use-older-intrinsics", "declare i32 @llvm.clmul.i32(i32, i32)"),
        ("spell-floats-in-hex", "  store float +snan(0x200000), ptr %p"),
        ("drop-newer-hints", r#"!0 = !{!"amdgpu-renamed-as", !"local"}"#),
        ("drop-newer-hints", "  %b = call range(i64 0, 9) i64 @llvm.amdgcn.ballot.i64(i1 %c)"),
    ];
    for (pass, line) in UNKNOWN {
        let is_named = translate(line).is_err_and(|error| error.to_string().contains(pass));
        assert!(is_named, "{line}");
    }
    Ok(())
}
