//! The demo program against the real wc.

use gpuintrin_demo::wc::CHUNK_BYTES;
use std::process::{Command, Output};
use std::{ffi::OsStr, fs};

fn demo(path: impl AsRef<OsStr>, locale: &str) -> Output {
    let mut demo = Command::new(env!("CARGO_BIN_EXE_gpuintrin-demo"));
    demo.arg("wc")
        .arg(path)
        .env("LC_ALL", locale)
        .output()
        .unwrap()
}

fn first_three_numbers(output: Output) -> Vec<u64> {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    text.split_whitespace()
        .filter_map(|word| word.parse().ok())
        .take(3)
        .collect()
}

#[track_caller]
fn assert_agrees(locale: &str, text: impl AsRef<[u8]>) {
    let file = tempfile::NamedTempFile::with_prefix("a text ").unwrap();
    fs::write(&file, text).unwrap();
    let wc = Command::new("wc")
        .arg(file.path())
        .env("LC_ALL", locale)
        .output()
        .unwrap();
    assert_eq!(
        first_three_numbers(demo(file.path(), locale)),
        first_three_numbers(wc)
    );
}

#[test]
fn plain_text() {
    assert_agrees("C", "");
    assert_agrees("C", "  CRLF\r\n\r\n\ttabs\t\x0b\x0cand no\rlast newline");
}

#[test]
fn utf8_in_both_locales() {
    for locale in ["C", "C.UTF-8"] {
        assert_agrees(locale, "\u{feff}naïve — привет, мир! 日本語 🙂\n");
    }
}

#[test]
fn binary() {
    // Some versions of wc take 0xa0 for a no-break space even in the C locale.
    let bytes = (0..=255).filter(|&byte| byte != 0xa0);
    let in_each_context = |byte| [b' ', byte, b' ', b'a', byte, b'b', b' ', byte, b'c'];
    assert_agrees("C", bytes.flat_map(in_each_context).collect::<Vec<u8>>());
}

#[test]
fn words_across_blocks_and_launches() {
    // Seven divides no power of two, so the borders fall on every part of the pattern.
    assert_agrees("C", "abc de\n".repeat(CHUNK_BYTES * 3 / 7));
}

#[test]
fn the_longest_look_back_stays_within_the_step_limit() {
    let mut text = vec![0; 2 * CHUNK_BYTES + 1];
    for index in [0, CHUNK_BYTES - 1, 2 * CHUNK_BYTES] {
        text[index] = b'a';
    }
    assert_agrees("C", text);
}

#[test]
fn an_unreadable_file_is_named() {
    for (path, cause) in [("no such file", "No such file"), ("/", "Is a directory")] {
        let output = demo(path, "C");
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            error.starts_with(&format!("error: cannot read {path}: {cause}")),
            "{error}"
        );
        assert!(!output.status.success() && output.stdout.is_empty());
    }
}
