//! The frames of the protocol: those that the judge reads, and those that it writes itself.

use std::time::Duration;

use serde_json::json;

use super::Action;
use crate::outcome::run::{CallEnd, Fault};
use crate::package::Manifest;
use crate::source::json::{self, Json, quote};
use crate::source::{Place, Source};

/// The largest payload that any SDK sends, with room for the rest of its frame.
pub const MAX_LINE_BYTES: usize = 33 << 20;

pub struct Frame<'a> {
    pub line: &'a str,
    pub id: String,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Ready,
    Call(Request),
    Capability(Request),
    Registration(Request),
    Reply(Reply<'a>),
    Log {
        call_id: String,
        text: String,
    },
    /// A piece of a large value, which only the SDKs put together.
    Chunk,
    /// The built-in host says why the call with this id will bring no value. It is not passed on.
    Fault(Fault),
    Other,
}

pub struct Request {
    pub name: String,
    pub args: Place,
    pub timeout: Option<Duration>,
}

pub struct Reply<'a> {
    pub end: CallEnd,
    /// The value, or the error's message.
    pub content: Option<Json<'a>>,
    pub trace: Option<Json<'a>>,
    pub code: &'a str,
    pub reason: &'a str,
}

impl<'a> Frame<'a> {
    pub fn read(line: &'a Place) -> Self {
        let frame = line.json();
        let [kind, id] = frame.pick(["type", "id"]);
        let content = match kind.map_or("", Json::raw_content) {
            "ready" => Content::Ready,
            "call" => Content::Call(Request::read(frame, "fn")),
            "capability" => Content::Capability(Request::read(frame, "name")),
            "cap_reg" => Content::Registration(Request::read(frame, "name")),
            "result" | "error" => Content::Reply(Reply::read(frame)),
            "log" => {
                let [call_id, text] = frame.pick(["call_id", "data"]).map(text_of);
                Content::Log { call_id, text }
            }
            "chunk" => Content::Chunk,
            "fault" => (frame.get("fault"))
                .and_then(|fault| serde_json::from_str(fault.raw()).ok())
                .map_or(Content::Other, Content::Fault),
            _ => Content::Other,
        };
        Self {
            line: line.text(),
            id: text_of(id),
            content,
        }
    }
}

impl Request {
    fn read(frame: Json<'_>, name_key: &str) -> Self {
        let [name, args, timeout_ms] = frame.pick([name_key, "args", "timeout_ms"]);
        let milliseconds = timeout_ms.and_then(Json::as_f64);
        let timeout = milliseconds.map(|count| Duration::from_millis(count as u64));
        Self {
            name: text_of(name),
            args: args.map_or_else(|| Source::unnamed("[]").whole(), Json::place),
            timeout: timeout.map(|timeout| timeout.min(Manifest::MAX_CALL_TIME)),
        }
    }
}

impl<'a> Reply<'a> {
    fn read(frame: Json<'a>) -> Self {
        let [code, value, message, trace, reason] =
            frame.pick(["code", "value", "message", "trace", "reason"]);
        let end = match code.map(Json::raw_content) {
            None => CallEnd::Returned,
            Some("Exception") => CallEnd::Raised,
            Some(_) => CallEnd::Refused,
        };
        Self {
            end,
            content: value.or(message),
            trace,
            code: code.map_or("", Json::raw_content),
            reason: reason.map_or("", Json::raw_content),
        }
    }
}

/// The line as JSON, and whether the judge can read it: NaN makes it plain text.
pub fn parse(line: &str) -> Option<(Place, bool)> {
    let document = json::parse(&Source::unnamed(line).whole()).ok()?;
    Some((document.root, document.nonstandard.is_none()))
}

pub fn timeout(id: &str, after: Duration) -> String {
    let message = format!("no reply within {} ms", after.as_millis());
    error(id, "CallTimeout", &message).to_string()
}

pub fn log(call_id: &str, text: &str) -> String {
    json!({"type": "log", "stream": "stdout", "data": text, "call_id": call_id}).to_string()
}

/// What a solution's host would send, if anything. `request_id` is for a use of a capability.
pub fn of_action(action: &Action, id: &str, function: &str, request_id: &str) -> Option<String> {
    let line = match action {
        Action::Return(value) => {
            format!(r#"{{"type":"result","id":{},"value":{value}}}"#, quote(id))
        }
        Action::Raise { class, message } => {
            let mut frame = error(id, "Exception", message);
            let place = format!("  File \"main.py\", line 1, in {function}");
            let trace =
                format!("Traceback (most recent call last):\n{place}\n{class}: {message}\n");
            frame["trace"] = trace.into();
            frame.to_string()
        }
        Action::NotFound => {
            let message = format!("the solution has no function '{function}'");
            let mut frame = error(id, "NotFound", &message);
            frame["reason"] = "not_registered".into();
            frame.to_string()
        }
        Action::Rejected => error(id, "Rejected", "the reply is larger than 1 MiB").to_string(),
        Action::TimeOut => return None,
        Action::UseCapability { name, args } => format!(
            r#"{{"type":"capability","id":{},"name":{},"args":{args}}}"#,
            quote(request_id),
            quote(name)
        ),
    };
    // A value may come from a file that is laid out over lines.
    Some(line.replace(['\n', '\r'], " "))
}

fn error(id: &str, code: &str, message: &str) -> serde_json::Value {
    json!({"type": "error", "id": id, "code": code, "message": message})
}

pub fn text_of(value: Option<Json<'_>>) -> String {
    value.map(|value| value.text().into()).unwrap_or_default()
}
