//! Every example against the CPU on every AMD target, assembled for NVIDIA, and bundled.

use gpuintrin_demo::wc::{Counter, Rule};
use gpuintrin_demo::{COMPACT, EXAMPLES, Example, SOFTMAX, SUM, WC};
use gpuintrin_harness::{AMD_TARGETS, Device, NVIDIA_TARGETS, ptxas};
use std::{fs, process::Command};

fn agrees_with_the_cpu(example: Example) {
    for target in AMD_TARGETS {
        let code = example.compile(target).run().unwrap();
        example.check(&Device::Interpreter, &code).unwrap();
    }
}

#[test]
fn wc() {
    agrees_with_the_cpu(WC);
}

#[test]
fn sum() {
    agrees_with_the_cpu(SUM);
}

#[test]
fn compact() {
    agrees_with_the_cpu(COMPACT);
}

#[test]
fn softmax() {
    agrees_with_the_cpu(SOFTMAX);
}

#[test]
fn wc_sums_with_dpp() {
    for target in AMD_TARGETS {
        let code = WC.compile(target).run().unwrap();
        let program = Device::Interpreter.load(code).unwrap();
        let counts = Counter::new(&program, Rule::POSIX).add(b"two words");
        let counts = counts.unwrap().unwrap();
        // At most three stores and one load of each wave's counts, and no permute.
        assert!(counts.lds <= 4 * counts.waves, "{target}: {counts:?}");
    }
}

#[test]
fn sum_has_four_wide_loads_in_flight() {
    let ptx = fs::read_to_string(SUM.compile(NVIDIA_TARGETS[2]).run().unwrap()).unwrap();
    let wide_loads = |block: &str| block.matches("ld.global.nc.v4.").count();
    assert_eq!(ptx.split("bra").map(wide_loads).max(), Some(4), "{ptx}");
}

#[test]
fn ptxas_accepts_every_example() {
    let cubin = tempfile::NamedTempFile::new().unwrap();
    for target in NVIDIA_TARGETS {
        for example in EXAMPLES {
            let output = Command::new(ptxas().unwrap())
                .args(["--gpu-name", target.gpu, "--output-file"])
                .args([cubin.path(), &example.compile(target).run().unwrap()])
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{} for {target}: {output:?}",
                example.name
            );
        }
    }
}

#[test]
fn a_bundle_holds_every_kernel_and_wants_a_gpu() {
    let folder = tempfile::TempDir::with_prefix("a bundle ").unwrap();
    let mut demo = Command::new(env!("CARGO_BIN_EXE_gpuintrin-demo"));
    assert!(
        demo.arg("bundle")
            .arg(folder.path())
            .status()
            .unwrap()
            .success()
    );
    let kernels = folder.path().join("example-kernels");
    assert!(fs::read_dir(&kernels).unwrap().count() >= 4 * 13);
    SUM.check(
        &Device::Interpreter,
        &kernels.join("sum-gfx1100-wave64.hsaco"),
    )
    .unwrap();

    let output = Command::new(folder.path().join("gpuintrin-demo"))
        .arg("examples")
        .env_clear()
        .envs([
            ("CUDA_VISIBLE_DEVICES", "-1"),
            ("HIP_VISIBLE_DEVICES", "-1"),
        ])
        .output()
        .unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && error.contains("error: no usable GPU"),
        "{error}"
    );
}
