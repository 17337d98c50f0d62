//! Second declarations, with which clang checks constant arguments at each call.

use crate::table::{Family, Table};

pub fn header(table: &Table) -> String {
    let functions = table.families().flat_map(|family| table.functions(&family));
    crate::banner("ffi/exports.toml") + &String::from_iter(functions.filter_map(|it| row(&it)))
}

fn row(function: &Family) -> Option<String> {
    let (name, result) = (&function.name, function.c_result());
    let row = function.row_check().map(|it| format!(" {it}"));
    let checks = function.width_check().to_owned() + &row.unwrap_or_default();
    let parameters = function
        .c_parameters("__")
        .replace(" *", " __GPU_RS_FLAT *");
    let declaration = format!("__GPU_RS_API {result} __gpu_{name}({parameters}){checks}");
    match function.limit {
        Some(limit) => Some(format!(
            "#ifndef __OPENCL_C_VERSION__\n{declaration} __GPU_RS_AT_MOST({limit});\n#endif\n"
        )),
        None => (!checks.is_empty()).then(|| declaration + ";\n"),
    }
}
