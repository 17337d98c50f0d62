//! Every kind of error, and what a kernel reports about itself.

use std::path::Path;
use std::sync::LazyLock;

use amdgpu_interpreter::{CodeObject, Counts, Error, Fault, Launch, Memory};

use crate::toolchain::{Target, build, compile_for, objdump, words, zeroed};

const TARGET: Target = Target::new("gfx1201", 32);

// Keeping it in a static also checks that a code object can be shared between threads.
static CODE: LazyLock<CodeObject> = LazyLock::new(|| build("faults.c", TARGET, &["-O2"]));

fn run(name: &str, args: &[u64], memory: &mut Memory) -> Result<Counts, Error> {
    let mut kernel = CODE.kernel(name)?;
    kernel.step_limit = 1000;
    kernel.run(Launch::linear(3, 64), bytemuck::cast_slice(args), memory)
}

fn fault(name: &str, args: &[u64], memory: &mut Memory) -> Fault {
    match run(name, args, memory) {
        Err(Error::Fault { fault, .. }) => fault,
        other => panic!("{name} gave {other:?}"),
    }
}

#[test]
fn accesses_stop_at_the_end_of_each_space() {
    let memory = &mut Memory::new();
    let [buffer, output] = [16, 4].map(|bytes| zeroed(memory, bytes));
    for (name, before, space) in [
        ("store", &[buffer][..], "every buffer"),
        ("scalar_load", &[buffer], "every buffer"),
        ("lds", &[], "LDS"),
        ("scratch", &[], "scratch"),
    ] {
        let args = |index: u64| [before, &[index, output]].concat();
        run(name, &args(3), memory).unwrap();
        // The compiler may pad a stack frame.
        let end = CODE.kernel(name).unwrap().scratch_bytes().max(16) / 4;
        for index in [end.into(), u64::MAX] {
            let fault = fault(name, &args(index), memory);
            let is_right = matches!(fault, Fault::OutOfBounds { space: got, .. } if got == space);
            assert!(is_right, "{name}: {fault}");
        }
    }
    let null = fault("store", &[0, 0], memory);
    assert!(matches!(null, Fault::OutOfBounds { address: 0, .. }));
    let constant = fault("constant", &[1], memory);
    assert!(matches!(constant, Fault::ReadOnly(_)));
}

#[test]
fn a_trap_names_its_place() {
    let error = run("trap", &[], &mut Memory::new()).unwrap_err();
    let (text, end) = (error.to_string(), "`s_trap 2`, workgroup [2, 0, 0], wave 1");
    assert!(text.starts_with("trap in kernel trap at 0x"), "{text}");
    assert!(text.ends_with(end), "{text}");
}

#[test]
fn kernels_that_cannot_finish_are_stopped() {
    let memory = &mut Memory::new();
    let flag = zeroed(memory, 4);
    assert_eq!(fault("spin", &[flag], memory), Fault::StepLimit(1000));
    assert_eq!(fault("deadlock", &[], memory), Fault::Deadlock);
    assert_eq!(fault("jump", &[flag], memory), Fault::NoInstruction(flag));
}

#[test]
fn what_is_unknown_fails_only_when_executed() {
    let memory = &mut Memory::new();
    run("unknown", &[0], memory).unwrap();
    for (which, message) in [
        (1, "unsupported instruction `v_cubeid_f32`"),
        (2, "unsupported modifier `clamp`"),
        (3, "unsupported DPP on `v_subrev_f32`"),
    ] {
        assert_eq!(fault("unknown", &[which], memory).to_string(), message);
    }
}

#[test]
fn unwritten_registers_are_not_zero() {
    let memory = &mut Memory::new();
    let output = zeroed(memory, 4);
    run("unwritten", &[output], memory).unwrap();
    assert_ne!(words::<u32>(memory.bytes(output)), [0]);
}

#[test]
fn bad_launches_are_refused() {
    let memory = &mut Memory::new();
    let absent = run("absent", &[], memory);
    assert!(matches!(absent, Err(Error::NoSuchKernel(_))));
    let too_few_arguments = run("store", &[0], memory);
    assert!(matches!(too_few_arguments, Err(Error::Launch { .. })));
    for (grid, block, dynamic_shared) in [
        ([1, 1, 1], [1, 0, 1], 0),
        ([0, 1, 1], [1, 1, 1], 0),
        ([1, 1, 1], [1025, 1, 1], 0),
        ([1, 1, 1], [1, 1, 1], 65537),
    ] {
        let mut launch = Launch::work_items(grid, block);
        launch.dynamic_shared = dynamic_shared;
        let result = CODE.kernel("trap").unwrap().run(launch, &[], memory);
        assert!(matches!(result, Err(Error::Launch { .. })), "{launch:?}");
    }
}

#[test]
fn bad_files_and_tools_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let [unlinked, linked, absent] =
        ["unlinked", "linked", "absent"].map(|name| directory.path().join(name));
    compile_for(TARGET, "faults.c", &["-O2", "-c"], &unlinked);
    compile_for(TARGET, "faults.c", &["-O2"], &linked);
    let refused =
        |path: &Path, tool: &Path| matches!(CodeObject::load(path, tool), Err(Error::Load { .. }));
    assert!(!refused(&linked, &objdump()));
    assert!(refused(&linked, &absent));
    assert!(refused(&unlinked, &objdump()));
    assert!(refused(&absent, &objdump()));
}

#[test]
fn a_kernel_describes_itself() {
    let kernel = CODE.kernel("lds").unwrap();
    assert_eq!(kernel.wave_size(), 32);
    assert_eq!((kernel.lds_bytes(), kernel.scratch_bytes()), (16, 0));
    assert!((1..8).contains(&kernel.vgprs()) && (1..8).contains(&kernel.sgprs()));
    let assembly = kernel.assembly();
    assert_eq!(assembly.last(), Some(&"s_endpgm"));
    let counts = run("lds", &[0], &mut Memory::new()).unwrap();
    assert_eq!(counts.instructions, 6 * assembly.len() as u64);
    assert_eq!((counts.lds, counts.waves), (6, 6));
}
