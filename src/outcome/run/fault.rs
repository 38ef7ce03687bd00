//! Why a call to the solution brought no value.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::Cap;

/// How Python and its library say that something works only on the thread that it began on.
const THREAD_COMPLAINTS: [&str; 3] = ["main thread", "same thread", "event loop in thread"];

/// Only an [`Exception::trace`] can hold test data.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The value of this Python type is in an argument, which therefore never left the evaluator.
    UnsendableArgument(String),
    /// The limit in bytes.
    ArgumentsTooLarge(usize),
    UnsendableReply(String),
    /// The reply holds NaN or an infinity, which the judge can't read.
    ReplyNotFinite,
    ReplyTooLarge,
    NoFunction,
    /// The solution has a function of that name, which is defined in another file.
    OnlyImported,
    /// The solution has something callable of that name, which is no plain function.
    NotPlainFunction,
    /// The solution's process has exited.
    Ended,
    #[serde(skip)]
    Stopped(Cap),
    #[serde(skip)]
    TimedOut(Duration),
    #[serde(skip)]
    NotLoaded(Exception),
    #[serde(skip)]
    Raised(Exception),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exception {
    pub class: Option<String>,
    /// The solution's own traceback, which ends with the message.
    pub trace: String,
    pub reason: Option<Reason>,
}

/// What lies behind an exception, where that is more than a mistake at its line.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The name is given if the code spells it, and so it is no data.
    MissingLibrary {
        name: Option<String>,
        python: PathBuf,
    },
    /// The solution needs the main thread, and is called on another.
    SolutionThread,
    /// So does a capability's handler, whose failure the solution let through.
    CapabilityThread,
}

impl Fault {
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::NotLoaded(exception) | Self::Raised(exception) => Some(exception),
            _ => None,
        }
    }
}

impl Exception {
    /// `python` is the interpreter that ran the solution.
    pub fn read(message: &str, trace: &str, python: impl FnOnce() -> PathBuf) -> Self {
        // The message may be anything, even another traceback.
        let stack = trace.rfind(message).map_or(trace, |at| &trace[..at]);
        let class = class_at_end(stack);
        let reason = match class {
            Some("ModuleNotFoundError") => Some(Reason::MissingLibrary {
                name: imported_name(message, stack).map(String::from),
                python: python(),
            }),
            Some("CapabilityError") if is_about_threads(message) => Some(Reason::CapabilityThread),
            _ => is_about_threads(message).then_some(Reason::SolutionThread),
        };
        Self {
            class: class.map(String::from),
            trace: if trace.is_empty() { message } else { trace }.to_owned(),
            reason,
        }
    }

    /// The innermost line of a file, which a traceback names without its folder.
    pub fn line_in(&self, file: &str) -> Option<usize> {
        let start = format!("  File \"{file}\", line ");
        let mut lines = self.trace.lines().rev();
        let rest = lines.find_map(|line| line.strip_prefix(&start))?;
        rest.split(',').next()?.parse().ok()
    }
}

pub fn is_about_threads(message: &str) -> bool {
    THREAD_COMPLAINTS.iter().any(|it| message.contains(it))
}

fn class_at_end(stack: &str) -> Option<&str> {
    let dotted = stack.trim_end().lines().last()?.split(':').next()?;
    let class = dotted.rsplit('.').next()?;
    let is_name = class.chars().all(|it| it.is_alphanumeric() || it == '_');
    (is_name && !class.is_empty()).then_some(class)
}

fn imported_name<'a>(message: &'a str, stack: &str) -> Option<&'a str> {
    let name = message.split('\'').nth(1)?;
    let mut code = stack.lines().filter(|line| line.starts_with("    "));
    code.any(|line| line.contains(name)).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raised(code: &str, class: &str, message: &str) -> Exception {
        let trace = format!(
            "Traceback (most recent call last):\n  File \"main.py\", line 7, in solve\n    {code}\n{class}: {message}\n"
        );
        Exception::read(message, &trace, || "python".into())
    }

    #[test]
    fn the_class_is_never_taken_from_the_message() {
        let exception = raised("f()", "json.decoder.JSONDecodeError", "e\nSecretError: e");
        assert_eq!(exception.class.as_deref(), Some("JSONDecodeError"));
        assert_eq!(exception.line_in("main.py"), Some(7));
    }

    #[test]
    fn a_library_is_named_only_if_the_code_spells_it() {
        let name =
            |code| match raised(code, "ModuleNotFoundError", "No module named 'otter'").reason {
                Some(Reason::MissingLibrary { name, .. }) => name,
                other => panic!("{other:?}"),
            };
        assert_eq!(name("import otter").as_deref(), Some("otter"));
        assert_eq!(name("__import__(text)"), None);
    }
}
