//! NVPTX without a GPU: everything assembles, and the right instructions were chosen.

use crate::support::{Tests, Tier::*, builds, module_of, starting_with};
use crate::{barriers, functions};
use anyhow::{Result, ensure};
use gpuintrin_c_tests::suite::plan::{self, scratch, sweeps, waves};
use gpuintrin_c_tests::suite::probe::Mask;
use gpuintrin_c_tests::suite::{Module, Toolchain, assembler, comparisons};
use gpuintrin_harness::{Capability::Redux, Failures, NVIDIA_TARGETS, Ptx, Target};
use gpuintrin_model::{Call, Function::*, Op, Parameter, Span, Team, Type, WIDTHS};

pub fn register(tests: &mut Tests) {
    use Toolchain as T;
    let under = |toolchains: &[_]| builds(&NVIDIA_TARGETS, toolchains);
    let (default, others) = (
        &under(&[T::DEFAULT]),
        &under(&[T::CLANG_19, T::CLANG_23, T::AT_O0, T::AT_O3]),
    );
    let samples = [&others[..], &under(&[T::DEFAULT, T::DEFAULT.generic()])].concat();
    tests
        .on(QuickOnSome, &samples)
        .parts(&[plan::SAMPLE], assembles);
    tests
        .on(QuickOnSome, default)
        .parts(&[scratch::SAMPLE], assembles);
    let between = &under(&[T::new(20, "-O2"), T::new(21, "-O2"), T::new(24, "-O2")]);
    tests.on(Long, between).parts(&[plan::SAMPLE], assembles);
    tests
        .on(Long, others)
        .parts(&plan::EVERY_FUNCTION, assembles);
    let mut long = tests.on(Long, default);
    long.parts(&plan::EVERY_FUNCTION, assembles);
    long.parts(&[scratch::RUN_TIME], assembles);
    long.sweep(sweeps::FULL, assembles);
    long.add("thorough", |target, _| {
        let modules = plan::thorough(target)
            .into_iter()
            .chain(plan::of_nvidia_alone(target));
        Failures::among(modules.map(|module| assembles(&module)))
    });
    tests.on(QuickOnSome, default).all(named! {
        wave_functions_use_their_instruction, other_functions_use_their_instruction, tile_folds_neither_vote_nor_branch,
        results_are_guarded_from_ptxas, a_ballot_of_a_comparison_is_one_setp_and_one_vote,
        an_atomic_names_its_state_space
    });
}

/// At the level at which the driver and nvcc run the assembler.
pub fn assembles(module: &Module) -> Result<()> {
    let (path, target) = (module.compiler()?.run()?, module.target);
    let is_debugged = module.toolchain.level == "-G";
    Ptx::assemble(&path, target, if is_debugged { "-O0" } else { "-O3" })?;
    let has_redux = Ptx::read(&path)?.0.contains("redux");
    ensure!(target.has(Redux) || !has_redux, "{module} has redux.sync");
    functions::is_inlined(module, &module.load()?)
}

fn wave_functions_use_their_instruction(target: Target, toolchain: Toolchain) -> Result<()> {
    let (has_redux, mut failures) = (target.has(Redux), Failures::default());
    for module in
        [waves::RUN_TIME_MASKS, waves::DIRECT_MASKS].map(|part| part.module(target, toolchain))
    {
        let program = module.load()?;
        for (name, probe) in &module.probes {
            let (wanted, unwanted) = match probe.steps[0].call.function {
                Fold(Span::Whole, Op::Add, Type::F32 | Type::F64) => ("shfl.sync", "redux"),
                // Small groups under a run-time mask take the tree.
                Fold(Span::Whole, _, ty)
                    if has_redux && ty != Type::F64 && probe.mask == Mask::AllOnes =>
                {
                    ("redux.sync", "shfl")
                }
                Fold(Span::Whole, ..) if has_redux => ("redux.sync", "match"),
                Fold(..) | Shuffle(..) | Broadcast(_) => ("shfl.sync", "redux"),
                MatchAny(Type::U32) => ("match.any.sync.b32", "shfl"),
                MatchAny(_) => ("match.any.sync.b64", "shfl"),
                MatchAll(Type::U32) => ("match.all.sync.b32", "shfl"),
                MatchAll(_) => ("match.all.sync.b64", "shfl"),
                Ballot => ("vote.sync.ballot", "shfl"),
                Any | All => ("vote.sync", "shfl"),
                // With a constant mask these may leave no instruction.
                _ if probe.mask != Mask::Memory => continue,
                // Lanes outside the mask may call these, so they must wait for nobody.
                FirstLaneId | LaneRank => ("popc", ".sync"),
                _ => ("%lane", ".sync"),
            };
            let code = program.instructions(name)?;
            // The kernel's own name is in the instructions that read its parameters.
            let has = |text| {
                code.iter()
                    .any(|line| line.contains(text) && !line.starts_with("ld.param"))
            };
            failures.require(has(wanted), || format!("{name} has no {wanted}"));
            failures.require(!has(unwanted), || format!("{name} has {unwanted}"));
        }
    }
    failures.finish()
}

/// No lane of a tile can have exited, so there is nothing to find out.
fn tile_folds_neither_vote_nor_branch(target: Target, toolchain: Toolchain) -> Result<()> {
    let folds = Call::basic(Team::Tile)
        .into_iter()
        .filter(|call| call.is_fold());
    let all = folds.flat_map(|call| WIDTHS[..7].iter().map(move |width| (call, width)));
    let (mut source, mut names) = (String::new(), Vec::new());
    for (_, (call, width)) in plan::shard(all, 3, plan::shard_index(target)) {
        let (name, ty) = (format!("{}_of_{width}", call.name()), call.record(0)[0]);
        let text = call.in_c(|it| {
            if it == Parameter::Width {
                width.to_string()
            } else {
                "o[t]".into()
            }
        });
        source += &format!(
            "__gpu_kernel void {name}({ty} *o) {{ u32 t = __gpu_thread_id_x(); o[t] = {text}; }}\n"
        );
        names.push(name);
    }
    let (program, mut failures) = (
        module_of("tiles", target, toolchain, &source).load()?,
        Failures::default(),
    );
    for name in names {
        let mut found = program.instructions(&name)?;
        found.retain(|line| {
            ["vote", "bra", "brx", "call"]
                .iter()
                .any(|it| line.contains(it))
        });
        failures.require(found.is_empty(), || format!("{name} has {found:?}"));
    }
    failures.finish()
}

fn other_functions_use_their_instruction(target: Target, toolchain: Toolchain) -> Result<()> {
    let basics = plan::BASICS.module(target, toolchain).load()?;
    let barriers = barriers::module(target, toolchain).load()?;
    // A launch of 2^32 threads is too slow for a test.
    let source = "__gpu_kernel void global_id(u64 *out) { *out = __gpu_global_id(__GPU_X_DIM); }";
    let global_id = module_of("global-id", target, toolchain, source).load()?;
    let mut failures = Failures::default();
    for (ptx, kernel, wanted) in [
        (&basics, "clocks", "%clock64"),
        (&basics, "clocks", "%globaltimer"),
        (&basics, "suspends", "nanosleep"),
        (&basics, "pointers", "isspacep.shared"),
        (&basics, "pointers", "isspacep.local"),
        (&global_id, "global_id", ".wide.u32"),
    ] {
        failures.require(
            ptx.instructions(kernel)?
                .iter()
                .any(|line| line.contains(wanted)),
            || format!("{kernel} has no {wanted}"),
        );
    }
    // The whole line, since the kernel's own name holds the word.
    failures.require(basics.instructions("exits")?.contains(&"exit"), || {
        "exits has no exit".into()
    });

    // Exactly one of these stands between the store and the load.
    for (function, spellings) in [
        ("sync_threads", &["bar.sync", "barrier.sync"][..]),
        ("sync_threads_local", &["bar.sync", "barrier.sync"]),
        ("sync_lane", &["bar.warp.sync"]),
        ("sync_threads_count", &["bar.red.popc", "barrier.red.popc"]),
        ("sync_threads_and", &["bar.red", "barrier.red"]),
        ("sync_threads_or", &["bar.red", "barrier.red"]),
        (
            "fence_block",
            &["fence.sc.cta", "fence.acq_rel.cta", "membar.cta"],
        ),
        (
            "fence_device",
            &["fence.sc.gpu", "fence.acq_rel.gpu", "membar.gl"],
        ),
        (
            "fence_system",
            &["fence.sc.sys", "fence.acq_rel.sys", "membar.sys"],
        ),
    ] {
        let code = barriers.instructions(&format!("{function}_shared"))?;
        let order = starting_with(&code, &["st.shared", "ld.shared", "bar", "fence", "membar"]);
        let right = matches!(order[..], [store, sync, load]
            if store.starts_with("st.") && load.starts_with("ld.") && !starting_with(&[sync], spellings).is_empty());
        failures.require(right, || format!("{function} gives {order:?}"));
    }
    failures.finish()
}

/// At a generic address, a scatter takes half as long again.
fn an_atomic_names_its_state_space(target: Target, toolchain: Toolchain) -> Result<()> {
    let source = "static __gpu_local float own[1] __attribute__((loader_uninitialized));
        #define ADD(at) __gpu_atomic_add_f32(at, 1, __GPU_RELAXED, __GPU_SCOPE_DEVICE)
        __gpu_kernel void in_global(float *at) { ADD(at); }
        __gpu_kernel void in_shared(float *at) { *at = ADD((float *)own); }";
    let ptx = module_of("state-spaces", target, toolchain, source).load()?;
    for space in ["global", "shared"] {
        let mut atomics = ptx.instructions(&format!("in_{space}"))?;
        atomics.retain(|line| line.contains("atom."));
        let wanted = format!("atom.relaxed.gpu.{space}.add.f32");
        ensure!(
            matches!(atomics[..], [only] if only.contains(&wanted)),
            "{atomics:?}"
        );
    }
    Ok(())
}

/// The wrong results show only on a card, so this looks for what prevents them.
fn results_are_guarded_from_ptxas(target: Target, toolchain: Toolchain) -> Result<()> {
    let module = assembler::module(target, toolchain);
    let ptx = module.load()?;
    let mut failures = Failures::default();
    for name in module.kernels() {
        let code = ptx.instructions(name)?;
        let operand = |line: &str, index| {
            let operand = line
                .split([' ', '\t', ','])
                .filter(|it| !it.is_empty())
                .nth(index);
            operand.unwrap_or_default().to_owned()
        };
        let is_store = |line: &&&str| line.contains("st.global") || line.contains("st.shared");
        let stored = Vec::from_iter(code.iter().filter(is_store));
        let is_stored = |line: &&str| {
            stored
                .iter()
                .any(|store| store.ends_with(&operand(line, 1)))
        };
        let floats = code.iter().filter(|line| operand(line, 0).contains(".f"));
        let taking_turns = starting_with(&code, &["redux", "match"]);
        // Before sm_80, a maximum is shuffles.
        let must_have_one =
            name.starts_with("unused") && (target.has(Redux) || name != "unused_max");
        let is_found = !(must_have_one && taking_turns.is_empty());
        failures.require(
            is_found && (name == "upper_half" || taking_turns.iter().all(is_stored)),
            || format!("{name} may drop one of {taking_turns:?}"),
        );
        let [reductions, copies] = ["redux", "sad.u32"].map(|it| starting_with(&code, &[it]).len());
        let is_guarded = copies >= reductions && (reductions > 0) == target.has(Redux);
        failures.require(is_guarded || name != "upper_half", || {
            format!("{name} has a result of redux.sync that may share a pair of registers")
        });
        failures.require(!floats.copied().any(|line| is_stored(&line)), || {
            format!("{name} stores a float's register")
        });
        if name.starts_with("known") {
            let inverted = starting_with(&code, &["not.b"]);
            failures.require(inverted.is_empty(), || format!("{name} has {inverted:?}"));
        }
        failures.require(!code.iter().any(|line| line.contains("lop3")), || {
            format!("{name} has a lop3")
        });
        if ["undefined_after_down", "undefined_after_xor"].contains(&name) {
            let first = starting_with(&code, &["shfl"])[0];
            failures.require(operand(first, 4).starts_with('%'), || {
                format!("{name} has constant bounds in `{first}`")
            });
        }
    }
    failures.finish()
}

fn a_ballot_of_a_comparison_is_one_setp_and_one_vote(
    target: Target,
    toolchain: Toolchain,
) -> Result<()> {
    let ptx = plan::BASICS.module(target, toolchain).load()?;
    let mut failures = Failures::default();
    for name in comparisons::kernel_names() {
        let work = starting_with(
            &ptx.instructions(&name)?,
            &["setp", "selp", "vote", "not.pred", "activemask", "@"],
        );
        let right = matches!(work[..], [setp, vote] if setp.starts_with("setp") && vote.starts_with("vote.sync.ballot"));
        failures.require(right, || format!("{name} has {work:?}"));
    }
    failures.finish()
}
