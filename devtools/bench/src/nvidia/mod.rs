//! Times on an NVIDIA GPU. A bundle carries the sides that clang and rustc compile as PTX, and the others as
//! sources for the nvcc beside the GPU. The same ptxas assembles them all.

pub mod chains;
pub mod host;
mod resident;
pub mod rows;
mod targets;
pub mod whole;

use crate::sheet::Sheet;
use crate::side::{self, CLANG_22, CLANG_23, OURS, OURS_BY_CLANG, write};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::{self, with_progress};
use gpuintrin_harness::gpu::{Function, Gpu, Module};
use gpuintrin_harness::{Bundle, Capability, Launch, Ptx, Target, flags, library, root, toolkit};
use indicatif::ProgressIterator;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Few enough to keep many cores busy, and enough to pay for reading the PTX or CUB's headers.
const KERNELS_PER_FILE: usize = 40;

/// Files for nvcc, each with its side.
type Sources = Vec<(String, PathBuf)>;

#[derive(clap::Args)]
pub struct Options {
    /// Write each side's SASS into this folder
    #[arg(long, value_name = "DIR")]
    sass: Option<PathBuf>,
    /// How often to time each kernel
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,
    /// Also time the sorts, selections and scatters of the PyTorch that python3 has
    #[arg(long)]
    pytorch: bool,
}

pub fn write_bundle(dir: &Path, target: Target) -> Result<()> {
    // CUB's kernels count on `redux.sync`.
    ensure!(
        target.has(Capability::Redux),
        "the benchmark needs an NVIDIA GPU from sm_80 on, not {target}"
    );
    Bundle::create(dir, &[target], |bundle| {
        bundle.add("kernels", &side::kernels())?;
        // The CUB beside nvcc may be older.
        bundle.add("cub", &toolkit::CUB.installed()?.join("include"))?;
        with_progress("Compiling", "the benchmark's kernels", || {
            add_ours(bundle, OURS.name)?;
            ([OURS_BY_CLANG, CLANG_22, CLANG_23].par_iter())
                .try_for_each(|&side| chains::add_to(bundle, side))?;
            rows::add_by_clang(bundle)?;
            whole::add_by_clang(bundle)
        })
    })
}

/// Adds the library as it is now, as a further column.
pub fn add_variant(bundle: &Bundle, name: &str) -> Result<()> {
    add_ours(bundle, &format!("{}-{name}", OURS.name))
}

/// The headers and the examples for nvcc, and the kernels that it cannot build.
fn add_ours(bundle: &Bundle, column: &str) -> Result<()> {
    bundle.add(
        &format!("nvcc/{column}/include"),
        &library()?.join("include"),
    )?;
    bundle.add(
        &format!("nvcc/{column}/whole"),
        &root().join("examples/whole"),
    )?;
    whole::add_c_and_rust(bundle, column)
}

/// The columns that [`add_ours`] has added.
fn our_columns(bundle: &Bundle) -> Result<Vec<String>> {
    let folders = fs::read_dir(bundle.path("nvcc"))?;
    folders
        .map(|it| Ok(it?.file_name().display().to_string()))
        .collect()
}

pub fn measure(bundle: &Bundle, gpu: &Gpu, options: &Options, sheets: &mut [Sheet]) -> Result<()> {
    let target = bundle.targets()[0];
    ensure!(
        gpu.can_run(target),
        "{gpu} cannot run the bundle's {target}; make one with --gpu {}",
        gpu.target()?
    );
    let (versions, samples) = (versions(bundle)?, options.samples);
    let columns = our_columns(bundle)?;
    for sheet in sheets {
        if sheet.benchmark == host::HOST.name {
            host::measure(gpu, samples, sheet)?;
            continue;
        }
        let (is_chains, folder) = (sheet.benchmark == chains::CHAINS.name, tempfile::tempdir()?);
        let is_rows = sheet.benchmark == rows::ROWS.name;
        let card = with_progress("Assembling", "with nvcc", || {
            let (kernels, sources) = match (is_chains, is_rows) {
                (true, _) => chains::kernels_and_sources(sheet, &columns, folder.path())?,
                (_, true) => rows::kernels_and_sources(sheet, &columns, bundle, folder.path())?,
                _ => whole::kernels_and_sources(sheet, &columns, bundle),
            };
            let with_host_side = match is_rows {
                true => Some("kernels/rows/cub_device.cu"),
                false => kernels
                    .contains(whole::DEVICE_SUM)
                    .then_some("kernels/whole/cub_device.cu"),
            };
            Card::load(
                gpu,
                bundle,
                options,
                &kernels,
                sources,
                with_host_side,
                folder.path(),
            )
        })?;
        eprintln!("{:>12} {} rows on {gpu}", "Timing", sheet.rows.len());
        // An idle GPU takes a moment to raise its clock.
        card.microseconds(500, |_| card.wait(1_000_000))?;
        let unit = if is_chains {
            for (index, case) in sheet.among(chains::cases()).into_iter().progress() {
                chains::measure(&card, case, samples, &mut sheet.rows[index])?;
            }
            "nanoseconds per call, as latency / throughput".into()
        } else {
            if is_rows {
                rows::measure(&card, samples, options.pytorch.then_some(bundle), sheet)?;
            }
            for (index, case) in sheet.among(whole::cases()).into_iter().progress() {
                whole::measure(&card, case, samples, &mut sheet.rows[index])?;
            }
            format!(
                "µs per launch, where an empty kernel takes {:.2}",
                card.microseconds(200, |_| card.wait(0))?
            )
        };
        sheet.setting = format!(
            "{}; {versions}. Each cell is the median of {samples} samples, in {unit}.",
            gpu.name()
        );
    }
    Ok(())
}

fn versions(bundle: &Bundle) -> Result<String> {
    let banner = process::run(Command::new("nvcc").arg("--version"));
    let banner = banner.context("the CUDA toolkit is needed: put the folder with nvcc on PATH")?;
    let header = fs::read_to_string(bundle.path("cub/cub/version.cuh"))?;
    let after = |text: &str, start| {
        Some(
            text.split_once(start)?
                .1
                .split_whitespace()
                .next()?
                .to_owned(),
        )
    };
    let nvcc = after(&banner, ", V").context("nvcc does not say its version")?;
    let cub: u32 = after(&header, "#define CUB_VERSION ")
        .context("CUB does not say its version")?
        .parse()?;
    Ok(format!(
        "nvcc {nvcc}, CUB {}.{}",
        cub / 100_000,
        cub / 100 % 1000
    ))
}

/// Every side's kernels, on the GPU.
pub struct Card<'a> {
    pub gpu: &'a Gpu,
    /// Each with its side and its entries.
    modules: Vec<(String, Vec<String>, Module)>,
    /// CUB's device-wide functions. It stays loaded, since CUDA's runtime in it registers exit handlers.
    library: Option<&'static libloading::Library>,
}

/// One side's way of doing a row.
pub struct Contender<'a> {
    side: &'a str,
    algorithm: &'a str,
    code: Code<'a>,
}

enum Code<'a> {
    Kernel(Function<'a>),
    OnHost(
        unsafe extern "C" fn(*const *const u8, *mut c_void) -> c_int,
        *mut c_void,
    ),
}

impl<'a> Card<'a> {
    /// Assembles these `kernels` of the bundle's PTX and of `sources`, and builds the file of CUB's functions that
    /// have a host side.
    fn load(
        gpu: &'a Gpu,
        bundle: &Bundle,
        options: &Options,
        kernels: &BTreeSet<String>,
        mut sources: Sources,
        with_host_side: Option<&str>,
        folder: &Path,
    ) -> Result<Self> {
        let nvcc = |flags: &[&str], input: &Path, output: String| {
            let (mut nvcc, output) = (Command::new("nvcc"), folder.join(output));
            nvcc.args(["-O3", "-std=c++17", "-arch", gpu.architecture()])
                .args(flags);
            nvcc.arg("-I")
                .arg(bundle.path("cub"))
                .arg("-I")
                .arg(bundle.path("kernels"));
            process::run(nvcc.arg(input).arg("-o").arg(&output)).map(|_| output)
        };
        sources.push((String::new(), bundle.path("kernels/wait.cu")));
        let to_ptx = |(index, (side, source)): (usize, (String, PathBuf))| {
            let headers = bundle.path(&format!("nvcc/{side}")).join(flags::INCLUDE);
            let flags = ["-ptx", "-I", &headers.to_string_lossy()];
            Ok((side, nvcc(&flags, &source, format!("{index}.ptx"))?))
        };
        let to_library = |file| {
            nvcc(
                &["-shared", "-Xcompiler=-fPIC"],
                &bundle.path(file),
                "cub.so".into(),
            )
        };
        let sources = sources.into_par_iter().enumerate().with_max_len(1);
        let (library, files) = rayon::join(
            || with_host_side.map(to_library).transpose(),
            || sources.map(to_ptx).collect::<Result<Vec<_>>>(),
        );
        let mut files = files?;
        for side in fs::read_dir(bundle.path("ptx"))? {
            let side = side?;
            for file in fs::read_dir(side.path())? {
                files.push((side.file_name().display().to_string(), file?.path()));
            }
        }
        let mut jobs = Vec::new();
        for (side, file) in &files {
            let (ptx, is_wanted) = (Ptx::read(file)?, |entry: &&str| {
                side.is_empty() || kernels.contains(parse_entry(entry).0)
            });
            let entries = Vec::from_iter(ptx.entries().filter(is_wanted).map(String::from));
            jobs.extend(
                entries
                    .chunks(KERNELS_PER_FILE)
                    .map(|entries| (side, file, entries.to_vec())),
            );
        }
        let assemble =
            |(index, (side, file, entries)): (usize, (&String, &PathBuf, Vec<String>))| {
                let cubin = nvcc(
                    &["-cubin", "--entries", &entries.join(",")],
                    file,
                    format!("{index}.cubin"),
                )?;
                if let Some(folder) = &options.sass {
                    let listing = process::run(Command::new("nvdisasm").arg("-c").arg(&cubin))?;
                    write(
                        &folder.join(format!("{side}-{}.sass", parse_entry(&entries[0]).0)),
                        listing,
                    )?;
                }
                let cubin = fs::read(cubin)?;
                // Where ptxas keeps a call, it names the kernel's copy of the function `$KERNEL$FUNCTION`.
                let text = String::from_utf8_lossy(&cubin);
                let inlined = entries
                    .iter()
                    .find(|it| it.contains("_lone") && !text.contains(&format!("${it}$")));
                ensure!(
                    inlined.is_none(),
                    "ptxas inlined the lone call of {inlined:?} for {side}"
                );
                Ok((side.clone(), entries, gpu.load(&cubin)?))
            };
        let modules = jobs
            .into_par_iter()
            .enumerate()
            .with_max_len(1)
            .map(assemble)
            .collect::<Result<_>>()?;
        // SAFETY: the library was just built from our source.
        let library = library?
            .map(|path| unsafe { libloading::Library::new(path) })
            .transpose()?;
        let library = library.map(|library| &*Box::leak(Box::new(library)));
        Ok(Self {
            gpu,
            modules,
            library,
        })
    }

    pub fn contenders(&self, kernel: &str) -> Result<Vec<Contender<'_>>> {
        let mut all = Vec::new();
        for (side, entries, module) in &self.modules {
            for entry in entries
                .iter()
                .filter(|entry| parse_entry(entry).0 == kernel)
            {
                let (algorithm, code) =
                    (parse_entry(entry).1, Code::Kernel(module.function(entry)?));
                all.push(Contender {
                    side,
                    algorithm,
                    code,
                });
            }
        }
        // A function is for one length of rows, or for all.
        let names = [kernel, kernel.trim_end_matches(char::is_numeric)];
        // SAFETY: that is the signature of each function in the library.
        let function = |name: &str| unsafe { self.library?.get(name.as_bytes()) }.ok();
        if let Some(function) = names.into_iter().find_map(function) {
            let code = Code::OnHost(*function, self.gpu.as_raw());
            all.push(Contender {
                side: "CUB",
                algorithm: "device",
                code,
            });
        }
        Ok(all)
    }

    fn wait(&self, cycles: usize) -> Result<()> {
        let (.., module) = self
            .modules
            .iter()
            .find(|it| it.0.is_empty())
            .context("wait.cu has no kernel")?;
        // SAFETY: that is the kernel's one parameter, and it touches no memory.
        unsafe {
            module
                .function("wait_cycles")?
                .queue(Launch::linear(1, 1), &[&(cycles as u32).to_le_bytes()])
        }
    }

    /// The mean time of the launches that `queue` makes. The GPU is held up until all are queued, so that it
    /// never waits for the host.
    pub fn microseconds(
        &self,
        launches: usize,
        queue: impl FnMut(usize) -> Result<()>,
    ) -> Result<f64> {
        // About 20 µs, which is several times what the host takes to queue a launch.
        const CYCLES_TO_QUEUE: usize = 40_000;
        self.wait((launches + 10) * CYCLES_TO_QUEUE)?;
        let time = self.gpu.time(|| (0..launches).try_for_each(queue))?;
        Ok(time.as_secs_f64() * 1e6 / launches as f64)
    }
}

impl Contender<'_> {
    /// # Safety
    /// As for [`Function::queue`].
    pub unsafe fn queue(&self, launch: Launch, arguments: &[&[u8]]) -> Result<()> {
        match &self.code {
            // SAFETY: the arguments are those that the kernel takes, by this function's contract.
            Code::Kernel(kernel) => unsafe { kernel.queue(launch, arguments) },
            Code::OnHost(function, stream) => {
                let pointers = Vec::from_iter(arguments.iter().map(|it| it.as_ptr()));
                // SAFETY: the function takes the kernel's arguments.
                let status = unsafe { function(pointers.as_ptr(), *stream) };
                ensure!(status == 0, "CUB gave CUDA error {status}");
                Ok(())
            }
        }
    }
}

/// The kernel that an entry serves, and its algorithm. It is `KERNEL`, `KERNEL_by_ALGORITHM`, or the mangled
/// name of `KERNEL<ALGORITHM>`.
fn parse_entry(entry: &str) -> (&str, &str) {
    fn mangled_name(text: &str) -> Option<(&str, &str)> {
        let (length, rest) = text.split_at(text.find(char::is_alphabetic)?);
        rest.split_at_checked(length.parse().ok()?)
    }
    let of_template = || {
        let (kernel, rest) = mangled_name(entry.strip_prefix("_Z")?)?;
        Some((kernel, mangled_name(rest.strip_prefix('I')?)?.0))
    };
    of_template()
        .or(entry.split_once("_by_"))
        .unwrap_or((entry, ""))
}

#[test]
fn an_entry_names_its_kernel_and_its_algorithm() {
    let entries = [
        "_Z4scanI11EveryThreadEvPK6VectorIjLi4EEjPjPmPS2_",
        "scan_by_1",
        "scan",
    ];
    assert_eq!(
        entries.map(parse_entry),
        ["EveryThread", "1", ""].map(|it| ("scan", it))
    );
}
