//! C's counterpart of a panic: a failed `assert`, a trap or a bad address ends the launch, not the program.

use std::ffi::{c_int, c_void};
use std::sync::Once;
use std::{mem, ptr, thread};

use gpuintrin::__private::foreign::{self, Calls};

use crate::{print_error, runtime};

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

/// The size of the signal handler's stack, which must also be enough for a sanitizer's report.
const STACK_SIZE: usize = 256 << 10;

type Sigaction = unsafe extern "C" fn(c_int, *const libc::sigaction, *mut libc::sigaction) -> c_int;

/// Gives this thread an alternate stack for the signal handler, since the kernel may have overflowed its own.
pub struct Catcher {
    _stack: Vec<u8>,
    previous: libc::stack_t,
}

impl Catcher {
    pub fn new() -> Self {
        static INSTALLED: Once = Once::new();
        INSTALLED.call_once(install);
        let mut stack = Vec::<u8>::with_capacity(STACK_SIZE);
        // SAFETY: all zeros are a valid `stack_t`, and the stack lives until `drop` restores the previous one.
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
        // SAFETY: this restores the alternate stack that the thread had before.
        unsafe { libc::sigaltstack(&self.previous, ptr::null_mut()) };
    }
}

/// Reports from now on when host code accesses device memory.
pub fn watch_host() {
    thread_local!(static KEPT: Catcher = Catcher::new());
    KEPT.with(|_| ());
}

/// Finds the C library's `sigaction`. ThreadSanitizer's wrapper expects a handler to return, and ours does not.
fn real_sigaction() -> Sigaction {
    // SAFETY: `Sigaction` is the type of that symbol, and null becomes `None`.
    let next: Option<Sigaction> =
        unsafe { mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"sigaction".as_ptr())) };
    next.unwrap_or(libc::sigaction)
}

/// Installs the handler for each signal that neither the program nor a sanitizer handles already.
fn install() {
    let sigaction = real_sigaction();
    for (signal, _) in CAUSES {
        // SAFETY: all zeros are a valid `sigaction`, and outside a launch the handler takes the default action.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            sigaction(signal, ptr::null(), &mut action);
            if action.sa_sigaction == libc::SIG_DFL {
                action.sa_sigaction = on_signal as extern "C" fn(_, &_) as usize;
                // The handler does not return, so it must leave no signal blocked.
                action.sa_flags = libc::SA_ONSTACK | libc::SA_NODEFER | libc::SA_SIGINFO;
                sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
}

extern "C" fn on_signal(signal: c_int, info: &libc::siginfo_t) {
    if foreign::is_in_launch() {
        let (_, cause) = CAUSES
            .iter()
            .find(|it| it.0 == signal)
            .expect("only those come here");
        let (addresses, count) = programs_frames();
        foreign::fail(&addresses[..count], (*cause).into());
    }
    // SAFETY: a SIGSEGV has an address.
    let address = (signal == libc::SIGSEGV).then(|| unsafe { info.si_addr() }.addr());
    if let Some(message) = address.and_then(runtime::host_fault) {
        let (addresses, count) = programs_frames();
        let calls = Calls::of(&addresses[..count]);
        // Reading debug information takes more stack than the handler has. Only this thread can print, since it may
        // have faulted inside `fwrite`.
        print_error(
            &thread::spawn(move || format!("{calls}: {message}"))
                .join()
                .unwrap_or_default(),
        );
        // SAFETY: it ends the process.
        unsafe { libc::_exit(1) };
    }
    // SAFETY: a `sigaction` of all zeros is the default action.
    unsafe {
        real_sigaction()(signal, &mem::zeroed(), ptr::null_mut());
        libc::raise(signal);
    }
}

/// The innermost return addresses that are neither the handler's nor the C library's.
fn programs_frames() -> ([usize; 16], usize) {
    // SAFETY: all zeros are a valid `stack_t`, and with null the call only reads the current setting.
    let own_stack = unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut stack);
        stack.ss_sp.addr()..stack.ss_sp.addr() + stack.ss_size
    };
    let c_library = module_of(libc::getpid as *const c_void);
    let (mut addresses, mut count, mut is_first) = ([0; 16], 0, true);
    backtrace::trace(|frame| {
        if !own_stack.contains(&frame.sp().addr()) {
            // Make the faulting instruction's address look like a return address, which points past its instruction.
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
    // SAFETY: all zeros are a valid `Dl_info`, and `dladdr` accepts any address.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut info) != 0).then_some(info.dli_fbase)
    }
}
