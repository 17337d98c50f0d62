//! Runs kernels on an NVIDIA or AMD GPU.
//!
//! The vendor's driver is loaded at run time, so building needs no GPU, CUDA or ROCm.
//! All work goes to the default stream, in the order it is asked for, from any thread.

mod buffer;
mod driver;
mod module;

pub use buffer::Buffer;
pub use gpuintrin_targets::{Launch, Vendor};
pub use module::{Function, Module};

use anyhow::{Context, Result, anyhow, bail};
use driver::{Driver, Handle};
use gpuintrin_targets::{NVIDIA_TARGETS, Target};
use std::{fmt, path::Path, ptr::null_mut, time::Duration};

/// The first GPU of this machine.
#[derive(Clone)]
pub struct Gpu {
    pub vendor: Vendor,
    /// The product's name, such as `NVIDIA H100 80GB HBM3`.
    pub name: String,
    /// The name that clang knows it by, such as `sm_90` or `gfx942`.
    pub architecture: String,
    /// The default wave size.
    pub wave_size: u32,
    pub multiprocessors: u32,
    driver: &'static Driver,
}

impl Gpu {
    /// Opens the first GPU of either vendor. The error says why neither has one.
    pub fn open() -> Result<Self> {
        let mut reasons = Vec::new();
        for vendor in [Vendor::Nvidia, Vendor::Amd] {
            let gpu = Driver::find(vendor).and_then(Self::first);
            match gpu {
                Ok(gpu) => return Ok(gpu),
                Err(error) => reasons.push(format!("{vendor}: {error:#}")),
            }
        }
        bail!("no usable GPU ({})", reasons.join("; "))
    }

    /// Opens the first GPU of the driver at `library`, which must be `vendor`'s.
    pub fn open_driver(vendor: Vendor, library: &Path) -> Result<Self> {
        Self::first(Driver::load(vendor, library)?)
    }

    fn first(mut driver: Driver) -> Result<Self> {
        let device = driver.select_first_device()?;
        Ok(Self {
            vendor: driver.vendor,
            name: driver.name(device)?,
            architecture: driver.architecture(device)?,
            wave_size: driver.wave_size(device)?,
            multiprocessors: driver.multiprocessors(device)?,
            driver: Box::leak(Box::new(driver)),
        })
    }

    /// Whether this GPU can run code for `target`.
    pub fn can_run(&self, target: Target) -> bool {
        target.suits(&self.architecture)
    }

    /// What to test on this GPU, oldest first: every tested PTX that it runs, or else its own code.
    pub fn targets(&self) -> Result<Vec<Target>> {
        let own = self.architecture.parse::<Target>();
        let own = own.with_context(|| format!("{self} is not supported"))?;
        let mut targets = Vec::from(NVIDIA_TARGETS);
        targets.retain(|&target| self.can_run(target));
        if targets.is_empty() {
            targets.push(Target::new(own.gpu, self.wave_size));
        }
        Ok(targets)
    }

    /// The target that suits this GPU best.
    pub fn target(&self) -> Result<Target> {
        Ok(self.targets()?.pop().expect("there is at least one"))
    }

    /// Loads PTX or a cubin on NVIDIA, or a linked code object on AMD.
    pub fn load(&self, image: &[u8]) -> Result<Module> {
        Module::load(self.driver, image).with_context(|| format!("{self} cannot load this code"))
    }

    /// Allocates `size` bytes of device memory, with unspecified contents.
    pub fn allocate(&self, size: usize) -> Result<Buffer> {
        Buffer::allocate(self.driver, size)
    }

    /// Allocates device memory that holds a copy of `values`.
    pub fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> Result<Buffer> {
        let mut buffer = self.allocate(size_of_val(values))?;
        buffer.write(values)?;
        Ok(buffer)
    }

    /// Waits for every launch so far. A kernel's fault is reported here.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the call takes no arguments.
        self.driver
            .call(|api| unsafe { (api.synchronize)() })
            .context("a kernel failed on the GPU")
    }

    /// The time that the GPU spends on what `work` launches, measured with a pair of events.
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let (start, end) = (Event::new(self.driver)?, Event::new(self.driver)?);
        start.record()?;
        work()?;
        end.record()?;
        self.synchronize()?;
        let mut milliseconds = 0.0;
        // SAFETY: both events are alive, and the result goes to a local.
        let outcome = self
            .driver
            .call(|api| unsafe { (api.elapsed_time)(&mut milliseconds, start.handle, end.handle) });
        outcome.context("cannot read the GPU's timer")?;
        Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3)
            .map_err(|_| anyhow!("the GPU's timer gave {milliseconds} ms"))
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.architecture)
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct Event {
    driver: &'static Driver,
    handle: Handle,
}

impl Event {
    fn new(driver: &'static Driver) -> Result<Self> {
        let mut handle = Handle(null_mut());
        // SAFETY: the result goes to a local.
        let outcome = driver.call(|api| unsafe { (api.event_create)(&mut handle, 0) });
        outcome.context("cannot create an event")?;
        Ok(Self { driver, handle })
    }

    fn record(&self) -> Result<()> {
        // SAFETY: the event is alive, and null is the default stream.
        self.driver
            .call(|api| unsafe { (api.event_record)(self.handle, Handle(null_mut())) })
            .context("cannot record an event")
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is alive and is not used again.
        let _ = self
            .driver
            .call(|api| unsafe { (api.event_destroy)(self.handle) });
    }
}
