//! `check` on one large package and its result.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::measure::*;
use crate::workload::{Shape, Workload};

pub fn run(folder: &Path) -> Result {
    let write = |name: &str, cases, shape| Workload::write(&folder.join(name), cases, shape);
    let (large, tenth, usual) = (
        write("large", LARGE, Shape::ThreeLeaks)?,
        write("tenth", LARGE / 10, Shape::ThreeLeaks)?,
        write("usual", USUAL, Shape::ThreeLeaks)?,
    );

    let mut jq = Command::new(env::var_os("JQ").unwrap_or_else(|| "jq".into()));
    let version = String::from_utf8(
        Command::new(jq.get_program())
            .arg("--version")
            .output()?
            .stdout,
    )?;
    let mebibytes = large
        .inputs()
        .iter()
        .map(|file| Ok(fs::metadata(file)?.len() as f64 / f64::from(1 << 20)))
        .sum::<Result<f64>>()?;
    verify(&large)?;
    let (ours, theirs) = in_turns(
        15,
        &mut check(&large.package),
        jq.arg("empty").args(large.inputs()),
    )?;
    let peak = peak_mebibytes(&large.package)?;
    println!(
        "{} cores, {}, {mebibytes:.0} MiB of input; medians",
        std::thread::available_parallelism()?,
        version.trim()
    );
    row(
        "check against jq empty",
        format!("{:.2}× ({ours:.0} ms, {theirs:.0} ms)", ours / theirs),
    );
    row(
        "peak memory against input",
        format!("{:.2}× ({peak:.0} MiB)", peak / mebibytes),
    );
    row(
        "time for ten times the cases",
        format!("{:.1}×", growth(&large, &tenth, 15)?.1),
    );
    verify(&usual)?;
    row(
        "check on 20 cases",
        format!("{:.1} ms", milliseconds(51, &mut check(&usual.package))?),
    );
    let shapes = [
        ("every case leaked", Shape::AllLeaked),
        ("all cases identical", Shape::AllIdentical),
        ("one huge value", Shape::OneHugeValue),
        ("log of one character", Shape::OneCharacterLog),
    ];
    for (what, shape) in shapes {
        let (time, ratio) = growth(
            &write("awkward", LARGE, shape)?,
            &write("awkward-tenth", LARGE / 10, shape)?,
            3,
        )?;
        row(what, format!("{time:.0} ms, {ratio:.1}× a tenth of it"));
    }

    Ok(())
}

/// A fast wrong answer is worth nothing, so the leaks are compared first.
fn verify(workload: &Workload) -> Result {
    let report: Value = serde_json::from_slice(&check(&workload.package).output()?.stdout)?;
    let leaks = report["findings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|finding| !finding["reaches"].is_null());
    let found: BTreeSet<_> = leaks.filter_map(|leak| leak["case_id"].as_str()).collect();
    if !found.iter().eq(&workload.leaked) {
        return Err(format!(
            "found {} leaks, but {} were planted",
            found.len(),
            workload.leaked.len()
        )
        .into());
    }
    Ok(())
}

/// The time for the whole, and how many times that for a tenth of it.
fn growth(whole: &Workload, tenth: &Workload, times: usize) -> Result<(f64, f64)> {
    verify(whole)?;
    verify(tenth)?;
    let (whole, tenth) = in_turns(
        times,
        &mut check(&whole.package),
        &mut check(&tenth.package),
    )?;
    Ok((whole, whole / tenth))
}
