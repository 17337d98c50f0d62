//! NVPTX without a GPU: everything assembles, and the right instructions were chosen.

use crate::barriers;
use crate::support::{Failures, module_of, starting_with};
use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::api::{Function, Op, Span, Type};
use gpuintrin_c_tests::suite::plan::{self, Part};
use gpuintrin_c_tests::suite::probe::MaskSource;
use gpuintrin_c_tests::suite::{Module, Toolchain, assembler, comparisons, may_make_calls};
use gpuintrin_harness::{Capability::Redux, Target, check_ptx};
use std::collections::BTreeMap;
use std::fs;

on_nvidia_targets! {
    everything_assembles: |target| assembles(of_suite(target, |clang| clang != 23)),
    the_sample_of_clang_23_assembles: |target| assembles(of_suite(target, |clang| clang == 23)),
    #[ignore = "make test-full runs it"]
    everything_assembles_under_clang_19: |target| assembles(plan::every_function(target, plan::CLANG_19)),
    #[ignore = "make test-full runs it"]
    everything_assembles_under_clang_23: |target| assembles(plan::every_function(target, plan::CLANG_23)),
    #[ignore = "make test-full runs it"]
    everything_assembles_at_o0: |target| assembles(plan::every_function(target, plan::AT_O0)),
    #[ignore = "make test-full runs it"]
    everything_assembles_at_o3: |target| assembles(plan::every_function(target, plan::AT_O3)),
    #[ignore = "make test-full runs it"]
    samples_assemble_under_clang_20_and_21: |target| assembles(Vec::from([20, 21].map(|clang| plan::sample(target, Toolchain::new(clang, "-O2"))))),
    results_are_guarded_from_the_assembler: check_guards,
    wave_functions_use_their_instruction: check_wave_functions,
    the_rest_use_their_instruction: check_the_rest,
    a_comparison_into_a_ballot_is_one_setp_and_one_vote: check_comparisons,
}

#[test]
#[ignore = "make test-full runs it"]
fn the_thorough_modules_assemble() -> Result<()> {
    assembles(plan::thorough(Target::new("sm_90", 32)))
}

pub struct Ptx(String);

impl Ptx {
    pub fn of(module: &Module) -> Result<Self> {
        Ok(Self(fs::read_to_string(module.compile()?)?))
    }

    /// The kernel's declarations and instructions, a line each.
    pub fn kernel(&self, name: &str) -> Result<Vec<&str>> {
        let (_, rest) = self
            .0
            .split_once(&format!(".entry {name}("))
            .with_context(|| format!("no kernel {name}"))?;
        let (body, _) = rest
            .split_once("// -- End function")
            .context("the kernel has no end")?;
        Ok(body
            .lines()
            .flat_map(|line| line.split(';'))
            .map(|line| line.trim_matches([' ', '\t', '{', '}']))
            .collect())
    }

    /// The size of the shared variables that the kernel names.
    pub fn shared_bytes(&self, name: &str) -> Result<u32> {
        let code = self.kernel(name)?;
        let words = Vec::from_iter(
            code.iter()
                .flat_map(|line| line.split([' ', '\t', ',', '[', ']', '+'])),
        );
        let mut variables = BTreeMap::new();
        for line in self
            .0
            .lines()
            .filter(|line| line.contains(".shared .align"))
        {
            let array = line
                .split_once(" .b8 ")
                .and_then(|(_, it)| it.split_once('['));
            let (variable, size) = array.with_context(|| format!("no array of bytes: {line}"))?;
            variables.insert(variable, size.trim_end_matches([']', ';']).parse::<u32>()?);
        }
        variables.retain(|variable, _| words.contains(variable));
        Ok(variables.values().sum())
    }
}

fn of_suite(target: Target, wanted: fn(u32) -> bool) -> Vec<Module> {
    let mut modules = plan::everything(target);
    modules.retain(|module| wanted(module.toolchain.clang));
    modules
}

fn assembles(modules: Vec<Module>) -> Result<()> {
    for module @ Module { target, .. } in &modules {
        check_ptx(&module.compile()?, *target, "-O0")?;
        let ptx = Ptx::of(module)?;
        ensure!(
            target.has(Redux) || !ptx.0.contains("redux"),
            "{module} has redux.sync"
        );
        for kernel in module.kernels().filter(|_| module.toolchain.level != "-O0") {
            let calls = starting_with(&ptx.kernel(kernel)?, &["call"]).len();
            ensure!(
                may_make_calls(kernel, calls),
                "{kernel} in {module} makes {calls} calls"
            );
        }
    }
    Ok(())
}

fn check_wave_functions(target: Target) -> Result<()> {
    let has_redux = target.has(Redux);
    let mut failures = Failures::default();
    for part in [Part::RUN_TIME_MASKS, Part::DIRECT_MASKS] {
        let ptx = Ptx::of(&part.module(target))?;
        ensure!(
            !ptx.0.contains(".shared"),
            "wave functions take shared memory"
        );
        for probe in (part.probes)(target) {
            let name = probe.kernel_name();
            let code = ptx.kernel(&name)?;
            let (wanted, unwanted) = match probe.export.function {
                Function::Fold(Span::Whole, Op::Add, Type::F32 | Type::F64) => {
                    ("shfl.sync", "redux")
                }
                // Small groups under a run-time mask take the tree.
                Function::Fold(Span::Whole, _, ty)
                    if has_redux && ty != Type::F64 && probe.mask == MaskSource::AllOnes =>
                {
                    ("redux.sync", "shfl")
                }
                Function::Fold(Span::Whole, _, _) if has_redux => ("redux.sync", "match"),
                Function::Fold(..) | Function::Shuffle(..) | Function::ReadFirst(_) => {
                    ("shfl.sync", "redux")
                }
                Function::MatchAny(Type::U32) => ("match.any.sync.b32", "shfl"),
                Function::MatchAny(_) => ("match.any.sync.b64", "shfl"),
                Function::MatchAll(Type::U32) => ("match.all.sync.b32", "shfl"),
                Function::MatchAll(_) => ("match.all.sync.b64", "shfl"),
                Function::Ballot => ("vote.sync.ballot", "shfl"),
                Function::Any | Function::All => ("vote.sync", "shfl"),
                // Lanes outside the mask may call these, so they must wait for nobody.
                Function::FirstLaneId
                | Function::IsFirstInLane
                | Function::LaneRank
                | Function::LaneIn => ("ret", "vote"),
            };
            let has = |prefix| !starting_with(&code, &[prefix]).is_empty();
            failures.require(has(wanted), || format!("{name} has no {wanted}"));
            failures.require(!has(unwanted), || format!("{name} has {unwanted}"));
        }
    }
    failures.finish()
}

fn check_the_rest(target: Target) -> Result<()> {
    let basics = Ptx::of(&plan::basics(target))?;
    let barriers = Ptx::of(&barriers::module(target, Toolchain::DEFAULT))?;
    // A launch of 2^32 threads is too slow for a test.
    let source = "__gpu_kernel void global_id(u64 *out) { *out = __gpu_global_id(__GPU_X_DIM); }";
    let global_id = Ptx::of(&module_of("global-id", target, Toolchain::DEFAULT, source))?;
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
            ptx.kernel(kernel)?.iter().any(|line| line.contains(wanted)),
            || format!("{kernel} has no {wanted}"),
        );
    }
    // The whole line, since the kernel's own name holds the word.
    failures.require(basics.kernel("exits")?.contains(&"exit"), || {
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
        let code = barriers.kernel(&format!("{function}_shared"))?;
        let order = starting_with(&code, &["st.shared", "ld.shared", "bar", "fence", "membar"]);
        let right = matches!(order[..], [store, sync, load]
            if store.starts_with("st.") && load.starts_with("ld.") && !starting_with(&[sync], spellings).is_empty());
        failures.require(right, || format!("{function} gives {order:?}"));
    }
    failures.finish()
}

/// The wrong results show only on a card, so this looks for what prevents them.
fn check_guards(target: Target) -> Result<()> {
    let module = assembler::module(target, Toolchain::DEFAULT);
    let ptx = Ptx::of(&module)?;
    let mut failures = Failures::default();
    for name in module.kernels() {
        let code = ptx.kernel(name)?;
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
        failures.require(taking_turns.iter().all(is_stored), || {
            format!("{name} may drop one of {taking_turns:?}")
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
        if ["junk_after_down", "junk_after_xor"].contains(&name) {
            let first = starting_with(&code, &["shfl"])[0];
            failures.require(operand(first, 4).starts_with('%'), || {
                format!("{name} has constant bounds in `{first}`")
            });
        }
    }
    failures.note(check_ptx(&module.compile()?, target, "-O3"));
    failures.finish()
}

fn check_comparisons(target: Target) -> Result<()> {
    let ptx = Ptx::of(&plan::basics(target))?;
    let mut failures = Failures::default();
    for name in comparisons::kernel_names() {
        let work = starting_with(
            &ptx.kernel(&name)?,
            &["setp", "selp", "vote", "not.pred", "activemask", "@"],
        );
        let right = matches!(work[..], [setp, vote] if setp.starts_with("setp") && vote.starts_with("vote.sync.ballot"));
        failures.require(right, || format!("{name} has {work:?}"));
    }
    failures.finish()
}
