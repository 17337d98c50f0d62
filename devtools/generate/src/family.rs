//! The part of the header that picks the family of the GPU.

use gpuintrin_targets::{FAMILIES, Member, Vendor};

pub fn header() -> String {
    let mut header = crate::banner("tools/targets/src/family.rs");
    // A GPU belongs to the last family that has it.
    for (index, family) in FAMILIES.iter().rev().enumerate() {
        let directive = if index == 0 { "if" } else { "elif" };
        let members = Vec::from_iter(family.members.iter().map(condition)).join(" || ");
        let has_sizes = family.wave_sizes.len() > 1;
        let wave = if has_sizes { " __GPU_RS_WAVE" } else { "" };
        header += &format!("#{directive} {} && ({members})\n", is_for(family.vendor));
        header += &format!("#define __GPU_RS_FAMILY \"_{}\"{wave}\n", family.name);
    }
    for vendor in Vendor::ALL {
        let families = Vec::from_iter(vendor.families());
        let (oldest, newest) = (families[0].tested[0], families[families.len() - 1].name);
        let (end, option, gpu) = match vendor {
            Vendor::Amd => (format!("to {newest}"), "-mcpu", "gfx942"),
            Vendor::Nvidia => ("on".to_owned(), "-march", "sm_90"),
        };
        header += &format!(
            "#elif {}\n#error \"gpuintrin-rs needs an {vendor} GPU from {oldest} {end}: \
             name one, as in {option}={gpu} or --offload-arch={gpu}\"\n",
            is_for(vendor)
        );
    }
    header + "#endif\n"
}

fn is_for(vendor: Vendor) -> String {
    let (arch, _) = vendor.triple().split_once('-').unwrap_or_default();
    format!("__is_target_arch({arch})")
}

fn condition(member: &Member) -> String {
    match member {
        Member::Named(gpu) => format!("defined(__{}__)", gpu.replace('-', "_")),
        Member::Generation(major) => format!("defined(__GFX{major}__)"),
        Member::SmFrom(oldest) => format!("defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= {oldest}0"),
    }
}
