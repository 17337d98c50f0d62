//! One GPU of a driver. This selects it for each call, and tells a kernel's failure from that of the call.

use std::ffi::c_int;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::api::{Api, Handle, Particular, SUCCESS, Status, is_fault, until_nul};
use crate::error::{Error, Result};
use crate::under_way::{Kernel, UnderWay};

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Driver {
    pub api: Api,
    device: c_int,
    /// CUDA's primary context, which is never released.
    context: Handle,
    pub name: String,
    pub architecture: String,
    pub wave_size: u32,
    pub multiprocessors: u32,
    under_way: Mutex<UnderWay>,
}

impl Driver {
    /// `api` has been started, and has a GPU of that `number`.
    pub fn open(api: Api, number: usize) -> Result<Self> {
        let check = |status| match status {
            SUCCESS => Ok(()),
            _ => Err(Error::driver("open the GPU", api.describe(status))),
        };
        let (mut device, mut context, mut name) = (0, Handle::NULL, [0_u8; 256]);
        // SAFETY: the results go to locals, of which the name has more than the length given.
        unsafe {
            check((api.device_get)(&mut device, number as c_int))?;
            check((api.device_name)(name.as_mut_ptr().cast(), 255, device))?;
        }
        let attribute = |attribute| {
            let mut value = 0;
            // SAFETY: the result goes to a local.
            check(unsafe { (api.attribute)(&mut value, attribute, device) }).map(|()| value as u32)
        };
        let (architecture, [wave_size, multiprocessors]) = match api.particular {
            Particular::Cuda(cuda) => {
                // SAFETY: the result goes to a local.
                check(unsafe { (cuda.retain_context)(&mut context, device) })?;
                // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR, _WARP_SIZE, _MULTIPROCESSOR_COUNT
                (format!("sm_{}{}", attribute(75)?, attribute(76)?), [10, 16])
            }
            Particular::Hip(hip) => {
                let mut words = [0_u64; 512];
                // SAFETY: `words` is aligned for hipDeviceProp_t and larger than its 792 or 1,472 bytes.
                check(unsafe { (hip.properties)(words.as_mut_ptr().cast(), device) })?;
                let mut name = until_nul(&bytemuck::bytes_of(&words)[hip.architecture_offset..]);
                // Features follow the processor: "gfx90a:sramecc+:xnack-".
                name.truncate(name.find(':').unwrap_or(name.len()));
                // hipDeviceAttributeWarpSize, hipDeviceAttributeMultiprocessorCount
                (name, [87, 63])
            }
        };
        Ok(Self {
            api,
            device,
            context,
            name: until_nul(&name),
            architecture,
            wave_size: attribute(wave_size)?,
            multiprocessors: attribute(multiprocessors)?,
            under_way: Mutex::default(),
        })
    }

    pub fn is_same_gpu(&self, other: &Self) -> bool {
        (self.api.is_amd(), self.device) == (other.api.is_amd(), other.device)
    }

    /// Calls the driver with this GPU selected. Unless a kernel caused a failure, `explain` gets its status and text.
    pub fn call_or(
        &self,
        call: impl FnOnce(&Api) -> Status,
        explain: impl FnOnce(Status, String) -> Error,
    ) -> Result<()> {
        // SAFETY: the context and the device are the driver's own.
        let selected = unsafe {
            match self.api.particular {
                Particular::Cuda(cuda) => (cuda.set_context)(self.context),
                Particular::Hip(hip) => (hip.set_device)(self.device),
            }
        };
        let status = match selected {
            SUCCESS => call(&self.api),
            failure => failure,
        };
        if status == SUCCESS {
            return Ok(());
        }
        let cause = self.api.describe(status);
        let fault = is_fault(status).then(|| lock(&self.under_way).blame(status, &cause));
        Err(fault.flatten().unwrap_or_else(|| explain(status, cause)))
    }

    pub fn call(&self, action: &str, call: impl FnOnce(&Api) -> Status) -> Result<()> {
        self.call_or(call, |_, cause| Error::driver(action, cause))
    }

    /// Records that `kernel` may be running, unless `launch` is refused.
    pub fn start(
        &self,
        stream: Handle,
        kernel: &Arc<Kernel>,
        launch: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let began = lock(&self.under_way).begin(stream, kernel);
        let outcome = launch();
        lock(&self.under_way).answer(began, matches!(outcome, Err(Error::Refused { .. })));
        outcome
    }

    pub fn now(&self) -> u64 {
        lock(&self.under_way).now()
    }

    /// Makes a `call` that waits for what one stream, or each, had at that `time`.
    pub fn wait(
        &self,
        time: u64,
        stream: Option<Handle>,
        call: impl FnOnce(&Api) -> Status,
    ) -> Result<()> {
        self.call("wait for the GPU", call)?;
        lock(&self.under_way).end(time, stream);
        Ok(())
    }

    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: it has no precondition.
        self.wait(self.now(), None, |api| unsafe { (api.synchronize)() })
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.architecture)
    }
}
