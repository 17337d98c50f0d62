//! What gets installed, and where.

use std::path::Path;

use anyhow::Result;
use cargo_gpuintrin::toolchain::{Clang, OLDEST_CLANG};
use gpuintrin_targets::{FAMILIES, Vendor};
use rayon::prelude::*;

use crate::bitcode::Bitcode;
use crate::compiled::{CPU_LIBRARY, CPU_WRAPS, Compiled, HOST_LIBRARY};
use crate::flags::{CPU, OPENMP, USAGES};
use crate::tree::{Tree, files_at, read};
use crate::{Checkout, bodies, build_systems, producer, stand_in};

const OLDEST_CLANG_HEADER: &str = "include/gpuintrin_rs/oldest_clang.h";

/// The install tree, with bitcode that `clang` wrote.
pub fn of(checkout: &Checkout, clang: &Clang) -> Result<Tree> {
    let (root, mut tree) = (checkout.root, Tree::default());
    let compiled = Compiled::get(checkout)?;
    for file in Bitcode::ALL {
        let mut bitcode = compiled.bitcode(file, clang)?;
        producer::name_oldest_clang(&mut bitcode, clang.major);
        tree.add(file.path(), bitcode);
    }
    let families = FAMILIES.par_iter().filter(|it| it.vendor != Vendor::Spirv);
    let translated = families.map(|it| Ok((it.name, compiled.bodies(it, root)?)));
    for (family, text) in translated.collect::<Result<Vec<_>>>()? {
        tree.add(format!("{}/{family}.h", bodies::FOLDER), text);
    }
    for (path, name) in [
        (OPENMP.library_path(), HOST_LIBRARY),
        (CPU.library_path(), CPU_LIBRARY),
        (CPU.response_file.map(String::from), CPU_WRAPS),
    ] {
        tree.add(path.expect("that usage has one"), compiled.file(name)?);
    }
    stand_in::add_files(&mut tree, &compiled)?;
    for header in files_at(&root.join("include"))? {
        tree.add(header.strip_prefix(root)?, read(&header)?);
    }
    tree.add(OLDEST_CLANG_HEADER, oldest_clang_header(root, clang)?);
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let folder = Path::new("share/doc/gpuintrin-rs");
        tree.add(folder.join(licence), read(&root.join(licence))?);
    }
    build_systems::add_files(&mut tree, &USAGES, clang.major);
    Ok(tree)
}

fn oldest_clang_header(root: &Path, clang: &Clang) -> Result<String> {
    let header = String::from_utf8(read(&root.join(OLDEST_CLANG_HEADER))?)?;
    let definition = |major| format!("__GPU_RS_OLDEST_CLANG {major}");
    Ok(header.replace(&definition(OLDEST_CLANG), &definition(clang.major)))
}
