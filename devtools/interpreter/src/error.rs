//! What can go wrong, and where.

use std::path::PathBuf;

/// A failure to load or run a code object.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot load {}: {reason}", path.display())]
    Load { path: PathBuf, reason: String },
    #[error("the code object has no kernel named {0}")]
    NoSuchKernel(String),
    #[error("cannot launch {kernel}: {reason}")]
    Launch { kernel: String, reason: String },
    /// `location` names the kernel, the instruction and the wave.
    #[error("{fault} {location}")]
    Fault { fault: Fault, location: String },
}

/// Why a running kernel was stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("unsupported {0}")]
    Unsupported(String),
    #[error("{bytes}-byte access at {address:#x} is outside {space}")]
    OutOfBounds {
        space: &'static str,
        address: u64,
        bytes: usize,
    },
    #[error("write to read-only memory at {0:#x}")]
    ReadOnly(u64),
    #[error("no instruction at {0:#x} to continue with")]
    NoInstruction(u64),
    /// The hardware hazard that LLVM PR 220348 describes.
    #[error("a dual-issue pair that can read a stale register on gfx11")]
    DualIssueHazard,
    #[error("trap")]
    Trap,
    #[error("barrier deadlock")]
    Deadlock,
    #[error("step limit of {0} reached")]
    StepLimit(u64),
}

impl Fault {
    pub(crate) fn unsupported(kind: &str, text: &str) -> Self {
        Self::Unsupported(format!("{kind} `{text}`"))
    }

    pub(crate) fn outside(space: &'static str, address: u64, bytes: usize) -> Self {
        Self::OutOfBounds {
            space,
            address,
            bytes,
        }
    }
}
