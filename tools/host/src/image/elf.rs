//! Cubins and AMDGPU code objects.

use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};

use super::{Damage, number, part, require};

type Header = elf::FileHeader64<LE>;
type Section = elf::SectionHeader64<LE>;
type Sections<'a> = SectionTable<'a, Header>;

/// The types of a cubin's sections for global, local, shared and reserved shared memory, which have no
/// bytes in the file.
const UNINITIALISED: [u32; 4] = [0x7000_0007, 0x7000_0009, 0x7000_000A, 0x7000_0015];

pub(super) fn is_for_another_processor(file: &[u8], is_amd: bool) -> bool {
    let own = if is_amd { elf::EM_AMDGPU } else { elf::EM_CUDA };
    Header::parse(file).is_ok_and(|header| header.e_machine(LE) != own)
}

/// Checks that each table lies within the file, and each index within its table.
pub(super) fn check(file: &[u8]) -> Result<(), Damage> {
    let header = Header::parse(file)?;
    header.endian()?;
    for segment in header.program_headers(LE, file)? {
        part(file, segment.p_offset(LE), segment.p_filesz(LE))?;
        if let Some(mut notes) = segment.notes(LE, file)? {
            while notes.next()?.is_some() {}
        }
    }
    let sections = header.sections(LE, file)?;
    require(!sections.is_empty(), "it has no sections")?;
    let names = sections.section(header.section_strings_index(LE, file)?)?;
    let has_names = names.sh_type(LE) == elf::SHT_STRTAB;
    require(has_names, "its sections have no names")?;
    let mut all = sections.enumerate();
    all.try_for_each(|(index, section)| check_section(file, &sections, index, section))
}

/// A section's bytes, or `None` if it occupies none in the file.
fn contents<'a>(file: &'a [u8], section: &Section) -> Result<Option<&'a [u8]>, Damage> {
    let (start, kind) = (section.sh_offset(LE), section.sh_type(LE));
    match kind == elf::SHT_NOBITS || UNINITIALISED.contains(&kind.0) {
        true => Ok(None),
        false => part(file, start, section.sh_size(LE)).map(Some),
    }
}

fn check_section(
    file: &[u8],
    sections: &Sections,
    index: SectionIndex,
    section: &Section,
) -> Result<(), Damage> {
    let name = String::from_utf8_lossy(sections.section_name(LE, section)?);
    let is_section = |index: SectionIndex| index.0 < sections.len();
    // The `sh_info` of these sections is the index of a kernel's section, or 0, even without `SHF_INFO_LINK`.
    let of_kernels = [".nv.info", ".nv.constant", ".nv.shared"];
    let is_a_kernels = of_kernels.iter().any(|it| name.starts_with(it));
    let has_info_link = section.has_info_link(LE) || is_a_kernels;
    let has_links =
        is_section(section.link(LE)) && (!has_info_link || is_section(section.info_link(LE)));
    require(has_links, "a section refers to a missing one")?;
    let bytes = contents(file, section)?.unwrap_or_default();
    if let Some(mut notes) = section.notes(LE, file)? {
        while let Some(note) = notes.next()? {
            if name == ".note.nv.tkinfo" {
                check_toolkit_note(note.desc())?;
            }
        }
    }
    if name.starts_with(".nv.info") {
        check_attributes(bytes)?;
    }
    if let Some(symbols) = section.symbols(LE, file, sections, index)? {
        let has_usual_entries = section.sh_entsize(LE) == size_of::<elf::Sym64<LE>>() as u64;
        require(has_usual_entries, "its symbols have the wrong size")?;
        for (index, symbol) in symbols.enumerate() {
            symbols.symbol_name(LE, symbol)?;
            let home = symbols.symbol_section(LE, symbol, index)?;
            let home = home.map(|it| sections.section(it)).transpose()?;
            if let Some(home) = home.filter(|_| symbol.st_size(LE) > 0)
                && let Some(bytes) = contents(file, home)?
            {
                let start = symbol.st_value(LE).wrapping_sub(home.sh_addr(LE));
                part(bytes, start, symbol.st_size(LE))?;
            }
        }
    }
    check_relocations(file, sections, section)
}

fn check_relocations(file: &[u8], sections: &Sections, section: &Section) -> Result<(), Damage> {
    let mut relocations = Vec::new();
    if let Some((all, _)) = section.rel(LE, file)? {
        relocations.extend(all.iter().map(|it| (it.r_sym(LE), it.r_offset)));
    } else if let Some((all, _)) = section.rela(LE, file)? {
        relocations.extend(all.iter().map(|it| (it.r_sym(LE, false), it.r_offset)));
    }
    if relocations.is_empty() {
        return Ok(());
    }
    let symbols = sections.symbol_table_by_index(LE, file, section.link(LE))?;
    // Dynamic relocations name no section.
    let target = Some(section.info_link(LE)).filter(|it| it.0 != 0);
    let target = target.map(|it| sections.section(it)).transpose()?;
    let holds = |it: &Section, address: u64| address.wrapping_sub(it.sh_addr(LE)) < it.sh_size(LE);
    for (symbol, address) in relocations {
        if symbol != 0 {
            symbols.symbol(SymbolIndex(symbol as usize))?;
        }
        let is_inside = match target {
            Some(target) => holds(target, address.get(LE)),
            None => sections.iter().any(|it| holds(it, address.get(LE))),
        };
        require(is_inside, "a relocation lies outside its section")?;
    }
    Ok(())
}

/// A cubin's attributes have four bytes each. In one format the last two count the bytes that follow.
fn check_attributes(bytes: &[u8]) -> Result<(), Damage> {
    const SIZED: u64 = 4;
    let mut at = 0;
    while at < bytes.len() as u64 {
        let size = match number(bytes, at, 1)? {
            SIZED => 4 + number(bytes, at + 2, 2)?,
            _ => 4,
        };
        part(bytes, at, size)?;
        at += size;
    }
    Ok(())
}

/// In version 2, five offsets follow the version. They point into the text after them.
fn check_toolkit_note(note: &[u8]) -> Result<(), Damage> {
    if number(note, 0, 4)? == 2 {
        for at in (4..24).step_by(4) {
            part(note, 24 + number(note, at, 4)?, 1)?;
        }
    }
    Ok(())
}
