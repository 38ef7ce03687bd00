//! The rule table.

use std::fmt;

use strum::{EnumDiscriminants, EnumIter, IntoEnumIterator};

use super::derived::Difference;
use super::guessable::Guess;
use super::public::Overlap;
use super::rules::crash::Crash;
use super::rules::run::{Forgery, Junk, Untested};
use super::search::Evidence;
use crate::outcome::Comparison;
use crate::package::{Malformed, Side, Unread};
use crate::platform::{Refusal, Rejection};
use crate::source::json::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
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
    NoHiddenData,
    NoResult,
    Preflight(Side),
    NotInResult,
    NotInPackage,
    NotAccepted(Refusal),
    Guessable(Guess),
    MarkedHidden,
    SamplesNotTested,

    EvaluatorCrash(Crash),
    ForgedResult(Forgery),
    UnexpectedScore {
        wanted: (Comparison, f64),
        points: Option<f64>,
    },
    JunkScored(Junk),
    Untested(Untested),
    UnreachedOutput,
    VisibleScored {
        gain: f64,
    },
}

impl Fact {
    pub fn rule(&self) -> Rule {
        self.into()
    }
}

impl Rule {
    fn row(self) -> (&'static str, Severity) {
        use Severity::{Error, Note, Warning};
        match self {
            Self::MarkedVisible => ("leak/marked-visible", Error),
            Self::HiddenField => ("leak/hidden-field", Error),
            Self::PublicFile => ("leak/public-file", Error),
            Self::HiddenValue => ("leak/hidden-value", Error),
            Self::DerivedValue => ("leak/derived-value", Error),
            Self::MissingHidden => ("protocol/missing-hidden", Error),
            Self::HiddenNotBoolean => ("protocol/hidden-not-boolean", Error),
            Self::VisibilityConflict => ("protocol/visibility-conflict", Error),
            Self::MissingField => ("protocol/missing-field", Error),
            Self::WrongType => ("protocol/wrong-type", Error),
            Self::EmptyHiddenField => ("protocol/empty-hidden-field", Warning),
            Self::HiddenExtraField => ("protocol/hidden-extra-field", Warning),
            Self::DuplicateResultId => ("protocol/duplicate-id", Warning),
            Self::DuplicateKey => ("protocol/duplicate-key", Warning),
            Self::TopLevelStatus => ("protocol/top-level-status", Warning),
            Self::LegacyFormat => ("protocol/legacy-format", Warning),
            Self::NoCases => ("protocol/no-cases", Warning),
            Self::NoDebugInfo => ("protocol/no-debug-info", Note),
            Self::UnknownStatus => ("protocol/unknown-status", Note),
            Self::ResultRejected => ("platform/result-rejected", Error),
            Self::MultipleResults => ("platform/multiple-results", Error),
            Self::DetailsTooLarge => ("platform/details-too-large", Warning),
            Self::DroppedField => ("platform/dropped-field", Note),
            Self::NoVisibility => ("platform/no-visibility", Note),
            Self::StatusRevealsLabels => ("platform/status-reveals-labels", Note),
            Self::CallFrames => ("platform/call-frames", Note),
            Self::SummaryRevealsCases => ("platform/summary-reveals-cases", Warning),
            Self::MalformedCase => ("package/malformed-case", Error),
            Self::DuplicatePackageId => ("package/duplicate-id", Warning),
            Self::MissingId => ("package/missing-id", Note),
            Self::UnreadData => ("package/unread-data", Warning),
            Self::NoHiddenData => ("package/no-hidden-data", Warning),
            Self::NoResult => ("package/no-result", Warning),
            Self::Preflight => ("package/preflight", Warning),
            Self::NotInResult => ("package/not-in-result", Warning),
            Self::NotInPackage => ("package/not-in-package", Warning),
            Self::NotAccepted => ("package/not-accepted", Warning),
            Self::Guessable => ("package/guessable", Warning),
            Self::MarkedHidden => ("package/marked-hidden", Warning),
            Self::SamplesNotTested => ("package/samples-not-tested", Note),
            Self::EvaluatorCrash => ("run/evaluator-crash", Error),
            Self::ForgedResult => ("run/forged-result", Error),
            Self::UnexpectedScore => ("run/unexpected-score", Error),
            Self::JunkScored => ("run/junk-scored", Warning),
            Self::Untested => ("run/untested", Warning),
            Self::UnreachedOutput => ("run/unreached-output", Note),
            Self::VisibleScored => ("run/visible-scored", Warning),
        }
    }

    pub fn id(self) -> &'static str {
        self.row().0
    }

    pub fn severity(self) -> Severity {
        self.row().1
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
