//! What runs on each target.
//!
//! Compiling takes most of the time, so only the combinations that differ by GPU family run on every
//! target. The others take turns: each target gets a share, and the shares together cover them all.

mod collectives;

pub use collectives::{collectives, each_further_export, thorough};

use super::block::Sequence;
use super::lane_maps::one_instruction_does;
use super::probe::{Context, MaskSource, Probe, ValueSource};
use super::step::{Source, Step};
use super::sweeps::{self, Share};
use super::{Module, Toolchain, assembler, basics, comparisons, computed_lanes, examples, tiles};
use crate::api::{BlockFunction, Export, Function, Op, Route, Type};
use crate::collective::Collective;
use crate::tile::WIDTHS;
use gpuintrin_harness::{AMD_TARGETS, Target};

/// The compilers and optimisation levels besides the default, each of which gets a sample.
pub const AT_O0: Toolchain = Toolchain::new(22, "-O0");
pub const AT_O3: Toolchain = Toolchain::new(22, "-O3");
pub const CLANG_19: Toolchain = Toolchain::new(19, "-O2");
pub const CLANG_23: Toolchain = Toolchain::new(23, "-O2");

/// The whole suite for one target, but for what is [`thorough`].
pub fn everything(target: Target) -> Vec<Module> {
    let mut modules = every_function(target, Toolchain::DEFAULT);
    modules.extend(sweeps::modules(target, Toolchain::DEFAULT, Share::QUICK));
    modules.extend(
        [
            AT_O0,
            AT_O3,
            CLANG_19,
            CLANG_23,
            Toolchain::DEFAULT.generic(),
        ]
        .into_iter()
        .filter(|toolchain| toolchain.knows(target))
        .map(|toolchain| sample(target, toolchain)),
    );
    if !target.is_amd() {
        let toolchains = [CLANG_19, Toolchain::DEFAULT, CLANG_23];
        for level in ["-O1", "-O2"] {
            let at_level = toolchains.map(|toolchain| Toolchain { level, ..toolchain });
            modules.extend(at_level.map(|toolchain| assembler::module(target, toolchain)));
        }
        modules.extend([22, 23].map(|clang| {
            let mut module = Module::new("fault", target, Toolchain::clangs_own(clang));
            examples::SHUFFLE_IN_UPPER_SEGMENT.add_fault_to(&mut module, 0);
            module
        }));
    }
    modules
}

/// What the default toolchain always gets, and the others in the long matrix. Those have the first
/// part, which holds every export, and take turns at the rest.
pub fn every_function(target: Target, toolchain: Toolchain) -> Vec<Module> {
    let parts = match toolchain == Toolchain::DEFAULT {
        true => Part::ALL.to_vec(),
        false => {
            let turn = turn(target) + super::hash(&toolchain.to_string()) as usize % 4;
            vec![Part::ALL[0], in_turn(turn, &Part::ALL[1..])]
        }
    };
    let mut modules = Vec::from_iter(parts.iter().map(|part| part.module(target)));
    modules.extend([blocks(target), basics(target), examples(target)]);
    for module in &mut modules {
        module.toolchain = toolchain;
    }
    modules.extend([tiles(target, toolchain), collectives(target, toolchain)]);
    modules
}

/// Tells the targets apart, so that each takes another share.
pub fn turn(target: Target) -> usize {
    super::setting(super::TURN_VARIABLE) as usize
        + Target::tested()
            .position(|other| other == target)
            .unwrap_or(0)
}

/// One in `parts` of `items`, each with a number for taking further choices in turn.
pub fn share<T>(
    items: impl IntoIterator<Item = T>,
    parts: usize,
    turn: usize,
) -> impl Iterator<Item = (usize, T)> {
    // The place within each run of `parts` moves on, or a share could be all of one type.
    let numbered = items
        .into_iter()
        .enumerate()
        .map(move |(index, item)| (index, index / parts + turn, item));
    numbered
        .filter(move |(index, number, _)| (index + number) % parts == 0)
        .map(|(_, number, item)| (number, item))
}

pub(super) fn in_turn<T: Clone>(number: usize, choices: &[T]) -> T {
    choices[number % choices.len()].clone()
}

/// A module of probes.
#[derive(Clone, Copy)]
pub struct Part {
    name: &'static str,
    pub probes: fn(Target) -> Vec<Probe>,
}

impl Part {
    pub const RUN_TIME_MASKS: Self = Self::new("run-time-masks", run_time_masks);
    pub const DIRECT_MASKS: Self = Self::new("direct-masks", direct_masks);
    pub const UNIFORM_VALUES: Self = Self::new("uniform-values", uniform_values);
    pub const CONTROL_FLOW: Self = Self::new("control-flow", control_flow);
    pub const CONSTANT_SHUFFLES: Self = Self::new("constant-shuffles", constant_shuffles);
    pub const ALL: [Self; 5] = [
        Self::RUN_TIME_MASKS,
        Self::DIRECT_MASKS,
        Self::UNIFORM_VALUES,
        Self::CONTROL_FLOW,
        Self::CONSTANT_SHUFFLES,
    ];

    const fn new(name: &'static str, probes: fn(Target) -> Vec<Probe>) -> Self {
        Self { name, probes }
    }

    pub fn module(self, target: Target) -> Module {
        let mut module = Module::new(self.name, target, Toolchain::DEFAULT);
        (self.probes)(target)
            .into_iter()
            .for_each(|probe| probe.add_to(&mut module));
        module
    }
}

/// Every export, with any masks that the contract allows.
fn run_time_masks(_: Target) -> Vec<Probe> {
    Export::all()
        .into_iter()
        .map(|export| Probe::new(export, MaskSource::Memory))
        .collect()
}

/// Every function, with a mask that lets the optimiser drop the general path.
fn direct_masks(target: Target) -> Vec<Probe> {
    let probe = |(number, function): (usize, Function)| {
        Probe::new(
            function.export(),
            in_turn(number, &[MaskSource::LaneMask, MaskSource::AllOnes]),
        )
    };
    share(Function::all(), 1, turn(target)).map(probe).collect()
}

/// Values that the compiler knows to be the same in every lane, for which it rewrites or deletes
/// cross-lane instructions.
fn uniform_values(target: Target) -> Vec<Probe> {
    use MaskSource::*;
    let functions = || {
        Function::all()
            .into_iter()
            .filter_map(|function| Some((function, function.value_type()?)))
    };
    let mut probes = Vec::new();
    for (number, (function, _)) in share(functions(), 2, turn(target)) {
        let mask = in_turn(number, &[LaneMask, Memory, AllOnes, Memory, Ballot]);
        probes.push(Probe {
            value: ValueSource::Uniform,
            ..Probe::new(function.export(), mask)
        });
    }
    for (number, (function, ty)) in share(functions(), 3, turn(target)) {
        let mask = in_turn(number, &[AllOnes, Memory, LaneMask]);
        let value = ValueSource::Constant(constant(number, ty));
        probes.push(Probe {
            value,
            ..Probe::new(function.export(), mask)
        });
    }
    let shuffles = Route::ALL
        .iter()
        .flat_map(|&route| Type::COMMON.map(|ty| Function::Shuffle(route, ty)));
    for (number, function) in share(shuffles, 3, turn(target)) {
        let mask = in_turn(number, &[LaneMask, Memory, AllOnes]);
        probes.push(Probe {
            context: Context::UniformDistance,
            ..Probe::new(function.export(), mask)
        });
    }
    probes
}

/// Ordinary values, and identities, which may be folded into the filler of idle lanes.
pub(super) fn constant(number: usize, ty: Type) -> u64 {
    if ty.is_float() {
        ty.encode(in_turn(number, &[0.1, -0.0, 1.0, f64::NAN, -3.7]))
    } else {
        in_turn(
            number,
            &[1, 0x8765_4321_9ABC_DEF1, 0, u64::MAX, 0x1_8000_0000],
        ) & ty.all_ones()
    }
}

/// Calls in loops, nested branches and functions that are not inlined, and branches that leave a constant.
fn control_flow(target: Target) -> Vec<Probe> {
    use {Context::*, MaskSource::*};
    // No nested call takes all ones or a ballot of them: on NVIDIA that names the other branch's lanes.
    let settings = [
        (Loop, Memory),
        (Nested, LaneMask),
        (OutOfLine, Memory),
        (Loop, AllOnes),
        (Nested, Memory),
        (OutOfLine, LaneMask),
        (Loop, Ballot),
        (OutOfLine, AllOnes),
        (Loop, LaneMask),
    ];
    let probe = |(number, function): (usize, Function)| {
        let (context, mask) = in_turn(number, &settings);
        Probe {
            context,
            ..Probe::new(function.export(), mask)
        }
    };
    let mut probes: Vec<_> = share(Function::all(), 3, turn(target)).map(probe).collect();
    for (number, function) in share(Function::all(), 4, turn(target)) {
        if let Function::Fold(_, op, ty) = function {
            let context = Defaulted(in_turn(number / 2, &[identity(op, ty), 0]));
            let mask = in_turn(number, &[LaneMask, Memory]);
            probes.push(Probe {
                context,
                ..Probe::new(function.export(), mask)
            });
        }
    }
    probes
}

fn identity(op: Op, ty: Type) -> u64 {
    let least = if matches!(ty, Type::I32 | Type::I64) {
        ty.sign_bit()
    } else {
        0
    };
    match op {
        Op::Add if ty.is_float() => ty.sign_bit(),
        Op::Add | Op::Or | Op::Xor | Op::Max => least,
        Op::And | Op::Min => least ^ ty.all_ones(),
        Op::MinNum | Op::MaxNum => ty.encode(f64::NAN),
    }
}

/// The powers of two up to the wave size.
fn widths(target: Target) -> impl Iterator<Item = u32> + Clone {
    (0..=target.wave_size.ilog2()).map(|power| 1 << power)
}

fn constant_shuffle(
    route: Route,
    ty: Type,
    mask: MaskSource,
    width: u32,
    distances: Vec<u32>,
) -> Probe {
    let context = Context::ConstantDistances { width, distances };
    Probe {
        context,
        ..Probe::new(Function::Shuffle(route, ty).export(), mask)
    }
}

/// Every distance at every width for `u32`, since each may take an instruction of its own; and a
/// sample of the other types, masks, uniform values, and arguments that are out of range.
fn constant_shuffles(target: Target) -> Vec<Probe> {
    use MaskSource::*;
    let pairs = || {
        Route::ALL
            .into_iter()
            .flat_map(|route| widths(target).map(move |width| (route, width)))
    };
    let mut probes = Vec::new();
    for (route, width) in pairs() {
        // Those that need no LDS get a kernel of their own, whose assembly shows that they use none.
        let (direct, others) =
            (0..=width).partition(|&n| one_instruction_does(target, route, n, width));
        let batches: [Vec<u32>; 2] = [direct, others];
        for distances in batches
            .into_iter()
            .filter(|distances| !distances.is_empty())
        {
            probes.push(constant_shuffle(
                route,
                Type::U32,
                LaneMask,
                width,
                distances,
            ));
        }
    }
    let too_wide = Route::ALL.map(|route| (route, 2 * target.wave_size));
    for (number, (route, width)) in share(pairs().chain(too_wide), 2, turn(target)) {
        let ty = in_turn(number, &[Type::U64, Type::F32, Type::F64]);
        let value = if number % 5 == 0 {
            ValueSource::Uniform
        } else {
            ValueSource::Memory
        };
        let distances = vec![
            1,
            width / 2,
            width - 1,
            in_turn(number / 2, &[width + 1, u32::MAX, 16, 32]),
        ];
        probes.push(Probe {
            value,
            ..constant_shuffle(
                route,
                ty,
                in_turn(number, &[Memory, AllOnes]),
                width,
                distances,
            )
        });
    }
    probes
}

/// Every block collective. Each size from 1 to 1024 goes to one of them, another on each target.
pub fn blocks(target: Target) -> Module {
    let mut module = Module::new("blocks", target, Toolchain::DEFAULT);
    let functions = BlockFunction::all();
    for (index, &function) in functions.iter().enumerate() {
        let sizes =
            share(1..=1024, functions.len(), index + 3 * turn(target)).map(|(_, size)| size);
        Sequence::of(function, sizes.collect()).add_to(&mut module);
    }
    mixed_sequence(turn(target)).add_to(&mut module);
    module
}

/// Collectives of different types and kinds, which may share their memory.
fn mixed_sequence(turn: usize) -> Sequence {
    use BlockFunction::*;
    let any = in_turn(3 * turn, &BlockFunction::all());
    let scan = ScanAdd(in_turn(turn, &Type::COMMON));
    let functions = [
        Reduce(Op::Add, Type::F32),
        Reduce(Op::Min, Type::I64),
        scan,
        Count,
        any,
        Or,
    ];
    Sequence {
        name: "mixed_sequence".into(),
        steps: functions
            .map(|it| Step::new(Collective::Block(it), Source::Constant(0)))
            .into(),
        ..Sequence::default()
    }
}

/// Under the default toolchain, each target has every tile function, and each vendor's targets together
/// have it at every constant width and at a run-time one. Other toolchains each get a thinner share.
pub fn tiles(target: Target, toolchain: Toolchain) -> Module {
    let mut module = Module::new("tiles", target, toolchain);
    let parts = match (toolchain == Toolchain::DEFAULT, target.is_amd()) {
        (true, true) => 6,
        (true, false) => 3,
        (false, _) => 15,
    };
    let turn = turn(target) + super::hash(&toolchain.to_string()) as usize % parts;
    tiles::add_run_time_widths(&mut module, parts, turn);
    tiles::add_constant_widths(&mut module, &WIDTHS, parts, turn);
    tiles::add_uniform_values(&mut module, parts, turn);
    module
}

/// Whatever takes no lane mask or value, and comparisons into a ballot.
pub fn basics(target: Target) -> Module {
    let mut module = Module::new("basics", target, Toolchain::DEFAULT);
    basics::add_basics(&mut module);
    basics::add_extensions(&mut module);
    comparisons::add_to(&mut module);
    module
}

pub fn examples(target: Target) -> Module {
    let mut module = Module::new("examples", target, Toolchain::DEFAULT);
    examples::add_all(&mut module);
    module
}

/// Some of everything; the AMD targets together have every wave function once.
pub fn sample(target: Target, toolchain: Toolchain) -> Module {
    use MaskSource::*;
    let mut module = Module::new("sample", target, toolchain);
    let turn = turn(target) + toolchain.clang as usize + usize::from(toolchain.level == "-O3");
    for (number, function) in share(Function::all(), AMD_TARGETS.len(), turn) {
        let value = in_turn(
            number,
            &[
                ValueSource::Memory,
                ValueSource::Memory,
                ValueSource::Uniform,
            ],
        );
        let mask = in_turn(number, &[Memory, LaneMask, Memory, AllOnes]);
        Probe {
            value,
            ..Probe::new(function.export(), mask)
        }
        .add_to(&mut module);
    }
    let (route, half) = (in_turn(turn, &Route::ALL), target.wave_size / 2);
    constant_shuffle(route, Type::U32, LaneMask, target.wave_size, vec![1, half])
        .add_to(&mut module);
    computed_lanes::add_to(&mut module);
    for (_, function) in share(BlockFunction::all(), 2 * AMD_TARGETS.len(), turn) {
        Sequence::of(function, Vec::new()).add_to(&mut module);
    }
    tiles::add_run_time_widths(&mut module, 50, 3 * turn);
    tiles::add_constant_widths(&mut module, &[in_turn(turn, &WIDTHS[1..])], 20, 3 * turn);
    collectives::add_sample(&mut module, turn);
    if turn.is_multiple_of(2) {
        basics::add_basics(&mut module);
    } else {
        basics::add_extensions(&mut module);
    }
    module
}

#[test]
fn each_vendor_has_every_tile_function_at_every_width() {
    use crate::tile::TileFunction;
    use gpuintrin_harness::NVIDIA_TARGETS;

    for targets in [&AMD_TARGETS[..], &NVIDIA_TARGETS[..]] {
        let source = |&target| tiles(target, Toolchain::DEFAULT).source().to_owned();
        let source = String::from_iter(targets.iter().map(source));
        for name in TileFunction::all().into_iter().map(TileFunction::name) {
            let call = format!("__gpu_{name}(");
            let calls = Vec::from_iter(source.lines().filter(|line| line.contains(&call)));
            let constants = WIDTHS.map(|width| format!(" {width}u)"));
            for width in constants.iter().map(String::as_str).chain(["_width)"]) {
                let found = calls.iter().any(|line| line.contains(width));
                assert!(found, "no call of {name} ends in `{width}`");
            }
        }
    }
}
