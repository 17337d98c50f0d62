//! On AMDGPU the code object reserves the stack. The hardware does not detect an overflow, so each recursive function
//! checks for one.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::{Calls, Frames};
use crate::ir::blocks::blocks;
use crate::ir::{defined_function, insert_before, names, opcode, pattern};

/// A function with a large frame. Calling it reserves the stack, since LLVM makes room for a kernel's largest callee.
const RESERVE: &str = r#"
define internal void NAME() noinline nounwind {
  %room = alloca [BYTES x i8], addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %room)
  ret void
}
"#;

/// Traps unless `%needed` more bytes fit. The dispatch packet has the size of a thread's stack at offset 24.
const GUARD: &str = r#"
define internal void @gpuintrin.guard(ptr addrspace(5) %here, i32 %needed) alwaysinline nounwind {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i64 24
  %size = load i32, ptr addrspace(4) %field, align 4, !invariant.load !{}
  %used = ptrtoint ptr addrspace(5) %here to i32
  %end = add i32 %used, %needed
  %fits = icmp ule i32 %end, %size
  br i1 %fits, label %done, label %overflow
overflow:
  call void @llvm.trap()
  unreachable
done:
  ret void
}
"#;

/// Reads the frame size of each function of `module` from the remarks of `llc`.
pub(crate) fn frames(module: &str, remarks: &str) -> Result<Frames> {
    // The sizes leave out the padding that aligns a frame.
    let alignment = pattern(r", align (\d+)");
    let variables = module.lines().filter(|it| opcode(it) == Some("alloca"));
    let alignments = variables.filter_map(|it| alignment.captures(it)?[1].parse().ok());
    let mut frames = Frames::with_margin(alignments.fold(16, u64::max));

    let remark = pattern(r"(\d+) stack bytes in function '(.*)'");
    let sizes = remark.captures_iter(remarks);
    let sizes = HashMap::<_, _>::from_iter(sizes.map(|it| (it[2].to_owned(), it[1].parse())));
    for function in module.lines().filter_map(defined_function) {
        let size = sizes.get(&names::unescape(function)).cloned().transpose()?;
        frames.sizes.extend(size.map(|it| (function.into(), it)));
    }
    ensure!(
        !frames.sizes.is_empty(),
        "`llc` did not report the sizes of the stack frames; update gpuintrin-rs"
    );
    Ok(frames)
}

/// Makes each kernel reserve its stack, and each recursive function trap on overflow. The caller inlines the checks.
pub(crate) fn reserve_and_guard(calls: &Calls, frames: &Frames) -> String {
    let (stacks, depths) = (calls.stacks(frames), calls.depths(frames));
    let lines = Vec::from_iter(calls.module.lines());
    let (mut additions, mut definitions) = (HashMap::new(), String::from(GUARD));
    for (head, line) in lines.iter().enumerate() {
        let Some(function) = defined_function(line).filter(|it| depths.contains_key(it)) else {
            continue;
        };
        let addition = if let Some(stack) = stacks.iter().find(|it| it.kernel == function) {
            let name = format!("@gpuintrin.reserve.{head}");
            let bytes = stack.bytes - frames.of(function) + frames.margin;
            let reserve = RESERVE.replace("NAME", &name);
            definitions += &reserve.replace("BYTES", &bytes.to_string());
            if stack.recurses {
                definitions += &format!("module asm \".ident \\22{}\\22\"\n", stack.note());
            }
            format!("  call void {name}()")
        } else if calls.recursive.contains(function) {
            // There must be room for this frame, and for all that runs before the next check.
            let needed = frames.of(function) + depths[function];
            format!(
                "  %gpuintrin.here = alloca i32, addrspace(5)\n  \
                 call void @gpuintrin.guard(ptr addrspace(5) %gpuintrin.here, i32 {needed})"
            )
        } else {
            continue;
        };
        // The check goes after the `alloca`s: it splits the entry block, and only those of that block are in the frame.
        let mut entry = blocks(&lines, head).swap_remove(0).lines;
        let start = entry.start;
        let last_variable = entry.rfind(|&at| opcode(lines[at]) == Some("alloca"));
        additions.insert(last_variable.map_or(start, |at| at + 1), addition);
    }
    let edited = insert_before(calls.module, |at| additions.get(&at));
    edited.replace(r#" "amdgpu-no-dispatch-ptr""#, "") + &definitions
}

/// The definition of a kernel that should reserve its stack, or of a function that should check it, and does not.
pub(crate) fn unprotected(module: &str) -> Option<&str> {
    let calls = Calls::of(module, HashMap::new());
    let (references, kernels) = (&calls.references, &calls.kernels);
    let reached = BTreeSet::from_iter(kernels.iter().flat_map(|it| references.called_during(it)));
    let guarded = &reached & &calls.recursive;
    let is_unprotected = |function: &str| {
        let callees = references.callees(function);
        let lacks = |name| !callees.iter().any(|it| it.starts_with(name));
        match kernels.contains(&function) {
            true => lacks("gpuintrin.reserve"),
            false => guarded.contains(function) && lacks("gpuintrin.guard"),
        }
    };
    (module.lines()).find(|line| defined_function(line).is_some_and(is_unprotected))
}
