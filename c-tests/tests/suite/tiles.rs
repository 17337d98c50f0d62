//! What a tile's reduction or scan costs at a constant width. Every limit is a ceiling.

use crate::nvptx::Ptx;
use crate::support::{Failures, GFX942, GFX1100, load, module_of, starting_with};
use anyhow::{Context, Result};
use gpuintrin_c_tests::api::{Op, Type};
use gpuintrin_c_tests::suite::{Module, Toolchain, plan};
use gpuintrin_c_tests::tile::{TileFunction, WIDTHS};
use gpuintrin_harness::{Arg, Launch, Target};

tests! {
    a_float_sum_is_short_on_gfx942: check_float_sums(GFX942, [(8, 14), (64, 23)]),
    a_float_sum_is_short_on_gfx1100: check_float_sums(GFX1100, [(8, 12), (32, 17)]),
}

on_nvidia_targets! {
    folds_neither_vote_nor_branch: check_straight_folds,
}

fn name((function, width): (TileFunction, u32)) -> String {
    format!("{}_of_{width}", function.name())
}

/// A kernel `o[t] = f(o[t], width)` for each call.
fn module(target: Target, calls: &[(TileFunction, u32)]) -> Module {
    let kernel = |&call @ (function, width): &(TileFunction, u32)| {
        format!(
            "__gpu_kernel void {}({} *o) {{\n  \
               u32 t = __gpu_thread_id_x();\n  o[t] = __gpu_{}(o[t], {width});\n}}\n",
            name(call),
            function.value_type().expect("it takes a value"),
            function.name()
        )
    };
    let source = String::from_iter(calls.iter().map(kernel));
    module_of("tile-cost", target, Toolchain::DEFAULT, &source)
}

/// Each of `limits` is a width, and the instructions that a full wave may execute.
fn check_float_sums(target: Target, limits: [(u32, u64); 2]) -> Result<()> {
    let calls = limits.map(|(width, _)| (TileFunction::Reduce(Op::Add, Type::F32), width));
    let program = load(&module(target, &calls))?;
    let mut failures = Failures::default();
    for (name, (_, limit)) in calls.map(name).into_iter().zip(limits) {
        let mut values = vec![1.0_f32; target.wave_size as usize];
        let launch = Launch::linear(1, target.wave_size);
        let counts = program
            .run(&name, launch, &mut [Arg::output(&mut values)])?
            .context("the interpreter counts")?;
        let (instructions, lds) = (counts.instructions, counts.lds);
        failures.require(instructions <= limit && lds == 0, || {
            format!("{name}: {instructions} instructions against {limit}, {lds} of them LDS")
        });
    }
    failures.finish()
}

/// No lane of a tile can have exited, so there is nothing to find out.
fn check_straight_folds(target: Target) -> Result<()> {
    let mut folds = TileFunction::all();
    folds.retain(|function| function.as_fold().is_some());
    let all = folds
        .into_iter()
        .flat_map(|function| WIDTHS[..7].iter().map(move |&width| (function, width)));
    let calls = Vec::from_iter(plan::share(all, 3, plan::turn(target)).map(|(_, call)| call));
    let ptx = Ptx::of(&module(target, &calls))?;
    let mut failures = Failures::default();
    for name in calls.into_iter().map(name) {
        let code = ptx.kernel(&name)?;
        let unguarded = code.iter().map(|line| match line.starts_with('@') {
            true => line.split_whitespace().nth(1).unwrap_or_default(),
            false => line,
        });
        let found = starting_with(&Vec::from_iter(unguarded), &["vote", "bra", "brx", "call"]);
        failures.require(found.is_empty(), || format!("{name} has {found:?}"));
    }
    failures.finish()
}
