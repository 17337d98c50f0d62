//! Tracks the kernels that may still be running. A GPU reports a failure later, without naming the kernel.

use std::sync::Arc;

use crate::api::{Handle, Status};
use crate::error::Error;
use crate::panics::Panics;

/// What an error says about a kernel.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Kernel {
    pub name: String,
    /// The bytes of stack for each thread, if the kernel recurses.
    pub stack_size: Option<usize>,
    /// Those of its module.
    pub panics: Option<Arc<Panics>>,
}

struct Launch {
    stream: Handle,
    kernel: Arc<Kernel>,
    began: u64,
    /// The time at which the driver's launch call returned, once it has.
    queued: Option<u64>,
}

/// Host threads launch and wait concurrently, so a wait covers only the launches that were queued before it began.
/// Times are the values of a counter.
#[derive(Default)]
pub struct UnderWay {
    launches: Vec<Launch>,
    time: u64,
}

impl UnderWay {
    pub fn now(&mut self) -> u64 {
        self.time += 1;
        self.time
    }

    /// Records `kernel` before the driver is called, since that call may already report its failure. Returns the time.
    pub fn begin(&mut self, stream: Handle, kernel: &Arc<Kernel>) -> u64 {
        let began = self.now();
        self.launches.push(Launch {
            stream,
            kernel: kernel.clone(),
            began,
            queued: None,
        });
        began
    }

    /// Notes the driver's answer to the launch that `began` at that time.
    pub fn answer(&mut self, began: u64, is_refused: bool) {
        let index = self.launches.iter().position(|it| it.began == began);
        let mut launch = self.launches.swap_remove(index.expect("it has begun"));
        if !is_refused {
            // The latest launch of a kernel stands for the earlier ones on its stream.
            let is_same = |it: &Launch| it.stream == launch.stream && it.kernel == launch.kernel;
            self.launches
                .retain(|it| it.queued.is_none() || !is_same(it));
            launch.queued = Some(self.now());
            self.launches.push(launch);
        }
    }

    /// Forgets the launches that a finished wait has covered. The wait `began` at that time, on one stream or on all.
    pub fn end(&mut self, began: u64, stream: Option<Handle>) {
        self.launches.retain(|launch| {
            let is_covered = launch.queued.is_some_and(|queued| queued < began);
            !is_covered || stream.is_some_and(|stream| stream != launch.stream)
        });
    }

    /// The error for a kernel's failure, or `None` if no kernel was running.
    pub fn blame(&self, status: Status, cause: &str) -> Option<Error> {
        let mut kernels = Vec::from_iter(self.launches.iter().map(|it| &*it.kernel));
        kernels.sort();
        kernels.dedup();
        let panic_of = |kernel: &&Kernel| kernel.panics.as_ref()?.describe();
        if let Some(cause) = kernels.iter().find_map(panic_of) {
            kernels.retain(|kernel| panic_of(kernel).is_some());
            let kernels = kernels.iter().map(|it| it.name.clone()).collect();
            return Some(Error::Failed { kernels, cause });
        }
        let mut cause = match status {
            // An illegal instruction, and a failure of no stated kind.
            715 | 719 => format!("it trapped: {cause}"),
            _ => cause.into(),
        };
        for Kernel {
            name, stack_size, ..
        } in &kernels
        {
            if let Some(bytes) = stack_size {
                cause += &format!(
                    "; `{name}` recurses, and may need a `#[stack_size(..)]` above its {bytes} bytes"
                );
            }
        }
        cause += "; with GPUINTRIN_DEVICE=cpu, a kernel in Rust gives its line";
        let kernels = Vec::from_iter(kernels.iter().map(|it| it.name.clone()));
        (!kernels.is_empty()).then_some(Error::Failed { kernels, cause })
    }
}

#[test]
fn a_wait_covers_only_the_launches_that_were_queued_before_it() {
    let kernel = |name: &str| {
        let (name, stack_size, panics) = (name.into(), None, None);
        Arc::new(Kernel {
            name,
            stack_size,
            panics,
        })
    };
    let mut all = UnderWay::default();
    let [early, slow, again] =
        ["early", "slow", "again"].map(|it| all.begin(Handle::NULL, &kernel(it)));
    all.answer(early, false);
    all.answer(again, false);
    let wait = all.now();
    all.answer(slow, false);
    for (name, is_refused) in [("again", false), ("again", true), ("refused", true)] {
        let began = all.begin(Handle::NULL, &kernel(name));
        all.answer(began, is_refused);
    }
    all.end(wait, None);
    let error = all.blame(700, "a fault");
    assert!(matches!(error, Some(Error::Failed { kernels, .. }) if kernels == ["again", "slow"]));
}
