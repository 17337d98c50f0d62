//! Branches, calls, barriers, clocks and hardware registers.

use crate::Fault;
use crate::alu::{Type, bitwise};
use crate::instruction::{Effect, Flow, effect, step};
use crate::listing::Listing;
use crate::memory::IMAGE_BASE;
use crate::operand::{Field, Place};
use crate::syntax::{Syntax, call_argument, integer, list};
use crate::wave::{EXEC, FLAT_SCRATCH, M0, MODE, SCC, VCC};

/// Waits, scheduling hints and cache maintenance. They do nothing here, since every instruction completes at once.
const IGNORED_PREFIXES: &[&str] = &[
    "s_nop",
    "s_wait",
    "s_delay_alu",
    "s_clause",
    "s_setprio",
    "s_inst_prefetch",
    "s_set_inst_prefetch_distance",
    "s_prefetch_",
    "s_dcache_",
    "s_icache_inv",
    "s_gl1_inv",
    "v_nop",
    "buffer_wb",
    "buffer_inv",
    "buffer_gl",
    "global_wb",
    "global_inv",
];

const CYCLES_PER_SLEEP_UNIT: u64 = 64;

/// Gives `None` for any other kind of instruction. `next` is the address after this one.
pub fn decode(syntax: &mut Syntax, next: u64, listing: &Listing) -> Result<Option<Effect>, Fault> {
    let mnemonic = syntax.mnemonic;
    // It is taken if `(register != 0) == when`.
    let mut branch = |register, when| {
        let dwords = syntax.parsed_operand(integer)? as i16;
        let target = listing.index_of(next.wrapping_add_signed(4 * i64::from(dwords)))?;
        Ok(effect(move |wave, _| {
            let is_taken = (wave.scalar(register, wave.size == 64) != 0) == when;
            Ok(match is_taken {
                true => Flow::Jump(target),
                false => Flow::Next,
            })
        }))
    };
    Ok(Some(match mnemonic {
        _ if IGNORED_PREFIXES.iter().any(|it| mnemonic.starts_with(it)) => {
            syntax.discard_rest();
            step(|_| {})
        }
        "s_endpgm" => effect(|_, _| Ok(Flow::End)),
        "s_trap" | "s_sethalt" => {
            syntax.discard_rest();
            effect(|_, _| Err(Fault::Trap))
        }
        "s_branch" => branch(Place::Null, false)?,
        "s_cbranch_scc0" => branch(Place::Scalar(SCC), false)?,
        "s_cbranch_scc1" => branch(Place::Scalar(SCC), true)?,
        "s_cbranch_vccz" => branch(Place::Scalar(VCC), false)?,
        "s_cbranch_vccnz" => branch(Place::Scalar(VCC), true)?,
        "s_cbranch_execz" => branch(Place::Scalar(EXEC), false)?,
        "s_cbranch_execnz" => branch(Place::Scalar(EXEC), true)?,
        "s_getpc_b64" => {
            let destination = syntax.place()?;
            step(move |wave| wave.set_scalar(destination, true, IMAGE_BASE + next))
        }
        "s_setpc_b64" => call(Place::Null, syntax.place()?, next),
        "s_swappc_b64" => call(syntax.place()?, syntax.place()?, next),
        "s_barrier" => barrier(true, true),
        "s_barrier_signal" | "s_barrier_wait" => {
            expect_operand(syntax, &["-1", "0xffff"])?;
            barrier(mnemonic.ends_with("signal"), mnemonic.ends_with("wait"))
        }
        "s_sleep" | "s_sleep_var" => {
            let duration = syntax.place()?;
            effect(move |wave, machine| {
                machine.clock += CYCLES_PER_SLEEP_UNIT * (wave.scalar(duration, false) & 0x7f);
                Ok(Flow::Yield)
            })
        }
        "s_memtime" | "s_memrealtime" => read_clock(syntax.place()?, true),
        "s_sendmsg_rtn_b32" | "s_sendmsg_rtn_b64" => {
            let destination = syntax.place()?;
            expect_operand(syntax, &["sendmsg(MSG_RTN_GET_REALTIME)"])?;
            read_clock(destination, mnemonic.ends_with("64"))
        }
        "s_sendmsg" => {
            expect_operand(syntax, &["sendmsg(MSG_DEALLOC_VGPRS)"])?;
            step(|_| {})
        }
        "s_getreg_b32" => get_register(syntax)?,
        "s_setreg_b32" | "s_setreg_imm32_b32" => {
            let (name, field) = syntax.parsed_operand(hardware_register)?;
            set_register(stored_register(name)?, field, syntax.place()?)
        }
        "s_round_mode" => set_register(MODE, Field::new(0, 4), syntax.place()?),
        "s_denorm_mode" => set_register(MODE, Field::new(4, 4), syntax.place()?),
        "s_set_gpr_idx_on" => {
            let (index, operands) = (syntax.place()?, syntax.parsed_operand(indexed_operands)?);
            step(move |wave| {
                wave.scalars[M0] = wave.scalar(index, false) as u32;
                wave.indexed_operands = operands;
            })
        }
        "s_set_gpr_idx_off" => step(|wave| wave.indexed_operands = 0),
        _ => return decode_save_exec(syntax),
    }))
}

/// Decodes `s_<logic>_saveexec_<width>` and `s_<logic>_wrexec_<width>`.
fn decode_save_exec(syntax: &mut Syntax) -> Result<Option<Effect>, Fault> {
    let parts = || {
        let (rest, width) = syntax.mnemonic.strip_prefix("s_")?.rsplit_once('_')?;
        let (logic, kind) = rest.rsplit_once('_')?;
        Some((bitwise(logic)?, kind, width == "b64"))
    };
    let Some((combine, kind @ ("saveexec" | "wrexec"), wide)) = parts() else {
        return Ok(None);
    };
    let (saved, saves_new) = (syntax.place()?, kind == "wrexec");
    let source = syntax.typed_operand(if wide { Type::B64 } else { Type::B32 })?;
    Ok(Some(step(move |wave| {
        let exec = Place::Scalar(EXEC);
        let old = wave.scalar(exec, wide);
        let new = combine(wave.scalar(source.place, wide), old);
        wave.set_scalar(exec, wide, new);
        wave.set_scalar(saved, wide, if saves_new { new } else { old });
        wave.scalars[SCC] = (wave.scalar(exec, wide) != 0).into();
    })))
}

/// Saves the address `next` in `link`, and jumps to the address in `target`.
fn call(link: Place, target: Place, next: u64) -> Effect {
    effect(move |wave, machine| {
        let target = wave.scalar(target, true);
        wave.set_scalar(link, true, IMAGE_BASE + next);
        let line = machine.listing.index_of(target.wrapping_sub(IMAGE_BASE));
        Ok(Flow::Jump(line.or(Err(Fault::NoInstruction(target)))?))
    })
}

fn barrier(signals: bool, waits: bool) -> Effect {
    effect(move |wave, _| {
        wave.barriers_signalled += u64::from(signals);
        wave.barriers_awaited += u64::from(waits);
        Ok(if waits { Flow::Yield } else { Flow::Next })
    })
}

fn read_clock(destination: Place, wide: bool) -> Effect {
    effect(move |wave, machine| {
        wave.set_scalar(destination, wide, machine.clock);
        Ok(Flow::Next)
    })
}

fn get_register(syntax: &mut Syntax) -> Result<Effect, Fault> {
    let destination = syntax.place()?;
    let (name, mut field) = syntax.parsed_operand(hardware_register)?;
    if name == "SHADER_CYCLES" {
        // This counter has only 20 bits.
        field.bits = field.bits.min(20u8.saturating_sub(field.shift)).max(1);
    }
    let (stored, clock_shift) = match name {
        "SHADER_CYCLES" | "SHADER_CYCLES_LO" => (None, 0),
        "SHADER_CYCLES_HI" => (None, 32),
        _ => (Some(stored_register(name)?), 0),
    };
    Ok(effect(move |wave, machine| {
        let value = stored.map_or((machine.clock >> clock_shift) as u32, |it| wave.scalars[it]);
        wave.set_scalar(destination, false, field.extract(value).into());
        Ok(Flow::Next)
    }))
}

fn set_register(register: usize, field: Field, source: Place) -> Effect {
    effect(move |wave, _| {
        let value = wave.scalar(source, false) as u32;
        wave.scalars[register] = field.insert(wave.scalars[register], value);
        match wave.scalars[MODE] & 0xf {
            0 => Ok(Flow::Next),
            _ => Err(Fault::Unsupported("rounding mode".into())),
        }
    })
}

fn expect_operand(syntax: &mut Syntax, spellings: &[&str]) -> Result<(), Fault> {
    syntax.parsed_operand(|text| spellings.contains(&text).then_some(()))
}

/// Parses `hwreg(HW_REG_MODE)` or `hwreg(HW_REG_MODE, 4, 2)`.
fn hardware_register(text: &str) -> Option<(&str, Field)> {
    let inner = call_argument(text, "hwreg")?.strip_prefix("HW_REG_")?;
    let (name, field) = inner.split_once(',').unwrap_or((inner, "0,32"));
    let [shift, bits] = list(field)?.try_into().ok()?;
    let field = Field::new(shift as u8, bits as u8);
    Some((name.trim_start_matches("WAVE_"), field))
}

fn stored_register(name: &str) -> Result<usize, Fault> {
    match name {
        "MODE" => Ok(MODE),
        "FLAT_SCR_LO" => Ok(FLAT_SCRATCH),
        "FLAT_SCR_HI" => Ok(FLAT_SCRATCH + 1),
        _ => Err(Fault::unsupported("hardware register", name)),
    }
}

/// Parses `gpr_idx(SRC0,DST)`.
fn indexed_operands(text: &str) -> Option<u8> {
    const NAMES: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];
    let bit = |name| Some(1u8 << NAMES.iter().position(|known| *known == name)?);
    call_argument(text, "gpr_idx")?.split(',').map(bit).sum()
}
