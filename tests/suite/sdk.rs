//! The Python SDKs, and each kind of submission.

use crate::runs::{SOLVER, assert_evaluates};
use crate::support::*;

const RAISES: &str = "def raises(kind, function, *args, **keywords):
    try: function(*args, **keywords)
    except kind as error: return error
    raise AssertionError(f'no {kind}')
";

fn evaluates(manifest: &str, files: &[(&str, &str)], code: &str) {
    let folder = Folder::package();
    files.iter().fold(
        folder.write("problem.json", manifest),
        |folder, (name, content)| folder.write(name, content),
    );
    assert_evaluates(&folder, &format!("{RAISES}{code}"), &[]);
}

#[test]
fn calls_carry_values_errors_logs_and_capabilities() {
    needs_sandbox!();
    let solution = "import time
from noj_solution_sdk import *
def echo(value): print('said', value); return value, None
def fail(): raise KeyError('two\\nlines')
def nap(): time.sleep(0.5)
def ask(name):
    try: return call_capability(name, 20)
    except CapabilityNotFoundError: return 'unknown'
register('alias', lambda: 7)";
    let code = "runner = SolutionRunner()
assert runner.call('echo', {'a': [b'\\x00', 2 ** 70, '汉']}) == [{'a': [b'\\x00', 2 ** 70, '汉']}, None]
assert runner.last_call_logs.startswith('said') and not runner.last_call_logs_truncated
runner.call('echo', 'x' * 9000)
assert len(runner.last_call_logs) == 8192 and runner.last_call_logs_truncated
assert 'File \"main.py\"' in raises(SystemError, runner.call, 'fail').trace
assert raises(NotFoundError, runner.call, 'absent').reason == 'not_registered'
raises(RejectedError, runner.call, 'echo', (1,)); raises(RejectedError, runner.call, 'echo', 'x' * 2 ** 20)
raises(ValueError, runner.call, 'echo', 1, timeout_ms=0)
raises(SolutionTimeoutError, runner.call, 'nap', timeout_ms=20)
register_capability('double', lambda n: 2 * n)
assert [runner.call('ask', 'double'), runner.call('ask', 'other'), runner.call('alias')] == [40, 'unknown', 7]
runner.close(); raises(ConnectionError, runner.call, 'alias'); raises(RuntimeError, result.system_error, 'no')";
    evaluates("{}", &[("solution.py", solution)], code);
}

#[test]
fn the_mock_gateway_echoes_and_keeps_a_budget() {
    needs_sandbox!();
    let code = "ask = [{'role': 'user', 'content': 'x' * 9}]
assert raises(llm.LLMError, llm.complete, 'other', ask).status_code == 403
reply = llm.complete(messages=ask)
assert (reply['choices'][0]['message']['content'], reply['usage']['total_tokens'], reply['model']) == ('x' * 9, 6, 'small')
assert raises(llm.LLMError, llm.complete, messages=ask).error_code == 'out_of_usage'";
    evaluates(
        r#"{"llm": {"max_calls": 1, "models": ["small"]}}"#,
        &[("template.py", SOLVER)],
        code,
    );
}

#[test]
fn predictions_are_loaded_and_measured() {
    needs_sandbox!();
    let code = "sent = load_predictions()
assert (sent.columns, sent.ids, sent.rows[1]['value']) == (['id', 'value'], ['a', 'b'], '2.0')
assert 'missing' in str(raises(ValueError, assert_id_alignment, sent, ['a', 'c']))
assert values_equal('2.0', 2) and not values_equal(True, 1) and not values_equal('nan', 'nan')
assert (accuracy([1, 2], [1, 3]), mae([1, 5], [2, 2]), rmse([3], [1]), accuracy([], [])) == (0.5, 2, 2, 0)
assert (f1_score([1, 1, 0], [1, 0, 1]), roc_auc([0, 1, 1], [0.5, 0.5, 0.9])) == (0.5, 0.75)
raises(ValueError, accuracy, [1], [1, 2])";
    evaluates(
        r#"{"submission_mode": "prediction"}"#,
        &[("submissions/mine.tsv", "id\tvalue\na\t1\nb\t2.0\n")],
        code,
    );
}

#[test]
fn arrays_are_loaded_with_numpy_and_refused_by_name_without_it() {
    needs_sandbox!();
    let code = "import importlib.util
if importlib.util.find_spec('numpy'):
    import numpy
    numpy.save('a.npy', [4, 5]); numpy.savez('b.npz', id=['x'], value=[0.5])
    assert load_predictions('a.npy').rows == [{'value': 4}, {'value': 5}]
    assert load_predictions('b.npz').rows == [{'id': 'x', 'value': 0.5}]
sys.modules['numpy'] = None
assert 'numpy' in str(raises(ValueError, load_predictions, 'a.npy'))";
    evaluates("{}", &[("template.py", SOLVER)], code);
}

#[test]
fn artifacts_and_ui_parameters_are_run() {
    needs_sandbox!();
    let code = "assert SolutionRunner().call('get') == 5";
    let artifact = [
        (
            "submissions/a/submission.py",
            "from helper import N\ndef get(): return N",
        ),
        ("submissions/a/helper.py", "N = 5"),
    ];
    evaluates(r#"{"submission_mode": "artifact"}"#, &artifact, code);
    let form = [
        ("template.py", "def get(): return limit + PARAMS['more']"),
        ("submissions/a.json", r#"{"limit": 2, "more": 3}"#),
    ];
    evaluates(r#"{"submission_mode": "ui"}"#, &form, code);
}
