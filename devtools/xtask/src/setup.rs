//! Installs missing tools, or tells the user how to.

use crate::command::{run, spelled};
use crate::needs::{Need, PATCHELF, PIP};
use crate::{debian, later_llvm};
use anyhow::{Context, Result, bail, ensure};
use cargo_gpuintrin::process;
use cargo_gpuintrin::toolchain::{Rustc, cache_dir};
use gpuintrin_package::toolkit::{LLVM_23, Source, Toolkit};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Installs those of `needs` that are missing. If all are present, it does nothing and prints nothing.
pub fn install(needs: &[&[Need]]) -> Result<()> {
    let rustc = Rustc::for_gpu()?;
    let mut missing = Vec::new();
    for need in needs.concat() {
        if !missing.contains(&need) && !need.is_met() {
            missing.push(need);
        }
    }
    let installer = |need: &Need| match need {
        Need::Toolkit(Toolkit {
            source: Source::PyPi { .. },
            ..
        }) => Some(PIP),
        Need::Toolkit(Toolkit {
            source: Source::Debian {
                programs: Some(_), ..
            },
            ..
        }) => Some(PATCHELF),
        _ => None,
    };
    for need in Vec::from_iter(missing.iter().filter_map(installer)) {
        if !missing.contains(&need) && !need.is_met() {
            missing.push(need);
        }
    }
    for need in &missing {
        if let Need::Toolkit(toolkit) = need
            && let Some(notice) = toolkit.notice()
        {
            eprintln!("{:>12} {notice}.", "Note");
        }
    }
    install_debian_packages(&missing, rustc.llvm_major)?;

    for need in missing {
        match need {
            Need::Debian(..) | Need::OfLlvm(..) => {}
            Need::Component(name, _) => install_component(name, &Rustc::of_user()?)?,
            Need::RustSource => install_rust_source(rustc)?,
            Need::Clang(major) => {
                let name = format!("clang-{major}");
                install_from_conda_forge(&name, &name)?;
            }
            Need::Toolkit(toolkit) => install_toolkit(toolkit)?,
        }
    }
    Ok(())
}

/// This message must come before anything is installed, and before sudo asks for a password.
fn announce(what: &str, how: &str) {
    eprintln!("{:>12} {what} with {how}", "Installing");
}

fn install_debian_packages(missing: &[Need], llvm: u32) -> Result<()> {
    let package = |need: &Need| match *need {
        Need::Debian(package, _) => Some(package.to_owned()),
        Need::OfLlvm(package, _) => Some(format!("{package}-{llvm}")),
        _ => None,
    };
    let packages: Vec<_> = missing.iter().filter_map(package).collect();
    if packages.is_empty() {
        return Ok(());
    }
    let list = packages.join(" ");
    let command = format!("apt-get update && apt-get install --no-install-recommends {list}");
    ensure!(
        which::which("apt-get").is_ok(),
        "missing: {list}. This system has no apt-get, so install its equivalents of these Debian \
         packages. On Debian that is, as root:\n\n    {command}\n"
    );
    let is_root = process::run(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0");
    ensure!(
        is_root || which::which("sudo").is_ok(),
        "missing: {list}. Installing needs root, and there is no sudo. Run this as root:\n\n    \
         {command}\n"
    );

    let how = if is_root { "apt-get" } else { "sudo apt-get" };
    announce(&format!("the system packages {list}"), how);
    let apt_get = || {
        let mut command = Command::new(if is_root { "apt-get" } else { "sudo" });
        command.env("DEBIAN_FRONTEND", "noninteractive");
        command.args((!is_root).then_some("apt-get"));
        command
    };
    // One unreachable repository fails the update, though the others may have all that is needed.
    if let Err(error) = run(apt_get().arg("update")) {
        eprintln!("warning: {error:#}");
    }
    let install = ["install", "--yes", "--no-install-recommends"];
    ensure!(
        run(apt_get().args(install).args(&packages)).is_ok(),
        "apt-get could not install {list}. If this release lacks that LLVM, add LLVM's own apt \
         repository. Then run this as root:\n\n    {command}\n"
    );
    Ok(())
}

fn install_component(name: &str, rustc: &Rustc) -> Result<()> {
    announce(name, "rustup");
    let mut rustup = rustc.with_toolchain("rustup");
    let advice = || format!("{name} is missing; install it with `rustup component add {name}`");
    run(rustup.args(["component", "add", name])).with_context(advice)
}

fn install_rust_source(rustc: &Rustc) -> Result<()> {
    install_component("rust-src", rustc).or_else(|rustup_error| {
        let package = format!("rust-src={}", rustc.release);
        install_from_conda_forge(&package, package.replace('=', "-"))
            .with_context(|| format!("{rustup_error}. conda-forge has it too"))
    })
}

fn install_toolkit(toolkit: Toolkit) -> Result<()> {
    let (name, prefix) = (toolkit.name, toolkit.prefix()?);
    match toolkit.source {
        Source::CondaForge(packages) => install_from_conda_forge(packages, name),
        Source::Debian {
            release,
            with_dependencies,
            alone,
            programs,
        } => {
            let how = format!("apt-get, from Debian's release {release}");
            announce(&format!("{name} into {}", prefix.display()), &how);
            fs::create_dir_all(cache_dir()?)?;
            let tree = tempfile::tempdir_in(cache_dir()?)?;
            debian::unpack(release, with_dependencies, alone, tree.path())
                .with_context(|| format!("cannot install {name}"))?;
            if let Some(programs) = programs {
                debian::use_own_libraries(tree.path(), programs, &prefix)?;
            }
            if toolkit == LLVM_23 {
                later_llvm::add_compilers(tree.path())?;
            }
            _ = fs::remove_dir_all(&prefix);
            Ok(fs::rename(tree, prefix)?)
        }
        Source::PyPi {
            package,
            folder,
            part,
        } => {
            let place = prefix.join(part);
            let what = format!("{name} ({package}) into {}", prefix.display());
            announce(&what, "pip");
            install_from_pypi(package, folder, part, &place).with_context(|| {
                let place = place.display();
                format!("cannot install {name}; copy its {part} to {place} instead")
            })
        }
    }
}

/// Creates a conda environment in the cache folder, where the tools look for it under the name `folder`.
fn install_from_conda_forge(package: &str, folder: impl AsRef<Path>) -> Result<()> {
    const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
    let prefix = cache_dir()?.join(folder);
    let client = CLIENTS.into_iter().find(|it| which::which(it).is_ok());
    let mut create = Command::new(client.unwrap_or(CLIENTS[0]));
    create.args(["create", "--yes", "--override-channels"]);
    create.args(["--channel", "conda-forge", "--prefix"]);
    create.arg(&prefix).args(package.split(' '));
    let Some(client) = client else {
        let command = spelled(&create);
        bail!("{package} needs micromamba, mamba or conda; with one, run:\n\n    {command}\n");
    };
    announce(&format!("{package} into {}", prefix.display()), client);
    // An environment cannot be moved into place, so remove what a failed attempt leaves.
    let clear = || _ = fs::remove_dir_all(&prefix);
    clear();
    run(&mut create).inspect_err(|_| clear())
}

/// Downloads the wheel of `package`, and moves its `part` to `place`.
fn install_from_pypi(package: &str, folder: Option<&str>, part: &str, place: &Path) -> Result<()> {
    let parent = place.parent().context("a toolkit has a folder")?;
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))?;
    let download = tempfile::tempdir_in(parent)?;
    // With either option, pip leaves the system's Python alone, so PEP 668 allows the install.
    // `--target` drops the files that lie outside the wheels' Python packages.
    let (into, part) = match folder {
        Some(folder) => ("--target", Path::new(folder).join(part)),
        None => ("--prefix", part.into()),
    };
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--no-deps", "--only-binary=:all:"]);
    pip.args(package.split(' '));
    pip.args(["--ignore-installed", into]).arg(download.path());
    pip.env("PIP_USER", "0")
        // Otherwise Debian's pip adds `local` to the prefix.
        .env("DEB_PYTHON_INSTALL_LAYOUT", "deb")
        .env("PIP_ROOT_USER_ACTION", "ignore")
        .env("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    run(&mut pip)?;
    _ = fs::remove_dir_all(place);
    fs::rename(download.path().join(&part), place)
        .with_context(|| format!("{package} holds no {}", part.display()))
}
