//! Makes the error of a clang that is too old for the bitcode name the version that is needed.
//!
//! Clang loads the bitcode before it reads any header, and gives up with "Invalid attribute group
//! entry (Producer: 'LLVM19.1.7' Reader: 'LLVM 18.1.8')". The producer's name is the only text in
//! that line that is ours, and nothing else reads it.

/// The magic number, and the header of an identification block with five words of content.
const START: [u8; 12] = *b"BC\xC0\xDE\x35\x14\0\0\x05\0\0\0";
const CONTENT_BYTES: usize = 5 * 4;

/// The characters that take six bits, in the order of their codes.
const CHAR6: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// Renames the producer to `needs_clang_NN`. The block must keep its size, because the module holds
/// offsets from its start, so a vendor's longer name is left as it is.
pub fn name_oldest_clang(bitcode: &mut [u8], major: u32) {
    let name = format!("needs_clang_{major}");
    // Each field is a value and its width in bits.
    let mut fields = vec![(2, 5), (3, 5)]; // An abbreviation with three operands:
    fields.extend([(1, 1), (1, 8)]); // the code of the producer's record,
    fields.extend([(0, 1), (3, 3), (0, 1), (4, 3)]); // an array, and its six-bit characters.
    fields.extend([(4, 5), (name.len(), 6)]); // The record that uses it.
    fields.extend(name.chars().filter_map(|c| Some((CHAR6.find(c)?, 6))));
    fields.extend([(3, 5), (2, 6), (1, 6), (0, 6)]); // The record that says epoch 0.
    fields.push((0, 5)); // The block's end.

    let bits = fields.into_iter();
    let bits = bits.flat_map(|(value, width)| (0..width).map(move |bit| (value >> bit & 1) as u8));
    let bits: Vec<u8> = bits.collect();
    let byte = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | bit);
    let mut content: Vec<u8> = bits.chunks(8).map(byte).collect();
    content.resize(content.len().next_multiple_of(4), 0);
    if bitcode.starts_with(&START) && content.len() == CONTENT_BYTES {
        bitcode[START.len()..][..CONTENT_BYTES].copy_from_slice(&content);
    }
}
