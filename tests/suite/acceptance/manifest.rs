//! What the platform asks of `problem.json`.

use super::*;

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
                "evaluator": {"time_limit_ms": 900_000, "memory_limit_mb": 8192},
                "solution": {"call_timeout_ms": 90_000, "isolation_mode": "fork_per_call"},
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
    let with_nan = sound.replace('}', r#", "samples": [NaN]}"#);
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
        (json!({"tags": ["nlp", " "]}), "value of `tags`"),
        (json!({"difficulty": "Easy"}), "value of `difficulty`"),
        (
            json!({"runtime_config": {"evaluator": {"time_limit_ms": "5000"}}}),
            "time_limit_ms",
        ),
        (
            json!({"llm": {}, "runtime_config": {"evaluator": {"network": {"enabled": false}}}}),
            "network",
        ),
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
fn a_description_may_stand_for_the_statement() {
    assert_accepted(with_keys(json!({"description": "Shout."})).remove("statement.md"));
    let blank = with_keys(json!({"description": " "}));
    assert_refused(blank.remove("statement.md"), &["neither a statement.md"]);
}

#[test]
fn each_test_file_that_an_oi_manifest_names_is_there() {
    let case = json!({"id": "1", "input": "testdata/1.in", "output": "testdata/1.out"});
    let config = json!({"subtasks": [{"score": 100, "cases": [case]}]});
    let folder = with_keys(json!({"kind": "oi", "runtime_config": config}));
    assert_refused(folder.write("testdata/1.in", "1 2"), &["testdata/1.out"]);
    assert_accepted(folder.write("testdata/1.out", "3"));
}
