//! Checks a file of device code before a driver sees it. Drivers take no length, and trust every offset.

mod containers;
mod elf;

use std::borrow::Cow;
use std::collections::HashMap;

/// What is wrong with a file.
type Damage = Box<dyn std::error::Error>;

const ELF: &[u8] = b"\x7fELF";

/// The bytes to give to the driver, or why `image` is not its code.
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
        // Older runtimes cannot unpack it themselves.
        true if is(containers::COMPRESSED_BUNDLE) => containers::unpack(image).map(Cow::Owned),
        true => return Err("it is not an AMDGPU code object, or a bundle of them".into()),
        false if is(containers::FATBIN) => containers::check_fatbin(image).map(unchanged),
        // The driver parses text with care.
        false if is_ptx => Ok(image.into()),
        false => return Err("it is not PTX, a cubin or a fatbin".into()),
    };
    checked
        .map_err(|damage| format!("it is truncated or damaged ({damage}); build or copy it again"))
}

/// The kernels that recurse, each with the bytes of stack that a thread needs. `cargo gpuintrin` notes
/// them in the comments of PTX or of a code object.
pub(crate) fn stack_sizes(image: &[u8]) -> HashMap<String, usize> {
    let read = |note: &str| {
        let (kernel, bytes) = note.split_once(';')?.0.split_once(": ")?;
        Some((kernel.into(), bytes.parse().ok()?))
    };
    let text = String::from_utf8_lossy(image);
    text.split("gpuintrin-stack ")
        .skip(1)
        .filter_map(read)
        .collect()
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
