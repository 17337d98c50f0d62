//! Choosing, making and counting the checks of a run.

use anyhow::{Result, ensure};
use gpuintrin_harness::gpu::Gpu;
use gpuintrin_harness::{Bundle, Device, Program, Target};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Run<'a> {
    pub bundle: &'a Bundle,
    pub device: Device,
    /// Those of the bundle's that the GPU can run.
    pub targets: Vec<Target>,
    only: &'a str,
    passed: AtomicUsize,
    failed: AtomicUsize,
}

impl<'a> Run<'a> {
    pub fn start(bundle: &'a Bundle, gpu: Gpu, only: &'a str) -> Result<Self> {
        let (targets, others): (Vec<Target>, Vec<_>) = bundle
            .targets()
            .iter()
            .partition(|&&target| gpu.can_run(target));
        ensure!(
            !targets.is_empty(),
            "{gpu} can run nothing in this bundle; build it with --gpu {}",
            gpu.target()?
        );
        println!("Running on {gpu}");
        for target in others {
            println!("left out: {target}, which this GPU cannot run");
        }
        Ok(Self {
            bundle,
            device: Device::Gpu(gpu),
            targets,
            only,
            passed: 0.into(),
            failed: 0.into(),
        })
    }

    /// [`check`](Self::check) of the bundle's file `code`, once that is loaded.
    pub fn check_code(&self, code: &Path, checks: impl FnOnce(&Program) -> Vec<Result<String>>) {
        let name = code.strip_prefix(self.bundle.path("")).unwrap_or(code);
        self.check(&name.to_string_lossy(), || match self.device.load(code) {
            Ok(program) => checks(&program),
            Err(error) => vec![Err(error)],
        });
    }

    /// [`check`](Self::check) of work that prints its own details.
    pub fn check_one<T>(&self, name: &str, work: impl FnOnce() -> Result<T>) {
        self.check(name, || vec![work().map(|_| String::new())]);
    }

    /// Makes `checks`, unless `name` is filtered out. One that passes may give lines to print.
    fn check(&self, name: &str, checks: impl FnOnce() -> Vec<Result<String>>) {
        if !name.contains(self.only) {
            return;
        }
        let outcomes = checks();
        let passed = outcomes.iter().flatten().count();
        self.passed.fetch_add(passed, Relaxed);
        self.failed.fetch_add(outcomes.len() - passed, Relaxed);
        // In one piece, as other threads print too.
        let mut report = format!("{name}: {passed} of {} right", outcomes.len());
        for outcome in outcomes {
            match outcome {
                Ok(text) => report.extend(text.lines().map(|line| format!("\n  {line}"))),
                Err(error) => report += &format!("\nFAILED {error:#}"),
            }
        }
        println!("{report}");
    }

    pub fn finish(self) -> Result<()> {
        let (passed, failed) = (self.passed.into_inner(), self.failed.into_inner());
        ensure!(
            passed + failed > 0,
            "nothing has `{}` in its name",
            self.only
        );
        println!("{passed} passed, {failed} failed");
        ensure!(failed == 0, "{failed} of the checks failed");
        Ok(())
    }
}
