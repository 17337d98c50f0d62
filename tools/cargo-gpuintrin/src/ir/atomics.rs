//! Repairs Rust's atomics on NVPTX. There LLVM drops the ordering of a read-modify-write, emits one that faults if its
//! address is on the thread's stack, and crashes on `compiler_fence`.
//!
//! These edits run after the optimiser, which has by then reduced each operation to one constant ordering.

use super::marked::syncscope;
use super::{defined_function, edit_lines, find_pair, has_word, instructions, opcode, pattern};
use crate::Vendor;

pub(crate) const SCOPE_NOTE: &str = "// scope ";

/// Replaces each read-modify-write through a generic pointer by a call to a guard function, which uses plain
/// accesses if the address is on the stack. A later pass inlines the guards.
pub(crate) fn guard_the_stack(module: &str) -> String {
    if !uses_the_stack(module) {
        return module.into();
    }
    let update = pattern(concat!(
        r"^(?<result>  %.+? = )(?<op>atomicrmw|cmpxchg)(?<kind>[a-z_ ]*) ptr (?<rest>.*?)",
        r#"(?<orderings>(?: syncscope\("\w*"\))?(?: (?:monotonic|acquire|release|acq_rel|seq_cst))+"#,
        r", align \d+)(?:.*?(?<line>, !dbg !\d+))?"
    ));
    let mut guards: Vec<String> = Vec::new();
    let mut guarded = edit_lines(module, |line| {
        let found = needs_guard(line).then(|| update.captures(line))??;
        let ty = type_of_last_operand(&found["rest"])?;
        let (returned, guard) = guard(&found["op"], &found["kind"], ty, &found["orderings"]);
        let known = guards.iter().position(|known| *known == guard);
        let index = known.unwrap_or(guards.len());
        guards.extend(known.is_none().then_some(guard));
        let (result, rest) = (&found["result"], &found["rest"]);
        let line = found.name("line").map_or("", |line| line.as_str());
        Some(format!(
            "{result}call {returned} @guard.{index}(ptr {rest}){line}"
        ))
    });
    for (index, guard) in guards.iter().enumerate() {
        guarded += &guard.replace("@guard", &format!("@guard.{index}"));
    }
    guarded
}

/// The back end also copies a struct that is passed by value to the stack.
fn uses_the_stack(module: &str) -> bool {
    module.contains(" alloca ") || module.contains("byval")
}

fn needs_guard(line: &str) -> bool {
    let address = || line.split_once(" ptr ").unwrap_or_default().1;
    matches!(opcode(line), Some("atomicrmw" | "cmpxchg")) && !address().starts_with("addrspace(")
}

/// A read-modify-write that may be on the stack, outside the guard functions.
pub(crate) fn unguarded(module: &str) -> Option<&str> {
    let mut outside = instructions(module).filter(|(function, _)| !function.starts_with("guard."));
    let (_, line) = outside.find(|(_, line)| needs_guard(line))?;
    uses_the_stack(module).then_some(line)
}

pub(crate) fn defines_a_guard(line: &str) -> bool {
    defined_function(line).is_some_and(|name| name.starts_with("guard."))
}

/// An operand may be an expression with commas of its own.
fn type_of_last_operand(operands: &str) -> Option<&str> {
    let mut depth = 0;
    let (_, last) = operands.rsplit_once(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        character == ',' && depth == 0
    })?;
    last.split_whitespace().next()
}

/// Returns the result type and the definition of the guard function for one kind of operation.
fn guard(operation: &str, kind: &str, ty: &str, orderings: &str) -> (String, String) {
    let (returned, operands, on_stack) = match operation {
        // LLVM turns this atomic into plain accesses by itself, once it knows the address space.
        "atomicrmw" => (
            ty.to_owned(),
            format!("{ty} %new"),
            format!(
                "%local = addrspacecast ptr %at to ptr addrspace(5)
                 %plain = atomicrmw{kind} ptr addrspace(5) %local, {ty} %new monotonic"
            ),
        ),
        _ => (
            format!("{{ {ty}, i1 }}"),
            format!("{ty} %expected, {ty} %new"),
            format!(
                "%old = load {ty}, ptr %at
                 %equal = icmp eq {ty} %old, %expected
                 %next = select i1 %equal, {ty} %new, {ty} %old
                 store {ty} %next, ptr %at
                 %half = insertvalue {{ {ty}, i1 }} poison, {ty} %old, 0
                 %plain = insertvalue {{ {ty}, i1 }} %half, i1 %equal, 1"
            ),
        ),
    };
    let function = format!(
        "define internal {returned} @guard(ptr %at, {operands}) alwaysinline {{
           %is_own = call i1 @llvm.nvvm.isspacep.local(ptr %at)
           br i1 %is_own, label %stack, label %elsewhere
         stack:
           {on_stack}
           ret {returned} %plain
         elsewhere:
           %atomic = {operation}{kind} ptr %at, {operands}{orderings}
           ret {returned} %atomic
         }}\n"
    );
    (returned, function)
}

/// Moves the ordering of each `atomicrmw` into fences around it, and turns a compiler fence into an empty `asm`. LLVM
/// keeps the orderings of loads, stores and `cmpxchg` by itself.
pub(crate) fn order_with_fences(module: &str) -> String {
    const COMPILER_FENCE: &str = r#"  fence syncscope("singlethread")"#;
    let ordering = pattern(r#"( syncscope\("\w*"\))? (acquire|release|acq_rel|seq_cst), align"#);
    edit_lines(module, |line| {
        if line.starts_with(COMPILER_FENCE) {
            return Some(r#"  call void asm sideeffect "", "~{memory}"()"#.into());
        }
        let found = is_ordered(line).then(|| ordering.captures(line))??;
        let scope = found.get(1).map_or("", |scope| scope.as_str());
        let fence = |ordering| format!("  fence{scope} {ordering}\n");
        let (before, after) = match &found[2] {
            "acquire" => (String::new(), fence("acquire")),
            "release" => (fence("release"), String::new()),
            "acq_rel" => (fence("release"), fence("acquire")),
            _ => (fence("seq_cst"), fence("acquire")),
        };
        let relaxed = line.replace(&found[0], &format!("{scope} monotonic, align"));
        Some(format!("{before}{relaxed}\n{after}"))
    })
}

fn is_ordered(line: &str) -> bool {
    opcode(line) == Some("atomicrmw") && !has_word(line, "monotonic")
}

pub(crate) fn needs_fences(line: &str) -> bool {
    is_ordered(line) || opcode(line) == Some("fence") && line.contains("singlethread")
}

/// LLVM 22 drops the scope of an `atomicrmw`. This puts it in comments, from which [`crate::ptx`] restores it.
pub(crate) fn note_scopes(module: &str) -> String {
    let note = |scope| format!(r#"  call void asm sideeffect "{SCOPE_NOTE}{scope}", ""()"#);
    let scopes = [("block", "cta"), ("device", "gpu")];
    edit_lines(module, |line| {
        let has = |scope| syncscope(scope, Vendor::Nvidia).is_some_and(|it| line.contains(it));
        let &(_, scope) = scopes.iter().find(|(scope, _)| has(scope))?;
        let is_update = opcode(line) == Some("atomicrmw");
        is_update.then(|| format!("{}\n{line}\n{}", note(scope), note("sys")))
    })
}

pub(crate) fn scope_without_note(module: &str) -> Option<&str> {
    let is_scoped = |line: &str| opcode(line) == Some("atomicrmw") && line.contains("syncscope");
    let lacks_note = |before: &str, line: &str| is_scoped(line) && !before.contains(SCOPE_NOTE);
    Some(find_pair(module, lacks_note)?.1)
}
