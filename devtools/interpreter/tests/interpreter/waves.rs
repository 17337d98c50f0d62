//! Cross-lane code from clang's header and from LLVM must give right answers, and so must the launch ABI.

use std::sync::LazyLock;

use amdgpu_interpreter::{CodeObject, Counts, Error, Launch, Memory};
use bytemuck::cast_slice;

use crate::toolchain::{AMD_TARGETS, Target, build, bytes_of, random, words, zeroed};

const DPP_ATOMICS: [&str; 3] = ["-O2", "-mllvm", "-amdgpu-atomic-optimizer-strategy=DPP"];

/// The kernels for each target: first all optimised builds, then all unoptimised ones.
static BUILDS: LazyLock<Vec<(Target, CodeObject)>> = LazyLock::new(|| {
    let builds = [&DPP_ATOMICS[..], &["-O0", "-g"]]
        .map(|flags| AMD_TARGETS.map(|target| (target, build("waves.c", target, flags))));
    builds.into_iter().flatten().collect()
});

fn values(count: usize) -> Vec<u32> {
    (0..count).map(|index| random(index) as u32).collect()
}

/// Runs one workgroup on `input` and on zeroed output buffers of the given sizes, and returns the outputs.
fn run<const N: usize>(
    code: &CodeObject,
    name: &str,
    threads: usize,
    input: &[u32],
    outputs: [usize; N],
) -> [Vec<u8>; N] {
    let mut memory = Memory::new();
    let mut args = Vec::from_iter((!input.is_empty()).then(|| memory.alloc(cast_slice(input))));
    let outputs = outputs.map(|bytes| zeroed(&mut memory, bytes));
    args.extend(outputs);
    let (kernel, launch) = (
        code.kernel(name).unwrap(),
        Launch::linear(1, threads as u32),
    );
    if let Err(error) = kernel.run(launch, &bytes_of(&args), &mut memory) {
        panic!("{}: {error}", code.gpu());
    }
    outputs.map(|output| memory.bytes(output).to_vec())
}

/// Runs a kernel that takes a zeroed buffer of `count` words and then `scalar`. Returns the buffer too.
fn fill(
    code: &CodeObject,
    name: &str,
    launch: Launch,
    count: usize,
    scalar: u64,
) -> Result<(Counts, Vec<u32>), Error> {
    let mut memory = Memory::new();
    let output = zeroed(&mut memory, 4 * count);
    let args = bytes_of(&[output, scalar]);
    let counts = code.kernel(name)?.run(launch, &args, &mut memory)?;
    Ok((counts, words(memory.bytes(output))))
}

/// How many lanes `ds_bpermute_b32` can reach.
fn reach(Target { gpu, wave_size }: Target) -> usize {
    if matches!(gpu, "gfx1030" | "gfx1100") {
        32
    } else {
        wave_size as usize
    }
}

#[test]
fn clangs_votes_matches_and_shuffles_are_right() {
    let input = values(150);
    for &(target, ref code) in &*BUILDS {
        let size = target.wave_size as usize;
        let [output] = run(code, "header", input.len(), &input, [64 * input.len()]);
        for (thread, got) in words::<u64>(&output).chunks(8).enumerate() {
            let (lane, wave) = (
                thread % size,
                input.chunks(size).nth(thread / size).unwrap(),
            );
            let ballot = |holds: &dyn Fn(u32) -> bool| {
                (0..wave.len())
                    .map(|lane| u64::from(holds(wave[lane])) << lane)
                    .sum::<u64>()
            };
            let expected = [
                lane as u64,
                ballot(&|_| true),
                ballot(&|x| x & 1 != 0),
                wave[0].into(),
            ];
            assert_eq!(got[..4], expected, "thread {thread} on {target:?}");
            // Clang 23 implements its match with its shuffle, so the match is right only where that reaches all lanes.
            if reach(target) == size {
                let matching = ballot(&|x| x % 5 == wave[lane] % 5);
                assert_eq!(got[4], matching, "thread {thread} on {target:?}");
            }
            // What an inactive lane gives depends on the instruction that the compiler picks.
            if let Some(&shuffled) = wave.get(lane ^ (reach(target) - 1)) {
                assert_eq!(got[5], shuffled.into(), "thread {thread} on {target:?}");
            }
        }
    }
}

#[test]
fn clangs_sum_is_right_as_far_as_its_shuffle_reaches() {
    for &(target, ref code) in &*BUILDS {
        let input = values(target.wave_size as usize);
        let [output] = run(code, "header_sum", input.len(), &input, [4 * input.len()]);
        // Where the header's shuffle cannot cross halves, its sum counts one half twice.
        let sums: Vec<u32> = input
            .chunks(reach(target))
            .map(|part| {
                part.iter()
                    .cycle()
                    .take(input.len())
                    .copied()
                    .fold(0, u32::wrapping_add)
            })
            .collect();
        let got = words::<u32>(&output);
        assert!(sums.contains(&got[0]), "{target:?}");
        assert_eq!(got, vec![got[0]; input.len()], "{target:?}");
    }
}

#[test]
fn llvms_dpp_scans_and_reductions_are_right() {
    let input = values(150);
    for (target, code) in &BUILDS[..AMD_TARGETS.len()] {
        let assembly = code.kernel("optimised_atomics").unwrap().assembly();
        assert!(
            assembly.iter().any(|line| line.contains("row_shr:8")),
            "{target:?}"
        );
        let [totals, scans] = run(
            code,
            "optimised_atomics",
            input.len(),
            &input,
            [32, 16 * input.len()],
        );
        let (mut sum, mut maximum, mut parity) = (0, 0, 0);
        for (&x, got) in input
            .iter()
            .zip(words::<u64>(&scans).chunks(2))
            .filter(|(x, _)| *x % 3 != 0)
        {
            assert_eq!(got, [sum & 0xffff_ffff, sum << 8], "{target:?}");
            let x = u64::from(x);
            (sum, maximum, parity) = (sum + x, x.max(maximum), parity ^ x);
        }
        assert_eq!(
            words::<u64>(&totals),
            [sum & 0xffff_ffff, sum << 8, maximum, parity],
            "{target:?}"
        );
    }
}

#[test]
fn lds_float_and_compare_exchange_atomics_are_right() {
    let input = values(100);
    let minimum = input.iter().map(|&x| x as i32).min().unwrap() as u32;
    let sum = input.iter().copied().fold(0, u32::wrapping_add);
    let float_sum = input
        .iter()
        .map(|&x| f32::from(x as u8))
        .sum::<f32>()
        .to_bits();
    for (target, code) in &*BUILDS {
        let [output] = run(code, "other_atomics", input.len(), &input, [16]);
        assert_eq!(
            words::<u32>(&output),
            [minimum, sum, float_sum, float_sum],
            "{target:?}"
        );
    }
}

#[test]
fn dpp_swizzle_and_permlane_read_the_right_lanes() {
    for (target, code) in &*BUILDS {
        let [output] = run(code, "lane_patterns", 64, &[], [64 * 64]);
        for (thread, got) in (0..).zip(words::<u32>(&output).chunks(16)) {
            let (from, in_row) = (|source: u32| source + 100, thread % 16);
            let rotation_enabled = thread / 16 % 2 == 0 && (4..12).contains(&in_row);
            let expected = [
                from(thread ^ 3),
                if in_row < 13 { from(thread + 3) } else { 99 },
                if in_row >= 3 { from(thread - 3) } else { 0 },
                if rotation_enabled {
                    from(thread - in_row + (in_row + 11) % 16)
                } else {
                    99
                },
                from(thread ^ 15),
                from(thread ^ 16),
                from(thread & 32 | 15),
                from((thread & 39 | 8) ^ 2),
                from(thread ^ 5),
                from(thread | 16),
                from(thread ^ 7),
            ];
            assert_eq!(got[..11], expected, "thread {thread} on {target:?}");
        }
    }
}

#[test]
fn dpp_from_an_idle_lane_is_undefined_where_sources_disagree() {
    for (target, code) in &*BUILDS {
        let [output] = run(code, "idle_source", 1, &[], [8]);
        let got = words::<u32>(&output);
        let is_by_the_manual = match target.family().name {
            "gfx11" | "gfx12" => [true, true],
            "gfx10" => [false, true],
            _ => [false, false],
        };
        assert_eq!([got[0] == 99, got[1] == 0], is_by_the_manual, "{target}");
    }
}

#[test]
fn gfx11_refuses_a_pair_that_can_read_a_stale_register() {
    for (target, code) in &*BUILDS {
        let ended = fill(code, "dual_issue", Launch::linear(1, 1), 1, 0);
        let is_refused = ended.is_err_and(|error| error.to_string().contains("stale register"));
        assert_eq!(
            is_refused,
            *target == Target::new("gfx1100", 32),
            "{target}"
        );
    }
}

#[test]
fn dpp_moves_the_second_source_of_a_rev_opcode() {
    let input = values(32);
    for (target, code) in &*BUILDS {
        let [output] = run(code, "reversed_operands", 32, &input, [8 * 32]);
        for (thread, got) in words::<u32>(&output).chunks(2).enumerate() {
            let shifted = match target.gpu {
                "gfx1100" | "gfx1201" => input[thread] << (thread ^ 1),
                _ => input[thread ^ 1] << thread,
            };
            let difference = input[thread ^ 1].wrapping_sub(thread as u32);
            assert_eq!(got, [difference, shifted], "thread {thread} on {target:?}");
        }
    }
}

#[test]
fn partial_workgroups_cover_the_grid_once() {
    for (target, code) in &*BUILDS {
        let launch = Launch::work_items([23, 7, 5], [10, 4, 3]);
        let (_, visits) = fill(code, "ids", launch, 23 * 7 * 5, 0).unwrap();
        assert_eq!(visits, [1; 23 * 7 * 5], "{target:?}");
    }
}

#[test]
fn reversed_waves_expose_a_missing_barrier() {
    let expected: Vec<u32> = (0..192).map(|thread| thread % 32).collect();
    for (target, code) in &*BUILDS {
        for (barrier, last_wave_first) in
            [(true, false), (true, true), (false, false), (false, true)]
        {
            let launch = Launch {
                dynamic_shared: 128,
                last_wave_first,
                ..Launch::linear(1, 256)
            };
            let (counts, got) = fill(code, "publish", launch, 192, barrier.into()).unwrap();
            assert_eq!(counts.waves, u64::from(256 / target.wave_size));
            assert_eq!(got == expected, barrier || !last_wave_first, "{target:?}");
        }
    }
}

#[test]
fn clocks_advance_at_their_real_width() {
    for (target, code) in &*BUILDS {
        let [output] = run(code, "clocks", 1, &[], [32]);
        let [cycles, time, later_cycles, later_time] = words::<u64>(&output).try_into().unwrap();
        assert!(
            later_cycles > cycles + 64 && later_time > time,
            "{target:?}"
        );
        assert_eq!(cycles < 1 << 20, target.gpu == "gfx1100");
    }
}
