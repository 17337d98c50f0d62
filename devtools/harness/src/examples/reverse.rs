//! Drives the kernels in `examples/shared`.

use crate::{Arg, Launch, Program};
use anyhow::{Result, ensure};

/// Runs both kernels. In OpenCL C the dynamic one also takes its array's address in shared memory.
pub fn check(program: &Program, dynamic_address: Option<Arg>) -> Result<()> {
    for (kernel, threads, dynamic_shared, address) in [
        ("reverse_static", 200, 0, None),
        ("reverse_dynamic", 200, 200 * 4, dynamic_address),
    ] {
        let mut values = crate::examples::random(3 * threads, |rng| rng.u32(..));
        let mut expected = values.clone();
        expected.chunks_mut(threads).for_each(<[u32]>::reverse);
        let launch = Launch {
            dynamic_shared,
            ..Launch::linear(3, threads as u32)
        };
        let mut arguments = vec![Arg::output(&mut values)];
        arguments.extend(address);
        program.run(kernel, launch, &mut arguments)?;
        ensure!(values == expected, "{kernel} does not reverse each block");
    }
    Ok(())
}
