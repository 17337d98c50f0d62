//! The memory outside the arena that a kernel may access: device variables, and host memory that the program has pinned.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

/// The unused bytes on each side of a variable.
const GAP: usize = 256;

struct Region {
    end: usize,
    /// The symbol of a variable. A literal has none.
    name: Option<&'static CStr>,
}

fn by_start() -> MutexGuard<'static, BTreeMap<usize, Region>> {
    static ALL: Mutex<BTreeMap<usize, Region>> = Mutex::new(BTreeMap::new());
    ALL.lock().expect("a panic aborts")
}

thread_local! {
    /// The start and the end of the variable that was accessed last.
    static LATEST: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

pub fn add(bytes: Range<usize>, name: Option<&'static CStr>) {
    let end = bytes.end;
    by_start().insert(bytes.start, Region { end, name });
}

pub fn remove(start: usize) -> bool {
    by_start().remove(&start).is_some()
}

/// Whether `address` is in a variable, if it is in a region at all.
pub fn is_variable(address: usize) -> Option<bool> {
    let all = by_start();
    let (_, region) = all.range(..=address).next_back()?;
    (address < region.end).then_some(region.name.is_some())
}

pub fn check(address: usize, size: usize, verb: &str) -> Result<(), String> {
    let is_within = |(start, end)| start <= address && address.saturating_add(size) <= end;
    if is_within(LATEST.get()) {
        return Ok(());
    }
    let all = by_start();
    let before = all.range(..=address).next_back();
    if let Some((&start, region)) = before.filter(|(start, it)| is_within((**start, it.end))) {
        if region.name.is_some() {
            LATEST.set((start, region.end));
        }
        return Ok(());
    }
    let distance = |(start, it): &(&usize, &Region)| {
        start.saturating_sub(address) + address.saturating_sub(it.end)
    };
    let neighbours = before.into_iter().chain(all.range(address..).next());
    Err(
        match neighbours
            .min_by_key(distance)
            .filter(|it| distance(it) < GAP)
        {
            Some((
                &start,
                Region {
                    end,
                    name: Some(name),
                },
            )) => {
                let (offset, length) = (address.wrapping_sub(start) as isize, end - start);
                let name = backtrace::SymbolName::new(name.to_bytes());
                format!(
                    "{verb} {size} bytes out of bounds, at offset {offset} of the {length} bytes of `{name}`"
                )
            }
            _ if address < 1 << 20 => format!("{verb} {size} bytes through a null pointer"),
            _ => format!(
                "{verb} {size} bytes at {address:#x}, which is not device memory: \
             pass the kernel a copy on the device, or managed or pinned memory"
            ),
        },
    )
}
