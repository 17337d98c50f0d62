//! From a linked module to the file that a driver loads.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::pipeline::DeviceBuild;
use crate::process::run;
use crate::{Gpu, Vendor, ir};

/// NVIDIA's driver supplies these.
const CUDA_SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// The flags that tell `opt` and `llc` the GPU. With no wave size, it has its default one.
pub fn machine_flags(gpu: &Gpu, wave_size: Option<u32>) -> Result<Vec<String>> {
    let sizes: &[u32] = match gpu.vendor() {
        Vendor::Nvidia => &[32],
        Vendor::Amd if gpu.name().starts_with("gfx9") => &[64],
        Vendor::Amd if gpu.name().starts_with("gfx125") => &[32],
        Vendor::Amd => &[32, 64],
    };
    let size = wave_size.unwrap_or(sizes[0]);
    ensure!(
        sizes.contains(&size),
        "{gpu} has no waves of {size} lanes; its wave sizes are {sizes:?}"
    );
    let feature = match gpu.vendor() {
        Vendor::Amd => Some(format!("-mattr=+wavefrontsize{size}")),
        // LLVM picks the oldest PTX that knows the GPU, which for these lacks `nanosleep`.
        Vendor::Nvidia => matches!(gpu.name(), "sm_70" | "sm_72").then(|| "-mattr=+ptx63".into()),
    };
    Ok([format!("-mcpu={gpu}")]
        .into_iter()
        .chain(feature)
        .collect())
}

impl DeviceBuild {
    /// Optimises the kernels of `module`, writes a code object or PTX, and returns their names.
    /// A failure leaves `output` as it was.
    pub fn write_device_code(
        &self,
        module: &str,
        wave_size: Option<u32>,
        output: &Path,
    ) -> Result<Vec<String>> {
        let (vendor, flags) = (self.gpu.vendor(), machine_flags(&self.gpu, wave_size)?);
        let kernels = ir::kernels(module);
        ensure!(
            !kernels.is_empty(),
            "the crate has no kernel; declare one with `gpuintrin::kernel!`"
        );
        let folder = std::path::absolute(output)?;
        let folder = folder.parent().context("the output has no file name")?;
        let scratch = tempfile::tempdir_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let [input, compiled, linked] =
            ["kernels.ll", "compiled", "linked"].map(|name| scratch.path().join(name));

        let module = ir::inline_panics(&match vendor {
            Vendor::Amd => ir::pass_structs_by_value(module),
            Vendor::Nvidia => ir::keep_only_source_lines(module),
        });
        let module = ir::initialise_shared_memory(&module);
        let mut optimised = self.optimise_with(&module, &kernels, "default<O3>", &flags)?;
        check_defined(&optimised, vendor)?;
        if self.gpu.name().starts_with("gfx11") {
            optimised = ir::pad_traps(&optimised);
        }
        fs::write(&input, optimised)?;

        let mut llc = Command::new(self.llvm.tool("llc")?);
        llc.arg("-O3")
            .args(flags)
            .arg(input)
            .arg("-o")
            .arg(&compiled);
        let finished = match vendor {
            Vendor::Amd => {
                generate(llc.args(["-filetype=obj", "-relocation-model=pic"]))?;
                let mut linker = Command::new(self.llvm.tool("ld.lld")?);
                linker.args(["-shared", "--no-undefined"]).arg(compiled);
                run(linker.arg("-o").arg(&linked))?;
                linked
            }
            Vendor::Nvidia => generate(&mut llc).map(|()| compiled)?,
        };
        fs::rename(finished, output)
            .with_context(|| format!("cannot write {}", output.display()))?;
        Ok(kernels.into_iter().map(str::to_owned).collect())
    }
}

/// Runs `llc`, and explains the one crash that ordinary Rust is known to cause.
fn generate(llc: &mut Command) -> Result<()> {
    let Err(error) = run(llc) else { return Ok(()) };
    let report = error.to_string();
    if !report.contains("unsupported library call") {
        return Err(error);
    }
    let function = ir::pattern("on function '@(.*)'").captures(&report);
    bail!(
        "`{}` has an operation that LLVM cannot compile for a GPU, such as a cast between a float \
         and a 128-bit integer; go through 64 bits instead",
        function.as_ref().map_or("a kernel", |found| &found[1])
    )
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
        missing.is_empty(),
        "no crate defines `{}`, which a kernel uses; a GPU has no C library, so define it or use \
         a Rust crate such as `libm`",
        missing.join("`, `")
    );
    Ok(())
}
