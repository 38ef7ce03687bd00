//! `cargo bench` prints every figure in `assets/docs/performance.md` from one run; `cargo bench -- PART` prints one part.
//!
//! It needs jq 1.8 (on the path, or named by `JQ`), GNU time, Python and bubblewrap. The part `mutants` also needs
//! `pip install cosmic-ray` and `pip install --no-deps human-eval`.

mod bank;
mod browser;
mod exceptions;
mod measure;
mod mutants;
mod prediction;
mod results;
mod runs;
mod search;
mod tables;
mod workload;

use std::path::Path;

use measure::Result;

type Part = fn(&Path) -> Result;

const PARTS: &[(&str, Part)] = &[
    ("search", search::run),
    ("tables", tables::run),
    ("prediction", prediction::run),
    ("bank", bank::run),
    ("results", results::run),
    ("exceptions", exceptions::run),
    ("runs", runs::run),
    ("browser", browser::run),
    ("mutants", mutants::run),
];

fn main() -> Result {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    for (name, run) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            run(tempfile::tempdir()?.path())?;
        }
    }
    Ok(())
}
