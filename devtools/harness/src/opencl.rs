//! Prepares and validates SPIR-V, and runs it on Intel's OpenCL runtime for CPUs.

use crate::compile::{clang, joined};
use crate::project::WARNINGS;
use crate::server::Server;
use crate::toolkit::{INTEL_OPENCL, SPIRV_TOOLS};
use crate::{Once, once, root, target_dir};
use anyhow::{Result, ensure};
use cargo_gpuintrin::ir::{map_lines, pattern};
use cargo_gpuintrin::process;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

#[derive(Clone, Copy, Debug)]
pub struct OpenCl {
    pub lanes: u32,
    /// Whether each row of a block starts a new wave, which is this runtime's default. Without that, the runtime
    /// gives wrong ids in a partial block of several rows.
    pub by_rows: bool,
}

impl OpenCl {
    /// Waves take consecutive threads across the rows of a block, as on a GPU.
    pub fn new(lanes: u32) -> Self {
        Self {
            lanes,
            by_rows: false,
        }
    }

    pub(crate) fn serve(self, module: &Path) -> Result<Server> {
        self.serve_from(&INTEL_OPENCL.installed()?.join("lib"), module)
    }

    fn serve_from(self, libraries: &Path, module: &Path) -> Result<Server> {
        static SERVER: Once<PathBuf> = Once::new();
        let mut server = Command::new(once(&SERVER, build_server)?);
        server.arg(module);
        server.env("CL_CONFIG_CPU_VECTORIZER_MODE", self.lanes.to_string());
        let construction = if self.by_rows { "0" } else { "-1" };
        server.env("CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION", construction);
        // A fixed CPU gives the same code on every machine. For AVX2, the runtime's compiler crashes on some
        // byte vectors in waves of 16 lanes. For older CPUs, it lacks some operations on 32 lanes.
        let cpu = match self.lanes {
            ..32 => "corei7",
            _ => "core-avx2",
        };
        server.env("CL_CONFIG_CPU_TARGET_ARCH", cpu);
        server.env("CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE", "64KB");
        let libraries = libraries.canonicalize()?;
        Server::prepared(server, Box::new(move |it| use_runtime(it, &libraries)))
    }
}

/// The runtime looks for its files beside the real path of its own library, but cuts that path at the first
/// space. If `libraries` has a space, the server uses a temporary mirror of it, which this function returns.
fn use_runtime(server: &mut Command, libraries: &Path) -> Result<Option<TempDir>> {
    let has_space = |path: &Path| path.to_string_lossy().contains(' ');
    let stand_in = (has_space(libraries).then(|| mirror(libraries, ".tmp"))).transpose()?;
    let folder = stand_in.as_ref().map_or(libraries, TempDir::path);
    ensure!(
        !has_space(folder),
        "Intel's OpenCL runtime needs a path without spaces; set XDG_CACHE_HOME or TMPDIR to one"
    );
    server.env("LD_LIBRARY_PATH", folder);
    Ok(stand_in)
}

/// A temporary folder with a copy of the runtime's own library, and links to the rest.
fn mirror(libraries: &Path, prefix: &str) -> Result<TempDir> {
    let folder = TempDir::with_prefix(prefix)?;
    for file in fs::read_dir(libraries)? {
        let name = file?.file_name();
        let (from, to) = (libraries.join(&name), folder.path().join(&name));
        match name.to_string_lossy().starts_with("libintelocl.so.") {
            true => fs::copy(from, to).map(drop)?,
            false => symlink(from, to)?,
        }
    }
    Ok(folder)
}

fn build_server() -> Result<PathBuf> {
    let libraries = INTEL_OPENCL.installed()?.join("lib");
    let unfinished = tempfile::NamedTempFile::new_in(target_dir())?.into_temp_path();
    let mut command = clang(22)?;
    command
        .arg("-O1")
        .args(WARNINGS.split(' '))
        .arg("-o")
        .arg(&unfinished);
    command.arg(root().join("devtools/harness/src/opencl_server.c"));
    command.arg(joined("-L", &libraries));
    command.args(["-lintelocl", "-Wl,--allow-shlib-undefined"]);
    process::run(&mut command)?;
    let path = target_dir().join("opencl-server");
    unfinished.persist(&path)?;
    Ok(path)
}

pub fn check_spirv(module: &Path) -> Result<()> {
    process::run(Command::new(SPIRV_TOOLS.installed()?.join("bin/spirv-val")).arg(module)).map(drop)
}

/// Rewrites a kernel's generic pointer parameters as global ones, since OpenCL cannot pass generic pointers.
/// Clang 23 does that itself. Either way, the tests can use the same source for every vendor.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arg, Compile, Header, Launch};

    #[test]
    #[ignore = "make test-full runs it"]
    fn the_runtime_may_lie_in_a_path_with_a_space() -> Result<()> {
        let libraries = mirror(&INTEL_OPENCL.installed()?.join("lib"), "a space")?;
        let source = libraries.path().join("seven.c");
        let kernel = "#include <gpuintrin.h>\n__gpu_kernel void seven(int *out) { *out = 7; }";
        fs::write(&source, kernel)?;
        let compile = Compile::new(&source, "spirv64-intel-wave8".parse()?);
        let module = compile.clang(23).header(Header::Clang).run()?;
        let mut out = [0];
        let server = OpenCl::new(8).serve_from(libraries.path(), &module)?;
        let launch = Launch::blocks([1; 3], [1; 3]);
        server.run("seven", launch, &mut [Arg::output(&mut out)])?;
        assert_eq!(out, [7]);
        Ok(())
    }
}
