//! Bugs that LLVM's tracker reports in the intrinsics under this library, under each clang.

use crate::support::{GFX1100, Tests, Tier::*, amd, builds, ir_functions, llvm_ir, module_of};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::suite::{Kernel, Toolchain};
use gpuintrin_harness::{Arg, Failures, Launch, Target};
use std::fs;

pub fn register(tests: &mut Tests) {
    let (clangs, sm_80) = (&Toolchain::CLANGS, Target::new("sm_80", 32));
    tests
        .on(QuickOnSome, &amd(clangs))
        .all(named![reported_kernels_are_right]);
    tests
        .on(Quick, &builds(&[GFX1100], clangs))
        .all(named![full_fences_survive]);
    tests
        .on(Quick, &builds(&[sm_80], clangs))
        .all(named![ptx_keeps_its_order]);
}

/// A thread of `kernels/tracker.c`, and the inputs of its wave.
struct Thread<'a> {
    t: usize,
    lane: usize,
    size: usize,
    x: u32,
    u: u32,
    wave: &'a [u32],
}

impl Thread<'_> {
    fn across(&self, flip: usize) -> u32 {
        self.wave[(self.lane ^ flip) % self.wave.len()]
    }

    fn ballot(&self, holds: impl Fn(usize, u32) -> bool) -> u64 {
        let bit = |(lane, &x)| u64::from(holds(lane, x)) << lane;
        self.wave.iter().enumerate().map(bit).sum()
    }

    fn if_even(&self, value: impl Into<u64>) -> u64 {
        if self.t % 2 == 1 { 0 } else { value.into() }
    }

    fn if_odd(&self, value: impl Into<u64>) -> u64 {
        if self.t % 2 == 1 { value.into() } else { 0 }
    }

    fn position(&self, width: usize) -> u64 {
        let row = (self.t - self.lane + 31) / width;
        (row << 16 | (self.t / self.size) << 8 | self.lane) as u64
    }
}

type Expect = fn(&Thread) -> u64;

#[rustfmt::skip]
const CASES: &[(&str, Expect)] = &[
    ("sunk_dpp", |it| it.if_even(it.across(1).wrapping_add(it.x))),
    ("sunk_permlane", |it| it.if_even(it.across(17))),
    ("indexed_into_reversed", |it| it.x.wrapping_sub(it.across(1)).into()),
    ("indexed_into_wide", |it| f64::from(it.across(1)).to_bits()),
    ("indexed_into_branch", |it| it.if_even(it.across(17).wrapping_add(it.x))),
    ("indexed_across_halves", |it| it.across(33).into()),
    ("indexed_rotation", |it| it.wave[it.lane & 32 | ((it.lane + 5) % 32)].into()),
    ("uniform_index", |it| it.wave[(it.u as usize | 96) % it.size].into()),
    ("two_distances", |it| it.across(1 + it.t % 2 * 2).into()),
    ("scalar_after_loop", |it| it.wave[it.t % 4].wrapping_add(it.x).into()),
    ("broadcast_after_loop", |it| it.wave[0].wrapping_mul(2).into()),
    ("shuffle_after_loop", |it| it.wave[2].into()),
    ("vote_after_loop", |it| it.wave[..4].iter().any(|&x| x != it.u).into()),
    ("comparison_after_loop", |it| it.ballot(|_, x| x > it.u)),
    ("broadcast_before_exit", |it| it.if_odd(it.wave[0])),
    ("wide_broadcast_before_exit", |it| it.if_odd(it.wave[0])),
    ("ballot_before_exit", |it| it.if_odd(it.ballot(|lane, _| lane % 4 < 2))),
    ("lane_mask_before_exit", |it| it.if_odd(it.ballot(|_, _| true))),
    ("vote_before_exit", |it| it.if_odd(true)),
    ("tile_ballot_before_exit", |it| it.if_odd(3_u32)),
    ("match_before_exit", |_| 0),
    ("shuffle_before_exit", |it| it.if_odd(it.across(1))),
    ("sum_before_exit", |it| it.if_odd(it.size as u64 * 3 / 2)),
    ("waterfall", |it| it.ballot(|_, x| x % 5 == it.x % 5)),
    ("earlier_condition", |it| it.if_even(it.ballot(|lane, x| lane % 2 == 0 && x <= it.u))),
    ("constant_from_each_arm", |it| [7, 5][it.t % 2]),
    ("ballot_in_later_block", |it| it.ballot(|lane, _| lane % 32 > 4).trailing_zeros().into()),
    ("rank_of_32", |it| if it.lane > 31 { 3 } else { 0 }),
    ("across_sync_threads", |it| it.wave[7].into()),
    ("across_sync_threads_local", |it| it.wave[7].into()),
    ("across_sync_threads_or", |it| it.wave[7].into()),
    ("across_sync_lane", |it| it.wave[7].into()),
    ("address_spaces", |it| [1, 2, 0][it.t % 3]),
    ("chosen_zeros", |it| [-0.0_f32, 1.0][it.t % 2].to_bits().into()),
    ("exit_after_branch", |it| if it.t % 2 == 1 { it.x.into() } else { 1 }),
];

/// These have a module of their own, since their bug keeps the whole of it from assembling.
#[rustfmt::skip]
const M0_CASES: &[(&str, Expect)] = &[
    ("m0_of_lane_value", |it| it.wave[0].into()),
    ("m0_of_uniform_load", |it| it.u.into()),
    ("m0_of_uniform_float", |it| ((f64::from(it.u) * 3.0) as f32).to_bits().into()),
];

pub fn reported_kernels_are_right(target: Target, toolchain: Toolchain) -> Result<()> {
    let module_with = |name, prelude: &str, cases: &[(&str, Expect)]| {
        let mut module = module_of(name, target, toolchain, prelude);
        module.add_source(include_str!("../../kernels/tracker.c"));
        for &(name, expect) in cases {
            module.add_check(name, move |kernel| gives(kernel, [128, 1], expect));
        }
        module
    };
    let mut module = module_with("tracker", "", CASES);
    for [x, y] in [[128, 1], [32, 4], [16, 8], [48, 2]] {
        module.add_check(&format!("position_{x}_by_{y}"), move |kernel| {
            gives(kernel, [x, y], |it| it.position(x as usize))
        });
    }
    let of_m0 = module_with("tracker-m0", "#define M0_CASES", M0_CASES);
    Failures::among([module.passes(), of_m0.passes()])
}

fn gives(kernel: &Kernel, [x, y]: [u32; 2], expect: impl Fn(&Thread) -> u64) -> Result<()> {
    let (mut rng, size) = (kernel.rng(), kernel.machine().wave_size as usize);
    let input: Vec<_> = (0..x * y).map(|_| rng.u32(..)).collect();
    let mut output = [0_u64; 256];
    let arguments = &mut [Arg::input(&input), Arg::output(&mut output)];
    kernel.run(Launch::blocks([1, 1, 1], [x, y, 1]), arguments)?;
    for (t, (&x, &got)) in input.iter().zip(&output).enumerate() {
        let expected = expect(&Thread {
            t,
            lane: t % size,
            size,
            x,
            u: input[0],
            wave: &input[t - t % size..input.len().min(t - t % size + size)],
        });
        ensure!(
            got == expected,
            "thread {t} got {got:#x}, expected {expected:#x}"
        );
    }
    Ok(())
}

/// LLVM PR 93939: of two like fences in a row one is dropped, even if the other is for LDS alone.
fn full_fences_survive(target: Target, toolchain: Toolchain) -> Result<()> {
    let source = "
        void alone(void) { __gpu_fence_block(); }
        void before(void) { __gpu_fence_block(); __gpu_sync_threads_local(); }
        void after(void) { __gpu_sync_threads_local(); __gpu_fence_block(); }
        void barrier(void) { __gpu_sync_threads(); }
        void between(void) {
          __gpu_sync_threads_local(); __gpu_sync_threads(); __gpu_sync_threads_local();
        }";
    let module = module_of("fences", target, toolchain, source);
    let ir = llvm_ir(&module, &[])?;
    let functions = ir_functions(&ir);
    let is_full = |line: &&str| line.starts_with("  fence") && !line.contains("!mmra");
    let full = |name| functions[name].lines().filter(is_full).count();
    for (name, like) in [
        ("before", "alone"),
        ("after", "alone"),
        ("between", "barrier"),
    ] {
        ensure!(
            full(like) > 0 && full(name) >= full(like),
            "{name}:{}",
            functions[name]
        );
    }
    Ok(())
}

/// Kernels of `x`, `mask` and `out`, and texts that their PTX has in this order.
#[rustfmt::skip]
const PTX_CASES: &[(&str, &[&str])] = &[
    // PR 96521: an instruction that is not marked convergent sinks to its use.
    ("LATER(__gpu_shuffle_xor_u32(mask, 1, x, 32))", &["shfl.sync", "bra"]),
    ("LATER(__gpu_ballot(mask, x))", &["vote.sync", "bra"]),
    ("LATER(__gpu_any(mask, x))", &["vote.sync", "bra"]),
    ("LATER(__gpu_match_any_u32(mask, x))", &["match.any", "bra"]),
    ("LATER(__gpu_match_all_u32(mask, x))", &["match.all", "bra"]),
    ("LATER(__gpu_lane_max_u32(mask, x))", &["redux.sync", "bra"]),
    ("LATER(__gpu_sync_threads_count(x))", &[".red.popc", "bra"]),
    // PRs 79768 and 81344: two reads are not one.
    ("*out = __gpu_lane_mask(); LATER(0); if (x) out[1] = __gpu_lane_mask();", &["activemask", "bra", "activemask"]),
    ("*out = __gpu_clock() - __gpu_clock();", &["%clock64", "%clock64"]),
    ("*out = __gpu_steady_clock() - __gpu_steady_clock();", &["%globaltimer", "%globaltimer"]),
    // Issue 58626: a load of shared memory moves above a barrier.
    ("PUBLISH(__gpu_sync_threads())", &["st.shared", "bar.sync", "ld.shared"]),
    ("PUBLISH(__gpu_sync_threads_or(x))", &["st.shared", "bar.red", "ld.shared"]),
    ("PUBLISH(__gpu_sync_lane(mask))", &["st.shared", "bar.warp.sync", "ld.shared"]),
    ("PUBLISH(__gpu_fence_block())", &["st.shared", ".cta", "ld.shared"]),
    // PR 67478: ptxas takes a block without a last jump or exit to run on into the next.
    ("if (x) __gpu_exit(); __gpu_thread_suspend();", &["exit;"]),
];

const PTX_MACROS: &str = "
    #define LATER(CALL) { u64 early = CALL; if (__gpu_thread_id_x() % 2) out[2] = early; }
    #define PUBLISH(BARRIER) SHARED u32 board; if (x) board = x; BARRIER; *out = board;";

fn ptx_keeps_its_order(target: Target, toolchain: Toolchain) -> Result<()> {
    // Issue 131415: the mask and the value of `redux.sync` change places.
    let redux = "*out = __gpu_lane_max_u32(0xffff, x);";
    let mut source = PTX_MACROS.to_owned();
    let bodies = PTX_CASES.iter().map(|&(body, _)| body).chain([redux]);
    for (index, body) in bodies.enumerate() {
        source += &format!(
            "\n__gpu_kernel void case_{index}(u32 x, u32 mask, u64 *out) {{
               (void)mask, (void)out, x ^= __gpu_thread_id_x(); {body}
             }}"
        );
    }
    let module = module_of("tracker", target, toolchain, &source);
    let ptx = fs::read_to_string(module.compiler()?.run()?)?;
    let kernels: Vec<_> = ptx.split(".entry case_").skip(1).collect();
    ensure!(kernels.len() == PTX_CASES.len() + 1, "kernels are missing");
    for (&(body, texts), kernel) in PTX_CASES.iter().zip(&kernels) {
        (texts.iter())
            .try_fold(*kernel, |rest, text| Some(rest.split_once(text)?.1))
            .with_context(|| format!("`{body}` lacks {texts:?}:\n{kernel}"))?;
    }

    let kernel = kernels[PTX_CASES.len()];
    let line = kernel.lines().find(|line| line.contains("redux.sync"));
    let (_, mask) = line
        .and_then(|line| line.rsplit_once(' '))
        .context("no redux.sync")?;
    let is_mask = mask == "65535;" || kernel.contains(&mask.replace(';', ", 65535;"));
    ensure!(is_mask, "the mask is not the last operand:\n{kernel}");
    Ok(())
}
