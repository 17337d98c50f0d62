//! Calls inside kernels that once went wrong, and what the library's own code must not contain.

use crate::support::{GFX942, Tests, Tier::*, amd, builds, llvm_ir, module_of, starting_with};
use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use gpuintrin_c_tests::suite::Toolchain;
use gpuintrin_harness::Capability::{WaitAfterM0, WaitBeforeM0, WaitForScalarWrite};
use gpuintrin_harness::{Arg, Device, Failures, Launch, NVIDIA_TARGETS, Program, Target};
use std::fmt::Debug;
use std::fs;

pub fn register(tests: &mut Tests) {
    let (clangs, default) = (amd(&Toolchain::CLANGS), &[Toolchain::DEFAULT]);
    tests
        .on(QuickOnSome, &clangs)
        .all(named![kernels_that_once_went_wrong_are_right]);
    let (tier, at_o1) = (QuickOn(&[GFX942]), amd(&[Toolchain::new(22, "-O1")]));
    tests
        .on(tier, &[clangs, at_o1].concat())
        .all(named![sizes_take_only_scalar_loads]);
    tests
        .on(QuickOnSome, &amd(default))
        .all(named![inline_assembly_carries_its_waits]);
    let all = [amd(default), builds(&NVIDIA_TARGETS, default)].concat();
    tests
        .on(QuickOnSome, &all)
        .all(named![unwritten_slots_have_a_value]);
    tests.all(Quick, named! {
        gfx12_waits_for_the_operand_of_a_write_of_m0, a_sum_flushes_denormals_with_its_kernel_and_a_maximum_does_not
    });
}

/// Runs `kernel` on `values` and `uniform`, with a thread for each value.
fn gives<T: Pod + PartialEq + Debug>(
    program: &Program,
    kernel: &str,
    (mut values, uniform): (Vec<T>, Option<T>),
    expected: &[T],
) -> Result<()> {
    let launch = Launch::linear(1, values.len() as u32);
    values.resize(256, T::zeroed());
    let mut arguments = vec![Arg::output(&mut values)];
    arguments.extend(uniform.map(Arg::value));
    program.run(kernel, launch, &mut arguments)?;
    let got = &values[..expected.len()];
    ensure!(got == expected, "{kernel} gives {got:?}");
    Ok(())
}

pub fn kernels_that_once_went_wrong_are_right(target: Target, toolchain: Toolchain) -> Result<()> {
    let source = include_str!("../../kernels/surroundings.c");
    // The library guards these in its own code, so the flags against their bugs are taken back.
    let compiler = module_of("surroundings", target, toolchain, source).compiler()?;
    let has_halves = toolchain.clang == 23 && matches!(target.family().name, "gfx11" | "gfx12");
    let halves = ["-Xclang=-target-feature", "-Xclang=+real-true16"];
    let compiler = compiler.flags(halves.iter().filter(|_| has_halves));
    let compiler = compiler.flags(["-mllvm", "-disable-adv-copy-opt=false"]);
    let program = &Device::Interpreter.build(&compiler)?;

    let words = |uniform| (vec![1_u32, 2, 3, 4], uniform);
    let floats = (vec![1.0_f32, 2.0, 3.0, 4.0], Some(3.0));
    let doubles = (vec![1.0_f64, 2.0, 3.0, 4.0], Some(3.0));
    let m0 = (vec![0], Some(2.5_f32.to_bits()));
    Failures::among([
        gives(program, "commuted", floats, &[5.0, 8.0, 11.0, 14.0]),
        gives(program, "reversed", words(Some(3)), &[!0, 1, !0, 1]),
        gives(program, "scalar_operand", words(Some(3)), &[1, 1, 0, 0]),
        gives(program, "widened", doubles, &[2.0, 1.0, 4.0, 3.0]),
        gives(program, "sunk_shuffle", (vec![0; 32], None), &[116, 0]),
        gives(program, "loop_exit", words(None), &[0, 6, 5, 3]),
        gives(program, "m0_of_a_float", m0, &[15]),
        gives(program, "scalar_results", words(None), &[6; 4]),
        gives(program, "scalar_in_branch", words(None), &[1, 12, 3, 12]),
        gives(
            program,
            "sorted_halves",
            (vec![3_u32, 1, 4, 2], None),
            &[1 << 16, 2 << 16, 3 << 16, 4 << 16],
        ),
        gives(
            program,
            "scanned_halves",
            words(None),
            &[0x1_3c00, 0x3_3c00, 0x3_3c00, 0x7_3c00],
        ),
        check_idle_lanes(program, target.wave_size),
    ])
}

fn check_idle_lanes(program: &Program, lanes: u32) -> Result<()> {
    let mut out = [0.0_f64; 9 * 64];
    let arguments = &mut [Arg::input(&[0_u32; 704]), Arg::output(&mut out)];
    program.run("idle_lane", Launch::linear(1, 64), arguments)?;
    let expected = (0..64).map(|t| match t % 2 {
        0 => 1.0,
        _ => f64::from(t % lanes / 2 + 1),
    });
    let got = &out[8 * 64..];
    ensure!(expected.eq(got.iter().copied()), "idle_lane gives {got:?}");
    Ok(())
}

/// The compiler looks for no hazards in inline assembly. So the library has no instruction there but
/// its writes of `m0`, with the waits that the GPU may need.
fn inline_assembly_carries_its_waits(target: Target, _: Toolchain) -> Result<()> {
    let source = include_str!("../../kernels/families.c");
    // Without the optimiser, every path is still there.
    let ir = llvm_ir(
        &module_of("families", target, Toolchain::AT_O0, source),
        &[],
    )?;
    let is_assembly = |line: &&str| line.contains(" call ") && line.contains(" asm ");
    let templates = ir.lines().filter(is_assembly);
    let templates = templates.filter_map(|line| line.split('"').nth(1));
    let mut found: Vec<_> = templates.filter(|text| !text.is_empty()).collect();
    found.sort();
    found.dedup();
    let expected = ["s_add_u32 m0, $0, m0", "s_mov_b32 m0, $0"].map(|write| {
        let before = target
            .has(WaitBeforeM0)
            .then_some("s_waitcnt_depctr 0xffe3")
            .or(target
                .has(WaitForScalarWrite)
                .then_some("s_wait_alu 0xfffe"));
        let after = target.has(WaitAfterM0).then_some("s_nop 0");
        Vec::from_iter([before, Some(write), after].into_iter().flatten()).join(r"\0A\09")
    });
    ensure!(found == expected, "the library has {found:?}");
    Ok(())
}

/// Once a vector instruction has read a scalar register, gfx12 needs a wait between a scalar write and a read.
fn gfx12_waits_for_the_operand_of_a_write_of_m0() -> Result<()> {
    let source =
        "__gpu_kernel void set(u32 x) { __gpu_amdgcn_m0_set(x); __gpu_amdgcn_m0_add(256); }";
    for toolchain in [Toolchain::DEFAULT, Toolchain::DEFAULT.generic()] {
        let program = module_of("m0", Target::new("gfx1201", 32), toolchain, source).load()?;
        let mut assembly = program.instructions("set")?;
        assembly.retain(|line| *line != "v_nop");
        let writes = assembly.windows(2).filter(|pair| pair[1].contains(" m0, "));
        let before = Vec::from_iter(writes.map(|pair| pair[0]));
        ensure!(before == ["s_wait_alu 0xfffe"; 2], "{assembly:#?}");
    }
    Ok(())
}

/// A vector load of the implicit arguments is slow. One at a run-time offset makes the kernel ask for a
/// hostcall buffer, which needs PCIe atomics.
fn sizes_take_only_scalar_loads(target: Target, toolchain: Toolchain) -> Result<()> {
    let values = [
        "__gpu_num_threads(dim)",
        "__gpu_num_blocks(dim)",
        "__gpu_global_id(dim)",
        "({ u32 n = 1; for (int d = 0; d < 3; d++) n *= __gpu_num_threads(d) + __gpu_num_blocks(d); n; })",
        "dim ? __gpu_num_threads_x() : __gpu_num_blocks_y()",
        "__gpu_num_waves()",
        "__gpu_num_blocks_x() * __gpu_num_blocks_y()",
        "__gpu_flat_thread_id()",
        "__gpu_wave_id()",
    ];
    let kernel = |(index, value)| {
        format!("__gpu_kernel void k{index}(u32 *out, int dim) {{ out[dim] = {value}; }}\n")
    };
    let source = String::from_iter(values.iter().enumerate().map(kernel));
    let module = module_of("sizes", target, toolchain, &source);
    let code = fs::read(module.compiler()?.run()?)?;
    let asks = String::from_utf8_lossy(&code).contains("hidden_hostcall_buffer");
    ensure!(!asks, "{module} asks for a hostcall buffer");
    let program = module.load()?;
    for (index, value) in values.iter().enumerate() {
        let assembly = program.instructions(&format!("k{index}"))?;
        let loads = starting_with(&assembly, &["global_load", "flat_load"]);
        ensure!(loads.is_empty(), "`{value}` in {module} has {loads:?}");
    }
    Ok(())
}

/// What the reference says of a kernel that flushes denormals, for AMDGPU.
fn a_sum_flushes_denormals_with_its_kernel_and_a_maximum_does_not() -> Result<()> {
    let source = "__gpu_kernel void flushed(f32 *v) {
        u32 t = __gpu_thread_id_x();
        f32 sum = __gpu_tile_add_f32(v[t], 4), greatest = __gpu_tile_maxnum_f32(v[t], 4);
        v[t] = t % 2 ? sum : greatest;
    }";
    let compiler = module_of("flushed", GFX942, Toolchain::DEFAULT, source).compiler()?;
    let code = compiler.flag("-Xclang=-fdenormal-fp-math-f32=preserve-sign");
    let program = Device::Interpreter.load(code.run()?)?;
    gives(
        &program,
        "flushed",
        (vec![1_u32, 2, 3, 4], None),
        &[4, 0, 4, 0],
    )
}

/// The block collectives read slots that no wave wrote, which must not be undefined values.
fn unwritten_slots_have_a_value(target: Target, toolchain: Toolchain) -> Result<()> {
    let source = "__gpu_kernel void sum(u32 *x) { *x = __gpu_block_reduce_add_u32(*x); }";
    let ir = llvm_ir(&module_of("slots", target, toolchain, source), &[])?;
    let is_shared = |line: &&str| line.starts_with('@') && line.contains("addrspace(3)");
    let slots = ir.lines().find(is_shared).context("no shared memory")?;
    ensure!(slots.contains("externally_initialized"), "{slots}");
    Ok(())
}
