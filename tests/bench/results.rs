//! Many saved results of one package.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::measure::*;
use crate::workload::{Shape, Workload};

const SUBMISSIONS: usize = 10_000;

pub fn run(folder: &Path) -> Result {
    let usual = Workload::write(&folder.join("usual"), USUAL, Shape::ThreeLeaks)?;
    let submissions = folder.join("submissions");
    fs::create_dir(&submissions)?;
    for number in 0..SUBMISSIONS {
        fs::copy(&usual.result, submissions.join(format!("{number}.txt")))?;
    }
    let mut command = check(&usual.package);
    command.arg(&submissions);

    let report: Value = serde_json::from_slice(&command.output()?.stdout)?;
    let planted = SUBMISSIONS * usual.leaked.len();
    if report["summary"]["leaks"] != planted {
        return Err(format!("found {} leaks of {planted}", report["summary"]["leaks"]).into());
    }
    row(
        "10,000 leaking submissions",
        format!("{:.0} ms", milliseconds(3, &mut command)?),
    );
    Ok(())
}
