//! Samples that disagree with the data, cases that repeat, and mistakes that the tests miss.

use serde_json::{Value, json};

use crate::support::*;

pub const SMALLER: &str =
    "def solve(items):\n    return sum(item < items[0] for item in items[1:])\n";
pub const NO_TIES: &str =
    "[[[500, 20, 910, 3], 2], [[71, 640, 8], 1], [[305, 44, 129], 2], [[12, 999, 377], 0]]";

fn rows(prefix: &str, cases: &Value) -> Vec<Value> {
    let row = |(at, case): (usize, &Value)| json!({"id": format!("{prefix}{}", at + 1), "input": case[0], "expected": case[1]});
    cases
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
        .map(row)
        .collect()
}

/// `hidden` is JSON: a list of each input with its answer.
pub fn write_problem(folder: &Folder, solution: &str, hidden: &str) {
    folder
        .write("evaluate.py", evaluator("", ""))
        .write("solution.py", solution)
        .write("visible.jsonl", "")
        .rows("hidden.jsonl", rows("h", &hidden.parse().unwrap()));
}

/// The cases whose samples are said to differ.
fn differing(visible: &Value, file: &str, text: &str) -> String {
    let folder = Folder::package();
    folder
        .rows("visible.jsonl", rows("v", visible))
        .write(file, text);
    let report = folder.check(&[]);
    let found = report.of("package/sample-differs").into_iter();
    found.map(|it| it["case_id"].as_str().unwrap()).collect()
}

#[test]
fn a_wrong_sample_is_found_however_it_is_written() {
    let visible = json!([[[3, 4], 7], [[10, 5], 15]]);
    for statement in [
        "`add(3, 4)` returns `7`, and `add(10, 5)` returns `X`.",
        "For [10, 5] the answer is X.",
        "例如输入 10 5，输出 X。",
        "`a = 10`, `b = 5` → `X`",
        "```python\n>>> add(10, 5)\nX\n```",
        "```python\nassert add(a=10, b=5) == X\n```",
        "### 样例输入 1\r\n\r\n```\r\n10 5\r\n```\r\n\r\n### 样例输出 1\r\n\r\n```text\r\nX\r\n```\r\n",
        "**Input**\n\n    10\n    5\n\n**Output**\n\n    X\n",
        "```\nInput: a = 10, b = 5\nOutput: X\nExplanation: 10 + 5\n```",
        "| a | b | sum |\n|---|---|--:|\n| 3 | 4 | 7 |\n| 10 | 5 | X |",
        "输入 | 输出\n--- | ---\n`[10, 5]` | `X`",
    ] {
        let with = |answer| differing(&visible, "statement.md", &statement.replace('X', answer));
        assert_eq!([with("16"), with("15")], ["v2", ""], "{statement}");
    }
    for manifest in [
        json!({"samples": [{"output": "X\n", "input": "10 5\n", "explanation": "15"}]}),
        json!({"description": "Input:\n10 5\nOutput:\nX"}),
    ] {
        let with = |answer| {
            differing(
                &visible,
                "problem.json",
                &manifest.to_string().replace('X', answer),
            )
        };
        assert_eq!([with("16"), with("15")], ["v2", ""], "{manifest}");
    }
}

#[test]
fn text_lists_and_truth_values_are_compared_too() {
    for (visible, statement) in [
        (json!([["(]", "NO"], ["()", "YES"]]), "`(]` → `YES`"),
        (
            json!([["a b", ["b", "a"]]]),
            "`f('a b')` gives `['a', 'b']`",
        ),
        (
            json!([["a cat", "pets"], ["an oak", "trees"]]),
            "a cat -> trees",
        ),
        (json!([["noon", true]]), "f(\"noon\") == False"),
        (
            json!([["今天很好", "正面"], ["太差", "负面"]]),
            "输入：今天很好\n输出：负面",
        ),
    ] {
        assert_eq!(
            differing(&visible, "statement.md", statement),
            "v1",
            "{statement}"
        );
    }
}

#[test]
fn another_way_to_say_the_answer_is_no_difference_and_a_bound_is_no_sample() {
    for (visible, statement) in [
        (json!([[[1, 3], 0.333333]]), "`[1, 3]` gives `0.33`"),
        (json!([[[4, 2], 2.0]]), "`[4, 2]` gives `2`"),
        (
            json!([["a b", ["b", "a"]]]),
            "In any order: `a b` gives `['a', 'b']`",
        ),
        (
            json!([["ab", {"a": 1, "b": 2}]]),
            "`ab` gives `{'b': 2, 'a': 1}`",
        ),
        (json!([[[19, 5], 14]]), "left(19, 5) -> 19 - 5 = 14"),
        (json!([["hi", "hello you"]]), "`hi` -> hello you"),
        (json!([["很好", 1]]), "输入：很好\n输出：正面"),
        (
            json!([["capital", ["Paris", "巴黎"]]]),
            "`capital` → `巴黎`",
        ),
        (json!([[9, [1, 2, 3, 4]]]), "`9` gives `[1, 2, ...]`"),
        (
            json!([[2, 1], [1, 1]]),
            "If n is under `2`, return `0`. It is from `1` to `90`.",
        ),
        (
            json!([[10, 4]]),
            "| group | n | points |\n|-|-|-|\n| 1 | 10 | 30 |",
        ),
        (
            json!([[3, 5], [5, 8]]),
            "Input: `3`\nOutput: `5`\nThe answer is `5`, and not `6`.",
        ),
    ] {
        assert_eq!(
            differing(&visible, "statement.md", statement),
            "",
            "{statement}"
        );
    }
}

fn duplicates(hidden: Value) -> Vec<String> {
    let report = Folder::package()
        .rows("hidden.jsonl", rows("h", &hidden))
        .check(&[]);
    let found = report.of("package/duplicate-case").into_iter();
    let described = found.map(|it| format!("{} {}", it["case_id"], it["severity"]));
    described.map(|text| text.replace('"', "")).collect()
}

#[test]
fn a_repeated_input_is_a_warning_and_with_another_answer_an_error() {
    let large = json!([712, 95, 3318, 40]);
    assert_eq!(
        duplicates(json!([[[1], 1], [large, 4], [large, 4.0]])),
        ["h3 warning"]
    );
    assert_eq!(
        duplicates(json!([[[1], 1], [large, 4], [large, 5]])),
        ["h3 error"]
    );
    assert_eq!(
        duplicates(json!(vec![json!([SECRET_INPUT, 1]); 3])).len(),
        2
    );
}

#[test]
fn inputs_that_differ_a_little_or_that_must_repeat_are_no_duplicates() {
    let days = ["Monday", "Wednesday", "Saturday"].repeat(4).into_iter();
    for hidden in [
        json!([[[[712, 95], [3318]], 1], [[[712], [95, 3318]], 1]]),
        json!([[SECRET_INPUT, 1], [SECRET_INPUT.replace(' ', "  "), 1]]),
        Value::from_iter(
            [3, 5, 4, 5].map(|n| json!([format!("请把 {n} 个圆盘从左边移到右边"), n])),
        ),
        json!([[1, 1], [4, 2], [6, 3], [4, 2], [2, 1]]),
        Value::from_iter(days.map(|day| json!([day, day.len()]))),
        Value::from_iter((0..4).map(|secret| json!(["guess my number with the tool", secret]))),
    ] {
        assert_eq!(duplicates(hidden.clone()), [""; 0], "{hidden}");
    }
}

fn problem(solution: &str, hidden: &str) -> Folder {
    let folder = Folder::package();
    write_problem(&folder, solution, hidden);
    folder
}

#[test]
fn the_row_that_is_offered_catches_the_mistake_and_is_quoted_only_with_reveal() {
    needs_sandbox!();
    let folder = problem(SMALLER, NO_TIES);
    let before = folder.read("hidden.jsonl");
    let report = folder.check(&["--mutate", "--reveal"]);
    let [weak] = report.of("run/weak-tests")[..] else {
        panic!("{}", report.0)
    };
    assert_eq!(
        [&weak["file"], &weak["severity"]],
        ["solution.py", "warning"]
    );
    assert!(
        weak["line"] == 2
            && weak["quotes"][0]
                .as_str()
                .unwrap()
                .contains("item <= items[0]")
    );
    assert_eq!(
        folder.check(&["--mutate", "--reveal"]).of("run/weak-tests"),
        [weak]
    );
    for format in ["text", "json", "markdown"] {
        let report = folder
            .run(&["check", "--mutate", "--format", format])
            .stdout;
        assert!(
            !report.contains("items") && !report.contains("\"h5"),
            "{report}"
        );
    }

    assert_eq!(folder.read("hidden.jsonl"), before);
    folder.write("hidden.jsonl", before + weak["quotes"][1].as_str().unwrap());
    let mended = folder.check(&["--mutate"]);
    assert_eq!((mended.check("tests").0, mended.cases().1), ("passed", 5));
    assert!(
        folder
            .check(&["--run"])
            .check("tests")
            .1
            .ends_with("5 hidden cases")
    );
}

#[test]
fn a_mistake_counts_only_if_a_legal_input_shows_it_to_the_evaluator() {
    needs_sandbox!();
    let first_best = "def solve(items):\n    best = 0\n    for at, item in enumerate(items):\n        \
                      if item > items[best]:\n            best = at\n    return best\n";
    let hidden = "[[[500, 20, 910, 3], 2], [[71, 640, 8], 1], [[305, 44, 129], 0]]";
    let weak = |folder: &Folder| folder.check(&["--mutate"]).of("run/weak-tests").len();
    assert_eq!(weak(&problem(first_best, hidden)), 1);
    assert_eq!(
        weak(problem(first_best, hidden).write("statement.md", "各数互不相同。")),
        0
    );
    let any_best = evaluator("ok = row['input'][reply] == max(row['input'])", "");
    assert_eq!(
        weak(problem(first_best, hidden).write("evaluate.py", any_best)),
        0
    );
}

#[test]
fn a_mutant_that_hangs_or_kills_its_process_does_not_stop_the_rest() {
    needs_sandbox!();
    let risky = "    while len(items) > 50 and items:\n        pass\n    if len(items) > 50:\n        \
                 __import__('os')._exit(1)\n    return";
    let report = problem(&SMALLER.replace("    return", risky), NO_TIES).check(&["--mutate"]);
    assert_eq!(report.of("run/weak-tests").len(), 1, "{}", report.0);
}

#[test]
fn the_evidence_says_where_mutants_do_not_apply_and_what_the_best_solution_fails() {
    needs_sandbox!();
    let counting = "seen = []\ndef solve(items):\n    seen.append(items)\n    return len(seen)\n";
    for (solution, words) in [
        (counting, "keeps state"),
        (counting, "solution fails h1, h2, h4"),
        ("def solve(items): pass", "no solution scores"),
    ] {
        let report = problem(
            solution,
            &NO_TIES
                .replace("129], 2", "129], 3")
                .replace("8], 1", "8], 9"),
        )
        .check(&["--mutate"]);
        assert!(
            report.check("tests").1.contains(words),
            "{}",
            report.check("tests").1
        );
    }
}
