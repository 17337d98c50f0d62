//! `kernel!`: entry points, with their bounds and their signatures.

mod expansion;

use crate::grid;
use crate::types::hash::{self, mix};

/// Declares kernels: functions that a host can launch, on either vendor's GPU.
///
/// Each also stays an ordinary function, which a [CPU launch](crate::cpu) or another kernel calls.
/// It may be `unsafe`; it takes [`Argument`](crate::Argument)s, and returns nothing. To
/// make a kernel conditional, put `#[cfg]` on the macro and not on the function.
///
/// ```
/// use gpuintrin::{Buffer, cpu::Launch, grid};
///
/// gpuintrin::kernel! {
///     /// To a host in C, this is `saxpy(float a, const float *x, size_t, float *y, size_t)`.
///     pub fn saxpy(a: f32, x: &[f32], y: Buffer<f32>) {
///         let index = grid::global_id().x as usize;
///         if let Some(x) = x.get(index) {
///             y.write(index, a * x + y.read(index));
///         }
///     }
/// }
///
/// let mut y = [1.0; 3];
/// let sums = Buffer::new(&mut y);
/// Launch::new(1, 64).run(|| saxpy(2.0, &[1.0, 2.0, 3.0], sums))?;
/// assert_eq!(y, [3.0, 5.0, 7.0]);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// A type that a host could not pass does not compile, even for the CPU:
///
/// ```compile_fail,E0277
/// gpuintrin::kernel! {
///     fn fill(every_thread_would_own_this: &mut [u32]) {}
/// }
/// ```
///
/// # Generic kernels
/// `#[instances]` lists those that the GPU's code gets, each with the name by which a host in another language finds it.
/// A Rust host names the generic function, and is refused an instance that is not listed. Each argument is a single
/// word, number or bracket, so give a longer type an alias.
///
/// ```
/// use gpuintrin::bytemuck::Pod;
/// use gpuintrin::{Buffer, block, cpu::Launch, grid, shared};
///
/// gpuintrin::kernel! {
///     #[instances(reverse_f32 = <f32, 256>, reverse_pairs = <[u16; 2], 3>)]
///     #[launch_bounds(THREADS)]
///     fn reverse<T: Pod, const THREADS: u32>(values: Buffer<T>) {
///         let (tile, thread) = (shared![T; THREADS as usize], grid::thread_id().x);
///         tile.write(thread, values.read(thread));
///         block::sync_shared();
///         values.write(thread, tile.read(THREADS - 1 - thread));
///     }
/// }
///
/// let mut pairs = [[1_u16, 2], [3, 4], [5, 6]];
/// let values = Buffer::new(&mut pairs);
/// Launch::new(1, 3).run(|| reverse::<_, 3>(values))?;
/// assert_eq!(pairs, [[5, 6], [3, 4], [1, 2]]);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// # Launch bounds
/// `#[launch_bounds(256)]` or `#[launch_bounds([16, 16])]` says that every block has exactly that size, which may be
/// any constant expression. The kernel may then use as many registers as such a block allows, and is optimised as after
/// [`assume_block_size`](crate::grid::assume_block_size). Without it, AMD kernels are built for blocks of 1,024
/// threads. `#[launch_bounds(256, min_blocks = 2)]` limits the registers so that two blocks fit on each multiprocessor.
///
/// The host must launch blocks of that size. A CPU launch and `gpuintrin-host` check it.
///
/// ```
/// use gpuintrin::cpu::{ErrorKind, Launch};
///
/// gpuintrin::kernel! {
///     #[launch_bounds([16, 16])]
///     fn tiled() {}
/// }
///
/// Launch::new(1, [16, 16]).run(tiled)?;
/// assert_eq!(Launch::new(1, 256).run(tiled).unwrap_err().kind(), ErrorKind::WrongBlockSize);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// # Stack size
/// The build sizes each thread's stack, unless the kernel can recurse, as `sort_unstable` does. Such a
/// kernel gets room for about 32 nested calls, or the bytes that `#[stack_size(..)]` states, up to 120 KiB.
/// A thread that runs out of stack fails the launch. A GPU sets that much memory aside for every thread
/// that it can hold: on an H100, each KiB takes 264 MiB.
///
/// ```
/// fn steps(n: u64) -> u64 {
///     match n {
///         ..=1 => 0,
///         _ => 1 + steps(if n % 2 == 0 { n / 2 } else { 3 * n + 1 }),
///     }
/// }
///
/// gpuintrin::kernel! {
///     #[stack_size(32 << 10)]
///     fn collatz(values: gpuintrin::Buffer<u64>) {
///         let index = gpuintrin::grid::global_id().x;
///         values.write(index, steps(values.read(index)));
///     }
/// }
/// ```
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$($attribute:tt)*])*
        $visibility:vis $($word:ident)+ ($($parameters:tt)*) $body:block
    )*) => {$(
        $crate::__kernel!(
            [$([$($attribute)*])*] [] [] [] [] [$visibility] [$($word)+] [] [] ($($parameters)*) [] $body
        );
    )*};
    ($(#[$($attribute:tt)*])* $visibility:vis $($word:ident)+ ($($parameters:tt)*) $body:block $($rest:tt)+) => {
        $crate::kernel!($(#[$($attribute)*])* $visibility $($word)+ ($($parameters)*) $body);
        $crate::kernel!($($rest)+);
    };
    ($(#[$($attribute:tt)*])* $visibility:vis $($word:ident)+ < $($rest:tt)+) => {
        $crate::__generic_kernel!(@body [[$([$($attribute)*])*] [$visibility] [$($word)+]] [] $($rest)+);
    };
    ($($other:tt)*) => {
        ::core::compile_error!("a kernel is `fn name(parameters) { ... }`, and writes its results to a `Buffer`");
    };
}

/// A size as `launch_bounds` takes it. A wrapper stands in for `Into`, which cannot be called in a constant.
pub struct BlockSize<T>(pub T);

macro_rules! sizes {
    ($($size:pat => $all:expr, $type:ty;)*) => {$(
        impl BlockSize<$type> {
            /// Fails the build on a size that some GPU would refuse.
            pub const fn bounds(self) -> Bounds {
                let $size = self.0;
                let size @ [x, y, z] = $all;
                assert!(
                    z <= 64 && matches!(x.saturating_mul(y).saturating_mul(z), 1..=1024),
                    "a block has 1 to 1024 threads, and at most 64 along z"
                );
                Bounds { size, ..Bounds::NONE }
            }
        }
    )*};
}
sizes! {
    x => [x, 1, 1], u32;
    [x, y] => [x, y, 1], [u32; 2];
    size => size, [u32; 3];
}

/// The values of `launch_bounds` and `stack_size`. A field is zero if the kernel does not state it.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Bounds {
    pub size: [u32; 3],
    pub min_blocks: u32,
    pub stack_size: u32,
}

#[expect(missing_docs, reason = "the names say it")]
impl Bounds {
    pub const NONE: Self = Self {
        size: [0; 3],
        min_blocks: 0,
        stack_size: 0,
    };

    pub const fn with_min_blocks(self, min_blocks: u32) -> Self {
        let [x, y, z] = self.size;
        assert!(
            matches!(min_blocks, 1..=32) && min_blocks * x * y * z <= 2048,
            "a multiprocessor has 1 to 32 blocks, and at most 2048 threads"
        );
        Self { min_blocks, ..self }
    }

    pub const fn with_stack_size(self, bytes: usize) -> Self {
        assert!(
            bytes > 0 && bytes <= 120 << 10,
            "a thread's stack has 1 byte to 120 KiB"
        );
        let stack_size = bytes as u32;
        Self { stack_size, ..self }
    }

    /// # Safety
    /// The launch has the block size of these bounds, if they state one.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn assume(self) {
        if self.size[0] != 0 {
            // SAFETY: the launch has these bounds, by this function's contract.
            unsafe { grid::assume_block_size(self.size) }
        }
    }

    /// Checks the block size in a CPU launch. On a GPU only the entry point may assume the size, because a kernel with
    /// another size can call this one as a function.
    #[inline(always)]
    #[track_caller]
    pub fn check_on_cpu(self) {
        if cfg!(cpu) {
            // SAFETY: a CPU launch checks the assumed size.
            unsafe { self.assume() }
        }
    }

    /// An FNV-1a hash of the kernel's path, argument layouts and block size. The host compares it with the hash in the
    /// GPU's code, to detect code that was built from another kernel.
    pub const fn signature(self, path: &str, mut layouts: &[[usize; 3]]) -> u64 {
        let (mut hash, [x, y, z]) = (hash::of_text(path), self.size);
        while let [[kind, size, alignment], rest @ ..] = layouts {
            (hash, layouts) = (mix(mix(mix(hash, *kind), *size), *alignment), rest);
        }
        mix(mix(mix(hash, x as usize), y as usize), z as usize)
    }
}

/// Stops the launch, which the host then sees as failed. Formatting a message would cost every kernel a stack.
#[cfg(all(gpu, feature = "panic-handler"))]
#[cold]
#[panic_handler]
fn report(info: &core::panic::PanicInfo) -> ! {
    let place = info.location().unwrap_or(core::panic::Location::caller());
    crate::backend::panic(place, info.message().as_str().unwrap_or_default())
}
