//! What a kernel's descriptor and metadata say about launching it.

use rmpv::Value;

pub const DESCRIPTOR_BYTES: usize = 64;

/// The fields of a `<kernel>.kd` symbol.
pub struct Descriptor {
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub entry_offset: u64,
    /// Bit n enables the nth kind of user SGPR.
    pub user_sgprs: u32,
    pub user_sgpr_count: usize,
    pub workgroup_ids: [bool; 3],
    pub workgroup_info: bool,
    pub scratch_enabled: bool,
    pub work_item_ids: usize,
    /// The initial MODE register.
    pub mode: u32,
    pub wave_size: u32,
    pub dynamic_stack: bool,
    pub preload_dwords: usize,
    pub preload_offset: usize,
}

impl Descriptor {
    pub fn parse(bytes: &[u8; DESCRIPTOR_BYTES]) -> Self {
        let word = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
        let field = |offset, shift: u32, bits: u32| (word(offset) >> shift) & ((1 << bits) - 1);
        let (rsrc1, rsrc2, properties) = (48, 52, 56);
        Self {
            lds_bytes: word(0),
            scratch_bytes: word(4),
            entry_offset: u64::from(word(16)) | u64::from(word(20)) << 32,
            user_sgprs: field(properties, 0, 7),
            user_sgpr_count: field(rsrc2, 1, 5) as usize,
            workgroup_ids: [7, 8, 9].map(|bit| field(rsrc2, bit, 1) != 0),
            workgroup_info: field(rsrc2, 10, 1) != 0,
            scratch_enabled: field(rsrc2, 0, 1) != 0,
            work_item_ids: field(rsrc2, 11, 2) as usize + 1,
            mode: field(rsrc1, 12, 8) | field(rsrc1, 21, 1) << 8 | field(rsrc1, 23, 1) << 9,
            wave_size: 64 >> field(properties, 10, 1),
            dynamic_stack: field(properties, 11, 1) != 0,
            preload_dwords: field(properties, 16, 7) as usize,
            preload_offset: field(properties, 23, 9) as usize,
        }
    }
}

/// A kernel's entry in the metadata note.
pub struct Metadata {
    pub name: String,
    pub descriptor_symbol: String,
    pub vgprs: u32,
    pub sgprs: u32,
    pub max_workgroup_size: u32,
    pub explicit_argument_bytes: usize,
}

impl Metadata {
    pub fn parse_note(mut note: &[u8]) -> Option<Vec<Self>> {
        let root = rmpv::decode::read_value(&mut note).ok()?;
        let kernels = root["amdhsa.kernels"].as_array()?;
        kernels.iter().map(Self::parse).collect()
    }

    fn parse(kernel: &Value) -> Option<Self> {
        let number = |value: &Value| u32::try_from(value.as_u64()?).ok();
        let mut explicit_argument_bytes = 0;
        for argument in kernel[".args"].as_array().into_iter().flatten() {
            if !argument[".value_kind"].as_str()?.starts_with("hidden_") {
                explicit_argument_bytes =
                    number(&argument[".offset"])? as usize + number(&argument[".size"])? as usize;
            }
        }
        Some(Self {
            name: kernel[".name"].as_str()?.to_owned(),
            descriptor_symbol: kernel[".symbol"].as_str()?.to_owned(),
            vgprs: number(&kernel[".vgpr_count"])?,
            sgprs: number(&kernel[".sgpr_count"])?,
            max_workgroup_size: number(&kernel[".max_flat_workgroup_size"])?,
            explicit_argument_bytes,
        })
    }
}
