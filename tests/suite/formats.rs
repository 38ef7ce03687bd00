//! Test data in binary formats. The files are the fuzzer's seeds, saved by numpy, pandas and Python.

use std::fs;
use std::io::{Cursor, Write};

use caselens::package::{Case, Hints, Package, Role, Tree};
use itertools::Itertools;
use serde_json::json;

use crate::public::packages::*;
use crate::support::*;

fn seed(name: &str) -> Vec<u8> {
    fs::read(format!(
        "{}/tests/fuzz/seeds/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn with_hidden(extension: &str, bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::package();
    folder
        .remove("hidden.jsonl")
        .write(&format!("hidden.{extension}"), bytes);
    folder
}

/// Each hidden case as `id: inputs -> answer`.
fn cases(folder: &Folder) -> Vec<String> {
    let package = Package::read(Tree::open(folder.path()).unwrap().into(), &Hints::default());
    let show = |case: &Case| {
        let texts = |role| {
            let fields = case.fields().into_iter().filter(|field| field.role == role);
            fields.map(|field| field.value.text()).join(" ")
        };
        format!(
            "{}: {} -> {}",
            case.id,
            texts(Role::Input),
            texts(Role::Answer)
        )
    };
    let cases = package.unwrap().cases;
    cases
        .iter()
        .filter(|case| case.id != "v1")
        .map(show)
        .collect()
}

/// An array of 64-bit floats, with a row for each list.
fn npy(rows: &[Vec<f64>]) -> Vec<u8> {
    let shape = match rows[0].len() {
        1 => format!("({},)", rows.len()),
        width => format!("({}, {width})", rows.len()),
    };
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n");
    let data = rows
        .iter()
        .flatten()
        .flat_map(|it| it.to_le_bytes())
        .collect_vec();
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), &data].concat()
}

fn features(rows: &[Row]) -> Vec<Vec<f64>> {
    let numbers = |row: &Row| row.features.iter().map(|it| it.parse().unwrap()).collect();
    rows.iter().map(numbers).collect()
}

fn labels(rows: &[Row]) -> Vec<Vec<f64>> {
    rows.iter()
        .map(|row| vec![u8::from(row.is_ripe()).into()])
        .collect()
}

/// A prediction problem that gives out these files.
fn with_arrays(problem: &Prediction, files: &[(&str, Vec<u8>)]) -> Folder {
    let folder = problem.write();
    for name in ["train.csv", "test.csv", "sample.csv", "hidden_labels.csv"] {
        folder.remove(name);
    }
    folder.write("hidden_labels.npy", npy(&labels(&problem.test)));
    folder.write("statement.md", "The data is in `data/`.");
    for (name, bytes) in files {
        folder.write(&format!("data/{name}"), bytes);
    }
    folder
}

#[test]
fn every_format_gives_the_same_cases() {
    for (extension, name) in [
        ("npy", "npy/objects"),
        ("npy", "npy/records"),
        ("npz", "npz/columns"),
        ("npz", "npz/arrays-of-each-case"),
        ("pkl", "pickle/protocol-0"),
        ("pkl", "pickle/protocol-2-arrays"),
        ("pickle", "pickle/protocol-5-arrays"),
        ("parquet", "parquet/snappy"),
        ("parquet", "parquet/zstd"),
        ("xlsx", "xlsx/title-and-notes"),
    ] {
        let cases = cases(&with_hidden(extension, seed(name)));
        assert_eq!(
            cases,
            ["h1: 雨后 \"bamboo\" -> -3", "h2: a, b -> 70000"],
            "{name}"
        );
    }
}

#[test]
fn arrays_read_as_tolist_gives_them() {
    let expected = ["1: [0.5,1.5] -> true", "2: [-2.0,NaN] -> false"];
    assert_eq!(
        cases(&with_hidden("npz", seed("npz/fortran-half-floats"))),
        expected
    );
    assert_eq!(
        cases(&with_hidden("pkl", seed("pickle/big-endian-tuple"))),
        expected
    );
}

#[test]
fn a_pickle_that_would_run_code_is_named_and_not_run() {
    let folder = with_hidden("pkl", "cos\nmkdir\n(Vmade\ntR.");
    let report = folder.check(&[]);
    let message = report.of("package/unread-data")[0]["message"].to_string();
    assert!(message.contains("never runs a pickle"), "{message}");
    assert!(!folder.join("made").exists());
}

#[test]
fn a_damaged_file_is_reported_quietly() {
    for (extension, name) in [
        ("npy", "npy/records"),
        ("npz", "npz/columns"),
        ("pkl", "pickle/protocol-0"),
        ("parquet", "parquet/snappy"),
        ("xlsx", "xlsx/title-and-notes"),
    ] {
        let bytes = seed(name);
        let report = with_hidden(extension, &bytes[..bytes.len() - 9]).check(&[]);
        assert!(report.rules().contains("package/malformed-case"), "{name}");
    }
    let whole = seed("parquet/snappy");
    for at in (4..200).step_by(7) {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x15;
        let finished = with_hidden("parquet", bytes).run(&["check"]);
        assert_eq!(finished.stderr, "", "byte {at}");
    }
}

#[test]
fn limits_are_counted_as_unpacked() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("x.npy", zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(b"x").unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let entry = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(300_u32 << 20).to_le_bytes());
    assert!(with_hidden("npz", bytes).refusal(&[]).contains("256 MiB"));
    let holds_itself = b"]q\x00h\x00a.";
    assert!(
        with_hidden("pkl", holds_itself)
            .refusal(&[])
            .contains("128")
    );
}

#[test]
fn arrays_pair_by_their_names_and_rows() {
    let mut problem = Prediction::fruit();
    let files = |problem: &Prediction| {
        vec![
            ("X_train.npy", npy(&features(&problem.train))),
            ("y_train.npy", npy(&labels(&problem.train))),
            ("X_test.npy", npy(&features(&problem.test))),
        ]
    };
    assert_eq!(leaked(&with_arrays(&problem, &files(&problem))), "");

    let mut with_key = files(&problem);
    with_key.push(("y_test.npy", npy(&labels(&problem.test))));
    assert_eq!(leak_count(&with_arrays(&problem, &with_key)), 40);

    problem.train[7] = problem.test[2].clone();
    assert_eq!(leaked(&with_arrays(&problem, &files(&problem))), "3");

    let rows = features(&problem.train)
        .into_iter()
        .zip(labels(&problem.train));
    let matrix = rows.map(|(row, label)| [row, label].concat()).collect_vec();
    let files = [
        ("train.npy", npy(&matrix)),
        ("test.npy", npy(&features(&problem.test))),
    ];
    assert_eq!(leaked(&with_arrays(&problem, &files)), "3");
}

#[test]
fn an_oi_problem_has_the_tests_that_its_manifest_lists() {
    let folder = Folder::new();
    let subtask = |id: &str, score: u32| {
        let [input, output] = ["in", "out"].map(|it| format!("tests/{id}.{it}"));
        folder
            .write(&input, format!("3\n9{score}71 48213 7{score}9\n"))
            .write(&output, "48213\n");
        json!({"id": id, "score": score, "cases": [{"id": "1", "input": input, "output": output}]})
    };
    let subtasks = [
        subtask("sample", 0),
        subtask("small", 40),
        subtask("large", 60),
    ];
    let manifest = json!({"format_version": 3, "kind": "oi", "title": "Largest", "runtime_config": {"subtasks": subtasks}});
    folder
        .write("problem.json", manifest.to_string())
        .write("tests/spare.in", "1\n");
    let leaks_with = |sample: &str| {
        let input = folder.read(&format!("tests/{sample}.in"));
        folder.write(
            "statement.md",
            format!("```\n{input}```\n\n```\n48213\n```\n"),
        );
        let report = folder.check(&[]);
        assert_eq!(report.cases(), (1, 2));
        assert!(!report.rules().contains("package/unread-data"));
        report.leaked()
    };
    assert_eq!(leaks_with("sample"), "");
    assert_eq!(leaks_with("large"), "large/1");
}

#[test]
fn a_paper_shows_its_questions_and_keeps_their_answers() {
    let mut rng = fastrand::Rng::with_seed(4);
    let questions = ["B", "A", "D", "C", "A"]
        .iter()
        .zip(1..)
        .map(|(answer, number)| {
            let options =
                ["A", "B", "C", "D"].map(|key| json!({"key": key, "text": sentence(&mut rng)}));
            json!({"key": format!("q{number}"), "type": "single", "prompt": sentence(&mut rng),
               "options": options, "answer": [answer], "explanation": sentence(&mut rng)})
        });
    let questions = json!(questions.collect_vec());
    let text = |name: &str| questions[1][name].as_str().unwrap();
    let folder = Folder::new();
    let manifest = json!({"format_version": 3, "kind": "objective", "title": "Quiz"});
    folder
        .write("problem.json", manifest.to_string())
        .write("questions.json", questions.to_string());
    for (statement, expected) in [
        (
            format!("例如第 1 题选 B。\n\n2. {}\nA. yes", text("prompt")),
            "",
        ),
        (format!("{}\n\nAnswer: A", text("prompt")), "q2"),
        (format!("提示：{}", text("explanation")), "q2"),
        ("第 3 题的答案是 D。".to_owned(), "q3"),
        ("<!-- q4: C -->".to_owned(), "q4"),
        ("1. B\n2. A\n3. D".to_owned(), "q1 q2 q3"),
        ("参考：BADCA".to_owned(), "q1 q2 q3 q4 q5"),
    ] {
        assert_eq!(
            leaked(folder.write("statement.md", &statement)),
            expected,
            "{statement}"
        );
    }
}
