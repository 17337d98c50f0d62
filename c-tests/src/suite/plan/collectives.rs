//! Which targets get which batches, user-defined operators, further block functions and assumed sizes.

use super::{AT_O3, CLANG_19, CLANG_23, in_turn, turn};
use crate::api::{Function, Type};
use crate::collective::{Collective, Team};
use crate::suite::block::{self, ASSUMED};
use crate::suite::probe::{Context, MaskSource, Probe};
use crate::suite::step::{Source, Step};
use crate::suite::{Module, Toolchain, assumed, hash, tiles};
use crate::tile::WIDTHS;
use gpuintrin_harness::{AMD_TARGETS, Target};

/// A small share. Under the default toolchain, the AMD targets together have nearly every function.
pub fn collectives(target: Target, toolchain: Toolchain) -> Module {
    let mut module = Module::new("collectives", target, toolchain);
    let turn = turn(target) + hash(&toolchain.to_string()) as usize % ASSUMED.len();
    let (parts, shape) = (AMD_TARGETS.len(), in_turn(turn, &ASSUMED));
    let widths = [
        Source::Constant(in_turn(turn, &WIDTHS[1..])),
        in_turn(turn, &[Source::Uniform, Source::Memory]),
    ];
    for (width, turn) in widths.into_iter().zip([turn, turn + parts]) {
        tiles::add_further(&mut module, width, 2 * parts, turn);
    }
    block::add_share(
        &mut module,
        &Collective::further(Team::Block),
        None,
        parts,
        turn,
    );
    block::add_share(
        &mut module,
        &Collective::all(Team::Block),
        Some(shape),
        3 * parts,
        turn,
    );
    assumed::add_positions(&mut module, shape);
    if toolchain == Toolchain::DEFAULT && turn.is_multiple_of(3) {
        block::add_every_kind(&mut module, turn.is_multiple_of(2).then_some(shape), turn);
    }
    module
}

/// One call of a tile's and one of a block's, for [`super::sample`].
pub(super) fn add_sample(module: &mut Module, turn: usize) {
    let functions = Collective::further(Team::Block);
    let shape = turn.is_multiple_of(2).then(|| in_turn(turn, &ASSUMED));
    block::add_share(module, &functions, shape, functions.len(), 7 * turn);
    let width = Source::Constant(in_turn(turn, &WIDTHS[1..]));
    tiles::add_further(module, width, tiles::further_steps(0).len(), 5 * turn);
}

/// Each export that is new to [`Collective::further`], once.
pub fn each_further_export(target: Target) -> Module {
    let mut module = Module::new("further-exports", target, Toolchain::DEFAULT);
    let [of_tiles, of_blocks] = [Team::Tile, Team::Block].map(|team| {
        let mut functions = Collective::further(team);
        functions.sort_by_key(|function| function.name());
        functions.dedup_by_key(|function| function.name());
        functions
    });
    let steps = of_tiles
        .into_iter()
        .map(|function| Step::new(function, Source::Constant(2)));
    tiles::add_batches(
        &mut module,
        &[Source::Constant(8)],
        &Vec::from_iter(steps),
        0,
    );
    block::add_share(&mut module, &of_blocks, Some([100, 1, 1]), 1, 0);
    module
}

/// The long matrix, under the toolchains in turn. NVIDIA has few targets and more paths, so each gets
/// every function without an assumed size and every shape. The AMD targets share them out.
pub fn thorough(target: Target) -> Vec<Module> {
    let parts = if target.is_amd() { 5 } else { 1 };
    let mut modules = Vec::new();
    let mut add = |name: &str, fill: &dyn Fn(&mut Module, usize)| {
        let turn = turn(target) + modules.len();
        let toolchain = in_turn(turn, &[Toolchain::DEFAULT, CLANG_19, CLANG_23, AT_O3]);
        let known = Some(toolchain).filter(|toolchain| toolchain.knows(target));
        let name = format!("thorough-{name}");
        let mut module = Module::new(&name, target, known.unwrap_or(Toolchain::DEFAULT));
        fill(&mut module, turn);
        modules.push(module);
    };

    let widths = WIDTHS.map(Source::Constant).into_iter();
    for (width, number) in widths.chain([Source::Uniform, Source::Memory]).zip(0..) {
        add(&format!("tiles-{number}"), &|module, turn| {
            tiles::add_further(module, width, 2 * parts, turn);
        });
    }
    add("blocks", &|module, turn| {
        block::add_share(module, &Collective::further(Team::Block), None, parts, turn);
        block::add_every_kind(module, None, turn);
    });

    // On NVIDIA an assumed size changes the method of these.
    let (narrow, others): (Vec<_>, Vec<_>) =
        Collective::all(Team::Block).into_iter().partition(|it| {
            it.op().is_some()
                && it.value_type().map(Type::bits) == Some(32)
                && it.amount().is_none()
        });
    for (_, shape @ [x, y, z]) in super::share(ASSUMED, parts, turn(target)) {
        add(&format!("blocks-of-{x}x{y}x{z}"), &|module, turn| {
            block::add_share(
                module,
                &narrow,
                Some(shape),
                if parts == 1 { 2 } else { 6 },
                turn,
            );
            block::add_share(module, &others, Some(shape), 12, turn);
            block::add_every_kind(module, Some(shape), turn);
            assumed::add_positions(module, shape);
        });
    }

    if !target.is_amd() {
        add("groups", &|module, _| {
            let folds = Function::all()
                .into_iter()
                .filter(|it| matches!(it, Function::Fold(..)));
            for function in folds {
                let probe = Probe::new(function.export(), MaskSource::Memory);
                let context = Context::Staggered;
                Probe { context, ..probe }.add_to(module);
            }
        });
    }
    modules
}

#[test]
fn each_vendor_has_every_function_with_and_without_a_promise() {
    use crate::suite::step::statement;
    use gpuintrin_harness::NVIDIA_TARGETS;

    for targets in [&AMD_TARGETS[..], &NVIDIA_TARGETS[..]] {
        let modules = Vec::from_iter(targets.iter().copied().flat_map(thorough));
        let source = |has_promise: bool| {
            let sources = modules.iter().map(Module::source);
            String::from_iter(sources.filter(|it| it.contains("assume_block_size") == has_promise))
        };
        let further = [Team::Tile, Team::Block].map(Collective::further).concat();
        for (source, functions) in [
            (source(false), further),
            (source(true), Collective::all(Team::Block)),
        ] {
            for function in functions {
                let call = statement(function, 1, "WIDTH");
                // What follows has the places of the words, and the width.
                let start = ["&", "w[", "WIDTH"].map(|mark| call.find(mark).unwrap_or(call.len()));
                let start = &call[..start.into_iter().min().unwrap_or_default()];
                assert!(source.contains(start), "{targets:?} lack {call}");
            }
        }
    }
}
