use std::collections::HashMap;
use std::process::Command;

use anyhow::{Context, Result};

use super::*;
use crate::Vendor;
use crate::passes::{Job, PASSES, Postcondition, Stage};
use crate::process::run;
use crate::toolchain::{Clang, Llvm};

fn job(gpu: &str) -> Job {
    Job::new(gpu.parse().unwrap(), &Llvm::find().unwrap())
}

/// Each line has `^` where the attribute belongs.
#[test]
fn convergent_is_added_right_after_the_argument_list() {
    for line in [
        "define void @f()^ {",
        "define internal range(i32 0, 5) i32 @f(ptr dereferenceable(4) %p) unnamed_addr^ #0 !dbg !7 {",
        r#"define void @"a (b, !c"(i1 %x) local_unnamed_addr^ #1 section ".x" comdat($y) {"#,
        "declare !dbg !3 { i32, i1 } @f(ptr addrspace(1))^ #2",
        "  call void @f(ptr addrspacecast (ptr addrspace(1) @g to ptr))^ #3, !dbg !9",
        r#"  %"x (y" = tail call noundef i32 %pointer(i32 1)^, !range !4"#,
        "  %r = call i32 (ptr, ...) @printf(ptr @text)^",
        "  call void inttoptr (i64 16 to ptr)(i32 0)^",
        r#"  %0 = call i32 asm sideeffect "vote.any.pred (p), !q;", "=r"()^ #4, !srcloc !5"#,
    ] {
        let (plain, marked) = (line.replace('^', ""), line.replace('^', " convergent"));
        assert_eq!(convergence::mark(&plain).trim_end(), marked);
        assert!(!convergence::is_unmarked(&marked));
    }
}

#[test]
fn intrinsics_and_lines_that_only_mention_a_call_are_not_marked_convergent() {
    for line in [
        "  %0 = call i32 @llvm.ctpop.i32(i32 %x)",
        "declare i32 @llvm.ctpop.i32(i32) #1",
        r#"@text = private constant [14 x i8] c"  call @f(1)""#,
        r#"  %"a call b" = add i32 %x, 1"#,
    ] {
        assert_eq!(convergence::mark(line).trim_end(), line);
    }
}

#[test]
fn target_cpu_and_target_features_are_removed() {
    let groups = concat!(
        "attributes #0 = { cold \"target-cpu\"=\"gfx900\" \"target-features\"=\"+dpp\" }\n",
        "attributes #1 = { \"target-cpu\"=\"gfx900\" }\n",
    );
    let expected = "attributes #0 = { cold }\nattributes #1 = { nounwind }\n";
    assert_eq!(leave_gpu_open(groups), expected);
}

#[test]
fn a_shared_static_moves_with_its_uses_and_a_longer_name_does_not() {
    let amd = concat!(
        "@s = internal addrspace(1) global i32 undef, section \".gpuintrin.shared\", align 4\n",
        "  store ptr addrspacecast (ptr addrspace(1) @s to ptr), ptr addrspace(1) @s.2\n",
    );
    let expected = concat!(
        "@s = internal addrspace(3) global i32 undef, align 4\n",
        "  store ptr addrspacecast (ptr addrspace(3) @s to ptr), ptr addrspace(1) @s.2\n",
    );
    assert_eq!(shared_memory::place(amd, Vendor::Amd), expected);

    let nvidia = concat!(
        "@\"s<T>\" = global i32 undef, section \".gpuintrin.shared\", !dbg !0\n",
        "  store ptr @\"s<T>\", ptr @s\n",
    );
    let expected = concat!(
        "@\"s<T>\" = addrspace(3) global i32 undef, !dbg !0\n",
        "  store ptr addrspacecast (ptr addrspace(3) @\"s<T>\" to ptr), ptr @s\n",
    );
    assert_eq!(shared_memory::place(nvidia, Vendor::Nvidia), expected);
}

#[test]
fn shared_memory_that_the_module_defines_is_never_undefined() {
    let others = "@d = external addrspace(3) global i8\n@g = addrspace(1) global i8 0\n";
    let module = format!("@s = hidden addrspace(3) global i8 undef\n{others}");
    let shared = "@s = internal addrspace(3) externally_initialized global i8 undef\n";
    assert_eq!(
        shared_memory::initialise(&module),
        [shared, others].concat()
    );
}

#[test]
fn kernels_and_undefined_symbols_are_listed() {
    let module = r#"
@table = external addrspace(1) global [4 x i32]
@dynamic = external addrspace(3) global [0 x i8]
define protected amdgpu_kernel void @first() {
define ptx_kernel void @"größe"() {
define void @"not a ptx_kernel "() {
declare void @llvm.trap()
declare void @"missing one"(ptr)
"#;
    assert_eq!(kernels(module), ["first", "größe"]);
    assert_eq!(undefined_symbols(module), ["table", "missing one"]);
}

#[test]
fn only_a_kernels_struct_is_copied_from_the_arguments() {
    let kernel = concat!(
        "define amdgpu_kernel void @k(ptr noalias align 4 dereferenceable(4) %0, ",
        "ptr dead_on_return noalias align 8 captures(address) dereferenceable(24) %1) {\n",
        "  %10 = call i32 @f(ptr %0, ptr %1)\n}\n",
    );
    let function = kernel.replace("amdgpu_kernel ", "");
    let edited = arguments::pass_structs_by_value(&format!("{kernel}{function}"));
    assert!(edited.contains("(4) %0, ptr addrspace(4) byref([24 x i8]) align 8 %1) {\n  %own.1 ="));
    let rest = format!("  %10 = call i32 @f(ptr %0, ptr %copy.1)\n}}\n{function}");
    assert!(edited.ends_with(&rest));
}

#[test]
fn only_an_operand_beside_a_carry_is_hidden() {
    let module = "define void @f() {
  %flag = zext i1 %c to i32
  %plain = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %chained = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 noundef %a, i32 range(i32 0, 2) %flag)
  %sum = add i64 %x, %y
  %bounded = icmp ult i64 %sum, %len
  %wrapped = icmp ult i64 %sum, %y
  %odd = icmp eq i24 %three.i32, 0
  %bytes = add <4 x i8> %four.i64, %four.i64
}";
    let edited = carries::hide_operands(module);
    let is_user = |it: &&str| it.contains("%carry.") && !it.contains(" asm ");
    let users = edited.lines().filter(is_user);
    let results = Vec::from_iter(users.filter_map(|it| it.split_whitespace().next()));
    assert_eq!(results, ["%chained", "%wrapped"]);
}

#[test]
fn only_functions_that_never_return_lose_noinline() {
    let groups = "attributes #0 = { cold noinline noreturn }\nattributes #1 = { noinline }\n";
    let expected = groups.replacen("noinline", "alwaysinline", 1);
    assert_eq!(panics::inline(groups), expected);
}

/// `MARK` stands where a side effect belongs.
#[test]
fn each_cycle_that_may_not_end_gets_one_side_effect() -> Result<()> {
    let expected = r#"
define ptx_kernel void @irreducible(i1 %a, i1 %b) {
  br i1 %a, label %"le:ft", label %right
"le:ft":
MARK
  br i1 %b, label %right, label %end
right:
  br i1 %a, label %"le:ft", label %end
end:
  ret void
}
define ptx_kernel void @nested(i32 %n, i1 %again) {
  br label %1
1:
  %round = phi i32 [ 0, %0 ], [ %next, %latch ]
MARK
  br label %counted
counted:
  %i = phi i32 [ 0, %1 ], [ %next, %counted ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %counted, label %latch
latch:
  switch i32 %n, label %end [
    i32 3, label %1
  ]
end:
  ret void
}
define void @stores(ptr addrspace(1) %global, ptr %perhaps_the_stack, i1 %again) {
  br label %kept
kept:
  store atomic i32 0, ptr addrspace(1) %global monotonic, align 4
  br i1 %again, label %kept, label %risky
risky:
MARK
  store atomic i32 0, ptr %perhaps_the_stack monotonic, align 4
  br label %risky
}
@table = constant ptr @through_a_pointer
define void @through_a_pointer(ptr %function) {
MARK
  call void %function(ptr %function)
  ret void
}
"#;
    let module = expected.replace("MARK\n", "");
    let report = endless::analyse(&Llvm::find()?, &module)?;
    let side_effect = r#"  call void asm sideeffect "pmevent 0;", ""()"#;
    let edited = endless::keep(&module, |_| Ok(report.clone()), |_| Ok(module.clone()))?;
    assert_eq!(edited, expected.replace("MARK", side_effect));
    Ok(())
}

#[test]
fn a_mutable_static_counts_only_if_a_kernel_reaches_it() {
    let module = r#"
@"größe" = internal addrspace(1) global i32 0
@shared = internal addrspace(3) global i32 undef
@text = private constant [18 x i8] c" global @\22unused\22"
@unused = global i32 0
@table = addrspace(1) constant ptr @count
define void @count() {
  store i32 1, ptr addrspace(1) @"größe"
}
define void @for_the_host() {
  store i32 1, ptr @unused
}
define amdgpu_kernel void @innocent() {
  store ptr @text, ptr addrspace(3) @shared
}
"#;
    assert_eq!(statics::find_mutable(module), None);
    let guilty =
        "define amdgpu_kernel void @guilty() {\n  %f = load ptr, ptr addrspace(1) @table\n}";
    let found = statics::find_mutable(&format!("{module}{guilty}"));
    assert_eq!(found, Some(("guilty".into(), "größe".into())));
}

/// As rustc writes it, with something for each pass. `@SPACE@` and `@KERNEL@` depend on the vendor.
const MODULE: &str = r#"
@shared = internal @SPACE@ global [4 x i32] undef, section ".gpuintrin.shared", align 4
@"größe" = internal @SPACE@ global i32 0
@shared.site = constant i8 0
@message = constant [2 x i8] c"no"
define @KERNEL@ void @"r#match"(ptr dead_on_return noalias noundef align 8 captures(address) dereferenceable(24) %s, ptr %p, i32 %n, float %x) #0 {
  %own = call ptr @stack()
  store i32 %n, ptr @SPACE@ @shared
  %"a b" = sdiv exact i32 %n, %n
  %shifted = shl nuw nsw i32 %n, 31
  %least = tail call nsz float @llvm.minnum.f32(float %x, float 0x7FF8000000000000)
  %v = load <2 x float>, ptr %p
  %negative = fcmp olt <2 x float> %v, <float -0.000000e+00, float 1.000000e+00>
  %narrow = call <2 x i16> @llvm.fptosi.sat.v2i16.v2f32(<2 x float> %v)
  %pairs = load <2 x i64>, ptr %p
  %sums = add <2 x i64> %pairs, splat (i64 5)
  %wrapped = icmp ult <2 x i64> %sums, %pairs
  %rest = frem float %x, 0x3FB99999A0000000
  %old = atomicrmw add ptr %p, i32 1 release, align 4
  %pair = cmpxchg weak ptr %p, i32 0, i32 1 acquire monotonic, align 4
  %scoped = atomicrmw add ptr %p, i32 1 syncscope("block") monotonic, align 4
  %local = atomicrmw or ptr addrspace(3) null, i32 1 monotonic, align 4
  %array = call ptr @gpuintrin.shared(ptr @shared.site, i64 -7, i64 256, i64 4)
  %cell = load atomic i32, ptr addrspace(3) null monotonic, align 4, !gpuintrin.buffer !3
  store atomic i32 %n, ptr %p unordered, align 4
  call void @gpuintrin.fence.release.block()
  fence syncscope("singlethread") seq_cst
  call void @gpuintrin.kernel(i64 -5, i32 16, i32 8, i32 1, i32 2)
  br label %loop
loop:
  call void @gpuintrin.unroll(i32 4)
  %wide = load atomic i128, ptr %p monotonic, align 16
  %done = icmp eq i128 %wide, 0
  br i1 %done, label %end, label %loop
end:
  call void @panic(ptr %s)
  unreachable
}
define void @panic(ptr %s) #1 {
  %slot = alloca i32, addrspace(5)
  call void @panic(ptr %s)
  call void @gpuintrin.panic(ptr null, ptr @message, i64 2)
  call void @llvm.trap()
  unreachable
}
define i16 @_ZN4half6bfloat7convert11f32_to_bf16(float %value) {
  ret i16 0
}
declare void @gpuintrin.fence.release.block()
declare ptr @stack()
declare ptr @gpuintrin.shared(ptr, i64, i64, i64)
declare void @gpuintrin.panic(ptr, ptr, i64)
declare void @gpuintrin.kernel(i64, i32, i32, i32, i32)
declare void @gpuintrin.unroll(i32)
declare float @__gpuintrin_frem_float_float(float, float)
attributes #0 = { "target-cpu"="gfx900" "target-features"="+dpp" }
attributes #1 = { cold noinline noreturn }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "lib.rs", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{}
"#;

/// For each pass that edits IR: a GPU, the text that the pass leaves in [`MODULE`], and a change of spelling
/// that the pass does not know and must not pass over, if there is such a spelling.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, [&str; 2])] = &[
    ("mark-convergent", "gfx900", "@stack() convergent", ["@stack()", "@stack ()"]),
    ("leave-gpu-open", "gfx900", "{ nounwind }", [" \"target-cpu", " cold,\"target-cpu"]),
    ("place-shared-memory", "gfx900", "ptr addrspace(3) @shared", [", section", " section"]),
    ("place-shared-memory", "sm_90", "(ptr addrspace(3) @shared to ptr)", ["global [4", "constant [4"]),
    ("drop-raw-prefixes", "gfx900", "@\"match\"(", ["@\"r#", "@\"k#"]),
    ("apply-bounds", "gfx1100", r#"="128,128" "amdgpu-waves-per-eu"="2""#, ["i32 16,", "i32 u0x10,"]),
    ("apply-bounds", "sm_90", r#"="16,8,1" "nvvm.minctasm"="2""#, ["i32 16,", "i32 u0x10,"]),
    ("pass-structs-by-value", "gfx900", "ptr addrspace(4) byref([24 x i8]) align 8 %s, ptr %p", ["dead_on_return", ""]),
    ("keep-only-source-lines", "sm_90", "DebugDirectivesOnly", ["FullDebug", "Full"]),
    ("inline-panics", "gfx900", "alwaysinline noreturn", ["attributes #", "group #"]),
    ("make-shared-arrays", "gfx900", "global [256 x i8] undef, align 16", ["i64 256", "i64 u0x100"]),
    ("initialise-shared-memory", "gfx900", "externally_initialized", ["@shared = internal", "@shared = thread_local(initialexec)"]),
    ("call-builtins", "sm_90", "call float @__gpuintrin_frem", ["frem float", "frem fast(1) float"]),
    ("convert-halves", "sm_90", "fptrunc float %value to bfloat", ["float %value", "float"]),
    ("hint-unrolling", "gfx900", "label %loop, !llvm.loop", ["(i32 4)", "(i32 signext 4)"]),
    ("define-marked-calls", "gfx900", r#"fence syncscope("workgroup") release"#, ["block()", "block ()"]),
    ("guard-the-stack", "sm_90", "@guard.1(ptr %p, i32 0, i32 1)", ["release, align", "release align"]),
    ("merge-shared-loads", "gfx900", "i32, ptr addrspace(3) null unordered", ["", ""]),
    ("widen", "sm_90", "load volatile <4 x i32>, ptr %p, align 16", ["monotonic, align 16", "acquire, align 16"]),
    ("make-accesses-plain", "sm_90", "store i32 %n, ptr %p, align", ["unordered, align", "unordered align"]),
    ("narrow-scopes", "gfx900", r#"null, i32 1 syncscope("workgroup")"#, ["atomicrmw or", "atomicrmw volatile or"]),
    ("keep-endless-loops", "sm_90", "pmevent", ["label %", "block %"]),
    ("report-panics", "gfx900", r#"c"\6E\6F""#, ["i64 2)", "i32 2)"]),
    ("avoid-shortcuts", "gfx900", "@llvm.canonicalize.f32(float %x)", ["sdiv exact", "sdiv exact nneg"]),
    ("avoid-shortcuts", "gfx900 from LLVM 23", "sat.v2i16.v2f64(<2 x double> %", ["(<2 x float> %v", "(<2 x real> %v"]),
    ("avoid-shortcuts", "sm_90", "shl i32 %n, 31", ["nuw nsw", "nsw nuw"]),
    ("avoid-shortcuts", "sm_90", "%negative = and <2 x i1> %", ["olt <2 x float>", "olt <vscale x 2 x float>"]),
    ("hide-carries", "gfx900", "icmp ult <2 x i64> %carry.1, %pairs", ["add <2 x i64>", "add <vscale x 2 x i64>"]),
    ("fit-names-for-ptx", "sm_90", "@\"$0_gr", ["@\"gr", "@gr"]),
    ("order-with-fences", "sm_90", "fence release\n", ["fence syncscope", "fence scope"]),
    ("note-scopes", "sm_90", "// scope cta", ["(\"block\")", "(\"cluster\")"]),
    ("reserve-stack", "gfx900", "call void @gpuintrin.guard(", ["", ""]),
    ("pad-traps", "gfx1100", "asm sideeffect", ["void @llvm.trap", "cold void @llvm.trap"]),
];

/// For each pass that runs `opt` or edits PTX: an input that it must change, and the text that it leaves.
#[rustfmt::skip]
const OTHER_CASES: &[(&str, &str, &str)] = &[
    ("optimise", "define ptx_kernel void @k() {\n  ret void\n}\ndeclare void @unused()", "@k()"),
    ("optimise", "define ptx_kernel void @k(half %x) {\n  %unused = frem half %x, %x\n  ret void\n}", "@k("),
    ("infer-address-spaces", "define internal void @guard.0() {\n  ret void\n}", "source_filename"),
    ("correct-ptx", "\tatom.global.add.u32 \t%r1, [%rd1], 1;", "atom.sys.global.add"),
    ("correct-ptx", ".address_size 64\n\tmin.f32 \t%r1, %r2, 0f3F800000;", "$one_f32 = 1.0"),
];

/// What the LLVM in that clang prints for `module`, which it must find valid.
fn printed(clang: &Clang, vendor: Vendor, module: &str) -> Result<String> {
    let file = tempfile::NamedTempFile::with_suffix(".ll")?;
    std::fs::write(&file, module)?;
    let mut clang = Command::new(&clang.path);
    clang.args(["-cc1", "-triple", vendor.triple(), "-disable-llvm-passes"]);
    run(clang.args(["-emit-llvm", "-o", "-"]).arg(file.path()))
}

/// Runs one pass of the table, and checks its postcondition.
fn apply(name: &str, module: &str, job: &Job) -> Result<String> {
    let pass = PASSES.iter().find(|it| it.name == name).unwrap();
    assert!((pass.applies)(job), "{name} does not apply");
    // Only the edits of these are run, since `opt` cannot read the text of a later LLVM.
    let edited = match name {
        "widen" => marked::widen(module),
        "merge-shared-loads" => plain_accesses::unorder(module, ""),
        "report-panics" => panics::report::report(module, job.target.vendor())?,
        "keep-endless-loops" => endless::keep(module, |_| Ok("".into()), |_| Ok(module.into()))?,
        _ => (pass.run)(module, job)?,
    };
    pass.check(&edited, job)?;
    let accepts_input = pass.check(module, job).is_ok();
    assert!(!accepts_input, "{name} could do nothing unnoticed");
    Ok(edited)
}

#[test]
fn each_pass_does_its_work_or_fails_on_the_text_of_llvm_22_and_23() -> Result<()> {
    let clangs = [Clang::find(22)?, Clang::find(23)?];
    let mut inputs = HashMap::new();
    for clang in &clangs {
        for (vendor, space, kernel) in [
            (Vendor::Amd, "addrspace(1)", "amdgpu_kernel"),
            (Vendor::Nvidia, "", "ptx_kernel"),
        ] {
            let module = MODULE.replace("@SPACE@", space).replace("@KERNEL@", kernel);
            inputs.insert((clang.major, vendor), printed(clang, vendor, &module)?);
        }
    }
    let runs = CASES.iter().flat_map(|case| clangs.iter().zip([case; 2]));
    for (printer, &(name, gpu, mark, [known, unknown])) in runs {
        let mut job = job(gpu.trim_end_matches(" from LLVM 23"));
        job.llvm.major = if gpu.ends_with("LLVM 23") { 23 } else { 22 };
        let (clang, vendor) = (printer.major, job.target.vendor());
        let module = inputs[&(clang, vendor)].clone();
        let module = match name {
            "initialise-shared-memory" => job.run(Stage::Linked, &module)?,
            "fit-names-for-ptx" => names::drop_raw_prefixes(&module)?,
            _ => module,
        };
        let edited = apply(name, &module, &job).context(clang)?;
        let has_worked = edited.contains(mark) && !module.contains(mark);
        assert!(has_worked, "{name} under {clang}:\n{edited}");
        printed(printer, vendor, &edited).context(name)?;

        let outcome = apply(name, &module.replace(known, unknown), &job);
        let is_named = |error: anyhow::Error| error.to_string().contains(&format!("`{name}`"));
        let is_noticed = known.is_empty() || outcome.is_err_and(is_named);
        assert!(is_noticed, "{name} under {clang} overlooks `{unknown}`");
    }
    Ok(())
}

#[test]
fn the_passes_that_run_opt_or_edit_ptx_do_their_work_or_fail() -> Result<()> {
    let job = job("sm_90");
    for (name, input, mark) in OTHER_CASES {
        let input = format!("target triple = \"nvptx64-nvidia-cuda\"\n{input}");
        assert!(apply(name, &input, &job)?.contains(mark), "{name}");
    }
    for unknown in ["\tneg.s16 %rs1,%rs2;", "\tmin.f32 \t%r1, %r2, 0f3F800000;"] {
        assert!(apply("correct-ptx", unknown, &job).is_err(), "{unknown}");
    }
    Ok(())
}

#[test]
fn the_table_lists_the_stages_in_order_and_each_pass_has_a_case() {
    assert!(PASSES.is_sorted_by_key(|pass| pass.stage));
    let tested = (CASES.iter().map(|it| it.0)).chain(OTHER_CASES.iter().map(|it| it.0));
    let checked = PASSES
        .iter()
        .filter(|it| !matches!(it.postcondition, Postcondition::OnlySpeed));
    let all = BTreeSet::from_iter(checked.map(|pass| pass.name));
    assert_eq!(BTreeSet::from_iter(tested), all);
}
