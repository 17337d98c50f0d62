//! The checks of `kernels/basics.c` and `kernels/extensions.c`.

use super::grid::{self, Block};
use super::{Kernel, Module, same};
use anyhow::{Context, Result, ensure};
use gpuintrin_harness::{Arg, Capability, Device, Launch, Vendor};
use gpuintrin_model::cases::{Arrival, Callers, SHAPES};
use gpuintrin_model::{Role, lanes_of, lanes_with, low_bits};

/// Adds the kernels that compile on clang's header too.
pub fn add_basics(module: &mut Module) {
    module.add_source(include_str!("../../kernels/basics.c"));
    module.add_check("ids", ids);
    // SPIR-V lacks the last two, and Intel's runtime for CPUs cannot tell one memory from another.
    if module.target.vendor() != Vendor::Spirv {
        module.add_check("pointers", pointers);
        module.add_check("exits", exits);
        module.add_check("suspends", suspends);
    }
    module.add_check("barrier_orders_shared", exchange);
    module.add_check("barrier_orders_global", exchange);
    module.add_check("lane_barrier", lane_barrier);
}

pub fn add_extensions(module: &mut Module) {
    module.add_source(include_str!("../../kernels/extensions.c"));
    module.add_check("positions", positions);
    module.add_check("clocks", clocks);
    for scope in ["block", "device", "system"] {
        module.add_check(&format!("fence_{scope}"), message);
    }
    module.add_check("local_barrier", exchange);
    if module.target.is_amd() {
        module.add_check("m0", m0);
    }
}

/// Runs a kernel that writes `words` words a thread on grids of every kind. `expected` gives those
/// words for the thread with a flat id in a block.
fn on_every_grid(
    kernel: &Kernel,
    words: usize,
    expected: impl Fn(Launch, &Block, u32) -> Vec<u64>,
) -> Result<()> {
    let mut grids = vec![
        Launch::linear(1, 1),
        Launch::linear(3, 100),
        Launch::blocks([2, 3, 1], [9, 11, 1]),
        Launch::blocks([4, 3, 2], [5, 6, 7]),
        Launch::linear(1, 1024),
        Launch::blocks([1, 1, 1], [1, 1024, 1]),
        Launch::blocks([1, 1, 2], [1, 2, 64]),
    ];
    // Clang's header miscounts partial blocks.
    if kernel.has_partial_blocks() && kernel.module.toolchain.is_ours() {
        grids.extend(grid::PARTIAL);
    }
    for (grid, bad_dim) in grids
        .into_iter()
        .zip([3, -1, i32::MAX, i32::MIN, 256].into_iter().cycle())
    {
        let mut out = vec![u64::MAX; grid::slots(grid) * words];
        kernel.run(
            grid,
            &mut [
                Arg::output(&mut out),
                Arg::value(words as u32),
                Arg::value(bad_dim),
            ],
        )?;
        for block in grid::blocks(grid) {
            for (flat_id, &(slot, thread)) in block.threads.iter().enumerate() {
                same(
                    &out[slot * words..][..words],
                    &expected(grid, &block, flat_id as u32),
                )
                .with_context(|| {
                    format!("thread {thread:?} of block {:?} in {grid:?}", block.id)
                })?;
            }
        }
    }
    Ok(())
}

fn ids(kernel: &Kernel) -> Result<()> {
    let wave = kernel.machine().wave_size;
    on_every_grid(kernel, 31, |grid, block, flat_id| {
        let thread = block.threads[flat_id as usize].1;
        let mut words = Vec::new();
        for (xyz, bad_dim) in [
            (grid.num_blocks(), 1),
            (block.id, 0),
            (grid.block, 1),
            (thread, 0),
        ] {
            words.extend(
                xyz.iter()
                    .chain(&xyz)
                    .chain(&[bad_dim])
                    .map(|&word| u64::from(word)),
            );
        }
        let lanes = (block.threads.len() as u32 - flat_id / wave * wave).min(wave);
        words.extend([wave.into(), (flat_id % wave).into(), low_bits(lanes)]);
        words
    })
}

fn positions(kernel: &Kernel) -> Result<()> {
    let wave = kernel.machine().wave_size;
    on_every_grid(kernel, 12, |grid, block, flat_id| {
        let thread = block.threads[flat_id as usize].1;
        let [x, y, z] = std::array::from_fn(|dim| block.id[dim] * grid.block[dim] + thread[dim]);
        let num_waves = (block.threads.len() as u32).div_ceil(wave);
        let (below, own) = (low_bits(flat_id % wave), 1 << (flat_id % wave));
        let above = low_bits(wave) & !below & !own;
        let numbers = [flat_id, x, y, z, 0, flat_id / wave, num_waves].map(u64::from);
        numbers
            .into_iter()
            .chain([below, below | own, own, own | above, above])
            .collect()
    })
}

fn pointers(kernel: &Kernel) -> Result<()> {
    let (local, private, other) = (1, 2, 0);
    let mut out = [u32::MAX; 12];
    kernel.run(Launch::linear(1, 1), &mut [Arg::output(&mut out)])?;
    same(
        &out,
        &[local, local, private, other, other, other].repeat(2),
    )
}

/// On AMDGPU the whole wave ends, so there whole waves leave.
fn exits(kernel: &Kernel) -> Result<()> {
    let machine = kernel.machine();
    let together = if machine.vendor == Vendor::Amd {
        machine.wave_size
    } else {
        3
    };
    let leaves: Vec<u32> = (0..200).map(|thread| thread / together % 2).collect();
    let mut progress = vec![0_u32; leaves.len()];
    let arguments = &mut [Arg::input(&leaves), Arg::output(&mut progress)];
    let outcome = kernel.run(Launch::linear(1, 200), arguments);
    // Only AMD GPUs have such waves, so the CPU launch must report lanes that exit without the others.
    if matches!(kernel.device, Device::Cpu) && machine.wave_size == 64 {
        ensure!(
            format!("{outcome:?}").contains("exits without lane"),
            "no report: {outcome:?}"
        );
        return Ok(());
    }
    outcome?;
    same(
        &progress,
        &leaves.iter().map(|leaves| 2 - leaves).collect::<Vec<_>>(),
    )
}

fn suspends(kernel: &Kernel) -> Result<()> {
    let mut words = [0_u32; 2];
    kernel.run(
        Launch::linear(1, 128),
        &mut [Arg::output(&mut words), Arg::value(42_u32)],
    )?;
    same(&words, &[42, 42])
}

fn message(kernel: &Kernel) -> Result<()> {
    let secret = kernel.rng().u32(1..);
    let mut words = [secret, 0, 0, 0];
    kernel.run(Launch::linear(1, 128), &mut [Arg::output(&mut words)])?;
    same(&words, &[secret, secret, secret, 1])
}

fn exchange(kernel: &Kernel) -> Result<()> {
    const ROUNDS: u32 = 3;
    let mut rng = kernel.rng();
    for (threads, reversed) in [(1, false), (180, false), (180, true), (1024, false)] {
        let mut values: Vec<u32> = (0..threads).map(|_| rng.u32(..)).collect();
        let expected: Vec<u32> = values
            .iter()
            .rev()
            .map(|value| value.wrapping_add(ROUNDS))
            .collect();
        let launch = Launch::linear(1, threads).last_wave_first(reversed);
        kernel.run(launch, &mut [Arg::output(&mut values), Arg::value(ROUNDS)])?;
        same(&values, &expected)
            .with_context(|| format!("{threads} threads, waves reversed: {reversed}"))?;
    }
    Ok(())
}

fn lane_barrier(kernel: &Kernel) -> Result<()> {
    let machine = kernel.machine();
    let mut rng = kernel.rng();
    let (mut masks, mut sources) = (Vec::new(), Vec::new());
    for shape in 0..SHAPES {
        let wave = Callers::Groups.wave(
            &mut rng,
            machine,
            shape,
            Arrival::at_start(machine.wave_size),
        );
        let (first, callers) = (masks.len(), lanes_with(&wave, Role::Calls));
        for (id, lane) in wave.iter().enumerate() {
            let group = if lane.role == Role::Calls {
                lane.mask & callers
            } else {
                0
            };
            let next = lanes_of(group)
                .find(|&other| other > id)
                .or(lanes_of(group).next());
            masks.push(if group == 0 { 0 } else { lane.mask });
            sources.push((first + next.unwrap_or(id)) as u32);
        }
    }
    let mut values: Vec<u32> = (0..masks.len() as u32).collect();
    let launch = Launch::linear(1, masks.len() as u32);
    kernel.run(
        launch,
        &mut [
            Arg::input(&masks),
            Arg::input(&sources),
            Arg::output(&mut values),
        ],
    )?;
    same(
        &values,
        &sources
            .iter()
            .map(|&source| sources[source as usize])
            .collect::<Vec<_>>(),
    )
}

fn clocks(kernel: &Kernel) -> Result<()> {
    let mut readings = [0_u64; 4];
    kernel.run(Launch::linear(1, 1), &mut [Arg::output(&mut readings)])?;
    let is_short = kernel.module.target.has(Capability::ShortClock);
    let cycle_bits = if is_short { 20 } else { 64 };
    for (clock, bits, [before, after]) in [
        ("clock", cycle_bits, [readings[0], readings[1]]),
        ("steady_clock", 64, [readings[2], readings[3]]),
    ] {
        let range = low_bits(bits);
        let elapsed = after.wrapping_sub(before) & range;
        // The interpreter starts its clocks above 2^32, so that a lost high word shows.
        let keeps_high_word =
            !matches!(kernel.device, Device::Interpreter) || bits <= 32 || before >> 32 != 0;
        ensure!(
            before.max(after) <= range && (1..1 << 40).contains(&elapsed) && keeps_high_word,
            "__gpu_{clock}, of {bits} bits, went from {before:#x} to {after:#x}"
        );
    }
    Ok(())
}

fn m0(kernel: &Kernel) -> Result<()> {
    let value = 0x1234_u32;
    for (base, step, last) in [
        (0x100_u32, 0x4000_u32, 7 + 0x100),
        (0xFFFF_FFF0, 0x20, 0x20 + 9),
    ] {
        let mut out = [0_u32; 5];
        kernel.run(
            Launch::linear(1, 32),
            &mut [
                Arg::output(&mut out),
                Arg::input(&[value; 32]),
                Arg::value(base),
                Arg::value(step),
            ],
        )?;
        let sum = base.wrapping_add(step);
        same(&out, &[base, sum, sum + 256, 2 * value, 2 * value + last])?;
    }
    Ok(())
}
