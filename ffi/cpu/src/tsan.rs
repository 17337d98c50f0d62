//! Passes the accesses that `tsan.c` and `hooks.c` intercept to the launch's race detector.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gpuintrin::__private::foreign::{self, Access, Atomicity, Origin};

static IS_HOOKED: AtomicBool = AtomicBool::new(false);

pub fn is_hooked() -> bool {
    IS_HOOKED.load(Relaxed)
}

/// Whether one of clang's `__ATOMIC_` orders acquires, and whether it releases.
fn effects(order: c_int) -> (bool, bool) {
    (matches!(order, 1 | 2 | 4 | 5), matches!(order, 3..=5))
}

/// Converts one of clang's `__MEMORY_SCOPE_` numbers. The scopes of a wave and of a thread count as a block's.
fn atomicity(scope: c_int) -> Atomicity {
    match scope {
        2..=4 => Atomicity::Block,
        _ => Atomicity::Device,
    }
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_hook() {
    IS_HOOKED.store(true, Relaxed);
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_is_in_launch() -> bool {
    foreign::is_in_launch()
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_count_read() {
    foreign::count_read();
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_access(address: usize, size: usize, writes: bool, caller: usize) {
    if !writes {
        foreign::count_read();
    }
    if size != 0 {
        foreign::access(Access::plain(address, size, writes, Origin::C(caller)));
    }
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_read(address: usize, size: usize, caller: usize) -> bool {
    foreign::load(address, size, caller)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_write(address: usize, size: usize, caller: usize) -> bool {
    foreign::store(address, size, caller)
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_free(address: usize, size: usize) {
    foreign::free(address..address + size);
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_atomic(
    address: usize,
    size: usize,
    reads: bool,
    writes: bool,
    order: c_int,
    scope: c_int,
    caller: usize,
) {
    let (acquires, releases) = effects(order);
    foreign::access(Access {
        address,
        size,
        reads,
        writes,
        atomicity: atomicity(scope),
        acquires: acquires && reads,
        releases: releases && writes,
        origin: Origin::C(caller),
    });
}

#[unsafe(no_mangle)]
extern "C" fn __gpu_rs_cpu_fence(order: c_int, scope: c_int) {
    let (acquires, releases) = effects(order);
    foreign::fence(atomicity(scope), acquires, releases);
}
