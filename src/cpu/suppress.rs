//! The environment variables that let a run go on after a report, and that suppress reports.

use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::LazyLock;
use std::vec::Vec;
use std::{env, format};

use super::site::{Line, Site};

const KEEP_GOING: &str = "GPUINTRIN_CPU_KEEP_GOING";
pub(super) const SUPPRESS: &str = "GPUINTRIN_CPU_SUPPRESS";

#[derive(Default)]
pub(super) struct Policy {
    pub(super) keeps_going: bool,
    lines: Vec<(PathBuf, u32)>,
    functions: Vec<String>,
    /// Why a variable is malformed. Every launch is then refused.
    pub(super) flaw: Option<String>,
}

pub(super) static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    let [keep_going, suppress] = [KEEP_GOING, SUPPRESS].map(env::var_os);
    let [keep_going, suppress] = [keep_going, suppress].map(Option::unwrap_or_default);
    let policy = Policy::parse(&keep_going.to_string_lossy(), &suppress.to_string_lossy());
    policy.unwrap_or_else(|flaw| Policy {
        flaw: Some(flaw),
        ..Policy::default()
    })
});

impl Policy {
    fn parse(keep_going: &str, suppress: &str) -> Result<Self, String> {
        if !matches!(keep_going, "" | "0" | "1") {
            return Err(format!("{KEEP_GOING} is 0 or 1, not `{keep_going}`"));
        }
        let mut policy = Self {
            keeps_going: keep_going == "1",
            ..Self::default()
        };
        let is_name =
            |it: &str| it.starts_with(|it: char| !it.is_numeric()) && it.chars().all(is_in_name);
        for entry in suppress
            .split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
        {
            let (file, number) = entry.rsplit_once(':').unwrap_or_default();
            match number.parse() {
                Ok(number @ 1..) if !file.is_empty() && !file.contains(':') => {
                    let file = file.trim_start_matches("./");
                    policy.lines.push((file.into(), number));
                }
                _ if entry.split("::").all(is_name) => policy.functions.push(entry.into()),
                _ => {
                    return Err(format!(
                        "{SUPPRESS} lists `{entry}`, which is neither FILE:LINE nor a function's \
                         name without its arguments"
                    ));
                }
            }
        }
        Ok(policy)
    }

    pub(super) fn has_suppressions(&self) -> bool {
        !self.lines.is_empty() || !self.functions.is_empty()
    }

    /// Whether an entry names the line or the function of `site`, or of one of its callers.
    pub(super) fn suppresses(&self, site: Site) -> bool {
        let has_line = |(file, number): &(PathBuf, u32)| {
            let whole = |it: &Line| env::current_dir().unwrap_or_default().join(&it.file);
            let is_it = |it: &Line| it.number == *number && Path::ends_with(&whole(it), file);
            site.lines().iter().any(is_it)
        };
        let has_function = |name: &String| site.functions().iter().any(|it| is_named(it, name));
        self.lines.iter().any(has_line) || self.functions.iter().any(has_function)
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether the path of the function with this demangled name ends with `name`. A closure or a lambda has the name of
/// the function around it.
fn is_named(demangled: &str, name: &str) -> bool {
    let (mut bare, mut depth) = (String::new(), 0);
    for letter in demangled.replace("::operator()", "$").chars() {
        match letter {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            '{' | '$' | '.' if depth == 0 => break,
            _ if depth == 0 => bare.push(letter),
            _ => {}
        }
    }
    // The other words are a result's type and qualifiers.
    let path = bare
        .rsplit(' ')
        .find(|it| !matches!(*it, "" | "const" | "const::"));
    let mut parts = path
        .unwrap_or_default()
        .rsplit("::")
        .filter(|it| !it.is_empty());
    name.rsplit("::").all(|it| parts.next() == Some(it))
}

#[test]
fn a_function_is_named_without_its_arguments() {
    for (demangled, name) in [
        ("sum", "sum"),
        (
            "void ns::sum<256, Pair<int> >(float (*) [4], int)",
            "ns::sum",
        ),
        (
            "(anonymous namespace)::Tile<8>::sum[abi:cxx11]() const",
            "Tile::sum",
        ),
        ("sum(int*)::{lambda(int)#1}::operator()(int) const", "sum"),
        ("Tile::sum() const::$_0::operator()() const", "sum"),
        ("ns::Sum::operator()(int) const", "Sum"),
        ("tests::sum::{{closure}}", "tests::sum"),
        ("<tests::Tile as tests::Fold>::sum::<u32>", "sum"),
    ] {
        assert!(is_named(demangled, name), "{demangled}");
        for other in ["um", "ns", "int", "void", "other::sum"] {
            assert!(!is_named(demangled, other), "{demangled} is not {other}");
        }
    }
}

#[test]
fn a_malformed_entry_is_named() {
    assert!(Policy::parse("1", "a b/c.cu:3, ns::sum,").is_ok());
    for entry in [
        "c.cu", "c.cu:", "c.cu:0", ":3", "3", "c.cu:3:7", "sum<4>", "sum()", "ns::",
    ] {
        let flaw = Policy::parse("", entry).err().unwrap_or_default();
        assert!(flaw.contains(&format!("lists `{entry}`")), "{entry}");
    }
    assert!(Policy::parse("yes", "").is_err());
}
