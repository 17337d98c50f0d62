//! The same C must give the same bits on the interpreter as on the host.

use std::fs::{self, File};
use std::process::Command;
use std::sync::LazyLock;

use amdgpu_interpreter::{Launch, Memory};

use crate::toolchain::{AMD_TARGETS, Target, build, bytes_of, compile, random, words, zeroed};

const GROUPS: [&str; 10] = [
    "u8", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "packed", "calls",
];
const RESULTS: usize = 32;
const CASES: usize = 1000;
/// A scalar kernel needs a wave for each case, so it gets only the first ones.
const SCALAR_CASES: usize = 300;

fn edge_values(group: &str) -> [u64; 12] {
    macro_rules! floats {
        ($float:ident) => {
            [
                0.0,
                -0.0,
                1.0,
                -2.5,
                3.5,
                $float::INFINITY,
                $float::NAN,
                $float::MAX,
                $float::MIN_POSITIVE,
                $float::from_bits(3),
                $float::from_bits($float::INFINITY.to_bits() + 1),
                $float::MIN / 3.0,
            ]
            .map(|value| value.to_bits().into())
        };
    }
    match group {
        "f32" => floats!(f32),
        "f64" => floats!(f64),
        _ => [
            0,
            1,
            2,
            0x7f,
            0x80,
            0x8000,
            0xffff,
            (1 << 31) - 1,
            1 << 31,
            0xffff_ffff,
            1 << 63,
            u64::MAX,
        ],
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
    let (program, input) = (
        directory.path().join("host"),
        directory.path().join("input"),
    );
    compile("arithmetic.c", &["-lm"], &program);
    GROUPS.map(|group| {
        fs::write(&input, bytes_of(&inputs(group))).unwrap();
        let output = Command::new(&program)
            .arg(group)
            .stdin(File::open(&input).unwrap())
            .output()
            .unwrap();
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
            let args = [
                memory.alloc(&bytes_of(&inputs)),
                zeroed(&mut memory, 8 * RESULTS * cases),
            ];
            let launch = Launch::work_items([cases as u32, 1, 1], [block as u32, 1, 1]);
            let kernel = code.kernel(&format!("{group}_{unit}")).unwrap();
            if let Err(error) = kernel.run(launch, &bytes_of(&args), &mut memory) {
                panic!("{context}: {error}");
            }
            for (index, (got, expected)) in words::<u64>(memory.bytes(args[1]))
                .iter()
                .zip(expected)
                .enumerate()
            {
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
    for target in AMD_TARGETS {
        check(target, &["-O2"]);
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn unoptimised_code_matches_the_host() {
    for target in AMD_TARGETS {
        check(target, &["-O0", "-g"]);
    }
}

#[test]
fn preloaded_arguments_and_version_5_work() {
    check(
        Target::new("gfx942", 64),
        &[
            "-O3",
            "-mcode-object-version=5",
            "-mllvm",
            "-amdgpu-kernarg-preload-count=2",
        ],
    );
}
