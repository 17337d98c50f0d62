//! Finds the branches to panics, and lets one comparison stand for several in a row.

use super::report::REPORT;
use crate::ir::blocks::Block;
use crate::ir::values::{Function, functions};
use crate::ir::{opcode, pattern};

/// A branch to a panic at `site`, unless `condition` is `passes_on`. It then goes to the block `next`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Check<'a> {
    pub condition: &'a str,
    pub passes_on: bool,
    pub site: &'a str,
    pub next: usize,
}

/// The check that ends each block, if one does.
pub(super) fn checks<'a>(lines: &[&'a str], blocks: &[Block]) -> Vec<Option<Check<'a>>> {
    let site = |block: usize| {
        let (_, call) = lines[blocks[block].lines.start].split_once(REPORT)?;
        call.strip_prefix("(i32 ")?.split(')').next()
    };
    let check = |block: &Block| {
        let (condition, _) = lines[block.lines.end - 1]
            .strip_prefix("  br i1 ")?
            .split_once(", label ")?;
        let [taken, other] = block.successors[..] else {
            return None;
        };
        let (passes_on, site, next) = match (site(taken), site(other)) {
            (Some(site), None) => (false, site, other),
            (None, Some(site)) => (true, site, taken),
            _ => return None,
        };
        Some(Check {
            condition,
            passes_on,
            site,
            next,
        })
    };
    blocks.iter().map(check).collect()
}

/// A check whose condition compares two integers.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    check: Check<'a>,
    block: usize,
    /// The line of its branch.
    at: usize,
    predicate: &'a str,
    ty: &'a str,
    left: &'a str,
    right: &'a str,
}

/// The longest sequences of such checks in which nothing that could be seen after a trap lies between one and the next.
fn runs<'a>(function: &Function<'a>) -> Vec<Vec<Comparison<'a>>> {
    let Function { lines, blocks, .. } = function;
    let comparison = |(block, check): (usize, Option<Check<'a>>)| {
        let (_, text) = function
            .definition(check?.condition)?
            .split_once("= icmp ")?;
        let mut words = text.trim_start_matches("samesign ").split([' ', ',']);
        Some(Comparison {
            check: check?,
            block,
            at: blocks[block].lines.end - 1,
            predicate: words.next()?,
            ty: words.next().filter(|it| it.starts_with('i'))?,
            left: words.next()?,
            right: words.nth(1)?,
        })
        .filter(|_| !text.contains(['"', '(']))
    };
    let all = Vec::from_iter((0..).zip(checks(lines, blocks)).map(comparison));
    // A call might print, or never return.
    let is_quiet =
        |line: &&str| !matches!(opcode(line), Some("call" | "phi")) || line.contains("@llvm.");
    let follower = |earlier: &Comparison| {
        let next = earlier.check.next;
        let ways = blocks.iter().filter(|it| it.successors.contains(&next));
        all[next]
            .filter(|_| ways.count() == 1 && lines[blocks[next].lines.clone()].iter().all(is_quiet))
    };
    let followers = Vec::from_iter(
        all.iter()
            .flatten()
            .filter_map(|it| Some(follower(it)?.block)),
    );
    let firsts = all
        .iter()
        .flatten()
        .filter(|it| !followers.contains(&it.block));
    Vec::from_iter(firsts.map(|&first| std::iter::successors(Some(first), follower).collect()))
}

/// The labels of the block after a check, and of its panic.
fn ways<'a>(function: &Function<'a>, Comparison { check, block, .. }: Comparison) -> [&'a str; 2] {
    let panic = function.blocks[block].successors[usize::from(check.passes_on)];
    [check.next, panic].map(|it| function.blocks[it].label)
}

/// Makes the first of several checks in a row do the work of all. The thread panics at the same place as before, only
/// without its accesses in between, which nobody could read after a trap.
pub(crate) fn merge(module: &str) -> String {
    let original = Vec::from_iter(module.lines());
    let mut lines = Vec::from_iter(original.iter().map(|&it| it.to_owned()));
    let sum = pattern(r"= (add|sub|or disjoint) (?:n[su]w )*i64 (%[-\w$.]+), ([-\w$.%]+)(?:,|$)");
    for function in functions(&original) {
        for run in runs(&function) {
            let mut rest = &run[..];
            while !rest.is_empty() {
                let merged = with_constants(&function, rest, &mut lines);
                let count = merged
                    .or_else(|| {
                        let offsets = neighbours(&function, rest, &sum)?;
                        Some(of_neighbours(&function, rest, &offsets, &mut lines))
                    })
                    .unwrap_or(1);
                for later in &rest[1..count] {
                    lines[later.at] = format!("  br label %{}", ways(&function, *later)[0]);
                }
                rest = &rest[count..];
            }
        }
    }
    lines.join("\n") + "\n"
}

/// For checks at the start of `run` that have one site and compare one value with constants, as those of `slice[0]` to
/// `slice[48]` do. Rewrites the first, which LLVM then folds into one comparison, and returns how many it stands for.
fn with_constants(function: &Function, run: &[Comparison], lines: &mut [String]) -> Option<usize> {
    let is_alike = |it: &&Comparison| {
        (it.check.site, it.left) == (run[0].check.site, run[0].left) && !it.right.starts_with('%')
    };
    let (mut text, mut all_pass, mut count) = (String::new(), "true".to_owned(), 0);
    for Comparison {
        check,
        at,
        predicate,
        ty,
        left,
        right,
        ..
    } in run.iter().take_while(is_alike)
    {
        text += &format!(
            "  %merged.{at} = icmp {predicate} {ty} {left}, {right}
  %passes.merged.{at} = icmp eq i1 %merged.{at}, {}
  %all.merged.{at} = and i1 {all_pass}, %passes.merged.{at}\n",
            check.passes_on
        );
        (all_pass, count) = (format!("%all.merged.{at}"), count + 1);
    }
    let [next, panic] = ways(function, run[0]);
    (count > 1).then(|| {
        lines[run[0].at] = format!("{text}  br i1 {all_pass}, label %{next}, label %{panic}");
        count
    })
}

/// An index as a base, `add` or `sub`, and an offset.
type Sum<'a> = (&'a str, &'static str, &'a str);

/// The indices at the start of `run` that are those of a stencil: three or more into one slice, which differ by constants
/// or by what their loop does not change.
fn neighbours<'a>(
    function: &Function<'a>,
    run: &[Comparison<'a>],
    sum: &regex_lite::Regex,
) -> Option<Vec<Sum<'a>>> {
    let (first, is_fixed) = (run[0], |value: &str| {
        !value.starts_with('%') || function.repeats_with_the_same(run[0].block, value)
    });
    let forms = |index| -> Vec<Sum> {
        let mut forms = vec![(index, "add", "0")];
        match function
            .definition(index)
            .and_then(|it| Some(sum.captures(it)?.extract().1))
        {
            Some(["sub", a, b]) => forms.push((a, "sub", b)),
            Some([_, a, b]) => forms.extend([(a, "add", b), (b, "add", a)]),
            None => {}
        }
        forms
    };
    let offsets_from = |base| {
        let offset = |it: &Comparison<'a>| {
            let is_alike = (it.predicate, it.ty, it.right, it.check.passes_on)
                == ("ult", "i64", first.right, true);
            let forms = is_alike.then(|| forms(it.left))?;
            forms
                .into_iter()
                .find(|form| form.0 == base && is_fixed(form.2))
        };
        Vec::from_iter(run.iter().map_while(offset))
    };
    let candidates = forms(first.left)
        .into_iter()
        .map(|form| offsets_from(form.0));
    candidates.max_by_key(Vec::len).filter(|it| it.len() > 2)
}

/// Like [`with_constants`], for [`neighbours`]. If the lowest index leaves room for the highest, all pass. Only if it does
/// not are they checked one by one.
fn of_neighbours(
    function: &Function,
    run: &[Comparison],
    offsets: &[Sum],
    lines: &mut [String],
) -> usize {
    let (id, length, base) = (run[0].at, run[0].right, offsets[0].0);
    let (mut fast, mut slow) = (String::new(), String::new());
    let mut bounds = [i64::MAX, i64::MIN].map(|it| it.to_string());
    for (&check @ Comparison { at, .. }, (_, sign, offset)) in run.iter().zip(offsets) {
        // An offset may be poison where an earlier check fails.
        fast += &format!(
            "  %neighbour.frozen.{at} = freeze i64 {offset}
  %neighbour.offset.{at} = {sign} i64 0, %neighbour.frozen.{at}
  %neighbour.least.{at} = call i64 @llvm.smin.i64(i64 {}, i64 %neighbour.offset.{at})
  %neighbour.most.{at} = call i64 @llvm.smax.i64(i64 {}, i64 %neighbour.offset.{at})\n",
            bounds[0], bounds[1]
        );
        bounds = ["least", "most"].map(|it| format!("%neighbour.{it}.{at}"));
        slow += &format!(
            "  %neighbour.index.{at} = add i64 {base}, %neighbour.offset.{at}
  %neighbour.fits.{at} = icmp ult i64 %neighbour.index.{at}, {length}
  br i1 %neighbour.fits.{at}, label %fitted.{at}, label %{}
fitted.{at}:\n",
            ways(function, check)[1]
        );
    }
    let ([least, most], [next, _]) = (bounds, ways(function, run[0]));
    lines[id] = format!(
        r#"{fast}  %neighbour.span.{id} = sub i64 {most}, {least}
  %neighbour.room.{id} = call i64 @llvm.usub.sat.i64(i64 {length}, i64 %neighbour.span.{id})
  %neighbour.lowest.{id} = add i64 {base}, {least}
  %all.fit.{id} = icmp ult i64 %neighbour.lowest.{id}, %neighbour.room.{id}
  br i1 %all.fit.{id}, label %{next}, label %one.by.one.{id}, !prof !{{!"branch_weights", i32 2000, i32 1}}
one.by.one.{id}:
{slow}  call void @llvm.sideeffect()
  br label %{next}"#
    );
    if offsets.iter().any(|it| it.2.starts_with('%'))
        && function.is_made_by(base, &["add", "sub", "or"])
    {
        // Otherwise llc gives each neighbour an index and a pointer of its own, and steps them all in each round.
        let at = function.definitions[base];
        let plain = function.lines[at].replacen(base, &format!("%neighbour.centre.{at}"), 1);
        lines[at] = format!(
            r#"{plain}
  {base} = call i64 asm "mov.b64 $0, $1;", "=l,l"(i64 %neighbour.centre.{at}) nounwind memory(none)"#
        );
    }
    offsets.len()
}
