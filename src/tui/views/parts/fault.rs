//! Why a call brought no value: the cause, the solution's line, what to do, and its traceback.

use super::short;
use crate::messages::{Lang, Term};
use crate::outcome::Run;
use crate::outcome::run::{Exception, Fault};
use crate::source::Source;
use crate::tui::state::solution_at;
use crate::tui::widgets::theme::{MASK, Tone};
use crate::tui::widgets::writer::Writer;

/// The end of a traceback is what says most.
const MAX_TRACEBACK_BYTES: usize = 16 << 10;

/// Goes on with the line that has been started.
pub fn write(writer: &mut Writer, lang: Lang, run: &Run, fault: &Fault) {
    let exception = fault.exception();
    let is_mistake = exception.is_some_and(|exception| exception.reason.is_none());
    let cause = match exception.filter(|_| is_mistake && !writer.is_masked()) {
        Some(exception) if matches!(fault, Fault::NotLoaded(_)) => lang.not_loaded(gist(exception)),
        Some(exception) => gist(exception).to_owned(),
        None => lang.fault(fault),
    };
    writer.write(&cause, Tone::Bad);
    if let Some(location) = solution_at(run, Some(fault)).filter(|at| at.line().is_some()) {
        writer.write(&format!("  {}", short(&location)), Tone::Name);
    }
    writer.indent += 2;
    if !is_mistake {
        writer.entry(lang.term(Term::Help), Tone::Faint);
        writer.write(&lang.fault_help(fault), Tone::Plain);
    }
    if let Some(exception) = exception {
        writer.entry("", Tone::Plain);
        traceback(writer, &exception.trace);
    }
    writer.indent -= 2;
}

/// Goes on with the line that has been started.
pub fn traceback(writer: &mut Writer, trace: &str) {
    if writer.is_masked() {
        return writer.write(MASK, Tone::Faint);
    }
    let trace = &trace[trace.ceil_char_boundary(trace.len().saturating_sub(MAX_TRACEBACK_BYTES))..];
    writer.anchor(Source::unnamed(trace).whole());
    writer.write(trace.trim_end(), Tone::Plain);
}

/// The line with the exception's class and the start of its message.
fn gist(exception: &Exception) -> &str {
    let names_class = |line: &&str| {
        let name = line.split(':').next().unwrap_or_default();
        let class = exception.class.as_deref();
        !line.starts_with(' ') && class.is_some_and(|class| name.ends_with(class))
    };
    let mut lines = exception.trace.trim_end().lines();
    let last = lines.clone().next_back();
    let line = lines.rfind(names_class).or(last).unwrap_or_default();
    &line[..line.floor_char_boundary(MAX_TRACEBACK_BYTES)]
}
