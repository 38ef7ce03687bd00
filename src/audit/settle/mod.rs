//! Makes findings of observations: each exposure once, with its pointer, reach and origin.

mod doubles;
mod paths;

use std::cell::OnceCell;

use foldhash::HashMap;
use rayon::prelude::*;

use doubles::drop_doubles;
use paths::Paths;

use super::cause::{Root, Roots};
use super::{Finding, Inputs, Observation, Reach, Rule};
use crate::idx::Idx;
use crate::outcome::{Origin, Outcome};
use crate::package::Case;
use crate::platform::{Version, View, Viewer};
use crate::source::json::{Pointer, Step};
use crate::source::{FileName, Place};

/// An observation with what its outcome says of the place.
struct Located {
    seen: Observation,
    outcome: Option<Idx<Outcome>>,
    pointer: Option<Pointer>,
    reach: Option<Reach>,
}

/// What makes two findings the same, when several outcomes show them.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    root: Root,
    rule: Rule,
    case_id: Option<String>,
    case: Option<Idx<Case>>,
    field: Option<String>,
    /// Each submission that was saved in a file of its own exposed its leaks to someone else.
    submission: Option<FileName>,
}

/// The findings, leaks first and then by severity, each with what it has in common with the rest of its cause.
pub(super) fn settle(
    inputs: &Inputs<'_>,
    in_package: Vec<Observation>,
    in_outcomes: Vec<Vec<Observation>>,
) -> (Vec<Finding>, Vec<Root>) {
    let mut located: Vec<_> = in_package.into_iter().map(Located::in_package).collect();
    let in_outcomes = in_outcomes.into_par_iter().enumerate();
    located.par_extend(
        in_outcomes.flat_map_iter(|(index, seen)| locate(inputs.outcomes, Idx::new(index), seen)),
    );
    located.sort_by_key(|located| {
        let fact = &located.seen.fact;
        (fact.severity(), !fact.rule().is_leak())
    });

    let roots = Roots::new(inputs);
    let mut first_shown = HashMap::default();
    let finish = |located: Located| {
        let root = roots.of(&located.seen, located.outcome, located.pointer.as_ref());
        let identity = located.identity(&root, inputs.outcomes);
        let first =
            identity.map(|identity| *first_shown.entry(identity).or_insert(located.outcome));
        let repeat = first.is_some_and(|first| first != located.outcome);
        (located.into_finding(repeat, inputs), root)
    };
    located.into_iter().map(finish).unzip()
}

impl Located {
    fn in_package(seen: Observation) -> Self {
        let reach = seen.fact.rule().is_leak().then_some(Reach::Contest);
        Self {
            seen,
            outcome: None,
            pointer: None,
            reach,
        }
    }

    /// None for what can't be a repeat.
    fn identity(&self, root: &Root, outcomes: &[Outcome]) -> Option<Identity> {
        let rule = self.seen.fact.rule();
        let outcome = &outcomes[self.outcome?];
        if outcomes.len() == 1 || *root == Root::Alone {
            return None;
        }
        Some(Identity {
            root: root.clone(),
            rule,
            case_id: self.seen.subject.id.clone(),
            case: self.seen.subject.case,
            field: self.seen.field.clone(),
            submission: rule.is_leak().then(|| outcome.file.clone()),
        })
    }

    fn into_finding(self, repeat: bool, inputs: &Inputs<'_>) -> Finding {
        let Observation {
            fact,
            site,
            subject,
            field,
            exposure,
            origin,
        } = self.seen;
        let open = Finding {
            fact,
            site,
            pointer: self.pointer,
            case_id: subject.id,
            field,
            case: subject.case,
            outcome: self.outcome,
            entry: subject.entry,
            exposure,
            reach: self.reach,
            origin,
            repeat,
            is_mocked: (self.outcome)
                .is_some_and(|at| inputs.provenance.is_mocked(&inputs.outcomes[at])),
            accepted: None,
        };
        Finding {
            accepted: inputs.exceptions.reason_for_finding(&open),
            ..open
        }
    }
}

fn locate(outcomes: &[Outcome], index: Idx<Outcome>, mut seen: Vec<Observation>) -> Vec<Located> {
    let outcome = &outcomes[index];
    drop_doubles(outcome, &mut seen);
    seen.sort_by_key(|seen| (seen.fact.rule(), seen.site.place().map(|place| place.span)));
    let locator = Locator {
        index,
        outcome,
        paths: outcome
            .result
            .as_ref()
            .map(|result| Paths::new(result, &seen)),
        contest_views: OnceCell::new(),
    };
    seen.into_iter().map(|seen| locator.locate(seen)).collect()
}

struct Locator<'a> {
    index: Idx<Outcome>,
    outcome: &'a Outcome,
    paths: Option<Paths<'a>>,
    /// Made on the first leak, since most results have none.
    contest_views: OnceCell<[View; 2]>,
}

impl Locator<'_> {
    fn locate(&self, mut seen: Observation) -> Located {
        let place = seen.site.place();
        let is_leak = seen.fact.rule().is_leak();
        let reach = is_leak.then(|| self.reach_of(place));
        let pointer = self.paths.as_ref().and_then(|paths| paths.to(place?));
        seen.origin = seen.origin.or_else(|| self.origin_of(place?));

        let last_step = pointer.as_ref().and_then(|pointer| pointer.0.last());
        if !is_leak && matches!(last_step, Some(Step::Secret(_))) {
            seen.field = None;
        }
        if self
            .paths
            .as_ref()
            .is_some_and(|paths| paths.is_named_by_data(&seen.subject))
        {
            seen.subject.id = None;
        }
        Located {
            seen,
            outcome: Some(self.index),
            pointer,
            reach,
        }
    }

    /// The worse of what the spec and the latest platform let through.
    fn reach_of(&self, place: Option<&Place>) -> Reach {
        let view = |version| View::new(self.outcome, Viewer::Contest, version);
        let views = self
            .contest_views
            .get_or_init(|| [Version::Spec, Version::Latest].map(view));
        match place {
            Some(place) if views.iter().any(|view| view.shows(place)) => Reach::Contest,
            _ => Reach::Practice,
        }
    }

    fn origin_of(&self, place: &Place) -> Option<Origin> {
        if !place.is_in(&self.outcome.log.as_ref()?.source) {
            return None;
        }
        self.outcome.run.as_ref()?.origin_of(place.span).cloned()
    }
}
