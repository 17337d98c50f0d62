//! The order in which blocks, waves and lanes run: ascending, or shuffled by a seed.

use core::array;

use fastrand::Rng;

pub(super) struct Order(Option<Rng>);

impl Order {
    pub(super) fn new(seed: u64) -> Self {
        Self((seed != 0).then(|| Rng::with_seed(seed)))
    }

    pub(super) fn shuffle(&mut self, turns: &mut [usize]) {
        if let Some(rng) = &mut self.0 {
            rng.shuffle(turns);
        }
    }

    /// Yields each number below `count` once. It uses no list, since a grid may be too large for one.
    pub(super) fn blocks(&mut self, count: u64) -> impl Iterator<Item = u64> + use<> {
        let keys: Option<[u64; 4]> = self.0.as_mut().map(|rng| array::from_fn(|_| rng.u64(..)));
        let bits = count.next_power_of_two().ilog2();
        // Cycle walking: each step permutes all numbers of this many bits, so repeating it leads back below
        // `count`.
        let step = move |number: u64, key: u64| {
            let mixed = number.wrapping_mul(key | 1).wrapping_add(key >> 32) & ((1 << bits) - 1);
            mixed ^ mixed >> (bits / 2 + 1)
        };
        (0..count).map(move |mut number| {
            loop {
                number = keys.into_iter().flatten().fold(number, step);
                if number < count {
                    return number;
                }
            }
        })
    }
}
