//! CUDA's driver API and HIP's module API as one table, and the few places where they differ.

use anyhow::{Context, Result, bail, ensure};
use gpuintrin_targets::Vendor;
use libloading::Library;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::{path::Path, ptr};

fn pick<T>(vendor: Vendor, cuda: T, hip: T) -> T {
    match vendor {
        Vendor::Nvidia => cuda,
        Vendor::Amd => hip,
    }
}

/// The names under which each driver may be installed, newest first.
const CUDA_LIBRARIES: &[&str] = &["libcuda.so.1"];
const HIP_LIBRARIES: &[&str] = &[
    "libamdhip64.so.7",
    "libamdhip64.so.6",
    "/opt/rocm/lib/libamdhip64.so",
    "libamdhip64.so.5",
    "libamdhip64.so",
];

/// A context, module, function, stream or event.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Handle(pub *mut c_void);

// SAFETY: only the driver looks behind a handle, and both drivers are thread-safe.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

/// A `CUresult` or `hipError_t`.
type Status = c_int;
const SUCCESS: Status = 0;
const NO_DEVICE: Status = 100;
const INVALID_DEVICE: Status = 101;

/// # Safety
/// `F` must be the type of the function that `library` exports as `name`.
unsafe fn symbol<F: Copy>(library: &Library, name: &str) -> Result<F> {
    // SAFETY: the caller vouches for the type, and a `Driver`'s library is never unloaded.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    Ok(*symbol
        .ok()
        .with_context(|| format!("the driver has no function {name}"))?)
}

macro_rules! api {
    ($($field:ident: $cuda:ident | $hip:ident ($($parameter:ty),*);)*) => {
        /// The functions that have the same shape in both drivers.
        pub struct Api {
            $(pub $field: unsafe extern "C" fn($($parameter),*) -> Status,)*
        }

        impl Api {
            fn resolve(vendor: Vendor, library: &Library) -> Result<Self> {
                Ok(Self {$(
                    // SAFETY: the table gives each function the type in its vendor's header.
                    $field: unsafe {
                        symbol(library, pick(vendor, stringify!($cuda), stringify!($hip)))?
                    },
                )*})
            }
        }
    };
}

api! {
    init: cuInit | hipInit (c_uint);
    device_count: cuDeviceGetCount | hipGetDeviceCount (*mut c_int);
    device_get: cuDeviceGet | hipDeviceGet (*mut c_int, c_int);
    device_name: cuDeviceGetName | hipDeviceGetName (*mut c_char, c_int, c_int);
    attribute: cuDeviceGetAttribute | hipDeviceGetAttribute (*mut c_int, c_int, c_int);
    module_load: cuModuleLoadDataEx | hipModuleLoadDataEx
        (*mut Handle, *const c_void, c_uint, *mut c_int, *mut *mut c_void);
    module_unload: cuModuleUnload | hipModuleUnload (Handle);
    function_get: cuModuleGetFunction | hipModuleGetFunction (*mut Handle, Handle, *const c_char);
    launch: cuLaunchKernel | hipModuleLaunchKernel
        (Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle,
         *mut *mut c_void, *mut *mut c_void);
    synchronize: cuCtxSynchronize | hipDeviceSynchronize ();
    allocate: cuMemAlloc_v2 | hipMalloc (*mut u64, usize);
    free: cuMemFree_v2 | hipFree (u64);
    copy_in: cuMemcpyHtoD_v2 | hipMemcpyHtoD (u64, *const c_void, usize);
    copy_out: cuMemcpyDtoH_v2 | hipMemcpyDtoH (*mut c_void, u64, usize);
    fill: cuMemsetD32_v2 | hipMemsetD32 (u64, u32, usize);
    event_create: cuEventCreate | hipEventCreateWithFlags (*mut Handle, c_uint);
    event_destroy: cuEventDestroy_v2 | hipEventDestroy (Handle);
    event_record: cuEventRecord | hipEventRecord (Handle, Handle);
    elapsed_time: cuEventElapsedTime | hipEventElapsedTime (*mut f32, Handle, Handle);
}

/// The functions that only one of the drivers has or needs.
enum Particular {
    Cuda {
        error_string: unsafe extern "C" fn(Status, *mut *const c_char) -> Status,
        retain_context: unsafe extern "C" fn(*mut Handle, c_int) -> Status,
        set_context: unsafe extern "C" fn(Handle) -> Status,
        context: Option<Handle>,
    },
    Hip {
        error_string: unsafe extern "C" fn(Status) -> *const c_char,
        properties: unsafe extern "C" fn(*mut c_void, c_int) -> Status,
        /// Where `gcnArchName` lies in what `properties` writes.
        architecture_offset: usize,
    },
}

impl Particular {
    fn resolve(vendor: Vendor, library: &Library) -> Result<Self> {
        // SAFETY: the fields have the types that the vendors' headers give these functions.
        unsafe {
            if vendor == Vendor::Nvidia {
                return Ok(Self::Cuda {
                    error_string: symbol(library, "cuGetErrorString")?,
                    retain_context: symbol(library, "cuDevicePrimaryCtxRetain")?,
                    set_context: symbol(library, "cuCtxSetCurrent")?,
                    context: None,
                });
            }
            // ROCm 6 laid hipDeviceProp_t out afresh, and gave the function a new name with it.
            let (properties, architecture_offset) =
                match symbol(library, "hipGetDevicePropertiesR0600") {
                    Ok(properties) => (properties, 1160),
                    Err(_) => (symbol(library, "hipGetDeviceProperties")?, 396),
                };
            let error_string = symbol(library, "hipGetErrorString")?;
            Ok(Self::Hip {
                error_string,
                properties,
                architecture_offset,
            })
        }
    }
}

pub struct Driver {
    pub vendor: Vendor,
    api: Api,
    particular: Particular,
}

impl Driver {
    /// Loads `vendor`'s driver from where the system keeps it.
    pub fn find(vendor: Vendor) -> Result<Self> {
        let names = pick(vendor, CUDA_LIBRARIES, HIP_LIBRARIES);
        let mut libraries = names.iter().map(|name| open(name.as_ref()));
        let library = libraries.find_map(Result::ok).context(pick(
            vendor,
            "libcuda.so.1 cannot be loaded, so install the driver or add it to LD_LIBRARY_PATH",
            "libamdhip64.so cannot be loaded, so install ROCm or add it to LD_LIBRARY_PATH",
        ))?;
        Self::resolve(vendor, library)
    }

    pub fn load(vendor: Vendor, library: &Path) -> Result<Self> {
        Self::resolve(vendor, open(library)?)
    }

    fn resolve(vendor: Vendor, library: &'static Library) -> Result<Self> {
        Ok(Self {
            vendor,
            api: Api::resolve(vendor, library)?,
            particular: Particular::resolve(vendor, library)?,
        })
    }

    /// Calls into the driver, with the GPU selected on this thread, and puts a failure into words.
    pub fn call(&self, call: impl FnOnce(&Api) -> Status) -> Result<()> {
        // HIP gives every thread the first GPU by itself.
        if let Particular::Cuda {
            set_context,
            context: Some(context),
            ..
        } = self.particular
        {
            // SAFETY: the context is never released.
            self.check(unsafe { set_context(context) })?;
        }
        self.check(call(&self.api))
    }

    fn check(&self, status: Status) -> Result<()> {
        if status == SUCCESS {
            return Ok(());
        }
        let mut text = ptr::null();
        // SAFETY: both functions take any status, and give null or a static C string.
        let text = unsafe {
            match self.particular {
                Particular::Cuda { error_string, .. } => _ = error_string(status, &mut text),
                Particular::Hip { error_string, .. } => text = error_string(status),
            }
            if text.is_null() {
                c"unknown error"
            } else {
                CStr::from_ptr(text)
            }
        };
        let api = pick(self.vendor, "CUDA", "HIP");
        bail!("{} ({api} error {status})", text.to_string_lossy())
    }

    /// Starts the driver, directs all later calls to its first GPU, and returns that.
    pub fn select_first_device(&mut self) -> Result<c_int> {
        let (mut count, mut device) = (0, 0);
        // SAFETY: the flags must be 0, and the count goes to a local.
        let status = unsafe {
            match (self.api.init)(0) {
                SUCCESS => (self.api.device_count)(&mut count),
                failure => failure,
            }
        };
        // Without a card, hipInit answers "invalid device".
        if !matches!(status, NO_DEVICE | INVALID_DEVICE) {
            self.check(status).context("the driver does not start")?;
        }
        ensure!(count > 0, "the driver is installed but sees no GPU");
        // SAFETY: the result goes to a local.
        self.call(|api| unsafe { (api.device_get)(&mut device, 0) })?;
        if let Particular::Cuda {
            retain_context,
            context,
            ..
        } = &mut self.particular
        {
            // SAFETY: the result goes to a field.
            let status = unsafe { retain_context(context.insert(Handle(ptr::null_mut())), device) };
            self.check(status).context("the GPU cannot be opened")?;
        }
        Ok(device)
    }

    pub fn name(&self, device: c_int) -> Result<String> {
        let mut name = [0u8; 256];
        // SAFETY: the driver writes no more than the length given.
        self.call(|api| unsafe { (api.device_name)(name.as_mut_ptr().cast(), 255, device) })?;
        Ok(until_nul(&name))
    }

    pub fn wave_size(&self, device: c_int) -> Result<u32> {
        // CU_DEVICE_ATTRIBUTE_WARP_SIZE, hipDeviceAttributeWarpSize
        self.attribute(pick(self.vendor, 10, 87), device)
    }

    pub fn multiprocessors(&self, device: c_int) -> Result<u32> {
        // CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, hipDeviceAttributeMultiprocessorCount
        self.attribute(pick(self.vendor, 16, 63), device)
    }

    pub fn architecture(&self, device: c_int) -> Result<String> {
        let Particular::Hip {
            properties,
            architecture_offset,
            ..
        } = self.particular
        else {
            // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR
            let (major, minor) = (self.attribute(75, device)?, self.attribute(76, device)?);
            return Ok(format!("sm_{major}{minor}"));
        };
        let mut words = [0u64; 512];
        // SAFETY: `words` is aligned for hipDeviceProp_t and larger than its 792 or 1,472 bytes.
        self.check(unsafe { properties(words.as_mut_ptr().cast(), device) })?;
        let mut name = until_nul(&bytemuck::bytes_of(&words)[architecture_offset..]);
        // Features follow the processor: "gfx90a:sramecc+:xnack-".
        name.truncate(name.find(':').unwrap_or(name.len()));
        ensure!(
            name.starts_with("gfx"),
            "the driver gives {name:?} as the GPU's architecture"
        );
        Ok(name)
    }

    fn attribute(&self, attribute: c_int, device: c_int) -> Result<u32> {
        let mut value = 0;
        // SAFETY: the result goes to a local.
        self.call(|api| unsafe { (api.attribute)(&mut value, attribute, device) })
            .with_context(|| format!("cannot read the GPU's attribute {attribute}"))?;
        Ok(value.try_into()?)
    }
}

/// Loads a library for good: drivers start threads that would outlive their code.
fn open(path: &Path) -> Result<&'static Library> {
    // SAFETY: a GPU driver's initialisers have no preconditions.
    let library = unsafe { Library::new(path) }.context("the driver cannot be loaded")?;
    Ok(Box::leak(Box::new(library)))
}

/// The C string at the start of `bytes`.
pub fn until_nul(bytes: &[u8]) -> String {
    let text = CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes);
    String::from_utf8_lossy(text).into_owned()
}
