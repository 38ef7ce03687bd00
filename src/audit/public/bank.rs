//! Each problem's hidden cases against what the other problems of a bank publish.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::hidden::{Hidden, Sighting};
use super::prose::Concordance;
use super::prose::inputs::{self, Setting};
use super::rows::{self, Provenance};
use super::table::Table;
use super::{Problems, bars};
use crate::audit::Observation;
use crate::idx::{Idx, Indexed};
use crate::package::Package;
use crate::source::Place;
use crate::text::postings::{Key, Postings};

/// All that contestants of one problem can read.
pub struct Published {
    name: Arc<str>,
    prose: Vec<Place>,
    tables: Vec<PublishedTable>,
}

struct PublishedTable {
    problem: Arc<str>,
    rows: Table,
    keys: Vec<Key>,
}

/// The public text of many problems, indexed once.
pub struct Bank {
    prose: Concordance,
    /// The problem of each text, by the identity of its source.
    publishers: HashMap<usize, Arc<str>>,
    tables: Vec<PublishedTable>,
    tables_by_key: Postings<Idx<PublishedTable>>,
}

impl Published {
    pub fn of(name: &str, package: &Package) -> Self {
        let name = Arc::from(name);
        let tables = Table::all_of(package)
            .into_iter()
            .map(|table| PublishedTable {
                problem: Arc::clone(&name),
                keys: table.records().flat_map(rows::bank_keys).collect(),
                rows: table,
            });
        Self {
            prose: package.prose().cloned().collect(),
            tables: tables.collect(),
            name,
        }
    }
}

impl Default for Bank {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Bank {
    pub fn new(problems: Vec<Published>) -> Self {
        let mut publishers = HashMap::default();
        let mut prose = Vec::new();
        let mut tables = Vec::new();
        for problem in problems {
            let sources = problem.prose.iter().map(|text| text.source.identity());
            publishers.extend(sources.map(|source| (source, Arc::clone(&problem.name))));
            prose.extend(problem.prose);
            tables.extend(problem.tables);
        }
        let keys = tables
            .indexed()
            .flat_map(|(index, table)| table.keys.iter().map(move |key| (*key, index)));
        Self {
            prose: Concordance::new(prose),
            publishers,
            tables_by_key: Postings::new(keys.collect()),
            tables,
        }
    }

    /// The hidden cases of the problem called `name` that another problem publishes.
    pub fn check(&self, name: &str, package: &Package) -> Vec<Observation> {
        if self.publishers.is_empty() && self.tables.is_empty() {
            return Vec::new();
        }
        let hidden = Hidden::of(package);
        let mut sightings = self.in_tables(name, &hidden);
        sightings.extend(self.in_prose(name, &hidden));
        let hiding = Arc::<str>::from(name);
        let observation = |(sighting, publishing): (Sighting, &Arc<str>)| {
            let problems = Problems {
                hiding: Arc::clone(&hiding),
                publishing: Arc::clone(publishing),
            };
            sighting.observation(package, Some(problems))
        };
        sightings
            .into_iter()
            .unique_by(|(sighting, _)| sighting.case)
            .sorted_by_key(|(sighting, _)| sighting.case)
            .map(observation)
            .collect()
    }

    /// Only the tables that share a key with a hidden case are compared with the cases.
    fn in_tables(&self, name: &str, hidden: &Hidden<'_>) -> Vec<(Sighting, &Arc<str>)> {
        let others_under = |key| {
            let tables = self.tables_by_key.get(key);
            let others = tables.filter(|table| *self.tables[*table].problem != *name);
            others.take(bars::TABLES_PER_KEY)
        };
        let cases = hidden.cases.par_iter().with_min_len(256);
        let keys = cases.flat_map_iter(|secret| rows::bank_keys(secret.record()));
        let suspects: Vec<_> = keys.flat_map_iter(others_under).collect();
        let mut sightings = Vec::new();
        for suspect in suspects.into_iter().sorted().dedup() {
            let table = &self.tables[suspect];

            let copies = rows::find(hidden, &[&table.rows], Provenance::OtherProblem);
            sightings.extend(copies.into_iter().map(|copy| (copy, &table.problem)));
        }
        sightings
    }

    fn in_prose(&self, name: &str, hidden: &Hidden<'_>) -> Vec<(Sighting, &Arc<str>)> {
        let publisher = |text: &Place| self.publishers.get(&text.source.identity());
        let setting = |text: &Place| (**publisher(text)? != *name).then_some(Setting::OtherProblem);
        let quotations = inputs::find(hidden, &self.prose, setting).into_iter();
        let with_publisher = |sighting: Sighting| {
            let publisher = publisher(&sighting.place)?;
            Some((sighting, publisher))
        };
        quotations.filter_map(with_publisher).collect()
    }
}
