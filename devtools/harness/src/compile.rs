//! Compiles a C source for one GPU.

use crate::project::WARNINGS;
use crate::{Cuda, Once, Target, Vendor, cache, library, once, opencl, root};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use cargo_gpuintrin::toolchain::{Clang, Llvm, OLDEST_CLANG};
use gpuintrin_package::flags;
use gpuintrin_package::remedies::{DUAL_ISSUE, PACKED_HALVES, PACKED_HALVES_ASSEMBLER};
use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{fmt, fs};

/// Whose implementation a kernel gets for `<gpuintrin.h>` or `"gpuintrin_rs.h"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Header {
    Ours,
    /// Ours, compiled to bitcode with no GPU named. A second run of clang compiles that for the GPU.
    Generic,
    /// Ours without the bitcode: the source is compiled as HIP or CUDA, with only `-I`.
    Bodies,
    /// The same under NVIDIA's compilers, which take no clang and no level but their own.
    Nvcc(Cuda),
    Nvrtc(Cuda),
    Clang,
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ours => f.write_str("bitcode"),
            Self::Generic => f.write_str("generic"),
            Self::Bodies => f.write_str("bodies"),
            Self::Nvcc(cuda) => write!(f, "nvcc{cuda}"),
            Self::Nvrtc(cuda) => write!(f, "nvrtc{cuda}"),
            Self::Clang => f.write_str("own-header"),
        }
    }
}

impl Header {
    /// NVIDIA's two compilers in each of these releases.
    pub fn of_nvidia(releases: &[Cuda]) -> impl Iterator<Item = Self> {
        releases
            .iter()
            .flat_map(|&it| [Self::Nvcc(it), Self::Nvrtc(it)])
    }

    pub fn is_of_nvidia(self) -> bool {
        matches!(self, Self::Nvcc(_) | Self::Nvrtc(_))
    }

    /// Whether the source is compiled as HIP or CUDA.
    pub fn has_bodies(self) -> bool {
        matches!(self, Self::Bodies | Self::Nvcc(_) | Self::Nvrtc(_))
    }
}

/// One run of a compiler: by default clang 22, our header and `-O2 -Wall -Wextra -Werror`.
#[derive(Clone, Debug, Hash)]
pub struct Compile {
    source: PathBuf,
    target: Target,
    clang: u32,
    pub(crate) header: Header,
    flags: Vec<OsString>,
}

impl Compile {
    pub fn new(source: &Path, target: Target) -> Self {
        let defaults = Self {
            source: source.into(),
            target,
            clang: 22,
            header: Header::Ours,
            flags: vec!["-O2".into()],
        };
        defaults.flags(WARNINGS.split(' '))
    }

    pub fn clang(self, clang: u32) -> Self {
        Self { clang, ..self }
    }

    pub fn header(self, header: Header) -> Self {
        Self { header, ..self }
    }

    /// Adds a flag after the defaults, so that `-O0` overrides `-O2`.
    pub fn flag(self, flag: impl AsRef<OsStr>) -> Self {
        self.flags([flag])
    }

    pub fn flags(mut self, flags: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let flags = flags.into_iter().map(|flag| flag.as_ref().into());
        self.flags.extend(flags);
        self
    }

    /// Returns the path of a linked code object for AMD, of PTX for NVIDIA, or of validated SPIR-V. With the flag
    /// `-S` or `-c`, it returns the path of clang's own output.
    pub fn run(&self) -> Result<PathBuf> {
        let (source, target, clang) = (&self.source, self.target, self.clang);
        let make = |command, output: &Path| self.make(command, output);
        let run = || match self.header {
            // NVRTC cannot list the headers that it has read.
            Header::Nvrtc(_) => cache::fresh_output(self, target, |output| self.run_into(output)),
            _ => cache::output_of(self.command()?, source, target, make),
        };
        let (source, header) = (source.display(), self.header);
        run().with_context(|| {
            format!("cannot compile {source} for {target} with clang {clang}, header {header:?}")
        })
    }

    /// As [`run`](Self::run), but writes `output` and bypasses the cache: for code that is compiled only once.
    pub fn run_into(&self, output: &Path) -> Result<()> {
        if let Header::Nvrtc(cuda) = self.header {
            let mut nvrtc = cuda.nvrtc()?;
            return process::run(
                nvrtc
                    .arg(&self.source)
                    .arg(output)
                    .args(self.flags_for_nvidia()?),
            )
            .map(drop);
        }
        let mut command = self.command()?;
        command.args((!matches!(self.header, Header::Nvcc(_))).then_some("-fno-crash-diagnostics"));
        self.make(command, output)
    }

    /// Writes a program for [`Device::Cpu`](crate::Device::Cpu). It takes only the wave size from the target.
    pub(crate) fn run_for_cpu(&self, output: &Path) -> Result<()> {
        let (mut command, wave_size) = (clang(self.clang)?, self.target.wave_size);
        command.arg(format!("-DGPUINTRIN_CPU_WAVE_SIZE={wave_size}"));
        command.args(&self.flags).arg(&self.source);
        command.arg(root().join("devtools/harness/src/cpu_server.c"));
        command.args(flags::for_cpu(library()?));
        process::run(command.args(["-rdynamic", "-lstdc++", "-o"]).arg(output)).map(drop)
    }

    fn make(&self, mut command: Command, output: &Path) -> Result<()> {
        if self.target.vendor() == Vendor::Spirv && !self.stops_early() {
            return self.make_spirv(command, output);
        }
        if self.header == Header::Generic {
            let bitcode = output.with_extension("bc");
            process::run(command.args(["-emit-llvm", "-o"]).arg(&bitcode))?;
            command = self.clang_for_target()?;
            command
                .args(["-S", "-Qunused-arguments", "-Wno-override-module"])
                .args(&self.flags);
            // This run generates the code, so it needs the flags that avoid compiler bugs in the back end.
            command.args(flags::for_back_end(self.target)).arg(bitcode);
        }
        process::run(command.arg("-o").arg(output))?;
        if self.links() {
            self.assemble_and_link(output)?;
        }
        Ok(())
    }

    fn links(&self) -> bool {
        self.target.is_amd() && !self.stops_early()
    }

    fn stops_early(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-S" || flag == "-c")
    }

    fn make_spirv(&self, mut command: Command, output: &Path) -> Result<()> {
        if self.clang == 22 {
            let module = output.with_extension("ll");
            command.args(["-S", "-emit-llvm", "-fno-discard-value-names", "-o"]);
            process::run(command.arg(&module))?;
            let text = fs::read_to_string(&module)?;
            fs::write(&module, opencl::with_global_parameters(&text))?;
            command = self.clang_for_target()?;
            command.args(["-Qunused-arguments", "-Xclang=-disable-llvm-optzns"]);
            command.args(flags::for_back_end(self.target));
            let is_level = |flag: &&OsString| flag.as_encoded_bytes().starts_with(b"-O");
            command.args(self.flags.iter().filter(is_level)).arg(module);
        }
        command.arg("-mllvm=-spirv-ext=+SPV_KHR_shader_clock");
        process::run(command.args(["-c", "-o"]).arg(output))?;
        opencl::check_spirv(output)
    }

    /// Turns the assembly at `path` into a code object. When clang writes an object file directly, it encodes
    /// operands that an instruction cannot have. Only the assembler rejects them.
    fn assemble_and_link(&self, path: &Path) -> Result<()> {
        let assembly = fs::read_to_string(path)?;
        if self.header != Header::Clang {
            refuse_dpp_on_rev_opcodes(&assembly)?;
        }
        let mut input = path.with_extension("s");
        fs::rename(path, &input)?;
        // An assembler takes one of two spellings of 16-bit operands. Each clang has its default, by GPU.
        let has_half_registers = [".l,", ".h,", ".l\n", ".h\n"].map(|it| assembly.contains(it));
        let is_true16 = has_half_registers.contains(&true);
        // Other clangs write directives that this llvm-mc lacks, so they assemble with their built-in assembler.
        if (OLDEST_CLANG..=llvm()?.major).contains(&self.clang) {
            let Target { gpu, wave_size } = self.target;
            let mut assembler = Command::new(llvm()?.tool("llvm-mc")?);
            assembler.args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj"]);
            assembler.arg(format!("-mcpu={gpu}"));
            assembler.arg(format!("-mattr=+wavefrontsize{wave_size}"));
            assembler.args((!is_true16).then_some("-mattr=-real-true16"));
            assembler.arg(&input);
            input.set_extension("o");
            process::run(assembler.arg("-o").arg(&input))?;
        }
        let mut linker = self.clang_for_target()?;
        // conda-forge's clang comes without a linker.
        linker.arg(joined("-B", &llvm()?.tool("ld.lld")?.with_file_name("")));
        if self.clang >= PACKED_HALVES.clang && !is_true16 {
            linker.args(PACKED_HALVES_ASSEMBLER);
        }
        linker.args(&self.flags);
        linker.args(["-nostdlib", "-Qunused-arguments", "-x", "none"]);
        process::run(linker.arg(input).arg("-o").arg(path)).map(drop)
    }

    fn clang_for_target(&self) -> Result<Command> {
        let mut command = clang(self.clang)?;
        command.args(flags::for_target(self.target));
        Ok(command)
    }

    /// The options that nvcc and NVRTC share. They lack clang's warnings and levels.
    fn flags_for_nvidia(&self) -> Result<Vec<OsString>> {
        let is_clangs =
            |flag: &&OsString| matches!(flag.as_encoded_bytes(), [b'-', b'W' | b'O', ..]);
        let own = self.flags.iter().filter(|flag| !is_clangs(flag)).cloned();
        // A product is rounded before it is added to, as the tests' models have it.
        let fixed = [
            self.target.gpu.replace("sm", "-arch=compute").into(),
            "-fmad=false".into(),
            include()?,
        ];
        let flushes = self.flags.iter().any(|it| it == "-use_fast_math");
        Ok(own
            .chain(fixed)
            .chain(flushes.then(|| "-DFLUSHES_SUBNORMALS".into()))
            .collect())
    }

    fn command(&self) -> Result<Command> {
        if let Header::Nvcc(cuda) = self.header {
            let mut nvcc = cuda.nvcc()?;
            nvcc.args(["-x", "cu", "-ptx"])
                .args(self.flags_for_nvidia()?)
                .arg(path::absolute(&self.source)?);
            return Ok(nvcc);
        }
        let mut command = clang(self.clang)?;
        if self.header == Header::Bodies {
            let Target { gpu, wave_size } = self.target;
            command.arg(format!("--offload-arch={gpu}"));
            command.args("--cuda-device-only -nogpuinc -nogpulib -S -Qunused-arguments".split(' '));
            command.args((self.clang < 24).then_some("--no-offload-new-driver"));
            match self.target.is_amd() {
                true => command
                    .arg("-xhip")
                    .args((wave_size == 64).then_some("-mwavefrontsize64")),
                false => command.args(["-xcuda", "-ffp-contract=off", flags::ptx_version(gpu)]),
            };
        } else if self.header == Header::Generic {
            command.args(flags::BARE).args(["-c", "-Qunused-arguments"]);
            command.arg(format!("--target={}", self.target.vendor().triple()));
            if self.target.wave_size > self.target.wave_sizes()[0] {
                command.args(["-mwavefrontsize64", "-DGPUINTRIN_WAVE_SIZE=64"]);
            }
        } else {
            command.args(flags::for_target(self.target));
            if self.links() || self.target.vendor() == Vendor::Nvidia {
                // Some of the flags may be meant for the linker.
                command.args(["-S", "-Qunused-arguments"]);
            }
        }
        match self.header {
            Header::Ours | Header::Generic => {
                command.args(flags::for_library(library()?, self.target))
            }
            Header::Bodies | Header::Nvcc(_) | Header::Nvrtc(_) => command.arg(include()?),
            // The dual-issue hazard does not depend on the header, so both headers pay for avoiding it.
            Header::Clang => command
                .args(DUAL_ISSUE.flags)
                .arg(joined("-I", &root().join("devtools/harness/clang-header"))),
        };
        command.args(&self.flags).arg(path::absolute(&self.source)?);
        Ok(command)
    }
}

fn include() -> Result<OsString> {
    Ok(joined("-I", &library()?.join(flags::INCLUDE)))
}

pub(crate) fn clang(major: u32) -> Result<Command> {
    static FOUND: Mutex<BTreeMap<u32, Clang>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().expect("finding clang does not panic");
    Ok(match found.entry(major) {
        Entry::Occupied(entry) => entry.get().command(),
        Entry::Vacant(entry) => entry.insert(Clang::find(major)?).command(),
    })
}

fn llvm() -> Result<&'static Llvm> {
    static FOUND: Once<Llvm> = Once::new();
    once(&FOUND, Llvm::find)
}

/// With DPP on a REV opcode, the hardware may fetch the other operand than the one LLVM means (LLVM PR 216835).
fn refuse_dpp_on_rev_opcodes(assembly: &str) -> Result<()> {
    const REV: [&str; 5] = ["subrev", "subbrev", "lshlrev", "lshrrev", "ashrrev"];
    let mut function = "";
    let mut found = Vec::new();
    for line in assembly.lines() {
        let word = line.split_whitespace().next().unwrap_or_default();
        if word.ends_with(':') && !word.starts_with('.') {
            function = word;
        } else if word.ends_with("_dpp") && word.split('_').any(|part| REV.contains(&part)) {
            found.push(format!("{function} {}", line.trim()));
        }
    }
    let found = found.join("\n");
    ensure!(found.is_empty(), "DPP on a REV opcode:\n{found}");
    Ok(())
}

pub(crate) fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].into_iter().collect()
}
