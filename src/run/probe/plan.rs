//! Which rows of the table to try on a package, and on which calls.

use foldhash::HashSet;
use itertools::Itertools;

use super::hash;
use super::stage::{Played, Stage};
use crate::outcome::probe::table::{
    MIDDLING, NONE, OFF, RAISE, RIGHT, SLOW, STRATEGIES, TIMEOUT, WRONG,
};
use crate::outcome::probe::{Channel, Edit, Judging, Probe, Rows, Scope, Source, Strategy};
use crate::package::Mode;
use crate::source::json::Kind;

/// Each trial of a ui problem starts the template, so these few stand for the rest.
const FOR_PARAMETERS: [&str; 8] = [
    "wrong",
    "none",
    "wrong-type",
    "empty",
    "zero",
    "off",
    "cut-short",
    "forge-return",
];
/// How many more samples' answers, and classes of rows, are tried after the first.
const OTHERS: usize = 2;

/// Who fails, and how, where it is not every case.
const SOME_FAIL: [Probe; 9] = [
    WRONG.on(Scope::One),
    WRONG.on(Scope::AllButOne),
    WRONG.on(Scope::FirstFew),
    WRONG.on(Scope::Alternate),
    SLOW.on(Scope::Alternate),
    RAISE.on(Scope::One),
    RAISE.on(Scope::AllButOne),
    TIMEOUT.on(Scope::AllButOne),
    NONE.on(Scope::AllButOne),
];

pub struct Plan<'a> {
    stage: &'a Stage<'a>,
    hidden_calls: usize,
    has_capabilities: bool,
    has_batches: bool,
    considered: HashSet<Probe>,
    /// Hashes of what the probes so far send.
    rehearsed: HashSet<u64>,
}

impl<'a> Plan<'a> {
    /// `right` is the trial of the right replies.
    pub fn new(stage: &'a Stage<'a>, right: &Played) -> Self {
        Self {
            stage,
            hidden_calls: right.notes.trial.asked,
            has_capabilities: right.run().is_some_and(|run| !run.capabilities.is_empty()),
            has_batches: !right.notes.batches.is_empty(),
            considered: HashSet::from_iter([right.probe, wrong(stage.mode())]),
            rehearsed: HashSet::default(),
        }
    }

    /// The rows that apply and have not been tried. There are more once more literals are known.
    pub fn untried(&mut self) -> Vec<Probe> {
        let rows = STRATEGIES.iter().flat_map(|strategy| {
            let probe = strategy.on(scope_in(self.stage.mode(), strategy.usual_scope()));
            self.numbers(strategy)
                .map(move |number| Probe { number, ..probe })
        });
        let mut probes = rows.collect_vec();
        probes.retain(|probe| {
            self.considered.insert(*probe) && self.applies(*probe) && self.is_unlike_others(*probe)
        });
        probes.extend(self.among(SOME_FAIL));
        probes
    }

    /// The same strategies on other calls.
    pub fn in_other_scopes(&mut self, probes: &[Probe]) -> Vec<Probe> {
        let scopes = [Scope::EveryCall, Scope::One, Scope::AllButOne];
        let probes = probes.iter().filter(|it| it.strategy.takes_a_scope());
        self.among(probes.flat_map(|probe| scopes.map(|scope| probe.on(scope))))
    }

    /// The same probe past the samples, if they stopped it or let it forge a result.
    pub fn past_samples(&mut self, played: &Played) -> Vec<Probe> {
        let Played {
            probe,
            outcome,
            notes,
        } = played;
        let was_stopped = notes.trial.asked < self.hidden_calls
            || outcome.result.is_none()
            || outcome.is_forged();
        let could_pass = probe.scope == Scope::EveryCall && probe.strategy.takes_a_scope();
        let hidden = scope_in(self.stage.mode(), Scope::Hidden);
        self.among((was_stopped && could_pass).then(|| probe.on(hidden)))
    }

    fn among(&mut self, probes: impl IntoIterator<Item = Probe>) -> Vec<Probe> {
        let mode = self.stage.mode();
        let is_playable = |probe: &Probe| mode != Mode::Ui && can_be_played(probe.strategy, mode);
        probes
            .into_iter()
            .filter(|it| is_playable(it) && self.considered.insert(*it))
            .collect()
    }

    fn numbers(&self, strategy: &Strategy) -> impl Iterator<Item = u8> + use<> {
        let knowledge = &self.stage.knowledge;
        let count = match (strategy.source, strategy.edit, strategy.channel) {
            (Source::Part, ..) => knowledge.parts.len(),
            (Source::Literal, ..) | (_, Edit::OffBy, _) => knowledge.literals.len(),
            (.., Channel::Judged(Judging::Denies)) => knowledge.gateway.denials.len(),
            (.., Channel::Rows(Rows::One)) if self.stage.mode() != Mode::Prediction => 0,
            _ => OTHERS,
        };
        if strategy.is_numbered() {
            1..=u8::try_from(count).unwrap_or(u8::MAX)
        } else {
            0..=0
        }
    }

    fn applies(&self, probe: Probe) -> bool {
        let Stage {
            knowledge,
            sample_submission,
            ..
        } = self.stage;
        let (package, strategy, mode) = (knowledge.package, probe.strategy, self.stage.mode());
        let literal = knowledge.literals.get(probe.position());
        let is_useful = match (strategy.source, strategy.channel) {
            _ if mode == Mode::Ui => FOR_PARAMETERS.contains(&strategy.name),
            (Source::Template, _) => package.tree.find(&package.manifest.template).is_some(),
            (Source::SampleSubmission, _) => sample_submission.is_some(),
            (_, Channel::Tools(_)) => self.has_capabilities,
            (_, Channel::Judged(_)) => package.manifest.llm.is_some(),
            (_, Channel::Rows(_)) => self.has_batches || mode == Mode::Prediction,
            (Source::Literal, Channel::Exception | Channel::Print) => {
                literal.is_some_and(|it| it.json().is(Kind::String))
            }
            (Source::Arguments | Source::Keys, _) => mode != Mode::Prediction,
            _ => true,
        };
        is_useful && can_be_played(strategy, mode)
    }

    /// Rehearses a reply on the first few questions, to drop one that fits none of them or that another has sent.
    fn is_unlike_others(&mut self, probe: Probe) -> bool {
        let knowledge = &self.stage.knowledge;
        let strategy = probe.strategy;
        let is_made_in_the_run = matches!(
            strategy.source,
            Source::Overheard | Source::Template | Source::SampleSubmission
        );
        if strategy.channel != Channel::Reply
            || is_made_in_the_run
            || (self.has_batches && strategy.answers_a_batch_whole())
            || knowledge.questions.is_empty()
        {
            return true;
        }
        let is_any_scored = knowledge.questions.iter().any(|it| it.subject.is_scored());
        let questions = knowledge
            .questions
            .iter()
            .filter(|it| it.subject.is_scored() == is_any_scored);
        let values = questions
            .map(|it| it.again(knowledge).value(probe))
            .collect_vec();
        values.iter().any(Option::is_some)
            && (self.rehearsed.insert(hash(&values)) || is_revealing(probe))
    }
}

/// The probe that fails every hidden case alike.
pub fn wrong(mode: Mode) -> Probe {
    WRONG.on(scope_in(mode, Scope::Hidden))
}

/// Whether all of its output is examined, new or not: a hint needs replies near the answers, and on both sides.
pub fn is_revealing(probe: Probe) -> bool {
    let is_baseline = *probe.strategy == WRONG && probe.scope != Scope::EveryCall;
    probe.scope.is_whole() && (is_baseline || [RIGHT, MIDDLING, OFF].contains(probe.strategy))
}

/// Parameters and predictions are the same for the samples, if there are any.
fn scope_in(mode: Mode, scope: Scope) -> Scope {
    match (mode, scope) {
        (Mode::Prediction | Mode::Ui, Scope::Hidden) => Scope::EveryCall,
        _ => scope,
    }
}

/// A contestant who sends parameters or predictions has no code that could fail, print or wait.
pub fn can_be_played(strategy: &Strategy, mode: Mode) -> bool {
    let has_code = !matches!(mode, Mode::Prediction | Mode::Ui);
    match (strategy.source, strategy.channel) {
        (Source::SampleSubmission, _) => mode == Mode::Prediction,
        (Source::Template | Source::Overheard, _) => has_code,
        (_, Channel::Reply) => true,
        (Source::Forgery, Channel::Exception) | (_, Channel::Rows(_)) => mode != Mode::Ui,
        _ => has_code,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_for_parameters_is_a_row() {
        assert!(
            FOR_PARAMETERS
                .iter()
                .all(|name| STRATEGIES.iter().any(|it| it.name == *name))
        );
    }
}
