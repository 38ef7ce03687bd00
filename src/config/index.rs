//! Finds the exceptions that cover a finding or a cause, in a time that doesn't grow with their number.

use std::iter;
use std::sync::Mutex;

use foldhash::HashMap;
use itertools::{Itertools, iproduct};

use super::{Applied, Exception};
use crate::audit::{Cause, Exceptions, Finding, Rule};
use crate::package::Tree;
use crate::source::FileName;

/// The exceptions of one package.
pub struct Index<'a> {
    all: &'a [Exception],
    name: &'a str,
    /// For each exception, the findings that it is limited to.
    scopes: Vec<Scope<'a>>,
    /// The positions of those that name no cause.
    broad: HashMap<Scope<'a>, Vec<usize>>,
    by_cause: HashMap<&'a str, Vec<usize>>,
    real_names: RealNames,
}

/// None is any.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Scope<'a> {
    rule: Option<Rule>,
    case: Option<&'a str>,
    file: Option<FileName>,
}

/// A result that was named on the command line may be spelled otherwise than the package spells it.
#[derive(Default)]
struct RealNames(Mutex<HashMap<FileName, FileName>>);

impl<'a> Index<'a> {
    pub fn new(all: &'a [Exception], name: &'a str, tree: Option<&Tree>) -> Self {
        let real_names = RealNames::default();
        let file_named = |name: &String| match tree {
            Some(tree) => tree.file_name(tree.find(name).map_or(name, |file| &file.name)),
            None => name.into(),
        };
        let scope_of = |exception: &'a Exception| Scope {
            rule: exception.rule,
            case: exception.case.as_deref(),
            file: (exception.file.as_ref()).map(|name| real_names.of(&file_named(name))),
        };
        let scopes: Vec<_> = all.iter().map(scope_of).collect();
        let mut broad = HashMap::<_, Vec<_>>::default();
        let mut by_cause = HashMap::<_, Vec<_>>::default();
        for (position, (exception, scope)) in all.iter().zip(&scopes).enumerate() {
            match &exception.cause {
                Some(agreed) => by_cause.entry(&*agreed.id).or_default().push(position),
                None => broad.entry(scope.clone()).or_default().push(position),
            }
        }
        Self {
            all,
            name,
            scopes,
            broad,
            by_cause,
            real_names,
        }
    }

    /// Each exception, with how many of the findings it covers.
    pub fn applied(&self, causes: &[Cause], findings: &[Finding]) -> Vec<Applied> {
        let mut counts = vec![0; self.all.len()];
        // Entries with one scope share the count of the first.
        for finding in findings.iter().filter(|finding| !finding.repeat) {
            self.covering(finding).for_each(|same| counts[same[0]] += 1);
        }
        for same in self.broad.values() {
            same.iter().for_each(|at| counts[*at] = counts[same[0]]);
        }
        for cause in causes {
            let distinct = cause.findings.iter().filter(|at| !findings[**at].repeat);
            for position in self.naming(cause, findings) {
                counts[position] += distinct.clone().count();
            }
        }
        let applied = |(exception, findings): (&Exception, _)| Applied {
            exception: exception.clone(),
            findings,
        };
        self.all.iter().zip(counts).map(applied).collect()
    }

    /// The positions of the broad entries that cover a finding, a list for each scope.
    fn covering<'b>(&'b self, finding: &'b Finding) -> impl Iterator<Item = &'b Vec<usize>> {
        let scopes = (!self.broad.is_empty()).then(|| self.scopes_around(finding));
        (scopes.into_iter().flatten()).filter_map(|scope| self.broad.get(&scope))
    }

    fn scopes_around<'b>(&self, finding: &'b Finding) -> impl Iterator<Item = Scope<'b>> {
        let cases = iter::once(None).chain(finding.case_id.as_deref().map(Some));
        let origin = finding.origin.as_ref().map(|origin| &origin.file);
        let files = iter::once(finding.site.file()).chain(origin);
        let files = files.map(|file| Some(self.real_names.of(file))).dedup();
        let rule = Some(finding.rule());
        iproduct!(cases, files.chain([None]).collect_vec()).map(move |(case, file)| Scope {
            rule,
            case,
            file,
        })
    }

    /// The positions of the entries that name a cause, and that it has not outgrown.
    fn naming(&self, cause: &Cause, findings: &[Finding]) -> Vec<usize> {
        if self.by_cause.is_empty() {
            return Vec::new();
        }
        // An id may have been copied from a report that called the package by less of its path.
        let ends = self
            .name
            .match_indices('/')
            .map(|(at, _)| &self.name[at + 1..]);
        let names = ["", self.name].into_iter().chain(ends).unique();
        let ids = names.map(|name| cause.signature.id(name, cause.rule).to_string());
        let named = ids
            .filter_map(|id| self.by_cause.get(id.as_str()))
            .flatten();
        let allows = |position: &usize| {
            let own = &self.scopes[*position];
            let is_inside = |finding| {
                self.scopes_around(finding)
                    .any(|scope| (scope.case, &scope.file) == (own.case, &own.file))
            };
            self.all[*position].cause.iter().all(|it| it.allows(cause))
                && own.rule.is_none_or(|rule| rule == cause.rule)
                && cause.findings.iter().all(|at| is_inside(&findings[*at]))
        };
        named.copied().filter(allows).collect()
    }

    fn last_reason(&self, positions: impl Iterator<Item = usize>) -> Option<String> {
        Some(self.all[positions.max()?].reason.clone())
    }
}

impl Exceptions for Index<'_> {
    fn reason_for_finding(&self, finding: &Finding) -> Option<String> {
        self.last_reason(
            self.covering(finding)
                .filter_map(|same| same.last().copied()),
        )
    }

    fn reason_for_cause(&self, cause: &Cause, findings: &[Finding]) -> Option<String> {
        self.last_reason(self.naming(cause, findings).into_iter())
    }
}

impl RealNames {
    fn of(&self, name: &FileName) -> FileName {
        let (FileName::Disk(path), Ok(mut known)) = (name, self.0.lock()) else {
            return name.clone();
        };
        let real = || {
            path.canonicalize()
                .map_or_else(|_| name.clone(), FileName::Disk)
        };
        known.entry(name.clone()).or_insert_with(real).clone()
    }
}
