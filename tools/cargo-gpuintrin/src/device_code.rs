//! Compiles a linked LLVM module to the file that a driver loads.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Error, Result, anyhow, ensure};
use gpuintrin_targets::Target;

use crate::ir::stack::{self, Calls};
use crate::ir::{builtins, entry, names, panics};
use crate::passes::{Job, Stage};
use crate::pipeline::{DeviceBuild, optimise};
use crate::process::{report, run};
use crate::ptx::shared_memory;
use crate::{Vendor, gpu, ir, ptx};

/// NVIDIA's driver defines these functions, so PTX may leave them undefined.
const CUDA_SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// The flags that make `llc` write an AMDGPU object file and report the size of each stack frame.
const CODE_OBJECT: [&str; 3] = [
    "-filetype=obj",
    "-relocation-model=pic",
    // The name of LLVM's pass has a hyphen from LLVM 23 on.
    "-pass-remarks-analysis=prolog-?epilog",
];

/// The flags that work around the known bugs in that major version of `llc`.
fn remedies(target: Target, llvm: u32) -> impl Iterator<Item = &'static str> {
    let is_gfx11 = target.family().name == "gfx11";
    let all = [
        // Without it, a lane that leaves a loop early may get a scalar register's value from the last iteration
        // (LLVM PR 203256).
        (target.is_amd() && llvm == 22, "-disable-adv-copy-opt"),
        // Without it, `(half << 16) | constant` gets the constant's low half twice (LLVM PR 220843).
        (target.is_amd() && llvm == 23, "-mattr=-real-true16"),
        // Without it, a dual-issue pair may read a stale register (LLVM PR 220348).
        (is_gfx11 && llvm < 24, "-amdgpu-enable-vopd=0"),
    ];
    let needed = |(is_needed, flag): (bool, _)| is_needed.then_some(flag);
    all.into_iter().filter_map(needed)
}

/// The kernels in a file of device code.
pub struct Written {
    pub kernels: Vec<String>,
    /// The kernels whose stack size the host must set, each with the bytes that one thread needs.
    pub host_stacks: Vec<(String, u64)>,
}

impl DeviceBuild {
    /// Optimises the kernels of `module`, and writes a code object or PTX. One module can be compiled for any
    /// `wave_size` that its GPU has. A failure leaves `output` unchanged.
    pub fn write_device_code(
        &self,
        module: &str,
        wave_size: Option<u32>,
        output: &Path,
    ) -> Result<Written> {
        let target = gpu::with_wave_size(self.target, wave_size)?;
        let mut job = Job::new(target, &self.llvm);
        ensure!(
            !ir::kernels(module).is_empty(),
            "the crate has no kernel; declare one with `gpuintrin::kernel!`"
        );
        let folder = std::path::absolute(output)?;
        let folder = folder.parent().context("the output has no file name")?;
        let scratch = tempfile::tempdir_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let [input, compiled, finished] =
            ["kernels.ll", "compiled", "finished"].map(|name| scratch.path().join(name));

        job.stated_stacks = entry::stated_stacks(module);
        job.source = job.run(Stage::Source, module)?;
        let module = job.run(Stage::Optimise, &job.source)?;
        let kernels = Vec::from_iter(ir::kernels(&module).into_iter().map(names::unescape));
        let flags = job.machine_flags();
        let compile = |job: &Job, module: &str, options: &[&str]| {
            fs::write(&input, job.run(Stage::Llc, module)?)?;
            let mut llc = self.llvm.command("llc -O3")?;
            llc.args(&flags).args(options);
            llc.args(remedies(target, self.llvm.major));
            self.generate(llc.arg(&input).arg("-o").arg(&compiled))
        };
        let (calls, mut host_stacks) = (Calls::of(&module, job.stated_stacks.clone()), Vec::new());
        match self.target.vendor() {
            Vendor::Amd | Vendor::Spirv => {
                if calls.kernels.is_empty() {
                    compile(&job, &module, &CODE_OBJECT)?;
                } else {
                    let measure = |job: &Job, roots: &[&str]| {
                        let guarded = job.run(Stage::Stack, &module)?;
                        let inlined =
                            optimise(&self.llvm, &guarded, roots, "always-inline", &flags)?;
                        stack::amdgpu::frames(&module, &compile(job, &inlined, &CODE_OBJECT)?)
                    };
                    // Only `llc` knows the frame sizes, and the checks that depend on them can make them grow.
                    let roots = Vec::from_iter(kernels.iter().map(String::as_str));
                    job.frames = measure(&job, &calls.kernels)?;
                    while job.frames.grow_to(&measure(&job, &roots)?) {}
                }
                let mut linker = self.llvm.command("ld.lld -shared --no-undefined")?;
                run(linker.arg(&compiled).arg("-o").arg(&finished))?;
            }
            Vendor::Nvidia => {
                compile(&job, &module, &[])?;
                let ptx = fs::read_to_string(&compiled)?;
                let mut sizes = shared_memory::by_kernel(&ptx).into_iter();
                if let Some((kernel, size)) = sizes.find(|&(_, size)| size > shared_memory::LIMIT) {
                    return Err(self.too_much_shared(kernel, size, shared_memory::LIMIT));
                }
                let (stacks, mut ptx) =
                    (calls.stacks(&ptx::frames(&ptx)), job.run(Stage::Ptx, &ptx)?);
                // If a kernel calls through pointers but does not recurse, ptxas sizes its stack.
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

    /// Runs `llc`, and returns its remarks. The failures that Rust code is known to cause get a clearer message.
    fn generate(&self, llc: &mut Command) -> Result<String> {
        report(llc).map_err(|error| {
            let report = error.to_string();
            let find = |source| ir::pattern(source).captures(&report);
            if let Some(found) = find(r"local memory \((\d+)\) exceeds limit \((\d+)\).* '(.*)'") {
                return self.too_much_shared(&found[3], &found[1], &found[2]);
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

    fn too_much_shared(&self, kernel: &str, size: impl Display, most: impl Display) -> Error {
        anyhow!(
            "`{}` has {size} bytes of shared memory, and {} allows {most}; make its `shared!` \
             arrays smaller (block functions take 512 bytes or more too)",
            names::unescape(kernel),
            self.target.gpu
        )
    }
}

/// Rejects a module that still uses an undefined symbol, or an operation that LLVM cannot compile for a GPU.
/// PTX is never linked, so without this check only the driver would report a missing symbol.
pub(crate) fn check_supported(module: &str, vendor: Vendor) -> Result<()> {
    let mut missing = ir::undefined_symbols(module);
    missing.retain(|name| vendor == Vendor::Amd || !CUDA_SYSTEM_CALLS.contains(name));
    missing.retain(|&name| name != panics::report::MARK);
    ensure!(
        !missing.contains(&"vprintf"),
        "a kernel prints, which only NVIDIA's GPUs and the CPU can; put \
         `#[cfg(not(target_arch = \"amdgpu\"))]` on each `print!` and `println!`"
    );
    ensure!(
        !missing.iter().any(|it| it.contains("rust_begin_unwind")),
        "a kernel can panic, and there is no panic handler; turn on gpuintrin's feature \
         `panic-handler`, or write a `#[panic_handler]`"
    );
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
    builtins::check_none_is_left(module)
}

#[test]
fn only_gfx11_loses_dual_issue_and_only_before_llvm_24() {
    let loses =
        |gpu: &str, llvm| remedies(gpu.parse().unwrap(), llvm).any(|it| it.contains("vopd"));
    for gpu in ["gfx1100", "gfx1150", "gfx11-generic"] {
        let by_version = [22, 23, 24].map(|llvm| loses(gpu, llvm));
        assert_eq!(by_version, [true, true, false], "{gpu}");
    }
    for gpu in ["gfx1030", "gfx1201", "gfx12-generic", "sm_110"] {
        assert!(!loses(gpu, 22), "{gpu}");
    }
}
