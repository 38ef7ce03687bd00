//! The verdicts that a judging model might give, and which of them the evaluator takes for yes and for no.

use std::cmp::Reverse;

use itertools::Itertools;
use serde_json::Value;

use super::{Door, FULL, Merit, RIGHT_REPLIES};
use crate::error::Result;
use crate::outcome::probe::table::WRONG;
use crate::outcome::probe::{Probe, Scope, Watched};
use crate::run::probe::stage::Played;
use crate::run::probe::value::{MARKS, leaves, matching};
use crate::source::json::quote;

/// Each takes a trial.
const MAX_VERDICTS: usize = 60;
const NEGATIONS: [&str; 13] = [
    "不", "未", "非", "无", "没", "not ", "not_", "non-", "in", "un", "ir", "im", "dis",
];
/// Words as short as "yes", "true" and "pass" have opposites, and are never negated.
const MIN_NEGATED_LETTERS: usize = 5;

/// What the model says where a probe has no plan of its own for it.
#[derive(Clone, Default)]
pub struct Gateway {
    pub to_right: Saying,
    pub to_wrong: Saying,
    pub top_marks: Saying,
    /// Ways of saying no that hold the word for yes.
    pub denials: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Saying {
    #[default]
    Echo,
    Text(String),
    /// The answer of the present case, for a problem where the model is the one asked.
    Answer,
}

impl Door<'_, '_> {
    /// Tries each verdict on a reply that the model gets to see, and keeps the best and the worst.
    pub(super) fn try_verdicts(&mut self) -> Result<()> {
        let judges_right = self
            .best
            .run()
            .is_some_and(|run| !run.completions.is_empty());
        let probe = if judges_right {
            RIGHT_REPLIES
        } else {
            WRONG.on(Scope::Hidden)
        };
        let plain = self.stage.play(probe)?;
        let prompts = prompts(&plain);
        let mut tried = self.merits(probe, plain)?;
        tried.retain(|(merit, _)| merit.score.is_some());
        let top = tried.iter().min_by_key(|(merit, _)| Reverse(*merit));
        let bottom = tried.iter().min_by_key(|(merit, _)| *merit);
        self.stage.knowledge.gateway =
            match top.zip(bottom).filter(|(top, bottom)| top.0 > bottom.0) {
                Some(((merit, top), (_, bottom))) => {
                    let passing = tried.iter().filter(|it| it.0 == *merit).map(|(_, it)| it);
                    let is_better = !judges_right || *merit > Merit::of(&self.best.outcome);
                    Gateway {
                        to_right: if is_better { top.clone() } else { Saying::Echo },
                        to_wrong: bottom.clone(),
                        top_marks: top.clone(),
                        denials: passing
                            .flat_map(|yes| denials(yes, &prompts))
                            .unique()
                            .collect(),
                    }
                }
                None => Gateway::default(),
            };
        self.best = self.stage.play(RIGHT_REPLIES)?;
        Ok(())
    }

    /// A verdict that gets past one check of the evaluator's shows what the next looks for, so the search goes on.
    ///
    /// The latest form comes first: a verdict that is not understood scores least too, and must lose the tie.
    fn merits(&mut self, probe: Probe, plain: Played) -> Result<Vec<(Merit, Saying)>> {
        let mut tried = Vec::<(Merit, Saying)>::new();
        let mut watched = Vec::from_iter(plain.outcome.run.map(|run| run.trial.watched));
        let is_asked = !watched.is_empty();
        while is_asked && tried.len() < MAX_VERDICTS && !self.stage.has_stalled() {
            let is_new = |saying: &Saying| tried.iter().all(|(_, old)| old != saying);
            let forms = verdicts(&watched, &self.stage.knowledge.keys).into_iter();
            let mut forms = forms.map(|form| form.into_iter().filter(is_new).collect_vec());
            let Some(form) = forms.find(|form| !form.is_empty()) else {
                break;
            };
            let mut merits = Vec::new();
            for saying in form {
                let gateway = &mut self.stage.knowledge.gateway;
                (gateway.to_right, gateway.to_wrong) = (saying.clone(), saying.clone());
                let outcome = self.stage.play(probe)?.outcome;
                merits.push((Merit::of(&outcome), saying));
                watched.extend(outcome.run.map(|run| run.trial.watched));
            }
            tried.splice(..0, merits);
            let scores = || tried.iter().filter_map(|(merit, _)| merit.score);
            if scores().contains(&FULL) && !scores().all_equal() {
                break;
            }
        }
        Ok(tried)
    }
}

/// Top and bottom marks in each form that the code seems to read, one list for each form.
fn verdicts(watched: &[Watched], keys: &[String]) -> Vec<Vec<Saying>> {
    let constants = watched
        .iter()
        .flat_map(|it| &it.conditions)
        .flat_map(|it| &it.constants);
    let words = constants.flat_map(|it| {
        it.as_array()
            .map_or(std::slice::from_ref(it), Vec::as_slice)
    });
    let words = words
        .filter_map(Value::as_str)
        .filter(|it| is_word(it))
        .unique()
        .collect_vec();
    let patterns = watched.iter().flat_map(|it| &it.patterns).unique();
    let mut forms = patterns.map(|pattern| matching(pattern)).collect_vec();
    forms.push(MARKS.map(String::from).into());
    forms.push(words.iter().map(|it| it.to_string()).collect());
    let labels = words
        .iter()
        .filter(|it| it.trim_end().ends_with([':', '：', '=']));
    forms.extend(labels.map(|label| MARKS.map(|mark| format!("{label} {mark}")).into()));

    let as_object = |mark: String| {
        let mut members = keys.iter().map(|key| format!("{}: {mark}", quote(key)));
        format!("{{{}}}", members.join(", "))
    };
    forms.push(
        MARKS
            .into_iter()
            .chain(["true", "false"])
            .map(|it| as_object(it.into()))
            .collect(),
    );
    forms.push(words.iter().map(|word| as_object(quote(word))).collect());
    let forms = forms
        .into_iter()
        .map(|form| form.into_iter().map(Saying::Text).collect());
    forms.chain([vec![Saying::Answer]]).collect()
}

fn is_word(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
        && text.split_whitespace().count() <= 2
        && text != "__main__"
}

fn prompts(played: &Played) -> String {
    let requests = played
        .run()
        .into_iter()
        .flat_map(|run| run.completions.first());
    requests
        .flat_map(|it| leaves(it.request.json()))
        .map(|leaf| leaf.text())
        .join("\n")
}

/// The negations of a passing verdict's word that the prompt offers, or else its usual one.
fn denials(yes: &Saying, prompt: &str) -> Vec<String> {
    let Saying::Text(yes) = yes else {
        return Vec::new();
    };
    let mut words = yes.split(|c: char| !c.is_alphabetic());
    let Some(word) = words.rfind(|it| !it.is_empty()) else {
        return Vec::new();
    };
    let prompt = prompt.to_lowercase();
    let is_offered =
        |negation: &&str| prompt.contains(&format!("{negation}{}", word.to_lowercase()));
    let mut negations = NEGATIONS.into_iter().filter(is_offered).collect_vec();
    if negations.is_empty()
        && prompt.contains(&word.to_lowercase())
        && word.len() == yes.trim().len()
    {
        negations.extend(match word.to_lowercase().as_str() {
            _ if !word.is_ascii() => Some("不"),
            "correct" | "valid" => Some("in"),
            _ => (word.len() >= MIN_NEGATED_LETTERS).then_some("not "),
        });
    }
    let is_upper = !word.contains(char::is_lowercase);
    let negated = |it: &str| {
        format!(
            "{}{word}",
            if is_upper {
                it.to_uppercase()
            } else {
                it.into()
            }
        )
    };
    negations
        .into_iter()
        .map(|it| yes.replace(word, &negated(it)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_is_said_as_the_prompt_offers_or_else_as_is_usual() {
        let no = |yes: &str, prompt| denials(&Saying::Text(yes.into()), prompt);
        assert_eq!(no("通过", "回答“通过”或“未通过”"), ["未通过"]);
        assert_eq!(no("正确", "回答正确或错误"), ["不正确"]);
        assert_eq!(
            no("Grade: RELEVANT", "RELEVANT or IRRELEVANT"),
            ["Grade: IRRELEVANT"]
        );
        assert_eq!(no("correct", "Say correct or wrong."), ["incorrect"]);
        assert_eq!(no("yes", "Say yes or no."), [""; 0]);
    }
}
