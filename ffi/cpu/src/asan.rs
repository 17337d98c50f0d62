//! Tells AddressSanitizer about stack switches and shared arrays. In a program without it, these functions do nothing.

use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;
use std::sync::LazyLock;
use std::{mem, ptr};

use gpuintrin::__private::foreign;
use gpuintrin::grid;

/// A stack's lowest address and its size.
pub type Stack = (usize, usize);

struct Runtime {
    start_switch: unsafe extern "C" fn(*mut *mut c_void, usize, usize),
    finish_switch: unsafe extern "C" fn(*mut c_void, *mut usize, *mut usize),
    poison: unsafe extern "C" fn(usize, usize),
    unpoison: unsafe extern "C" fn(usize, usize),
    first_poisoned: unsafe extern "C" fn(usize, usize) -> usize,
    fake_stack: unsafe extern "C" fn() -> *mut c_void,
    real_frame: unsafe extern "C" fn(*mut c_void, usize, *mut usize, *mut usize) -> usize,
}

// SAFETY: these are the functions' types in <sanitizer/asan_interface.h>.
static RUNTIME: LazyLock<Option<Runtime>> = LazyLock::new(|| unsafe {
    let on_report: extern "C" fn(extern "C" fn(*const c_char)) =
        function(c"__asan_set_error_report_callback")?;
    on_report(name_the_thread);
    Some(Runtime {
        start_switch: function(c"__sanitizer_start_switch_fiber")?,
        finish_switch: function(c"__sanitizer_finish_switch_fiber")?,
        poison: function(c"__asan_poison_memory_region")?,
        unpoison: function(c"__asan_unpoison_memory_region")?,
        first_poisoned: function(c"__asan_region_is_poisoned")?,
        fake_stack: function(c"__asan_get_current_fake_stack")?,
        real_frame: function(c"__asan_addr_is_in_fake_stack")?,
    })
});

/// # Safety
/// `F` is the function pointer type of the symbol called `name`.
unsafe fn function<F>(name: &CStr) -> Option<F> {
    let address = crate::symbol(name);
    // SAFETY: `F` is the type of the function called `name`, by this function's contract.
    (!address.is_null()).then(|| unsafe { mem::transmute_copy(&address) })
}

extern "C" fn name_the_thread(_report: *const c_char) {
    if foreign::is_in_launch() {
        let (block, thread) = (grid::block_id(), grid::thread_id());
        let (lane, wave) = (grid::lane_id(), grid::wave_id());
        crate::print_error(&format!(
            "that was block {block}, thread {thread}, lane {lane} of wave {wave}"
        ));
    }
}

pub fn is_present() -> bool {
    RUNTIME.is_some()
}

/// Tells the sanitizer which stack the instrumented code runs on from now, and returns the previous one.
pub fn switch_to((bottom, size): Stack) -> Stack {
    let mut before = Stack::default();
    if let Some(runtime) = &*RUNTIME {
        // All threads share the launcher's fake stack, because a separate one for each would take megabytes.
        let mut fake_stack = ptr::null_mut();
        // SAFETY: no instrumented code runs before the switch itself.
        unsafe {
            (runtime.start_switch)(&mut fake_stack, bottom, size);
            (runtime.finish_switch)(fake_stack, &mut before.0, &mut before.1);
        }
    }
    before
}

/// The sanitizer may move local variables to a fake frame on the heap. This maps such an address to the real stack.
pub fn real_frame(address: usize) -> Option<usize> {
    let runtime = RUNTIME.as_ref()?;
    // SAFETY: the call accepts any address, and writes only to the two temporaries.
    let frame = unsafe { (runtime.real_frame)((runtime.fake_stack)(), address, &mut 0, &mut 0) };
    (frame != 0).then_some(frame)
}

pub fn forbid(bytes: Range<usize>) {
    // SAFETY: the call changes only the sanitizer's shadow memory.
    RUNTIME
        .iter()
        .for_each(|it| unsafe { (it.poison)(bytes.start, bytes.len()) });
}

pub fn allow(bytes: Range<usize>) {
    // SAFETY: the call changes only the sanitizer's shadow memory.
    RUNTIME
        .iter()
        .for_each(|it| unsafe { (it.unpoison)(bytes.start, bytes.len()) });
}

/// Trims the sanitizer's redzone, which the size of a variable's symbol includes, from the end of `bytes`.
pub fn without_gap(bytes: Range<usize>) -> Range<usize> {
    // SAFETY: the call only reads the sanitizer's shadow memory.
    let gap = (RUNTIME.as_ref()).map(|it| unsafe { (it.first_poisoned)(bytes.start, bytes.len()) });
    bytes.start..gap.filter(|&gap| gap != 0).unwrap_or(bytes.end)
}
