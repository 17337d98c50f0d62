//! Runs clang: on each source for the device and for the host, and then to link.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, IsTerminal, Write};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use tempfile::TempDir;

use crate::options::{Goal, Options};
use crate::table::Module;
use crate::{names, retarget};

/// Where the install has the vendors' header and library names, and the flags.
const TOOLKIT: &str = "lib/gpuintrin-rs/cpu-cc";
const PRELUDE: &str = "include/gpuintrin_rs/cpu/program/prelude.hpp";

/// nvcc accepts what these allow, and code that was written for it relies on that.
const LENIENT: &str = "-fno-strict-aliasing -fno-strict-return -Wno-c++11-narrowing -Wno-register \
    -Wno-reserved-user-defined-literal -Wno-vla-cxx-extension -Wno-pass-failed -Wno-unused-command-line-argument";
/// NVPTX's ABI passes each argument of a kernel whole, so a thunk can be written from the IR alone.
const DEVICE_PASS: &str = "-x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_80 \
    --cuda-feature=+ptx78 --cuda-noopt-device-debug -Xclang=-fcuda-allow-variadic-functions -fno-builtin-printf \
    -fno-strict-float-cast-overflow -Xclang=-fdebug-info-for-profiling \
    -Xclang=-fsanitize=thread -Xclang=-disable-llvm-passes -w -S -emit-llvm";
/// ThreadSanitizer's hooks show the launch each access. Its runtime is not linked, so nothing needs its call stack.
const BACK_END: &str = "-Xclang=-fsanitize=thread -mllvm=-tsan-instrument-func-entry-exit=0 \
    -mllvm=-simplifycfg-hoist-common=false -mllvm=-inline-threshold=600";
/// Unlike CUDA's host pass, HIP's needs no toolkit to know how to launch, and has managed variables.
const HOST_PASS: &str =
    "-x hip --cuda-host-only -nogpuinc -nogpulib --offload-arch=gfx90a -Wno-option-ignored";
/// A call that the optimiser has merged with another, or turned into a jump, has no line for a report to name.
const KEEP_LINES: &str = "-fno-optimize-sibling-calls -mllvm=-simplifycfg-sink-common=false \
    -mllvm=-simplifycfg-hoist-common=false -mllvm=-disable-branch-fold";

/// The host's stubs have no debug information. But an error at each use of a kernel names the lambdas that reach it.
const LIST_LAUNCHES: &str = "-D__GPU_RS_LIST_LAUNCHES -fsyntax-only -w -Wno-fatal-errors -ferror-limit=0 -ftemplate-backtrace-limit=0";

/// What a compile error means if it matches the pattern.
const LACKS: [(&str, &str); 5] = [
    (
        r"error: .*'((cuda|hip)\w*(Texture|Surface|Array|Channel|ResourceDesc)|(tex|surf)[123]D|texture\b)",
        "textures and surfaces",
    ),
    (
        r"error: .*(in asm|__builtin_amdgcn|__nvvm)",
        "inline assembly and the vendors' builtins",
    ),
    (
        r"error: .*(__global__ function .* in __(device|global)__ function|device-side kernel|kernel launch from)",
        "launches from a kernel",
    ),
    (
        r"error: .*'(cu|hip|roc|nv|npp|mma|thrust/)[\w/.]*' file not found|cannot find -l(cu|hip|roc|nv)",
        "the vendors' libraries, such as cuBLAS",
    ),
    (
        r"error: .*(identifier|type name|member named( '\w+' in)?) '(cuda|hip|cu|CU)[A-Z]\w*'",
        "that part of the runtime API",
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Cuda,
    Hip,
    C,
    Cpp,
}

pub struct Compiler<'a> {
    options: &'a Options,
    pub clang: PathBuf,
    pub toolkit: PathBuf,
    prelude: PathBuf,
    scratch: TempDir,
}

impl<'a> Compiler<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let program = env::current_exe()?;
        let prefix = program.ancestors().nth(2).unwrap_or(&program);
        let toolkit = prefix.join(TOOLKIT);
        ensure!(
            toolkit.exists(),
            "{} is missing: run this command where `make install` put it",
            toolkit.display()
        );
        Ok(Self {
            options,
            clang: find_clang()?,
            toolkit,
            prelude: prefix.join(PRELUDE),
            scratch: tempfile::tempdir()?,
        })
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn preprocess(&self, source: &Path) -> Result<()> {
        let mut clang = self.host_pass(source, self.language_of(source)?);
        clang.args(
            self.options
                .output
                .iter()
                .flat_map(|it| [Path::new("-o"), it]),
        );
        self.run(&mut clang)
    }

    pub fn compile(&self, source: &Path, object: &Path) -> Result<()> {
        let language = self.language_of(source)?;
        let mut host = self.host_pass(source, language);
        host.args(self.dependency_flags(object)).arg("-c");
        if matches!(language, Language::C | Language::Cpp) {
            return self.run(host.arg("-o").arg(object));
        }
        let id = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((path::absolute(source)?, &self.options.flags));
        let id = format!("{id:016x}");
        let mut extra_flags = self.join_chevrons(source)?;
        let mut device_ir = self.device_pass(source, language, &id, &extra_flags)?;
        let [id_file, host_ir] = ["id", "host.ll"].map(|it| self.scratch(it));
        fs::write(&id_file, format!("{id}\0"))?;
        host.args(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"])
            .arg(id_file)
            .args(&extra_flags);
        self.run(
            host.arg(format!("-Xclang=-cuid={id}"))
                .args(["-S", "-emit-llvm", "-o"])
                .arg(&host_ir),
        )?;
        let host_ir = retarget::host(&fs::read_to_string(host_ir)?)?;
        // Clang leaves out a `__device__ const` variable that only the host names.
        if names::is_any_missing(&host_ir, &device_ir)? {
            extra_flags.push("-fkeep-static-consts".into());
            let with_constants = self.device_pass(source, language, &id, &extra_flags)?;
            device_ir = retarget::weaken_new_imports(&device_ir, with_constants);
        }
        if names::has_unnamed_type(&host_ir) {
            self.check_lambdas(source, language, &extra_flags)?;
        }
        let host_ir = names::pair(&host_ir, &device_ir)?;
        let host_object = self.compile_ir(
            "host",
            &host_ir,
            &[
                "-O2",
                "-Xclang=-disable-llvm-passes",
                "-mllvm=-disable-branch-fold",
            ]
            .map(OsString::from),
        )?;
        let mut flags = vec![self.device_level().into(), self.flags_in("device.rsp")];
        flags.extend(BACK_END.split_whitespace().map(OsString::from));
        let device_object = self.compile_ir("device", &device_ir, &flags)?;

        // Redirecting the hooks now lets any compiler link the object.
        let mut combine = Command::new(&self.clang);
        combine
            .args(["-r", "-nostdlib"])
            .arg(self.flags_in("wraps.rsp"));
        self.run(
            combine
                .args([host_object, device_object])
                .arg("-o")
                .arg(object),
        )
    }

    pub fn write_empty_object(&self, object: &Path) -> Result<()> {
        self.run(
            Command::new(&self.clang)
                .args(["-c", "-xc", "/dev/null", "-o"])
                .arg(object),
        )
    }

    pub fn link(&self, inputs: &[OsString], output: &Path) -> Result<()> {
        if self.options.goal == Goal::Archive {
            let archive = self.scratch("archive.a");
            let objects = inputs
                .iter()
                .filter(|it| !it.as_encoded_bytes().starts_with(b"-"));
            self.run(Command::new("ar").arg("qcs").arg(&archive).args(objects))?;
            return Ok(fs::copy(archive, output).map(drop)?);
        }
        let mut clang = Command::new(&self.clang);
        clang.args(["--driver-mode=g++", "-Wno-unused-command-line-argument"]);
        // A library that is loaded later must share the program's runtime, which keeps pointers into it.
        clang.arg(
            "-Wl,--export-dynamic-symbol=__gpu_*,--export-dynamic-symbol=__wrap___*,-z,nodelete",
        );
        clang
            .arg("-L")
            .arg(self.toolkit.join("lib64"))
            .args(&self.options.flags.host);
        clang.args(&self.options.flags.both_passes);
        clang.args(self.options.is_verbose.then_some("-v"));
        self.run(clang.args(inputs).args(["-lcudart", "-o"]).arg(output))
    }

    /// Returns the device code as IR for the CPU.
    fn device_pass(
        &self,
        source: &Path,
        language: Language,
        id: &str,
        flags: &[OsString],
    ) -> Result<String> {
        let (options, ir) = (self.options, self.scratch("device.ll"));
        let mut front_end = self.front_end(language);
        front_end.args(flags);
        front_end
            .args(DEVICE_PASS.split_whitespace())
            .arg(self.flags_in("device.rsp"));
        front_end
            .args((!options.has_debug_info).then_some("-Xclang=-debug-info-kind=line-tables-only"));
        self.run(
            front_end
                .args([self.device_level(), &format!("-Xclang=-cuid={id}"), "-o"])
                .arg(&ir)
                .arg(source),
        )?;

        let is_cuda = language == Language::Cuda;
        let module = Module {
            id,
            is_relocatable: options.is_relocatable,
            lanes: options.lanes(is_cuda),
            has_fixed_lanes: options.fixed_lanes.is_some(),
            is_cuda,
            checks_races: !options.skips_races,
        };
        retarget::for_cpu(&fs::read_to_string(&ir)?, &module)
    }

    /// Refuses a source in which each pass gives kernels a lambda that the other does not, as the counts could agree.
    fn check_lambdas(&self, source: &Path, language: Language, flags: &[OsString]) -> Result<()> {
        let mut device = self.front_end(language);
        device.args(DEVICE_PASS.split_whitespace()).arg(source);
        let position = Regex::new(r"\((lambda|unnamed \w+) at .*?:\d+:\d+\)")?;
        let lambdas = |mut pass: Command| -> Result<BTreeSet<String>> {
            pass.args(flags).args(LIST_LAUNCHES.split(' '));
            let said = pass.arg("-MF").arg(self.scratch("d")).output()?.stderr;
            let said = String::from_utf8_lossy(&said);
            Ok(position
                .find_iter(&said)
                .map(|it| it.as_str().into())
                .collect())
        };
        let (host, device) = (lambdas(self.host_pass(source, language))?, lambdas(device)?);
        match host
            .difference(&device)
            .zip(device.difference(&host))
            .next()
        {
            Some((host, device)) => bail!(
                "only the host passes {host} to a kernel, and only the device {device}: define and launch each \
                 outside any `#if` on __CUDA_ARCH__ or __HIP_DEVICE_COMPILE__, which its body may still have"
            ),
            None => Ok(()),
        }
    }

    fn compile_ir(&self, name: &str, ir: &str, flags: &[OsString]) -> Result<PathBuf> {
        let [source, object] = ["ll", "o"].map(|it| self.scratch(name).with_extension(it));
        fs::write(&source, ir)?;
        let mut clang = Command::new(&self.clang);
        clang.args(["-c", "-w", "-fPIC"]).args(flags).arg(source);
        self.run(clang.arg("-o").arg(&object)).map(|()| object)
    }

    /// nvcc accepts the `<< <` and `>> >` that formatters leave. Returns the flags that show clang a mended source.
    fn join_chevrons(&self, source: &Path) -> Result<Vec<OsString>> {
        let (text, mended) = (fs::read(source)?, self.scratch("source"));
        let launch = Regex::new(r"<< <([^;]*?,[^;]*?)>> ?> *\(")?;
        let text = String::from_utf8_lossy(&text);
        let Cow::Owned(text) = launch.replace_all(&text, " <<<$1>>>(") else {
            return Ok(Vec::new());
        };
        fs::write(&mended, text)?;
        let pair = OsString::from_iter([source.as_os_str(), ";".as_ref(), mended.as_os_str()]);
        Ok(vec!["-Xclang=-remap-file".into(), "-Xclang".into(), pair])
    }

    fn device_level(&self) -> &str {
        if self.options.is_device_debug {
            "-O0"
        } else {
            "-O2"
        }
    }

    fn host_pass(&self, source: &Path, language: Language) -> Command {
        let mut clang = self.front_end(language);
        match language {
            Language::C => clang.args(["-x", "c"]),
            Language::Cpp => clang.args(["-x", "c++"]),
            _ => clang.args(HOST_PASS.split(' ')),
        };
        // Reports name the host's lines too.
        clang.args(match self.options.has_debug_info {
            true => ["-g", "-O0"],
            false => ["-gline-tables-only", "-O2"],
        });
        clang
            .args(KEEP_LINES.split_whitespace())
            .args(&self.options.flags.host)
            .arg(source);
        clang
    }

    fn front_end(&self, language: Language) -> Command {
        let mut clang = Command::new(&self.clang);
        clang.args(LENIENT.split_whitespace());
        // These come first, in case the build also names a real toolkit's headers.
        clang.arg("-I").arg(self.toolkit.join("include"));
        if matches!(language, Language::Cuda | Language::Hip) {
            clang.arg("-I").arg(
                self.prelude
                    .ancestors()
                    .nth(4)
                    .expect("it is under `include`"),
            );
            clang
                .args(["-DGPUINTRIN_RS_CPU", "-include"])
                .arg(&self.prelude);
            clang.args(self.options.is_relocatable.then_some("-fgpu-rdc"));
        }
        clang.args(match language {
            Language::Cuda => Some(format!("-D__GPU_RS_CUDA_ARCH={}", self.options.cuda_arch())),
            Language::Hip => Some(format!(
                "-D__GPU_RS_HIP_LANES={}",
                self.options.lanes(false)
            )),
            _ => None,
        });
        let is_for_cpp = |it: &&OsString| {
            it.to_str()
                .is_some_and(|it| it.starts_with("-std=") && it.contains("++"))
        };
        clang.args(
            self.options
                .flags
                .both_passes
                .iter()
                .filter(|it| language != Language::C || !is_for_cpp(it)),
        );
        clang
    }

    /// Clang would name the dependency file and its rule after the host pass's temporary object.
    fn dependency_flags(&self, object: &Path) -> Vec<OsString> {
        let has = |names: [&str; 2]| {
            self.options
                .flags
                .host
                .iter()
                .any(|it| names.iter().any(|name| it == name))
        };
        let defaults = [
            (["-MF", "-MF"], object.with_extension("d")),
            (["-MQ", "-MT"], object.into()),
        ];
        let missing = defaults
            .into_iter()
            .filter(|(names, _)| has(["-MD", "-MMD"]) && !has(*names));
        missing
            .flat_map(|(names, path)| [names[0].into(), path.into()])
            .collect()
    }

    fn language_of(&self, source: &Path) -> Result<Language> {
        let extension = source.extension().and_then(|it| it.to_str());
        let is_cuda = match self.options.language.as_deref().or(extension) {
            Some("hip") => return Ok(Language::Hip),
            Some("c") => return Ok(Language::C),
            name => matches!(name, Some("cu" | "cuda")),
        };
        if self.options.is_for_hip {
            return Ok(Language::Hip);
        }
        // hipcc also compiles .cu and .cpp files. `-H` lists the headers even if the file has errors as plain C++.
        let mut scan = self.front_end(Language::Cpp);
        let headers = scan
            .args(["-x", "c++", "-M", "-MG", "-H"])
            .arg(source)
            .output()?
            .stderr;
        let is_hips = |line: &str| {
            line.contains("cpu-cc/include/hip/") && (is_cuda || !line.ends_with("_api.h"))
        };
        Ok(
            match String::from_utf8_lossy(&headers).lines().any(is_hips) {
                true => Language::Hip,
                false if is_cuda => Language::Cuda,
                false => Language::Cpp,
            },
        )
    }

    fn flags_in(&self, name: &str) -> OsString {
        OsString::from_iter(["@".as_ref(), self.toolkit.join(name).as_os_str()])
    }

    fn run(&self, command: &mut Command) -> Result<()> {
        if command.get_program() == self.clang && io::stderr().is_terminal() {
            command.arg("-fcolor-diagnostics");
        }
        let program = Path::new(command.get_program()).display().to_string();
        let output = command
            .stdout(io::stdout())
            .output()
            .with_context(|| format!("cannot run {program}"))?;
        io::stderr().write_all(&output.stderr)?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let is_said = |pattern| Regex::new(pattern).expect("it is valid").is_match(&said);
        match LACKS.iter().find(|it| is_said(it.0)) {
            Some((_, feature)) => bail!(
                "the CPU launch lacks {feature}; leave that code out under `#ifndef GPUINTRIN_RS_CPU`"
            ),
            None if is_said(r"undefined .*\.[0-9a-f]{16}\b") => {
                bail!(
                    "device code uses a function or a variable of another file: compile both with -rdc=true or -fgpu-rdc"
                )
            }
            None => bail!("{program} failed"),
        }
    }
}

/// A distribution's plain `clang` is often older than the ones that it has with a number.
fn find_clang() -> Result<PathBuf> {
    let chosen = env::var_os("GPUINTRIN_CLANG").filter(|it| !it.is_empty());
    let usual = (19..40)
        .rev()
        .map(|major| format!("clang-{major}"))
        .chain(["clang".into()]);
    let names: Vec<OsString> =
        chosen.map_or_else(|| usual.map(OsString::from).collect(), |it| vec![it]);
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut paths = names
        .iter()
        .flat_map(|name| folders.iter().map(move |it| it.join(name)));
    paths
        .find(|it| it.is_file())
        .context("cannot find clang: install clang 19 or later, or set GPUINTRIN_CLANG to its path")
}
