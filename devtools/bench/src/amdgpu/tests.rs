//! Enforces the limits, and those whose kernels are no rows of the benchmark.

use super::limits::{LIMITS, Rule, scores};
use super::*;
use crate::report::our_wrong_results;
use crate::side::{CLANG_22, ON_AMDGPU};
use anyhow::ensure;
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin::{Buffer, cpu};
use gpuintrin_harness::{Capability, Failures, root, target_dir};

#[path = "../../kernels/twins.rs"]
mod twins;

const QUICK: [Target; 2] = [Target::new("gfx942", 64), Target::new("gfx1100", 32)];

/// Counts the cases that `is_wanted`, and holds them to `rules`, of which `applying` must have a row.
fn check(
    sides: &[Side],
    rules: &[Rule],
    applying: usize,
    is_wanted: impl Fn(usize, Counted) -> bool,
) -> Result<Sheet> {
    let (mut sheet, mut cases) = (Sheet::new(&COUNTS), Counted::all().into_iter().enumerate());
    sheet.rows.retain(|_| {
        cases
            .next()
            .is_some_and(|(place, case)| is_wanted(place, case))
    });
    count(&mut sheet, sides)?;
    assert_eq!(our_wrong_results(&sheet), "");
    let scores = scores(&sheet, rules);
    assert_eq!(
        scores.iter().filter(|it| !it.1.is_empty()).count(),
        applying
    );
    let check = |score: &crate::sheet::Score| {
        ensure!(
            score.misses().is_empty(),
            "{}: {:#?}",
            score.0,
            score.misses()
        );
        Ok(())
    };
    Failures::among(scores.iter().map(check)).map(|()| sheet)
}

#[test]
fn a_sample_keeps_its_limits_and_a_wrong_peer_is_marked() -> Result<()> {
    let sheet = check(
        &[OURS, CLANG_22],
        &LIMITS,
        7,
        |place, Counted(target, case)| {
            let is_float_sum = matches!(
                case.call.function,
                Fold(Span::Whole | Span::Prefix, Op::Add, Type::F32)
            );
            QUICK.contains(&target) && (place % 7 == 0 || is_float_sum)
        },
    )?;
    // Clang 22's float scan goes through uint32_t.
    assert!(
        sheet.by_name()["gfx942/prefix_scan_add_f32/runtime"].cells[CLANG_22.name]
            .wrong
            .is_some()
    );
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn every_call_keeps_its_limits_on_every_gpu() -> Result<()> {
    check(&ON_AMDGPU, &LIMITS, LIMITS.len(), |_, _| true).map(drop)
}

#[test]
#[ignore = "make test-full runs it"]
fn reductions_and_scans_use_no_lds_under_clang_19_and_23() -> Result<()> {
    Failures::among([19, 23].map(|clang| {
        let is_wanted = |_, Counted(target, case): _| {
            target.is_known_to_clang(clang) && case.call.team == Team::Wave
        };
        check(&[OURS.under(clang)], &LIMITS[1..2], 1, is_wanted).map(drop)
    }))
}

/// The instructions compiled for a kernel that stores each of `calls`, and those that one wave executes.
fn cost(side: Side, target: Target, calls: &[String]) -> Result<Vec<[u64; 2]>> {
    cost_in_block(side, target, target.wave_size, calls)
}

fn cost_in_block(
    side: Side,
    target: Target,
    threads: u32,
    calls: &[String],
) -> Result<Vec<[u64; 2]>> {
    let line = |(index, call)| format!("COUNT(k{index}, , u32, wide, ({call}))");
    let program = load(
        side,
        target,
        "count_gpuintrin.h",
        &Vec::from_iter(calls.iter().enumerate().map(line)),
    )?;
    let cost = |index| {
        let (name, buffer) = (format!("k{index}"), || Arg::input(&[1_u64; 1024]));
        let arguments = &mut [buffer(), Arg::value(0_u64), buffer(), buffer(), buffer()];
        let counts = program.run(&name, Launch::linear(1, threads), arguments)?;
        let counts = counts.context("no counts")?;
        Ok([
            program.instructions(&name)?.len() as u64,
            counts.instructions.div_ceil(counts.waves),
        ])
    };
    (0..calls.len()).map(cost).collect()
}

#[test]
fn a_blocks_sum_keeps_up_with_one_written_on_tiles() -> Result<()> {
    let calls = [
        "const u32 lanes = __gpu_num_lanes(), waves = __gpu_num_threads_x() / lanes;
         y = __gpu_tile_add_f32(y, 64);
         if (waves > 1) {
           if (t % lanes == 0) totals[t / lanes] = y;
           __gpu_sync_threads_local();
           y = __gpu_tile_add_f32(t % lanes < waves ? totals[t % lanes] : 0, 64);
         }",
        "y = __gpu_block_reduce_in_add_f32(y, (float *)totals);",
        "y = __gpu_block_reduce_add_f32(y);",
        "y = __gpu_tile_add_f32(y, 64);",
        "__gpu_assume_block_size(__GPU_NUM_LANES, 1, 1); y = __gpu_block_reduce_add_f32(y);",
    ];
    let start = "static __gpu_local float totals[32] __attribute__((loader_uninitialized, unused)); float y = x;";
    let calls = calls.map(|call| format!("({{ {start} {call} (u32)y; }})"));
    let mut failures = Failures::default();
    for target in QUICK {
        for threads in [target.wave_size, 256, 1024] {
            let is_one_wave = threads == target.wave_size;
            let costs = cost_in_block(
                OURS,
                target,
                threads,
                &calls[..if is_one_wave { 5 } else { 3 }],
            )?;
            let [by_hand, in_scratch, plain] = [0, 1, 2].map(|it| costs[it][1]);
            let holds =
                in_scratch <= by_hand && plain <= by_hand + 15 && costs.get(3) == costs.get(4);
            failures.require(holds, || {
                format!("{threads} threads on {target}: {costs:?}")
            });
        }
    }
    failures.finish()
}

#[test]
fn ids_and_sizes_are_as_short_as_clangs() -> Result<()> {
    let mut calls = Vec::from(
        [
            "num_lanes()",
            "lane_id()",
            "lane_mask()",
            "ballot(__gpu_lane_mask(), x)",
        ]
        .map(|it| format!("__gpu_{it}")),
    );
    for id in ["num_blocks", "block_id", "num_threads", "thread_id"] {
        calls.extend(
            ["_x()", "_y()", "_z()", "(__GPU_Y_DIM)"].map(|axis| format!("__gpu_{id}{axis}")),
        );
    }
    let mut failures = Failures::default();
    for target in AMD_TARGETS {
        // Only `num_blocks` does more than clang's: it rounds up. On gfx12 it does so without a comparison, for
        // which clang 19 would use a vector load.
        let rounding = if target.has(Capability::ScalarSubwordLoads) {
            7
        } else {
            5
        };
        let costs = cost(OURS, target, &calls)?
            .into_iter()
            .zip(cost(CLANG_22, target, &calls)?);
        for (call, ([ours, _], [clangs, _])) in calls.iter().zip(costs) {
            let limit = clangs
                + if call.contains("num_blocks") {
                    rounding
                } else {
                    0
                };
            failures.require(ours <= limit, || {
                format!("{call} on {target}: {ours} > {limit}")
            });
        }
    }
    failures.finish()
}

/// The compiler cannot tell that the running lanes stay the same from one call to the next.
#[test]
#[ignore = "make test-full runs it"]
fn each_further_lane_mask_costs_three_instructions_at_most() -> Result<()> {
    let ten_sums = |mask| {
        format!(
            "({{ u32 y = x; {} y; }})",
            format!("y = __gpu_lane_add_u32({mask}, y ^ t);").repeat(10)
        )
    };
    let mut failures = Failures::default();
    for (target, clang) in AMD_TARGETS
        .into_iter()
        .flat_map(|it| [19, 22, 23].map(|clang| (it, clang)))
    {
        if target.is_known_to_clang(clang) {
            let costs = cost(
                OURS.under(clang),
                target,
                &["__gpu_lane_mask()", "~0ull"].map(ten_sums),
            )?;
            failures.require(costs[0][1] <= costs[1][1] + 30, || {
                format!("{target} under clang {clang}: {costs:?}")
            });
        }
    }
    failures.finish()
}

/// On AMDGPU, both must also give what Rust does on the CPU. `--nocapture` shows the counts.
#[test]
#[ignore = "make test-full runs it"]
fn a_rust_kernel_has_at_most_a_tenth_more_instructions_than_its_c_twin() -> Result<()> {
    let (folder, twins) = (
        target_dir().join("bench/twins"),
        side::kernels().join("twins.rs"),
    );
    side::write(
        &folder.join("src/lib.rs"),
        format!("#![no_std]\n#[path = {twins:?}]\npub mod twins;"),
    )?;
    let dependency = format!(
        "dependencies.gpuintrin = {{ path = {:?}, features = ['panic-handler'] }}",
        root()
    );
    side::write(
        &folder.join("Cargo.toml"),
        format!("package = {{ name = 'twins', edition = '2024' }}\nworkspace = {{}}\n{dependency}"),
    )?;
    std::fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let (input, mut failures) = (
        Vec::from_iter((0..128_u32).map(|index| index * 37 % 101)),
        Failures::default(),
    );
    for gpu in ["gfx90a", "gfx1100", "gfx1201", "sm_70", "sm_90"] {
        let target: Target = gpu.parse()?;
        let (build, device, code) = (
            DeviceBuild::new(target, &target_dir())?,
            Device::for_target(target),
            folder.join(gpu),
        );
        build.write_device_code(
            &build.linked_ir(|cargo| _ = cargo.arg("--quiet").current_dir(&folder))?,
            None,
            &code,
        )?;
        let programs = [
            device.load(code)?,
            device.build(&OURS.compile(&twins.with_extension("c"), target).flag("-O3"))?,
        ];
        for (name, kernel) in twins::ALL {
            let mut expected = [0; 128];
            let buffer = Buffer::new(&mut expected);
            cpu::Launch::new(1, 128)
                .wave_size(target.wave_size)
                .run(|| kernel(&input, buffer))?;
            let mut executed = [0; 2];
            for (program, executed) in programs
                .iter()
                .zip(&mut executed)
                .filter(|_| target.is_amd())
            {
                let (mut output, length) = ([0; 128], || Arg::value(128_usize));
                let counts = program.run(
                    name,
                    Launch::linear(1, 128),
                    &mut [
                        Arg::input(&input),
                        length(),
                        Arg::output(&mut output),
                        length(),
                    ],
                )?;
                assert_eq!(output, expected, "{name} on {gpu}");
                *executed = counts.map_or(0, |it| it.instructions);
            }
            let (rust, c, found) = (
                programs[0].instructions(name)?.len(),
                programs[1].instructions(name)?.len(),
                programs[0].footprint(name)?,
            );
            println!("{gpu}/{name}: {rust} in Rust, {c} in C; executed {executed:?}");
            // Where C traps, Rust first reports the place, in code that no other thread executes.
            let traps = programs[1].instructions_like(name, &["trap", "s_trap"])?;
            let report = if traps.is_empty() { 0 } else { 60 };
            let is_short =
                10 * rust <= 11 * c + 10 * report && 10 * executed[0] <= 11 * executed[1];
            let holds = is_short && found.calls == 0 && !found.has_stack;
            failures.require(holds, || {
                format!("{name} on {gpu}: {rust} against {c}, with {found:?}")
            });
        }
    }
    failures.finish()
}
