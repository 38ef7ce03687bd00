//! `package/not-accepted`: what the platform would refuse, or fail to run.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use caselens::package::{Hints, Package, Tree};
use caselens::platform::refusal::{Quota, Refusal, refusals};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::*;

const MIB: u64 = 1 << 20;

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

/// The file is sparse, so it costs nothing to write.
fn write_zeros(folder: &Folder, name: &str, size: u64) -> File {
    let file = File::create(folder.join(name)).unwrap();
    file.set_len(size).unwrap();
    file
}

/// Through the library, since a report would read every byte for its digest.
fn unhashed_refusals(path: &Path) -> Vec<Refusal> {
    let tree = Arc::new(Tree::open(path).unwrap());
    let package = Package::read(tree, &Hints::default()).unwrap();
    refusals(&package)
        .into_iter()
        .map(|refused| refused.why)
        .collect()
}

#[test]
fn a_folder_with_no_manifest_is_no_fault() {
    assert_accepted(with_evaluator("import numpy").remove("problem.json"));
}

#[test]
fn each_format_has_a_sound_manifest() {
    let manifests = [
        json!({"format_version": 1, "type": "P", "title": "T", "own_key": 1}),
        json!({"format_version": 2, "judge_type": "dual", "title": "T", "own_key": 1}),
        json!({"format_version": 3, "kind": "oi", "title": "T", "runtime_config": {}}),
        json!({
            "format_version": 3, "kind": "ai", "title": "T", "description": "", "number": 7,
            "difficulty": "easy", "tags": [], "samples": [], "submission_mode": "code",
            "template": "start.py", "artifact_max_size_mb": 0.5, "llm": {"max_calls": 3},
            "runtime_config": {
                "evaluator": {"time_limit_ms": 300_000, "memory_limit_mb": 4096},
                "solution": {"call_timeout_ms": 60_000, "isolation_mode": "fork_per_call"},
            },
        }),
    ];
    for manifest in manifests {
        assert_accepted(&with_manifest(manifest));
    }
}

#[test]
fn a_manifest_that_the_platform_cannot_read_is_refused_with_the_cause() {
    let sound = Folder::package().read("problem.json");
    let utf16 = format!("\u{feff}{sound}");
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_nan = sound.replace('}', r#", "tags": [NaN]}"#);
    let manifests: [(&[u8], &str); 5] = [
        (b"{\n\"title\": \"T\",\n}", "problem.json:3"),
        (b"[]", "not an object"),
        (with_nan.as_bytes(), "not JSON"),
        (b"{\"title\": \"\xcc\xe2\"}", "not UTF-8"),
        (&utf16, "not UTF-8"),
    ];
    for (manifest, cause) in manifests {
        assert_refused(Folder::package().write("problem.json", manifest), &[cause]);
    }
    assert_accepted(Folder::package().write("problem.json", format!("\u{feff}{sound}\r\n")));
}

#[test]
fn each_format_has_its_own_keys() {
    let manifests = [
        (json!({"kind": "ai", "title": "T"}), "no `format_version`"),
        (json!({"format_version": 1, "title": "T"}), "no `type`"),
        (
            json!({"format_version": 1, "title": "T", "type": "U"}),
            "value of `type`",
        ),
        (
            json!({"format_version": 2, "title": "T", "type": "P"}),
            "forbids `type`",
        ),
        (
            json!({"format_version": 2, "title": "T", "judge_type": "x"}),
            "`judge_type`",
        ),
        (json!({"format_version": 3, "title": "T"}), "no `kind`"),
        (json!({"format_version": 3, "kind": "ai"}), "no `title`"),
    ];
    for (manifest, fault) in manifests {
        assert_refused(&with_manifest(manifest), &[fault]);
    }
}

#[test]
fn an_invalid_key_is_named() {
    let faults = [
        (json!({"format_version": "3"}), "value of `format_version`"),
        (json!({"kind": "code"}), "value of `kind`"),
        (json!({"title": " "}), "value of `title`"),
        (json!({"tags": "easy"}), "value of `tags`"),
        (
            json!({"submission_mode": "prompt"}),
            "value of `submission_mode`",
        ),
        (json!({"template": "src/start.py"}), "value of `template`"),
        (json!({"llm": {"max_calls": 0}}), "value of `llm.max_calls`"),
        (json!({"author": "me"}), "no key `author`"),
        (json!({"kind": "oi"}), "no `runtime_config`"),
        (
            json!({"kind": "oi", "runtime_config": {}, "llm": {}}),
            "no key `llm`",
        ),
        (
            json!({"submission_mode": "prediction", "llm": {}}),
            "`llm` in a prediction",
        ),
    ];
    for (keys, fault) in faults {
        assert_refused(&with_keys(keys), &["problem.json", fault]);
    }
}

#[test]
fn a_limit_is_a_number_within_its_cap() {
    let faults = [
        (
            json!({"evaluator": {"time_limit_ms": "5000"}}),
            "time_limit_ms",
        ),
        (
            json!({"evaluator": {"time_limit_ms": 300_001}}),
            "300000 ms",
        ),
        (json!({"solution": {"call_timeout_ms": 60_001}}), "60000 ms"),
        (json!({"solution": {"memory_limit_mb": 4097}}), "4096 MB"),
    ];
    for (limits, fault) in faults {
        assert_refused(&with_keys(json!({"runtime_config": limits})), &[fault]);
    }
}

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

#[test]
fn the_template_and_the_page_have_caps() {
    for (name, kibibytes) in [("template.py", 256), ("ui.html", 512)] {
        let folder = ui_problem();
        assert_accepted(folder.write(name, " ".repeat(kibibytes << 10)));
        folder.write(name, " ".repeat((kibibytes << 10) + 1));
        assert_refused(&folder, &[name, &format!("{kibibytes} KiB")]);
    }
}

#[test]
fn a_submission_must_fit_the_manifests_own_cap() {
    let folder = with_keys(json!({"submission_mode": "prediction", "artifact_max_size_mb": 1}));
    assert_accepted(folder.write("submissions/a.csv", " ".repeat(MIB as usize)));
    folder.write("submissions/a.csv", " ".repeat(MIB as usize + 1));
    assert_refused(&folder, &["a.csv", "1 MiB"]);
}

#[test]
fn only_packed_files_count_toward_1000_entries() {
    let folder = Folder::package();
    for number in std::fs::read_dir(folder.path()).unwrap().count()..1000 {
        folder.write(&format!("images/{number}.png"), "");
    }
    assert_accepted(folder.write("submissions/a.py", ""));
    assert_refused(folder.write(".one-more", ""), &["entries", "1000"]);
}

#[test]
fn a_file_may_have_64_mib_and_all_together_512() {
    let folder = Folder::package();
    write_zeros(&folder, "0.onnx", 64 * MIB + 1);
    assert_eq!(
        unhashed_refusals(folder.path()),
        [Refusal::PastQuota(Quota::Entry)]
    );
    for number in 0..8 {
        write_zeros(&folder, &format!("{number}.onnx"), 64 * MIB);
    }
    assert_eq!(
        unhashed_refusals(folder.path()),
        [Refusal::PastQuota(Quota::Unpacked)]
    );
}

#[test]
fn a_zip_may_have_128_mib() {
    let folder = Folder::package();
    let mut file = write_zeros(&folder, "padded.zip", 128 * MIB);
    file.seek(SeekFrom::End(0)).unwrap();
    let mut zip = ZipWriter::new(file);
    for name in ["problem.json", "evaluate.py"] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(folder.read(name).as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let refusals = unhashed_refusals(&folder.join("padded.zip"));
    assert_eq!(refusals, [Refusal::PastQuota(Quota::Zip)]);
}

#[test]
fn a_zip_with_backslashes_is_refused() {
    let folder = Folder::package();
    let manifest = folder.read("problem.json");
    for (zip, helper) in [("good.zip", "lib/a.py"), ("bad.zip", "lib\\a.py")] {
        let files = [
            ("problem.json", manifest.as_bytes()),
            ("evaluate.py", b""),
            (helper, b""),
        ];
        folder.zip(zip, files);
    }
    assert_eq!(refusals_of(&folder, "good.zip"), [""; 0]);
    assert_one(
        &refusals_of(&folder, "bad.zip"),
        &["bad.zip", "backslashes"],
    );
}

#[test]
fn the_default_image_has_only_the_standard_library_and_the_sdk() {
    assert_accepted(&with_evaluator(
        "import os.path, tomllib\nfrom noj_evaluator_sdk.llm import complete",
    ));
    let folder = with_evaluator("import json\nimport numpy as np\nfrom numpy.linalg import norm");
    assert_refused(&folder, &["evaluate.py:2", "`numpy`"]);
    assert_refused(&with_evaluator("import distutils"), &["`distutils`"]);
}

#[test]
fn another_image_may_have_any_library_but_no_file_that_packing_leaves_out() {
    let folder = with_keys(json!({"runtime_config": {"evaluator": {"image": "school/vision"}}}));
    assert_accepted(folder.write("evaluate.py", "import torch"));
    folder
        .write("evaluate.py", "import submission_io")
        .write("submission_io.py", "");
    assert_refused(&folder, &["evaluate.py:1", "submission_io.py", "packing"]);
}

#[test]
fn an_import_that_may_fail_is_no_fault() {
    assert_accepted(&with_evaluator(
        "try:\n    import orjson\nexcept ImportError:\n    orjson = None",
    ));
}

#[test]
fn imports_are_followed_through_the_packages_own_modules() {
    let folder = with_evaluator("from grading import report");
    folder
        .write("grading/__init__.py", "")
        .write("grading/report.py", "from .metrics.text import bleu")
        .write("grading/metrics/text.py", "import grading.report")
        .write("make_data.py", "import pandas");
    assert_accepted(&folder);
    folder.write("grading/metrics/text.py", "import re\nimport nltk");
    assert_refused(&folder, &["grading/metrics/text.py:2", "`nltk`"]);
}

#[test]
fn a_module_may_lie_in_a_folder_that_the_script_adds_to_its_path() {
    let folder =
        with_evaluator("import sys\nsys.path[:0] = ['vendor', 'submissions']\nimport good");
    assert_accepted(folder.write("vendor/good.py", ""));
    folder
        .remove("vendor/good.py")
        .write("submissions/good.py", "");
    assert_refused(&folder, &["submissions/good.py", "packing"]);
}
