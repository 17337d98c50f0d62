//! A user's project: a folder, a clang and the installed library.
//!
//! A `usage` names one of the library's pkg-config files, such as `amdgcn` for `gpuintrin-rs-amdgcn`. `flags` are
//! written as on a command line, and [`Project::words`] splits them.

use std::borrow::BorrowMut;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::toolkit::LLVM_23;
use crate::{Device, Once, Program, Ptx, compile, library, once, root};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::{Clang, Llvm};
use tempfile::TempDir;

pub const WARNINGS: &str = "-Wall -Wextra -Werror";

pub struct Project {
    pub clang: Clang,
    /// Where the library is installed.
    pub prefix: PathBuf,
    folder: TempDir,
}

impl Project {
    /// An empty folder outside the checkout, with a space in its name.
    pub fn new(major: u32) -> Result<Self> {
        let path = compile::clang(major)?.get_program().into();
        Ok(Self {
            clang: Clang { major, path },
            prefix: library()?.to_owned(),
            folder: TempDir::with_prefix("a project ")?,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.path(name), text)?)
    }

    pub fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.path(name))?)
    }

    /// Splits `flags` at whitespace, and then replaces `$PREFIX` with the library's prefix and `$ROOT` with the checkout.
    pub fn words(&self, flags: &str) -> Vec<String> {
        let (prefix, root) = (self.prefix.to_string_lossy(), root().to_string_lossy());
        let expand = |word: &str| word.replace("$PREFIX", &prefix).replace("$ROOT", &root);
        flags.split_whitespace().map(expand).collect()
    }

    /// `program` with `flags`, in the project's folder.
    pub fn command(&self, program: impl AsRef<OsStr>, flags: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).args(self.words(flags));
        command
    }

    pub fn llvm(&self, tool: &str, flags: &str) -> Result<Command> {
        Ok(self.command(llvm_tool(tool)?, flags))
    }

    /// What pkg-config prints for `options` such as `--cflags`, split as a shell would.
    pub fn pkg_config(&self, usage: &str, options: &str) -> Result<Vec<String>> {
        let mut tool = self.command("pkg-config", &format!("{options} gpuintrin-rs-{usage}"));
        let flags = run(tool.env("PKG_CONFIG_PATH", self.prefix.join("lib/pkgconfig")))?;
        shlex::split(&flags).context("pkg-config left a quote open")
    }

    /// The flags that every run of clang gets. Build systems take them in a variable such as `CFLAGS`.
    pub fn base_flags(&self) -> Result<Vec<String>> {
        let mut flags = self.words(WARNINGS);
        if matches!(self.clang.major, 17 | 18 | 23) {
            // conda-forge's clang comes without a linker or offloading tools.
            flags.push(format!("-B{}/bin", llvm_prefix()?.display()));
        }
        Ok(flags)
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

    /// Debian can hold only one version of libomp, and every clang works with that one.
    pub fn clang_with_libomp(&self) -> Result<Command> {
        let mut clang = self.clang()?;
        clang.arg("-L").arg(llvm_prefix()?.join("lib"));
        Ok(clang)
    }

    /// Clang for a whole HIP program.
    pub fn hip(&self) -> Result<Command> {
        self.cc(&format!("{} -lamdhip64 -xhip", self.hip_runtime_flags()))
    }

    /// What Debian's HIP 5.2 needs, with or without this library.
    pub fn hip_runtime_flags(&self) -> String {
        let macros = self.macros_for_old_hip(64);
        let flags = format!("-D__HIP_PLATFORM_AMD__ -nogpulib {macros}");
        match self.clang.major {
            // The new driver needs a linker of clang's own version.
            23 => flags + " --no-offload-new-driver",
            _ => flags,
        }
    }

    /// Defines the names that the headers of HIP 5 and 6 use, and that newer clangs have dropped.
    pub fn macros_for_old_hip(&self, lanes: u32) -> String {
        let wave_size = format!("-D__AMDGCN_WAVEFRONT_SIZE={lanes}");
        let rounding = |name| format!(" -D__ocml_{name}_f64=__builtin_{name}");
        match self.clang.major {
            ..22 => String::new(),
            22 => wave_size,
            _ => wave_size + &["floor", "rint", "ceil"].map(rounding).concat(),
        }
    }

    /// [`Self::clang`] with `flags`.
    pub fn cc(&self, flags: &str) -> Result<Command> {
        let mut clang = self.clang()?;
        clang.args(self.words(flags));
        Ok(clang)
    }

    /// Clang with pkg-config's `--cflags`, then `flags`, and then `--libs` if the command links.
    pub fn cc_for(&self, usage: &str, flags: &str) -> Result<Command> {
        let (mut clang, flags) = (self.clang()?, self.words(flags));
        clang.args(self.pkg_config(usage, "--cflags")?).args(&flags);
        let stops_early = |flag: &String| matches!(&**flag, "-c" | "-S" | "-fsyntax-only");
        if !flags.iter().any(stops_early) {
            clang.args(self.pkg_config(usage, "--libs")?);
        }
        Ok(clang)
    }

    /// The command that links object files into the file `out`, with pkg-config's `--libs` alone.
    pub fn linker(&self, usage: &str, flags: &str) -> Result<Command> {
        let mut clang = self.clang_with_libomp()?;
        clang.args(self.words(flags)).args(["-o", "out"]);
        clang.args(self.pkg_config(usage, "--libs")?);
        Ok(clang)
    }

    /// Runs [`Self::cc_for`] to write the file `out`.
    pub fn compile(&self, usage: &str, flags: &str) -> Result<()> {
        silently(self.cc_for(usage, flags)?.args(["-o", "out"]))
    }

    /// Compiles a code object for AMD, and loads it into the interpreter.
    pub fn program(&self, usage: &str, flags: &str) -> Result<Program> {
        self.compile(usage, flags)?;
        self.load("out")
    }

    /// Compiles to the text of an LLVM module.
    pub fn ir(&self, usage: &str, flags: &str) -> Result<String> {
        self.compile(usage, &format!("{flags} -S -emit-llvm"))?;
        self.read("out")
    }

    /// Runs `clang` with the flags for `usage` after its own, to compile and link in one step.
    pub fn build(&self, clang: &mut Command, usage: &str, output: &str) -> Result<()> {
        clang.args(self.pkg_config(usage, "--cflags --libs")?);
        silently(clang.args(["-o", output]))
    }

    /// What a program prints. An OpenMP program is told that there is no GPU.
    pub fn run_on_host(&self, program: &str) -> Result<String> {
        let mut program = self.command(self.path(program), "");
        program.env("LD_LIBRARY_PATH", llvm_prefix()?.join("lib"));
        run(program.env("OMP_TARGET_OFFLOAD", "disabled"))
    }

    /// CMake, to configure the folder `source` into the folder `build`.
    pub fn cmake(&self, source: &Path) -> Command {
        let mut cmake = self.command("cmake", "-Werror=dev -B build -S");
        cmake.arg(source).env("CMAKE_PREFIX_PATH", &self.prefix);
        cmake.env("CC", &self.clang.path).env("CFLAGS", WARNINGS);
        cmake
    }

    pub fn cmake_build(&self) -> Result<()> {
        run(&mut self.command("cmake", "--build build")).map(drop)
    }

    pub fn load(&self, name: &str) -> Result<Program> {
        Device::Interpreter.load(self.path(name))
    }

    /// Extracts the code for `gpu` from a HIP program, and returns the file's name.
    pub fn unbundle(&self, program: &str, gpu: &str) -> Result<String> {
        let said = run(self.llvm("llvm-objdump", "--offloading")?.arg(program))?;
        let file = said.split_whitespace().find(|word| word.ends_with(gpu));
        let file = file.with_context(|| format!("no code for {gpu}: {said}"))?;
        Ok(file.into())
    }

    pub fn load_bundled(&self, program: &str, gpu: &str) -> Result<Program> {
        self.load(&self.unbundle(program, gpu)?)
    }

    /// Checks with NVIDIA's assembler that the file `ptx` is complete and valid, and returns its text.
    pub fn assemble_ptx(&self, ptx: &str, gpu: &str) -> Result<String> {
        Ptx::assemble(&self.path(ptx), gpu.parse()?, "-O0")?;
        self.read(ptx)
    }
}

pub fn llvm_tool(name: &str) -> Result<PathBuf> {
    static LLVM: Once<Llvm> = Once::new();
    once(&LLVM, Llvm::find)?.tool(name)
}

pub fn llvm_prefix() -> Result<PathBuf> {
    let tool = llvm_tool("llvm-link")?;
    let prefix = tool.ancestors().nth(2).context("LLVM has no prefix")?;
    Ok(prefix.into())
}

/// Runs `command`, and fails if it prints any message, since some of LLVM's warnings get past `-Werror`.
pub fn silently(mut command: impl BorrowMut<Command>) -> Result<()> {
    let command = command.borrow_mut();
    let output = command.output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_clean = output.status.success() && messages.is_empty();
    ensure!(is_clean, "{command:?} said:\n{messages}");
    Ok(())
}

/// Asserts that `command` fails with one error and no warning, and that the error has `words`.
#[track_caller]
pub fn assert_one_error(mut command: impl BorrowMut<Command>, words: &str) {
    let command = command.borrow_mut();
    let output = command.output().expect("the program can be run");
    let messages = String::from_utf8_lossy(&output.stderr);
    let is_complaint = |line: &&str| {
        ["error: ", "warning: ", "error #", "warning #"]
            .iter()
            .any(|it| line.contains(it))
    };
    let complaints: Vec<&str> = messages.lines().filter(is_complaint).collect();
    assert!(
        !output.status.success() && matches!(complaints[..], [only] if only.contains(words)),
        "{command:?} should give one error with `{words}`, but said:\n{messages}"
    );
}
