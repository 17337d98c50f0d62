//! A float sum must not mix with its caller's arithmetic.

use crate::support::{GFX90A, GFX1100, module_of, starting_with};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::api::{BlockFunction, Function, Op, Span, Type};
use gpuintrin_c_tests::suite::{Toolchain, block, plan, probe, tiles};
use gpuintrin_c_tests::tile::TileFunction;
use gpuintrin_harness::{Device, Target, Vendor};
use std::fs;

/// (name, call) of each sum and summing scan of `ty`, of waves, of blocks and of tiles.
fn sums(ty: Type, value: &str) -> Vec<(String, String)> {
    let of_waves = [Span::Whole, Span::Prefix, Span::Suffix, Span::Exclusive].map(|span| {
        let export = Function::Fold(span, Op::Add, ty).export();
        let call = probe::call(&export, "mask", value, "", "");
        (export.name, call)
    });
    let of_blocks = [
        BlockFunction::Reduce(Op::Add, ty),
        BlockFunction::ScanAdd(ty),
    ]
    .map(|function| (function.name(), block::call(function, value)));
    let of_tiles = [
        TileFunction::Reduce(Op::Add, ty),
        TileFunction::PrefixScan(Op::Add, ty),
        TileFunction::ExclusiveSum(ty),
    ]
    .map(|function| (function.name(), tiles::call(function, value, "8")));
    of_waves
        .into_iter()
        .chain(of_blocks)
        .chain(of_tiles)
        .collect()
}

/// A fused multiply-add would round one lane's product differently from the others', and break the
/// pairwise tree.
fn sums_do_not_fuse(toolchain: Toolchain) -> Result<()> {
    let mut source = String::new();
    let mut names = Vec::new();
    for ty in [Type::F32, Type::F64] {
        let product = format!("bits_of_{ty}(o[t] * o[t + 1])");
        for (name, call) in sums(ty, &product) {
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

    for family in Vendor::Nvidia.families() {
        let target: Target = family.tested[0].parse()?;
        let ptx = fs::read_to_string(compile(target)?)?;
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
    for target in [GFX90A, GFX1100] {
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

tests! {
    float_sums_do_not_fuse_with_a_product_under_clang_19: sums_do_not_fuse(plan::CLANG_19),
    float_sums_do_not_fuse_with_a_product_under_clang_22: sums_do_not_fuse(Toolchain::DEFAULT),
    float_sums_do_not_fuse_with_a_product_under_clang_23: sums_do_not_fuse(plan::CLANG_23),
}
