//! The owners of memory: a device's buffers, and the host's pinned memory.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;

use bytemuck::Pod;

use crate::device::Device;
use crate::error::Result;
use crate::memory::{Kind, Memory};
use crate::view::{View, ViewMut};

/// Elements in a device's memory. [`Device::zeros`], [`Device::upload`] and [`Device::wrap`] make one.
///
/// A kernel takes `&buffer` as a `&[T]`, and `&mut buffer` as a [`Buffer<T>`](gpuintrin::Buffer). A download waits only
/// for the work that writes its elements. An upload, and dropping, also wait for the work that reads them. So each may
/// report that a launch has [failed](crate::Error::Failed).
pub struct DeviceBuffer<T: Pod> {
    memory: Memory,
    len: usize,
    elements: PhantomData<T>,
}

impl<T: Pod> DeviceBuffer<T> {
    /// The caller must write every element before any is read.
    pub(crate) fn allocate(device: &Device, len: usize, kind: Kind) -> Result<Self> {
        Ok(Self::of(Memory::allocate::<T>(device, len, kind)?, len))
    }

    pub(crate) fn of(memory: Memory, len: usize) -> Self {
        Self {
            memory,
            len,
            elements: PhantomData,
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The buffer's device address, for [`Function::launch`](crate::Function::launch) and for other libraries.
    ///
    /// The buffer cannot track such uses. From now on its uploads and downloads therefore follow all work on the
    /// device's own stream, and you must synchronise any other stream yourself.
    pub fn address(&self) -> u64 {
        View::from(self).address()
    }

    /// The elements in `range`, as a kernel's argument or the source of a copy.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`](crate::Error::OutOfBounds) if it reaches past the end.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<View<'_, T>> {
        View::from(self).view(range)
    }

    /// The elements in `range`, for writing.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>> {
        self.view(range).map(ViewMut::of)
    }

    /// Copies `values` to the elements from `start` on.
    pub fn write(&mut self, start: usize, values: &[T]) -> Result<()> {
        ViewMut::from(self).write(start, values)
    }

    /// Fills `values` with the elements from `start` on.
    pub fn read(&self, start: usize, values: &mut [T]) -> Result<()> {
        View::from(self).read(start, values)
    }

    /// A copy of all elements.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        View::from(self).to_vec()
    }

    /// Sets every element to `value`. A GPU does that by itself, on the device's stream.
    pub fn fill(&mut self, value: T) -> Result<()> {
        ViewMut::from(self).fill(value)
    }
}

/// Elements in the host's memory that a GPU copies by itself: at the full rate of its link, and while the host goes on.
/// [`Device::pinned`] makes them, and [`Stream::copy`](crate::Stream::copy) copies them. A kernel cannot take them.
///
/// ```
/// let device = gpuintrin_host::Device::cpu();
/// let (mut staged, mut buffer) = (device.pinned(4)?, device.zeros(2)?);
/// staged.get_mut(..2)?.copy_from_slice(&[1, 2]);
/// let stream = device.new_stream()?;
/// stream.copy(staged.view(..2)?, &mut buffer)?;
/// stream.copy(&buffer, staged.view_mut(2..)?)?;
/// // This waits for the second copy.
/// assert_eq!(staged.get(..)?, [1, 2, 1, 2]);
/// # Ok::<(), gpuintrin_host::Error>(())
/// ```
pub struct Pinned<T: Pod>(pub(crate) DeviceBuffer<T>);

impl<T: Pod> Pinned<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The elements in `range`, once the copies into them have ended.
    pub fn get(&self, range: impl RangeBounds<usize>) -> Result<&[T]> {
        // SAFETY: they are initialised, and a further write would have to borrow `self`.
        Ok(unsafe { &*self.view(range)?.on_host(false)? })
    }

    /// The elements in `range`, once all copies into and out of them have ended.
    pub fn get_mut(&mut self, range: impl RangeBounds<usize>) -> Result<&mut [T]> {
        // SAFETY: they are initialised, and a further use would have to borrow `self`.
        Ok(unsafe { &mut *self.view(range)?.on_host(true)? })
    }

    /// The elements in `range`, as the source of a copy.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<View<'_, T>> {
        self.0.view(range)
    }

    /// The elements in `range`, as the destination of a copy.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>> {
        self.0.view_mut(range)
    }
}

macro_rules! owners {
    ($($owner:ident $(.$buffer:tt)?),*) => {$(
        impl<'a, T: Pod> From<&'a $owner<T>> for View<'a, T> {
            fn from(owner: &'a $owner<T>) -> Self {
                Self::of(&owner$(.$buffer)?.memory, owner.len())
            }
        }

        impl<'a, T: Pod> From<&'a mut $owner<T>> for ViewMut<'a, T> {
            fn from(owner: &'a mut $owner<T>) -> Self {
                Self::of(View::from(&*owner))
            }
        }

        impl<T: Pod> fmt::Debug for $owner<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                let address = self$(.$buffer)?.memory.address;
                write!(formatter, "{}({address:#x}, {})", stringify!($owner), self.len())
            }
        }
    )*};
}
owners!(DeviceBuffer, Pinned.0);
