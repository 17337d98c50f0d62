//! Instructions that move values between lanes. DPP, being a modifier, belongs to the ALU.

use crate::Fault;
use crate::gpu::Gpu;
use crate::instruction::{Effect, step};
use crate::lane_pattern::{Fetch, Inactive, pattern, swizzle};
use crate::operand::{Field, Operand};
use crate::syntax::Syntax;
use crate::wave::{Wave, lanes_of};

/// Gives `None` for any other kind of instruction.
pub fn decode(syntax: &mut Syntax, gpu: Gpu) -> Result<Option<Effect>, Fault> {
    let mnemonic = syntax.mnemonic;
    let selected = |wave: &Wave, lane: Operand| wave.scalar(lane.place, false) as usize % wave.size;
    Ok(Some(match mnemonic {
        "v_readlane_b32" => {
            let [to, data, lane] = syntax.operands()?;
            step(move |wave| {
                let value = wave.lane(&data, selected(wave, lane));
                wave.set_scalar(to.place, false, value);
            })
        }
        "v_readfirstlane_b32" => {
            let [to, data] = syntax.operands()?;
            step(move |wave| {
                let value = wave.lane(&data, lanes_of(wave.exec()).next().unwrap_or(0));
                wave.set_scalar(to.place, false, value);
            })
        }
        "v_writelane_b32" => {
            let (to, [data, lane]) = (syntax.vector()?, syntax.operands()?);
            step(move |wave| {
                let lane = selected(wave, lane);
                wave.vectors[to][lane] = wave.scalar(data.place, false) as u32;
            })
        }
        "ds_swizzle_b32" => {
            let (to, data) = (syntax.vector()?, syntax.operand()?);
            let sources = syntax.parsed("offset", swizzle)?;
            let sources = sources.unwrap_or_else(|| pattern(|lane| Some(lane & 32)));
            step(move |wave| Fetch::or_zero(sources, Inactive::Missing).copy(wave, data, to))
        }
        "ds_permute_b32" | "ds_bpermute_b32" | "ds_bpermute_fi_b32" => permute(syntax, gpu)?,
        "v_permlane16_b32" | "v_permlane16_var_b32" => permlane16(syntax, gpu, 0)?,
        "v_permlanex16_b32" | "v_permlanex16_var_b32" => permlane16(syntax, gpu, 16)?,
        "v_permlane64_b32" => {
            let (to, data) = (syntax.vector()?, syntax.operand()?);
            let other_half = Fetch::or_zero(pattern(|lane| Some(lane ^ 32)), Inactive::Read);
            step(move |wave| {
                if wave.size == 64 {
                    other_half.copy(wave, data, to);
                }
            })
        }
        "v_permlane16_swap_b32" => swap(syntax, 16)?,
        "v_permlane32_swap_b32" => swap(syntax, 32)?,
        _ => return Ok(None),
    }))
}

/// Each lane addresses another: `ds_permute` writes to that lane, and `ds_bpermute` reads from it.
fn permute(syntax: &mut Syntax, gpu: Gpu) -> Result<Effect, Fault> {
    let (to, [address, data]) = (syntax.vector()?, syntax.operands()?);
    let offset = syntax.number("offset", 0)? as u64;
    let addressed = move |wave: &Wave, lane: usize| {
        let within = gpu.permute_reach().min(wave.size) - 1;
        lane & !within | ((wave.lane(&address, lane) + offset) / 4) as usize & within
    };
    let backward = |inactive| {
        step(move |wave| {
            let sources = pattern(|lane| Some(addressed(wave, lane)));
            Fetch::or_zero(sources, inactive).copy(wave, data, to);
        })
    };
    Ok(match syntax.mnemonic {
        "ds_bpermute_b32" => backward(Inactive::Missing),
        "ds_bpermute_fi_b32" => backward(Inactive::Read),
        _ => step(move |wave| {
            let mut values = [0; 64];
            for lane in lanes_of(wave.exec()) {
                values[addressed(wave, lane)] = wave.lane(&data, lane);
            }
            wave.scatter(to, Field::WHOLE, wave.exec(), &values, 0);
        }),
    })
}

/// `other_row` is 16 or 0. The selectors are the nibbles of two scalars, or one VGPR.
fn permlane16(syntax: &mut Syntax, gpu: Gpu, other_row: usize) -> Result<Effect, Fault> {
    let bits = syntax.bits("op_sel")?;
    let [fetch_inactive, bound_control] = [0, 1].map(|bit| bits.get(bit) == Some(&true));
    let inactive = Inactive::on(gpu, fetch_inactive, bound_control);
    let (to, [data, low]) = (syntax.vector()?, syntax.operands()?);
    let has_nibbles = !syntax.mnemonic.contains("_var_");
    let high = has_nibbles.then(|| syntax.place()).transpose()?;
    Ok(step(move |wave| {
        let nibbles = high.map(|it| wave.scalar(low.place, false) | wave.scalar(it, false) << 32);
        let sources = pattern(|lane| {
            let selector =
                nibbles.map_or_else(|| wave.lane(&low, lane), |it| it >> (lane % 16 * 4));
            Some((lane & !15 ^ other_row) | selector as usize & 15)
        });
        let mut fetch = Fetch::or_zero(sources, inactive);
        fetch.bound_control = bound_control;
        fetch.copy(wave, data, to);
    }))
}

/// Lanes that are `distance` apart trade places.
///
/// No hardware run confirms what a swap does under a partial EXEC. This follows the usual rule that only active lanes
/// are written, and reads sources whether they are active or not.
fn swap(syntax: &mut Syntax, distance: usize) -> Result<Effect, Fault> {
    // These only matter under a partial EXEC.
    syntax.flag("fi");
    syntax.flag("bound_ctrl");
    let (upper, lower) = (syntax.vector()?, syntax.vector()?);
    Ok(step(move |wave| {
        let (old_upper, old_lower) = (wave.vectors[upper], wave.vectors[lower]);
        for lane in lanes_of(wave.exec()) {
            match lane & distance {
                0 => wave.vectors[lower][lane] = old_upper[lane + distance],
                _ => wave.vectors[upper][lane] = old_lower[lane - distance],
            }
        }
    }))
}
