//! The list of the functions that every thread of a block must call, for OpenMP's checks.

use crate::table::{Family, Table, c_type};

pub fn header(table: &Table) -> String {
    let families = table.families();
    let families = families.filter(|family| family.contract.as_deref() == Some("block"));
    let functions = families.flat_map(|family| table.functions(&family));
    crate::banner("ffi/exports.toml") + &String::from_iter(functions.map(|it| row(&it)))
}

fn row(function: &Family) -> String {
    let (parameters, result) = function.parts();
    let both = |(name, rust)| (format!("{} __{name}", c_type(rust)), format!("__{name}"));
    let (parameters, arguments): (Vec<_>, Vec<_>) = parameters.into_iter().map(both).unzip();
    format!(
        "__GPU_RS_FOR({}, __gpu_{}, ({}), ({}))\n",
        c_type(result.unwrap_or("!")),
        function.name,
        parameters.join(", "),
        arguments.join(", ")
    )
}
