//! Code that Rust allows and a GPU back end does not must either work or get a clear error.

use crate::{Project, Run, TOOL};

/// A crate with only this source.
fn project(name: &str, source: &str) -> Project {
    let project = Project::new(TOOL, name, &[]);
    project.replace_source(source);
    project
}

impl Project {
    fn replace_source(&self, source: &str) {
        let start = "#![no_std]\n#![allow(warnings)]\nuse gpuintrin::*;\n";
        self.file("src/lib.rs").write(&format!("{start}{source}"));
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn names_that_device_code_forbids_are_renamed_or_refused() {
    let source = r#"use core::sync::atomic::{AtomicU32, Ordering::*, compiler_fence};
        #[unsafe(export_name = "größe 1")] static ODD: AtomicU32 = AtomicU32::new(1);
        #[unsafe(no_mangle)] static WARP_SZ: AtomicU32 = AtomicU32::new(2);
        #[cfg_attr(target_arch = "nvptx64", used)] #[unsafe(export_name = "9.kept")] static KEPT: u32 = 3;
        static ZÄHLER: AtomicU32 = AtomicU32::new(4);
        #[inline(never)] #[unsafe(export_name = "a-b")]
        fn zähle(by: u32) -> u32 { ZÄHLER.fetch_add(by, Relaxed) + shared![u32; 4].read(by) }
        kernel! { fn r#match(größe: u32) {
            compiler_fence(SeqCst);
            ODD.fetch_add(WARP_SZ.swap(zähle(größe), Relaxed), Relaxed);
        } }"#;
    let project = project("names", source);
    assert!(project.code("gfx942").contains("\0match.kd\0"));
    let ptx = project.code("sm_90");
    assert!(ptx.contains(".entry match("));
    let code = ptx.lines().filter_map(|line| line.split("//").next());
    let code = String::from_iter(code);
    for name in ["ö", " WARP_SZ", "9.kept", "a-b"] {
        assert!(!code.contains(name), "`{name}` is in:\n{ptx}");
    }

    project.replace_source("kernel! { fn größe(out: Buffer<u32>) { out.write(0, 1) } }");
    assert!(project.code("gfx942").contains("\0größe.kd\0"));
    project.is_refused("sm_90", &["kernel named `größe`", "ASCII"]);

    project.replace_source("kernel! { fn function_name() {} }");
    project.is_refused("sm_90", &["kernel named `function_name`", "rename it"]);

    project
        .replace_source("kernel! { fn r#twin() {} } mod m { gpuintrin::kernel! { fn twin() {} } }");
    project.is_refused("sm_90", &["`r#twin` has the same name"]);
}

#[test]
#[ignore = "make test-full runs it"]
fn a_kernel_that_prints_is_refused_only_for_amd() {
    let project = project(
        "prints",
        r#"kernel! { fn greet(x: u32) { gpuintrin::println!("{}", x) } }"#,
    );
    assert!(project.code("sm_90").contains("vprintf"));
    project.is_refused("gfx942", &["a kernel prints", "target_arch = \"amdgpu\""]);
}

#[test]
#[ignore = "make test-full runs it"]
fn shared_memory_has_a_limit_for_each_kernel() {
    // With the 512 bytes of the reduction, `large` has `bytes` and one more array of 16.
    let source = |bytes: u32| {
        format!(
            "#[inline(never)] fn more(at: u32) -> u32 {{ shared![u32; 4].read(at) }}
            kernel! {{
                fn large(at: u32, out: Buffer<u32>) {{
                    let value = shared![u8; {bytes} - 512].read(at) as u32 + more(at);
                    out.write(0, block::reduce(value, op::Add));
                }}
                fn other(at: u32, out: Buffer<u8>) {{ out.write(0, shared![u8; 40_000].read(at)) }}
            }}"
        )
    };
    let project = project("too-much-shared", "");
    for (gpu, limit) in [("sm_90", 48 << 10), ("gfx942", 64 << 10)] {
        project.replace_source(&source(limit - 16));
        project.code(gpu);
        project.replace_source(&source(limit));
        let (size, allowed) = (limit + 16, format!("{gpu} allows {limit}"));
        let cause = format!("`large` has {size} bytes of shared memory");
        project.is_refused(gpu, &[&cause, &allowed, "`shared!`"]);
    }
}

/// The library's own tests import `Float`, so they would not notice if the import became necessary.
const FLOAT_METHODS: &str = "kernel! { fn k(x: f32, y: f64, out: Buffer<f64>) {
    out.write(0, f64::from(x.exp().mul_add(x, x.sqrt())) + y.sin_cos().1.powi(3) + f64::ln(y).floor())
} }";

#[test]
fn the_float_methods_of_std_need_no_import_on_a_gpu() {
    let ptx = project("methods", FLOAT_METHODS).code("sm_90");
    assert!(ptx.contains("ex2.approx"));
}

#[test]
#[ignore = "make test-full runs it"]
fn the_float_methods_of_std_need_no_import_on_the_cpu() {
    let project = project("methods-on-the-cpu", FLOAT_METHODS);
    project.cargo("check").succeeds();
}

#[test]
#[ignore = "make test-full runs it"]
fn an_unlaunchable_signature_gets_an_error_that_names_the_fix() {
    let project = project("signatures", "");
    for (kernel, advice) in [
        ("fn k(out: &mut [f32]) {}", "write `Buffer<T>`"),
        ("fn k(flag: bool) {}", "write `u32`"),
        ("fn k<T>(value: T) {}", "list a generic kernel's instances"),
        ("fn k() -> u32 { 0 }", "writes its results to a `Buffer`"),
        ("#[launch_bounds(2048)] fn k() {}", "1 to 1024 threads"),
        ("#[launch_bounds(256, 2)] fn k() {}", "min_blocks = 2"),
        ("#[stack_size(1 << 20)] fn k() {}", "1 byte to 120 KiB"),
    ] {
        project.replace_source(&format!("kernel! {{ {kernel} }}"));
        project.cargo("check").fails_with(&[advice]);
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn an_operation_that_llvm_cannot_compile_gets_a_clear_error() {
    let source = "#[used] static KEPT: u32 = 1; kernel! { fn k() {} }";
    let project = project("beyond-llvm", source);
    project.is_refused("gfx942", &["`#[used]` static", "remove that attribute"]);

    let halves = "#![no_std]\n#![feature(f16)]
        gpuintrin::kernel! { fn halves(a: f32, b: f32, out: gpuintrin::Buffer<f32>) {
            out.write(0, (a as f16 % b as f16) as f32)
        } }";
    project.file("src/lib.rs").write(halves);
    project.is_refused("sm_90", &["`halves` has a `%`", "`f32` or `f64`"]);

    let quadruple = halves.replace("f16", "f128").replace('%', "/ 3.0 +");
    project.file("src/lib.rs").write(&quadruple);
    project.is_refused("sm_90", &["`halves` has an operation", "`f32` or `f64`"]);

    project.replace_source(
        "use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
        kernel! { fn own(a: usize, b: usize, out: Buffer<u64>) {
            let words = [const { AtomicU64::new(7) }; 40];
            words[a].fetch_nand(5, Relaxed);
            out.write(0, words[b].load(Relaxed));
        } }",
    );
    project.is_refused("gfx1250", &["`own` has an operation", "not on the stack"]);
}

/// Other code may still point into the stack of a thread that cannot be unwound, so that stack must stay mapped.
#[test]
#[ignore = "make test-full runs it"]
fn threads_that_cannot_be_unwound_leave_nothing_dangling() {
    let project = project("no-unwinding", "");
    project.file("src/main.rs").write(
        r#"use gpuintrin::{block, cpu::Launch, grid, shared};
        fn main() {
            let lent = std::cell::Cell::new(std::ptr::null());
            let broken = Launch::new(1, 2).run(|| if grid::lane_id() == 0 {
                let local = 77_u32;
                lent.set(&raw const local);
                block::sync();
            });
            eprintln!("{} with {} left", broken.unwrap_err(), unsafe { lent.get().read_volatile() });
            let _ = Launch::new(1, 2).run(|| shared![u8; 300_000].write(0, 1));
        }"#,
    );
    let mut run = project.cargo("run");
    run.env("CARGO_PROFILE_DEV_PANIC", "abort");
    run.fails_with(&["it has exited with 77 left", "not 300000"]);
}
