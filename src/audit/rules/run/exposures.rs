//! Raises what experiments tied to a hidden case, unless the search has found that line to expose it already.

use foldhash::HashSet;

use crate::audit::search::{Detector, Evidence};
use crate::audit::{Fact, Observation, Rule, Subject};
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::{Exposure, Leak};
use crate::outcome::{Origin, Outcome};
use crate::package::{Case, Package};
use crate::text::Form;

/// The leaks known so far.
#[derive(Default)]
struct Known {
    /// Which line of code exposes the case of which id.
    by_line: HashSet<(Option<Origin>, Option<String>)>,
    /// The cases that are marked visible, and so shown whole.
    whole: HashSet<Idx<Case>>,
}

/// `found` is what the other rules have seen in each outcome.
pub fn check(
    package: &Package,
    outcomes: &[Outcome],
    found: &[Vec<Observation>],
) -> Vec<(Idx<Outcome>, Observation)> {
    let mut known = Known::default();
    for (outcome, found) in outcomes
        .iter()
        .zip(found)
        .filter(|(it, _)| it.run.is_some())
    {
        let leaks = found.iter().filter(|seen| seen.fact.rule().is_leak());
        leaks.for_each(|leak| _ = known.add(outcome, leak));
    }
    let mut seen = Vec::new();
    for (index, outcome) in outcomes.indexed() {
        let exposures = outcome.run.iter().flat_map(|run| &run.trial.exposures);
        let new = exposures
            .map(|it| observe(package, it))
            .filter(|it| known.add(outcome, it));
        seen.extend(new.map(|it| (index, it)));
    }
    seen
}

fn observe(package: &Package, exposure: &Exposure) -> Observation {
    let at = |fact: Fact| {
        let subject = Subject {
            id: exposure.id.clone(),
            case: exposure.case,
            entry: None,
        };
        fact.at(exposure.place.clone()).about(subject)
    };
    let answer = exposure.case.and_then(|case| package.cases[case].answer());
    match (&exposure.leak, answer) {
        (Leak::Derived(difference), _) => {
            at(Fact::DerivedValue(difference.clone())).exposing(None, [])
        }
        (Leak::Verdicts, _) => at(Fact::SummaryRevealsCases),
        (Leak::Goal(key), _) => {
            let seen = at(Fact::HiddenValue(Evidence::of_handing(Detector::Goal)));
            seen.on_field(key).exposing(Some(Form::Verbatim), [])
        }
        (Leak::Answer, answer) => {
            let mut seen = at(Fact::HiddenValue(Evidence::of_handing(Detector::Swap)));
            seen.field = answer.as_ref().map(|it| it.name.to_string());
            seen.exposing(Some(Form::Verbatim), answer.map(|it| it.value.content()))
        }
    }
}

impl Known {
    /// Says whether it is news.
    fn add(&mut self, outcome: &Outcome, leak: &Observation) -> bool {
        let place = leak.site.place().zip(outcome.run.as_ref());
        let origin = place
            .and_then(|(place, run)| run.origin_of(place.span))
            .cloned();
        let is_shown_whole = leak
            .subject
            .case
            .is_some_and(|case| self.whole.contains(&case));
        if leak.fact.rule() == Rule::MarkedVisible {
            self.whole.extend(leak.subject.case);
        }
        self.by_line.insert((origin, leak.subject.id.clone())) && !is_shown_whole
    }
}
