//! Plays a strategy, in the way that the kind of problem allows: as replies, parameters or a file of predictions.

mod parameters;
mod parts;
mod player;
mod python;
mod question;
mod sheet;
mod sheet_format;
mod tools;

use foldhash::HashSet;

pub use parameters::Parameters;
pub use parts::Part;
pub use player::Prober;
pub use python::as_solution;
pub use question::{Asked, Question};
pub use sheet::Sheet;

use super::cases::Rank;
use super::schedule::Subject;
use super::value::written;
use crate::outcome::probe::Trial;
use crate::run::judge::Action;

/// How many questions of each side are kept, to rehearse strategies on.
const REHEARSED: usize = 12;

/// What a probe saw of its own replies.
#[derive(Default)]
pub struct Notes {
    pub trial: Trial,
    /// One for each call.
    pub subjects: Vec<Subject>,
    pub reached: HashSet<Rank>,
    /// The hidden cases that got a reply other than the right one.
    pub altered: HashSet<Rank>,
    pub questions: Vec<Asked>,
    /// The hidden cases of each call that asks about several.
    pub batches: Vec<Vec<Rank>>,
    kept_questions: [usize; 2],
}

impl Notes {
    /// Counts a reply, and says whether it is the right one as it stands.
    fn record(&mut self, question: Question<'_>, action: &Action) -> bool {
        let reply = match action {
            Action::Return(reply) => Some(reply.as_str()),
            _ => None,
        };
        let is_same = reply.is_some() && question.right.map(|right| right.raw()) == reply;
        let is_scored = question.subject.is_scored();
        if is_scored {
            let trial = &mut self.trial;
            let is_right = |reply: &str| question.is_right(written(reply.into()).json());
            trial.right += usize::from(is_same || reply.is_some_and(is_right));
            trial.asked += 1;
            if trial.asked == 1 {
                trial.constant = reply.map(|reply| written(reply.into()));
            }
            trial
                .constant
                .take_if(|constant| Some(constant.text()) != reply);
        }
        let kept = &mut self.kept_questions[usize::from(is_scored)];
        if *kept < REHEARSED {
            *kept += 1;
            self.questions.push(question.kept());
        }
        self.reached.extend(question.subject.rank());
        self.altered
            .extend(question.subject.rank().filter(|_| !is_same));
        is_same
    }
}
