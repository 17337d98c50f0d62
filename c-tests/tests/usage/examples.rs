//! The examples run in the interpreter, on OpenCL and on the CPU launch, and assemble for NVIDIA.

use gpuintrin_harness::examples::languages::{run_argmax, run_offsets, run_range};
use gpuintrin_harness::examples::wc::Counter;
use gpuintrin_harness::examples::{self, Example, REVERSE, SUM, WC, reverse, whole};
use gpuintrin_harness::{Compile, Cuda, Header, OpenCl, Ptx};
use rayon::prelude::*;

use crate::*;

tests! {
    each_language_declares_shared_memory_as_the_manual_says: quick(22) long(19, 23);
}

const WAVE64: Target = Target::new("gfx942", 64);
const WAVE32: Target = Target::new("gfx1100", 32);
const NVIDIA: Target = Target::new("sm_90", 32);
const CHECK_RACES: &str = "-fsanitize=thread";

/// Runs `example` and compares it with the host's result. For NVIDIA, it is only assembled.
fn check(example: Example, target: Target, clang: u32) -> Result<()> {
    let (compile, device) = (example.compile(target), Device::for_target(target));
    let code = compile.clang(clang).run()?;
    if matches!(device, Device::PtxReader) {
        return Ptx::assemble(&code, target, "-O3");
    }
    let program = device.load(code)?;
    if example.name() == WC.name() && target.is_amd() {
        let counts = Counter::default().add(&program, b"two words")?.unwrap();
        // The sums use DPP: at most three stores and one load of each wave's counts, and no permute.
        assert!(counts.lds <= 4 * counts.waves, "{target}: {counts:?}");
    }
    example.check(&device, &program).context(target)
}

fn for_each_example(test: impl Fn(Example) -> Result<()> + Send + Sync) -> Result<()> {
    examples::all().par_bridge().try_for_each(test)
}

#[test]
fn every_example_is_right_on_gfx942() -> Result<()> {
    for_each_example(|example| check(example, WAVE64, 22))
}

#[test]
fn wc_is_right_in_waves_of_32_and_on_the_cpu_and_assembles_for_nvidia() -> Result<()> {
    check(WC, WAVE32, 22)?;
    check(WC, NVIDIA, 22)?;
    check_on_cpu(WC, WAVE64)
}

#[test]
#[ignore = "make test-full runs it"]
fn every_example_is_right_or_assembles_on_every_tested_gpu() -> Result<()> {
    for_each_example(|example| Target::tested().try_for_each(|gpu| check(example, gpu, 22)))
}

#[test]
#[ignore = "make test-full runs it"]
fn the_whole_kernels_are_right_as_hip_and_assemble_as_cuda() -> Result<()> {
    whole::EXAMPLES.par_iter().try_for_each(|example| {
        for target in [WAVE64, WAVE32] {
            let program =
                Device::Interpreter.build(&example.compile_with(Header::Bodies, target))?;
            example.check(&Device::Interpreter, &program)?;
        }
        for header in [
            Header::Bodies,
            Header::Nvcc(Cuda::V12_4),
            Header::Nvcc(Cuda::V13_0),
        ] {
            let ptx = example.compile_with(header, NVIDIA).run()?;
            ensure!(
                !fs::read_to_string(&ptx)?.contains(".local"),
                "{ptx:?} has a stack"
            );
            Ptx::assemble(&ptx, NVIDIA, "-O3")?;
        }
        Ok(())
    })
}

#[test]
#[ignore = "make test-full runs it"]
fn every_example_is_right_as_spirv() -> Result<()> {
    for lanes in [8, 16, 32] {
        for_each_example(|it| match it.name() == REVERSE.name() {
            false => check(it, Target::new("spirv64-intel", lanes), 23),
            // OpenCL passes dynamic shared memory as a parameter, so this example has a source of its own.
            true => {
                let source = example("shared/reverse.cl");
                let code = Compile::new(&source, Target::new("spirv64", lanes)).run()?;
                reverse::check(&Device::OpenCl(OpenCl::new(lanes)).load(code)?, None)
            }
        })?;
    }
    Ok(())
}

#[test]
fn sum_has_four_wide_loads_in_flight() -> Result<()> {
    let ptx = fs::read_to_string(SUM.compile(NVIDIA).run()?)?;
    let wide_loads = |block: &str| block.matches("ld.global.nc.v4.").count();
    assert_eq!(ptx.split("bra").map(wide_loads).max(), Some(4), "{ptx}");
    Ok(())
}

fn check_on_cpu(example: Example, target: Target) -> Result<()> {
    let program = Device::Cpu.build(&example.compile(target).flag(CHECK_RACES))?;
    example.check(&Device::Cpu, &program).context(target)
}

#[test]
#[ignore = "make test-full runs it"]
fn every_example_is_right_on_the_cpu_in_both_wave_sizes() -> Result<()> {
    for_each_example(|example| check_on_cpu(example, WAVE64).and(check_on_cpu(example, WAVE32)))
}

#[test]
#[ignore = "make test-full runs it"]
fn the_examples_of_c_hip_and_cuda_are_right_on_the_cpu() -> Result<()> {
    let build = |file, target, flags: &[&str]| -> Result<Program> {
        let compile = Compile::new(&example(file), target).flags(flags);
        Device::Cpu.build(&compile.flag(CHECK_RACES))
    };
    let as_cpp = ["-xc++", "-include", "gpuintrin_rs_cpu.hpp"];
    run_argmax(&build("c/argmax.c", WAVE64, &[])?)?;
    run_offsets(&build("cmake/offsets.c", WAVE32, &[])?)?;
    run_range(&build("hip/range.hip", WAVE64, &as_cpp)?)?;
    reverse::check(&build("shared/reverse.cu", WAVE32, &as_cpp)?, None)
}

/// The race check is off, since it takes `__local` memory for global memory that all blocks write.
#[test]
fn the_opencl_example_is_right_on_the_cpu() -> Result<()> {
    let program = Device::Cpu.build(&Compile::new(&example("shared/reverse.cl"), WAVE64))?;
    reverse::check(&program, Some(Arg::input(&[0_u32; 200])))
}

/// Builds every declaration that docs/using.md shows with a user's flags, and provokes the error that it lists.
fn each_language_declares_shared_memory_as_the_manual_says(project: &Project) -> Result<()> {
    // Macros stand in for the vendor's headers.
    let define = |name| format!("-D__{name}__=__attribute__(({name}))");
    let macros = ["global", "device", "shared"].map(define).join(" ");
    for (target, offload) in [(WAVE64, "hip"), (NVIDIA, "cuda")] {
        let gpu = target.gpu;
        for (language, extension) in [("c", "c"), ("c++", "c"), ("cl", "cl"), (offload, "cu")] {
            let flags = match extension {
                "c" => flags_for(gpu),
                "cl" => flags_for(gpu) + " -mllvm -amdgpu-internalize-symbols",
                _ => format!("--offload-arch={gpu} {DEVICE_ONLY} {NO_SDK} {macros}"),
            };
            let source = format!("$ROOT/examples/shared/reverse.{extension}");
            let flags = format!("{flags} -O2 -x {language} {source}");
            if target.is_amd() {
                let usage = if language == "hip" { "hip" } else { "amdgcn" };
                let address = (language == "cl").then(|| Arg::value(0_u32));
                reverse::check(&project.program(usage, &flags)?, address)?;
            } else {
                let version = flags::ptx_version(gpu);
                project.compile("nvptx64", &format!("{flags} -S {version}"))?;
                project.assemble_ptx("out", gpu)?;
            }
        }
    }
    let zeroed = REVERSE.compile(WAVE64).flag("-Dloader_uninitialized=");
    let error = format!("{:#}", zeroed.clang(project.clang.major).run().unwrap_err());
    let message = "unsupported initializer for address space";
    assert!(error.contains(message), "{error}");
    Ok(())
}
