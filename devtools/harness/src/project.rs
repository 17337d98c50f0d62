//! A user's folder and compiler.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::toolkit::LLVM_23;
use crate::{Arg, Device, Launch, Program, Ptx, library};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use tempfile::TempDir;

pub const WARNINGS: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

pub struct Project {
    pub clang: Clang,
    /// Where the library is installed.
    pub prefix: PathBuf,
    folder: TempDir,
}

impl Project {
    /// An empty folder outside the checkout, with a space in its name.
    pub fn new(clang: u32) -> Result<Self> {
        Ok(Self {
            clang: Clang::find(clang)?,
            prefix: library()?.to_owned(),
            folder: TempDir::with_prefix("a project ")?,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        fs::write(self.path(name), text)?;
        Ok(self.path(name))
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder);
        command
    }

    /// Clang with strict warnings, and no flag for the library.
    pub fn clang(&self) -> Result<Command> {
        let mut clang = self.clang.command();
        clang.current_dir(&self.folder).args(self.base_flags()?);
        Ok(clang)
    }

    /// As [`Self::clang`], but clang 23 gets the tools of its own version, which only the long tests have.
    pub fn clang_with_own_linker(&self) -> Result<Command> {
        let mut clang = self.clang.command();
        if self.clang.major == 23 {
            let tools = LLVM_23.installed()?.join("bin");
            let others = env::var_os("PATH").unwrap_or_default();
            let folders = [tools.clone(), llvm_prefix()?.join("bin")];
            let path = env::join_paths(folders.into_iter().chain(env::split_paths(&others)))?;
            clang.env("PATH", path).arg("-B").arg(tools);
        }
        clang.current_dir(&self.folder).args(self.base_flags()?);
        Ok(clang)
    }

    fn base_flags(&self) -> Result<Vec<String>> {
        let mut flags = WARNINGS.map(String::from).to_vec();
        if self.clang.major == 23 {
            // conda-forge's clang comes without a linker or offloading tools.
            flags.push(format!("-B{}/bin", llvm_prefix()?.display()));
        }
        Ok(flags)
    }

    /// The flags of [`Self::clang`] and `others`, for a variable such as `CFLAGS`.
    pub fn flags_variable(&self, others: &[&str]) -> Result<String> {
        Ok([self.base_flags()?.join(" "), others.join(" ")].join(" "))
    }

    /// What pkg-config prints for `options` such as `--cflags`, split as a shell would.
    pub fn flags(&self, usage: &str, options: &[&str]) -> Result<Vec<String>> {
        let flags = run(Command::new("pkg-config")
            .env("PKG_CONFIG_PATH", self.prefix.join("lib/pkgconfig"))
            .args(options)
            .arg(format!("gpuintrin-rs-{usage}")))?;
        shlex::split(&flags).context("pkg-config left a quote open")
    }

    /// Runs `clang` with the flags for `usage`, to make an object file or assembly.
    pub fn compile(&self, clang: &mut Command, usage: &str, output: &str) -> Result<()> {
        clang.args(self.flags(usage, &["--cflags"])?);
        silently(clang.args(["-o", output]))
    }

    /// Runs `clang` with the flags for `usage`, to compile and link in one step.
    pub fn build(&self, clang: &mut Command, usage: &str, output: &str) -> Result<()> {
        clang.args(self.flags(usage, &["--cflags", "--libs"])?);
        silently(clang.args(["-o", output]))
    }

    /// Clang for a whole HIP program.
    pub fn hip(&self) -> Result<Command> {
        let mut clang = self.clang()?;
        clang.args(hip_runtime_flags(self.clang.major));
        clang.args(["-lamdhip64", "-xhip"]);
        Ok(clang)
    }

    /// Debian can hold only one version of libomp, and every clang here works with that.
    pub fn clang_with_libomp(&self) -> Result<Command> {
        let mut clang = self.clang()?;
        clang.arg("-L").arg(llvm_prefix()?.join("lib"));
        Ok(clang)
    }

    /// What an OpenMP program prints when it has no GPU.
    pub fn run_on_host(&self, program: &str) -> Result<String> {
        run((self.command(self.path(program)))
            .env("LD_LIBRARY_PATH", llvm_prefix()?.join("lib"))
            .env("OMP_TARGET_OFFLOAD", "disabled"))
    }

    /// CMake, to configure `source` into the folder `build`.
    pub fn cmake(&self, source: &Path) -> Command {
        let mut cmake = self.command("cmake");
        cmake.args(["-Werror=dev", "-B", "build", "-S"]).arg(source);
        cmake.env("CC", &self.clang.path);
        cmake.env("CFLAGS", WARNINGS.join(" "));
        cmake.env("CMAKE_PREFIX_PATH", &self.prefix);
        cmake
    }

    pub fn cmake_build(&self) -> Result<String> {
        run(self.command("cmake").args(["--build", "build"]))
    }

    pub fn load(&self, name: &str) -> Result<Program> {
        Device::Interpreter.load(self.path(name))
    }

    /// What one block of `kernel` writes over the zeros that are its only argument.
    pub fn output<const N: usize>(
        &self,
        code: &str,
        kernel: &str,
        threads: u32,
    ) -> Result<[u32; N]> {
        let mut out = [0; N];
        let launch = Launch::linear(1, threads);
        (self.load(code)?).run(kernel, launch, &mut [Arg::output(&mut out)])?;
        Ok(out)
    }

    /// The code for `gpu` inside a HIP program.
    pub fn load_bundled(&self, program: &str, gpu: &str) -> Result<Program> {
        let said = run(self.llvm("llvm-objdump")?.args(["--offloading", program]))?;
        let file = said.split_whitespace().find(|word| word.ends_with(gpu));
        self.load(file.with_context(|| format!("no code for {gpu}: {said}"))?)
    }

    pub fn llvm(&self, tool: &str) -> Result<Command> {
        Ok(self.command(Llvm::find()?.tool(tool)?))
    }

    /// Checks with NVIDIA's assembler that `ptx` is whole and valid, and returns its text.
    pub fn assemble_ptx(&self, ptx: &str, gpu: &str) -> Result<String> {
        Ptx::assemble(&self.path(ptx), gpu.parse()?, "-O0")?;
        Ok(fs::read_to_string(self.path(ptx))?)
    }
}

/// What Debian's HIP 5.2 needs, with or without this library.
pub fn hip_runtime_flags(major: u32) -> Vec<&'static str> {
    let mut flags = vec!["-D__HIP_PLATFORM_AMD__", "-nogpulib"];
    flags.extend(what_hip_still_expects(major, 64));
    // The new driver takes a linker of clang's own version.
    flags.extend((major == 23).then_some("--no-offload-new-driver"));
    flags
}

/// What clang has dropped, and the headers of HIP 5 and 6 use.
pub fn what_hip_still_expects(major: u32, lanes: u32) -> Vec<&'static str> {
    let mut flags = Vec::from_iter((major >= 22).then_some(match lanes {
        32 => "-D__AMDGCN_WAVEFRONT_SIZE=32",
        _ => "-D__AMDGCN_WAVEFRONT_SIZE=64",
    }));
    if major == 23 {
        flags.extend([
            "-D__ocml_floor_f64=__builtin_floor",
            "-D__ocml_rint_f64=__builtin_rint",
            "-D__ocml_ceil_f64=__builtin_ceil",
        ]);
    }
    flags
}

pub fn llvm_prefix() -> Result<PathBuf> {
    let tool = Llvm::find()?.tool("llvm-link")?;
    Ok(tool
        .ancestors()
        .nth(2)
        .context("LLVM has no prefix")?
        .into())
}

/// Some of LLVM's warnings get past `-Werror`, so any message at all is a failure.
pub fn silently(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_clean = output.status.success() && messages.is_empty();
    ensure!(is_clean, "{command:?} said:\n{messages}");
    Ok(())
}

/// Asserts that `command` fails with one error and no warning, and that the error has `words`.
#[track_caller]
pub fn assert_one_error(command: &mut Command, words: &str) {
    let output = command.output().expect("the program can be run");
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_complaint = |line: &&str| line.contains("error: ") || line.contains("warning: ");
    let complaints: Vec<&str> = messages.lines().filter(is_complaint).collect();
    assert!(
        !output.status.success() && matches!(complaints[..], [only] if only.contains(words)),
        "{command:?} should give one error with `{words}`, but said:\n{messages}"
    );
}
