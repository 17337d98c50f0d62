//! Which probes and other kernels each build gets. A build is a target under a toolchain.
//!
//! Compiling takes most of the time, so only the combinations that differ by GPU family run on every target.
//! The others are sharded: each target takes one shard, and the shards together cover them all.

pub mod blocks;
pub mod lane_maps;
pub mod scratch;
pub mod sweeps;
pub mod tiles;
pub mod waves;

use super::probe::{Flow, Mask, Probe, Source, Step};
use super::{
    Module, SHARD_VARIABLE, Toolchain, assembler, assumed, atomics, basics, comparisons, examples,
    hash, setting,
};
use gpuintrin_harness::{AMD_TARGETS, Cuda, Header, Target};
use gpuintrin_model::{Amount, COUNTS, Call, Team, Type, WIDTHS};

/// The name of a module, and what fills it.
#[derive(Clone, Copy)]
pub struct Part(pub &'static str, pub fn(&mut Module));

impl Part {
    pub fn module(self, target: Target, toolchain: Toolchain) -> Module {
        Module::new(self.0, target, toolchain).with(self.1)
    }
}

/// Whatever takes no mask or value, and comparisons into a ballot.
pub const BASICS: Part = Part("basics", |module| {
    basics::add_basics(module);
    basics::add_extensions(module);
    // These compare in the kernel's own code.
    if module.toolchain != module.toolchain.fast_math() {
        comparisons::add_to(module);
    }
});
pub const ATOMICS: Part = Part("atomics", atomics::add_to);
pub const EXAMPLES: Part = Part("examples", examples::add_all);
pub const FURTHER: Part = Part("further-functions", further);
pub const SAMPLE: Part = Part("sample", sample);

/// The first seven parts hold nearly every export, and the others put the wave functions into other contexts.
pub const EVERY_FUNCTION: [Part; 12] = [
    waves::RUN_TIME_MASKS,
    blocks::BASIC,
    tiles::BASIC,
    FURTHER,
    BASICS,
    ATOMICS,
    scratch::EXPORTS,
    waves::DIRECT_MASKS,
    waves::UNIFORM_VALUES,
    waves::CONTROL_FLOW,
    waves::CONSTANT_SHUFFLES,
    EXAMPLES,
];

/// What a card runs, but for what is [`thorough`].
pub fn for_card(target: Target) -> Vec<Module> {
    use Toolchain as T;
    let mut modules = Vec::from(EVERY_FUNCTION.map(|part| part.module(target, T::DEFAULT)));
    modules.extend(sweeps::modules(target, T::DEFAULT, sweeps::QUICK));
    modules
        .extend([scratch::SHAPES, scratch::RUN_TIME].map(|part| part.module(target, T::DEFAULT)));
    let others = [
        T::AT_O0,
        T::AT_O3,
        T::CLANG_19,
        T::CLANG_23,
        T::DEFAULT.generic(),
    ];
    modules.extend(
        others
            .iter()
            .filter(|it| it.knows(target))
            .map(|&it| SAMPLE.module(target, it)),
    );
    if target.is_amd() {
        modules.extend(EVERY_FUNCTION.map(|part| part.module(target, T::DEFAULT.bodies())));
    } else {
        modules.extend(of_nvidia_alone(target));
        modules.push(SAMPLE.module(target, T::DEFAULT.bodies()));
        modules.extend(by_nvidias_compilers(target));
    }
    modules
}

/// Every function under each nvcc that a card can run. The last also gets fast math, and so does its NVRTC.
pub fn by_nvidias_compilers(target: Target) -> Vec<Module> {
    let toolchains = Header::of_nvidia(&Cuda::FOR_CARD).map(|it| Toolchain::DEFAULT.with(it));
    let toolchains = Vec::from_iter(toolchains.filter(|it| it.knows(target)));
    let (earlier, &[nvcc, nvrtc]) = toolchains
        .split_last_chunk()
        .expect("a release knows the GPU");
    let mut modules = Vec::from_iter(earlier.last().map(|&it| SAMPLE.module(target, it)));
    for &toolchain in [nvcc, nvrtc, nvcc.fast_math()]
        .iter()
        .chain(earlier.first())
    {
        let parts = EVERY_FUNCTION.into_iter().chain([EACH_FURTHER_EXPORT]);
        modules.extend(parts.map(|part| part.module(target, toolchain)));
    }
    modules.extend(sweeps::modules(target, nvcc, sweeps::QUICK));
    modules.extend([scratch::SHAPES, scratch::RUN_TIME].map(|part| part.module(target, nvcc)));
    modules.push(assembler::module(target, nvcc));
    let debugging = Toolchain {
        level: "-G",
        ..nvcc
    };
    modules.extend([debugging, nvrtc.fast_math()].map(|it| SAMPLE.module(target, it)));
    modules
}

/// The bugs of ptxas and of clang's header that only an NVIDIA GPU shows.
pub fn of_nvidia_alone(target: Target) -> Vec<Module> {
    let at =
        |level| [19, 22, 23].map(|clang| assembler::module(target, Toolchain::new(clang, level)));
    let wrong = [(examples::SHUFFLE_IN_UPPER_SEGMENT, 0)];
    let clangs = [22, 23].map(|clang| examples::clangs_bugs(target, clang, &wrong));
    ["-O1", "-O2"]
        .into_iter()
        .flat_map(at)
        .chain(clangs)
        .collect()
}

/// Tells the targets apart, so that each takes another shard.
pub fn shard_index(target: Target) -> usize {
    let place = Target::tested().position(|other| other == target);
    setting(SHARD_VARIABLE) as usize + place.unwrap_or(0)
}

/// One of `shards` of `items`. Each item comes with a number, for making further choices with [`cycle`].
pub fn shard<T>(
    items: impl IntoIterator<Item = T>,
    shards: usize,
    index: usize,
) -> impl Iterator<Item = (usize, T)> {
    // The place moves on from one stretch of `shards` items to the next, or a shard could be all of one type.
    items
        .into_iter()
        .enumerate()
        .filter_map(move |(place, item)| {
            let number = place / shards + index;
            (place + number)
                .is_multiple_of(shards)
                .then_some((number, item))
        })
}

/// Goes round `choices` as `number` grows.
pub fn cycle<T: Copy>(number: usize, choices: &[T]) -> T {
    choices[number % choices.len()]
}

/// Ordinary values, and identities, which the compiler may merge with the filler of idle lanes.
fn constant(number: usize, call: Call) -> Source {
    Source::Constant(match call.value_type() {
        Some(ty) if ty.is_float() => ty.encode(cycle(number, &[0.1, -0.0, 1.0, f64::NAN, -3.7])),
        ty => {
            cycle(
                number,
                &[1, 0x8765_4321_9ABC_DEF1, 0, u64::MAX, 0x1_8000_0000],
            ) & ty.unwrap_or(Type::U32).all_ones()
        }
    })
}

/// Goes round the amounts that suit a block of at least `threads`.
fn with_amount(call: Call, number: usize, threads: u32) -> Step {
    use Source::{Memory, Uniform};
    let amounts = match call.amount() {
        Some(Amount::Count) => [&COUNTS.map(Source::number)[..], &[Uniform, Memory]].concat(),
        Some(Amount::Size) => vec![Uniform, Memory, Source::number(7)],
        Some(Amount::Thread) => vec![Uniform, Source::number(threads - 1), Memory],
        _ => vec![Memory],
    };
    Step {
        n: cycle(number, &amounts),
        ..call.into()
    }
}

/// A small shard. Under the default toolchain, the AMD targets together have nearly every function.
fn further(module: &mut Module) {
    let offset = hash(&module.toolchain.to_string()) as usize % blocks::ASSUMED.len();
    let (shards, index) = (AMD_TARGETS.len(), shard_index(module.target) + offset);
    let shape = cycle(index, &blocks::ASSUMED);
    let widths = [
        Source::number(cycle(index, &WIDTHS[1..])),
        cycle(index, &[Source::Uniform, Source::Memory]),
    ];
    for (width, index) in widths.into_iter().zip([index, index + shards]) {
        tiles::add_further(module, width, 2 * shards, index);
    }
    blocks::add_shard(module, &Call::further(Team::Block), None, shards, index);
    blocks::add_shard(
        module,
        &Call::all(Team::Block),
        Some(shape),
        3 * shards,
        index,
    );
    assumed::add_positions(module, shape);
    if module.toolchain == Toolchain::DEFAULT && index.is_multiple_of(3) {
        blocks::add_every_kind(module, index.is_multiple_of(2).then_some(shape), index);
    }
}

/// Each further export of tiles and blocks, once.
pub const EACH_FURTHER_EXPORT: Part = Part("further-exports", |module| {
    let [of_tiles, of_blocks] = [Team::Tile, Team::Block].map(|team| {
        let mut calls = Call::further(team);
        calls.sort_by_cached_key(|call| call.name());
        calls.dedup_by_key(|call| call.name());
        calls
    });
    let steps = Vec::from_iter(of_tiles.into_iter().map(|call| Step::with_n(call, 2)));
    tiles::add_steps(module, &[Source::number(8)], &steps, 0);
    blocks::add_shard(module, &of_blocks, Some([100, 1, 1]), 1, 0);
});

/// Some of everything. The AMD targets together have every wave function once.
fn sample(module: &mut Module) {
    let Toolchain { clang, level, .. } = module.toolchain;
    let index = shard_index(module.target) + clang as usize + usize::from(level == "-O3");
    waves::add_sample(module, index);
    for (_, call) in shard(Call::basic(Team::Block), 2 * AMD_TARGETS.len(), index) {
        module.add(Probe::new([call], Flow::Loop));
    }
    let (further, width) = (Call::further(Team::Block), cycle(index, &WIDTHS[1..]));
    tiles::add_run_time_widths(module, 50, 3 * index);
    tiles::add_constant_widths(module, &[width], 20, 3 * index);
    let shape = index
        .is_multiple_of(2)
        .then(|| cycle(index, &blocks::ASSUMED));
    blocks::add_shard(module, &further, shape, further.len(), 7 * index);
    tiles::add_further(
        module,
        Source::number(width),
        tiles::further_steps(0).len(),
        5 * index,
    );
    cycle(index, &[basics::add_basics, basics::add_extensions])(module);
}

/// The further functions at every width and assumed size, under the toolchains in turn. NVIDIA has few targets
/// and more paths, so each gets every function and every shape. The AMD targets share them out.
pub fn thorough(target: Target) -> Vec<Module> {
    use Toolchain as T;
    let shards = if target.is_amd() { 5 } else { 1 };
    let mut modules = Vec::new();
    let mut add = |name: &str, fill: &dyn Fn(&mut Module, usize)| {
        let index = shard_index(target) + modules.len();
        let toolchain = cycle(index, &[T::DEFAULT, T::CLANG_19, T::CLANG_23, T::AT_O3]);
        let toolchain = if toolchain.knows(target) {
            toolchain
        } else {
            T::DEFAULT
        };
        modules.push(
            Module::new(&format!("thorough-{name}"), target, toolchain).with(|it| fill(it, index)),
        );
    };
    let widths = WIDTHS.map(Source::number).into_iter();
    for (width, number) in widths.chain([Source::Uniform, Source::Memory]).zip(0..) {
        add(&format!("tiles-{number}"), &|module, index| {
            tiles::add_further(module, width, 2 * shards, index)
        });
    }
    add("blocks", &|module, index| {
        blocks::add_shard(module, &Call::further(Team::Block), None, shards, index);
        blocks::add_every_kind(module, None, index);
    });
    // On NVIDIA an assumed size changes the method of these.
    let is_narrow = |it: &Call| it.is_fold() && it.value_type().map(Type::bits) == Some(32);
    let (narrow, others): (Vec<_>, Vec<_>) =
        Call::all(Team::Block).into_iter().partition(is_narrow);
    for (_, shape @ [x, y, z]) in shard(blocks::ASSUMED, shards, shard_index(target)) {
        add(&format!("blocks-of-{x}x{y}x{z}"), &|module, index| {
            blocks::add_shard(
                module,
                &narrow,
                Some(shape),
                if shards == 1 { 2 } else { 6 },
                index,
            );
            blocks::add_shard(module, &others, Some(shape), 12, index);
            blocks::add_every_kind(module, Some(shape), index);
            assumed::add_positions(module, shape);
        });
    }
    for number in 0..if target.is_amd() { 1 } else { 4 } {
        add(&format!("scratch-{number}"), &scratch::add_shapes);
    }
    if !target.is_amd() {
        add("groups", &|module, _| {
            for call in Call::basic(Team::Wave)
                .into_iter()
                .filter(|it| it.is_fold())
            {
                module.add(Probe::masked(call, Mask::Memory, Flow::Staggered));
            }
        });
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;
    use gpuintrin_harness::NVIDIA_TARGETS;

    /// Fails unless the `modules` of each vendor's targets have each of `calls` in a step that `is_wanted`.
    fn assert_covered(
        modules: fn(Target) -> Vec<Module>,
        calls: &[Call],
        is_wanted: impl Fn(&Probe, &Step) -> bool,
    ) {
        for targets in [&AMD_TARGETS[..], &NVIDIA_TARGETS[..]] {
            let mut missing = calls.to_vec();
            for (_, probe) in targets
                .iter()
                .flat_map(|&it| modules(it))
                .flat_map(|it| it.probes)
            {
                missing.retain(|&call| {
                    !probe
                        .steps
                        .iter()
                        .any(|it| it.call == call && is_wanted(&probe, it))
                });
            }
            assert!(missing.is_empty(), "{targets:?} lack {missing:?}");
        }
    }

    #[test]
    fn each_vendor_has_every_tile_function_at_every_width() {
        let modules = |target| vec![tiles::BASIC.module(target, Toolchain::DEFAULT)];
        for width in WIDTHS
            .map(|width| Some(width.into()))
            .into_iter()
            .chain([None])
        {
            assert_covered(modules, &Call::basic(Team::Tile), |_, step| {
                match step.width {
                    Source::Constant(own) => width == Some(own),
                    _ => width.is_none(),
                }
            });
        }
    }

    #[test]
    fn each_vendor_has_every_further_function_with_and_without_an_assumed_size() {
        let further = [Team::Tile, Team::Block].map(Call::further).concat();
        assert_covered(thorough, &further, |probe, _| probe.assumed.is_none());
        assert_covered(thorough, &Call::all(Team::Block), |probe, _| {
            probe.assumed.is_some()
        });
    }
}
