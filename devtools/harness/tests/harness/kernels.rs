//! Compiles and runs small kernels. None calls this library, so a failure here is a bug in the harness.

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
        let text = format!("#define OFFSET {offset}\n");
        fs::write(self.0.path().join("offset.h"), text).unwrap();
    }

    fn compile(&self, target: Target) -> Compile {
        Compile::new(&self.0.path().join("mix.c"), target).header(Header::Clang)
    }
}

/// Runs `mix`, and returns what it added besides its arguments: the wave size plus `OFFSET`.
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

fn arguments_arrive(targets: &[Target]) {
    for &target in targets {
        let surplus = surplus(Project::new().compile(target).run());
        assert_eq!(surplus, u64::from(target.wave_size), "{target}");
    }
}

/// The tests below run the same kernel on gfx900.
#[test]
fn arguments_arrive_in_wave32() {
    arguments_arrive(&[Target::new("gfx1201", 32)]);
}

#[test]
#[ignore = "make test-full runs it"]
fn arguments_arrive_on_every_amd_target() {
    arguments_arrive(&AMD_TARGETS);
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
        assert!(ptx.contains(&format!(".target {target}")), "{ptx}");
        assert!(ptx.contains(".entry mix"), "{ptx}");
    }
}

#[test]
fn the_cache_recompiles_only_after_a_header_or_a_flag_changes() {
    let project = Project::new();
    let compile = project.compile(GFX900);
    let written = || fs::metadata(compile.run().unwrap())?.modified();
    assert_eq!(written().unwrap(), written().unwrap(), "compiled twice");

    project.set_offset("5");
    assert_eq!(surplus(compile.run()), 69);
    project.set_offset("FLAG");
    assert_eq!(surplus(compile.clone().flag("-DFLAG=1").run()), 65);
    assert_eq!(surplus(compile.clone().flag("-DFLAG=2").run()), 66);
    let error = format!("{:#}", compile.run().unwrap_err());
    assert!(error.contains("undeclared identifier 'FLAG'"), "{error}");
    assert!(error.contains("gfx900"), "{error}");
}

/// Compiles a kernel that ends with the statement `result`, in which `moved` is the `x` of another lane.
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

/// LLVM fuses the DPP move into a 64-bit conversion, which has no DPP form.
#[test]
fn the_assembler_rejects_an_illegal_encoding_that_clang_accepts() {
    let widen = "out[t] = moved";
    for clang in [22, 23] {
        compile_dpp(widen, |compile| compile.clang(clang).flag("-c")).unwrap();
        let error = compile_dpp(widen, |compile| compile.clang(clang)).unwrap_err();
        assert!(error.contains("v_cvt_f64_u32"), "clang {clang}: {error}");
    }
}

#[test]
fn dpp_on_a_rev_opcode_is_refused_only_with_our_header() {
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
