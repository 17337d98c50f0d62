//! Files held in memory, so that nothing is written until all of them have been made.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

/// Each file's content, by its relative path.
#[derive(Default)]
pub struct Tree(BTreeMap<PathBuf, Vec<u8>>);

impl Tree {
    pub fn add(&mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, content)| (&**path, &**content))
    }

    /// Writes the files that differ. All are written under temporary names before the first is
    /// renamed, so a failure leaves `folder` as it was.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut new_folders = Vec::new();
        let prepared: Result<Vec<_>> = (self.0.iter())
            .map(|(path, content)| (folder.join(path), content))
            .filter(|(path, content)| fs::read(path).ok().as_ref() != Some(content))
            .map(|(path, content)| {
                let file = write_beside(&path, content, &mut new_folders);
                let file = file.with_context(|| format!("cannot write {}", path.display()))?;
                Ok((file, path))
            })
            .collect();
        if prepared.is_err() {
            for folder in new_folders.iter().rev() {
                // The first error is the one to report.
                let _ = fs::remove_dir(folder);
            }
        }
        for (file, path) in prepared? {
            file.persist(path)?;
        }
        Ok(())
    }

    /// Deletes the files under `folder` that are not in this tree.
    pub fn remove_others(&self, folder: &Path) -> Result<()> {
        for path in files_at(folder)? {
            if !self.0.contains_key(path.strip_prefix(folder)?) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

fn write_beside(path: &Path, content: &[u8], created: &mut Vec<PathBuf>) -> Result<NamedTempFile> {
    ensure!(!path.is_dir(), "a folder is in its place");
    let parent = path.parent().context("it has no folder")?;
    let missing: Vec<&Path> = parent.ancestors().take_while(|dir| !dir.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        created.push(folder.to_owned());
    }
    let mut file = NamedTempFile::new_in(parent)?;
    file.write_all(content)?;
    let mode = if parent.ends_with("bin") {
        0o755
    } else {
        0o644
    };
    fs::set_permissions(&file, Permissions::from_mode(mode))?;
    Ok(file)
}

/// Finds out, before a long build, whether the absolute path `folder` can be written or created.
pub fn check_writable(folder: &Path) -> io::Result<()> {
    let existing = folder.ancestors().find(|folder| folder.exists());
    tempfile::tempfile_in(existing.unwrap_or(folder)).map(drop)
}

/// `path` if it is a file, or else the files below it, sorted. Hidden files, such as editors' backups, are skipped.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |it: &DirEntry| !it.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name();
    let entries: Result<Vec<_>, _> = entries.into_iter().filter_entry(is_shown).collect();
    let paths = entries?.into_iter().map(DirEntry::into_path);
    Ok(paths.filter(|path| !path.is_dir()).collect())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
