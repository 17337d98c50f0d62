//! Checks the kernels of `kernels/src/floats` on a device.

pub mod math;

use anyhow::{Result, ensure};
use gpuintrin::{Buffer, cpu};
use gpuintrin_harness::{Launch, Program};
use gpuintrin_test_kernels::floats::{atomics::*, compiler_bugs::*, endless::finite_loops};
use gpuintrin_test_kernels::floats::{loops::*, math::*, memory::*, stack::*};

use crate::Job;
use crate::arguments::{buffer, run, value};

/// A job with a thread for each input.
macro_rules! job {
    ($kernel:ident, $input:expr, $outputs_each:expr) => {{
        let input = Vec::from_iter($input);
        Job {
            name: stringify!($kernel),
            kernel: $kernel,
            blocks: (input.len() / THREADS) as u32,
            block: [THREADS as u32, 1, 1],
            outputs: input.len() * $outputs_each,
            input,
        }
    }};
}

/// Checks all but the functions of [`math`]. A `scale` above 1 adds more cases, for a real GPU.
pub fn check(program: &Program, wave_size: u32, scale: usize) -> Result<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let threads = |blocks: usize| 0..blocks * THREADS;

    let operands = threads(scale).map(|index| match index % 8 {
        0 => [rng.u64(..); 2],
        _ => [rng.u64(..), rng.u64(..)],
    });
    job!(scoped_updates, operands, RESULTS).compare(program, wave_size)?;
    let tickets = threads(3 * scale).len();
    let counts = job!(float_tickets, vec![0; tickets], 2).compare(program, wave_size)?;
    // The grid's two counters give out each ticket once. Each block's two also give out the first `THREADS`.
    for ticket in 0..tickets {
        let expected = 2 + if ticket < THREADS { 6 * scale } else { 0 };
        let drawn = counts[2 + ticket] as usize;
        ensure!(drawn == expected, "ticket {ticket} was drawn {drawn} times");
    }

    let elements = threads(5).map(|_| [(); 8].map(|()| rng.u32(..)));
    job!(wide_elements, elements, 16).compare(program, wave_size)?;
    check_generic_instances(program, wave_size)?;
    check_handshake(program)?;
    check_dynamic_shared(program, wave_size)?;
    check_aligned_argument(program)?;
    check_stacks(program, wave_size, scale)?;
    check_compiler_bugs(program, wave_size)?;

    let seeds = Vec::from_iter(threads(2 * scale).map(|_| rng.u32(..)));
    for job in [
        job!(written_out, seeds.clone(), 1),
        job!(by_fours, seeds.clone(), 1),
        job!(rolled, seeds.clone(), 1),
        job!(finite_loops, seeds[..2 * THREADS].to_vec(), 1),
    ] {
        job.compare(program, wave_size)?;
    }

    let values = Vec::from_iter(threads(2).map(|_| 8.0 * rng.f64() - 4.0));
    let results = job!(powers_and_pairs, values.clone(), 1).compare(program, wave_size)?;
    for ((x, result), n) in values.into_iter().zip(results).zip((-20..=20).cycle()) {
        let expected = [x.powi(n).to_bits(), (x as f32).powi(n).to_bits().into(), 1];
        ensure!(result == expected, "wrong `powi({n})` or `sin_cos` of {x}");
    }

    // The lower halves of the `f32` values that are ties in either 16-bit format, and of their neighbours.
    let ends = [
        0, 1, 0xFFF, 0x1000, 0x1001, 0x3000, 0x7FFF, 0x8000, 0x8001, 0xF000, 0xFFFF,
    ];
    let uppers = (0..1 << 16).filter(|upper| scale > 1 || upper % 128 % 127 == 0);
    let words = uppers.flat_map(|upper: u32| ends.map(|end| upper << 16 | end));
    job!(conversions, words, 1).compare(program, wave_size)?;
    Ok("scoped atomics, wide elements, shared memory, stacks, loops, halves: as on the CPU".into())
}

fn check_generic_instances(program: &Program, wave_size: u32) -> Result<()> {
    let (neighbours_of_words, neighbours_of_pairs) =
        (neighbours::<u32, f32, 32>, neighbours::<[u32; 2], u64, 40>);
    let words = job!(neighbours_of_words, 0..THREADS as u32, 2).compare(program, wave_size)?;
    let pairs = job!(
        neighbours_of_pairs,
        (0..THREADS as u32).map(|it| [it, 7]),
        2
    )
    .compare(program, wave_size)?;
    ensure!(
        words[..4] == [1, 0, 0, 1] && pairs[..2] == [[1, 7], [0, 7]],
        "{words:?} {pairs:?}"
    );
    Ok(())
}

fn check_handshake(program: &Program) -> Result<()> {
    let job = Job {
        block: [128, 1, 1],
        blocks: 1,
        outputs: 2,
        ..job!(handshake, 1..=128, 1)
    };
    let words = job.on_device(program)?;
    ensure!(words == [65, 1], "`handshake` wrote {words:?}");
    Ok(())
}

fn check_aligned_argument(program: &Program) -> Result<()> {
    let matrix = Matrix(std::array::from_fn(|it| 100 + it as u32));
    let mut out = [1_u32; 3];
    let arguments = vec![value(5_u8), value(matrix), value(9_u32), buffer(&mut out)];
    run(program, "aligned_argument", Launch::linear(1, 1), arguments)?;
    ensure!(out == [105, 0, 9], "`aligned_argument` wrote {out:?}");
    Ok(())
}

/// A driver never shrinks the stack, so the kernels that need least come first.
fn check_stacks(program: &Program, wave_size: u32, scale: usize) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(2);
    let threads = || 0..(scale * THREADS) as u32;
    let windows = threads().map(|_| [[(); 9]; 9].map(|row| row.map(|()| rng.u32(..))));
    job!(median, windows, 1).compare(program, wave_size)?;
    for job in [
        job!(with_default_stack, threads().map(|it| it % 30), 1),
        job!(through_pointers, threads(), 1),
        job!(with_stated_stack, threads().map(|it| 150 + it % 30), 1),
    ] {
        job.compare(program, wave_size)?;
    }
    Ok(())
}

fn check_compiler_bugs(program: &Program, wave_size: u32) -> Result<()> {
    job!(packed_halves, 0..THREADS as u16, 1).compare(program, wave_size)?;
    let [nan, half, two] = [f32::NAN, 0.5, 2.0].map(f32::to_bits);
    let pairs = [[0xE3_170D, 0xC32], [nan, 1], [half, 2], [two, 3]];
    let results = job!(miscompiled, pairs.repeat(THREADS / 4), 1).compare(program, wave_size)?;
    let ([quotient, remainder, _], [.., clamped]) = (results[0], results[1]);
    let is_right = [quotient, remainder, clamped] == [4766, 0, 1.0_f32.to_bits()];
    ensure!(is_right, "the CPU miscompiles too: {results:x?}");
    Ok(())
}

fn check_dynamic_shared(program: &Program, wave_size: u32) -> Result<()> {
    for bytes in [0, 4, 1003, 40_000] {
        let [mut on_cpu, mut on_device] = [[[0; 3]; 2 * THREADS]; 2];
        let results = Buffer::new(&mut on_cpu);
        let shape = cpu::Launch::new(2, THREADS as u32).dynamic_shared(bytes as usize);
        (shape.wave_size(wave_size).check_races()).run(|| both_kinds_of_shared(results))?;
        let mut launch = Launch::linear(2, THREADS as u32);
        launch.dynamic_shared = bytes;
        let arguments = vec![buffer(&mut on_device)];
        run(program, "both_kinds_of_shared", launch, arguments)?;
        let is_right = on_device == on_cpu && on_cpu[0][0] == bytes / 4;
        ensure!(is_right, "with {bytes} dynamic bytes: {on_device:?}");
    }
    Ok(())
}
