//! Loads, stores and atomics, in every address space.

use crate::Fault;
use crate::alu::{Value, max_number, min_number};
use crate::instruction::Machine;
use crate::memory::{PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE, UNDEFINED_BYTE};
use crate::operand::{Field, Operand, Place};
use crate::syntax::Syntax;
use crate::wave::{Wave, lanes_of, low_bits};

/// Cache and scope hints. Some also make an atomic return its old value, but the operands show that too.
const IGNORED_MODIFIERS: &[&str] = &[
    "glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "nv", "th", "scope",
];

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Scalar,
    Global,
    Flat,
    Scratch,
    Buffer,
    Lds,
}

/// Computes an atomic's new value from the old value, the operand and the value to compare with.
type Update = fn(u64, u64, u64) -> u64;

#[derive(Clone, Copy)]
enum Action {
    Load,
    Store,
    Atomic(Update),
}

/// The properties of an access that its mnemonic determines.
#[derive(Clone, Copy)]
struct Form {
    action: Action,
    bytes: usize,
    /// The part of the register that a load fills or a store takes.
    field: Field,
    /// The bits of each dword that a load takes from memory, and how it extends them.
    loaded: Field,
    /// For the LDS instructions with two addresses, the unit of their offsets.
    pair_stride: Option<usize>,
}

pub struct Access {
    space: Space,
    form: Form,
    result: Operand,
    /// What to store at each address; for an atomic, its operand and the value to compare with.
    data: [Operand; 2],
    lane_address: Operand,
    base: Operand,
    scalar_offset: Operand,
    /// One for each address.
    offsets: Vec<u64>,
}

/// The size of a load or store, and whether it extends the sign.
fn width(name: &str) -> Option<(usize, bool)> {
    Some(match name {
        "byte" | "ubyte" | "b8" | "u8" => (1, false),
        "sbyte" | "i8" => (1, true),
        "short" | "ushort" | "b16" | "u16" => (2, false),
        "sshort" | "i16" => (2, true),
        "dword" | "b32" => (4, false),
        "dwordx2" | "b64" => (8, false),
        "dwordx3" | "b96" => (12, false),
        "dwordx4" | "b128" => (16, false),
        "dwordx8" | "b256" => (32, false),
        "dwordx16" | "b512" => (64, false),
        _ => return None,
    })
}

fn typed<T: Value>(operation: fn(T, T) -> T, old: u64, data: u64) -> u64 {
    operation(T::from_bits(old), T::from_bits(data)).to_bits()
}

fn atomic(operation: &str, kind: &str) -> Option<Update> {
    Some(match (operation, kind) {
        ("add", "f32") => |old, data, _| typed::<f32>(|a, b| a + b, old, data),
        ("add", "f64") => |old, data, _| typed::<f64>(|a, b| a + b, old, data),
        ("min", "f32") | ("fmin", "b32") => |old, data, _| typed::<f32>(min_number, old, data),
        ("min", "f64") | ("fmin", "b64") => |old, data, _| typed::<f64>(min_number, old, data),
        ("max", "f32") | ("fmax", "b32") => |old, data, _| typed::<f32>(max_number, old, data),
        ("max", "f64") | ("fmax", "b64") => |old, data, _| typed::<f64>(max_number, old, data),
        (_, "f32" | "f64") => return None,
        ("min", "i32") | ("smin", "b32") => |old, data, _| typed(i32::min, old, data),
        ("min", "i64") | ("smin", "b64") => |old, data, _| typed(i64::min, old, data),
        ("max", "i32") | ("smax", "b32") => |old, data, _| typed(i32::max, old, data),
        ("max", "i64") | ("smax", "b64") => |old, data, _| typed(i64::max, old, data),
        ("min" | "umin", _) => |old, data, _| old.min(data),
        ("max" | "umax", _) => |old, data, _| old.max(data),
        ("add", _) => |old, data, _| old.wrapping_add(data),
        ("sub", _) => |old, data, _| old.wrapping_sub(data),
        ("and", _) => |old, data, _| old & data,
        ("or", _) => |old, data, _| old | data,
        ("xor", _) => |old, data, _| old ^ data,
        ("inc", _) => |old, data, _| if old >= data { 0 } else { old + 1 },
        ("dec", _) => |old, data, _| old.wrapping_sub(1).min(data),
        ("swap" | "wrxchg" | "storexchg", _) => |_, data, _| data,
        ("cmpswap" | "cmpstore", _) => |old, new, expected| if old == expected { new } else { old },
        ("cmpst", _) => |old, expected, new| if old == expected { new } else { old },
        _ => return None,
    })
}

impl Form {
    /// `name` is the mnemonic without its address space.
    fn parse(name: &str) -> Option<Self> {
        const QUALIFIERS: [&str; 7] = ["atomic", "rtn", "num", "d16", "hi", "2addr", "stride64"];
        let has = |qualifier| name.split('_').any(|word| word == qualifier);
        let words = Vec::from_iter(name.split('_').filter(|word| !QUALIFIERS.contains(word)));
        let (verb, kind) = match words[..] {
            [verb] => (verb, "b32"),
            [verb, "x2"] => (verb, "b64"),
            [verb, kind] => (verb, kind),
            _ => return None,
        };
        let (verb, scale) = match verb.split_once('2') {
            Some((verb, "")) => (verb, Some(1)),
            Some((verb, "st64")) => (verb, Some(64)),
            _ if has("2addr") => (verb, Some(if has("stride64") { 64 } else { 1 })),
            _ => (verb, None),
        };
        let (action, (bytes, signed)) = match (verb, kind.get(1..)?) {
            ("load" | "read", _) => (Action::Load, width(kind)?),
            ("store" | "write", _) => (Action::Store, width(kind)?),
            (_, "32") if scale.is_none() => (Action::Atomic(atomic(verb, kind)?), (4, false)),
            (_, "64") if scale.is_none() => (Action::Atomic(atomic(verb, kind)?), (8, false)),
            _ => return None,
        };
        let half = has("d16").then(|| Field::half(has("hi")));
        Some(Self {
            action,
            bytes,
            field: half.unwrap_or(Field::WHOLE),
            loaded: Field::new(0, 8 * bytes.min(4) as u8).signed(signed),
            pair_stride: scale.map(|scale| scale * bytes),
        })
    }
}

impl Access {
    pub fn decode(syntax: &mut Syntax) -> Result<Option<Self>, Fault> {
        let (space, name) = match syntax.mnemonic.split_once('_') {
            Some(("s", name)) if name.starts_with("load_") => (Space::Scalar, name),
            Some(("global", name)) => (Space::Global, name),
            Some(("flat", name)) => (Space::Flat, name),
            Some(("scratch", name)) => (Space::Scratch, name),
            Some(("buffer", name)) if !name.starts_with("atomic") => (Space::Buffer, name),
            Some(("ds", name)) => (Space::Lds, name),
            _ => return Ok(None),
        };
        let Some(form) = Form::parse(name) else {
            return Ok(None);
        };
        let mut offset = |name, unit| Ok((syntax.number(name, 0)? * unit as i64) as u64);
        let offsets = match form.pair_stride {
            Some(stride) => vec![offset("offset0", stride)?, offset("offset1", stride)?],
            None => vec![offset("offset", 1)?],
        };
        for modifier in IGNORED_MODIFIERS {
            syntax.flag(modifier);
        }
        let mut access = Self {
            space,
            form,
            result: Operand::NULL,
            data: [Operand::NULL; 2],
            lane_address: Operand::NULL,
            base: Operand::NULL,
            scalar_offset: Operand::NULL,
            offsets,
        };
        access.take_operands(syntax)?;
        Ok(Some(access))
    }

    fn take_operands(&mut self, syntax: &mut Syntax) -> Result<(), Fault> {
        let has_base = matches!(self.space, Space::Global | Space::Scratch);
        let returns = match self.form.action {
            Action::Load => true,
            Action::Store => false,
            Action::Atomic(_) if self.space == Space::Lds => syntax.mnemonic.contains("_rtn_"),
            Action::Atomic(_) => syntax.operands_left() > 2 + usize::from(has_base),
        };
        if returns {
            self.result = syntax.operand()?;
        } else if self.space == Space::Buffer {
            self.data[0] = syntax.operand()?;
        }
        if self.space != Space::Scalar {
            self.lane_address = syntax.operand()?;
        }
        if matches!(self.space, Space::Scalar | Space::Buffer) {
            syntax.flag("offen");
            [self.base, self.scalar_offset] = syntax.operands()?;
            return Ok(());
        }
        let data_count = syntax.operands_left().saturating_sub(has_base.into());
        for data in self.data.iter_mut().take(data_count) {
            *data = syntax.operand()?;
        }
        if syntax.mnemonic.contains("cmpswap") {
            let registers = self.form.bytes / 4;
            self.data = [0, registers].map(|first| Operand {
                registers,
                ..self.data[0].dword(first)
            });
        }
        if has_base {
            self.base = syntax.operand()?;
        }
        Ok(())
    }

    pub fn execute(&self, wave: &mut Wave, machine: &mut Machine) -> Result<(), Fault> {
        if self.space == Space::Scalar {
            return self.load_scalars(wave, machine);
        }
        let base = self.uniform_address(wave)?;
        for lane in lanes_of(wave.exec()) {
            let address = base.wrapping_add(wave.lane(&self.lane_address, lane));
            for (part, &offset) in self.offsets.iter().enumerate() {
                self.transfer(wave, machine, lane, part, address.wrapping_add(offset))?;
            }
        }
        Ok(())
    }

    fn uniform_address(&self, wave: &Wave) -> Result<u64, Fault> {
        let base = wave.lane(&self.base, 0);
        if self.space != Space::Buffer {
            return Ok(base);
        }
        let wave_offset = u32::try_from((base & low_bits(48)).wrapping_sub(SCRATCH_BASE))
            .map_err(|_| Fault::Unsupported("buffer other than the private segment".into()))?;
        // The lanes' scratch is interleaved, so scalar offsets count bytes of the whole wave.
        let scalar_offset = wave.scalar(self.scalar_offset.place, false) as u32;
        Ok(u64::from(wave_offset.wrapping_add(scalar_offset)) / wave.size as u64)
    }

    fn transfer(
        &self,
        wave: &mut Wave,
        machine: &mut Machine,
        lane: usize,
        part: usize,
        address: u64,
    ) -> Result<(), Fault> {
        let (bytes, field) = (self.form.bytes, self.form.field);
        let dwords = bytes.div_ceil(4);
        let mut buffer = [[0; 4]; 4];
        match self.form.action {
            Action::Load => {
                let source = match self.space_of(address) {
                    Space::Global => machine.global.read(address, bytes)?,
                    _ => self.writable(wave, machine, lane, address)?,
                };
                copy(&mut buffer.as_flattened_mut()[..bytes], source);
                let first = self.result.vector()? + part * dwords;
                for (register, word) in wave.vectors[first..][..dwords].iter_mut().zip(buffer) {
                    let value = self.form.loaded.extract(u32::from_le_bytes(word));
                    register[lane] = field.insert(register[lane], value);
                }
            }
            Action::Store => {
                let first = self.data[part].vector()?;
                for (register, word) in wave.vectors[first..][..dwords].iter().zip(&mut buffer) {
                    *word = (register[lane] >> field.shift).to_le_bytes();
                }
                let target = self.writable(wave, machine, lane, address)?;
                copy(target, &buffer.as_flattened()[..bytes]);
            }
            Action::Atomic(update) => {
                let [data, other] = self.data.map(|data| wave.lane(&data, lane));
                let target = self.writable(wave, machine, lane, address)?;
                let mut old = [0; 8];
                copy(&mut old[..bytes], target);
                let old = u64::from_le_bytes(old);
                copy(target, &update(old, data, other).to_le_bytes()[..bytes]);
                if let Place::Vector(first) = self.result.place {
                    for dword in 0..dwords {
                        wave.vectors[first + dword][lane] = (old >> (32 * dword)) as u32;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether `address` is in LDS, in scratch or in global memory.
    fn space_of(&self, address: u64) -> Space {
        match (self.space, address & !low_bits(32)) {
            (Space::Lds, _) | (Space::Flat, SHARED_APERTURE) => Space::Lds,
            (Space::Scratch | Space::Buffer, _) | (Space::Flat, PRIVATE_APERTURE) => Space::Scratch,
            _ => Space::Global,
        }
    }

    fn writable<'a>(
        &self,
        wave: &'a mut Wave,
        machine: &'a mut Machine,
        lane: usize,
        address: u64,
    ) -> Result<&'a mut [u8], Fault> {
        let bytes = self.form.bytes;
        match (self.space_of(address), wave.scratch.get_mut(lane)) {
            (Space::Lds, _) => machine.lds.at(address as u32, bytes),
            (Space::Scratch, Some(scratch)) => scratch.at(address as u32, bytes),
            (Space::Scratch, None) => Err(Fault::outside("scratch", address, bytes)),
            _ => machine.global.write(address, bytes),
        }
    }

    fn load_scalars(&self, wave: &mut Wave, machine: &Machine) -> Result<(), Fault> {
        let Form { bytes, loaded, .. } = self.form;
        let offset = self.scalar_offset.place;
        let offset = wave.scalar(offset, matches!(offset, Place::Constant(_)));
        let base = wave.lane(&self.base, 0);
        let address = base.wrapping_add(offset).wrapping_add(self.offsets[0]);
        // The hardware ignores the low address bits.
        let address = address & !(bytes.min(4) as u64 - 1);
        let mut buffer = [[UNDEFINED_BYTE; 4]; 16];
        // LLVM widens an aligned scalar load to a power of two, which may reach past the buffer.
        let shortest = match bytes {
            _ if !address.is_multiple_of(bytes as u64) => bytes,
            4 => 1,
            8 | 12 => bytes,
            _ => bytes / 2 + 1,
        };
        let read = |length| machine.global.read(address, length);
        let longest = (shortest..=bytes).rev().find_map(|it| read(it).ok());
        let source = longest.map_or_else(|| read(bytes), Ok)?;
        buffer.as_flattened_mut()[..source.len()].copy_from_slice(source);
        for (dword, word) in buffer[..bytes.div_ceil(4)].iter().enumerate() {
            let value = loaded.extract(u32::from_le_bytes(*word));
            wave.set_scalar(self.result.dword(dword).place, false, value.into());
        }
        Ok(())
    }
}

/// Copies four bytes, the most common size, without a call to `memcpy`.
fn copy(target: &mut [u8], source: &[u8]) {
    match (target.as_mut_array::<4>(), source.as_array()) {
        (Some(target), Some(source)) => *target = *source,
        _ => target.copy_from_slice(source),
    }
}
