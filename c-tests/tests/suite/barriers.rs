//! Barriers and fences in AMDGPU assembly, since the interpreter has no caches and no races.

use crate::support::{
    GFX90A, GFX1100, Tests, Tier::*, amd, builds, ir_functions, llvm_ir, module_of, starting_with,
};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::{Capability::SplitBlock, Target};

pub fn register(tests: &mut Tests) {
    tests
        .on(QuickOnSome, &amd(&[Toolchain::DEFAULT]))
        .all(named! {
            a_barrier_waits_for_stores_first, a_barrier_flushes_nothing_beyond_the_block,
            the_local_barrier_orders_only_shared_memory, each_fence_has_its_scope
        });
    let later_clangs = &builds(&[GFX1100], &Toolchain::CLANGS[1..]);
    tests.on(QuickOn(&[GFX1100]), later_clangs).all(named! {
        only_clangs_sync_threads_lacks_a_release, only_clangs_sync_lane_lacks_fences
    });
}

const FULL_BARRIERS: [&str; 4] = [
    "sync_threads",
    "sync_threads_count",
    "sync_threads_and",
    "sync_threads_or",
];
const SHARED_STORE: &[&str] = &["ds_write", "ds_store"];
const GLOBAL_STORE: &[&str] = &["global_store"];
const CACHE_CONTROL: &[&str] = &[
    "buffer_wb",
    "buffer_inv",
    "buffer_gl",
    "global_wb",
    "global_inv",
];

pub fn module(target: Target, toolchain: Toolchain) -> Module {
    let switch = if toolchain.is_ours() {
        "#define EXTENSIONS\n"
    } else {
        ""
    };
    module_of(
        "barriers",
        target,
        toolchain,
        &[switch, include_str!("../../kernels/barriers.c")].concat(),
    )
}

/// The instructions from the first store to the first barrier, and those after the last barrier.
fn around_barrier<'a>(
    assembly: &[&'a str],
    store: &[&str],
) -> Result<(Vec<&'a str>, Vec<&'a str>)> {
    let is_barrier = |line: &&str| line.starts_with("s_barrier");
    let store = assembly
        .iter()
        .position(|line| store.iter().any(|store| line.starts_with(store)));
    let places = store
        .zip(assembly.iter().position(is_barrier))
        .zip(assembly.iter().rposition(is_barrier));
    let ((store, first), last) = places
        .filter(|((store, first), _)| store < first)
        .with_context(|| format!("no store before a barrier in {assembly:#?}"))?;
    Ok((assembly[store..first].to_vec(), assembly[last..].to_vec()))
}

fn waits_for_shared(code: &[&str]) -> bool {
    starting_with(code, &["s_wait"])
        .iter()
        .any(|wait| wait.contains("lgkmcnt(0)") || wait.ends_with("dscnt 0x0"))
}

fn waits_for_global_stores(target: Target, code: &[&str]) -> bool {
    let counter = match target.has(SplitBlock) {
        true => "vscnt null, 0x0",
        false => "vmcnt(0)",
    };
    let waits = |wait: &&str| {
        wait.contains(counter) || wait.starts_with("s_wait_storecnt") && wait.ends_with(" 0x0")
    };
    starting_with(code, &["s_wait"]).iter().any(waits)
}

fn a_barrier_waits_for_stores_first(target: Target, toolchain: Toolchain) -> Result<()> {
    let program = module(target, toolchain).load()?;
    for barrier in FULL_BARRIERS {
        let (before, after) = around_barrier(
            &program.instructions(&format!("{barrier}_shared"))?,
            SHARED_STORE,
        )?;
        ensure!(
            waits_for_shared(&before),
            "{barrier} does not wait for a shared store: {before:#?}"
        );
        ensure!(
            !starting_with(&after, &["ds_read", "ds_load"]).is_empty(),
            "{barrier}: no load in {after:#?}"
        );

        let assembly = program.instructions(&format!("{barrier}_global"))?;
        let (before, _) = around_barrier(&assembly, GLOBAL_STORE)?;
        // Where a block has one cache, that keeps its global accesses in order.
        if target.has(SplitBlock) {
            ensure!(
                waits_for_global_stores(target, &before),
                "{barrier} does not wait for a global store: {before:#?}"
            );
            let order = starting_with(
                &assembly,
                &["s_barrier", "buffer_gl0_inv", "global_inv", "global_load"],
            );
            let invalidated = order
                .iter()
                .skip_while(|line| !line.starts_with("s_barrier"))
                .take_while(|line| !line.contains("load"));
            ensure!(
                invalidated.filter(|line| line.contains("inv")).count() > 0,
                "{barrier} may load stale data: {order:#?}"
            );
        }
    }
    Ok(())
}

fn a_barrier_flushes_nothing_beyond_the_block(target: Target, toolchain: Toolchain) -> Result<()> {
    let program = module(target, toolchain).load()?;
    for name in FULL_BARRIERS.into_iter().chain(["fence_block"]) {
        for memory in ["shared", "global"] {
            let control = program.instructions_like(&format!("{name}_{memory}"), CACHE_CONTROL)?;
            let within_block =
                |line: &&str| ["buffer_gl0_inv", "global_inv scope:SCOPE_SE"].contains(line);
            ensure!(control.iter().all(within_block), "{name} has {control:?}");
        }
    }
    let assembly = program.instructions("sync_lane_global")?;
    let work = [
        starting_with(&assembly, CACHE_CONTROL),
        starting_with(&assembly, &["s_barrier"]),
    ]
    .concat();
    ensure!(work.is_empty(), "sync_lane has {work:?}");
    Ok(())
}

fn the_local_barrier_orders_only_shared_memory(target: Target, toolchain: Toolchain) -> Result<()> {
    let program = module(target, toolchain).load()?;
    let (before, _) = around_barrier(
        &program.instructions("sync_threads_local_shared")?,
        SHARED_STORE,
    )?;
    ensure!(
        waits_for_shared(&before),
        "it does not wait for a shared store: {before:#?}"
    );

    let assembly = program.instructions("sync_threads_local_global")?;
    let (before, _) = around_barrier(&assembly, GLOBAL_STORE)?;
    // For gfx900 the back end waits for everything before any barrier.
    ensure!(
        target.gpu == "gfx900" || !waits_for_global_stores(target, &before),
        "it waits: {before:#?}"
    );
    ensure!(
        starting_with(&assembly, CACHE_CONTROL).is_empty(),
        "it touches a cache: {assembly:#?}"
    );
    Ok(())
}

/// Each gives the waits and cache operations of the compiler's own fence of that scope.
fn each_fence_has_its_scope(target: Target, toolchain: Toolchain) -> Result<()> {
    let program = module(target, toolchain).load()?;
    let ordering = |kernel: String| -> Result<Vec<&str>> {
        let prefixes = [CACHE_CONTROL, &["s_wait", "global_", "ds_"]].concat();
        program.instructions_like(&kernel, &prefixes)
    };
    for scope in ["block", "device", "system"] {
        for memory in ["shared", "global"] {
            let (ours, builtin) = (
                ordering(format!("fence_{scope}_{memory}"))?,
                ordering(format!("builtin_{scope}_{memory}"))?,
            );
            ensure!(
                ours == builtin,
                "fence_{scope} gives {ours:#?}, not {builtin:#?}"
            );
        }
    }
    ensure!(
        ordering("fence_block_global".into())? != ordering("fence_device_global".into())?,
        "scopes do not show"
    );
    Ok(())
}

/// The fences and barriers of a kernel, in order.
fn fences_in_ir(toolchain: Toolchain, kernel: &str) -> Result<Vec<String>> {
    let ir = llvm_ir(&module(GFX1100, toolchain), &[])?;
    let step = |line: &str| match line.trim().split_once("@llvm.amdgcn.") {
        Some((_, call)) => call
            .split_once("barrier(")
            .map(|(scope, _)| format!("{scope}barrier")),
        None => Some(
            line.trim()
                .strip_prefix("fence ")?
                .replace("syncscope", "")
                .replace(['(', '"', ')'], ""),
        ),
    };
    Ok(ir_functions(&ir)[kernel].lines().filter_map(step).collect())
}

fn only_clangs_sync_threads_lacks_a_release(_: Target, toolchain: Toolchain) -> Result<()> {
    let ours = fences_in_ir(toolchain, "sync_threads_shared")?;
    assert_eq!(
        ours,
        ["workgroup release", "s.barrier", "workgroup acquire"]
    );
    for target in [GFX90A, GFX1100, Target::new("gfx1201", 32)] {
        let program = module(target, Toolchain::clangs_own(toolchain.clang)).load()?;
        let (before, after) =
            around_barrier(&program.instructions("sync_threads_shared")?, SHARED_STORE)?;
        ensure!(
            !waits_for_shared(&before) && waits_for_shared(&after),
            "on {target} clang waits in time"
        );
    }
    Ok(())
}

/// Fences at wave scope give no instruction, so only the IR shows them.
fn only_clangs_sync_lane_lacks_fences(_: Target, toolchain: Toolchain) -> Result<()> {
    let ours = fences_in_ir(toolchain, "sync_lane_shared")?;
    assert_eq!(
        ours,
        ["wavefront release", "wave.barrier", "wavefront acquire"]
    );
    assert_eq!(
        fences_in_ir(Toolchain::clangs_own(toolchain.clang), "sync_lane_shared")?,
        ["wave.barrier"]
    );
    Ok(())
}
