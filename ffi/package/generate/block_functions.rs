//! The list of the functions that every thread of a block must call, for OpenMP's checks.

use crate::table::{Family, Table, c_type};

pub fn header(table: &Table) -> String {
    let families = table.families();
    let families = families.filter(|family| {
        family
            .contract
            .as_ref()
            .is_some_and(|it| it.starts_with("block"))
    });
    let functions = families.flat_map(|family| table.functions(&family));
    crate::banner("ffi/exports.toml") + &String::from_iter(functions.map(|it| row(&it)))
}

fn row(function: &Family) -> String {
    let (parameters, result) = function.parts();
    let arguments = Vec::from_iter(parameters.iter().map(|(name, _)| format!("__{name}")));
    format!(
        "__GPU_RS_FOR({}, {}, __gpu_{}, ({}), ({}))\n",
        if result.is_some() { "return" } else { "" },
        c_type(result.unwrap_or("!")),
        function.name,
        function.c_parameters("__"),
        arguments.join(", ")
    )
}
