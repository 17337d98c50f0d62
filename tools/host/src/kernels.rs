//! The code that a build has embedded, and finding a kernel in it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use gpuintrin::__private::registry::Registered;
use gpuintrin_targets::Target;

use crate::driver::{Driver, lock};
use crate::error::{Error, Result};
use crate::module::{Function, Module};

/// The [`Kernels`] that `gpuintrin_build::Build` has compiled in this package's `build.rs`.
#[macro_export]
macro_rules! include_kernels {
    () => {{
        use $crate::__private::Code;
        const CODES: &[Code] = &::core::include!(::core::env!(
            "GPUINTRIN_KERNELS",
            "no kernels were built: call `gpuintrin_build::Build` in this package's build.rs"
        ));
        // SAFETY: the build took the signatures from this code.
        unsafe { $crate::Kernels::__new(CODES) }
    }};
}

/// The code that was built for one GPU.
#[expect(missing_docs, reason = "the names say it")]
pub struct Code {
    pub gpu: &'static str,
    pub image: &'static [u8],
    pub signatures: &'static [u64],
}

/// A crate's kernels, compiled for some GPUs. [`include_kernels!`] gives them.
#[derive(Clone, Copy)]
pub struct Kernels(&'static [Code]);

impl Kernels {
    /// For a program that [loads](crate::Device::load) all its code itself.
    pub const NONE: Self = Self(&[]);

    /// # Safety
    /// Each image has the kernels of its signatures.
    #[doc(hidden)]
    pub const unsafe fn __new(codes: &'static [Code]) -> Self {
        Self(codes)
    }

    /// The code that was built for this GPU or, failing that, the newest code that it can run.
    fn best_for(self, gpu: &str) -> Option<&'static Code> {
        let suits = |code: &&Code| Target::new(code.gpu, 0).suits(gpu);
        let suitable = self.0.iter().filter(suits);
        suitable.min_by_key(|code| (code.gpu != gpu, Reverse((code.gpu.len(), code.gpu))))
    }
}

/// The kernels on one GPU. They are loaded at the first launch.
pub(crate) struct Loaded {
    kernels: Kernels,
    state: Mutex<(Option<Module>, HashMap<u64, Function>)>,
}

impl Loaded {
    pub(crate) fn new(kernels: Kernels) -> Self {
        let state = Mutex::default();
        Self { kernels, state }
    }

    pub(crate) fn function(&self, driver: &Arc<Driver>, kernel: &Registered) -> Result<Function> {
        let ((module, functions), name) = (&mut *lock(&self.state), kernel.name());
        if let Some(function) = functions.get(&kernel.signature) {
            return Ok(function.clone());
        }
        let code = self.kernels.best_for(&driver.architecture);
        let code = code.ok_or_else(|| Error::NotBuilt {
            kernel: name.into(),
            gpu: driver.architecture.clone(),
            built_for: self.kernels.0.iter().map(|it| it.gpu.into()).collect(),
        })?;
        if !code.signatures.contains(&kernel.signature) {
            const OTHER: &str = "the embedded code lacks it, or has it with other parameters; build.rs \
                must build its crate, with the features that this program turns on";
            return Err(Error::refused(name, OTHER));
        }
        let refuse = |error| match error {
            Error::Driver { .. } => Error::refused(name, error),
            other => other,
        };
        let module = match module {
            Some(module) => module,
            None => module.insert(Module::load(driver, code.image, None).map_err(refuse)?),
        };
        let function = module.function(name)?;
        functions.insert(kernel.signature, function.clone());
        Ok(function)
    }
}
