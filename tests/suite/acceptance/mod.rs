//! `package/not-accepted`: what the platform would refuse, or fail to run.

mod caps;
mod files;
mod imports;
mod manifest;

use serde_json::{Value, json};

use crate::support::*;

/// Each as `file:line: message`.
fn refusals_of(folder: &Folder, package: &str) -> Vec<String> {
    let report = folder.check(&[package]);
    let describe = |finding: &Value| {
        let [file, message] = ["file", "message"].map(|key| finding[key].as_str().unwrap());
        format!("{}:{}: {message}", file.replace('\\', "/"), finding["line"])
    };
    let findings = report.of("package/not-accepted");
    findings.into_iter().map(describe).collect()
}

#[track_caller]
fn assert_accepted(folder: &Folder) {
    assert_eq!(refusals_of(folder, "."), [""; 0]);
}

/// There is one refusal, and it has all these words.
#[track_caller]
fn assert_refused(folder: &Folder, words: &[&str]) {
    assert_one(&refusals_of(folder, "."), words);
}

#[track_caller]
fn assert_one(refusals: &[String], words: &[&str]) {
    let [refusal] = refusals else {
        panic!("wanted one refusal with {words:?}, and got {refusals:#?}");
    };
    assert!(words.iter().all(|word| refusal.contains(word)), "{refusal}");
}

fn with_manifest(manifest: Value) -> Folder {
    let folder = Folder::package();
    folder.write("problem.json", manifest.to_string());
    folder
}

/// A sound package in format 3, with these keys as well.
fn with_keys(mut keys: Value) -> Folder {
    let sound = json!({"format_version": 3, "kind": "ai", "title": "Shout"});
    for (key, value) in sound.as_object().unwrap() {
        keys.as_object_mut()
            .unwrap()
            .entry(key)
            .or_insert(value.clone());
    }
    with_manifest(keys)
}

fn ui_problem() -> Folder {
    let folder = with_keys(json!({"submission_mode": "ui"}));
    folder.write("ui.html", "<input>").write("template.py", "");
    folder
}

fn with_evaluator(code: &str) -> Folder {
    let folder = Folder::package();
    folder.write("evaluate.py", code);
    folder
}
