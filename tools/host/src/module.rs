//! Code that is loaded on a GPU, and launches whose arguments are plain bytes.

use std::collections::HashMap;
use std::ffi::{CString, c_int, c_void};
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::{Arc, Mutex};

use gpuintrin::{Dim3, cpu::Launch};

use crate::api::{Api, Handle, OUT_OF_RESOURCES, Particular, SUCCESS, until_nul};
use crate::driver::{Driver, lock};
use crate::error::{Error, Result};
use crate::image;
use crate::panics::Panics;
use crate::stream::Stream;
use crate::under_way::Kernel;

/// `CU_JIT_ERROR_LOG_BUFFER` and `_SIZE_BYTES`, which `hipJitOption` numbers alike, and for PTX
/// `CU_JIT_MAX_REGISTERS`.
const OPTIONS: [c_int; 3] = [5, 6, 0];
/// `CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES`.
const MAX_DYNAMIC_SHARED: c_int = 8;
/// `CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK`, `HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK`.
const MAX_THREADS: c_int = 0;
/// `CU_LIMIT_STACK_SIZE`.
const STACK_SIZE: c_int = 0;

/// Code that [`Device::load`](crate::Device::load) has loaded.
#[derive(Clone)]
pub struct Module(Arc<Code>);

struct Code {
    driver: Arc<Driver>,
    handle: Handle,
    /// HIP may still read the image after loading it.
    _image: Vec<u8>,
    /// The bytes of stack for one thread, for each kernel that recurses.
    stack_sizes: HashMap<String, usize>,
    panics: Option<Arc<Panics>>,
    /// Each kernel's limit on dynamic shared memory. CUDA stores it per kernel, and several [`Function`]s may share
    /// one.
    allowed_shared: Mutex<Vec<(Handle, c_int)>>,
}

impl Module {
    pub(crate) fn load(
        driver: &Arc<Driver>,
        image: &[u8],
        max_registers: Option<usize>,
    ) -> Result<Self> {
        let failure = |cause| Error::driver(format!("load this code on {driver}"), cause);
        let is_amd = driver.api.is_amd();
        let image = image::check(image, is_amd).map_err(failure)?;
        // PTX is a C string.
        let (image, mut log, mut handle) =
            ([&*image, &[0]].concat(), vec![0_u8; 16 << 10], Handle::NULL);
        let mut options = OPTIONS;
        let mut values = [
            log.as_mut_ptr().cast(),
            without_provenance_mut(log.len()),
            without_provenance_mut(max_registers.unwrap_or(0)),
        ];
        let count = 2 + u32::from(!is_amd && max_registers.is_some());
        driver.call_or(
            // SAFETY: each option has a value, and the log has the size that they give.
            |api| unsafe {
                let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
                (api.module_load)(&mut handle, image.as_ptr().cast(), count, options, values)
            },
            |_, cause| match until_nul(&log).trim() {
                "" if is_amd => failure(format!(
                    "{cause}; it must be built for this GPU, in a code object version that this ROCm reads"
                )),
                "" => failure(cause),
                log => failure(format!("{cause}\n{log}")),
            },
        )?;
        let mut code = Code {
            driver: driver.clone(),
            handle,
            stack_sizes: image::stack_sizes(&image),
            _image: image,
            panics: None,
            allowed_shared: Mutex::default(),
        };
        code.panics = Panics::watch(driver, handle)?.map(Arc::new);
        Ok(Self(Arc::new(code)))
    }

    /// The kernel of that `name`.
    pub fn function(&self, name: &str) -> Result<Function> {
        let action = format!("find the kernel `{name}`");
        let symbol = CString::new(name).map_err(|error| Error::driver(&action, error))?;
        let mut handle = Handle::NULL;
        // SAFETY: the module is loaded, the name is a C string, and the result goes to a local.
        self.0.driver.call(&action, |api| unsafe {
            (api.function_get)(&mut handle, self.0.handle, symbol.as_ptr())
        })?;
        let mut max_threads = 0;
        // SAFETY: the function is loaded, and the result goes to a local.
        self.0.driver.call(&action, |api| unsafe {
            (api.function_attribute)(&mut max_threads, MAX_THREADS, handle)
        })?;
        Ok(Function {
            code: self.0.clone(),
            handle,
            max_threads: max_threads.cast_unsigned(),
            kernel: Arc::new(Kernel {
                name: name.into(),
                stack_size: self.0.stack_sizes.get(name).copied(),
                panics: self.0.panics.clone(),
            }),
        })
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let (Ok(()), Some(panics)) = (self.driver.synchronize(), &self.panics) {
            // SAFETY: no kernel can write the record, or be blamed for a failure.
            let _ = (self.driver).call("", |api| unsafe { (api.free_pinned)(panics.record) });
        }
        // SAFETY: none of its kernels is running, or can be launched.
        let _ = (self.driver).call("", |api| unsafe { (api.module_unload)(self.handle) });
    }
}

/// A kernel of a [`Module`].
#[derive(Clone)]
pub struct Function {
    code: Arc<Code>,
    handle: Handle,
    /// The most threads that a block may have.
    max_threads: u32,
    kernel: Arc<Kernel>,
}

impl Function {
    /// Queues the kernel on `stream`, and returns without waiting for it. A launch of no blocks does nothing.
    ///
    /// # Safety
    /// `arguments` are the bytes of each of the kernel's parameters, in order. The kernel touches only
    /// memory that stays allocated until it ends, and that nothing else uses in conflict with it.
    pub unsafe fn launch(
        &self,
        stream: impl AsRef<Stream>,
        launch: Launch,
        arguments: &[&[u8]],
    ) -> Result<()> {
        let driver = &self.code.driver;
        let refuse = |reason| Error::refused(&self.kernel.name, reason);
        let queue = stream.as_ref().queue();
        let queue = queue.filter(|it| it.driver.is_same_gpu(driver));
        let queue = queue.ok_or_else(|| refuse("its code is on another device".into()))?;
        let (grid, block, shared) = launch.__shape().map_err(refuse)?;
        // For too large a block, HIP would return the same status as for a kernel that has trapped.
        if block.x * block.y * block.z > self.max_threads {
            return Err(refuse(format!(
                "it allows at most {} threads in a block, not {block}; launch fewer, or give it \
                 launch bounds of that size",
                self.max_threads
            )));
        }
        if is_empty(grid) {
            return Ok(());
        }
        self.reserve_stack()?;
        let explain = |status, cause| {
            let advice = match status {
                OUT_OF_RESOURCES => "; launch fewer threads in a block, or give it launch bounds",
                _ => "",
            };
            refuse(format!(
                "{cause}, with {grid} blocks of {block} threads and {shared} bytes of dynamic shared memory{advice}"
            ))
        };
        let bytes = c_int::try_from(shared).unwrap_or(c_int::MAX);
        // CUDA allows more than 48 KiB only on request.
        if let (Particular::Cuda(cuda), 1..) = (driver.api.particular, bytes) {
            let (mut allowed, handle) = (lock(&self.code.allowed_shared), self.handle);
            if !allowed.iter().any(|it| it.0 == handle && it.1 >= bytes) {
                let set = cuda.set_function_attribute;
                // SAFETY: the function is loaded.
                let allow = |_: &_| unsafe { set(handle, MAX_DYNAMIC_SHARED, bytes) };
                driver.call_or(allow, explain)?;
                allowed.retain(|it| it.0 != handle);
                allowed.push((handle, bytes));
            }
        }
        let pointer = |bytes: &&[u8]| bytes.as_ptr().cast_mut().cast::<c_void>();
        let mut pointers = Vec::from_iter(arguments.iter().map(pointer));
        let (stream, arguments) = (queue.handle, pointers.as_mut_ptr());
        // SAFETY: the caller vouches for the arguments, which the driver only copies.
        #[rustfmt::skip]
        let launch = |api: &Api| unsafe {
            (api.launch)(
                self.handle, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                bytes.cast_unsigned(), stream, arguments, null_mut(),
            )
        };
        (queue.driver).start(stream, &self.kernel, || {
            queue.driver.call_or(launch, explain)
        })
    }

    /// CUDA cannot size the stack of a kernel that recurses. An AMDGPU code object reserves its own.
    fn reserve_stack(&self) -> Result<()> {
        // The limit belongs to the context, which every `Device` of a GPU shares, so it must never shrink.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let (
            driver,
            Kernel {
                name, stack_size, ..
            },
        ) = (&self.code.driver, &*self.kernel);
        let (Particular::Cuda(cuda), &Some(bytes)) = (driver.api.particular, stack_size) else {
            return Ok(());
        };
        let (_turn, mut limit) = (lock(&ONE_AT_A_TIME), 0);
        // SAFETY: the result goes to a local.
        let raise = |_: &_| unsafe {
            match (cuda.get_limit)(&mut limit, STACK_SIZE) {
                SUCCESS if limit < bytes => (cuda.set_limit)(STACK_SIZE, bytes),
                status => status,
            }
        };
        driver.call_or(raise, |_, cause| {
            let advice = "free some of the GPU's memory, or give it a smaller `#[stack_size(..)]`";
            let reason = format!("{cause}, with {bytes} bytes of stack for each thread; {advice}");
            Error::refused(name, reason)
        })
    }
}

pub(crate) fn is_empty(grid: Dim3) -> bool {
    [grid.x, grid.y, grid.z].contains(&0)
}
