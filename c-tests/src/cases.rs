//! Seeded waves that keep the contract: who calls, in which groups, with which arguments.

use crate::api::{Function, lanes_of, low_bits};
use crate::model::{Lane, Machine, Role, Vendor};
use crate::values::{self, pick};
use fastrand::Rng;

/// The masks that the callers can pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Masks {
    /// Any that the vendor allows: disjoint groups, and stray bits that are to be ignored.
    Any,
    /// Exactly the lanes that call.
    Callers,
    AllOnes,
}

/// The lanes of a wave as it reaches a call site.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// Fewer than the wave size in a short last wave.
    pub launched: u32,
    /// Lanes that have left the kernel.
    pub exited: u64,
    /// Lanes that are in another branch, and so cannot call.
    pub elsewhere: u64,
    /// Whether more lanes may leave the kernel just before the call.
    pub may_exit: bool,
}

impl Arrival {
    /// At the top of a kernel.
    pub fn at_start(launched: u32) -> Self {
        Self {
            launched,
            exited: 0,
            elsewhere: 0,
            may_exit: true,
        }
    }
}

/// Draws waves for one function on one machine.
#[derive(Clone, Copy, Debug)]
pub struct Cases {
    pub machine: Machine,
    pub function: Function,
    pub masks: Masks,
}

impl Cases {
    /// Consecutive values of `index` go through every shape of the set of callers.
    pub fn wave(&self, rng: &mut Rng, index: usize, arrival: Arrival) -> Vec<Lane> {
        let launched = low_bits(arrival.launched);
        let present = launched & !arrival.exited & !arrival.elsewhere;
        let callers = self.callers(rng, index, arrival.launched) & present;
        let leaving = if self.machine.vendor == Vendor::Nvidia && self.masks == Masks::AllOnes {
            // A lane that is named must call or be gone.
            u64::MAX
        } else if arrival.may_exit {
            let some = rng.u64(..);
            pick(rng, &[0, 0, some, u64::MAX])
        } else {
            0
        };
        let exited = arrival.exited | present & !callers & leaving;
        let ignored = match self.machine.vendor {
            Vendor::Amd | Vendor::Spirv => !callers,
            Vendor::Nvidia => exited | !launched,
        };

        let masks = self.lane_masks(rng, callers, ignored);
        let values = values::for_wave(rng, self.function, arrival.launched as usize);
        let width = self.width(rng);
        let (common_n, n_varies) = (distance(rng, width), rng.bool());
        let lane = |(id, value): (usize, u64)| Lane {
            role: match (callers >> id & 1, exited >> id & 1) {
                (1, _) => Role::Calls,
                (_, 1) => Role::Exits,
                _ => Role::Skips,
            },
            mask: masks[id],
            value,
            n: if n_varies {
                distance(rng, width)
            } else {
                common_n
            },
            width,
        };
        values.into_iter().enumerate().map(lane).collect()
    }

    /// A shuffle's width: often the wave, sometimes beyond it.
    pub fn width(&self, rng: &mut Rng) -> u32 {
        match rng.u32(..8) {
            0..=2 => self.machine.wave_size,
            3 => pick(rng, &[64, 128, 1 << 31]),
            _ => 1 << rng.u32(..self.machine.wave_size.ilog2()),
        }
    }

    fn callers(&self, rng: &mut Rng, index: usize, launched: u32) -> u64 {
        let half = self.machine.wave_size / 2;
        let (a, b) = (rng.u32(..launched), rng.u32(..launched));
        let (noise, more_noise) = (rng.u64(..), rng.u64(..));
        match index % 14 {
            0..=2 => u64::MAX,
            3 => low_bits(a + 1),
            4 => noise,
            5 => 1 << a,
            6 => !low_bits(half),
            7 => noise | more_noise,
            8 => !(1 << a),
            9 => noise & more_noise & rng.u64(..) | 1 << a,
            10 => 1 << (a % half) | 1 << (half + b % half),
            11 => low_bits(a.max(b) + 1) & !low_bits(a.min(b)),
            12 => pick(
                rng,
                &[
                    0x5555_5555_5555_5555,
                    0xAAAA_AAAA_AAAA_AAAA,
                    0x8001_8001_8001_8001,
                ],
            ),
            // Whole rows of 16 are missing, so nothing can be relayed through them.
            _ => {
                lanes_of(rng.u64(1..16)).fold(0, |rows, row| rows | 0xFFFF << (16 * row))
                    & (noise | more_noise)
            }
        }
    }

    fn lane_masks(&self, rng: &mut Rng, callers: u64, ignored: u64) -> [u64; 64] {
        match self.masks {
            Masks::AllOnes => [u64::MAX; 64],
            Masks::Callers => [callers; 64],
            // Functions of the mask alone take any mask from any lane.
            Masks::Any if self.function.value_type().is_none() && rng.bool() => {
                [(); 64].map(|()| {
                    let noise = rng.u64(..);
                    let choices = [
                        0,
                        noise,
                        noise << rng.u32(..64),
                        1 << rng.u32(..64),
                        u64::MAX,
                    ];
                    pick(rng, &choices)
                })
            }
            Masks::Any => {
                let labels = group_labels(rng, self.machine.wave_size);
                let some = rng.u64(..);
                // Lanes that are ignored belong to every group, or each to its own.
                let (in_all, in_one) =
                    pick(rng, &[(0, 0), (0, u64::MAX), (some, 0), (u64::MAX, 0)]);
                let mut groups = [in_all & ignored; 64];
                for id in lanes_of(callers | in_one & ignored) {
                    groups[labels[id]] |= 1 << id;
                }
                labels.map(|label| groups[label])
            }
        }
    }
}

/// Lanes with the same label form a group.
fn group_labels(rng: &mut Rng, wave_size: u32) -> [usize; 64] {
    let kind = rng.u32(..12);
    let segment = 1 << rng.u32(1..wave_size.ilog2());
    let (few, cuts) = (rng.usize(2..6), rng.u64(..) & rng.u64(..) & rng.u64(..));
    let loner = rng.usize(..wave_size as usize);
    std::array::from_fn(|id| match kind {
        0 => id / segment,
        1 => (cuts & low_bits(id as u32)).count_ones() as usize,
        2 => id % few,
        3 => id % segment,
        4 => rng.usize(..few),
        5 => rng.usize(..64),
        6 => usize::from(id == loner),
        _ => 0,
    })
}

/// A shuffle's index or distance: mostly within `width`, sometimes far outside.
pub fn distance(rng: &mut Rng, width: u32) -> u32 {
    let width = width.min(64);
    match rng.u32(..8) {
        0 => pick(
            rng,
            &[width, width + 1, 32, 33, 64, 65, 1 << 30, 1 << 31, u32::MAX],
        ),
        1 => rng.u32(..),
        2 => 1,
        _ => rng.u32(..width),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::lanes_with;

    fn waves(vendor: Vendor, wave_size: u32, masks: Masks) -> impl Iterator<Item = Vec<Lane>> {
        let cases = Cases {
            machine: Machine { vendor, wave_size },
            function: Function::Ballot,
            masks,
        };
        let mut rng = Rng::with_seed(1);
        (0..500).map(move |index| {
            cases.wave(
                &mut rng,
                index,
                Arrival::at_start(wave_size - index as u32 % 3),
            )
        })
    }

    /// A case that broke this rule could hang a real GPU.
    #[test]
    fn on_nvidia_a_named_lane_passes_the_same_mask_or_has_exited() {
        for masks in [Masks::Any, Masks::Callers, Masks::AllOnes] {
            for wave in waves(Vendor::Nvidia, 32, masks) {
                for id in lanes_of(lanes_with(&wave, Role::Calls)) {
                    let mask = wave[id].mask;
                    assert_eq!(mask >> id & 1, 1, "the caller is not in its mask");
                    for named in lanes_of(mask).filter_map(|id| wave.get(id)) {
                        assert!(
                            named.role == Role::Exits
                                || named.role == Role::Calls && named.mask == mask
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn on_nvidia_disjoint_groups_have_members_that_exited() {
        let is_such = |wave: &Vec<Lane>| {
            let (callers, exited) = (lanes_with(wave, Role::Calls), lanes_with(wave, Role::Exits));
            let masks = || lanes_of(callers).map(|id| wave[id].mask);
            masks().any(|a| a & exited != 0 && masks().any(|b| a & b == 0))
        };
        assert!(
            waves(Vendor::Nvidia, 32, Masks::Any)
                .filter(is_such)
                .count()
                > 10
        );
    }

    #[test]
    fn every_kind_of_mask_comes_up() {
        let mut seen = [false; 6];
        for wave in waves(Vendor::Amd, 64, Masks::Any) {
            let callers = lanes_with(&wave, Role::Calls);
            for mask in lanes_of(callers).map(|id| wave[id].mask) {
                let kinds = [
                    callers & mask == u64::MAX,
                    mask == u64::MAX << 32,
                    mask == u64::MAX && callers.count_ones() < 32,
                    mask == callers && callers.count_ones() == 1,
                    mask == 0xFFFF_0000 && callers != mask,
                    mask == 0x5555_5555_5555_5555 && callers != mask,
                ];
                seen.iter_mut()
                    .zip(kinds)
                    .for_each(|(seen, kind)| *seen |= kind);
            }
        }
        assert_eq!(seen, [true; 6]);
    }
}
