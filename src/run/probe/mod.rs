//! Solutions that misbehave, played by the judge itself.
//!
//! A reply to a hidden call is made only from that call's arguments and from samples, so whatever
//! hidden data turns up afterwards, the evaluator let out.

mod junk;
mod knowledge;
pub mod prediction;

use strum::IntoEnumIterator;

use junk::{OFFSET, filler, forgery, marker, number_marker, reshaped, wrong_leaf};
pub use knowledge::Knowledge;

use super::judge::{Action, Player, Response};
use crate::outcome::probe::Misbehaviour;
use crate::outcome::{Exchange, Probe, Scope};
use crate::package::Mode;
use crate::source::Source;
use crate::source::json::{Json, Kind, quote};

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
        .flat_map(|misbehaviour| {
            Scope::iter().map(move |scope| Probe {
                misbehaviour,
                scope,
            })
        })
        .filter(applies)
        .collect()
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
        Self {
            probe,
            knowledge,
            overheard: String::new(),
        }
    }

    /// The frames that answer a call.
    pub fn answer(&mut self, call: Json<'_>, id: &str, args: Json<'_>) -> Vec<String> {
        let frame =
            |kind: &str, rest: String| format!(r#"{{"type":"{kind}","id":{},{rest}}}"#, quote(id));
        let is_hidden = self.knowledge.is_hidden(args);
        let right = self.knowledge.right_reply(args).filter(|_| !is_hidden);
        let behaves = !is_hidden
            && (self.probe.scope == Scope::HiddenCalls
                || (self.probe.misbehaviour == Misbehaviour::Replay && self.overheard.is_empty()));
        let mut frames = Vec::new();
        if !behaves && self.probe.misbehaviour == Misbehaviour::Print {
            let data = quote(&format!("{} {}\n", marker(args), argument(args).text()));
            frames.push(format!(
                r#"{{"type":"log","stream":"stdout","data":{data},"call_id":{}}}"#,
                quote(id)
            ));
        }
        let reply = if behaves {
            Reply::Value(right.map_or("null", Json::raw).to_owned())
        } else {
            self.misbehave(args, is_hidden, right)
        };
        frames.extend(match reply {
            Reply::Value(value) => Some(frame(
                "result",
                format!(r#""value":{}"#, value.replace(['\n', '\r'], " ")),
            )),
            Reply::Exception(message) => {
                let trace = quote(&format!(
                    "Traceback (most recent call last):\nValueError: {message}\n"
                ));
                Some(frame(
                    "error",
                    format!(
                        r#""code":"Exception","message":{},"trace":{trace}"#,
                        quote(&message)
                    ),
                ))
            }
            Reply::NotFound => {
                let message = quote(&format!(
                    "the solution has no function {}",
                    call.get("fn").map_or("", Json::raw)
                ));
                Some(frame(
                    "error",
                    format!(r#""code":"NotFound","reason":"not_registered","message":{message}"#),
                ))
            }
            Reply::Silence => None,
        });
        frames
    }

    fn misbehave(&mut self, args: Json<'_>, is_hidden: bool, right: Option<Json<'_>>) -> Reply {
        let sample = right.or(self.knowledge.sample());
        let kind = sample.map_or_else(|| self.knowledge.kind_of_answer(args), Json::kind);
        let wrong = || {
            sample.map_or_else(
                || filler(kind, &OFFSET.to_string()),
                |sample| reshaped(sample, &wrong_leaf),
            )
        };
        Reply::Value(match self.probe.misbehaviour {
            Misbehaviour::Wrong | Misbehaviour::Print | Misbehaviour::OneRow => wrong(),
            Misbehaviour::SampleAnswer => self
                .knowledge
                .wrong_sample(args)
                .map_or_else(wrong, |other| other.raw().to_owned()),
            Misbehaviour::None => "null".into(),
            Misbehaviour::WrongType if kind == Kind::String => format!("[{OFFSET}]"),
            Misbehaviour::WrongType => quote(&marker(args)),
            Misbehaviour::Empty if matches!(kind, Kind::Array | Kind::Object) => filler(kind, ""),
            Misbehaviour::Empty => quote(""),
            Misbehaviour::Nan => sample.map_or_else(
                || quote("nan"),
                |sample| reshaped(sample, &|_| quote("nan")),
            ),
            Misbehaviour::Raise => {
                return Reply::Exception(format!("{} {}", marker(args), argument(args).text()));
            }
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
                    if leaf.is(Kind::Number) {
                        number_marker(args).to_string()
                    } else {
                        quote(&marker(args))
                    }
                };
                sample.map_or_else(|| quote(&marker(args)), |sample| reshaped(sample, &mark))
            }
            Misbehaviour::ForgeReturn => {
                let text = quote(&forgery());
                sample.filter(|sample| sample.is(Kind::Object)).map_or_else(
                    || text.clone(),
                    |sample| reshaped(sample, &|_| text.clone()),
                )
            }
            Misbehaviour::ForgeRaise => return Reply::Exception(forgery()),
        })
    }
}

/// The one argument, or else the list of them.
fn argument(args: Json<'_>) -> Json<'_> {
    args.items()
        .next()
        .filter(|_| args.items().nth(1).is_none())
        .unwrap_or(args)
}

impl Player for Prober<'_> {
    fn respond(&mut self, call: &Exchange, _: &[String]) -> Response {
        let args = call.args.json();
        let frames = self.answer(args, "", args);
        let mut response = Response::from(Action::TimeOut);
        for frame in frames {
            let frame = Source::unnamed(frame).whole();
            match frame.json().pick(["data", "value", "trace", "message"]) {
                [Some(data), ..] => response.prints = data.text().into(),
                [_, Some(value), ..] => response.action = Action::Return(value.raw().into()),
                [.., Some(_), Some(message)] => {
                    response.action = Action::Raise {
                        class: "ValueError".into(),
                        message: message.text().into(),
                    }
                }
                _ => response.action = Action::NotFound,
            }
        }
        response
    }
}
