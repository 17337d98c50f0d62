use anyhow::{Result, ensure};
use gpuintrin_harness::{AMD_TARGETS, Bundle};
use std::{fs, path::Path};

fn create(folder: &Path, code_name: &str, succeeds: bool) -> Result<()> {
    Bundle::create(folder, &AMD_TARGETS, |bundle| {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
        bundle.add(code_name, &file)?;
        bundle.set("seed", 7);
        ensure!(succeeds, "a compiler has failed");
        Ok(())
    })
}

#[test]
fn a_bundle_is_replaced_whole_or_not_at_all() -> Result<()> {
    let parent = tempfile::tempdir()?;
    let folder = parent.path().join("new folder/a bundle");
    create(&folder, "part/first", false).unwrap_err();
    assert_eq!(fs::read_dir(&parent)?.count(), 0);

    create(&folder, "part/first", true)?;
    fs::write(folder.join("results"), "")?;
    let bundle = Bundle::open(&folder)?;
    assert_eq!(bundle.targets(), AMD_TARGETS);
    assert_eq!(bundle.get::<u32>("seed")?, 7);
    let holds = || ["part/first", "part/next"].map(|it| bundle.path(it).exists());
    create(&folder, "part/next", false).unwrap_err();
    assert_eq!(holds(), [true, false]);
    create(&folder, "part/next", true)?;
    assert_eq!(holds(), [false, true]);
    // The program, the contents and the user's file.
    assert_eq!(fs::read_dir(&folder)?.count(), 3);
    Ok(())
}

#[test]
fn a_folder_without_a_manifest_is_neither_opened_nor_replaced() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("bundle"))?;
    let error = create(folder.path(), "first", true).unwrap_err();
    assert!(error.to_string().contains("is in the way"), "{error}");
    let error = Bundle::open(folder.path()).err().unwrap();
    assert!(error.to_string().contains("holds no bundle"), "{error}");
    Ok(())
}
