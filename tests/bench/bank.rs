//! A bank of many packages.

use std::fs;
use std::path::Path;

use crate::measure::*;
use crate::workload::{Shape, Workload};

const BANK: usize = 1000;

pub fn run(folder: &Path) -> Result {
    let usual = Workload::write(&folder.join("usual"), USUAL, Shape::ThreeLeaks)?;
    let bank = folder.join("bank");
    for index in 0..BANK {
        let copy = bank.join(index.to_string());
        fs::create_dir_all(&copy)?;
        for file in fs::read_dir(&usual.package)?.flatten() {
            fs::copy(file.path(), copy.join(file.file_name()))?;
        }
    }
    row(
        "a bank of 1,000 packages",
        format!("{:.0} ms", milliseconds(5, &mut check(&bank))?),
    );

    Ok(())
}
