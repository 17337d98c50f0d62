//! Second declarations, with which clang checks a constant width or size at each call.

use crate::table::{Family, Table};

pub fn header(table: &Table) -> String {
    let functions = table.families().flat_map(|family| table.functions(&family));
    crate::banner("ffi/exports.toml") + &String::from_iter(functions.filter_map(|it| row(&it)))
}

fn row(function: &Family) -> Option<String> {
    let (name, result, width) = (&function.name, function.c_result(), function.width_check());
    let parameters = function
        .c_parameters("__")
        .replace(" *", " __GPU_RS_FLAT *");
    let declaration = format!("__GPU_RS_API {result} __gpu_{name}({parameters}){width}");
    match function.limit {
        Some(limit) => Some(format!(
            "#ifndef __OPENCL_C_VERSION__\n{declaration} __GPU_RS_AT_MOST({limit});\n#endif\n"
        )),
        None => (!width.is_empty()).then(|| declaration + ";\n"),
    }
}
