//! Data, and the prediction and code problems that are made of it.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::Folder;

#[derive(Clone)]
pub struct Row {
    pub features: Vec<String>,
    pub label: String,
}

/// The test rows get the ids `t1`, `t2` and so on.
pub struct Prediction {
    pub train: Vec<Row>,
    pub test: Vec<Row>,
}

impl Row {
    pub fn new(features: &[impl ToString], label: impl ToString) -> Self {
        Self {
            features: features.iter().map(ToString::to_string).collect(),
            label: label.to_string(),
        }
    }

    pub fn cells(&self) -> String {
        self.features.join(",")
    }

    pub fn is_ripe(&self) -> bool {
        self.label == "ripe"
    }
}

impl Prediction {
    /// 60 training and 40 test rows.
    pub fn drawn(seed: u64, mut draw: impl FnMut(&mut Rng) -> Row) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut rows = |count| (0..count).map(|_| draw(&mut rng)).collect();
        Self {
            train: rows(60),
            test: rows(40),
        }
    }

    /// Four measurements, of which the first settles the label.
    pub fn fruit() -> Self {
        Self::drawn(1, |rng| {
            let values = [(); 4].map(|()| 40.0 * rng.f64());
            let label = if values[0] > 20.0 { "ripe" } else { "green" };
            Row::new(&values.map(|value| format!("{value:.3}")), label)
        })
    }

    /// The label is a quantity.
    pub fn rents() -> Self {
        Self::drawn(2, |rng| {
            let area = 20.0 + 150.0 * rng.f64();
            let rent = 31.0 * area + 900.0 * rng.f64();
            Row::new(&[area, rng.f64()], format!("{rent:.2}"))
        })
    }

    pub fn reviews() -> Self {
        Self::drawn(3, |rng| Row::new(&[sentence(rng)], rng.u8(0..3)))
    }

    pub fn write(&self) -> Folder {
        let folder = Folder::new();
        self.write_to(&folder, "");
        folder
    }

    pub fn write_to(&self, folder: &Folder, prefix: &str) {
        let manifest = json!({"format_version": 3, "kind": "ai", "title": "Rows", "submission_mode": "prediction"});
        let names = self.names();
        let train = self.train.iter();
        let train = train.map(|row| format!("{},{}\n", row.cells(), row.label));
        for (name, content) in [
            ("problem.json", manifest.to_string()),
            ("evaluate.py", String::new()),
            (
                "statement.md",
                "Get train.csv, test.csv and sample.csv.".into(),
            ),
            ("train.csv", format!("{names},label\n{}", train.format(""))),
            ("test.csv", self.table(&names, Row::cells)),
            (
                "hidden_labels.csv",
                self.table("label", |row| row.label.clone()),
            ),
            (
                "sample.csv",
                self.table("label", |_| self.train[0].label.clone()),
            ),
        ] {
            folder.write(&format!("{prefix}{name}"), content);
        }
    }

    /// A table of the test rows, with their ids.
    pub fn table(&self, names: &str, mut cells: impl FnMut(&Row) -> String) -> String {
        let rows = self.test.iter().zip(1..);
        let lines = rows.map(|(row, number)| format!("t{number},{}\n", cells(row)));
        format!("id,{names}\n{}", lines.format(""))
    }

    /// The package, with one more column in `test.csv`.
    pub fn with_column(&self, name: &str, mut cell: impl FnMut(&Row) -> String) -> Folder {
        let folder = self.write();
        let names = format!("{},{name}", self.names());
        let table = self.table(&names, |row| format!("{},{}", row.cells(), cell(row)));
        folder.write("test.csv", table);
        folder
    }

    fn names(&self) -> String {
        let columns = 0..self.test[0].features.len();
        columns.map(|column| format!("x{column}")).join(",")
    }
}

/// Nine made-up words.
pub fn sentence(rng: &mut Rng) -> String {
    let word = |_| (0..6).map(|_| rng.lowercase()).collect::<String>();
    (0..9).map(word).join(" ")
}

/// A code problem. The cases are inputs with their answers, and get the ids `v1` and `h1` onwards.
pub fn code_problem(visible: &[(Value, Value)], hidden: &[(Value, Value)]) -> Folder {
    let folder = Folder::new();
    write_code_problem(&folder, "", visible, hidden);
    folder
}

pub fn write_code_problem(
    folder: &Folder,
    prefix: &str,
    visible: &[(Value, Value)],
    hidden: &[(Value, Value)],
) {
    folder.write_package(prefix);
    folder.write(&format!("{prefix}statement.md"), "Solve it.");
    for (name, letter, cases) in [("visible", 'v', visible), ("hidden", 'h', hidden)] {
        let rows = cases.iter().zip(1..).map(|((input, answer), number)| {
            json!({"id": format!("{letter}{number}"), "input": input, "expected": answer})
        });
        folder.rows(&format!("{prefix}{name}.jsonl"), rows);
    }
}

pub fn case(input: impl Into<Value>, answer: impl Into<Value>) -> (Value, Value) {
    (input.into(), answer.into())
}

pub fn leaked(folder: &Folder) -> String {
    folder.check(&[]).leaked()
}

pub fn leak_count(folder: &Folder) -> usize {
    folder.check(&[]).of("leak/public-file").len()
}
