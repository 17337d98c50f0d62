//! Takes the branches out of a run of bounds checks, for NVIDIA.
//!
//! ptxas moves no load above a branch, so each load between two checks would wait for the one before. Here a failed
//! check only clears a flag, and the accesses after it are predicated on that flag, so they still do not happen. The
//! thread tests the flag, and panics, before it does anything else that could be seen, and before any loop.
//! Plain loads have a flag of their own, which a check leaves set if it protects only stores to shared memory.

use std::collections::HashSet;

use super::checks::{Check, checks};
use super::report::{RECORD, REPORT};
use crate::ir::blocks::{Block, cut_cycles};
use crate::ir::references::globals;
use crate::ir::values::{self, functions, operands, result};
use crate::ir::{opcode, pattern, reachable};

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

fn is_slow(step: Step) -> bool {
    step == Step::Access { is_slow: true }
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

/// Whether a check protects only stores to shared memory, at an index that the kernel has no other use for. LLVM can
/// then have concluded nothing from it about any load.
fn is_for_stores_alone<'a>(function: &values::Function<'a>, condition: &'a str) -> bool {
    const ARITHMETIC: [&str; 11] = [
        "add", "sub", "mul", "shl", "lshr", "and", "or", "xor", "zext", "trunc", "icmp",
    ];
    let inputs = reachable([condition], |it| {
        let definition = function.definition(it);
        (definition
            .filter(|_| function.is_made_by(it, &ARITHMETIC))
            .into_iter())
        .flat_map(operands)
    });
    let is_understood = |&value: &&str| {
        let is_opaque = |line: &str| {
            ["@llvm.nvvm.", "@llvm.ctpop."]
                .iter()
                .any(|it| line.contains(it))
        };
        function.is_made_by(value, &ARITHMETIC)
            || function.is_made_by(value, &["load"])
            || function.definition(value).is_some_and(is_opaque)
    };
    let users = |value| function.uses(value).iter().map(|&at| function.lines[at]);
    let related = reachable(inputs.iter().copied(), |value| {
        let results = users(value).filter_map(result);
        results.filter(|it| function.is_made_by(it, &["zext", "getelementptr"]))
    });
    let is_store = |line: &str| {
        opcode(line) == Some("store")
            && line.contains(", ptr addrspace(3) ")
            && !line.starts_with("  store ptr")
    };
    let is_allowed = |line| match opcode(line) {
        Some("br") => operands(line).next() == Some(condition),
        _ => is_store(line) || result(line).is_some_and(|it| related.contains(it)),
    };
    let uses = || related.iter().flat_map(|&it| users(it));
    inputs.iter().all(is_understood) && uses().all(is_allowed) && uses().any(is_store)
}

/// One function, with a step for each line of each block.
struct Function<'a> {
    blocks: Vec<Block<'a>>,
    steps: Vec<Vec<Step<'a>>>,
    /// Every cycle has one of these blocks.
    headers: Vec<usize>,
    /// The conditions of the checks that no load depends on.
    for_stores_alone: HashSet<&'a str>,
    /// For each block, whether a slow load can follow its start before the flag must be tested.
    leads_to_a_load: Vec<bool>,
}

impl<'a> Function<'a> {
    fn new(function: values::Function<'a>, pure: &HashSet<&str>) -> Self {
        let checks = checks(function.lines, &function.blocks);
        let conditions = checks.iter().flatten().map(|it| it.condition);
        let for_stores_alone = conditions
            .filter(|it| is_for_stores_alone(&function, it))
            .collect();
        let (lines, mut blocks) = (function.lines, function.blocks);
        let steps =
            |block: &Block| Vec::from_iter(block.lines.clone().map(|at| step(lines[at], pure)));
        let mut steps = Vec::from_iter(blocks.iter().map(steps));
        for (index, check) in checks.into_iter().enumerate() {
            if let (Some(check), Some(last)) = (check, steps[index].last_mut()) {
                (*last, blocks[index].successors) = (Step::Check(check), vec![check.next]);
            }
        }
        let edges = Vec::from_iter(blocks.iter().map(|it| it.successors.clone()));
        let headers = cut_cycles(&edges).into_iter().collect();
        let mut function = Self {
            blocks,
            steps,
            headers,
            for_stores_alone,
            leads_to_a_load: Vec::new(),
        };
        let all = 0..function.blocks.len();
        function.leads_to_a_load = all.map(|it| function.comes(it, 0, is_slow)).collect();
        function
    }

    fn enters_a_loop(&self, block: usize) -> bool {
        self.blocks[block]
            .successors
            .iter()
            .any(|it| self.headers.contains(it))
    }

    /// Whether a step that `is_wanted` can follow the first `done` steps of `block`, before the flag must be tested.
    fn comes(&self, block: usize, done: usize, is_wanted: impl Fn(Step<'a>) -> bool) -> bool {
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
        let precedes_a_load =
            |step| matches!(step, Step::Check(it) if function.leads_to_a_load[it.next]);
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
                    let spares_loads = function.for_stores_alone.contains(condition);
                    before = format!(
                        "  %passes.{at} = icmp eq i1 {condition}, {passes_on}\n  \
                         call void @__gpuintrin_check({STATE}, i1 %passes.{at}, i32 {site}, i1 {spares_loads})\n"
                    );
                    line = format!("  br label %{}", function.blocks[next].label);
                    must_test |= !is_pending && !function.comes(index, done + 1, is_check);
                    is_pending = true;
                }
                Step::Access { .. } if is_pending => {
                    // Predicated loads take more instructions, so those after the last check get one branch instead.
                    let gains = match is_slow(step) {
                        true => {
                            function.comes(index, done, precedes_a_load)
                                || !function.comes(index, done + 1, is_slow)
                        }
                        false => function.comes(index, done, |it| is_check(it) || is_slow(it)),
                    };
                    match gains.then(|| self.guarded(&line)).flatten() {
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
        let flag = match returned != "void" && kind.is_empty() {
            true => "%may.load",
            false => "%panic.flag",
        };
        // A later load from the stack could get a stale pointer, whereas shared memory may hold any value anyway.
        let stop_loads = match returned == "void" && pointer != "ptr addrspace(3)" {
            true => "  call void @__gpuintrin_stop_loads(ptr %panic.flag, ptr %may.load)\n",
            false => "",
        };
        Some(format!(
            "{stop_loads}  {result}call {returned} @__gpuintrin_guard_{index}(ptr {flag}, {pointer} {at}{argument}){place}"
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

const STATE: &str = "ptr %panic.flag, ptr %may.load, ptr %panic.site";

/// The caller then inlines the helpers, and removes the allocas.
pub(crate) fn defer(module: &str) -> String {
    let (original, pure) = (&Vec::from_iter(module.lines()), pure_intrinsics(module));
    let lines = Vec::from_iter(original.iter().map(|&it| it.to_owned()));
    let mut writer = Writer {
        original,
        lines,
        guards: Vec::new(),
    };
    for function in functions(original).map(|it| Function::new(it, &pure)) {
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
        let state = "  %panic.flag = alloca i1\n  %may.load = alloca i1\n  %panic.site = alloca i32\n  \
            store i1 true, ptr %panic.flag\n  store i1 true, ptr %may.load\n";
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
        r#"define internal void @__gpuintrin_check(ptr %flag, ptr %may.load, ptr %site, i1 %passes, i32 %own, i1 %spares.loads) alwaysinline {{
  %could.load = load i1, ptr %may.load
  %allows.loads = select i1 %spares.loads, i1 true, i1 %passes
  %can.load = select i1 %could.load, i1 %allows.loads, i1 false
  store i1 %can.load, ptr %may.load
  %was.fine = load i1, ptr %flag
  %earlier = load i32, ptr %site
  %first = select i1 %was.fine, i32 %own, i32 %earlier
  %is.fine = select i1 %was.fine, i1 %passes, i1 false
  store i32 %first, ptr %site
  store i1 %is.fine, ptr %flag
  ret void
}}
define internal void @__gpuintrin_stop_loads(ptr %flag, ptr %may.load) alwaysinline {{
  %is.fine = load i1, ptr %flag
  store i1 %is.fine, ptr %may.load
  ret void
}}
define internal void @__gpuintrin_test(ptr %flag, ptr %may.load, ptr %site, i1 %meets.others) alwaysinline {{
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
  store i1 true, ptr %may.load
  ret void
}}
"#
    )
}
