//! Finds mutable statics.

use super::references::{References, globals};
use super::{kernels, names};

/// Finds a kernel that can reach a mutable static outside shared memory, and returns the names of both.
pub fn find_mutable(module: &str) -> Option<(String, String)> {
    let is_mutable = |line: &&str| {
        let words = line.split_once(" = ").unwrap_or_default().1.split(' ');
        let mut words = words.take_while(|&it| it != "constant" && it != "addrspace(3)");
        words.any(|it| it == "global")
    };
    let statics = module.lines().filter(|line| line.starts_with('@'));
    let name = |line| Some(globals(line).next()?.0);
    let mutable = Vec::from_iter(statics.filter(is_mutable).filter_map(name));
    let references = References::of(module);
    kernels(module).into_iter().find_map(|kernel| {
        let needed = references.needed_by(kernel);
        let found = mutable.iter().find(|&it| needed.contains(it))?;
        Some((names::unescape(kernel), names::unescape(found)))
    })
}
