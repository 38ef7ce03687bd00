//! A package in which every case leaks, and has an exception of its own.

use std::fs;
use std::path::Path;

use crate::measure::*;
use crate::workload::{Shape, Workload};

pub fn run(folder: &Path) -> Result {
    for (cases, label) in [(1000, "1,000"), (10_000, "10,000")] {
        let workload = Workload::write(&folder.join(label), cases, Shape::AllLeaked)?;
        let entry = |id| {
            format!("[[accept]]\nrule = 'leak/hidden-value'\ncase = '{id}'\nreason = 'agreed'\n")
        };
        let entries: String = workload.leaked.iter().map(entry).collect();
        fs::write(workload.package.join("caselens.toml"), entries)?;
        let [mut with, mut without] = [(); 2].map(|()| check(&workload.package));
        with.arg(&workload.result);
        without.arg(&workload.result).arg("--no-config");
        let (with, without) = in_turns(5, &mut with, &mut without)?;
        row(
            &format!("{label} cases, an exception each"),
            format!("{with:.0} ms ({without:.0} ms with none)"),
        );
    }
    Ok(())
}
