//! The tables of functions that end the reference.

use std::fmt::Write;

use anyhow::{Context, Result};

use crate::table::{Family, Table, Type, c_type};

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
            writeln!(page, "{}", row(family, table))?;
        }
    }
    writeln!(
        page,
        "\n### Operators\n\n| `OP` | Result | `T` |\n|---|---|---|"
    )?;
    for operator in &table.operators {
        let result = operator.result.trim_end_matches(',');
        let types = type_list(table, &operator.types);
        writeln!(page, "| `{}` | {result} | {types} |", operator.name)?;
    }
    Ok(page)
}

fn row(family: &Family, table: &Table) -> String {
    let family = family.filled("T", "T").filled("op", "OP");
    let mut family = family.filled("result", "[operator](#operators)'s result");
    family.doc = family
        .doc
        .replace("{axis}", "that axis")
        .replace("result of", "result for")
        .replace("its [operator]", "the [operator]");
    let family = family.filled("axis", "{x,y,z}");

    let parameters = family.c_parameters("");
    let result = c_type(family.parts().1.unwrap_or("!"));

    let mut meaning = family.doc.clone();
    if !family.types.is_empty() {
        meaning += &format!(" `T`: {}.", type_list(table, &family.types));
    }
    if let Some(operators) = &family.operators {
        meaning += &format!(" `OP`: `{}`.", operators.join("`, `"));
    }
    if let Some(limit) = family.limit {
        meaning += &format!(" `size` is at most {limit}.");
    }
    if let Some(also) = &family.also {
        meaning += &format!(" Also `__gpu_{also}`.");
    }
    let mark = dagger(family.extension).to_owned() + if family.is_const { " ‡" } else { "" };
    format!(
        "| `{result} __gpu_{}({parameters})`{mark} | {meaning} |",
        family.name
    )
}

fn type_list(table: &Table, classes: &[String]) -> String {
    let show = |it: &Type| format!("`{}`{}", it.name, dagger(it.extension));
    Vec::from_iter(table.types_of(classes).map(show)).join(", ")
}

fn dagger(is_extension: bool) -> &'static str {
    if is_extension { " †" } else { "" }
}
