//! Borrowed parts of a buffer, and the copies and fills that work on them.

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::{fmt, ptr, slice};

use bytemuck::Pod;

use crate::api::{Api, Handle, Status};
use crate::error::{Error, Result};
use crate::memory::{Access, Memory, on_host};
use crate::stream::Stream;

/// A fill that no `memset` can do starts by uploading about this many bytes.
const FILL_SEED: usize = 64 << 10;

/// Elements of a [`DeviceBuffer`](crate::DeviceBuffer) or of [`Pinned`](crate::Pinned) memory that may be read, as a
/// `&[T]` is of a vector. A kernel takes it as a `&[T]`.
#[derive(Clone, Copy)]
pub struct View<'a, T: Pod> {
    pub(crate) memory: &'a Memory,
    start: usize,
    len: usize,
    elements: PhantomData<&'a [T]>,
}

/// A [`View`] that may also be written, as a `&mut [T]`. A kernel takes it as a [`Buffer<T>`](gpuintrin::Buffer).
///
/// Work on parts that do not overlap is not ordered, so a stream can fill one half while another reads the other.
///
/// ```
/// let device = gpuintrin_host::Device::cpu();
/// let mut buffer = device.upload(&[1, 2, 3, 4, 5])?;
/// let (front, mut back) = buffer.view_mut(1..)?.split_at(2)?;
/// device.copy(&front, &mut back)?;
/// back.view_mut(1..)?.fill(9)?;
/// assert_eq!(buffer.to_vec()?, [1, 2, 3, 2, 9]);
/// # Ok::<(), gpuintrin_host::Error>(())
/// ```
pub struct ViewMut<'a, T: Pod>(pub(crate) View<'a, T>, PhantomData<&'a mut [T]>);

impl<'a, T: Pod> View<'a, T> {
    pub(crate) fn of(memory: &'a Memory, len: usize) -> Self {
        Self {
            memory,
            start: 0,
            len,
            elements: PhantomData,
        }
    }

    pub(crate) fn access(self, writes: bool) -> Access<'a> {
        let bytes = self.start * size_of::<T>()..(self.start + self.len) * size_of::<T>();
        Access {
            memory: self.memory,
            bytes,
            writes,
        }
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The address of the first element; see [`DeviceBuffer::address`](crate::DeviceBuffer::address).
    pub fn address(self) -> u64 {
        self.memory.expose();
        self.access(false).address()
    }

    /// The elements in `range`.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] if it reaches past the end.
    pub fn view(self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len.max(start),
        };
        let is_reversed =
            || Error::driver(format!("take {start}..{end}"), "it ends before it starts");
        self.part(start, end.checked_sub(start).ok_or_else(is_reversed)?)
    }

    fn part(self, start: usize, count: usize) -> Result<Self> {
        let len = self.len;
        match start.checked_add(count).is_some_and(|end| end <= len) {
            true => Ok(Self {
                start: self.start + start,
                len: count,
                ..self
            }),
            false => Err(Error::OutOfBounds { start, count, len }),
        }
    }

    /// Fills `values` with the elements from `start` on, once the work that writes them has ended.
    pub fn read(self, start: usize, values: &mut [T]) -> Result<()> {
        // SAFETY: `values` has as many elements as the part.
        unsafe {
            self.part(start, values.len())?
                .transfer(values.as_mut_ptr(), false)
        }
    }

    /// A copy of all elements.
    pub fn to_vec(self) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(self.len);
        // SAFETY: there is room for all elements, the copy writes them, and any bytes make a `T`.
        unsafe {
            self.transfer(values.as_mut_ptr(), false)?;
            values.set_len(self.len);
        }
        Ok(values)
    }

    /// Copies the elements to `host`, or if it `writes` from there, and waits for that.
    ///
    /// # Safety
    /// `host` is valid for that, and only a [`ViewMut`] writes.
    unsafe fn transfer(self, host: *mut T, writes: bool) -> Result<()> {
        let access = self.access(writes);
        let (address, size) = (access.address(), access.bytes.len());
        access.wait()?;
        match self.memory.queue_for_copies() {
            _ if size == 0 => Ok(()),
            Some(queue) if !self.memory.is_on_host() => {
                // SAFETY: both sides have that many bytes, until the copy has ended.
                queue.driver.call("copy a buffer", |api| unsafe {
                    match writes {
                        true => (api.copy_in)(address, host.cast(), size, queue.handle),
                        false => (api.copy_out)(host.cast(), address, size, queue.handle),
                    }
                })?;
                queue.synchronize()
            }
            _ => {
                let own = on_host(address);
                let (from, to) = if writes { (host, own) } else { (own, host) };
                // SAFETY: both sides have that many elements, and are borrowed apart.
                unsafe { ptr::copy_nonoverlapping(from, to, self.len) };
                Ok(())
            }
        }
    }

    /// The elements, if the host can reach them, once earlier work allows the access.
    pub(crate) fn on_host(self, writes: bool) -> Result<*mut [T]> {
        let access = self.access(writes);
        access.wait()?;
        Ok(ptr::slice_from_raw_parts_mut(
            on_host(access.address()),
            self.len,
        ))
    }
}

impl<'a, T: Pod> ViewMut<'a, T> {
    /// Nothing else may refer to these elements for as long.
    pub(crate) fn of(view: View<'a, T>) -> Self {
        Self(view, PhantomData)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As [`View::address`].
    pub fn address(&self) -> u64 {
        self.0.address()
    }

    /// As [`View::view`].
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<View<'_, T>> {
        self.0.view(range)
    }

    /// The elements in `range`, for writing.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>> {
        self.0.view(range).map(ViewMut::of)
    }

    /// The elements before `middle`, and the others.
    pub fn split_at(self, middle: usize) -> Result<(Self, Self)> {
        let (front, back) = (self.0.view(..middle)?, self.0.view(middle..)?);
        Ok((Self::of(front), Self::of(back)))
    }

    /// Copies `values` to the elements from `start` on, once the work that uses them has ended.
    pub fn write(&mut self, start: usize, values: &[T]) -> Result<()> {
        let part = self.0.part(start, values.len())?;
        // SAFETY: `values` has as many elements as the part, and is only read.
        unsafe { part.transfer(values.as_ptr().cast_mut(), true) }
    }

    /// Sets every element to `value`. A GPU does that by itself, on the device's stream.
    pub fn fill(&mut self, value: T) -> Result<()> {
        let (access, pattern) = (self.0.access(true), bytemuck::bytes_of(&value));
        let (address, size, memory) = (access.address(), access.bytes.len(), self.0.memory);
        let queue = match memory.device.queue() {
            _ if size == 0 => return Ok(()),
            Some(queue) if !memory.is_on_host() => queue,
            _ => {
                let first = self.0.on_host(true)?.cast::<T>();
                // SAFETY: the elements are this view's own.
                (0..self.len()).for_each(|index| unsafe { first.add(index).write(value) });
                return Ok(());
            }
        };
        let repeats = |&period: &usize| {
            address.is_multiple_of(period as u64)
                && pattern
                    .chunks(period)
                    .all(|it| it.len() == period && pattern.starts_with(it))
        };
        let period = [1, 2, 4].into_iter().find(repeats);
        let mut done = 0;
        if period.is_none() {
            let seed = vec![value; self.len().min(FILL_SEED.div_ceil(pattern.len()))];
            self.write(0, &seed)?;
            done = size_of_val(&*seed);
        }
        let call = |call: &dyn Fn(&Api, Handle) -> Status| {
            queue
                .driver
                .call("fill a buffer", |api| call(api, queue.handle))
        };
        queue.submit(&[access], || {
            if let Some(period) = period {
                // SAFETY: the view has `size` bytes, and is aligned to the period.
                return call(&|api, stream| unsafe {
                    match pattern[..period] {
                        [a, b, c, d] => (api.fill_32)(
                            address,
                            u32::from_ne_bytes([a, b, c, d]),
                            size / 4,
                            stream,
                        ),
                        [a, b] => {
                            (api.fill_16)(address, u16::from_ne_bytes([a, b]), size / 2, stream)
                        }
                        _ => (api.fill_8)(address, pattern[0], size, stream),
                    }
                });
            }
            while done < size {
                let (to, more) = (address + done as u64, done.min(size - done));
                // SAFETY: this doubles the filled part, within the view.
                call(&|api, stream| unsafe { (api.copy_within)(to, address, more, stream) })?;
                done += more;
            }
            Ok(())
        })
    }

    /// [`Stream::copy`].
    pub(crate) fn copy_from(mut self, from: View<T>, stream: &Stream) -> Result<()> {
        let refuse = |cause| Err(Error::driver(format!("copy {} elements", from.len), cause));
        if from.len != self.len() {
            let len = self.len();
            return refuse(format!(
                "the destination has {len}; take views of equal length"
            ));
        } else if !(from.memory.is_of(stream) && self.0.memory.is_of(stream)) {
            return refuse("one side is of another device; copy it through a vector".into());
        }
        let accesses = [from.access(false), self.0.access(true)];
        let [source, target] = accesses.each_ref().map(Access::address);
        let ends = [from, self.0].map(|it| it.memory.is_on_host());
        let (size, queue) = (accesses[0].bytes.len(), stream.queue());
        if size == 0 {
            return Ok(());
        }
        let Some(queue) = queue.filter(|_| ends != [true; 2]) else {
            let first = from.on_host(false)?.cast();
            // SAFETY: the host can reach the source, and nothing is writing them.
            return self.write(0, unsafe { slice::from_raw_parts(first, from.len) });
        };
        // SAFETY: both sides have that many bytes, and wait for the copy before they are used in conflict with it.
        let copy = |api: &Api| unsafe {
            match ends {
                [true, _] => (api.copy_in)(target, on_host(source), size, queue.handle),
                [_, true] => (api.copy_out)(on_host(target), source, size, queue.handle),
                _ => (api.copy_within)(target, source, size, queue.handle),
            }
        };
        queue.submit(&accesses, || queue.driver.call("copy a buffer", copy))
    }
}

impl<'a, T: Pod> From<&'a View<'_, T>> for View<'a, T> {
    fn from(view: &'a View<T>) -> Self {
        *view
    }
}

impl<'a, T: Pod> From<&'a ViewMut<'_, T>> for View<'a, T> {
    fn from(view: &'a ViewMut<T>) -> Self {
        view.0
    }
}

impl<'a, T: Pod> From<&'a mut ViewMut<'_, T>> for ViewMut<'a, T> {
    fn from(view: &'a mut ViewMut<T>) -> Self {
        Self::of(view.0)
    }
}

impl<T: Pod> fmt::Debug for View<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let address = self.access(false).address();
        write!(formatter, "View({address:#x}, {})", self.len)
    }
}

impl<T: Pod> fmt::Debug for ViewMut<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let address = self.0.access(false).address();
        write!(formatter, "ViewMut({address:#x}, {})", self.len())
    }
}
