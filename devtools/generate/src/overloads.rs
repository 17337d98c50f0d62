//! C++'s names for the C functions, which have no type suffixes.

use std::collections::BTreeMap;
use std::iter;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use crate::table::{Cpp, Family, Table, c_type};

pub fn header(table: &Table) -> Result<String> {
    let mut header = crate::banner("ffi/exports.toml");
    // The functions that take the same types share a macro.
    let mut macros = BTreeMap::<_, String>::new();
    for family in table.families() {
        let text = match &family.cpp {
            Some(Cpp::Words) => template(table, family.clone())?,
            Some(Cpp::Overloads) => overload(table, &family),
            Some(Cpp::Tile(name)) => for_tile(&family, name),
            None => continue,
        };
        if family.types.is_empty() || matches!(family.cpp, Some(Cpp::Words)) {
            header += &format!("{text}\n");
            continue;
        }
        // The function's own name is the first in the text.
        let renamed = table.operators.iter().filter_map(|op| {
            let also = op.cpp_also.as_ref().filter(|_| text.contains(&op.name))?;
            Some(text.replacen(&op.name, also, 1))
        });
        let body = macros.entry(family.types).or_default();
        for text in iter::once(text.clone()).chain(renamed) {
            *body += &format!(" \\\n  {text}");
        }
    }
    for (classes, body) in macros {
        header += &format!("\n#define __GPU_RS_FOR(_Tp, _Cp, __suffix){body}\n");
        for ty in &table.types {
            let offered = |name: &String| table.types_of(&classes).find(|it| it.name == *name);
            if let Some(callee) = offered(&ty.name).or_else(|| offered(ty.otherwise.as_ref()?)) {
                let line = |cpp| {
                    format!(
                        "__GPU_RS_FOR({cpp}, {}, {})\n",
                        c_type(&callee.name),
                        callee.name
                    )
                };
                header += &line(&ty.cpp);
                for (cpp, condition) in &ty.cpp_if {
                    header += &format!("#if {condition}\n{}#endif\n", line(cpp));
                }
            }
        }
        header += "#undef __GPU_RS_FOR\n";
    }
    Ok(header)
}

fn template(table: &Table, mut family: Family) -> Result<String> {
    let (moved, name) = (Regex::new(r"\bx: u32")?, family.filled("T", "u32").name);
    family.signature = moved.replace(&family.signature, "x: {T}").into_owned();
    let (head, arguments) = declare(table, &family, |_| "__word".to_owned());
    ensure!(head.contains("_Tp __x"), "{name} has no `x` to move");
    let body = format!("__GPU_RS_EACH_WORD(__gpu_{name}({arguments}));");
    let mut text = format!("template <class _Tp> __GPU_RS_INLINE _Tp {head} {{ {body} }}");
    if let [_, (index, _), _, ("width", _)] = family.parts().0[..] {
        let name = family.name.trim_end_matches("_{T}");
        text += &format!("\n__GPU_RS_IN_CUDAS_ORDER({name}, \"{index}\")");
    }
    Ok(text)
}

fn overload(table: &Table, family: &Family) -> String {
    let (head, arguments) = declare(table, family, |name| format!("static_cast<_Cp>(__{name})"));
    let name = family.filled("T", "##__suffix").name;
    let result = c_type(family.parts().1.unwrap_or("!")).replace("{T}", "_Tp");
    let value = format!("static_cast<{result}>(__gpu_{name}({arguments}))");
    format!("__GPU_RS_INLINE {result} {head} {{ return {value}; }}")
}

/// A pointer becomes a reference. Its value goes through a copy, since `long` is not `long long`.
fn for_tile(family: &Family, name: &str) -> String {
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    let (mut before, mut after) = (String::new(), String::new());
    for (name, rust) in family.parts().0 {
        let (parameter, argument) = match rust {
            _ if name == "width" => (None, "__tile_width<_Lanes>::__value".into()),
            "{T}" => (Some("_Tp ".into()), format!("static_cast<_Cp>(__{name})")),
            "*mut {T}" => {
                before += &format!("_Cp __copy = __{name}; ");
                after += &format!(" __{name} = __copy;");
                (Some("_Tp &".into()), "&__copy".into())
            }
            "*mut u32" => (Some("uint32_t &".into()), format!("&__{name}")),
            _ => (Some(format!("{} ", c_type(rust))), format!("__{name}")),
        };
        parameters.extend(parameter.map(|ty: String| format!("{ty}__{name}")));
        arguments.push(argument);
    }
    let callee = family.filled("T", "##__suffix").name;
    let call = format!("__gpu_{callee}({})", arguments.join(", "));
    let result = c_type(family.parts().1.unwrap_or("!")).replace("{T}", "_Tp");
    let body = match &*result {
        "void" => format!("{before}{call};{after}"),
        _ => format!("return static_cast<{result}>({call});"),
    };
    let head = format!("{result} {name}({})", parameters.join(", "));
    format!("namespace tile {{ template <unsigned _Lanes> __GPU_RS_INLINE {head} {{ {body} }} }}")
}

/// The name with its parameters, and the arguments for C. Those of the type `_Tp` go through `pass`.
fn declare(table: &Table, family: &Family, pass: fn(&str) -> String) -> (String, String) {
    let both = |(name, rust)| {
        let (ty, argument) = match rust {
            "{T}" => ("_Tp", pass(name)),
            _ => (c_type(rust), format!("__{name}")),
        };
        let default = table.cpp_defaults.get(name);
        let default = default.map_or(String::new(), |value| format!(" = {value}"));
        (format!("{ty} __{name}{default}"), argument)
    };
    let (parameters, arguments): (Vec<_>, Vec<_>) = family.parts().0.into_iter().map(both).unzip();
    let name = family.name.trim_end_matches("_{T}");
    let head = format!("{name}({})", parameters.join(", "));
    (head, arguments.join(", "))
}
