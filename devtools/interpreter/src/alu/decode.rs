//! Matching an ALU instruction's operands and modifiers to its function.

use super::function::{Function, MAX_SOURCES, Type, Value};
use super::half::{self, Half};
use super::{Alu, DESTINATION_INDEXED, compare, float, scalar, vector};
use crate::Fault;
use crate::gpu::Gpu;
use crate::lane_pattern::Fetch;
use crate::operand::{Field, Operand, Place};
use crate::syntax::Syntax;
use crate::wave::{MODE, SCC, VCC};

fn lookup(name: &str, is_scalar: bool, syntax: &mut Syntax) -> Result<Function, Fault> {
    let function = if is_scalar {
        scalar::lookup(name)
    } else if name.starts_with("bitop3") {
        vector::truth_table(name, syntax.number("bitop3", 0)? as u8)
    } else if name.starts_with("fma_mix") {
        half::mixed(name, &syntax.bits("op_sel_hi")?)
    } else {
        vector::saturating(name)
            .filter(|_| syntax.flag("clamp"))
            .or_else(|| vector::lookup(name))
    };
    function
        .or_else(|| compare::lookup(name))
        .or_else(|| float::lookup(name))
        .or_else(|| half::lookup(name))
        .ok_or_else(|| Fault::unsupported("instruction", syntax.mnemonic))
}

/// The source that DPP fetches. The manuals say the first, but the hardware swaps the operands of a
/// REV opcode before it fetches (LLVM PR 216835). Reports differ on the float forms.
fn moved_source(name: &str, gpu: Gpu) -> Option<usize> {
    match name.split_once('_') {
        Some(("subrev", ty)) if ty.starts_with('f') => None,
        Some(("subrev" | "subbrev", _)) => Some(1),
        Some(("lshlrev" | "lshrrev" | "ashrrev", _)) if gpu.generation < 11 => Some(1),
        _ => Some(0),
    }
}

fn sdwa_field(text: &str) -> Option<Field> {
    Some(match text.split_once('_') {
        Some(("BYTE", index)) => Field::new(8 * index.parse::<u8>().ok()?, 8),
        Some(("WORD", index)) => Field::half(index == "1"),
        _ => (text == "DWORD").then_some(Field::WHOLE)?,
    })
}

impl Alu {
    fn new(function: Function, is_scalar: bool) -> Self {
        Self {
            function,
            is_scalar,
            destination: Operand::NULL,
            flag_destination: Place::Null,
            writes_exec: false,
            sources: [Operand::NULL; MAX_SOURCES],
            dpp: None,
            output: None,
            indexed_operands: 0,
        }
    }

    pub fn decode(syntax: &mut Syntax, gpu: Gpu) -> Result<Self, Fault> {
        let (name, is_scalar) = match syntax.mnemonic.split_once('_') {
            Some(("s", name)) => (name, true),
            Some(("v", name)) if name.starts_with("s_") => (&name[2..], true),
            Some(("v", name)) => (name.strip_prefix("dual_").unwrap_or(name), false),
            _ => return Err(Fault::unsupported("instruction", syntax.mnemonic)),
        };
        let mut alu = Self::new(lookup(name, is_scalar, syntax)?, is_scalar);
        alu.writes_exec = name.starts_with("cmpx_");
        alu.indexed_operands = match name {
            "movrels_b32" | "movrels_b64" => 1,
            "movreld_b32" | "movreld_b64" => DESTINATION_INDEXED,
            "movrelsd_b32" => 1 | DESTINATION_INDEXED,
            _ => 0,
        };
        alu.take_operands(syntax)?;
        if !is_scalar {
            alu.take_halves(syntax, name, gpu)?;
            alu.take_sdwa(syntax)?;
            if let Some(fetch) = Fetch::decode_dpp(syntax, gpu)? {
                let moved = moved_source(name, gpu)
                    .ok_or_else(|| Fault::unsupported("DPP on", syntax.mnemonic))?;
                alu.dpp = Some((moved, Box::new(fetch)));
            }
        }
        if matches!(alu.function.result, Some(Type::F32 | Type::F64)) {
            let scale = syntax.number("mul", 1)? as f64 / syntax.number("div", 1)? as f64;
            let clamp = syntax.flag("clamp");
            alu.output = (clamp || scale != 1.0).then_some((scale, clamp));
        }
        Ok(alu)
    }

    fn take_operands(&mut self, syntax: &mut Syntax) -> Result<(), Fault> {
        let implicit_flag = Place::Scalar(if self.is_scalar { SCC } else { VCC });
        if self.function.result.is_some() {
            self.destination = syntax.operand()?;
        }
        // From gfx10 on, `v_cmpx` writes nothing but EXEC.
        if self.function.has_flag && !(self.writes_exec && syntax.operands_left() == 2) {
            self.flag_destination = match self.is_scalar {
                true => implicit_flag,
                false => syntax.place()?,
            };
        }
        for (source, &kind) in self.sources.iter_mut().zip(&self.function.sources) {
            *source = match kind {
                Type::Lane => Operand::NULL,
                Type::Mode => Operand::at(Place::Scalar(MODE)),
                _ if syntax.operands_left() > 0 => syntax.typed_operand(kind)?,
                Type::Flag => Operand::at(implicit_flag),
                _ => self.destination,
            };
            // An inline constant such as `1.0` was parsed as an `f32`, so an `f16` operand needs it converted.
            if let (Type::F16, Place::Constant(bits @ 0x1_0000..=0xffff_ffff)) =
                (kind, &mut source.place)
            {
                *bits = Half::round_from(f32::from_bits(*bits as u32)).to_bits();
            }
        }
        Ok(())
    }

    /// Settles which half of a register each 16-bit operand is, unless `.l` or `.h` has said so.
    fn take_halves(&mut self, syntax: &mut Syntax, name: &str, gpu: Gpu) -> Result<(), Fault> {
        let kinds = &self.function.sources;
        let is_narrow = |kind: &Type| kind.bits() == 16;
        let narrow_result = self.function.result.as_ref().is_some_and(is_narrow);
        let names_a_half = self.sources.iter().any(|source| source.field.bits == 16);
        if !(narrow_result || names_a_half || kinds.iter().any(is_narrow)) {
            return Ok(());
        }
        let high = syntax.bits("op_sel")?;
        for ((source, &kind), &high) in self.sources.iter_mut().zip(kinds).zip(&high) {
            if high && is_narrow(&kind) && source.field == Field::WHOLE {
                source.field = Field::half(true);
            }
        }
        // On gfx9, the instructions inherited from gfx8 clear the other half.
        let inherited =
            kinds.len() < 3 && !matches!(name, "add_i16" | "sub_i16") || name.contains("legacy");
        let clears = gpu.generation == 9 && inherited;
        if narrow_result && self.destination.field == Field::WHOLE && !clears {
            self.destination.field = Field::half(match name.strip_prefix("fma_mix") {
                Some(half) => half == "hi_f16",
                None => high.last() == Some(&true),
            });
        }
        Ok(())
    }

    fn take_sdwa(&mut self, syntax: &mut Syntax) -> Result<(), Fault> {
        for (source, name) in self.sources.iter_mut().zip(["src0_sel", "src1_sel"]) {
            if let Some(field) = syntax.parsed(name, sdwa_field)? {
                source.field = field.signed(source.field.sign_extend);
            }
        }
        if let Some(field) = syntax.parsed("dst_sel", sdwa_field)? {
            let unused = syntax.parsed("dst_unused", |text| match text {
                "UNUSED_PAD" => Some(field.clearing()),
                "UNUSED_SEXT" => Some(field.clearing().signed(true)),
                "UNUSED_PRESERVE" => Some(field),
                _ => None,
            })?;
            self.destination.field = unused.filter(|_| field.bits < 32).unwrap_or(field);
        }
        Ok(())
    }

    /// Decodes the instructions that are two operations in one: swaps and packed arithmetic.
    pub fn decode_pair(syntax: &mut Syntax) -> Result<Option<[Self; 2]>, Fault> {
        if let Some(width) = syntax.mnemonic.strip_prefix("v_swap_") {
            let function = lookup(&format!("mov_{width}"), false, syntax)?;
            let [a, b] = syntax.operands()?;
            return Ok(Some([(a, b), (b, a)].map(|(destination, source)| {
                let mut alu = Self::new(function.clone(), false);
                (alu.destination, alu.sources[0]) = (destination, source);
                alu
            })));
        }
        let packed = syntax.mnemonic.strip_prefix("v_pk_");
        (packed.map(|name| Self::decode_packed(name, syntax))).transpose()
    }

    fn decode_packed(name: &str, syntax: &mut Syntax) -> Result<[Self; 2], Fault> {
        let function = lookup(name, false, syntax)?;
        let narrow = function.result == Some(Type::B16);
        let element = |operand: &Operand, high: bool| match narrow {
            true => Operand {
                field: Field::half(high),
                ..*operand
            },
            false => operand.dword(high.into()),
        };
        let destination = syntax.operand()?;
        let mut pair = [false, true].map(|high| Self {
            destination: element(&destination, high),
            ..Self::new(function.clone(), false)
        });
        let selectors = [syntax.bits("op_sel")?, syntax.bits("op_sel_hi")?];
        let negations = [syntax.bits("neg_lo")?, syntax.bits("neg_hi")?];
        for index in 0..syntax.operands_left().min(MAX_SOURCES) {
            let operand = syntax.operand()?;
            if name == "mov_b32" {
                // Here each source feeds one element of the result.
                pair[index % 2].sources[0] =
                    element(&operand, selectors[0].get(index) == Some(&true));
                continue;
            }
            for (half, alu) in pair.iter_mut().enumerate() {
                let high = selectors[half].get(index).copied().unwrap_or(half == 1);
                let negate = negations[half].get(index) == Some(&true);
                alu.sources[index] = element(&operand, high);
                alu.sources[index].negate = negate;
            }
        }
        Ok(pair)
    }
}
