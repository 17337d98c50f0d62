//! Comparisons, scalar and vector.

use std::cmp::Ordering;

use super::float::class;
use super::function::{Function, Value, op};
use super::half::Half;

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

/// The outcomes for which a predicate holds.
fn outcomes(predicate: &str) -> Option<u8> {
    Some(match predicate {
        "f" => 0,
        "lt" => LESS,
        "eq" => EQUAL,
        "le" => LESS | EQUAL,
        "gt" => GREATER,
        "lg" | "ne" => LESS | GREATER,
        "ge" => GREATER | EQUAL,
        "o" => !UNORDERED,
        "u" => UNORDERED,
        "t" | "tru" => u8::MAX,
        _ => !outcomes(predicate.strip_prefix('n')?)?,
    })
}

fn holds<T: PartialOrd>(outcomes: u8, a: T, b: T) -> bool {
    let outcome = match a.partial_cmp(&b) {
        Some(Ordering::Less) => LESS,
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        None => UNORDERED,
    };
    outcomes & outcome != 0
}

fn comparison<T: Value + PartialOrd>(outcomes: u8) -> Function {
    op(move |a: T, b: T| holds(outcomes, a, b))
}

/// `name` is a mnemonic without its `s_` or `v_`.
pub fn lookup(name: &str) -> Option<Function> {
    let (family, rest) = name.split_once('_')?;
    let (predicate, kind) = rest.split_once('_')?;
    Some(match (family, predicate, kind) {
        // The sources are bit patterns, so that denormals are never flushed.
        ("cmp" | "cmpx", "class", "f32") => {
            op(|a: u32, mask: u32| mask >> class(f32::from_bits(a)) & 1 != 0)
        }
        ("cmp" | "cmpx", "class", "f64") => {
            op(|a: u64, mask: u32| mask >> class(f64::from_bits(a)) & 1 != 0)
        }
        ("cmp" | "cmpx", _, "f16") => {
            let outcomes = outcomes(predicate)?;
            op(move |a: Half, b: Half| holds(outcomes, a.widen(), b.widen()))
        }
        ("cmp" | "cmpx", ..) => (match kind {
            "u16" => comparison::<u16>,
            "i16" => comparison::<i16>,
            "u32" => comparison::<u32>,
            "i32" => comparison::<i32>,
            "u64" => comparison::<u64>,
            "i64" => comparison::<i64>,
            "f32" => comparison::<f32>,
            "f64" => comparison::<f64>,
            _ => return None,
        })(outcomes(predicate)?),
        ("cmpk", ..) => match (outcomes(predicate)?, kind) {
            (outcomes, "u32") => op(move |a: u32, k: u16| holds(outcomes, a, k.into())),
            (outcomes, "i32") => op(move |a: i32, k: i16| holds(outcomes, a, k.into())),
            _ => return None,
        },
        _ => return None,
    })
}
