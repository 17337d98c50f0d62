//! From a bundle to cubins. Every side's PTX goes through the same ptxas.

use super::bundle::{CUB_CHAINS, CUB_DEVICE_SUM, OUR_DEVICE_SUM};
use super::case::{CUB, Case};
use crate::side::Side;
use crate::sources;
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_harness::parallel_map;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};
use tempfile::TempDir;

/// Few enough to keep many cores busy, and enough to pay for reading the PTX.
const KERNELS_PER_CUBIN: usize = 16;

pub struct Cubin {
    /// An index into [`Assembled::sides`].
    pub side: usize,
    pub entries: Vec<String>,
    pub path: PathBuf,
}

pub struct Assembled {
    /// Ours, its variants, then the peers.
    pub sides: Vec<String>,
    pub cubins: Vec<Cubin>,
    /// The shared library with `cub::DeviceReduce`.
    pub cub_library: PathBuf,
    /// Such as `13.0.88`.
    pub nvcc_version: String,
    _folder: TempDir,
}

/// Builds the kernels of `cases` for `architecture`.
pub fn assemble(bundle: &Path, cases: &[Case], architecture: &str) -> Result<Assembled> {
    let mut sides = sides(bundle)?;
    let nvcc_version = nvcc_version()?;
    let folder = tempfile::tempdir()?;
    let nvcc = |flags: &[&str], input: &Path, output: &Path| {
        let mut command = Command::new("nvcc");
        command.args(["-O3", "-arch", architecture]).args(flags);
        process::run(command.arg(input).arg("-o").arg(output)).map(drop)
    };
    let cubins_of = |inputs: &[(usize, PathBuf)]| {
        let mut jobs = Vec::new();
        for (side, ptx) in inputs {
            for entries in entries(&sources::read(ptx)?, cases).chunks(KERNELS_PER_CUBIN) {
                let cubin = Cubin {
                    side: *side,
                    entries: entries.into(),
                    path: folder.path().join(format!("{side}-{}.cubin", entries[0])),
                };
                jobs.push((ptx, cubin));
            }
        }
        let outcomes = parallel_map(&jobs, |(ptx, cubin)| {
            let entries = cubin.entries.join(",");
            nvcc(&["-cubin", "--entries", &entries], ptx, &cubin.path)
        });
        outcomes.into_iter().collect::<Result<()>>()?;
        anyhow::Ok(Vec::from_iter(jobs.into_iter().map(|(_, cubin)| cubin)))
    };

    let ptx_of = |side: &String| bundle.join(format!("{side}.ptx"));
    let mut inputs: Vec<_> = sides.iter().map(ptx_of).enumerate().collect();
    inputs.push((0, bundle.join(OUR_DEVICE_SUM)));
    let cub = [(sides.len(), folder.path().join("cub.ptx"))];
    sides.push(CUB.into());
    let cub_library = folder.path().join("libcub_device_sum.so");
    let cubins = thread::scope(|scope| {
        let library = scope.spawn(|| {
            let flags = ["-shared", "-Xcompiler", "-fPIC"];
            nvcc(&flags, &bundle.join(CUB_DEVICE_SUM), &cub_library)
        });
        let chains = scope.spawn(|| {
            nvcc(&["-ptx"], &bundle.join(CUB_CHAINS), &cub[0].1)?;
            cubins_of(&cub)
        });
        let mut cubins = cubins_of(&inputs)?;
        cubins.extend(chains.join().expect("compiling does not panic")?);
        library.join().expect("compiling does not panic")?;
        anyhow::Ok(cubins)
    })?;
    Ok(Assembled {
        sides,
        cubins,
        cub_library,
        nvcc_version,
        _folder: folder,
    })
}

impl Assembled {
    /// Writes each side's disassembly to `SIDE.sass` in `folder`.
    pub fn write_sass(&self, folder: &Path) -> Result<()> {
        let listings = parallel_map(&self.cubins, |cubin| {
            process::run(Command::new("nvdisasm").arg("-c").arg(&cubin.path))
        });
        let mut files = vec![String::new(); self.sides.len()];
        for (cubin, listing) in self.cubins.iter().zip(listings) {
            files[cubin.side] += &listing?;
        }
        (self.sides.iter().zip(files))
            .try_for_each(|(side, sass)| sources::write(&folder.join(format!("{side}.sass")), sass))
    }
}

/// The sides that `bundle` has PTX for.
fn sides(bundle: &Path) -> Result<Vec<String>> {
    ensure!(
        bundle.join(CUB_CHAINS).is_file(),
        "{} holds no benchmark; `gpuintrin-bench gpu build DIR` writes one",
        bundle.display()
    );
    let mut variants = Vec::new();
    for entry in fs::read_dir(bundle)? {
        let name = entry?.file_name().display().to_string();
        let stem = name.strip_suffix(".ptx");
        variants.extend(stem.filter(|s| s.starts_with("ours-")).map(String::from));
    }
    variants.sort();
    let mut sides = Vec::from(Side::ALL.map(|side| side.name().to_owned()));
    sides.splice(1..1, variants);
    Ok(sides)
}

fn nvcc_version() -> Result<String> {
    let banner = process::run(Command::new("nvcc").arg("--version"))
        .context("the CUDA toolkit is needed: put the folder with nvcc on PATH")?;
    let version = banner
        .lines()
        .find_map(|line| Some(line.split_once(", V")?.1));
    Ok(version.context("nvcc did not say its version")?.into())
}

/// The kernels in `ptx` that serve one of `cases`.
fn entries(ptx: &str, cases: &[Case]) -> Vec<String> {
    ptx.lines()
        .filter_map(|line| line.split_once(".entry ")?.1.split('(').next())
        .filter(|entry| cases.iter().any(|case| case.is_served_by(entry)))
        .map(String::from)
        .collect()
}
