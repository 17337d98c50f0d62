//! Runs `sums.c` with this library's header and with clang's.

use anyhow::{Context, Result, ensure};
use gpuintrin_harness::{Arg, Compile, Counts, Device, Header, Launch, Target, root};

/// Reports the sums of a wave's halves under each header, and the instructions that a whole wave's sum takes.
pub fn compare(target: Target) -> Result<String> {
    let lanes = target.wave_size;
    let (values, half) = (Vec::from_iter(1..=lanes), lanes as usize / 2);
    let sums_of = |group: usize| {
        let sum = |members: &[u32]| vec![members.iter().sum::<u32>(); group];
        Vec::from_iter(values.chunks(group).flat_map(sum))
    };
    let both = |sums: &[u32]| format!("{} and {}", sums[0], sums[half]);

    let mut answers = format!("  {:<14}{}\n", "CPU", both(&sums_of(half)));
    let mut costs = String::new();
    for (header, name) in [(Header::Ours, "gpuintrin-rs"), (Header::Clang, "clang 22")] {
        let compile = Compile::new(&root().join("devtools/harness/demo/sums.c"), target);
        let program = Device::Interpreter.load(compile.clang(22).header(header).run()?)?;
        let run = |kernel| -> Result<(Vec<u32>, Counts)> {
            let mut sums = values.clone();
            let arguments = &mut [Arg::output(&mut sums)];
            let counts = program.run(kernel, Launch::linear(1, lanes), arguments)?;
            Ok((sums, counts.context("only the interpreter counts")?))
        };
        let ((of_halves, _), (of_wave, counts)) = (run("sum_of_half")?, run("sum_of_wave")?);
        let is_right = of_halves == sums_of(half);
        ensure!(
            of_wave == sums_of(2 * half) && (is_right || header == Header::Clang),
            "{name} sums a wave to {of_wave:?} and its halves to {of_halves:?}"
        );
        let verdict = if is_right { "right" } else { "wrong" };
        answers += &format!("  {name:<14}{:<16}{verdict}\n", both(&of_halves));
        let (all, lds) = (counts.instructions, counts.lds);
        costs += &format!("  {name:<14}{all} instructions, {lds} of them LDS operations\n");
    }
    Ok(format!(
        "Beside clang's <gpuintrin.h>, both executed for {target} in the AMDGPU interpreter:\n\n\
         The lanes hold 1 to {lanes}, and each half of the wave sums its own.\n{answers}\n\
         A kernel that sums a whole wave executes this much. It is a count, not a time.\n{costs}"
    ))
}
