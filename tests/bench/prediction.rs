//! A prediction problem with large public tables, some of whose test rows are also training rows.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::measure::*;

const COLUMNS: usize = 20;
const TABLES: usize = 200;
const ROWS_PER_TABLE: usize = 200;
/// Every other one of them is rounded otherwise.
const COPIES: usize = 100;

pub fn run(folder: &Path) -> Result {
    let (large, small) = (folder.join("large"), folder.join("small"));
    let mebibytes = write(&large, LARGE)? as f64 / f64::from(1 << 20);
    write(&small, LARGE / 10)?;
    for package in [&large, &small] {
        let found = copies_found(package)?;
        if found != COPIES {
            return Err(format!("{found} of {COPIES} copies were found").into());
        }
    }
    let (of_large, of_small) = in_turns(5, &mut check(&large), &mut check(&small))?;
    let peak = peak_mebibytes(&large)?;
    row(
        "100,000 + 100,000 rows of 20 columns",
        format!("{of_large:.0} ms"),
    );
    row(
        "  beside a tenth of the rows",
        format!("{:.1}×", of_large / of_small),
    );
    row(
        "  peak memory",
        format!("{peak:.0} MiB, {:.1}× the data", peak / mebibytes),
    );
    let (many, few) = (folder.join("many"), folder.join("few"));
    write_tables(&many, TABLES)?;
    write_tables(&few, TABLES / 10)?;
    let (of_many, of_few) = in_turns(5, &mut check(&many), &mut check(&few))?;
    row(
        "200 public tables, and 200 hidden rows for each",
        format!("{of_many:.0} ms, {:.1}× a tenth of both", of_many / of_few),
    );
    Ok(())
}

/// The same problem, with its training rows in so many tables.
fn write_tables(package: &Path, tables: usize) -> Result {
    write(package, tables * ROWS_PER_TABLE)?;
    let train = fs::read_to_string(package.join("train.csv"))?;
    let lines: Vec<_> = train.lines().collect();
    fs::remove_file(package.join("train.csv"))?;
    fs::create_dir_all(package.join("train"))?;
    for (number, rows) in lines[1..].chunks(ROWS_PER_TABLE).enumerate() {
        let table = format!("{}\n{}\n", lines[0], rows.join("\n"));
        fs::write(package.join(format!("train/{number}.csv")), table)?;
    }
    Ok(fs::write(
        package.join("statement.md"),
        "Learn from `train/`, and predict test.csv.\n",
    )?)
}

/// Gives the size of the tables, in bytes.
fn write(package: &Path, rows: usize) -> Result<usize> {
    let mut rng = Rng::with_seed(1);
    let names: Vec<_> = (0..COLUMNS).map(|column| format!("x{column}")).collect();
    let mut train = format!("id,{},label\n", names.join(","));
    let mut test = format!("id,{}\n", names.join(","));
    let mut labels = String::from("id,label\n");
    for index in 0..rows {
        let (features, label) = draw(&mut rng);
        writeln!(test, "t{index},{}", cells(&features, 3))?;
        writeln!(labels, "t{index},{label}")?;
        let is_copied = index % (rows / COPIES) == 0;
        let is_rounded = index % (2 * rows / COPIES) == 0;
        let (features, label) = if is_copied {
            (features, label)
        } else {
            draw(&mut rng)
        };
        let places = if is_rounded { 1 } else { 3 };
        writeln!(train, "r{index},{},{label}", cells(&features, places))?;
    }
    let bytes = train.len() + test.len() + labels.len();
    let manifest = json!({"format_version": 3, "kind": "ai", "title": "Rows", "submission_mode": "prediction"});
    fs::create_dir_all(package)?;
    for (name, content) in [
        ("problem.json", manifest.to_string()),
        (
            "statement.md",
            "Learn from train.csv, and predict test.csv.\n".into(),
        ),
        ("evaluate.py", String::new()),
        ("train.csv", train),
        ("test.csv", test),
        ("hidden_labels.csv", labels),
    ] {
        fs::write(package.join(name), content)?;
    }
    Ok(bytes)
}

fn draw(rng: &mut Rng) -> ([f64; COLUMNS], usize) {
    let features = [(); COLUMNS].map(|()| 50.0 * (rng.f64() + rng.f64()));
    (features, usize::from(features[0] > features[1]))
}

fn cells(features: &[f64], places: usize) -> String {
    let cells = features.iter().map(|value| format!("{value:.places$}"));
    cells.collect::<Vec<_>>().join(",")
}

fn copies_found(package: &Path) -> Result<usize> {
    let report: Value = serde_json::from_slice(&check(package).output()?.stdout)?;
    let findings = report["findings"].as_array().into_iter().flatten();
    Ok(findings
        .filter(|it| it["rule"] == "leak/public-file" || it["rule"] == "package/overlap")
        .count())
}
