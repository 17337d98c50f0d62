//! The table of passes that turn the linked exports into the installed bitcode.

use anyhow::{Result, ensure};
use cargo_gpuintrin::ir::{
    defined_function, edit_lines, marked, opcode, pattern, shared_memory, unroll, with_attribute,
};
use cargo_gpuintrin::passes::Postcondition::{Holds, NoLine, NoneFound};
use cargo_gpuintrin::passes::{Pass, always, run_stage};
use cargo_gpuintrin::pipeline::{INLINE_SIMPLIFIED, optimise};
use cargo_gpuintrin::toolchain::Llvm;
use gpuintrin_targets::Vendor;

use self::Stage::*;
use crate::{oldest_clang, ptx_atomics, spirv};

/// When a pass runs. The stages follow each other in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    /// Runs once for each GPU family, and optimises each export and subroutine.
    Optimise,
    /// Runs once for each variant of a family's exports that goes into a bitcode file.
    Variant,
    /// Runs once for each bitcode file, after its variants have been linked.
    File,
}

/// Within a stage, the passes run in the order of their rows.
#[rustfmt::skip]
const PASSES: &[Pass<Stage, Job>] = &[
    // The block collectives read slots that no wave has written, and then ignore the values.
    Pass::new("initialise-shared-memory", Optimise, always, |ir, _| Ok(shared_memory::initialise(ir)), NoLine(shared_memory::is_uninitialised)),
    Pass::new("hint-unrolling", Optimise, always, hint_unrolling, NoneFound(|ir, _| unroll::latch_without_hint(ir))),
    Pass::new("keep-subroutines", Optimise, always, keep_subroutines, NoLine(|line| line.contains(SUBROUTINE) && !line.contains("nomerge"))),
    Pass::new("define-marked-calls", Optimise, always, define_marked_calls, NoLine(|line| line.starts_with("declare") && line.contains("@gpuintrin.") && line.contains(".block("))),
    Pass::new("inline-exports", Optimise, always, inline_exports, NoLine(|line| is_export_without(line, " alwaysinline"))),
    Pass::new("simplify", Optimise, always, simplify, Holds(check_self_contained)),
    Pass::new("release-subroutines", Optimise, always, release_subroutines, NoLine(is_held_back)),

    Pass::new("fix-wave-size", Variant, |job| job.wave_size.is_some(), fix_wave_size, NoLine(|line| line.contains("wavefrontsize(") && opcode(line).is_some())),
    Pass::new("drop-exports", Variant, |job| job.without.is_some(), drop_exports, NoneFound(|ir, job| ir.lines().find(|line| is_dropped(line, job)))),
    Pass::new("assume-whole-blocks", Variant, |job| job.has_whole_blocks, |ir, _| Ok(spirv::with_whole_blocks(ir)), NoLine(spirv::allows_partial_blocks)),
    Pass::new("convert-to-spirv", Variant, is_spirv, |ir, job| Ok(spirv::convert(ir, job)), NoneFound(spirv::unconverted)),
    Pass::new("place-operators", Variant, is_spirv, |ir, _| spirv::place_operators(ir, 0), NoneFound(|ir, _| spirv::misplaced_operator(ir, 0))),
    Pass::new("name-by-family", Variant, always, add_suffix, NoneFound(without_suffix)),

    Pass::new("make-droppable", File, always, make_droppable, NoLine(|line| is_export_without(line, "weak_odr hidden"))),
    Pass::new("drop-newer-hints", File, always, |ir, _| Ok(oldest_clang::drop_newer_hints(ir)), NoLine(oldest_clang::needs_older_spelling)),
    Pass::new("use-older-intrinsics", File, always, |ir, _| Ok(oldest_clang::use_older_intrinsics(ir)), NoLine(oldest_clang::declares_newer_intrinsic)),
    Pass::new("spell-floats-in-hex", File, always, |ir, _| Ok(oldest_clang::spell_floats_in_hex(ir)), NoLine(oldest_clang::has_newer_float)),
    Pass::new("place-functions", File, |job| job.function_space != 0, |ir, job| spirv::place_functions(ir, job.function_space), NoneFound(|ir, job| spirv::misplaced_operator(ir, job.function_space))),
];

/// What the passes need to know about the module that they edit.
#[derive(Clone, Default)]
pub struct Job {
    /// The suffix of the exports' symbols, which starts with the name of the GPU family.
    pub suffix: String,
    /// Clang's target for the file.
    pub triple: &'static str,
    /// Replaces each read of the wave size by this constant.
    pub wave_size: Option<u32>,
    /// Drops the exports that have this in their names.
    pub without: Option<&'static str>,
    /// On SPIR-V: no block is partial, as in OpenCL 1.
    pub has_whole_blocks: bool,
    /// On SPIR-V: the caller's plain pointers are private, not generic.
    pub has_private_pointers: bool,
    /// On SPIR-V: the address space of functions.
    pub function_space: u32,
}

impl Job {
    pub fn run(&self, stage: Stage, module: &str) -> Result<String> {
        run_stage(PASSES, stage, module, self)
    }
}

fn is_spirv(job: &Job) -> bool {
    job.triple.starts_with("spirv")
}

const EXPORT_PREFIX: &str = "__gpu_";
pub const SUBROUTINE_PREFIX: &str = "__ir_f";

fn defined_export(line: &str) -> Option<&str> {
    defined_function(line).filter(|name| name.starts_with(EXPORT_PREFIX))
}

/// Rewrites the first line of each export. `edit` is given that line and the export's name.
fn map_exports(module: &str, edit: impl Fn(&str, &str) -> String) -> Result<String> {
    let edit = |line| Some(edit(line, defined_export(line)?));
    Ok(edit_lines(module, edit))
}

fn is_export_without(line: &str, mark: &str) -> bool {
    line.starts_with("define") && line.contains(EXPORT_PREFIX) && !line.contains(mark)
}

/// Loops are unrolled in the user's kernel, so that the library stays small. Until then they have this hint, which
/// LLVM reads like the plain one that forbids unrolling.
const UNROLL_LATER: &str = r#""llvm.loop.unroll.disable", i1 true"#;

fn hint_unrolling(module: &str, _: &Job) -> Result<String> {
    Ok(unroll::hint(module)?.replace(r#""llvm.loop.unroll.enable""#, UNROLL_LATER))
}

/// The crate's mark on a function that the library holds once, and that the user's compiler inlines.
const SUBROUTINE: &str = r#" section ".gpuintrin.subroutine""#;

/// rustc drops `#[inline(never)]` for AMDGPU. Two calls that LLVM had merged would no longer have constant arguments.
fn keep_subroutines(module: &str, _: &Job) -> Result<String> {
    let keep = |line: &str| {
        line.contains(SUBROUTINE)
            .then(|| with_attribute(line, "noinline nomerge"))
    };
    Ok(edit_lines(module, keep))
}

fn release_subroutines(module: &str, _: &Job) -> Result<String> {
    let name = pattern(r"fastcc (.*)@anon\.\w+\.(\d+)\(");
    Ok(edit_lines(module, |line| match line {
        _ if line.starts_with("attributes ") => {
            // For NVPTX, rustc marks the calls too.
            Some(
                line.replace(" nomerge", "")
                    .replace(" noinline", " alwaysinline"),
            )
        }
        _ if line.starts_with('!') => {
            Some(line.replace(UNROLL_LATER, r#""llvm.loop.unroll.full""#))
        }
        _ if line.contains("fastcc ") => Some(
            name.replace(line, format!("$1@{SUBROUTINE_PREFIX}$2("))
                .replace(SUBROUTINE, ""),
        ),
        _ => None,
    }))
}

fn is_held_back(line: &str) -> bool {
    let is_code = !line.starts_with(';');
    is_code
        && ["nomerge", "noinline", "fastcc", UNROLL_LATER]
            .iter()
            .any(|it| line.contains(it))
}

fn define_marked_calls(module: &str, job: &Job) -> Result<String> {
    Ok(marked::define_with(module, |name| match job.triple {
        triple if triple == Vendor::Nvidia.triple() && name != "unroll" => {
            ptx_atomics::definition(name)
        }
        _ if is_spirv(job) => marked::definition(name, Vendor::Spirv),
        _ => marked::definition(name, Vendor::Amd),
    }))
}

/// Behind a call, LLVM could not see that a mask or a width is a constant.
fn inline_exports(module: &str, _: &Job) -> Result<String> {
    map_exports(module, |line, _| with_attribute(line, "alwaysinline"))
}

/// LLVM's full pipeline would resolve `llvm.is.constant` before the caller's arguments are known, so this one only
/// simplifies. It also strips Rust's symbol names, which contain hashes of the checkout's path.
fn simplify(module: &str, _: &Job) -> Result<String> {
    let exports = Vec::from_iter(module.lines().filter_map(defined_export));
    let passes = format!("{INLINE_SIMPLIFIED},thinlto-pre-link<O2>,strip,name-anon-globals");
    // Alias scopes have such names too, and each inlined call would copy them.
    let flags = ["-enable-noalias-to-md-conversion=false".into()];
    optimise(&Llvm::find()?, module, &exports, &passes, &flags)
}

fn check_self_contained(module: &str, job: &Job) -> Result<()> {
    for function in module.split("\ndefine ").skip(1) {
        let head = function.lines().next().unwrap_or_default();
        let is_subroutine = head.contains(SUBROUTINE);
        // A user-defined operator takes its operands by address, until it is inlined too.
        let may_use_stack = head.contains("_with(");
        ensure!(
            is_subroutine
                || head.contains(EXPORT_PREFIX)
                    && (may_use_stack || !function.contains(" alloca ")),
            "an export for {} still makes a call or uses the stack; look for a panic or a closure \
             that is not inlined: {head}",
            job.suffix
        );
    }
    Ok(())
}

fn fix_wave_size(module: &str, job: &Job) -> Result<String> {
    let size = job.wave_size.unwrap_or_default();
    Ok(edit_lines(module, |line| {
        let is_read = line.contains("@llvm.amdgcn.wavefrontsize()");
        let (result, _) = is_read.then(|| line.split_once(" = "))??;
        Some(format!("{result} = add i32 0, {size}"))
    }))
}

fn is_dropped(line: &str, job: &Job) -> bool {
    line.starts_with("define") && job.without.is_some_and(|part| line.contains(part))
}

/// No export calls another, and `llvm-link` drops the subroutines, declarations and variables that only these used.
fn drop_exports(module: &str, job: &Job) -> Result<String> {
    let mut is_inside = false;
    Ok(edit_lines(module, |line| {
        let is_gone = is_inside || is_dropped(line, job);
        is_inside = is_gone && line != "}";
        is_gone.then(String::new)
    }))
}

fn add_suffix(module: &str, Job { suffix, .. }: &Job) -> Result<String> {
    map_exports(module, |line, name| {
        line.replacen(name, &format!("{name}_{suffix}"), 1)
    })
}

fn without_suffix<'a>(module: &'a str, job: &Job) -> Option<&'a str> {
    let mark = format!("_{}(", job.suffix);
    module.lines().find(|line| is_export_without(line, &mark))
}

/// Under LTO, the functions of other GPU families must be dropped before they reach the back end. Yet all must
/// survive when the bitcode is compiled as an ordinary input.
fn make_droppable(module: &str, _: &Job) -> Result<String> {
    map_exports(module, |line, _| {
        let line = line.replacen("dso_local ", "", 1);
        line.replacen("define ", "define weak_odr hidden ", 1)
    })
}

#[test]
fn each_postcondition_fails_until_its_pass_has_run() -> Result<()> {
    const MODULE: &str = r#"target triple = "amdgcn-amd-amdhsa"
@shared = internal addrspace(3) global i32 undef
define internal i32 @size() {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %size
}
define void @__gpu_reduce_with(ptr %x, ptr %operator) {
  %size = call i32 @size()
  %threads = call i32 @_Z36__spirv_BuiltInEnqueuedWorkgroupSizei(i32 %size)
  call void %operator(ptr %x)
  call void @subroutine(ptr %x)
  ret void
}
define internal void @subroutine(ptr %x) section ".gpuintrin.subroutine" {
start:
  br label %again

again:
  call void @gpuintrin.unroll(i32 0)
  %goes_on = load volatile i1, ptr %x
  br i1 %goes_on, label %again, label %done

done:
  ret void
}
declare void @gpuintrin.unroll(i32)
define i1 @__gpu_is_ptr_local(ptr captures(none) %p) {
  ret i1 false
}
declare i32 @_Z36__spirv_BuiltInEnqueuedWorkgroupSizei(i32)
declare void @gpuintrin.fence.acquire.block()
"#;
    // `opt` 22 cannot read this, so it is added after the first stage.
    const LATER: &str = "define void @later(ptr captures(none) %p) {\n  store float +qnan, ptr %p\n  \
        %size = call i32 @llvm.amdgcn.wavefrontsize()\n}\ndeclare float @llvm.minimumnum.f32(float, float)\n";
    let job = Job {
        suffix: "family".into(),
        triple: "spirv64-intel",
        wave_size: Some(32),
        without: Some("_is_ptr_"),
        has_whole_blocks: true,
        function_space: 9,
        ..Job::default()
    };
    assert!(PASSES.is_sorted_by_key(|pass| pass.stage));
    let mut module = MODULE.to_owned();
    for pass in PASSES {
        module.extend((pass.name == "fix-wave-size").then_some(LATER));
        // `llvm-link` prints no default address space.
        module = module.replace(" addrspace(0)", "");
        let must_fail = (pass.applies)(&job) && pass.check(&module, &job).is_err();
        assert!(must_fail, "{} could do nothing unnoticed", pass.name);
        module = (pass.run)(&module, &job)?;
        pass.check(&module, &job)?;
    }
    Ok(())
}
