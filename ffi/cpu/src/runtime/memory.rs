//! The calls that allocate, copy and fill memory.

use std::ffi::{c_int, c_void};
use std::ptr;

use super::arena::{self, Kind, Mapped};
use super::errors::{INVALID_SYMBOL, INVALID_VALUE, OUT_OF_MEMORY, SUCCESS, report};
use super::{modules, regions};

fn code_of(outcome: Result<(), String>) -> c_int {
    outcome.map_or_else(|message| report(INVALID_VALUE, message), |()| SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_allocate(start: Option<&mut usize>, size: usize, kind: Kind) -> c_int {
    let Some(start) = start else {
        return INVALID_VALUE;
    };
    *start = (size != 0).then(|| arena::allocate(size, kind)).flatten().unwrap_or(0);
    if *start == 0 && size != 0 { OUT_OF_MEMORY } else { SUCCESS }
}

/// `malloc` and `new` in a kernel.
#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_malloc(size: usize) -> usize {
    arena::allocate(size, Kind::Device).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_free(start: usize) -> c_int {
    code_of(if start == 0 { Ok(()) } else { arena::free(start) })
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_pin(start: usize, size: usize) -> c_int {
    regions::add(start..start.saturating_add(size), None);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_unpin(start: usize) -> c_int {
    if regions::remove(start) { SUCCESS } else { INVALID_VALUE }
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_kind(address: usize) -> u32 {
    let of_region = |is_variable| if is_variable { Kind::Device } else { Kind::Pinned };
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
    first: *mut c_void,
    pitch: usize,
}

impl Rows {
    fn at(self, row: usize) -> *mut c_void {
        self.first.wrapping_byte_add(row * self.pitch)
    }

    /// Of plain host memory, only a null pointer is known to be bad.
    fn check(self, width: usize, height: usize, verb: &str) -> Result<(), String> {
        let size = self.pitch.saturating_mul(height - 1).saturating_add(width);
        match self.first.addr() {
            0 => Err(format!("{verb} a null pointer")),
            _ if self.pitch < width => Err(format!("{verb} rows that are wider than their pitch")),
            start if arena::contains(start) => arena::usable(start, size, verb).map(drop),
            start if regions::is_variable(start).is_some() => regions::check(start, size, verb),
            _ => Ok(()),
        }
    }
}

/// # Safety
/// Host memory has the size that the arguments give it.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_copy(
    to: *mut c_void,
    pitch: usize,
    from: *mut c_void,
    from_pitch: usize,
    width: usize,
    height: usize,
) -> c_int {
    if width == 0 || height == 0 {
        return SUCCESS;
    }
    let [to, from] = [(to, pitch), (from, from_pitch)].map(|(first, pitch)| Rows { first, pitch });
    let _mapped = Mapped::wait();
    let checked = to.check(width, height, "the copy writes");
    code_of(checked.and_then(|()| from.check(width, height, "the copy reads")).map(|()| {
        for row in 0..height {
            // SAFETY: device memory has been checked, and the contract covers the host's.
            unsafe { libc::memmove(to.at(row), from.at(row), width) };
            arena::note_copy(to.at(row).addr(), from.at(row).addr(), width);
        }
    }))
}

/// # Safety
/// Host memory has the size that the arguments give it.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_fill(
    first: *mut c_void,
    pitch: usize,
    byte: c_int,
    width: usize,
    height: usize,
) -> c_int {
    if width == 0 || height == 0 {
        return SUCCESS;
    }
    let (to, _mapped) = (Rows { first, pitch }, Mapped::wait());
    code_of(to.check(width, height, "the fill writes").map(|()| {
        for row in 0..height {
            // SAFETY: device memory has been checked, and the contract covers the host's.
            unsafe { libc::memset(to.at(row), byte, width) };
            arena::note_copy(to.at(row).addr(), 0, width);
        }
    }))
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_symbol(start: Option<&mut usize>, size: Option<&mut usize>, symbol: usize) -> c_int {
    let Some(variable) = modules::find(symbol) else {
        let message = "the symbol is no `__device__` or `__constant__` variable: pass the variable itself";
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
    other: *mut c_void,
    size: usize,
    writes: c_int,
) -> c_int {
    let (mut start, mut length) = (0, 0);
    match __gpu_rs_runtime_symbol(Some(&mut start), Some(&mut length), symbol) {
        SUCCESS if offset.saturating_add(size) <= length => {}
        SUCCESS => {
            let message = format!("the copy of {size} bytes at offset {offset} does not fit the symbol's {length} bytes");
            return report(INVALID_VALUE, message);
        }
        code => return code,
    }
    let own = ptr::with_exposed_provenance_mut(start + offset);
    let (to, from) = if writes != 0 { (own, other) } else { (other, own) };
    // SAFETY: the variable has these bytes, and the contract covers `other`.
    unsafe { __gpu_rs_runtime_copy(to, size, from, size, size, 1) }
}
