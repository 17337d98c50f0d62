//! Wraps a GPU of `gpuintrin-host`, so that it takes the tests' `Target` and `Launch`.

use anyhow::{Context, Result, ensure};
use gpuintrin_host::{Device, Kernels};
use gpuintrin_targets::{Launch, NVIDIA_TARGETS, Target};
use std::{fmt, ops::Deref};

/// The limit on registers per thread. A kernel that uses more cannot be launched with blocks of 1,024 threads.
const MAX_REGISTERS: usize = 64;

/// The buffers of the benchmarks' kernels all hold 32-bit words.
pub type Buffer = gpuintrin_host::DeviceBuffer<u32>;

#[derive(Clone, Debug)]
pub struct Gpu(pub Device);

impl Gpu {
    /// Opens this machine's first GPU.
    pub fn open() -> Result<Self> {
        let device = Device::gpu(0, Kernels::NONE);
        device.map(Self).context("no usable GPU")
    }

    pub fn architecture(&self) -> &str {
        self.0.architecture().expect("it is a GPU")
    }

    pub fn can_run(&self, target: Target) -> bool {
        target.suits(self.architecture())
    }

    /// The targets to test on this GPU, oldest first: each tested NVIDIA target that it runs, or else its own.
    pub fn targets(&self) -> Result<Vec<Target>> {
        let own = self.architecture().parse::<Target>();
        let own = own.with_context(|| format!("{self} is not supported"))?;
        let mut targets = Vec::from(NVIDIA_TARGETS);
        targets.retain(|&target| self.can_run(target));
        if targets.is_empty() {
            targets.push(Target::new(own.gpu, self.wave_size()));
        }
        Ok(targets)
    }

    /// The target that suits this GPU best.
    pub fn target(&self) -> Result<Target> {
        Ok(self.targets()?.pop().expect("there is at least one"))
    }

    pub fn load(&self, image: &[u8]) -> Result<Module> {
        let module = self.0.__load(image, Some(MAX_REGISTERS))?;
        Ok(Module(self.0.clone(), module))
    }
}

impl Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.0
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub struct Module(Device, gpuintrin_host::Module);

impl Module {
    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        Ok(Function(&self.0, self.1.function(name)?))
    }
}

/// A loaded kernel. It runs on the same stream as the copies of buffers.
pub struct Function<'a>(&'a Device, gpuintrin_host::Function);

impl Function<'_> {
    /// # Safety
    /// As for [`gpuintrin_host::Function::launch`].
    pub unsafe fn queue(&self, launch: Launch, arguments: &[&[u8]]) -> Result<()> {
        let Launch { grid, block, .. } = launch;
        ensure!(
            launch.has_whole_blocks(),
            "a GPU runs only whole blocks, and {block:?} does not divide {grid:?}"
        );
        let shape = gpuintrin_host::Launch::new(launch.num_blocks(), block);
        let shape = shape.dynamic_shared(launch.dynamic_shared as usize);
        // SAFETY: the arguments are those that the kernel takes, by this function's contract.
        Ok(unsafe { self.1.launch(self.0, shape, arguments) }?)
    }
}
