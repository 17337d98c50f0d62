//! The benchmark as its users call it, on rows that take seconds. Nothing here is timed.

use anyhow::{Context, Result};
use cargo_gpuintrin::process;
use std::collections::HashMap;
use std::fs;
use std::process::Command;

fn bench(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gpuintrin-bench"));
    command.args(arguments.split(' '));
    command
}

/// The cells of the table row that starts with `name`, by heading.
fn row<'a>(output: &'a str, name: &str) -> Result<HashMap<&'a str, &'a str>> {
    let cells = |line: &'a str| line.split('|').skip(1).map(str::trim);
    let mut heading = "";
    for line in output.lines() {
        match cells(line).next() {
            Some("Function") => heading = line,
            Some(first) if first == name => return Ok(cells(heading).zip(cells(line)).collect()),
            _ => {}
        }
    }
    None.with_context(|| format!("no row is named {name}:\n{output}"))
}

/// A cell's executed instructions and LDS operations. A wrong result has none.
fn counts(cell: &str) -> Option<(u32, u32)> {
    let figures: Vec<u32> = cell.split('/').map_while(|n| n.parse().ok()).collect();
    Some((*figures.get(1)?, *figures.get(2)?))
}

#[test]
fn amdgpu_rows_are_counted_and_a_wrong_peer_is_marked() -> Result<()> {
    let output = process::run(&mut bench(
        "amdgpu --gpu gfx90a --without-clang-23 --only prefix_scan_add_f32 --only scan_add_u32/256",
    ))?;
    let scan = row(&output, "prefix_scan_add_f32")?;
    // Clang 22's float scan goes through uint32_t.
    assert!(scan["clang-22"].starts_with("wrong"), "{scan:?}");
    for column in ["ours", "ours, run-time", "rocPRIM"] {
        assert!(matches!(counts(scan[column]), Some((10.., 0))), "{scan:?}");
    }
    assert!(matches!(counts(scan["ours, groups"]), Some((10.., 1..))));

    let block = row(&output, "block_scan_add_u32/256")?;
    let executed = |column| counts(block[column]).map(|(executed, _)| executed);
    let fixed = executed("ours, fixed size").context("it is wrong")?;
    assert!(Some(fixed) < executed("ours"), "{block:?}");
    assert!(executed("rocPRIM").is_some(), "{block:?}");
    Ok(())
}

#[test]
fn a_bundle_has_ptx_from_clang_23_and_the_other_sides() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bundle = folder.path().join("a bundle");
    process::run(bench("gpu build").arg(&bundle))?;
    process::run(bench("gpu build --variant new").arg(&bundle))?;
    for (side, is_ours) in [
        ("ours", true),
        ("ours-new", true),
        ("clang-22", false),
        ("clang-23", false),
    ] {
        let ptx = fs::read_to_string(bundle.join(format!("{side}.ptx")))?;
        assert!(ptx.contains(".entry lane_add_u32_full("), "{side}");
        assert_eq!(ptx.contains("redux.sync"), is_ours, "{side}");
    }
    Ok(())
}

#[test]
fn bad_input_names_its_cause() {
    for (arguments, message) in [
        ("amdgpu --only lane_mul", "no row has `lane_mul`"),
        ("amdgpu --gpu gfx803", "possible values: gfx90a"),
        ("amdgpu --gpu gfx90a --update-docs", "cannot be used with"),
        ("gpu sass src", "src holds no benchmark"),
        ("gpu report Cargo.toml", "is not a run's results.json"),
    ] {
        let error = process::run(&mut bench(arguments)).expect_err(arguments);
        assert!(error.to_string().contains(message), "{error}");
    }
}
