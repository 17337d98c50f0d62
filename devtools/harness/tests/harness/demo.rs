//! The demo program as its users run it.

use gpuintrin_harness::examples::wc::{CHUNK_BYTES, RULE};
use std::process::{Command, Output};
use std::{ffi::OsStr, fs, iter};

fn demo(path: impl AsRef<OsStr>) -> Output {
    let mut demo = Command::new(env!("CARGO_BIN_EXE_gpuintrin-demo"));
    demo.arg("wc").arg(path).output().unwrap()
}

fn report(text: &[u8]) -> String {
    let file = tempfile::NamedTempFile::with_prefix("a text ").unwrap();
    fs::write(&file, text).unwrap();
    let output = demo(file.path());
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn counts_follow_the_stated_rule() {
    let mut rng = fastrand::Rng::with_seed(0);
    let random = Vec::from_iter(iter::repeat_with(|| rng.u8(..)).take(2 * CHUNK_BYTES + 77));
    for text in [&b""[..], " no\u{a0}break\r\n日本語".as_bytes(), &random] {
        let lines = text.split(|&byte| byte == b'\n').count() - 1;
        let pieces = text.split(|byte| b" \t\n\x0b\x0c\r".contains(byte));
        let words = pieces.filter(|piece| !piece.is_empty()).count();
        let counts = format!("{lines} lines, {words} words, {} bytes: ", text.len());
        let report = report(text);
        assert!(report.starts_with(&counts), "not {counts}\n{report}");
        assert!(report.contains(RULE), "{report}");
    }
}

#[test]
fn clang_is_shown_to_be_wrong_and_dearer() {
    let report = report(b"");
    let lines_of = |name| {
        let rests = report.lines().filter_map(|line| line.strip_prefix(name));
        Vec::from_iter(rests.map(|rest| Vec::from_iter(rest.split_whitespace())))
    };
    let (ours, clangs) = (lines_of("  gpuintrin-rs"), lines_of("  clang 22"));
    assert_eq!(ours[0], ["528", "and", "1552", "right"]);
    assert_eq!(clangs[0].last(), Some(&"wrong"));
    let [ours, clangs] = [ours, clangs].map(|lines| lines[1][0].parse::<u32>().unwrap());
    assert!(ours < clangs, "{report}");
}

#[test]
fn an_unreadable_file_is_named() {
    for (path, cause) in [("no such file", "No such file"), ("/", "Is a directory")] {
        let output = demo(path);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            error.starts_with(&format!("error: cannot read {path}: {cause}")),
            "{error}"
        );
        assert!(!output.status.success() && output.stdout.is_empty());
    }
}
