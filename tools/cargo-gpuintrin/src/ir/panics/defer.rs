//! Takes the branches out of a run of bounds checks, for NVIDIA.
//!
//! ptxas moves no load above a branch, so each load between two checks would wait for the one before. Here a failed
//! check only clears a flag, and the accesses after it are predicated on that flag, so they still do not happen. The
//! thread tests the flag, and panics, before it does anything else that could be seen, and before any loop.

use std::collections::HashSet;

use super::checks::{Check, checks};
use super::report::{RECORD, REPORT};
use crate::ir::blocks::{Block, blocks, cut_cycles};
use crate::ir::references::globals;
use crate::ir::{defined_function, opcode, pattern, reachable};

/// What a thread that has failed a check may do with an instruction.
#[derive(Clone, Copy, PartialEq)]
enum Step<'a> {
    /// It may run on any operands.
    Harmless,
    /// It would let LLVM drop the check.
    Assumption,
    /// A load or a store, which is predicated. `is_slow` is for a load that may be from global memory.
    Access {
        is_slow: bool,
    },
    Check(Check<'a>),
    /// The thread must not get here.
    Stop,
}

/// The intrinsics that compute a value and do nothing else.
fn pure_intrinsics(module: &str) -> HashSet<&str> {
    let groups = module.lines().filter(|line| line.contains(" memory(none)"));
    let groups = HashSet::<_>::from_iter(
        groups.filter_map(|line| line.strip_prefix("attributes ")?.split(' ').next()),
    );
    let is_pure = |line: &&str| {
        line.starts_with("declare ")
            && line
                .rsplit(' ')
                .next()
                .is_some_and(|it| groups.contains(it))
    };
    let names = module
        .lines()
        .filter(is_pure)
        .filter_map(|line| globals(line).next());
    names
        .map(|(name, _)| name)
        .filter(|name| name.starts_with("llvm."))
        .collect()
}

fn step<'a>(line: &str, pure: &HashSet<&str>) -> Step<'a> {
    const HARMLESS: &str = "add sub mul shl lshr ashr and or xor fadd fsub fmul fdiv fneg icmp fcmp select phi freeze \
        trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp bitcast addrspacecast ptrtoint inttoptr getelementptr \
        extractelement insertelement shufflevector extractvalue insertvalue alloca br";
    let callee = globals(line)
        .find(|&(_, is_called)| is_called)
        .map_or("", |it| it.0);
    let divisor = || {
        line.split(", ")
            .nth(1)
            .and_then(|it| it.parse::<u64>().ok())
    };
    match opcode(line).unwrap_or_default() {
        "load" => Step::Access {
            is_slow: !line.contains("ptr addrspace(3)") && !line.contains("ptr addrspace(5)"),
        },
        "store" => Step::Access { is_slow: false },
        "call" if callee == "llvm.assume" => Step::Assumption,
        "call" if pure.contains(callee) || callee.contains("llvm.experimental.noalias") => {
            Step::Harmless
        }
        "call" if line.contains(" asm \"") && !line.contains("~{memory}") => Step::Harmless,
        "udiv" | "urem" if divisor().is_some() => Step::Harmless,
        name if HARMLESS.split(' ').any(|it| it == name) => Step::Harmless,
        _ => Step::Stop,
    }
}

/// One function, with a step for each line of each block.
struct Function<'a> {
    blocks: Vec<Block<'a>>,
    steps: Vec<Vec<Step<'a>>>,
    /// Every cycle has one of these blocks.
    headers: Vec<usize>,
}

impl<'a> Function<'a> {
    fn new(lines: &[&'a str], head: usize, pure: &HashSet<&str>) -> Self {
        let mut blocks = blocks(lines, head);
        let steps =
            |block: &Block| Vec::from_iter(block.lines.clone().map(|at| step(lines[at], pure)));
        let mut steps = Vec::from_iter(blocks.iter().map(steps));
        for (index, check) in checks(lines, &blocks).into_iter().enumerate() {
            if let (Some(check), Some(last)) = (check, steps[index].last_mut()) {
                (*last, blocks[index].successors) = (Step::Check(check), vec![check.next]);
            }
        }
        let edges = Vec::from_iter(blocks.iter().map(|it| it.successors.clone()));
        let headers = cut_cycles(&edges).into_iter().collect();
        Self {
            blocks,
            steps,
            headers,
        }
    }

    fn enters_a_loop(&self, block: usize) -> bool {
        self.blocks[block]
            .successors
            .iter()
            .any(|it| self.headers.contains(it))
    }

    /// Whether a step that `is_wanted` can follow the first `done` steps of `block`, before the flag must be tested.
    fn comes(&self, block: usize, done: usize, is_wanted: impl Fn(Step) -> bool) -> bool {
        let steps = |it: usize| self.steps[it][if it == block { done } else { 0 }..].iter();
        let goes_on = |it| !self.enters_a_loop(it) && steps(it).all(|&step| step != Step::Stop);
        let region = reachable([block], |it| {
            self.blocks[it]
                .successors
                .iter()
                .copied()
                .filter(move |_| goes_on(it))
        });
        (region.into_iter()).any(|it| {
            steps(it)
                .take_while(|&&step| step != Step::Stop)
                .any(|&step| is_wanted(step))
        })
    }
}

/// Writes the new lines of a module, and the helpers that they call.
struct Writer<'a> {
    original: &'a [&'a str],
    lines: Vec<String>,
    guards: Vec<String>,
}

impl Writer<'_> {
    /// Rewrites one block, in which a check may have failed at the start if `is_pending`. Returns the same for its end.
    fn block(&mut self, function: &Function, index: usize, mut is_pending: bool) -> bool {
        let (block, steps) = (&function.blocks[index], &function.steps[index]);
        let is_check = |step: Step| matches!(step, Step::Check(_));
        let gains = |step: Step| is_check(step) || step == Step::Access { is_slow: true };
        for (done, (at, &step)) in block.lines.clone().zip(steps).enumerate() {
            let (mut before, mut line) = (String::new(), self.original[at].to_owned());
            let mut must_test = done + 1 == steps.len() && function.enters_a_loop(index);
            match step {
                Step::Check(Check {
                    condition,
                    passes_on,
                    site,
                    next,
                }) => {
                    before = format!(
                        "  %passes.{at} = icmp eq i1 {condition}, {passes_on}\n  \
                         call void @__gpuintrin_check({STATE}, i1 %passes.{at}, i32 {site})\n"
                    );
                    line = format!("  br label %{}", function.blocks[next].label);
                    must_test |= !is_pending && !function.comes(index, done + 1, is_check);
                    is_pending = true;
                }
                Step::Access { .. } if is_pending => {
                    match function
                        .comes(index, done, gains)
                        .then(|| self.guarded(&line))
                        .flatten()
                    {
                        Some(guarded) => line = guarded,
                        None => must_test = true,
                    }
                }
                Step::Assumption if is_pending => line.clear(),
                Step::Stop => must_test = true,
                _ => {}
            }
            if must_test && is_pending {
                let later = reachable(block.successors.clone(), |it| {
                    function.blocks[it].successors.clone()
                });
                let mut later = (at..block.lines.end).chain(
                    later
                        .into_iter()
                        .flat_map(|it| function.blocks[it].lines.clone()),
                );
                let meets_others = later.any(|it| is_collective(self.original[it]));
                before += &format!("  call void @__gpuintrin_test({STATE}, i1 {meets_others})\n");
                is_pending = false;
            }
            self.lines[at] = before + &line;
        }
        is_pending
    }

    /// A call that makes the access of `line` only if no check has failed.
    fn guarded(&mut self, line: &str) -> Option<String> {
        let found = ACCESS.with(|it| it.captures(line))?;
        let part = |name| found.name(name).map_or("", |it| it.as_str());
        let (ty, pointer, kind, rest) = (part("type"), part("pointer"), part("kind"), part("rest"));
        let (returned, parameter, argument, access, skipped) = match found.name("value") {
            Some(value) => (
                "void",
                format!(", {ty} %value"),
                format!(", {ty} {}", value.as_str()),
                format!("store {kind}{ty} %value, {pointer} %at{rest}\n  ret void"),
                "void".to_owned(),
            ),
            None => (
                ty,
                String::new(),
                String::new(),
                format!("%value = load {kind}{ty}, {pointer} %at{rest}\n  ret {ty} %value"),
                format!("{ty} zeroinitializer"),
            ),
        };
        let guard = format!(
            "define internal {returned} @GUARD(ptr %flag, {pointer} %at{parameter}) alwaysinline {{
  %is.fine = load i1, ptr %flag
  br i1 %is.fine, label %access, label %skip
access:
  {access}
skip:
  ret {skipped}
}}\n"
        );
        let index = self
            .guards
            .iter()
            .position(|it| *it == guard)
            .unwrap_or_else(|| {
                self.guards.push(guard);
                self.guards.len() - 1
            });
        let (result, at, place) = (part("result"), part("at"), part("line"));
        Some(format!(
            "  {result}call {returned} @__gpuintrin_guard_{index}(ptr %panic.flag, {pointer} {at}{argument}){place}"
        ))
    }
}

thread_local! {
    static ACCESS: regex_lite::Regex = pattern(concat!(
        r"^  (?<result>%\S+ = )?(?:load|store) (?<kind>(?:atomic )?(?:volatile )?)",
        r"(?<type><\d+ x \w+>|ptr addrspace\(\d\)|\w+)(?: (?<value>[^,]+))?, ",
        r"(?<pointer>ptr(?: addrspace\(\d\))?) (?<at>[%@]\S+|\w+ [\w ]*\(.*\))",
        r#"(?<rest>(?: syncscope\("\w*"\))?(?: \w+)?, align \d+)(?<line>, !dbg !\d+)?(?:, !.*)?$"#
    ));
}

fn is_collective(line: &str) -> bool {
    opcode(line) == Some("call") && (line.contains(".sync") || line.contains("barrier.red"))
}

const STATE: &str = "ptr %panic.flag, ptr %panic.site";

/// The caller then inlines the helpers, and removes the allocas.
pub(crate) fn defer(module: &str) -> String {
    let (original, pure) = (&Vec::from_iter(module.lines()), pure_intrinsics(module));
    let lines = Vec::from_iter(original.iter().map(|&it| it.to_owned()));
    let mut writer = Writer {
        original,
        lines,
        guards: Vec::new(),
    };
    for head in (0..original.len()).filter(|&at| defined_function(original[at]).is_some()) {
        let function = Function::new(original, head, &pure);
        // A block is written again once a check is known to be pending at its start.
        let (mut starts_pending, mut todo) =
            (HashSet::new(), Vec::from_iter(0..function.blocks.len()));
        while let Some(index) = todo.pop() {
            if writer.block(&function, index, starts_pending.contains(&index)) {
                todo.extend(
                    function.blocks[index]
                        .successors
                        .iter()
                        .filter(|&&it| starts_pending.insert(it)),
                );
            }
        }
        let state = "  %panic.flag = alloca i1\n  %panic.site = alloca i32\n  store i1 true, ptr %panic.flag\n";
        writer.lines[function.blocks[0].lines.start].insert_str(0, state);
    }
    let guards = writer.guards.iter().enumerate();
    let guards = guards
        .map(|(index, guard)| guard.replace("@GUARD", &format!("@__gpuintrin_guard_{index}")));
    writer.lines.join("\n") + "\n" + &String::from_iter(guards) + &helpers()
}

/// After a branch that only some lanes might take and that never returns, ptxas treats the warp as diverged for good. It
/// then has two copies of each collective, and spills. So before a collective, a panic ends in `brkpt`, which traps but
/// seems to return, and then in a predicated `exit`.
fn helpers() -> String {
    format!(
        r#"define internal void @__gpuintrin_check(ptr %flag, ptr %site, i1 %passes, i32 %own) alwaysinline {{
  %was.fine = load i1, ptr %flag
  %earlier = load i32, ptr %site
  %first = select i1 %was.fine, i32 %own, i32 %earlier
  %is.fine = select i1 %was.fine, i1 %passes, i1 false
  store i32 %first, ptr %site
  store i1 %is.fine, ptr %flag
  ret void
}}
define internal void @__gpuintrin_test(ptr %flag, ptr %site, i1 %meets.others) alwaysinline {{
  %is.fine = load i1, ptr %flag
  %first = load i32, ptr %site
  br i1 %is.fine, label %rejoin, label %failed, !prof !{{!"branch_weights", i32 2000, i32 1}}
failed:
  br i1 %meets.others, label %break, label %trap
trap:
  call void {REPORT}(i32 %first)
  unreachable
break:
  call void {RECORD}(i32 %first)
  call void asm sideeffect "brkpt;", ""()
  br label %rejoin
rejoin:
  %has.failed = xor i1 %is.fine, true
  %leaves = and i1 %meets.others, %has.failed
  br i1 %leaves, label %exit, label %done
exit:
  call void asm sideeffect "exit;", ""()
  unreachable
done:
  store i1 true, ptr %flag
  ret void
}}
"#
    )
}
