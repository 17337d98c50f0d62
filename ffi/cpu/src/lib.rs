//! The CPU launch for C: `gpuintrin_cpu_run`, linked with all `__gpu_*` functions, on the crate's scheduler.

mod asan;
mod crash;
mod flow;
mod program;
mod runtime;
mod shared;
mod tsan;

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use gpuintrin::__private::foreign::{self, Access, Foreign, Memory};
use gpuintrin::Dim3;
use gpuintrin::cpu::Launch;
use gpuintrin_ffi as _;

use crate::shared::SharedMemory;

/// `gpuintrin_cpu_launch`, which the header describes.
#[repr(C)]
pub struct Settings {
    blocks: [u32; 3],
    threads: [u32; 3],
    wave_size: u32,
    dynamic_shared: usize,
    seed: u64,
    time_limit_ms: u32,
    stack_size: usize,
    allow_early_exits: c_int,
}

type Body = Option<unsafe extern "C" fn(*mut c_void)>;

/// The values of `threadIdx`, `blockIdx`, `blockDim`, `gridDim` and `warpSize`, which the headers read.
#[repr(C)]
#[derive(Clone, Copy)]
struct Position {
    thread: [u32; 3],
    block: [u32; 3],
    threads: [u32; 3],
    blocks: [u32; 3],
    lanes: u32,
}

const OUTSIDE: Position = Position {
    thread: [0; 3],
    block: [0; 3],
    threads: [1; 3],
    blocks: [1; 3],
    lanes: 1,
};

/// Only the holder of [`OneAtATime`] writes it.
#[unsafe(export_name = "__gpu_rs_cpu_position")]
static mut POSITION: Position = OUTSIDE;

macro_rules! entry_points {
    ($($name:ident: $fixed_lanes:expr),*) => {$(
        /// # Safety
        /// `body` may be called with `context`, and does not rely on its destructors being run.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(settings: Option<&Settings>, body: Body, context: *mut c_void) -> c_int {
            // SAFETY: `body` takes `context`, by this function's contract.
            let outcome = unsafe { run(settings, $fixed_lanes, Launcher::Test, body, context) };
            if let Err(Failure::Refused(message) | Failure::Bug(message)) = &outcome {
                print_error(message);
            }
            outcome.is_err().into()
        }
    )*};
}
entry_points!(gpuintrin_cpu_run: None, __gpu_rs_cpu_run_wave32: Some(32), __gpu_rs_cpu_run_wave64: Some(64));

fn print_error(message: &str) {
    // Flush first, so that the kernel's own output appears before the error.
    // SAFETY: null means all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    let _ = writeln!(io::stderr(), "error: {message}");
}

#[derive(Clone, Copy, PartialEq)]
enum Launcher {
    /// `gpuintrin_cpu_run`, whose kernel may use any memory.
    Test,
    /// A whole program's runtime, which owns the device memory.
    Runtime { checks_races: bool },
}

enum Failure {
    Refused(String),
    Bug(String),
    /// A bug that a run which keeps going has printed before.
    Repeated,
}

/// # Safety
/// `body` may be called with `context`, and does not rely on its destructors being run.
unsafe fn run(
    settings: Option<&Settings>,
    fixed_lanes: Option<u32>,
    launcher: Launcher,
    body: Body,
    context: *mut c_void,
) -> Result<(), Failure> {
    let refuse = |reason: &str| Err(Failure::Refused(format!("the launch is refused: {reason}")));
    let (Some(settings), Some(body)) = (settings, body) else {
        return refuse("it or its body is a null pointer");
    };
    if foreign::is_in_launch() {
        return refuse("a kernel cannot launch another");
    }
    let lanes = match (settings.wave_size, fixed_lanes) {
        (0, _) => fixed_lanes.unwrap_or(32),
        (asked, Some(fixed)) if asked != fixed => {
            return refuse(&format!(
                "it has waves of {asked}, but GPUINTRIN_CPU_WAVE_SIZE is {fixed}"
            ));
        }
        (asked, _) => asked,
    };
    let mut launch = Launch::new(settings.blocks, settings.threads)
        .wave_size(lanes)
        .seed(settings.seed);
    if settings.time_limit_ms != 0 {
        launch = launch.time_limit(Duration::from_millis(settings.time_limit_ms.into()));
    }
    if settings.stack_size != 0 {
        launch = launch.stack_size(settings.stack_size);
    }
    if let Launcher::Runtime { checks_races } = launcher {
        if checks_races {
            launch = launch.check_races();
        }
    } else if tsan::is_hooked() {
        launch = launch.check_races();
    } else if !symbol(c"__tsan_init").is_null() {
        return refuse(
            "-fsanitize=thread would find no race: compile with it, and link with `pkg-config --libs gpuintrin-rs-cpu`",
        );
    }

    let _turn = OneAtATime::wait();
    let _crashes = crash::Catcher::new();
    let kernel = Kernel {
        settings,
        lanes,
        launcher,
        shared: SharedMemory::new(settings.dynamic_shared, launcher != Launcher::Test),
        home: asan::is_present().then(Cell::default),
    };
    // SAFETY: `body` takes `context`, by this function's contract.
    let outcome = unsafe { foreign::run(launch, &kernel, &|| body(context)) };
    outcome.map_err(|error| match error.place() {
        None => Failure::Refused(error.to_string()),
        _ if foreign::needs_printing(&error) => Failure::Bug(error.to_string()),
        _ => Failure::Repeated,
    })?;
    (kernel.shared.check_beyond()).or_else(|reason| refuse(&reason))
}

/// The address of the program's symbol called `name`, or null if there is none.
fn symbol(name: &CStr) -> *mut c_void {
    // SAFETY: it only looks the name up.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
}

/// Serialises launches, since they all use the program's static arrays as shared memory. It is a pthread mutex because
/// ThreadSanitizer cannot see Rust's own.
struct OneAtATime;

static mut LOCK: libc::pthread_mutex_t = libc::PTHREAD_MUTEX_INITIALIZER;

impl OneAtATime {
    fn wait() -> Self {
        // SAFETY: `LOCK` is an initialised mutex that never moves.
        unsafe { libc::pthread_mutex_lock(&raw mut LOCK) };
        Self
    }
}

impl Drop for OneAtATime {
    fn drop(&mut self) {
        // SAFETY: this thread holds the mutex.
        unsafe {
            POSITION = OUTSIDE;
            libc::pthread_mutex_unlock(&raw mut LOCK);
        }
    }
}

struct Kernel<'a> {
    settings: &'a Settings,
    lanes: u32,
    launcher: Launcher,
    shared: SharedMemory,
    /// Under AddressSanitizer, the launcher's stack, saved while one of the kernel's threads runs.
    home: Option<Cell<asan::Stack>>,
}

impl Foreign for Kernel<'_> {
    fn memory_at(&self, address: usize) -> (Memory, Range<usize>) {
        self.shared.memory_at(address)
    }

    fn describe_shared(&self, address: usize) -> String {
        self.shared.describe(address)
    }

    fn shared_array_at(&self, address: usize) -> Option<Range<usize>> {
        self.shared.array_at(address)
    }

    fn checks_global(&self) -> bool {
        self.launcher != Launcher::Test
    }

    fn check_global(&self, access: Access) -> Result<(), String> {
        runtime::check(access)
    }

    fn on_stack(&self, address: usize) -> usize {
        asan::real_frame(address).unwrap_or(address)
    }

    fn shared_bytes(&self) -> usize {
        self.shared.bytes_used()
    }

    fn allows_early_exits(&self) -> bool {
        self.settings.allow_early_exits != 0
    }

    fn start_block(&self, block: Dim3) {
        let position = Position {
            thread: [0; 3],
            block: block.into(),
            threads: self.settings.threads,
            blocks: self.settings.blocks,
            lanes: self.lanes,
        };
        // SAFETY: the launch holds the lock.
        unsafe { POSITION = position };
        self.shared.spoil();
    }

    fn end_block(&self) {
        self.shared.note_use();
    }

    fn start_turn(&self, thread: &Dim3, stack: &Range<usize>) {
        // SAFETY: the launch holds the lock.
        unsafe { POSITION.thread = [thread.x, thread.y, thread.z] };
        if let Some(home) = &self.home {
            home.set(asan::switch_to((stack.start, stack.len())));
        }
    }

    fn end_turn(&self) {
        if let Some(home) = &self.home {
            asan::switch_to(home.get());
        }
    }

    fn drop_frames(&self, stack: std::ops::Range<usize>) {
        asan::allow(stack);
    }
}
