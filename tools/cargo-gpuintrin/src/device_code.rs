//! From a linked module to the file that a driver loads.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use gpuintrin_targets::Target;

use crate::ir::{
    arguments, arithmetic, atomics, builtins, carries, entry, halves, marked, names, panics, unroll,
};
use crate::pipeline::{DeviceBuild, INLINE_SIMPLIFIED};
use crate::process::run;
use crate::ptx::shared_memory;
use crate::{Vendor, gpu, ir, ptx};

/// NVIDIA's driver supplies these.
const CUDA_SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// LLVM threads no jumps for a GPU, which leaves the step of a `for` loop as `i + (i < end)`. These make
/// it `i + 1`, so that the rounds can be counted.
const COUNT_LOOPS: &str = "function(lower-expect,correlated-propagation,instcombine<no-verify-fixpoint>,\
    simplifycfg,instcombine<no-verify-fixpoint>,sink,gvn)";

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

impl DeviceBuild {
    /// Optimises the kernels of `module`, writes a code object or PTX, and returns their names.
    /// A module suits each `wave_size` of its GPU. A failure leaves `output` as it was.
    pub fn write_device_code(
        &self,
        module: &str,
        wave_size: Option<u32>,
        output: &Path,
    ) -> Result<Vec<String>> {
        let target = gpu::with_wave_size(self.target, wave_size)?;
        let flags = machine_flags(target);
        let module = entry::apply_bounds(&names::drop_raw_prefixes(module)?, target)?;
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
        fs::write(&input, self.for_back_end(&module, &roots, &flags)?)?;
        let mut llc = Command::new(self.llvm.tool("llc")?);
        llc.arg("-O3").args(flags).arg(input);
        match self.target.vendor() {
            Vendor::Amd | Vendor::Spirv => {
                // Else a lane that leaves a loop early may get the last round's value of a scalar
                // register (LLVM PR 203256).
                llc.args((self.llvm.major == 22).then_some("-disable-adv-copy-opt"));
                // Else `(half << 16) | constant` gets the constant's low half twice (LLVM PR 220843).
                llc.args((self.llvm.major == 23).then_some("-mattr=-real-true16"));
                llc.args(["-filetype=obj", "-relocation-model=pic", "-o"]);
                self.generate(llc.arg(&compiled))?;
                let mut linker = Command::new(self.llvm.tool("ld.lld")?);
                linker.args(["-shared", "--no-undefined"]).arg(compiled);
                run(linker.arg("-o").arg(&finished))?;
            }
            Vendor::Nvidia => {
                let ptx = self.generate(llc.args(["-o", "-"]))?;
                let mut sizes = shared_memory::by_kernel(&ptx).into_iter();
                if let Some((kernel, size)) = sizes.find(|&(_, size)| size > shared_memory::LIMIT) {
                    return Err(self.too_much_shared_memory(kernel, size, shared_memory::LIMIT));
                }
                fs::write(&finished, ptx::correct(&ptx)?)?;
            }
        }
        fs::rename(finished, output)
            .with_context(|| format!("cannot write {}", output.display()))?;
        Ok(kernels)
    }

    /// Optimises `module`, and replaces or refuses what the back end would get wrong.
    fn for_back_end(&self, module: &str, kernels: &[&str], flags: &[String]) -> Result<String> {
        let vendor = self.target.vendor();
        let optimise =
            |module: &str, passes: &str| self.optimise_with(module, kernels, passes, flags);
        let module = panics::inline(&match vendor {
            Vendor::Amd | Vendor::Spirv => arguments::pass_structs_by_value(module)?,
            Vendor::Nvidia => ir::keep_only_source_lines(module)?,
        })?;
        let module = builtins::call(&ir::shared_memory::initialise(&module)?);
        let module = unroll::hint(&halves::convert_in_hardware(&module))?;
        let module = marked::define(&module, vendor);
        let mut module = optimise(
            &module,
            &format!("{INLINE_SIMPLIFIED},{COUNT_LOOPS},default<O3>"),
        )?;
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
        let mut module = arithmetic::avoid_shortcuts(&module, vendor, self.llvm.major)?;
        if vendor == Vendor::Amd && self.llvm.major < 23 {
            module = carries::hide_operands(&module)?;
        }
        match vendor {
            Vendor::Amd if self.target.family().name == "gfx11" => panics::pad_traps(&module),
            Vendor::Amd | Vendor::Spirv => Ok(module),
            Vendor::Nvidia => atomics::order_with_fences(&names::fit_for_ptx(&module)?)
                .map(|it| atomics::note_scopes(&it)),
        }
    }

    /// Runs `llc`, and puts the failures that Rust is known to cause in plain words.
    fn generate(&self, llc: &mut Command) -> Result<String> {
        run(llc).map_err(|error| {
            let report = error.to_string();
            let find = |source| ir::pattern(source).captures(&report);
            if let Some(found) = find(r"local memory \((\d+)\) exceeds limit \((\d+)\).* '(.*)'") {
                return self.too_much_shared_memory(&found[3], &found[1], &found[2]);
            }
            let advice = match find("Cannot select.* = Atomic|(unsupported library call)") {
                Some(found) if found.get(1).is_some() => "compute in `f32` or `f64`",
                Some(_) => "keep atomics in a `Buffer` or a `static`, and not on the stack",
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
