//! Macros round the calls of some functions, for the compilers that need more than a declaration.

use crate::table::{Family, Table, c_type};

/// The parameters that point beyond the calling thread's own values.
const OUTWARD: [&str; 5] = ["pointer", "row", "scratch", "bins", "cache"];

pub fn header(table: &Table) -> String {
    let functions = Vec::from_iter(table.families().flat_map(|it| table.functions(&it)));
    format!(
        "{}#ifdef __GPU_RS_NVCC\n{}#else\n{}#endif\n",
        crate::banner("ffi/exports.toml"),
        String::from_iter(functions.iter().filter_map(checked)),
        String::from_iter(functions.iter().filter_map(with_generic_pointers)),
    )
}

fn arguments(function: &Family, pass: impl Fn(&str, &str) -> String) -> String {
    let all = function.parts().0.into_iter();
    Vec::from_iter(all.map(|(name, rust)| pass(&format!("__{name}"), rust))).join(", ")
}

/// nvcc has no attribute that checks a constant argument.
fn checked(function: &Family) -> Option<String> {
    let (name, check) = (&function.name, function.row_check()?);
    let plain = arguments(function, |name, _| name.into());
    Some(format!(
        "#define __gpu_{name}({plain}) ({check}, __gpu_{name}({plain}))\n"
    ))
}

/// For SPIR-V, where a plain pointer is private.
fn with_generic_pointers(function: &Family) -> Option<String> {
    let (name, result, parameters) = (&function.name, function.c_result(), function.parts().0);
    parameters.iter().find(|it| OUTWARD.contains(&it.0))?;
    let generic = |rust: &str| c_type(rust).replace(" *", " __gpu_generic *");
    let types = arguments(function, |_, rust| generic(rust));
    let plain = arguments(function, |name, _| name.into());
    let cast = arguments(function, |name, rust| match rust.starts_with('*') {
        true => format!("({})({name})", generic(rust)),
        false => name.into(),
    });
    Some(format!(
        "__GPU_RS_API {result} __gpu_rs_{name}({types}) __asm__(\"__gpu_{name}_spirv\");\n\
         #define __gpu_{name}({plain}) __gpu_rs_{name}({cast})\n"
    ))
}
