//! What `kernel!` says about each entry point: its launch bounds, its stack and its signature.

use std::collections::HashMap;

use gpuintrin_targets::Target;

use super::{edit_lines, instructions, opcode, pattern, with_attribute};
use crate::Vendor;

const MARK: &str = "@gpuintrin.kernel(";

/// Reads the call with which `kernel!` describes a kernel. Its arguments are the signature, the block's three sizes,
/// the least number of blocks on a multiprocessor, and the bytes of stack.
fn description(line: &str) -> Option<[u64; 6]> {
    let (_, arguments) = line.split_once(MARK).filter(|_| opcode(line).is_some())?;
    let number = pattern(r" (-?\d+)[,)]");
    let numbers = number.captures_iter(arguments).take(6);
    let numbers = numbers.map(|found| found[1].parse().ok().map(i64::cast_unsigned));
    let mut numbers = numbers.collect::<Option<Vec<_>>>()?;
    // An older `gpuintrin` states no stack.
    numbers.extend((numbers.len() == 5).then_some(0));
    numbers.try_into().ok()
}

/// The signature of every kernel. The host compares them with those of its own copies of the kernels.
pub fn signatures(module: &str) -> Vec<u64> {
    let descriptions = module.lines().filter_map(description);
    descriptions.map(|[signature, ..]| signature).collect()
}

/// The kernels that have a `#[stack_size]`, with its bytes.
pub(crate) fn stated_stacks(module: &str) -> HashMap<String, u64> {
    let stated = instructions(module).filter_map(|(kernel, line)| {
        let [.., bytes] = description(line)?;
        (bytes > 0).then(|| (kernel.trim_start_matches("r#").into(), bytes))
    });
    stated.collect()
}

fn attributes([_, x, y, z, min_blocks, _]: [u64; 6], target: Target) -> String {
    let threads = x * y * z;
    let (size, occupancy) = match target.vendor() {
        Vendor::Amd | Vendor::Spirv => {
            // A block's waves are spread over four SIMDs.
            let waves = (min_blocks * threads.div_ceil(target.wave_size.into())).div_ceil(4);
            (
                format!(r#""amdgpu-flat-work-group-size"="{threads},{threads}""#),
                format!(r#" "amdgpu-waves-per-eu"="{waves}""#),
            )
        }
        Vendor::Nvidia => (
            format!(r#""nvvm.reqntid"="{x},{y},{z}""#),
            format!(r#" "nvvm.minctasm"="{min_blocks}""#),
        ),
    };
    size + if min_blocks > 0 { &occupancy } else { "" }
}

/// Turns the descriptions into attributes of their kernels.
pub(crate) fn apply_bounds(module: &str, target: Target) -> String {
    let (mut function, mut bounded) = ("", Vec::new());
    for line in module.lines() {
        if line.starts_with("define ") {
            function = line;
        }
        let with_bounds = description(line).filter(|it| it[1] > 0);
        bounded.extend(with_bounds.map(|it| (function, it)));
    }
    edit_lines(module, |line| {
        let Some(&(_, bounds @ [_, x, y, z, ..])) = bounded.iter().find(|it| it.0 == line) else {
            return description(line).map(|_| String::new());
        };
        let line = with_attribute(line, &attributes(bounds, target));
        let size = format!("!reqd_work_group_size !{{i32 {x}, i32 {y}, i32 {z}}}");
        Some(format!("{} {size} {{", line.trim_end_matches(" {")))
    })
}

pub(crate) fn is_description(line: &str) -> bool {
    line.contains(MARK) && opcode(line).is_some()
}
