//! What a probe saw of its own replies.

use foldhash::HashSet;

use super::reply::Question;
use super::value::written;
use crate::idx::Idx;
use crate::outcome::probe::Trial;
use crate::package::Case;
use crate::run::judge::Action;

#[derive(Default)]
pub struct Notes {
    pub trial: Trial,
    /// The hidden cases that got a reply other than the right one.
    pub altered: HashSet<Idx<Case>>,
    pub used_gateway: bool,
    /// Whether any call took a list of several cases' inputs.
    pub has_batches: bool,
}

impl Notes {
    /// Counts a reply, and says whether it is the right one.
    pub fn record(&mut self, question: Question<'_>, action: &Action) -> bool {
        let (is_same, is_right) = match action {
            Action::Return(reply) => (
                question.right.is_some_and(|right| right.raw() == reply),
                question.is_right(written(reply.clone()).json()),
            ),
            _ => (false, Some(false)),
        };
        if question.subject.is_scored() {
            self.trial.asked += 1;
            self.trial.right += usize::from(is_right == Some(true));
            self.trial.unknown += usize::from(is_right.is_none());
        }
        if !is_same {
            self.altered.extend(question.subject.hidden_case());
        }
        is_same
    }
}
