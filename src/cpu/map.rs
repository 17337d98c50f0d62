//! A map for the addresses that each access looks up. A plain hash map would take longer than the rest of a race check.

use core::hash::{BuildHasherDefault, Hasher};
use std::boxed::Box;
use std::collections::HashMap;
use std::vec;

const RECENT_BITS: u32 = 8;
const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

/// Its first word is never zero.
type Key = (usize, usize);

pub(super) struct Map<V> {
    /// A direct-mapped cache of `all`.
    recent: Box<[(Key, V); 1 << RECENT_BITS]>,
    all: HashMap<Key, V, BuildHasherDefault<Multiplier>>,
}

impl<V: Copy + Default> Default for Map<V> {
    fn default() -> Self {
        let recent = vec![Default::default(); 1 << RECENT_BITS].try_into().ok();
        Self {
            recent: recent.expect("it has that length"),
            all: HashMap::default(),
        }
    }
}

#[derive(Default)]
struct Multiplier(u64);

impl Hasher for Multiplier {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&it| self.write_usize(it.into()));
    }

    fn write_usize(&mut self, word: usize) {
        self.0 = (self.0 ^ word as u64)
            .wrapping_mul(GOLDEN_RATIO)
            .rotate_left(32);
    }

    fn finish(&self) -> u64 {
        self.0.wrapping_mul(GOLDEN_RATIO) ^ self.0
    }
}

impl<V: Copy> Map<V> {
    #[inline(always)]
    pub(super) fn get(&mut self, key: Key) -> Option<V> {
        let index = (((key.0 ^ key.1 << 16) as u64).wrapping_mul(GOLDEN_RATIO)
            >> (64 - RECENT_BITS)) as usize;
        match self.recent[index] {
            (recent, value) if recent == key => Some(value),
            _ => self.fetch(key, index),
        }
    }

    #[cold]
    fn fetch(&mut self, key: Key, index: usize) -> Option<V> {
        let value = *self.all.get(&key)?;
        self.recent[index] = (key, value);
        Some(value)
    }

    /// `key` is not in the map yet.
    pub(super) fn insert(&mut self, key: Key, value: V) {
        self.all.insert(key, value);
    }
}
