//! From a bundle to cubins. Every side's PTX goes through the same ptxas.

use super::case::{CUB, Case};
use super::compile::{CHAINS, CUB_CHAINS, CUB_DEVICE_SUM, OUR_DEVICE_SUM};
use super::cub;
use crate::side::OURS;
use crate::sources;
use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use gpuintrin_harness::Bundle;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// Few enough to keep many cores busy, and enough to pay for reading the PTX.
const KERNELS_PER_CUBIN: usize = 16;

pub struct Cubin {
    pub side: String,
    pub entries: Vec<String>,
    pub path: PathBuf,
}

pub struct Assembled {
    pub cubins: Vec<Cubin>,
    /// The shared library with `cub::DeviceReduce`.
    pub cub_library: PathBuf,
    /// Such as `13.0.88`.
    pub nvcc_version: String,
    _folder: TempDir,
}

/// Builds the kernels of `cases` for `architecture`.
pub fn assemble(bundle: &Bundle, cases: &[Case], architecture: &str) -> Result<Assembled> {
    let folder = tempfile::tempdir()?;
    let mut inputs = vec![
        (CUB.to_owned(), folder.path().join("cub.ptx")),
        (OURS.to_owned(), bundle.path(OUR_DEVICE_SUM)),
    ];
    let chains = fs::read_dir(bundle.path(CHAINS))
        .context("the bundle has no benchmark; build it with the part `bench`")?;
    for entry in chains {
        let path = entry?.path();
        let side = path.file_stem().unwrap_or_default().display().to_string();
        inputs.push((side, path));
    }
    let nvcc_version = nvcc_version()?;
    let nvcc = |flags: &[&str], input: &Path, output: &Path| {
        let mut command = Command::new("nvcc");
        command.args(["-O3", "-arch", architecture]).args(flags);
        command.arg("-I").arg(cub::include_folder(bundle));
        process::run(command.arg(input).arg("-o").arg(output)).map(drop)
    };
    let cubins_of = |(side, ptx): &(String, PathBuf)| -> Result<Vec<Cubin>> {
        if side == CUB {
            nvcc(&["-ptx"], &bundle.path(CUB_CHAINS), ptx)?;
        }
        let cubin = |entries: &[String]| {
            let path = folder.path().join(format!("{side}-{}.cubin", entries[0]));
            nvcc(&["-cubin", "--entries", &entries.join(",")], ptx, &path)?;
            let (side, entries) = (side.clone(), entries.into());
            Ok(Cubin {
                side,
                entries,
                path,
            })
        };
        let entries = entries(&sources::read(ptx)?, cases);
        entries.par_chunks(KERNELS_PER_CUBIN).map(cubin).collect()
    };
    let cub_library = folder.path().join("libcub_device_sum.so");
    let shared = ["-shared", "-Xcompiler", "-fPIC"];
    let (library, cubins): (_, Result<Vec<_>>) = rayon::join(
        || nvcc(&shared, &bundle.path(CUB_DEVICE_SUM), &cub_library),
        || inputs.par_iter().map(cubins_of).collect(),
    );
    Ok(Assembled {
        cubins: library.and(cubins)?.into_iter().flatten().collect(),
        cub_library,
        nvcc_version,
        _folder: folder,
    })
}

impl Assembled {
    /// Writes each side's disassembly to `SIDE.sass` in `folder`.
    pub fn write_sass(&self, folder: &Path) -> Result<()> {
        let list =
            |cubin: &Cubin| process::run(Command::new("nvdisasm").arg("-c").arg(&cubin.path));
        let listings = Vec::from_par_iter(self.cubins.par_iter().map(list));
        let mut files = BTreeMap::<_, String>::new();
        for (cubin, listing) in self.cubins.iter().zip(listings) {
            *files.entry(format!("{}.sass", cubin.side)).or_default() += &listing?;
        }
        (files.iter()).try_for_each(|(name, sass)| sources::write(&folder.join(name), sass))
    }
}

/// Such as `13.0.88`.
pub fn nvcc_version() -> Result<String> {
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
