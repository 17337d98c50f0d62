//! The benchmark as its users call it, on rows that take seconds. Nothing here is timed.

use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use gpuintrin_bench::nvidia;
use gpuintrin_harness::{Bundle, NVIDIA_TARGETS};
use std::{fs, process::Command};

fn bench(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gpuintrin-bench"));
    command.args(arguments.split(' '));
    command
}

/// The figures in one cell of a table. A wrong result has none.
fn figures(output: &str, row: &str, side: &str) -> Result<Vec<u32>> {
    let cells = |line| Vec::from_iter(str::split(line, '|').skip(1).map(str::trim));
    let lines = Vec::from_iter(output.lines().map(cells));
    let find = || {
        let place = lines.iter().position(|line| line.first() == Some(&row))?;
        let heading = lines[..place].iter().rfind(|line| line.contains(&"Row"))?;
        let cell = lines[place][heading.iter().position(|&name| name == side)?];
        Some(cell.split(" / ").map_while(|n| n.parse().ok()).collect())
    };
    find().with_context(|| format!("{side} has no {row}:\n{output}"))
}

#[test]
fn amdgpu_rows_are_counted_and_a_wrong_peer_is_marked() -> Result<()> {
    let row = |mask| format!("gfx90a/prefix_scan_add_f32/{mask}");
    let rows = ["runtime", "groups"].map(|mask| format!("--rows={}", row(mask)));
    let output = process::run(bench("amdgpu").args(rows))?;
    let scan = |mask, side| figures(&output, &row(mask), side);
    // Clang 22's float scan goes through uint32_t.
    assert!(scan("runtime", "clang-22")?.is_empty(), "{output}");
    assert!(matches!(scan("runtime", "ours")?[..], [(10..), _, 0]));
    assert!(matches!(scan("groups", "ours")?[..], [(10..), _, (1..)]));
    assert!(
        output.contains("twice another: met by 1 of 1\n"),
        "{output}"
    );
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn tiles_own_operators_and_blocks_are_counted_beside_rocprim() -> Result<()> {
    let rows = [
        "tile_add_f32/64",
        "tile_scan_with/affine/8",
        "block_reduce_with/welford/256",
        "block_scan_add_u32/256",
    ];
    let output =
        process::run(bench("amdgpu").args(rows.map(|row| format!("--rows=gfx90a/{row}"))))?;
    let executed = |row: &str, side| {
        let figures = figures(&output, &format!("gfx90a/{row}"), side)?;
        figures
            .first()
            .copied()
            .with_context(|| format!("{side} is wrong in {row}"))
    };
    for row in rows {
        assert!(executed(row, "ours")? > 10 && executed(row, "rocPRIM")? > 10);
    }
    assert!(executed(rows[0], "builtin")? > 10);
    let (plain, assumed) = (rows[3], &format!("{}/assumed", rows[3]));
    assert!(executed(assumed, "ours")? < executed(plain, "ours")?);
    assert_eq!(executed(assumed, "rocPRIM")?, executed(plain, "rocPRIM")?);
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn sums_scans_and_matches_meet_their_targets_on_every_amd_gpu() -> Result<()> {
    let rows = [
        "lane_add",
        "prefix_scan_add",
        "exclusive_scan_add",
        "match_any",
    ];
    let output = process::run(bench("amdgpu").args(rows.map(|row| format!("--rows=/{row}"))))?;
    let (_, targets) = output.split_once("## Targets").context("no targets")?;
    // A miss is listed under its target.
    assert_eq!(targets.matches("met by").count(), 5, "{targets}");
    assert!(!targets.contains(" > "), "{targets}");
    Ok(())
}

#[test]
#[ignore = "make test-full runs it"]
fn a_bundle_has_ptx_from_clang_23_and_the_other_sides() -> Result<()> {
    let folder = tempfile::TempDir::with_prefix("a bundle ")?;
    Bundle::create(folder.path(), &NVIDIA_TARGETS, |to| nvidia::add_to(to))?;
    process::run(bench("variant").arg(folder.path()).arg("new"))?;
    let bundle = Bundle::open(folder.path())?;
    for side in ["ours", "ours-new", "clang-22", "clang-23"] {
        let ptx = fs::read_to_string(bundle.path(&format!("bench/chains/{side}.ptx")))?;
        assert!(ptx.contains(".entry lane_add_u32_full("), "{side}");
        for only_ours in ["redux.sync", "tile_add_f32_8_lone_call("] {
            assert_eq!(ptx.contains(only_ours), side.starts_with("ours"));
        }
    }
    assert!(bundle.path("cub/cub/warp/warp_bitonic_sort.cuh").is_file());
    Ok(())
}

#[test]
fn bad_input_names_its_cause() {
    for (arguments, message) in [
        ("amdgpu --rows lane_mul", "no row has `lane_mul`"),
        ("variant src new", "src holds no bundle"),
        ("report Cargo.toml", "is not a run's results.json"),
    ] {
        let error = process::run(&mut bench(arguments)).expect_err(arguments);
        assert!(error.to_string().contains(message), "{error}");
    }
}
