//! The program on the CPU, and the choice of a device.

use std::process::Command;

fn said(choice: &str, succeeds: bool) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_typed-launches"));
    // These hide the machine's GPUs.
    program.envs([
        ("CUDA_VISIBLE_DEVICES", "-1"),
        ("HIP_VISIBLE_DEVICES", "-1"),
    ]);
    let output = program.env("GPUINTRIN_DEVICE", choice).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.success(), succeeds, "{text}");
    text
}

#[test]
fn with_no_gpu_it_runs_on_the_cpu_and_says_so() {
    let text = said("", true);
    assert!(
        text.contains("kernels run on the CPU, since there is no GPU"),
        "{text}"
    );
    assert!(
        text.contains("index 255 is out of bounds") && text.contains("floats/src/lib.rs:"),
        "{text}"
    );
    assert!(!said("cpu", true).contains("since"));
}

#[test]
fn a_gpu_that_was_asked_for_must_be_there() {
    assert!(said("0", false).contains("there is no GPU"));
    assert!(said("gpu", false).contains("GPUINTRIN_DEVICE takes `cpu` or a number"));
}
