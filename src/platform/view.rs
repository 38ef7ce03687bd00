//! What each viewer gets of an outcome.

use itertools::Itertools;
use strum::{Display, EnumString, VariantNames};

use super::{Rejection, project, rejection, store};
use crate::outcome::run::Cap;
use crate::outcome::{Ending, Outcome};
use crate::source::json::{Json, Kind};
use crate::source::{Place, Span};

/// How much of the output the API serves, in UTF-16 units.
pub const SERVED_OUTPUT_UNITS: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Viewer {
    Stored,
    Practice,
    Contest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Version {
    #[default]
    Spec,
    Latest,
}

/// Why a viewer does not get something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Rejected,
    NotStored,
    Repeated,
    TooLarge,
    HiddenCase,
    UnmarkedCase,
    NoCases,
}

/// The details that one viewer gets: what the evaluator wrote, less some members and cases.
pub struct View {
    details: Option<Place>,
    /// Sorted, and none inside another.
    cuts: Vec<(Span, Loss)>,
    /// Why there are no details at all.
    pub withheld: Option<Loss>,
}

impl View {
    pub fn new(outcome: &Outcome, viewer: Viewer, version: Version) -> Self {
        let result = outcome.result.as_ref();
        let details = result.and_then(|result| result.details.clone());
        let mut view = Self {
            details: details.filter(|details| details.json().is(Kind::Object)),
            cuts: Vec::new(),
            withheld: None,
        };
        if result.is_none() || rejection(outcome).is_some() {
            view.withheld = Some(Loss::Rejected);
            return view;
        }
        let stored = view.details.iter().map(Place::json).flat_map(store::cuts);
        view.cut(stored.map(|cut| (cut.span, cut.loss)).collect());
        if viewer == Viewer::Contest {
            match project::hidden_cases(view.stored_cases(), version) {
                Ok(cuts) => view.cut(cuts),
                Err(loss) => view.withheld = Some(loss),
            }
        }
        view
    }

    /// Why the member or case at this span is missing.
    pub fn loss_at(&self, span: Span) -> Option<Loss> {
        let index = self.cuts.partition_point(|(cut, _)| cut.end <= span.start);
        let around = self.cuts.get(index).filter(|(cut, _)| cut.contains(span));
        self.withheld.or(around.map(|(_, loss)| *loss))
    }

    pub fn shows(&self, place: &Place) -> bool {
        let details = self.details.as_ref();
        details.is_some_and(|details| details.overlaps(place)) && self.keeps(place.span)
    }

    pub fn to_json(&self) -> String {
        match (&self.details, self.withheld) {
            (_, Some(_)) => "null".to_owned(),
            (None, None) => "{}".to_owned(),
            (Some(details), None) => self.write(details.json()),
        }
    }

    fn keeps(&self, span: Span) -> bool {
        self.loss_at(span).is_none()
    }

    fn cut(&mut self, cuts: Vec<(Span, Loss)>) {
        self.cuts.extend(cuts);
        self.cuts.sort_by_key(|(span, _)| span.start);
        self.cuts
            .dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
    }

    fn stored_cases(&self) -> Option<Json<'_>> {
        let cases = self.details.as_ref()?.json().get("cases")?;
        self.keeps(cases.span).then_some(cases)
    }

    fn write(&self, value: Json<'_>) -> String {
        match value.kind() {
            Kind::Array => {
                let kept = value.items().filter(|item| self.keeps(item.span));
                format!("[{}]", kept.map(|item| self.write(item)).join(", "))
            }
            Kind::Object => {
                let kept = value
                    .members()
                    .filter(|member| self.keeps(member.value.span));
                let mut members = kept
                    .map(|member| format!("{}: {}", member.key.raw(), self.write(member.value)));
                format!("{{{}}}", members.join(", "))
            }
            Kind::Null | Kind::Bool | Kind::Number | Kind::String => value.raw().to_owned(),
        }
    }
}

/// The raw output that a viewer gets.
pub fn output(outcome: &Outcome, viewer: Viewer) -> Option<&str> {
    let text = outcome.log.as_ref()?.source.text();
    match viewer {
        _ if is_output_replaced(outcome) => None,
        Viewer::Stored => Some(text),
        Viewer::Practice => Some(first_units(text, SERVED_OUTPUT_UNITS)),
        Viewer::Contest => None,
    }
}

/// After a bad score or the overall time limit, the judge stores a fixed message instead.
fn is_output_replaced(outcome: &Outcome) -> bool {
    if outcome.result.is_some() {
        return matches!(rejection(outcome), Some((Rejection::BadScore(_), _)));
    }
    let ending = outcome.run.as_ref().map(|run| &run.ending);
    matches!(
        ending,
        Some(Ending::Stopped(Cap::StartUp(_) | Cap::Time(_)))
    )
}

fn first_units(text: &str, limit: usize) -> &str {
    let mut units = 0;
    for (start, character) in text.char_indices() {
        units += character.len_utf16();
        if units > limit {
            return &text[..start];
        }
    }
    text
}
