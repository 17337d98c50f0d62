//! The calls whose results are swept.

use crate::api::{BlockFunction, Function, Route, Type};
use crate::model::{self, Expected, Lane, Machine, Role, lanes_with};
use crate::suite::lane_maps::one_instruction_does;
use crate::suite::{block, probe, tiles};
use crate::tile::{self, TileFunction};
use crate::values;
use fastrand::Rng;
use gpuintrin_harness::Target;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Producer {
    Wave(Function),
    /// A shuffle with a constant distance and width.
    Move(Route, u32, u32, Type),
    /// A shuffle from the lane whose id differs by these bits, which the caller works out. Clang 23
    /// sees through that, and picks an instruction of its own.
    Partner(u32, Type),
    Block(BlockFunction),
    /// At a constant width. A sort by key gives its payload, which is the lane's `n`.
    Tile(TileFunction, u32),
    LaneMask,
    WaveId,
}

impl Producer {
    pub fn of_waves(target: Target) -> Vec<Self> {
        let mut all: Vec<_> = Function::all().into_iter().map(Self::Wave).collect();
        all.push(Self::WaveId);
        // An NVIDIA GPU is free to split the lanes, so no mask is the right one.
        all.extend(target.is_amd().then_some(Self::LaneMask));
        all
    }

    pub fn of_blocks() -> Vec<Self> {
        BlockFunction::all().into_iter().map(Self::Block).collect()
    }

    /// A shuffle for each way that `target` has to move lanes, in each type.
    pub fn moves(target: Target) -> Vec<Self> {
        use Route::*;
        let single_instructions = [
            (Idx, 1, 4),         // quad_perm
            (Down, 3, 16),       // row_shl
            (Up, 3, 16),         // row_shr
            (RotateUp, 5, 16),   // row_ror
            (Xor, 15, 64),       // row_mirror
            (Xor, 7, 64),        // row_half_mirror
            (Xor, 5, 64),        // row_xmask
            (Idx, 5, 16),        // row_share, row_newbcast
            (Down, 1, 64),       // wave_shl
            (Up, 1, 64),         // wave_shr
            (RotateDown, 1, 64), // wave_rol
            (RotateUp, 1, 64),   // wave_ror
            (RotateUp, 3, 8),    // permlane16
            (Xor, 16, 64),       // permlanex16
            (Xor, 32, 64),       // permlane64, permlane32_swap
        ];
        let exists = |&(route, n, width): &(Route, u32, u32)| {
            n < target.wave_size && one_instruction_does(target, route, n, width)
        };
        let (readlane, bpermute) = ((Idx, 5, 64), (RotateUp, 5, 64));
        let shuffles = single_instructions.into_iter().filter(exists);
        shuffles
            .chain([readlane, bpermute])
            .flat_map(|(route, n, width)| Type::COMMON.map(|ty| Self::Move(route, n, width, ty)))
            .chain([Type::U32, Type::F32].map(|ty| Self::Partner(1, ty)))
            .chain([Self::Partner(17, Type::U64)])
            .collect()
    }

    /// The type that consumers take the result in. They do their own signed arithmetic.
    pub fn result_type(self) -> Type {
        use Function::{Ballot, FirstLaneId, MatchAll, MatchAny};
        let ty = match self {
            Self::Wave(Ballot | FirstLaneId | MatchAny(_) | MatchAll(_)) | Self::LaneMask => {
                Some(Type::U64)
            }
            Self::Wave(function) => function.result_type(),
            Self::Tile(TileFunction::SortByKey(_), _) => None,
            Self::Tile(function, _) => function.result_type(),
            _ => self.value_type(),
        };
        match ty {
            None | Some(Type::I32) => Type::U32,
            Some(Type::I64) => Type::U64,
            Some(ty) => ty,
        }
    }

    fn value_type(self) -> Option<Type> {
        match self {
            Self::Wave(function) => function.value_type(),
            Self::Move(.., ty) | Self::Partner(_, ty) => Some(ty),
            Self::Block(function) => function.value_type(),
            Self::Tile(function, _) => function.value_type(),
            Self::LaneMask | Self::WaveId => None,
        }
    }

    /// What `count` lanes bring.
    pub fn values(self, rng: &mut Rng, count: usize) -> Vec<u64> {
        match (self, self.value_type()) {
            (_, Some(ty)) if ty.is_float() => (0..count).map(|_| number(rng, ty)).collect(),
            (Self::Wave(function), _) => values::for_wave(rng, function, count),
            (Self::Block(function), _) => values::for_block(rng, function, count),
            (Self::Tile(function, width), _) => {
                tile::cases::values(rng, function, count, width as usize)
            }
            _ => (0..count)
                .map(|_| number(rng, self.result_type()))
                .collect(),
        }
    }

    /// A C expression for the bits of the result.
    pub fn call(self, mask: &str, value: &str) -> String {
        match self {
            Self::Wave(function) => {
                probe::call(&function.export(), mask, value, "lane.n", "lane.width")
            }
            Self::Move(route, n, width, ty) => {
                let export = Function::Shuffle(route, ty).export();
                probe::call(&export, mask, value, &n.to_string(), &width.to_string())
            }
            Self::Partner(flip, ty) => {
                let export = Function::Shuffle(Route::Idx, ty).export();
                probe::call(
                    &export,
                    mask,
                    value,
                    &format!("__gpu_lane_id() ^ {flip}"),
                    "64",
                )
            }
            Self::Block(function) => block::call(function, value),
            Self::Tile(function, width) => {
                let call = tiles::call(function, value, &width.to_string());
                match function {
                    TileFunction::SortByKey(_) => {
                        format!("({{ u32 payload = lane.n; (void){call}; payload; }})")
                    }
                    _ => call,
                }
            }
            Self::LaneMask => "__gpu_lane_mask()".into(),
            Self::WaveId => "__gpu_wave_id()".into(),
        }
    }

    /// What each thread of a block gets.
    pub fn results(self, machine: Machine, block: &[Lane]) -> Vec<Expected> {
        let waves = block.chunks(machine.wave_size as usize);
        let in_every_lane = |wave: &[Lane], bits| vec![Expected::Bits(bits); wave.len()];
        match self {
            Self::Wave(function) => waves
                .flat_map(|wave| model::wave_results(function, machine, wave))
                .collect(),
            Self::Move(route, n, width, ty) => {
                let lanes = block.iter().map(|&lane| Lane { n, width, ..lane });
                Self::Wave(Function::Shuffle(route, ty)).results(machine, &Vec::from_iter(lanes))
            }
            // An index wraps around a narrow wave.
            Self::Partner(flip, ty) => {
                Self::Move(Route::Xor, flip % machine.wave_size, 64, ty).results(machine, block)
            }
            Self::Block(function) => {
                let values = block.iter().map(|lane| lane.value);
                model::block_results(function, &Vec::from_iter(values))
            }
            Self::Tile(function, width) => block
                .chunks(width.min(machine.wave_size) as usize)
                .flat_map(|lanes| tile_results(function, lanes))
                .collect(),
            Self::LaneMask => waves
                .flat_map(|wave| in_every_lane(wave, lanes_with(wave, Role::Calls)))
                .collect(),
            Self::WaveId => waves
                .zip(0..)
                .flat_map(|(wave, id)| in_every_lane(wave, id))
                .collect(),
        }
    }
}

fn tile_results(function: TileFunction, lanes: &[Lane]) -> Vec<Expected> {
    let values = Vec::from_iter(lanes.iter().map(|lane| lane.value));
    let TileFunction::SortByKey(ty) = function else {
        return tile::model::results(function, &values);
    };
    let payloads = Vec::from_iter(lanes.iter().map(|lane| lane.n.into()));
    let sorted = tile::model::sorted_payloads(ty, &values, &payloads);
    sorted.into_iter().map(Expected::Bits).collect()
}

/// Any integer, or a float that is not zero, and of which a block's worth adds up exactly in any
/// order and fits an `i32`. So every result has one right value to go on with.
pub fn number(rng: &mut Rng, ty: Type) -> u64 {
    if ty.is_float() {
        let steps = 1_i64 << (ty.precision() - 8);
        ty.encode((rng.i64(-steps..steps) | 1) as f64 / steps as f64 * 1024.0)
    } else {
        rng.u64(..) & ty.all_ones()
    }
}
