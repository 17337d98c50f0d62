//! Finds the sections of the running program in which the headers put shared memory.

use std::collections::BTreeMap;
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Mutex;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ObjectSymbol, ReadCache};

#[derive(Clone)]
pub struct Section {
    pub is_dynamic: bool,
    pub is_thread_local: bool,
    pub bytes: Range<usize>,
    /// The section's variables, in ascending order. A stripped program lists none.
    pub variables: Vec<Variable>,
}

#[derive(Clone)]
pub struct Variable {
    pub bytes: Range<usize>,
    /// Its mangled name.
    pub symbol: &'static str,
}

#[derive(Default)]
pub struct Program {
    pub sections: Vec<Section>,
    /// This thread's thread-local storage in each module. The thread-local sections lie within it.
    pub thread_locals: Vec<Range<usize>>,
}

impl Program {
    pub fn of_this_thread() -> Self {
        unsafe extern "C" fn visit(
            module: *mut libc::dl_phdr_info,
            _: usize,
            program: *mut c_void,
        ) -> c_int {
            // SAFETY: the loader passes a valid `module`, and the `Program` that it was given below.
            unsafe { (*program.cast::<Program>()).add(&*module) };
            0
        }
        let mut program = Self::default();
        // SAFETY: `visit` takes a `Program`.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut program).cast()) };
        program
    }

    /// # Safety
    /// `module` comes from the loader.
    unsafe fn add(&mut self, module: &libc::dl_phdr_info) {
        static READ: Mutex<BTreeMap<(PathBuf, usize), Vec<Section>>> = Mutex::new(BTreeMap::new());
        // SAFETY: `module` comes from the loader, by this function's contract.
        let (name, segments) = unsafe {
            let segments = slice::from_raw_parts(module.dlpi_phdr, module.dlpi_phnum.into());
            (CStr::from_ptr(module.dlpi_name), segments)
        };
        let name = if name.is_empty() {
            c"/proc/self/exe"
        } else {
            name
        };
        let path = Path::new(OsStr::from_bytes(name.to_bytes()));
        let (base, own_copy) = (module.dlpi_addr as usize, module.dlpi_tls_data.addr());
        let template = segments.iter().find(|it| it.p_type == libc::PT_TLS);
        let (template, size) =
            template.map_or((0, 0), |it| (it.p_vaddr as usize, it.p_memsz as usize));
        if own_copy != 0 {
            self.thread_locals.push(own_copy..own_copy + size);
        }

        let mut read = READ.lock().expect("a panic aborts");
        let in_file = || sections_in(path, template).unwrap_or_default();
        for mut section in read
            .entry((path.into(), base))
            .or_insert_with(in_file)
            .clone()
        {
            let start = match section.is_thread_local {
                true if own_copy == 0 => continue,
                true => own_copy,
                false => base,
            };
            let variables = section.variables.iter_mut().map(|it| &mut it.bytes);
            for bytes in variables.chain([&mut section.bytes]) {
                *bytes = start + bytes.start..start + bytes.end;
            }
            self.sections.push(section);
        }
    }
}

/// Reads the shared-memory sections of the ELF file at `path`. Thread-local addresses are made relative to `template`,
/// the start of the TLS segment. Returns `None` for a module without a file, such as Linux's vDSO.
fn sections_in(path: &Path, template: usize) -> Option<Vec<Section>> {
    let data = ReadCache::new(File::open(path).ok()?);
    let file = ElfFile64::<Endianness, _>::parse(&data).ok()?;
    let range = |start: u64, size: u64| start as usize..(start + size) as usize;
    let sections = file.sections().filter_map(|section| {
        let kind = section.name().ok()?.strip_prefix(".gpuintrin.")?;
        let is_thread_local = kind.starts_with("tls_");
        let start = section.address() - if is_thread_local { template as u64 } else { 0 };
        let is_variable = |it: &_| ObjectSymbol::section_index(it) == Some(section.index());
        let symbols = file
            .symbols()
            .filter(is_variable)
            .filter(|it| it.size() > 0);
        let mut variables = Vec::from_iter(symbols.map(|it| Variable {
            bytes: range(it.address(), it.size()),
            symbol: it.name().unwrap_or_default().to_owned().leak(),
        }));
        variables.sort_by_key(|it| it.bytes.start);
        variables.dedup_by_key(|it| it.bytes.start);
        Some(Section {
            is_dynamic: kind.ends_with("dynamic"),
            is_thread_local,
            bytes: range(start, section.size()),
            variables,
        })
    });
    Some(sections.collect())
}
