//! `files`: everything that may be test data or public was read.

use super::{Assessment, Evidence, Grounds};
use crate::audit::Rule;
use crate::package::{Package, Side};

#[derive(Clone, Debug)]
pub struct Read {
    pub visible: usize,
    pub hidden: usize,
    pub public_files: usize,
    /// The files that are no text, of which only the paths are searched.
    pub binary: Vec<String>,
}

pub(super) fn assess(package: &Package, grounds: &Grounds<'_>) -> Assessment {
    let read = Read {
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
