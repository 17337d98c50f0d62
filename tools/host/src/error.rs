//! What can go wrong.

use std::fmt;

#[expect(missing_docs, reason = "the name says it")]
pub type Result<T> = std::result::Result<T, Error>;

/// `Debug` prints the same sentence as `Display`, so that `main` can return it.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages describe the fields")]
pub enum Error {
    /// Neither vendor's driver is installed.
    #[error("there is no GPU driver: {reason}")]
    NoDriver { reason: String },
    /// The drivers have no such GPU, or none at all.
    #[error("there is no GPU {wanted}: the driver sees {count}")]
    NoGpu { wanted: String, count: usize },
    /// The build has no code that this GPU can run.
    #[error(
        "`{kernel}` was not built for this GPU, but for [{}]; add \"{gpu}\" to the list in build.rs",
        built_for.join(", ")
    )]
    NotBuilt {
        kernel: String,
        gpu: String,
        built_for: Vec<String>,
    },
    /// An allocation has failed.
    #[error("cannot allocate {bytes} bytes on {device}: out of memory")]
    OutOfMemory { bytes: u128, device: String },
    /// A copy or a view reaches past the end of a buffer.
    #[error("cannot take {count} elements at {start}: the buffer has {len}")]
    OutOfBounds {
        start: usize,
        count: usize,
        len: usize,
    },
    /// A kernel was not started.
    #[error("cannot launch `{kernel}`: {reason}")]
    Refused { kernel: String, reason: String },
    /// A kernel has panicked or faulted. A GPU reports that only later, so this names all kernels that were running. The
    /// process cannot use that GPU again. AMD's runtime may abort the process instead.
    #[error("the kernel `{}` failed: {cause}", kernels.join("` or `"))]
    Failed { kernels: Vec<String>, cause: String },
    /// Anything else, such as what the driver reports.
    #[error("cannot {action}: {cause}")]
    Driver { action: String, cause: String },
}

impl Error {
    pub(crate) fn refused(kernel: &str, reason: impl ToString) -> Self {
        let (kernel, reason) = (kernel.into(), reason.to_string());
        Self::Refused { kernel, reason }
    }

    pub(crate) fn driver(action: impl Into<String>, cause: impl ToString) -> Self {
        let (action, cause) = (action.into(), cause.to_string());
        Self::Driver { action, cause }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
