//! Loading a linked code object and finding its kernels.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{
    LittleEndian, Object, ObjectSymbol, ObjectSymbolTable, RelocationFlags, RelocationTarget, elf,
};

use crate::descriptor::{DESCRIPTOR_BYTES, Descriptor, Metadata};
use crate::gpu::Gpu;
use crate::listing::Listing;
use crate::memory::{IMAGE_BASE, Segment};
use crate::{Counts, Error, Launch, Memory, dispatch};

type Elf<'a> = ElfFile64<'a, LittleEndian>;
type LoadResult<T> = Result<T, Box<dyn std::error::Error>>;

const ABI_VERSION_V4: u8 = 2;
const NT_AMDGPU_METADATA: u32 = 32;
const R_AMDGPU_ABS64: elf::RelocationType = elf::RelocationType(3);
const R_AMDGPU_RELATIVE64: elf::RelocationType = elf::RelocationType(13);

/// A linked AMDHSA code object with its disassembly.
pub struct CodeObject {
    pub(crate) gpu: Gpu,
    pub(crate) segments: Vec<Segment>,
    pub(crate) listing: Listing,
    pub(crate) is_version_4: bool,
    /// Lets gfx11 run a dual-issue pair that can miss a write, unless that write may be a cross-lane instruction's.
    pub allows_settled_pairs: bool,
    kernels: BTreeMap<String, KernelInfo>,
}

pub(crate) struct KernelInfo {
    pub metadata: Metadata,
    pub descriptor: Descriptor,
    pub descriptor_address: u64,
    pub code: Range<u64>,
}

impl CodeObject {
    /// Reads the code object at `path` and disassembles it with `llvm_objdump`.
    pub fn load(path: &Path, llvm_objdump: &Path) -> Result<Self, Error> {
        Self::read(path, llvm_objdump).map_err(|reason| Error::Load {
            path: path.to_owned(),
            reason: reason.to_string(),
        })
    }

    fn read(path: &Path, llvm_objdump: &Path) -> LoadResult<Self> {
        let bytes = std::fs::read(path)?;
        let file = Elf::parse(&*bytes)?;
        let header = file.elf_header();
        if header.e_machine(LittleEndian) != elf::EM_AMDGPU
            || header.e_type(LittleEndian) != elf::ET_DYN
            || header.e_ident.abi_version < ABI_VERSION_V4
        {
            return Err("not a linked AMDHSA code object of version 4 or later".into());
        }
        let flags = header.e_flags(LittleEndian).0;
        let gpu = Gpu::from_elf_flags(flags)
            .ok_or_else(|| format!("unsupported GPU (ELF flags {flags:#x})"))?;
        let mut segments = load_segments(&file)?;
        relocate(&file, &mut segments)?;
        let kernels = find_kernels(&file, &segments)?;
        let wave64 = kernels.values().all(|it| it.descriptor.wave_size == 64);
        let listing = Listing::disassemble(path, llvm_objdump, gpu, wave64)?;
        Ok(Self {
            gpu,
            segments,
            listing,
            is_version_4: header.e_ident.abi_version == ABI_VERSION_V4,
            allows_settled_pairs: false,
            kernels,
        })
    }

    /// The GPU that the code is for, such as `gfx942`.
    pub fn gpu(&self) -> &str {
        self.gpu.name
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel<'_>, Error> {
        let missing = || Error::NoSuchKernel(name.to_owned());
        Ok(Kernel {
            object: self,
            info: self.kernels.get(name).ok_or_else(missing)?,
            step_limit: 20_000_000,
        })
    }
}

fn load_segments(file: &Elf) -> LoadResult<Vec<Segment>> {
    let headers = file.elf_program_headers().iter();
    headers
        .filter(|header| header.p_type(LittleEndian) == elf::PT_LOAD)
        .map(|header| {
            let data = header.data(LittleEndian, file.data());
            let mut bytes = data.map_err(|()| "truncated segment")?.to_vec();
            bytes.resize(header.p_memsz(LittleEndian) as usize, 0);
            let address = IMAGE_BASE + header.p_vaddr(LittleEndian);
            let writable = header.p_flags(LittleEndian) & elf::PF_W == elf::PF_W;
            Ok(Segment::new(address, writable, bytes))
        })
        .collect()
}

fn relocate(file: &Elf, segments: &mut [Segment]) -> LoadResult<()> {
    for (offset, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let flags = relocation.flags();
        let is = |r_type| flags == RelocationFlags::Elf { r_type };
        let target = match relocation.target() {
            _ if is(R_AMDGPU_RELATIVE64) => 0,
            RelocationTarget::Symbol(index) if is(R_AMDGPU_ABS64) => {
                let symbols = file.dynamic_symbol_table().ok_or("no dynamic symbols")?;
                let symbol = symbols.symbol_by_index(index)?;
                if symbol.is_undefined() {
                    return Err(format!("undefined symbol {}", symbol.name()?).into());
                }
                symbol.address()
            }
            _ => return Err(format!("unsupported relocation {flags:?}").into()),
        };
        let value = (IMAGE_BASE + target).wrapping_add_signed(relocation.addend());
        let place = segments.iter_mut().find_map(|segment| {
            let range = segment.range(IMAGE_BASE + offset, 8)?;
            Some(&mut segment.bytes[range])
        });
        let place = place.ok_or("relocation outside the image")?;
        place.copy_from_slice(&value.to_le_bytes());
    }
    Ok(())
}

fn read_metadata(file: &Elf) -> LoadResult<Vec<Metadata>> {
    let mut kernels = Vec::new();
    for header in file.elf_program_headers() {
        let notes = header.notes(LittleEndian, file.data())?;
        for note in notes.into_iter().flatten() {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian).0 == NT_AMDGPU_METADATA {
                kernels.extend(Metadata::parse_note(note.desc()).ok_or("malformed metadata")?);
            }
        }
    }
    Ok(kernels)
}

fn find_kernels(file: &Elf, segments: &[Segment]) -> LoadResult<BTreeMap<String, KernelInfo>> {
    let mut addresses = HashMap::new();
    let mut sizes = HashMap::new();
    for symbol in file.symbols().chain(file.dynamic_symbols()) {
        addresses.insert(symbol.name()?, symbol.address());
        if symbol.size() != 0 {
            sizes.insert(symbol.address(), symbol.size());
        }
    }
    let mut kernels = BTreeMap::new();
    for metadata in read_metadata(file)? {
        let name = metadata.name.clone();
        let missing = || format!("kernel {name} has no descriptor");
        let symbol = metadata.descriptor_symbol.as_str();
        let descriptor_address = *addresses.get(symbol).ok_or_else(missing)?;
        let bytes = segments.iter().find_map(|segment| {
            let range = segment.range(IMAGE_BASE + descriptor_address, DESCRIPTOR_BYTES)?;
            segment.bytes[range].first_chunk()
        });
        let descriptor = Descriptor::parse(bytes.ok_or_else(missing)?);
        let entry = descriptor_address.wrapping_add(descriptor.entry_offset);
        let info = KernelInfo {
            metadata,
            descriptor,
            descriptor_address,
            // A kernel whose body is unreachable has no instructions.
            code: entry..entry + sizes.get(&entry).unwrap_or(&0),
        };
        kernels.insert(name, info);
    }
    Ok(kernels)
}

/// One kernel of a [`CodeObject`].
#[derive(Clone, Copy)]
pub struct Kernel<'a> {
    pub(crate) object: &'a CodeObject,
    pub(crate) info: &'a KernelInfo,
    /// The most wave-instructions that a whole launch may execute.
    pub step_limit: u64,
}

impl<'a> Kernel<'a> {
    pub fn wave_size(&self) -> u32 {
        self.info.descriptor.wave_size
    }

    /// Vector registers used, not rounded up to the allocation granule.
    pub fn vgprs(&self) -> u32 {
        self.info.metadata.vgprs
    }

    /// Scalar registers used, not rounded up to the allocation granule.
    pub fn sgprs(&self) -> u32 {
        self.info.metadata.sgprs
    }

    /// Static LDS per workgroup.
    pub fn lds_bytes(&self) -> u32 {
        self.info.descriptor.lds_bytes
    }

    /// Fixed scratch per work-item.
    pub fn scratch_bytes(&self) -> u32 {
        self.info.descriptor.scratch_bytes
    }

    /// The kernel's own instructions, without its callees or the padding after it.
    pub fn assembly(&self) -> Vec<&'a str> {
        self.object.listing.text_between(&self.info.code)
    }

    /// Runs the kernel to its end. `args` holds the explicit arguments, already laid out; bytes
    /// beyond those that the kernel declares are ignored.
    pub fn run(&self, launch: Launch, args: &[u8], memory: &mut Memory) -> Result<Counts, Error> {
        dispatch::run(*self, launch, args, memory)
    }
}
