//! Seeded waves that keep the contract: who calls, in which groups, and with which amounts and widths.

use crate::values::pick;
use crate::{Amount, COUNTS, Call, Lane, Machine, Operator, Role, lanes_of, low_bits};
use fastrand::Rng;
use gpuintrin_targets::Vendor;

/// Which lanes call, and which masks they pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callers {
    /// Any lanes, in disjoint groups whose masks have stray bits that the vendor ignores.
    Groups,
    /// Any lanes, each with any mask at all.
    AnyMasks,
    /// Any lanes, with a mask of exactly those.
    OneGroup,
    /// Any lanes, with a mask of all ones.
    AllOnes,
    /// Whole tiles of this many lanes. The others exit.
    Tiles(u32),
    /// One half of a wave64 if the tiles of this many lanes allow that, and else all lanes or none.
    Half(u32),
    Everyone,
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

/// How many shapes the set of callers has. In shape 0, every lane calls.
pub const SHAPES: usize = 14;

impl Callers {
    /// Each lane's role and mask. Consecutive values of `shape` go through all the shapes.
    pub fn wave(
        self,
        rng: &mut Rng,
        machine: Machine,
        shape: usize,
        arrival: Arrival,
    ) -> Vec<Lane> {
        let launched = low_bits(arrival.launched);
        let present = launched & !arrival.exited & !arrival.elsewhere;
        let callers = present
            & match self {
                _ if shape % SHAPES < 3 => u64::MAX,
                Self::Everyone => u64::MAX,
                Self::Tiles(size) => staying_tiles(rng, arrival.launched, size),
                Self::Half(size) => {
                    low_bits(size.max(32)).unbounded_shl(size.max(32) * rng.u32(..2))
                }
                _ => some_lanes(rng, shape, machine.wave_size / 2, arrival.launched),
            };
        let some = rng.u64(..);
        let leaving = match self {
            // On NVIDIA, a lane that a mask names must call or have exited.
            Self::AllOnes if machine.vendor == Vendor::Nvidia => u64::MAX,
            Self::Tiles(_) => u64::MAX,
            Self::Half(_) => 0,
            _ if arrival.may_exit => pick(rng, &[0, 0, some, u64::MAX]),
            _ => 0,
        };
        let exited = arrival.exited | present & !callers & leaving;
        let ignored = match machine.vendor {
            Vendor::Amd | Vendor::Spirv => !callers,
            Vendor::Nvidia => exited | !launched,
        };
        let masks = match self {
            Self::AllOnes => [u64::MAX; 64],
            Self::AnyMasks if rng.bool() => [(); 64].map(|()| any_mask(rng)),
            Self::AnyMasks | Self::Groups => group_masks(rng, machine.wave_size, callers, ignored),
            _ => [callers; 64],
        };
        let lane = |id: usize| Lane {
            role: match (callers >> id & 1, exited >> id & 1) {
                (1, _) => Role::Calls,
                (_, 1) => Role::Exits,
                _ => Role::Skips,
            },
            mask: masks[id],
            ..Lane::default()
        };
        (0..arrival.launched as usize).map(lane).collect()
    }
}

fn some_lanes(rng: &mut Rng, shape: usize, half: u32, launched: u32) -> u64 {
    let (a, b) = (rng.u32(..launched), rng.u32(..launched));
    let (noise, more_noise) = (rng.u64(..), rng.u64(..));
    match shape % SHAPES {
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

fn staying_tiles(rng: &mut Rng, launched: u32, size: u32) -> u64 {
    let tiles = launched / size;
    let (pattern, one, noise) = (rng.u32(..8), rng.u32(..tiles), rng.u64(..));
    let stays = |&tile: &u32| match pattern {
        0 => tile == one,
        1 => tile != one,
        2 => tile >= one,
        3 => tile >= tiles / 2,
        4 => tile % 2 == one % 2,
        // Whole rows of 16 are missing, so nothing can be relayed through them.
        5 => noise >> (tile * size / 16) & 1 == 1,
        _ => noise >> tile & 1 == 1,
    };
    (0..tiles)
        .filter(stays)
        .map(|tile| low_bits(size) << (tile * size))
        .sum()
}

fn any_mask(rng: &mut Rng) -> u64 {
    let noise = rng.u64(..);
    let choices = [
        0,
        noise,
        noise << rng.u32(..64),
        1 << rng.u32(..64),
        u64::MAX,
    ];
    pick(rng, &choices)
}

fn group_masks(rng: &mut Rng, wave_size: u32, callers: u64, ignored: u64) -> [u64; 64] {
    let (labels, some) = (group_labels(rng, wave_size), rng.u64(..));
    // Lanes that are ignored belong to every group, or each to its own.
    let (in_all, in_one) = pick(rng, &[(0, 0), (0, u64::MAX), (some, 0), (u64::MAX, 0)]);
    let mut groups = [in_all & ignored; 64];
    for id in lanes_of(callers | in_one & ignored) {
        groups[labels[id]] |= 1 << id;
    }
    labels.map(|label| groups[label])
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

/// The greatest count or size that [`set_amounts`] gives.
pub fn greatest_amount(call: Call) -> u32 {
    match call.amount() {
        Some(Amount::Count) => COUNTS.into_iter().fold(0, u32::max),
        _ => call.team.size_limit(),
    }
}

/// Sets `n` in all `lanes` of a call, and a shuffle's `width`. Each block has at least `threads` threads.
pub fn set_amounts(rng: &mut Rng, call: Call, wave_size: u32, threads: u32, lanes: &mut [Lane]) {
    let n = match call.amount() {
        None => 0,
        Some(Amount::Count) => pick(rng, &COUNTS),
        Some(Amount::Size) if rng.bool() => rng.u32(1..=greatest_amount(call)),
        Some(Amount::Size) => pick(rng, &Operator::SIZES).min(greatest_amount(call)),
        Some(Amount::Thread) if rng.bool() => rng.u32(..threads),
        Some(Amount::Thread) => pick(rng, &[0, threads - 1]),
        Some(Amount::Distance) => {
            let waves = lanes
                .chunks_mut(threads as usize)
                .flat_map(|it| it.chunks_mut(wave_size as usize));
            return waves.for_each(|wave| set_routes(rng, wave_size, wave));
        }
    };
    lanes.iter_mut().for_each(|lane| lane.n = n);
}

/// The width is often the wave size, and sometimes beyond it.
fn set_routes(rng: &mut Rng, wave_size: u32, wave: &mut [Lane]) {
    let width = match rng.u32(..8) {
        0..=2 => wave_size,
        3 => pick(rng, &[64, 128, 1 << 31]),
        _ => 1 << rng.u32(..wave_size.ilog2()),
    };
    let (common, varies) = (distance(rng, width), rng.bool());
    for lane in wave {
        (lane.n, lane.width) = (if varies { distance(rng, width) } else { common }, width);
    }
}

/// A shuffle's index or distance: mostly within `width`, sometimes far outside.
fn distance(rng: &mut Rng, width: u32) -> u32 {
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
    use crate::lanes_with;

    fn waves(vendor: Vendor, wave_size: u32, callers: Callers) -> impl Iterator<Item = Vec<Lane>> {
        let (machine, mut rng) = (Machine { vendor, wave_size }, Rng::with_seed(1));
        let arrival = move |shape| Arrival::at_start(wave_size - shape as u32 % 3);
        (0..500).map(move |shape| callers.wave(&mut rng, machine, shape, arrival(shape)))
    }

    /// A case that broke this rule could hang a real GPU.
    #[test]
    fn on_nvidia_a_named_lane_passes_the_same_mask_or_has_exited() {
        for masks in [Callers::Groups, Callers::OneGroup, Callers::AllOnes] {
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
            waves(Vendor::Nvidia, 32, Callers::Groups)
                .filter(is_such)
                .count()
                > 10
        );
    }

    #[test]
    fn every_kind_of_mask_comes_up() {
        let mut seen = [false; 6];
        for wave in waves(Vendor::Amd, 64, Callers::Groups) {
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
