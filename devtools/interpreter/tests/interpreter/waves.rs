//! Cross-lane code from clang's header and from LLVM must give right answers, and so must the launch ABI.

use std::sync::LazyLock;

use amdgpu_interpreter::{CodeObject, Counts, Error, Launch, Memory};
use bytemuck::{Pod, cast_slice};

use crate::toolchain::{AMD_TARGETS, Target, build, random, words, zeroed};

/// Makes two tests of each check: a quick one, and one on every build for the long run.
macro_rules! tests {
    ($($check:ident,)*) => {$(
        mod $check {
            #[test]
            fn on_each_generation() {
                super::check_each(&*super::QUICK_BUILDS, super::$check);
            }

            #[test]
            #[ignore = "make test-full runs it"]
            fn on_every_target_and_unoptimised() {
                super::check_each(&super::ALL_BUILDS, super::$check);
            }
        }
    )*};
}

tests! {
    clangs_votes_matches_and_shuffles_are_right,
    clangs_sum_is_right_as_far_as_its_shuffle_reaches,
    llvms_dpp_scans_and_reductions_are_right,
    lds_float_and_compare_exchange_atomics_are_right,
    dpp_swizzle_and_permlane_read_the_right_lanes,
    dpp_from_an_idle_lane_is_undefined_where_sources_disagree,
    gfx11_refuses_a_pair_that_can_read_a_stale_register,
    dpp_moves_the_second_source_of_a_rev_opcode,
    partial_workgroups_cover_the_grid_once,
    reversed_waves_expose_a_missing_barrier,
    clocks_advance_at_their_real_width,
}

const OPTIMISED: &[&str] = &["-O2", "-mllvm", "-amdgpu-atomic-optimizer-strategy=DPP"];

static QUICK_BUILDS: LazyLock<[Build; 4]> = LazyLock::new(|| {
    let targets = ["gfx950", "gfx1030-wave64", "gfx1100-wave32", "gfx1201"];
    targets.map(|name| Build::new(name.parse().unwrap(), OPTIMISED))
});

static ALL_BUILDS: LazyLock<Vec<Build>> = LazyLock::new(|| {
    let with = |flags| AMD_TARGETS.map(|target| Build::new(target, flags));
    Vec::from_iter([OPTIMISED, &["-O0", "-g"]].into_iter().flat_map(with))
});

fn check_each(builds: &[Build], check: fn(&Build)) {
    for build in builds {
        // The output of a failed test ends with the build that failed.
        println!("{} with {:?}", build.target, build.flags);
        check(build);
    }
}

/// The kernels of `waves.c`.
struct Build {
    target: Target,
    flags: &'static [&'static str],
    code: CodeObject,
}

impl Build {
    fn new(target: Target, flags: &'static [&'static str]) -> Self {
        Self {
            target,
            flags,
            code: build("waves.c", target, flags),
        }
    }

    /// Runs one workgroup on `input` and on zeroed output buffers of the given lengths, and returns the outputs.
    fn run<T: Pod, const N: usize>(
        &self,
        name: &str,
        threads: u32,
        input: &[u32],
        lengths: [usize; N],
    ) -> [Vec<T>; N] {
        let mut memory = Memory::new();
        let mut args = Vec::from_iter((!input.is_empty()).then(|| memory.alloc(cast_slice(input))));
        let outputs = lengths.map(|length| zeroed(&mut memory, length * size_of::<T>()));
        args.extend(outputs);
        let (kernel, launch) = (self.code.kernel(name).unwrap(), Launch::linear(1, threads));
        kernel.run(launch, cast_slice(&args), &mut memory).unwrap();
        outputs.map(|output| words(memory.bytes(output)))
    }

    /// Runs a kernel that takes a zeroed buffer of `count` words and then `scalar`. Returns the buffer too.
    fn fill(&self, name: &str, launch: Launch, count: usize, scalar: u64) -> Filled {
        let (mut memory, kernel) = (Memory::new(), self.code.kernel(name)?);
        let output = zeroed(&mut memory, 4 * count);
        let counts = kernel.run(launch, cast_slice(&[output, scalar]), &mut memory)?;
        Ok((counts, words(memory.bytes(output))))
    }

    /// How many lanes `ds_bpermute_b32` can reach.
    fn reach(&self) -> usize {
        match self.target.gpu {
            "gfx1030" | "gfx1100" => 32,
            _ => self.target.wave_size as usize,
        }
    }
}

type Filled = Result<(Counts, Vec<u32>), Error>;

fn values(count: usize) -> Vec<u32> {
    (0..count).map(|index| random(index) as u32).collect()
}

fn clangs_votes_matches_and_shuffles_are_right(build: &Build) {
    let (input, size) = (values(150), build.target.wave_size as usize);
    let [output] = build.run::<u64, _>("header", 150, &input, [8 * 150]);
    for (thread, got) in output.chunks(8).enumerate() {
        let lane = thread % size;
        let wave = input.chunks(size).nth(thread / size).unwrap();
        let ballot = |holds: &dyn Fn(u32) -> bool| -> u64 {
            let bit = |lane: usize| u64::from(holds(wave[lane])) << lane;
            (0..wave.len()).map(bit).sum()
        };
        let (all, odd) = (ballot(&|_| true), ballot(&|x| x & 1 != 0));
        let expected = [lane as u64, all, odd, wave[0].into()];
        assert_eq!(got[..4], expected, "thread {thread}");
        // Clang 23 implements its match with its shuffle, so the match is right only where that reaches all lanes.
        if build.reach() == size {
            let matching = ballot(&|x| x % 5 == wave[lane] % 5);
            assert_eq!(got[4], matching, "thread {thread}");
        }
        // What an inactive lane gives depends on the instruction that the compiler picks.
        if let Some(&shuffled) = wave.get(lane ^ (build.reach() - 1)) {
            assert_eq!(got[5], shuffled.into(), "thread {thread}");
        }
    }
}

fn clangs_sum_is_right_as_far_as_its_shuffle_reaches(build: &Build) {
    let size = build.target.wave_size as usize;
    let input = values(size);
    let [got] = build.run::<u32, _>("header_sum", size as u32, &input, [size]);
    // Where the header's shuffle cannot cross halves, its sum counts one half twice.
    let sum = |part: &[u32]| (0..size).fold(0, |sum, i| part[i % part.len()].wrapping_add(sum));
    assert!(input.chunks(build.reach()).any(|part| sum(part) == got[0]));
    assert_eq!(got, vec![got[0]; size]);
}

fn llvms_dpp_scans_and_reductions_are_right(build: &Build) {
    if build.flags != OPTIMISED {
        return;
    }
    let assembly = build.code.kernel("optimised_atomics").unwrap().assembly();
    assert!(assembly.iter().any(|line| line.contains("row_shr:8")));
    let input = values(150);
    let [totals, scans] = build.run::<u64, _>("optimised_atomics", 150, &input, [4, 2 * 150]);
    let (mut sum, mut maximum, mut parity) = (0, 0, 0);
    let threads = input.into_iter().map(u64::from).zip(scans.chunks(2));
    for (x, got) in threads.filter(|(x, _)| x % 3 != 0) {
        assert_eq!(got, [sum & 0xffff_ffff, sum << 8]);
        (sum, maximum, parity) = (sum + x, x.max(maximum), parity ^ x);
    }
    assert_eq!(totals, [sum & 0xffff_ffff, sum << 8, maximum, parity]);
}

fn lds_float_and_compare_exchange_atomics_are_right(build: &Build) {
    let input = values(100);
    let minimum = input.iter().map(|&x| x as i32).min().unwrap() as u32;
    let sum = input.iter().copied().fold(0, u32::wrapping_add);
    let float_sum = f32::to_bits(input.iter().map(|&x| f32::from(x as u8)).sum());
    let [got] = build.run::<u32, _>("other_atomics", 100, &input, [4]);
    assert_eq!(got, [minimum, sum, float_sum, float_sum]);
}

fn dpp_swizzle_and_permlane_read_the_right_lanes(build: &Build) {
    let [output] = build.run::<u32, _>("lane_patterns", 64, &[], [16 * 64]);
    for (thread, got) in (0..).zip(output.chunks(16)) {
        let (from, in_row) = (|source: u32| source + 100, thread % 16);
        let rotation_enabled = thread / 16 % 2 == 0 && (4..12).contains(&in_row);
        let rotated = from(thread - in_row + (in_row + 11) % 16);
        let expected = [
            from(thread ^ 3),
            if in_row < 13 { from(thread + 3) } else { 99 },
            if in_row >= 3 { from(thread - 3) } else { 0 },
            if rotation_enabled { rotated } else { 99 },
            from(thread ^ 15),
            from(thread ^ 16),
            from(thread & 32 | 15),
            from((thread & 39 | 8) ^ 2),
            from(thread ^ 5),
            from(thread | 16),
            from(thread ^ 7),
        ];
        assert_eq!(got[..11], expected, "thread {thread}");
    }
}

fn dpp_from_an_idle_lane_is_undefined_where_sources_disagree(build: &Build) {
    let [got] = build.run::<u32, _>("idle_source", 1, &[], [2]);
    let is_by_the_manual = match build.target.family().name {
        "gfx11" | "gfx12" => [true, true],
        "gfx10" => [false, true],
        _ => [false, false],
    };
    assert_eq!([got[0] == 99, got[1] == 0], is_by_the_manual);
}

fn gfx11_refuses_a_pair_that_can_read_a_stale_register(build: &Build) {
    let ended = build.fill("dual_issue", Launch::linear(1, 1), 1, 0);
    let is_refused = ended.is_err_and(|error| error.to_string().contains("stale register"));
    assert_eq!(is_refused, build.target == Target::new("gfx1100", 32));
}

#[test]
fn a_settled_pair_may_be_allowed_but_not_one_right_after_dpp() {
    let mut build = Build::new(Target::new("gfx1100", 32), OPTIMISED);
    build.code.allows_settled_pairs = true;
    let ends = |kernel, waits| build.fill(kernel, Launch::linear(1, 1), 1, waits).is_ok();
    assert!(ends("dual_issue", 0) && ends("dual_issue_after_dpp", 1));
    assert!(!ends("dual_issue_after_dpp", 0));
}

fn dpp_moves_the_second_source_of_a_rev_opcode(build: &Build) {
    let input = values(32);
    let [output] = build.run::<u32, _>("reversed_operands", 32, &input, [2 * 32]);
    for (thread, got) in output.chunks(2).enumerate() {
        let shifted = match build.target.gpu {
            "gfx1100" | "gfx1201" => input[thread] << (thread ^ 1),
            _ => input[thread ^ 1] << thread,
        };
        let difference = input[thread ^ 1].wrapping_sub(thread as u32);
        assert_eq!(got, [difference, shifted], "thread {thread}");
    }
}

fn partial_workgroups_cover_the_grid_once(build: &Build) {
    let launch = Launch::work_items([23, 7, 5], [10, 4, 3]);
    let (_, visits) = build.fill("ids", launch, 23 * 7 * 5, 0).unwrap();
    assert_eq!(visits, [1; 23 * 7 * 5]);
}

fn reversed_waves_expose_a_missing_barrier(build: &Build) {
    let expected: Vec<u32> = (0..192).map(|thread| thread % 32).collect();
    for (barrier, reversed) in [(true, false), (true, true), (false, false), (false, true)] {
        let mut launch = Launch::linear(1, 256).last_wave_first(reversed);
        launch.dynamic_shared = 128;
        let (counts, got) = build.fill("publish", launch, 192, barrier.into()).unwrap();
        assert_eq!(counts.waves, u64::from(256 / build.target.wave_size));
        assert_eq!(got == expected, barrier || !reversed);
    }
}

fn clocks_advance_at_their_real_width(build: &Build) {
    let [output] = build.run::<u64, _>("clocks", 1, &[], [4]);
    let [cycles, time, later_cycles, later_time] = output.try_into().unwrap();
    assert!(later_cycles > cycles + 64 && later_time > time);
    assert_eq!(cycles < 1 << 20, build.target.gpu == "gfx1100");
}
