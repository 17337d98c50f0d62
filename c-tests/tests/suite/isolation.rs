//! The compiler must not mix a collective's code with its caller's.
//!
//! LLVM gives equal constants one register. When whole-wave code has such a register, its writes
//! reach the caller's idle lanes, or its idle lanes never get the constant. Whether that shows in a
//! result is chance, so the assembly is held to having none.

use crate::support::{Failures, known_to, load, module_of, starting_with};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::api::{BlockFunction, Function, Op, Type};
use gpuintrin_c_tests::suite::{Toolchain, block, plan, probe};
use gpuintrin_harness::{AMD_TARGETS, Device, NVIDIA_TARGETS, Target};
use std::fs;

on_amd_targets! {
    whole_wave_code_holds_no_constant_under_clang_19: |target| check_constants(target, plan::CLANG_19),
    whole_wave_code_holds_no_constant_under_clang_22: |target| check_constants(target, Toolchain::DEFAULT),
    whole_wave_code_holds_no_constant_under_clang_23: |target| check_constants(target, plan::CLANG_23),
}

/// The instructions that run with every lane switched on.
fn whole_wave_code<'a>(assembly: &[&'a str]) -> Vec<&'a str> {
    let mut inside = false;
    let keep = |line: &&str| {
        inside &= starting_with(&[line], &["s_mov_b32 exec", "s_mov_b64 exec"]).is_empty();
        let was_inside = inside;
        inside |= line.starts_with("s_or_saveexec") && line.ends_with(", -1");
        was_inside
    };
    assembly.iter().copied().filter(keep).collect()
}

/// The instructions of whole-wave code that put a constant, or the caller's lane mask, in a register.
pub fn shared_with_caller<'a>(assembly: &[&'a str]) -> Vec<&'a str> {
    let instructions: Vec<_> = whole_wave_code(assembly)
        .into_iter()
        .flat_map(|line| line.split(" :: "))
        .collect();
    let mut moves = starting_with(
        &instructions,
        &["v_mov_b", "v_dual_mov", "v_bfrev", "v_not_b"],
    );
    moves.retain(|line| {
        line.split(", ")
            .nth(1)
            .is_some_and(|source| !source.starts_with(['v', 's']))
    });
    moves
}

#[test]
fn constants_are_found_only_inside_whole_wave_code() {
    let assembly = [
        "v_mov_b32_e32 v9, 0",
        "s_or_saveexec_b32 s3, -1",
        "v_dual_mov_b32 v1, exec_lo :: v_dual_mov_b32 v2, 0",
        "v_mov_b32_dpp v1, v3 row_shr:1 row_mask:0xf bank_mask:0xf",
        "v_mov_b32_e32 v7, s11",
        "v_bfrev_b32_e32 v3, 1",
        "s_mov_b32 exec_lo, s3",
        "v_mov_b32_e32 v0, -1",
    ];
    let found = [
        "v_dual_mov_b32 v1, exec_lo",
        "v_dual_mov_b32 v2, 0",
        "v_bfrev_b32_e32 v3, 1",
    ];
    assert_eq!(shared_with_caller(&assembly), found);
}

/// (name, call) of each reduction and scan, of waves and of blocks, that `keep` accepts.
fn collectives(value: &str, keep: impl Fn(Op, Type) -> bool) -> Vec<(String, String)> {
    let of_waves = Function::all().into_iter().filter_map(|function| {
        let Function::Fold(_, op, ty) = function else {
            return None;
        };
        let export = function.export();
        keep(op, ty).then(|| {
            (
                export.name.clone(),
                probe::call(&export, "mask", value, "", ""),
            )
        })
    });
    let of_blocks = BlockFunction::all()
        .into_iter()
        .filter(|&function| match function {
            BlockFunction::Reduce(op, ty) => keep(op, ty),
            BlockFunction::ScanAdd(ty) => keep(Op::Add, ty),
            _ => false,
        });
    of_waves
        .chain(of_blocks.map(|function| (function.name(), block::call(function, value))))
        .collect()
}

fn check_constants(target: Target, toolchain: Toolchain) -> Result<()> {
    let calls: Vec<_> =
        plan::share(collectives("o[t]", |_, _| true), 3, plan::turn(target)).collect();
    let kernel = |(number, (name, call)): &(usize, (String, String))| {
        let mask = ["", "mask = __gpu_lane_mask();"][number / 2 % 2];
        // The compiler may sink the call's last steps into a branch that alone uses the result.
        let condition = ["", "if (t % 3 == 0)"][number % 2];
        format!(
            "__gpu_kernel void {name}(u64 *o, __attribute__((unused)) u64 mask) {{\n  \
               u32 t = __gpu_thread_id_x();\n  {mask}\n  u64 result = {call};\n  {condition} o[t] = result;\n}}\n"
        )
    };
    let source: String = calls.iter().map(kernel).collect();
    let program = load(&module_of(
        "isolation",
        known_to(toolchain, target),
        toolchain,
        &source,
    ))?;
    let mut failures = Failures::default();
    for (_, (name, _)) in &calls {
        let assembly = program.kernel(name)?.assembly();
        failures.require(!whole_wave_code(&assembly).is_empty(), || {
            format!("{name} has no whole-wave code")
        });
        let shared = shared_with_caller(&assembly);
        failures.require(shared.is_empty(), || format!("{name} has {shared:?}"));
    }
    failures.finish()
}

/// A fused multiply-add would round one lane's product differently from the others', and break the
/// pairwise tree.
fn sums_do_not_fuse(toolchain: Toolchain) -> Result<()> {
    let mut source = String::new();
    let mut names = Vec::new();
    for ty in [Type::F32, Type::F64] {
        let product = format!("bits_of_{ty}(o[t] * o[t + 1])");
        for (name, call) in collectives(&product, |op, of| (op, of) == (Op::Add, ty)) {
            source += &format!(
                "__gpu_kernel void {name}({ty} *o, __attribute__((unused)) u64 mask) {{\n  \
                   u32 t = __gpu_thread_id_x();\n  o[t] = as_{ty}({call});\n}}\n"
            );
            names.push(name);
        }
    }
    let compile = |target| {
        module_of("products", target, toolchain, &source)
            .compiler()?
            .flag("-ffp-contract=fast")
            .run()
    };

    for target in &NVIDIA_TARGETS[..2] {
        let ptx = fs::read_to_string(compile(*target)?)?;
        // The library's own fused additions, of a weight, are inline assembly.
        let lines: Vec<_> = ptx
            .split("// begin inline asm")
            .filter_map(|part| part.rsplit("// end inline asm").next())
            .flat_map(str::lines)
            .map(|line| line.trim_matches([' ', '\t', '{']))
            .collect();
        // ptxas may fuse an addition that names no rounding mode.
        let fusible = starting_with(&lines, &["fma.", "mad.rn.f", "add.f32", "add.f64"]);
        ensure!(
            ptx.contains("add.rn.f32") && fusible.is_empty(),
            "{target} has {:?}",
            &fusible[..fusible.len().min(4)]
        );
    }
    for target in [AMD_TARGETS[1], AMD_TARGETS[6]] {
        let program = Device::Interpreter.load(compile(target)?)?;
        for name in &names {
            let fused = starting_with(
                &program.kernel(name)?.assembly(),
                &["v_fma", "v_dual_fma", "v_pk_fma", "v_mac_f"],
            );
            ensure!(fused.is_empty(), "{name} on {target} has {fused:?}");
        }
    }
    Ok(())
}

#[test]
fn float_sums_do_not_fuse_with_a_product_under_clang_19() -> Result<()> {
    sums_do_not_fuse(plan::CLANG_19)
}

#[test]
fn float_sums_do_not_fuse_with_a_product_under_clang_22() -> Result<()> {
    sums_do_not_fuse(Toolchain::DEFAULT)
}

#[test]
fn float_sums_do_not_fuse_with_a_product_under_clang_23() -> Result<()> {
    sums_do_not_fuse(plan::CLANG_23)
}
