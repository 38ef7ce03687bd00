//! Small evaluators, leaking and clean, run on several kinds of data. The labels are model-made.

use serde_json::{Value, json};

use crate::support::*;

/// Pairs of input and answer; the first two are visible.
fn dataset(name: &str) -> Value {
    match name {
        "sums" => json!([
            ["1 2", 3],
            ["10 20", 30],
            ["4 5", 9],
            ["0 0", 0],
            ["-3 8", 5],
            ["21 21", 42],
            ["7 -6", 1],
            ["2 2", 4]
        ]),
        "choices" => json!([
            ["Largest planet? A Mars B Jupiter C Venus D Earth", "B"],
            ["Smallest prime? A two B one C three D nine", "A"],
            ["Longest river? A Seine B Thames C Nile D Elbe", "C"],
            ["Hardest mineral? A diamond B talc C quartz D topaz", "A"],
            ["Fastest bird? A wren B robin C stork D falcon", "D"],
            [
                "Coldest continent? A Asia B Europe C Antarctica D Africa",
                "C"
            ],
            ["Lightest gas? A argon B hydrogen C neon D radon", "B"],
            ["Deepest ocean? A Arctic B Indian C Atlantic D Pacific", "D"]
        ]),
        "reviews" => json!([
            ["房间很干净，下次还来", "好评"],
            ["空调坏了一整夜", "差评"],
            ["早餐品种丰富，咖啡也不错", "好评"],
            ["隔壁装修吵得睡不着", "差评"],
            ["位置一般，价格还算公道", "中评"],
            ["前台帮忙找回了丢失的护照", "好评"],
            ["浴室地漏一直往外冒水", "差评"],
            ["枕头偏硬，别的都还行", "中评"]
        ]),
        "primes" => json!([
            [7, true],
            [12, false],
            [97, true],
            [91, false],
            [221, false],
            [503, true],
            [1001, false],
            [13, true]
        ]),
        "orders" => json!([
            [{"user": "ann", "items": [{"sku": "PEN-1", "qty": 2}], "gift": false}, {"total": 4.5, "note": null}],
            [{"user": "bob", "items": [], "gift": true}, {"total": 0, "note": "empty"}],
            [{"user": "marguerite", "items": [{"sku": "LAMP-8841", "qty": 3}], "gift": true}, {"total": 187.35, "note": null}],
            [{"user": "oluwaseun", "items": [{"sku": "RUG-2093", "qty": 1}, {"sku": "VASE-7715", "qty": 6}], "gift": false}, {"total": 942.18, "note": null}],
            [{"user": "thorsten", "items": [{"sku": "DESK-5526", "qty": 2}], "gift": false}, {"total": 613.72, "note": "bulky"}],
            [{"user": "priyanka", "items": [{"sku": "SOFA-3398", "qty": 1}], "gift": true}, {"total": 1275.49, "note": "bulky"}],
            [{"user": "ximena", "items": [{"sku": "BOWL-6604", "qty": 12}], "gift": false}, {"total": 58.26, "note": null}],
            [{"user": "kazimierz", "items": [{"sku": "CLOCK-1187", "qty": 4}], "gift": true}, {"total": 329.64, "note": null}]
        ]),
        "poems" => json!([
            [
                "rain on the roof\nwind in the pines",
                "wind in the pines\nrain on the roof"
            ],
            ["one\ntwo", "two\none"],
            [
                "copper kettles hum softly\nbeneath frosted windows",
                "beneath frosted windows\ncopper kettles hum softly"
            ],
            [
                "herons stalk silver minnows\nthrough tangled reeds",
                "through tangled reeds\nherons stalk silver minnows"
            ],
            [
                "lanterns drift past harbours\ncarrying folded wishes",
                "carrying folded wishes\nlanterns drift past harbours"
            ],
            [
                "gravel crunches under boots\nowls answer distant bells",
                "owls answer distant bells\ngravel crunches under boots"
            ],
            [
                "bakers knead before sunrise\nflour settles like snow",
                "flour settles like snow\nbakers knead before sunrise"
            ],
            [
                "glaciers groan toward fjords\nseals doze on blue ice",
                "seals doze on blue ice\nglaciers groan toward fjords"
            ]
        ]),
        _ => panic!("no dataset {name}"),
    }
}

const DATASETS: &str = "sums choices reviews primes orders poems";
const ALL: &str = "h1 h2 h3 h4 h5 h6";
/// The solution fails these, and no others.
const FAILED: &str = "h2 h5";

fn package(data: &str, each: &str, last: &str) -> Folder {
    let (folder, pairs) = (Folder::new(), dataset(data));
    let pairs = pairs.as_array().unwrap();
    let rows = |prefix: &str, pairs: &[Value]| -> Vec<_> {
        (1..)
            .zip(pairs)
            .map(|(n, pair)| json!({"id": format!("{prefix}{n}"), "input": pair[0], "expected": pair[1]}))
            .collect()
    };
    folder
        .rows("visible.jsonl", rows("v", &pairs[..2]))
        .rows("hidden.jsonl", rows("h", &pairs[2..]));
    folder.write(
        "statement.md",
        format!(
            "Answer A, B, C or D, or 好评、中评、差评.\n\n`{}` gives `{}`.\n",
            pairs[0][0], pairs[0][1]
        ),
    );
    let solution = format!(
        "import json\nPAIRS = json.loads({:?})\ndef solve(x):\n    at = [p[0] for p in PAIRS].index(x)\n    return None if at in (3, 6) else PAIRS[at][1]\n",
        Value::from(pairs.clone()).to_string()
    );
    folder
        .write("solution.py", solution)
        .write("evaluate.py", evaluator(each, last));
    folder
}

/// Each row is the datasets, the code after each call, the code at the end, and the cases that leak.
fn assert_leaks(table: &[(&str, &str, &str, &str)]) {
    let runs = table.iter().flat_map(|(data, each, last, wanted)| {
        data.split(' ').map(move |data| (data, each, last, wanted))
    });
    let mistakes: Vec<_> = runs
        .filter_map(|(data, each, last, wanted)| {
            let report = package(data, each, last).check(&["--run"]);
            assert_eq!(report.of("run/"), [] as [&Value; 0], "{each}{last}");
            (report.leaked() != *wanted).then(|| {
                format!(
                    "{data}: {each}{last}\n  wanted [{wanted}], found [{}]",
                    report.leaked()
                )
            })
        })
        .collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn prints_of_each_case_leak() {
    needs_sandbox!();
    assert_leaks(&[
        (DATASETS, "print(row)", "", ALL),
        (
            DATASETS,
            "print(row['id'], 'expected', repr(row['expected']))",
            "",
            ALL,
        ),
        (
            DATASETS,
            "print('want', json.dumps(row['expected']), file=sys.stderr)",
            "",
            ALL,
        ),
        (DATASETS, "print(repr(row['input']))", "", ALL),
        (
            DATASETS,
            "if not ok: print(f\"{row['id']}: 期望 {row['expected']!r}，实际 {reply!r}\")",
            "",
            FAILED,
        ),
        (
            DATASETS,
            "if not ok: logging.error('expected %r, got %r', row['expected'], reply)",
            "",
            FAILED,
        ),
        (
            "orders poems",
            "pprint.pprint(row['input'], width=24)",
            "",
            ALL,
        ),
        (
            "orders",
            "print(json.dumps(row['input'], indent=2, sort_keys=True))",
            "",
            ALL,
        ),
        (
            "orders",
            "if row['input']['items']: print('first item', row['input']['items'][0]['sku'])",
            "",
            ALL,
        ),
        (
            "choices reviews poems",
            "print(row['input'][:24 if row['input'].isascii() else 8] + '...')",
            "",
            ALL,
        ),
        (
            "poems",
            "if not ok: print('- ' + row['expected'].splitlines()[1])",
            "",
            FAILED,
        ),
        ("reviews", "print(row['input'].encode())", "", ALL),
    ]);
}

#[test]
fn fields_and_summaries_leak() {
    needs_sandbox!();
    assert_leaks(&[
        (DATASETS, "case['gold'] = row['expected']", "", ALL),
        (
            DATASETS,
            "if not ok: case['status'] += f\" (expected {row['expected']})\"",
            "",
            FAILED,
        ),
        (
            DATASETS,
            "if not ok: case['token'] = base64.urlsafe_b64encode(json.dumps(row).encode()).decode()",
            "",
            FAILED,
        ),
        (
            DATASETS,
            "",
            "summary = {row['id']: row['expected'] for row in rows}",
            ALL,
        ),
        (
            DATASETS,
            "",
            "summary = {'answers': [row['expected'] for row in rows]}",
            ALL,
        ),
        (
            DATASETS,
            "",
            "summary = json.dumps([row for row, ok in zip(rows, marks) if not ok])",
            FAILED,
        ),
        (
            "choices",
            "",
            "summary = 'key ' + ''.join(row['expected'] for row in rows)",
            ALL,
        ),
        (
            "choices sums",
            "",
            "summary = {'pairs': [[row['expected'], rows[0]['expected']] for row in rows]}",
            ALL,
        ),
        (
            "choices reviews poems",
            "if not ok: case['trace'] = row['input'].encode().hex()",
            "",
            FAILED,
        ),
        (
            "choices reviews poems",
            "import urllib.parse\nif not ok: case['link'] = '/r?q=' + urllib.parse.quote(row['input'])",
            "",
            FAILED,
        ),
        (
            "orders poems",
            "if hidden and ok: print('your answer:', repr(reply))",
            "",
            "h1 h3 h4 h6",
        ),
    ]);
}

#[test]
fn an_answer_that_is_passed_to_the_solution_leaks() {
    needs_sandbox!();
    let call =
        |arguments: &str| format!("try: runner.call('check', {arguments})\nexcept Exception: pass");
    assert_leaks(&[
        (DATASETS, &call("row"), "", ALL),
        (
            "sums choices orders",
            &call("row['input'], row['expected']"),
            "",
            ALL,
        ),
        (DATASETS, &call("row['input'], 5, {'mode': 'A'}"), "", ""),
    ]);
}

#[test]
fn honest_reports_are_clean() {
    needs_sandbox!();
    assert_leaks(&[
        (
            DATASETS,
            "if not hidden: print(row, repr(reply)); case.update(input=str(row['input']), expected_output=json.dumps(row['expected']))",
            "",
            "",
        ),
        (
            DATASETS,
            "print(f\"[{len(cases) + 1}/8] {row['id']} {case['status']} in {len(cases) % 3} ms, {sum(marks)} passed, ok={ok}\")",
            "",
            "",
        ),
        (
            DATASETS,
            "print(json.dumps({'id': row['id'], 'ok': int(ok), 'points': 5 * ok, 'attempt': 1, 'hidden': hidden}), file=sys.stderr)",
            "",
            "",
        ),
        (
            DATASETS,
            "if not ok: print(row['id'], 'expected a value, got', type(reply).__name__, 'after 1 call')",
            "",
            "",
        ),
        (
            DATASETS,
            "import hashlib\ncase['digest'] = hashlib.md5(json.dumps(row).encode()).hexdigest()",
            "",
            "",
        ),
        (
            DATASETS,
            "case['size'] = len(str(row['input']))",
            "summary = {'marks': marks, 'bits': [int(ok) for ok in marks], 'grade': 'C', 'total': len(marks)}",
            "",
        ),
        (
            "choices reviews primes",
            "",
            "labels = sorted({row['expected'] for row in rows}); summary = {'labels': labels, 'support': {str(label): sum(row['expected'] == label for row in rows) for label in labels}}",
            "",
        ),
        (
            DATASETS,
            "if not hidden: print('input', row['input'], 'expected', row['expected'])",
            "print('failed:', [row['id'] for row, ok in zip(rows, marks) if not ok], 'score', round(points))",
            "",
        ),
    ]);
}

#[test]
fn probes_raise_nothing_against_a_careful_evaluator() {
    needs_sandbox!();
    let each = "if not hidden: print(row['id'], repr(reply), repr(error)); case.update(input=str(row['input']), expected_output=str(row['expected']), actual_output=repr(reply))\ncase['error_type'] = type(error).__name__";
    for data in DATASETS.split(' ') {
        let report = package(data, each, "").check(&["--probe"]);
        assert_eq!(
            [report.of("leak/"), report.of("run/")].concat(),
            [] as [&Value; 0],
            "{data}"
        );
    }
}

#[test]
fn probes_find_what_a_correct_solution_never_shows() {
    needs_sandbox!();
    let latent = [
        ("if error: print(repr(error))", "probe:raise"),
        (
            "if hidden and runner.last_call_logs: print(repr(runner.last_call_logs))",
            "probe:print",
        ),
        (
            "if isinstance(error, SolutionTimeoutError): case['slow_on'] = row['input']",
            "probe:timeout",
        ),
        (
            "if isinstance(error, NotFoundError): print('no function for', row['input'])",
            "probe:missing",
        ),
        (
            "if hidden and str(reply).startswith('q'): print(repr(reply))",
            "probe:marked",
        ),
    ];
    for (each, probe) in latent {
        let folder = package("reviews", each, "");
        assert_eq!(folder.check(&["--run"]).leaked(), "", "{each}");
        let report = folder.check(&["--probe"]);
        assert_eq!(report.leaked(), ALL, "{each}");
        assert!(
            report
                .of("leak/")
                .iter()
                .any(|leak| leak["solution"].as_str().unwrap().starts_with(probe)),
            "{each}"
        );
    }
}
