//! `gpuintrin-cpu-cc`, and the folder that stands in for a vendor's toolkit under the names that builds expect.

use anyhow::Result;

use crate::compiled::{COMMAND, Compiled, PROGRAM_LIBRARY, PROGRAM_WRAPS};
use crate::cpu::COMPILE_FLAGS;
use crate::tree::Tree;

const TOOLKIT: &str = "lib/gpuintrin-rs/cpu-cc";

/// Each of our headers under `include/gpuintrin_rs/cpu`, and the vendors' headers that include it.
const HEADERS: [(&str, &str); 7] = [
    (
        "program/cuda.h",
        "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h cuda_device_runtime_api.h driver_types.h \
         builtin_types.h device_launch_parameters.h device_functions.h device_atomic_functions.h math_functions.h \
         vector_types.h vector_functions.h sm_20_atomic_functions.h sm_35_intrinsics.h",
    ),
    (
        "program/hip.h",
        "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_vector_types.h hip/hip_common.h hip/hip_version.h \
         hip/hip_profile.h hip/driver_types.h hip/device_functions.h hip/math_functions.h",
    ),
    (
        "program/constants.h",
        "math_constants.h hip/hip_math_constants.h",
    ),
    (
        "half.hpp",
        "cuda_fp16.h cuda_bf16.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_bfloat16.h",
    ),
    ("fp8.hpp", "cuda_fp8.h hip/hip_fp8.h"),
    ("complex.hpp", "cuComplex.h hip/hip_complex.h"),
    (
        "groups.hpp",
        "cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h \
         cooperative_groups/memcpy_async.h hip/hip_cooperative_groups.h",
    ),
];

const LIBRARIES: &str = "cudart cudart_static cudadevrt cuda culibos amdhip64";

pub fn add_files(tree: &mut Tree, compiled: &Compiled) -> Result<()> {
    tree.add(format!("bin/{COMMAND}"), compiled.file(COMMAND)?);
    let mut add = |path: &str, content: Vec<u8>| tree.add(format!("{TOOLKIT}/{path}"), content);
    add("device.rsp", (COMPILE_FLAGS.join("\n") + "\n").into());
    add(
        "toolchain.cmake",
        include_str!("../cmake/toolchain.cmake").into(),
    );
    add(
        "hip-config.cmake",
        include_str!("../cmake/hip-config.cmake").into(),
    );
    add("wraps.rsp", compiled.file(PROGRAM_WRAPS)?);
    add(
        "lib64/libgpuintrin_rs_program.a",
        compiled.file(PROGRAM_LIBRARY)?,
    );
    for name in LIBRARIES.split(' ') {
        let script =
            "GROUP(libgpuintrin_rs_program.a ../../../libgpuintrin_rs_cpu.a -lpthread -ldl -lm)\n";
        add(&format!("lib64/lib{name}.a"), script.into());
    }
    for (name, flag) in [("nvcc", ""), ("hipcc", " --hip-link")] {
        let script = format!(
            "#!/bin/sh\nexec \"$(dirname \"$0\")/../../../../bin/{COMMAND}\"{flag} \"$@\"\n"
        );
        add(&format!("bin/{name}"), script.into());
    }
    for (ours, theirs) in HEADERS {
        for name in theirs.split_whitespace() {
            let prefix = "../".repeat(4 + name.matches('/').count());
            let include = format!("#include \"{prefix}include/gpuintrin_rs/cpu/{ours}\"");
            add(
                &format!("include/{name}"),
                header(&include, ours.ends_with(".hpp")).into(),
            );
        }
    }
    Ok(())
}

fn header(include: &str, has_device_code: bool) -> String {
    let pragma = |which| {
        format!(
            "#ifdef __GPU_RS_WHOLE_PROGRAM\n#pragma clang force_cuda_host_device {which}\n#endif"
        )
    };
    match has_device_code {
        true => format!(
            "#pragma GCC system_header\n{}\n{include}\n{}\n",
            pragma("begin"),
            pragma("end")
        ),
        false => format!("{include}\n"),
    }
}
