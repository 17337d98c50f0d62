//! A mock of whichever program it is named after. The mock machine's files are in `$MOCK_MACHINE`.
//!
//! A mock installer appends its command line to `log`, and puts mock tools where the real installer would put
//! real ones. A program fails if there is a file `broken-NAME`.

use std::path::{Path, PathBuf};
use std::{env, fs, io, io::Write, process::ExitCode};

fn main() -> io::Result<ExitCode> {
    let machine = PathBuf::from(env::var_os("MOCK_MACHINE").expect("only tests run this"));
    let arguments: Vec<String> = env::args().collect();
    let mut words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    words[0] = words[0].rsplit('/').next().unwrap_or_default();
    let has = |path: &str| machine.join(path).exists();

    let answer = match words[..] {
        ["id", "-u"] => Some(if has("is-root") { "0" } else { "1000" }.into()),
        ["rustc", "-vV"] => Some("release: 1.95.0\ncommit-hash: 0\nLLVM version: 22.1.2".into()),
        ["rustc", "--print", "sysroot"] => Some(machine.display().to_string()),
        ["cargo", "fmt", "--version"] if has("rustfmt") => Some(String::new()),
        ["cargo", "clippy", "--version"] if has("clippy") => Some(String::new()),
        ["python3", "-m", "pip", "-V"] if has("python3-pip") => Some(String::new()),
        ["cargo", _, "--version"] | ["python3", "-m", "pip", "-V"] => return Ok(ExitCode::FAILURE),
        [clang, .., "-print-resource-dir"] => Some(machine.join(clang).display().to_string()),
        [name, "--version"] => {
            let it = &name[name.len() - 2..];
            Some(format!("clang version {it}.1.0, LLVM version {it}.1.0"))
        }
        _ => None,
    };
    if let Some(answer) = answer {
        println!("{answer}");
        return Ok(ExitCode::SUCCESS);
    }

    let (mut options, path) = (fs::File::options(), machine.join("log"));
    let mut log = options.create(true).append(true).open(path)?;
    writeln!(log, "{}", words.join(" "))?;
    // This goes to the same stream as xtask's announcements, so that a test can see their order.
    if words[0] != "cargo" && !words[0].starts_with("gpuintrin") {
        eprintln!("mock installer: {}", words[0]);
    }
    install(&machine, words.strip_prefix(&["sudo"]).unwrap_or(&words))?;
    Ok(u8::from(has(&format!("broken-{}", words[0]))).into())
}

fn install(machine: &Path, words: &[&str]) -> io::Result<()> {
    const CORE: &str = "lib/rustlib/src/rust/library/core/src/lib.rs";
    let place = |folder: &Path, path: &str| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // A hard link, since the tools resolve symbolic links to find LLVM's prefix.
        fs::hard_link(env::current_exe()?, path)
    };
    match *words {
        ["apt-get", "install", _, _, ref packages @ ..] => {
            for &package in packages {
                let paths = match package {
                    "llvm-22" => vec!["bin/llvm-link-22".into(), "bin/llvm-objdump-22".into()],
                    "lld-19" | "lld-22" => vec![format!("bin/ld.{package}")],
                    "clang-tools-22" => vec!["bin/clang-linker-wrapper-22".into()],
                    "libclang-22-dev" => vec!["lib/libclang.so".into()],
                    "clang-tools-19" => vec!["bin/clang-offload-bundler-19".into()],
                    "libomp-22-dev" => vec!["lib/libomp.so".into()],
                    "liboffload-22-dev" => vec!["lib/libomptarget.so".into()],
                    "libclang-rt-19-dev" => vec!["clang-19/include/sanitizer".into()],
                    "libclang-rt-22-dev" => vec!["clang-22/include/sanitizer".into()],
                    "ninja-build" => vec!["bin/ninja".into()],
                    "pkgconf" => vec!["bin/pkg-config".into()],
                    "python3-pip" => vec!["bin/python3".into(), package.into()],
                    _ => vec![format!("bin/{package}")],
                };
                paths.iter().try_for_each(|path| place(machine, path))?;
            }
            Ok(())
        }
        ["rustup", ..] if machine.join("broken-rustup").exists() => Ok(()),
        ["rustup", .., "rust-src"] => place(machine, CORE),
        ["rustup", .., component] => place(machine, component),
        [.., "--prefix", prefix, "clang-23"] => place(prefix.as_ref(), "bin/clang-23"),
        [.., "--prefix", prefix, "rust-src=1.95.0"] => place(prefix.as_ref(), CORE),
        [.., "--prefix", prefix, "hip-runtime-amd=6.3.3"] => {
            place(prefix.as_ref(), "lib/libhiprtc.so")
        }
        [.., "--prefix", prefix, "spirv-tools=2026.4"] => place(prefix.as_ref(), "bin/spirv-val"),
        [.., "--prefix", prefix, "ruff", "mypy"] => place(prefix.as_ref(), "bin/mypy"),
        [.., "--prefix", prefix, _, _, "cuda-nvrtc"] => {
            place(prefix.as_ref(), "lib/libnvrtc.so.12")
        }
        ["python3", .., "--prefix", target] => place(target.as_ref(), "lib/libintelocl.so"),
        [.., "cuda-cccl==1.2.1", _, "--target", target] => {
            place(target.as_ref(), "cuda/cccl/headers/include/cub/version.cuh")
        }
        [.., "nvidia-cuda-nvcc-cu12==12.9.86", _, "--target", target] => {
            place(target.as_ref(), "nvidia/cuda_nvcc/bin/ptxas")
        }
        [.., "--target", target] => place(target.as_ref(), "nvidia/cu13/bin/nvcc"),
        _ => Ok(()),
    }
}
