//! What an evaluator may import.

use super::*;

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
