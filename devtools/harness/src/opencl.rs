//! SPIR-V: getting it from clang, validating it, and running it on Intel's OpenCL runtime for CPUs.

use crate::compile::{clang, joined};
use crate::toolkit::{INTEL_OPENCL, SPIRV_TOOLS};
use crate::{Once, once, root, target_dir};
use anyhow::Result;
use cargo_gpuintrin::ir::{map_lines, pattern};
use cargo_gpuintrin::process;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug)]
pub struct OpenCl {
    pub lanes: u32,
    /// Whether each row of a block starts a new wave, as it does there by default. Otherwise the runtime
    /// gives wrong ids in a partial block of several rows.
    pub by_rows: bool,
}

impl OpenCl {
    /// With the waves that GPUs have.
    pub fn new(lanes: u32) -> Self {
        Self {
            lanes,
            by_rows: false,
        }
    }

    pub(crate) fn serving(self, module: &Path) -> Result<Command> {
        static SERVER: Once<PathBuf> = Once::new();
        let mut server = Command::new(once(&SERVER, build_server)?);
        server
            .arg(module)
            .env("LD_LIBRARY_PATH", INTEL_OPENCL.installed()?.join("lib"));
        server.env("CL_CONFIG_CPU_VECTORIZER_MODE", self.lanes.to_string());
        server.env(
            "CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION",
            if self.by_rows { "0" } else { "-1" },
        );
        // The same code on every machine. For AVX2 its compiler crashes on some vectors of 16 lanes' bytes,
        // and for older CPUs it lacks some operations on 32 lanes.
        let cpu = if self.lanes < 32 {
            "corei7"
        } else {
            "core-avx2"
        };
        server.env("CL_CONFIG_CPU_TARGET_ARCH", cpu);
        server.env("CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE", "64KB");
        Ok(server)
    }
}

fn build_server() -> Result<PathBuf> {
    let libraries = INTEL_OPENCL.installed()?.join("lib");
    let unfinished = tempfile::NamedTempFile::new_in(target_dir())?.into_temp_path();
    let mut command = clang(22)?;
    command
        .args(["-O1", "-Wall", "-Wextra", "-Werror", "-o"])
        .arg(&unfinished);
    command.arg(root().join("devtools/harness/src/opencl_server.c"));
    command
        .arg(joined("-L", &libraries))
        .args(["-lintelocl", "-Wl,--allow-shlib-undefined"]);
    process::run(&mut command)?;
    let path = target_dir().join("opencl-server");
    unfinished.persist(&path)?;
    Ok(path)
}

pub fn check_spirv(module: &Path) -> Result<()> {
    process::run(Command::new(SPIRV_TOOLS.installed()?.join("bin/spirv-val")).arg(module)).map(drop)
}

/// Makes a kernel's plain pointers global ones, which are all that OpenCL can pass. Clang 23 does that itself,
/// and so the tests' sources need not differ by vendor.
pub(crate) fn with_global_parameters(module: &str) -> String {
    let parameter = pattern(
        r"([( ])(ptr(?: addrspace\(4\))?) (?:[a-z_]+(?:\(\(.*?\)\)|\([a-z_, :\d]{2,}\))? |\d+ )*(%[\w.]+)",
    );
    let mut casts = String::new();
    map_lines(module, |line| {
        if line.starts_with("define ") && line.contains(" spir_kernel ") {
            return parameter.replace_all(line, |found: &regex_lite::Captures| {
                let (ty, name) = (&found[2], &found[3]);
                casts += &format!(
                    "  {name}.bits = ptrtoint ptr addrspace(1) {name}.global to i64\n  \
                     {name} = inttoptr i64 {name}.bits to {ty}\n"
                );
                format!("{}ptr addrspace(1) {name}.global", &found[1])
            });
        }
        match line.starts_with("  ") && !line.contains(" alloca ") {
            true => (std::mem::take(&mut casts) + line).into(),
            false => line.into(),
        }
    })
}
