//! Instruction counts on AMDGPU, of whole kernels of the form `o[t] = f(mask, o[t])` at `-O2`.
//!
//! Every limit is a ceiling, so better code passes too.

use crate::support::{Failures, has_split_permute, known_to, load, module_of, starting_with};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::api::{Function, Op, Span, Type, low_bits};
use gpuintrin_c_tests::speed;
use gpuintrin_c_tests::suite::{Module, Toolchain, plan};
use gpuintrin_harness::{Arg, Capability, Counts, Launch, Program, Target};
use std::collections::BTreeSet;
use std::sync::Arc;

on_amd_targets! {
    thin_functions_are_no_longer_than_clangs: check_thin_functions,
    match_any_executes_no_more_than_clangs: check_match_any,
    full_and_short_waves_use_no_lds: check_direct_folds,
    they_use_none_under_clang_19: |target| check_some_direct_folds(target, plan::CLANG_19),
    they_use_none_under_clang_23: |target| check_some_direct_folds(target, plan::CLANG_23),
    a_covering_mask_costs_little_more: check_covering_masks,
    groups_take_logarithmic_steps: check_groups,
    every_lane_mask_is_cheap_under_clang_19: |target| check_ten_sums(target, plan::CLANG_19),
    every_lane_mask_is_cheap_under_clang_22: |target| check_ten_sums(target, Toolchain::DEFAULT),
    every_lane_mask_is_cheap_under_clang_23: |target| check_ten_sums(target, plan::CLANG_23),
}

/// How a kernel comes by its mask.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mask {
    Running,
    AllOnes,
    Argument,
    PerLane,
    /// The baseline of `PerLane`: it loads those masks too, but passes the running lanes.
    Unused,
}

fn kernel(name: &str, ty: Type, statement: &str) -> String {
    format!(
        "__gpu_kernel void {name}({ty} *o, __attribute__((unused)) const u64 *masks, __attribute__((unused)) u64 mask) {{\n  \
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
        let (before, expression) = match mask {
            Mask::Running => ("", "__gpu_lane_mask()"),
            Mask::AllOnes => ("", "ALL_LANES"),
            Mask::Argument => ("", "mask"),
            Mask::PerLane => ("", "masks[t]"),
            Mask::Unused => (
                "__asm__ volatile(\"\" ::\"v\"(masks[t])); ",
                "__gpu_lane_mask()",
            ),
        };
        let statement = format!(
            "{before}o[t] = __gpu_{}({expression}, o[t])",
            function.export().name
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

/// Runs one wave, with a lane for each of `masks`.
fn executed(
    program: &Program,
    (function, mask): (Function, Mask),
    masks: &[u64],
    distinct: u32,
) -> Result<Counts> {
    let words = function.value_type().map_or(1, |ty| ty.bits() / 32);
    let mut values: Vec<u32> = (0..masks.len() as u32 * words)
        .map(|word| word / words % distinct)
        .collect();
    let launch = Launch::linear(1, masks.len() as u32);
    let arguments = &mut [
        Arg::output(&mut values),
        Arg::input(masks),
        Arg::value(masks[0]),
    ];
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

fn direct_program(target: Target) -> Result<Arc<Program>> {
    load(&module(target, Toolchain::DEFAULT, direct_calls(target)))
}

fn check_direct_folds(target: Target) -> Result<()> {
    use_no_lds(&*direct_program(target)?, target, direct_calls(target))
}

fn check_some_direct_folds(target: Target, toolchain: Toolchain) -> Result<()> {
    let calls = plan::share(direct_calls(target), 10, plan::turn(target));
    let calls: Vec<_> = calls.map(|(_, call)| call).collect();
    let module = module(known_to(toolchain, target), toolchain, calls.clone());
    use_no_lds(&*load(&module)?, target, calls)
}

fn use_no_lds(program: &Program, target: Target, calls: Vec<(Function, Mask)>) -> Result<()> {
    let mut failures = Failures::default();
    for call @ (function, mask) in calls {
        let name = name(function, mask);
        let assembly = program.kernel(&name)?.assembly();
        let slow = starting_with(&assembly, &["s_swappc", "scratch_", "buffer_"]);
        failures.require(slow.is_empty(), || format!("{name} has {slow:?}"));
        for lanes in [target.wave_size, target.wave_size - 1, 5] {
            let lds = executed(program, call, &vec![!0; lanes as usize], 64)?.lds;
            failures.require(lds == 0, || {
                format!("{name} makes {lds} LDS operations with {lanes} lanes")
            });
        }
    }
    failures.finish()
}

#[test]
fn a_full_wave_executes_no_more_than_rocprim() -> Result<()> {
    // `make bench`'s counts for rocPRIM 5.3 under clang 22: sums, prefix scans and exclusive sums, each
    // of `Type::COMMON`.
    #[rustfmt::skip]
    let rocprim = [
        ("gfx90a", [[30, 48, 30, 37], [39, 68, 40, 56], [47, 79, 48, 69]]),
        ("gfx942", [[30, 46, 30, 37], [39, 68, 40, 56], [48, 79, 49, 70]]),
        ("gfx1030", [[21, 41, 21, 27], [30, 61, 31, 44], [37, 72, 39, 56]]),
        ("gfx1100", [[24, 48, 24, 32], [37, 76, 37, 58], [45, 88, 46, 72]]),
        ("gfx1201", [[24, 56, 24, 32], [40, 86, 41, 60], [49, 100, 51, 75]]),
    ];
    let mut failures = Failures::default();
    for (gpu, counts) in rocprim {
        let target: Target = gpu.parse()?;
        let spans = [Span::Whole, Span::Prefix, Span::Exclusive].into_iter();
        let rows = spans.flat_map(|span| Type::COMMON.map(|ty| (span, ty)));
        let mut limits = Vec::new();
        for ((span, ty), count) in rows.zip(counts.concat()) {
            let limit = speed::beside_rocprim(ty, count);
            let function = Function::Fold(span, Op::Add, ty);
            limits.extend([Mask::Running, Mask::AllOnes].map(|mask| ((function, mask), limit)));
        }
        let calls = limits.iter().map(|&(call, _)| call);
        let program = load(&module(target, Toolchain::DEFAULT, calls))?;
        for (call @ (function, mask), limit) in limits {
            let ours =
                executed(&program, call, &vec![!0; target.wave_size as usize], 64)?.instructions;
            failures.require(ours <= limit, || {
                format!("{} on {gpu}: {ours}, limit {limit}", name(function, mask))
            });
        }
    }
    failures.finish()
}

/// The compiler cannot tell that the lanes stay the same from one call to the next.
fn check_ten_sums(target: Target, toolchain: Toolchain) -> Result<()> {
    const SUMS: usize = 10;
    let sum = Function::Fold(Span::Whole, Op::Add, Type::U32);
    let masks = [
        (Mask::Running, "__gpu_lane_mask()"),
        (Mask::AllOnes, "ALL_LANES"),
    ];
    let source = masks.map(|(mask, text)| {
        let calls = format!("x = __gpu_lane_add_u32({text}, x ^ t); ").repeat(SUMS);
        let statement = format!("u32 x = o[t]; {calls}o[t] = x");
        kernel(&name(sum, mask), Type::U32, &statement)
    });
    let target = known_to(toolchain, target);
    let program = load(&module_of("ten-sums", target, toolchain, &source.concat()))?;
    let lanes = vec![!0; target.wave_size as usize];
    let [running, all_ones] = masks.map(|(mask, _)| executed(&program, (sum, mask), &lanes, 64));
    let (running, all_ones) = (running?.instructions, all_ones?.instructions);
    ensure!(
        running <= all_ones + 3 * SUMS as u64,
        "{running} instructions, and {all_ones} with all ones"
    );
    Ok(())
}

/// This target's share of the reductions and scans, with masks that are known only at run time.
fn run_time_calls(target: Target) -> Vec<(Function, Mask)> {
    let share = plan::share(folds(), 5, plan::turn(target));
    share
        .map(|(number, function)| {
            (
                function,
                [Mask::PerLane, Mask::Argument, Mask::PerLane][number % 3],
            )
        })
        .collect()
}

fn run_time_program(target: Target) -> Result<Arc<Program>> {
    let calls = run_time_calls(target);
    let baselines = calls
        .iter()
        .filter(|(_, mask)| *mask == Mask::PerLane)
        .map(|&(function, _)| (function, Mask::Unused));
    load(&module(
        target,
        Toolchain::DEFAULT,
        calls.iter().copied().chain(baselines),
    ))
}

fn check_covering_masks(target: Target) -> Result<()> {
    let (direct, program) = (direct_program(target)?, run_time_program(target)?);
    let mut failures = Failures::default();
    for call @ (function, mask) in run_time_calls(target) {
        for (lanes, covering) in [
            (target.wave_size, low_bits(target.wave_size)),
            (21, low_bits(21)),
            (21, u64::MAX),
        ] {
            let masks = vec![covering; lanes as usize];
            let baseline = match mask {
                Mask::PerLane => executed(&program, (function, Mask::Unused), &masks, 64)?,
                _ => executed(&direct, (function, Mask::Running), &masks, 64)?,
            };
            let count = executed(&program, call, &masks, 64)?.instructions;
            let (name, limit) = (
                name(function, mask),
                speed::with_covering_mask(baseline.instructions),
            );
            failures.require(count <= limit, || {
                format!("{name}, {lanes} lanes in {covering:#x}: {count}, limit {limit}")
            });
        }
    }
    failures.finish()
}

fn check_groups(target: Target) -> Result<()> {
    let (program, lanes) = (run_time_program(target)?, target.wave_size);
    let masks = |label: &dyn Fn(u32) -> u32| -> Vec<u64> {
        let group = |id| {
            (0..lanes)
                .filter(|&other| label(other) == label(id))
                .map(|other| 1 << other)
                .sum()
        };
        (0..lanes).map(group).collect()
    };
    let mut groupings = vec![masks(&|id| u32::from(id == 1))];
    for size in (0..lanes.ilog2()).map(|power| 1 << power) {
        groupings.extend([masks(&|id| id / size), masks(&|id| id % (2 * size))]);
    }
    let mut failures = Failures::default();
    for call @ (function, mask) in run_time_calls(target)
        .into_iter()
        .filter(|(_, mask)| *mask == Mask::PerLane)
    {
        let words = u64::from(function.value_type().map_or(1, |ty| ty.bits() / 32));
        for masks in &groupings {
            // A loop over the lanes of a group, or over the groups, takes more than this.
            let mut limit = u64::from(lanes.ilog2()) * (35 + 15 * words);
            if has_split_permute(target) && !target.has(Capability::Permlane64) {
                // Its only way between the halves of a wave64 carries one lane at a time.
                let groups = BTreeSet::from_iter(masks).into_iter();
                limit += 16
                    * words
                    * groups
                        .filter(|&&group| group >> 32 != 0 && group << 32 != 0)
                        .count() as u64;
            }
            let count = executed(&program, call, masks, 64)?.instructions;
            failures.require(count <= limit, || {
                format!(
                    "{}, lane 0 in {:#x}: {count} executed, limit {limit}",
                    name(function, mask),
                    masks[0]
                )
            });
        }
    }
    failures.finish()
}

fn check_match_any(target: Target) -> Result<()> {
    let calls = [Type::U32, Type::U64]
        .map(|ty| [Mask::Running, Mask::Argument].map(|mask| (Function::MatchAny(ty), mask)))
        .concat();
    let ours = load(&module(target, Toolchain::DEFAULT, calls.clone()))?;
    let clangs = load(&module(target, Toolchain::clangs_own(22), calls.clone()))?;
    let masks = vec![low_bits(target.wave_size); target.wave_size as usize];
    let mut failures = Failures::default();
    for call @ (function, mask) in calls {
        for distinct in [1, 2, 8, target.wave_size] {
            let ours = executed(&ours, call, &masks, distinct)?.instructions;
            let clangs = executed(&clangs, call, &masks, distinct)?.instructions;
            failures.require(ours <= clangs, || {
                format!(
                    "{}, {distinct} values: {ours} against {clangs}",
                    name(function, mask)
                )
            });
        }
    }
    failures.finish()
}

fn check_thin_functions(target: Target) -> Result<()> {
    // (function, type of `o`, arguments, instructions allowed beyond clang's)
    let mut thin = Vec::new();
    // Only `num_blocks` does more than clang's: it rounds up.
    for (id, extra) in [
        ("num_blocks", 5),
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
