//! FNV-1a, for constants.

pub(crate) const fn mix(hash: u64, value: usize) -> u64 {
    (hash ^ value as u64).wrapping_mul(0x100_0000_01b3)
}

pub(crate) const fn of_text(text: &str) -> u64 {
    let (mut hash, mut bytes) = (0xcbf2_9ce4_8422_2325, text.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = (mix(hash, *byte as usize), rest);
    }
    hash
}
