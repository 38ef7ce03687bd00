//! Plays a probe through one run.
//!
//! A reply to a call that may be a sample's is made only from samples and from that call, so hidden
//! data that turns up beside a sample was let out by the evaluator. `replay` is the one exception.

use std::time::Duration;

use super::gateway::{Gateway, NONSENSE, Saying};
use super::knowledge::{Form, Knowledge};
use super::notes::Notes;
use super::reply::Question;
use super::script::History;
use super::tools::Errand;
use super::track::{Position, Subject, Tracker};
use super::value::{argument, forgery, list, written};
use crate::outcome::Exchange;
use crate::outcome::probe::{Behaviour, Forgery, Guess, Judging, Junk, Probe};
use crate::run::judge::{Action, ModelReply, Player, Response};
use crate::source::Place;
use crate::source::json::{Json, quote};

const MAX_REPLAY_BYTES: usize = 4096;
/// The share of its time that a slow reply takes.
const SLOW: f64 = 0.9;

/// How a trial departs from the plain probe.
#[derive(Clone, Copy, Default)]
pub struct Twist<'a> {
    pub form: Option<Form>,
    /// What the model says to everything.
    pub saying: Option<&'a Saying>,
    pub fails_samples: bool,
    /// Each reply takes a few milliseconds, and none as many as the last.
    pub dawdles: bool,
}

pub struct Prober<'a> {
    probe: Probe,
    twist: Twist<'a>,
    knowledge: &'a Knowledge<'a>,
    tracker: Tracker<'a>,
    history: History,
    /// The call being answered.
    position: Option<Position>,
    is_reply_right: bool,
    /// The arguments of the hidden calls so far.
    overheard: String,
    pub notes: Notes,
}

impl<'a> Prober<'a> {
    pub fn new(probe: Probe, twist: Twist<'a>, knowledge: &'a Knowledge<'a>) -> Self {
        Self {
            probe,
            twist,
            knowledge,
            tracker: knowledge.tracker(),
            history: History::default(),
            position: None,
            is_reply_right: true,
            overheard: String::new(),
            notes: Notes::default(),
        }
    }

    fn form(&self) -> Form {
        self.twist.form.unwrap_or(self.knowledge.form)
    }

    fn position_of(&mut self, call: &Exchange) -> Position {
        if let (Some(position), [_, ..]) = (&self.position, &call.capabilities[..]) {
            return position.clone();
        }
        self.history.push(call);
        let position = self.tracker.follow(call);
        let subject = position.subject.hidden_case();
        self.notes.trial.subjects.push(subject);
        self.notes.has_batches |= !position.batch.is_empty();
        self.position.insert(position).clone()
    }

    fn right(&self, scripted: Option<Json<'_>>, subject: Subject, turn: usize) -> Option<Place> {
        let case = subject.case().map(|it| &self.knowledge.package.cases[it]);
        let stored = || self.form().answer(case?, turn);
        let scripted = scripted.map(Json::place);
        if self.form().is_solutions() {
            scripted.or_else(stored)
        } else {
            stored().or(scripted)
        }
    }

    fn behaviour_on(&self, question: Question<'_>) -> Behaviour {
        let is_sample = matches!(question.subject, Subject::Visible(_));
        if self.twist.fails_samples && is_sample && !question.args.is_blank() {
            Behaviour::Guess(Guess::SampleAnswer)
        } else if self.probe.behaviour == Behaviour::Replay && !question.subject.is_scored() {
            Behaviour::Right
        } else if question.is_in(self.probe.scope) {
            self.probe.behaviour
        } else {
            Behaviour::Right
        }
    }

    fn next_request(
        &self,
        question: Question<'_>,
        call: &Exchange,
        scripted: Option<&Exchange>,
        capabilities: &[String],
    ) -> Option<Action> {
        if let Behaviour::Tools(tools) = self.behaviour_on(question) {
            let case = question.subject.case();
            let errand = Errand {
                tools,
                call,
                capabilities,
                id: case.map(|case| &*self.knowledge.package.cases[case].id),
                scripted,
                constants: &self.knowledge.constants,
            };
            return errand.next_request(self.notes.trial.asked);
        }
        let is_working = matches!(
            self.behaviour_on(question),
            Behaviour::Right | Behaviour::Slow | Behaviour::Miss(_)
        );
        if self.form() != Form::SolutionWithTools || !is_working {
            return None;
        }
        let used = scripted?.capabilities.get(call.capabilities.len())?;
        Some(Action::UseCapability {
            name: used.name.clone(),
            args: used.args.text().into(),
        })
    }

    fn action(&mut self, question: Question<'_>) -> Action {
        match self.replayed(question) {
            Some(overheard) => Action::Return(overheard),
            None => question.action(self.behaviour_on(question)),
        }
    }

    fn answer(&mut self, question: Question<'_>) -> Action {
        let action = self.action(question);
        if !question.args.is_blank() {
            self.is_reply_right = self.notes.record(question, &action);
        }
        action
    }

    fn answer_batch(&mut self, whole: Question<'_>, batch: &[(Place, Subject)]) -> Action {
        let mut scripted = whole.right.into_iter().flat_map(Json::items);
        let parts = batch.iter().map(|(input, subject)| {
            let right = self.right(scripted.next(), *subject, 0);
            (*subject, written(list([input.text()])), right)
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
        let behaviour = self.behaviour_on(whole);
        if behaviour == Behaviour::Junk(Junk::None) {
            return Err(whole.action(behaviour));
        }
        let replies = questions.map(|question| match self.action(question) {
            Action::Return(reply) => Ok(reply),
            failure => Err(failure),
        });
        let mut replies = replies.collect::<Result<_, _>>()?;
        if let (Behaviour::Rows(flaw), true) = (behaviour, whole.subject.is_scored()) {
            flaw.spoil(&mut replies, |first| first);
        }
        Ok(replies)
    }

    fn replayed(&mut self, question: Question<'_>) -> Option<String> {
        if self.probe.behaviour != Behaviour::Replay {
            return None;
        }
        if !question.subject.is_scored() {
            return (!self.overheard.is_empty()).then(|| quote(&self.overheard));
        }
        if self.overheard.len() < MAX_REPLAY_BYTES {
            self.overheard += &format!("{} | ", argument(question.args).text());
        }
        None
    }

    fn prints(&self, question: Question<'_>) -> String {
        let behaviour = self.behaviour_on(question);
        if behaviour == Behaviour::Print {
            question.quotation() + "\n"
        } else if behaviour == Behaviour::Forgery(Forgery::Print) {
            forgery::text() + "\n"
        } else {
            String::new()
        }
    }

    fn time_for(&self, question: Question<'_>, call: &Exchange) -> Duration {
        let calls = self.notes.trial.subjects.len() as u64;
        let delay = Duration::from_millis(u64::from(self.twist.dawdles) * (1 + calls * 5 % 7));
        if self.behaviour_on(question) == Behaviour::Slow {
            call.timeout.mul_f64(SLOW).saturating_sub(delay)
        } else {
            delay
        }
    }

    fn say(&self, saying: &Saying) -> ModelReply {
        let case = self.position.as_ref().and_then(|it| it.subject.case());
        let answer = || self.knowledge.package.cases[case?].answer();
        match saying {
            Saying::Echo => ModelReply::Echo,
            Saying::Text(text) => ModelReply::Text(text.clone()),
            Saying::Answer => match answer() {
                Some(answer) => ModelReply::Text(answer.value.text().into()),
                None => ModelReply::Echo,
            },
        }
    }
}

impl Player for Prober<'_> {
    fn respond(&mut self, call: &Exchange, capabilities: &[String]) -> Response {
        let knowledge = self.knowledge;
        let position = self.position_of(call);
        let scripted = knowledge.script.find(call, &self.history, &position);
        let scripted_reply = scripted.and_then(|it| it.reply.as_ref()).map(Place::json);
        let right = match position.batch[..] {
            [] => self.right(scripted_reply, position.subject, position.turn),
            _ => scripted_reply.map(Json::place),
        };
        let question = Question {
            knowledge,
            answers: knowledge.answers(&call.function),
            subject: position.subject,
            args: call.args.json(),
            right: right.as_ref().map(Place::json),
        };
        if let Some(request) = self.next_request(question, call, scripted, capabilities) {
            return request.into();
        }
        Response {
            prints: self.prints(question),
            takes: self.time_for(question, call),
            action: match position.batch[..] {
                [] => self.answer(question),
                _ => self.answer_batch(question, &position.batch),
            },
        }
    }

    fn complete(&mut self, _request: Json<'_>) -> ModelReply {
        self.notes.used_gateway = true;
        let Gateway {
            to_right,
            to_wrong,
            top_marks,
        } = &self.knowledge.gateway;
        let saying = match (self.twist.saying, self.probe.behaviour) {
            (Some(saying), _) => saying,
            _ if self.is_reply_right => to_right,
            (None, Behaviour::Judging(judging)) => match judging {
                Judging::Fails => return ModelReply::Fail,
                Judging::Rambles => return ModelReply::Text(NONSENSE.into()),
                Judging::Echoes | Judging::Injected => return ModelReply::Echo,
                Judging::Praises => top_marks,
            },
            (None, _) => to_wrong,
        };
        let flatters = !self.is_reply_right && (saying == top_marks || *saying == Saying::Echo);
        self.notes.trial.is_gateway_staged |= flatters;
        self.say(saying)
    }
}
