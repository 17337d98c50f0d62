//! Pairs the names under which the host registers kernels and variables with those in the device's table.
//!
//! A mangled name numbers each lambda by counting the earlier ones of its function. So a lambda that only one pass sees
//! shifts the later numbers, but keeps their order. Unnamed structs, and local types of the same name, are numbered
//! as each pass first needs them, so their order means nothing.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use regex_lite::Regex;

/// The symbol in a line that defines a name for the runtime, without the mark of a relocatable file's private symbol.
fn name_in(line: &str) -> Option<&str> {
    let label = line.strip_prefix('@')?.trim_start_matches("__gpu_rs_name.");
    let text = label.split_once(" x i8] c\"")?.1.split_once("\\00")?.0;
    let is_name = label.starts_with(|it: char| it.is_ascii_digit()) && text.starts_with("_Z");
    text.split('.').next().filter(|_| is_name)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name<'a> {
    /// The numbers of its lambdas, of which a function's first has none.
    lambdas: Vec<Option<u32>>,
    /// The numbers of its other types.
    others: String,
    symbol: &'a str,
}

/// Groups the names that differ only in the numbers of their types, and sorts each group.
fn groups(ir: &str) -> Result<BTreeMap<String, Vec<Name<'_>>>> {
    // The number of an unnamed struct, of a local type after its member, or of a lambda; or a local name's length.
    let number = Regex::new(r"E?(\d\$_\d+)|E(_0)|(?:E|Ut)(?<lambda>\d*)_|E(?<length>\d+)")?;
    let after_local_type = Regex::new(r"^(_\d|__\d\d+_)")?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for symbol in ir.lines().filter_map(name_in) {
        let (mut key, mut lambdas, mut others) = (String::new(), Vec::new(), String::new());
        let mut rest = symbol;
        // Other names have no such numbers, but their identifiers may look like them.
        let is_numbered = ["Z", "Ul", "Ut", "$"]
            .iter()
            .any(|it| symbol[2..].contains(it));
        while let Some(found) = number.captures(rest).filter(|_| is_numbered) {
            let mut cut = found.iter().flatten().last().expect("it matched").range();
            if let Some(length) = found.name("length") {
                let end = cut.end + length.as_str().parse::<u16>().map_or(0, usize::from);
                let after = rest.get(end..).and_then(|it| after_local_type.find(it));
                cut = after.map_or(cut.end..cut.end, |it| end..end + it.end());
            }
            match found.name("lambda") {
                Some(number) => lambdas.push(number.as_str().parse().ok()),
                None if cut.is_empty() => {}
                None => others += &format!("{}{}", key.len() + cut.start, &rest[cut.clone()]),
            }
            key += &rest[..cut.start];
            rest = &rest[cut.end..];
        }
        let group = groups.entry(key + rest).or_default();
        group.push(Name {
            lambdas,
            others,
            symbol,
        });
    }
    groups.values_mut().for_each(|it| it.sort());
    Ok(groups)
}

pub fn has_unnamed_type(ir: &str) -> bool {
    let mut names = ir.lines().filter_map(name_in);
    names.any(|name| ["Ul", "Ut", "$_"].iter().any(|it| name.contains(it)))
}

/// Whether the host registers something for which the device has nothing.
pub fn is_any_missing(host: &str, device: &str) -> Result<bool> {
    let on_device = groups(device)?;
    let count = |key| on_device.get(key).map_or(0, Vec::len);
    Ok(groups(host)?.iter().any(|(key, it)| it.len() > count(key)))
}

/// Makes the host's IR register everything under the device's names.
pub fn pair(host: &str, device: &str) -> Result<String> {
    let (on_device, mut names) = (groups(device)?, HashMap::new());
    for (key, ours) in groups(host)? {
        // The runtime reports any use of these.
        let Some(theirs) = on_device.get(&key) else {
            continue;
        };
        let (symbol, on_host, on_device) = (ours[0].symbol, ours.len(), theirs.len());
        let is_ordered = |group: &[Name]| group.iter().all(|it| it.others == group[0].others);
        ensure!(
            is_ordered(&ours) && is_ordered(theirs),
            "cannot tell which device code belongs to {symbol} (see `c++filt`), because it involves one of several \
             unnamed structs, or local types or variables of the same name: give each its own name"
        );
        ensure!(
            on_host == on_device,
            "cannot tell which device code belongs to {symbol} (see `c++filt`), because the host has {on_host} such \
             lambdas and the device {on_device}: pass none to it under an `#if` on __CUDA_ARCH__ or __HIP_DEVICE_COMPILE__"
        );
        names.extend(ours.iter().zip(theirs).map(|(a, b)| (a.symbol, b.symbol)));
    }
    let rename = |line: &str| {
        let (label, name) = (line.split_once(' ')?.0, names.get(name_in(line)?)?);
        let size = name.len() + 1;
        Some(format!(
            "{label} = private constant [{size} x i8] c\"{name}\\00\"\n"
        ))
    };
    let lines = host.split_inclusive('\n');
    Ok(lines.map(|it| rename(it).unwrap_or(it.into())).collect())
}
