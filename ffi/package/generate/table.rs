//! `ffi/exports.toml`, and the functions that its families stand for.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    #[serde(rename = "section")]
    pub sections: Vec<Section>,
    #[serde(rename = "operator")]
    pub operators: Vec<Operator>,
    #[serde(rename = "type")]
    pub types: Vec<Type>,
    pub contracts: BTreeMap<String, String>,
    pub cpp_defaults: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Type {
    pub name: String,
    class: String,
    pub cpp: String,
    #[serde(default)]
    pub cpp_if: BTreeMap<String, String>,
    pub otherwise: Option<String>,
    #[serde(default)]
    pub extension: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    pub title: String,
    #[serde(rename = "family")]
    pub families: Vec<Family>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Operator {
    pub name: String,
    pub cpp_also: Option<String>,
    rust: String,
    pub result: String,
    pub types: Vec<String>,
}

/// A row of the table, or one of its functions once the placeholders are filled.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub name: String,
    pub also: Option<String>,
    #[serde(default)]
    pub types: Vec<String>,
    #[serde(default)]
    pub only_words: bool,
    pub operators: Option<Vec<String>>,
    pub limit: Option<u32>,
    pub signature: String,
    pub call: String,
    pub doc: String,
    pub contract: Option<String>,
    #[serde(default)]
    pub extension: bool,
    #[serde(default, rename = "const")]
    pub is_const: bool,
    /// The one `target_arch` that has the function.
    pub only: Option<String>,
    #[serde(default)]
    pub not_in_spirv: bool,
    #[serde(default)]
    pub cpp: Vec<Cpp>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cpp {
    Overloads,
    Words,
    Tile(String),
    TileByBits(String),
    Block(String),
}

impl Table {
    pub fn parse(text: &str) -> Result<Self> {
        let table: Self = toml::from_str(text)?;
        for family in table.families() {
            let is_typed = !family.name.contains("{T}") || !family.types.is_empty();
            ensure!(is_typed, "{} needs `types`", family.name);
            for class in &family.types {
                let exists = table.types.iter().any(|it| it.class == *class);
                ensure!(exists, "{}: no type has the class `{class}`", family.name);
            }
        }
        Ok(table)
    }

    /// Every row, once for each team and each operator if it takes one.
    pub fn families(&self) -> impl Iterator<Item = Family> {
        let rows = self.sections.iter().flat_map(|section| &section.families);
        rows.flat_map(Family::for_each_team).flat_map(|row| {
            let with = |op: &Operator| Family {
                types: op.types.clone(),
                ..(row.filled("op", &op.name).filled("Op", &op.rust)).filled("result", &op.result)
            };
            let is_listed = |op: &&Operator| row.operators.iter().all(|it| it.contains(&op.name));
            match row.name.contains("{op}") {
                true => self.operators.iter().filter(is_listed).map(with).collect(),
                false => vec![row.clone()],
            }
        })
    }

    pub fn types_of(&self, classes: &[String]) -> impl Iterator<Item = &Type> {
        self.types.iter().filter(|it| classes.contains(&it.class))
    }

    pub fn types_for(&self, family: &Family) -> impl Iterator<Item = &Type> {
        let all = self.types_of(&family.types);
        all.filter(|it| !family.only_words || it.name.ends_with("32"))
    }

    /// Every function of one of [`Self::families`], under each of its names.
    pub fn functions(&self, family: &Family) -> Vec<Family> {
        let each = |placeholder, values: Vec<&str>| {
            let filled = values.iter().map(|value| family.filled(placeholder, value));
            filled.flat_map(|it| self.functions(&it)).collect()
        };
        if family.name.contains("{T}") {
            let types = self.types_for(family);
            each("T", types.map(|it| &*it.name).collect())
        } else if family.name.contains("{axis}") {
            each("axis", vec!["x", "y", "z"])
        } else {
            let named = |name: &String| Family {
                name: name.clone(),
                ..family.clone()
            };
            let names = [&family.name].into_iter().chain(&family.also);
            names.map(named).collect()
        }
    }
}

impl Family {
    pub fn for_each_team(&self) -> Vec<Self> {
        let of = |team, width, tile| {
            self.filled("team", team)
                .filled("width", width)
                .filled("tile", tile)
        };
        match self.name.contains("{team}") {
            true => vec![
                of("tile", ", width: u32", "Some(Width::new_unchecked(width))"),
                of("block", "", "None"),
            ],
            false => vec![self.clone()],
        }
    }

    /// The attribute that checks a constant `width`, if the function takes one.
    pub fn width_check(&self) -> &'static str {
        let has_width = self.parts().0.iter().any(|&(name, _)| name == "width");
        if has_width { " __GPU_RS_WIDTH" } else { "" }
    }

    /// The checks of a row's constant arguments, if the function takes a row.
    pub fn row_check(&self) -> Option<String> {
        self.contract.as_ref().filter(|it| it.ends_with("_row"))?;
        let or = |name: &str, otherwise: &str| match self.parts().0.iter().any(|it| it.0 == name) {
            true => format!("__{name}"),
            false => otherwise.into(),
        };
        let arguments = [
            or("k", "0"),
            or("scratch", "(void *)0"),
            or("width", "1"),
            or("width", "1024"),
        ];
        Some(format!(
            "__GPU_RS_CHECKED(__GPU_RS_ROW(__count, {}))",
            arguments.join(", ")
        ))
    }

    /// Whether every thread of a block must call it.
    pub fn is_for_blocks(&self) -> bool {
        self.contract.iter().any(|it| it.starts_with("block"))
    }

    pub fn c_result(&self) -> String {
        c_type(self.parts().1.unwrap_or("!"))
    }

    pub fn filled(&self, placeholder: &str, value: &str) -> Self {
        let fill = |text: &String| text.replace(&format!("{{{placeholder}}}"), value);
        Self {
            name: fill(&self.name),
            also: self.also.as_ref().map(fill),
            signature: fill(&self.signature),
            call: fill(&self.call),
            doc: fill(&self.doc),
            contract: self.contract.as_ref().map(fill),
            cpp: Vec::from_iter(self.cpp.iter().map(|cpp| match cpp {
                Cpp::Tile(name) => Cpp::Tile(fill(name)),
                Cpp::Block(name) => Cpp::Block(fill(name)),
                other => other.clone(),
            })),
            ..self.clone()
        }
    }

    /// The parameters as C declares them, with `prefix` on their names.
    pub fn c_parameters(&self, prefix: &str) -> String {
        let declare = |(name, rust)| format!("{} {prefix}{name}", c_type(rust));
        let parameters = Vec::from_iter(self.parts().0.into_iter().map(declare));
        parameters.join(", ").replace("* ", "*")
    }

    /// The name and Rust type of each parameter, and the Rust type of the result if there is one.
    pub fn parts(&self) -> (Vec<(&str, &str)>, Option<&str>) {
        let (parameters, result) = self.signature.split_once(')').unwrap_or_default();
        let parameters = parameters.trim_start_matches('(').split(", ");
        let parameters = parameters.filter_map(|parameter| parameter.split_once(": "));
        (parameters.collect(), result.strip_prefix(" -> "))
    }
}

/// C's name for a type in a signature.
pub fn c_type(rust: &str) -> String {
    if let Some(pointee) = rust.strip_prefix("*mut ") {
        return c_type(pointee) + " *";
    }
    if let Some(pointee) = rust.strip_prefix("*const ") {
        return format!("const {} *", c_type(pointee));
    }
    match rust {
        "u16" => "uint16_t",
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "i32" => "int32_t",
        "i64" => "int64_t",
        "f32" => "float",
        "f64" => "double",
        "c_int" => "int",
        "c_void" | "!" => "void",
        "Combine" => "__gpu_combine_t",
        same => same,
    }
    .into()
}
