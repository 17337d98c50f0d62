//! Instructions that move values between lanes. DPP, being a modifier, belongs to the ALU.

use crate::Fault;
use crate::gpu::Gpu;
use crate::lane_pattern::{Fetch, Inactive, pattern, swizzle};
use crate::operand::{Field, Operand};
use crate::syntax::Syntax;
use crate::wave::{Wave, lanes_of};

pub struct CrossLane {
    kind: Kind,
    /// The destination, then the sources.
    operands: [Operand; 4],
}

enum Kind {
    ReadLane,
    ReadFirstLane,
    WriteLane,
    Swizzle(Box<Fetch>),
    Permute {
        offset: u64,
        reach: usize,
    },
    BackwardPermute {
        offset: u64,
        reach: usize,
        inactive: Inactive,
    },
    /// `other_row` is 16 or 0. Selectors are nibbles of two scalars, or one VGPR.
    Permlane16 {
        other_row: usize,
        variable: bool,
        inactive: Inactive,
        bound_control: bool,
    },
    Permlane64,
    /// Lanes this far apart trade places.
    Swap(usize),
}

impl CrossLane {
    pub fn decode(syntax: &mut Syntax, gpu: Gpu) -> Result<Option<Self>, Fault> {
        let mnemonic = syntax.mnemonic;
        let reach = gpu.permute_reach();
        let (kind, count) = match mnemonic {
            "v_readlane_b32" => (Kind::ReadLane, 3),
            "v_readfirstlane_b32" => (Kind::ReadFirstLane, 2),
            "v_writelane_b32" => (Kind::WriteLane, 3),
            "ds_swizzle_b32" => {
                let sources = syntax.parsed("offset", swizzle)?;
                let sources = sources.unwrap_or_else(|| pattern(|lane| Some(lane & 32)));
                (Kind::Swizzle(Box::new(Fetch::or_zero(sources))), 2)
            }
            "ds_permute_b32" => (
                Kind::Permute {
                    offset: syntax.number("offset", 0)? as u64,
                    reach,
                },
                3,
            ),
            "ds_bpermute_b32" | "ds_bpermute_fi_b32" => {
                let offset = syntax.number("offset", 0)? as u64;
                let inactive = match mnemonic.contains("_fi_") {
                    true => Inactive::Read,
                    false => Inactive::Missing,
                };
                (
                    Kind::BackwardPermute {
                        offset,
                        reach,
                        inactive,
                    },
                    3,
                )
            }
            "v_permlane16_b32"
            | "v_permlanex16_b32"
            | "v_permlane16_var_b32"
            | "v_permlanex16_var_b32" => {
                let bits = syntax.bits("op_sel")?;
                let [fetch_inactive, bound_control] =
                    [0, 1].map(|bit| bits.get(bit) == Some(&true));
                let variable = mnemonic.contains("_var_");
                let kind = Kind::Permlane16 {
                    other_row: if mnemonic.contains("x16") { 16 } else { 0 },
                    variable,
                    inactive: Inactive::on(gpu, fetch_inactive, bound_control),
                    bound_control,
                };
                (kind, if variable { 3 } else { 4 })
            }
            "v_permlane64_b32" => (Kind::Permlane64, 2),
            "v_permlane16_swap_b32" => (Kind::Swap(16), 2),
            "v_permlane32_swap_b32" => (Kind::Swap(32), 2),
            _ => return Ok(None),
        };
        if let Kind::Swap(_) = kind {
            // These only matter under a partial EXEC; see `swap`.
            syntax.flag("fi");
            syntax.flag("bound_ctrl");
        }
        let mut operands = [Operand::NULL; 4];
        for operand in &mut operands[..count] {
            *operand = syntax.operand()?;
        }
        Ok(Some(Self { kind, operands }))
    }

    pub fn execute(&self, wave: &mut Wave) -> Result<(), Fault> {
        let [destination, first, second, third] = &self.operands;
        let (exec, size) = (wave.exec(), wave.size);
        let scalar = |operand: &Operand| wave.scalar(operand.place, false);
        let addressed = |lane: usize, offset: u64, reach: usize| {
            let within = reach.min(size) - 1;
            lane & !within | ((wave.lane(first, lane) + offset) / 4) as usize & within
        };
        let mut values = [0; 64];
        let mut fetch = |fetch: &Fetch, data: &Operand| {
            wave.gather(data.place, false, &mut values);
            fetch.apply(exec, &mut values)
        };
        let written = match self.kind {
            Kind::ReadLane | Kind::ReadFirstLane => {
                let lane = match self.kind {
                    Kind::ReadLane => scalar(second) as usize % size,
                    _ => lanes_of(exec).next().unwrap_or(0),
                };
                wave.set_scalar(destination.place, false, wave.lane(first, lane));
                return Ok(());
            }
            Kind::WriteLane => {
                let lane = scalar(second) as usize % size;
                values[lane] = scalar(first);
                1 << lane
            }
            Kind::Swizzle(ref swizzle) => fetch(swizzle, first),
            Kind::Permute { offset, reach } => {
                for lane in lanes_of(exec) {
                    values[addressed(lane, offset, reach)] = wave.lane(second, lane);
                }
                exec
            }
            Kind::BackwardPermute {
                offset,
                reach,
                inactive,
            } => {
                let sources = pattern(|lane| Some(addressed(lane, offset, reach)));
                fetch(
                    &Fetch {
                        inactive,
                        ..Fetch::or_zero(sources)
                    },
                    second,
                )
            }
            Kind::Permlane16 {
                other_row,
                variable,
                inactive,
                bound_control,
            } => {
                let nibbles = scalar(second) | scalar(third) << 32;
                let sources = pattern(|lane| {
                    let selector = if variable {
                        wave.lane(second, lane)
                    } else {
                        nibbles >> (lane % 16 * 4)
                    };
                    Some((lane & !15 ^ other_row) | selector as usize & 15)
                });
                fetch(
                    &Fetch {
                        sources,
                        enabled: u64::MAX,
                        bound_control,
                        inactive,
                    },
                    first,
                )
            }
            Kind::Permlane64 if size == 32 => 0,
            Kind::Permlane64 => {
                let sources = pattern(|lane| Some(lane ^ 32));
                fetch(
                    &Fetch {
                        inactive: Inactive::Read,
                        ..Fetch::or_zero(sources)
                    },
                    first,
                )
            }
            Kind::Swap(distance) => {
                swap(wave, destination.vector()?, first.vector()?, distance);
                return Ok(());
            }
        };
        wave.scatter(destination.vector()?, Field::WHOLE, written, &values, 0);
        Ok(())
    }
}

/// No hardware run confirms what a swap does under a partial EXEC. This follows the usual rule that only active lanes
/// are written, and reads sources whether they are active or not.
fn swap(wave: &mut Wave, upper: usize, lower: usize, distance: usize) {
    let exec = wave.exec();
    let (old_upper, old_lower) = (wave.vectors[upper], wave.vectors[lower]);
    for lane in lanes_of(exec) {
        if lane & distance == 0 {
            wave.vectors[lower][lane] = old_upper[lane + distance];
        } else {
            wave.vectors[upper][lane] = old_lower[lane - distance];
        }
    }
}
