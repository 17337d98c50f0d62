//! What batches, user-defined operators and block functions take of a kernel: calls, stack and shared memory.

use crate::nvptx::Ptx;
use crate::support::{Failures, GFX90A, GFX942, GFX1100, load, module_of, starting_with};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::api::{BlockFunction, Op, Span, Type};
use gpuintrin_c_tests::collective::{Collective, Operator, Team, Total};
use gpuintrin_c_tests::suite::block::Sequence;
use gpuintrin_c_tests::suite::plan::{CLANG_19, CLANG_23};
use gpuintrin_c_tests::suite::step::{Source, Step};
use gpuintrin_c_tests::suite::{Module, Toolchain};
use gpuintrin_harness::{Arg, Launch, Target};

const SM_70: Target = Target::new("sm_70", 32);
const SM_90: Target = Target::new("sm_90", 32);
const CLANG_22: Toolchain = Toolchain::DEFAULT;

/// Repeats tests of a target and a toolchain for each vendor and clang.
macro_rules! on_each_build {
    ($($name:ident: $test:expr),* $(,)?) => {
        $(mod $name {
            use super::*;
            tests! {
                gfx90a_clang_19: $test(GFX90A, CLANG_19),
                gfx942_clang_22: $test(GFX942, CLANG_22),
                gfx1100_clang_23: $test(GFX1100, CLANG_23),
                sm_90_clang_19: $test(SM_90, CLANG_19),
                sm_90_clang_22: $test(SM_90, CLANG_22),
                sm_70_clang_23: $test(SM_70, CLANG_23),
            }
        })*
    };
}

on_each_build! {
    constants_leave_no_call_or_stack: check_registers,
    shared_memory_is_as_in_the_reference: check_shared_memory,
    a_promise_folds_sizes_and_ids: check_folding,
    a_constant_size_past_the_limit_is_refused: check_refusal,
}

#[derive(Debug)]
struct Footprint {
    calls: usize,
    has_stack: bool,
    shared_bytes: u32,
}

fn footprint(module: &Module, name: &str) -> Result<Footprint> {
    if module.target.is_amd() {
        let program = load(module)?;
        let kernel = program.kernel(name)?;
        return Ok(Footprint {
            calls: starting_with(&kernel.assembly(), &["s_swappc", "s_call"]).len(),
            has_stack: kernel.scratch_bytes() > 0,
            shared_bytes: kernel.lds_bytes(),
        });
    }
    let ptx = Ptx::of(module)?;
    let code = ptx.kernel(name)?;
    Ok(Footprint {
        calls: starting_with(&code, &["call"]).len(),
        has_stack: !starting_with(&code, &[".local"]).is_empty(),
        shared_bytes: ptx.shared_bytes(name)?,
    })
}

/// Adds a kernel of these calls, each with a constant amount, and gives its name.
fn add_kernel(
    module: &mut Module,
    name: String,
    threads: Option<u32>,
    calls: &[(Collective, u32)],
) -> String {
    let step = |&(function, amount): &_| Step::new(function, Source::Constant(amount));
    let sequence = Sequence {
        name,
        steps: calls.iter().map(step).collect(),
        assumed: threads.map(|threads| [threads, 1, 1]),
        ..Sequence::default()
    };
    sequence.add_kernel(module);
    sequence.name
}

fn check_registers(target: Target, toolchain: Toolchain) -> Result<()> {
    use {Collective::*, Operator::*, Span::*};
    let mut module = Module::new("registers", target, toolchain);
    let calls = [
        (Batch(Team::Tile, Op::Add, Type::F32), 8),
        (Batch(Team::Tile, Op::Max, Type::I64), 3),
        (With(Team::Tile, Whole, Dihedral(64)), 0),
        (With(Team::Tile, Whole, Runs), 0),
        (With(Team::Tile, Prefix, Best), 0),
        (With(Team::Tile, Prefix, Dihedral(3)), 0),
        (Batch(Team::Block, Op::Add, Type::F32), 7),
        (With(Team::Block, Whole, Best), 0),
        (With(Team::Block, Prefix, Dihedral(32)), 0),
        (ExclusiveItems(Type::U32, Total::Given), 8),
        // It shows that a call and a stack are seen.
        (With(Team::Tile, Whole, OutOfLine), 4),
    ];
    let mut names = Vec::new();
    for (number, call) in calls.into_iter().enumerate() {
        names.push(add_kernel(
            &mut module,
            format!("call_{number}"),
            None,
            &[call],
        ));
    }
    let mut failures = Failures::default();
    for (name, call) in names.iter().zip(calls) {
        let found = footprint(&module, name)?;
        let is_control = matches!(call.0, With(.., OutOfLine));
        // AMDGPU's compiler may move a stack into shared memory.
        let room = if call.0.team() == Team::Tile { 0 } else { 2048 };
        let fits = is_control || found.shared_bytes <= room;
        failures.require(
            [found.calls > 0, found.has_stack] == [is_control; 2] && fits,
            || format!("{call:?} has {found:?}"),
        );
    }
    failures.finish()
}

fn check_shared_memory(target: Target, toolchain: Toolchain) -> Result<()> {
    use {BlockFunction::*, Collective::*};
    let (sum, scan) = (
        (Block(Reduce(Op::Add, Type::F32)), 0),
        (Block(ScanAdd(Type::U32)), 0),
    );
    let (wide, vote) = ((Block(Reduce(Op::Min, Type::I64)), 0), (Block(Count), 0));
    let others = [
        (ExclusiveItems(Type::F64, Total::Given), 2),
        (Broadcast(Type::U64), 0),
    ];
    let batch = (Batch(Team::Block, Op::Add, Type::U64), 2);
    let own = (With(Team::Block, Span::Whole, Operator::Runs), 0);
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
    for (number, (calls, threads, bytes)) in rows.into_iter().enumerate() {
        let name = add_kernel(&mut module, format!("row_{number}"), threads, calls);
        limits.push((name, bytes[usize::from(!target.is_amd())]));
    }
    let mut failures = Failures::default();
    for (name, limit) in limits {
        let bytes = footprint(&module, &name)?.shared_bytes;
        failures.require(bytes <= limit && (bytes == 0) == (limit == 0), || {
            format!("{name} takes {bytes} bytes, and the reference says {limit}")
        });
    }
    failures.finish()
}

fn check_folding(target: Target, toolchain: Toolchain) -> Result<()> {
    let module = module_of(
        "folding",
        target,
        toolchain,
        include_str!("../../kernels/folding.c"),
    );
    if target.is_amd() {
        let program = load(&module)?;
        let length = |name| Ok::<_, anyhow::Error>(program.kernel(name)?.assembly().len());
        let (with, without) = (length("promised_sum")?, length("plain_sum")?);
        ensure!(
            2 * with < without,
            "{with} instructions, and {without} without an assumed size"
        );
    } else {
        let ptx = Ptx::of(&module)?;
        for (name, reads_size) in [("promised_sum", false), ("plain_sum", true)] {
            let reads = ptx.kernel(name)?.iter().any(|line| line.contains("%ntid"));
            ensure!(
                reads == reads_size,
                "whether {name} reads the size: {reads}"
            );
        }
    }
    let error = module.compiler()?.flag("-DNO_PROMISE").run().err();
    let error = error.context("the sizes fold without an assumed size")?;
    ensure!(format!("{error:#}").contains("did not fold"), "{error:#}");
    Ok(())
}

/// The user-defined operators' functions, each with its limit and a kernel's body that passes it `size`.
fn sized_calls(size: impl Fn(u32) -> String) -> impl Iterator<Item = (String, u32, String)> {
    let spans = |team| [Span::Whole, Span::Prefix].map(|span| (team, span));
    let all = [Team::Tile, Team::Block].into_iter().flat_map(spans);
    all.map(move |(team, span)| {
        let (name, limit) = (
            Collective::With(team, span, Operator::AnySize).name(),
            team.limit(),
        );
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

fn check_refusal(target: Target, toolchain: Toolchain) -> Result<()> {
    let module = sized_module(target, toolchain, |limit| (limit + 1).to_string());
    let error = format!("{:#}", module.compile().err().context("it compiles")?);
    for limit in [Team::Tile, Team::Block].map(Team::limit) {
        let message = format!("error: the value may have at most {limit} bytes");
        ensure!(error.matches(&message).count() == 2, "{error}");
    }
    Ok(())
}

#[test]
fn a_run_time_size_past_the_limit_traps() -> Result<()> {
    let [amd, nvidia] = [GFX942, SM_90].map(|it| sized_module(it, CLANG_22, |_| "size".into()));
    let (program, ptx) = (load(&amd)?, Ptx::of(&nvidia)?);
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
            ptx.kernel(&name)?.contains(&"trap"),
            "{name} has no trap on NVPTX"
        );
    }
    Ok(())
}
