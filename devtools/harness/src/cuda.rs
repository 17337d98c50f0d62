//! NVIDIA's own compilers, which need no GPU.

use crate::project::WARNINGS;
use crate::toolkit::{NVCC_12_4, NVCC_13_0, NVCC_13_5, Toolkit};
use crate::{compile, root, target_dir};
use anyhow::Result;
use cargo_gpuintrin::process;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

/// A release of the CUDA toolkit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cuda {
    V12_4,
    V13_0,
    V13_5,
}

impl Cuda {
    pub const ALL: [Self; 3] = [Self::V12_4, Self::V13_0, Self::V13_5];
    /// Those whose PTX a driver of CUDA 13.0 takes.
    pub const FOR_CARD: [Self; 2] = [Self::V12_4, Self::V13_0];

    fn toolkit(self) -> Toolkit {
        [NVCC_12_4, NVCC_13_0, NVCC_13_5][self as usize]
    }

    /// The folder with `bin` and `lib`.
    pub fn root(self) -> Result<PathBuf> {
        let prefix = self.toolkit().installed()?;
        Ok(if self == Self::V12_4 {
            prefix
        } else {
            prefix.join("cu13")
        })
    }

    pub fn include(self) -> Result<PathBuf> {
        let folder = if self == Self::V12_4 {
            "targets/x86_64-linux/include"
        } else {
            "include"
        };
        Ok(self.root()?.join(folder))
    }

    /// Whether it can compile for a GPU such as `sm_70`.
    pub fn knows(self, gpu: &str) -> bool {
        match self {
            Self::V12_4 => !matches!(gpu, "sm_100" | "sm_120"),
            _ => gpu != "sm_70",
        }
    }

    pub fn nvcc(self) -> Result<Command> {
        Ok(Command::new(self.root()?.join("bin/nvcc")))
    }

    /// A program that takes a source file, an output file and then NVRTC's options.
    pub fn nvrtc(self) -> Result<Command> {
        let major = if self == Self::V12_4 { 12 } else { 13 };
        run_time_compiler(
            &self.root()?.join(format!("lib/libnvrtc.so.{major}")),
            &format!("nvrtc-{self}"),
        )
    }
}

impl fmt::Display for Cuda {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.toolkit().name.trim_start_matches("nvcc-"))
    }
}

/// Builds `rtc.c` on NVRTC's or hipRTC's `library`, as a program of that `name`.
pub fn run_time_compiler(library: &Path, name: &str) -> Result<Command> {
    let folder = target_dir().join("rtc");
    fs::create_dir_all(&folder)?;
    let (program, source) = (folder.join(name), root().join("devtools/harness/src/rtc.c"));
    let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    if modified(&program) < modified(&source) {
        let unfinished = tempfile::NamedTempFile::new_in(&folder)?.into_temp_path();
        let mut clang = compile::clang(22)?;
        clang.args(WARNINGS.split(' '));
        clang.args(name.starts_with("hip").then_some("-DHIP"));
        // The library may need a later libc than the linker sees.
        let loader = library.with_file_name("ld-linux-x86-64.so.2");
        clang.args(
            loader
                .exists()
                .then(|| compile::joined("-Wl,--dynamic-linker=", &loader)),
        );
        clang.args(["-Wl,--allow-shlib-undefined", "-o"]);
        process::run(clang.arg(&unfinished).arg(source).arg(library))?;
        unfinished.persist(&program)?;
    }
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", library.with_file_name(""));
    Ok(command)
}
