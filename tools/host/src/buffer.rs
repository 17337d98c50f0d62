//! Memory on a device, and the streams that are using it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use crate::api::{Api, Handle, OUT_OF_MEMORY, Status};
use crate::device::Device;
use crate::driver::lock;
use crate::error::{Error, Result};
use crate::stream::Queue;

/// Both drivers align an allocation to this many bytes.
const ALIGNMENT: usize = 256;

/// Elements in a device's memory. [`Device::zeros`] and [`Device::upload`] make one.
///
/// A kernel takes `&buffer` as a `&[T]`, and `&mut buffer` as a [`Buffer<T>`](gpuintrin::Buffer). Copying and
/// dropping wait for the launches that use it, and so may report that one has [failed](Error::Failed).
pub struct DeviceBuffer<T: Pod> {
    len: usize,
    /// Empty on a GPU.
    pub(crate) on_cpu: Vec<T>,
    pub(crate) on_gpu: Option<Allocation>,
}

pub(crate) struct Allocation {
    /// The device's default queue, which does the copies.
    pub(crate) queue: Arc<Queue>,
    pub(crate) address: u64,
    users: Mutex<Users>,
}

#[derive(Default)]
struct Users {
    writer: Option<Arc<Queue>>,
    /// The queues that have read the buffer since the last write. Each has waited for the writer.
    readers: Vec<Arc<Queue>>,
}

impl Allocation {
    /// Makes `queue` wait for those earlier uses of the buffer that conflict with the read or write it is about to do.
    pub(crate) fn acquire(&self, queue: &Arc<Queue>, writes: bool) -> Result<()> {
        let Users { writer, readers } = &mut *lock(&self.users);
        if writes {
            (writer.iter().chain(&*readers)).try_for_each(|earlier| queue.follow(earlier))?;
            (*writer, *readers) = (Some(queue.clone()), Vec::new());
        } else if !readers.iter().any(|reader| Arc::ptr_eq(reader, queue)) {
            writer.iter().try_for_each(|writer| queue.follow(writer))?;
            readers.push(queue.clone());
        }
        Ok(())
    }

    /// Queues `copy`, and waits for it.
    fn transfer(&self, writes: bool, copy: impl FnOnce(&Api, Handle) -> Status) -> Result<()> {
        if writes {
            self.acquire(&self.queue, true)?;
        } else if let Some(writer) = &lock(&self.users).writer {
            // The copy ends before the buffer can be borrowed for writing, so it need not count as a reader.
            self.queue.follow(writer)?;
        }
        (self.queue.driver).call("copy a buffer", |api| copy(api, self.queue.handle))?;
        self.queue.synchronize()?;
        // The writer has ended. The readers stay, since another thread may have queued one meanwhile.
        lock(&self.users).writer = None;
        Ok(())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let Users { writer, readers } = &*lock(&self.users);
        for user in writer.iter().chain(readers) {
            let _ = user.synchronize();
        }
        // SAFETY: no launch uses it any more.
        let _ = (self.queue.driver).call("", |api| unsafe { (api.free)(self.address) });
    }
}

impl<T: Pod> DeviceBuffer<T> {
    pub(crate) fn allocate(device: &Device, len: usize) -> Result<Self> {
        const {
            assert!(
                align_of::<T>() <= ALIGNMENT,
                "a GPU aligns to at most 256 bytes"
            )
        };
        let bytes = len as u128 * size_of::<T>() as u128;
        let too_much = || Error::OutOfMemory {
            bytes,
            device: device.to_string(),
        };
        let (mut on_cpu, mut on_gpu, mut address) = (Vec::new(), None, 0);
        if let Some(queue) = device.queue().cloned() {
            // CUDA refuses an empty allocation.
            let size = isize::try_from(bytes.max(1)).map_err(|_| too_much())?;
            // SAFETY: the result goes to a local.
            let allocate = |api: &Api| unsafe { (api.allocate)(&mut address, size as usize) };
            let explain = |status, cause| match status {
                OUT_OF_MEMORY => too_much(),
                _ => Error::driver(format!("allocate {bytes} bytes"), cause),
            };
            queue.driver.call_or(allocate, explain)?;
            on_gpu = Some(Allocation {
                queue,
                address,
                users: Mutex::default(),
            });
        } else {
            on_cpu.try_reserve_exact(len).map_err(|_| too_much())?;
            on_cpu.resize(len, T::zeroed());
        }
        Ok(Self {
            len,
            on_cpu,
            on_gpu,
        })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The buffer's device address, for [`Function::launch`](crate::Function::launch) and for other libraries. The
    /// buffer does not track such uses, so you must synchronise them yourself.
    pub fn address(&self) -> u64 {
        let on_cpu = || self.on_cpu.as_ptr().expose_provenance() as u64;
        self.on_gpu.as_ref().map_or_else(on_cpu, |it| it.address)
    }

    /// The elements' indices, and the address of the first.
    fn part(&self, start: usize, count: usize) -> Result<(Range<usize>, u64)> {
        let len = self.len;
        let end = start.checked_add(count).filter(|&end| end <= len);
        let end = end.ok_or(Error::OutOfBounds { start, count, len })?;
        Ok((start..end, self.address() + (start * size_of::<T>()) as u64))
    }

    /// Copies `values` to the elements from `start` on.
    pub fn write(&mut self, start: usize, values: &[T]) -> Result<()> {
        let (part, address) = self.part(start, values.len())?;
        let Some(allocation) = &self.on_gpu else {
            self.on_cpu[part].copy_from_slice(values);
            return Ok(());
        };
        // SAFETY: both sides have that many bytes, until the copy has ended.
        allocation.transfer(true, |api, stream| unsafe {
            (api.copy_in)(address, values.as_ptr().cast(), size_of_val(values), stream)
        })
    }

    /// Fills `values` with the elements from `start` on.
    pub fn read(&self, start: usize, values: &mut [T]) -> Result<()> {
        let (part, address) = self.part(start, values.len())?;
        let Some(allocation) = &self.on_gpu else {
            values.copy_from_slice(&self.on_cpu[part]);
            return Ok(());
        };
        let bytes = size_of_val(values);
        // SAFETY: as for `write`, and any bytes make a `T`.
        allocation.transfer(false, |api, stream| unsafe {
            (api.copy_out)(values.as_mut_ptr().cast(), address, bytes, stream)
        })
    }

    /// A copy of all elements.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); self.len];
        self.read(0, &mut values).map(|()| values)
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<()> {
        match (&self.on_gpu, bytemuck::bytes_of(&value)) {
            (None, _) => self.on_cpu.fill(value),
            (Some(allocation), &[byte, ref rest @ ..]) if rest.iter().all(|&it| it == byte) => {
                let Allocation { queue, address, .. } = allocation;
                allocation.acquire(queue, true)?;
                // SAFETY: the buffer has that many bytes.
                queue.driver.call("fill a buffer", |api| unsafe {
                    (api.fill)(*address, byte, self.len * size_of::<T>(), queue.handle)
                })?;
            }
            _ => self.write(0, &vec![value; self.len])?,
        }
        Ok(())
    }
}

impl<T: Pod> fmt::Debug for DeviceBuffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (address, len) = (self.address(), self.len);
        write!(formatter, "DeviceBuffer({address:#x}, {len})")
    }
}
