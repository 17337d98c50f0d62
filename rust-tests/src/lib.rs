//! Builds the Rust test kernels and the examples, and checks that a device gives the CPU's results.

pub mod arguments;
pub mod floats;
pub mod operations;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use anyhow::{Result, anyhow, bail, ensure};
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin::bytemuck::Pod;
use gpuintrin::{Buffer, cpu};
use gpuintrin_harness::{Arg, Device, Launch, Program, Ptx, Target, root, target_dir};
use gpuintrin_test_kernels::api::histogram::{BINS, histogram};
use gpuintrin_test_kernels::api::probes::{PROBES, RESULTS};
use gpuintrin_test_kernels::api::{Pair, Settings};

use arguments::{buffer, run, slice, value};

/// The pipeline for `target`, building in the workspace's target folder.
pub fn device_build(target: Target) -> Result<DeviceBuild> {
    DeviceBuild::new(target.gpu.parse()?, &target_dir())
}

/// What goes into one file of device code. In lower case, each name is a feature of the kernels' crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kernels {
    /// The tests of the wave, tile and block functions, and `examples/rust`.
    Api,
    /// The tests of `core`'s arithmetic and atomics.
    Operations,
    /// The same, with uniform operands: one case for each wave.
    Uniform,
    /// The tests of float math and of the other features that only Rust has, and `examples/floats`.
    Floats,
}

/// The kernels as one module, compiled with these environment variables.
pub fn link(kernels: Kernels, build: &DeviceBuild, variables: &[(&str, &str)]) -> Result<String> {
    // Builds for one GPU put their library in the same place.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _lock = ONE_AT_A_TIME.lock();
    let feature = format!("{kernels:?}").to_lowercase();
    let manifest = root().join("rust-tests/kernels/Cargo.toml");
    build.linked_ir(|cargo| {
        cargo.args(["--quiet", "--no-default-features", "--features", &feature]);
        cargo.arg("--manifest-path").arg(manifest);
        cargo.envs(variables.iter().copied());
    })
}

pub struct Built {
    /// What [`link`] returned.
    pub module: String,
    /// The file of device code that was compiled from it.
    pub path: PathBuf,
}

/// The kernels for `target`, which are built once in a process.
pub fn built(kernels: Kernels, target: Target) -> Result<&'static Built> {
    type Slot = &'static OnceLock<Result<Built>>;
    static SLOTS: Mutex<BTreeMap<(Kernels, Target), Slot>> = Mutex::new(BTreeMap::new());
    let mut slots = SLOTS.lock().unwrap();
    let empty = || &*Box::leak(Box::default());
    let slot = *slots.entry((kernels, target)).or_insert_with(empty);
    drop(slots);
    let outcome = slot.get_or_init(|| {
        let (build, folder) = (device_build(target)?, target_dir().join("rust-tests"));
        let path = folder.join(format!("{kernels:?}-{target}.{}", target.extension()));
        let module = link(kernels, &build, &[])?;
        std::fs::create_dir_all(folder)?;
        build.write_device_code(&module, Some(target.wave_size), &path)?;
        Ok(Built { module, path })
    });
    outcome.as_ref().map_err(|error| anyhow!("{error:#}"))
}

/// Loads the kernels on the device that stands in for `target`.
pub fn load(kernels: Kernels, target: Target) -> Result<Program> {
    Device::for_target(target).load(&built(kernels, target)?.path)
}

pub fn ptx(kernels: Kernels, target: Target) -> Result<Ptx> {
    Ptx::read(&built(kernels, target)?.path)
}

/// A launch of a kernel that reads a slice, and writes to a buffer that starts as zeros.
pub struct Job<'a, I, O: Pod> {
    pub name: &'a str,
    pub kernel: fn(&[I], Buffer<O>),
    pub blocks: u32,
    pub block: [u32; 3],
    pub input: Vec<I>,
    pub outputs: usize,
}

impl<I: Pod, O: Pod + PartialEq + std::fmt::Debug> Job<'_, I, O> {
    pub fn on_cpu(&self, wave_size: u32) -> Result<Vec<O>> {
        let mut output = vec![O::zeroed(); self.outputs];
        let buffer = Buffer::new(&mut output);
        let launch = cpu::Launch::new(self.blocks, self.block).wave_size(wave_size);
        let kernel = || (self.kernel)(&self.input, buffer);
        launch.check_races().seed(1).run(kernel)?;
        Ok(output)
    }

    pub fn on_device(&self, program: &Program) -> Result<Vec<O>> {
        let mut output = vec![O::zeroed(); self.outputs];
        let arguments = vec![slice(&self.input), buffer(&mut output)];
        let launch = Launch::blocks([self.blocks, 1, 1], self.block);
        run(program, self.name, launch, arguments)?;
        Ok(output)
    }

    /// Returns the output, and fails unless the device and the CPU agree on it.
    pub fn compare(&self, program: &Program, wave_size: u32) -> Result<Vec<O>> {
        let (name, device, cpu) = (self.name, self.on_device(program)?, self.on_cpu(wave_size)?);
        if let Some(index) = (0..self.outputs).find(|&index| device[index] != cpu[index]) {
            let (device, cpu) = (device[index], cpu[index]);
            bail!("`{name}` differs at {index}: {device:#x?} on the device, {cpu:#x?} on the CPU");
        }
        Ok(cpu)
    }
}

/// The probe of this name, on seeded values.
pub fn probe(name: &str) -> Job<'_, u64, u64> {
    const BLOCKS: usize = 3;
    let found = PROBES.iter().find(|probe| probe.0 == name);
    let &(_, kernel, block) = found.expect("there is such a probe");
    let threads = BLOCKS * block.iter().product::<u32>() as usize;
    let mut rng = fastrand::Rng::with_seed(1);
    Job {
        name,
        kernel,
        blocks: BLOCKS as u32,
        block,
        input: (0..threads).map(|_| rng.u64(..)).collect(),
        outputs: threads * RESULTS,
    }
}

/// Runs the probes, the test of arguments and the example. Returns a line about each.
pub fn check(program: &Program, wave_size: u32) -> Result<String> {
    let mut report = Vec::new();
    for (name, ..) in PROBES {
        let results = probe(name).compare(program, wave_size)?.len();
        report.push(format!("{name}: {results} values as on the CPU"));
    }
    report.push(check_arguments(program)?);
    report.push(check_example(program, wave_size)?);
    Ok(report.join("\n"))
}

fn check_arguments(program: &Program) -> Result<String> {
    let settings = Settings {
        wide: 1 << 60 | 5,
        words: [6, 7, 8],
        bytes: [9, 10, 11, 12],
    };
    let expected = [-2_i64 as u64, 0x3_0004, 41, 1 << 60 | 5, 108, 12, 13, 14, 0];
    let mut results = [1; 9];
    let arguments = vec![
        value(-2_i8),
        value(Pair(3, 4)),
        value(40_u16),
        value(settings),
        value(13.0_f32),
        vec![Arg::input(&[14_u64])],
        // An empty slice at null.
        vec![Arg::value(0_u64), Arg::value(0_usize)],
        buffer(&mut results),
    ];
    run(program, "arguments", Launch::linear(1, 1), arguments)?;
    ensure!(results == expected, "the arguments arrived as {results:?}");
    Ok("arguments: each arrives where C puts it".to_owned())
}

fn check_example(program: &Program, wave_size: u32) -> Result<String> {
    let text = include_bytes!("../../LICENSE-APACHE");
    let job = Job {
        name: "histogram",
        kernel: histogram,
        blocks: 5,
        block: [200, 1, 1],
        input: text.to_vec(),
        outputs: BINS,
    };
    let counts = job.compare(program, wave_size)?;
    let mut expected = [0; BINS];
    text.iter().for_each(|&byte| expected[byte as usize] += 1);
    ensure!(counts == expected, "the histogram is {counts:?}");
    Ok("histogram: as on the CPU, and as by a plain count".to_owned())
}
