//! One package's part of a report. A bank keeps these and lets go of its snapshots.

use std::path::PathBuf;

use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::baseline::Fixed;
use super::cause::WordedCause;
use super::checks::WordedCheck;
use super::finding::WordedFinding;
use super::{Format, ReportSettings, Wording};
use crate::audit::{CheckName, Depth, Gap, Verdict};
use crate::config::Applied;
use crate::error::Error;
use crate::idx::Idx;
use crate::load::{PackageDigest, Snapshot};
use crate::messages::{Lang, Term};
use crate::tally::Tally;

pub struct Section {
    /// Empty for results with no package.
    pub(super) name: String,
    /// The package's folder or zip.
    pub(super) root: Option<PathBuf>,
    pub(super) title: Option<String>,
    pub(super) verdict: Verdict,
    pub(super) checks: Vec<WordedCheck>,
    pub(super) gaps: Vec<Gap>,
    pub(super) digest: Option<PackageDigest>,
    pub(super) depth: Depth,
    /// Counts causes.
    pub(super) tally: Tally,
    /// Counts findings.
    pub(super) detailed_tally: Tally,
    pub(super) scores: Vec<(String, Option<f64>)>,
    pub(super) worded_scores: Option<String>,
    pub(super) has_mock_llm: bool,
    pub(super) lines: Option<WritingLines>,
    pub(super) exceptions: Vec<Applied>,
    pub(super) causes: Vec<WordedCause>,
    /// Only for the format that lists them.
    pub(super) findings: Vec<WordedFinding>,
    pub(super) fixed: Vec<Fixed>,
    pub(super) remarks: Vec<String>,
    pub(super) errors: Vec<WordedError>,
}

/// The evaluator's lines that write to the output or the details.
#[derive(Clone, Copy)]
pub(super) struct WritingLines {
    pub reached: usize,
    pub all: usize,
}

/// Why something could not be checked.
pub struct WordedError {
    pub package: String,
    pub file: Option<String>,
    pub message: String,
    pub help: &'static str,
}

impl Section {
    pub fn new(snapshot: &Snapshot, settings: &ReportSettings) -> Self {
        let wording = settings.wording;
        let name = snapshot.name.clone().unwrap_or_default();
        let comparison = settings
            .baseline
            .as_ref()
            .map(|baseline| baseline.compare(snapshot));
        let causes = snapshot.causes.iter().map(|cause| {
            let new = comparison
                .as_ref()
                .map(|comparison| comparison.is_new(cause));
            WordedCause::new(snapshot, cause, new, wording)
        });
        let causes: Vec<_> = causes.collect();
        let checks = snapshot.checks.iter().map(|check| {
            WordedCheck::new(snapshot, check, &causes, comparison.as_ref(), wording.lang)
        });
        let fixed = comparison.as_ref().map(|comparison| comparison.fixed());
        let mut remarks = remarks(snapshot, wording.lang);
        if matches!(fixed, Some(None)) {
            remarks.push(wording.lang.term(Term::ShallowerThanBaseline).to_owned());
        }
        Self {
            root: snapshot
                .package
                .as_ref()
                .map(|it| it.tree.root().to_owned()),
            title: snapshot
                .package
                .as_ref()
                .and_then(|package| package.manifest.title.clone()),
            verdict: snapshot.verdict,
            checks: checks.collect(),
            gaps: snapshot.gaps.clone(),
            digest: snapshot.digest,
            depth: snapshot.depth(),
            tally: Tally::of(snapshot),
            detailed_tally: Tally::in_detail(snapshot),
            scores: snapshot
                .scores()
                .map(|(name, points)| (name.to_owned(), points))
                .collect(),
            worded_scores: wording.lang.scores_of(snapshot),
            has_mock_llm: (snapshot.outcomes.iter()).any(|it| snapshot.provenance.is_mocked(it)),
            lines: snapshot.coverage.as_ref().map(|coverage| WritingLines {
                reached: coverage.reached(),
                all: coverage.lines.len(),
            }),
            exceptions: snapshot.exceptions.clone(),
            causes,
            findings: if settings.format == Format::Json {
                findings(snapshot, wording)
            } else {
                Vec::new()
            },
            fixed: fixed.flatten().unwrap_or_default(),
            remarks,
            errors: snapshot
                .unread
                .iter()
                .map(|error| WordedError::new(&name, error, wording))
                .collect(),
            name,
        }
    }

    pub fn unreadable(name: String, error: &Error, wording: Wording) -> Self {
        let why = wording.lang.meaning(Verdict::Unreadable);
        let checks = CheckName::iter().map(|name| WordedCheck::unreadable(name, why));
        Self {
            errors: vec![WordedError::new(&name, error, wording)],
            name,
            root: None,
            title: None,
            verdict: Verdict::Unreadable,
            checks: checks.collect(),
            gaps: Vec::new(),
            digest: None,
            depth: Depth::Package,
            tally: Tally::default(),
            detailed_tally: Tally::default(),
            scores: Vec::new(),
            worded_scores: None,
            has_mock_llm: false,
            lines: None,
            exceptions: Vec::new(),
            causes: Vec::new(),
            findings: Vec::new(),
            fixed: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub(super) fn used_exceptions(&self) -> impl Iterator<Item = &Applied> {
        self.exceptions
            .iter()
            .filter(|applied| applied.findings > 0)
    }

    /// Its warnings, and how far it looked.
    pub(super) fn caveats(&self, lang: Lang) -> String {
        if self.digest.is_none() && self.tally == Tally::default() {
            return lang.term(Term::Unreadable).to_owned();
        }
        lang.caveats(self.tally.warnings, self.depth)
    }

    /// `verdict: incomplete, 1 warning, package only; not checked: output`.
    pub(super) fn conclusion(&self, lang: Lang) -> String {
        let stopped = self.checks.iter().filter(|check| check.is_stopped);
        let stopped: Vec<_> = stopped.map(|check| check.name).collect();
        lang.verdict_of_one(self.verdict, &self.caveats(lang), &stopped)
    }
}

impl WordedError {
    pub fn new(package: &str, error: &Error, Wording { lang, reveal }: Wording) -> Self {
        let path = error.file.as_ref().and_then(|file| file.path());
        Self {
            package: package.to_owned(),
            file: path.map(|path| path.display().to_string()),
            message: lang.error(error, reveal),
            help: lang.remedy(error),
        }
    }
}

fn findings(snapshot: &Snapshot, wording: Wording) -> Vec<WordedFinding> {
    let all = snapshot.findings.par_iter().enumerate();
    let distinct = all.filter(|(_, finding)| !finding.repeat);
    distinct
        .map(|(index, _)| WordedFinding::new(snapshot, Idx::new(index), wording))
        .collect()
}

fn remarks(snapshot: &Snapshot, lang: Lang) -> Vec<String> {
    let mut remarks = Vec::new();
    for outcome in &snapshot.outcomes {
        let cap = outcome.run.as_ref().and_then(|run| run.solution_stopped);
        if let (Some(name), Some(cap)) = (&outcome.name, cap) {
            remarks.push(lang.solution_stopped(name, cap));
        }
    }
    if snapshot.package.is_none() {
        remarks.push(lang.term(Term::NoPackageGiven).to_owned());
    }
    remarks
}
