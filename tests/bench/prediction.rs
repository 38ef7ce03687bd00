//! A prediction problem with large public tables.

use std::path::Path;

use crate::measure::*;

pub fn run(_folder: &Path) -> Result {
    Ok(())
}
