//! Kernels that add to bins through a block's cache, and their checks.

use super::{Kernel, Module, rows, same};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpuintrin_harness::{Arg, Launch};
use gpuintrin_model::cases::{Arrival, Callers, SHAPES};
use gpuintrin_model::values::pick;
use gpuintrin_model::{Role, Type};

/// Each way to pass a mask, and the lanes that may call with it.
pub const MASKS: [(&str, Callers); 3] = [
    ("add[0]", Callers::Groups),
    ("__gpu_lane_mask()", Callers::OneGroup),
    ("ALL_LANES", Callers::Everyone),
];
const ROUNDS: u32 = 3;

/// Without a constant number of `slots`, each launch has another.
pub fn add_to(
    module: &mut Module,
    ty: Type,
    (mask, callers): (&str, Callers),
    slots: Option<u32>,
    launches: usize,
) {
    let name = format!("scatter_{ty}_{}", module.kernels().count());
    let text = slots.map_or("slots".into(), |it| it.to_string());
    module.add_source(rows::MACROS);
    module.add_source(&format!("SCATTER({name}, {ty}, {mask}, {text})"));
    module.add_check(&name, move |kernel| {
        let rng = &mut kernel.rng();
        (0..launches).try_for_each(|number| {
            let slots = slots.unwrap_or([1, 7, 64, 2, 1001, 2048, 33][number % 7]);
            verify(kernel, rng, ty, callers, slots, number)
        })
    });
}

/// Any integer, or a float of which 2^14 add up exactly in any order.
fn addend(rng: &mut Rng, ty: Type) -> u64 {
    let most = 1_i64 << (ty.precision() - 15);
    match ty.is_float() {
        true => ty.encode(rng.i64(-most..most) as f64 / 8.0),
        false => rng.u64(..) & ty.all_ones(),
    }
}

fn verify(
    kernel: &Kernel,
    rng: &mut Rng,
    ty: Type,
    callers: Callers,
    slots: u32,
    number: usize,
) -> Result<()> {
    let (machine, keys) = (kernel.machine(), pick(rng, &[1, 5, 300, 5000]));
    let wave = machine.wave_size;
    let shapes = [
        [wave + 7, 1, 1],
        [2 * wave, 1, 1],
        [wave, 3, 1],
        [3, 1, 1],
        [1024, 1, 1],
    ];
    let shape = shapes[number % shapes.len()];
    let (threads, launch) = (
        shape[0] * shape[1],
        Launch::blocks([2, 1, 1], shape).last_wave_first(rng.bool()),
    );
    // The least and the greatest key could both be taken for the mark of an empty slot.
    let first_key = [0, u32::MAX - (keys - 1), (1 << 31) - keys / 2][number % 3];
    let mut expected = Vec::from_iter((0..2 * keys).map(|_| addend(rng, ty)));
    let bytes = |values: &[u64]| {
        let bytes = |value: &u64| value.to_le_bytes().into_iter().take(ty.bits() as usize / 8);
        Vec::from_iter(values.iter().flat_map(bytes))
    };
    let (mut bins, mut adds, mut damage) = (bytes(&expected), Vec::new(), [0_u32]);
    // Each of the two passes has both blocks in each round.
    for turn in 0..2 * ROUNDS * 2 {
        for first in (0..threads).step_by(wave as usize) {
            let arrival = Arrival {
                may_exit: false,
                ..Arrival::at_start(wave.min(threads - first))
            };
            let (shape, hot_in_8) = (rng.usize(..SHAPES), pick(rng, &[0, 4, 7, 8]));
            let hot = [0, keys - 1, keys / 2];
            let hot = &hot[rng.usize(..2)..][..rng.usize(1..3)];
            for lane in callers.wave(rng, machine, shape, arrival) {
                let bin = if rng.u32(..8) < hot_in_8 {
                    pick(rng, hot)
                } else {
                    rng.u32(..keys)
                };
                let (x, calls) = (addend(rng, ty), lane.role == Role::Calls);
                adds.push([
                    if calls { lane.mask } else { 0 },
                    (first_key + bin).into(),
                    x,
                ]);
                if calls {
                    let sum = &mut expected[(turn / (ROUNDS * 2) * keys + bin) as usize];
                    *sum = ty.add(*sum, x);
                }
            }
        }
    }
    let mut arguments = vec![
        Arg::input(&adds),
        Arg::output(&mut bins),
        Arg::output(&mut damage),
    ];
    arguments.extend([first_key, keys, ROUNDS, slots].map(Arg::value));
    let outcome = kernel.run(launch, &mut arguments).and_then(|()| {
        ensure!(damage == [0], "the word after the cache has changed");
        same(&bins, &bytes(&expected)).context("the bytes of the bins")
    });
    outcome
        .with_context(|| format!("{keys} keys from {first_key:#x} in {slots} slots, in {launch:?}"))
}
