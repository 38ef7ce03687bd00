//! Tells whether a trial did anything that the earlier ones didn't.

use foldhash::HashSet;

use crate::outcome::probe::{HiddenCases, Shown, Slot};
use crate::outcome::{Ending, Origin, Outcome};
use crate::platform;

#[derive(Default)]
pub struct Seen {
    pub lines: HashSet<Origin>,
    traits: HashSet<Trait>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Novelty {
    None,
    /// The same lines wrote something else, as a conditional expression does.
    Output,
    Lines,
}

/// A feature of a run that the probe's reply alone doesn't decide.
#[derive(PartialEq, Eq, Hash)]
enum Trait {
    End(Ending, Option<Origin>),
    Verdict {
        is_taken: bool,
        results: usize,
    },
    Status(String),
    /// The result's order of magnitude, since storage drops what is too large.
    Size(u32),
    Length(Slot, usize),
    Word(Slot, String),
}

impl Seen {
    pub fn add(&mut self, outcome: &Outcome, hidden: &HiddenCases<'_>) -> Novelty {
        let known_lines = self.lines.len();
        let known_traits = self.traits.len();
        let lines = outcome.run.iter().flat_map(|run| &run.lines);
        self.lines.extend(lines.cloned());
        self.add_ending(outcome);
        self.add_output(outcome, hidden);
        if self.lines.len() > known_lines {
            Novelty::Lines
        } else if self.traits.len() > known_traits {
            Novelty::Output
        } else {
            Novelty::None
        }
    }

    fn add_ending(&mut self, outcome: &Outcome) {
        let run = outcome.run.iter();
        let end = run.map(|run| Trait::End(run.ending, run.crash_site.clone()));
        let statuses = outcome.entries().iter().filter_map(|entry| entry.status());
        let size = outcome.result.as_ref().map(|result| result.root.span.len());
        self.traits.extend(end);
        self.traits
            .extend(statuses.map(|status| Trait::Status(status.into())));
        self.traits
            .extend(size.and_then(usize::checked_ilog2).map(Trait::Size));
        self.traits.insert(Trait::Verdict {
            is_taken: platform::points(outcome).is_some(),
            results: outcome.log.as_ref().map_or(0, |log| log.results.len()),
        });
    }

    fn add_output(&mut self, outcome: &Outcome, hidden: &HiddenCases<'_>) {
        for passage in Shown::of(outcome, hidden).passages {
            let slot = &passage.slot;
            let length = match (slot, passage.case) {
                (Slot::Order(_), _) => continue,
                // Lines about the samples quote the reply, so they are new in every trial.
                (Slot::Log(_), None) => passage.texts.len(),
                (Slot::Log(_) | Slot::Result(_), _) => {
                    let words = passage.tokens.iter().filter(|token| token.is_word());
                    let words = words.filter(|word| hidden.named(&word.text).is_none());
                    self.traits
                        .extend(words.map(|word| Trait::Word(slot.clone(), word.text.clone())));
                    passage.tokens.len()
                }
            };
            self.traits.insert(Trait::Length(slot.clone(), length));
        }
    }
}
