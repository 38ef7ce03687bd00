//! A folder of packages.

use serde_json::json;

use crate::support::*;

pub fn bank() -> Folder {
    let folder = Folder::new();
    for (name, result) in [
        ("clean/", clean_result()),
        ("round 2/泄题/", result_with_summary(SECRET_INPUT)),
    ] {
        folder.write_package(name);
        folder.write(&format!("{name}result.txt"), output("", &result));
    }
    folder.zip(
        "zipped.zip",
        [(
            "p/hidden.jsonl",
            folder.read("clean/hidden.jsonl").as_bytes(),
        )],
    );
    folder
}

#[test]
fn each_package_is_checked_and_named_by_its_path() {
    let report = bank().write("clean/nested/evaluate.py", "").check(&[]);
    assert_eq!(report.0["summary"]["packages"], 3);
    assert_eq!(
        report
            .of("leak/")
            .iter()
            .map(|leak| &leak["package"])
            .collect::<Vec<_>>(),
        [&json!("round 2/泄题")]
    );
}

#[test]
fn an_unreadable_package_makes_the_exit_code_2_and_does_not_stop_the_rest() {
    let folder = bank();
    let finished = folder.write("broken.zip", "PK").run(&["check"]);
    assert!(finished.code == 2 && finished.stderr.contains("broken.zip"));
    insta::assert_snapshot!(finished.stdout);
}

#[test]
fn one_result_cannot_be_given_for_a_bank() {
    assert!(
        bank()
            .refusal(&[".", "clean/result.txt"])
            .contains("several packages")
    );
}

#[test]
fn a_problem_with_no_evaluator_to_run_is_checked_as_it_is_saved() {
    needs_sandbox!();
    let folder = bank();
    folder.remove("zipped.zip").write(
        "round 2/泄题/problem.json",
        r#"{"format_version": 3, "kind": "oi"}"#,
    );
    folder
        .write("clean/evaluate.py", evaluator("", ""))
        .write("clean/solution.py", crate::runs::SOLVER);
    let report = folder.check(&["--run"]);
    assert_eq!(
        (report.leaked().as_str(), &report.0["summary"]["runs"]),
        ("h1", &json!(1))
    );
    assert_eq!(report.check("solutions").0, "skipped");
}
