//! Pairs the host's handles of kernels and variables with the device code.
//!
//! `gpuintrin-cpu-cc` compiles each source twice. The device half registers a table under the source's id. Then the
//! host half, which clang has compiled as HIP, passes that id as its "fat binary", and registers its handles by name.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::slice;
use std::sync::{Mutex, MutexGuard};

use super::regions;
use crate::Body;

/// A kernel or a variable.
#[repr(C)]
pub struct Entry {
    symbol: *const c_char,
    /// Where a variable is.
    pub address: usize,
    /// A variable's bytes, or the number of a kernel's parameters.
    pub size: usize,
    /// Calls the kernel with an array of pointers to its arguments.
    pub thunk: Body,
    parameters: *const [usize; 2],
    /// From `__launch_bounds__`.
    pub most_threads: u32,
}

impl Entry {
    /// The bytes of each argument of a kernel, when they are packed one after another.
    pub fn packed(&self) -> impl Iterator<Item = Range<usize>> {
        // SAFETY: a kernel's entry lists the size and the alignment of each parameter.
        let parameters = unsafe { slice::from_raw_parts(self.parameters, self.size) };
        parameters
            .iter()
            .scan(0, |end: &mut usize, &[size, alignment]| {
                let start = end.next_multiple_of(alignment);
                *end = start + size;
                Some(start..*end)
            })
    }
}

/// What the command's flags say about launches.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Defaults {
    pub lanes: u32,
    /// The code has `lanes` as a constant.
    pub has_fixed_lanes: bool,
    pub is_cuda: bool,
    pub checks_races: bool,
}

#[repr(C)]
struct Module {
    id: *const c_char,
    entries: *const Entry,
    count: usize,
    defaults: Defaults,
}

// SAFETY: an entry points only to constants.
unsafe impl Sync for Entry {}

struct Program {
    by_symbol: BTreeMap<(&'static CStr, &'static [u8]), &'static Entry>,
    by_handle: BTreeMap<usize, &'static Entry>,
    defaults: Option<Defaults>,
}

fn program() -> MutexGuard<'static, Program> {
    static PROGRAM: Mutex<Program> = Mutex::new(Program {
        by_symbol: BTreeMap::new(),
        by_handle: BTreeMap::new(),
        defaults: None,
    });
    PROGRAM.lock().expect("a panic aborts")
}

pub fn find(handle: usize) -> Option<&'static Entry> {
    program().by_handle.get(&handle).copied()
}

/// `None` in a program without device code.
pub fn defaults() -> Option<Defaults> {
    program().defaults
}

/// # Safety
/// The pointers are those of a table that `gpuintrin-cpu-cc` wrote.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_add_module(module: &Module) {
    let position = (&raw const crate::POSITION).addr();
    regions::add(
        position..position + size_of::<crate::Position>(),
        Some(c"threadIdx"),
    );
    let mut program = program();
    if program.defaults.is_none() || module.defaults.has_fixed_lanes {
        program.defaults = Some(module.defaults);
    }
    // SAFETY: the table is a constant, by this function's contract.
    let (id, entries) = unsafe {
        (
            CStr::from_ptr(module.id),
            slice::from_raw_parts(module.entries, module.count),
        )
    };
    for entry in entries {
        // SAFETY: so are its strings.
        let symbol = unsafe { CStr::from_ptr(entry.symbol) };
        program.by_symbol.insert((id, symbol.to_bytes()), entry);
        if entry.thunk.is_none() {
            // Host code names a managed variable by its address on the device.
            program.by_handle.insert(entry.address, entry);
            regions::add(
                entry.address..entry.address + entry.size,
                Some(symbol).filter(|it| !it.is_empty()),
            );
        }
    }
}

/// Returns a variable's address on the device, or 0 if only the host's pass has instantiated the template.
///
/// # Safety
/// `id` and `symbol` are constant strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_add_handle(
    id: *const c_char,
    handle: usize,
    symbol: *const c_char,
) -> usize {
    // SAFETY: they are strings, by this function's contract.
    let (id, symbol) = unsafe { (CStr::from_ptr(id), CStr::from_ptr(symbol).to_bytes()) };
    // A dot starts the mark of a relocatable file's private symbol.
    let key = (id, symbol.split(|&it| it == b'.').next().unwrap_or(symbol));
    let mut program = program();
    let entry = program.by_symbol.get(&key).copied();
    program.by_handle.extend(entry.map(|it| (handle, it)));
    entry.map_or(0, |it| it.address)
}
