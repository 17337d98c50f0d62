//! From the examples and the peers' sources to a bundle, and from that to kernels on the GPU.

use crate::nvidia::cub;
use crate::side::OURS;
use crate::sources;
use anyhow::{Context, Result};
use cargo_gpuintrin::{pipeline::DeviceBuild, process};
use gpuintrin_harness::examples::whole::EXAMPLES;
use gpuintrin_harness::gpu::{Function, Gpu, Module};
use gpuintrin_harness::{Bundle, root, target_dir};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PEERS: [(&str, &str); 2] = [("CUB", "cub.cu"), ("shuffles", "shuffles.cu")];
pub const TWINS: (&str, &str) = ("nvcc", "twins.cu");
const IN_RUST: &str = "floats.ptx";
const WAIT: &str = "wait.cu";

fn in_bundle(file: &str) -> String {
    format!("bench/whole/{file}")
}

pub fn add_to(bundle: &Bundle) -> Result<()> {
    let newest = bundle.targets().iter().rfind(|target| !target.is_amd());
    let &target = newest.context("the benchmark needs an NVIDIA GPU; build for one")?;
    cub::add_to(bundle)?;
    for file in [
        PEERS[0].1,
        PEERS[1].1,
        TWINS.1,
        WAIT,
        "kernels.cuh",
        "shuffles.cuh",
    ] {
        let source = sources::kernels().join("whole").join(file);
        bundle.add(&in_bundle(file), &source)?;
    }
    let (build, ptx) = (
        DeviceBuild::new(target, &target_dir())?,
        tempfile::NamedTempFile::new()?,
    );
    let module = build.linked_ir(|cargo| {
        cargo
            .args(["--quiet", "--package=float-kernels"])
            .current_dir(root());
    })?;
    build.write_device_code(&module, None, ptx.path())?;
    bundle.add(&in_bundle(IN_RUST), ptx.path())?;
    EXAMPLES.par_iter().try_for_each(|example| {
        let name = in_bundle(&format!("{}.ptx", example.name()));
        bundle.add(&name, &example.compile(target).run()?)
    })
}

/// Such as `3.6`.
pub fn cub_version(bundle: &Bundle) -> Result<String> {
    let header = sources::read(&cub::include_folder(bundle).join("cub/version.cuh"))?;
    let rest = header
        .split_once("#define CUB_VERSION ")
        .map(|parts| parts.1);
    let number = rest.and_then(|rest| rest.split_whitespace().next()?.parse::<u32>().ok());
    let number = number.context("CUB does not say its version")?;
    Ok(format!("{}.{}", number / 100_000, number / 100 % 1000))
}

/// One side's way of doing a kernel.
pub struct Contender<'a> {
    pub side: &'static str,
    pub algorithm: &'a str,
    pub function: Function<'a>,
}

/// One file's kernels, on the GPU.
struct Unit {
    side: &'static str,
    entries: Vec<String>,
    module: Module,
}

pub struct Loaded {
    units: Vec<Unit>,
    wait: Module,
}

impl Loaded {
    /// Every side's PTX goes through the same ptxas. Each file's SASS goes to the folder `sass`, if any.
    pub fn new(bundle: &Bundle, gpu: &Gpu, sass: Option<&Path>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let nvcc = |kind: &str, input: PathBuf| {
            let name = input.file_name().context("a source has a name")?;
            let output = folder.path().join(name).with_extension(kind);
            let mut command = Command::new("nvcc");
            command.args([
                "-O3",
                "-arch",
                gpu.architecture(),
                &format!("-{kind}"),
                "-I",
            ]);
            command.arg(cub::include_folder(bundle)).arg(input);
            process::run(command.arg("-o").arg(&output)).map(|_| output)
        };
        let unit = |(side, file): (&'static str, String)| {
            let mut ptx = bundle.path(&in_bundle(&file));
            if side != OURS {
                ptx = nvcc("ptx", ptx)?;
            }
            let entry = |line: &str| Some(line.split_once(".entry ")?.1.split('(').next()?.into());
            let entries = sources::read(&ptx)?.lines().filter_map(entry).collect();
            let cubin = nvcc("cubin", ptx)?;
            if let Some(folder) = sass {
                let listing = process::run(Command::new("nvdisasm").arg("-c").arg(&cubin))?;
                sources::write(&folder.join(&file).with_extension("sass"), listing)?;
            }
            let module = gpu.load(&fs::read(cubin)?)?;
            Ok(Unit {
                side,
                entries,
                module,
            })
        };
        let ours = EXAMPLES.map(|example| (OURS, format!("{}.ptx", example.name())));
        let others = [PEERS[0], PEERS[1], TWINS, (OURS, IN_RUST)];
        let files = [&others.map(|(side, file)| (side, file.into()))[..], &ours].concat();
        let wait = nvcc("cubin", bundle.path(&in_bundle(WAIT)))?;
        Ok(Self {
            units: files.into_par_iter().map(unit).collect::<Result<_>>()?,
            wait: gpu.load(&fs::read(wait)?)?,
        })
    }

    pub fn wait(&self) -> Result<Function<'_>> {
        self.wait.function("wait_cycles")
    }

    pub fn contenders(&self, kernel: &str) -> Result<Vec<Contender<'_>>> {
        let mut contenders = Vec::new();
        for Unit {
            side,
            entries,
            module,
        } in &self.units
        {
            for entry in entries {
                if let Some(algorithm) = algorithm(entry, kernel) {
                    let function = module.function(entry)?;
                    contenders.push(Contender {
                        side,
                        algorithm,
                        function,
                    });
                }
            }
        }
        Ok(contenders)
    }
}

/// If `entry` is `kernel`, nothing, and if it is the mangled name of `kernel<Peer>`, the name of `Peer`.
fn algorithm<'a>(entry: &'a str, kernel: &str) -> Option<&'a str> {
    if entry == kernel {
        return Some("");
    }
    let argument = entry.strip_prefix(&format!("_Z{}{kernel}I", kernel.len()))?;
    let (length, rest) = argument.split_at(argument.find(char::is_alphabetic)?);
    rest.get(..length.parse().ok()?)
}

#[test]
fn a_peer_is_known_by_its_template_argument() {
    let entry = "_Z4scanI11EveryThreadEvPK6VectorIjLi4EEjPjPmPS2_";
    assert_eq!(algorithm(entry, "scan"), Some("EveryThread"));
    assert_eq!(algorithm(entry, "dots"), None);
    assert_eq!(algorithm("scan", "scan"), Some(""));
}
