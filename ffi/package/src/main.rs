//! What `make install` and `make dist` run.

use std::env;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use cargo_gpuintrin::toolchain::Clang;
use clap::Parser;

/// Installs or packs gpuintrin-rs.
#[derive(Parser)]
enum Task {
    /// Install the headers, the bitcode, the host library and the pkg-config and CMake files
    Install {
        /// The folder that gets include/, lib/ and share/
        #[arg(long)]
        prefix: PathBuf,
        /// Write under this folder as if it were the root
        #[arg(long)]
        destdir: Option<PathBuf>,
        /// The oldest clang that will use the bitcode [default: the oldest on this machine]
        #[arg(long)]
        clang: Option<PathBuf>,
    },
    /// Pack the same files as a tarball and the headers as a wheel, and print both paths
    Dist,
}

fn main() -> ExitCode {
    cargo_gpuintrin::process::exit_code(perform(Task::parse()))
}

fn perform(task: Task) -> Result<()> {
    match task {
        Task::Install {
            prefix,
            destdir,
            clang,
        } => {
            let clang = clang.map_or_else(Clang::oldest, Clang::at)?;
            let mut prefix = absolute(prefix)?;
            if let Some(destdir) = destdir {
                prefix = absolute(destdir)?.join(prefix.strip_prefix("/")?);
            }
            gpuintrin_package::install(&prefix, &clang)?;
            let (prefix, major) = (prefix.display(), clang.major);
            eprintln!("{:>12} {prefix}, for clang {major} and later", "Installed");
        }
        Task::Dist => gpuintrin_package::dist()?
            .iter()
            .for_each(|it| println!("{}", it.display())),
    }
    Ok(())
}

/// Most shells leave the `~` of `make install PREFIX=~/gpu` as it is.
fn absolute(path: PathBuf) -> Result<PathBuf> {
    Ok(match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path::absolute(path)?,
    })
}
