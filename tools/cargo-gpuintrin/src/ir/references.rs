//! The graph of calls and other references between functions and statics.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{defined_function, opcode, reachable};

/// The globals that a function's body or a static's initialiser refers to, without `@` or quotes.
#[derive(Default)]
struct Uses<'a> {
    called: BTreeSet<&'a str>,
    /// The globals whose address it takes.
    others: BTreeSet<&'a str>,
    calls_a_pointer: bool,
}

pub(crate) struct References<'a> {
    uses: BTreeMap<&'a str, Uses<'a>>,
    functions: BTreeSet<&'a str>,
    /// The functions whose address is taken, and which an indirect call may therefore reach.
    pointed_to: BTreeSet<&'a str>,
}

/// Where `line` has a name that starts with `sigil`, including that and any quotes.
pub(super) fn names(line: &str, sigil: char) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end + line[end..].find([sigil, '"'])?;
            let after = line[start..].strip_prefix(sigil).unwrap_or(&line[start..]);
            let is_end = |it: char| !it.is_ascii_alphanumeric() && !"-_$.".contains(it);
            let length = match after.strip_prefix('"') {
                Some(quoted) => quoted.find('"')? + 2,
                None => after.find(is_end).unwrap_or(after.len()),
            };
            end = line.len() - after.len() + length;
            // A string may hold the sigil.
            if line[start..].starts_with(sigil) {
                return Some(start..end);
            }
        }
    })
}

/// Each global that `line` names, and whether a list of arguments follows it.
pub(super) fn globals(line: &str) -> impl Iterator<Item = (&str, bool)> {
    names(line, '@').map(|span| {
        let name = line[span.start + 1..span.end].trim_matches('"');
        (name, line[span.end..].starts_with('('))
    })
}

impl<'a> References<'a> {
    pub(crate) fn of(module: &'a str) -> Self {
        let (mut uses, mut functions) = (BTreeMap::<_, Uses>::new(), BTreeSet::new());
        let mut user = "";
        for line in module.lines() {
            let mut names = globals(line);
            if let Some(name) = defined_function(line) {
                functions.insert(name);
                user = name;
                continue;
            } else if line.starts_with('@') {
                user = names.next().map_or("", |it| it.0);
            } else if !line.starts_with("  ") {
                continue;
            }
            let uses = uses.entry(user).or_default();
            let mut is_indirect = opcode(line) == Some("call") && !line.contains(" asm ");
            for (name, is_called) in names {
                is_indirect &= !is_called;
                match is_called {
                    true => uses.called.insert(name),
                    false => uses.others.insert(name),
                };
            }
            uses.calls_a_pointer |= is_indirect;
        }
        let named = uses.values().flat_map(|it| &it.others).copied();
        let pointed_to = named.filter(|it| functions.contains(it)).collect();
        Self {
            uses,
            functions,
            pointed_to,
        }
    }

    /// The functions and statics that `user` needs, directly or not.
    pub(super) fn needed_by(&self, user: &'a str) -> BTreeSet<&'a str> {
        reachable([user], |name| {
            let uses = self.uses.get(name).into_iter();
            uses.flat_map(|it| it.called.union(&it.others)).copied()
        })
    }

    pub(super) fn calls_a_pointer(&self, function: &str) -> bool {
        self.uses.get(function).is_some_and(|it| it.calls_a_pointer)
    }

    /// The functions that `caller` itself may call, by name or through a pointer.
    pub(super) fn callees(&self, caller: &str) -> Vec<&'a str> {
        let named = self.uses.get(caller).into_iter().flat_map(|it| &it.called);
        let pointed_to = self.calls_a_pointer(caller).then_some(&self.pointed_to);
        let all = named.chain(pointed_to.into_iter().flatten()).copied();
        all.filter(|it| self.functions.contains(it)).collect()
    }

    /// The functions that may run during a call of `caller`. They include `caller` only if it recurses.
    pub(super) fn called_during(&self, caller: &str) -> BTreeSet<&'a str> {
        reachable(self.callees(caller), |it| self.callees(it))
    }

    /// The functions that may call themselves, directly or not.
    pub(super) fn recursive(&self) -> BTreeSet<&'a str> {
        let all = self.functions.iter().copied();
        BTreeSet::from_iter(all.filter(|it| self.called_during(it).contains(it)))
    }
}
