//! The kernels that test the Rust API. A GPU build also contains those of the example, which is a dependency.

mod groups;
pub mod probes;

use gpuintrin::{Buffer, kernel};
pub use histogram;

/// Larger than two registers, and with fields of several sizes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Settings {
    pub wide: u64,
    pub words: [u32; 3],
    pub bytes: [u8; 4],
}

/// Small enough for one register.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair(pub u16, pub u16);

by_value!(Settings, Pair);

kernel! {
    /// Writes back what it was given, in an order that tests each argument's alignment.
    ///
    /// # Safety
    /// `pointer` must be readable.
    #[expect(clippy::too_many_arguments)]
    pub unsafe fn arguments(
        byte: i8,
        pair: Pair,
        mut half: u16,
        mut settings: Settings,
        float: f32,
        pointer: *const u64,
        empty: &[u64],
        results: Buffer<u64>,
    ) {
        half += 1;
        settings.words[usize::from(half) % 3] += 100;
        let values = [
            byte as u64,
            u64::from(pair.0) << 16 | u64::from(pair.1),
            half.into(),
            settings.wide,
            settings.words[usize::from(pair.1) - 2].into(),
            settings.bytes[3].into(),
            float as u64,
            // SAFETY: the host passes a valid pointer, as this kernel asks.
            unsafe { *pointer },
            empty.iter().sum(),
        ];
        for (index, value) in values.into_iter().enumerate() {
            results.write(index, value);
        }
    }
}
