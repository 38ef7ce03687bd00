//! What was said about a case in a run: each call, what the solution did meanwhile, and how it ended.

use std::time::Duration;

use crate::idx::Idx;
use crate::messages::{Label, Lang};
use crate::outcome::run::{CallEnd, CapabilityUse, Completion, Fault};
use crate::outcome::{Exchange, Run};
use crate::package::Side;
use crate::source::json::{self, Json};
use crate::source::{Place, Source, Span};
use crate::tui::state::{CaseJob, Pane};
use crate::tui::views::parts::{duration, fault};
use crate::tui::widgets::pager::Pager;
use crate::tui::widgets::theme::{MASK, Tone};
use crate::tui::widgets::writer::Writer;

/// Of more calls than this for one case, or more tools or requests in one call, the middle ones are counted.
const MAX_SHOWN: usize = 200;

struct Transcript<'a> {
    writer: Writer,
    lang: Lang,
    run: &'a Run,
    is_masked: bool,
}

/// None unless caselens ran a solution that could be called.
pub fn text(job: &CaseJob) -> Option<Pager> {
    let case = job.case();
    let run = case
        .run()
        .filter(|run| job.is_current && run.predictions.is_none())?;
    let mut transcript = Transcript {
        writer: job.writer(Pane::Calls, []),
        lang: job.preferences.lang,
        run,
        is_masked: job.preferences.masked,
    };
    transcript.loading();
    if run.solution.load_error.is_some() {
        return Some(transcript.writer.finish());
    }
    let calls = case.calls();
    // An evaluator that leaks may hand over hidden data with a sample too.
    let has_leak = job.snapshot.causes.iter().any(|cause| cause.rule.is_leak());
    transcript.some_of(&calls, |transcript, index, (at, side)| {
        let is_secret = transcript.is_masked && (has_leak || *side != Some(Side::Visible));
        let is_secret = is_secret || job.hides_data();
        transcript.call(&format!("[{index}]"), *at, is_secret);
    });
    let unsent = Vec::from_iter(case.unsent());
    transcript.some_of(&unsent, |transcript, _, unsent| {
        transcript.writer.entry("→", Tone::Faint);
        transcript
            .writer
            .write(&format!("{}(…)", unsent.function), Tone::Name);
        transcript.fault(None, &unsent.fault);
    });
    if calls.is_empty() && unsent.is_empty() {
        let none = transcript.lang.label(Label::NoCalls);
        transcript.writer.remark(none, Tone::Faint);
    }
    Some(transcript.writer.finish())
}

impl Transcript<'_> {
    fn loading(&mut self) {
        let solution = &self.run.solution;
        if let Some(error) = &solution.load_error {
            self.fault(None, error);
        }
        self.prints(Label::PrintedAtLoad, "prints", &solution.prints);
    }

    fn call(&mut self, path: &str, at: Idx<Exchange>, is_secret: bool) {
        let run = self.run;
        let call = &run.exchanges[at];
        self.request("→", path, &call.function, &call.args, is_secret);
        self.writer.indent += 2;
        self.prints(Label::Printed, &format!("{path}.prints"), &call.prints);
        self.some_of(&call.capabilities, |transcript, index, tool| {
            transcript.tool(&format!("{path}.tools[{index}]"), tool);
        });
        let asked = Vec::from_iter(run.completions.iter().filter(|own| own.call == Some(at)));
        self.some_of(&asked, |transcript, index, completion| {
            transcript.completion(&format!("{path}.llm[{index}]"), completion);
        });
        self.writer.indent -= 2;
        match &call.fault {
            Some(fault) => self.fault(Some(call.took), fault),
            None => {
                let reply = call.reply.as_ref().map(Place::json);
                self.reply(path, call.end, call.took, reply, is_secret);
            }
        }
    }

    /// What a tool serves may be hidden data, whichever case asks for it.
    fn tool(&mut self, path: &str, tool: &CapabilityUse) {
        let label = self.lang.label(Label::Tool);
        self.request(label, path, &tool.name, &tool.args, self.is_masked);
        self.writer.indent += 2;
        let reply = tool.reply.as_ref().map(Place::json);
        self.reply(path, tool.end, tool.took, reply, self.is_masked);
        if let Some(trace) = &tool.trace {
            self.writer.entry("stderr", Tone::Faint);
            self.value(&format!("{path}.trace"), trace.json(), self.is_masked);
        }
        self.writer.indent -= 2;
    }

    /// The last message is what tells one request from the next, so it is shown for the whole.
    fn completion(&mut self, path: &str, completion: &Completion) {
        let request = completion.request.json();
        let last = request.get("messages").and_then(|all| all.items().last());
        let gist = last.and_then(|message| message.get("content"));
        self.writer.entry("LLM", Tone::Faint);
        self.foldable(
            &format!("{path}.request"),
            request,
            self.is_masked,
            |writer| {
                writer.preview(&gist.unwrap_or(request).place());
            },
        );
        let reply = completion.reply.as_deref().map(quoted);
        let end = reply
            .as_ref()
            .map_or(CallEnd::Refused, |_| CallEnd::Returned);
        self.writer.indent += 2;
        let reply = reply.as_ref().map(Place::json);
        self.reply(path, end, completion.took, reply, self.is_masked);
        self.writer.indent -= 2;
    }

    fn request(&mut self, label: &str, path: &str, function: &str, args: &Place, is_secret: bool) {
        self.writer.entry(label, Tone::Faint);
        if is_secret {
            self.writer.write(function, Tone::Name);
            return self.writer.write(&format!("({MASK})"), Tone::Faint);
        }
        self.foldable(&format!("{path}.args"), args.json(), false, |writer| {
            writer.write(function, Tone::Name);
            writer.write("(", Tone::Plain);
            writer.preview(&args.part(Span::new(1, args.span.len().saturating_sub(1))));
            writer.write(")", Tone::Plain);
        });
    }

    /// One row that `gist` writes, which unfolds to the value's parts.
    fn foldable(
        &mut self,
        path: &str,
        value: Json<'_>,
        is_secret: bool,
        gist: impl FnOnce(&mut Writer),
    ) {
        if is_secret {
            return self.writer.write(MASK, Tone::Faint);
        }
        let is_open = self.writer.is_open(path, false);
        self.writer.anchor(value.place());
        self.writer.part(path, Some(is_open));
        gist(&mut self.writer);
        if is_open {
            self.writer.parts_of(path, value);
        }
    }

    fn reply(
        &mut self,
        path: &str,
        end: CallEnd,
        took: Duration,
        reply: Option<Json<'_>>,
        is_secret: bool,
    ) {
        match end {
            CallEnd::Returned => self.writer.entry("←", Tone::Faint),
            _ => self.writer.entry("✗", Tone::Bad),
        }
        self.writer
            .write(&format!("{}  ", duration(took)), Tone::Faint);
        match reply {
            Some(reply) => self.value(&format!("{path}.reply"), reply, is_secret),
            None => self
                .writer
                .write(self.lang.label(Label::NoReply), Tone::Bad),
        }
    }

    fn fault(&mut self, took: Option<Duration>, fault: &Fault) {
        self.writer.entry("✗", Tone::Bad);
        self.writer.stop();
        if let Some(took) = took {
            self.writer
                .write(&format!("{}  ", duration(took)), Tone::Faint);
        }
        fault::write(&mut self.writer, self.lang, self.run, fault);
    }

    /// A solution can print what it was given for an earlier case, so prints are always masked.
    fn prints(&mut self, label: Label, path: &str, prints: &str) {
        if prints.is_empty() {
            return;
        }
        self.writer.entry(self.lang.label(label), Tone::Faint);
        match self.is_masked {
            true => self.writer.write(MASK, Tone::Faint),
            false => self
                .writer
                .value(path, quoted(prints.trim_end_matches('\n')).json()),
        }
    }

    fn value(&mut self, path: &str, value: Json<'_>, is_secret: bool) {
        match is_secret {
            true => self.writer.write(MASK, Tone::Faint),
            false => self.writer.folded_value(path, value),
        }
    }

    fn some_of<T>(&mut self, all: &[T], mut write: impl FnMut(&mut Self, usize, &T)) {
        let skipped = MAX_SHOWN / 2..all.len().saturating_sub(MAX_SHOWN / 2);
        for (index, item) in all.iter().enumerate() {
            if !skipped.contains(&index) {
                write(self, index, item);
            } else if index == skipped.start {
                self.writer
                    .entry(&self.lang.more_calls(skipped.len()), Tone::Faint);
            }
        }
    }
}

fn quoted(text: &str) -> Place {
    Source::unnamed(json::quote(text)).whole()
}
