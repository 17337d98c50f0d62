//! Operations that Rust has no syntax for. Each is a call by a reserved name, which `cargo gpuintrin`
//! replaces with LLVM's own construct.

use core::panic::Location;
use core::sync::atomic::Ordering;

use crate::types::Scope;
use crate::types::atomic::{Atom, Operation};

unsafe extern "C" {
    /// Its arguments are constants, and it is called from the entry point itself.
    #[link_name = "gpuintrin.kernel"]
    pub safe fn describe_kernel(
        signature: u64,
        x: u32,
        y: u32,
        z: u32,
        min_blocks: u32,
        stack_size: u32,
    );
    /// It is called in a loop's header. A constant 0 asks for full unrolling.
    #[link_name = "gpuintrin.unroll"]
    pub(crate) safe fn unroll(factor: u32);
    /// Gives one array for each `site` and type. Its arguments are constants, and `shared!` itself makes the call.
    #[link_name = "gpuintrin.shared"]
    pub safe fn shared_array(
        site: *const u8,
        of_type: u64,
        bytes: usize,
        alignment: usize,
    ) -> *mut u8;
    /// Tells the host of a panic, and traps. The message counts only if it is a constant.
    #[link_name = "gpuintrin.panic"]
    safe fn report_panic(place: *const u8, message: *const u8, length: usize) -> !;
    #[link_name = "gpuintrin.dynamic_shared"]
    pub(crate) safe fn dynamic_shared() -> *mut u8;
}

/// Calls `gpuintrin.NAME_SIZE`, which copies between memory that others use and the thread's `own`.
macro_rules! copy {
    ($name:literal, $at:expr, $own:expr, $size:expr) => { copy!($name, $at, $own, $size; 1 2 4 8 16) };
    ($name:literal, $at:expr, $own:expr, $size:expr; $($bytes:literal)*) => {$(
        if $size == $bytes {
            unsafe extern "C" {
                #[link_name = concat!("gpuintrin.", $name, "_", $bytes)]
                fn marked(at: *const u8, own: *const u8);
            }
            // SAFETY: both pointers are valid and the first is aligned, by the contract of the function that copies.
            unsafe { marked($at, $own) }
        }
    )*};
}

/// # Safety
/// As for [`RustKernels::load_piece`](crate::backend::RustKernels::load_piece).
#[inline(always)]
pub(crate) unsafe fn load_piece(from: *const u8, to: *mut u8, size: usize) {
    copy!("load", from, to, size);
}

/// # Safety
/// As for [`RustKernels::store_piece`](crate::backend::RustKernels::store_piece).
#[inline(always)]
pub(crate) unsafe fn store_piece(to: *mut u8, from: *const u8, size: usize) {
    copy!("store", to, from, size);
}

#[inline(always)]
#[cfg_attr(gpuintrin_library, allow(dead_code, reason = "C has no panics"))]
pub(crate) fn panic(place: &Location, message: &str) -> ! {
    report_panic((&raw const *place).cast(), message.as_ptr(), message.len())
}

/// Declares the struct in which an entry point takes a value. For NVPTX, rustc cannot pass one that is
/// aligned to more than 16 bytes.
#[doc(hidden)]
#[macro_export]
macro_rules! __parameter {
    ($struct:item) => {
        #[cfg_attr(target_arch = "nvptx64", repr(packed(16)))]
        $struct
    };
}

/// Calls `gpuintrin.NAME.SCOPE`.
macro_rules! call_in {
    ($scope:expr, $name:expr, $signature:tt -> $result:ty, $arguments:tt) => {
        match $scope {
            Scope::Block => call_in!(@"block", $name, $signature -> $result, $arguments),
            Scope::Device => call_in!(@"device", $name, $signature -> $result, $arguments),
            Scope::System => call_in!(@"system", $name, $signature -> $result, $arguments),
        }
    };
    (@$scope:literal, $name:expr, $signature:tt -> $result:ty, $arguments:tt) => {{
        unsafe extern "C" {
            #[link_name = concat!("gpuintrin.", $name, ".", $scope)]
            fn marked $signature -> $result;
        }
        // SAFETY: any address is valid, aligned and accessed only atomically, by the contract of `atomic`.
        unsafe { marked $arguments }
    }};
}

/// # Safety
/// As for [`Atomics::atomic`](crate::backend::Atomics::atomic).
#[inline(always)]
pub(crate) unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, scope: Scope) -> T {
    macro_rules! call {
        ($name:literal, $value:expr, $expected:expr) => {{
            let (at, value, expected) = (at.cast(), $value.to_word(), $expected.to_word());
            T::from_word(match const { size_of::<T>() } {
                4 => call_in!(
                    scope, concat!($name, ".i32"),
                    (_: *mut u8, _: u32, _: u32) -> u32, (at, value as u32, expected as u32)
                ).into(),
                _ => call_in!(
                    scope, concat!($name, ".i64"),
                    (_: *mut u8, _: u64, _: u64) -> u64, (at, value, expected)
                ),
            })
        }};
        ($name:literal, $value:expr) => { call!($name, $value, $value) };
    }
    match operation {
        Operation::Load => call!("load", T::from_word(0)),
        Operation::Store(value) => call!("store", value),
        Operation::Swap(value) => call!("xchg", value),
        Operation::CompareExchange { expected, new } => call!("cmpxchg", new, expected),
        Operation::Add(value) if const { T::IS_FLOAT } => call!("fadd", value),
        Operation::Add(value) => call!("add", value),
        Operation::Min(value) if const { T::IS_SIGNED } => call!("min", value),
        Operation::Min(value) => call!("umin", value),
        Operation::Max(value) if const { T::IS_SIGNED } => call!("max", value),
        Operation::Max(value) => call!("umax", value),
        Operation::And(value) => call!("and", value),
        Operation::Or(value) => call!("or", value),
        Operation::Xor(value) => call!("xor", value),
    }
}

#[inline(always)]
pub(crate) fn fence(ordering: Ordering, scope: Scope) {
    match ordering {
        Ordering::Acquire => call_in!(scope, "fence.acquire", () -> (), ()),
        Ordering::Release => call_in!(scope, "fence.release", () -> (), ()),
        _ => call_in!(scope, "fence.seq_cst", () -> (), ()),
    }
}

/// The methods of `Atomics` that both GPU vendors implement with these calls.
macro_rules! atomics {
    () => {
        #[inline(always)]
        unsafe fn atomic<T: Atom>(at: *mut T, operation: Operation<T>, scope: Scope) -> T {
            // SAFETY: `at` is valid, aligned and accessed only atomically, by this function's contract.
            unsafe { gpu::marked::atomic(at, operation, scope) }
        }

        #[inline(always)]
        fn atomic_fence(ordering: core::sync::atomic::Ordering, scope: Scope) {
            gpu::marked::fence(ordering, scope)
        }
    };
}

/// Likewise, the methods of `RustKernels`.
macro_rules! methods {
    () => {
        always_inline! {
            // SAFETY: both pointers are valid and the shared one is aligned, by the method's contract.
            unsafe fn load_piece(from: *const u8, to: *mut u8, size: usize) { unsafe { gpu::marked::load_piece(from, to, size) } }
            // SAFETY: as above.
            unsafe fn store_piece(to: *mut u8, from: *const u8, size: usize) { unsafe { gpu::marked::store_piece(to, from, size) } }
        }

        #[inline(always)]
        fn unroll<const FACTOR: u32>() {
            gpu::marked::unroll(FACTOR);
        }

        #[cfg(not(gpuintrin_library))]
        #[inline(always)]
        #[track_caller]
        fn fail(message: &'static str) -> ! {
            gpu::marked::panic(core::panic::Location::caller(), message)
        }
    };
}
pub(crate) use {atomics, methods};
