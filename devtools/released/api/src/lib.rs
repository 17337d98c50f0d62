//! The crate's released items, each used with its full signature and no more than its own bounds.
//! Nothing here runs.
#![no_std]

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Range};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::sync::atomic::{AtomicI32, AtomicI64, AtomicIsize, AtomicU32, AtomicU64, AtomicUsize};

use gpuintrin::bytemuck::{NoUninit, Pod};
use gpuintrin::memory::{self, Scope};
use gpuintrin::op::{Add, And, Max, Min, Operator, Or, Xor};
use gpuintrin::wave::running::{self, Outcome};
use gpuintrin::{Argument, Buffer, ByValue, Dim3, HasAtomic, Index, LaneMask, Number, Width};
use gpuintrin::{block, grid, thread, wave};

/// `are!(Type; a, b)` holds if each expression has that type.
macro_rules! are {
    ($type:ty; $($item:expr),+) => {{ $(let _: $type = $item;)+ }};
}

/// `implement!(A, B: Bounds)` holds if each type meets the bounds.
macro_rules! implement {
    ($($type:ty),+: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

trait Plain: Copy + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Copy + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

pub fn positions<T: Into<u64>, Shown: Display, Any>(x: Any, y: Any, z: Any) {
    are!(fn() -> Dim3<u32>; grid::thread_id, grid::block_id, grid::num_threads, grid::num_blocks);
    are!(fn() -> Dim3<u64>; grid::global_id);
    are!(fn() -> u32; grid::flat_thread_id, grid::wave_id, grid::num_waves);
    are!(fn() -> u32; grid::lane_id, grid::num_lanes);
    are!(grid::Dim3<Any>; Dim3 { x, y, z });
    are!(fn(Any, Any, Any) -> Dim3<Any>; Dim3::new);
    are!(fn(Dim3<T>, [u32; 2]) -> Option<usize>; Dim3::index_in);
    are!(fn([Any; 3]) -> Dim3<Any>; From::from);
    are!(fn(Dim3<Any>) -> [Any; 3]; From::from);
    are!(Dim3; const { Dim3::new(1, 2, 3) });
    implement!(Dim3, Dim3<u64>: Plain + Hash);
    implement!(Dim3: From<u32> + From<[u32; 2]>);
    implement!(Dim3<Shown>: Display);
}

pub fn masks(mask: LaneMask) -> impl Iterator<Item = u32> + Clone + Send + Sync {
    const MASK: LaneMask = LaneMask::from_bits(5_u64);
    are!(LaneMask; LaneMask::ALL, LaneMask::EMPTY);
    are!(u64; const { MASK.bits() });
    are!(u32; const { MASK.count() }, mask.rank());
    are!(bool; const { MASK.contains(0_u32) }, const { MASK.is_empty() });
    are!(Option<u32>; const { MASK.first() }, const { MASK.last() });
    are!(fn() -> LaneMask; LaneMask::running, LaneMask::this_lane, LaneMask::below, LaneMask::above);
    are!(fn(LaneMask) -> u64; LaneMask::bits);
    are!(fn(LaneMask) -> u32; LaneMask::count, LaneMask::rank);
    are!(fn(LaneMask) -> bool; LaneMask::is_empty);
    are!(fn(LaneMask, u32) -> bool; LaneMask::contains);
    are!(fn(LaneMask) -> Option<u32>; LaneMask::first, LaneMask::last);
    are!(fn(LaneMask, LaneMask) -> LaneMask; BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
    implement!(LaneMask: Plain + Hash + Default + Pod + Not<Output = LaneMask>);
    implement!(LaneMask: BitAndAssign + BitOrAssign + BitXorAssign);
    const { assert!(size_of::<LaneMask>() == 8) };
    LaneMask::lanes(mask)
}

pub fn widths() {
    are!(Width; Width::WAVE, const { Width::of::<8_u32>() });
    are!(Option<Width>; const { Width::new(8_u32) });
    // SAFETY: 8 is a power of two.
    are!(Width; const { unsafe { Width::new_unchecked(8_u32) } });
    implement!(Width: Plain + Hash);
}

pub fn votes() {
    are!(unsafe fn(LaneMask, bool) -> LaneMask; wave::ballot);
    are!(unsafe fn(LaneMask, bool) -> bool; wave::any, wave::all);
    are!(fn(LaneMask) -> Option<u32>; wave::first_lane);
    are!(fn(LaneMask) -> bool; wave::is_first_lane);
    are!(fn(bool) -> Outcome<LaneMask>; running::ballot);
    are!(unsafe fn(LaneMask); wave::sync);
    are!(unsafe fn(); block::sync, block::sync_shared);
    are!(unsafe fn(bool) -> u32; block::sync_count);
    are!(unsafe fn(bool) -> bool; block::sync_any, block::sync_all);
}

pub fn moves<T: NoUninit, Combine: Fn(T, T) -> T>(lanes: LaneMask, value: T) {
    are!(unsafe fn(LaneMask, T) -> T; wave::broadcast::<T>);
    are!(unsafe fn(LaneMask, T, u32, Width) -> T;
        wave::shuffle::<T>, wave::shuffle_up::<T>, wave::shuffle_down::<T>, wave::shuffle_xor::<T>,
        wave::rotate_up::<T>, wave::rotate_down::<T>);
    are!(unsafe fn(LaneMask, T, Combine) -> T; wave::reduce_with::<T>);
    are!(fn(T) -> Outcome<T>; running::broadcast::<T>);
    are!(Outcome<T>; Outcome { lanes, value });
    implement!(Outcome<u32>: Plain);
}

pub fn folds<T: Number, O: Operator<T>>() {
    are!(unsafe fn(LaneMask, T) -> LaneMask; wave::match_any::<T>, wave::match_all::<T>);
    are!(unsafe fn(LaneMask, T, O) -> T;
        wave::reduce::<T, O>, wave::scan::<T, O>, wave::suffix_scan::<T, O>);
    are!(unsafe fn(LaneMask, T) -> T; wave::exclusive_sum::<T>);
    are!(fn(T, O) -> Outcome<T>; running::reduce::<T, O>, running::scan::<T, O>);
    are!(unsafe fn(T, O) -> T; block::reduce::<T, O>, block::scan::<T, O>);
    implement!(T: Pod);
    implement!(O: Copy);
}

pub fn operators<T: Number>() {
    fn takes<T: Number>(_: impl Operator<T> + Plain + Hash + Default) {}
    macro_rules! take {
        ($operators:tt: $($type:ty),+) => { $(take!(@ $operators $type);)+ };
        (@ [$($operator:expr),+] $type:ty) => { $(takes::<$type>($operator);)+ };
    }
    take!([Add, Min, Max]: T, f32, f64);
    take!([And, Or, Xor]: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
}

pub fn memory_and_threads<T: ?Sized>() {
    are!(Scope; Scope::Block, Scope::Device, Scope::System);
    implement!(Scope: Plain + Hash);
    are!(fn(Scope); memory::fence);
    are!(fn(*const T) -> bool; memory::is_shared::<T>, memory::is_private::<T>);
    are!(fn() -> u64; thread::clock, thread::steady_clock);
    are!(fn(); thread::suspend);
    are!(unsafe fn() -> !; thread::exit);
    #[cfg(target_arch = "amdgpu")]
    are!(unsafe fn(u32); gpuintrin::m0::set, gpuintrin::m0::add);
}

pub fn buffers<'a, T: Pod, A: HasAtomic, I: Index>(elements: &'a mut [T]) {
    are!(Buffer<'a, T>; elements.into());
    are!(fn(&'a mut [T]) -> Buffer<'a, T>; Buffer::new);
    are!(unsafe fn(*mut T, usize) -> Buffer<'a, T>; Buffer::from_raw_parts);
    are!(fn(Buffer<'a, T>) -> *mut T; Buffer::as_ptr);
    are!(fn(Buffer<'a, T>) -> usize; Buffer::len);
    are!(fn(Buffer<'a, T>) -> bool; Buffer::is_empty);
    are!(fn(Buffer<'a, T>, Range<usize>) -> Option<Buffer<'a, T>>; Buffer::slice);
    are!(fn(Buffer<'a, T>, I) -> Option<T>; Buffer::try_read);
    are!(fn(Buffer<'a, T>, I, T) -> bool; Buffer::try_write);
    are!(fn(Buffer<'a, T>, I) -> T; Buffer::read);
    are!(fn(Buffer<'a, T>, I, T); Buffer::write);
    are!(fn(Buffer<'a, A>, I) -> &'a A::Atomic; Buffer::atomic);
    are!(Buffer<'static, u16>; gpuintrin::shared![u16; 2 * 4]);
    implement!(Buffer<'a, T>: Copy + Debug + Send + Sync);
    implement!(Buffer<'a, u32>: Unpin + RefUnwindSafe);
    implement!(u32, i32, u64, i64, usize, isize, Option<I>: Index);
    implement!(I: Copy + Debug);
    implement!(A: Pod);
    implement!(u32: HasAtomic<Atomic = AtomicU32>);
    implement!(i32: HasAtomic<Atomic = AtomicI32>);
    implement!(u64: HasAtomic<Atomic = AtomicU64>);
    implement!(i64: HasAtomic<Atomic = AtomicI64>);
    implement!(usize: HasAtomic<Atomic = AtomicUsize>);
    implement!(isize: HasAtomic<Atomic = AtomicIsize>);
}

pub const fn constant_buffers(elements: &mut [u32]) -> bool {
    let buffer = Buffer::new(elements);
    // SAFETY: these are the parts of a buffer.
    unsafe { Buffer::from_raw_parts(buffer.as_ptr(), buffer.len()) }.is_empty()
}

pub fn arguments<Any, Shared: Sync, Element: Pod, Whole: ByValue>() {
    implement!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64: Argument);
    implement!(*const Any, *mut Any, &[Shared], Buffer<Element>, Whole: Argument);
    implement!(Whole: Pod);
}

#[derive(Clone, Copy)]
pub struct Settings;

// SAFETY: it has no bytes.
unsafe impl gpuintrin::bytemuck::Zeroable for Settings {}
// SAFETY: it has no bytes.
unsafe impl Pod for Settings {}
impl ByValue for Settings {}

gpuintrin::kernel! {
    /// Takes attributes, patterns and a trailing comma.
    pub fn safe_kernel(mut value: u32, _: Settings, out: Buffer<u32>,) {
        value += 1;
        out.write(0, value);
    }

    pub(crate) unsafe fn unsafe_kernel() {}
}

pub fn kernels() {
    are!(fn(u32, Settings, Buffer<u32>); safe_kernel);
    are!(unsafe fn(); unsafe_kernel);
}

#[cfg(unix)]
pub fn launches<Size: Into<Dim3>, Kernel: Fn()>(place: &gpuintrin::cpu::Place) {
    use gpuintrin::cpu::ErrorKind::{self, *};
    use gpuintrin::cpu::{Error, Launch, Place};
    extern crate std;

    are!(fn(Size, Size) -> Launch; Launch::new);
    are!(fn(u32, [u32; 3]) -> Launch; Launch::new);
    are!(fn(Launch, u32) -> Launch; Launch::wave_size);
    are!(fn(Launch, core::time::Duration) -> Launch; Launch::time_limit);
    are!(fn(Launch, usize) -> Launch; Launch::stack_size);
    are!(fn(Launch, Kernel) -> Result<(), Error>; Launch::run);
    are!(fn(&Error) -> ErrorKind; Error::kind);
    are!(fn(&Error) -> Option<&Place>; Error::place);
    are!(ErrorKind; Refused, OutsideMask, MaskMismatch, Unreached, Panic, TimeLimit);
    are!(Dim3; place.block, place.thread);
    are!(u32; place.wave, place.lane, place.line);
    are!(std::string::String; place.file.clone());
    implement!(Launch, Error, Place: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    implement!(Launch: Copy);
    implement!(Error: core::error::Error);
    implement!(ErrorKind: Plain + Hash);
    implement!(Place: Eq + Display);
}
