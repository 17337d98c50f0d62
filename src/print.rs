//! Printing from a kernel, on C's `printf`. `core::fmt` would add seconds to the loading of a kernel.

mod template;

use core::mem::MaybeUninit;

use self::template::{Kind, Kinds, Template};
use crate::backend::printf;

/// Prints to the host's standard output, on NVIDIA and on the CPU. For AMD, a kernel that prints does not build.
///
/// ```
/// use gpuintrin::{cpu::Launch, grid, println};
///
/// Launch::new(1, 2).run(|| {
///     let id = grid::thread_id().x;
///     println!("thread {} is {}, and has {:.2}", id, if id == 0 { "first" } else { "next" }, 0.5);
/// })?;
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
///
/// It takes up to 32 [`Printable`] arguments, each for one `{}`. A placeholder may have a width, with or without a
/// leading `0`. It may end in `x` for an unsigned integer, or for a float in a precision, an `e`, or both: `{:08x}`, `{:9.3}`,
/// `{:.2e}`. Floats look as in C, with six significant digits by default. A `&str` is cut off after 127 bytes.
///
/// A GPU's output appears when the host next waits for it, in no fixed order among the calls. The driver keeps only
/// the last megabytes, and may lose all if the kernel fails. A format that does not fit its arguments does not compile:
///
/// ```compile_fail,E0080
/// gpuintrin::print!("{:x}", 0.5);
/// ```
#[macro_export]
macro_rules! print {
    ($format:expr $(, $argument:expr)* $(,)?) => {{
        struct __Format;
        impl $crate::__private::Format for __Format {
            const TEXT: &str = $format;
        }
        // A conversion is at most twice as long as its placeholder.
        $crate::__private::print::<__Format, { 2 * $format.len() + 1 }, _>($crate::__arguments!($($argument,)*))
    }};
}

/// [`print!`] with a newline.
#[macro_export]
macro_rules! println {
    ($($format:expr $(, $argument:expr)* $(,)?)?) => {
        $crate::print!(::core::concat!($($format,)? "\n") $($(, $argument)*)?)
    };
}

/// Nests the arguments as pairs.
#[doc(hidden)]
#[macro_export]
macro_rules! __arguments {
    () => { () };
    ($first:expr, $($rest:expr,)*) => { (&$first, $crate::__arguments!($($rest,)*)) };
}

/// What [`print!`] takes: an integer of up to 64 bits, an `f32`, an `f64`, a `bool`, a `str`, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot print `{Self}`",
    note = "print numbers, `bool` and text; for a struct or an array, print its parts"
)]
#[expect(private_bounds, reason = "it seals this trait, and hides its items")]
pub trait Printable: ForPrintf {}
impl<T: ForPrintf + ?Sized> Printable for T {}

trait ForPrintf {
    const KIND: Kind;

    /// Calls `take` with the 8 bytes that `printf` takes for this value.
    fn with_word(&self, take: impl FnOnce(u64));
}

macro_rules! numbers {
    ($($kind:ident: $($type:ty),* => $word:expr;)*) => {$($(
        impl ForPrintf for $type {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn with_word(&self, take: impl FnOnce(u64)) {
                take($word(*self as _));
            }
        }
    )*)*};
}
numbers! {
    Unsigned: u8, u16, u32, u64, usize => core::convert::identity::<u64>;
    Signed: i8, i16, i32, i64, isize => i64::cast_unsigned;
    Float: f32, f64 => f64::to_bits;
}

impl ForPrintf for bool {
    const KIND: Kind = Kind::Text;

    #[inline(always)]
    fn with_word(&self, take: impl FnOnce(u64)) {
        let text = if *self { c"true" } else { c"false" };
        take(text.as_ptr().expose_provenance() as u64);
    }
}

impl ForPrintf for str {
    const KIND: Kind = Kind::Text;

    /// NVIDIA's `printf` takes no length, so it gets a copy that ends in a zero.
    #[inline(always)]
    fn with_word(&self, take: impl FnOnce(u64)) {
        let mut copy = [MaybeUninit::uninit(); 128];
        let kept = self.bytes().take(self.floor_char_boundary(copy.len() - 1));
        for (place, byte) in copy.iter_mut().zip(kept.chain([0])) {
            place.write(byte);
        }
        take(copy.as_ptr().expose_provenance() as u64);
    }
}

impl<T: ForPrintf + ?Sized> ForPrintf for &T {
    const KIND: Kind = T::KIND;

    #[inline(always)]
    fn with_word(&self, take: impl FnOnce(u64)) {
        T::with_word(self, take);
    }
}

/// The first argument of a `print!`.
pub trait Format {
    /// With Rust's placeholders.
    const TEXT: &str;
}

/// The others.
pub trait Arguments: Sized {
    /// The kind of the first, and those of the rest.
    const KINDS: Kinds;

    /// Calls `take` with the `earlier` words, followed by one for each argument.
    fn with_words<W: Copy>(self, earlier: W, take: impl FnOnce(&[u64]));
}

/// Words in a row.
#[derive(Clone, Copy)]
#[repr(C)]
struct Words<W>(W, u64);

impl Arguments for () {
    const KINDS: Kinds = Kinds::None;

    #[inline(always)]
    fn with_words<W: Copy>(self, all: W, take: impl FnOnce(&[u64])) {
        // SAFETY: `print` starts with no words, and `Words` adds each without padding.
        take(unsafe { core::slice::from_raw_parts((&raw const all).cast(), size_of::<W>() / 8) });
    }
}

impl<T: Printable + ?Sized, Rest: Arguments> Arguments for (&T, Rest) {
    const KINDS: Kinds = Kinds::Some(T::KIND, &Rest::KINDS);

    #[inline(always)]
    fn with_words<W: Copy>(self, earlier: W, take: impl FnOnce(&[u64])) {
        (self.0).with_word(|word| self.1.with_words(Words(earlier, word), take));
    }
}

/// What `print!` calls. `ROOM` is the size of C's format.
#[inline(always)]
pub fn print<F: Format, const ROOM: usize, A: Arguments>(arguments: A) {
    let template = const { &Template::<ROOM>::new(F::TEXT, &A::KINDS) };
    // SAFETY: each conversion of the template is for the kind of its word.
    arguments.with_words([0_u64; 0], |words| unsafe {
        printf(template.text(), words)
    });
}
