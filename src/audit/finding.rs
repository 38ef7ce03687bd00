//! An observation with all that follows from where it was made.

use super::{Exposure, Fact, Rule, Severity, Site};
use crate::idx::Idx;
use crate::outcome::{Entry, Origin, Outcome};
use crate::package::Case;
use crate::source::json::Pointer;
use crate::source::{Location, Place};

#[derive(Clone, Debug)]
pub struct Finding {
    pub fact: Fact,
    pub site: Site,
    pub pointer: Option<Pointer>,
    /// On a leak, the hidden case that is exposed.
    pub case_id: Option<String>,
    pub field: Option<String>,
    pub case: Option<Idx<Case>>,
    /// The outcome that shows this, and the entry in it.
    pub outcome: Option<Idx<Outcome>>,
    pub entry: Option<Idx<Entry>>,
    pub exposure: Option<Exposure>,
    /// Who gets to see a leak.
    pub reach: Option<Reach>,
    pub origin: Option<Origin>,
    /// An earlier outcome shows the same thing.
    pub repeat: bool,
    /// It comes of a solution's run against the mock LLM.
    pub is_mocked: bool,
    /// The reason that an exception gives for it.
    pub accepted: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    Practice,
    /// Contestants, as well as submitters in practice.
    Contest,
}

impl Reach {
    pub fn viewers(self) -> &'static [&'static str] {
        match self {
            Self::Practice => &["practice"],
            Self::Contest => &["practice", "contest"],
        }
    }
}

impl Finding {
    pub fn rule(&self) -> Rule {
        self.fact.rule()
    }

    pub fn severity(&self) -> Severity {
        self.fact.severity()
    }

    pub fn is_leak(&self) -> bool {
        self.rule().is_leak()
    }

    pub fn place(&self) -> Option<&Place> {
        self.site.place()
    }

    pub fn location(&self) -> Location {
        self.site.location()
    }

    pub fn secrets(&self) -> &[Place] {
        self.exposure
            .as_ref()
            .map_or(&[], |exposure| &exposure.secrets)
    }
}
