//! Kernels that load, rank and store rows, and their checks against the model.

use super::{Kernel, Module, same};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Device, Launch};
use gpuintrin_model::row::{self, DISTRIBUTIONS, Item, Ranking};
use gpuintrin_model::values::pick;
use gpuintrin_model::{Expected, Type};

pub const MACROS: &str = include_str!("../../kernels/scratch.h");

const MOST_KEYS: u32 = 4096;
/// The start of an empty row, which is outside every buffer.
const NOWHERE: u32 = 1 << 29;
const UNWRITTEN: u32 = 0xA5A5_A5A5;

/// The threads that hold a row. The compiler does not know a size that is `None`.
#[derive(Clone, Copy, Debug)]
pub enum Holders {
    Tile(Option<u32>),
    Block(Option<[u32; 3]>),
}

/// Where the keys come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keys {
    Loaded,
    /// They are loaded and stored as 16-bit floats.
    Halves,
    /// The kernel reads them itself, with their positions in any order.
    Shuffled,
}

#[derive(Clone, Copy, Debug)]
pub struct RowKernel {
    pub holders: Holders,
    pub ranking: Ranking,
    pub ty: Type,
    pub keys: Keys,
    /// With no constant count, the load's order is not constant either.
    pub count: Option<u32>,
    pub k: Option<u32>,
    /// How many launches the check makes. Each draws anew all that is not constant.
    pub launches: usize,
}

/// What one launch passes.
#[derive(Debug)]
struct Settings {
    launch: Launch,
    threads: u32,
    rounds: u32,
    count: u32,
    k: u32,
    width: u32,
    is_descending: bool,
    /// If it is not 0, the first row claims so many keys more than the capacity.
    excess: u32,
}

impl RowKernel {
    pub fn add_to(self, module: &mut Module) {
        let (team, stem, ty) = (self.team(), self.ranking.stem(), self.ty);
        let name = format!("{team}_{stem}_{ty}_{}", module.kernels().count());
        module.add_source(MACROS);
        module.add_source(&self.source(&name));
        module.add_check(&name, move |kernel| {
            let rng = &mut kernel.rng();
            let first = rng.usize(..1 << 16);
            // A trap would end a GPU's context, or the CPU launch's server.
            if matches!(kernel.device, Device::Interpreter) && self.keys != Keys::Shuffled {
                let mut settings = self.settings(rng, kernel.machine().wave_size, first);
                settings.excess = 1;
                let error = self.verify(kernel, rng, &settings).err();
                let traps = error
                    .as_ref()
                    .is_some_and(|it| format!("{it:#}").contains("trap"));
                ensure!(traps, "a row longer than the capacity gives {error:?}");
            }
            (first..first + self.launches).try_for_each(|number| {
                let settings = self.settings(rng, kernel.machine().wave_size, number);
                self.verify(kernel, rng, &settings)
                    .with_context(|| format!("{self:?} with {settings:?}"))
            })
        });
    }

    fn team(self) -> &'static str {
        match self.holders {
            Holders::Tile(_) => "tile",
            Holders::Block(_) => "block",
        }
    }

    fn source(self, name: &str) -> String {
        let (team, stem, ty) = (self.team(), self.ranking.stem(), self.ty);
        let text = |constant: Option<u32>, setting| {
            constant.map_or(format!("settings[{setting}]"), |it| it.to_string())
        };
        let (start, bytes, last) = match self.holders {
            Holders::Tile(width) => {
                let width = text(width, "TILE_WIDTH");
                let start = format!("const u32 width = {width}, threads = threads_in_tile(width);");
                (start, "__GPU_TILE_SCRATCH(count, width)", ", width")
            }
            Holders::Block(shape) => {
                let assume =
                    |[x, y, z]: [u32; 3]| format!("__gpu_assume_block_size({x}, {y}, {z}); ");
                let start =
                    shape.map(assume).unwrap_or_default() + "u32 threads = threads_in_block();";
                (start, "__GPU_BLOCK_SCRATCH(count, threads)", "")
            }
        };
        let (element, suffix) = match self.keys {
            Keys::Halves => ("uint16_t".into(), "bf16".into()),
            _ => (ty.to_string(), ty.to_string()),
        };
        let order = match (self.count, self.ranking) {
            (None, _) => "settings[ORDER] ? __GPU_DESCENDING : __GPU_ASCENDING",
            (_, Ranking::TopK) => "__GPU_DESCENDING",
            _ => "__GPU_ASCENDING",
        };
        let call = |stem: &str, suffix: &str, arguments: &str| {
            format!("__gpu_{team}_{stem}_{suffix}({arguments}{last})")
        };
        let store = |suffix: &str, items: &str, to: &str| {
            let arguments = format!("{items}, count, {to} + start, length, scratch");
            call("store_row", suffix, &arguments)
        };
        let load = format!("keys, positions, count, in + start, length, {order}");
        let ranked = self.ranking.arguments("count", &text(self.k, "K")) + ", scratch";
        let mut steps = vec![
            match self.keys {
                Keys::Shuffled => format!("READ_ITEMS({ty}, before)"),
                _ => call("load_row", &suffix, &load) + &format!("; WRITE_ITEMS({ty}, before)"),
            },
            call(stem, &ty.to_string(), &ranked),
            format!("WRITE_ITEMS({ty}, after)"),
        ];
        steps.extend((self.ranking != Ranking::TopK).then(|| store(&suffix, "keys", "out")));
        steps
            .extend((self.ranking == Ranking::Argsort).then(|| store("u32", "positions", "ranks")));
        let (count, room) = (text(self.count, "COUNT"), self.count.unwrap_or(32));
        format!(
            "__gpu_kernel void {name}(ROW_PARAMETERS({element})) {{
  {start}
  const u32 count = {count};
  EACH_ROW({ty}, {room}, {bytes},\n    {})\n}}",
            steps.join(";\n    ")
        )
    }

    /// Consecutive values of `number` go through all counts.
    fn settings(self, rng: &mut Rng, wave: u32, number: usize) -> Settings {
        let mut count = self.count.unwrap_or(number as u32 * 13 % 32 + 1);
        let (shape, width) = match self.holders {
            Holders::Tile(width) => {
                let width = width.unwrap_or(1 << (number % 7));
                // The second wave is short if a tile is narrower than a wave.
                ([wave + width.min(wave), 1, 1], width)
            }
            Holders::Block(Some(shape)) => (shape, 0),
            Holders::Block(None) => {
                // A few launches are as large as the limits allow.
                let most = (MOST_KEYS / count).min(1024);
                let shape = match number % 6 {
                    0 => [wave << rng.u32(..2), 1, 1],
                    1 => [rng.u32(1..wave), 1, 1],
                    2 => [rng.u32(1..8), rng.u32(2..6), rng.u32(1..4)],
                    3 if self.launches > 6 => [pick(rng, &[most, 1 << most.ilog2()]), 1, 1],
                    4 if self.launches > 6 => [rng.u32(1..=most), 1, 1],
                    _ => [rng.u32(wave..=128), 1, 1],
                };
                (shape, 0)
            }
        };
        let in_block: u32 = shape.iter().product();
        let threads = if width == 0 {
            in_block
        } else {
            width.min(wave)
        };
        count = count.min(MOST_KEYS / threads);
        let capacity = count * threads;
        let choices = [
            1,
            threads,
            threads + 1,
            capacity,
            rng.u32(..=capacity),
            rng.u32(..=40),
        ];
        let rows = if self.launches > 6 {
            DISTRIBUTIONS / 2
        } else {
            4
        };
        Settings {
            launch: Launch::blocks([2, 1, 1], shape).last_wave_first(rng.bool()),
            threads,
            rounds: (rows as u32).div_ceil(2 * in_block / threads).max(2),
            count,
            k: self.k.unwrap_or(pick(rng, &choices).min(capacity)),
            width,
            is_descending: match self.count {
                Some(_) => self.ranking == Ranking::TopK,
                None => rng.bool(),
            },
            excess: 0,
        }
    }

    fn verify(self, kernel: &Kernel, rng: &mut Rng, it: &Settings) -> Result<()> {
        let (ty, capacity) = (self.ty, (it.threads * it.count) as usize);
        let rows = it.rounds * it.launch.grid.iter().product::<u32>() / it.threads;
        let shift = if self.keys == Keys::Halves { 16 } else { 0 };
        let (mut spans, mut input, mut items) = (Vec::new(), Vec::new(), Vec::<Item>::new());
        for distribution in (rng.usize(..DISTRIBUTIONS)..).take(rows as usize) {
            let any = rng.usize(..=capacity);
            let lengths = [
                0,
                1,
                capacity - 1,
                capacity,
                capacity,
                capacity,
                any,
                any,
                any / 4 * 4,
            ];
            let length = pick(rng, &lengths);
            let mut keys = row::keys(rng, ty, distribution, length);
            keys.iter_mut()
                .for_each(|key| *key = *key >> shift << shift);
            // Half of the rows are aligned for the widest access. The last row ends where its buffer does.
            let start = (input.len() + 1).next_multiple_of(pick(rng, &[1, 8]));
            input.resize(start, UNWRITTEN);
            input.extend(keys.iter().map(|&key| key as u32));
            spans.push([
                if length == 0 { NOWHERE } else { start as u32 },
                length as u32,
            ]);
            items.extend(row::loaded(ty, &keys, capacity, it.is_descending));
        }
        if it.excess != 0 {
            spans[0] = [0, capacity as u32 + it.excess];
        }
        let mut before = vec![[UNWRITTEN; 2]; items.len()];
        if self.keys == Keys::Shuffled {
            before = Vec::from_iter(items.iter().map(|item| item.map(|word| word as u32)));
            before.chunks_mut(capacity).for_each(|row| rng.shuffle(row));
        }
        // A row of 16-bit floats has the upper two bytes of each word.
        let pack = |words: &[u32]| {
            let bytes = |word: &u32| word.to_le_bytes().into_iter().skip(shift / 8);
            Vec::from_iter(words.iter().flat_map(bytes))
        };
        let mut stored = [(); 2].map(|()| vec![UNWRITTEN; input.len() + 8]);
        let (mut out, mut ranks) = (pack(&stored[0]), stored[1].clone());
        let (mut after, mut damage) = (before.clone(), [0_u32]);
        kernel.run(
            it.launch,
            &mut [
                Arg::input(&spans),
                Arg::input(&pack(&input)),
                Arg::output(&mut out),
                Arg::output(&mut ranks),
                Arg::output(&mut before),
                Arg::output(&mut after),
                Arg::output(&mut damage),
                Arg::input(&[it.rounds, it.count, it.k, it.width, it.is_descending.into()]),
            ],
        )?;
        ensure!(damage == [0], "the word after a scratch has changed");
        let stores = match self.ranking {
            Ranking::Sort => 1,
            Ranking::Argsort => 2,
            Ranking::TopK => 0,
        };
        for (index, [start, length]) in spans.into_iter().enumerate() {
            let own = index * capacity..(index + 1) * capacity;
            let (row, after) = (&items[own.clone()], &after[own.clone()]);
            let expected = (self.ranking).results(ty, row, it.threads as usize, it.k as usize);
            compare(row, &mut before[own], after, &expected).with_context(|| {
                let keys = Vec::from_iter(row.iter().take(64).map(|item| item[0]));
                format!("row {index}, of {length} keys that start with {keys:x?}")
            })?;
            for (word, stored) in stored[..stores].iter_mut().enumerate() {
                for (at, item) in (start..start + length).zip(after) {
                    stored[at as usize] = item[word];
                }
            }
        }
        same(&out, &pack(&stored[0])).context("the bytes of the stored keys")?;
        same(&ranks, &stored[1]).context("the stored positions")
    }
}

/// Checks what the threads of one row held before and after they ranked it.
fn compare(
    row: &[Item],
    before: &mut [[u32; 2]],
    after: &[[u32; 2]],
    expected: &[[Expected; 2]],
) -> Result<()> {
    before.sort_by_key(|item| item[1]);
    let loaded = Vec::from_iter(before.as_flattened().iter().map(|&word| u64::from(word)));
    same(&loaded, row.as_flattened()).context("the loaded keys and positions, by position")?;
    for (index, (&[key, position], [wanted, place])) in after.iter().zip(expected).enumerate() {
        ensure!(
            wanted.allows(key.into()) && place.allows(position.into()),
            "item {index} is {key:#x} from {position:#x}, expected {wanted} from {place}"
        );
    }
    Ok(())
}
