//! The headers as a Python wheel, for CUDA and HIP users who have neither Rust nor LLVM.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use cargo_gpuintrin::toolchain::OLDEST_CLANG;
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::flags::HEADERS;
use crate::tree::Tree;
use crate::{VERSION, build_systems};

const PACKAGE: &str = "gpuintrin_rs";

const DESCRIPTION: &str = "\
The headers of gpuintrin-rs: ids, votes, shuffles, reductions, scans and atomics for NVIDIA and AMD GPUs.

Pass `gpuintrin_rs.get_include()` to nvcc, NVRTC, hipcc or hipRTC with `-I`, and include `<gpuintrin_rs.hpp>`.
For CMake, `gpuintrin_rs.get_cmake_dir()` holds the package `gpuintrin-rs`, with the target `gpuintrin-rs::headers`.
";

/// The wheel's name and content. `installed` is the install tree.
pub fn of(installed: &Tree) -> Result<(String, Vec<u8>)> {
    let (mut package, mut info) = (Tree::default(), Tree::default());
    for (path, content) in installed.files() {
        if path.starts_with("include") {
            package.add(path, content);
        } else if let Ok(licence) = path.strip_prefix("share/doc/gpuintrin-rs") {
            info.add(Path::new("licenses").join(licence), content);
        }
    }
    build_systems::add_files(&mut package, &[HEADERS], OLDEST_CLANG);
    package.add(
        "__init__.py",
        include_str!("../python/gpuintrin_rs/__init__.py"),
    );
    package.add("py.typed", "");

    let metadata = format!(
        "Metadata-Version: 2.4\nName: gpuintrin-rs\nVersion: {VERSION}\n\
         Summary: Portable GPU intrinsics for CUDA and HIP, as headers\n\
         License-Expression: {}\nLicense-File: LICENSE-APACHE\nLicense-File: LICENSE-MIT\n\
         Requires-Python: >=3.8\nDescription-Content-Type: text/markdown\n\n{DESCRIPTION}",
        env!("CARGO_PKG_LICENSE")
    );
    info.add("METADATA", metadata);
    info.add("WHEEL", "Wheel-Version: 1.0\nGenerator: gpuintrin-package\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    // With this, scikit-build-core finds the CMake package by itself.
    info.add(
        "entry_points.txt",
        format!("[cmake.prefix]\n{PACKAGE} = {PACKAGE}\n"),
    );

    let info_folder = format!("{PACKAGE}-{VERSION}.dist-info");
    let (mut zip, mut record) = (ZipWriter::new(Cursor::new(Vec::new())), String::new());
    let options = SimpleFileOptions::DEFAULT.unix_permissions(0o644);
    for (folder, tree) in [(PACKAGE, &package), (&info_folder, &info)] {
        for (path, content) in tree.files() {
            let path = format!("{folder}/{}", path.display());
            let hash = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(content));
            record += &format!("{path},sha256={hash},{}\n", content.len());
            zip.start_file(path, options)?;
            zip.write_all(content)?;
        }
    }
    zip.start_file(format!("{info_folder}/RECORD"), options)?;
    writeln!(zip, "{record}{info_folder}/RECORD,,")?;
    Ok((
        format!("{PACKAGE}-{VERSION}-py3-none-any.whl"),
        zip.finish()?.into_inner(),
    ))
}
