//! Drives `examples/sum.c`.

use crate::{Arg, Launch, Program};
use anyhow::{Result, ensure};

/// The wrapping sum of `values`.
fn sum(program: &Program, launch: Launch, values: &[u32]) -> Result<u32> {
    let mut total = [0];
    let count = Arg::value(values.len() as u64);
    program.run(
        "sum",
        launch,
        &mut [Arg::input(values), count, Arg::output(&mut total)],
    )?;
    Ok(total[0])
}

pub(crate) fn check(program: &Program, size: usize) -> Result<()> {
    for (length, launch) in crate::examples::cases(size) {
        let values = crate::examples::random(length, |rng| rng.u32(..));
        let expected = values.iter().copied().fold(0, u32::wrapping_add);
        let total = sum(program, launch, &values)?;
        ensure!(
            total == expected,
            "{length} values sum to {expected}, not {total}"
        );
    }
    Ok(())
}
