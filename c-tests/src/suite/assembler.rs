//! The checks of `kernels/assembler.c`. Only an NVIDIA GPU can show those bugs of ptxas.

use super::{Kernel, Module, Toolchain, same};
use anyhow::Result;
use gpuintrin_harness::{Arg, Launch, Target};
use gpuintrin_model::Type;

pub fn module(target: Target, toolchain: Toolchain) -> Module {
    let mut module = Module::new("assembler", target, toolchain);
    module.add_source(include_str!("../../kernels/assembler.c"));
    // Every lane brings the same number, so a result is a multiple of it.
    for (name, first, step) in [("sum", 32, 0), ("scan", 1, 1), ("max", 1, 0)] {
        let factor = move |lane: u32| f64::from(first + step * lane);
        for (ty, low) in [(Type::F32, 0xFFFF), (Type::F64, 0xFFFF_FFFF)] {
            // It has bits at both ends, and few enough to add up exactly.
            let x = 3.0 + 0.5_f64.powi(ty.precision() as i32 - 8);
            let input = ty.encode(x);
            let expected = move |lane| input & !low | ty.encode(x * factor(lane)) & low;
            module.add_check(&format!("low_{name}_{ty}"), move |kernel| {
                gives(kernel, 32, |_| input, expected)
            });
        }
    }
    let x = 3.0 + 0.5_f64.powi(45);
    for (name, bits) in [
        ("broadcast", 0xFFFF_FFFF),
        ("own_block", !0),
        ("own_tile", !0),
    ] {
        module.add_check(&format!("low_{name}"), move |kernel| {
            gives(kernel, 32, |_| x.to_bits(), |_| (32.0 * x).to_bits() & bits)
        });
    }
    let numbered = |lane| 100 + u64::from(lane);
    for name in ["unused_max", "unused_match_any", "unused_match_all"] {
        let expected = |lane| if lane > 28 { 0 } else { 108 };
        module.add_check(name, move |kernel| gives(kernel, 32, numbered, expected));
    }
    for name in [
        "undefined_after_down",
        "undefined_after_xor",
        "undefined_after_idx",
    ] {
        module.add_check(name, move |kernel| gives(kernel, 6, numbered, |_| 131));
    }
    for call in ["prefix", "suffix", "exclusive", "sum"] {
        let expected = |lane| if lane == 31 { 131 } else { 0 };
        module.add_check(&format!("known_lane_{call}"), move |kernel| {
            gives(kernel, 32, numbered, expected)
        });
    }
    module.add_check("known_mask_first", move |kernel| {
        gives(kernel, 32, numbered, |_| 31)
    });
    module.add_check("branch_on_first", move |kernel| {
        gives(kernel, 32, numbered, numbered)
    });
    module.add_check("upper_half", move |kernel| {
        gives(kernel, 32, numbered, |lane| 131 << 32 | u64::from(lane))
    });
    module.add_check("branch_on_xor", |kernel| {
        gives(kernel, 32, |_| 5, |lane| [5, 0][lane as usize % 2])
    });
    module
}

fn gives(
    kernel: &Kernel,
    lanes: u32,
    input: impl Fn(u32) -> u64,
    expected: impl Fn(u32) -> u64,
) -> Result<()> {
    let mut values = Vec::from_iter((0..32).map(input));
    let launch = Launch::linear(1, lanes);
    kernel.run(launch, &mut [Arg::output(&mut values)])?;
    same(
        &values[..lanes as usize],
        &Vec::from_iter((0..lanes).map(expected)),
    )
}
