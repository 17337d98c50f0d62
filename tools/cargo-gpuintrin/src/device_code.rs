//! From a linked module to the file that a driver loads.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use gpuintrin_targets::Target;

use crate::ir::stack::{self, Calls, Frames};
use crate::ir::{
    arguments, arithmetic, atomics, builtins, carries, endless, entry, halves, marked, names,
    panics, unroll,
};
use crate::pipeline::{DeviceBuild, INLINE_SIMPLIFIED};
use crate::process::{report, run};
use crate::ptx::shared_memory;
use crate::{Vendor, gpu, ir, ptx};

/// NVIDIA's driver supplies these.
const CUDA_SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// LLVM threads no jumps for a GPU, which leaves the step of a `for` loop as `i + (i < end)`. These make
/// it `i + 1`, so that the rounds can be counted.
const COUNT_LOOPS: &str = "function(lower-expect,correlated-propagation,instcombine<no-verify-fixpoint>,\
    simplifycfg,instcombine<no-verify-fixpoint>,sink,gvn)";

/// What makes `llc` write an object file for AMDGPU, and remark on the size of each frame.
const CODE_OBJECT: [&str; 3] = [
    "-filetype=obj",
    "-relocation-model=pic",
    // The pass has had a hyphen since LLVM 23.
    "-pass-remarks-analysis=prolog-?epilog",
];

/// The flags that tell `opt` and `llc` the GPU.
fn machine_flags(target: Target) -> Vec<String> {
    let mut flags = vec![format!("-mcpu={}", target.gpu)];
    flags.extend(match target.vendor() {
        Vendor::Amd | Vendor::Spirv => Some(format!("-mattr=+wavefrontsize{}", target.wave_size)),
        // LLVM picks the oldest PTX that knows the GPU, which for these lacks `nanosleep`.
        Vendor::Nvidia => matches!(target.gpu, "sm_70" | "sm_72").then(|| "-mattr=+ptx63".into()),
    });
    flags
}

fn is_gfx11(target: Target) -> bool {
    target.family().name == "gfx11"
}

/// The flags that keep `llc` of that major version from its known bugs.
fn remedies(target: Target, llvm: u32) -> impl Iterator<Item = &'static str> {
    let all = [
        // Else a lane that leaves a loop early may get the last round's value of a scalar register
        // (LLVM PR 203256).
        (target.is_amd() && llvm == 22, "-disable-adv-copy-opt"),
        // Else `(half << 16) | constant` gets the constant's low half twice (LLVM PR 220843).
        (target.is_amd() && llvm == 23, "-mattr=-real-true16"),
        // Else a dual-issue pair may read a stale register (LLVM PR 220348).
        (is_gfx11(target) && llvm < 24, "-amdgpu-enable-vopd=0"),
    ];
    all.into_iter()
        .filter_map(|(is_needed, flag)| is_needed.then_some(flag))
}

/// What a file of device code holds.
pub struct Written {
    pub kernels: Vec<String>,
    /// The kernels whose stack the host must set, each with the bytes for one thread.
    pub host_stacks: Vec<(String, u64)>,
}

impl DeviceBuild {
    /// Optimises the kernels of `module`, and writes a code object or PTX.
    /// A module suits each `wave_size` of its GPU. A failure leaves `output` as it was.
    pub fn write_device_code(
        &self,
        module: &str,
        wave_size: Option<u32>,
        output: &Path,
    ) -> Result<Written> {
        let target = gpu::with_wave_size(self.target, wave_size)?;
        let flags = machine_flags(target);
        let module = names::drop_raw_prefixes(module)?;
        let stated_stacks = entry::stated_stacks(&module);
        let module = entry::apply_bounds(&module, target)?;
        let kernels = Vec::from_iter(ir::kernels(&module).into_iter().map(names::unescape));
        ensure!(
            !kernels.is_empty(),
            "the crate has no kernel; declare one with `gpuintrin::kernel!`"
        );
        let folder = std::path::absolute(output)?;
        let folder = folder.parent().context("the output has no file name")?;
        let scratch = tempfile::tempdir_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let [input, compiled, finished] =
            ["kernels.ll", "compiled", "finished"].map(|name| scratch.path().join(name));

        let roots = Vec::from_iter(kernels.iter().map(String::as_str));
        let module = self.for_back_end(&module, &roots, &flags, &input)?;
        let compile = |module: &str, options: &[&str]| {
            fs::write(&input, module)?;
            let mut llc = Command::new(self.llvm.tool("llc")?);
            llc.arg("-O3").args(&flags).args(options);
            llc.args(remedies(target, self.llvm.major));
            self.generate(llc.arg(&input).arg("-o").arg(&compiled))
        };
        let (calls, mut host_stacks) = (Calls::of(&module, stated_stacks), Vec::new());
        match self.target.vendor() {
            Vendor::Amd | Vendor::Spirv => {
                let compile = |module| compile(&self.pad_traps(module)?, &CODE_OBJECT);
                if calls.kernels.is_empty() {
                    compile(module.clone())?;
                } else {
                    let compile_with = |frames: &Frames, roots| {
                        let guarded = stack::amdgpu::reserve_and_guard(&calls, frames);
                        let inlined =
                            self.optimise_with(&guarded, roots, "always-inline", &flags)?;
                        stack::amdgpu::frames(&module, &compile(inlined)?)
                    };
                    // Only compiling tells the sizes of the frames.
                    let mut frames = compile_with(&Frames::default(), &calls.kernels)?;
                    while frames.grow_to(&compile_with(&frames, &roots)?) {}
                }
                let mut linker = Command::new(self.llvm.tool("ld.lld")?);
                linker.args(["-shared", "--no-undefined"]).arg(&compiled);
                run(linker.arg("-o").arg(&finished))?;
            }
            Vendor::Nvidia => {
                compile(&module, &[])?;
                let ptx = fs::read_to_string(&compiled)?;
                let mut sizes = shared_memory::by_kernel(&ptx).into_iter();
                if let Some((kernel, size)) = sizes.find(|&(_, size)| size > shared_memory::LIMIT) {
                    return Err(self.too_much_shared_memory(kernel, size, shared_memory::LIMIT));
                }
                let (stacks, mut ptx) = (calls.stacks(&ptx::frames(&ptx)), ptx::correct(&ptx)?);
                // NVIDIA's assembler sizes the stack of a kernel that only calls through pointers.
                for stack in stacks.iter().filter(|it| it.recurses) {
                    ptx += &format!("// {}\n", stack.note());
                    host_stacks.push((stack.kernel.into(), stack.bytes));
                }
                fs::write(&finished, ptx)?;
            }
        }
        fs::rename(finished, output)
            .with_context(|| format!("cannot write {}", output.display()))?;
        Ok(Written {
            kernels,
            host_stacks,
        })
    }

    /// Optimises `module`, and replaces or refuses what the back end would get wrong.
    fn for_back_end(
        &self,
        module: &str,
        kernels: &[&str],
        flags: &[String],
        scratch_file: &Path,
    ) -> Result<String> {
        let vendor = self.target.vendor();
        let optimise =
            |module: &str, passes: &str| self.optimise_with(module, kernels, passes, flags);
        let module = panics::inline(&match vendor {
            Vendor::Amd | Vendor::Spirv => arguments::pass_structs_by_value(module)?,
            Vendor::Nvidia => ir::keep_only_source_lines(module)?,
        })?;
        let module = builtins::call(&ir::shared_memory::initialise(&module)?);
        let module = unroll::hint(&halves::convert_in_hardware(&module))?;
        let source = marked::define(&module, vendor);
        let passes = format!("{INLINE_SIMPLIFIED},{COUNT_LOOPS},default<O3>");
        let mut module = optimise(&source, &passes)?;
        if vendor == Vendor::Nvidia {
            module = atomics::guard_the_stack(&module)?.unwrap_or(module);
        }
        module = optimise(&module, "always-inline,function(infer-address-spaces)")?;
        if let Some(widened) = marked::widen(&module)? {
            module = optimise(&widened, "function(instcombine<no-verify-fixpoint>)")?;
        }
        let module = marked::narrow_in_shared_memory(&module, vendor);
        check_defined(&module, vendor)?;
        builtins::check_none_is_left(&module)?;
        let module = match vendor {
            Vendor::Amd | Vendor::Spirv => module,
            Vendor::Nvidia => {
                let analyse = |module: &str| {
                    fs::write(scratch_file, module)?;
                    let mut opt = Command::new(self.llvm.tool("opt")?);
                    report(opt.args(endless::ANALYSIS).arg(scratch_file))
                };
                endless::keep(&module, analyse, |kernels| {
                    self.optimise_with(
                        &source,
                        kernels,
                        &passes,
                        &endless::PLAIN_FORM.map(String::from),
                    )
                })?
            }
        };
        let mut module = arithmetic::avoid_shortcuts(&module, vendor, self.llvm.major)?;
        if vendor == Vendor::Amd && self.llvm.major < 23 {
            module = carries::hide_operands(&module)?;
        }
        match vendor {
            Vendor::Amd | Vendor::Spirv => Ok(module),
            Vendor::Nvidia => atomics::order_with_fences(&names::fit_for_ptx(&module)?)
                .map(|it| atomics::note_scopes(&it)),
        }
    }

    fn pad_traps(&self, module: String) -> Result<String> {
        match is_gfx11(self.target) {
            true => panics::pad_traps(&module),
            false => Ok(module),
        }
    }

    /// Runs `llc`, and returns its remarks. It puts the failures that Rust is known to cause in plain words.
    fn generate(&self, llc: &mut Command) -> Result<String> {
        report(llc).map_err(|error| {
            let report = error.to_string();
            let find = |source| ir::pattern(source).captures(&report);
            if let Some(found) = find(r"local memory \((\d+)\) exceeds limit \((\d+)\).* '(.*)'") {
                return self.too_much_shared_memory(&found[3], &found[1], &found[2]);
            }
            let advice = match find("Cannot select.* = Atomic|(unsupported library call)") {
                Some(found) if found.get(1).is_some() => "compute in `f32` or `f64`",
                Some(_) => "keep atomics in a `Buffer`, and not on the stack",
                None => return error,
            };
            let function = find("on function '@(.*)'");
            anyhow!(
                "`{}` has an operation that LLVM cannot compile for {}; {advice}",
                function.as_ref().map_or("a kernel", |found| &found[1]),
                self.target.gpu
            )
        })
    }

    fn too_much_shared_memory(
        &self,
        kernel: &str,
        size: impl Display,
        most: impl Display,
    ) -> Error {
        anyhow!(
            "`{}` has {size} bytes of shared memory, and {} allows {most}; make its `shared!` \
             arrays smaller (block functions take 512 bytes or more too)",
            names::unescape(kernel),
            self.target.gpu
        )
    }
}

/// Nothing links PTX, so without this check only the driver would complain.
fn check_defined(module: &str, vendor: Vendor) -> Result<()> {
    let mut missing = ir::undefined_symbols(module);
    missing.retain(|name| vendor == Vendor::Amd || !CUDA_SYSTEM_CALLS.contains(name));
    if missing
        .iter()
        .any(|name| name.contains("rust_begin_unwind"))
    {
        bail!(
            "a kernel can panic, and there is no panic handler; turn on gpuintrin's feature \
             `panic-handler`, or write a `#[panic_handler]`"
        );
    }
    ensure!(
        !missing.iter().any(|name| name.starts_with("gpuintrin.")),
        "this `cargo gpuintrin` is older than the crate `gpuintrin`; install the one that belongs with it"
    );
    ensure!(
        missing.is_empty(),
        "no crate defines `{}`, which a kernel uses; a GPU has no C library, so define it or use \
         a Rust crate such as `libm`",
        missing.join("`, `")
    );
    Ok(())
}

#[test]
fn only_gfx11_loses_dual_issue_and_only_before_llvm_24() {
    let loses =
        |gpu: &str, llvm| remedies(gpu.parse().unwrap(), llvm).any(|it| it.contains("vopd"));
    for gpu in ["gfx1100", "gfx1150", "gfx11-generic"] {
        assert_eq!(
            [22, 23, 24].map(|llvm| loses(gpu, llvm)),
            [true, true, false]
        );
    }
    for gpu in ["gfx1030", "gfx1201", "gfx12-generic", "sm_110"] {
        assert!(!loses(gpu, 22), "{gpu}");
    }
}
