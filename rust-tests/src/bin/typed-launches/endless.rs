//! Kernels that must never end.

use gpuintrin_host::{Device, DeviceBuffer, Launch, Result, launch};
use gpuintrin_test_kernels::floats::endless::*;

use crate::children::{STILL_RUNNING, output_of, tell};

type Kernel = fn(&Device, usize, &mut DeviceBuffer<u32>) -> Result<()>;

macro_rules! kernels {
    ($($name:ident),*) => {
        const KERNELS: &[(&str, Kernel)] = &[$((
            stringify!($name),
            |gpu, index, out| launch!(gpu, Launch::new(1, 1), $name(index, 999, out)),
        )),*];
    };
}
kernels! { halve, halve_and_read, halve_and_write, halve_nested, spin, halve_recursively }

/// Runs in the child. Prints one line on what the kernel of that `name` does with an index out of bounds.
pub fn run(gpu: &Device, name: &str) -> Result<()> {
    let found = KERNELS.iter().find(|it| it.0 == name);
    let (_, kernel) = found.expect("there is such a kernel");
    let mut out = gpu.zeros(4)?;
    kernel(gpu, 2, &mut out)?;
    assert_eq!(out.to_vec()?, [0, 0, 7, 0]);
    tell(|| kernel(gpu, 130, &mut out).and_then(|()| gpu.synchronize()))
}

pub fn check(gpu: &Device) {
    for &(name, _) in KERNELS {
        let expected = match name {
            "halve_recursively" if !crate::survives_a_trap(gpu) => continue,
            "halve_recursively" => "may need a `#[stack_size(..)]`",
            _ => STILL_RUNNING,
        };
        let said = output_of(name);
        assert!(said.contains(expected), "`{name}`: {said}");
        print!("`{name}`: {said}");
    }
}
