//! Points in a stream's work.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::api::{Handle, NOT_READY, SUCCESS};
use crate::error::{Error, Result};
use crate::stream::Queue;

/// `CU_EVENT_DISABLE_TIMING`, `hipEventDisableTiming`. Such an event costs less.
const WITHOUT_TIME: u32 = 2;

/// A driver's event.
pub(crate) struct Mark {
    pub(crate) queue: Arc<Queue>,
    pub(crate) handle: Handle,
    /// When it was recorded, as the driver's list of running kernels counts time.
    recorded: u64,
}

impl Mark {
    pub(crate) fn at_end_of(queue: &Arc<Queue>, is_timed: bool) -> Result<Self> {
        let (driver, mut handle) = (&queue.driver, Handle::NULL);
        let flags = if is_timed { 0 } else { WITHOUT_TIME };
        // SAFETY: the result goes to a local.
        driver.call("make an event", |api| unsafe {
            (api.event_create)(&mut handle, flags)
        })?;
        let mark = Self {
            queue: queue.clone(),
            handle,
            recorded: driver.now(),
        };
        // SAFETY: both are alive.
        driver.call("record an event", |api| unsafe {
            (api.event_record)(handle, queue.handle)
        })?;
        Ok(mark)
    }

    pub(crate) fn synchronize(&self) -> Result<()> {
        let Queue { driver, handle, .. } = &*self.queue;
        // SAFETY: the event is alive.
        driver.wait(self.recorded, Some(*handle), |api| unsafe {
            (api.event_synchronize)(self.handle)
        })
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        // SAFETY: it is not used again, and the driver keeps it for as long as a stream waits for it.
        let _ = (self.queue.driver).call("", |api| unsafe { (api.event_destroy)(self.handle) });
    }
}

/// A point in a stream's work, from [`Stream::record`](crate::Stream::record).
///
/// ```
/// let device = gpuintrin_host::Device::cpu();
/// let mut values = device.zeros(1 << 20)?;
/// let start = device.record()?;
/// values.fill(1.0)?;
/// println!("The fill took {:?}", device.record()?.duration_since(&start)?);
/// # Ok::<(), gpuintrin_host::Error>(())
/// ```
pub struct Event(pub(crate) Point);

pub(crate) enum Point {
    OnCpu(Instant),
    OnGpu(Mark),
}

impl Event {
    /// Waits for the work before it.
    ///
    /// # Errors
    /// [`Error::Failed`] if a kernel has failed.
    pub fn synchronize(&self) -> Result<()> {
        match &self.0 {
            Point::OnCpu(_) => Ok(()),
            Point::OnGpu(mark) => mark.synchronize(),
        }
    }

    /// Whether the work before it has ended. This does not wait.
    pub fn is_reached(&self) -> Result<bool> {
        let mut status = SUCCESS;
        if let Point::OnGpu(Mark { queue, handle, .. }) = &self.0 {
            queue.driver.call("query an event", |api| {
                // SAFETY: the event is alive.
                status = unsafe { (api.event_query)(*handle) };
                if status == NOT_READY { SUCCESS } else { status }
            })?;
        }
        Ok(status == SUCCESS)
    }

    /// Waits for both events, and gives the device's time between them, or zero if `earlier` came later. They may be
    /// of different streams of one device.
    pub fn duration_since(&self, earlier: &Self) -> Result<Duration> {
        const ACTION: &str = "measure the time between two events";
        match (&earlier.0, &self.0) {
            (Point::OnCpu(start), Point::OnCpu(end)) => Ok(end.duration_since(*start)),
            (Point::OnGpu(start), Point::OnGpu(end))
                if start.queue.driver.is_same_gpu(&end.queue.driver) =>
            {
                start.synchronize()?;
                end.synchronize()?;
                let mut milliseconds = 0.0;
                // SAFETY: both events are alive, and the result goes to a local.
                end.queue.driver.call(ACTION, |api| unsafe {
                    (api.elapsed_time)(&mut milliseconds, start.handle, end.handle)
                })?;
                Duration::try_from_secs_f64(f64::from(milliseconds.max(0.0)) / 1e3)
                    .map_err(|error| Error::driver(ACTION, error))
            }
            _ => Err(Error::driver(ACTION, "they are of different devices")),
        }
    }
}
