//! Translates Rust's placeholders to C's conversions, at compile time.

use core::ffi::CStr;

/// NVIDIA's limit.
const MOST_ARGUMENTS: usize = 32;

/// Which conversion takes an argument.
#[derive(Clone, Copy)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
    Text,
}

pub enum Kinds {
    None,
    Some(Kind, &'static Self),
}

/// A format for `printf`, whose arguments all have 8 bytes.
pub struct Template<const ROOM: usize> {
    bytes: [u8; ROOM],
    len: usize,
}

impl<const ROOM: usize> Template<ROOM> {
    pub(super) const fn new(format: &str, mut kinds: &Kinds) -> Self {
        let (bytes, mut rest, mut count) = ([0; ROOM], format.as_bytes(), 0);
        let mut this = Self { bytes, len: 0 };
        loop {
            rest = match (rest, kinds) {
                ([], Kinds::None) => return this,
                ([], _) => panic!("the format has fewer placeholders than arguments"),
                ([brace @ b'{', b'{', rest @ ..] | [brace @ b'}', b'}', rest @ ..], _) => {
                    this.push(&[*brace], rest)
                }
                ([b'{', ..], Kinds::None) => panic!(
                    "each placeholder needs an argument, and names none: write `\"{{}}\", x`"
                ),
                ([b'{', rest @ ..], Kinds::Some(kind, others)) => {
                    (kinds, count) = (others, count + 1);
                    assert!(
                        count <= MOST_ARGUMENTS,
                        "a kernel prints at most 32 arguments at a time"
                    );
                    this.push_conversion(*kind, rest)
                }
                ([b'}', ..], _) => panic!("write `}}}}` for a closing brace"),
                ([0, ..], _) => panic!("a kernel cannot print a zero byte"),
                ([b'%', rest @ ..], _) => this.push(b"%%", rest),
                ([byte, rest @ ..], _) => this.push(&[*byte], rest),
            };
        }
    }

    /// Returns `rest`.
    const fn push<'a>(&mut self, mut bytes: &[u8], rest: &'a [u8]) -> &'a [u8] {
        while let [byte, others @ ..] = bytes {
            self.bytes[self.len] = *byte;
            (bytes, self.len) = (others, self.len + 1);
        }
        rest
    }

    const fn push_digits<'a>(&mut self, mut rest: &'a [u8]) -> &'a [u8] {
        let start = self.len;
        while let [digit @ b'0'..=b'9', others @ ..] = rest {
            rest = self.push(&[*digit], others);
            assert!(
                self.len - start <= 2,
                "a width or a precision has at most two characters"
            );
        }
        rest
    }

    /// `rest` follows the placeholder's opening brace. Returns what follows its closing one.
    const fn push_conversion<'a>(&mut self, kind: Kind, mut rest: &'a [u8]) -> &'a [u8] {
        let mut has_precision = false;
        // As in Rust, text is aligned to the left.
        self.push(
            if matches!(kind, Kind::Text) {
                b"%-"
            } else {
                b"%"
            },
            rest,
        );
        if let [b':', options @ ..] = rest {
            rest = self.push_digits(options);
            if let ([b'.', digits @ ..], Kind::Float) = (rest, kind) {
                has_precision = true;
                self.push(b".", digits);
                rest = self.push_digits(digits);
            }
        }
        match (rest, kind) {
            ([b'}', rest @ ..], Kind::Unsigned) => self.push(b"llu", rest),
            ([b'}', rest @ ..], Kind::Signed) => self.push(b"lld", rest),
            ([b'x', b'}', rest @ ..], Kind::Unsigned) => self.push(b"llx", rest),
            ([b'}', rest @ ..], Kind::Float) => {
                self.push(if has_precision { b"f" } else { b"g" }, rest)
            }
            ([b'e', b'}', rest @ ..], Kind::Float) => self.push(b"e", rest),
            ([b'}', rest @ ..], Kind::Text) => self.push(b"s", rest),
            _ => panic!(
                "a kernel's placeholder is like `{{}}` or `{{:8}}`, `{{:08x}}` for an unsigned integer, \
                 or `{{:8.3}}` or `{{:.3e}}` for a float"
            ),
        }
    }

    #[inline(always)]
    pub(super) fn text(&self) -> &CStr {
        // SAFETY: the room is never filled, and the text has no zero of its own.
        unsafe { CStr::from_bytes_with_nul_unchecked(self.bytes.get_unchecked(..=self.len)) }
    }
}
