//! Hashes the code that builds the library, for `fingerprint.rs`: both tables of passes and all that they call.
//! Hashing it at run time would be wrong in a program that is older than its sources.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "../../tools/cargo-gpuintrin/src"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() && path.extension() == Some("rs".as_ref()) {
                (fs::read(&path)?, path).hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=RECIPE={:x}", hasher.finish());
    Ok(())
}
