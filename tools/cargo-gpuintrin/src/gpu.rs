//! GPU names.

use std::fmt;
use std::process::Command;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};

use crate::process::run;
use crate::toolchain::Rustc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Nvidia,
}

impl Vendor {
    /// The target's name for rustc and for clang.
    pub fn triple(self) -> &'static str {
        match self {
            Self::Amd => "amdgcn-amd-amdhsa",
            Self::Nvidia => "nvptx64-nvidia-cuda",
        }
    }

    pub(crate) fn oldest_gpu(self) -> &'static str {
        match self {
            Self::Amd => "gfx900",
            Self::Nvidia => "sm_70",
        }
    }

    fn rustc(self) -> Command {
        let mut command = Rustc::command();
        command.args(["--target", self.triple()]);
        command
    }
}

/// A GPU that both rustc and the library support.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gpu {
    name: String,
    vendor: Vendor,
}

impl Gpu {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn vendor(&self) -> Vendor {
        self.vendor
    }
}

/// Whether a name that LLVM knows is gfx900, sm_70 or later.
fn is_new_enough(name: &str) -> bool {
    match name.strip_prefix("sm_") {
        Some(number) => {
            let number = number.trim_end_matches(char::is_alphabetic);
            number.parse().is_ok_and(|number: u32| number >= 70)
        }
        None => name.starts_with("gfx9") || name.starts_with("gfx1"),
    }
}

impl FromStr for Gpu {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let vendor = if name.starts_with("sm") {
            Vendor::Nvidia
        } else {
            Vendor::Amd
        };
        let listing = run(vendor.rustc().args(["--print", "target-cpus"]))?;
        let supported: Vec<&str> = listing
            .lines()
            .filter_map(|line| line.split_whitespace().next())
            .filter(|name| is_new_enough(name))
            .collect();
        ensure!(
            supported.contains(&name),
            "unsupported GPU `{name}`; name an AMD GPU from gfx900 on (such as gfx942) or an \
             NVIDIA GPU from sm_70 on (such as sm_90). For {} this rustc knows {}",
            vendor.triple(),
            supported.join(", ")
        );
        Ok(Self {
            name: name.to_owned(),
            vendor,
        })
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.name)
    }
}
