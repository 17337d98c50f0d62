//! A histogram of bytes. `cargo test` runs it on the CPU, and `cargo gpuintrin build --gpu GPU`
//! builds it for a GPU.
#![cfg_attr(not(test), no_std)]

use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::{Buffer, LaneMask, block, grid, shared, wave};

/// One for each value of a byte.
pub const BINS: usize = 256;

gpuintrin::kernel! {
    /// Adds to `counts[b]` how often the byte `b` occurs. Any one-dimensional launch will do.
    ///
    /// To a host, this is `histogram(const uint8_t *bytes, size_t, uint32_t *counts, size_t)`.
    pub fn histogram(bytes: &[u8], counts: Buffer<u32>) {
        let (thread, threads) = (grid::thread_id().x as usize, grid::num_threads().x as usize);
        let own_bins = || (thread..BINS).step_by(threads);

        let of_block = shared![u32; BINS];
        own_bins().for_each(|bin| of_block.write(bin, 0));
        block::sync_shared();

        // All threads of a block make the same number of rounds.
        let first = grid::block_id().x as usize * threads;
        for start in (first..bytes.len()).step_by(grid::num_blocks().x as usize * threads) {
            let byte = bytes.get(start + thread);
            let busy = wave::ballot(LaneMask::ALL, byte.is_some());
            if let Some(&byte) = byte {
                let same = wave::match_any(busy, byte);
                // One lane counts for all that hold this byte.
                if same.rank() == 0 {
                    of_block.atomic(usize::from(byte)).fetch_add(same.count(), Relaxed);
                }
            }
        }

        block::sync_shared();
        for bin in own_bins() {
            counts.atomic(bin).fetch_add(of_block.read(bin), Relaxed);
        }
    }
}

#[test]
fn counts_the_letters_of_a_text() -> Result<(), gpuintrin::cpu::Error> {
    let text = "abracadabra".repeat(100);
    for wave_size in [32, 64] {
        let mut counts = [0; BINS];
        let buffer = Buffer::new(&mut counts);
        let launch = gpuintrin::cpu::Launch::new(3, 100).wave_size(wave_size);
        launch
            .check_races()
            .run(|| histogram(text.as_bytes(), buffer))?;
        let letters = b"abcdr".map(|letter| counts[usize::from(letter)]);
        assert_eq!(letters, [500, 200, 100, 100, 200]);
        assert_eq!(counts.iter().sum::<u32>(), 1100);
    }
    Ok(())
}
