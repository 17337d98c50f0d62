//! The tables of functions that end the reference.

use anyhow::{Context, Result};

use crate::table::{Family, Section, Table, Type};

const MARKER: &str = "<!-- The rest is generated from ffi/exports.toml by `make generate`. -->\n";

/// `page` with fresh tables after its marker.
pub fn with_tables(page: &str, table: &Table) -> Result<String> {
    let prose = page.split_once(MARKER).map(|(prose, _)| prose.to_owned());
    let mut page = prose.context("the reference has lost its marker")? + MARKER;
    for Section { title, families } in &table.sections {
        page += &format!("\n### {title}\n\n| Function | Meaning |\n|---|---|\n");
        page.extend(
            families
                .iter()
                .flat_map(Family::for_each_team)
                .map(|family| row(&family, table)),
        );
    }
    page += "\n### Operators\n\n| `OP` | Result | `T` |\n|---|---|---|\n";
    for operator in &table.operators {
        let result = operator.result.trim_end_matches(',');
        let types = type_list(table.types_of(&operator.types));
        page += &format!("| `{}` | {result} | {types} |\n", operator.name);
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

    let (name, result, parameters) = (&family.name, family.c_result(), family.c_parameters(""));
    let mut meaning = family.doc.clone();
    if !family.types.is_empty() {
        meaning += &format!(" `T`: {}.", type_list(table.types_for(&family)));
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
    format!("| `{result} __gpu_{name}({parameters})`{mark} | {meaning} |\n")
}

fn type_list<'a>(types: impl Iterator<Item = &'a Type>) -> String {
    let show = |it: &Type| format!("`{}`{}", it.name, dagger(it.extension));
    Vec::from_iter(types.map(show)).join(", ")
}

fn dagger(is_extension: bool) -> &'static str {
    if is_extension { " †" } else { "" }
}
