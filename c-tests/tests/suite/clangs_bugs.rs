//! Bugs that clang's header has shipped. Each test shows its wrong result, and the part `examples` of the
//! plan shows our right one. The bugs of clang's barriers are in `barriers`.

use crate::support::{GFX90A, GFX1100, Tests, Tier::Quick, has_split_permute, module_of};
use anyhow::Result;
use gpuintrin_c_tests::suite::Toolchain;
use gpuintrin_c_tests::suite::examples::*;
use gpuintrin_harness::{AMD_TARGETS, Arg, Launch};

pub fn register(tests: &mut Tests) {
    let bits = |value: f32| value.to_bits().into();
    let mut add = |clangs: &[u32], name, target, bugs: &[(Example, u64)]| {
        for &clang in clangs {
            let module = clangs_bugs(target, clang, bugs);
            tests.add(
                Quick,
                &format!("clang_{clang}_{name}::{target}"),
                move || module.passes(),
            );
        }
    };
    add(
        &[22],
        "scans_everything_as_u32",
        GFX90A,
        &[(SCAN_F32, 0), (SCAN_F64, 0), (SCAN_U64, 0)],
    );
    add(
        &[22],
        "truncates_a_float_sum_with_holes",
        GFX1100,
        &[(SUM_OF_ODD_LANES, bits(272.0))],
    );
    add(
        &[22],
        "misses_a_hole_beyond_lane_32",
        GFX90A,
        &[(SUM_OF_FAR_LANES, 1)],
    );
    add(
        &[22],
        "mixes_up_groups",
        GFX1100,
        &[(SUM_OF_TWO_GROUPS, 528), (MATCH_OF_TWO_GROUPS, 0)],
    );
    add(
        &[23],
        "gives_every_group_the_first_sum",
        GFX1100,
        &[(SUM_OF_TWO_GROUPS, 136)],
    );
    add(
        &[22, 23],
        "broadcasts_across_groups",
        GFX1100,
        &[(BROADCAST_IN_TWO_GROUPS, 0)],
    );
    add(
        &[22, 23],
        "does_not_wrap_an_index",
        GFX90A,
        &[(INDEX_BEYOND_WIDTH, 9)],
    );
    let identities = [
        (SUM_OF_NEGATIVE_ZEROS, 0),
        (MINNUM_OF_NANS, bits(f32::INFINITY)),
    ];
    add(&[23], "has_the_wrong_float_identities", GFX90A, &identities);
    for target in AMD_TARGETS.into_iter().filter(|&it| has_split_permute(it)) {
        // The sum is that of the lower half, twice.
        let bugs = [(SHUFFLE_ACROSS_HALVES, 40), (SUM_ACROSS_HALVES, 992)];
        add(&[22, 23], "stays_in_its_half_of_a_wave64", target, &bugs);
    }
    tests.all(
        Quick,
        named! {
            only_clang_miscounts_a_partial_block, clang_22_lets_lanes_leave_a_loop_ahead_of_a_ballot
        },
    );
}

/// Each block of a grid of 70 work-items in blocks of 64 writes the numbers of blocks and threads.
fn only_clang_miscounts_a_partial_block() -> Result<()> {
    let source = "__gpu_kernel void sizes(u32 (*out)[2]) {
        out[__gpu_block_id_x()][0] = __gpu_num_blocks_x();
        out[__gpu_block_id_x()][1] = __gpu_num_threads_x();
    }";
    for (toolchain, expected) in [
        (Toolchain::DEFAULT, [2, 64, 2, 64]),
        (Toolchain::CLANG_23, [2, 64, 2, 64]),
        (Toolchain::clangs_own(22), [1, 64, 1, 64]),
        (Toolchain::clangs_own(23), [1, 64, 11, 6]),
    ] {
        let (program, mut sizes) = (
            module_of("sizes", GFX90A, toolchain, source).load()?,
            [0; 4],
        );
        let launch = Launch::work_items([70, 1, 1], [64, 1, 1]);
        program.run("sizes", launch, &mut [Arg::output(&mut sizes)])?;
        assert_eq!(sizes, expected, "{toolchain}");
    }
    Ok(())
}

/// Of four lanes, two return right after their ballot.
fn clang_22_lets_lanes_leave_a_loop_ahead_of_a_ballot() -> Result<()> {
    let source = "__gpu_kernel void vote(u64 *out) {
        u32 t = __gpu_thread_id_x(), round = 0;
        do {
            u64 lanes = __gpu_ballot(~0ull, t + round < 4);
            if (t % 2 == 0) return;
            out[t] = lanes;
        } while (++round < __gpu_num_blocks_x());
    }";
    for (toolchain, expected) in [
        (Toolchain::DEFAULT, 0b1111),
        (Toolchain::clangs_own(22), 0b1010),
    ] {
        let (program, mut ballots) = (
            module_of("vote", GFX90A, toolchain, source).load()?,
            [0_u64; 4],
        );
        program.run(
            "vote",
            Launch::linear(1, 4),
            &mut [Arg::output(&mut ballots)],
        )?;
        assert_eq!(ballots[1], expected, "{toolchain}");
    }
    Ok(())
}
