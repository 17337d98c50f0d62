//! Validates a file of device code before a driver sees it. Drivers are given no length, and trust every offset.

mod containers;
mod elf;

use std::borrow::Cow;
use std::collections::HashMap;

/// What is wrong with a file.
type Damage = Box<dyn std::error::Error>;

const ELF: &[u8] = b"\x7fELF";

/// Returns the bytes to give to the driver, or the reason why `image` is not valid code for it.
pub(crate) fn check(image: &[u8], is_amd: bool) -> Result<Cow<'_, [u8]>, String> {
    let unchanged = |()| Cow::Borrowed(image);
    let is = |magic| image.starts_with(magic);
    let is_ptx = matches!(image.trim_ascii_start(), [b'/' | b'.' | b'#', ..]);
    let checked = match is_amd {
        _ if is(ELF) => {
            if elf::is_for_another_processor(image, is_amd) {
                return Err("it is an ELF file for another kind of processor".into());
            }
            elf::check(image).map(unchanged)
        }
        true if is(containers::BUNDLE) => containers::check_bundle(image).map(unchanged),
        // Older HIP runtimes cannot decompress a bundle themselves.
        true if is(containers::COMPRESSED_BUNDLE) => containers::unpack(image).map(Cow::Owned),
        true => return Err("it is not an AMDGPU code object, or a bundle of them".into()),
        false if is(containers::FATBIN) => containers::check_fatbin(image).map(unchanged),
        // PTX has no offsets, and the driver reports its syntax errors.
        false if is_ptx => Ok(image.into()),
        false => return Err("it is not PTX, a cubin or a fatbin".into()),
    };
    checked
        .map_err(|damage| format!("it is truncated or damaged ({damage}); build or copy it again"))
}

/// The kernels that recurse, each with the bytes of stack that a thread needs.
///
/// `cargo gpuintrin` writes a note for each into a comment of the PTX or the code object. A container may hold
/// one for each of several GPUs, and then the largest size counts.
pub(crate) fn stack_sizes(image: &[u8]) -> HashMap<String, usize> {
    const START: &[u8] = b"gpuintrin-stack ";
    let read = |at: usize| {
        let rest = &image[at + START.len()..];
        // A note is one line of text. Any other match is part of a kernel's data.
        let end = memchr::memchr3(b';', b'\n', 0, rest).filter(|&end| rest[end] == b';')?;
        let (kernel, bytes) = str::from_utf8(&rest[..end]).ok()?.split_once(": ")?;
        Some((bytes.parse().ok()?, kernel))
    };
    let mut notes = Vec::from_iter(memchr::memmem::find_iter(image, START).filter_map(read));
    notes.sort();
    HashMap::from_iter(notes.iter().map(|&(bytes, kernel)| (kernel.into(), bytes)))
}

/// `size` bytes from `start`.
fn part(bytes: &[u8], start: u64, size: u64) -> Result<&[u8], Damage> {
    let rest = bytes.get(usize::try_from(start)?..);
    let part = rest.and_then(|it| it.get(..usize::try_from(size).ok()?));
    let len = bytes.len();
    part.ok_or_else(|| format!("{size} bytes at {start} are not within {len}").into())
}

/// The little-endian number in that [`part`].
fn number(bytes: &[u8], start: u64, size: u64) -> Result<u64, Damage> {
    let digits = part(bytes, start, size)?.iter();
    Ok(digits.rfold(0, |number, &byte| number << 8 | u64::from(byte)))
}

fn require(condition: bool, damage: &str) -> Result<(), Damage> {
    condition.then_some(()).ok_or_else(|| damage.into())
}

#[test]
fn only_whole_stack_notes_count_and_the_largest_wins() {
    let image = b"\xff gpuintrin-stack k: 64;\0gpuintrin-stack k: 8;\ngpuintrin-stack data\0k: 99;gpuintrin-stack cut: 1";
    assert_eq!(stack_sizes(image), HashMap::from([("k".into(), 64)]));
}
