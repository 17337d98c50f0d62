//! IR as clang 19 reads it. What only that clang can refuse is caught when it assembles the result.

use std::borrow::Cow;

use anyhow::Result;
use cargo_gpuintrin::ir::{map_lines, opcode, pattern, postcondition};
use regex_lite::Captures;

const BALLOT: &str = "call i64 @llvm.amdgcn.ballot";

/// Limits a fence to shared memory. Each clang ignores the spelling that it does not know.
const SHARED_ONLY_TAG: &str = r#"!{!"amdgpu-synchronize-as", !"local"}"#;
const OLD_SHARED_ONLY_TAG: &str = r#"!{!"amdgpu-as", !"local"}"#;

/// The first words of intrinsics that LLVM 19 has. The vendors' own are in the back ends' hands.
const KNOWN_INTRINSICS: &str = "abs amdgcn assume bitreverse bswap canonicalize copysign ctlz ctpop \
    cttz expect experimental fabs fma fshl fshr is maxnum memcpy memset minnum nvvm ptrmask readcyclecounter \
    readsteadycounter sadd sideeffect smax smin ssub trap uadd umax umin umul usub";

pub fn translate(module: &str) -> Result<String> {
    spell_floats_in_hex(&use_older_intrinsics(&drop_newer_hints(module)?)?)
}

/// From 1.96 on, Rust's `min` and `max` of floats differ for a signalling NaN, which the library leaves
/// unspecified. Clang 19 would take their intrinsics for functions, and only a user's link would fail.
fn use_older_intrinsics(module: &str) -> Result<String> {
    let newer = pattern(r"(?:nsz )?((?:noundef )?\w+ @llvm\.m(?:in|ax))imumnum\.");
    let edited = map_lines(module, |line| match line.contains("imumnum") {
        true => newer.replace(line, "${1}num."),
        false => line.into(),
    });
    postcondition("use-older-intrinsics", edited, |line| {
        let name = line
            .strip_prefix("declare ")
            .and_then(|it| it.split_once("@llvm."));
        let stem = name.and_then(|(_, name)| name.split(['.', '(']).next());
        stem.is_some_and(|stem| !KNOWN_INTRINSICS.split(' ').any(|known| known == stem))
    })
}

/// Removes what LLVM has learnt to say since version 19, and what ties the module to this build.
/// All of it is only a hint to the optimiser.
fn drop_newer_hints(module: &str) -> Result<String> {
    let newer = pattern(concat!(
        r" (nocreateundeforpoison|samesign|dead_on_return(\(\d+\))?|captures\([^)]*\)|initializes\(\(.*?\)\))",
        r"|, (errnomem|target_mem\d*): \w+",
        r#"| "amdgpu-(no-[\w-]+|agpr-alloc)"(="\w*")?"#,
    ));
    let of_this_build = ["; ModuleID", "target datalayout", "!llvm."];
    let edited = map_lines(module, |line| -> Cow<str> {
        // The marks of a stack slot's life have lost a parameter.
        if of_this_build.iter().any(|start| line.starts_with(start))
            || line.contains("@llvm.lifetime.")
        {
            "".into()
        } else if line.starts_with("source_filename") {
            r#"source_filename = "gpuintrin-rs""#.into()
        } else if let Some(node) = line.strip_suffix(SHARED_ONLY_TAG) {
            format!("{node}!{{{SHARED_ONLY_TAG}, {OLD_SHARED_ONLY_TAG}}}").into()
        } else if line.contains(BALLOT) {
            // LLVM 19 merges two calls only if their attributes agree, and the caller's
            // `__gpu_lane_mask()` gains this one. Unmerged, the test of that mask would not fold.
            line.replace(BALLOT, "call noundef i64 @llvm.amdgcn.ballot")
                .into()
        } else if line.starts_with("  ") && !line.contains("ptr") && !line.contains("samesign") {
            // Most lines are such instructions, and the pattern is slow.
            line.into()
        } else {
            newer.replace_all(line, "")
        }
    });
    postcondition("drop-newer-hints", edited, |line| {
        let is_ballot = line.contains("@llvm.amdgcn.ballot.i64") && opcode(line).is_some();
        let is_tag = line.starts_with('!') && line.contains("!\"local\"");
        is_ballot && !line.contains(" noundef i64 @")
            || is_tag && !line.contains(OLD_SHARED_ONLY_TAG)
    })
}

/// From version 23 on LLVM prints `+qnan`, `-inf` and `f0x...`, and a decimal that is only the nearest
/// to a `float`. Older ones read each as the bits of a `double`.
fn spell_floats_in_hex(module: &str) -> Result<String> {
    let number = pattern(r"([ (<])([-+]qnan|[-+]inf|f0x[0-9A-F]+|-?\d\.\d+e[-+]\d+)\b");
    let as_double = |text: &str, line: &str| match (text, text.strip_prefix("f0x")) {
        ("+qnan", _) => Some(0x7FF8 << 48),
        ("-qnan", _) => Some(0xFFF8 << 48),
        (_, Some(bits)) if bits.len() == 16 => u64::from_str_radix(bits, 16).ok(),
        (_, Some(bits)) => {
            let bits = u32::from_str_radix(bits, 16)
                .ok()
                .filter(|_| bits.len() == 8);
            Some(f64::from(f32::from_bits(bits?)).to_bits())
        }
        _ if line.contains("double") => text.parse().ok().map(f64::to_bits),
        _ => Some(f64::from(text.parse::<f32>().ok()?).to_bits()),
    };
    let has_floats = |line: &str| line.contains("float") || line.contains("double");
    let edited = map_lines(module, |line| match has_floats(line) {
        true => number.replace_all(line, |found: &Captures| match as_double(&found[2], line) {
            Some(bits) => format!("{}0x{bits:016X}", &found[1]),
            None => found[0].to_owned(),
        }),
        false => line.into(),
    });
    let newer = pattern(r"[ (<]([-+]([qs]?nan|inf)|f0x)");
    postcondition("spell-floats-in-hex", edited, |line| {
        opcode(line).is_some() && newer.is_match(line)
    })
}

#[test]
fn clang_19_reads_what_each_later_one_prints() -> Result<()> {
    use cargo_gpuintrin::{process::run, toolchain::Clang};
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
        clang.args([
            "-cc1",
            "-triple",
            "amdgcn-amd-amdhsa",
            "-emit-llvm",
            "-o",
            "-",
        ]);
        let text = run(clang.arg("-disable-llvm-passes").arg(file.path()))?;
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
    for (line, pass) in [
        (
            "declare i32 @llvm.clmul.i32(i32, i32)",
            "use-older-intrinsics",
        ),
        (
            "  store float +snan(0x200000), ptr %p",
            "spell-floats-in-hex",
        ),
        (
            r#"!0 = !{!"amdgpu-renamed-as", !"local"}"#,
            "drop-newer-hints",
        ),
        (
            "  %b = call range(i64 0, 9) i64 @llvm.amdgcn.ballot.i64(i1 %c)",
            "drop-newer-hints",
        ),
    ] {
        assert!(
            translate(line).is_err_and(|error| error.to_string().contains(pass)),
            "{line}"
        );
    }
    Ok(())
}
