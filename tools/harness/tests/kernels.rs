//! Compiling and running small kernels. They use clang's header, so a fault here is the harness's.

use gpuintrin_harness::{
    AMD_TARGETS, Arg, Compile, Device, Header, Launch, NVIDIA_TARGETS, Target,
};
use std::{fs, path::PathBuf};
use tempfile::TempDir;

const KERNEL: &str = r#"
#include <gpuintrin.h>
#include "offset.h"
__gpu_kernel void mix(uint8_t small, const uint32_t *in, uint16_t medium, uint64_t large, uint64_t *out) {
  uint32_t i = __gpu_block_id(0) * 2 + __gpu_thread_id(0);
  out[i] += in[i] + small + medium + large + __gpu_num_lanes() + OFFSET;
}
"#;

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::with_prefix("a $pace #").unwrap());
        fs::write(project.0.path().join("mix.c"), KERNEL).unwrap();
        project.set_offset("0");
        project
    }

    fn set_offset(&self, offset: &str) {
        fs::write(
            self.0.path().join("offset.h"),
            format!("#define OFFSET {offset}\n"),
        )
        .unwrap();
    }

    fn compile(&self, target: Target) -> Compile {
        Compile::new(&self.0.path().join("mix.c"), target).header(Header::Clang)
    }
}

/// Runs `mix` and gives what it added beyond its arguments: the wave size and `OFFSET`.
fn surplus(code: anyhow::Result<PathBuf>) -> u64 {
    let mut out = [1u64, 2, 3, 4];
    let arguments = &mut [
        Arg::value(7u8),
        Arg::input(&[10u32, 20, 30, 40]),
        Arg::value(300u16),
        Arg::value(1u64 << 40),
        Arg::output(&mut out),
    ];
    let program = Device::Interpreter.load(code.unwrap()).unwrap();
    let counts = program
        .run("mix", Launch::blocks([2, 1, 1], [2, 1, 1]), arguments)
        .unwrap();
    assert_eq!(counts.unwrap().waves, 2);
    let first = out[0];
    assert_eq!(out, [first, first + 11, first + 22, first + 33]);
    first - (11 + 7 + 300 + (1 << 40))
}

#[test]
fn arguments_arrive_on_every_amd_target() {
    let project = Project::new();
    for target in AMD_TARGETS {
        assert_eq!(
            surplus(project.compile(target).run()),
            u64::from(target.wave_size),
            "{target}"
        );
    }
}

#[test]
fn clang_23_finds_a_linker() {
    assert_eq!(
        surplus(Project::new().compile(AMD_TARGETS[0]).clang(23).run()),
        64
    );
}

#[test]
fn nvidia_targets_give_ptx() {
    let project = Project::new();
    for target in NVIDIA_TARGETS {
        let ptx = fs::read_to_string(project.compile(target).run().unwrap()).unwrap();
        assert!(
            ptx.contains(&format!(".target {target}")) && ptx.contains(".entry mix"),
            "{ptx}"
        );
    }
}

#[test]
fn the_cache_follows_headers_and_flags() {
    let project = Project::new();
    let compile = project.compile(AMD_TARGETS[0]);
    let written = || {
        fs::metadata(compile.run().unwrap())
            .unwrap()
            .modified()
            .unwrap()
    };
    assert_eq!(written(), written(), "compiled twice");

    project.set_offset("5");
    assert_eq!(surplus(compile.run()), 69);
    project.set_offset("FLAG");
    assert_eq!(surplus(compile.clone().flag("-DFLAG=1").run()), 65);
    assert_eq!(surplus(compile.clone().flag("-DFLAG=2").run()), 66);
    let error = format!("{:#}", compile.run().unwrap_err());
    assert!(
        error.contains("undeclared identifier 'FLAG'") && error.contains("gfx900"),
        "{error}"
    );
}
