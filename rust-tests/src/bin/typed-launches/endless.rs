//! Kernels that must never end. Nothing can stop them but the end of their process, so a child process runs them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use gpuintrin_host::{Device, DeviceBuffer, Launch, Result, launch};
use gpuintrin_test_kernels::floats::endless::*;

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

const STILL_RUNNING: &str = "it is still running";

/// Runs in the child. Prints one line on what the kernel of that `name` does with an index out of bounds.
pub fn run(gpu: &Device, name: &str) -> Result<()> {
    let found = KERNELS.iter().find(|it| it.0 == name);
    let (_, kernel) = found.expect("there is such a kernel");
    let mut out = gpu.zeros(4)?;
    kernel(gpu, 2, &mut out)?;
    assert_eq!(out.to_vec()?, [0, 0, 7, 0]);
    thread::spawn(|| {
        thread::sleep(Duration::from_secs(2));
        println!("{STILL_RUNNING}");
    });
    match kernel(gpu, 130, &mut out).and_then(|()| gpu.synchronize()) {
        Ok(()) => println!("it has ended"),
        Err(error) => println!("{error}"),
    }
    Ok(())
}

pub fn check_in_children(gpu: &Device) {
    for &(name, _) in KERNELS {
        let expected = match name {
            "halve_recursively" if !crate::survives_a_trap(gpu) => continue,
            "halve_recursively" => "may need a `#[stack_size(..)]`",
            _ => STILL_RUNNING,
        };
        let mut child = Command::new(env::current_exe().unwrap());
        let mut child = child.arg(name).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(lines.next().and_then(|it| it.ok())));
        let said = receiver.recv_timeout(Duration::from_secs(60));
        child.kill().and_then(|()| child.wait()).unwrap();
        let said = said.ok().flatten().unwrap_or_default();
        assert!(said.contains(expected), "`{name}`: {said}");
        println!("`{name}`: {said}");
    }
}
