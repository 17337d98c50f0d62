//! Drives the kernels in `examples/shared`.

use crate::{Arg, Launch, Program};
use anyhow::{Result, ensure};

/// Runs both kernels. In OpenCL C, `reverse_dynamic` also takes the address of its array in shared memory.
pub fn check(program: &Program, dynamic_address: Option<Arg>) -> Result<()> {
    for (kernel, threads, dynamic_shared, address) in [
        ("reverse_static", 200, 0, None),
        ("reverse_dynamic", 200, 200 * 4, dynamic_address),
    ] {
        let mut values = super::random(3 * threads, |rng| rng.u32(..));
        let mut expected = values.clone();
        expected.chunks_mut(threads).for_each(<[u32]>::reverse);
        let mut launch = Launch::linear(3, threads as u32);
        launch.dynamic_shared = dynamic_shared;
        let mut arguments = vec![Arg::output(&mut values)];
        arguments.extend(address);
        program.run(kernel, launch, &mut arguments)?;
        ensure!(values == expected, "{kernel} does not reverse each block");
    }
    Ok(())
}
