//! Builds the GPU's code with the same features as the program's copy of the crate, which runs if there is no GPU.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, bail};
use cargo_gpuintrin::Vendor;
use cargo_gpuintrin::pipeline::artifacts;
use cargo_metadata::{Message, MetadataCommand, Package};

use crate::host_build::{self, Resolved};
use crate::watch::{Watch, local_folder};

/// A GPU has neither `std` nor `alloc`. `default` may enable them, and its other members are compared one by one.
const NEVER_COMPARED: [&str; 3] = ["default", "std", "alloc"];

/// The features that build.rs states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stated {
    pub on: Vec<String>,
    pub has_no_defaults: bool,
    pub host_only: Vec<String>,
}

impl Stated {
    fn names_features(&self) -> bool {
        self.has_no_defaults || !self.on.is_empty()
    }
}

pub(crate) struct Features<'a> {
    stated: &'a Stated,
    /// The kernels' crate.
    package: Package,
    /// The features of the program's crates in this build, if they can be found, and those that every build has.
    actual: Result<Resolved>,
    least: Resolved,
}

fn package_in(folder: &Path) -> Result<Package> {
    let manifest = folder.join("Cargo.toml");
    let mut query = MetadataCommand::new();
    let workspace = query.manifest_path(&manifest).no_deps().exec()?;
    let mut all = workspace.packages.into_iter();
    let found = all.find(|it| fs::canonicalize(&it.manifest_path).is_ok_and(|it| it == manifest));
    let manifest = manifest.display();
    found.with_context(|| format!("{manifest} has no package; give `Build::new` the folder of one"))
}

impl<'a> Features<'a> {
    pub(crate) fn find(stated: &'a Stated, manifest: &Path, watch: &mut Watch) -> Result<Self> {
        let folder = fs::canonicalize(manifest.with_file_name(""))?;
        let least =
            host_build::least().context("cannot find the features of this program's crates")?;
        least.folders.iter().for_each(|it| watch.manifests_of(it));
        Ok(Self {
            stated,
            package: package_in(&folder)?,
            actual: host_build::actual(),
            least,
        })
    }

    fn on_host(&self, package: &Package) -> Option<&BTreeSet<String>> {
        let resolved = self.actual.as_ref().unwrap_or(&self.least);
        resolved.features(package)
    }

    /// How `Build::host_only_features` spells a feature.
    fn spelling(&self, package: &Package, feature: &str) -> String {
        match package.id == self.package.id {
            true => feature.into(),
            false => format!("{}/{feature}", package.name),
        }
    }

    /// The members of `features` that the host and the GPU must agree on.
    fn compared<'f>(
        &self,
        package: &Package,
        features: impl IntoIterator<Item = &'f String>,
    ) -> BTreeSet<&'f str> {
        let is_host_only = |it: &str| self.stated.host_only.contains(&self.spelling(package, it));
        let all = features.into_iter().map(String::as_str);
        all.filter(|it| !NEVER_COMPARED.contains(it) && !is_host_only(it))
            .collect()
    }

    /// The features that the kernels' crate takes from the program's copy, unless build.rs states them.
    fn inherited(&self) -> Option<String> {
        let on_host = (self.on_host(&self.package)).filter(|_| !self.stated.names_features())?;
        Some(Vec::from_iter(self.compared(&self.package, on_host)).join(","))
    }

    /// Cargo's arguments for the GPU build.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let inherited = self.inherited();
        let has_no_defaults = self.stated.has_no_defaults || inherited.is_some();
        let list = inherited.unwrap_or_else(|| self.stated.on.join(","));
        let mut arguments = vec![format!("--features={list}")];
        arguments.extend(has_no_defaults.then(|| "--no-default-features".into()));
        arguments
    }

    /// Adds a likely cause to a failure of the GPU build.
    pub(crate) fn explain(&self, error: Error) -> Error {
        match self.inherited().filter(|list| !list.is_empty()) {
            Some(list) => error.context(format!(
                "cannot build the kernels with this program's features `{list}` (name any that a \
                 GPU cannot have in `Build::host_only_features`)"
            )),
            None => error,
        }
    }

    /// Fails if cargo's `messages` from the GPU build show that a local crate has other features there. Published
    /// crates are not compared, because cargo's rules require their features to be additive.
    pub(crate) fn check(&self, messages: &[Message], watch: &mut Watch) -> Result<()> {
        // Build scripts and procedural macros are built in a folder that names no target.
        let is_for_gpu = |file: &str| Vendor::OF_RUSTC.iter().any(|it| file.contains(it.triple()));
        for artifact in artifacts(messages) {
            let is_library = artifact.filenames.iter().any(|it| is_for_gpu(it.as_str()));
            // The features of `gpuintrin` are meant to differ between the host and the GPU.
            let is_compared = is_library && artifact.target.name != "gpuintrin";
            let Some(folder) = local_folder(artifact).filter(|_| is_compared) else {
                continue;
            };
            let folder = fs::canonicalize(folder)?;
            let package = package_in(&folder)?;
            let Some(on_host) = self.on_host(&package) else {
                continue;
            };
            self.compare(&package, on_host, &artifact.features)?;
            let certain = self.least.features(&package).into_iter().flatten();
            let may_have_more = folder != host_build::own_folder()?
                && self.compared(&package, certain)
                    != self.compared(&package, package.features.keys());
            match &self.actual {
                _ if !may_have_more => {}
                Err(cause) if !self.stated.names_features() => bail!(
                    "cannot tell which features `{}` has in this program ({cause:#}); state those of \
                     the kernels with `Build::no_default_features` and `Build::features`",
                    package.name
                ),
                // Cargo does not run a build script again when the command line changes another package.
                _ => watch.every_build(),
            }
        }
        Ok(())
    }

    fn compare(&self, package: &Package, host: &BTreeSet<String>, gpu: &[String]) -> Result<()> {
        let (name, is_root) = (&package.name, package.id == self.package.id);
        let (on_host, on_gpu) = (self.compared(package, host), self.compared(package, gpu));
        const INHERIT: &str = "remove `features` and `no_default_features` from build.rs";
        if let Some(feature) = on_host.difference(&on_gpu).next() {
            let fix = match is_root {
                true => INHERIT.into(),
                false => format!("have the crate `{}` turn it on", self.package.name),
            };
            bail!(
                "`{name}` has the feature `{feature}` in this program but not in the GPU's code, so \
                 the CPU and a GPU could disagree; {fix} or, if no kernel depends on it, pass \
                 \"{}\" to `Build::host_only_features`",
                self.spelling(package, feature)
            );
        }
        // A dependency may have more features on the GPU, since a manifest can ask for them in a section for GPUs.
        if let Some(feature) = on_gpu.difference(&on_host).next().filter(|_| is_root) {
            bail!(
                "`{name}` has the feature `{feature}` in the GPU's code but not in this program, so \
                 the CPU and a GPU could disagree; turn it on in Cargo.toml, or {INHERIT}"
            );
        }
        Ok(())
    }
}
