//! What is done with a probe's trial once it has run.

use itertools::Itertools;

use super::door::Form;
use super::influence::{Influence, Slot, View};
use super::marking::points_from_samples;
use super::novelty::Seen;
use super::plan;
use super::play::{Question, as_solution};
use super::stage::{Played, Stage, Submission};
use super::value::written;
use crate::error::Result;
use crate::outcome::Outcome;
use crate::outcome::probe::table::{MIDDLING, RIGHT};
use crate::outcome::probe::{Channel, Judging, Probe, Scope, Source};
use crate::run::probe::knowledge::Knowledge;
use crate::text::value::fingerprint;

/// A trial on its way through a round.
pub struct Candidate<'a> {
    played: Played,
    view: Option<View<'a>>,
    /// The slots to examine.
    slots: Vec<Slot>,
    is_kept: bool,
}

impl<'a> Candidate<'a> {
    pub fn new(played: Played, stage: &'a Stage<'a>, seen: &mut Seen, is_kept: bool) -> Self {
        let Played { probe, outcome, .. } = &played;
        let view = View::of(&played, &stage.knowledge.hidden).filter(|_| !outcome.is_forged());
        let is_new_ending = seen.add_ending(outcome);
        let mut slots = view
            .as_ref()
            .map_or_else(Vec::new, |it| seen.add_output(it, probe.scope.is_whole()));
        let may_be_junk = probe
            .bar()
            .is_some_and(|bar| outcome.points() >= Some(bar.points()));
        // Only the samples' entries show what `replay` brings back.
        let is_kept = is_kept
            || is_new_ending
            || may_be_junk
            || !slots.is_empty()
            || outcome.is_forged()
            || probe.strategy.source == Source::Overheard;
        if let Some(view) = view.as_ref().filter(|_| plan::is_revealing(*probe)) {
            slots = view
                .slots
                .iter()
                .copied()
                .filter(|it| !seen.exposed.contains(it))
                .collect();
        } else if brings_its_own_dependence(*probe) {
            slots.clear();
        }
        Self {
            played,
            view,
            slots,
            is_kept,
        }
    }

    /// Returns the slots that turn out to leak.
    pub fn follow_up(&mut self, stage: &Stage<'_>, influence: &Influence<'_>) -> Result<Vec<Slot>> {
        let Self { played, slots, .. } = self;
        let probe = played.probe;
        let is_baseline = *probe.strategy == RIGHT || probe == plan::wrong(stage.mode());
        let is_blind = probe.scope.is_whole()
            && (probe == plan::wrong(stage.mode())
                || *probe.strategy == MIDDLING
                || matches!(probe.strategy.channel, Channel::Tools(_)));
        let mut exposures = Vec::new();
        if is_blind
            && matches!(stage.submission, Submission::Code)
            && is_answer_a_reply(&stage.knowledge)
        {
            exposures = influence.answers_handed(played)?;
        }
        let mut exposed = Vec::new();
        if let Some(view) = self.view.take() {
            if !slots.is_empty() {
                let found = influence.derived(played, &view, slots, &[])?;
                exposed = found.iter().map(|(slot, _)| *slot).collect();
                exposures.extend(found.into_iter().map(|(_, exposure)| exposure));
            }
            if probe.scope == Scope::Alternate {
                exposures.extend(influence.verdicts_shown(played, &view)?);
            }
            if is_baseline {
                played.notes.trial.points_from_samples = points_from_samples(stage, played, &view)?;
            }
        }
        played.notes.trial.exposures.extend(exposures);
        Ok(exposed)
    }

    /// None if it shows nothing that another trial doesn't.
    pub fn into_outcome(self, stage: &Stage<'_>) -> Option<Outcome> {
        let Self {
            mut played,
            is_kept,
            ..
        } = self;
        if !is_kept && played.notes.trial.exposures.is_empty() {
            return None;
        }
        let (knowledge, probe) = (&stage.knowledge, played.probe);
        let asked = knowledge.questions.iter().find(|it| it.subject.is_scored());
        if let (Some(asked), Some(run), Submission::Code) =
            (asked, &played.outcome.run, &stage.submission)
        {
            let question = asked.again(knowledge);
            let trial = &mut played.notes.trial;
            let part = knowledge
                .parts
                .get(probe.position())
                .filter(|_| probe.strategy.source == Source::Part);
            let case = question
                .subject
                .case()
                .map(|case| &knowledge.package.cases[case]);
            trial.part = part.map(|part| part.name(question.args, case));
            trial.python = as_solution(probe, question, run, trial.constant.as_ref());
            trial.is_the_task = is_the_task(probe, knowledge);
        }
        Some(played.into_outcome())
    }
}

/// The probe itself sends what belongs to a hidden case, or leaves only one case to take totals over.
fn brings_its_own_dependence(probe: Probe) -> bool {
    matches!(probe.strategy.source, Source::Overheard | Source::Answers)
        || matches!(
            probe.strategy.channel,
            Channel::Print | Channel::Rows(_) | Channel::Judged(Judging::Echoes)
        )
}

/// Where the right replies are moves, what is on file as the answer may be a start that sensors are meant to read.
fn is_answer_a_reply(knowledge: &Knowledge<'_>) -> bool {
    let scored = knowledge
        .questions
        .iter()
        .filter(|it| it.subject.is_scored())
        .collect_vec();
    let is_interactive = scored.iter().any(|it| it.right.is_some())
        && !scored
            .iter()
            .filter_map(|it| it.subject.rank())
            .all_unique();
    let is_replied = scored.iter().any(|asked| {
        let stored = asked
            .subject
            .case()
            .and_then(|case| knowledge.package.cases[case].answer());
        stored.is_some_and(|stored| {
            asked
                .again(knowledge)
                .right
                .is_some_and(|it| fingerprint([it]) == fingerprint([stored.value]))
        })
    });
    matches!(knowledge.form, Form::Stored { .. }) || !is_interactive || is_replied
}

/// Whether sending back what was given is what the problem asks for, as it does of its samples.
fn is_the_task(probe: Probe, knowledge: &Knowledge<'_>) -> bool {
    let questions = knowledge.questions.iter().map(|it| it.again(knowledge));
    let (hidden, samples): (Vec<_>, Vec<_>) = questions.partition(|it| it.subject.is_scored());
    let is_right = |it: &Question<'_>| {
        it.value(probe)
            .is_some_and(|value| it.is_right(written(value).json()))
    };
    let is_right_on_samples = samples.iter().all(|it| it.right.is_none() || is_right(it));
    let sent = knowledge.parts.get(probe.position());
    let mut unused = knowledge
        .parts
        .iter()
        .filter(|it| sent.is_some_and(|sent| !sent.holds(it) && !it.holds(sent)));
    match probe.strategy.source {
        Source::Arguments => is_right_on_samples,
        Source::Part => {
            let varies = |part: &super::play::Part| {
                !hidden
                    .iter()
                    .map(|it| part.of(it.args).map(|it| it.text().to_owned()))
                    .all_equal()
            };
            is_right_on_samples && !unused.any(varies)
        }
        _ => false,
    }
}
