//! What the harness saw the evaluator's code do in a trial. `operands.py` and `trial.py` write it.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Watched {
    pub conditions: Vec<Condition>,
    /// The regular expressions that it used.
    pub patterns: Vec<String>,
    /// The sources of chance that it drew on.
    pub streams: Vec<String>,
    /// Each marker in a reply that was compared with something, and that thing as JSON.
    pub overheard: Vec<(u64, String)>,
    pub has_run_canary: bool,
}

/// A comparison, or another operand of `and`, `or` and `not` in a test.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Condition {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub outcomes: Vec<bool>,
    pub uses: usize,
    /// A moment of the run, and a hash of an operand at that moment.
    pub digests: Vec<(u64, u32)>,
    /// The operands that were the same at every use.
    pub constants: Vec<Value>,
}
