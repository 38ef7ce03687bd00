//! `files`: everything that may be test data or public was read.

use super::{Assessment, Evidence, Grounds};
use crate::audit::Rule;
use crate::package::{Package, Side};

#[derive(Clone, Debug)]
pub enum Read {
    Cases {
        visible: usize,
        hidden: usize,
        public_files: usize,
        /// The files that are no text, and that nothing marks as test data or as public.
        binary: Vec<String>,
    },
    ConfigUnread,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    if grounds.provenance.is_config_unread {
        return Assessment::unexplained(Evidence::Files(Read::ConfigUnread));
    }
    let read = Read::Cases {
        visible: package.cases_on(Side::Visible).count(),
        hidden: package.cases_on(Side::Hidden).count(),
        public_files: package.public.len(),
        binary: package.resources.iter().map(|it| it.name.clone()).collect(),
    };
    Assessment::unless(Evidence::Files(read), grounds, |fact| {
        matches!(
            fact.rule(),
            Rule::UnreadData | Rule::MalformedCase | Rule::NoHiddenData
        )
    })
}
