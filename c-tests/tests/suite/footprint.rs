//! What batches, user-defined operators and block functions take of a kernel: calls, stack and shared memory.

use crate::support::{GFX90A, GFX942, GFX1100, SM_90, Tests, Tier::*, module_of};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::suite::probe::{Flow, Probe, Source, Step};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::{Arg, Failures, Launch, NVIDIA_TARGETS, Target};
use gpuintrin_model::Function::{self, *};
use gpuintrin_model::{Op, Operator::*, Span::*, Team, Type, Variant};

pub fn register(tests: &mut Tests) {
    let targets = [GFX90A, GFX942, GFX1100, SM_90, SM_90, NVIDIA_TARGETS[0]];
    let builds = Vec::from_iter(targets.into_iter().zip(Toolchain::CLANGS.repeat(2)));
    tests.on(QuickOn(&[GFX942, SM_90]), &builds).all(named! {
        constants_leave_no_call_or_stack, shared_memory_is_as_in_the_reference,
        an_assumed_size_folds_sizes_and_ids, a_constant_size_past_the_limit_is_refused
    });
    tests.all(Quick, named![a_run_time_size_past_the_limit_traps]);
}

/// Each call has a constant amount, and an exclusive scan gives its total.
fn probe(team: Team, threads: Option<u32>, calls: &[(Function, u32)]) -> Probe {
    let step = |&(function, n): &_| {
        let mut step = Step::with_n(team.call(function), n);
        if step.call.has_total() {
            step.call.variant = Variant::Total;
        }
        Step {
            width: Source::number(32),
            ..step
        }
    };
    let assumed = threads.map(|threads| [threads, 1, 1]);
    Probe {
        assumed,
        ..Probe::new(calls.iter().map(step), Flow::Loop)
    }
}

fn constants_leave_no_call_or_stack(target: Target, toolchain: Toolchain) -> Result<()> {
    let mut module = Module::new("registers", target, toolchain);
    let calls = [
        (Team::Tile, Batch(Op::Add, Type::F32), 8),
        (Team::Tile, Batch(Op::Max, Type::I64), 3),
        (Team::Tile, With(Whole, Dihedral(64)), 0),
        (Team::Tile, With(Whole, Ranges), 0),
        (Team::Tile, With(Prefix, Best), 0),
        (Team::Tile, With(Prefix, Dihedral(3)), 0),
        (Team::Block, Batch(Op::Add, Type::F32), 7),
        (Team::Block, With(Whole, Best), 0),
        (Team::Block, With(Prefix, Dihedral(32)), 0),
        (Team::Block, Items(Exclusive, Op::Add, Type::U32), 8),
        // It shows that a call and a stack are seen.
        (Team::Tile, With(Whole, OutOfLine), 4),
    ];
    let names =
        calls.map(|(team, function, n)| module.add_kernel(&probe(team, None, &[(function, n)])));
    let (program, mut failures) = (module.load()?, Failures::default());
    for (name, call @ (team, function, _)) in names.iter().zip(calls) {
        let (found, is_control) = (
            program.footprint(name)?,
            matches!(function, With(_, OutOfLine)),
        );
        // AMDGPU's compiler may move a stack into shared memory.
        let fits = is_control || found.shared_bytes <= if team == Team::Tile { 0 } else { 2048 };
        let holds = fits && [found.calls > 0, found.has_stack] == [is_control; 2];
        failures.require(holds, || format!("{call:?} has {found:?}"));
    }
    failures.finish()
}

fn shared_memory_is_as_in_the_reference(target: Target, toolchain: Toolchain) -> Result<()> {
    let (sum, scan) = (
        (Fold(Whole, Op::Add, Type::F32), 0),
        (Fold(Prefix, Op::Add, Type::U32), 0),
    );
    let (wide, vote) = ((Fold(Whole, Op::Min, Type::I64), 0), (Count, 0));
    let others = [
        (Items(Exclusive, Op::Add, Type::F64), 2),
        (Broadcast(Type::U64), 0),
    ];
    let (batch, own) = ((Batch(Op::Add, Type::U64), 2), (With(Whole, Ranges), 0));
    // The calls, the assumed size, and the rows of the reference's table on AMDGPU and on NVIDIA.
    let rows: [(&[_], _, [u32; 2]); 9] = [
        (&[scan, vote, others[0], others[1]], None, [512, 512]),
        (&[vote], None, [512, 0]),
        (&[batch, own], None, [2048, 2048]),
        (&[sum, scan], Some(96), [512, 512]),
        (&[wide], Some(256), [512, 512]),
        (&[sum, scan, batch], Some(256), [512 + 2048, 512 + 2048]),
        (&[own], Some(128), [2048, 512 + 4096]),
        (&[scan], Some(512), [512, 512]),
        (&[sum], Some(1024), [512, 512 + 4096]),
    ];
    // One file, since a kernel must not pay for what another calls.
    let mut module = module_of(
        "shared",
        target,
        toolchain,
        include_str!("../../kernels/known_size.c"),
    );
    let mut limits =
        Vec::from(["tests_its_size", "assumes_its_size"].map(|it| (it.to_owned(), 512)));
    for (calls, threads, bytes) in rows {
        let name = module.add_kernel(&probe(Team::Block, threads, calls));
        limits.push((name, bytes[usize::from(!target.is_amd())]));
    }
    let (program, mut failures) = (module.load()?, Failures::default());
    for (name, limit) in limits {
        let bytes = program.footprint(&name)?.shared_bytes;
        failures.require(bytes <= limit && (bytes == 0) == (limit == 0), || {
            format!("{name} takes {bytes} bytes, and the reference says {limit}")
        });
    }
    failures.finish()
}

fn an_assumed_size_folds_sizes_and_ids(target: Target, toolchain: Toolchain) -> Result<()> {
    let module = module_of(
        "folding",
        target,
        toolchain,
        include_str!("../../kernels/folding.c"),
    );
    let program = module.load()?;
    for (name, reads_size) in [("assumed_sum", false), ("plain_sum", true)] {
        // On AMDGPU the size is among the implicit arguments, which follow the kernel's one pointer.
        let is_read = |it: &&str| {
            it.contains("%ntid")
                || it.starts_with("s_load") && !it.ends_with("0x0") && !it.ends_with("null")
        };
        let code = program.instructions(name)?;
        ensure!(
            code.iter().any(is_read) == reads_size,
            "{name} has {code:#?}"
        );
    }
    let error = module.compiler()?.flag("-DNO_ASSUMPTION").run().err();
    let error = error.context("the sizes fold without an assumed size")?;
    ensure!(format!("{error:#}").contains("did not fold"), "{error:#}");
    Ok(())
}

/// The user-defined operators' functions, each with its limit and a kernel's body that passes it `size`.
fn sized_calls(size: impl Fn(u32) -> String) -> impl Iterator<Item = (String, u32, String)> {
    let spans = |team| [Whole, Prefix].map(|span| (team, span));
    let all = [Team::Tile, Team::Block].into_iter().flat_map(spans);
    all.map(move |(team, span)| {
        let (name, limit) = (team.call(With(span, AnySize)).name(), team.size_limit());
        let width = if team == Team::Tile { ", 2" } else { "" };
        let kernel = format!(
            "__gpu_kernel void {name}(char *value, __attribute__((unused)) u32 size) {{\n  \
               __gpu_{name}(value + 128 * __gpu_thread_id_x(), {}, keep_lower, 0{width});\n}}\n",
            size(limit)
        );
        (name, limit, kernel)
    })
}

fn sized_module(target: Target, toolchain: Toolchain, size: fn(u32) -> String) -> Module {
    let operator =
        "HELPER void keep_lower(void *a, const void *b, void *c) { (void)a, (void)b, (void)c; }";
    let mut module = module_of("sizes", target, toolchain, operator);
    module.add_source(&String::from_iter(
        sized_calls(size).map(|(.., kernel)| kernel),
    ));
    module
}

fn a_constant_size_past_the_limit_is_refused(target: Target, toolchain: Toolchain) -> Result<()> {
    let module = sized_module(target, toolchain, |limit| (limit + 1).to_string());
    let error = format!(
        "{:#}",
        module.compiler()?.run().err().context("it compiles")?
    );
    for limit in [Team::Tile, Team::Block].map(Team::size_limit) {
        let message = format!("error: the value may have at most {limit} bytes");
        ensure!(error.matches(&message).count() == 2, "{error}");
    }
    Ok(())
}

fn a_run_time_size_past_the_limit_traps() -> Result<()> {
    let [amd, nvidia] =
        [GFX942, SM_90].map(|it| sized_module(it, Toolchain::DEFAULT, |_| "size".into()));
    let (program, ptx) = (amd.load()?, nvidia.load()?);
    for (name, limit, _) in sized_calls(|_| String::new()) {
        let run = |size: u32| {
            let arguments = &mut [Arg::input(&[0_u8; 256]), Arg::value(size)];
            program.run(&name, Launch::linear(1, 2), arguments)
        };
        run(limit)?;
        for size in [limit + 1, 256 + limit, u32::MAX] {
            let error = run(size)
                .err()
                .with_context(|| format!("{name} takes {size} bytes"))?;
            ensure!(
                error.to_string().starts_with("trap"),
                "{name} of {size} bytes: {error}"
            );
        }
        ensure!(
            ptx.instructions(&name)?.contains(&"trap"),
            "{name} has no trap on NVPTX"
        );
    }
    Ok(())
}
