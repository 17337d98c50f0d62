//! Rewrites the parts of docs/ that lie between `<!-- begin NAME -->` and `<!-- end NAME -->`.

use crate::sources;
use anyhow::{Context, Result};
use gpuintrin_harness::root;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub const MAIN: &str = "performance.md";

pub fn path(name: &str) -> PathBuf {
    root().join("docs").join(name)
}

/// Takes each part's page, name and text. A missing marker leaves every page as it was.
pub fn update(parts: &[(&str, &str, String)]) -> Result<()> {
    let mut pages = BTreeMap::new();
    for (page, name, text) in parts {
        let old = pages
            .remove(page)
            .map_or_else(|| sources::read(&path(page)), Ok)?;
        let new = replace(&old, name, text)
            .with_context(|| format!("docs/{page} lacks the markers for `{name}`"))?;
        pages.insert(page, new);
    }
    (pages.into_iter()).try_for_each(|(page, text)| sources::write(&path(page), text))
}

fn replace(page: &str, name: &str, text: &str) -> Option<String> {
    let [begin, end] = ["begin", "end"].map(|edge| format!("<!-- {edge} {name} -->"));
    let (before, rest) = page.split_once(&begin)?;
    let (_, after) = rest.split_once(&end)?;
    Some(format!(
        "{before}{begin}\n\n{}\n\n{end}{after}",
        text.trim()
    ))
}

#[test]
fn only_the_marked_part_changes() {
    let page = "a\n<!-- begin x -->\nold\n<!-- end x -->\nb\n";
    let new = "a\n<!-- begin x -->\n\nnew\n\n<!-- end x -->\nb\n";
    assert_eq!(replace(page, "x", "new\n").as_deref(), Some(new));
    assert_eq!(replace(page, "y", "new\n"), None);
}
