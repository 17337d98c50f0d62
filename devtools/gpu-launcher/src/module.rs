//! Code on the GPU, and launching it.

use crate::driver::{Driver, Handle, until_nul};
use crate::{Launch, Vendor};
use anyhow::{Context, Result, bail, ensure};
use std::ffi::{CString, c_int, c_void};
use std::ptr::{null_mut, without_provenance_mut};

/// `CU_JIT_ERROR_LOG_BUFFER` and `_SIZE_BYTES`, which `hipJitOption` numbers alike, and for PTX
/// `CU_JIT_MAX_REGISTERS`.
const OPTIONS: [c_int; 3] = [5, 6, 0];
/// With more, a block of 1,024 threads cannot be launched.
const MAX_REGISTERS: usize = 64;

/// Loaded code. See [`Gpu::load`](crate::Gpu::load).
pub struct Module {
    driver: &'static Driver,
    handle: Handle,
    /// HIP may go on reading the image after loading it.
    _image: Vec<u8>,
}

impl Module {
    pub(crate) fn load(driver: &'static Driver, image: &[u8]) -> Result<Self> {
        let amd = driver.vendor == Vendor::Amd;
        ensure!(
            !amd || image.starts_with(b"\x7fELF") || image.starts_with(b"__CLANG_OFFLOAD_BUNDLE__"),
            "it is not an AMDGPU code object"
        );
        // PTX is a C string.
        let image = [image, &[0]].concat();
        let mut log = vec![0u8; 16 * 1024];
        let mut options = OPTIONS;
        let mut values = [
            log.as_mut_ptr().cast(),
            without_provenance_mut(log.len()),
            without_provenance_mut(MAX_REGISTERS),
        ];
        let count = if amd { 2 } else { 3 };
        let mut handle = Handle(null_mut());
        // SAFETY: each option has a value, and the log has the size that they give.
        let loaded = driver.call(|api| unsafe {
            let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
            (api.module_load)(&mut handle, image.as_ptr().cast(), count, options, values)
        });
        match (loaded, until_nul(&log).trim()) {
            (Ok(()), _) => Ok(Self {
                driver,
                handle,
                _image: image,
            }),
            (Err(error), "") if amd => bail!(
                "{error}; it must be built for this GPU, in a code object version that this ROCm \
                 reads (clang's -mcode-object-version)"
            ),
            (Err(error), "") => Err(error),
            (Err(error), log) => bail!("{error}\n{log}"),
        }
    }

    /// Looks up the kernel `name`.
    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        let symbol = CString::new(name)?;
        let mut handle = Handle(null_mut());
        // SAFETY: the module is loaded, the name is a C string, and the result goes to a local.
        let outcome = self
            .driver
            .call(|api| unsafe { (api.function_get)(&mut handle, self.handle, symbol.as_ptr()) });
        outcome.with_context(|| format!("cannot find the kernel `{name}`"))?;
        Ok(Function {
            module: self,
            handle,
            name: name.to_owned(),
        })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is loaded, and no `Function` outlives it.
        let _ = self
            .driver
            .call(|api| unsafe { (api.module_unload)(self.handle) });
    }
}

/// A kernel of a [`Module`].
pub struct Function<'a> {
    module: &'a Module,
    handle: Handle,
    name: String,
}

impl Function<'_> {
    /// Starts the kernel, and returns without waiting for it.
    ///
    /// # Safety
    /// `arguments` must hold the bytes of each of the kernel's parameters, in order. The kernel may
    /// touch only device memory that stays allocated until it ends.
    pub unsafe fn queue(&self, launch: Launch, arguments: &[&[u8]]) -> Result<()> {
        let Launch { grid, block, .. } = launch;
        ensure!(
            launch.has_whole_blocks(),
            "a GPU runs only whole blocks, and {block:?} does not divide {grid:?}"
        );
        let num_blocks = launch.num_blocks();
        let mut arguments: Vec<*mut c_void> = arguments
            .iter()
            .map(|bytes| bytes.as_ptr().cast_mut().cast())
            .collect();
        let ([gx, gy, gz], [bx, by, bz]) = (num_blocks, block);
        let (arguments, stream) = (arguments.as_mut_ptr(), Handle(null_mut()));
        // SAFETY: the caller vouches for the arguments, which the driver only copies.
        let launched = self.module.driver.call(|api| unsafe {
            (api.launch)(
                self.handle,
                gx,
                gy,
                gz,
                bx,
                by,
                bz,
                launch.dynamic_shared,
                stream,
                arguments,
                null_mut(),
            )
        });
        launched.with_context(|| {
            format!(
                "cannot launch `{}` with {num_blocks:?} blocks of {block:?} threads",
                self.name
            )
        })
    }
}
