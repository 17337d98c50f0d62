//! Sorts the flags of nvcc, hipcc and clang by the step that needs them.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// The compute capability in the device's properties, as `__CUDA_ARCH__` gives it.
const DEVICE_ARCH: u32 = 800;
const SOURCES: &str = "cu hip c cc cp cpp cxx c++ C";

/// Flags that mean nothing on the CPU.
const IGNORED: &str = "lineinfo generate-line-info use_fast_math extended-lambda expt-extended-lambda \
    expt-relaxed-constexpr forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts keep \
    Wno-deprecated-gpu-targets res-usage resource-usage dlto restrict extra-device-vectorization src-in-ptx save-temps \
    allow-unsupported-compiler no-compress display-error-number munsafe-fp-atomics mno-unsafe-fp-atomics mcumode \
    fno-gpu-rdc fgpu-flush-denormals-to-zero fhip-new-launch-api fsanitize=thread flto fno-gnu-unique \
    nogpulib offload-compress";
const IGNORED_WITH_VALUE: &str = "code gpu-code ccbin compiler-bindir Xptxas ptxas-options Xfatbin Xnvlink Xcudafe \
    Xcicc maxrregcount threads t cudart default-stream diag-suppress diag-warn diag-error ftz prec-div prec-sqrt fmad \
    keep-dir rocm-path hip-path rocm-device-lib-path cuda-path split-compile dopt Xarch_device machine";
const WARNING_KINDS: &str = "all-warnings cross-execution-space-call reorder default-stream-launch \
    ext-lambda-captures-this deprecated-declarations missing-launch-bounds";
/// Flags that ask for a GPU's code.
const REFUSED: &str = "ptx cubin fatbin optix-ir genco cuda-device-only offload-device-only";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Goal {
    #[default]
    Program,
    Archive,
    Objects,
    DeviceLink,
    Preprocess,
    Help,
    Version,
}

/// The link takes these in their order.
pub enum Input {
    Source(PathBuf),
    Binary(PathBuf),
    LinkFlag(OsString),
}

impl Input {
    pub fn source(&self) -> Option<&Path> {
        match self {
            Self::Source(path) => Some(path),
            _ => None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Source(path) | Self::Binary(path) => Some(path),
            Self::LinkFlag(_) => None,
        }
    }
}

#[derive(Default, Hash)]
pub struct Flags {
    pub both_passes: Vec<OsString>,
    pub host: Vec<OsString>,
}

#[derive(Default)]
pub struct Options {
    pub goal: Goal,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    /// Where outputs go that have no name of their own.
    pub folder: PathBuf,
    pub flags: Flags,
    /// The value of `-x`.
    pub language: Option<String>,
    pub is_for_hip: bool,
    pub is_verbose: bool,
    pub is_relocatable: bool,
    pub has_debug_info: bool,
    pub is_device_debug: bool,
    pub skips_races: bool,
    pub fixed_lanes: Option<u32>,
    amd_lanes: Option<u32>,
    cuda_archs: Vec<u32>,
}

impl Options {
    pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Self> {
        let (mut this, mut words) = (Self::default(), VecDeque::from_iter(words));
        // Files of options can name each other.
        for _ in 0..1_000_000 {
            let Some(word) = words.pop_front() else {
                return Ok(this);
            };
            match word.to_str() {
                Some(text) if text.starts_with('@') => {
                    put_back(&mut words, read_options(&text[1..])?)
                }
                Some(text) if text.starts_with('-') => this.add_flag(text, &mut words)?,
                _ => this.add_file(word.into()),
            }
        }
        bail!("a file of options includes itself")
    }

    /// `__CUDA_ARCH__`: that of the code which the device would run, or else the nearest that was asked for.
    pub fn cuda_arch(&self) -> u32 {
        let archs = self.cuda_archs.iter().copied();
        let runnable = archs.clone().filter(|&it| it <= DEVICE_ARCH).max();
        runnable.or(archs.min()).unwrap_or(DEVICE_ARCH)
    }

    pub fn lanes(&self, is_cuda: bool) -> u32 {
        let usual = if is_cuda {
            32
        } else {
            self.amd_lanes.unwrap_or(64)
        };
        self.fixed_lanes.unwrap_or(usual)
    }

    fn add_file(&mut self, path: PathBuf) {
        let extension = path.extension().and_then(|it| it.to_str()).unwrap_or("");
        let is_binary = has("o obj a", extension) || path.to_string_lossy().contains(".so");
        self.inputs.push(
            match has(SOURCES, extension) || self.language.is_some() && !is_binary {
                true => Input::Source(path),
                false => Input::Binary(path),
            },
        );
    }

    fn add_flag(&mut self, flag: &str, rest: &mut VecDeque<OsString>) -> Result<()> {
        // nvcc takes most flags with one dash or two, and a value after `=` or as the next word.
        let bare = flag.trim_start_matches('-');
        let (name, joined) = bare
            .split_once('=')
            .map_or((bare, None), |(name, value)| (name, Some(value)));
        let is_warning_kind = |kinds: &str| kinds.split(',').all(|it| has(WARNING_KINDS, it));
        let takes_kinds = joined
            .or(rest.front().and_then(|it| it.to_str()))
            .is_some_and(is_warning_kind);
        let mut word = || {
            joined
                .map(OsString::from)
                .or_else(|| rest.pop_front())
                .with_context(|| format!("{flag} needs a value"))
        };
        let mut text = || anyhow::Ok(word()?.to_string_lossy().into_owned());
        match name {
            _ if has(IGNORED, bare) => {}
            _ if has(IGNORED_WITH_VALUE, name) => _ = text()?,
            "Werror" if takes_kinds => _ = text()?,
            _ if has(REFUSED, name) => {
                bail!("{flag} asks for a GPU's code, and this command builds only for the CPU")
            }
            "help" | "h" => self.goal = Goal::Help,
            "version" | "V" => self.goal = Goal::Version,
            "v" | "verbose" => self.is_verbose = true,
            "c" | "compile" if self.goal != Goal::Program => {}
            "c" | "compile" => self.goal = Goal::Objects,
            "dc" | "device-c" => (self.goal, self.is_relocatable) = (Goal::Objects, true),
            "dlink" | "device-link" => self.goal = Goal::DeviceLink,
            "lib" | "emit-static-lib" => self.goal = Goal::Archive,
            "E" | "M" | "MM" => {
                self.goal = Goal::Preprocess;
                self.flags.host.push(flag.into());
            }
            "o" | "output-file" => self.output = Some(word()?.into()),
            "odir" | "output-directory" => self.folder = word()?.into(),
            "x" => self.language = Some(text()?),
            "rdc" | "relocatable-device-code" => self.is_relocatable = text()? == "true",
            "fgpu-rdc" => self.is_relocatable = true,
            "G" | "device-debug" => (self.is_device_debug, self.has_debug_info) = (true, true),
            "g" | "debug" | "ggdb" | "g3" => self.has_debug_info = true,
            "fno-sanitize" if joined == Some("thread") => self.skips_races = true,
            "arch" | "gpu-architecture" | "gencode" | "generate-code" | "cuda-gpu-arch"
            | "offload-arch" | "amdgpu-target" => {
                self.add_gpus(&text()?);
            }
            "hip-link" => self.is_for_hip = true,
            "mwavefrontsize64" => self.amd_lanes = Some(64),
            "mno-wavefrontsize64" => self.amd_lanes = Some(32),
            "optf" | "options-file" => {
                let words = read_options(&text()?)?;
                put_back(rest, words);
            }
            "Xcompiler" | "compiler-options" | "Xarch_host" => {
                let words = split_list(&text()?);
                put_back(rest, words);
            }
            "Xlinker" | "linker-options" => {
                let words = split_list(&text()?)
                    .into_iter()
                    .flat_map(|it| ["-Xlinker".into(), it]);
                self.inputs.extend(words.map(Input::LinkFlag));
            }
            "std" => self
                .flags
                .both_passes
                .push(format!("-std={}", text()?).into()),
            "pre-include" | "include" => {
                self.flags.both_passes.extend(["-include".into(), word()?])
            }
            "system-include" | "isystem" => {
                self.flags.both_passes.extend(["-isystem".into(), word()?])
            }
            "iquote" | "idirafter" | "Xclang" => self
                .flags
                .both_passes
                .extend([format!("-{name}").into(), word()?]),
            "MF" | "MT" | "MQ" => self.flags.host.extend([format!("-{name}").into(), word()?]),
            // The options of LLVM that GPU builds pass are for a GPU's back end.
            "mllvm" => _ = text()?,
            "I" | "include-path" => self.add_clang_flag(format!("-I{}", text()?))?,
            "D" | "define-macro" => self.add_clang_flag(format!("-D{}", text()?))?,
            "l" | "library" => self.add_clang_flag(format!("-l{}", text()?))?,
            "L" | "library-path" => self.add_clang_flag(format!("-L{}", text()?))?,
            "U" => self.add_clang_flag(format!("-U{}", text()?))?,
            _ => self.add_clang_flag(flag.into())?,
        }
        Ok(())
    }

    fn add_clang_flag(&mut self, flag: String) -> Result<()> {
        let starts = |prefixes: &str| prefixes.split(' ').any(|it| flag.starts_with(it));
        if let Some(lanes) = flag.strip_prefix("-DGPUINTRIN_CPU_WAVE_SIZE=") {
            ensure!(
                has("32 64", lanes),
                "GPUINTRIN_CPU_WAVE_SIZE must be 32 or 64"
            );
            self.fixed_lanes = lanes.parse().ok();
        }
        if let Some(path) = flag.strip_prefix("-o") {
            self.output = Some(path.into());
        } else if starts("-l -L -Wl, -shared -rdynamic -static -fuse-ld") {
            self.inputs.push(Input::LinkFlag(flag.into()));
        } else if starts("-I -D -U -isystem -Wno- -f -stdlib --gcc- --sysroot")
            && !starts("-fopenmp -fsanitize -flto -fprofile -fcoverage")
        {
            self.flags.both_passes.push(flag.into());
        } else {
            self.flags.host.push(flag.into());
        }
        Ok(())
    }

    /// Takes a value such as `arch=compute_70,code=sm_70` or `gfx90a,gfx1100`.
    fn add_gpus(&mut self, list: &str) {
        for name in list.split(|it: char| !it.is_alphanumeric() && it != '_') {
            if let Some(number) = name.strip_prefix("sm_").or(name.strip_prefix("compute_")) {
                let number = number.trim_end_matches(['a', 'f']).parse::<u32>();
                self.cuda_archs.extend(number.map(|it| it * 10));
            } else if let Some(number) = name.strip_prefix("gfx") {
                self.is_for_hip = true;
                self.amd_lanes
                    .get_or_insert(if number.starts_with('1') { 32 } else { 64 });
            }
        }
    }
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

fn put_back(rest: &mut VecDeque<OsString>, words: Vec<OsString>) {
    words.into_iter().rev().for_each(|it| rest.push_front(it));
}

/// nvcc splits a tool's options at spaces, and at commas that no backslash escapes.
fn split_list(list: &str) -> Vec<OsString> {
    let words = list.replace("\\,", "\0").replace('"', "");
    let words = words.split([',', ' ']).filter(|it| !it.is_empty());
    words.map(|it| it.replace('\0', ",").into()).collect()
}

fn read_options(path: &str) -> Result<Vec<OsString>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read the options in {path}"))?;
    let words = shlex::split(&text).with_context(|| format!("a quote in {path} is not closed"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}
