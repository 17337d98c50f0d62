//! The examples of `frozen/` still build, and give their results.

use gpuintrin_harness::examples::whole::rows::{Keys, Work};
use gpuintrin_harness::examples::{Example, languages, whole};

use super::{cargo_gpuintrin, released};
use crate::*;

tests! {
    the_released_word_count_still_counts: quick(22);
    the_released_hip_program_still_finds_its_range: long(22);
    the_released_rust_histogram_still_counts: long(22);
    the_released_float_kernels_still_build: long(22);
    the_released_whole_kernels_are_still_right: long(22);
}

fn frozen(path: &str) -> PathBuf {
    released("frozen").join(path)
}

fn the_released_word_count_still_counts(project: &Project) -> Result<()> {
    const SPACE: u8 = 0;
    const LETTER: u8 = 1;
    const IGNORED: u8 = 2;
    let mut kinds = [LETTER; 256];
    kinds[0] = IGNORED;
    kinds[usize::from(b' ')] = SPACE;
    kinds[usize::from(b'\n')] = SPACE;
    let text = "one t\0wo \0 three\n".repeat(50);
    let mut totals = [0_u32; 3];
    let arguments = &mut [
        Arg::input(text.as_bytes()),
        Arg::value(text.len() as u32),
        Arg::input(&kinds),
        Arg::value(u32::from(SPACE)),
        Arg::output(&mut totals),
    ];
    let flags = "-mcpu=gfx1100 -O2 $ROOT/c-tests/released/frozen/wc.c";
    let program = project.program("amdgcn", flags)?;
    program.run("wc", Launch::linear(2, 128), arguments)?;
    assert_eq!(totals, [50, 150, 850]);
    Ok(())
}

fn the_released_whole_kernels_are_still_right(project: &Project) -> Result<()> {
    for file in fs::read_dir(frozen("whole"))? {
        let file = file?.file_name().display().to_string();
        let is_it = |example: &Example| file.split('.').next() == Some(example.name());
        let example = whole::EXAMPLES
            .into_iter()
            .find(is_it)
            .context("no check")?;
        let flags = format!("-mcpu=gfx942 -O2 $ROOT/c-tests/released/frozen/whole/{file}");
        let program = project.program("amdgcn", &flags)?;
        if example.name() == "router" {
            // This one has 32 threads for each token.
            let shape = whole::Shape {
                rows: 37,
                columns: 64,
            };
            (Work::Router.problem(Keys::Ties, shape, Launch::linear(5, 256))).check(&program)?;
        } else {
            example.check(&Device::Interpreter, &program)?;
        }
    }
    Ok(())
}

fn the_released_hip_program_still_finds_its_range(project: &Project) -> Result<()> {
    languages::range(project, &frozen("hip/range.hip"))
}

/// Makes `project` a crate of the released `source`.
fn write_crate(project: &Project, source: &str) -> Result<()> {
    let (root, source) = (root(), frozen(source));
    let manifest = format!(
        "package = {{ name = 'released', edition = '2024' }}
         lib.path = {source:?}
         dependencies.gpuintrin = {{ path = {root:?}, features = ['half', 'panic-handler'] }}
         dependencies.half = {{ version = '2.4', default-features = false }}
         dev-dependencies.gpuintrin = {{ path = {root:?}, features = ['cpu'] }}"
    );
    project.write("Cargo.toml", &manifest)?;
    fs::copy(root.join("Cargo.lock"), project.path("Cargo.lock"))?;
    Ok(())
}

fn the_released_float_kernels_still_build(project: &Project) -> Result<()> {
    write_crate(project, "floats/src/lib.rs")?;
    let ptx = run(cargo_gpuintrin("build --gpu sm_90").current_dir(project.path("")))?;
    assert!(fs::read_to_string(ptx.trim_end())?.contains(".entry gemm"));
    Ok(())
}

fn the_released_rust_histogram_still_counts(project: &Project) -> Result<()> {
    write_crate(project, "rust/src/lib.rs")?;
    // The crate's own test runs it on the CPU.
    run(cargo().arg("test").current_dir(project.path("")))?;
    let code = run(cargo_gpuintrin("build --gpu gfx942").current_dir(project.path("")))?;
    let text = "abracadabra".repeat(100);
    let mut counts = [0_u32; 256];
    let arguments = &mut [
        Arg::input(text.as_bytes()),
        Arg::value(text.len()),
        Arg::output(&mut counts),
        Arg::value(256_usize),
    ];
    let program = Device::Interpreter.load(code.trim_end())?;
    program.run("histogram", Launch::linear(3, 100), arguments)?;
    let letters = b"abcdr".map(|letter| counts[usize::from(letter)]);
    assert_eq!(letters, [500, 200, 100, 100, 200]);
    assert_eq!(counts.iter().sum::<u32>(), 1100);
    Ok(())
}
