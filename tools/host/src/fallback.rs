//! Launches on the CPU in place of a GPU. The CPU launch's defaults are for tests, and would stop kernels
//! that a GPU runs.

use std::time::Duration;

use gpuintrin::__private::registry::Registered;
use gpuintrin::cpu::Launch;

/// `launch` with a GPU's limits, except where the caller has set others.
pub(crate) fn as_on_a_gpu(mut launch: Launch, kernel: &Registered) -> Launch {
    if has_default(launch, "time_limit") {
        launch = launch.time_limit(Duration::MAX);
    }
    if kernel.stack_size > 0 && has_default(launch, "stack_size") {
        // Frames are many times larger in a debug build. Pages that are not used cost nothing.
        launch = launch.stack_size((512 << 10) + 32 * kernel.stack_size as usize);
    }
    launch
}

/// A `Launch` shows its settings only in its `Debug` form.
fn has_default(launch: Launch, setting: &str) -> bool {
    let value = |launch| {
        let all = format!("{launch:?}");
        Some(all.split_once(setting)?.1.split(',').next()?.to_owned())
    };
    value(launch) == value(Launch::new(1, 1))
}

#[test]
fn only_default_limits_are_lifted() {
    let kernel = Registered {
        function: &(),
        name: "",
        signature: 0,
        block_size: [0; 3],
        stack_size: 16 << 10,
    };
    let plain = Launch::new(2, 64).seed(3);
    let own = plain.time_limit(Duration::from_secs(1)).stack_size(4096);
    let lifted = plain.time_limit(Duration::MAX).stack_size(1 << 20);
    for (launch, expected) in [(plain, lifted), (own, own)] {
        assert_eq!(
            format!("{:?}", as_on_a_gpu(launch, &kernel)),
            format!("{expected:?}")
        );
    }
}
