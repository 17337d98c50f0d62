//! `__GPU_NUM_LANES`, the wave size as a constant.

use crate::*;

tests! {
    equals_the_size_at_run_time: long(19, 22, 23);
    is_the_same_for_host_and_device: quick(22) long(19, 23);
    is_refused_where_the_host_would_see_another_value: quick(22) long(19, 23);
    is_undefined_without_a_gpu: quick(22) long(19, 23);
}

const PARSE: &str = "-I$PREFIX/include -nogpulib -nogpuinc -fsyntax-only -Qunused-arguments";

/// Each GPU gets the next of the three languages.
fn equals_the_size_at_run_time(project: &Project) -> Result<()> {
    let major = project.clang.major;
    let known = |target: &Target| target.is_known_to_clang(major);
    for (index, target) in (major as usize..).zip(AMD_TARGETS.into_iter().filter(known)) {
        let (gpu, lanes) = (flags_for(target), target.wave_size);
        let language = ["c", "c++", "cl"][index % 3];
        let flags = format!("{gpu} -O1 -pedantic -x {language} -DLANES={lanes} num_lanes.c");
        let sizes = probe::output(&project.program("amdgcn", &flags)?, "sizes", 1, 2)?;
        assert_eq!(sizes, [lanes; 2], "{target}");
    }
    Ok(())
}

fn is_the_same_for_host_and_device(project: &Project) -> Result<()> {
    #[rustfmt::skip]
    let cases = [
        (64, "-xhip --offload-arch=gfx942"),
        (32, "-xhip --offload-arch=gfx1100 -DGPUINTRIN_WAVE_SIZE=32"),
        (64, "-xhip --offload-arch=gfx1100 -mwavefrontsize64"),
        (32, "-xcuda --offload-arch=sm_80"),
        (1, "-fopenmp"),
        (64, "-fopenmp --offload-arch=gfx942 -DGPUINTRIN_WAVE_SIZE=64"),
        (32, "-fopenmp --offload-arch=sm_80 -DGPUINTRIN_WAVE_SIZE=32"),
    ];
    for (lanes, flags) in cases {
        for side in ["device", "host"] {
            let flags = format!("{PARSE} {flags} --offload-{side}-only -DLANES={lanes}");
            silently(project.cc(&flags)?.arg("num_lanes.c"))?;
        }
    }
    Ok(())
}

fn is_refused_where_the_host_would_see_another_value(project: &Project) -> Result<()> {
    const HIP: &str = "-xhip --offload-arch=gfx1100";
    let parse = |flags: &str, code: &str| {
        project.write("user.c", &format!("#include <gpuintrin_rs.h>\n{code}\n"))?;
        project.cc(&format!("{PARSE} {flags} --offload-device-only user.c"))
    };
    let shared_type = "struct counts { uint32_t of_lane[__GPU_NUM_LANES], total; };";
    let constexpr = "constexpr int waves(int n) { return n / __GPU_NUM_LANES; }";
    for (flags, code) in [
        (HIP, shared_type),
        (HIP, "int threads() { return __GPU_NUM_LANES; }"),
        (HIP, constexpr),
        (HIP, "#if __GPU_NUM_LANES == 32\n#endif"),
        (&format!("{HIP} -DGPUINTRIN_WAVE_SIZE=64"), ""),
        ("-fopenmp --offload-arch=gfx942", shared_type),
    ] {
        let messages = run(&mut parse(flags, code)?).expect_err(code).to_string();
        let first = messages.lines().find(|line| line.contains("error: "));
        let names_the_fix = first.is_some_and(|it| it.contains("GPUINTRIN_WAVE_SIZE"));
        assert!(names_the_fix, "{code}: {messages}");
    }
    let for_the_device_alone = "template <int> struct Wave {};
        __attribute__((device)) Wave<__GPU_DEVICE_NUM_LANES> *wave;
        __attribute__((global)) void kernel() {
          char lanes[__GPU_NUM_LANES];
          static_assert(sizeof lanes == 32, \"\");
          wave = (Wave<__GPU_NUM_LANES> *)0;
        }";
    silently(parse(HIP, for_the_device_alone)?)
}

fn is_undefined_without_a_gpu(project: &Project) -> Result<()> {
    let flags = "--target=amdgcn-amd-amdhsa -nogpulib -nostdlibinc -E -dM";
    let macros = run(&mut project.cc(&format!("{flags} $PREFIX/include/gpuintrin_rs.h"))?)?;
    assert!(macros.contains("__GPU_X_DIM") && !macros.contains("__GPU_NUM_LANES"));
    Ok(())
}
