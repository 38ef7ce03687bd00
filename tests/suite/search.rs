//! The leak search on saved results and public text.

use serde_json::{Value, json};

use crate::support::*;

fn with_data(visible: &[(Value, Value)], hidden: &[(Value, Value)]) -> Folder {
    let folder = Folder::new();
    for (name, prefix, pairs) in [
        ("visible.jsonl", "v", visible),
        ("hidden.jsonl", "h", hidden),
    ] {
        folder.rows(
            name,
            (1..)
                .zip(pairs)
                .map(|(n, (input, answer))| json!({"id": format!("{prefix}{n}"), "input": input, "expected": answer})),
        );
    }
    folder
}

fn pair(input: impl Into<Value>, answer: impl Into<Value>) -> (Value, Value) {
    (input.into(), answer.into())
}

fn leaked_in_log(folder: &Folder, log: &str) -> String {
    folder
        .write("result.txt", output(log, &json!({"score": 0})))
        .check(&[])
        .leaked()
}

#[test]
fn a_finding_names_the_case_the_field_the_form_and_the_exact_span() {
    let folder = Folder::package();
    let forms = [
        (SECRET_ANSWER, "expected", "verbatim"),
        (
            r"\u96e8\u540e\u7684\u7af9\u6797\u91cc\u6709\u4e09\u53ea\u718a\u732b",
            "input",
            "escaped",
        ),
        (
            "Violet otters,  juggle seventeen LANTERNS",
            "input",
            "reformatted",
        ),
        ("VklPTEVULU9UVEVSUy03Mzkx", "expected", "base64"),
        ("56494f4c45542d4f54544552532d37333931", "expected", "hex"),
        (
            "violet%20otters%20juggle%20seventeen%20lanterns",
            "input",
            "percent",
        ),
        ("violet otters juggle seve", "input", "partial"),
    ];
    for (text, field, form) in forms {
        let report = folder
            .write(
                "result.txt",
                output(&format!("start\n见 {text} ;"), &clean_result()),
            )
            .check(&[]);
        let [leak] = report.of("leak/")[..] else {
            panic!("{text}: {:?}", report.of("leak/"))
        };
        let found = ["field", "form", "line", "column", "end_column"].map(|key| leak[key].clone());
        assert_eq!(
            found,
            [
                json!(field),
                json!(form),
                json!(2),
                json!(3),
                json!(3 + text.len())
            ],
            "{text}"
        );
    }
}

#[test]
fn stderr_later_text_other_frames_and_a_crash_are_searched() {
    let (folder, clean) = (Folder::package(), output("", &clean_result()));
    let outputs = [
        format!("{clean}\n--- STDERR ---\n{SECRET_INPUT}"),
        format!("{clean}{SECRET_INPUT}"),
        format!(
            "{}\n{clean}",
            json!({"type": "progress", "case": SECRET_INPUT})
        ),
        format!("Traceback (most recent call last):\nKeyError: '{SECRET_INPUT}'"),
        clean.replacen(
            r#""cases""#,
            &format!(r#""summary":"{SECRET_INPUT}","summary":"","cases""#),
            1,
        ),
    ];
    for output in outputs {
        assert_eq!(
            folder.write("result.txt", &output).check(&[]).leaked(),
            "h1",
            "{output}"
        );
    }
}

#[test]
fn a_template_that_samples_share_is_public_but_what_fills_it_is_not() {
    let prompt = |city: &str| {
        format!(
            "You are a travel agent. Answer briefly and name exactly one landmark. Which sight is best in {city}?"
        )
    };
    let folder = with_data(
        &[pair(prompt("Paris"), "Louvre")],
        &[
            pair(prompt("Kyoto"), "Kinkakuji"),
            pair(prompt("Cusco"), "Sacsayhuaman"),
        ],
    );
    assert_eq!(
        leaked_in_log(
            &folder,
            &format!("{}\n{}", prompt("Paris"), prompt("{city}"))
        ),
        ""
    );
    assert_eq!(leaked_in_log(&folder, &prompt("Cusco")), "h2");
}

#[test]
fn a_small_value_needs_something_that_ties_it_to_its_case() {
    let folder = with_data(
        &[pair("1 1", 2)],
        &[pair("3 4", 7), pair("25 17", 42), pair("4000 821", 4821)],
    );
    for quiet in [
        "7 of 42 passed",
        "h1 took 7 ms",
        "h2 failed, wrong answer 42 times",
        "h1: expected 7 values, got 2",
        "h1: expected 7 or 8",
        "pid 4821",
    ] {
        assert_eq!(leaked_in_log(&folder, quiet), "", "{quiet}");
    }
    for (log, leaked) in [
        ("h1: expected 7", "h1"),
        ("h2 (25, 17) -> 42", "h2"),
        ("add(25, 17) should be 42", "h2"),
        ("答案是 4821", "h3"),
        ("h1 7\nh2 42", "h1 h2"),
    ] {
        assert_eq!(leaked_in_log(&folder, log), leaked, "{log}");
    }
}

#[test]
fn a_case_may_be_named_by_its_number_however_that_is_counted() {
    let folder = with_data(
        &[pair("a", 2), pair("b", 9)],
        &[pair("c", 9), pair("d", 42), pair("e", -25)],
    );
    for log in [
        "hidden test #2 failed: expected 42",
        "第1个隐藏用例未通过，期望：42",
        "[WARN] case 4: want 42",
    ] {
        assert_eq!(leaked_in_log(&folder, log), "h2", "{log}");
    }
    for quiet in [
        "case 1: expected 9",
        "case 3: expected 42",
        "test 2 took 42 ms",
        "test 2: 42 left",
    ] {
        assert_eq!(leaked_in_log(&folder, quiet), "", "{quiet}");
    }
}

#[test]
fn a_running_count_is_no_answer_though_it_equals_each_one() {
    let folder = with_data(
        &[pair("a", 20), pair("b", 30)],
        &[pair("c", 3), pair("d", 4), pair("e", 5)],
    );
    assert_eq!(
        leaked_in_log(&folder, "h1 is number 3\nh2 is number 4\nh3 is number 5"),
        ""
    );
}

#[test]
fn colours_and_a_short_cut_do_not_hide_a_leak_beside_its_id() {
    let folder = with_data(
        &[],
        &[
            pair("Yuki Tanabe, 38, moved to Sapporo", 42),
            pair("Omar Farouk left Aswan", 7),
        ],
    );
    assert_eq!(
        leaked_in_log(&folder, "\x1b[31mh2\x1b[0m want \x1b[32m7\x1b[0m"),
        "h2"
    );
    assert_eq!(leaked_in_log(&folder, "[h1] Yuki Tanabe, 38, m…"), "h1");
}

#[test]
fn a_message_for_every_case_may_start_as_one_answer_does() {
    let folder = with_data(
        &[],
        &[
            pair("a", "Missing token near the second bracket"),
            pair("b", "fine"),
        ],
    );
    assert_eq!(
        leaked_in_log(&folder, "h1: missing token\nh2: missing token"),
        ""
    );
    assert_eq!(leaked_in_log(&folder, "h1: Missing token…"), "h1");
}

#[test]
fn numbers_are_ids_only_where_ids_stand() {
    let folder = Folder::new();
    folder.rows(
        "hidden.jsonl",
        [(1, 3), (2, 8), (3, 6), (4, 2)].map(|(id, answer)| json!({"id": id, "expected": answer})),
    );
    assert_eq!(leaked_in_log(&folder, "matrix 1 3\nmatrix 2 8"), "");
    assert_eq!(leaked_in_log(&folder, "case 2: expected 8"), "2");
    assert_eq!(
        leaked_in_log(&folder, "{1: 3, 2: 8, 3: 6, 4: 2}"),
        "1 2 3 4"
    );
}

#[test]
fn statuses_that_happen_to_equal_the_answers_are_no_leak() {
    let answers = [
        true, false, false, true, true, false, true, false, false, true, true, false,
    ];
    let folder = with_data(&[], &answers.map(|answer| pair("", answer)));
    let cases = (1..).zip(answers).map(|(n, ok)| json!({"case_id": format!("h{n}"), "status": if ok { "Accepted" } else { "WrongAnswer" }, "hidden": true, "ok": ok}));
    let result = json!({"cases": cases.collect::<Vec<_>>(), "summary": {"marks": answers}});
    assert_eq!(
        folder
            .write("result.json", result.to_string())
            .check(&[])
            .leaked(),
        ""
    );
}

/// The hidden cases that a log gives away, when the solution passed those marked `+`.
fn leaked_given_marks(folder: &Folder, marks: &str, log: &str) -> String {
    let status = |mark| {
        if mark == '+' {
            "Accepted"
        } else {
            "WrongAnswer"
        }
    };
    let case =
        |(n, mark)| json!({"case_id": format!("h{n}"), "status": status(mark), "hidden": true});
    let cases: Vec<_> = (1..).zip(marks.chars()).map(case).collect();
    folder
        .write(
            "result.txt",
            output(log, &json!({"score": 0, "details": {"cases": cases}})),
        )
        .check(&[])
        .leaked()
}

#[test]
fn a_passed_cases_reply_and_a_failed_assertion_give_the_answer() {
    let folder = with_data(&[], &[pair("a", 7), pair("b", 4), pair("c", 1)]);
    assert_eq!(
        leaked_given_marks(&folder, "+--", "h1 output=7\nh2 output=9\nh3 output=9"),
        "h1"
    );
    assert_eq!(
        leaked_given_marks(&folder, "+-+", "AssertionError: 9 != 4 (h2)"),
        "h2"
    );
    assert_eq!(
        leaked_given_marks(&folder, "--+", "h1 got 0/1\nh2 got 0/1\nh3 got 1/1"),
        ""
    );
}

#[test]
fn classes_leak_as_a_list_or_a_table_but_not_as_a_legend() {
    let answers = ["yes", "no", "yes", "no", "yes", "no"];
    let (folder, all) = (
        with_data(&[], &answers.map(|answer| pair("", answer))),
        "h1 h2 h3 h4 h5 h6",
    );
    let table: Vec<_> = (1..)
        .zip(answers)
        .map(|(n, answer)| format!("| h{n} | {answer} |"))
        .collect();
    assert_eq!(
        leaked_given_marks(&folder, "--++++", &table.join("\n")),
        all
    );
    assert_eq!(
        leaked_given_marks(&folder, "--++++", &format!("vector {answers:?}")),
        all
    );
    assert_eq!(
        leaked_given_marks(&folder, "--++++", "label yes: f1 0.8\nlabel no: f1 0.7"),
        ""
    );
}

#[test]
fn a_column_of_a_table_needs_no_ids() {
    let folder = with_data(&[], &[pair(25, 1), pair(35, 2), pair(11, 2), pair(60, 3)]);
    assert_eq!(
        leaked_in_log(
            &folder,
            "[1] 25 -> 1\n[2] 35 -> 2\n[3] 11 -> 2\n[4] 60 -> 3"
        ),
        "h1 h2 h3 h4"
    );
}

#[test]
fn numbers_leak_padded_or_rounded_but_a_rate_is_no_answer() {
    let folder = with_data(
        &[],
        &[
            pair(json!([4.5, -7.1, 3.0, 8.6]), 0.243_728_471_054_797_6),
            pair(1, 6.0 / 7.0),
        ],
    );
    for log in [
        "x = [ 4.50 -7.10  3.00  8.60]",
        "h1 want=0.24",
        "p 0.243728",
    ] {
        assert_eq!(leaked_in_log(&folder, log), "h1", "{log}");
    }
    assert_eq!(
        leaked_in_log(&folder, &format!("accuracy {}, took 0.24 s", 6.0 / 7.0)),
        ""
    );
}

#[test]
fn one_announced_field_or_line_of_an_answer_is_a_leak() {
    let folder = with_data(
        &[],
        &[
            pair("a", json!({"shop": "Acme", "total": 15})),
            pair("b", "to be\nor not"),
            pair("c", [2, 5]),
        ],
    );
    assert_eq!(
        leaked_in_log(
            &folder,
            "h1: total should be 15\nh2: line 2, expected 'or not'"
        ),
        "h1 h2"
    );
    assert_eq!(
        leaked_in_log(
            &folder,
            "h1: wrong total, 15 left\nh3: bad length: expected 2, got 1"
        ),
        ""
    );
}

#[test]
fn a_traceback_is_read_past_its_frames() {
    let folder = with_data(&[], &[pair("a", 240), pair("b", 13)]);
    let frames =
        "  File \"evaluate.py\", line 13, in check\n    assert got == want\n           ^^^^^^^^^^^\n".repeat(4);
    let log = format!(
        "h1 Traceback:\n{frames}AssertionError: 64 != 240\nh2 Traceback:\n{frames}TimeoutError"
    );
    assert_eq!(leaked_given_marks(&folder, "--", &log), "h1");
}

#[test]
fn a_failed_cases_class_beside_the_reply_is_a_leak_but_all_classes_are_not() {
    let folder = with_data(
        &[],
        &["cat", "dog", "owl", "cat", "dog", "owl"].map(|answer| pair("", answer)),
    );
    assert_eq!(
        leaked_given_marks(&folder, "+-+-++", "h2: dog -> cat\nh4: cat -> owl"),
        "h2 h4"
    );
    assert_eq!(
        leaked_given_marks(
            &folder,
            "+-++-+",
            "h2: use dog, cat or owl\nh5: use dog, cat or owl"
        ),
        ""
    );
}

#[test]
fn generated_inputs_are_known_from_the_calls() {
    let folder = with_data(&[pair(json!([3, 1, 2]), 2)], &[]);
    let call = |input: Value| call(json!([input]));
    let log = format!(
        "{}\n[3, 1, 2]\n{}\n{}\nfailed on (812, 377, 904, 156)",
        call(json!([3, 1, 2])),
        call(json!([640, 219, 733])),
        call(json!([812, 377, 904, 156]))
    );
    assert_eq!(leaked_in_log(&folder, &log), "?");
    let result = json!({"score": 0, "details": {"cases": [entry("v1", false), entry("r1", true), entry("r2", true)]}});
    let report = folder.write("result.txt", output(&log, &result)).check(&[]);
    assert_eq!(report.leaked(), "r2");
    assert!(!report.rules().contains("package/no-hidden-data"));
}

#[test]
fn a_hidden_case_in_public_text_is_found() {
    let hidden = [
        pair("8 13", 21),
        pair(json!([[1, 0], [5, 9]]), 15),
        pair("..#.\n#..#\n.##.\n#.##", 4),
        pair("Hello  World", "hello-world"),
    ];
    let folder = with_data(
        &[pair("8 13 5", 26), pair("Hello World", "hello-world")],
        &hidden,
    );
    let leaked_in = |file: &str, text: &str| {
        let leaked = folder.write(file, text).check(&[]).leaked();
        folder.remove(file);
        leaked
    };
    assert_eq!(
        leaked_in(
            "statement.md",
            "输入\n\n```\n8 13\n```\n\n输出\n\n```\n21\n```"
        ),
        "h1"
    );
    assert_eq!(
        leaked_in(
            "statement.md",
            "    ..#.\r\n    #..#\r\n    .##.\r\n    #.##\r\n\r\nhas 4 islands"
        ),
        "h3"
    );
    assert_eq!(
        leaked_in(
            "template.py",
            "def f(x):\n    '''\n    >>> f([(1, 0), (5, 9)])\n    15\n    '''"
        ),
        "h2"
    );
    assert_eq!(
        leaked_in(
            "problem.json",
            r#"{"samples": [{"input": "8 13\n", "output": "21"}]}"#
        ),
        "h1"
    );
    assert_eq!(
        leaked_in(
            "statement.md",
            "`8 13 5` gives 26, over 21. `Hello, world!` gives `hello-world`."
        ),
        ""
    );
    assert_eq!(leaked_in("solution.py", "ANSWERS = {'8 13': 21}"), "");
}

#[test]
fn a_column_of_remarks_does_not_hide_a_copied_case() {
    let folder = Folder::package();
    folder
        .remove("hidden.jsonl")
        .write("statement.md", "`good night` gives `GOOD-NIGHT`.");
    folder.write(
        "hidden.csv",
        "id,input,expected,origin\nh1,hello there,HELLO-THERE,forum\nh2,good night,GOOD-NIGHT,\n",
    );
    assert_eq!(folder.check(&[]).leaked(), "h1 h2");
}

#[test]
fn a_large_hidden_set_is_sieved_without_losing_a_leak() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut text = || {
        (0..40)
            .map(|_| (0..6).map(|_| rng.lowercase()).collect::<String>())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let hidden: Vec<_> = (0..3000).map(|n| pair(text(), n % 3)).collect();
    let input = |index: usize| hidden[index].0.as_str().unwrap();
    let log = format!(
        "{} | {} | {}",
        input(9),
        &input(1999)[..45],
        &input(2998)[140..]
    );
    assert_eq!(
        leaked_in_log(&with_data(&[], &hidden), &log),
        "h10 h2000 h2999"
    );
}

fn call(args: Value) -> Value {
    json!({"type": "call", "id": "0", "fn": "solve", "args": args})
}

#[test]
fn a_samples_prompt_is_public_among_any_number_of_cases() {
    let question = |n: usize| format!("How heavy is parcel {} in locker {n}?", n * 7919);
    let prompt = |n| {
        format!(
            "You are a careful clerk. {} Reply with digits.",
            question(n)
        )
    };
    let hidden: Vec<_> = (1..=2500).map(|n| pair(question(n), n % 9)).collect();
    let folder = with_data(&[pair(question(9001), 4)], &hidden);
    let log = |n| format!("{}\nasked: {}", call(json!([prompt(n)])), prompt(n));
    assert_eq!(leaked_in_log(&folder, &log(9001)), "");
    assert_eq!(leaked_in_log(&folder, &log(2400)), "h2400");
}

#[test]
fn other_spaces_separators_and_unicode_forms_hide_nothing() {
    let hidden = [
        pair("Zoë visitó Kraków en tren nocturno", "x"),
        pair("订单ＡＢ７７３１（加急），送到海棠路", "y"),
        pair("distance", 48_291_736),
    ];
    let folder = with_data(&[], &hidden);
    for (log, leaked) in [
        (
            "Zoe\u{308}\u{a0}visito\u{301}\r\nKrako\u{301}w\ten;tren|nocturno",
            "h1",
        ),
        ("订单AB7731(加急), 送到海棠路", "h2"),
        ("off from 48,291,736 by a mile", "h3"),
    ] {
        assert_eq!(leaked_in_log(&folder, log), leaked, "{log}");
    }
}

#[test]
fn a_wide_row_is_found_with_or_without_the_names_of_its_columns() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut row = || -> Vec<_> { (0..784).map(|_| rng.u8(..).to_string()).collect() };
    let rows = [row(), row(), row()];
    let names: Vec<_> = (0..784).map(|column| format!("px{column}")).collect();
    let line = |(row, n): (&Vec<String>, u8)| format!("r{n},{n},{}\n", row.join(","));
    let lines: String = rows.iter().zip(1..).map(line).collect();
    let folder = Folder::new();
    folder.write(
        "hidden.csv",
        format!("id,label,{}\n{lines}", names.join(",")),
    );
    assert_eq!(leaked_in_log(&folder, &rows[1].join(" ")), "r2");
    let cell = |(name, value)| format!("'{name}': '{value}', ");
    let record: String = names.iter().zip(&rows[2]).map(cell).collect();
    assert_eq!(leaked_in_log(&folder, &record), "r3");
    assert_eq!(leaked_in_log(&folder, &names.join(" ")), "");
}

#[test]
fn a_few_rows_of_a_label_table_leak_but_its_statistics_do_not() {
    let folder = Folder::new();
    let row = |n: u32| format!("{},{}\n", 500 + n * 37 % 400, n.count_ones() % 2);
    let rows: String = (0..60).map(row).collect();
    folder.write("hidden_labels.csv", format!("id,label\n{rows}"));
    let tail = "     id  label\n57  609      0\n58  646      0\n59  683      1";
    assert_eq!(leaked_in_log(&folder, tail), "609 646 683");
    let counts = "label\n0    30\n1    30\nName: count, dtype: int64";
    assert_eq!(leaked_in_log(&folder, counts), "");
}

#[test]
fn a_samples_reply_is_a_leak_only_if_a_hidden_call_came_before_it() {
    let folder = Folder::package();
    let mut sample = entry("v1", false);
    sample["actual_output"] = SECRET_ANSWER.into();
    let result = json!({"score": 0, "details": {"cases": [sample]}});
    let check = |inputs: [&str; 2]| {
        let log = inputs.map(|input| call(json!([input])).to_string());
        folder.write("result.txt", output(&log.join("\n"), &result));
        folder.check(&[])
    };
    assert_eq!(check(["hello there", SECRET_INPUT]).leaked(), "");
    let report = check([SECRET_INPUT, "hello there"]);
    let help = report.of("leak/")[0]["help"].as_str().unwrap();
    assert!(help.starts_with("run the visible cases first"), "{help}");
}

#[test]
fn a_tools_reply_leaks_the_answer_unless_a_file_of_passages_has_it() {
    let folder = Folder::package();
    let hit = json!({"question": SECRET_INPUT, "answer": SECRET_ANSWER});
    let reply = json!({"type": "result", "id": "1", "value": [hit]});
    let log = format!("{}\n{reply}", call(json!([])));
    let report = folder
        .write("result.txt", output(&log, &clean_result()))
        .check(&[]);
    assert_eq!(
        report.of("leak/")[0]["message"],
        "the answer to hidden case h1 is handed to the solution"
    );
    let report = folder.write("faq.txt", hit.to_string()).check(&[]);
    assert_eq!(report.leaked(), "");
    assert!(report.rules().contains("platform/call-frames"));
}
