//! `ffi/exports.toml`, and the functions that its families stand for.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    #[serde(rename = "section")]
    pub sections: Vec<Section>,
    #[serde(rename = "operator")]
    pub operators: Vec<Operator>,
    pub contracts: BTreeMap<String, String>,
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
    pub signature: String,
    pub call: String,
    pub doc: String,
    pub contract: Option<String>,
    #[serde(default)]
    pub extension: bool,
    /// The one `target_arch` that has the function.
    pub only: Option<String>,
}

impl Family {
    pub fn filled(&self, placeholder: &str, value: &str) -> Self {
        let fill = |text: &String| text.replace(&format!("{{{placeholder}}}"), value);
        Self {
            name: fill(&self.name),
            also: self.also.as_ref().map(fill),
            signature: fill(&self.signature),
            call: fill(&self.call),
            doc: fill(&self.doc),
            ..self.clone()
        }
    }

    /// The name and Rust type of each parameter, and the Rust type of the result if there is one.
    pub fn parts(&self) -> (Vec<(&str, &str)>, Option<&str>) {
        let (parameters, result) = self.signature.split_once(')').unwrap_or_default();
        let parameters = parameters.trim_start_matches('(').split(", ");
        let parameters = parameters.filter_map(|parameter| parameter.split_once(": "));
        (parameters.collect(), result.strip_prefix(" -> "))
    }

    /// Every function of the family, under each of its names.
    pub fn functions(&self, operators: &[Operator]) -> Vec<Self> {
        let each = |family: &Self, placeholder, values: &[String]| {
            let filled = values.iter().map(|value| family.filled(placeholder, value));
            filled
                .flat_map(|family| family.functions(operators))
                .collect::<Vec<_>>()
        };
        if self.name.contains("{op}") {
            let for_operator = |op: &Operator| {
                let family = self.filled("op", &op.name).filled("Op", &op.rust);
                each(&family.filled("result", &op.result), "T", &op.types)
            };
            operators.iter().flat_map(for_operator).collect()
        } else if self.name.contains("{T}") {
            each(self, "T", &self.types)
        } else if self.name.contains("{axis}") {
            each(self, "axis", &["x", "y", "z"].map(String::from))
        } else {
            let names = [Some(&self.name), self.also.as_ref()].into_iter().flatten();
            let named = |name: &String| Self {
                name: name.clone(),
                ..self.clone()
            };
            names.map(named).collect()
        }
    }
}
