//! Hashes the code that builds the library, for the cache of its results: both tables of passes and all that they call.
//! Hashing it at run time would be wrong in a program that is older than its sources.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    // The translator has a hash of its own, so that editing it does not compile the library again.
    let [mut recipe, mut translator] = [DefaultHasher::new(), DefaultHasher::new()];
    for folder in ["src", "../../tools/cargo-gpuintrin/src"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() && path.extension() == Some("rs".as_ref()) {
                let is_translator = path.starts_with("src/bodies");
                (fs::read(&path)?, path).hash(if is_translator {
                    &mut translator
                } else {
                    &mut recipe
                });
            }
        }
    }
    println!("cargo::rustc-env=RECIPE={:x}", recipe.finish());
    println!("cargo::rustc-env=TRANSLATOR={:x}", translator.finish());
    Ok(())
}
