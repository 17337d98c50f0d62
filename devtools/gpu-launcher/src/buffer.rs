//! Device memory.

use crate::driver::Driver;
use anyhow::{Context, Result, ensure};
use bytemuck::Pod;

/// Memory on the GPU, which stays there until it is dropped.
pub struct Buffer {
    driver: &'static Driver,
    address: u64,
    size: usize,
}

impl Buffer {
    pub(crate) fn allocate(driver: &'static Driver, size: usize) -> Result<Self> {
        let mut address = 0;
        // CUDA refuses an empty allocation.
        let nonzero_size = size.max(1);
        // SAFETY: the result goes to a local.
        let outcome = driver.call(|api| unsafe { (api.allocate)(&mut address, nonzero_size) });
        outcome.with_context(|| format!("cannot allocate {size} bytes on the GPU"))?;
        Ok(Self {
            driver,
            address,
            size,
        })
    }

    /// The value to pass to a kernel for a pointer to this buffer.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// Copies `values` to the start of the buffer.
    pub fn write<T: Pod>(&mut self, values: &[T]) -> Result<()> {
        let size = self.fitting(values)?;
        // SAFETY: both sides hold at least `size` bytes.
        self.driver
            .call(|api| unsafe { (api.copy_in)(self.address, values.as_ptr().cast(), size) })
            .context("cannot copy to the GPU")
    }

    /// Fills `values` from the start of the buffer, once earlier launches have ended.
    pub fn read<T: Pod>(&self, values: &mut [T]) -> Result<()> {
        let size = self.fitting(values)?;
        // SAFETY: both sides hold at least `size` bytes, and any bytes make a `T`.
        self.driver
            .call(|api| unsafe { (api.copy_out)(values.as_mut_ptr().cast(), self.address, size) })
            .context("cannot copy from the GPU")
    }

    /// Sets every whole 32-bit word of the buffer to `word`.
    pub fn fill(&mut self, word: u32) -> Result<()> {
        // SAFETY: the buffer holds that many words.
        self.driver
            .call(|api| unsafe { (api.fill)(self.address, word, self.size / 4) })
            .context("cannot fill a buffer on the GPU")
    }

    fn fitting<T>(&self, values: &[T]) -> Result<usize> {
        let size = size_of_val(values);
        ensure!(
            size <= self.size,
            "cannot copy {size} bytes: the buffer has {}",
            self.size
        );
        Ok(size)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the allocation is ours and is not used again.
        let _ = self.driver.call(|api| unsafe { (api.free)(self.address) });
    }
}
