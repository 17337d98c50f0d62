//! Builds the Rust test kernels and the example, and checks that a device gives what the CPU does.

pub mod floats;
pub mod operations;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin::bytemuck::Pod;
use gpuintrin::{Buffer, cpu};
use gpuintrin_harness::{Arg, Device, Launch, Program, Target, root, target_dir};
use gpuintrin_test_kernels::api::histogram::{BINS, histogram};
use gpuintrin_test_kernels::api::probes::{PROBES, RESULTS};
use gpuintrin_test_kernels::api::{Pair, Settings};

/// The pipeline for `target`, building in the workspace's target folder.
pub fn device_build(target: Target) -> Result<DeviceBuild> {
    DeviceBuild::new(target.gpu.parse()?, &target_dir())
}

/// What goes into one file of device code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    /// The tests of this crate's API, and the example.
    Api,
    /// The tests of `core`.
    Operations,
    /// The same, with one case for each wave.
    UniformOperations,
    /// Float math and the rest of what only Rust has, with its example.
    Floats,
}

/// The kernels as one module, compiled with these environment variables.
pub fn link(kernels: Kernels, build: &DeviceBuild, variables: &[(&str, &str)]) -> Result<String> {
    // Builds for one GPU put their library in the same place.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _lock = ONE_AT_A_TIME.lock();
    let feature = match kernels {
        Kernels::Api => "api",
        Kernels::Operations => "operations",
        Kernels::UniformOperations => "uniform",
        Kernels::Floats => "floats",
    };
    let manifest = root().join("rust-tests/kernels/Cargo.toml");
    build.linked_ir(|cargo| {
        cargo.args(["--quiet", "--no-default-features", "--features", feature]);
        cargo.arg("--manifest-path").arg(manifest);
        cargo.envs(variables.iter().copied());
    })
}

/// The kernels' code for `target`, which is built once in a process.
pub fn code(kernels: Kernels, target: Target) -> Result<PathBuf> {
    static BUILT: Mutex<BTreeMap<PathBuf, Arc<Mutex<bool>>>> = Mutex::new(BTreeMap::new());
    let folder = target_dir().join("rust-tests");
    let path = folder.join(format!("{kernels:?}-{target}.{}", target.extension()));
    let is_built = BUILT
        .lock()
        .unwrap()
        .entry(path.clone())
        .or_default()
        .clone();
    let mut is_built = is_built.lock().unwrap();
    if !*is_built {
        std::fs::create_dir_all(folder)?;
        let build = device_build(target)?;
        build.write_device_code(&link(kernels, &build, &[])?, Some(target.wave_size), &path)?;
        *is_built = true;
    }
    Ok(path)
}

/// That code, on the device that stands in for `target`.
pub fn load(kernels: Kernels, target: Target) -> Result<Program> {
    Device::for_target(target).load(code(kernels, target)?)
}

/// A kernel from a slice to a buffer that starts as zeros.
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
        launch
            .check_races()
            .seed(1)
            .run(|| (self.kernel)(&self.input, buffer))?;
        Ok(output)
    }

    pub fn on_device(&self, program: &Program) -> Result<Vec<O>> {
        let mut output = vec![O::zeroed(); self.outputs];
        let arguments = &mut [
            Arg::input(&self.input),
            Arg::value(self.input.len()),
            Arg::output(&mut output),
            Arg::value(self.outputs),
        ];
        let launch = Launch::blocks([self.blocks, 1, 1], self.block);
        program.run(self.name, launch, arguments)?;
        Ok(output)
    }

    /// The output, if the device and the CPU agree on it.
    pub fn compare(&self, program: &Program, wave_size: u32) -> Result<Vec<O>> {
        let name = self.name;
        let device = self
            .on_device(program)
            .with_context(|| format!("in `{name}`"))?;
        let cpu = self.on_cpu(wave_size)?;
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
    let arguments = &mut [
        Arg::value(-2_i8),
        Arg::value(Pair(3, 4)),
        Arg::value(40_u16),
        Arg::value(settings),
        Arg::value(13.0_f32),
        Arg::input(&[14_u64]),
        // An empty slice at null.
        Arg::value(0_u64),
        Arg::value(0_usize),
        Arg::output(&mut results),
        Arg::value(expected.len()),
    ];
    program.run("arguments", Launch::linear(1, 1), arguments)?;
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
    text.iter()
        .for_each(|&byte| expected[usize::from(byte)] += 1);
    ensure!(counts == expected, "the histogram is {counts:?}");
    let (bytes, es) = (text.len(), counts[usize::from(b'e')]);
    Ok(format!(
        "histogram: {es} of {bytes} bytes are `e`, as on the CPU and by a plain count"
    ))
}
