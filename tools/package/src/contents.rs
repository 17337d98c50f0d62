//! What gets installed, and where.

use std::path::Path;

use anyhow::Result;
use cargo_gpuintrin::Vendor;
use cargo_gpuintrin::toolchain::Clang;

use crate::compiled::Compiled;
use crate::tree::{Tree, files_at, read};
use crate::{Checkout, build_systems};

pub const HOST_LIBRARY: &str = "lib/libgpuintrin_rs.a";

pub fn bitcode_path(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Amd => "lib/gpuintrin-rs/amdgcn.bc",
        Vendor::Nvidia => "lib/gpuintrin-rs/nvptx64.bc",
    }
}

/// The install tree, with bitcode that `clang` wrote.
pub fn of(checkout: &Checkout, clang: &Clang) -> Result<Tree> {
    let (root, mut tree) = (checkout.root, Tree::default());
    let compiled = Compiled::get(checkout)?;
    for vendor in [Vendor::Amd, Vendor::Nvidia] {
        tree.add(bitcode_path(vendor), compiled.bitcode(vendor, clang)?);
    }
    tree.add(HOST_LIBRARY, compiled.host_library()?);
    for header in files_at(&root.join("include"))? {
        tree.add(header.strip_prefix(root)?, read(&header)?);
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let folder = Path::new("share/doc/gpuintrin-rs");
        tree.add(folder.join(licence), read(&root.join(licence))?);
    }
    build_systems::add_files(&mut tree, root, clang)?;
    Ok(tree)
}
