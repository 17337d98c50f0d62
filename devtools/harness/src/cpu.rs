//! Kernels that are compiled for the CPU launch, and served by a process of their own.
//!
//! A request is 64-bit words: the kernel's name as a buffer, the launch, and each argument's kind with its
//! value or its buffer. A buffer is its size and its bytes. The answer is one byte, and then all buffers.
//! After a mistake the server ends instead, and the next launch starts another.

use crate::Launch;
use crate::device::{Arg, Kind};
use anyhow::{Result, bail, ensure};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

const INTEGER: u64 = 0;
const FLOAT: u64 = 1;
const BUFFER: u64 = 2;

pub struct Server {
    program: PathBuf,
    running: Mutex<Option<Child>>,
}

impl Server {
    pub fn new(program: &Path) -> Self {
        Self {
            program: program.into(),
            running: Mutex::default(),
        }
    }

    /// Each launch has another seed.
    pub fn run(&self, kernel: &str, launch: Launch, arguments: &mut [Arg]) -> Result<()> {
        ensure!(launch.has_whole_blocks(), "the CPU runs no partial block");
        let mut running = self.running.lock().expect("a launch does not panic");
        let mut server = running.take().map_or_else(|| self.start(), Ok)?;
        if exchange(&mut server, kernel, launch, arguments).is_err() {
            let output = server.wait_with_output()?;
            bail!("{}", String::from_utf8_lossy(&output.stderr).trim_end());
        }
        *running = Some(server);
        Ok(())
    }

    fn start(&self) -> io::Result<Child> {
        let mut server = Command::new(&self.program);
        // ThreadSanitizer would report a race of the launch's own, and go on.
        server.env("TSAN_OPTIONS", "halt_on_error=1");
        server.stdin(Stdio::piped()).stdout(Stdio::piped());
        server.stderr(Stdio::piped()).spawn()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        if let Ok(Some(server)) = self.running.get_mut() {
            let _ = server.wait();
        }
    }
}

fn exchange(
    server: &mut Child,
    kernel: &str,
    launch: Launch,
    arguments: &mut [Arg],
) -> io::Result<()> {
    let mut request = Vec::new();
    let mut add =
        |words: &[u64], bytes: &[u8]| request.extend([bytemuck::cast_slice(words), bytes].concat());
    add(&[kernel.len() as u64 + 1], format!("{kernel}\0").as_bytes());
    for (blocks, threads) in launch.num_blocks().into_iter().zip(launch.block) {
        add(&[blocks.into(), threads.into()], &[]);
    }
    add(&[launch.dynamic_shared.into(), arguments.len() as u64], &[]);
    for Arg(argument) in &*arguments {
        match argument {
            Kind::Input(bytes) => add(&[BUFFER, bytes.len() as u64], bytes),
            Kind::Output(bytes) => add(&[BUFFER, bytes.len() as u64], bytes),
            Kind::Value {
                bytes, is_float, ..
            } => {
                let mut word = [0; 8];
                word[..bytes.len()].copy_from_slice(bytes);
                add(&[if *is_float { FLOAT } else { INTEGER }], &word);
            }
        }
    }
    server
        .stdin
        .as_mut()
        .expect("it is piped")
        .write_all(&request)?;

    let answer = server.stdout.as_mut().expect("it is piped");
    answer.read_exact(&mut [0])?;
    arguments
        .iter_mut()
        .try_for_each(|Arg(argument)| match argument {
            Kind::Input(bytes) => answer.read_exact(&mut vec![0; bytes.len()]),
            Kind::Output(bytes) => answer.read_exact(bytes),
            Kind::Value { .. } => Ok(()),
        })
}
