//! Runs kernels in a server process: on the CPU launch, or on an OpenCL runtime.
//!
//! The server writes one byte once it has loaded its code. A request consists of 64-bit words: the kernel's name,
//! the launch, and each argument after its kind. The name and each argument are a size followed by bytes. The
//! answer is one byte, and then the contents of all buffers. After a bug in the kernel, the server exits without
//! an answer, and the next launch starts a new server.

use crate::Launch;
use crate::device::{Arg, Kind};
use anyhow::{Result, bail};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use tempfile::{NamedTempFile, TempDir};

const INTEGER: u64 = 0;
const FLOAT: u64 = 1;
const BUFFER: u64 = 2;

/// Sets up the command before each start. It may return a folder, which is kept until the server has loaded its code.
pub type Prepare = Box<dyn Fn(&mut Command) -> Result<Option<TempDir>> + Send>;

pub struct Server(Mutex<State>);

struct State {
    program: Command,
    prepare: Prepare,
    running: Option<Child>,
    /// The server's standard error. A pipe would fill up, since nobody reads it while the server runs.
    said: NamedTempFile,
}

impl Server {
    /// `folder` holds the program, and lives as long as the server.
    pub fn new(program: Command, folder: TempDir) -> Result<Self> {
        let keep = move |_: &mut Command| Ok(folder.path()).map(|_| None);
        Self::prepared(program, Box::new(keep))
    }

    pub fn prepared(mut program: Command, prepare: Prepare) -> Result<Self> {
        program.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut state = State {
            program,
            prepare,
            running: None,
            said: NamedTempFile::new()?,
        };
        state.talk(|_| Ok(()))?;
        Ok(Self(Mutex::new(state)))
    }

    pub fn run(&self, kernel: &str, launch: Launch, arguments: &mut [Arg]) -> Result<()> {
        let mut state = self.0.lock().expect("a launch does not panic");
        state.talk(|server| exchange(server, kernel, launch, arguments))
    }
}

impl State {
    /// Starts the server if none is running, and calls `words`. If the server has exited, the error says why.
    fn talk(&mut self, words: impl FnOnce(&mut Child) -> io::Result<()>) -> Result<()> {
        let (mut server, greeting) = match self.running.take() {
            Some(server) => (server, Ok(())),
            None => {
                let _folder = (self.prepare)(&mut self.program)?;
                let mut server = self.program.stderr(File::create(&self.said)?).spawn()?;
                let answer = server.stdout.as_mut().expect("it is piped");
                let greeting = answer.read_exact(&mut [0]);
                (server, greeting)
            }
        };
        if greeting.and_then(|()| words(&mut server)).is_ok() {
            self.running = Some(server);
            return Ok(());
        }
        let status = server.wait_with_output()?.status;
        let said = fs::read(&self.said)?;
        bail!("{} ({status})", String::from_utf8_lossy(&said).trim_end())
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // Waiting closes the server's input, which makes it exit.
        if let Some(server) = &mut self.running {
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
    for (all, threads) in launch.grid.into_iter().zip(launch.block) {
        add(&[all.into(), threads.into()], &[]);
    }
    add(&[launch.dynamic_shared.into(), arguments.len() as u64], &[]);
    for Arg(argument) in &*arguments {
        match argument {
            Kind::Input(bytes) => add(&[BUFFER, bytes.len() as u64], bytes),
            Kind::Output(bytes) => add(&[BUFFER, bytes.len() as u64], bytes),
            Kind::Value(bytes, _) => add(&[INTEGER, bytes.len() as u64], bytes),
            Kind::Float(bytes) => add(&[FLOAT, bytes.len() as u64], bytes),
        }
    }
    let input = server.stdin.as_mut().expect("it is piped");
    input.write_all(&request)?;

    let answer = server.stdout.as_mut().expect("it is piped");
    answer.read_exact(&mut [0])?;
    (arguments.iter_mut()).try_for_each(|Arg(argument)| match argument {
        Kind::Input(bytes) => answer.read_exact(&mut vec![0; bytes.len()]),
        Kind::Output(bytes) => answer.read_exact(bytes),
        Kind::Value(..) | Kind::Float(_) => Ok(()),
    })
}
