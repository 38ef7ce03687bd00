//! Many saved results of one package.

use std::path::Path;

use crate::measure::*;

pub fn run(_folder: &Path) -> Result {
    Ok(())
}
