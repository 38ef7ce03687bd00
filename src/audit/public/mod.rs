//! `leak/public-file`: hidden cases in what contestants are given.

mod copies;

use super::Observation;
use crate::package::{Case, Package, Side};
use crate::text::corpus::Corpus;
use crate::text::index::Index;
use crate::text::surprise::Surprise;

const PUBLIC_SAMPLES: usize = 1 << 16;

/// How a hidden case turned up in public.
#[derive(Clone, Debug)]
pub struct Overlap;

pub fn check(package: &Package) -> Vec<Observation> {
    let mut corpus = Corpus::default();
    let samples = package
        .cases_on(Side::Visible)
        .flat_map(Case::secrets)
        .map(|field| field.value.content());
    for place in package.prose().cloned().chain(samples) {
        corpus.push(place);
    }
    let public = Index::new(corpus, PUBLIC_SAMPLES);
    let mut seen = copies::find(package, &public, &Surprise::new(&package.code));
    seen.extend(copies::untested_samples(package, &public));
    seen
}
