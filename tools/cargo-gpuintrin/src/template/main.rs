//! Runs a kernel on this machine's GPU or, if there is none, on the CPU.
#![forbid(unsafe_code)]

use gpuintrin_host::{Device, Launch, Result, include_kernels, launch};

fn main() -> Result<()> {
    let device = Device::open(include_kernels!())?;
    let values = device.upload(&Vec::from_iter(1..=1000))?;
    let mut total = device.zeros(1)?;
    // Four blocks of 256 threads.
    let shape = Launch::new(4, 256);
    launch!(device, shape, kernels::sum(&values, &mut total))?;
    println!("The sum is {} on {device}", total.to_vec()?[0]);
    Ok(())
}
