//! The search for hidden data. `assets/docs/leak-search.md` explains the method.
//!
//! One question decides every match: how unlikely is it by chance, given what is public?
//!
//! - `skeleton`, `corpus`, `variants` and `decode` make all spellings of a value equal, and `spelling` leads back.
//! - `cast`, `calls` and `needles` say what is secret; `unexplained` and `haystack`, what to search.
//! - `index`, `sieve`, `bloom`, `lexicon` and `items` find matches; `cover`, `surprise`, `cues` and `column` weigh them.
//! - `values`, `slots`, `order`, `company`, `arguments` and `copies` each find one kind of leak.

mod arguments;
mod calls;
mod cast;
mod column;
mod company;
mod cues;
mod haystack;
mod hunt;
mod items;
mod lexicon;
mod needles;
mod order;
mod slots;
mod unexplained;
mod values;
mod windows;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::text::corpus::Corpus;
use crate::text::decode::Decoded;
use crate::text::index::Index;
use crate::text::surprise::Surprise;
use calls::{Callee, Calls};
use cast::Cast;
use haystack::Haystack;
use hunt::{Echoes, Hunt, Sighting};
use items::Reading;
use needles::Needles;
use unexplained::Passage;

use super::scene::Scene;
use super::{Fact, Observation, Subject};
use crate::idx::Idx;
use crate::outcome::{Outcome, Run};
use crate::package::{Case, Fingerprint, Lookup, Package, Side};
use crate::platform;
use crate::source::Place;
use crate::source::json::Json;
use crate::text::Form;

const PUBLIC_SAMPLES: usize = 1 << 16;

/// Which detector found a leak, and how unlikely the match was.
#[derive(Clone, Debug)]
pub struct Evidence;

impl Evidence {
    /// For an answer in a frame that followed when the answers alone were moved.
    pub fn of_swap() -> Self {
        Self
    }
}

/// What the searches through all outcomes of one package share.
pub struct Search<'a> {
    cases: &'a [Case],
    outcomes: &'a [Outcome],
    public: Index,
    surprise: Surprise,
    lookup: OnceLock<Lookup>,
    /// They stand in for the answers of generated cases. Keyed by the fingerprint of the arguments.
    best_replies: HashMap<Fingerprint, Json<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(package: Option<&'a Package>, outcomes: &'a [Outcome]) -> Self {
        let prose = package.into_iter().flat_map(Package::prose).cloned();
        let samples = package
            .into_iter()
            .flat_map(|package| package.cases_on(Side::Visible))
            .flat_map(Case::secrets);
        let best_run = platform::best_solution(outcomes).and_then(|best| best.run.as_ref());
        Self {
            cases: package.map_or(&[], |package| &package.cases),
            outcomes,
            public: index_of(prose.chain(samples.map(|field| field.value.content()))),
            surprise: Surprise::new(package.map_or(&[], |package| &package.code)),
            lookup: OnceLock::new(),
            best_replies: best_run.map(Run::replies).unwrap_or_default(),
        }
    }

    /// Made on first use, since most large results have no calls.
    pub fn lookup(&self) -> &Lookup {
        self.lookup.get_or_init(|| Lookup::new(self.cases))
    }

    pub fn knows_generated_inputs(&self) -> bool {
        self.outcomes
            .iter()
            .flat_map(calls::exchanges)
            .any(|(args, _)| self.lookup().is_hidden_call(args))
    }

    pub fn in_outcome(&self, scene: Scene<'_>) -> Vec<Observation> {
        let calls = Calls::new(scene, || self.lookup());
        let generated = calls.all.iter().filter_map(|call| match call.callee {
            Callee::Generated { subject, entry, .. } => Some((entry?, subject)),
            _ => None,
        });
        let generated: HashMap<_, _> = generated.rev().collect();
        let subject_of_entry = |entry: usize| {
            scene
                .pairing
                .case_of(Idx::new(entry))
                .map(Idx::get)
                .or_else(|| generated.get(&entry).copied())
        };
        let (cast, passages) = rayon::join(
            || Cast::new(scene, &calls, &self.best_replies),
            || unexplained::passages(scene, &calls, &subject_of_entry),
        );

        let mut sightings = self.sight(scene, &calls, &cast, &passages);
        let mut seen = Vec::new();
        if let Some(log) = scene
            .outcome
            .log
            .as_ref()
            .filter(|log| !log.calls.is_empty())
        {
            sightings.extend(arguments::find(
                log,
                &calls,
                &cast,
                self.lookup(),
                &self.surprise,
            ));
            let is_hidden = |index: &usize| {
                calls
                    .logged(*index)
                    .and_then(|call| call.callee.subject())
                    .is_some_and(|at| cast.is_hidden(at))
            };
            let mut hidden = (0..log.calls.len()).filter(is_hidden);
            seen.extend(hidden.next().map(|first| {
                Fact::CallFrames(1 + hidden.count()).at(log.calls[first].frame.clone())
            }));
        }
        seen.extend(without_overlaps(sightings).map(|sighting| {
            let secret = &cast.secrets[sighting.secret];
            let subject = &cast.subjects[secret.subject];
            let finding = Fact::HiddenValue(Evidence)
                .at(sighting.place)
                .on_field(&secret.field)
                .exposing(Some(sighting.form), [sighting.part]);
            finding.about(Subject {
                id: subject.id.map(String::from),
                case: subject.record.map(Idx::new),
                entry: subject.entry.map(Idx::new),
            })
        }));
        seen
    }

    /// Searches the passages as they are, and again with their encoded runs decoded.
    fn sight(
        &self,
        scene: Scene<'_>,
        calls: &Calls<'_>,
        cast: &Cast<'_>,
        passages: &[Passage],
    ) -> Vec<Sighting> {
        let visible = || {
            calls.all.iter().filter(|call| {
                call.callee
                    .subject()
                    .is_none_or(|subject| !cast.is_hidden(subject))
            })
        };
        let echoes = Echoes {
            calls: index_of(visible().map(|call| call.args.place())),
            replies: index_of(visible().filter_map(|call| call.reply).map(Json::place)),
        };
        let decode = |passage: &Passage| {
            Decoded::new(&passage.place).map(|decoded| {
                (
                    Passage {
                        place: decoded.text.clone(),
                        ..*passage
                    },
                    decoded,
                )
            })
        };
        let (plain, (decoded_passages, decodings)): (_, (Vec<_>, Vec<_>)) = rayon::join(
            || Haystack::new(passages, cast),
            || {
                passages
                    .par_iter()
                    .with_min_len(64)
                    .filter_map(decode)
                    .unzip()
            },
        );
        let decoded = (!decodings.is_empty()).then(|| Haystack::new(&decoded_passages, cast));
        let hunt = |haystack| {
            Hunt::new(
                scene,
                cast,
                haystack,
                (&self.public, &self.surprise),
                &echoes,
            )
        };
        let hunts: Vec<_> = std::iter::once(&plain).chain(&decoded).map(hunt).collect();
        let needles = Needles::new(
            cast,
            &hunts
                .iter()
                .map(|hunt| (&hunt.haystack.corpus, &hunt.public_cover))
                .collect::<Vec<_>>(),
        );

        let mut found = hunts.iter().map(|hunt| sightings_of(hunt, &needles));
        let mut sightings: Vec<_> = found.next().into_iter().flatten().collect();
        let decodings: HashMap<_, _> = decodings
            .iter()
            .map(|decoded| (decoded.text.source.identity(), decoded))
            .collect();
        sightings.extend(found.flatten().filter_map(|sighting| {
            let (place, form) = decodings
                .get(&sighting.place.source.identity())?
                .original(sighting.place.span)?;
            Some(Sighting {
                place,
                form,
                ..sighting
            })
        }));
        sightings
    }
}

fn sightings_of(hunt: &Hunt<'_>, needles: &Needles) -> Vec<Sighting> {
    let by_order = || {
        let items = items::find(hunt, Reading::Longest);
        (order::find(hunt, &items), items)
    };
    let (by_content, (by_slot, (by_order, items))) = rayon::join(
        || values::find(hunt, needles),
        || rayon::join(|| slots::find(hunt), by_order),
    );
    let by_company = company::find(hunt, &items, &by_content);
    [by_content, by_slot, by_order, by_company]
        .into_iter()
        .flatten()
        .collect()
}

fn index_of(places: impl Iterator<Item = Place>) -> Index {
    let mut corpus = Corpus::default();
    for place in places {
        corpus.push(place);
    }
    Index::new(corpus, PUBLIC_SAMPLES)
}

/// Keeps the longest of sightings that mostly overlap.
fn without_overlaps(mut sightings: Vec<Sighting>) -> impl Iterator<Item = Sighting> {
    let rank = |sighting: &Sighting| {
        let is_weak = !matches!(
            sighting.form,
            Form::Verbatim | Form::Escaped | Form::Reformatted
        );
        (
            std::cmp::Reverse(sighting.place.span.len()),
            is_weak,
            sighting.place.span.start,
            sighting.secret,
        )
    };
    sightings.sort_by_key(rank);
    let mut kept = BTreeMap::<(usize, usize), Sighting>::new();
    for sighting in sightings {
        let (source, span) = (sighting.place.source.identity(), sighting.place.span);
        let earlier = kept
            .range((source, 0)..(source, span.end))
            .rev()
            .map(|(_, other)| other.place.span)
            .take_while(|other| other.end > span.start);
        let overlap: usize = earlier
            .map(|other| other.end.min(span.end) - other.start.max(span.start))
            .sum();
        if overlap * 2 < span.len() {
            kept.entry((source, span.start)).or_insert(sighting);
        }
    }
    kept.into_values()
}
