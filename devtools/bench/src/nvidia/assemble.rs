//! From a bundle to cubins. Every side's PTX goes through the same ptxas.

use super::case::Row;
use super::compile::{CHAINS, CUB_DEVICE_SUM, CUDA_SOURCES, OUR_DEVICE_SUM};
use super::{cub, peer};
use crate::side::OURS;
use crate::sources;
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_harness::Bundle;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// Few enough to keep many cores busy, and enough to pay for reading the PTX or CUB's headers.
const KERNELS_PER_CUBIN: usize = 40;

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

/// Builds the kernels of `rows` for `architecture`.
pub fn assemble(bundle: &Bundle, rows: &[Row], architecture: &str) -> Result<Assembled> {
    let folder = tempfile::tempdir()?;
    let nvcc_version = nvcc_version()?;
    let nvcc = |flags: &[&str], input: &Path, output: &Path| {
        let mut command = Command::new("nvcc");
        command
            .args(["-O3", "-std=c++17", "-arch", architecture])
            .args(flags);
        command.arg("-I").arg(cub::include_folder(bundle));
        command.arg("-I").arg(bundle.path(CUDA_SOURCES));
        process::run(command.arg(input).arg("-o").arg(output)).map(drop)
    };
    let mut jobs = cuda_jobs(rows, folder.path())?;
    jobs.extend(ptx_jobs(bundle, rows)?);
    let cubin = |Job {
                     side,
                     entries,
                     input,
                 }| {
        let path = folder.path().join(format!("{side}-{}.cubin", entries[0]));
        nvcc(&["-cubin", "--entries", &entries.join(",")], &input, &path)?;
        refuse_inlined_calls(&entries, &fs::read(&path)?).with_context(|| format!("for {side}"))?;
        Ok(Cubin {
            side,
            entries,
            path,
        })
    };
    let cub_library = folder.path().join("libcub_device_sum.so");
    let device_sum = bundle.path(CUDA_SOURCES).join(CUB_DEVICE_SUM);
    let (library, cubins) = rayon::join(
        || {
            nvcc(
                &["-shared", "-Xcompiler", "-fPIC"],
                &device_sum,
                &cub_library,
            )
        },
        || jobs.into_par_iter().with_max_len(1).map(cubin).collect(),
    );
    Ok(Assembled {
        cubins: library.and(cubins)?,
        cub_library,
        nvcc_version,
        _folder: folder,
    })
}

/// One run of nvcc.
struct Job {
    side: String,
    entries: Vec<String>,
    input: PathBuf,
}

/// Writes the peers' sources into `folder`.
fn cuda_jobs(rows: &[Row], folder: &Path) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for (side, header) in peer::PEERS {
        let kernels = Vec::from_iter(rows.iter().flat_map(|&row| peer::kernels(side, row)));
        for kernels in kernels.chunks(KERNELS_PER_CUBIN) {
            let (entries, lines): (_, Vec<_>) = kernels.iter().cloned().unzip();
            let (side, input) = (side.into(), folder.join(format!("{}.cu", jobs.len())));
            sources::write(&input, sources::text(header, &lines))?;
            jobs.push(Job {
                side,
                entries,
                input,
            });
        }
    }
    Ok(jobs)
}

fn ptx_jobs(bundle: &Bundle, rows: &[Row]) -> Result<Vec<Job>> {
    let mut inputs = vec![(OURS.to_owned(), bundle.path(OUR_DEVICE_SUM))];
    let chains = fs::read_dir(bundle.path(CHAINS))
        .context("the bundle has no benchmark; build it with the part `bench`")?;
    for entry in chains {
        let path = entry?.path();
        let side = path.file_stem().unwrap_or_default().display().to_string();
        inputs.push((side, path));
    }
    let wanted = BTreeSet::from_iter(rows.iter().map(|row| row.kernel()));
    let mut jobs = Vec::new();
    for (side, input) in inputs {
        let ptx = sources::read(&input)?;
        let entries = ptx
            .lines()
            .filter_map(|line| line.split_once(".entry ")?.1.split('(').next());
        let entries = Vec::from_iter(entries.filter(|&it| wanted.contains(it)).map(String::from));
        jobs.extend(entries.chunks(KERNELS_PER_CUBIN).map(|entries| Job {
            side: side.clone(),
            entries: entries.into(),
            input: input.clone(),
        }));
    }
    Ok(jobs)
}

/// Where ptxas keeps a call, it names the kernel's copy of the function `$KERNEL$FUNCTION`.
fn refuse_inlined_calls(entries: &[String], cubin: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(cubin);
    for entry in entries.iter().filter(|entry| entry.contains("_lone")) {
        let is_kept = text.contains(&format!("${entry}$"));
        ensure!(is_kept, "ptxas inlined the lone call of {entry}");
    }
    Ok(())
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
