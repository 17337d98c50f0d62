//! Stands in for `compiler_builtins` on a GPU. The back ends expand wide arithmetic and memory
//! copies themselves, which leaves only the comparison that `core` uses for slices.
#![feature(compiler_builtins)]
#![compiler_builtins]
#![no_std]

/// # Safety
/// Both pointers must be readable for `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    let mut index = 0;
    while index < length {
        // SAFETY: `index` is below `length`.
        let difference = unsafe { *left.add(index) as i32 - *right.add(index) as i32 };
        if difference != 0 {
            return difference;
        }
        index += 1;
    }
    0
}
