//! The C++ header. The kernels check their own results.

use gpuintrin_c_tests::offload::NO_CHECK_FAILED;

use crate::*;

tests! {
    tiles_and_blocks_are_right: quick(22) long(19, 23);
    tiles_and_blocks_are_right_unoptimised: long(22);
    overloads_are_right: quick(22) long(19, 23);
    misuse_gives_one_clear_error: quick(22) long(19, 23);
}

/// The kernel of `overloads.cpp`, with its block size.
pub const OVERLOADS: (&str, u32) = ("overloads", 128);
/// The kernels of `groups.cpp`, which check `gpuintrin::tile` and `gpuintrin::block`.
pub const KERNELS: [(&str, u32); 4] = [
    ("numbers", 128),
    ("own_types", 96),
    ("halves", 128),
    ("rows", 128),
];

/// Runs one of those kernels. If it `is_inlined`, it must have no call and no stack.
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

fn tiles_and_blocks_are_right(project: &Project) -> Result<()> {
    let builds = match project.clang.major {
        19 => &[("c++11", "gfx1100"), ("c++20", "gfx90a")][..],
        22 => &[("c++11", "gfx942")],
        _ => &[("c++11", "gfx950"), ("c++20", "gfx1201")],
    };
    (builds.iter()).try_for_each(|(standard, gpu)| check_groups(project, standard, gpu, "-O2"))
}

fn tiles_and_blocks_are_right_unoptimised(project: &Project) -> Result<()> {
    check_groups(project, "c++20", "gfx1030-wave64", "-O0")
}

fn check_groups(project: &Project, standard: &str, target: &str, level: &str) -> Result<()> {
    let flags = flags_for(target) + &format!(" -std={standard} {level} -pedantic -Wconversion");
    let program = project.program("amdgcn", &format!("{flags} groups.cpp"))?;
    let check = |&kernel| check(&program, kernel, level == "-O2");
    KERNELS.iter().try_for_each(check).context(flags)
}

fn overloads_are_right(project: &Project) -> Result<()> {
    let flags = match project.clang.major {
        19 => "-mcpu=gfx90a -std=c++11",
        22 => "-mcpu=gfx1100 -std=c++17",
        _ => "-mcpu=gfx1201 -std=c++20",
    };
    let flags = format!("{flags} -O1 -pedantic -Wconversion overloads.cpp");
    check(&project.program("amdgcn", &flags)?, OVERLOADS, false)
}

/// `own_types.hpp` checks values of exactly the largest sizes, which are one byte smaller than these.
fn misuse_gives_one_clear_error(project: &Project) -> Result<()> {
    let prelude = "#include <gpuintrin_rs.hpp>
        using namespace gpuintrin;
        struct NotTrivial { ~NotTrivial(); };
        template <int Size> struct Bytes { char bytes[Size]; };
        template <class T, int N> struct Row { T keys[N]; uint32_t positions[N]; char scratch[40000]; };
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
        ("Row<int, 33>", "tile::sort<4>(x.keys, x.scratch), x", "1 to 32 keys"),
        ("Row<int, 5>", "block::sort<1024>(x.keys, x.scratch), x", "at most 4,096 keys"),
        ("Row<int, 2>", "tile::top_k<4, 9>(x.keys, x.positions, x.scratch), x", "k is at most"),
        ("Row<int, 2>", "tile::sort<4>(x.keys, x.positions), x", "scratch is too small"),
    ];
    for (ty, call, words) in cases {
        let source = format!("{prelude}\n{ty} wrong({ty} x) {{ return {call}; }}");
        project.write("bad.cpp", &source)?;
        assert_one_error(project.cc_for("amdgcn", "-mcpu=gfx942 -c bad.cpp")?, words);
    }
    Ok(())
}
