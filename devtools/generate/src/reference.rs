//! The tables of functions that end the reference.

use std::fmt::Write;

use anyhow::{Context, Result};

use crate::table::{Family, Table};

const MARKER: &str = "<!-- The rest is generated from ffi/exports.toml by `make generate`. -->\n";

/// `page` with fresh tables after its marker.
pub fn with_tables(page: &str, table: &Table) -> Result<String> {
    let (prose, _) = page
        .split_once(MARKER)
        .context("the reference has lost its marker")?;
    let mut page = format!("{prose}{MARKER}");
    for section in &table.sections {
        writeln!(
            page,
            "\n### {}\n\n| Function | Meaning |\n|---|---|",
            section.title
        )?;
        for family in &section.families {
            writeln!(page, "{}", row(family))?;
        }
    }
    writeln!(
        page,
        "\n### Operators\n\n| `OP` | Result | `T` |\n|---|---|---|"
    )?;
    for operator in &table.operators {
        let result = operator.result.trim_end_matches(',');
        writeln!(
            page,
            "| `{}` | {result} | {} |",
            operator.name,
            type_list(&operator.types)
        )?;
    }
    Ok(page)
}

fn row(family: &Family) -> String {
    let family = family.filled("T", "T").filled("op", "OP");
    let mut family = family.filled("result", "[operator](#operators)'s result");
    family.doc = family
        .doc
        .replace("{axis}", "that axis")
        .replace("result of", "result for");
    let family = family.filled("axis", "{x,y,z}");

    let (parameters, result) = family.parts();
    let declare = |&(name, rust): &(&str, &str)| format!("{} {name}", c_type(rust));
    let parameters: Vec<String> = parameters.iter().map(declare).collect();
    let parameters = parameters.join(", ").replace("* ", "*");
    let result = c_type(result.unwrap_or("!"));

    let mut meaning = family.doc.clone();
    if !family.types.is_empty() {
        meaning += &format!(" `T`: {}.", type_list(&family.types));
    }
    if let Some(also) = &family.also {
        meaning += &format!(" Also `__gpu_{also}`.");
    }
    let mark = if family.extension { " †" } else { "" };
    format!(
        "| `{result} __gpu_{}({parameters})`{mark} | {meaning} |",
        family.name
    )
}

fn type_list(types: &[String]) -> String {
    let mark = |name: &str| if name.starts_with('i') { " †" } else { "" };
    let names: Vec<String> = types
        .iter()
        .map(|name| format!("`{name}`{}", mark(name)))
        .collect();
    names.join(", ")
}

fn c_type(rust: &str) -> &str {
    match rust {
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "c_int" => "int",
        "*const c_void" => "const void *",
        "!" => "void",
        same => same,
    }
}
