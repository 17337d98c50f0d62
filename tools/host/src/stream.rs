//! Queues of work on a GPU.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytemuck::Pod;

use crate::api::Handle;
use crate::driver::{Driver, lock};
use crate::error::{Error, Result};
use crate::event::{Event, Mark, Point};
use crate::kernels::Loaded;
use crate::memory::Access;
use crate::view::{View, ViewMut};

/// `CU_STREAM_NON_BLOCKING`, `hipStreamNonBlocking`.
const INDEPENDENT: u32 = 1;

pub(crate) struct Queue {
    pub(crate) driver: Arc<Driver>,
    pub(crate) handle: Handle,
    /// Makes buffers learn of this queue's marks in the order in which it has them.
    marking: Mutex<()>,
}

impl Queue {
    pub(crate) fn new(driver: &Arc<Driver>) -> Result<Arc<Self>> {
        let (driver, mut handle) = (driver.clone(), Handle::NULL);
        // SAFETY: the result goes to a local.
        driver.call("make a stream", |api| unsafe {
            (api.stream_create)(&mut handle, INDEPENDENT)
        })?;
        Ok(Arc::new(Self {
            driver,
            handle,
            marking: Mutex::default(),
        }))
    }

    pub(crate) fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        self.driver
            .wait(self.driver.now(), Some(self.handle), |api| unsafe {
                (api.stream_synchronize)(self.handle)
            })
    }

    /// Makes later work on this queue wait for `mark`.
    fn follow(&self, mark: &Mark) -> Result<()> {
        if self.handle == mark.queue.handle {
            return Ok(());
        }
        // SAFETY: both are alive.
        self.driver.call("order two streams", |api| unsafe {
            (api.stream_wait)(self.handle, mark.handle, 0)
        })
    }

    /// Queues `work`, which makes these `accesses`, after all that conflicts with it and before all that will.
    pub(crate) fn submit(
        self: &Arc<Self>,
        accesses: &[Access],
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        (accesses.iter().flat_map(Access::conflicts)).try_for_each(|it| self.follow(&it))?;
        // Even after an error, part of the work may be queued.
        let outcome = work();
        if !accesses.is_empty() {
            let _turn = lock(&self.marking);
            match Mark::at_end_of(self, false).map(Arc::new) {
                Ok(end) => accesses.iter().for_each(|access| access.record(&end)),
                Err(_) => return outcome.and(self.synchronize()),
            }
        }
        outcome
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: it is not used again, and the driver finishes its work.
        let _ = (self.driver).call("", |api| unsafe { (api.stream_destroy)(self.handle) });
    }
}

/// A queue of launches and copies that run in order, and concurrently with those of other streams.
/// [`Device::new_stream`](crate::Device::new_stream) creates one, and a clone is the same stream.
///
/// Work waits for earlier work on other streams that uses the same elements, unless both only read them. On the CPU it
/// has finished when the call returns.
#[derive(Clone)]
pub struct Stream(pub(crate) Option<OnGpu>);

#[derive(Clone)]
pub(crate) struct OnGpu {
    pub(crate) queue: Arc<Queue>,
    /// Only copies that the host waits for go here, so that they wait for no other work.
    pub(crate) copies: Arc<Queue>,
    pub(crate) kernels: Arc<Loaded>,
}

impl Stream {
    pub(crate) fn on_gpu(&self) -> Option<&OnGpu> {
        self.0.as_ref()
    }

    pub(crate) fn queue(&self) -> Option<&Arc<Queue>> {
        Some(&self.on_gpu()?.queue)
    }

    pub(crate) fn is_on_same_device(&self, other: &Self) -> bool {
        match (self.queue(), other.queue()) {
            (Some(ours), Some(theirs)) => ours.driver.is_same_gpu(&theirs.driver),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        }
    }

    /// Waits for all that is queued.
    ///
    /// # Errors
    /// [`Error::Failed`] if a kernel has failed.
    pub fn synchronize(&self) -> Result<()> {
        self.queue().map_or(Ok(()), |it| it.synchronize())
    }

    /// The `CUstream` or `hipStream_t`, for other libraries. On the CPU it is null.
    pub fn as_raw(&self) -> *mut c_void {
        self.queue().map_or(Handle::NULL, |it| it.handle).0
    }

    /// Queues a copy within the device, or between it and [`Pinned`](crate::Pinned) memory. Each side is a reference to
    /// a whole buffer, or a view. Between two pinned sides, the host copies before this returns.
    ///
    /// # Errors
    /// Unless both sides have the same length, and are of this stream's device.
    pub fn copy<'a, 'b, T: Pod>(
        &self,
        from: impl Into<View<'a, T>>,
        to: impl Into<ViewMut<'b, T>>,
    ) -> Result<()> {
        to.into().copy_from(from.into(), self)
    }

    /// An event after all that is queued now.
    pub fn record(&self) -> Result<Event> {
        Ok(Event(match self.queue() {
            Some(queue) => Point::OnGpu(Mark::at_end_of(queue, true)?),
            None => Point::OnCpu(Instant::now()),
        }))
    }

    /// Makes later work on this stream wait for `event`. Only work that buffers [cannot track](crate::DeviceBuffer::address)
    /// needs that. If the event is of another device, the host waits for it.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        match (self.queue(), &event.0) {
            (Some(queue), Point::OnGpu(mark)) if queue.driver.is_same_gpu(&mark.queue.driver) => {
                queue.follow(mark)
            }
            _ => event.synchronize(),
        }
    }

    /// Waits for what `work` queues on this stream, and gives the time that the device took for it.
    pub fn time<E: From<Error>>(
        &self,
        work: impl FnOnce() -> std::result::Result<(), E>,
    ) -> std::result::Result<Duration, E> {
        let start = self.record()?;
        work()?;
        Ok(self.record()?.duration_since(&start)?)
    }
}

impl AsRef<Self> for Stream {
    fn as_ref(&self) -> &Self {
        self
    }
}
