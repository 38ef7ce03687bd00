//! Probes for ui problems, where only the setter's template replies and a contestant sets its parameters.

use itertools::Itertools;

use super::Question;
use crate::outcome::probe::{Edit, Probe};
use crate::python::Module;
use crate::python::survey::keys_looked_up;
use crate::run::judge::Action;
use crate::run::probe::knowledge::Knowledge;
use crate::run::probe::schedule::Subject;
use crate::run::probe::value::{list, object, written};
use crate::run::solution::Solution;
use crate::source::Place;
use crate::source::json::{Json, quote};

/// The object that the platform gives the template.
const HOLDER: &str = "PARAMS";
/// Well within what the platform takes.
const MAX_KEYS: usize = 32;

pub struct Parameters(Place);

impl Parameters {
    /// The best submission's, or else a 1 for each key that the template looks up.
    pub fn new(knowledge: &Knowledge<'_>, best: Option<&Solution>) -> Self {
        let own = best.and_then(|best| best.parameters.clone());
        let own = own.filter(|own| !own.json().is_blank());
        Self(own.unwrap_or_else(|| {
            let keys = keys_in_template(knowledge).unwrap_or_default();
            let mut members = keys.iter().map(|key| format!("{}: 1", quote(key)));
            written(format!("{{{}}}", members.join(", ")))
        }))
    }

    /// The JSON object, with the strategy played on each parameter.
    pub fn varied(&self, knowledge: &Knowledge<'_>, probe: Probe) -> String {
        if probe.strategy.edit == Edit::Empty {
            return "{}".into();
        }
        let vary = |right: Json<'_>| {
            let args = written(list([right.raw()]));
            let question = Question {
                knowledge,
                function: "",
                subject: Subject::Nobody,
                args: args.json(),
                right: Some(right),
                heard: None,
            };
            match question.action(probe) {
                Action::Return(varied) => varied,
                _ => right.raw().into(),
            }
        };
        object(self.0.json().members(), vary)
    }
}

fn keys_in_template(knowledge: &Knowledge<'_>) -> Option<Vec<String>> {
    let package = knowledge.package;
    let template = package.tree.find(&package.manifest.template)?;
    let module = Module::parse(&package.tree.text(template).ok()?.whole())?;
    let lookups = keys_looked_up(&module).into_iter();
    let keys = lookups.filter_map(|(holder, key)| (holder == HOLDER).then_some(key));
    let is_name = |key: &String| {
        key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    Some(keys.filter(is_name).unique().take(MAX_KEYS).collect())
}
