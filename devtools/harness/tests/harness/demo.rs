//! Runs the demo program as its users do.

use gpuintrin_harness::examples::wc::{CHUNK_BYTES, RULE};
use std::process::{Command, Output};
use std::{ffi::OsStr, fs, iter};

fn demo(path: impl AsRef<OsStr>) -> Output {
    let mut demo = Command::new(env!("CARGO_BIN_EXE_gpuintrin-demo"));
    demo.arg("wc").arg(path).output().unwrap()
}

/// Runs the demo on `text`, checks its counts, and returns what it printed.
fn report(text: &[u8]) -> String {
    let file = tempfile::NamedTempFile::with_prefix("a text ").unwrap();
    fs::write(&file, text).unwrap();
    let output = demo(file.path());
    assert!(output.status.success(), "{output:?}");
    let report = String::from_utf8(output.stdout).unwrap();

    let lines = text.split(|&byte| byte == b'\n').count() - 1;
    let pieces = text.split(|byte| b" \t\n\x0b\x0c\r".contains(byte));
    let words = pieces.filter(|piece| !piece.is_empty()).count();
    let counts = format!("{lines} lines, {words} words, {} bytes: ", text.len());
    assert!(report.starts_with(&counts), "not {counts}\n{report}");
    assert!(report.contains(RULE), "{report}");
    report
}

#[test]
fn counts_follow_the_stated_rule() {
    report(" no\u{a0}break\r\n日本語".as_bytes());
    let mut rng = fastrand::Rng::with_seed(0);
    let random = iter::repeat_with(|| rng.u8(..)).take(2 * CHUNK_BYTES + 77);
    report(&Vec::from_iter(random));
}

#[test]
fn an_empty_file_is_counted_and_clangs_sum_is_shown_to_be_wrong_and_longer() {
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
        let start = format!("error: cannot read {path}: {cause}");
        assert!(error.starts_with(&start), "{error}");
        assert!(!output.status.success() && output.stdout.is_empty());
    }
}
