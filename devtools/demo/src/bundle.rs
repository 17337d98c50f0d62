//! A folder with this program and the compiled examples, for a machine that has only a GPU.

use crate::{EXAMPLES, Example};
use anyhow::{Context, Result};
use gpuintrin_harness::{Target, parallel_map};
use std::path::{Path, PathBuf};
use std::{env, fs};

const PROGRAM: &str = "gpuintrin-demo";
const KERNELS: &str = "example-kernels";

pub struct Bundle {
    folder: PathBuf,
}

impl Bundle {
    /// The bundle that this program is part of, if it is.
    pub fn current() -> Option<Self> {
        let folder = env::current_exe().ok()?.parent()?.to_owned();
        folder.join(KERNELS).is_dir().then_some(Self { folder })
    }

    /// Compiles every example for `targets`, and only then writes to `folder`.
    pub fn create(folder: &Path, targets: &[Target]) -> Result<()> {
        let bundle = Self {
            folder: folder.to_owned(),
        };
        let for_target = |&target| EXAMPLES.map(|example| (example, target));
        let jobs: Vec<_> = targets.iter().flat_map(for_target).collect();
        let copies = parallel_map(&jobs, |&(example, target)| {
            Ok((example.compile(target).run()?, bundle.code(example, target)))
        });
        let mut copies = copies.into_iter().collect::<Result<Vec<_>>>()?;
        copies.push((env::current_exe()?, folder.join(PROGRAM)));
        fs::create_dir_all(folder.join(KERNELS))
            .and_then(|()| {
                copies
                    .iter()
                    .try_for_each(|(from, to)| fs::copy(from, to).map(drop))
            })
            .with_context(|| format!("cannot write to {}", folder.display()))
    }

    pub fn code(&self, example: Example, target: Target) -> PathBuf {
        let name = format!("{}-{target}.{}", example.name, target.extension());
        self.folder.join(KERNELS).join(name)
    }
}
