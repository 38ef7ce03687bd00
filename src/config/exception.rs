//! One `[[accept]]` entry, and the text of one for a cause.

use itertools::Itertools;

use crate::audit::{Cause, Reach, Rule};
use crate::source::Place;

#[derive(Clone)]
pub struct Exception {
    pub package: Option<String>,
    /// Only an entry that names a cause may have none.
    pub rule: Option<Rule>,
    pub case: Option<String>,
    /// Relative to the package.
    pub file: Option<String>,
    pub cause: Option<Agreed>,
    pub reason: String,
    pub place: Place,
}

/// A cause, and how far it was agreed that it may go.
#[derive(Clone)]
pub struct Agreed {
    pub id: String,
    pub reaches: Option<Vec<Reach>>,
    pub cases: Option<usize>,
}

/// An exception as it fared in one package.
#[derive(Clone)]
pub struct Applied {
    pub exception: Exception,
    /// How many findings it covers.
    pub findings: usize,
}

impl Exception {
    pub fn is_for(&self, package: &str) -> bool {
        self.package
            .as_ref()
            .is_none_or(|own| is_same_package(own, package))
    }
}

impl Agreed {
    /// The widest of its reaches.
    pub fn reach(&self) -> Option<Reach> {
        self.reaches.iter().flatten().copied().max()
    }

    pub(super) fn allows(&self, cause: &Cause) -> bool {
        (self.reaches.is_none() || cause.reach <= self.reach())
            && self.cases.is_none_or(|most| cause.cases.len() <= most)
    }
}

/// A package's name is its path under the folder that was checked, so it may be given in more or less detail.
pub fn is_same_package(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim_end_matches(".zip").rsplit('/'));
    a.zip(b).all(|(a, b)| a == b)
}

/// The entry that accepts a cause as it is now, and no more. The reason is left to be written.
pub fn entry_for(cause: &Cause, package: Option<&str>) -> String {
    // Made with no name, so that the entry outlives a renamed folder or a zip.
    let id = cause.signature.id("", cause.rule).to_string();
    let keys: [(_, Option<toml::Value>); 6] = [
        ("package", package.map(Into::into)),
        ("rule", Some(cause.rule.id().into())),
        ("cause", Some(id.into())),
        (
            "reaches",
            cause.reach.map(|it| it.viewers().to_vec().into()),
        ),
        (
            "cases",
            i64::try_from(cause.cases.len()).ok().map(Into::into),
        ),
        ("reason", Some("".into())),
    ];
    let mut lines =
        (keys.into_iter()).filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
    format!("[[accept]]\n{}\n", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_named_by_any_end_of_its_path() {
        assert!(is_same_package("round 2/slugify", "slugify"));
        assert!(is_same_package("slugify", "round 2/slugify.zip"));
        assert!(!is_same_package("round 1/slugify", "round 2/slugify"));
        assert!(!is_same_package("slug", "slugify"));
    }
}
