//! Learns the right replies from the evaluator itself: reply with markers, and see what it compares them with.

use foldhash::HashMap;
use itertools::Itertools;

use super::{Door, Form, RIGHT_REPLIES};
use crate::error::Result;
use crate::outcome::run::CallEnd;
use crate::run::judge::Conditions;
use crate::run::probe::script::Script;
use crate::run::probe::stage::Variation;
use crate::run::probe::value::{list, written};
use crate::source::json::quote;

/// `operands.py` knows a marker by lying above this. It counts the call, and then the field.
const FIRST_MARKER: u64 = 700_000_000_000;
const FIELDS: usize = 100;
/// An evaluator may insist on a pair, and no other length is as common.
const ITEMS: usize = 2;

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Number,
    Object,
    ObjectInText,
    List,
}

impl Door<'_, '_> {
    pub(super) fn overhear(&mut self) -> Result<()> {
        for shape in [
            Shape::Text,
            Shape::Number,
            Shape::Object,
            Shape::ObjectInText,
            Shape::List,
        ] {
            if self.is_open() {
                break;
            }
            let Some(script) = self.script_overheard(shape)? else {
                continue;
            };
            let scripted = Form::Scripted { uses_tools: false };
            let form = std::mem::replace(&mut self.stage.knowledge.form, scripted);
            if !self.attempt(script, |stage| &mut stage.knowledge.script)? {
                self.stage.knowledge.form = form;
            }
        }
        Ok(())
    }

    fn script_overheard(&self, shape: Shape) -> Result<Option<Script>> {
        let knowledge = &self.stage.knowledge;
        let keys = &knowledge.keys[..knowledge.keys.len().min(FIELDS)];
        let marker = |call: usize, field: usize| FIRST_MARKER + (call * FIELDS + field) as u64;
        let markers = |call| {
            let spelled = |field| Some(shape.spell(marker(call, field)));
            shape.reply(keys, spelled).unwrap_or_default()
        };
        let variation = Variation {
            markers: Some(&markers),
            conditions: Conditions {
                is_overheard: true,
                ..Conditions::watched()
            },
            ..Variation::default()
        };
        let played = self.stage.vary(RIGHT_REPLIES, &variation)?;
        let Some(mut run) = played.and_then(|played| played.outcome.run) else {
            return Ok(None);
        };
        // Where a marker meets several values, the first decides whether the rest are reached.
        let wanted: HashMap<_, _> = run.trial.watched.overheard.into_iter().rev().collect();
        for (number, call) in run.exchanges.iter_mut().enumerate() {
            let reply = shape.reply(keys, |field| wanted.get(&marker(number, field)).cloned());
            call.end = if reply.is_some() {
                CallEnd::Returned
            } else {
                CallEnd::TimedOut
            };
            call.reply = reply.map(written);
        }
        let script = Script::new(&run.exchanges, knowledge.tracker(&[]));
        Ok((!script.is_empty()).then_some(script))
    }
}

impl Shape {
    fn spell(self, marker: u64) -> String {
        match self {
            Self::Number => marker.to_string(),
            _ => quote(&marker.to_string()),
        }
    }

    /// Made of the fields that there are values for.
    fn reply(self, keys: &[String], field: impl Fn(usize) -> Option<String>) -> Option<String> {
        match self {
            Self::Text | Self::Number => field(0),
            Self::List => (0..ITEMS).map(field).collect::<Option<Vec<_>>>().map(list),
            Self::ObjectInText => Some(quote(&Self::Object.reply(keys, field)?)),
            Self::Object => {
                let members = keys.iter().enumerate();
                let mut members =
                    members.filter_map(|(at, key)| Some(format!("{}: {}", quote(key), field(at)?)));
                Some(members.join(", "))
                    .filter(|it| !it.is_empty())
                    .map(|it| format!("{{{it}}}"))
            }
        }
    }
}
