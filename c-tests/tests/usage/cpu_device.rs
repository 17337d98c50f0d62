//! The vendors' device functions and types, as the CPU launch's headers provide them.

use crate::cpu::Built;
use crate::*;

tests! {
    math_and_integer_functions_match_their_models: quick(22) long(19, 23);
    hip_vectors_have_operators: long(19, 22, 23);
    halves_are_correctly_rounded: quick(22) long(19, 23);
    groups_work_in_both_wave_sizes: quick(22) long(19, 23);
    optimised_device_functions_give_the_same_results: long(19, 22, 23);
    what_is_lacking_does_not_compile: quick(22) long(19, 23);
}

/// Builds a program that asserts its own results, and runs it.
fn check<'a>(project: &'a Project, file: &str, flags: &str) -> Result<Built<'a>> {
    let built = Built::new(project, file, &format!("-I$PREFIX/include {flags}"))?;
    built.prints("", "").map(|()| built)
}

fn math_and_integer_functions_match_their_models(project: &Project) -> Result<()> {
    check(project, "numbers.cpp", "-std=c++17").map(drop)
}

fn hip_vectors_have_operators(project: &Project) -> Result<()> {
    check(project, "numbers.cpp", "-std=c++11 -D__GPU_RS_HIP_VECTORS").map(drop)
}

fn halves_are_correctly_rounded(project: &Project) -> Result<()> {
    let built = check(project, "halves.cpp", "-std=c++11 -fsanitize=thread")?;
    built.says("race", false, &["@race", "data race"])
}

fn groups_work_in_both_wave_sizes(project: &Project) -> Result<()> {
    let built = check(project, "groups.cpp", "-std=c++11 -fsanitize=thread")?;
    for (argument, text) in [
        ("race", "data race"),
        ("half_of_a_tile", "never makes this call"),
        ("wide", "at most 32, not 64"),
        ("other_tile", "data race"),
        ("ragged", "tiles of 256 cannot divide a group of 128"),
    ] {
        let (has_succeeded, said) = built.run(argument)?;
        let is_reported = said.contains(&built.line(argument)?) && said.contains(text);
        assert!(!has_succeeded && is_reported, "{argument}: {said}");
    }
    Ok(())
}

fn optimised_device_functions_give_the_same_results(project: &Project) -> Result<()> {
    for file in ["numbers.cpp", "halves.cpp", "groups.cpp"] {
        check(project, file, "-std=c++20 -O2 -fsanitize=thread")?;
    }
    Ok(())
}

fn what_is_lacking_does_not_compile(project: &Project) -> Result<()> {
    let calls = [
        ("this_grid().sync()", "no barrier for a grid"),
        ("sync(this_grid())", "no barrier for a grid"),
        ("tiled_partition<2048>(block)", "at most 1024 threads"),
        (
            "reduce(block, 1, plus<int>())",
            "no reductions or scans of blocks",
        ),
        ("__fma_rz(1, 2, 3)", "no directed rounding"),
    ];
    let source = String::from_iter(calls.map(|(call, _)| format!("{call};\n")));
    let start = "#include <gpuintrin_rs/cpu/groups.hpp>
        using namespace cooperative_groups;
        void kernel(thread_block block) {";
    project.write("lacking.cpp", &format!("{start}\n{source}}}\n"))?;
    let flags = "-I$PREFIX/include -fsyntax-only lacking.cpp";
    let said = String::from_utf8(project.cc_for("cpu", flags)?.output()?.stderr)?;
    let errors = Vec::from_iter(said.lines().filter(|line| line.contains("error: ")));
    assert_eq!(errors.len(), calls.len(), "{said}");
    for (call, reason) in calls {
        let is_explained = errors.iter().any(|error| error.contains(reason));
        assert!(is_explained, "{call}: {said}");
    }
    Ok(())
}
