//! `caselens check`, on one package or a bank.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::Exit;
use super::args::Check;
use crate::error::Result;
use crate::load::{Request, ResultSource};
use crate::messages::Lang;
use crate::report::{self, Report, Section, Wording};
use crate::run::{Control, STOP_SIGNALS};
use crate::target::Target;

pub fn check(arguments: Check, lang: Lang) -> Result<Exit> {
    let wording = Wording {
        lang,
        reveal: arguments.reveal,
    };
    let report = match arguments.input.target()? {
        Target::One(request) => check_one(&request, wording)?,
        Target::Bank(bank) => check_bank(&bank.requests()?, bank.results(), wording)?,
    };
    let mut out = BufWriter::new(anstream::stdout().lock());
    super::ignoring_closed_pipe(
        report
            .write(arguments.format, &mut out)
            .and_then(|()| out.flush()),
    )?;
    for (_, error) in report.failures() {
        report::write_error(error, wording, &mut anstream::stderr())?;
    }
    Ok(match report.failures().next() {
        Some(_) => Exit::NotChecked,
        None if report.tally().fails(arguments.strict) => Exit::Findings,
        None => Exit::Clean,
    })
}

fn check_one(request: &Request, wording: Wording) -> Result<Report> {
    let bar = if request.results.runs_code() {
        progress_bar(1)
    } else {
        ProgressBar::hidden()
    };
    let shown = bar.clone();
    let on_progress = move |done, total| {
        shown.set_length(total as u64);
        shown.set_position(done as u64);
    };
    let snapshot = request.load(&Control {
        on_progress: Some(Box::new(on_progress)),
        ..control(&request.results)?
    });
    bar.finish_and_clear();
    let snapshot = snapshot?;
    let section = Section::new(&snapshot, wording);
    // The process is about to end, and freeing a large snapshot piece by piece takes a while.
    std::mem::forget(snapshot);
    Ok(Report {
        sections: vec![(request.name.clone().unwrap_or_default(), Ok(section))],
        is_bank: false,
        wording,
    })
}

fn check_bank(requests: &[Request], results: &ResultSource, wording: Wording) -> Result<Report> {
    if let ResultSource::Run(runner) = results {
        runner.prepare()?;
    }
    let (control, bar) = (control(results)?, progress_bar(requests.len()));
    let check = |request: &Request| {
        let section = control
            .check()
            .and_then(|()| request.load(&control))
            .map(|snapshot| Section::new(&snapshot, wording));
        bar.inc(1);
        (request.name.clone().unwrap_or_default(), section)
    };
    let sections = requests.par_iter().map(check).collect();
    bar.finish_and_clear();
    control.check().map(|()| Report {
        sections,
        is_bank: true,
        wording,
    })
}

/// Where code is run, a signal only asks to stop, so that processes and folders are cleared away.
fn control(results: &ResultSource) -> io::Result<Control> {
    let control = Control::default();
    for signal in STOP_SIGNALS.iter().filter(|_| results.runs_code()) {
        signal_hook::flag::register(*signal, Arc::clone(&control.cancelled))?;
    }
    Ok(control)
}

/// Drawn only on a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.tick();
    bar
}
