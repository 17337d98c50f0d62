//! CUDA's driver API and HIP's module API as one table, and the few functions in which they differ.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::{path::Path, ptr};

use gpuintrin_targets::Vendor;
use libloading::Library;

use crate::error::{Error, Result};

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
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Handle(pub *mut c_void);

impl Handle {
    pub const NULL: Self = Self(ptr::null_mut());
}

// SAFETY: only the driver dereferences a handle, and both drivers are thread-safe.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

/// A `CUresult` or `hipError_t`, which agree on the numbers that matter here.
pub type Status = c_int;
pub const SUCCESS: Status = 0;
pub const OUT_OF_MEMORY: Status = 2;
/// The status from the stub `libcuda` in NVIDIA's toolkit, which is only for linking.
const STUB_LIBRARY: Status = 34;
const NO_DEVICE: Status = 100;
/// The status of `hipInit` on a machine without a GPU.
const INVALID_DEVICE: Status = 101;
pub const NOT_FOUND: Status = 500;
pub const NOT_READY: Status = 600;
pub const OUT_OF_RESOURCES: Status = 701;

/// Whether the status is that of a kernel that failed earlier, and not of the call that returns it.
pub fn is_fault(status: Status) -> bool {
    matches!(status, 700 | 702 | 710 | 714..=719)
}

/// # Safety
/// `F` must be the type of the function that `library` exports as `name`.
unsafe fn symbol<F: Copy>(library: &'static Library, name: &str) -> Result<F> {
    // SAFETY: the caller vouches for the type, and the library is never unloaded.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    let cause = || format!("it has no function {name}; update it");
    Ok(*symbol.map_err(|_| Error::driver("use the driver", cause()))?)
}

macro_rules! api {
    ($($field:ident: $cuda:ident | $hip:ident ($($parameter:ty),*);)*) => {
        #[derive(Clone, Copy)]
        pub struct Api {
            pub particular: Particular,
            $(pub $field: unsafe extern "C" fn($($parameter),*) -> Status,)*
        }

        impl Api {
            fn resolve(vendor: Vendor, library: &'static Library) -> Result<Self> {
                let name = |cuda, hip| if vendor == Vendor::Nvidia { cuda } else { hip };
                Ok(Self {
                    // SAFETY: the table gives each function the type in its vendor's header.
                    $($field: unsafe { symbol(library, name(stringify!($cuda), stringify!($hip)))? },)*
                    particular: Particular::resolve(vendor, library)?,
                })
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
    synchronize: cuCtxSynchronize | hipDeviceSynchronize ();
    module_load: cuModuleLoadDataEx | hipModuleLoadDataEx
        (*mut Handle, *const c_void, c_uint, *mut c_int, *mut *mut c_void);
    module_unload: cuModuleUnload | hipModuleUnload (Handle);
    function_get: cuModuleGetFunction | hipModuleGetFunction (*mut Handle, Handle, *const c_char);
    variable_get: cuModuleGetGlobal_v2 | hipModuleGetGlobal (*mut u64, *mut usize, Handle, *const c_char);
    function_attribute: cuFuncGetAttribute | hipFuncGetAttribute (*mut c_int, c_int, Handle);
    launch: cuLaunchKernel | hipModuleLaunchKernel
        (Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle,
         *mut *mut c_void, *mut *mut c_void);
    allocate: cuMemAlloc_v2 | hipMalloc (*mut u64, usize);
    free: cuMemFree_v2 | hipFree (u64);
    allocate_pinned: cuMemHostAlloc | hipHostMalloc (*mut u64, usize, c_uint);
    free_pinned: cuMemFreeHost | hipHostFree (u64);
    copy_in: cuMemcpyHtoDAsync_v2 | hipMemcpyHtoDAsync (u64, *const c_void, usize, Handle);
    copy_out: cuMemcpyDtoHAsync_v2 | hipMemcpyDtoHAsync (*mut c_void, u64, usize, Handle);
    copy_within: cuMemcpyDtoDAsync_v2 | hipMemcpyDtoDAsync (u64, u64, usize, Handle);
    fill_8: cuMemsetD8Async | hipMemsetD8Async (u64, u8, usize, Handle);
    fill_16: cuMemsetD16Async | hipMemsetD16Async (u64, u16, usize, Handle);
    fill_32: cuMemsetD32Async | hipMemsetD32Async (u64, u32, usize, Handle);
    stream_create: cuStreamCreate | hipStreamCreateWithFlags (*mut Handle, c_uint);
    stream_destroy: cuStreamDestroy_v2 | hipStreamDestroy (Handle);
    stream_synchronize: cuStreamSynchronize | hipStreamSynchronize (Handle);
    stream_wait: cuStreamWaitEvent | hipStreamWaitEvent (Handle, Handle, c_uint);
    event_create: cuEventCreate | hipEventCreateWithFlags (*mut Handle, c_uint);
    event_destroy: cuEventDestroy_v2 | hipEventDestroy (Handle);
    event_record: cuEventRecord | hipEventRecord (Handle, Handle);
    event_query: cuEventQuery | hipEventQuery (Handle);
    event_synchronize: cuEventSynchronize | hipEventSynchronize (Handle);
    elapsed_time: cuEventElapsedTime | hipEventElapsedTime (*mut f32, Handle, Handle);
}

/// The functions that only one of the drivers has or needs.
#[derive(Clone, Copy)]
pub enum Particular {
    Cuda(Cuda),
    Hip(Hip),
}

#[derive(Clone, Copy)]
pub struct Cuda {
    error_string: unsafe extern "C" fn(Status, *mut *const c_char) -> Status,
    pub retain_context: unsafe extern "C" fn(*mut Handle, c_int) -> Status,
    pub set_context: unsafe extern "C" fn(Handle) -> Status,
    pub set_function_attribute: unsafe extern "C" fn(Handle, c_int, c_int) -> Status,
    pub get_limit: unsafe extern "C" fn(*mut usize, c_int) -> Status,
    pub set_limit: unsafe extern "C" fn(c_int, usize) -> Status,
}

#[derive(Clone, Copy)]
pub struct Hip {
    error_string: unsafe extern "C" fn(Status) -> *const c_char,
    pub set_device: unsafe extern "C" fn(c_int) -> Status,
    pub properties: unsafe extern "C" fn(*mut c_void, c_int) -> Status,
    /// Where `gcnArchName` lies in what `properties` writes.
    pub architecture_offset: usize,
}

impl Particular {
    fn resolve(vendor: Vendor, library: &'static Library) -> Result<Self> {
        // SAFETY: the fields have the types that the vendors' headers give these functions.
        unsafe {
            if vendor == Vendor::Nvidia {
                return Ok(Self::Cuda(Cuda {
                    error_string: symbol(library, "cuGetErrorString")?,
                    retain_context: symbol(library, "cuDevicePrimaryCtxRetain")?,
                    set_context: symbol(library, "cuCtxSetCurrent")?,
                    set_function_attribute: symbol(library, "cuFuncSetAttribute")?,
                    get_limit: symbol(library, "cuCtxGetLimit")?,
                    set_limit: symbol(library, "cuCtxSetLimit")?,
                }));
            }
            // ROCm 6 laid hipDeviceProp_t out afresh, and gave the function a new name with it.
            let (properties, architecture_offset) =
                match symbol(library, "hipGetDevicePropertiesR0600") {
                    Ok(properties) => (properties, 1160),
                    Err(_) => (symbol(library, "hipGetDeviceProperties")?, 396),
                };
            Ok(Self::Hip(Hip {
                error_string: symbol(library, "hipGetErrorString")?,
                set_device: symbol(library, "hipSetDevice")?,
                properties,
                architecture_offset,
            }))
        }
    }
}

impl Api {
    /// The installed drivers, NVIDIA's first. Each is loaded only when the iterator reaches it.
    pub fn installed() -> impl Iterator<Item = Result<Self>> {
        let drivers = [
            (Vendor::Nvidia, CUDA_LIBRARIES),
            (Vendor::Amd, HIP_LIBRARIES),
        ];
        drivers.into_iter().filter_map(|(vendor, names)| {
            let library = names.iter().find_map(|name| open(name.as_ref()).ok())?;
            Some(Self::resolve(vendor, library))
        })
    }

    pub fn load(vendor: Vendor, library: &Path) -> Result<Self> {
        Self::resolve(vendor, open(library)?)
    }

    pub fn is_amd(&self) -> bool {
        matches!(self.particular, Particular::Hip(_))
    }

    /// Starts the driver, and counts its GPUs.
    pub fn start(&self) -> Result<usize> {
        let mut count = 0;
        // SAFETY: the flags must be 0, and the count goes to a local.
        let status = unsafe {
            match (self.init)(0) {
                SUCCESS => (self.device_count)(&mut count),
                failure => failure,
            }
        };
        let action = "start the GPU's driver";
        match status {
            SUCCESS => Ok(count as usize),
            STUB_LIBRARY | NO_DEVICE | INVALID_DEVICE => Ok(0),
            _ => Err(Error::driver(action, self.describe(status))),
        }
    }

    pub fn describe(&self, status: Status) -> String {
        let mut text = ptr::null();
        // SAFETY: both functions take any status, and give null or a static C string.
        let text = unsafe {
            match self.particular {
                Particular::Cuda(cuda) => _ = (cuda.error_string)(status, &mut text),
                Particular::Hip(hip) => text = (hip.error_string)(status),
            }
            match text.is_null() {
                true => c"unknown error",
                false => CStr::from_ptr(text),
            }
        };
        let api = if self.is_amd() { "HIP" } else { "CUDA" };
        format!("{} ({api} error {status})", text.to_string_lossy())
    }
}

/// Loads a library and never unloads it, because drivers start threads that would outlive their code.
fn open(path: &Path) -> Result<&'static Library> {
    // SAFETY: a GPU driver's initialisers have no preconditions.
    let library = unsafe { Library::new(path) };
    let library = library.map_err(|error| Error::NoDriver {
        reason: error.to_string(),
    })?;
    Ok(Box::leak(Box::new(library)))
}

/// The C string at the start of `bytes`.
pub fn until_nul(bytes: &[u8]) -> String {
    let text = CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes);
    String::from_utf8_lossy(text).into_owned()
}
