//! Choosing where kernels run.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::{env, fmt};

use bytemuck::Pod;
use gpuintrin_targets::Vendor;

use crate::api::Api;
use crate::buffer::{DeviceBuffer, Pinned};
use crate::driver::Driver;
use crate::error::{Error, Result};
use crate::kernels::{Kernels, Loaded};
use crate::memory::{Kind, Memory};
use crate::module::Module;
use crate::stream::{OnGpu, Queue, Stream};

const CHOICE: &str = "GPUINTRIN_DEVICE";

/// A GPU, or the CPU launch. It is also its own default [`Stream`]. A clone is the same device.
#[derive(Clone)]
pub struct Device(Stream);

impl Device {
    /// Opens the first GPU. If there is none, it opens the CPU and says so on standard error.
    ///
    /// The environment variable `GPUINTRIN_DEVICE` chooses instead, with `cpu` or the number of a GPU.
    ///
    /// # Errors
    /// If the chosen GPU is missing, or a driver is there and does not work.
    pub fn open(kernels: Kernels) -> Result<Self> {
        let choice = env::var_os(CHOICE).unwrap_or_default();
        match &*choice.to_string_lossy() {
            "" => match Self::gpu(0, kernels) {
                Err(absence @ (Error::NoDriver { .. } | Error::NoGpu { .. })) => {
                    eprintln!("note: kernels run on the CPU, since {absence}");
                    Ok(Self::cpu())
                }
                outcome => outcome,
            },
            "cpu" => Ok(Self::cpu()),
            number => match number.parse() {
                Ok(number) => Self::gpu(number, kernels),
                Err(_) => Err(Error::NoGpu {
                    wanted: format!("`{number}` ({CHOICE} takes `cpu` or a number)"),
                    count: Self::gpu_count()?,
                }),
            },
        }
    }

    /// The [CPU launch](gpuintrin::cpu), which is slow, but reports bugs in the kernel.
    pub fn cpu() -> Self {
        Self(Stream(None))
    }

    /// How many GPUs there are, of both vendors.
    pub fn gpu_count() -> Result<usize> {
        Api::installed().map(|api| api?.start()).sum()
    }

    /// The GPU of that `number`, from 0. NVIDIA's come first.
    ///
    /// # Errors
    /// [`Error::NoDriver`] or [`Error::NoGpu`], among others.
    pub fn gpu(number: usize, kernels: Kernels) -> Result<Self> {
        Self::among(Api::installed(), number, kernels)
    }

    /// [`Self::gpu`] with the driver at `library`, for tests.
    #[doc(hidden)]
    pub fn __of_driver(
        vendor: Vendor,
        library: &Path,
        number: usize,
        kernels: Kernels,
    ) -> Result<Self> {
        Self::among([Api::load(vendor, library)], number, kernels)
    }

    fn among(
        apis: impl IntoIterator<Item = Result<Api>>,
        number: usize,
        kernels: Kernels,
    ) -> Result<Self> {
        let mut seen = None;
        for api in apis {
            let (api, before) = (api?, seen.unwrap_or(0));
            if number < *seen.insert(before + api.start()?) {
                let driver = Arc::new(Driver::open(api, number - before)?);
                return Ok(Self(Stream(Some(OnGpu {
                    queue: Queue::new(&driver)?,
                    copies: Queue::new(&driver)?,
                    kernels: Arc::new(Loaded::new(kernels)),
                }))));
            }
        }
        Err(match seen {
            Some(count) => Error::NoGpu {
                wanted: number.to_string(),
                count,
            },
            None => Error::NoDriver {
                reason: "neither NVIDIA's libcuda.so.1 nor ROCm's libamdhip64.so can be loaded; \
                         install one, or add its folder to LD_LIBRARY_PATH"
                    .into(),
            },
        })
    }

    fn driver(&self) -> Option<&Arc<Driver>> {
        Some(&self.queue()?.driver)
    }

    /// The product's name, such as `NVIDIA H200`, or `the CPU`.
    pub fn name(&self) -> &str {
        self.driver().map_or("the CPU", |it| &it.name)
    }

    /// The GPU's name as a compiler target, such as `sm_90` or `gfx942`. The CPU has none.
    pub fn architecture(&self) -> Option<&str> {
        Some(&self.driver()?.architecture)
    }

    /// The number of lanes in a wave. On the CPU, a [`Launch`](crate::Launch) may set another.
    pub fn wave_size(&self) -> u32 {
        self.driver().map_or(32, |it| it.wave_size)
    }

    /// The number of multiprocessors: the units that each hold whole blocks, and to which a kernel's `min_blocks` refers.
    ///
    /// That is an SM on NVIDIA, a compute unit on AMD's GCN and CDNA, and on RDNA a workgroup processor, which has two
    /// compute units. The CPU counts as one.
    pub fn multiprocessors(&self) -> u32 {
        self.driver().map_or(1, |it| it.multiprocessors)
    }

    /// A buffer of `len` zeros.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        let mut buffer = DeviceBuffer::allocate(self, len, Kind::Owned)?;
        buffer.fill(T::zeroed()).map(|()| buffer)
    }

    /// A buffer with a copy of `values`.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<DeviceBuffer<T>> {
        let mut buffer = DeviceBuffer::allocate(self, values.len(), Kind::Owned)?;
        buffer.write(0, values).map(|()| buffer)
    }

    /// `len` zeros in the host's pinned memory, for copies to and from this device.
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<Pinned<T>> {
        let mut buffer = DeviceBuffer::allocate(self, len, Kind::Pinned)?;
        buffer.fill(T::zeroed()).map(|()| Pinned(buffer))
    }

    /// A buffer of `len` elements that another library has allocated, and will free. Dropping it waits for the work
    /// that uses it. Its uploads and downloads follow the device's own stream, as after [`DeviceBuffer::address`].
    ///
    /// # Safety
    /// `address` is aligned for `T`, and has that many initialised elements in this device's memory until the buffer is
    /// dropped. On the CPU it is a pointer whose provenance is exposed. While work of this crate reads the elements,
    /// nothing else may write them, and while it writes them, nothing else may use them. So queue the other library's
    /// work on [the same stream](Stream::as_raw), or synchronise in between.
    pub unsafe fn wrap<T: Pod>(&self, address: u64, len: usize) -> DeviceBuffer<T> {
        // An empty allocation may be null, which no slice may be.
        let address = if len == 0 {
            align_of::<T>() as u64
        } else {
            address
        };
        DeviceBuffer::of(Memory::foreign(self, address), len)
    }

    /// Creates a stream, whose launches may run concurrently with those of other streams.
    pub fn new_stream(&self) -> Result<Stream> {
        let mut stream = self.0.clone();
        if let Some(OnGpu { queue, .. }) = &mut stream.0 {
            *queue = Queue::new(&queue.driver)?;
        }
        Ok(stream)
    }

    /// Waits for all streams.
    ///
    /// # Errors
    /// [`Error::Failed`] if a kernel has failed.
    pub fn synchronize(&self) -> Result<()> {
        self.driver().map_or(Ok(()), |it| it.synchronize())
    }

    /// [`Stream::time`] on the device's default stream.
    pub fn time<E: From<Error>>(
        &self,
        work: impl FnOnce() -> std::result::Result<(), E>,
    ) -> std::result::Result<std::time::Duration, E> {
        self.0.time(work)
    }

    /// Loads kernels in any language: PTX, a cubin or a fatbin on NVIDIA; on AMD a linked code object, or
    /// an offload bundle of them, which may be compressed.
    ///
    /// On NVIDIA, load a Rust kernel that recurses as PTX. Its stack size is in a comment, which a cubin loses.
    ///
    /// # Errors
    /// Fails if the driver rejects the code, or if the file is truncated or its tables are damaged. The instructions
    /// and the kernels' metadata are checked only by the driver.
    pub fn load(&self, code: &[u8]) -> Result<Module> {
        self.__load(code, None)
    }

    /// [`Self::load`] with a limit on the registers that PTX gets, for tests.
    #[doc(hidden)]
    pub fn __load(&self, code: &[u8], max_registers: Option<usize>) -> Result<Module> {
        let on_cpu = || Error::driver("load a GPU's code", "this device is the CPU");
        Module::load(self.driver().ok_or_else(on_cpu)?, code, max_registers)
    }
}

impl Deref for Device {
    type Target = Stream;

    fn deref(&self) -> &Stream {
        &self.0
    }
}

impl AsRef<Stream> for Device {
    fn as_ref(&self) -> &Stream {
        &self.0
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.driver() {
            Some(driver) => driver.fmt(formatter),
            None => formatter.write_str(self.name()),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
