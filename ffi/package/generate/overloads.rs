//! C++'s names for the C functions, which have no type suffixes.

use std::collections::BTreeMap;
use std::iter;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use crate::table::{Cpp, Family, Table, c_type};

const ASSUME_SIZE: &str = "__GPU_RS_ASSUME_SIZE; ";

pub fn header(table: &Table) -> Result<String> {
    let mut header = crate::banner("ffi/exports.toml");
    // The functions that take the same types share a macro.
    let mut macros = BTreeMap::<_, String>::new();
    let mut for_halves = String::new();
    for family in table.families() {
        for cpp in &family.cpp {
            let scoped = |scope, name, held| {
                let takes_floats = family.types.iter().any(|class| class == "float")
                    && !family.signature.contains("scratch");
                let halves = takes_floats.then(|| in_scope(&family, scope, name, Some(held)));
                (in_scope(&family, scope, name, None), halves)
            };
            let (text, halves) = match cpp {
                Cpp::Words => (template(table, family.clone())?, None),
                Cpp::Overloads => (overload(table, &family), None),
                Cpp::Tile(name) => scoped("tile", name, "__widened"),
                Cpp::TileByBits(name) => scoped("tile", name, "__as_key"),
                Cpp::Block(name) => scoped("block", name, "__widened"),
            };
            if family.types.is_empty() || matches!(cpp, Cpp::Words) {
                header += &format!("{text}\n");
                continue;
            }
            let body = macros
                .entry(Vec::from_iter(
                    table.types_for(&family).map(|it| it.name.clone()),
                ))
                .or_default();
            body.extend(under_each_name(table, &text).map(|text| format!(" \\\n  {text}")));
            let halves = halves.iter().flat_map(|text| under_each_name(table, text));
            for_halves.extend(halves.map(|text| text + "\n"));
        }
    }
    for (types, body) in macros {
        header += &format!("\n#define __GPU_RS_FOR(_Tp, _Cp, __suffix){body}\n");
        for ty in &table.types {
            let offered = |name: &String| types.iter().find(|&it| it == name);
            if let Some(callee) = offered(&ty.name).or_else(|| offered(ty.otherwise.as_ref()?)) {
                let (c, suffix) = (c_type(callee), callee);
                let line = |cpp| format!("__GPU_RS_FOR({cpp}, {c}, {suffix})\n");
                header += &line(&ty.cpp);
                for (cpp, condition) in &ty.cpp_if {
                    header += &format!("#if {condition}\n{}#endif\n", line(cpp));
                }
            }
        }
        header += "#undef __GPU_RS_FOR\n";
    }
    Ok(format!("{header}\n{for_halves}"))
}

fn under_each_name(table: &Table, text: &str) -> impl Iterator<Item = String> {
    // The function's own name is the first in the text.
    let renamed = table.operators.iter().filter_map(move |op| {
        let also = op.cpp_also.as_ref().filter(|_| text.contains(&op.name))?;
        Some(text.replacen(&op.name, also, 1))
    });
    iter::once(text.to_owned()).chain(renamed)
}

fn template(table: &Table, mut family: Family) -> Result<String> {
    let (moved, name) = (Regex::new(r"\bx: u32")?, family.filled("T", "u32").name);
    family.signature = moved.replace(&family.signature, "x: {T}").into_owned();
    let (head, arguments) = declare(table, &family, |_| "__word".to_owned());
    ensure!(head.contains("_Tp __x"), "{name} has no `x` to move");
    let body = format!("__GPU_RS_EACH_WORD(__gpu_{name}({arguments}));");
    let check = family.width_check();
    let mut text = format!("template <class _Tp> __GPU_RS_INLINE _Tp {head}{check} {{ {body} }}");
    if let [_, (index, _), _, ("width", _)] = family.parts().0[..] {
        let name = family.name.trim_end_matches("_{T}");
        text += &format!("\n__GPU_RS_IN_CUDAS_ORDER({name}, \"{index}\")");
    }
    Ok(text)
}

fn overload(table: &Table, family: &Family) -> String {
    let (head, arguments) = declare(table, family, |name| format!("static_cast<_Cp>(__{name})"));
    let name = family.filled("T", "##__suffix").name;
    let result = family.c_result().replace("{T}", "_Tp");
    let value = format!("static_cast<{result}>(__gpu_{name}({arguments}))");
    let (template, prologue) = match family.is_for_blocks() {
        true => ("template <__GPU_RS_BLOCK_SIZE>", ASSUME_SIZE),
        false => ("__GPU_RS_LAZY", ""),
    };
    format!("{template} __GPU_RS_OVERLOAD {result} {head} __GPU_RS_DOES({prologue}return {value};)")
}

/// A function of the namespace `scope`, for one type or, if `held` names a conversion to `float`, for the 16-bit
/// floats. Pointers become references, and `x` is also the result.
fn in_scope(family: &Family, scope: &str, name: &str, held: Option<&str>) -> String {
    let through = |values: &str, count: &str| match held {
        Some(held) => format!("__copy<{held}<_Tp>, _Tp, {count}>({values}, __part).__c"),
        None => format!("__copy<__converted<_Tp, _Cp>, _Tp, {count}>({values}, 0).__c"),
    };
    let (mut templates, mut parameters, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    let mut body = String::new();
    if family.is_for_blocks() {
        templates.push("__GPU_RS_BLOCK_SIZE");
        body += ASSUME_SIZE;
    }
    for (name, rust) in family.parts().0 {
        match (name, rust) {
            ("width", _) => templates.insert(0, "unsigned _Lanes"),
            ("count", _) => templates.push("unsigned _Count"),
            ("scratch", _) => parameters.push("__GPU_RS_TO(_Tp) __scratch".into()),
            ("values", _) => parameters.push("_Tp (&__values)[_Count]".into()),
            (_, "{T}") => parameters.push(format!("_Tp __{name}")),
            (_, "*mut {T}") => parameters.push(format!("_Tp &__{name}")),
            (_, "*mut u32") => parameters.push(format!("uint32_t &__{name}")),
            _ => parameters.push(format!("{} __{name}", c_type(rust))),
        }
        arguments.push(match (name, rust) {
            ("width", _) => "__tile_width<_Lanes>::__value".into(),
            ("count", _) => "_Count".into(),
            ("scratch", _) => "(__GPU_RS_TO(_Cp))__scratch".into(),
            ("values", _) => through("__values", "_Count"),
            (_, "{T}") if let Some(held) = held => format!("{held}<_Tp>::__get(__{name}, __part)"),
            (_, "{T}") => format!("static_cast<_Cp>(__{name})"),
            (_, "*mut {T}") => through(&format!("&__{name}"), "1"),
            (_, "*mut u32") => format!("&__{name}"),
            _ => format!("__{name}"),
        });
        // `total` is copied before the call sets it, so it must be initialised.
        body.extend((name == "total").then_some("__total = __zero<_Tp>(); "));
    }
    let suffix = if held.is_some() { "f32" } else { "##__suffix" };
    let callee = family.filled("T", suffix).name;
    let call = format!("__gpu_{callee}({})", arguments.join(", "));
    let result = family.c_result().replace("{T}", "_Tp");
    if let Some(held) = held {
        // An index or a sort order has no meaning for a packed pair of 16-bit floats.
        let takes_pairs = held == "__widened" && result != "uint32_t" && !family.only_words;
        templates.push(match takes_pairs {
            true => "class _Tp, unsigned _Parts = __halves<_Tp>::__parts",
            false => "class _Tp, class = typename __only_if<__halves<_Tp>::__parts == 1>::__type",
        });
        let each = "for (unsigned __part = 0; __part < _Parts; ++__part)";
        body += &match (&*result, takes_pairs) {
            ("_Tp", true) => format!("{each} {held}<_Tp>::__set(__x, __part, {call}); return __x;"),
            ("_Tp", false) => format!("{held}<_Tp>::__set(__x, 0, {call}); return __x;"),
            (_, true) => format!("{each} {call};"),
            (_, false) => format!("return {call};"),
        };
        if !takes_pairs {
            body = body.replace("__part)", "0)");
        }
    } else {
        body += &format!("return static_cast<{result}>({call});");
    }
    let (templates, parameters) = (templates.join(", "), parameters.join(", "));
    let head = format!("template <{templates}> __GPU_RS_OVERLOAD {result} {name}({parameters})");
    format!("namespace {scope} {{ {head} __GPU_RS_DOES({body}) }}")
}

/// Returns the declarator and the arguments for the C function. Arguments of type `_Tp` go through `pass`.
fn declare(table: &Table, family: &Family, pass: fn(&str) -> String) -> (String, String) {
    let both = |(name, rust)| {
        let (ty, argument) = match rust {
            "{T}" => ("_Tp".into(), pass(name)),
            _ if rust.ends_with("{T}") => {
                let cast = c_type(rust).replace("{T}", "_Cp");
                let argument = format!("reinterpret_cast<{cast}>(__{name})");
                (c_type(rust).replace("{T}", "_Tp"), argument)
            }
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
