//! Small packages for the tests of the detectors.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Detector, Evidence};
use crate::audit::{Fact, audit};
use crate::outcome::Outcome;
use crate::package::{Hints, Package, Tree};
use crate::source::Source;

/// The cases `v1`, `v2`, … and `h1`, `h2`, …, and the detector under test.
pub struct Cases {
    package: Package,
    detector: Detector,
    marks: &'static str,
}

impl Cases {
    /// Each side is a list of pairs of an input and its answer.
    pub fn new(detector: Detector, visible: Value, hidden: Value) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, pairs) in [("visible.jsonl", visible), ("hidden.jsonl", hidden)] {
            let row = |(pair, number): (&Value, u32)| {
                let id = format!("{}{number}", &name[..1]);
                json!({"id": id, "input": pair[0], "expected": pair[1]})
            };
            let rows = pairs
                .as_array()
                .unwrap()
                .iter()
                .zip(1..)
                .map(row)
                .join("\n");
            fs::write(folder.path().join(name), rows).unwrap();
        }
        let tree = Tree::open(folder.path()).unwrap();
        Self {
            package: Package::read(tree.into(), &Hints::default()).unwrap(),
            detector,
            marks: "",
        }
    }

    /// Hidden cases with these answers, whose inputs are never printed.
    pub fn answering(detector: Detector, answers: Value) -> Self {
        let answers = answers.as_array().unwrap().iter().zip(1..);
        let pairs = answers.map(|(answer, number)| json!([format!("q{number}"), answer]));
        Self::new(detector, json!([]), pairs.collect())
    }

    /// The result lists the hidden cases, and those marked `+` passed.
    pub fn marked(self, marks: &'static str) -> Self {
        Self { marks, ..self }
    }

    /// Each leak in a log, with the id of its case.
    pub fn leaks(&self, log: &str) -> Vec<(String, Evidence)> {
        let entry = |(mark, number): (char, u32)| {
            let status = if mark == '+' {
                "Accepted"
            } else {
                "WrongAnswer"
            };
            json!({"case_id": format!("h{number}"), "status": status, "hidden": true})
        };
        let cases: Vec<_> = self.marks.chars().zip(1..).map(entry).collect();
        let result = json!({"score": 0, "details": {"cases": cases}});
        let output = Source::unnamed(format!("{log}\n---RESULT---\n{result}\n"));
        let findings = audit(Some(&self.package), &Outcome::read(&output).unwrap()).findings;
        let leaks = findings.into_iter().filter_map(|leak| match leak.fact {
            Fact::HiddenValue(evidence) => Some((leak.case_id?, evidence)),
            _ => None,
        });
        leaks.collect()
    }

    /// Asserts that the detector under test finds just these cases.
    #[track_caller]
    pub fn assert_finds(&self, log: &str, ids: &str) {
        let leaks = self.leaks(log);
        let own = leaks
            .iter()
            .filter(|(_, how)| how.detector == self.detector);
        let own: BTreeSet<_> = own.map(|(id, _)| id).collect();
        assert_eq!(own.iter().join(" "), ids, "{log}\n{leaks:?}");
        assert!(
            leaks.iter().all(|(id, _)| own.contains(id)),
            "{log}\n{leaks:?}"
        );
    }

    /// Asserts that no detector finds anything.
    #[track_caller]
    pub fn assert_quiet(&self, log: &str) {
        self.assert_finds(log, "");
    }
}
