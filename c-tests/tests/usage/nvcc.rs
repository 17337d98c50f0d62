//! NVIDIA's own compilers, with no flag but `-I`. Only a card can run their code, in `make test-gpu`.

use gpuintrin_c_tests::offload::{self, NVCC_WARNINGS};
use gpuintrin_harness::{Cuda, Ptx};

use crate::*;

tests! {
    every_export_compiles_without_a_warning: long(22);
    every_export_assembles_under_each_release: long(22);
    the_cpp_api_compiles_beside_cudas_types: long(22);
    the_cpp_api_compiles_under_each_release: long(22);
    misuse_gives_one_clear_error: quick(22);
    constants_fold: quick(22);
}

fn nvcc(project: &Project, cuda: Cuda, flags: &str) -> Result<Command> {
    let mut nvcc = cuda.nvcc()?;
    nvcc.current_dir(project.path("")).arg("-I");
    // nvcc splits `-I` at commas.
    nvcc.arg(project.prefix.canonicalize()?.join("include"));
    nvcc.args(project.words(&format!("{NVCC_WARNINGS} {flags}")));
    Ok(nvcc)
}

/// Compiles to `every_export.ptx`.
fn compile_every_export(project: &Project, cuda: Cuda, flags: &str) -> Result<()> {
    let header = fs::read_to_string(project.prefix.join("include/gpuintrin_rs.h"))?;
    let names = header
        .split("__GPU_RS_SYMBOL(")
        .skip(1)
        .filter_map(|it| it.split(')').next());
    let lines = Vec::from_iter(
        names
            .filter(|it| !it.contains("amdgcn"))
            .map(|it| format!("EXPORT({it})\n")),
    );
    project.write("exports.h", &lines.concat())?;
    silently(nvcc(
        project,
        cuda,
        &format!("{flags} -ptx every_export.cu"),
    )?)?;
    let kernels = Ptx(project.read("every_export.ptx")?).entries().count();
    ensure!(
        kernels == lines.len() && kernels > 400,
        "only {kernels} kernels"
    );
    Ok(())
}

fn every_export_compiles_without_a_warning(project: &Project) -> Result<()> {
    // Warnings come from the front end. The next test runs the optimiser, which takes most of the time.
    compile_every_export(project, Cuda::V12_4, "-arch=sm_90 -Xcicc -O0")
}

const RELEASES: [(Cuda, &str); 4] = [
    (Cuda::V12_4, "sm_70"),
    (Cuda::V13_0, "sm_100"),
    (Cuda::V13_5, "sm_75"),
    (Cuda::V13_5, "sm_120"),
];

fn every_export_assembles_under_each_release(project: &Project) -> Result<()> {
    RELEASES.into_iter().try_for_each(|(cuda, gpu)| {
        compile_every_export(project, cuda, &format!("-arch={gpu}"))?;
        project.assemble_ptx("every_export.ptx", gpu).map(drop)
    })
}

/// What PyTorch defines for its extensions.
const NO_CONVERSIONS: &str = "-D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ \
    -D__CUDA_NO_HALF2_OPERATORS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__";

fn the_cpp_api_compiles_beside_cudas_types(project: &Project) -> Result<()> {
    let flags = format!("-arch=sm_80 -std=c++11 {NO_CONVERSIONS} -x cu -ptx groups.cpp");
    silently(nvcc(project, Cuda::V12_4, &flags)?)
}

fn the_cpp_api_compiles_under_each_release(project: &Project) -> Result<()> {
    for (cuda, gpu) in RELEASES {
        let mut whole = nvcc(
            project,
            cuda,
            &format!("-arch={gpu} -std=c++20 -rdc=true -c -o out"),
        )?;
        silently(whole.arg(offload::source("kernels.cu")))?;
        silently(nvcc(
            project,
            cuda,
            &format!("-arch={gpu} -x cu -c overloads.cpp"),
        )?)?;
        for source in ["groups.cpp", "overloads.cpp"] {
            let mut nvrtc = cuda.nvrtc()?;
            nvrtc.arg(project.path(source)).arg(project.path("out"));
            for folder in [
                project.path(""),
                project.prefix.join("include"),
                cuda.include()?,
            ] {
                nvrtc.arg("-I").arg(folder);
            }
            silently(nvrtc.args(project.words(&format!("-arch={gpu} {NO_CONVERSIONS}"))))?;
            project.assemble_ptx("out", gpu)?;
        }
    }
    Ok(())
}

fn misuse_gives_one_clear_error(project: &Project) -> Result<()> {
    let as_12_3 = "#undef __CUDACC_VER_MINOR__\n#define __CUDACC_VER_MINOR__ 3";
    let in_checkout = format!("#include {:?}", root().join("include/gpuintrin_rs.h"));
    #[rustfmt::skip]
    let cases = [
        ("sm_60", "", "", "an NVIDIA GPU from sm_70 on"),
        ("sm_90", as_12_3, "", "CUDA 12.4 or later"),
        ("sm_90", &in_checkout, "", "use an installed one"),
        ("sm_90", "", "*x = gpuintrin::tile::sort<12>(*x);", "a power of two"),
        ("sm_90", "", "*x = gpuintrin::block::reduce_add<2048>(*x);", "1 to 1024 threads"),
        ("sm_90", "", "*x = gpuintrin::shuffle_xor(~0u, *x, 16);", "unlike CUDA's"),
        ("sm_90", "", "__gpu_block_sort_items_f32(x, 33, x);", "1 to 32 keys"),
        ("sm_90", "", "__gpu_tile_top_k_f32(x, 0, 4, 33, x, 8);", "k is at most"),
        ("sm_90", "", "__shared__ char room[64]; __gpu_tile_sort_items_f32(x, 4, room, 8);", "scratch is too small"),
    ];
    for (gpu, before, body, words) in cases {
        let kernel = format!("__global__ void kernel(float *x) {{ (void)x; {body} }}");
        project.write(
            "bad.cu",
            &format!("{before}\n#include <gpuintrin_rs.hpp>\n{kernel}"),
        )?;
        assert_one_error(
            nvcc(project, Cuda::V12_4, &format!("-arch={gpu} -c bad.cu"))?,
            words,
        );
    }
    Ok(())
}

/// With a constant width, count, operator, mask or block size, a call has only the shuffles that it needs, and no branch.
fn constants_fold(project: &Project) -> Result<()> {
    #[rustfmt::skip]
    let calls = [
        ("x = __gpu_tile_add_f32(x, 8)", [3, 0]),
        ("x = __gpu_shuffle_xor_f32(~0ull, 1, x, 32)", [1, 0]),
        ("float both[2] = {x, x * x}; __gpu_tile_batch_add_f32(both, 2, 4); x = both[0] - both[1]", [4, 0]),
        ("x = gpuintrin::tile::reduce_with<4>(x, [](float a, float b) { return a * b; })", [3, 0]),
        ("__gpu_assume_block_size(32, 1, 1); x = __gpu_block_reduce_add_f32(x)", [5, 0]),
        ("x = helper<32>(x)", [5, 0]),
    ];
    let mut source = "#include <gpuintrin_rs.hpp>
        template <int Threads> __device__ float helper(float x) { return gpuintrin::block::reduce_add<Threads>(x); }"
        .to_owned();
    for (index, (call, _)) in calls.iter().enumerate() {
        source += &format!(
            "\nextern \"C\" __global__ void k{index}(float *o) {{ float x = o[threadIdx.x]; {call}; o[threadIdx.x] = x; }}"
        );
    }
    project.write("folds.cu", &source)?;
    silently(nvcc(project, Cuda::V12_4, "-arch=sm_90 -ptx folds.cu")?)?;
    let ptx = Ptx(project.read("folds.ptx")?);
    for (index, (call, shuffles_and_branches)) in calls.into_iter().enumerate() {
        let code = ptx.instructions(&format!("k{index}"))?;
        let count = |text| code.iter().filter(|line| line.contains(text)).count();
        let is_folded = ["call", ".local", "%ntid"].map(count) == [0; 3];
        ensure!(
            is_folded && ["shfl", "bra"].map(count) == shuffles_and_branches,
            "`{call}` gives {code:#?}"
        );
    }
    Ok(())
}
