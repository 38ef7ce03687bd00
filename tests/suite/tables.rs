//! Tables: one schema a file, keys that are data, cases stored twice, and files that are not read.

use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::*;

const QUESTION: &str = "Which moon of Saturn has lakes of methane?";
const ANSWER: &str = "Titan, the largest of them";

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

/// Saves a result that lists these hidden cases, after a line of log.
fn judged<'a>(folder: &'a Folder, log: &str, ids: &[&str]) -> &'a Folder {
    let cases = ids.iter().map(|id| entry(id, true)).collect_vec();
    let result = json!({"score": 0, "details": {"cases": cases}});
    folder.write("result.txt", output(log, &result))
}

fn unread(report: &Report) -> Vec<&str> {
    let findings = report.of("package/unread-data").into_iter();
    findings
        .map(|found| found["file"].as_str().unwrap())
        .collect()
}

fn unpaired(report: &Report) -> (usize, usize) {
    let count = |rule| report.of(rule).len();
    (
        count("package/not-in-result"),
        count("package/not-in-package"),
    )
}

fn labels(rows: usize) -> String {
    let lines = (1..=rows).map(|id| format!("{id},{}\n", id * id % 7));
    format!("id,label\n{}", lines.format(""))
}

#[test]
fn questions_that_are_keys_or_ids_or_a_first_row_are_found_and_never_quoted() {
    let other = "Which planet spins on its side?";
    let files = [
        (
            "hidden.json",
            json!({QUESTION: ANSWER, other: "Uranus"}).to_string(),
        ),
        (
            "hidden.json",
            json!({QUESTION: {"answer": ANSWER}}).to_string(),
        ),
        ("hidden.yaml", format!("cases:\n  {QUESTION}: {ANSWER}\n")),
        (
            "hidden.jsonl",
            format!(
                "{}\n{}",
                json!({QUESTION: ANSWER}),
                json!({other: "Uranus"})
            ),
        ),
        (
            "hidden.jsonl",
            json!({"id": QUESTION, "answer": ANSWER}).to_string(),
        ),
        (
            "hidden.tsv",
            format!("{QUESTION}\t{ANSWER}\n{other}\tUranus\n"),
        ),
    ];
    for (name, content) in files {
        for leak in [QUESTION, ANSWER] {
            let folder = Folder::new();
            let report = judged(folder.write(name, &content), leak, &["1"]).check(&[]);
            assert_eq!(report.leaked(), "1", "{content}");
            assert!(!report.0.to_string().contains("Saturn"), "{content}");
        }
    }
}

#[test]
fn words_that_are_keys_are_inputs_and_serials_are_ids() {
    let id_of_leak = |map: Value| {
        let folder = Folder::new();
        judged(folder.write("hidden.json", map.to_string()), ANSWER, &[])
            .check(&[])
            .leaked()
    };
    assert_eq!(
        id_of_leak(json!({"Saturn": ANSWER, "Uranus": "Titania"})),
        "1"
    );
    assert_eq!(id_of_leak(json!({"m-1": ANSWER, "m-2": "Titania"})), "m-1");
}

#[test]
fn short_questions_are_no_field_names_either() {
    let key = "Moon of Saturn";
    for (name, content) in [
        (
            "hidden.json",
            json!({key: [ANSWER], "Moon of Uranus": "Titania"}),
        ),
        (
            "hidden.json",
            json!({"version": 1, "answers": {key: ANSWER}}),
        ),
        ("hidden.jsonl", json!({key: ANSWER})),
        ("hidden/1.json", json!({key: ANSWER})),
    ] {
        let folder = Folder::new();
        let report = judged(folder.write(name, content.to_string()), ANSWER, &[]).check(&[]);
        assert_eq!(report.leaked(), "1", "{content}");
        assert!(!report.0.to_string().contains("Saturn"), "{content}");
    }
}

#[test]
fn a_document_may_group_its_cases_and_a_case_may_hold_a_list() {
    let rows = json!([{"input": 1, "expected": 2}, {"input": 3, "expected": 4}]);
    for (name, content, cases) in [
        ("hidden.json", json!({"easy": rows, "hard": rows}), (0, 4)),
        (
            "cases.json",
            json!({"visible": [rows[0]], "hidden": rows}),
            (1, 2),
        ),
        (
            "hidden/1.json",
            json!({"orders": [{"n": 1}, {"n": 2}], "sum": 3}),
            (0, 1),
        ),
        (
            "hidden/1.json",
            json!({"shots": rows, "expected": 3}),
            (0, 1),
        ),
    ] {
        let folder = Folder::package();
        folder.remove("visible.jsonl").remove("hidden.jsonl");
        let report = folder.write(name, content.to_string()).check(&[]);
        assert_eq!(report.cases(), cases, "{content}");
    }
}

#[test]
fn a_result_may_call_a_case_by_its_secret_key() {
    let folder = Folder::new();
    folder.write("hidden.json", json!({QUESTION: ANSWER}).to_string());
    let report = judged(&folder, "", &[QUESTION]).check(&[]);
    assert_eq!(unpaired(&report), (0, 0));
    assert!(!report.0.to_string().contains("Saturn"));
}

#[test]
fn feature_columns_are_one_input_that_points_into_the_file() {
    for columns in [5, 100] {
        let header = (0..columns).map(|n| format!("f{n}")).join(",");
        let row = |seed: usize| (0..columns).map(move |n| (n * n * 7919 + seed) % 9973);
        let table = format!(
            "id,{header},label\na1,{},1\na2,{},0\n",
            row(4711).join(","),
            row(815).join(",")
        );
        let folder = Folder::new();
        let log = format!("wrong on [{}]", row(815).join(", "));
        let report = judged(folder.write("hidden.csv", table), &log, &[]).check(&[]);
        let leaks = report.of("leak/").into_iter();
        let leaks = leaks.map(|leak| json!([leak["case_id"], leak["field"]]));
        assert_eq!(leaks.collect_vec(), [json!(["a2", "input"])], "{columns}");
    }
}

#[test]
fn gzip_is_read_within_the_limits() {
    let folder = Folder::package();
    let rows = folder.read("hidden.jsonl");
    let packed = gzip(rows.as_bytes());
    folder
        .remove("hidden.jsonl")
        .write("hidden.jsonl.gz", &packed);
    assert_eq!(judged(&folder, SECRET_INPUT, &[]).check(&[]).leaked(), "h1");

    folder.write("hidden.jsonl.gz", &packed[..packed.len() / 2]);
    assert!(folder.refusal(&[]).contains("gzip file is cut short"));
    folder.write("hidden.jsonl.gz", gzip(&[b' '; 1 << 20]).repeat(257));
    assert!(folder.refusal(&[]).contains("256 MiB"));
}

#[test]
fn json_is_read_under_either_extension() {
    let rows = json!([{"id": "h1", "input": SECRET_INPUT}, {"id": "h2", "input": "x"}]);
    for (name, content) in [
        ("hidden.jsonl", format!("{rows:#}")),
        ("hidden.jsonl", rows.to_string()),
        ("hidden.json", format!("{}\n{}\n", rows[0], rows[1])),
    ] {
        let folder = Folder::new();
        let report = judged(folder.write(name, &content), SECRET_INPUT, &[]).check(&[]);
        assert_eq!(report.cases(), (0, 2), "{content}");
        assert_eq!(report.leaked(), "h1", "{content}");
    }
}

#[test]
fn a_few_entries_may_stand_for_a_whole_file() {
    let unpaired_with = |rows, ids: &[&str]| {
        let folder = Folder::new();
        unpaired(&judged(folder.write("hidden_labels.csv", labels(rows)), "", ids).check(&[]))
    };
    assert_eq!(unpaired_with(4, &["accuracy", "recall"]), (0, 0));
    assert_eq!(unpaired_with(3, &["row 1", "row 2"]), (3, 2));
    assert_eq!(unpaired_with(6, &["1", "total"]), (5, 1));
}

#[test]
fn one_file_may_be_stood_for_while_another_is_listed() {
    let folder = Folder::package();
    folder.write("hidden_labels.csv", labels(6));
    let report = judged(&folder, "", &["h1", "accuracy"]).check(&[]);
    assert_eq!(unpaired(&report), (1, 0));
}

#[test]
fn the_one_case_of_a_prediction_problem_may_have_a_rows_id() {
    let unlisted = |rows| {
        let folder = Folder::new();
        folder.write(
            "problem.json",
            r#"{"kind": "ai", "submission_mode": "prediction"}"#,
        );
        folder.write("hidden_labels.csv", labels(rows));
        unpaired(&judged(&folder, "", &["1"]).check(&[])).0
    };
    assert_eq!([11, 10].map(unlisted), [0, 9]);
}

#[test]
fn a_case_in_two_layouts_is_one_case() {
    for stem in ["h1", "001"] {
        let folder = Folder::package();
        folder.write(&format!("hidden/{stem}.in"), format!("{SECRET_INPUT}\n"));
        folder.write(&format!("hidden/{stem}.out"), SECRET_ANSWER);
        let report = judged(&folder, SECRET_INPUT, &[stem, "h2"]).check(&[]);
        assert_eq!(report.cases(), (1, 2));
        assert_eq!(report.findings().len(), 1, "{:?}", report.rules());
        assert_eq!(report.leaked(), "h1");
    }
}

#[test]
fn two_cases_with_one_id_or_one_content_stay_two() {
    let folder = Folder::package();
    let namesake = json!({"id": "h1", "input": "other", "expected": "OTHER"});
    let copy = json!({"id": "h9", "input": SECRET_INPUT, "expected": SECRET_ANSWER});
    let report = folder
        .rows("hidden_more.jsonl", [namesake, copy])
        .check(&[]);
    assert_eq!(report.cases(), (1, 4));
    assert_eq!(report.of("package/duplicate-id").len(), 1);
}

#[test]
fn inputs_and_labels_in_two_files_are_one_case() {
    let folder = Folder::new();
    folder.write("hidden_rows.csv", "id,rooms,floor\n1,3,7\n2,4,2\n");
    let report = folder.write("hidden_labels.csv", labels(2)).check(&[]);
    assert_eq!(report.cases(), (0, 2));
}

#[test]
fn a_document_under_hidden_completes_the_case_of_its_name() {
    let folder = Folder::package();
    folder
        .write("hidden/h2.md", QUESTION)
        .write("hidden/README.md", "Cases");
    let report = judged(&folder, QUESTION, &["h1", "h2"]).check(&[]);
    assert_eq!(report.cases(), (1, 2));
    assert_eq!(report.leaked(), "h2");
}

#[test]
fn a_table_with_no_telling_name_is_named_if_it_looks_like_cases() {
    let folder = Folder::package();
    folder.rows("final.jsonl", [json!({"x": 1, "expected": 2})]);
    folder.write("weather.csv", "city,degrees\nOslo,4\nRome,19\n");
    assert_eq!(unread(&folder.check(&[])), ["final.jsonl"]);
    let without_hidden = folder.remove("hidden.jsonl").check(&[]);
    assert_eq!(unread(&without_hidden), ["final.jsonl", "weather.csv"]);
}

#[test]
fn a_side_inside_a_name_has_the_file_read_or_named() {
    let folder = Folder::package();
    folder.rows(
        "round2_hidden.jsonl",
        [json!({"id": "r1", "input": QUESTION})],
    );
    let report = folder.write("old_hidden.jsonl", "no JSON").check(&[]);
    assert_eq!(report.cases(), (1, 3));
    assert_eq!(unread(&report), ["old_hidden.jsonl"]);
}

#[test]
fn a_manifest_or_a_database_in_another_encoding_is_named() {
    let folder = Folder::package();
    let path = folder.join("cases.sqlite");
    let database = rusqlite::Connection::open(&path).unwrap();
    (database.execute_batch("CREATE TABLE hidden (id, xxxx); INSERT INTO hidden VALUES (1, 2)"))
        .unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    let name = bytes.windows(4).position(|part| part == b"xxxx").unwrap();
    bytes[name..name + 4].copy_from_slice(b"\xce\xca\xcc\xe2");
    folder.write("cases.sqlite", bytes);
    folder.write("problem.json", b"{\"title\": \"\xce\xca\xcc\xe2\"}");
    assert_eq!(unread(&folder.check(&[])), ["problem.json", "cases.sqlite"]);
}
