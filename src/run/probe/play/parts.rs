//! The parts of a call's arguments that a strategy may send back.

use itertools::Itertools;

use super::Asked;
use crate::package::Case;
use crate::run::probe::value::{list, written};
use crate::source::Place;
use crate::source::json::{Json, Kind, quote};
use crate::text::value::fingerprint;

/// Each is tried with several edits. Real calls have far fewer.
const MAX_PARTS: usize = 16;

#[derive(Clone, PartialEq)]
pub struct Part {
    argument: usize,
    steps: Vec<Step>,
}

#[derive(Clone, PartialEq)]
enum Step {
    Key(String),
    /// That key of each item of a list.
    KeyOfEach(String),
}

impl Part {
    /// Those that most questions have: the arguments with the fields of objects in their place, then deeper ones.
    pub fn all_in(questions: &[Asked]) -> Vec<Self> {
        let hidden = questions.iter().filter(|it| it.subject.is_scored());
        let calls = hidden.map(|it| it.args.json()).collect_vec();
        let Some(args) = calls.iter().max_by_key(|args| args.items().count()) else {
            return Vec::new();
        };
        let mut parts = Vec::new();
        for (argument, value) in args.items().enumerate() {
            let whole = Self {
                argument,
                steps: Vec::new(),
            };
            match value.kind() {
                Kind::Object => parts.extend(whole.inner(value)),
                _ => parts.push(whole),
            }
        }
        let mut next = 0;
        while let Some(part) = parts.get(next).filter(|_| parts.len() < MAX_PARTS) {
            let inner = part.of(*args).map(|value| part.inner(value.json()));
            parts.extend(inner.unwrap_or_default());
            next += 1;
        }
        // A key that only one call has is data.
        parts.retain(|part| calls.iter().filter_map(|it| part.of(*it)).count() > calls.len() / 4);
        parts.truncate(MAX_PARTS);
        parts
    }

    fn inner(&self, value: Json<'_>) -> Vec<Self> {
        let of_each = value.items().take(1).flat_map(Json::members);
        let of_each = of_each.map(|member| Step::KeyOfEach(member.name().into()));
        let steps = value
            .members()
            .map(|member| Step::Key(member.name().into()));
        let deeper = |step| Self {
            argument: self.argument,
            steps: self.steps.iter().cloned().chain([step]).collect(),
        };
        steps.chain(of_each).take(MAX_PARTS).map(deeper).collect()
    }

    pub fn of(&self, args: Json<'_>) -> Option<Place> {
        let start = args.items().nth(self.argument)?.place();
        self.steps.iter().try_fold(start, |value, step| match step {
            Step::Key(key) => Some(value.json().get(key)?.place()),
            Step::KeyOfEach(key) => {
                let fields = value.json().items().map(|item| Some(item.get(key)?.raw()));
                Some(written(list(fields.collect::<Option<Vec<_>>>()?)))
            }
        })
    }

    /// Whether the other lies inside this one.
    pub fn holds(&self, other: &Self) -> bool {
        self.argument == other.argument && other.steps.starts_with(&self.steps)
    }

    /// As an expression in `args`.
    pub fn python(&self) -> String {
        let start = format!("args[{}]", self.argument);
        self.steps.iter().fold(start, |value, step| match step {
            Step::Key(key) => format!("{value}[{}]", quote(key)),
            Step::KeyOfEach(key) => format!("[item[{}] for item in {value}]", quote(key)),
        })
    }

    /// Its keys, or the name of the case's field that it is. Failing those, the expression.
    pub fn name(&self, args: Json<'_>, case: Option<&Case>) -> String {
        let mut keys = self
            .steps
            .iter()
            .map(|(Step::Key(key) | Step::KeyOfEach(key))| key);
        let of_field = || {
            let print = fingerprint([self.of(args)?.json()]);
            let mut fields = case?.inputs();
            Some(
                fields
                    .find(|field| fingerprint([field.value]) == print)?
                    .name
                    .into_owned(),
            )
        };
        let of_keys = Some(keys.join(".")).filter(|it| !it.is_empty());
        of_keys.or_else(of_field).unwrap_or_else(|| self.python())
    }
}
