//! The part of the header that picks the family of the GPU.

use gpuintrin_targets::{FAMILIES, Member, Vendor};

/// This stays a warning under `-Werror`, because the generic code is expected to work.
const NEWER_GPU: &str = r##"#ifdef __amdgcn_processor__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
#pragma clang diagnostic warning "-W#warnings"
#warning "this GPU is newer than gpuintrin-rs, so it gets generic code that has not been tested there"
#pragma clang diagnostic pop
#endif
"##;

pub fn header() -> String {
    let mut header = crate::banner("tools/targets/src/family.rs");
    // A GPU belongs to the last family that has it.
    for (index, family) in FAMILIES.iter().rev().enumerate() {
        let directive = if index == 0 { "if" } else { "elif" };
        let members = Vec::from_iter(family.members.iter().map(condition)).join(" || ");
        let has_sizes = family.wave_sizes.len() > 1 && !family.is_generic();
        let variant = if has_sizes { " __GPU_RS_VARIANT" } else { "" };
        header += &format!("#{directive} {} && ({members})\n", is_for(family.vendor));
        header += &format!("#define __GPU_RS_FAMILY \"_{}\"{variant}\n", family.name);
        if family.vendor != Vendor::Spirv {
            header += &format!("#define __GPU_RS_BODIES \"bodies/{}.h\"\n", family.name);
        }
        header.extend(family.is_generic().then_some(NEWER_GPU));
    }
    for vendor in Vendor::OF_RUSTC {
        let (option, gpu) = match vendor {
            Vendor::Nvidia => ("-march", "sm_90"),
            _ => ("-mcpu", "gfx942"),
        };
        header += &format!(
            "#elif {}\n#error \"gpuintrin-rs needs an {vendor} GPU from {} on: \
             name one, as in {option}={gpu} or --offload-arch={gpu}\"\n",
            is_for(vendor),
            vendor.oldest()
        );
    }
    header + "#endif\n"
}

fn is_for(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Amd => "defined(__GPU_RS_IS_AMDGCN)",
        Vendor::Nvidia => "defined(__GPU_RS_IS_NVPTX)",
        Vendor::Spirv => "defined(__GPU_RS_IS_SPIRV)",
    }
}

fn condition(member: &Member) -> String {
    match member {
        Member::Named(gpu) => format!("defined(__{}__)", gpu.replace('-', "_")),
        Member::Generation(major) => format!("defined(__GFX{major}__)"),
        Member::SmFrom(oldest) => format!("(defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= {oldest}0)"),
        Member::AnyAmd => "!defined(__GFX6__) && !defined(__GFX7__) && !defined(__GFX8__)".into(),
        Member::AnyNvidia => "!defined(__CUDA_ARCH__)".into(),
        Member::AnySpirv => "1".into(),
    }
}
