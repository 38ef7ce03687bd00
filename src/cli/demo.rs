//! The example behind `--demo`.

use std::fs;

use include_dir::{Dir, include_dir};

use crate::error::Result;
use crate::run::TempFolder;

pub const NAME: &str = "slugify";

static DEMO: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/demo");

/// Real files, so that editing and rerunning work as on any package.
pub fn unpack() -> Result<TempFolder> {
    let folder = TempFolder::new()?;
    let package = folder.path().join(NAME);
    fs::create_dir(&package)?;
    DEMO.extract(&package)?;
    // Written last, or the result would count as stale.
    if let Some(result) = DEMO.get_file("result.txt") {
        fs::write(package.join(result.path()), result.contents())?;
    }
    Ok(folder)
}
