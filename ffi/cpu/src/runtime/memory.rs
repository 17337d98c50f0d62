//! The calls that allocate, copy and fill memory.

use std::ffi::{c_int, c_void};
use std::{ptr, slice};

use super::arena::{self, Kind, Mapped};
use super::errors::{INVALID_SYMBOL, INVALID_VALUE, OUT_OF_MEMORY, SUCCESS, report};
use super::{graphs, modules, regions};

fn code_of(outcome: Result<(), String>) -> c_int {
    outcome.map_or_else(|message| report(INVALID_VALUE, message), |()| SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_allocate(
    start: Option<&mut usize>,
    size: usize,
    kind: Kind,
) -> c_int {
    let Some(start) = start else {
        return INVALID_VALUE;
    };
    *start = (size != 0)
        .then(|| arena::allocate(size, kind))
        .flatten()
        .unwrap_or(0);
    if *start == 0 && size != 0 {
        OUT_OF_MEMORY
    } else {
        SUCCESS
    }
}

/// `malloc` and `new` in a kernel.
#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_malloc(size: usize) -> usize {
    arena::allocate(size, Kind::Device).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_free(start: usize) -> c_int {
    code_of(if start == 0 {
        Ok(())
    } else {
        arena::free(start)
    })
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_pin(start: usize, size: usize) -> c_int {
    regions::add(start..start.saturating_add(size), None);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_unpin(start: usize) -> c_int {
    if regions::remove(start) {
        SUCCESS
    } else {
        INVALID_VALUE
    }
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_kind(address: usize) -> u32 {
    let of_region = |is_variable| {
        if is_variable {
            Kind::Device
        } else {
            Kind::Pinned
        }
    };
    let kind = arena::kind_at(address).or_else(|| regions::is_variable(address).map(of_region));
    kind.map_or(0, |it| it as u32)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_capacity() -> usize {
    arena::CAPACITY
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_bytes_free() -> usize {
    arena::bytes_free()
}

/// One side of a copy.
#[derive(Clone, Copy)]
struct Rows {
    start: usize,
    pitch: usize,
    /// The call says that this side is on the device.
    is_on_device: bool,
}

impl Rows {
    fn at(self, row: usize) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.start + row * self.pitch)
    }

    fn check(self, width: usize, height: usize, verb: &str) -> Result<(), String> {
        let size = self.pitch.saturating_mul(height - 1).saturating_add(width);
        match self.start {
            0 => Err(format!("{verb} a null pointer")),
            _ if self.pitch < width => Err(format!("{verb} rows that are wider than their pitch")),
            start if arena::contains(start) => arena::usable(start, size, verb).map(drop),
            start if regions::is_variable(start).is_some() => regions::check(start, size, verb),
            _ if self.is_on_device => Err(format!(
                "{verb} host memory, where it needs a device pointer"
            )),
            _ => Ok(()),
        }
    }
}

/// Calls `write` with the start and the index of each row of `to`, if all of these rows and of `from` are usable.
fn write_rows(
    (to, from): (Rows, Option<Rows>),
    [width, height]: [usize; 2],
    stream: usize,
    write: impl Fn(*mut c_void, usize) + Send + Sync + 'static,
) -> c_int {
    let work = move || {
        let _mapped = Mapped::wait();
        to.check(
            width,
            height,
            if from.is_some() {
                "the copy writes"
            } else {
                "the fill writes"
            },
        )?;
        from.map_or(Ok(()), |it| it.check(width, height, "the copy reads"))?;
        for row in 0..height {
            write(to.at(row), row);
            arena::note_copy(
                to.at(row).addr(),
                from.map_or(0, |it| it.at(row).addr()),
                width,
            );
        }
        Ok(())
    };
    graphs::enqueue(stream, move || {
        code_of(if width == 0 || height == 0 {
            Ok(())
        } else {
            work()
        })
    })
}

/// # Safety
/// Host memory has the size that the arguments give it.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_copy(
    to: usize,
    pitch: usize,
    from: usize,
    from_pitch: usize,
    width: usize,
    height: usize,
    direction: c_int,
    stream: usize,
) -> c_int {
    // The bits of the vendors' `MemcpyKind` say which sides are on the device.
    let sides = [
        (to, pitch, direction & 1 != 0),
        (from, from_pitch, direction & 2 != 0),
    ];
    let [to, from] = sides.map(|(start, pitch, is_on_device)| Rows {
        start,
        pitch,
        is_on_device,
    });
    // SAFETY: device memory has been checked, and the contract covers the host's.
    let copy = move |start, row| _ = unsafe { libc::memmove(start, from.at(row), width) };
    write_rows((to, Some(from)), [width, height], stream, copy)
}

/// Fills rows of `width` bytes with elements that have the low `element` bytes of `value`.
///
/// # Safety
/// Host memory has the size that the arguments give it.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_fill(
    start: usize,
    pitch: usize,
    value: u32,
    element: usize,
    width: usize,
    height: usize,
    stream: usize,
) -> c_int {
    let fill = move |start: *mut c_void, _| {
        // SAFETY: device memory has been checked, and the contract covers the host's.
        let row = unsafe { slice::from_raw_parts_mut(start.cast::<u8>(), width) };
        match element {
            2 => row.as_chunks_mut().0.fill((value as u16).to_ne_bytes()),
            4 => row.as_chunks_mut().0.fill(value.to_ne_bytes()),
            _ => row.fill(value as u8),
        }
    };
    write_rows(
        (
            Rows {
                start,
                pitch,
                is_on_device: true,
            },
            None,
        ),
        [width, height],
        stream,
        fill,
    )
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_symbol(
    start: Option<&mut usize>,
    size: Option<&mut usize>,
    symbol: usize,
) -> c_int {
    let Some(variable) = modules::find(symbol).filter(|it| it.thunk.is_none()) else {
        let message = "the symbol is no `__device__` or `__constant__` variable";
        return report(INVALID_SYMBOL, message.into());
    };
    start.into_iter().for_each(|it| *it = variable.address);
    size.into_iter().for_each(|it| *it = variable.size);
    SUCCESS
}

/// # Safety
/// If `other` is host memory, it has `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_copy_symbol(
    symbol: usize,
    offset: usize,
    other: usize,
    size: usize,
    writes: c_int,
    stream: usize,
) -> c_int {
    let (mut start, mut length) = (0, 0);
    match __gpu_rs_runtime_symbol(Some(&mut start), Some(&mut length), symbol) {
        SUCCESS if offset.saturating_add(size) <= length => {}
        SUCCESS => {
            let message = format!(
                "the copy of {size} bytes at offset {offset} does not fit the symbol's {length} bytes"
            );
            return report(INVALID_VALUE, message);
        }
        code => return code,
    }
    let own = start + offset;
    let (to, from) = if writes != 0 {
        (own, other)
    } else {
        (other, own)
    };
    // SAFETY: the variable has these bytes, and the contract covers `other`.
    unsafe { __gpu_rs_runtime_copy(to, size, from, size, size, 1, 0, stream) }
}
