//! Kernels that panic or print.

use gpuintrin::{Buffer, Dim3, block, grid, kernel};

/// What the host hears of each kind of panic, if anything.
pub const MESSAGES: [&str; 9] = [
    "a \"literal\" \\ größe",
    "",
    "called `Option::unwrap()` on a `None` value",
    OUT_OF_BOUNDS,
    "not inlined",
    "before a barrier",
    OUT_OF_BOUNDS,
    OUT_OF_BOUNDS,
    OUT_OF_BOUNDS,
];
const OUT_OF_BOUNDS: &str = "an index is out of bounds for a buffer";
pub const BLOCK: Dim3 = Dim3::new(3, 1, 2);
pub const THREAD: Dim3 = Dim3::new(9, 2, 1);

/// Recursion keeps it a function, whose caller's place is known only at run time.
#[track_caller]
fn count_down(rounds: u32, out: Buffer<u32>) {
    assert!(rounds != 1, "not inlined");
    if rounds > 1 {
        count_down(rounds - 1, out);
        out.try_write(rounds, 0);
    }
}

kernel! {
    /// Only [`THREAD`] of [`BLOCK`] panics. `out` has one element.
    pub fn panics(kind: u32, out: Buffer<u32>) {
        let is_chosen = grid::block_id() == BLOCK && grid::thread_id() == THREAD;
        let index = if is_chosen { out.len() } else { 0 };
        assert!(kind != 5 || index == 0, "before a barrier");
        block::sync();
        match kind {
            0 => assert!(index == 0, "a \"literal\" \\ größe"),
            1 => _ = out.atomic_add(0, [kind][index]),
            2 => _ = out.try_read(index).unwrap(),
            3 => _ = out.read(index),
            // The checks of a stencil's neighbours are merged.
            6..=8 => {
                let [left, right, far] = [6, 7, 8].map(|it| if kind == it { index } else { 0 });
                for at in 0..out.len() {
                    out.read(at.wrapping_sub(left));
                    out.read(at + right);
                    out.read(at + (far << 40));
                }
            }
            _ => count_down(3 * index as u32, out),
        }
    }
}

/// What `prints(-7)` prints in one thread.
pub const PRINTED: &str = "\
-7 249 18446744073709551609 -9223372036854775808 000000f9|   -7|
-0.875 -7e-09 -0.88 -8.750e-01   -0.9 -inf
true negative größe |{100%}

";

#[cfg(not(target_arch = "amdgpu"))]
kernel! {
    pub fn prints(x: i8) {
        use gpuintrin::{print, println};
        let (wide, eighth) = (i64::from(x), f32::from(x) / 8.0);
        println!("{} {} {} {} {:08x}|{:5}|", x, x as u8, wide as u64, i64::MIN, x as u8, &wide);
        println!("{} {} {:.2} {:.3e} {:6.1} {}", eighth, wide as f64 / 1e9, eighth, eighth, eighth, eighth / 0.0);
        print!("{} {} {:8}|{{100%}}\n", x < 0, if x < 0 { "negative" } else { "other" }, "größe");
        println!();
    }
}
