//! Names that Rust allows and device code does not.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use regex_lite::Captures;

use super::{NAME, defined_function, kernels, map_lines, pattern};

/// ptxas reserves these names.
const RESERVED_IN_PTX: [&str; 5] = ["_", "A7", "WARP_SZ", "function_name", "inlined_at"];

/// A name as Rust wrote it.
pub(crate) fn unescape(name: &str) -> String {
    String::from_utf8_lossy(&bytes_of(name)).into_owned()
}

/// The bytes of a name or a string. The IR has each that it does not print as `\XX`, and a backslash twice.
pub(super) fn bytes_of(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some((plain, rest)) = text.split_once('\\') {
        let escaped = u8::from_str_radix(rest.get(..2).unwrap_or_default(), 16).ok();
        bytes.extend(plain.bytes().chain([escaped.unwrap_or(b'\\')]));
        text = rest
            .get(1 + usize::from(escaped.is_some())..)
            .unwrap_or_default();
    }
    [&bytes, text.as_bytes()].concat()
}

/// Renames a kernel such as `r#match` to `match`, which the macro `kernel!` cannot do.
pub(crate) fn drop_raw_prefixes(module: &str) -> Result<String> {
    let mut renamed = HashMap::new();
    for kernel in kernels(module) {
        if let Some(name) = kernel.strip_prefix("r#") {
            let mut symbols = module.lines().filter_map(defined_symbol);
            ensure!(
                !symbols.any(|symbol| symbol == name),
                "the kernel `{}` has the same name as another symbol; rename one",
                unescape(kernel)
            );
            renamed.insert(kernel, name.to_owned());
        }
    }
    Ok(rename(module, &renamed))
}

pub(crate) fn has_raw_prefix(line: &str) -> bool {
    kernels(line).iter().any(|name| name.contains('#'))
}

fn is_allowed(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_unfit(name: &&str) -> bool {
    RESERVED_IN_PTX.contains(name)
        || name.starts_with(|first: char| first.is_ascii_digit() || first == '$')
        || name.contains(|character| !is_allowed(character) && character != '$')
}

/// Renames the functions and statics whose names PTX does not allow. A kernel with such a name is an error, because the
/// host looks it up by that name.
pub(crate) fn fit_for_ptx(module: &str) -> Result<String> {
    if let Some(kernel) = kernels(module).into_iter().find(is_unfit) {
        bail!(
            "PTX cannot have a kernel named `{}`; rename it with ASCII letters, digits and `_`, \
             and to none of {}",
            unescape(kernel),
            RESERVED_IN_PTX.join(", ")
        );
    }
    let names = module.lines().filter_map(defined_symbol).filter(is_unfit);
    let renamed = names.filter(|name| !name.starts_with("llvm.")).zip(0..);
    let renamed = renamed.map(|(name, number)| {
        let readable = name.replace(|character| !is_allowed(character), "_");
        (name, format!("${number}_{readable}"))
    });
    Ok(rename(module, &renamed.collect()))
}

pub(crate) fn defines_unfit_name(line: &str) -> bool {
    let is_renamed =
        |name: &str| name.starts_with('$') && name.chars().all(|it| is_allowed(it) || it == '$');
    defined_symbol(line)
        .is_some_and(|name| is_unfit(&name) && !is_renamed(name) && !name.starts_with("llvm."))
}

/// The name, without `@`, of the function or variable that a line defines.
fn defined_symbol(line: &str) -> Option<&str> {
    let Some(rest) = line.strip_prefix('@') else {
        return defined_function(line);
    };
    let (name, definition) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once("\" = ")?,
        None => rest.split_once(" = ")?,
    };
    (!definition.starts_with("external ")).then_some(name)
}

fn rename(module: &str, renamed: &HashMap<&str, String>) -> String {
    if renamed.is_empty() {
        return module.into();
    }
    // The pattern also matches strings, so that no name inside one is replaced.
    let symbol = pattern(&format!(r#"({NAME})|"[^"]*""#));
    let edit = |found: &Captures| {
        let old = found.get(1).map(|name| name.as_str());
        let new = old.and_then(|name| renamed.get(name.trim_matches(['@', '"'])));
        new.map_or(found[0].to_owned(), |name| format!("@\"{name}\""))
    };
    map_lines(module, |line| match line.contains('@') {
        true => symbol.replace_all(line, edit),
        false => line.into(),
    })
}
