//! What is no secret: the package's public text, and what the samples of one outcome show.

use std::sync::OnceLock;

use foldhash::HashSet;
use memchr::memmem;

use super::{Secret, Secrets};
use crate::audit::calls::{Calls, MatchedCall};
use crate::audit::search::What;
use crate::idx::Idx;
use crate::package::{Case, Package, Role, Side};
use crate::source::{Place, Span};
use crate::text::corpus::{Corpus, Piece};
use crate::text::index::{Index, Match};
use crate::text::skeleton::skeleton;
use crate::text::stretches::Stretches;
use crate::text::surprise::Surprise;
use crate::text::variants;

/// Public text is shown in whole records or sentences, so a thin sample of it finds them.
const SAMPLES: usize = 1 << 16;

pub struct Public<'a> {
    /// The prose, the public tables, and the visible cases in each of their spellings.
    pub index: Index,
    /// The pieces of the index that are the inputs of visible cases.
    inputs: HashSet<Idx<Piece>>,
    pub surprise: Surprise,
    code: Texts<'a>,
    served: Texts<'a>,
}

/// Private files, which few searches need.
struct Texts<'a> {
    places: &'a [Place],
    skeleton: OnceLock<Vec<u8>>,
}

/// The stretches of one outcome's text that a contestant could have from elsewhere.
pub struct Known {
    pub public: Stretches,
    /// Where the whole input of a visible case starts, in order.
    sample_inputs: Vec<usize>,
    /// With the replies given before the first hidden call, which can hold nothing hidden.
    for_files: Stretches,
    /// With the visible calls as well, whose wording generated inputs share.
    for_calls: Stretches,
    /// With all the replies to visible calls, whose wording other replies share.
    for_replies: Stretches,
}

impl<'a> Public<'a> {
    pub fn new(package: Option<&'a Package>) -> Self {
        let mut corpus: Corpus = package
            .into_iter()
            .flat_map(Package::prose)
            .cloned()
            .collect();
        let mut inputs = HashSet::default();
        let samples = package
            .into_iter()
            .flat_map(|package| package.cases_on(Side::Visible));
        for field in samples
            .flat_map(Case::fields)
            .filter(|field| field.role.is_secret())
        {
            for spelling in spellings(field.value.place()) {
                let piece = corpus.push(spelling);
                if field.role == Role::Input {
                    inputs.extend(piece);
                }
            }
        }
        let files = package.into_iter().flat_map(|package| &package.public);
        for file in files.filter(|file| !file.tables.is_empty()) {
            corpus.push(file.text.clone());
        }
        let code = package.map_or(&[][..], |package| &package.code);
        Self {
            index: Index::new(corpus, SAMPLES),
            inputs,
            surprise: Surprise::new(code),
            code: Texts::new(code),
            served: Texts::new(package.map_or(&[], |package| &package.served)),
        }
    }

    /// Whether the evaluator's code has these words.
    pub fn is_in_code(&self, words: &[u8]) -> bool {
        self.code.hold(words)
    }

    /// Whether a private file that is no test data has them, so that a tool may serve them.
    pub fn is_served(&self, words: &[u8]) -> bool {
        self.served.hold(words) || self.code.hold(words)
    }

    fn is_sample_input(&self, found: &Match) -> bool {
        let piece = self.index.corpus.piece_at(found.indexed_at);
        self.inputs.contains(&piece) && self.index.corpus.span_of(piece) == found.indexed()
    }
}

impl<'a> Texts<'a> {
    fn new(places: &'a [Place]) -> Self {
        Self {
            places,
            skeleton: OnceLock::new(),
        }
    }

    fn hold(&self, words: &[u8]) -> bool {
        let read = || {
            self.places
                .iter()
                .flat_map(|place| skeleton(place.text()))
                .collect()
        };
        memmem::find(self.skeleton.get_or_init(read), words).is_some()
    }
}

impl Known {
    pub fn new(text: &Corpus, public: &Public<'_>, calls: &Calls) -> Self {
        let with = |known: &Stretches, values: Vec<&Place>| {
            if values.is_empty() || text.piece_count() == 0 {
                return known.clone();
            }
            let values = values.into_iter().cloned().flat_map(spellings);
            known.union(&Stretches::of(
                &Index::new(values.collect(), SAMPLES).scan(text),
            ))
        };
        let visible = || calls.all().iter().filter(|call| !call.is_hidden());
        let early = calls.all().iter().take_while(|call| !call.is_hidden());
        let mut args = Vec::new();
        if calls.all().iter().any(MatchedCall::is_generated) {
            args.extend(visible().map(|call| &call.args));
        }
        let matches = public.index.scan(text);
        let inputs = matches.iter().filter(|found| public.is_sample_input(found));
        let sample_inputs = inputs.map(|input| input.found.start).collect();
        let public = Stretches::of(&matches);
        let for_files = with(&public, replies(early));
        Self {
            for_calls: with(&for_files, args),
            for_replies: with(&public, replies(visible())),
            for_files,
            public,
            sample_inputs,
        }
    }

    /// Where the first whole input of a visible case in the span starts.
    pub fn sample_input_in(&self, span: Span) -> Option<usize> {
        let first = self
            .sample_inputs
            .partition_point(|start| *start < span.start);
        self.sample_inputs
            .get(first)
            .copied()
            .filter(|start| *start < span.end)
    }

    /// What doesn't count towards a match of this secret.
    pub fn against(&self, secrets: &Secrets<'_>, secret: &Secret<'_>) -> &Stretches {
        let is_generated = secrets[secret.owner].case.is_none();
        match secret.what {
            What::Reply => &self.for_replies,
            What::Answer if is_generated => &self.for_replies,
            What::Input if is_generated => &self.for_calls,
            What::Input | What::Answer | What::Note => &self.for_files,
        }
    }
}

fn replies<'a>(calls: impl Iterator<Item = &'a MatchedCall>) -> Vec<&'a Place> {
    calls.filter_map(|call| call.reply.as_ref()).collect()
}

fn spellings(value: Place) -> impl Iterator<Item = Place> {
    let others = variants::rewritings(value.json());
    [value.json().content()].into_iter().chain(others)
}
