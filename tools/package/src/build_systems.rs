use crate::tree::Tree;
use anyhow::Result;
use cargo_gpuintrin::toolchain::Clang;
use std::path::Path;
pub fn add_files(_: &mut Tree, _: &Path, _: &Clang) -> Result<()> {
    Ok(())
}
