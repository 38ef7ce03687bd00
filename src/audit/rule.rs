//! The rule table.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{EnumDiscriminants, EnumIter, IntoEnumIterator};

use super::CheckName;
use super::checks::output::{NoResult, Stale};
use super::guessable::Guess;
use super::public::{FewCopies, Overlap};
use super::quality::duplicates::Duplicate;
use super::rules::crash::Crash;
use super::rules::run::{Forgery, Junk, Mismatch, Unreached, Untested};
use super::rules::solution::Failed;
use super::search::Evidence;
use crate::outcome::Comparison;
use crate::outcome::mutation::MissingCase;
use crate::outcome::probe::Difference;
use crate::package::{Malformed, Side, Unread};
use crate::platform::{Refusal, Rejection};
use crate::source::json::Kind;

/// From here a worthless submission ranks with the best ones.
const JUNK_ERROR_POINTS: f64 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Which findings of a rule make one cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    /// Those from one line of code, or else those in one kind of place.
    Place,
    /// None: each takes an edit of its own.
    Each,
    /// All: they tell of the platform, wherever they show.
    Once,
}

/// What was found, with what its message needs. Each variant is one [`Rule`].
#[derive(Clone, Debug, EnumDiscriminants)]
#[strum_discriminants(name(Rule), derive(EnumIter, Hash, PartialOrd, Ord))]
pub enum Fact {
    MarkedVisible,
    HiddenField,
    PublicFile(Overlap),
    HiddenValue(Evidence),
    DerivedValue(Difference),

    MissingHidden,
    HiddenNotBoolean(Kind),
    VisibilityConflict,
    MissingField(&'static str),
    WrongType {
        wanted: Kind,
        found: Kind,
    },
    EmptyHiddenField,
    HiddenExtraField,
    DuplicateResultId,
    DuplicateKey,
    TopLevelStatus,
    LegacyFormat,
    NoCases,
    NoDebugInfo,
    UnknownStatus,

    ResultRejected(Rejection),
    MultipleResults(usize),
    DetailsTooLarge,
    DroppedField,
    NoVisibility(usize),
    StatusRevealsLabels(usize),
    CallFrames(usize),
    SummaryRevealsCases,

    MalformedCase(Malformed),
    DuplicatePackageId,
    MissingId,
    UnreadData(Unread),
    Overlap(FewCopies),
    NoHiddenData,
    NoResult(NoResult),
    StaleResult(Stale),
    Preflight(Side),
    NotInResult,
    NotInPackage,
    NotAccepted(Refusal),
    Guessable(Guess),
    MarkedHidden,
    SamplesNotTested,
    SampleDiffers,
    DuplicateCase(Duplicate),

    EvaluatorCrash(Crash),
    ForgedResult(Forgery),
    UnexpectedScore {
        wanted: (Comparison, f64),
        points: Option<f64>,
    },
    JunkScored(Junk),
    Untested(Untested),
    SolutionFailed(Failed),
    WeakTests(Box<MissingCase>),
    UnstableScore {
        least: f64,
        most: f64,
    },
    Tolerance(Mismatch),
    UnreachedOutput(Unreached),
    VisibleScored {
        gain: f64,
    },
}

impl Fact {
    pub fn rule(&self) -> Rule {
        self.into()
    }

    /// Its rule's, unless the rule's findings vary in how much harm they do.
    pub fn severity(&self) -> Severity {
        match self {
            Self::JunkScored(junk) if junk.points < JUNK_ERROR_POINTS => Severity::Warning,
            Self::DuplicateCase(duplicate) if duplicate.answers_differ => Severity::Error,
            Self::WeakTests(case) if case.is_doubtful => Severity::Note,
            Self::UnreachedOutput(Unreached::Unknown)
            | Self::Untested(Untested::OnlySamplesPassed) => Severity::Note,
            _ => self.rule().severity(),
        }
    }
}

impl Rule {
    fn row(self) -> (&'static str, Severity, Grain) {
        use Grain::{Each, Once, Place};
        use Severity::{Error, Note, Warning};
        match self {
            Self::MarkedVisible => ("leak/marked-visible", Error, Place),
            Self::HiddenField => ("leak/hidden-field", Error, Place),
            Self::PublicFile => ("leak/public-file", Error, Place),
            Self::HiddenValue => ("leak/hidden-value", Error, Place),
            Self::DerivedValue => ("leak/derived-value", Error, Place),
            Self::MissingHidden => ("protocol/missing-hidden", Error, Place),
            Self::HiddenNotBoolean => ("protocol/hidden-not-boolean", Error, Place),
            Self::VisibilityConflict => ("protocol/visibility-conflict", Error, Place),
            Self::MissingField => ("protocol/missing-field", Error, Place),
            Self::WrongType => ("protocol/wrong-type", Error, Place),
            Self::EmptyHiddenField => ("protocol/empty-hidden-field", Warning, Place),
            Self::HiddenExtraField => ("protocol/hidden-extra-field", Warning, Place),
            Self::DuplicateResultId => ("protocol/duplicate-id", Warning, Place),
            Self::DuplicateKey => ("protocol/duplicate-key", Warning, Place),
            Self::TopLevelStatus => ("protocol/top-level-status", Warning, Place),
            Self::LegacyFormat => ("protocol/legacy-format", Warning, Place),
            Self::NoCases => ("protocol/no-cases", Warning, Place),
            Self::NoDebugInfo => ("protocol/no-debug-info", Note, Place),
            Self::UnknownStatus => ("protocol/unknown-status", Note, Place),
            Self::ResultRejected => ("platform/result-rejected", Error, Place),
            Self::MultipleResults => ("platform/multiple-results", Error, Place),
            Self::DetailsTooLarge => ("platform/details-too-large", Warning, Place),
            Self::DroppedField => ("platform/dropped-field", Note, Once),
            Self::NoVisibility => ("platform/no-visibility", Note, Place),
            Self::StatusRevealsLabels => ("platform/status-reveals-labels", Note, Once),
            Self::CallFrames => ("platform/call-frames", Note, Once),
            Self::SummaryRevealsCases => ("platform/summary-reveals-cases", Warning, Place),
            Self::MalformedCase => ("package/malformed-case", Error, Place),
            Self::DuplicatePackageId => ("package/duplicate-id", Warning, Place),
            Self::MissingId => ("package/missing-id", Note, Place),
            Self::UnreadData => ("package/unread-data", Warning, Place),
            Self::Overlap => ("package/overlap", Warning, Place),
            Self::NoHiddenData => ("package/no-hidden-data", Warning, Place),
            Self::NoResult => ("package/no-result", Warning, Place),
            Self::StaleResult => ("package/stale-result", Warning, Place),
            Self::Preflight => ("package/preflight", Warning, Each),
            Self::NotInResult => ("package/not-in-result", Warning, Place),
            Self::NotInPackage => ("package/not-in-package", Warning, Place),
            Self::NotAccepted => ("package/not-accepted", Error, Each),
            Self::Guessable => ("package/guessable", Warning, Each),
            Self::MarkedHidden => ("package/marked-hidden", Warning, Place),
            Self::SamplesNotTested => ("package/samples-not-tested", Note, Place),
            Self::SampleDiffers => ("package/sample-differs", Warning, Each),
            Self::DuplicateCase => ("package/duplicate-case", Warning, Place),
            Self::EvaluatorCrash => ("run/evaluator-crash", Error, Place),
            Self::ForgedResult => ("run/forged-result", Error, Place),
            Self::UnexpectedScore => ("run/unexpected-score", Error, Each),
            Self::JunkScored => ("run/junk-scored", Error, Place),
            Self::Untested => ("run/untested", Warning, Each),
            Self::SolutionFailed => ("run/solution-failed", Warning, Each),
            Self::WeakTests => ("run/weak-tests", Warning, Each),
            Self::UnreachedOutput => ("run/unreached-output", Warning, Place),
            Self::UnstableScore => ("run/unstable-score", Warning, Each),
            Self::Tolerance => ("run/tolerance", Warning, Each),
            Self::VisibleScored => ("run/visible-scored", Warning, Place),
        }
    }

    pub fn id(self) -> &'static str {
        self.row().0
    }

    /// That of its usual finding.
    pub fn severity(self) -> Severity {
        self.row().1
    }

    /// The check that its findings count against. None for the rule that only says why a check stopped.
    pub fn check(self) -> Option<CheckName> {
        Some(match self {
            Self::MalformedCase
            | Self::DuplicatePackageId
            | Self::MissingId
            | Self::UnreadData
            | Self::NoHiddenData => CheckName::Files,
            Self::PublicFile | Self::Overlap | Self::Guessable => CheckName::Public,
            Self::MarkedVisible
            | Self::HiddenField
            | Self::HiddenValue
            | Self::NoResult
            | Self::StaleResult
            | Self::NotInResult
            | Self::NotInPackage => CheckName::Output,
            Self::UnexpectedScore | Self::SolutionFailed => CheckName::Solutions,
            Self::DerivedValue | Self::UnreachedOutput => CheckName::Derived,
            Self::ForgedResult | Self::JunkScored | Self::VisibleScored => CheckName::Points,
            Self::SamplesNotTested
            | Self::SampleDiffers
            | Self::DuplicateCase
            | Self::UnstableScore
            | Self::Tolerance
            | Self::WeakTests => CheckName::Tests,
            Self::Untested => return None,
            _ => CheckName::Platform,
        })
    }

    pub(super) fn grain(self) -> Grain {
        self.row().2
    }

    pub fn is_leak(self) -> bool {
        self.id().starts_with("leak/")
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::iter().find(|rule| rule.id() == id)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
