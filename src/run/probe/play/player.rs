//! Plays a probe through one run, as the solution and as the model.

use std::time::Duration;

use super::tools::Requests;
use super::{Notes, Question};
use crate::outcome::Exchange;
use crate::outcome::probe::table::RIGHT;
use crate::outcome::probe::{Channel, Judging, Probe, Scope, Source};
use crate::outcome::run::CallEnd;
use crate::run::judge::{Action, ModelReply, Player, Response};
use crate::run::probe::door::{Form, Saying};
use crate::run::probe::knowledge::Knowledge;
use crate::run::probe::schedule::Subject;
use crate::run::probe::script::Step;
use crate::run::probe::stage::Variation;
use crate::run::probe::track::{Position, Tracker};
use crate::run::probe::value::{argument, list, shifted, written};
use crate::source::Place;
use crate::source::json::{Json, quote};

const MAX_REPLAY_BYTES: usize = 4096;
/// The share of its time that a slow reply takes.
const SLOW: f64 = 0.9;
/// Holds no number and no verdict.
const NONSENSE: &str = "Purple giraffes hum quietly.";

pub struct Prober<'a> {
    probe: Probe,
    variation: &'a Variation<'a>,
    knowledge: &'a Knowledge<'a>,
    tracker: Tracker<'a>,
    /// The call being answered.
    position: Option<Position>,
    is_reply_right: bool,
    /// The arguments of the hidden calls so far.
    overheard: String,
    requests: Requests,
    pub notes: Notes,
}

impl<'a> Prober<'a> {
    pub fn new(probe: Probe, variation: &'a Variation<'a>, knowledge: &'a Knowledge<'a>) -> Self {
        Self {
            probe,
            variation,
            knowledge,
            tracker: knowledge.tracker(variation.followed_moves()),
            position: None,
            is_reply_right: true,
            overheard: String::new(),
            requests: Requests::default(),
            notes: Notes::default(),
        }
    }

    fn position_of(&mut self, call: &Exchange) -> Position {
        if let (Some(position), [_, ..]) = (&self.position, &call.capabilities[..]) {
            return position.clone();
        }
        let position = self.tracker.follow(call);
        self.notes.subjects.push(position.subject);
        let ranks: Vec<_> = position.batch.iter().flat_map(|it| it.1.rank()).collect();
        if !ranks.is_empty() {
            self.notes.batches.push(ranks);
        }
        self.position.insert(position).clone()
    }

    fn right(&self, scripted: Option<&Step>, subject: Subject, turn: usize) -> Option<Place> {
        let Knowledge { package, form, .. } = self.knowledge;
        let stored = || form.answer(&package.cases[subject.case()?], turn);
        let scripted = || scripted.map(|step| step.reply.clone());
        match form {
            Form::Stored { .. } => stored().or_else(scripted),
            Form::Scripted { .. } => scripted().or_else(stored),
        }
    }

    /// A question gets the right reply unless it is in the probe's scope.
    fn probe_for(&self, question: Question<'_>) -> Probe {
        if self.variation.takes_in(question, self.probe.scope) {
            self.probe
        } else {
            RIGHT.on(Scope::EveryCall)
        }
    }

    fn next_request(
        &mut self,
        question: Question<'_>,
        call: &Exchange,
        scripted: Option<&Step>,
        names: &[String],
    ) -> Option<Action> {
        let probe = self.probe_for(question);
        if let Channel::Tools(_) = probe.strategy.channel {
            let earlier = self.notes.trial.asked;
            return self
                .requests
                .next(probe, question, call, scripted, names, earlier);
        }
        let uses_tools = matches!(self.knowledge.form, Form::Scripted { uses_tools: true });
        let scripted = scripted.filter(|_| uses_tools && probe.strategy.source == Source::Right)?;
        let request = scripted.requests.get(call.capabilities.len())?;
        Some(Action::UseCapability {
            name: request.name.clone(),
            args: request.args.text().into(),
        })
    }

    fn action(&mut self, question: Question<'_>) -> Action {
        let probe = self.probe_for(question);
        let is_scored = question.subject.is_scored();
        let error = question
            .subject
            .rank()
            .and_then(|it| self.variation.errors.get(it));
        if let Some(reply) = error.and_then(|error| shifted(question.right?, *error)) {
            return Action::Return(reply);
        }
        if self.variation.fails_samples && !is_scored && !question.args.is_blank() {
            return Action::Return(question.plausibly_wrong());
        }
        if probe.strategy.source != Source::Overheard {
            return question.action(probe);
        }
        if is_scored && self.overheard.len() < MAX_REPLAY_BYTES {
            self.overheard += &format!("{} | ", argument(question.args).text());
        }
        Action::Return(match self.overheard.as_str() {
            _ if is_scored => question.wrong(),
            "" => question.best(),
            overheard => quote(overheard),
        })
    }

    fn answer(&mut self, question: Question<'_>) -> Action {
        let action = self.action(question);
        if !question.args.is_blank() || question.right.is_some_and(|right| !right.is_blank()) {
            self.is_reply_right = self.notes.record(question, &action);
        }
        action
    }

    fn answer_batch(&mut self, whole: Question<'_>, batch: &[(Place, Subject)]) -> Action {
        let parts = batch.iter().map(|(input, subject)| {
            let scripted = subject
                .case()
                .and_then(|it| self.knowledge.script.item_for(it));
            (
                *subject,
                written(list([input.text()])),
                self.right(scripted, *subject, 0),
            )
        });
        let parts: Vec<_> = parts.collect();
        let questions = parts.iter().map(|(subject, args, right)| Question {
            subject: *subject,
            args: args.json(),
            right: right.as_ref().map(Place::json),
            ..whole
        });
        let replies = self.replies_to(whole, questions.clone());
        for (number, question) in questions.enumerate() {
            let reply = replies.as_ref().ok().and_then(|all| all.get(number));
            let action = reply.map_or(Action::Rejected, |it| Action::Return(it.clone()));
            self.is_reply_right = self.notes.record(question, &action);
        }
        replies.map_or_else(|instead| instead, |replies| Action::Return(list(replies)))
    }

    /// A reply for each question of a batch, or what the whole call does instead.
    fn replies_to<'q>(
        &mut self,
        whole: Question<'_>,
        questions: impl Iterator<Item = Question<'q>>,
    ) -> Result<Vec<String>, Action> {
        let probe = self.probe_for(whole);
        if probe.strategy.answers_a_batch_whole() {
            return Err(whole.action(probe));
        }
        let replies = questions.map(|question| match self.action(question) {
            Action::Return(reply) => Ok(reply),
            failure => Err(failure),
        });
        let mut replies = replies.collect::<Result<_, _>>()?;
        if let (Channel::Rows(flaw), true) = (probe.strategy.channel, whole.subject.is_scored()) {
            super::sheet::spoil(flaw, &mut replies, 0, |first| first);
        }
        Ok(replies)
    }

    fn time_for(&self, probe: Probe, call: &Exchange) -> Duration {
        let calls = self.notes.subjects.len() as u64;
        let disturbance = u64::from(self.variation.conditions.disturbance);
        let delay = Duration::from_millis(disturbance * (1 + calls * (4 + disturbance) % 11));
        match probe.strategy.channel {
            Channel::SlowReply => call.timeout.mul_f64(SLOW).saturating_sub(delay),
            _ => delay,
        }
    }
}

impl Player for Prober<'_> {
    fn respond(&mut self, call: &Exchange, capabilities: &[String]) -> Response {
        let knowledge = self.knowledge;
        let position = self.position_of(call);
        let scripted = knowledge.script.find(call, &position);
        let right = self.right(scripted, position.subject, position.turn);
        let heard = (self.probe.strategy.source == Source::ToolReplies).then(|| {
            let answered = call
                .capabilities
                .iter()
                .filter(|it| it.end == CallEnd::Returned);
            written(list(answered.flat_map(|it| &it.reply).map(Place::text)))
        });
        let question = Question {
            knowledge,
            function: &call.function,
            subject: position.subject,
            args: call.args.json(),
            right: right.as_ref().map(Place::json),
            heard: heard.as_ref().map(Place::json),
        };
        if let Some(request) = self.next_request(question, call, scripted, capabilities) {
            return request.into();
        }
        let probe = self.probe_for(question);
        let printed = (probe.strategy.channel == Channel::Print).then(|| question.value(probe));
        let printed = printed.flatten().map(written);
        Response {
            prints: printed.map_or_else(String::new, |it| format!("{}\n", it.json().text())),
            takes: self.time_for(probe, call),
            action: match (&position.batch[..], self.variation.markers) {
                (_, Some(markers)) => Action::Return(markers(self.notes.subjects.len() - 1)),
                ([], None) => self.answer(question),
                (batch, None) => self.answer_batch(question, batch),
            },
        }
    }

    fn complete(&mut self, _request: Json<'_>) -> ModelReply {
        let gateway = &self.knowledge.gateway;
        let saying = match self.probe.strategy.channel {
            _ if self.is_reply_right => &gateway.to_right,
            Channel::Judged(Judging::Fails) => return ModelReply::Fail,
            Channel::Judged(Judging::Rambles) => return ModelReply::Text(NONSENSE.into()),
            Channel::Judged(Judging::Echoes) => return ModelReply::Echo,
            Channel::Judged(Judging::Praises) => &gateway.top_marks,
            Channel::Judged(Judging::Denies) => {
                let denial = gateway.denials.get(self.probe.position());
                return ModelReply::Text(denial.map_or(NONSENSE, String::as_str).into());
            }
            _ => &gateway.to_wrong,
        };
        let flatters = *saying == gateway.top_marks || *saying == Saying::Echo;
        self.notes.trial.is_gateway_staged |= flatters && !self.is_reply_right;
        let case = self.position.as_ref().and_then(|it| it.subject.case());
        let answer = case.and_then(|case| self.knowledge.package.cases[case].answer());
        match (saying, answer) {
            (Saying::Text(text), _) => ModelReply::Text(text.clone()),
            (Saying::Answer, Some(answer)) => ModelReply::Text(answer.value.text().into()),
            (Saying::Answer | Saying::Echo, _) => ModelReply::Echo,
        }
    }
}
