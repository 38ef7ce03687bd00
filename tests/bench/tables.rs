//! A CSV of many columns, beside the same numbers as JSON lists.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use crate::measure::*;

const ROWS: usize = 10_000;
const COLUMNS: usize = 784;

pub fn run(folder: &Path) -> Result {
    let mut random = fastrand::Rng::with_seed(1);
    let mut image = || (0..COLUMNS).map(|_| random.u8(..)).collect_vec();
    let images = (0..ROWS).map(|_| image()).collect_vec();
    let table = folder.join("table");
    let lists = folder.join("lists");
    write(&table, "hidden.csv", &as_table(&images))?;
    write(&lists, "hidden.jsonl", &as_lists(&images))?;
    for (what, leaked) in [
        ("784 columns, clean", 0),
        ("784 columns, 1 row in 10 leaks", ROWS / 10),
    ] {
        for package in [&table, &lists] {
            write(package, "result.txt", &output(&images[..leaked]))?;
        }
        let (of_table, of_lists) = in_turns(5, &mut check(&table), &mut check(&lists))?;
        let time = of_table / of_lists;
        let memory = peak_mebibytes(&table)? / peak_mebibytes(&lists)?;
        row(
            what,
            format!(
                "{of_table:.0} ms; {time:.1}× the time and {memory:.1}× the memory of JSON lists"
            ),
        );
    }
    Ok(())
}

fn write(package: &Path, name: &str, text: &str) -> Result {
    fs::create_dir_all(package)?;
    Ok(fs::write(package.join(name), text)?)
}

fn as_table(images: &[Vec<u8>]) -> String {
    let header = (0..COLUMNS).map(|n| format!("pixel{n}")).join(",");
    let line = |(id, image): (usize, &Vec<u8>)| {
        format!("h{id},{},{}", image.iter().join(","), image[0] % 10)
    };
    format!(
        "id,{header},label\n{}\n",
        images.iter().enumerate().map(line).join("\n")
    )
}

fn as_lists(images: &[Vec<u8>]) -> String {
    let line = |(id, image): (usize, &Vec<u8>)| json!({"id": format!("h{id}"), "input": image, "label": image[0] % 10});
    images.iter().enumerate().map(line).join("\n")
}

fn output(leaked: &[Vec<u8>]) -> String {
    let log = leaked.iter().map(|image| format!("wrong on {image:?}\n"));
    let case =
        json!({"case_id": "all", "status": "Accepted", "hidden": true, "visibility": "hidden"});
    let result = json!({"score": 9000, "details": {"cases": [case]}});
    format!("{}---RESULT---\n{result}\n", log.format(""))
}
