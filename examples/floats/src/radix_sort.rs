//! A radix sort of pairs of `u32`: four passes of 8 bits, each one sweep with a look-back for each digit.

use core::sync::atomic::Ordering::Relaxed;

use gpuintrin::memory::Scope::{Block, Device};
use gpuintrin::{Buffer, LaneMask, Width, block, grid, shared, unroll, wave};

const THREADS: u32 = 256;
const ITEMS: usize = 16;
const TILE: usize = THREADS as usize * ITEMS;
// A state has one of these flags above a count: that of its own tile, or of all tiles so far.
const OWN: u32 = 1 << 30;
const SO_FAR: u32 = 2 << 30;
const COUNT: u32 = OWN - 1;

gpuintrin::kernel! {
    /// Adds to `counts[256 * pass + digit]` how many keys have that digit.
    #[launch_bounds(THREADS)]
    pub fn digit_counts(keys: &[u32], counts: Buffer<u32>) {
        let (bins, t) = (shared![u32; 1024], grid::thread_id().x);
        for p in 0..4 {
            bins.write(p * 256 + t, 0);
        }
        block::sync_shared();
        let mut start = grid::block_id().x as usize * TILE;
        while start < keys.len() {
            let own: [Option<u32>; ITEMS] = core::array::from_fn(|i| keys.get(start + i * 256 + t as usize).copied());
            for key in unroll(&own) {
                let Some(key) = key else { continue };
                for p in unroll(0..4u32) {
                    bins.scoped(p * 256 + (key >> (8 * p) & 255), Block).fetch_add(1, Relaxed);
                }
            }
            start += grid::num_blocks().x as usize * TILE;
        }
        block::sync_shared();
        for p in 0..4 {
            counts.atomic_add(p * 256 + t, bins.read(p * 256 + t));
        }
    }

    /// Launch a block for each tile of 4,096 keys. `states` has 256 zeros for each tile and one more, the ticket.
    #[launch_bounds(THREADS, min_blocks = 3)]
    pub fn sweep(
        pass: u32,
        counts: &[u32],
        keys: &[u32],
        values: &[u32],
        states: Buffer<u32>,
        keys_out: Buffer<u32>,
        values_out: Buffer<u32>,
    ) {
        let (of_waves, staged, bases) = (shared![u32; 8 * 256], shared![[u32; 2]; TILE], shared![u32; 256]);
        let (t, lane, w, lanes) = (grid::thread_id().x, grid::lane_id(), grid::wave_id(), grid::num_lanes());
        let (n, shift) = (keys.len(), pass * 8);
        let values = &values[..n];
        let ticket = if t == 0 { states.atomic_add(states.len() - 1, 1) } else { 0 };
        for i in unroll(0..8) {
            of_waves.write(i * 256 + t, 0);
        }
        let tile = block::broadcast(ticket, 0) as usize;
        block::sync_shared();
        let first = tile * TILE + (w * lanes) as usize * ITEMS + lane as usize;
        let (mut own, mut ranks) = ([0u32; ITEMS], [0u32; ITEMS]);
        for i in unroll(0..ITEMS) {
            own[i] = keys.get(first + i * lanes as usize).copied().unwrap_or(!0);
        }
        for i in unroll(0..ITEMS) {
            let digit = own[i] >> shift & 255;
            let mut peers = LaneMask::ALL;
            for bit in unroll(0..8) {
                let set = digit >> bit & 1 != 0;
                let votes = wave::ballot(LaneMask::ALL, set);
                peers &= if set { votes } else { !votes };
            }
            if lanes == 32 {
                peers &= LaneMask::from_bits(u32::MAX as u64);
            }
            let (rank, slot) = (peers.rank(), w * 256 + digit);
            let before = if rank == 0 { of_waves.scoped(slot, Block).fetch_add(peers.count(), Relaxed) } else { 0 };
            ranks[i] = rank + wave::shuffle(LaneMask::ALL, before, peers.first().unwrap_or(0), Width::WAVE);
        }
        block::sync_shared();
        let (mut total, mut offsets) = (0, [0; 8]);
        for i in unroll(0..8) {
            offsets[i] = total;
            total += of_waves.read(i * 256 + t as usize);
        }
        states.scoped(tile * 256 + t as usize, Device).store(total | OWN, Relaxed);
        let (local, global): (u32, u32) = (block::exclusive_sum(total).0, block::exclusive_sum(counts[(pass * 256 + t) as usize]).0);
        for i in unroll(0..8) {
            of_waves.write(i * 256 + t as usize, offsets[i] + local);
        }
        block::sync_shared();
        for i in unroll(0..ITEMS) {
            let value = values.get(first + i * lanes as usize).copied().unwrap_or(0);
            staged.write(ranks[i] + of_waves.read(w * 256 + (own[i] >> shift & 255)), [own[i], value]);
        }
        let (mut before, mut other) = (0, tile);
        while other > 0 {
            let state = states.scoped((other - 1) * 256 + t as usize, Device).load(Relaxed);
            if state == 0 {
                continue;
            }
            before += state & COUNT;
            if state & SO_FAR != 0 {
                break;
            }
            other -= 1;
        }
        states.scoped(tile * 256 + t as usize, Device).store((before + total) | SO_FAR, Relaxed);
        bases.write(t, (global + before).wrapping_sub(local));
        block::sync_shared();
        for i in unroll(0..ITEMS) {
            let at = i * 256 + t as usize;
            if tile * TILE + at < n {
                let [key, value] = staged.read(at);
                let to = bases.read(key >> shift & 255).wrapping_add(at as u32);
                keys_out.write(to, key);
                values_out.write(to, value);
            }
        }
    }
}
