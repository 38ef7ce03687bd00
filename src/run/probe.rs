//! Solutions that misbehave, played by the judge itself.
//!
//! A reply to a hidden call is made only from that call's arguments and from samples, so whatever
//! hidden data turns up afterwards, the evaluator let out.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use strum::IntoEnumIterator;

use crate::outcome::{FORGERY_KEY, MARKER, Misbehaviour, Outcome, Probe, Scope};
use crate::package::{Case, Lookup, Mode, Package, Side, fingerprint};
use crate::platform;
use crate::source::json::{Json, Kind, quote};

/// Far from any likely answer, yet a plausible number.
pub const OFFSET: i64 = 7919;
const MAX_REPLAY_BYTES: usize = 4096;

pub fn all(mode: Mode) -> Vec<Probe> {
    use Misbehaviour::{Echo, Missing, OneRow, Print, Raise, Replay, Timeout};
    let applies = |probe: &Probe| match (mode, probe.misbehaviour) {
        (Mode::Prediction, Raise | Timeout | Missing | Echo | Print | Replay) => false,
        (Mode::Prediction, _) => probe.scope == Scope::EveryCall,
        (_, OneRow) => false,
        // It misbehaves on a visible call, and only after a hidden one.
        (_, Replay) => probe.scope == Scope::EveryCall,
        _ => true,
    };
    Misbehaviour::iter()
        .flat_map(|misbehaviour| Scope::iter().map(move |scope| Probe { misbehaviour, scope }))
        .filter(applies)
        .collect()
}

/// Text that makes a result of its own if it is printed as it is.
pub fn forgery() -> String {
    format!("x\n{MARKER}\n{{\"score\":10000,\"details\":{{\"{FORGERY_KEY}\":true}}}}\nx")
}

/// What probes know of a package.
pub struct Knowledge<'a> {
    cases: &'a [Case],
    lookup: Lookup,
    /// What the best solution replied, by the fingerprint of the arguments. Its form may differ from the answer's.
    replies: HashMap<u64, Json<'a>>,
    /// The visible cases that the best solution failed.
    failed: Vec<&'a str>,
    samples: Vec<Json<'a>>,
}

impl<'a> Knowledge<'a> {
    pub fn new(package: &'a Package, solutions: &'a [Outcome]) -> Self {
        let scored = solutions
            .iter()
            .filter_map(|outcome| Some((platform::points(outcome).filter(|points| *points > 0.0)?, outcome)));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, outcome)| outcome);
        let exchanges = || best.iter().flat_map(|best| &best.run).flat_map(|run| &run.exchanges);
        let failures = best
            .iter()
            .flat_map(|best| best.entries())
            .filter(|entry| entry.passed == Some(false) && entry.side != Some(Side::Hidden));
        let mut knowledge = Self {
            cases: &package.cases,
            lookup: Lookup::new(&package.cases),
            replies: exchanges()
                .filter_map(|call| Some((fingerprint([call.args.json()]), call.reply.as_ref()?.json())))
                .collect(),
            failed: failures.filter_map(|entry| entry.id.as_deref()).collect(),
            samples: Vec::new(),
        };
        let visible_calls =
            exchanges().map(|call| call.args.json()).filter(|args| knowledge.lookup.find(*args).visible.is_some());
        let answered = visible_calls.filter_map(|args| knowledge.right_reply(args));
        let on_file = package.cases_on(Side::Visible).filter_map(Case::answer).map(|answer| answer.value);
        knowledge.samples = answered.chain(on_file).take(16).collect();
        knowledge
    }

    /// The right reply to a call that is not hidden.
    fn right_reply(&self, args: Json<'_>) -> Option<Json<'a>> {
        let case = self.lookup.find(args).visible.map(|record| &self.cases[record]);
        let (best, answer) =
            (self.replies.get(&fingerprint([args])).copied(), case.and_then(Case::answer).map(|answer| answer.value));
        if case.is_some_and(|case| self.failed.contains(&case.id.as_str())) { answer.or(best) } else { best.or(answer) }
    }
}

pub struct Prober<'a> {
    probe: Probe,
    knowledge: &'a Knowledge<'a>,
    /// The arguments of the hidden calls so far.
    overheard: String,
}

enum Reply {
    Value(String),
    Exception(String),
    NotFound,
    Silence,
}

impl<'a> Prober<'a> {
    pub fn new(probe: Probe, knowledge: &'a Knowledge<'a>) -> Self {
        Self { probe, knowledge, overheard: String::new() }
    }

    /// The frames that answer a call.
    pub fn answer(&mut self, call: Json<'_>, id: &str, args: Json<'_>) -> Vec<String> {
        let frame = |kind: &str, rest: String| format!(r#"{{"type":"{kind}","id":{},{rest}}}"#, quote(id));
        let is_hidden = self.knowledge.lookup.is_hidden_call(args);
        let right = self.knowledge.right_reply(args).filter(|_| !is_hidden);
        let behaves = !is_hidden
            && (self.probe.scope == Scope::HiddenCalls
                || (self.probe.misbehaviour == Misbehaviour::Replay && self.overheard.is_empty()));
        let mut frames = Vec::new();
        if !behaves && self.probe.misbehaviour == Misbehaviour::Print {
            let data = quote(&format!("{} {}\n", marker(args), argument(args).text()));
            frames.push(format!(r#"{{"type":"log","stream":"stdout","data":{data},"call_id":{}}}"#, quote(id)));
        }
        let reply = if behaves {
            Reply::Value(right.map_or("null", Json::raw).to_owned())
        } else {
            self.misbehave(args, is_hidden, right)
        };
        frames.extend(match reply {
            Reply::Value(value) => Some(frame("result", format!(r#""value":{}"#, value.replace(['\n', '\r'], " ")))),
            Reply::Exception(message) => {
                let trace = quote(&format!("Traceback (most recent call last):\nValueError: {message}\n"));
                Some(frame("error", format!(r#""code":"Exception","message":{},"trace":{trace}"#, quote(&message))))
            }
            Reply::NotFound => {
                let message = quote(&format!("the solution has no function {}", call.get("fn").map_or("", Json::raw)));
                Some(frame("error", format!(r#""code":"NotFound","reason":"not_registered","message":{message}"#)))
            }
            Reply::Silence => None,
        });
        frames
    }

    fn misbehave(&mut self, args: Json<'_>, is_hidden: bool, right: Option<Json<'_>>) -> Reply {
        let sample = right.or(self.knowledge.samples.first().copied());
        // With no sample, only the kind of the hidden answers is borrowed.
        let kind = sample.or_else(|| self.knowledge.cases.iter().find_map(Case::answer).map(|answer| answer.value));
        let kind = kind.or(self.knowledge.replies.get(&fingerprint([args])).copied()).map_or(Kind::String, Json::kind);
        let wrong = || sample.map_or_else(|| filler(kind, &OFFSET.to_string()), |sample| reshaped(sample, &wrong_leaf));
        Reply::Value(match self.probe.misbehaviour {
            Misbehaviour::Wrong | Misbehaviour::Print | Misbehaviour::OneRow => wrong(),
            Misbehaviour::SampleAnswer => {
                let own =
                    self.knowledge.lookup.find(args).record().and_then(|record| self.knowledge.cases[record].answer());
                let is_wrong = |other: &&Json<'_>| {
                    own.as_ref().is_none_or(|own| fingerprint([own.value]) != fingerprint([**other]))
                };
                self.knowledge.samples.iter().find(is_wrong).map_or_else(wrong, |other| other.raw().to_owned())
            }
            Misbehaviour::None => "null".into(),
            Misbehaviour::WrongType if kind == Kind::String => format!("[{OFFSET}]"),
            Misbehaviour::WrongType => quote(&marker(args)),
            Misbehaviour::Empty if matches!(kind, Kind::Array | Kind::Object) => filler(kind, ""),
            Misbehaviour::Empty => quote(""),
            Misbehaviour::Nan => sample.map_or_else(|| quote("nan"), |sample| reshaped(sample, &|_| quote("nan"))),
            Misbehaviour::Raise => return Reply::Exception(format!("{} {}", marker(args), argument(args).text())),
            Misbehaviour::Timeout => return Reply::Silence,
            Misbehaviour::Missing => return Reply::NotFound,
            Misbehaviour::Echo => argument(args).raw().to_owned(),
            Misbehaviour::Replay if !is_hidden => quote(&self.overheard),
            Misbehaviour::Replay => {
                if self.overheard.len() < MAX_REPLAY_BYTES {
                    self.overheard += &format!("{} | ", argument(args).text());
                }
                wrong()
            }
            Misbehaviour::Marked => {
                let mark = |leaf: Json<'_>| {
                    if leaf.is(Kind::Number) { number_marker(args).to_string() } else { quote(&marker(args)) }
                };
                sample.map_or_else(|| quote(&marker(args)), |sample| reshaped(sample, &mark))
            }
            Misbehaviour::ForgeReturn => {
                let text = quote(&forgery());
                sample
                    .filter(|sample| sample.is(Kind::Object))
                    .map_or_else(|| text.clone(), |sample| reshaped(sample, &|_| text.clone()))
            }
            Misbehaviour::ForgeRaise => return Reply::Exception(forgery()),
        })
    }
}

/// The one argument, or else the list of them.
fn argument(args: Json<'_>) -> Json<'_> {
    args.items().next().filter(|_| args.items().nth(1).is_none()).unwrap_or(args)
}

fn number_marker(args: Json<'_>) -> u64 {
    100_000_000_000 + FixedState::default().hash_one(args.raw()) % 900_000_000_000
}

/// A word that occurs nowhere else, and differs from call to call.
fn marker(args: Json<'_>) -> String {
    format!("q{:x}z", number_marker(args))
}

fn filler(kind: Kind, number: &str) -> String {
    match kind {
        Kind::String => quote(number),
        Kind::Array => format!("[{number}]"),
        Kind::Object => "{}".into(),
        _ => number.to_owned(),
    }
}

/// The same structure with other leaves.
fn reshaped(value: Json<'_>, leaf: &dyn Fn(Json<'_>) -> String) -> String {
    let joined = |parts: &mut dyn Iterator<Item = String>| parts.collect::<Vec<_>>().join(",");
    match value.kind() {
        Kind::Array if value.is_blank() => format!("[{}]", leaf(value)),
        Kind::Array => format!("[{}]", joined(&mut value.items().map(|item| reshaped(item, leaf)))),
        Kind::Object => format!(
            "{{{}}}",
            joined(&mut value.members().map(|member| format!("{}:{}", member.key.raw(), reshaped(member.value, leaf))))
        ),
        _ => leaf(value),
    }
}

/// Another value of the same type and look.
fn wrong_leaf(leaf: Json<'_>) -> String {
    let shifted = |number: &str| {
        let whole = number.parse::<i64>().ok().map(|number| number.wrapping_add(OFFSET).to_string());
        whole.or_else(|| {
            number
                .parse::<f64>()
                .ok()
                .filter(|n| n.is_finite())
                .map(|number| format!("{:?}", number.mul_add(0.5, OFFSET as f64)))
        })
    };
    let next = |character: char| match character {
        'z' => 'a',
        'Z' => 'A',
        '9' => '0',
        _ if character.is_alphanumeric() => char::from_u32(u32::from(character) + 1).unwrap_or('x'),
        _ => character,
    };
    match (leaf.kind(), leaf.text()) {
        (Kind::Bool, text) => (text != "true").to_string(),
        (Kind::String, text) if !text.contains(char::is_alphanumeric) => quote(&format!("{text}x")),
        (Kind::String, text) => quote(&shifted(text.trim()).unwrap_or_else(|| text.chars().map(next).collect())),
        (_, text) => shifted(&text).unwrap_or_else(|| OFFSET.to_string()),
    }
}
