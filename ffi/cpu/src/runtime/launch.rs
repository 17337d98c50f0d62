//! Launches a whole program's kernel, with the settings that the environment gives.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::str::FromStr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;
use std::{env, process};

use gpuintrin::__private::foreign::Calls;

use super::arena::Mapped;
use super::errors::{
    self, INVALID_CONFIGURATION, INVALID_FUNCTION, INVALID_VALUE, SUCCESS, report,
};
use super::graphs;
use super::modules::{self, Entry};
use crate::{Failure, Launcher, Settings, print_error};

/// NVIDIA refuses more dynamic shared memory than this, unless the program has raised the kernel's limit.
const DEFAULT_SHARED: usize = 48 << 10;
/// `sharedMemPerBlockOptin` in `device.h`.
const MOST_SHARED: usize = 160 << 10;
/// A program that ignores errors could wait for ever for a result that no kernel will write.
const MOST_SKIPPED_LAUNCHES: u32 = 1000;

/// The raised limits of dynamic shared memory, by kernel.
static ALLOWED_SHARED: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

struct Environment {
    lanes: Option<u32>,
    seed: u64,
    time_limit_ms: u32,
    stack_size: usize,
    checks_races: Option<bool>,
    allows_early_exits: bool,
}

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let switch = |name| variable(name, "0 or 1", |it: &u8| *it < 2).map(|it| it == 1);
    let number = "a whole number that is not too large";
    Environment {
        lanes: variable("WAVE_SIZE", "32 or 64", |it| matches!(it, 32 | 64)),
        seed: variable("SEED", number, |_| true).unwrap_or(0),
        time_limit_ms: variable("TIME_LIMIT_MS", number, |_| true).unwrap_or(60_000),
        stack_size: variable("STACK_SIZE", number, |it| *it <= 1 << 30).unwrap_or(0),
        checks_races: switch("RACES"),
        allows_early_exits: switch("EARLY_EXITS").unwrap_or(true),
    }
});

fn variable<T: FromStr>(name: &str, expected: &str, is_valid: fn(&T) -> bool) -> Option<T> {
    let name = format!("GPUINTRIN_CPU_{name}");
    let text = env::var_os(&name).filter(|it| !it.is_empty())?;
    let value = text
        .to_str()
        .and_then(|it| it.parse().ok())
        .filter(is_valid);
    value.or_else(|| {
        print_error(&format!("{name} is {text:?}, but must be {expected}"));
        process::exit(1)
    })
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_lanes() -> u32 {
    let compiled = || modules::defaults().map(|it| it.lanes);
    ENVIRONMENT.lanes.or_else(compiled).unwrap_or(32)
}

/// Nanoseconds, and never 0.
#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64 + 1
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_most_threads(kernel: usize) -> u32 {
    modules::find(kernel).map_or(1024, |it| it.most_threads.min(1024))
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_runtime_allow_shared(kernel: usize, bytes: usize) -> c_int {
    if bytes > MOST_SHARED {
        return INVALID_VALUE;
    }
    ALLOWED_SHARED
        .lock()
        .expect("a panic aborts")
        .insert(kernel, bytes);
    SUCCESS
}

/// A launch with its own copy of the arguments, which may run later.
struct Packed {
    kernel: usize,
    entry: &'static Entry,
    blocks: [u32; 3],
    threads: [u32; 3],
    dynamic_shared: usize,
    arguments: Vec<u128>,
}

/// # Safety
/// `arguments` is an array of pointers to the kernel's arguments.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_launch(
    kernel: usize,
    &blocks: &[u32; 3],
    &threads: &[u32; 3],
    arguments: *const *const u8,
    dynamic_shared: usize,
    stream: usize,
) -> c_int {
    let Some(entry) = modules::find(kernel).filter(|it| it.thunk.is_some()) else {
        let message = "the kernel has no device code: is its launch under `#ifndef __CUDA_ARCH__`?";
        return report(INVALID_FUNCTION, message.into());
    };
    let mut packed = vec![0_u128; entry.packed().last().map_or(0, |it| it.end.div_ceil(16))];
    for (index, bytes) in entry.packed().enumerate() {
        let to = packed.as_mut_ptr().cast::<u8>().wrapping_add(bytes.start);
        // SAFETY: `packed` has room for the argument, to which `arguments` points by this function's contract.
        unsafe { to.copy_from(*arguments.add(index), bytes.len()) };
    }
    let launch = Packed {
        kernel,
        entry,
        blocks,
        threads,
        dynamic_shared,
        arguments: packed,
    };
    graphs::enqueue(stream, move || run(&launch))
}

fn run(launch: &Packed) -> c_int {
    let &Packed {
        kernel,
        entry,
        blocks,
        threads,
        dynamic_shared,
        ..
    } = launch;
    static SKIPPED: AtomicU32 = AtomicU32::new(0);
    if errors::has_kernel_failed() {
        if SKIPPED.fetch_add(1, Relaxed) == MOST_SKIPPED_LAUNCHES {
            print_error(
                "the program keeps launching although a kernel has failed, so it ends here",
            );
            process::exit(1);
        }
        return SUCCESS;
    }
    let defaults = modules::defaults().expect("the kernel's file has registered them");
    let allowed = ALLOWED_SHARED
        .lock()
        .expect("a panic aborts")
        .get(&kernel)
        .copied();
    let allowed = allowed.unwrap_or(DEFAULT_SHARED);
    if defaults.is_cuda && dynamic_shared > allowed {
        let message = format!(
            "the launch is refused: it asks for {dynamic_shared} bytes of dynamic shared memory, and may have {allowed}; \
             raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute"
        );
        return report(INVALID_VALUE, message);
    }
    let count = threads
        .iter()
        .fold(1_u32, |count, &it| count.saturating_mul(it));
    if count > entry.most_threads {
        let most = entry.most_threads;
        let message = format!(
            "the launch is refused: a block has {count} threads, and the kernel allows {most}"
        );
        return report(INVALID_CONFIGURATION, message);
    }
    let settings = Settings {
        blocks,
        threads,
        wave_size: __gpu_rs_runtime_lanes(),
        dynamic_shared,
        seed: ENVIRONMENT.seed,
        time_limit_ms: ENVIRONMENT.time_limit_ms,
        stack_size: ENVIRONMENT.stack_size,
        allow_early_exits: ENVIRONMENT.allows_early_exits.into(),
    };
    let fixed_lanes = defaults.has_fixed_lanes.then_some(defaults.lanes);
    let checks_races = ENVIRONMENT.checks_races.unwrap_or(defaults.checks_races);
    let first = launch.arguments.as_ptr();
    let mut pointers = Vec::from_iter(entry.packed().map(|it| first.wrapping_byte_add(it.start)));
    let (launcher, mapped) = (Launcher::Runtime { checks_races }, Mapped::wait());
    // SAFETY: the thunk takes these pointers.
    let outcome = unsafe {
        crate::run(
            Some(&settings),
            fixed_lanes,
            launcher,
            entry.thunk,
            pointers.as_mut_ptr().cast(),
        )
    };
    drop(mapped);
    match outcome {
        Ok(()) => return SUCCESS,
        Err(Failure::Refused(message)) => return report(INVALID_CONFIGURATION, message),
        Err(Failure::Repeated) => {}
        Err(Failure::Bug(message)) => {
            // The scheduler's reports name the fields of a test's launch.
            let message = message
                .replace("`stack_size`", "`GPUINTRIN_CPU_STACK_SIZE`")
                .replace("`time_limit_ms`", "`GPUINTRIN_CPU_TIME_LIMIT_MS`")
                .replace("set `allow_early_exits`", "unset GPUINTRIN_CPU_EARLY_EXITS");
            let launcher = Calls::here();
            print_error(&format!("{message}\nthe kernel was launched at {launcher}"));
        }
    }
    errors::fail_kernel();
    SUCCESS
}
