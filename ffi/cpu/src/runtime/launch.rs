//! Launches a whole program's kernel, with the settings that the environment gives.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::str::FromStr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;
use std::{env, mem, process};

use gpuintrin::__private::foreign::Calls;

use super::arena::Mapped;
use super::errors::{self, INVALID_CONFIGURATION, INVALID_FUNCTION, INVALID_VALUE, SUCCESS, report};
use super::modules;
use crate::{Body, Launcher, Settings, print_error};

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
    let number = "a whole number";
    Environment {
        lanes: variable("WAVE_SIZE", "32 or 64", |it| matches!(it, 32 | 64)),
        seed: variable("SEED", number, |_| true).unwrap_or(0),
        time_limit_ms: variable("TIME_LIMIT_MS", number, |_| true).unwrap_or(60_000),
        stack_size: variable("STACK_SIZE", number, |_| true).unwrap_or(0),
        checks_races: switch("RACES"),
        allows_early_exits: switch("EARLY_EXITS").unwrap_or(true),
    }
});

fn variable<T: FromStr>(name: &str, expected: &str, is_valid: fn(&T) -> bool) -> Option<T> {
    let name = format!("GPUINTRIN_CPU_{name}");
    let text = env::var_os(&name).filter(|it| !it.is_empty())?;
    let value = text.to_str().and_then(|it| it.parse().ok()).filter(is_valid);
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
extern "C" fn __gpu_rs_runtime_allow_shared(kernel: usize, bytes: usize) -> c_int {
    if bytes > MOST_SHARED {
        return INVALID_VALUE;
    }
    ALLOWED_SHARED.lock().expect("a panic aborts").insert(kernel, bytes);
    SUCCESS
}

/// # Safety
/// `arguments` is an array of pointers to the kernel's arguments.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpu_rs_runtime_launch(
    kernel: usize,
    blocks: &[u32; 3],
    threads: &[u32; 3],
    arguments: *mut c_void,
    dynamic_shared: usize,
) -> c_int {
    static SKIPPED: AtomicU32 = AtomicU32::new(0);
    if errors::has_kernel_failed() {
        if SKIPPED.fetch_add(1, Relaxed) == MOST_SKIPPED_LAUNCHES {
            print_error("the program keeps launching although a kernel has failed, so it ends here");
            process::exit(1);
        }
        return SUCCESS;
    }
    let thunk = modules::find(kernel).filter(|it| it.size == 0);
    let Some((thunk, defaults)) = thunk.zip(modules::defaults()) else {
        let message = "the kernel has no device code: is its launch under `#ifndef __CUDA_ARCH__`?";
        return report(INVALID_FUNCTION, message.into());
    };
    let allowed = ALLOWED_SHARED.lock().expect("a panic aborts").get(&kernel).copied();
    let allowed = allowed.unwrap_or(DEFAULT_SHARED);
    if defaults.is_cuda && dynamic_shared > allowed {
        let message = format!(
            "the launch is refused: it asks for {dynamic_shared} bytes of dynamic shared memory, and may have {allowed}; \
             raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute"
        );
        return report(INVALID_VALUE, message);
    }
    let settings = Settings {
        blocks: *blocks,
        threads: *threads,
        wave_size: __gpu_rs_runtime_lanes(),
        dynamic_shared,
        seed: ENVIRONMENT.seed,
        time_limit_ms: ENVIRONMENT.time_limit_ms,
        stack_size: ENVIRONMENT.stack_size,
        allow_early_exits: ENVIRONMENT.allows_early_exits.into(),
    };
    let fixed_lanes = defaults.has_fixed_lanes.then_some(defaults.lanes);
    let checks_races = ENVIRONMENT.checks_races.unwrap_or(defaults.checks_races);
    let mapped = Mapped::wait();
    // SAFETY: the address is a thunk's, which takes `arguments`.
    let outcome = unsafe {
        let body = mem::transmute::<usize, Body>(thunk.address);
        crate::run(Some(&settings), fixed_lanes, Launcher::Runtime { checks_races }, body, arguments)
    };
    drop(mapped);
    match outcome {
        Ok(()) => SUCCESS,
        Err(message) if message.starts_with("the launch is refused") => report(INVALID_CONFIGURATION, message),
        Err(message) => {
            if !message.is_empty() {
                print_error(&format!("{message}\nthe kernel was launched at {}", Calls::here()));
            }
            errors::fail_kernel();
            SUCCESS
        }
    }
}
