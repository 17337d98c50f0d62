use super::*;

/// Each line has `^` where the attribute belongs.
#[test]
fn the_mark_follows_the_arguments() {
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
        assert_eq!(
            convergent(&line.replace('^', "")),
            line.replace('^', " convergent")
        );
    }
}

#[test]
fn intrinsics_and_lines_that_only_mention_a_call_stay() {
    for line in [
        "  %0 = call i32 @llvm.ctpop.i32(i32 %x)",
        "declare i32 @llvm.ctpop.i32(i32) #1",
        r#"@text = private constant [14 x i8] c"  call @f(1)""#,
        r#"  %"a call b" = add i32 %x, 1"#,
    ] {
        assert_eq!(convergent(line), line);
    }
}

#[test]
fn the_gpu_is_left_open() {
    let groups = concat!(
        "attributes #0 = { cold \"target-cpu\"=\"gfx900\" \"target-features\"=\"+dpp\" }\n",
        "attributes #1 = { \"target-cpu\"=\"gfx900\" }\n",
    );
    assert_eq!(
        prepare(groups, Vendor::Amd),
        "attributes #0 = { cold }\nattributes #1 = { nounwind }\n"
    );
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
    assert_eq!(prepare(amd, Vendor::Amd), expected);

    let nvidia = concat!(
        "@\"s<T>\" = global i32 undef, section \".gpuintrin.shared\", !dbg !0\n",
        "  store ptr @\"s<T>\", ptr @s\n",
    );
    let expected = concat!(
        "@\"s<T>\" = addrspace(3) global i32 undef, !dbg !0\n",
        "  store ptr addrspacecast (ptr addrspace(3) @\"s<T>\" to ptr), ptr @s\n",
    );
    assert_eq!(prepare(nvidia, Vendor::Nvidia), expected);
}

#[test]
fn shared_memory_that_the_module_defines_is_never_undefined() {
    let others = "@d = external addrspace(3) global i8\n@g = addrspace(1) global i8 0\n";
    assert_eq!(
        initialise_shared_memory(&format!(
            "@s = hidden addrspace(3) global i8 undef\n{others}"
        )),
        format!("@s = internal addrspace(3) externally_initialized global i8 undef\n{others}")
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
    let edited = pass_structs_by_value(&format!("{kernel}{function}"));
    assert!(edited.contains("(4) %0, ptr addrspace(4) byref([24 x i8]) align 8 %1) {\n  %own.1 ="));
    assert!(edited.ends_with(&format!(
        "  %10 = call i32 @f(ptr %0, ptr %copy.1)\n}}\n{function}"
    )));
}

#[test]
fn only_functions_that_never_return_lose_noinline() {
    let groups = "attributes #0 = { cold noinline noreturn }\nattributes #1 = { noinline }\n";
    assert_eq!(
        inline_panics(groups),
        groups.replacen("noinline", "alwaysinline", 1)
    );
}
