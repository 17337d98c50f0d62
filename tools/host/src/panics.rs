//! Where a Rust kernel has panicked. The kernel says that in the host's memory, which outlives its trap.

use std::ffi::CString;
use std::sync::Arc;

use gpuintrin::Dim3;
use gpuintrin_targets::PANICS;

use crate::api::{Api, Handle, NOT_FOUND, SUCCESS};
use crate::driver::Driver;
use crate::error::Result;
use crate::memory::on_host;
use crate::stream::Queue;

/// [`PANICS`] describes its words.
type Record = [u32; 4];

/// The panics of one module.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Panics {
    /// The address of a pinned [`Record`].
    pub record: u64,
    texts: Vec<String>,
}

impl Panics {
    /// Gives `module` a record, if its kernels can panic.
    pub fn watch(driver: &Arc<Driver>, module: Handle) -> Result<Option<Self>> {
        const ACTION: &str = "prepare for a kernel's panic";
        let name = CString::new(PANICS).expect("it has no zero");
        let (mut variable, mut size, mut record) = (0, 0, 0);
        // SAFETY: the module is loaded, the name is a C string, and the results go to locals.
        let find = |api: &Api| match unsafe {
            (api.variable_get)(&mut variable, &mut size, module, name.as_ptr())
        } {
            NOT_FOUND => SUCCESS,
            status => status,
        };
        driver.call(ACTION, find)?;
        if size < size_of_val(&record) {
            return Ok(None);
        }
        let (queue, mut bytes) = (Queue::new(driver)?, vec![0_u8; size]);
        // SAFETY: the record has its size, both copies are within the variable, and both end before this returns.
        unsafe {
            driver.call(ACTION, |api| {
                (api.allocate_pinned)(&mut record, size_of::<Record>(), 0)
            })?;
            on_host::<Record>(record).write([0; 4]);
            let (address, texts) = ((&raw const record).cast(), bytes.as_mut_ptr().cast());
            let copy = |api: &Api| match (api.copy_in)(
                variable,
                address,
                size_of_val(&record),
                queue.handle,
            ) {
                SUCCESS => (api.copy_out)(texts, variable, size, queue.handle),
                failure => failure,
            };
            let free = |_: &_| _ = driver.call("", |api| (api.free_pinned)(record));
            (driver.call(ACTION, copy).and(queue.synchronize())).inspect_err(free)?;
        }
        let texts = String::from_utf8_lossy(&bytes[size_of_val(&record)..]);
        let texts = texts.split('\0').map(String::from).collect();
        Ok(Some(Self { record, texts }))
    }

    /// The place, the thread and the message of a panic, if there has been one.
    pub fn describe(&self) -> Option<String> {
        // SAFETY: the record is freed only after the module's kernels have ended without a failure.
        let [site, x, y_and_z, thread] = unsafe { on_host::<Record>(self.record).read_volatile() };
        let text = |number: u32| self.texts.get((number as usize).checked_sub(1)?);
        let block = Dim3::new(x, y_and_z & 0xFFFF, y_and_z >> 16);
        let thread = Dim3::from([0, 10, 20].map(|shift| thread >> shift & 1023));
        let message = text(site >> 16).map_or(String::new(), |it| format!(": {it}"));
        let place = text(site & 0xFFFF)?;
        Some(format!(
            "{place}: block {block}, thread {thread}: the kernel panicked{message}"
        ))
    }
}
