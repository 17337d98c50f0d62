//! Faults that clang's header or other libraries have shipped. Each test asserts our result and,
//! for clang, its wrong one. The faults of clang's barriers are in `barriers`.

use crate::support::{GFX90A, GFX1100, has_split_permute, load, module_of, passes};
use anyhow::{Context, Result};
use gpuintrin_c_tests::suite::examples::*;
use gpuintrin_c_tests::suite::{Module, Toolchain, plan};
use gpuintrin_harness::{AMD_TARGETS, Arg, Device, Launch, Target};

/// We give the right results on every target that has the lanes.
fn we_get_right(examples: &[Example]) -> Result<()> {
    for target in AMD_TARGETS {
        let module = plan::examples(target);
        let program = load(&module)?;
        for example in examples
            .iter()
            .filter(|example| example.fits(target.wave_size))
        {
            let name = example.probe().kernel_name();
            let kernel = module.kernel(&Device::Interpreter, &program, &name);
            example
                .verify(&kernel)
                .with_context(|| kernel.to_string())?;
        }
    }
    Ok(())
}

/// We are right, and that clang gives the wrong bits beside each example.
fn only_clang_errs(clang: u32, target: Target, faults: &[(Example, u64)]) -> Result<()> {
    let mut module = Module::new("fault", target, Toolchain::clangs_own(clang));
    for &(example, wrong) in faults {
        we_get_right(&[example])?;
        // Clang 23 renamed this one.
        let export = if clang == 23 && example.export == "lane_sum_u32" {
            "lane_add_u32"
        } else {
            example.export
        };
        Example { export, ..example }.add_fault_to(&mut module, wrong);
    }
    passes(&module)
}

fn bits(value: f32) -> u64 {
    value.to_bits().into()
}

tests! {
    clang_22_scans_everything_as_u32:
        only_clang_errs(22, GFX90A, &[(SCAN_F32, 0), (SCAN_F64, 0), (SCAN_U64, 0)]),
    clang_22_truncates_a_float_sum_with_holes:
        only_clang_errs(22, GFX1100, &[(SUM_OF_ODD_LANES, bits(272.0))]),
    clang_22_misses_a_hole_beyond_lane_32: only_clang_errs(22, GFX90A, &[(SUM_OF_FAR_LANES, 1)]),
    clang_22_sums_across_groups: only_clang_errs(22, GFX1100, &[(SUM_OF_TWO_GROUPS, 528)]),
    clang_23_gives_every_group_the_first_ones_sum:
        only_clang_errs(23, GFX1100, &[(SUM_OF_TWO_GROUPS, 136)]),
    clang_22_never_matches_all_of_a_group:
        only_clang_errs(22, GFX1100, &[(MATCH_OF_TWO_GROUPS, 0)]),
    clang_22_broadcasts_across_groups: only_clang_errs(22, GFX1100, &[(BROADCAST_IN_TWO_GROUPS, 0)]),
    clang_23_broadcasts_across_groups: only_clang_errs(23, GFX1100, &[(BROADCAST_IN_TWO_GROUPS, 0)]),
    clang_22_does_not_wrap_an_index: only_clang_errs(22, GFX90A, &[(INDEX_BEYOND_WIDTH, 9)]),
    clang_23_does_not_wrap_an_index: only_clang_errs(23, GFX90A, &[(INDEX_BEYOND_WIDTH, 9)]),
}

fn stays_in_its_half(clang: u32, sum: u64) -> Result<()> {
    let mut targets = AMD_TARGETS
        .into_iter()
        .filter(|&target| has_split_permute(target));
    targets.try_for_each(|target| {
        only_clang_errs(
            clang,
            target,
            &[(SHUFFLE_ACROSS_HALVES, 40), (SUM_ACROSS_HALVES, sum)],
        )
    })
}

tests! {
    // The lower half, twice.
    clang_22_stays_in_its_half_of_a_wave64: stays_in_its_half(22, 992),
    clang_23_stays_in_its_half_of_a_wave64: stays_in_its_half(23, 992),
    scans_and_matches_cross_the_halves_of_a_wave64:
        we_get_right(&[SCAN_ACROSS_HALVES, MATCH_ACROSS_HALVES]),
    /// Clang errs on NVPTX only, which `on-gpu` shows on a real GPU.
    a_shuffle_reads_the_upper_segment: we_get_right(&[SHUFFLE_IN_UPPER_SEGMENT]),
}

/// What each block of a grid of 70 work-items in blocks of 64 sees as (blocks, threads).
fn sizes_in_a_partial_grid(target: Target, toolchain: Toolchain) -> Result<[[u32; 2]; 2]> {
    let source = "__gpu_kernel void sizes(u32 (*out)[2]) {
        out[__gpu_block_id_x()][0] = __gpu_num_blocks_x();
        out[__gpu_block_id_x()][1] = __gpu_num_threads_x();
    }";
    let mut sizes = [[0; 2]; 2];
    let launch = Launch::work_items([70, 1, 1], [64, 1, 1]);
    load(&module_of("sizes", target, toolchain, source))?.run(
        "sizes",
        launch,
        &mut [Arg::output(&mut sizes)],
    )?;
    Ok(sizes)
}

#[test]
fn clang_22_does_not_count_a_partial_block() -> Result<()> {
    assert_eq!(
        sizes_in_a_partial_grid(GFX90A, Toolchain::DEFAULT)?,
        [[2, 64], [2, 64]]
    );
    assert_eq!(
        sizes_in_a_partial_grid(GFX90A, Toolchain::clangs_own(22))?,
        [[1, 64], [1, 64]]
    );
    Ok(())
}

#[test]
fn clang_23_divides_by_the_size_of_a_partial_block() -> Result<()> {
    assert_eq!(
        sizes_in_a_partial_grid(GFX90A, plan::CLANG_23)?,
        [[2, 64], [2, 64]]
    );
    assert_eq!(
        sizes_in_a_partial_grid(GFX90A, Toolchain::clangs_own(23))?,
        [[1, 64], [11, 6]]
    );
    Ok(())
}

/// Lane 1's ballot of four lanes, two of which return right after it.
fn ballot_before_an_exit(toolchain: Toolchain) -> Result<u64> {
    let source = "__gpu_kernel void vote(u64 *out) {
        u32 t = __gpu_thread_id_x(), round = 0;
        do {
            u64 lanes = __gpu_ballot(~0ull, t + round < 4);
            if (t % 2 == 0) return;
            out[t] = lanes;
        } while (++round < __gpu_num_blocks_x());
    }";
    let mut ballots = [0; 4];
    load(&module_of("vote", GFX90A, toolchain, source))?.run(
        "vote",
        Launch::blocks([1, 1, 1], [4, 1, 1]),
        &mut [Arg::output(&mut ballots)],
    )?;
    Ok(ballots[1])
}

#[test]
fn clang_22_lets_lanes_leave_a_loop_ahead_of_a_ballot() -> Result<()> {
    assert_eq!(ballot_before_an_exit(Toolchain::DEFAULT)?, 0b1111);
    assert_eq!(ballot_before_an_exit(Toolchain::clangs_own(22))?, 0b1010);
    Ok(())
}

tests! {
    clang_23_has_the_wrong_float_identities: only_clang_errs(23, GFX90A, &[
        (SUM_OF_NEGATIVE_ZEROS, bits(0.0)),
        (MINNUM_OF_NANS, bits(f32::INFINITY)),
    ]),
    a_64_bit_broadcast_does_not_sign_extend_its_low_half: we_get_right(&[WIDE_BROADCAST]),
    a_scan_steps_over_holes:
        we_get_right(&[SCAN_WITH_HOLES_FIRST, SCAN_WITH_HOLES_SECOND, SCAN_WITH_HOLES_LAST]),
    a_ballot_is_not_cut_to_32_bits: we_get_right(&[BALLOT_OF_LANE_40, FIRST_LANE_40]),
    shuffle_down_does_not_wrap_at_the_last_lane:
        we_get_right(&[DOWN_FROM_LANE_31, DOWN_FROM_LANE_63]),
    votes_are_not_inverted: we_get_right(&[ANY_OF_SOME, ANY_OF_NONE, ALL_OF_SOME, ALL_OF_ALL]),
    shuffle_modes_are_not_swapped: we_get_right(&[UP_ONE, DOWN_ONE, XOR_TWO]),
}

#[test]
fn a_block_sum_counts_a_short_last_wave_once() -> Result<()> {
    for target in AMD_TARGETS {
        let module = plan::examples(target);
        let program = load(&module)?;
        sum_of_180_ones(&module.kernel(&Device::Interpreter, &program, "block_reduce_add_u32"))?;
    }
    Ok(())
}
