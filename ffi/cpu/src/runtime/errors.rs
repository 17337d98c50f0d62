//! The runtime's error codes, and the exit status of a program that has had a report.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use gpuintrin::__private::foreign::{self, Calls};

pub const SUCCESS: c_int = 0;
pub const INVALID_VALUE: c_int = 1;
pub const OUT_OF_MEMORY: c_int = 2;
pub const INVALID_CONFIGURATION: c_int = 9;
pub const INVALID_SYMBOL: c_int = 13;
pub const INVALID_FUNCTION: c_int = 98;
const LAUNCH_FAILURE: c_int = 719;

/// As on a GPU, every call returns the error of a kernel that has failed.
static STICKY: AtomicI32 = AtomicI32::new(SUCCESS);

thread_local! {
    static LAST: Cell<c_int> = const { Cell::new(SUCCESS) };
}

pub fn has_kernel_failed() -> bool {
    STICKY.load(Relaxed) != SUCCESS
}

/// Call this once a kernel's bug has been reported. A program that goes on must not see an error, or it would stop.
pub fn fail_kernel() {
    fail_at_exit();
    if !foreign::keeps_going() {
        STICKY.store(LAUNCH_FAILURE, Relaxed);
    }
}

/// Reports a bug of the host code that is calling, and returns `code`.
pub fn report(code: c_int, message: String) -> c_int {
    // SAFETY: null means all streams.
    unsafe { libc::fflush(ptr::null_mut()) };
    if !has_kernel_failed() && foreign::report(Calls::here(), message) {
        fail_at_exit();
    }
    code
}

fn fail_at_exit() {
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn replace_success(status: c_int, _: *mut c_void) {
        if status % 256 == 0 {
            // SAFETY: glibc lets a handler call `exit`, and then runs the remaining handlers.
            unsafe { libc::exit(1) };
        }
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the handler ignores its argument.
    REGISTERED.call_once(|| _ = unsafe { on_exit(replace_success, ptr::null_mut()) });
}

/// Every call's result passes through here.
#[unsafe(no_mangle)]
pub extern "C" fn __gpu_rs_runtime_result(code: c_int) -> c_int {
    if code != SUCCESS {
        LAST.set(code);
    }
    match STICKY.load(Relaxed) {
        SUCCESS => code,
        sticky => sticky,
    }
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_last_error(clears: c_int) -> c_int {
    let last = __gpu_rs_runtime_result(LAST.get());
    if clears != 0 {
        LAST.set(SUCCESS);
    }
    last
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_reset() -> c_int {
    super::arena::free_all();
    STICKY.store(SUCCESS, Relaxed);
    SUCCESS
}
