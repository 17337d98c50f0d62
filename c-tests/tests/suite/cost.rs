//! Instruction counts on AMDGPU, of whole kernels of the form `o[t] = f(mask, o[t])` at `-O2`.

use crate::support::{Failures, has_split_permute, known_to, load, module_of, starting_with};
use anyhow::{Context, Result};
use gpuintrin_c_tests::api::{Function, Op, Span, Type, low_bits};
use gpuintrin_c_tests::suite::{Module, Toolchain, plan};
use gpuintrin_harness::{Arg, Counts, Launch, Program, Target};
use std::collections::BTreeSet;
use std::sync::Arc;

on_amd_targets! {
    thin_functions_are_no_longer_than_clangs: check_thin_functions,
    match_any_executes_no_more_than_clangs: check_match_any,
    direct_folds_use_dpp_without_lds_or_branches: check_direct_folds,
    direct_folds_do_so_under_clang_19: |target| check_some_direct_folds(target, plan::CLANG_19),
    direct_folds_do_so_under_clang_23: |target| check_some_direct_folds(target, plan::CLANG_23),
    a_covering_mask_costs_at_most_10_more: check_covering_masks,
    groups_take_logarithmic_steps: check_groups,
}

/// The limits that are known to be missed: (target, kernel, its figure). A figure may not change
/// unnoticed, for better or for worse.
const MISSES: &[(&str, &str, u64)] = &[
    // LLVM canonicalises each fetched `f64`. The limit is 43.
    ("gfx1100-wave32", "lane_minnum_f64_Running", 44),
    ("gfx1100-wave32", "lane_maxnum_f64_Running", 44),
    // The scheduler mixes the mask's test into the whole-wave code, which is then entered twice.
    // The limit is 10.
    ("gfx900-wave64", "lane_maxnum_f64_Argument", 11),
    ("gfx900-wave64", "suffix_scan_minnum_f64_PerLane", 12),
    ("gfx1100-wave64", "lane_min_u64_PerLane", 11),
    ("gfx1201-wave64", "lane_add_u64_PerLane", 13),
];

/// Whether `figure` keeps to `limit`, or else is what `MISSES` says.
fn keeps_to(limit: u64, figure: u64, target: Target, kernel: &str) -> bool {
    match MISSES
        .iter()
        .find(|miss| (miss.0, miss.1) == (&target.to_string(), kernel))
    {
        Some(&(.., known)) => figure == known,
        None => figure <= limit,
    }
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
    let launch = Launch::blocks([1, 1, 1], [masks.len() as u32, 1, 1]);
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
    use_only_dpp(&*direct_program(target)?, direct_calls(target))
}

/// Each clang has to find out by itself that the mask names all running lanes.
fn check_some_direct_folds(target: Target, toolchain: Toolchain) -> Result<()> {
    let calls = plan::share(direct_calls(target), 10, plan::turn(target));
    let calls: Vec<_> = calls.map(|(_, call)| call).collect();
    let module = module(known_to(toolchain, target), toolchain, calls.clone());
    use_only_dpp(&*load(&module)?, calls)
}

fn use_only_dpp(program: &Program, calls: Vec<(Function, Mask)>) -> Result<()> {
    let mut failures = Failures::default();
    for (function, mask) in calls {
        let name = name(function, mask);
        let assembly = program.kernel(&name)?.assembly();
        let slow = starting_with(
            &assembly,
            &[
                "ds_",
                "s_cbranch",
                "s_branch",
                "s_swappc",
                "scratch_",
                "buffer_",
            ],
        );
        failures.require(slow.is_empty(), || format!("{name} has {slow:?}"));
        failures.require(assembly.iter().any(|line| line.contains("_dpp ")), || {
            format!("{name} has no DPP")
        });
    }
    failures.finish()
}

#[test]
fn sums_and_scans_are_as_short_as_rocprims() -> Result<()> {
    let sum = |ty| Function::Fold(Span::Whole, Op::Add, ty);
    let scan = Function::Fold(Span::Prefix, Op::Add, Type::U32);
    // The same kernels on rocPRIM 5.3 under clang 22, for gfx90a and gfx1030. 64 bits may take 1.2 times as many.
    let limits = [
        (sum(Type::U32), [30, 21]),
        (sum(Type::F32), [30, 21]),
        (sum(Type::F64), [37, 27].map(|rocprim| rocprim * 12 / 10)),
        (scan, [39, 30]),
    ];
    let mut failures = Failures::default();
    for (column, target) in [Target::new("gfx90a", 64), Target::new("gfx1030", 32)]
        .into_iter()
        .enumerate()
    {
        let calls = limits
            .iter()
            .flat_map(|&(function, _)| [(function, Mask::Running), (function, Mask::AllOnes)]);
        let program = load(&module(target, Toolchain::DEFAULT, calls))?;
        for (function, limits) in limits {
            for name in [Mask::Running, Mask::AllOnes].map(|mask| name(function, mask)) {
                let (ours, limit) = (length(&program, &name)?, limits[column]);
                failures.require(ours <= limit, || {
                    format!("{name} on {target}: {ours} instructions, limit {limit}")
                });
            }
        }
    }
    failures.finish()
}

#[test]
fn reductions_are_a_third_of_those_of_clang_23() -> Result<()> {
    let unsigned = |ty| match ty {
        Type::I32 => Type::U32,
        Type::I64 => Type::U64,
        other => other,
    };
    let reduction = |op, ty| Function::Fold(Span::Whole, op, ty);
    let mut failures = Failures::default();
    for (gpu, wave_size) in [
        ("gfx90a", 64),
        ("gfx942", 64),
        ("gfx1030", 32),
        ("gfx1100", 32),
        ("gfx1201", 32),
    ] {
        let target = Target::new(gpu, wave_size);
        let known = Op::with_types().filter(|&(_, ty)| ty == unsigned(ty));
        let calls = known.map(|(op, ty)| (reduction(op, ty), Mask::Running));
        let (ours, clangs) = (
            direct_program(target)?,
            load(&module(target, Toolchain::clangs_own(23), calls))?,
        );
        for (op, ty) in Op::with_types() {
            let kernel = name(reduction(op, ty), Mask::Running);
            let ours = length(&ours, &kernel)?;
            let clangs = length(&clangs, &name(reduction(op, unsigned(ty)), Mask::Running))?;
            failures.require(
                keeps_to(clangs as u64 / 3, ours as u64, target, &kernel),
                || format!("{kernel} on {target}: {ours} against {clangs}"),
            );
        }
    }
    failures.finish()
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
            let extra = executed(&program, call, &masks, 64)?
                .instructions
                .saturating_sub(baseline.instructions);
            failures.require(keeps_to(10, extra, target, &name(function, mask)), || {
                format!(
                    "{}, {lanes} lanes in {covering:#x}: {extra} more",
                    name(function, mask)
                )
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
            if target.gpu == "gfx1030" {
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
