//! Computes cheap values again after a barrier, as nvcc does, so that they hold no registers until then.
//!
//! A kernel with 16 items in each thread often derives an index or a condition from each, and needs it again after a
//! barrier. LLVM keeps all 16, and the assembler then spills or runs out of predicates.

use std::collections::{BTreeMap, BTreeSet};

use super::values::{Function, functions, operand_spans, operands};
use super::{is_barrier, opcode, reachable};

#[rustfmt::skip]
const CHEAP: [&str; 10] = ["add", "and", "or", "xor", "shl", "lshr", "zext", "trunc", "icmp", "getelementptr"];
/// The most instructions and inputs that one value may take.
const LONGEST_CHAIN: usize = 12;
/// An input is *common* if this many values that outlive a barrier are computed from it. Fewer are not worth the work.
const MANY: usize = 8;

/// ptxas would see through a copy, and merge the two computations again. It cannot know that this is 0, but knows it to
/// be uniform, so no branch seems to diverge.
pub(super) const ZERO: &str = r#"call i32 asm "{ .reg .b32 size; mov.u32 size, %dynamic_smem_size; shr.u32 $0, size, 31; }", "=r"() nounwind memory(none)"#;

struct Kernel<'a> {
    function: Function<'a>,
    /// For each line, the fewest barriers on a path to it.
    phases: BTreeMap<usize, usize>,
    common: BTreeSet<&'a str>,
}

impl<'a> Kernel<'a> {
    fn new(function: Function<'a>) -> Self {
        let (mut phases, mut pending) = (BTreeMap::new(), BTreeSet::from([(0, 0)]));
        while let Some((mut phase, index)) = pending.pop_first() {
            let block = &function.blocks[index];
            if !phases.contains_key(&block.lines.start) {
                for at in block.lines.clone() {
                    phase += usize::from(is_barrier(function.lines[at]));
                    phases.insert(at, phase);
                }
                pending.extend(block.successors.iter().map(|&to| (phase, to)));
            }
        }
        let mut kernel = Self {
            function,
            phases,
            common: BTreeSet::new(),
        };
        let values = kernel.function.definitions.keys();
        let outliving = values.filter(|it| kernel.late_uses(it).next().is_some());
        let mut counts = BTreeMap::<_, usize>::new();
        for input in outliving.flat_map(|it| kernel.chain(it)) {
            *counts.entry(input).or_default() += 1;
        }
        kernel.common =
            BTreeSet::from_iter(counts.into_iter().filter(|it| it.1 >= MANY).map(|it| it.0));
        kernel
    }

    /// `value`, the steps that would compute it again, and their inputs.
    fn chain(&self, value: &'a str) -> BTreeSet<&'a str> {
        reachable([value], |it| {
            let definition = self
                .function
                .definition(it)
                .filter(|_| self.is_recomputed(it));
            definition.into_iter().flat_map(operands)
        })
    }

    fn is_recomputed(&self, value: &str) -> bool {
        self.function.is_made_by(value, &CHEAP) && !self.common.contains(value)
    }

    /// The uses of `value` after a barrier that follows its definition.
    fn late_uses(&self, value: &str) -> impl Iterator<Item = usize> {
        let phase = (self.function.definitions.get(value)).and_then(|at| self.phases.get(at));
        let uses = self.function.uses(value).iter().copied();
        uses.filter(move |at| self.phases.get(at) > phase)
    }

    /// The common inputs of `value`, if it is cheap to compute again, and its other inputs outlive the barrier anyway.
    fn common_inputs(&self, value: &'a str) -> Option<Vec<&'a str>> {
        let function = &self.function;
        let mut uses = self.late_uses(value).peekable();
        uses.peek().filter(|_| self.is_recomputed(value))?;
        let is_unfit = |at: usize| {
            opcode(function.lines[at]) == Some("phi")
                || function.repeats_with_the_same(function.block_of(at), value)
        };
        let chain = self.chain(value);
        let inputs = chain.iter().filter(|it| !self.is_recomputed(it));
        let (common, own): (Vec<&str>, Vec<&str>) =
            inputs.partition(|it| self.common.contains(*it));
        let is_kept = |input: &&str| self.late_uses(input).next().is_some();
        (chain.len() <= LONGEST_CHAIN && own.iter().all(is_kept) && !uses.any(is_unfit))
            .then_some(common)
    }

    /// Adds to `text` what computes the operands of `line` that `is_wanted` again, and returns `line` with the new names.
    fn copy_operands(
        &self,
        line: &str,
        is_wanted: &dyn Fn(&str) -> bool,
        disguised: &BTreeSet<&str>,
        (at, text): (usize, &mut Vec<String>),
    ) -> String {
        let mut edited = line.to_owned();
        for span in Vec::from_iter(operand_spans(line)).into_iter().rev() {
            let value = &line[span.clone()];
            let mut words = line[..span.start].rsplit([' ', ',']);
            let ty = words.find(|it| ["i1", "i8", "i16", "i32", "i64", "ptr"].contains(it));
            let instruction = match (self.function.definition(value), ty) {
                _ if !is_wanted(value) => continue,
                (Some(definition), _) if self.is_recomputed(value) => {
                    let copy = self.copy_operands(definition, &|_| true, disguised, (at, text));
                    copy[format!("  {value} = ").len()..].to_owned()
                }
                (_, Some(ty @ ("i32" | "i64"))) if disguised.contains(value) => {
                    format!("add {ty} {value}, %again.zero.{ty}.{at}")
                }
                _ => continue,
            };
            let name = format!("%again.{at}.{}", text.len());
            text.push(format!("  {name} = {instruction}\n"));
            edited.replace_range(span, &name);
        }
        edited
    }
}

pub(crate) fn after_barriers(module: &str) -> String {
    let original = Vec::from_iter(module.lines());
    let mut lines = Vec::from_iter(original.iter().map(|&it| it.to_owned()));
    for kernel in functions(&original).map(Kernel::new) {
        let mut by_input = BTreeMap::<_, BTreeSet<_>>::new();
        for &value in kernel.function.definitions.keys() {
            for input in kernel.common_inputs(value).unwrap_or_default() {
                by_input.entry(input).or_default().insert(value);
            }
        }
        by_input.retain(|_, values| values.len() >= MANY);
        let disguised = BTreeSet::from_iter(by_input.keys().copied());
        let mut by_use = BTreeMap::<_, BTreeSet<_>>::new();
        for value in by_input.into_values().flatten() {
            for at in kernel.late_uses(value) {
                by_use.entry(at).or_default().insert(value);
            }
        }
        for (at, values) in by_use {
            let mut text = vec![format!(
                "  %again.zero.i32.{at} = {ZERO}\n  %again.zero.i64.{at} = zext i32 %again.zero.i32.{at} to i64\n"
            )];
            let is_wanted = |it: &str| values.contains(it);
            let line = kernel.copy_operands(original[at], &is_wanted, &disguised, (at, &mut text));
            lines[at] = text.concat() + &line;
        }
    }
    lines.join("\n") + "\n"
}
