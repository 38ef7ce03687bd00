//! The hidden cases of a package, and how much each answer tells.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::bits::bits_of;
use super::{Overlap, Problems, Way, bars};
use crate::audit::{Fact, Observation, Subject};
use crate::idx::{Idx, Indexed};
use crate::package::{Case, Field, Mode, Package, Role, Side};
use crate::package::{Record, Value};
use crate::source::Place;
use crate::source::json::Json;
use crate::text::Form;
use crate::text::digest::Digest;

pub struct Hidden<'a> {
    pub package: &'a Package,
    pub cases: Vec<Secret<'a>>,
    /// Contestants are meant to have the inputs, so only an answer can leak.
    pub has_public_inputs: bool,
    /// How many cases have each answer.
    counts: HashMap<Digest, usize>,
}

/// One hidden case.
#[derive(Clone, Copy)]
pub struct Secret<'a> {
    pub index: Idx<Case>,
    pub case: &'a Case,
    pub answer: Option<Answer<'a>>,
}

#[derive(Clone, Copy)]
pub struct Answer<'a> {
    json: Json<'a>,
    /// Equal for equal answers.
    pub class: Digest,
}

/// A hidden case, seen in public.
pub struct Sighting {
    pub case: Idx<Case>,
    pub place: Place,
    pub form: Form,
    pub way: Way,
    pub bits: f32,
}

impl<'a> Hidden<'a> {
    pub fn of(package: &'a Package) -> Self {
        let hidden = package
            .cases
            .indexed()
            .filter(|(_, case)| case.side == Side::Hidden);
        let cases: Vec<_> = hidden
            .collect_vec()
            .into_par_iter()
            .with_min_len(256)
            .map(|(index, case)| Secret {
                index,
                case,
                answer: case.answer().map(|field| Answer::of(field.value)),
            })
            .collect();
        let mut counts = HashMap::default();
        for answer in cases.iter().filter_map(|secret| secret.answer) {
            *counts.entry(answer.class).or_default() += 1;
        }
        let is_joined = cases.iter().any(|it| it.case.public_row().is_some());
        Self {
            package,
            cases,
            has_public_inputs: is_joined
                || matches!(package.manifest.mode, Mode::Prediction | Mode::Objective),
            counts,
        }
    }

    /// The cases that have an answer, each with it.
    pub fn answered(&self) -> impl Iterator<Item = (&Secret<'a>, Answer<'a>)> {
        self.cases
            .iter()
            .filter_map(|secret| Some((secret, secret.answer?)))
    }

    pub fn class_count(&self) -> usize {
        self.counts.len()
    }

    /// Whether the answers recur, as the names of classes do.
    pub fn has_labels(&self) -> bool {
        (self.class_count() as f32) < bars::DISTINCT_SHARE * self.cases.len() as f32
    }

    pub fn cases_with(&self, answer: Answer<'_>) -> usize {
        self.counts.get(&answer.class).copied().unwrap_or(1)
    }

    /// How unlikely it is to get an answer by drawing one of the hidden ones.
    pub fn class_bits(&self, answer: Answer<'_>) -> f32 {
        (self.cases.len() as f32 / self.cases_with(answer) as f32).log2()
    }

    /// How unlikely it is to write an answer down without having seen it.
    pub fn answer_bits(&self, answer: Answer<'_>) -> f32 {
        if self.cases_with(answer) > 1 {
            return self.class_bits(answer);
        }
        let spelled = bits_of(&answer.value().normal_form()) - bars::LABEL_BITS;
        spelled.max(self.class_bits(answer))
    }

    /// The bits of some guesses at the answers, each with whether it is right, if nearly all are.
    pub fn agreement(
        &self,
        guesses: &[(Answer<'_>, bool)],
        worth: fn(&Self, Answer<'_>) -> f32,
    ) -> Option<f32> {
        let right = guesses.iter().filter(|(_, is_right)| *is_right);
        let wrong = (guesses.len() - right.clone().count()) as f32;
        let counts = guesses.iter().counts_by(|(answer, _)| answer.class);
        let room = (guesses.len() - counts.into_values().max()?) as f32;
        if wrong > (1.0 - bars::COLUMN_LEAD) * room {
            return None;
        }
        // The ways to choose which guesses are wrong.
        let excused = wrong * (std::f32::consts::E * guesses.len() as f32 / wrong.max(1.0)).log2();
        Some(right.map(|(answer, _)| worth(self, *answer)).sum::<f32>() - excused)
    }
}

impl<'a> Secret<'a> {
    pub fn record(&self) -> Record<'a> {
        Record::Case(self.case)
    }
}

impl<'a> Answer<'a> {
    fn of(json: Json<'a>) -> Self {
        let class = Digest::of(&Value::Json(json).normal_form());
        Self { json, class }
    }

    pub fn value(self) -> Value<'a> {
        Value::Json(self.json)
    }
}

impl Sighting {
    pub fn observation(self, package: &Package, problems: Option<Problems>) -> Observation {
        let case = &package.cases[self.case];
        let field = match self.way {
            Way::Row(_) | Way::Quotation => {
                let inputs = case.inputs().filter(Field::is_secret);
                let longest = inputs.max_by_key(|field| field.value.span.len());
                longest.or_else(|| case.answer())
            }
            Way::Explanation => case.secrets().find(|field| field.role == Role::Note),
            Way::Column(_)
            | Way::Path
            | Way::OwnFile
            | Way::BesideId
            | Way::Listed
            | Way::Answer => case.answer(),
        };
        let overlap = Overlap {
            way: self.way,
            bits: self.bits,
            problems,
        };
        let seen = Fact::PublicFile(overlap).at(self.place);
        let seen = seen.about(Subject::of_case(&package.cases, self.case));
        match field {
            Some(field) => seen
                .on_field(&field.name)
                .exposing(Some(self.form), [field.value.content()]),
            None => seen,
        }
    }
}
