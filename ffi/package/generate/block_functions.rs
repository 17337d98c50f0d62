//! The list of the functions that every thread of a block must call, for OpenMP's checks.

use crate::table::{Family, Table};

pub fn header(table: &Table) -> String {
    let families = table.families().filter(Family::is_for_blocks);
    let functions = families.flat_map(|family| table.functions(&family));
    crate::banner("ffi/exports.toml") + &String::from_iter(functions.map(|it| row(&it)))
}

fn row(function: &Family) -> String {
    let (parameters, result) = function.parts();
    let arguments = parameters.iter().map(|(name, _)| format!("__{name}"));
    let arguments = Vec::from_iter(arguments).join(", ");
    let keyword = if result.is_some() { "return" } else { "" };
    let (name, result) = (&function.name, function.c_result());
    let parameters = function.c_parameters("__");
    format!("__GPU_RS_FOR({keyword}, {result}, __gpu_{name}, ({parameters}), ({arguments}))\n")
}
