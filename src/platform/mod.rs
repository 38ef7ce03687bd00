//! What Neuro OJ does with an outcome: the judge accepts it, storage filters it, a contest projects it.

mod accept;
mod project;
mod store;
#[cfg(test)]
mod tests;

use clap::ValueEnum;
use strum::{Display, EnumString, VariantNames};

pub use accept::{Rejection, best_solution, points, rejection};
pub use store::{MAX_VALUE_UNITS, is_stored_case_key, is_stored_key, json_units};

use crate::outcome::Outcome;
use crate::source::json::{Json, Kind};
use crate::source::{Place, Span};

/// How much of the output the API serves, in UTF-16 units.
pub const SERVED_OUTPUT_UNITS: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Viewer {
    Stored,
    Practice,
    Contest,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Version {
    #[default]
    Spec,
    Latest,
}

/// Why the platform would refuse a package, or fail to run it.
#[derive(Clone, Debug)]
pub enum Refusal {
    BrokenManifest,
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
        let details = outcome
            .result
            .as_ref()
            .and_then(|result| result.details.clone());
        let mut view = Self {
            details: details.filter(|d| d.json().is(Kind::Object)),
            cuts: Vec::new(),
            withheld: None,
        };
        if outcome.result.is_none() || rejection(outcome).is_some() {
            view.withheld = Some(Loss::Rejected);
            return view;
        }
        view.cuts = view
            .details
            .iter()
            .flat_map(|details| store::cuts(details.json()))
            .collect();
        if viewer == Viewer::Contest {
            view.withheld = project::apply(&mut view, version).err();
        }
        view
    }

    /// Why the member or case at this span is missing.
    pub fn loss_at(&self, span: Span) -> Option<Loss> {
        let index = self.cuts.partition_point(|(cut, _)| cut.end <= span.start);
        self.withheld.or(self
            .cuts
            .get(index)
            .filter(|(cut, _)| cut.contains(span))
            .map(|(_, loss)| *loss))
    }

    pub fn shows(&self, place: &Place) -> bool {
        self.details
            .as_ref()
            .is_some_and(|details| details.overlaps(place))
            && self.loss_at(place.span).is_none()
    }

    pub fn to_json(&self) -> String {
        match (&self.details, self.withheld) {
            (_, Some(_)) => "null".to_owned(),
            (None, _) => "{}".to_owned(),
            (Some(details), _) => self.write(details.json()),
        }
    }

    fn write(&self, value: Json<'_>) -> String {
        let is_kept = |value: &Json<'_>| self.loss_at(value.span).is_none();
        match value.kind() {
            Kind::Array => {
                format!(
                    "[{}]",
                    value
                        .items()
                        .filter(is_kept)
                        .map(|item| self.write(item))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Kind::Object => {
                let members = value.members().filter(|member| is_kept(&member.value));
                let members = members
                    .map(|member| format!("{}: {}", member.key.raw(), self.write(member.value)));
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
            _ => value.raw().to_owned(),
        }
    }
}

/// The raw output that a viewer gets.
pub fn output(outcome: &Outcome, viewer: Viewer) -> Option<&str> {
    let text = outcome.log.as_ref()?.source.text();
    let served = text.char_indices().scan(0, |units, (at, character)| {
        *units += character.len_utf16();
        (*units <= SERVED_OUTPUT_UNITS).then_some(at + character.len_utf8())
    });
    match viewer {
        Viewer::Stored => Some(text),
        Viewer::Practice => Some(&text[..served.last().unwrap_or_default()]),
        Viewer::Contest => None,
    }
}
