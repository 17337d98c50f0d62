//! Splitting an instruction's text into mnemonic, operands and modifiers.

use std::collections::VecDeque;

use crate::Fault;
use crate::alu::Type;
use crate::operand::{Operand, Place};

/// An instruction's text. Decoding takes parts out of it; any that remain are unsupported.
pub struct Syntax<'a> {
    /// The mnemonic without a suffix that only names the encoding, such as `_e32`.
    pub mnemonic: &'a str,
    operands: VecDeque<&'a str>,
    modifiers: Vec<(&'a str, &'a str)>,
    /// One past the highest vector register taken so far.
    pub vector_end: usize,
}

impl<'a> Syntax<'a> {
    pub fn new(text: &'a str) -> Self {
        // The disassembler may append a remark.
        let text = text.split_once(';').map_or(text, |(text, _)| text).trim();
        let (mut mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
        for suffix in ["_dpp", "_sdwa", "_e32", "_e64"] {
            mnemonic = mnemonic.strip_suffix(suffix).unwrap_or(mnemonic);
        }
        let mut syntax = Self {
            mnemonic,
            operands: VecDeque::new(),
            modifiers: Vec::new(),
            vector_end: 0,
        };
        let mut depth = 0;
        let words = rest.split(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ' ' && depth == 0
        });
        let mut is_operand = true;
        for word in words.filter(|word| !word.is_empty()) {
            if is_operand {
                syntax.operands.push_back(word.trim_end_matches(','));
                is_operand = word.ends_with(',');
            } else {
                let modifier = word.split_once(':').unwrap_or((word, ""));
                syntax.modifiers.push(modifier);
            }
        }
        syntax
    }

    pub fn operands_left(&self) -> usize {
        self.operands.len()
    }

    /// Takes the next operand, and parses it.
    pub fn parsed_operand<T>(&mut self, parse: impl Fn(&'a str) -> Option<T>) -> Result<T, Fault> {
        let text = self.operands.pop_front();
        let text = text.ok_or_else(|| Fault::unsupported("form of", self.mnemonic))?;
        parse(text).ok_or_else(|| Fault::unsupported("operand", text))
    }

    pub fn typed_operand(&mut self, kind: Type) -> Result<Operand, Fault> {
        let operand = self.parsed_operand(|text| Operand::parse(text, kind))?;
        if let Place::Vector(index) = operand.place {
            self.vector_end = self.vector_end.max(index + operand.registers);
        }
        Ok(operand)
    }

    pub fn operand(&mut self) -> Result<Operand, Fault> {
        self.typed_operand(Type::B32)
    }

    pub fn operands<const N: usize>(&mut self) -> Result<[Operand; N], Fault> {
        let mut operands = [Operand::NULL; N];
        for operand in &mut operands {
            *operand = self.operand()?;
        }
        Ok(operands)
    }

    pub fn place(&mut self) -> Result<Place, Fault> {
        Ok(self.operand()?.place)
    }

    pub fn vector(&mut self) -> Result<usize, Fault> {
        self.operand()?.vector()
    }

    fn modifier(&mut self, name: &str) -> Option<&'a str> {
        let position = self.modifiers.iter().position(|(key, _)| *key == name)?;
        Some(self.modifiers.remove(position).1)
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.modifier(name).is_some()
    }

    /// Takes the modifier `name:value`, if present, and parses its value.
    pub fn parsed<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let unsupported = |value| Fault::unsupported("modifier", &format!("{name}:{value}"));
        self.modifier(name)
            .map(|value| parse(value).ok_or_else(|| unsupported(value)))
            .transpose()
    }

    pub fn number(&mut self, name: &str, default: i64) -> Result<i64, Fault> {
        Ok(self.parsed(name, integer)?.unwrap_or(default))
    }

    /// Takes a modifier such as `op_sel:[0,1]`; the list is empty if it is absent.
    pub fn bits(&mut self, name: &str) -> Result<Vec<bool>, Fault> {
        let list = self.parsed(name, list)?.unwrap_or_default();
        Ok(list.into_iter().map(|bit| bit != 0).collect())
    }

    pub fn discard_rest(&mut self) {
        self.operands.clear();
        self.modifiers.clear();
    }

    pub fn finish(&self) -> Result<(), Fault> {
        match (self.operands.front(), self.modifiers.first()) {
            (Some(operand), _) => Err(Fault::unsupported("operand", operand)),
            (_, Some((modifier, _))) => Err(Fault::unsupported("modifier", modifier)),
            _ => Ok(()),
        }
    }
}

pub fn integer(text: &str) -> Option<i64> {
    if let Some(magnitude) = text.strip_prefix('-') {
        return Some(integer(magnitude)?.wrapping_neg());
    }
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None => text.parse().ok(),
    }
}

/// Parses `[1,0,3,2]`; the brackets are optional.
pub fn list(text: &str) -> Option<Vec<usize>> {
    let items = text.trim_matches(['[', ']']).split(',');
    items.map(|item| item.trim().parse().ok()).collect()
}

/// The `x` of `function(x)`.
pub fn call_argument<'a>(text: &'a str, function: &str) -> Option<&'a str> {
    let brackets = text.strip_prefix(function)?;
    brackets.strip_prefix('(')?.strip_suffix(')')
}
