//! Queues of work on a GPU.

use std::ffi::c_void;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::api::Handle;
use crate::driver::Driver;
use crate::error::{Error, Result};
use crate::kernels::Loaded;

/// `CU_STREAM_NON_BLOCKING`, `hipStreamNonBlocking`.
const INDEPENDENT: u32 = 1;

pub(crate) struct Queue {
    pub(crate) driver: Arc<Driver>,
    pub(crate) handle: Handle,
}

impl Queue {
    pub(crate) fn new(driver: &Arc<Driver>) -> Result<Arc<Self>> {
        let (driver, mut handle) = (driver.clone(), Handle::NULL);
        // SAFETY: the result goes to a local.
        driver.call("make a stream", |api| unsafe {
            (api.stream_create)(&mut handle, INDEPENDENT)
        })?;
        Ok(Arc::new(Self { driver, handle }))
    }

    pub(crate) fn synchronize(&self) -> Result<()> {
        self.driver.synchronize(Some(self.handle))
    }

    /// Makes later work on this queue wait for all the work that `other` has now.
    pub(crate) fn follow(&self, other: &Self) -> Result<()> {
        if self.handle == other.handle {
            return Ok(());
        }
        let event = Event::at_end_of(other)?;
        // SAFETY: both are alive, and the driver keeps an event for as long as it is waited for.
        self.driver.call("order two streams", |api| unsafe {
            (api.stream_wait)(self.handle, event.handle, 0)
        })
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: it is not used again, and the driver finishes its work.
        let _ = (self.driver).call("", |api| unsafe { (api.stream_destroy)(self.handle) });
    }
}

struct Event<'a> {
    driver: &'a Driver,
    handle: Handle,
}

impl<'a> Event<'a> {
    fn at_end_of(queue: &'a Queue) -> Result<Self> {
        let (driver, mut handle) = (&*queue.driver, Handle::NULL);
        // SAFETY: the result goes to a local.
        driver.call("make an event", |api| unsafe {
            (api.event_create)(&mut handle, 0)
        })?;
        let event = Self { driver, handle };
        // SAFETY: both are alive.
        driver.call("record an event", |api| unsafe {
            (api.event_record)(handle, queue.handle)
        })?;
        Ok(event)
    }
}

impl Drop for Event<'_> {
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        let _ = (self.driver).call("", |api| unsafe { (api.event_destroy)(self.handle) });
    }
}

/// A queue of launches that run in order, and concurrently with those of other streams.
/// [`Device::new_stream`](crate::Device::new_stream) creates one, and a clone is the same stream.
///
/// A launch waits for earlier launches on other streams that use the same buffer, unless all of them only read it. On
/// the CPU a launch has finished when it returns.
#[derive(Clone)]
pub struct Stream(pub(crate) Option<OnGpu>);

#[derive(Clone)]
pub(crate) struct OnGpu {
    pub(crate) queue: Arc<Queue>,
    pub(crate) kernels: Arc<Loaded>,
}

impl Stream {
    /// Waits for all that is queued.
    ///
    /// # Errors
    /// [`Error::Failed`] if a kernel has failed.
    pub fn synchronize(&self) -> Result<()> {
        self.0.as_ref().map_or(Ok(()), |it| it.queue.synchronize())
    }

    /// The `CUstream` or `hipStream_t`, for other libraries. On the CPU it is null.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.as_ref().map_or(Handle::NULL, |it| it.queue.handle).0
    }

    /// Waits for what `work` queues on this stream, and gives the time that the device took for it.
    pub fn time<E: From<Error>>(
        &self,
        work: impl FnOnce() -> std::result::Result<(), E>,
    ) -> std::result::Result<Duration, E> {
        let Some(OnGpu { queue, .. }) = &self.0 else {
            let start = Instant::now();
            return work().map(|()| start.elapsed());
        };
        let start = Event::at_end_of(queue)?;
        work()?;
        let (end, mut milliseconds) = (Event::at_end_of(queue)?, 0.0);
        queue.synchronize()?;
        // SAFETY: both events are alive, and the result goes to a local.
        queue.driver.call("read the GPU's timer", |api| unsafe {
            (api.elapsed_time)(&mut milliseconds, start.handle, end.handle)
        })?;
        let time = Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3);
        Ok(time.map_err(|error| Error::driver("read the GPU's timer", error))?)
    }
}

impl AsRef<Self> for Stream {
    fn as_ref(&self) -> &Self {
        self
    }
}
