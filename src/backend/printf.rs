//! C's `printf`, with a word of 8 bytes for each conversion.

use core::ffi::{CStr, c_char, c_int};

/// Only NVIDIA's driver has this function. For AMD, `cargo gpuintrin` explains that it is missing.
///
/// # Safety
/// `format` has a conversion for each word, and the word of a `%s` is the address of a C string.
#[cfg(gpu)]
#[inline(always)]
pub(crate) unsafe fn printf(format: &CStr, words: &[u64]) {
    unsafe extern "C" {
        fn vprintf(format: *const c_char, words: *const u64) -> c_int;
    }
    // SAFETY: the words are those that the format takes, by this function's contract.
    unsafe { vprintf(format.as_ptr(), words.as_ptr()) };
}

/// A CPU's `printf` takes no list of words, so it gets one conversion at a time.
///
/// # Safety
/// `format` has a conversion for each word, and the word of a `%s` is the address of a C string. Widths and precisions
/// have at most two digits.
#[cfg(not(gpu))]
#[inline]
pub(crate) unsafe fn printf(format: &CStr, words: &[u64]) {
    unsafe extern "C" {
        fn snprintf(text: *mut u8, room: usize, format: *const c_char, ...) -> c_int;
    }
    #[cfg(cpu)]
    let mut whole = std::vec::Vec::new();
    #[cfg(cpu)]
    let mut put = |text: &[u8]| whole.extend_from_slice(text);
    #[cfg(not(cpu))]
    let put = |text: &[u8]| {
        unsafe extern "C" {
            safe fn putchar(byte: c_int) -> c_int;
        }
        text.iter().for_each(|&byte| _ = putchar(byte.into()));
    };
    let (mut rest, mut words) = (format.to_bytes(), words.iter());
    while let Some(start) = rest.iter().position(|&it| it == b'%') {
        put(&rest[..start]);
        let letter = rest[start + 1..]
            .iter()
            .position(|it| b"%duxefgs".contains(it));
        let (conversion, after) = rest[start..].split_at(letter.expect("a conversion ends") + 2);
        let (mut format, mut text) = ([0_u8; 16], [0; 512]);
        format[..conversion.len()].copy_from_slice(conversion);
        let (to, format) = (text.as_mut_ptr(), format.as_ptr().cast());
        let mut word = || *words.next().expect("each conversion has a word");
        // SAFETY: the argument has the conversion's type, and the longest float fits the text.
        let length = unsafe {
            match conversion[conversion.len() - 1] {
                b'%' => snprintf(to, text.len(), format),
                b'e' | b'f' | b'g' => snprintf(to, text.len(), format, f64::from_bits(word())),
                b's' => snprintf(to, text.len(), format, word() as usize),
                _ => snprintf(to, text.len(), format, word()),
            }
        };
        put(&text[..length as usize]);
        rest = after;
    }
    put(rest);
    // This keeps the order with the program's own output, and lets tests capture it.
    #[cfg(cpu)]
    std::print!("{}", std::string::String::from_utf8_lossy(&whole));
}
