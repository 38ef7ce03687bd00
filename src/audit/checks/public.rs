//! `public`: no hidden case is in public text, and the answers can't be guessed.

use super::{Assessment, Evidence, Grounds};
use crate::audit::{Fact, Rule};
use crate::package::{Package, Side, Unread};

/// The cases of a file share their fields, so this many tell whether they have inputs.
const TELLING_CASES: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Compared {
    /// Those on file.
    pub hidden: usize,
    /// There are only labels, so a copy of a case could not be recognised.
    pub lacks_inputs: bool,
    pub has_statement: bool,
    pub visible: usize,
    /// The template, and whatever else contestants get.
    pub files: usize,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let compared = Compared {
        hidden: package.cases_on(Side::Hidden).count(),
        lacks_inputs: (package.cases_on(Side::Hidden).take(TELLING_CASES))
            .all(|case| case.public_row().is_none() && case.inputs().next().is_none()),
        has_statement: !package.statement.is_empty(),
        visible: package.cases_on(Side::Visible).count(),
        files: package.handouts.len() + package.public.len(),
    };
    let evidence = Evidence::Public(compared);
    if compared.hidden == 0 && !grounds.has_seen(|fact| fact.rule() == Rule::NoHiddenData) {
        return Assessment::skipped(evidence);
    }
    Assessment::unless(evidence, grounds, |fact| {
        use Unread::{MissingDownload, PublicFormat, Unjoined};
        matches!(
            fact,
            Fact::NoHiddenData | Fact::UnreadData(MissingDownload | PublicFormat | Unjoined)
        )
    })
}
