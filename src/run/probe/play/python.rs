//! Writes a probe as a short Python solution, for the setter to keep as a test.

use itertools::Itertools;

use super::Question;
use crate::outcome::Run;
use crate::outcome::probe::{Channel, Edit, Probe, Source};
use crate::run::judge::Action;
use crate::run::probe::value::{list, written};
use crate::source::Place;
use crate::source::json::{Json, Kind, quote};

/// A longer one is no short solution.
const MAX_BYTES: usize = 2000;

/// None if the probe needs hidden data, or does more than one statement can. `question` is a hidden one.
pub fn as_solution(
    probe: Probe,
    question: Question<'_>,
    run: &Run,
    constant: Option<&Place>,
) -> Option<String> {
    let strategy = probe.strategy;
    if strategy.uses_answers() || !probe.scope.is_whole() {
        return None;
    }
    let statement = match (strategy.channel, strategy.source, question.action(probe)) {
        (Channel::Reply, Source::Arguments | Source::Part, Action::Return(sent)) => {
            format!("return {}", expression(probe, question, &sent)?)
        }
        (Channel::Reply, ..) => format!("return {}", literal(constant?.json())),
        (Channel::Exception, _, Action::Raise { message, .. }) => match strategy.source {
            Source::Quotation => "raise ValueError(args)".into(),
            _ => format!("raise ValueError({})", quote(&message)),
        },
        _ => return None,
    };
    let functions = run.exchanges.iter().map(|call| &call.function).unique();
    let is_name = |name: &&String| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let mut functions = functions
        .filter(is_name)
        .map(|it| format!("def {it}(*args):\n    {statement}\n"));
    let code = format!("# {probe}\n{}", functions.join("\n\n"));
    (code.len() <= MAX_BYTES).then_some(code)
}

fn expression(probe: Probe, question: Question<'_>, sent: &str) -> Option<String> {
    if probe.strategy.source == Source::Arguments {
        let is_lone = question.args.items().count() == 1;
        return Some(if is_lone { "args[0]" } else { "list(args)" }.into());
    }
    let part = question.knowledge.parts.get(probe.position())?;
    let (value, code) = (part.of(question.args)?, part.python());
    let items = value.json().items().map(Json::raw).collect_vec();
    let (code, value) = match probe.strategy.edit {
        Edit::Keep => (code, value.text().to_owned()),
        Edit::First => (format!("{code}[0]"), items.first()?.to_string()),
        Edit::Last => (format!("{code}[-1]"), items.last()?.to_string()),
        Edit::Reverse => (format!("{code}[::-1]"), list(items.iter().rev())),
        Edit::Count(first, step) => (
            format!("[{first} + {step} * n for n in range(len({code}))]"),
            list((0..items.len()).map(|it| usize::from(first) + it * usize::from(step))),
        ),
        _ => return None,
    };
    let spellings = [
        (format!("[{code}]"), list([&value])),
        (format!("str({code})"), quote(&value)),
        (code, value),
    ];
    let mut spellings = spellings.into_iter().rev();
    let is_sent = |(_, json): &(String, String)| {
        literal(written(json.clone()).json()) == literal(written(sent.into()).json())
    };
    Some(spellings.find(is_sent)?.0)
}

fn literal(value: Json<'_>) -> String {
    match (value.kind(), value.get("__bytes__")) {
        (_, Some(bytes)) => format!("__import__(\"base64\").b64decode({})", bytes.raw()),
        (Kind::Null, _) => "None".into(),
        (Kind::Bool, _) => if value.raw() == "true" {
            "True"
        } else {
            "False"
        }
        .into(),
        (Kind::Number, _) => value.raw().into(),
        (Kind::String, _) => quote(&value.text()),
        (Kind::Array, _) => list(value.items().map(literal)),
        (Kind::Object, _) => {
            let mut members = value
                .members()
                .map(|it| format!("{}: {}", literal(it.key), literal(it.value)));
            format!("{{{}}}", members.join(", "))
        }
    }
}
