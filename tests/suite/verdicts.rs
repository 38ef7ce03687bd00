//! A package's verdict, its digest, and many results of one package.

use serde_json::{Value, json};

use crate::support::*;

const ACCEPT_ALL: &str = "version = 1\n[[accept]]\nrule = 'leak/hidden-value'\nreason = 'ok'\n";

fn saved(result: &Value) -> Folder {
    let folder = Folder::package();
    folder.write("result.json", result.to_string());
    folder
}

fn verdict(folder: &Folder) -> Value {
    folder.check(&[]).package()["verdict"].clone()
}

#[test]
fn the_verdict_is_the_first_that_fits() {
    let leaking = saved(&result_with_summary(SECRET_INPUT));
    assert_eq!(verdict(&leaking), "leaks");
    assert_eq!(
        verdict(leaking.write("caselens.toml", ACCEPT_ALL)),
        "accepted"
    );
    assert_eq!(verdict(leaking.remove("result.json")), "incomplete");
    assert_eq!(verdict(&saved(&json!({"score": -1}))), "errors");
    assert_eq!(verdict(&saved(&clean_result())), "clean");
}

#[test]
fn another_problems_result_is_not_clean() {
    let cases = [entry("v1", false), entry("x1", true), entry("x2", true)];
    let report = saved(&json!({"score": 0, "details": {"cases": cases}})).check(&[]);
    assert_eq!(report.package()["verdict"], "incomplete");
    assert_eq!(report.package()["gaps"], json!(["foreign-result"]));
}

#[test]
fn only_a_whole_check_is_called_clean() {
    for format in ["text", "github", "markdown"] {
        let report = |folder: &Folder| folder.run(&["check", "--format", format]).stdout;
        assert!(report(&saved(&clean_result())).contains("clean"));
        let incomplete = report(&Folder::package());
        assert!(
            !incomplete.contains("no leak") && !incomplete.contains("clean"),
            "{incomplete}"
        );
        assert!(incomplete.contains("there is no result"), "{incomplete}");
    }
}

#[test]
fn an_exception_is_shown_with_its_reason() {
    let folder = saved(&result_with_summary(SECRET_INPUT));
    folder.write(
        "caselens.toml",
        ACCEPT_ALL.replace("'ok'", "'agreed by all'"),
    );
    for format in ["text", "json", "github", "markdown", "sarif"] {
        let finished = folder.run(&["check", "--format", format]);
        assert!(
            finished.code == 0 && finished.stdout.contains("agreed by all"),
            "{}",
            finished.stdout
        );
    }
}

#[test]
fn the_digest_is_the_same_for_a_folder_and_its_zip_and_changes_with_any_file() {
    let folder = Folder::package();
    let digest = |folder: &Folder, path| folder.check(&[path]).package()["digest"].clone();
    let names = [
        "visible.jsonl",
        "problem.json",
        "evaluate.py",
        "hidden.jsonl",
        "statement.md",
    ];
    let files = names.map(|name| (format!("wrapped/{name}"), folder.read(name)));
    let elsewhere = Folder::new();
    elsewhere.zip(
        "p.zip",
        files
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_bytes())),
    );
    assert_eq!(digest(&folder, "."), digest(&elsewhere, "p.zip"));
    assert_ne!(
        digest(folder.write(".threshold", "0.5"), "."),
        digest(&elsewhere, "p.zip")
    );
}

#[test]
fn a_package_that_cannot_be_run_keeps_the_leaks_of_its_saved_result() {
    needs_sandbox!();
    let folder = saved(&result_with_summary(SECRET_INPUT));
    let crashing = folder
        .write("evaluate.py", "import no_such_module")
        .check(&["--probe"]);
    let missing = folder.remove("evaluate.py").check(&["--probe"]);
    for report in [crashing, missing] {
        assert_eq!(report.leaked(), "h1");
        assert_eq!(report.check("derived").0, "unchecked");
    }
}

fn with_submissions() -> Folder {
    let folder = Folder::new();
    folder.write_package("shout/");
    folder
        .write("sent/1.json", clean_result().to_string())
        .write("sent/2.json", result_with_summary(SECRET_INPUT).to_string())
        .write(
            "sent/late/3.txt",
            output("", &result_with_summary(SECRET_INPUT)),
        );
    folder
}

#[test]
fn each_submission_is_named_for_what_it_exposed() {
    let folder = with_submissions();
    for paths in [
        &["shout", "sent"][..],
        &["shout", "sent/1.json", "sent/2.json", "sent/late"],
    ] {
        let report = folder.check(paths);
        let files: Vec<_> = report
            .of("leak/")
            .iter()
            .map(|leak| leak["file"].clone())
            .collect();
        assert_eq!(files, ["sent/2.json", "sent/late/3.txt"]);
        assert_eq!(report.causes()[0]["solutions"], json!(files));
        assert_eq!(report.package()["results"], 3);
    }
}

#[test]
fn an_unreadable_submission_is_named_and_does_not_stop_the_rest() {
    let folder = with_submissions();
    let finished = folder
        .write("sent/0.json", "{\"score\":")
        .run(&["check", "shout", "sent"]);
    assert_eq!(finished.code, 2);
    assert!(finished.stderr.contains("sent/0.json") && finished.stdout.contains("sent/2.json"));
}

#[test]
fn a_package_or_an_empty_folder_is_no_folder_of_results() {
    let folder = with_submissions();
    std::fs::create_dir(folder.join("none")).unwrap();
    assert!(folder.refusal(&["shout", "shout"]).contains("is a package"));
    assert!(folder.refusal(&["shout", "none"]).contains("no files"));
}
