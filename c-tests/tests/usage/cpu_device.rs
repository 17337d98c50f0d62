//! The vendors' device functions and types, as the CPU launch's headers provide them.

use crate::*;

tests! {
    math_and_integer_functions_match_their_models: quick(22) long(19, 23);
    hip_vectors_have_operators: quick(22) long(19, 23);
    halves_are_correctly_rounded: quick(22) long(19, 23);
    groups_work_in_both_wave_sizes: quick(22) long(19, 23);
    optimised_device_functions_give_the_same_results: long(19, 22, 23);
    what_is_lacking_does_not_compile: quick(22) long(19, 23);
}

const FOLDER: &str = "c-tests/tests/usage/kernels/cpu";

/// Builds a program that asserts its own results, and runs it.
fn check(project: &Project, file: &str, flags: &str) -> Result<()> {
    let flags = format!("--driver-mode=g++ -I$PREFIX/include {flags} $ROOT/{FOLDER}/{file}");
    project.build(&mut project.cc(&flags)?, "cpu", "out")?;
    silently(&mut project.command(project.path("out"), ""))
}

/// Checks that the program fails with `argument`, at the line of `file` that ends with that comment, and says `text`.
fn check_report(project: &Project, file: &str, argument: &str, text: &str) -> Result<()> {
    let source = fs::read_to_string(root().join(FOLDER).join(file))?;
    let comment = format!("// {argument}");
    let index = source.lines().position(|line| line.ends_with(&comment));
    let place = format!("{file}:{}: block", index.context(comment)? + 1);

    let output = project.command(project.path("out"), argument).output()?;
    let said = String::from_utf8([output.stderr, output.stdout].concat())?;
    let is_right = said.contains(&place) && said.contains(text);
    ensure!(!output.status.success() && is_right, "{argument}: {said}");
    Ok(())
}

fn math_and_integer_functions_match_their_models(project: &Project) -> Result<()> {
    check(project, "numbers.cpp", "-std=c++17")
}

fn hip_vectors_have_operators(project: &Project) -> Result<()> {
    check(project, "numbers.cpp", "-std=c++11 -D__GPU_RS_HIP_VECTORS")
}

fn halves_are_correctly_rounded(project: &Project) -> Result<()> {
    check(project, "halves.cpp", "-std=c++11 -fsanitize=thread")?;
    check_report(project, "halves.cpp", "race", "data race")
}

fn groups_work_in_both_wave_sizes(project: &Project) -> Result<()> {
    check(project, "groups.cpp", "-std=c++11 -fsanitize=thread")?;
    for (argument, text) in [
        ("race", "data race"),
        ("half_of_a_tile", "never makes this call"),
        ("wide", "at most 32, not 64"),
    ] {
        check_report(project, "groups.cpp", argument, text)?;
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
        ("tiled_partition<128>(block)", "no tiles of several waves"),
        ("reduce(block, 1, plus<int>())", "wider than a wave"),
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
