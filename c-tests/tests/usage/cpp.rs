//! The C++ header. The kernels check their own results.

use anyhow::{Context, Result, ensure};
use gpuintrin_c_tests::offload::NO_CHECK_FAILED;
use gpuintrin_harness::Program;
use gpuintrin_harness::project::{Project, assert_one_error};

use crate::{flags_for, probe, project};

under_each_clang!(overloads_are_right, misuse_gives_one_clear_error);

/// The source that checks `gpuintrin::tile` and `gpuintrin::block`.
pub const GROUPS: &str = "-I$ROOT/c-tests/kernels/offload/checks groups.cpp";
/// Its kernels, each with its block size.
pub const KERNELS: [(&str, u32); 3] = [("numbers", 128), ("own_types", 96), ("halves", 128)];

/// Runs one of [`KERNELS`]. If it `is_inlined`, it must have no call and no stack.
pub fn check(program: &Program, (name, threads): (&str, u32), is_inlined: bool) -> Result<()> {
    let reports = probe::output(program, name, threads, threads as usize)?;
    let is_right = reports.iter().all(|&report| report == NO_CHECK_FAILED);
    ensure!(is_right, "{name} reports {reports:x?}");
    if is_inlined {
        let found = program.footprint(name)?;
        ensure!(found.calls == 0 && !found.has_stack, "{name}: {found:?}");
    }
    Ok(())
}

fn check_groups(major: u32, standard: &str, target: &str, level: &str) -> Result<()> {
    let flags = format!("{} -std={standard} {level}", flags_for(target));
    let strict = format!("{flags} -pedantic -Wconversion {GROUPS}");
    let program = project(major)?.program("amdgcn", &strict)?;
    let outcome = (KERNELS.iter()).try_for_each(|&kernel| check(&program, kernel, level == "-O2"));
    outcome.with_context(|| format!("clang {major} {flags}"))
}

#[test]
fn tiles_and_blocks_are_right_in_cpp_11() -> Result<()> {
    check_groups(22, "c++11", "gfx942", "-O2")
}

#[test]
#[ignore = "make test-full runs it"]
fn tiles_and_blocks_are_right_under_other_clangs_and_standards() -> Result<()> {
    check_groups(19, "c++11", "gfx1100", "-O2")?;
    check_groups(19, "c++20", "gfx90a", "-O2")?;
    check_groups(22, "c++20", "gfx1030-wave64", "-O0")?;
    check_groups(23, "c++11", "gfx950", "-O2")?;
    check_groups(23, "c++20", "gfx1201", "-O2")
}

fn overloads_are_right(project: &Project) -> Result<()> {
    let flags = match project.clang.major {
        19 => "-mcpu=gfx90a -std=c++11",
        22 => "-mcpu=gfx1100 -std=c++17",
        _ => "-mcpu=gfx1201 -std=c++20",
    };
    let flags = format!("{flags} -O1 -pedantic -Wconversion overloads.cpp");
    probe::check_overloads(&project.program("amdgcn", &flags)?)
}

/// `own_types.hpp` checks values of exactly the largest sizes, which are one byte smaller than these.
fn misuse_gives_one_clear_error(project: &Project) -> Result<()> {
    let prelude = "#include <gpuintrin_rs.hpp>
        using namespace gpuintrin;
        struct NotTrivial { ~NotTrivial(); };
        template <int Size> struct Bytes { char bytes[Size]; };
        Bytes<33> op33(Bytes<33>, Bytes<33>);
        Bytes<65> op65(Bytes<65>, Bytes<65>);
        double right_order(float x, double y) { return shuffle_xor(~0ull, 16, x) + shuffle_idx(~0ull, 16, y); }";
    #[rustfmt::skip]
    let cases = [
        ("Bytes<65>", "tile::reduce_with<8>(x, op65)", "64 bytes"),
        ("Bytes<65>", "tile::scan_with<8>(x, op65)", "64 bytes"),
        ("Bytes<33>", "block::reduce_with(x, op33)", "32 bytes"),
        ("Bytes<33>", "block::scan_with(x, op33)", "32 bytes"),
        ("Bytes<33>", "block::broadcast(x, 0)", "32 bytes"),
        ("NotTrivial", "broadcast(1, x)", "trivially copyable"),
        ("double", "lane_xor(1, x)", "ambiguous"),
        ("int", "tile::sort<12>(x)", "a power of two"),
        ("int", "rotate_up(1, 1, x, 12)", "a power of two"),
        ("float", "shuffle_xor(1, x, 16)", "(lane_mask, n, x), unlike CUDA's"),
        ("float", "shuffle_xor(~0ull, x, 16)", "(lane_mask, n, x), unlike CUDA's"),
        ("double", "shuffle_idx(~0ull, x, 16)", "x), unlike CUDA's"),
    ];
    for (ty, call, words) in cases {
        let source = format!("{prelude}\n{ty} wrong({ty} x) {{ return {call}; }}");
        project.write("bad.cpp", &source)?;
        assert_one_error(project.cc_for("amdgcn", "-mcpu=gfx942 -c bad.cpp")?, words);
    }
    Ok(())
}
