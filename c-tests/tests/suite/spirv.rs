//! SPIR-V: every export is valid, and the suite passes on Intel's OpenCL runtime for CPUs.

use crate::names;
use crate::same_as_clang::wave_functions_agree;
use crate::support::{Tests, Tier::*, builds, module_of};
use anyhow::{Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_c_tests::random::{Batch, Setup};
use gpuintrin_c_tests::suite::examples::*;
use gpuintrin_c_tests::suite::plan::{self, blocks, scratch, sweeps};
use gpuintrin_c_tests::suite::{Module, SEED_VARIABLE, Toolchain, setting};
use gpuintrin_harness::toolkit::SPIRV_TOOLS;
use gpuintrin_harness::{Arg, Compile, Device, Failures, Header, Launch, OpenCl, Target, root};
use gpuintrin_model::{Call, Team};
use std::array;
use std::process::Command;

pub const PLAIN: Target = Target::new("spirv64", 16);

const fn intel(lanes: u32) -> Target {
    Target::new("spirv64-intel", lanes)
}

pub fn register(tests: &mut Tests) {
    use Toolchain as T;
    let in_c = [
        (PLAIN, T::DEFAULT),
        (PLAIN, T::CLANG_23),
        (intel(16), T::AT_O0),
    ];
    let test = |target, toolchain| every_export_is_valid(target, toolchain, "c");
    tests.on(Long, &in_c).add("every_export_is_valid", test);
    tests.add(Long, "every_export_is_valid_in_opencl", || {
        every_export_is_valid(PLAIN, T::CLANG_23, "cl")
    });
    let builds_23 = |targets: &[_]| builds(targets, &[T::CLANG_23]);
    let everything = [
        (intel(8), T::DEFAULT),
        (intel(16), T::CLANG_23),
        (intel(32), T::AT_O3),
    ];
    // `PLAIN` has private pointers.
    for (builds, parts) in [
        (everything.into(), &plan::EVERY_FUNCTION[..]),
        (
            builds_23(&[intel(4), PLAIN]),
            &[plan::SAMPLE, plan::FURTHER],
        ),
        (
            builds_23(&[intel(16)]),
            &[scratch::SHAPES, scratch::RUN_TIME],
        ),
        (builds_23(&[intel(64)]), &[plan::SAMPLE]),
    ] {
        tests.on(Long, &builds).parts(parts, Module::passes);
    }
    tests
        .on(Long, &everything)
        .all(named![random_programs_pass]);
    tests
        .on(Long, &everything[..2])
        .all(named![blocks_pass_where_each_row_starts_a_wave]);
    tests
        .on(Long, &builds_23(&[intel(8)]))
        .sweep(sweeps::QUICK, Module::passes);
    for (clang, shards) in [(22, 24), (23, 40)] {
        let builds = &builds(&[8, 16, 32].map(intel), &[T::clangs_own(clang)]);
        let test = move |target, _| wave_functions_agree(target, clang, shards);
        tests
            .on(Long, builds)
            .add("clang_agrees_where_it_is_right", test);
    }
    tests.all(
        Long,
        named! {
            clangs_header_has_its_bugs, clangs_wave_size_shrinks_in_a_short_wave,
            a_masked_count_and_a_part_of_a_word_are_right, the_runtimes_own_bugs_go_with_volatile
        },
    );
    tests.all(Quick, named! {
        calls_become_the_instructions_that_keep_the_contract, clangs_barriers_do_not_order_global_memory
    });
}

fn clangs_header_has_its_bugs() -> Result<()> {
    let bits = |value: f32| value.to_bits().into();
    let of_22 = [
        (SCAN_F32, 0),
        (SUM_OF_ODD_LANES, bits(272.0)),
        (SUM_OF_TWO_GROUPS, 528),
        (MATCH_OF_TWO_GROUPS, 0),
        (INDEX_BEYOND_WIDTH, 9),
    ];
    let of_23 = [
        (SUM_OF_TWO_GROUPS, 136),
        (SUM_OF_NEGATIVE_ZEROS, 0),
        (MINNUM_OF_NANS, bits(f32::INFINITY)),
        (INDEX_BEYOND_WIDTH, 9),
    ];
    clangs_bugs(intel(32), 22, &of_22).passes()?;
    clangs_bugs(intel(32), 23, &of_23).passes()
}

fn clangs_wave_size_shrinks_in_a_short_wave() -> Result<()> {
    let source = "__gpu_kernel void lanes(__gpu_global u32 *out) { *out = __gpu_num_lanes(); }";
    for (toolchain, expected) in [
        (Toolchain::CLANG_23, 16),
        (Toolchain::clangs_own(22), 3),
        (Toolchain::clangs_own(23), 3),
    ] {
        let (program, mut lanes) = (
            module_of("lanes", PLAIN, toolchain, source).load()?,
            [0_u32],
        );
        program.run(
            "lanes",
            Launch::linear(1, 3),
            &mut [Arg::output(&mut lanes)],
        )?;
        assert_eq!(lanes, [expected], "{toolchain}");
    }
    Ok(())
}

/// Two bugs of LLVM's, which a caller would meet in these calls.
fn a_masked_count_and_a_part_of_a_word_are_right() -> Result<()> {
    let source = "HELPER void add(void *a, const void *b, void *c) { (void)c, *(uint8_t *)a += *(uint8_t *)b; }
        __gpu_kernel void both(u64 *words) {
          u64 t = __gpu_thread_id_x(), word = words[t];
          u32 items[5] = {1, 1, 1, 1, 1};
          __gpu_block_scan_items_add_u32(items, (u32)(words[4] & 3) + 1);
          __gpu_tile_scan_with(&word, 1, add, 0, 2);
          words[t] = word;
          words[t + 2] = items[2];
        }";
    for toolchain in [Toolchain::DEFAULT, Toolchain::CLANG_23] {
        let mut words = [0x1101_u64, 0x2202, 0, 0, 0x6A];
        let program = module_of("both", intel(8), toolchain, source).load()?;
        program.run("both", Launch::linear(1, 2), &mut [Arg::output(&mut words)])?;
        assert_eq!(words, [0x1101, 0x2203, 3, 6, 0x6A], "{toolchain}");
    }
    Ok(())
}

/// Once the runtime is fixed, the random programs can have fresh seeds there.
fn the_runtimes_own_bugs_go_with_volatile() -> Result<()> {
    let (source, target) = (
        root().join("c-tests/kernels/intel_runtime.cl"),
        Target::new("spirv64", 8),
    );
    let negated: [u32; 16] = array::from_fn(|t| (-(t as f32)).to_bits());
    let arms = array::from_fn(|t| [2, 1][t % 2]);
    let stored = array::from_fn(|place| (place + [15, 13][place % 2]) as u32 % 16);
    for (kept, is_right) in [("-DKEPT=", false), ("-DKEPT=volatile", true)] {
        let compile = Compile::new(&source, target).header(Header::Clang);
        let program = Device::for_target(target).load(compile.flag(kept).run()?)?;
        for (name, right) in [
            ("negated_across_barrier", negated),
            ("constant_from_each_arm", arms),
            ("store_in_each_arm", stored),
        ] {
            let mut out = [0; 16];
            program.run(name, Launch::linear(1, 16), &mut [Arg::output(&mut out)])?;
            assert_eq!(out == right, is_right, "{name} with {kept} gives {out:x?}");
        }
    }
    Ok(())
}

/// There a block may be partial too.
fn blocks_pass_where_each_row_starts_a_wave(target: Target, toolchain: Toolchain) -> Result<()> {
    let (lanes, index) = (target.wave_size, usize::from(target.wave_size > 8));
    let mut module = Module::new("rows", target, toolchain);
    blocks::add_shard(&mut module, &Call::all(Team::Block), None, 6, index);
    blocks::add_every_kind(&mut module, (index == 0).then_some([7, 11, 3]), index);
    let device = Device::OpenCl(OpenCl {
        lanes,
        by_rows: true,
    });
    module.check(&device, &device.build(&module.compiler()?)?)
}

/// A function for each, that passes its parameters on.
fn every_export_is_valid(target: Target, toolchain: Toolchain, language: &str) -> Result<()> {
    let mut source = String::from(
        "HELPER void join(void *a, const void *b, void *c) { (void)c, *(u32 *)a ^= *(u32 *)b; }\n",
    );
    let functions = names::ours(target)?.functions;
    ensure!(functions.len() > 300, "bindgen missed part of our header");
    for (name, signature) in functions {
        let (parameters, result) = signature[1..].split_once(") -> ").unwrap_or_default();
        let is_private = name.starts_with("__gpu_rs_");
        if is_private
            || LACKING.contains(&name.as_str())
            || language == "cl" && name.ends_with("_with")
        {
            continue;
        }
        let (mut declared, mut passed) = (
            vec!["int unused __attribute__((unused))".into()],
            Vec::new(),
        );
        for (index, ty) in parameters.split_terminator(", ").enumerate() {
            passed.push(match ty {
                "__gpu_combine_t" => "join".into(),
                _ => {
                    declared.push(format!("{} p{index}", in_c(ty)));
                    format!("p{index}")
                }
            });
        }
        let (declared, passed, result) = (declared.join(", "), passed.join(", "), in_c(result));
        source += &format!("{result} call{name}({declared}) {{ return {name}({passed}); }}\n");
    }
    let module = module_of("exports", target, toolchain, &source);
    let flags = (language == "cl").then_some(["-xcl", "-cl-std=CL2.0"]);
    module
        .compiler()?
        .flags(flags.into_iter().flatten())
        .run()
        .map(drop)
}

pub const LACKING: [&str; 3] = ["__gpu_exit", "__gpu_steady_clock", "__gpu_thread_suspend"];

fn in_c(rust: &str) -> String {
    match (rust, rust.strip_prefix("*mut"), rust.strip_prefix("*const")) {
        (_, Some(pointee), _) => format!("{} *", in_c(pointee)),
        (.., Some(pointee)) => format!("const {} *", in_c(pointee)),
        ("()" | "libc::c_void", ..) => "void".into(),
        ("u16", ..) => "uint16_t".into(),
        ("libc::c_int" | "bool", ..) => "int".into(),
        _ => rust.into(),
    }
}

/// The instructions of a kernel that makes this `call` on `x`.
fn instructions(toolchain: Toolchain, call: &str) -> Result<String> {
    let source = format!(
        "__gpu_kernel void one(__gpu_global u32 *words) {{ u32 x = words[slot_1d()]; {call}; words[slot_1d()] = x; }}"
    );
    let module = module_of("one", PLAIN, toolchain, &source)
        .compiler()?
        .run()?;
    process::run(Command::new(SPIRV_TOOLS.installed()?.join("bin/spirv-dis")).arg(module))
}

fn calls_become_the_instructions_that_keep_the_contract() -> Result<()> {
    let mut failures = Failures::default();
    for (call, present, absent) in [
        (
            "x = __gpu_lane_add_u32(ALL_LANES, x)",
            "IAdd %uint %uint_3 Reduce",
            "Shuffle %",
        ),
        (
            "x = __gpu_prefix_scan_max_i32(ALL_LANES, x)",
            "UMax %uint %uint_3 InclusiveScan",
            "Shuffle %",
        ),
        (
            "x = __gpu_tile_minnum_f32(x, 4)",
            "UMin %uint %uint_3 ClusteredReduce",
            "Ballot %",
        ),
        (
            "x = __gpu_tile_add_f32(x, 4)",
            "OpGroupNonUniformShuffle %",
            "Ballot %",
        ),
        (
            "x = __gpu_lane_add_f32(ALL_LANES, x)",
            "OpGroupNonUniformShuffle %",
            "UniformFAdd",
        ),
        (
            "__gpu_sync_threads()",
            "OpControlBarrier %uint_2 %uint_2 %uint_776",
            "OpMemoryBarrier",
        ),
        (
            "__gpu_sync_lane(x)",
            "OpMemoryBarrier %uint_3 %uint_776",
            "OpControlBarrier",
        ),
        (
            "x = __gpu_is_ptr_local(words)",
            "OpGenericCastToPtrExplicit",
            "OpFunctionCall",
        ),
        (
            "__gpu_assume_block_size(64, 1, 1); x = __gpu_block_reduce_add_u32(x)",
            "OpControlBarrier",
            "OpGroupIAdd",
        ),
    ] {
        let code = instructions(Toolchain::DEFAULT, call)?;
        let holds = code.contains(present) && !code.contains(absent);
        failures.require(holds, || {
            format!("`{call}` needs `{present}` and no `{absent}`:\n{code}")
        });
    }
    failures.finish()
}

/// 0x300 would be both kinds of memory.
fn clangs_barriers_do_not_order_global_memory() -> Result<()> {
    for (clang, semantics) in [(22, 0x10), (23, 0x108)] {
        let code = instructions(
            Toolchain::clangs_own(clang),
            "__gpu_sync_threads(); __gpu_sync_lane(x)",
        )?;
        let barriers = Vec::from_iter(
            code.lines()
                .map(str::trim)
                .filter(|it| it.contains("Barrier")),
        );
        assert_eq!(
            barriers,
            [format!(
                "OpControlBarrier %uint_2 %uint_2 %uint_{semantics}"
            )]
        );
    }
    Ok(())
}

fn random_programs_pass(target: Target, toolchain: Toolchain) -> Result<()> {
    // These shrink to `store_in_each_arm` of `intel_runtime.cl`, and then use no result of the library.
    const MEET_THE_RUNTIMES_BUG: [u64; 2] = [1659, 3241];
    let first = u64::from(setting(SEED_VARIABLE)) * 10_000 + 100 * u64::from(target.wave_size);
    let setup = Setup::new(target, toolchain.clang, toolchain.level);
    Failures::among(
        Batch::plan(first..first + 80, &[setup])
            .iter()
            .map(|batch| {
                let mut programs = batch.programs();
                programs.retain(|(seed, _)| !MEET_THE_RUNTIMES_BUG.contains(seed));
                let failures = setup.run(&Device::for_target(target), &programs)?;
                ensure!(failures.is_empty(), "these seeds fail: {failures:?}");
                Ok(())
            }),
    )
}
