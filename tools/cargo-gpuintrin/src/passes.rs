//! The table of passes that turn rustc's LLVM IR into device code.
//!
//! The passes edit text, and each LLVM release prints a little differently. A pass that overlooked a line
//! would silently give wrong code, so a postcondition fails the build instead.

use std::collections::HashMap;
use std::ptr;

use anyhow::{Result, bail};
use gpuintrin_targets::{Target, Vendor};

use self::Postcondition::{Holds, NoLine, NoneFound, OnlySpeed};
use self::Stage::*;
use crate::device_code::check_supported;
use crate::ir::stack::{self, Calls, Frames};
use crate::ir::{
    self, arguments, arithmetic, atomics, builtins, carries, convergence, endless, entry, halves,
    marked, names, panics, plain_accesses, recompute, shared_memory, unroll,
};
use crate::pipeline::{INLINE_SIMPLIFIED, optimise};
use crate::ptx;
use crate::toolchain::Llvm;

/// When a pass runs. The stages follow each other in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Stage {
    /// Makes rustc's output safe to optimise for any GPU of the family. The C library takes only this stage.
    Linked,
    /// Expresses what Rust cannot, before the optimiser runs.
    Source,
    /// Optimises, and then replaces or rejects what the back end would miscompile.
    Optimise,
    /// Runs only if a kernel recurses or calls through a pointer, and again until the frames stop growing.
    Stack,
    /// Directly precedes each run of `llc`.
    Llc,
    /// Edits the PTX that `llc` has written.
    Ptx,
}

/// Within a stage, the passes run in the order of their rows.
#[rustfmt::skip]
pub(crate) const PASSES: &[Pass<Stage, Job>] = &[
    Pass::new("mark-convergent", Linked, always, |ir, _| Ok(convergence::mark(ir)), NoLine(convergence::is_unmarked)),
    Pass::new("leave-gpu-open", Linked, always, |ir, _| Ok(ir::leave_gpu_open(ir)), NoLine(ir::names_the_gpu)),
    Pass::new("place-shared-memory", Linked, always, |ir, job| Ok(shared_memory::place(ir, job.vendor())), NoLine(shared_memory::is_unplaced)),

    Pass::new("drop-raw-prefixes", Source, always, |ir, _| names::drop_raw_prefixes(ir), NoLine(names::has_raw_prefix)),
    Pass::new("apply-bounds", Source, always, |ir, job| Ok(entry::apply_bounds(ir, job.target)), NoLine(entry::is_description)),
    Pass::new("pass-structs-by-value", Source, amd, |ir, _| Ok(arguments::pass_structs_by_value(ir)), NoLine(arguments::takes_pointer_to_copy)),
    Pass::new("keep-only-source-lines", Source, nvidia, |ir, _| Ok(ir::keep_only_source_lines(ir)), NoLine(ir::has_full_debug_info)),
    Pass::new("inline-panics", Source, always, |ir, _| Ok(panics::inline(ir)), NoLine(panics::prevents_inlining)),
    Pass::new("make-shared-arrays", Source, always, |ir, _| Ok(shared_memory::make_arrays(ir)), NoLine(shared_memory::asks_for_an_array)),
    Pass::new("initialise-shared-memory", Source, always, |ir, _| Ok(shared_memory::initialise(ir)), NoLine(shared_memory::is_uninitialised)),
    Pass::new("call-builtins", Source, always, |ir, _| Ok(builtins::call(ir)), NoLine(builtins::has_builtin)),
    Pass::new("convert-halves", Source, always, |ir, _| Ok(halves::convert_in_hardware(ir)), NoneFound(|ir, _| halves::software_conversion(ir))),
    Pass::new("hint-unrolling", Source, always, |ir, _| unroll::hint(ir), NoneFound(|ir, _| unroll::latch_without_hint(ir))),
    Pass::new("define-marked-calls", Source, always, |ir, job| Ok(marked::define(ir, job.vendor())), NoneFound(|ir, job| marked::undefined(ir, job.vendor()))),

    Pass::new("optimise", Optimise, always, optimise_fully, Holds(|ir, job| check_supported(ir, job.vendor()))),
    Pass::new("guard-the-stack", Optimise, nvidia, |ir, _| Ok(atomics::guard_the_stack(ir)), NoneFound(|ir, _| atomics::unguarded(ir))),
    Pass::new("infer-address-spaces", Optimise, always, |ir, job| job.optimise(ir, "always-inline,function(infer-address-spaces)"), NoLine(atomics::defines_a_guard)),
    Pass::new("merge-shared-loads", Optimise, always, merge_shared_loads, NoLine(plain_accesses::is_candidate)),
    Pass::new("widen", Optimise, always, widen, NoLine(marked::is_wide)),
    Pass::new("make-accesses-plain", Optimise, always, |ir, _| Ok(plain_accesses::make_plain(ir)), NoLine(plain_accesses::is_unordered)),
    Pass::new("narrow-scopes", Optimise, always, |ir, job| Ok(marked::narrow_in_shared_memory(ir, job.vendor())), NoLine(marked::has_too_wide_a_scope)),
    Pass::new("keep-endless-loops", Optimise, nvidia, keep_endless_loops, NoneFound(|ir, _| endless::overlooked(ir))),
    Pass::new("recompute", Optimise, nvidia, |ir, _| Ok(recompute::after_barriers(ir)), OnlySpeed),
    Pass::new("report-panics", Optimise, always, report_panics, NoLine(panics::report::is_unreported)),
    Pass::new("avoid-shortcuts", Optimise, always, |ir, job| Ok(arithmetic::avoid_shortcuts(ir, job.vendor(), job.llvm.major)), NoneFound(|ir, job| arithmetic::shortcut(ir, job.vendor(), job.llvm.major))),
    Pass::new("hide-carries", Optimise, |job| amd(job) && job.llvm.major < 23, |ir, _| Ok(carries::hide_operands(ir)), NoneFound(|ir, _| carries::exposed(ir))),
    Pass::new("fit-names-for-ptx", Optimise, nvidia, |ir, _| names::fit_for_ptx(ir), NoLine(names::defines_unfit_name)),
    Pass::new("order-with-fences", Optimise, nvidia, |ir, _| Ok(atomics::order_with_fences(ir)), NoLine(atomics::needs_fences)),
    Pass::new("note-scopes", Optimise, nvidia, |ir, _| Ok(atomics::note_scopes(ir)), NoneFound(|ir, _| atomics::scope_without_note(ir))),

    Pass::new("reserve-stack", Stack, amd, reserve_stack, NoneFound(|ir, _| stack::amdgpu::unprotected(ir))),

    Pass::new("pad-traps", Llc, |job| job.target.family().name == "gfx11", |ir, _| Ok(panics::pad_traps(ir)), NoneFound(|ir, _| panics::unpadded_trap(ir))),

    Pass::new("correct-ptx", Ptx, nvidia, |text, _| Ok(ptx::correct(text)), NoneFound(|text, _| ptx::uncorrected(text))),
];

/// One row of a table of passes. `J` holds what the passes need to know besides the module's text.
pub struct Pass<S, J> {
    pub name: &'static str,
    pub stage: S,
    pub applies: fn(&J) -> bool,
    pub run: fn(&str, &J) -> Result<String>,
    pub postcondition: Postcondition<J>,
}

/// What must be true of a pass's output. It should match more loosely than the pass does, so that it notices
/// a spelling which the pass does not know.
pub enum Postcondition<J> {
    /// The predicate is true of no line.
    NoLine(fn(&str) -> bool),
    /// A search of the whole module finds no line that the pass should have changed.
    NoneFound(for<'a> fn(&'a str, &J) -> Option<&'a str>),
    /// A check that has error messages of its own succeeds.
    Holds(fn(&str, &J) -> Result<()>),
    /// A line that the pass overlooks stays right.
    OnlySpeed,
}

impl<S, J> Pass<S, J> {
    pub const fn new(
        name: &'static str,
        stage: S,
        applies: fn(&J) -> bool,
        run: fn(&str, &J) -> Result<String>,
        postcondition: Postcondition<J>,
    ) -> Self {
        Self {
            name,
            stage,
            applies,
            run,
            postcondition,
        }
    }

    /// Fails unless the postcondition is true of `module`.
    pub fn check(&self, module: &str, job: &J) -> Result<()> {
        let missed = match self.postcondition {
            NoLine(is_missed) => module.lines().find(|line| is_missed(line)),
            NoneFound(find) => find(module, job),
            Holds(check) => return check(module, job),
            OnlySpeed => None,
        };
        let Some(missed) = missed else { return Ok(()) };
        let mut lines = ir::instructions(module);
        let function = lines.find(|&(_, line)| ptr::eq(line, missed));
        bail!(
            "the pass `{}` cannot handle `{}`{}; build with the LLVM that rustc has, or update gpuintrin-rs",
            self.name,
            missed.trim(),
            function.map_or(String::new(), |(name, _)| format!(" in `{name}`"))
        )
    }
}

/// Runs those passes of one stage that apply to `job`, and checks the postcondition of each.
pub fn run_stage<S: PartialEq, J>(
    table: &[Pass<S, J>],
    stage: S,
    module: &str,
    job: &J,
) -> Result<String> {
    let mut edited = None;
    for pass in (table.iter()).filter(|it| it.stage == stage && (it.applies)(job)) {
        let output = (pass.run)(edited.as_deref().unwrap_or(module), job)?;
        pass.check(edited.insert(output), job)?;
    }
    Ok(edited.unwrap_or_else(|| module.into()))
}

pub fn always<J>(_: &J) -> bool {
    true
}

fn amd(job: &Job) -> bool {
    job.target.is_amd()
}

fn nvidia(job: &Job) -> bool {
    job.vendor() == Vendor::Nvidia
}

/// The compilation of one module for one GPU.
pub(crate) struct Job {
    pub target: Target,
    pub llvm: Llvm,
    /// The output of [`Stage::Source`], once that has run.
    pub source: String,
    /// The bytes that `#[stack_size]` asks for, by kernel.
    pub stated_stacks: HashMap<String, u64>,
    /// The frame sizes that `llc` has reported so far.
    pub frames: Frames,
}

impl Job {
    pub fn new(target: Target, llvm: &Llvm) -> Self {
        Self {
            target,
            llvm: llvm.clone(),
            source: String::new(),
            stated_stacks: HashMap::new(),
            frames: Frames::default(),
        }
    }

    pub fn run(&self, stage: Stage, module: &str) -> Result<String> {
        run_stage(PASSES, stage, module, self)
    }

    fn vendor(&self) -> Vendor {
        self.target.vendor()
    }

    /// The flags that tell `opt` and `llc` which GPU to compile for.
    pub fn machine_flags(&self) -> Vec<String> {
        let Target { gpu, wave_size } = self.target;
        let mut flags = vec![format!("-mcpu={gpu}")];
        flags.extend(amd(self).then(|| format!("-mattr=+wavefrontsize{wave_size}")));
        // LLVM picks the oldest PTX version that knows the GPU, which for these two lacks `nanosleep`.
        flags.extend(matches!(gpu, "sm_70" | "sm_72").then(|| "-mattr=+ptx63".into()));
        if nvidia(self) {
            // Work that only a checked store uses would sink behind the check, and keep all its inputs in registers
            // until then. ptxas schedules the code anew anyway.
            flags.extend(
                ["-instcombine-code-sinking=false", "-disable-machine-sink"].map(String::from),
            );
        }
        flags
    }

    /// Runs LLVM's `passes` over the kernels of `module`, and drops what they do not need.
    fn optimise(&self, module: &str, passes: &str) -> Result<String> {
        let kernels = Vec::from_iter(ir::kernels(module).into_iter().map(names::unescape));
        optimise(&self.llvm, module, &kernels, passes, &self.machine_flags())
    }
}

fn full_pipeline() -> String {
    // LLVM does no jump threading for a GPU, which leaves the step of a `for` loop as `i + (i < end)`. These
    // passes reduce it to `i + 1`, so that the trip count can be computed.
    const COUNT_LOOPS: &str = "function(lower-expect,correlated-propagation,\
        instcombine<no-verify-fixpoint>,simplifycfg,instcombine<no-verify-fixpoint>,sink,gvn)";
    format!("{INLINE_SIMPLIFIED},{COUNT_LOOPS},default<O3>")
}

fn optimise_fully(module: &str, job: &Job) -> Result<String> {
    // A loop that fills a tile has a few rounds, though not the same number in each thread, so LLVM leaves it rolled.
    // Unrolled, each round's index has a known range, which narrows its arithmetic and removes most of its checks.
    const UNROLL_SHORT_LOOPS: &str = ",function(loop-unroll<upperbound;no-runtime;no-partial;O3>,\
        instcombine<no-verify-fixpoint>,correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>)";
    let last = if nvidia(job) { UNROLL_SHORT_LOOPS } else { "" };
    job.optimise(module, &(full_pipeline() + last))
}

fn report_panics(module: &str, job: &Job) -> Result<String> {
    // The merged checks have parts that belong before their loop, and accesses cannot be joined once they are predicated.
    const BEFORE_DEFERRING: &str = "function(simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),load-store-vectorizer)";
    // ptxas predicates an access under one branch, but not under two, so these are folded.
    const AFTER_DEFERRING: &str = "always-inline,function(sroa,instsimplify,simplifycfg)";
    if !module.lines().any(panics::report::is_unreported) {
        return Ok(module.into());
    }
    if amd(job) {
        let folded = job.optimise(
            &panics::report::fold_null_tests(module),
            "function(instsimplify,simplifycfg)",
        )?;
        let reported = panics::report::report(&folded, job.vendor())?;
        // Until now the unknown call has kept LLVM from seeing which of the GPU's inputs a kernel can do without.
        return job.optimise(&reported, "always-inline,globaldce,amdgpu-attributor");
    }
    let reported = panics::report::report(module, job.vendor())?;
    let merged = job.optimise(&panics::checks::merge(&reported), BEFORE_DEFERRING)?;
    job.optimise(&panics::defer::defer(&merged), AFTER_DEFERRING)
}

fn merge_shared_loads(module: &str, job: &Job) -> Result<String> {
    if !module.lines().any(plain_accesses::is_candidate) {
        return Ok(module.into());
    }
    let unordered = plain_accesses::unorder(module, &endless::analyse(&job.llvm, module)?);
    job.optimise(&unordered, "function(early-cse<memssa>)")
}

fn widen(module: &str, job: &Job) -> Result<String> {
    const SIMPLIFY: &str = "function(instcombine<no-verify-fixpoint>)";
    match marked::is_wide(module) {
        true => job.optimise(&marked::widen(module), SIMPLIFY),
        false => Ok(module.into()),
    }
}

fn keep_endless_loops(module: &str, job: &Job) -> Result<String> {
    let flags = endless::PLAIN_FORM.map(String::from);
    endless::keep(
        module,
        |module| endless::analyse(&job.llvm, module),
        |kernels| optimise(&job.llvm, &job.source, kernels, &full_pipeline(), &flags),
    )
}

fn reserve_stack(module: &str, job: &Job) -> Result<String> {
    let calls = Calls::of(module, job.stated_stacks.clone());
    Ok(stack::amdgpu::reserve_and_guard(&calls, &job.frames))
}
