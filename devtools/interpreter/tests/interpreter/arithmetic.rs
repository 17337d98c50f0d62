//! The same C must give the same bits on the interpreter as on the host.

use std::fs::{self, File};
use std::process::Command;
use std::sync::LazyLock;

use amdgpu_interpreter::{Launch, Memory};
use bytemuck::cast_slice;

use crate::toolchain::{AMD_TARGETS, Target, build, compile, random, words, zeroed};

/// The oldest and the newest generation. The long run has the other targets.
const QUICK_TARGETS: [Target; 2] = [Target::new("gfx900", 64), Target::new("gfx1201", 32)];
const GROUPS: [&str; 10] = [
    "u8", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "packed", "calls",
];
const RESULTS: usize = 32;
const CASES: usize = 1000;
/// A scalar kernel needs a wave for each case, so it gets only the first ones.
const SCALAR_CASES: usize = 300;

fn edge_values(group: &str) -> Vec<u64> {
    macro_rules! floats {
        ($float:ident) => {{
            let plain = [0.0, -0.0, 1.0, -2.5, 3.5, $float::INFINITY, $float::NAN];
            let limits = [$float::MAX, $float::MIN_POSITIVE];
            let denormal = $float::from_bits(3);
            let signalling = $float::from_bits($float::INFINITY.to_bits() + 1);
            let odd = [denormal, signalling, $float::MIN / 3.0];
            let all = [&plain[..], &limits, &odd].concat();
            all.iter().map(|value| value.to_bits().into()).collect()
        }};
    }
    let short = [0, 1, 2, 0x7f, 0x80, 0x8000, 0xffff];
    let long = [(1 << 31) - 1, 1 << 31, 0xffff_ffff, 1 << 63, u64::MAX];
    match group {
        "f32" => floats!(f32),
        "f64" => floats!(f64),
        _ => [&short[..], &long].concat(),
    }
}

/// Every pair of edge values, then random ones: some short, some floats of moderate size.
fn inputs(group: &str) -> Vec<u64> {
    let edges = edge_values(group);
    let pairs = (0..144)
        .flat_map(|pair| [pair / 12, pair % 12, random(pair) as usize % 12].map(|at| edges[at]));
    let others = (0..).map(|index| {
        let bits = random(index);
        match (random(index + CASES * 3) % 3, group) {
            (0, "f32") => (bits as i32 as f32 / 4096.0).to_bits().into(),
            (0, "f64") => (bits as i64 as f64 / 1e12).to_bits(),
            (0, _) => bits >> (bits % 64),
            _ => bits,
        }
    });
    pairs.chain(others).take(3 * CASES).collect()
}

static HOST_RESULTS: LazyLock<[Vec<u64>; GROUPS.len()]> = LazyLock::new(|| {
    let directory = tempfile::tempdir().unwrap();
    let [program, input] = ["host", "input"].map(|name| directory.path().join(name));
    compile("arithmetic.c", &["-lm"], &program);
    GROUPS.map(|group| {
        fs::write(&input, cast_slice(&inputs(group))).unwrap();
        let (mut host, input) = (Command::new(&program), File::open(&input).unwrap());
        let output = host.arg(group).stdin(input).output().unwrap();
        assert_eq!(output.stdout.len(), 8 * RESULTS * CASES);
        words::<u64>(&output.stdout)
    })
});

fn check(target: Target, flags: &[&str]) {
    let code = build("arithmetic.c", target, flags);
    for (group, expected) in GROUPS.into_iter().zip(&*HOST_RESULTS) {
        let inputs = inputs(group);
        for (unit, cases, block) in [("vector", CASES, CASES), ("scalar", SCALAR_CASES, 1)] {
            let context = format!("{group}_{unit} on {target:?} with {flags:?}");
            let mut memory = Memory::new();
            let output = zeroed(&mut memory, 8 * RESULTS * cases);
            let args = [memory.alloc(cast_slice(&inputs)), output];
            let launch = Launch::work_items([cases as u32, 1, 1], [block as u32, 1, 1]);
            let kernel = code.kernel(&format!("{group}_{unit}")).unwrap();
            if let Err(error) = kernel.run(launch, cast_slice(&args), &mut memory) {
                panic!("{context}: {error}");
            }
            let results = words::<u64>(memory.bytes(output));
            for (index, (got, expected)) in results.iter().zip(expected).enumerate() {
                let (input, result) = (&inputs[index / RESULTS * 3..][..3], index % RESULTS);
                assert!(
                    got == expected,
                    "{context}: result {result} of {input:x?} is {got:#x}, not {expected:#x}"
                );
            }
        }
    }
}

#[test]
fn optimised_code_matches_the_host() {
    for target in QUICK_TARGETS {
        check(target, &["-O2"]);
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn optimised_and_unoptimised_code_matches_the_host_on_every_target() {
    for target in AMD_TARGETS {
        check(target, &["-O2"]);
        check(target, &["-O0", "-g"]);
    }
}

#[test]
fn preloaded_arguments_and_version_5_work() {
    let preload = "-mllvm=-amdgpu-kernarg-preload-count=2";
    let flags = ["-O3", "-mcode-object-version=5", preload];
    check(Target::new("gfx942", 64), &flags);
}
