//! The files that each kind of problem needs.

use super::*;

#[test]
fn the_evaluator_must_be_at_the_root_under_just_that_name() {
    let folder = Folder::package();
    assert_refused(folder.remove("evaluate.py"), &["no evaluate.py"]);
    folder.write("Evaluate.py", "").write("src/evaluate.py", "");
    assert_refused(&folder, &["no evaluate.py"]);
}

#[test]
fn a_command_must_find_its_script() {
    let evaluator = json!({"command": "python3 /workspace/judge/run.py"});
    let folder = with_keys(json!({"runtime_config": {"evaluator": evaluator}}));
    assert_refused(&folder, &["no judge/run.py"]);
    assert_refused(
        folder.write("judge/run.py", "import yaml"),
        &["judge/run.py:1", "`yaml`"],
    );
}

#[test]
fn a_paper_needs_its_questions_and_no_evaluator() {
    let folder = with_keys(json!({"kind": "objective"}));
    assert_refused(folder.remove("evaluate.py"), &["no questions.json"]);
    assert_accepted(folder.write("questions.json", "[]"));
}

#[test]
fn a_ui_problem_needs_its_page_and_its_template() {
    assert_accepted(&ui_problem());
    assert_refused(ui_problem().remove("ui.html"), &["no ui.html"]);
    assert_refused(ui_problem().remove("template.py"), &["no template.py"]);
    let folder = with_keys(json!({"submission_mode": "ui", "template": "submission.py"}));
    folder.write("ui.html", "").write("submission.py", "");
    assert_refused(&folder, &["needs submission.py", "packing"]);
}

#[test]
fn only_a_ui_template_cannot_import_from_the_future() {
    let template = "'''Ranks.'''\nfrom __future__ import annotations\n";
    assert_refused(
        ui_problem().write("template.py", template),
        &["template.py:2", "__future__"],
    );
    assert_accepted(Folder::package().write("template.py", template));
}

#[test]
fn the_names_of_ui_parameters_are_checked() {
    let folder = ui_problem();
    assert_accepted(folder.write("submissions/a.json", r#"{"top_k": 3, "if": 1}"#));
    folder.write("submissions/b.json", "{\n\"top-k\": 3}");
    assert_refused(&folder, &["submissions/b.json:2", "identifier"]);
}

#[test]
fn an_artifact_needs_its_entry_at_the_root() {
    let folder = with_keys(json!({"submission_mode": "artifact"}));
    folder.write("submissions/folder/submission.py", "");
    folder.write("submissions/lone.py", "");
    folder.zip("submissions/flat.zip", [("submission.py", &b""[..])]);
    assert_accepted(&folder);
    folder.zip(
        "submissions/wrapped.zip",
        [("mine/submission.py", &b""[..])],
    );
    assert_refused(&folder, &["wrapped.zip", "no submission.py"]);
    folder.remove("submissions/wrapped.zip");
    assert_refused(
        folder.write("submissions/other/main.py", ""),
        &["submissions/other"],
    );
}
