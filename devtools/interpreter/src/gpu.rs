//! The GPUs that can be interpreted, and how they differ.

#[derive(Clone, Copy)]
pub struct Gpu {
    pub name: &'static str,
    /// The low byte of the ELF header's flags.
    machine: u8,
    pub generation: u8,
    /// Whether all three work-item ids share v0.
    pub packed_ids: bool,
    pub lds_bytes: u32,
}

const fn gpu(name: &'static str, machine: u8, generation: u8, packed_ids: bool, kib: u32) -> Gpu {
    Gpu {
        name,
        machine,
        generation,
        packed_ids,
        lds_bytes: kib * 1024,
    }
}

const GPUS: &[Gpu] = &[
    gpu("gfx900", 0x2c, 9, false, 64),
    gpu("gfx902", 0x2d, 9, false, 64),
    gpu("gfx904", 0x2e, 9, false, 64),
    gpu("gfx906", 0x2f, 9, false, 64),
    gpu("gfx908", 0x30, 9, false, 64),
    gpu("gfx909", 0x31, 9, false, 64),
    gpu("gfx90a", 0x3f, 9, true, 64),
    gpu("gfx90c", 0x32, 9, false, 64),
    gpu("gfx942", 0x4c, 9, true, 64),
    gpu("gfx950", 0x4f, 9, true, 160),
    gpu("gfx1010", 0x33, 10, false, 64),
    gpu("gfx1011", 0x34, 10, false, 64),
    gpu("gfx1012", 0x35, 10, false, 64),
    gpu("gfx1030", 0x36, 10, false, 64),
    gpu("gfx1031", 0x37, 10, false, 64),
    gpu("gfx1032", 0x38, 10, false, 64),
    gpu("gfx1033", 0x39, 10, false, 64),
    gpu("gfx1034", 0x3e, 10, false, 64),
    gpu("gfx1035", 0x3d, 10, false, 64),
    gpu("gfx1036", 0x45, 10, false, 64),
    gpu("gfx1100", 0x41, 11, true, 64),
    gpu("gfx1101", 0x46, 11, true, 64),
    gpu("gfx1102", 0x47, 11, true, 64),
    gpu("gfx1103", 0x44, 11, true, 64),
    gpu("gfx1150", 0x43, 11, true, 64),
    gpu("gfx1151", 0x4a, 11, true, 64),
    gpu("gfx1152", 0x55, 11, true, 64),
    gpu("gfx1153", 0x58, 11, true, 64),
    gpu("gfx1200", 0x48, 12, true, 64),
    gpu("gfx1201", 0x4e, 12, true, 64),
];

impl Gpu {
    pub fn from_elf_flags(flags: u32) -> Option<Self> {
        GPUS.iter().find(|gpu| gpu.machine == flags as u8).copied()
    }

    /// How many lanes `ds_permute` and `ds_bpermute` reach in wave64.
    pub fn permute_reach(self) -> usize {
        match self.generation {
            10 | 11 => 32,
            _ => 64,
        }
    }
}
