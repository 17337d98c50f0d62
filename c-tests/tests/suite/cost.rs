//! Instruction counts on AMDGPU, of whole kernels of the form `o[t] = f(mask, o[t])` at `-O2`.
//!
//! Every limit is a ceiling, so better code passes too. The benchmark holds the targets that peers set.

use crate::support::{Failures, has_split_permute, known_to, load, module_of, starting_with};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::api::{Function, Op, Span, Type};
use gpuintrin_c_tests::suite::{Module, Toolchain, plan};
use gpuintrin_harness::{Arg, Capability, Counts, Launch, Program, Target};

on_amd_targets! {
    thin_functions_are_no_longer_than_clangs: check_thin_functions,
    full_and_short_waves_use_no_lds: check_direct_folds,
    they_use_none_under_clang_19: |target| check_some_direct_folds(target, plan::CLANG_19),
    they_use_none_under_clang_23: |target| check_some_direct_folds(target, plan::CLANG_23),
    every_lane_mask_is_cheap_under_clang_19: |target| check_ten_sums(target, plan::CLANG_19),
    every_lane_mask_is_cheap_under_clang_22: |target| check_ten_sums(target, Toolchain::DEFAULT),
    every_lane_mask_is_cheap_under_clang_23: |target| check_ten_sums(target, plan::CLANG_23),
}

/// How a kernel comes by its mask.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mask {
    Running,
    AllOnes,
}

impl Mask {
    fn text(self) -> &'static str {
        match self {
            Self::Running => "__gpu_lane_mask()",
            Self::AllOnes => "ALL_LANES",
        }
    }
}

fn kernel(name: &str, ty: Type, statement: &str) -> String {
    format!(
        "__gpu_kernel void {name}({ty} *o, __attribute__((unused)) const u64 *masks) {{\n  \
           u32 t = __gpu_thread_id_x();\n  {statement};\n}}\n"
    )
}

fn name(function: Function, mask: Mask) -> String {
    format!("{}_{mask:?}", function.export().name)
}

fn module(
    target: Target,
    toolchain: Toolchain,
    calls: impl IntoIterator<Item = (Function, Mask)>,
) -> Module {
    let source = calls.into_iter().map(|(function, mask)| {
        let statement = format!(
            "o[t] = __gpu_{}({}, o[t])",
            function.export().name,
            mask.text()
        );
        kernel(
            &name(function, mask),
            function.value_type().expect("it takes a value"),
            &statement,
        )
    });
    module_of("cost", target, toolchain, &source.collect::<String>())
}

fn length(program: &Program, kernel: &str) -> Result<usize> {
    Ok(program.kernel(kernel)?.assembly().len())
}

/// Runs one wave of `lanes` lanes.
fn executed(program: &Program, (function, mask): (Function, Mask), lanes: u32) -> Result<Counts> {
    let mut values = Vec::from_iter(0..u64::from(lanes));
    let launch = Launch::linear(1, lanes);
    let arguments = &mut [Arg::output(&mut values), Arg::value(0_u64)];
    program
        .run(&name(function, mask), launch, arguments)?
        .context("the interpreter counts")
}

fn folds() -> impl Iterator<Item = Function> {
    Function::all()
        .into_iter()
        .filter(|function| matches!(function, Function::Fold(..)))
}

/// Every reduction and scan on the running lanes, and a share of them on all ones.
fn direct_calls(target: Target) -> Vec<(Function, Mask)> {
    let all_ones =
        plan::share(folds(), 5, plan::turn(target)).map(|(_, function)| (function, Mask::AllOnes));
    folds()
        .map(|function| (function, Mask::Running))
        .chain(all_ones)
        .collect()
}

fn check_direct_folds(target: Target) -> Result<()> {
    use_no_lds(target, Toolchain::DEFAULT, direct_calls(target))
}

fn check_some_direct_folds(target: Target, toolchain: Toolchain) -> Result<()> {
    let calls = plan::share(direct_calls(target), 10, plan::turn(target));
    use_no_lds(target, toolchain, calls.map(|(_, call)| call).collect())
}

fn use_no_lds(target: Target, toolchain: Toolchain, calls: Vec<(Function, Mask)>) -> Result<()> {
    let program = load(&module(
        known_to(toolchain, target),
        toolchain,
        calls.clone(),
    ))?;
    let mut failures = Failures::default();
    for call @ (function, mask) in calls {
        let name = name(function, mask);
        let assembly = program.kernel(&name)?.assembly();
        let slow = starting_with(&assembly, &["s_swappc", "scratch_", "buffer_"]);
        failures.require(slow.is_empty(), || format!("{name} has {slow:?}"));
        for lanes in [target.wave_size, target.wave_size - 1, 5] {
            let lds = executed(&program, call, lanes)?.lds;
            failures.require(lds == 0, || {
                format!("{name} makes {lds} LDS operations with {lanes} lanes")
            });
        }
    }
    failures.finish()
}

/// The compiler cannot tell that the lanes stay the same from one call to the next.
fn check_ten_sums(target: Target, toolchain: Toolchain) -> Result<()> {
    const SUMS: usize = 10;
    let sum = Function::Fold(Span::Whole, Op::Add, Type::U32);
    let masks = [Mask::Running, Mask::AllOnes];
    let source = masks.map(|mask| {
        let calls = format!("x = __gpu_lane_add_u32({}, x ^ t); ", mask.text()).repeat(SUMS);
        let statement = format!("u32 x = o[t]; {calls}o[t] = x");
        kernel(&name(sum, mask), Type::U32, &statement)
    });
    let target = known_to(toolchain, target);
    let program = load(&module_of("ten-sums", target, toolchain, &source.concat()))?;
    let [running, all_ones] = masks.map(|mask| executed(&program, (sum, mask), target.wave_size));
    let (running, all_ones) = (running?.instructions, all_ones?.instructions);
    ensure!(
        running <= all_ones + 3 * SUMS as u64,
        "{running} instructions, and {all_ones} with all ones"
    );
    Ok(())
}

fn check_thin_functions(target: Target) -> Result<()> {
    // (function, type of `o`, arguments, instructions allowed beyond clang's)
    let mut thin = Vec::new();
    // Only `num_blocks` does more than clang's: it rounds up. On gfx12 it does so without a comparison, for
    // which clang 19 would use a vector load.
    let rounding = if target.has(Capability::ScalarSubwordLoads) {
        7
    } else {
        5
    };
    for (id, extra) in [
        ("num_blocks", rounding),
        ("block_id", 0),
        ("num_threads", 0),
        ("thread_id", 0),
    ] {
        thin.extend(["x", "y", "z"].map(|axis| (format!("{id}_{axis}"), Type::U32, "", extra)));
        thin.push((id.into(), Type::U32, "__GPU_Y_DIM", extra));
    }
    let with_value = "__gpu_lane_mask(), o[t]";
    thin.extend([
        ("num_lanes".into(), Type::U32, "", 0),
        ("lane_id".into(), Type::U32, "", 0),
        ("lane_mask".into(), Type::U64, "", 0),
        ("ballot".into(), Type::U64, with_value, 0),
        ("broadcast".into(), Type::U32, with_value, 0),
        ("is_first_in_lane".into(), Type::U32, "__gpu_lane_mask()", 0),
    ]);
    for ty in Type::COMMON {
        thin.push((format!("read_first_lane_{ty}"), ty, with_value, 0));
        if !has_split_permute(target) {
            thin.push((
                format!("shuffle_idx_{ty}"),
                ty,
                "__gpu_lane_mask(), (u32)masks[t], o[t], __gpu_num_lanes()",
                0,
            ));
        }
    }

    let source: String = thin
        .iter()
        .map(|(name, ty, arguments, _)| {
            kernel(name, *ty, &format!("o[t] = __gpu_{name}({arguments})"))
        })
        .collect();
    let ours = load(&module_of("thin", target, Toolchain::DEFAULT, &source))?;
    let source = source.replace("__gpu_broadcast", "__gpu_read_first_lane_u32");
    let clangs = load(&module_of(
        "thin",
        target,
        Toolchain::clangs_own(22),
        &source,
    ))?;
    let mut failures = Failures::default();
    for (name, _, _, extra) in thin {
        let (ours, clangs) = (length(&ours, &name)?, length(&clangs, &name)?);
        failures.require(ours <= clangs + extra, || {
            format!("{name}: {ours} instructions against {clangs}")
        });
    }
    failures.finish()
}
