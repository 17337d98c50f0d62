//! Drives `examples/compact.c`, whose second kernel takes the results of the first.

use super::{cases, random};
use crate::{Arg, Launch, Program};
use anyhow::{Result, ensure};

/// Returns the positive `values`, in their order.
fn compact(program: &Program, launch: Launch, values: &[i32]) -> Result<Vec<i32>> {
    let (input, count) = (|| Arg::input(values), || Arg::value(values.len() as u32));
    let mut kept_by_block = vec![0u32; launch.num_blocks()[0] as usize];
    let arguments = &mut [input(), count(), Arg::output(&mut kept_by_block)];
    program.run("count_kept", launch, arguments)?;

    let mut output = vec![0; kept_by_block.iter().sum::<u32>() as usize];
    let kept_by_block = Arg::input(&kept_by_block);
    let arguments = &mut [input(), count(), kept_by_block, Arg::output(&mut output)];
    program.run("compact", launch, arguments)?;
    Ok(output)
}

pub(crate) fn check(program: &Program, size: usize) -> Result<()> {
    for (length, launch) in cases(size) {
        // About half are kept, then none, then all.
        for range in [-999..999, -999..1, 1..999] {
            let values = random(length, |rng| rng.i32(range.clone()));
            let expected: Vec<_> = values.iter().copied().filter(|&value| value > 0).collect();
            let output = compact(program, launch, &values)?;
            ensure!(
                output == expected,
                "of {length} values in {range:?}, the {} kept are not the CPU's {}",
                output.len(),
                expected.len()
            );
        }
    }
    Ok(())
}
