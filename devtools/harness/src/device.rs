//! One way to run a kernel, whether in the interpreter, on the CPU or on a GPU.

use crate::gpu::{Gpu, Module};
use crate::opencl::OpenCl;
use crate::server::Server;
use crate::{Compile, Header, Launch, Ptx, Target, Vendor, objdump};
use amdgpu_interpreter::{CodeObject, Counts, Kernel, Memory};
use anyhow::{Context, Result, bail};
use bytemuck::Pod;
use std::any::TypeId;
use std::{fmt, fs, path::Path, process::Command};
use tempfile::TempDir;

/// Where kernels run.
#[derive(Clone, Debug)]
pub enum Device {
    Interpreter,
    /// The CPU launch.
    Cpu,
    Gpu(Gpu),
    OpenCl(OpenCl),
    /// Not a device: a test can inspect the PTX, but cannot run it.
    PtxReader,
}

impl Device {
    /// The device that loads code for `target` on a machine without a GPU.
    pub fn for_target(target: Target) -> Self {
        match target.vendor() {
            Vendor::Amd => Self::Interpreter,
            Vendor::Nvidia => Self::PtxReader,
            Vendor::Spirv => Self::OpenCl(OpenCl::new(target.wave_size)),
        }
    }

    /// Compiles for this device, and loads the result.
    pub fn build(&self, compile: &Compile) -> Result<Program> {
        if !matches!(self, Self::Cpu) {
            return Ok(self.load(compile.run()?)?.built_with(compile.header));
        }
        let folder = TempDir::with_prefix("on the CPU ")?;
        let path = folder.path().join("kernels");
        compile.run_for_cpu(&path)?;
        let mut program = Command::new(path);
        // By default, ThreadSanitizer reports a race within the CPU launch itself and then continues.
        program.env("TSAN_OPTIONS", "halt_on_error=1");
        let server = Server::new(program, folder)?;
        Ok(Program(Code::Served(Box::new(server))))
    }

    /// Loads the output of [`Compile::run`](crate::Compile::run). Loading on a GPU needs no LLVM tool.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Program> {
        let path = path.as_ref();
        Ok(Program(match self {
            Self::Interpreter => Code::Interpreted(Box::new(CodeObject::load(path, objdump()?)?)),
            Self::Cpu => bail!("the CPU launch takes only what it builds itself"),
            Self::PtxReader => Code::Ptx(Ptx::read(path)?),
            Self::OpenCl(runtime) => Code::Served(Box::new(runtime.serve(path)?)),
            Self::Gpu(gpu) => {
                let load = || gpu.load(&fs::read(path)?);
                let module = load().with_context(|| format!("cannot load {}", path.display()))?;
                Code::OnGpu(gpu.clone(), module)
            }
        }))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Interpreter => f.write_str("the AMDGPU interpreter"),
            Self::Cpu => f.write_str("the CPU launch"),
            Self::PtxReader => f.write_str("no device"),
            Self::Gpu(gpu) => gpu.fmt(f),
            Self::OpenCl(runtime) => {
                write!(f, "Intel's OpenCL runtime, with {} lanes", runtime.lanes)
            }
        }
    }
}

/// One argument of a kernel.
pub struct Arg<'a>(pub(crate) Kind<'a>);

pub(crate) enum Kind<'a> {
    Input(&'a [u8]),
    Output(&'a mut [u8]),
    /// The bytes of an integer or a structure, and their alignment.
    Value(Vec<u8>, usize),
    /// The CPU launch passes a float in other registers than an integer.
    Float(Vec<u8>),
}

impl<'a> Arg<'a> {
    /// A pointer to a copy of `values` on the device.
    pub fn input<T: Pod>(values: &'a [T]) -> Self {
        Self(Kind::Input(bytemuck::cast_slice(values)))
    }

    /// As [`input`](Self::input), and copied back when the kernel has ended.
    pub fn output<T: Pod>(values: &'a mut [T]) -> Self {
        Self(Kind::Output(bytemuck::cast_slice_mut(values)))
    }

    /// A parameter passed by value.
    pub fn value<T: Pod>(value: T) -> Self {
        let bytes = bytemuck::bytes_of(&value).to_vec();
        match [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<T>()) {
            true => Self(Kind::Float(bytes)),
            false => Self(Kind::Value(bytes, align_of::<T>())),
        }
    }

    /// Returns the parameter's bytes and alignment. `upload` copies a buffer to the device, and returns its address.
    fn lower(&self, upload: impl FnOnce(&[u8]) -> Result<u64>) -> Result<(Vec<u8>, usize)> {
        let address = match &self.0 {
            Kind::Input(bytes) => upload(bytes)?,
            Kind::Output(bytes) => upload(bytes)?,
            Kind::Value(bytes, alignment) => return Ok((bytes.clone(), *alignment)),
            Kind::Float(bytes) => return Ok((bytes.clone(), bytes.len())),
        };
        Ok((address.to_le_bytes().to_vec(), 8))
    }
}

/// Kernels that are loaded on a [`Device`].
pub struct Program(Code);

enum Code {
    Interpreted(Box<CodeObject>),
    Served(Box<Server>),
    OnGpu(Gpu, Module),
    Ptx(Ptx),
}

/// The resources that a kernel uses besides registers.
#[derive(Debug)]
pub struct Footprint {
    pub calls: usize,
    pub has_stack: bool,
    pub shared_bytes: u32,
}

impl Program {
    /// Without the bitcode's flags gfx11 has dual-issue pairs, and only what the library's waits cover can be checked.
    pub fn built_with(mut self, header: Header) -> Self {
        if let Code::Interpreted(code) = &mut self.0 {
            code.allows_settled_pairs = header.has_bodies();
        }
        self
    }

    /// Runs `kernel` to its end. Only the interpreter counts instructions.
    pub fn run(&self, kernel: &str, launch: Launch, args: &mut [Arg]) -> Result<Option<Counts>> {
        match &self.0 {
            Code::Interpreted(code) => interpret(code.kernel(kernel)?, launch, args).map(Some),
            Code::Served(server) => server.run(kernel, launch, args).map(|()| None),
            Code::OnGpu(gpu, module) => execute(gpu, module, kernel, launch, args).map(|()| None),
            Code::Ptx(_) => bail!("only an NVIDIA GPU can run `{kernel}`"),
        }
    }

    /// The kernel's instructions, in AMDGPU's assembly or in PTX.
    pub fn instructions(&self, kernel: &str) -> Result<Vec<&str>> {
        match &self.0 {
            Code::Ptx(ptx) => ptx.instructions(kernel),
            _ => Ok(self.kernel(kernel)?.assembly()),
        }
    }

    /// The kernel's instructions that start with one of `prefixes`.
    pub fn instructions_like(&self, kernel: &str, prefixes: &[&str]) -> Result<Vec<&str>> {
        let mut all = self.instructions(kernel)?;
        all.retain(|line| prefixes.iter().any(|prefix| line.starts_with(prefix)));
        Ok(all)
    }

    pub fn footprint(&self, kernel: &str) -> Result<Footprint> {
        let calls = self.instructions_like(kernel, &["call", "s_swappc", "s_call"])?;
        let (has_stack, shared_bytes) = if let Code::Ptx(ptx) = &self.0 {
            let has_stack = ptx.body(kernel)?.contains("__local_depot");
            (has_stack, ptx.shared_bytes(kernel)?)
        } else {
            let kernel = self.kernel(kernel)?;
            (kernel.scratch_bytes() > 0, kernel.lds_bytes())
        };
        Ok(Footprint {
            calls: calls.len(),
            has_stack,
            shared_bytes,
        })
    }

    /// The interpreter's view of a kernel: its assembly and its registers.
    pub fn kernel(&self, name: &str) -> Result<Kernel<'_>> {
        match &self.0 {
            Code::Interpreted(code) => Ok(code.kernel(name)?),
            _ => bail!("only the interpreter can show the code of `{name}`"),
        }
    }
}

fn interpret(kernel: Kernel, launch: Launch, arguments: &mut [Arg]) -> Result<Counts> {
    let mut memory = Memory::new();
    let mut addresses = vec![None; arguments.len()];
    let mut packed = Vec::new();
    for (argument, address) in arguments.iter().zip(&mut addresses) {
        let (bytes, alignment) =
            argument.lower(|bytes| Ok(*address.insert(memory.alloc(bytes))))?;
        packed.resize(packed.len().next_multiple_of(alignment), 0);
        packed.extend(bytes);
    }
    let counts = kernel.run(launch, &packed, &mut memory)?;
    for (Arg(kind), address) in arguments.iter_mut().zip(addresses) {
        if let (Kind::Output(output), Some(address)) = (kind, address) {
            output.copy_from_slice(memory.bytes(address));
        }
    }
    Ok(counts)
}

fn execute(
    gpu: &Gpu,
    module: &Module,
    kernel: &str,
    launch: Launch,
    arguments: &mut [Arg],
) -> Result<()> {
    let mut buffers = Vec::from_iter(arguments.iter().map(|_| None));
    let mut parameters = Vec::new();
    for (argument, buffer) in arguments.iter().zip(&mut buffers) {
        let (bytes, _) = argument.lower(|bytes| Ok(buffer.insert(gpu.upload(bytes)?).address()))?;
        parameters.push(bytes);
    }
    let parameters: Vec<&[u8]> = parameters.iter().map(Vec::as_slice).collect();
    // SAFETY: the buffers outlive the wait below. The kernels are this project's own, and the
    // interpreter checks the arguments and the accesses of the same launches.
    unsafe { module.function(kernel)?.queue(launch, &parameters)? };
    gpu.synchronize()?;
    for (Arg(kind), buffer) in arguments.iter_mut().zip(buffers) {
        if let (Kind::Output(output), Some(buffer)) = (kind, buffer) {
            buffer.read(0, output)?;
        }
    }
    Ok(())
}
