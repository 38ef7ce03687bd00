//! One `[[accept]]` entry, and the findings that it covers.

use std::fmt::Write;

use itertools::Itertools;

use crate::audit::{Cause, Finding, Rule, Severity, name_inside};
use crate::package::{Package, Tree};
use crate::source::{FileName, Place};

#[derive(Clone)]
pub struct Exception {
    pub package: Option<String>,
    pub rule: Rule,
    pub case: Option<String>,
    /// Relative to the package.
    pub file: Option<String>,
    pub reason: String,
    pub place: Place,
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

    pub fn covers(&self, finding: &Finding, tree: Option<&Tree>) -> bool {
        let is_in = |name: &String| {
            let named = match tree {
                Some(tree) => tree.file_name(tree.find(name).map_or(name, |file| &file.name)),
                None => name.into(),
            };
            let origin = finding.origin.as_ref().map(|origin| &origin.file);
            origin == Some(&named) || is_same_file(finding.site.file(), &named)
        };
        finding.rule() == self.rule
            && self
                .case
                .as_ref()
                .is_none_or(|case| finding.case_id.as_ref() == Some(case))
            && self.file.as_ref().is_none_or(is_in)
    }
}

/// A package's name is its path under the folder that was checked, so it may be given in more or less detail.
pub fn is_same_package(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim_end_matches(".zip").rsplit('/'));
    a.zip(b).all(|(a, b)| a == b)
}

/// A result that was named on the command line may be spelled otherwise than the package spells it.
fn is_same_file(a: &FileName, b: &FileName) -> bool {
    let real = |name: &FileName| match name {
        FileName::Disk(path) => path.canonicalize().ok(),
        _ => None,
    };
    a == b || (a.short() == b.short() && real(a).is_some_and(|a| Some(a) == real(b)))
}

/// The entries that accept a cause, as narrowly as the format allows. The reason is left to be written.
pub fn entry_for(
    cause: &Cause,
    findings: &[Finding],
    package: Option<&Package>,
    name: Option<&str>,
) -> String {
    let members = cause.findings.iter().map(|finding| &findings[*finding]);
    let needing = members
        .filter(|finding| finding.rule() == cause.rule || finding.severity() != Severity::Note);
    let by_rule = needing.chunk_by(|finding| finding.rule());
    let entries = by_rule.into_iter().map(|(rule, findings)| {
        let findings: Vec<_> = findings.collect();
        let case = findings
            .iter()
            .map(|finding| finding.case_id.clone())
            .all_equal_value()
            .ok()
            .flatten();
        let file = findings
            .iter()
            .map(|finding| file_of(finding))
            .all_equal_value()
            .ok();
        let file = file
            .and_then(|file| name_inside(package?, file))
            .filter(|name| !name.is_empty());
        entry([
            ("package", name),
            ("rule", Some(rule.id())),
            ("case", case.as_deref()),
            ("file", file.as_deref()),
            ("reason", Some("")),
        ])
    });
    entries.collect::<Vec<_>>().join("\n")
}

fn file_of(finding: &Finding) -> &FileName {
    finding
        .origin
        .as_ref()
        .map_or(finding.site.file(), |origin| &origin.file)
}

fn entry<const N: usize>(keys: [(&str, Option<&str>); N]) -> String {
    let mut text = "[[accept]]\n".to_owned();
    for (key, value) in keys {
        if let Some(value) = value {
            let _ = writeln!(text, "{key} = {}", toml::Value::from(value));
        }
    }
    text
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
