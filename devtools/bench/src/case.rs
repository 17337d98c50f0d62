//! One call that is measured, how each side spells it, and its inputs.

use fastrand::Rng;
use gpuintrin_model::Function::*;
use gpuintrin_model::values::{self, Floats};
use gpuintrin_model::{
    self as model, Call, Expected, Lane, Machine, Operator, Parameter, Role, Route, Span, Team,
    Type,
};
use gpuintrin_model::{lanes_of, low_bits};
use std::fmt;

/// What outputs hold before a kernel runs, so that one that is not written shows.
pub const POISON: u32 = 0xDEAD_BEEF;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mask {
    /// All ones, as a constant.
    Full,
    /// `__gpu_lane_mask()`.
    Direct,
    /// The same in a wave that is five lanes short.
    Short,
    /// All lanes. This and the next two are kernel arguments.
    Runtime,
    Prefix,
    Odd,
    /// Each lane loads its own: two halves, three interleaved groups, or pairs.
    Groups,
    /// Four groups, whose masks the kernel works out from that of the first.
    Eights,
    Interleaved,
}

impl Mask {
    /// The mask of lane `id` in each of several trials.
    fn of_lane(self, id: u32, lanes: u32, trial: usize) -> u64 {
        let group = |of: &dyn Fn(u32) -> u32| {
            (0..lanes)
                .filter(|&it| of(it) == of(id))
                .map(|it| 1 << it)
                .sum()
        };
        match (self, trial % 3) {
            (Self::Prefix, _) => low_bits(20),
            (Self::Odd, _) => 0xAAAA_AAAA,
            (Self::Eights, _) => group(&|id| id / 8),
            (Self::Interleaved, _) => group(&|id| id % 4),
            (Self::Groups, 0) => group(&|id| 2 * id / lanes),
            (Self::Groups, 1) => group(&|id| id % 3),
            (Self::Groups, _) => group(&|id| id % (lanes / 2)),
            _ => low_bits(lanes),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Wave(Mask),
    Tile(u32),
    /// The peers always know the block's size, and this library only if it is assumed.
    Block {
        threads: u32,
        is_assumed: bool,
    },
}

/// It prints as `lane_add_u32/full`, `tile_add_f32/8/lone` or `block_scan_add_u32/256/assumed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    pub call: Call,
    pub scope: Scope,
    /// The values of a batch, and else 1.
    pub count: u32,
    /// Whether each of a batch's values has a call of its own.
    pub is_separate: bool,
    /// Whether the call is in a function that is not inlined.
    pub is_lone: bool,
}

impl Case {
    pub fn new(call: Call, scope: Scope) -> Self {
        Self {
            call,
            scope,
            count: 1,
            is_separate: false,
            is_lone: false,
        }
    }

    /// Every reduction and scan of a tile at each of `widths`, and the user-defined operators there and in a block.
    pub fn of_tiles(widths: &[u32]) -> Vec<Self> {
        let folds = Call::basic(Team::Tile)
            .into_iter()
            .filter(|call| call.is_fold());
        let mut all = Vec::from_iter(folds.flat_map(|call| {
            widths
                .iter()
                .map(move |&it| Self::new(call, Scope::Tile(it)))
        }));
        let block = (
            Team::Block,
            Scope::Block {
                threads: 256,
                is_assumed: true,
            },
        );
        for (team, scope) in widths
            .iter()
            .map(|&it| (Team::Tile, Scope::Tile(it)))
            .chain([block])
        {
            for span in [Span::Whole, Span::Prefix] {
                all.extend(
                    [Operator::Affine, Operator::Welford]
                        .map(|it| Self::new(team.call(With(span, it)), scope)),
                );
            }
        }
        all
    }

    /// Sums and summing scans of 32 bits.
    pub fn of_blocks(is_assumed: bool) -> Vec<Self> {
        let calls = [
            "reduce_add_u32",
            "reduce_add_f32",
            "scan_add_u32",
            "scan_add_f32",
        ];
        let sizes = |call| {
            [128, 256, 1024].map(|threads| {
                Self::new(
                    call,
                    Scope::Block {
                        threads,
                        is_assumed,
                    },
                )
            })
        };
        calls
            .map(|name| sizes(Call::named(&format!("block_{name}"))))
            .concat()
    }

    /// The heading of its table.
    pub fn kind(self) -> String {
        let kind = match (self.scope, self.call.function) {
            (Scope::Wave(Mask::Full), _) => "A constant full mask",
            (Scope::Wave(Mask::Direct), _) => "The running lanes",
            (Scope::Wave(Mask::Short), _) => "The running lanes of a short wave",
            (Scope::Wave(Mask::Runtime), _) => "A full mask, known at run time",
            (Scope::Wave(Mask::Prefix), _) => "The first 20 lanes",
            (Scope::Wave(Mask::Odd), _) => "The odd lanes",
            (Scope::Wave(_), _) => "Groups",
            (_, With(..)) => "User-defined operators",
            (_, Batch(..)) => "Batches",
            (Scope::Tile(_), Fold(Span::Whole, ..)) => "Tile reductions",
            (Scope::Tile(_), Fold(..)) => "Tile scans",
            (Scope::Tile(_), _) => "Argmax and sort",
            (
                Scope::Block {
                    is_assumed: false, ..
                },
                _,
            ) => "Blocks",
            (Scope::Block { .. }, _) => "Blocks of an assumed size",
        };
        format!("{kind}{}", if self.is_lone { ", lone" } else { "" })
    }

    pub fn kernel(self) -> String {
        self.to_string().replace('/', "_")
    }

    /// The threads that call together.
    pub fn size(self, wave_size: u32) -> u32 {
        match self.scope {
            Scope::Wave(_) => wave_size,
            Scope::Tile(size) | Scope::Block { threads: size, .. } => size,
        }
    }

    /// The type of `types.h` that each thread brings.
    pub fn c_type(self) -> String {
        match self.call.function {
            With(_, operator) => format!("{operator:?}").to_lowercase(),
            Batch(_, ty) => format!("{ty}x{}", self.count),
            _ => self.fields()[0].to_string(),
        }
    }

    /// That type's fields, which are all alike.
    pub fn fields(self) -> Vec<Type> {
        self.call.record(self.count - 1)
    }

    /// The statement with which our kernel assumes its block size, if it does.
    pub fn assumption(self) -> Option<String> {
        match self.scope {
            Scope::Block {
                threads,
                is_assumed: true,
            } => Some(format!("__gpu_assume_block_size({threads}, 1, 1)")),
            _ => None,
        }
    }

    /// An expression in `x` on `<gpuintrin.h>`. `call` is this case's, perhaps under another name.
    pub fn in_c(self, call: Call) -> String {
        let ty = self.c_type();
        let text = |call: Call, value: &str| {
            call.in_c(|parameter| match (parameter, self.scope, call.function) {
                (Parameter::Mask, Scope::Wave(Mask::Full), _) => "~0ull".into(),
                (Parameter::Mask, Scope::Wave(Mask::Direct | Mask::Short), _) => {
                    "__gpu_lane_mask()".into()
                }
                (Parameter::Mask, Scope::Wave(Mask::Groups), _) => "masks[t]".into(),
                (Parameter::Mask, ..) => "mask".into(),
                (Parameter::Width, Scope::Tile(width), _) => width.to_string(),
                (Parameter::Width, ..) => "__gpu_num_lanes()".into(),
                (Parameter::N, _, Shuffle(Route::Idx, _)) => "lanes[t]".into(),
                (Parameter::N, _, With(..)) => "sizeof y".into(),
                (Parameter::N, ..) => self.count.to_string(),
                (Parameter::Values(_), ..) => "y.at".into(),
                (Parameter::Bytes, ..) => "&y".into(),
                (Parameter::Combine, ..) => format!("op_{ty}"),
                (Parameter::Value(_) | Parameter::Predicate, ..) => value.into(),
                (Parameter::Payload | Parameter::Total(_) | Parameter::Context, ..) => "0".into(),
            })
        };
        let call = match call.function {
            Batch(op, ty) if self.is_separate => {
                self.each_field(|x| text(call.team.call(Fold(Span::Whole, op, ty)), x))
            }
            Batch(..) | With(..) => format!("({{ {ty} y = x; {}; y; }})", text(call, "")),
            ArgMax(_) => format!("__builtin_bit_cast({ty}, {})", text(call, "x")),
            _ => text(call, "x"),
        };
        Vec::from_iter(self.assumption().into_iter().chain([call])).join(", ")
    }

    /// The same for a peer in C++, unless it is a function that they lack. All have the same templates, and
    /// `more` are a peer's own template arguments.
    pub fn in_cpp(self, wave_size: u32, more: &str) -> Option<String> {
        let (size, ty) = (self.size(wave_size), self.c_type());
        let team = if self.call.team == Team::Block {
            "block"
        } else {
            "tile"
        };
        let fold = |span, op: &dyn fmt::Display| {
            let kind = if span == Span::Whole {
                "reduce"
            } else {
                "scan"
            };
            format!("{team}_{kind}<op_{op}, {size}{more}>(x)")
        };
        Some(match self.call.function {
            Fold(Span::Exclusive, ..) => format!("tile_exclusive_sum<{size}>(x)"),
            Fold(span @ (Span::Whole | Span::Prefix), op, _) => fold(span, &op),
            With(span, _) => fold(span, &ty),
            Batch(op, _) if self.is_separate => {
                self.each_field(|x| format!("tile_reduce<op_{op}, {size}>({x})"))
            }
            Batch(..) => format!("tile_batch<{}>(x)", self.count),
            ArgMax(_) => format!("__builtin_bit_cast({ty}, tile_argmax<{size}>(x))"),
            Sort(_) => format!("tile_sort<{size}>(x)"),
            _ => return None,
        })
    }

    fn each_field(self, call: impl Fn(&str) -> String) -> String {
        let calls = Vec::from_iter((0..self.count).map(|index| call(&format!("x.at[{index}]"))));
        format!(
            "({{ {} y = {{{{{}}}}}; y; }})",
            self.c_type(),
            calls.join(", ")
        )
    }

    /// One block or wave. Trials differ in their groups, and in how many different values a match meets.
    pub fn inputs(self, rng: &mut Rng, wave_size: u32, trial: usize) -> Vec<Lane> {
        let (mask, threads) = match self.scope {
            Scope::Wave(Mask::Short) => (Mask::Short, wave_size - 5),
            Scope::Wave(mask) => (mask, wave_size),
            _ => (Mask::Full, self.size(wave_size).max(wave_size)),
        };
        let lane = |thread: u32| {
            let mask = mask.of_lane(thread % wave_size, threads.min(wave_size), trial);
            let n = match self.call.function {
                Shuffle(Route::Idx, _) => values::pick(rng, &Vec::from_iter(lanes_of(mask))) as u32,
                _ => self.count,
            };
            let role = if mask >> (thread % wave_size) & 1 == 1 {
                Role::Calls
            } else {
                Role::Exits
            };
            Lane {
                role,
                mask,
                n,
                width: self.size(wave_size),
                record: Vec::new(),
            }
        };
        let mut lanes = Vec::from_iter((0..threads).map(lane));
        // No peer is called wrong for its rounding or its corner cases.
        values::fill(rng, self.call, &self.fields(), Floats::Plain, &mut lanes);
        if let MatchAny(_) | MatchAll(_) = self.call.function {
            let common = lanes[0].record[0];
            lanes
                .iter_mut()
                .for_each(|lane| lane.record[0] = common ^ rng.u64(..1 << (trial / 3)));
        }
        lanes
    }

    /// Each field of the first thread's result, then those of the second, and so on.
    pub fn expected(self, machine: Machine, lanes: &[Lane]) -> Vec<Expected> {
        let columns = model::results(self.call, machine, lanes);
        Vec::from_iter((0..lanes.len()).flat_map(|thread| columns.iter().map(move |it| it[thread])))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let detail = match (self.scope, self.call.function) {
            (Scope::Wave(mask), _) => format!("{mask:?}").to_lowercase(),
            (_, Batch(..)) => self.count.to_string(),
            (_, With(..)) => format!("{}/{}", self.c_type(), self.size(0)),
            _ => self.size(0).to_string(),
        };
        write!(f, "{}/{detail}", self.call.name())?;
        let marks = [
            (self.assumption().is_some(), "/assumed"),
            (self.is_separate, "/separate"),
            (self.is_lone, "/lone"),
        ];
        marks
            .iter()
            .filter(|it| it.0)
            .try_for_each(|it| f.write_str(it.1))
    }
}

/// Describes the first wrong output, if there is one. The outputs may repeat `expected`.
pub fn mismatch(expected: &[Expected], outputs: &[u64]) -> Option<String> {
    // A repeat of the first period needs no second look, which is what keeps a full GPU quick.
    let is_new =
        |&(index, period): &(usize, &[u64])| index == 0 || period != &outputs[..period.len()];
    outputs
        .chunks(expected.len())
        .enumerate()
        .filter(is_new)
        .find_map(|(index, period)| {
            let place = (expected.iter().zip(period)).position(|(want, &got)| !want.allows(got))?;
            let (got, want) = (period[place], expected[place]);
            Some(format!(
                "value {} is {got:#x}, not {want}",
                index * expected.len() + place
            ))
        })
}

#[test]
fn a_wrong_or_unwritten_output_is_found_in_any_period() {
    let (expected, mut outputs) = (
        [Expected::Bits(1), Expected::Unspecified],
        [1, 7, 1, 8, 1, 7],
    );
    assert_eq!(mismatch(&expected, &outputs), None);
    outputs[4] = POISON.into();
    assert_eq!(
        mismatch(&expected, &outputs).unwrap(),
        "value 4 is 0xdeadbeef, not 0x1"
    );
}
