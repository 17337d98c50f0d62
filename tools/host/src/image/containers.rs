//! Files that hold code for several GPUs: clang's offload bundles and NVIDIA's fatbins.

use std::io::Read;

use ruzstd::decoding::StreamingDecoder;

use super::{Damage, ELF, elf, number, part, require};

pub(super) const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED_BUNDLE: &[u8] = b"CCOB";
pub(super) const FATBIN: &[u8] = &0xBA55_ED50_u32.to_le_bytes();

/// The flags of a fatbin's entry that say how it is compressed.
const LZ4: u64 = 0x2000;
const ZSTD: u64 = 0x8000;

/// An entry may also be empty, or in a format that the driver compiles first.
fn check_entry(entry: &[u8]) -> Result<(), Damage> {
    match entry.starts_with(ELF) {
        true => elf::check(entry),
        false => Ok(()),
    }
}

/// A count of entries follows the magic. Each has an offset, a size, and a name after its length.
pub(super) fn check_bundle(file: &[u8]) -> Result<(), Damage> {
    let mut at = BUNDLE.len() as u64 + 8;
    for _ in 0..number(file, at - 8, 8)? {
        check_entry(part(file, number(file, at, 8)?, number(file, at + 8, 8)?)?)?;
        at += 24 + part(file, at + 24, number(file, at + 16, 8)?)?.len() as u64;
    }
    Ok(())
}

/// Decompresses a bundle. The header has a version, a method, the file's size (from version 2 on), the uncompressed
/// size and a hash.
pub(super) fn unpack(file: &[u8]) -> Result<Vec<u8>, Damage> {
    let (end, size, start) = match number(file, 4, 2)? {
        1 => (file.len() as u64, number(file, 8, 4)?, 20),
        2 => (number(file, 8, 4)?, number(file, 12, 4)?, 24),
        3 => (number(file, 8, 8)?, number(file, 16, 8)?, 32),
        version => {
            return Err(format!("version {version} of compressed bundles is unknown").into());
        }
    };
    let packed = part(file, start, end.saturating_sub(start))?;
    let bundle = match number(file, 6, 2)? {
        0 => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, size.try_into()?)
            .map_err(|error| error.to_string())?,
        1 => unpack_zstd(packed, size)?,
        method => return Err(format!("compression method {method} is unknown").into()),
    };
    let is_bundle = bundle.len() as u64 == size && bundle.starts_with(BUNDLE);
    require(is_bundle, "it does not unpack to a bundle")?;
    check_bundle(&bundle).map(|()| bundle)
}

/// Decompresses at most `size` bytes.
fn unpack_zstd(packed: &[u8], size: u64) -> Result<Vec<u8>, Damage> {
    let mut bytes = Vec::new();
    let decoder = StreamingDecoder::new(packed)?;
    decoder.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Decompresses at most `size` bytes.
fn unpack_lz4(packed: &[u8], size: u64) -> Result<Vec<u8>, Damage> {
    // LZ4 expands a byte to at most 255, and this bound keeps a damaged `size` from exhausting memory.
    let mut bytes = vec![0; usize::try_from(size)?.min(255 * packed.len())];
    let len = lz4_flex::block::decompress_into(packed, &mut bytes).map_err(|it| it.to_string())?;
    bytes.truncate(len);
    Ok(bytes)
}

/// The file's header and each entry's header state their own size, and the size of what follows.
pub(super) fn check_fatbin(file: &[u8]) -> Result<(), Damage> {
    let (header_size, size) = (number(file, 6, 2)?, number(file, 8, 8)?);
    require(header_size >= 16, "its header is too short")?;
    let mut entries = part(file, header_size, size)?;
    while !entries.is_empty() {
        let header = part(entries, 0, number(entries, 4, 4)?)?;
        let code = part(entries, header.len() as u64, number(header, 8, 8)?)?;
        // Both are zero unless the code is compressed.
        let packed = part(code, 0, number(header, 16, 4)?)?;
        let unpacked_size = number(header, 56, 8)?;
        match number(header, 40, 8)? & (LZ4 | ZSTD) {
            0 => check_entry(code)?,
            LZ4 => check_entry(&unpack_lz4(packed, unpacked_size)?)?,
            _ => check_entry(&unpack_zstd(packed, unpacked_size)?)?,
        }
        entries = &entries[header.len() + code.len()..];
    }
    Ok(())
}
