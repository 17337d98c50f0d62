//! C's counterpart of a panic: a failed `assert`, a trap or a bad address ends the launch, not the program.

use std::ffi::{c_int, c_void};
use std::sync::Once;
use std::{mem, ptr};

use gpuintrin::__private::foreign;

const TRAPPED: &str = "trapped";
const BAD_ADDRESS: &str = "used a bad address, or overflowed its stack (`stack_size`)";
const CAUSES: [(c_int, &str); 6] = [
    (libc::SIGABRT, "aborted"),
    (libc::SIGILL, TRAPPED),
    (libc::SIGTRAP, TRAPPED),
    (libc::SIGFPE, "divided an integer by zero"),
    (libc::SIGSEGV, BAD_ADDRESS),
    (libc::SIGBUS, BAD_ADDRESS),
];

/// A sanitizer's report may run on it too.
const STACK_SIZE: usize = 256 << 10;

type Sigaction = unsafe extern "C" fn(c_int, *const libc::sigaction, *mut libc::sigaction) -> c_int;

/// Gives this thread a stack for the handler, since the kernel's may be full.
pub struct Catcher {
    _stack: Vec<u8>,
    previous: libc::stack_t,
}

impl Catcher {
    pub fn new() -> Self {
        static INSTALLED: Once = Once::new();
        INSTALLED.call_once(install);
        let mut stack = Vec::<u8>::with_capacity(STACK_SIZE);
        // SAFETY: zeros are a `stack_t`, and the stack lives until the previous one is back.
        unsafe {
            let (mut own, mut previous): (libc::stack_t, _) = mem::zeroed();
            (own.ss_sp, own.ss_size) = (stack.as_mut_ptr().cast(), STACK_SIZE);
            libc::sigaltstack(&own, &mut previous);
            Self {
                _stack: stack,
                previous,
            }
        }
    }
}

impl Drop for Catcher {
    fn drop(&mut self) {
        // SAFETY: this thread had that before.
        unsafe { libc::sigaltstack(&self.previous, ptr::null_mut()) };
    }
}

/// ThreadSanitizer's `sigaction` would wait for the handler to return, so this takes the C library's.
fn real_sigaction() -> Sigaction {
    // SAFETY: that is its type.
    let next: Option<Sigaction> =
        unsafe { mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"sigaction".as_ptr())) };
    next.unwrap_or(libc::sigaction)
}

/// A signal that the program or a sanitizer handles stays theirs.
fn install() {
    let sigaction = real_sigaction();
    for (signal, _) in CAUSES {
        // SAFETY: zeros are a `sigaction`, and outside a launch the handler does what the default does.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            sigaction(signal, ptr::null(), &mut action);
            if action.sa_sigaction == libc::SIG_DFL {
                action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
                // The handler does not return, so it must leave no signal blocked.
                action.sa_flags = libc::SA_ONSTACK | libc::SA_NODEFER;
                sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
}

extern "C" fn on_signal(signal: c_int) {
    if foreign::is_in_launch() {
        let (_, cause) = CAUSES
            .iter()
            .find(|it| it.0 == signal)
            .expect("only those come here");
        let (addresses, count) = kernels_frames();
        foreign::fail(&addresses[..count], (*cause).into());
    }
    // SAFETY: zeros are the default action.
    unsafe {
        real_sigaction()(signal, &mem::zeroed(), ptr::null_mut());
        libc::raise(signal);
    }
}

/// The innermost return addresses that are neither the handler's nor the C library's.
fn kernels_frames() -> ([usize; 16], usize) {
    // SAFETY: zeros are a `stack_t`, and this only asks.
    let own_stack = unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut stack);
        stack.ss_sp.addr()..stack.ss_sp.addr() + stack.ss_size
    };
    let c_library = module_of(libc::getpid as *const c_void);
    let (mut addresses, mut count, mut is_first) = ([0; 16], 0, true);
    backtrace::trace(|frame| {
        if !own_stack.contains(&frame.sp().addr()) {
            // The interrupted frame has the address of its instruction, and not of the next.
            let address = frame.ip().addr() + usize::from(mem::take(&mut is_first));
            if module_of(frame.ip()) != c_library {
                addresses[count] = address;
                count += 1;
            }
        }
        count < addresses.len()
    });
    (addresses, count)
}

fn module_of(address: *const c_void) -> Option<*mut c_void> {
    // SAFETY: zeros are a `Dl_info`, and this only asks.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut info) != 0).then_some(info.dli_fbase)
    }
}
