//! Every form of package and result, as people really save them.

mod public;

use serde_json::{Value, json};

use crate::support::*;

/// A result that leaks the input of the hidden case.
fn leaking(folder: &Folder) -> &Folder {
    folder.write(
        "result.json",
        json!({"summary": SECRET_INPUT, "cases": []}).to_string(),
    )
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn every_layout_is_read() {
    let record = json!({"id": "h1", "question": SECRET_INPUT, "answer": 5});
    let layouts: [(&str, String); 11] = [
        ("hidden.jsonl", format!("\u{feff}\r\n{record}\r\n\r\n")),
        ("Hidden_Round 2.JSON", format!("[{record:#}]")),
        ("hidden.json", json!({"cases": [record]}).to_string()),
        (
            "hidden.json",
            json!({"h1": {"input": SECRET_INPUT}}).to_string(),
        ),
        (
            "cases/hidden/h1.json",
            json!({"args": [SECRET_INPUT, f64::MAX]}).to_string(),
        ),
        ("hidden/h1.in", format!("{SECRET_INPUT}\r\n")),
        ("hidden.csv", format!("id,text,label\nh1,{SECRET_INPUT},5")),
        (
            "hidden.csv",
            format!("决赛数据\r\n\r\nID;Text;Label\r\nh1;\"{SECRET_INPUT}\";5\r\n"),
        ),
        ("hidden.tsv", format!("id\ttext\nh1\t{SECRET_INPUT}\n")),
        (
            "hidden.yaml",
            format!("- id: h1\n  input: |\n    {SECRET_INPUT}\n  expected: .nan\n"),
        ),
        (
            "hidden.jsonl",
            format!(
                r#"{{"id": "h1", "input": "{SECRET_INPUT}{}", "expected": [NaN, -Infinity]}}"#,
                '\u{2028}'
            ),
        ),
    ];
    for (name, content) in layouts {
        let report = leaking(Folder::new().write(name, &content)).check(&[]);
        assert_eq!(
            (report.leaked().as_str(), report.cases()),
            ("h1", (0, 1)),
            "{name}: {content}"
        );
    }
}

#[test]
fn a_lone_carriage_return_ends_a_row() {
    for (name, content) in [
        ("hidden.txt", "a\rb\r"),
        ("hidden.jsonl", "[1]\r[2]"),
        ("hidden.csv", "input\ra\rb\r"),
    ] {
        assert_eq!(
            leaking(Folder::new().write(name, content))
                .check(&[])
                .cases(),
            (0, 2),
            "{name}"
        );
    }
}

#[test]
fn answer_files_lines_of_text_and_globs_are_read() {
    let folder = Folder::new();
    folder
        .write("hidden/07.in", "1")
        .write("hidden/07.ans", SECRET_INPUT)
        .write("visible.txt", "a\n\nb\n");
    let report = leaking(&folder).check(&[]);
    assert_eq!(
        (
            report.leaked().as_str(),
            report.cases(),
            &report.of("leak/")[0]["field"]
        ),
        ("07", (2, 1), &json!("expected"))
    );

    let folder = Folder::new();
    leaking(
        folder
            .write("problem.json", "{")
            .rows("data/决赛.jsonl", [json!({"input": SECRET_INPUT})]),
    );
    assert!(folder.check(&[]).rules().contains("package/unread-data"));
    assert_eq!(folder.check(&["--hidden", "data/*.jsonl"]).leaked(), "1");
    assert!(
        folder
            .refusal(&["--hidden", "*.csv"])
            .contains("matches no file")
    );
}

#[test]
fn sqlite_is_read_and_left_untouched() {
    let folder = Folder::new();
    let schema = format!(
        "CREATE TABLE cases (id, hidden, question); INSERT INTO cases VALUES (1, 0, 'hi'), (2, 1, '{SECRET_INPUT}')"
    );
    rusqlite::Connection::open(folder.join("cases.sqlite"))
        .unwrap()
        .execute_batch(&schema)
        .unwrap();
    let before = std::fs::read(folder.join("cases.sqlite")).unwrap();
    let report = leaking(&folder).check(&[]);
    assert_eq!((report.leaked().as_str(), report.cases()), ("2", (1, 1)));
    assert_eq!(std::fs::read(folder.join("cases.sqlite")).unwrap(), before);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_zip_is_read_with_or_without_a_wrapping_folder() {
    let row = json!({"id": "h1", "input": SECRET_INPUT}).to_string();
    for wrapper in ["", "第 1 题/"] {
        let (folder, data) = (Folder::new(), format!("{wrapper}hidden.jsonl"));
        folder.zip(
            "p.zip",
            [
                (data.as_str(), row.as_bytes()),
                ("__MACOSX/._hidden.jsonl", b"\0\x05junk"),
            ],
        );
        assert_eq!(
            leaking(&folder).check(&["p.zip", "result.json"]).leaked(),
            "h1"
        );
    }
}

#[test]
fn every_form_of_result_gives_the_same_leak() {
    let (folder, result) = (Folder::package(), result_with_summary(SECRET_INPUT));
    let (details, log) = (&result["details"], output("log", &result));
    let judged = json!({"status": "finished", "score": 10000, "output": log, "time_ms": 5, "details": details});
    let forms = [
        result.to_string().into_bytes(),
        format!("\u{feff}{result:#}").replace('\n', "\r\n").into_bytes(),
        details.to_string().into_bytes(),
        utf16(&log.replace('\n', "\r\n")),
        json!({"data": {"id": 1, "status": "finished", "result": judged}}).to_string().into_bytes(),
        json!({"result": judged, "wall_ms": 9, "notes": []}).to_string().into_bytes(),
        json!({"pass": true, "solutions": [{"name": "good", "score": 100, "stderr": "", "details": details}]})
            .to_string()
            .into_bytes(),
    ];
    for form in forms {
        let report = folder.write("saved", &form).check(&[".", "saved"]);
        assert_eq!(
            report.findings().len(),
            1,
            "{}: {:?}",
            String::from_utf8_lossy(&form),
            report.rules()
        );
        assert!(
            report.of("leak/")[0]["pointer"]
                .as_str()
                .unwrap()
                .ends_with("/summary")
        );
    }
}

#[test]
fn the_legacy_layout_is_understood() {
    let group = |id: &str| json!({"cases": [{"id": id, "input": "x", "expected": "y", "actual": "y", "content_ok": true}]});
    let result = json!({"score": 1, "details": {"visible": group("v1"), "hidden": group("h1")}});
    let report = Folder::new()
        .write("r.json", result.to_string())
        .check(&["r.json"]);
    assert_eq!(
        (
            report.leaked().as_str(),
            report.of("leak/").len(),
            report.of("protocol/").len()
        ),
        ("h1", 3, 1)
    );
    assert_eq!(report.of("package/"), [] as [&Value; 0]);
}

#[test]
fn a_result_with_nan_is_rejected_and_still_searched() {
    let text = output("", &result_with_summary(json!([SECRET_INPUT, 0.5]))).replace("0.5", "NaN");
    let report = Folder::package().write("result.txt", text).check(&[]);
    assert_eq!(
        Vec::from_iter(report.rules()),
        ["leak/hidden-value", "platform/result-rejected"]
    );
}

#[test]
fn one_bad_row_is_a_finding_and_the_others_load() {
    let folder = Folder::package();
    let report = leaking(folder.write(
        "hidden.jsonl",
        format!("{{\"id\": \"h0\", oops\n{}", folder.read("hidden.jsonl")),
    ))
    .check(&[]);
    assert_eq!(
        (
            report.leaked().as_str(),
            &report.of("package/malformed-case")[0]["line"]
        ),
        ("h1", &json!(1))
    );
}

#[test]
fn input_that_cannot_be_checked_exits_2_with_the_place_and_the_cause() {
    let folder = Folder::package();
    let refused = |content: &[u8]| folder.write("r.json", content).refusal(&[".", "r.json"]);
    assert!(refused(b" \r\n").contains("r.json: the file is empty"));
    assert!(refused(b"{\n  \"score\": 1,\n  'a'").contains("r.json:3:3: not valid JSON"));
    assert!(refused(b"\xb2\xe2\xca\xd4").contains("save it as UTF-8"));
    assert!(refused(br#"{"data": {"result": null}}"#).contains("holds no result"));
    assert!(folder.refusal(&["absent"]).contains("absent: no such file"));
    assert!(
        Folder::new()
            .write("notes.md", "")
            .refusal(&[])
            .contains("no package")
    );
    assert!(
        folder
            .write("hidden.csv", b"id,text\n1,\xb2\xe2")
            .refusal(&[])
            .contains("hidden.csv:2:3")
    );
}
