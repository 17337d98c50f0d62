//! A float sum must not mix with its caller's arithmetic.

use crate::support::{GFX90A, GFX1100, Tests, Tier::QuickOn, builds, module_of, starting_with};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::suite::Toolchain;
use gpuintrin_harness::{Device, NVIDIA_TARGETS, Ptx, Target};
use gpuintrin_model::{Call, Function, Op, Parameter, Team};

pub fn register(tests: &mut Tests) {
    let targets = [GFX90A, GFX1100, NVIDIA_TARGETS[0], NVIDIA_TARGETS[1]];
    let (tier, builds) = (
        QuickOn(&[GFX90A, NVIDIA_TARGETS[1]]),
        builds(&targets, &Toolchain::CLANGS),
    );
    tests
        .on(tier, &builds)
        .all(named![float_sums_do_not_fuse_with_a_product]);
}

/// A fused multiply-add would round one lane's product differently from the others', and break the
/// pairwise tree.
fn float_sums_do_not_fuse_with_a_product(target: Target, toolchain: Toolchain) -> Result<()> {
    let (mut source, mut names) = (String::new(), Vec::new());
    for call in Team::ALL.into_iter().flat_map(Call::basic) {
        if let Function::Fold(_, Op::Add, ty) = call.function
            && ty.is_float()
        {
            let (name, text) = (
                call.name(),
                call.in_c(|parameter| match parameter {
                    Parameter::Mask => "mask".into(),
                    Parameter::Width => "8".into(),
                    _ => "o[t] * o[t + 1]".into(),
                }),
            );
            source += &format!(
                "__gpu_kernel void {name}({ty} *o, UNUSED u64 mask) {{ u32 t = __gpu_thread_id_x(); o[t] = {text}; }}\n"
            );
            names.push(name);
        }
    }
    let compiler = module_of("products", target, toolchain, &source).compiler()?;
    let code = compiler.flag("-ffp-contract=fast").run()?;
    if target.is_amd() {
        let program = Device::Interpreter.load(code)?;
        return names.iter().try_for_each(|name| {
            let fused =
                program.instructions_like(name, &["v_fma", "v_dual_fma", "v_pk_fma", "v_mac_f"])?;
            ensure!(fused.is_empty(), "{name} has {fused:?}");
            Ok(())
        });
    }
    let Ptx(ptx) = Ptx::read(&code)?;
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
        "{fusible:?}"
    );
    Ok(())
}
