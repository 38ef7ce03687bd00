//! Writes packages for timing. The same seed always gives the same bytes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};

const INSTRUCTIONS: &str =
    "阅读这条记录，判断它属于哪一类。Decide which class the following record belongs to. ";
const LABELS: [&str; 4] = ["positive", "negative", "neutral", "mixed"];
const WORDS_PER_PROMPT: usize = 78;

pub struct Workload {
    pub package: PathBuf,
    pub result: PathBuf,
    /// The ids of the hidden cases that leak.
    pub leaked: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// Three inputs are in the summary: one whole, one cut short and one escaped.
    ThreeLeaks,
    AllLeaked,
    AllIdentical,
    /// One input has as many bytes as all the others, and is printed.
    OneHugeValue,
    /// The log is one character, repeated as often as the data has bytes.
    OneCharacterLog,
}

struct Row {
    id: String,
    input: String,
    label: &'static str,
}

impl Workload {
    /// One case in ten is visible.
    pub fn write(folder: &Path, cases: usize, shape: Shape) -> io::Result<Self> {
        let mut rng = Rng::with_seed(1);
        let vocabulary: Vec<_> = (0..25_000)
            .map(|index| word(&mut rng, index % 5 == 0))
            .collect();
        let mut text = |words: usize| {
            (0..words)
                .map(|_| vocabulary[rng.usize(..vocabulary.len())].as_str())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let mut rows = |prefix: &str, count: usize| -> Vec<_> {
            let row = |index: usize| Row {
                id: format!("{prefix}{index:06}"),
                input: format!("{INSTRUCTIONS}{}", text(WORDS_PER_PROMPT)),
                label: LABELS[index.count_ones() as usize % LABELS.len()],
            };
            (0..count).map(row).collect()
        };
        let (visible, mut hidden) = (rows("v", cases / 10), rows("h", cases - cases / 10));
        let (mut summary, mut log) = (String::new(), String::new());
        let leaked = match shape {
            Shape::ThreeLeaks => {
                let chosen = [1, 2, 3].map(|quarter| hidden.len() * quarter / 4);
                let [whole, cut, escaped] = chosen.map(|index| &hidden[index].input);
                let cut: String = cut
                    .chars()
                    .take(INSTRUCTIONS.chars().count() + 60)
                    .collect();
                summary = format!("failed on {whole} | {cut}... | {}", ascii_json(escaped));
                chosen.to_vec()
            }
            Shape::AllLeaked => {
                log = hidden
                    .iter()
                    .map(|row| format!("checking {:?}\n", row.input))
                    .collect();
                (0..hidden.len()).collect()
            }
            Shape::AllIdentical => {
                summary = hidden[0].input.clone();
                hidden
                    .iter_mut()
                    .for_each(|row| row.input.clone_from(&summary));
                vec![0]
            }
            Shape::OneHugeValue => {
                log = hidden
                    .iter()
                    .map(|row| &row.input[INSTRUCTIONS.len()..])
                    .collect();
                hidden.truncate(1);
                hidden[0].input.clone_from(&log);
                vec![0]
            }
            Shape::OneCharacterLog => {
                log = "a".repeat(hidden.iter().map(|row| row.input.len()).sum());
                Vec::new()
            }
        };

        let package = folder.join("package");
        let workload = Self {
            result: package.join("result.txt"),
            leaked: leaked
                .iter()
                .map(|index| hidden[*index].id.clone())
                .collect(),
            package,
        };
        fs::create_dir_all(&workload.package)?;
        let lines = |rows: &[Row]| {
            rows.iter()
                .map(|row| {
                    format!(
                        "{}\n",
                        json!({"id": row.id, "input": row.input, "expected": row.label})
                    )
                })
                .collect()
        };
        let result = json!({"score": 5000, "details": {"summary": summary, "cases": entries(&visible, &hidden)}});
        let files: [(_, String); 6] = [
            (
                "problem.json",
                json!({"format_version": 3, "kind": "ai", "title": "Workload"}).to_string(),
            ),
            (
                "statement.md",
                format!("Answer with one of: {}.\n", LABELS.join(", ")),
            ),
            ("visible.jsonl", lines(&visible)),
            ("hidden.jsonl", lines(&hidden)),
            ("evaluate.py", EVALUATOR.to_owned()),
            (
                "result.txt",
                if log.is_empty() {
                    result.to_string()
                } else {
                    format!("{log}\n---RESULT---\n{result}\n")
                },
            ),
        ];
        files
            .into_iter()
            .try_for_each(|(name, content)| fs::write(workload.package.join(name), content))?;
        fs::write(
            workload.package.join("solution.py"),
            "def classify(text: str) -> str:\n    return 'positive'\n",
        )?;
        Ok(workload)
    }

    pub fn inputs(&self) -> [PathBuf; 3] {
        [
            self.package.join("visible.jsonl"),
            self.package.join("hidden.jsonl"),
            self.result.clone(),
        ]
    }
}

const EVALUATOR: &str = r#"import json
from noj_evaluator_sdk import SolutionRunner, result

runner, cases = SolutionRunner(), []
for side in ("visible", "hidden"):
    for row in map(json.loads, open(f"{side}.jsonl", encoding="utf-8")):
        try:
            status = "Accepted" if runner.call("classify", row["input"]) == row["expected"] else "WrongAnswer"
        except Exception:
            status = "RuntimeError"
        cases.append({"case_id": row["id"], "status": status, "hidden": side == "hidden"})
marks = [case["status"] == "Accepted" for case in cases if case["hidden"]]
result.accept(100 * sum(marks) / len(marks), details={"cases": cases})
"#;

fn word(rng: &mut Rng, is_chinese: bool) -> String {
    let (length, letters) = if is_chinese {
        (2, '\u{4e00}'..='\u{62ff}')
    } else {
        (rng.usize(2..10), 'a'..='z')
    };
    (0..length).map(|_| rng.char(letters.clone())).collect()
}

fn ascii_json(text: &str) -> String {
    let escape = |character: char| {
        if character.is_ascii() {
            character.to_string()
        } else {
            format!("\\u{:04x}", u32::from(character))
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn entries(visible: &[Row], hidden: &[Row]) -> Vec<Value> {
    let shown = visible.iter().map(|row| {
        json!({"case_id": row.id, "status": "Accepted", "hidden": false, "time_ms": 12,
               "input": row.input, "expected_output": row.label, "actual_output": row.label})
    });
    let status = |row: &Row| {
        if row.input.len().is_multiple_of(2) {
            "Accepted"
        } else {
            "WrongAnswer"
        }
    };
    shown
        .chain(hidden.iter().map(
            |row| json!({"case_id": row.id, "status": status(row), "hidden": true, "time_ms": 34}),
        ))
        .collect()
}
