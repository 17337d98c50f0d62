//! Files of device code as the vendors' tools write them, whole and damaged.

use std::fs;
use std::process::Command;

use bytemuck::bytes_of;
use cargo_gpuintrin::process::run;
use cargo_gpuintrin::toolchain::Llvm;
use gpuintrin_host::Device;
use gpuintrin_targets::Vendor::{self, Amd};

use crate::mock::IMAGE;
use crate::{Outcome, gpus};

/// Wraps `text` as code for the mock driver: as PTX, or as an ELF file whose only section is its table of names.
pub fn image(vendor: Vendor, text: &[u8]) -> &'static [u8] {
    let text = [text, &[0]].concat();
    if vendor == Vendor::Nvidia {
        return text.leak();
    }
    let mut file = [&[0; 64], &*text, &[0; 2 * 64]].concat();
    let sections = 64 + text.len();
    file[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    // The machine; the sections' offset, size and count, and which has the names; its kind and place.
    let header = [(18, 224), (40, sections), (58, 64), (60, 2), (62, 1)];
    let names = [(4, 3), (24, 64), (32, text.len())].map(|(at, value)| (sections + 64 + at, value));
    for (at, value) in header.into_iter().chain(names) {
        file[at..at + 2].copy_from_slice(&(value as u16).to_le_bytes());
    }
    file.leak()
}

/// What `tool` writes to the file `out`, given the file `in`.
fn made(mut tool: Command, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    run(tool.current_dir(&folder)).unwrap();
    fs::read(folder.path().join("out")).unwrap()
}

fn llvm(line: &str) -> Command {
    Llvm::find().unwrap().command(line).unwrap()
}

/// A kernel that has relocations, and each kind of variable.
const KERNEL: &[u8] = b"
    int counts[100000], *volatile next = counts;
    __attribute__((address_space(3), loader_uninitialized)) static volatile int tile[10000];
    __attribute__((KERNEL)) void kernel(int at) { tile[at] = *next; }";

fn cubin() -> Vec<u8> {
    let compile = "clang --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx70 \
        -DKERNEL=nvptx_kernel -S -xc in -o out";
    // `make test` installs it there.
    let cache = cargo_gpuintrin::toolchain::cache_dir().unwrap();
    let mut ptxas = Command::new(cache.join("ptxas-12.9/bin/ptxas"));
    ptxas.args(["-arch", "sm_80", "in", "-o", "out"]);
    made(ptxas, &made(llvm(compile), KERNEL))
}

fn code_object() -> Vec<u8> {
    let compile = "clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib \
        -DKERNEL=amdgpu_kernel -c -xc in -o out";
    let object = made(llvm(compile), KERNEL);
    made(llvm("ld.lld -shared in -o out"), &object)
}

/// Version 0 is not compressed.
fn bundle(code: &[u8], version: u32) -> Vec<u8> {
    let mut bundler = Command::new("clang-offload-bundler-22");
    if version > 0 {
        bundler.env("COMPRESSED_BUNDLE_FORMAT_VERSION", version.to_string());
        bundler.arg("-compress");
    }
    let flags = "-type=o -input=/dev/null -input=in -output=out \
        -targets=host-x86_64-unknown-linux-gnu-,hipv4-amdgcn-amd-amdhsa--gfx90a";
    bundler.args(flags.split(' '));
    made(bundler, code)
}

/// Only NVIDIA's toolkit has the program that writes these.
fn fatbin(cubin: &[u8], is_compressed: bool) -> Vec<u8> {
    let mut code = cubin.to_vec();
    let [mut packed, mut flags, mut unpacked] = [0; 3];
    if is_compressed {
        code.resize(lz4_flex::block::get_maximum_output_size(cubin.len()), 0);
        let len = lz4_flex::block::compress_into(cubin, &mut code).unwrap();
        code.truncate(len);
        [packed, flags, unpacked] = [len as u64, 0x2000, cubin.len() as u64];
    }
    let size = code.len() as u64;
    let header = [0x0010_0001_BA55_ED50, 64 + size];
    let kind = 64 << 32 | 0x0101_0002;
    let entry = [kind, size, packed, 0, 0, flags, 0, unpacked];
    [bytes_of(&header), bytes_of(&entry), &code].concat()
}

/// The mock driver rejects all of these files, so its error shows that the file got past the crate's checks.
fn reaches_the_driver(gpu: &Device, file: &[u8]) -> bool {
    let error = gpu.load(file).err().expect("an error");
    error.to_string().contains("no such instruction")
}

fn set(file: &[u8], at: usize, value: u32) -> Vec<u8> {
    [&file[..at], &value.to_le_bytes(), &file[at + 4..]].concat()
}

fn word(file: &[u8], at: usize) -> usize {
    u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize
}

/// Copies of an ELF file, each with one offset, size or index that is far out of range.
fn damaged(file: &[u8]) -> Vec<Vec<u8>> {
    const SYMBOLS: usize = 2;
    const FUNCTION: u8 = 2;
    const RELOCATIONS: [usize; 2] = [4, 9];
    let first_of_kind = |kinds: &[usize]| {
        let is_wanted = |at: &usize| kinds.contains(&word(file, at + 4));
        (word(file, 40)..).step_by(64).find(is_wanted).unwrap()
    };
    let symbols = first_of_kind(&[SYMBOLS]);
    let [symbol, relocation] = [symbols, first_of_kind(&RELOCATIONS)].map(|it| word(file, it + 24));
    let mut all_symbols = (symbol..symbol + word(file, symbols + 32)).step_by(24);
    let is_function = |at: &usize| file[at + 4] & 15 == FUNCTION;
    let kernel = all_symbols.find(is_function).unwrap();
    let places = [
        // The tables of segments and of sections, their counts, and the first segment's offset.
        [32, 40, 54, 58, word(file, 32) + 8].as_slice(),
        // A section's name, offset, size and link.
        &[0, 24, 32, 40].map(|field| symbols + field),
        // A symbol's name, section, address and size.
        &[0, 4, 8, 16].map(|field| kernel + field),
        // A relocation's address and symbol.
        &[relocation, relocation + 12],
    ]
    .concat();
    Vec::from_iter(places.into_iter().map(|at| set(file, at, 0x7654_0038)))
}

#[test]
fn a_truncated_or_damaged_file_does_not_reach_the_driver() {
    let ([nvidia, amd], cubin, object) = (gpus(), cubin(), code_object());
    let files = [
        (&nvidia, fatbin(&cubin, false)),
        (&nvidia, fatbin(&cubin, true)),
        (&nvidia, cubin.clone()),
        (&amd, bundle(&object, 0)),
        (&amd, bundle(&object, 3)),
        (&amd, object.clone()),
    ];
    const DAMAGED: [&str; 2] = ["truncated or damaged", "build or copy it again"];
    for (gpu, file) in files {
        let error = gpu.load(&file).err();
        assert!(reaches_the_driver(gpu, &file), "{error:?}");
        let passing = (0..file.len()).find(|&len| reaches_the_driver(gpu, &file[..len]));
        assert_eq!(passing, None, "that many bytes reach {gpu}");
        gpu.load(&file[..file.len() / 2]).fails_with(&DAMAGED);
    }
    for file in damaged(&cubin) {
        nvidia.load(&file).fails_with(&DAMAGED);
        nvidia.load(&fatbin(&file, false)).fails_with(&DAMAGED);
        nvidia.load(&fatbin(&file, true)).fails_with(&DAMAGED);
    }
    let short_bundles = [0, 3].map(|version| bundle(&object[..1000], version));
    for file in damaged(&object).iter().chain(&short_bundles) {
        amd.load(file).fails_with(&DAMAGED);
    }
    for (gpu, file) in [(&nvidia, &object), (&amd, &cubin)] {
        gpu.load(file).fails_with(&["another kind of processor"]);
    }
    // The driver would follow the pointer in this wrapper of a fatbin.
    let outcome = nvidia.load(&set(&[1; 24], 0, 0x4662_43B1));
    outcome.fails_with(&["not PTX, a cubin or a fatbin"]);
}

#[test]
fn compressed_bundles_load() {
    let ([_, amd], plain) = (gpus(), bundle(image(Amd, IMAGE), 0));
    // An LLVM without zstd uses zlib, and the first version of the header has no total size.
    let size = (plain.len() as u32).to_le_bytes();
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6);
    let oldest = [b"CCOB\x01\0\0\0".as_slice(), &size, &[0; 8], &packed].concat();
    let [second, third] = [2, 3].map(|version| bundle(image(Amd, IMAGE), version));
    for file in [plain, oldest, second, third] {
        amd.load(&file).unwrap().function("echo").unwrap();
    }
}
