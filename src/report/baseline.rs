//! `--baseline`: which causes an earlier JSON report had, and so which are new and which are fixed.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::json::SCHEMA;
use crate::audit::{Cause, CheckName, Depth, Reach, Rule, Severity, State};
use crate::config::is_same_package;
use crate::error::{Failure, Result};
use crate::load::Snapshot;
use crate::messages::Lang;
use crate::source::file;

pub struct Baseline {
    packages: BTreeMap<String, EarlierPackage>,
    /// The check now is of one package, so its name needn't be the one in the report.
    is_for_one: bool,
}

/// One package, then and now.
pub struct ThenAndNow<'a> {
    snapshot: &'a Snapshot,
    /// What it was called, which went into the ids of its causes.
    name: &'a str,
    depth: Depth,
    checks: &'a [StoredCheck],
    causes: &'a [EarlierCause],
}

/// A cause that the baseline had, and that is gone.
#[derive(Serialize)]
pub struct Fixed {
    pub id: Option<String>,
    pub rule: &'static str,
    pub package: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub cases: Vec<String>,
}

#[derive(Default)]
struct EarlierPackage {
    depth: Depth,
    checks: Vec<StoredCheck>,
    causes: Vec<EarlierCause>,
}

#[derive(Deserialize)]
struct StoredReport {
    schema: u32,
    findings: Vec<StoredFinding>,
    causes: Option<Vec<EarlierCause>>,
    #[serde(default)]
    packages: Vec<StoredPackage>,
}

#[derive(Deserialize)]
struct StoredPackage {
    name: String,
    #[serde(default)]
    depth: Depth,
    #[serde(default)]
    checks: Vec<StoredCheck>,
}

#[derive(Deserialize)]
struct StoredCheck {
    name: CheckName,
    state: State,
}

#[derive(Deserialize)]
struct StoredFinding {
    rule: String,
    package: Option<String>,
    case_id: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    reaches: Option<Vec<Reach>>,
    solution: Option<String>,
    #[serde(default)]
    accepted: bool,
}

#[derive(Deserialize)]
struct EarlierCause {
    /// None if the report had only findings.
    id: Option<String>,
    rule: String,
    severity: Option<Severity>,
    #[serde(default)]
    other_rules: Vec<String>,
    package: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    cases: Vec<String>,
    reaches: Option<Vec<Reach>>,
    #[serde(default)]
    accepted: bool,
}

impl Baseline {
    pub fn read(path: &Path, is_for_one: bool) -> Result<Self> {
        let stored = serde_json::from_str::<StoredReport>(file::read_text(path)?.text()).ok();
        let Some(stored) = stored.filter(|stored| stored.schema == SCHEMA) else {
            return Err(Failure::NotAReport.in_file(path));
        };
        let mut packages = BTreeMap::<String, EarlierPackage>::new();
        for package in stored.packages {
            let earlier = packages.entry(package.name).or_default();
            (earlier.depth, earlier.checks) = (package.depth, package.checks);
        }
        for finding in &stored.findings {
            let package = packages
                .entry(finding.package.clone().unwrap_or_default())
                .or_default();
            package.depth = package.depth.max(finding.depth());
        }
        for cause in stored.causes.unwrap_or_else(|| by_rule(stored.findings)) {
            packages
                .entry(cause.package.clone().unwrap_or_default())
                .or_default()
                .causes
                .push(cause);
        }
        Ok(Self {
            packages,
            is_for_one,
        })
    }

    pub fn compare<'a>(&'a self, snapshot: &'a Snapshot) -> ThenAndNow<'a> {
        let own = snapshot.name.as_deref().unwrap_or_default();
        let is_only = self.is_for_one && self.packages.len() == 1;
        let alike = || {
            self.packages
                .iter()
                .filter(|(name, _)| is_only || is_same_package(name, own))
                .exactly_one()
                .ok()
        };
        match self.packages.get_key_value(own).or_else(alike) {
            Some((name, package)) => ThenAndNow {
                snapshot,
                name,
                depth: package.depth,
                checks: &package.checks,
                causes: &package.causes,
            },
            None => ThenAndNow {
                snapshot,
                name: own,
                depth: Depth::Package,
                checks: &[],
                causes: &[],
            },
        }
    }
}

impl ThenAndNow<'_> {
    /// A cause with more cases, a wider reach or a worse severity than before is new, and so is one that is no longer accepted.
    pub fn is_new(&self, cause: &Cause) -> bool {
        // Reports from before the checks rated some rules lower.
        let is_worse = |earlier: &EarlierCause| {
            !self.checks.is_empty() && earlier.severity > Some(cause.severity())
        };
        let covers = |earlier: &EarlierCause| {
            earlier.has_rule(cause.rule)
                && (cause.accepted || !earlier.accepted)
                && !is_worse(earlier)
                && cause.reach <= earlier.reach()
                && (cause.cases.len() <= earlier.cases.len() || earlier.rule != cause.rule.id())
                && self.has_same_root(earlier, cause)
        };
        !self.causes.iter().any(covers)
    }

    pub fn was_unchecked(&self, name: CheckName) -> bool {
        (self.checks.iter()).any(|check| check.name == name && check.state == State::Unchecked)
    }

    /// None if this check looked less far than the baseline did, and so can't tell.
    pub fn fixed(&self) -> Option<Vec<Fixed>> {
        if self.snapshot.depth() < self.depth {
            return None;
        }
        let gone = self.causes.iter().filter_map(|earlier| {
            let rule = Rule::from_id(&earlier.rule)?;
            let remains = |cause: &Cause| {
                (cause.rule == rule || cause.other_rules.contains(&rule))
                    && self.has_same_root(earlier, cause)
            };
            let mut checks = self.snapshot.checks.iter();
            let is_out_of_sight = checks.any(|it| it.is_stopped && Some(it.name) == rule.check());
            let is_fixed = earlier.severity.unwrap_or(rule.severity()) != Severity::Note
                && !is_out_of_sight
                && !self.snapshot.causes.iter().any(remains);
            is_fixed.then(|| Fixed {
                id: earlier.id.clone(),
                rule: rule.id(),
                package: self.snapshot.name.clone(),
                file: earlier.file.clone(),
                line: earlier.line,
                cases: earlier.cases.clone(),
            })
        });
        Some(gone.collect())
    }

    /// Mending a line's worst fault changes its cause's id, but leaves its other faults as old as they were.
    fn has_same_root(&self, earlier: &EarlierCause, cause: &Cause) -> bool {
        let id_under = |rule| cause.signature.id(self.name, rule).to_string();
        earlier.id.is_none() || earlier.id == Rule::from_id(&earlier.rule).map(id_under)
    }
}

impl Fixed {
    /// Where it was. Its message is left behind, since the baseline may have been made with `--reveal`.
    pub fn describe(&self, lang: Lang) -> String {
        let file = self
            .file
            .as_ref()
            .or(self.package.as_ref())
            .cloned()
            .unwrap_or_default();
        let place = match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file,
        };
        lang.was_at(&place, &self.cases)
    }
}

impl StoredFinding {
    fn depth(&self) -> Depth {
        let is_of_probe = self
            .solution
            .as_ref()
            .is_some_and(|name| name.starts_with("probe:"));
        if is_of_probe {
            Depth::Probes
        } else {
            Depth::Package
        }
    }
}

impl EarlierCause {
    fn has_rule(&self, rule: Rule) -> bool {
        self.rule == rule.id() || self.other_rules.iter().any(|other| other == rule.id())
    }

    fn reach(&self) -> Option<Reach> {
        self.reaches.iter().flatten().copied().max()
    }
}

/// A report with no causes is read as having one for each rule of each package.
fn by_rule(findings: Vec<StoredFinding>) -> Vec<EarlierCause> {
    let mut causes = BTreeMap::new();
    for finding in findings {
        let key = (
            finding.package.clone(),
            finding.rule.clone(),
            finding.accepted,
        );
        let cause = causes.entry(key).or_insert(EarlierCause {
            id: None,
            rule: finding.rule,
            severity: None,
            other_rules: Vec::new(),
            package: finding.package,
            file: finding.file,
            line: finding.line,
            cases: Vec::new(),
            reaches: None,
            accepted: finding.accepted,
        });
        cause.cases.extend(finding.case_id);
        cause.reaches = cause.reaches.take().max(finding.reaches);
    }
    let distinct = |cause: EarlierCause| EarlierCause {
        cases: cause.cases.into_iter().unique().collect(),
        ..cause
    };
    causes.into_values().map(distinct).collect()
}
