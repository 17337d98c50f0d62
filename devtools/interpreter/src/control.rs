//! Branches, calls, barriers, clocks and hardware registers.

use crate::Fault;
use crate::alu::{Type, bitwise};
use crate::instruction::Machine;
use crate::listing::Listing;
use crate::memory::IMAGE_BASE;
use crate::operand::{Field, Place};
use crate::syntax::{Syntax, call_argument, integer, list};
use crate::wave::{EXEC, FLAT_SCRATCH, M0, MODE, SCC, VCC, Wave};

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

/// Where a wave goes after an instruction.
pub enum Flow {
    Next,
    Jump(usize),
    /// Go on, but only after the other waves have had a turn.
    Yield,
    End,
}

pub enum Control {
    Nothing,
    End,
    Trap,
    /// Taken if `(register != 0) == when`.
    Branch {
        register: Place,
        when: bool,
        target: usize,
    },
    /// Saves the next address in `link`, and jumps if there is a `target`.
    Call {
        link: Place,
        target: Option<Place>,
        next_address: u64,
    },
    SaveExec {
        saved: Place,
        saves_new: bool,
        source: Place,
        wide: bool,
        combine: fn(u64, u64) -> u64,
    },
    Barrier {
        signal: bool,
        wait: bool,
    },
    Sleep(Place),
    Clock {
        destination: Place,
        wide: bool,
        shift: u8,
        field: Field,
    },
    GetRegister {
        destination: Place,
        register: usize,
        field: Field,
    },
    SetRegister {
        source: Place,
        register: usize,
        field: Field,
    },
    IndexOperands {
        index: Place,
        operands: u8,
    },
}

impl Control {
    pub fn decode(
        syntax: &mut Syntax,
        next_address: u64,
        listing: &Listing,
    ) -> Result<Option<Self>, Fault> {
        let mnemonic = syntax.mnemonic;
        let branch = |syntax: &mut Syntax, register, when| {
            let text = syntax.operand_text()?;
            let dwords = integer(text).ok_or_else(|| Fault::unsupported("operand", text))? as i16;
            let target =
                listing.index_of(next_address.wrapping_add_signed(4 * i64::from(dwords)))?;
            Ok::<_, Fault>(Self::Branch {
                register,
                when,
                target,
            })
        };
        let place = |syntax: &mut Syntax| syntax.operand().map(|operand| operand.place);
        let clock = |destination, wide| Self::Clock {
            destination,
            wide,
            shift: 0,
            field: Field::WHOLE,
        };
        let set_mode = |source, field| Self::SetRegister {
            source,
            register: MODE,
            field,
        };
        let call = |link, target| Self::Call {
            link,
            target,
            next_address,
        };
        Ok(Some(match mnemonic {
            _ if IGNORED_PREFIXES
                .iter()
                .any(|prefix| mnemonic.starts_with(prefix)) =>
            {
                syntax.discard_rest();
                Self::Nothing
            }
            "s_endpgm" => Self::End,
            "s_trap" | "s_sethalt" => {
                syntax.discard_rest();
                Self::Trap
            }
            "s_branch" => branch(syntax, Place::Null, false)?,
            "s_cbranch_scc0" => branch(syntax, Place::Scalar(SCC), false)?,
            "s_cbranch_scc1" => branch(syntax, Place::Scalar(SCC), true)?,
            "s_cbranch_vccz" => branch(syntax, Place::Scalar(VCC), false)?,
            "s_cbranch_vccnz" => branch(syntax, Place::Scalar(VCC), true)?,
            "s_cbranch_execz" => branch(syntax, Place::Scalar(EXEC), false)?,
            "s_cbranch_execnz" => branch(syntax, Place::Scalar(EXEC), true)?,
            "s_getpc_b64" => call(place(syntax)?, None),
            "s_setpc_b64" => call(Place::Null, Some(place(syntax)?)),
            "s_swappc_b64" => call(place(syntax)?, Some(place(syntax)?)),
            "s_barrier" => Self::Barrier {
                signal: true,
                wait: true,
            },
            "s_barrier_signal" | "s_barrier_wait" => {
                expect_operand(syntax, &["-1", "0xffff"])?;
                let wait = mnemonic == "s_barrier_wait";
                Self::Barrier {
                    signal: !wait,
                    wait,
                }
            }
            "s_sleep" | "s_sleep_var" => Self::Sleep(place(syntax)?),
            "s_memtime" | "s_memrealtime" => clock(place(syntax)?, true),
            "s_sendmsg_rtn_b32" | "s_sendmsg_rtn_b64" => {
                let destination = place(syntax)?;
                expect_operand(syntax, &["sendmsg(MSG_RTN_GET_REALTIME)"])?;
                clock(destination, mnemonic.ends_with("64"))
            }
            "s_sendmsg" => {
                expect_operand(syntax, &["sendmsg(MSG_DEALLOC_VGPRS)"])?;
                Self::Nothing
            }
            "s_getreg_b32" => {
                let destination = place(syntax)?;
                let counter = |shift, field| Self::Clock {
                    destination,
                    wide: false,
                    shift,
                    field,
                };
                match hardware_register(syntax)? {
                    ("SHADER_CYCLES", field) => {
                        let bits = field.bits.min(20u8.saturating_sub(field.shift)).max(1);
                        counter(0, Field { bits, ..field })
                    }
                    ("SHADER_CYCLES_LO", field) => counter(0, field),
                    ("SHADER_CYCLES_HI", field) => counter(32, field),
                    (name, field) => Self::GetRegister {
                        destination,
                        register: stored_register(name)?,
                        field,
                    },
                }
            }
            "s_setreg_b32" | "s_setreg_imm32_b32" => {
                let (name, field) = hardware_register(syntax)?;
                Self::SetRegister {
                    source: place(syntax)?,
                    register: stored_register(name)?,
                    field,
                }
            }
            "s_round_mode" => set_mode(place(syntax)?, Field::new(0, 4)),
            "s_denorm_mode" => set_mode(place(syntax)?, Field::new(4, 4)),
            "s_set_gpr_idx_on" => Self::IndexOperands {
                index: place(syntax)?,
                operands: indexed_operands(syntax)?,
            },
            "s_set_gpr_idx_off" => Self::IndexOperands {
                index: Place::Scalar(M0),
                operands: 0,
            },
            _ => return Self::decode_save_exec(syntax),
        }))
    }

    /// Decodes `s_<logic>_saveexec_<width>` and `s_<logic>_wrexec_<width>`.
    fn decode_save_exec(syntax: &mut Syntax) -> Result<Option<Self>, Fault> {
        let parts = || {
            let (rest, width) = syntax.mnemonic.strip_prefix("s_")?.rsplit_once('_')?;
            let (logic, kind) = rest.rsplit_once('_')?;
            Some((bitwise(logic)?, kind, width == "b64"))
        };
        let Some((combine, kind @ ("saveexec" | "wrexec"), wide)) = parts() else {
            return Ok(None);
        };
        let saved = syntax.operand()?.place;
        let source = syntax
            .typed_operand(if wide { Type::B64 } else { Type::B32 })?
            .place;
        Ok(Some(Self::SaveExec {
            saved,
            saves_new: kind == "wrexec",
            source,
            wide,
            combine,
        }))
    }

    pub fn execute(&self, wave: &mut Wave, machine: &mut Machine) -> Result<Flow, Fault> {
        match *self {
            Self::Nothing => {}
            Self::End => return Ok(Flow::End),
            Self::Trap => return Err(Fault::Trap),
            Self::Branch {
                register,
                when,
                target,
            } => {
                if (wave.scalar(register, wave.size == 64) != 0) == when {
                    return Ok(Flow::Jump(target));
                }
            }
            Self::Call {
                link,
                target,
                next_address,
            } => {
                let target = target.map(|target| wave.scalar(target, true));
                wave.set_scalar(link, true, IMAGE_BASE + next_address);
                if let Some(target) = target {
                    let line = machine.listing.index_of(target.wrapping_sub(IMAGE_BASE));
                    return line
                        .map(Flow::Jump)
                        .map_err(|_| Fault::NoInstruction(target));
                }
            }
            Self::SaveExec {
                saved,
                saves_new,
                source,
                wide,
                combine,
            } => {
                let exec = Place::Scalar(EXEC);
                let old = wave.scalar(exec, wide);
                let new = combine(wave.scalar(source, wide), old);
                wave.set_scalar(exec, wide, new);
                wave.set_scalar(saved, wide, if saves_new { new } else { old });
                wave.scalars[SCC] = (wave.scalar(exec, wide) != 0).into();
            }
            Self::Barrier { signal, wait } => {
                wave.barriers_signalled += u64::from(signal);
                wave.barriers_awaited += u64::from(wait);
                if wait {
                    return Ok(Flow::Yield);
                }
            }
            Self::Sleep(duration) => {
                machine.clock += CYCLES_PER_SLEEP_UNIT * (wave.scalar(duration, false) & 0x7f);
                return Ok(Flow::Yield);
            }
            Self::Clock {
                destination,
                wide: true,
                ..
            } => wave.set_scalar(destination, true, machine.clock),
            Self::Clock {
                destination,
                shift,
                field,
                ..
            } => {
                let value = field.extract((machine.clock >> shift) as u32);
                wave.set_scalar(destination, false, value.into());
            }
            Self::GetRegister {
                destination,
                register,
                field,
            } => {
                wave.set_scalar(
                    destination,
                    false,
                    field.extract(wave.scalars[register]).into(),
                );
            }
            Self::SetRegister {
                source,
                register,
                field,
            } => {
                let value = wave.scalar(source, false) as u32;
                wave.scalars[register] = field.insert(wave.scalars[register], value);
                if wave.scalars[MODE] & 0xf != 0 {
                    return Err(Fault::Unsupported("rounding mode".into()));
                }
            }
            Self::IndexOperands { index, operands } => {
                wave.scalars[M0] = wave.scalar(index, false) as u32;
                wave.indexed_operands = operands;
            }
        }
        Ok(Flow::Next)
    }
}

fn expect_operand(syntax: &mut Syntax, spellings: &[&str]) -> Result<(), Fault> {
    match syntax.operand_text()? {
        text if spellings.contains(&text) => Ok(()),
        text => Err(Fault::unsupported("operand", text)),
    }
}

/// Parses `hwreg(HW_REG_MODE)` or `hwreg(HW_REG_MODE, 4, 2)`.
fn hardware_register<'a>(syntax: &mut Syntax<'a>) -> Result<(&'a str, Field), Fault> {
    let text = syntax.operand_text()?;
    let parse = || {
        let inner = call_argument(text, "hwreg")?.strip_prefix("HW_REG_")?;
        let (name, field) = inner.split_once(',').unwrap_or((inner, "0,32"));
        let [shift, bits] = list(field)?.try_into().ok()?;
        Some((
            name.trim_start_matches("WAVE_"),
            Field::new(shift as u8, bits as u8),
        ))
    };
    parse().ok_or_else(|| Fault::unsupported("operand", text))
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
fn indexed_operands(syntax: &mut Syntax) -> Result<u8, Fault> {
    let text = syntax.operand_text()?;
    let bit = |name| {
        Some(
            1u8 << ["SRC0", "SRC1", "SRC2", "DST"]
                .iter()
                .position(|known| *known == name)?,
        )
    };
    call_argument(text, "gpr_idx")
        .and_then(|names| names.split(',').map(bit).sum())
        .ok_or_else(|| Fault::unsupported("operand", text))
}
