//! Compiling and running small kernels. None calls this library, so a fault here is the harness's.

use gpuintrin_harness::{
    AMD_TARGETS, Arg, Compile, Device, Header, Launch, NVIDIA_TARGETS, Target,
};
use std::{fs, path::PathBuf};
use tempfile::TempDir;

const GFX900: Target = Target::new("gfx900", 64);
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
    let counts = program.run("mix", Launch::linear(2, 2), arguments).unwrap();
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
    assert_eq!(surplus(Project::new().compile(GFX900).clang(23).run()), 64);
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
    let compile = project.compile(GFX900);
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

/// Compiles a kernel that stores `result`, in which `moved` is the `x` of another lane.
fn compile_dpp(result: &str, configure: impl Fn(Compile) -> Compile) -> Result<PathBuf, String> {
    let project = Project::new();
    let source = format!(
        "__attribute__((amdgpu_kernel)) void fused(unsigned *in, double *out) {{
           unsigned t = __builtin_amdgcn_workitem_id_x(), x = in[t];
           unsigned moved = __builtin_amdgcn_update_dpp(0, x, 0xb1, 15, 15, 1);
           {result};
         }}"
    );
    fs::write(project.0.path().join("mix.c"), source).unwrap();
    let compile = configure(project.compile(Target::new("gfx1201", 32)));
    let compile = compile.flag("-Wno-unused-parameter");
    compile.run().map_err(|error| format!("{error:#}"))
}

/// LLVM fuses the move into a 64-bit conversion, which has no DPP form.
fn illegal_encoding_fails(clang: u32) {
    let widen = "out[t] = moved";
    compile_dpp(widen, |compile| compile.clang(clang).flag("-c")).unwrap();
    let error = compile_dpp(widen, |compile| compile.clang(clang)).unwrap_err();
    assert!(error.contains("v_cvt_f64_u32"), "{error}");
}

#[test]
fn an_illegal_encoding_fails() {
    illegal_encoding_fails(22);
}

#[test]
fn an_illegal_encoding_fails_under_clang_23() {
    illegal_encoding_fails(23);
}

#[test]
fn our_header_allows_no_dpp_on_a_rev_opcode() {
    let ours = |compile: Compile| compile.header(Header::Ours);
    compile_dpp("in[t] = moved - x", ours).unwrap();
    compile_dpp("in[t] = __builtin_bitreverse32(moved)", ours).unwrap();
    compile_dpp("in[t] = x - moved", |compile| compile).unwrap();
    for result in ["in[t] = x - moved", "in[t] = x << moved"] {
        let error = compile_dpp(result, ours).unwrap_err();
        assert!(error.contains("REV opcode:\nfused: v_"), "{error}");
    }
}

#[test]
fn flags_reach_the_linker() {
    let project = Project::new();
    let with = |flag| project.compile(GFX900).flag(flag).run();
    assert_eq!(surplus(with("-Wl,--gc-sections")), 64);
    let error = format!("{:#}", with("-Wl,--no-such-flag").unwrap_err());
    assert!(error.contains("--no-such-flag"), "{error}");
}
