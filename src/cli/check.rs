//! `caselens check`, on one package or a bank.

use std::io::{BufWriter, Write};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::Exit;
use super::args::Check;
use crate::audit::Severity;
use crate::error::{Failure, Result};
use crate::load::{Request, ResultSource};
use crate::messages::Lang;
use crate::report::{self, Baseline, Report, ReportSettings, Section, Wording};
use crate::run::{self, Control};
use crate::target::{Bank, Target};

pub fn check(arguments: Check, lang: Lang) -> Result<Exit> {
    run::exit_on_stop_signal(|| ())?;
    let target = arguments.input.target()?;
    let is_for_one = matches!(target, Target::One(_));
    let baseline = arguments
        .baseline
        .map(|path| Baseline::read(&path, is_for_one));
    let settings = ReportSettings {
        format: arguments.format,
        wording: Wording {
            lang,
            reveal: arguments.reveal,
        },
        baseline: baseline.transpose()?,
    };
    let report = match target {
        Target::One(request) => check_one(&request, settings)?,
        Target::Bank(bank) => check_bank(&bank, settings)?,
    };

    let mut out = BufWriter::new(anstream::stdout().lock());
    super::ignoring_closed_pipe(report.write(&mut out).and_then(|()| out.flush()))?;
    for error in report.errors() {
        report::write_error(error, lang, &mut anstream::stderr())?;
    }
    let failing = if arguments.strict {
        Severity::Warning
    } else {
        Severity::Error
    };
    Ok(if report.errors().next().is_some() {
        Exit::NotChecked
    } else if report.fails_at(failing) || (report.is_incomplete() && !arguments.allow_incomplete) {
        Exit::Findings
    } else {
        Exit::Clean
    })
}

fn check_one(request: &Request, settings: ReportSettings) -> Result<Report> {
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
    let control = Control {
        on_progress: Some(Box::new(on_progress)),
        ..Control::default()
    };
    let snapshot = request.load(&control);
    bar.finish_and_clear();
    let snapshot = snapshot?;
    let mut report = Report::of_one(Section::new(&snapshot, &settings), settings);
    report.mention_idle_exceptions(&[]);
    // The process is about to end, and freeing a large snapshot piece by piece takes a while.
    std::mem::forget(snapshot);
    Ok(report)
}

fn check_bank(bank: &Bank, settings: ReportSettings) -> Result<Report> {
    // What would fail for every package is said once.
    let shared_exceptions = bank.template.reviewers_exceptions()?;
    if let ResultSource::Run(runner) = bank.results() {
        runner.prepare()?;
    }
    let requests = bank.requests()?;
    let bar = progress_bar(requests.len());
    let check = |request: &Request| {
        let loaded = request.load(&Control::default());
        bar.inc(1);
        match loaded {
            Ok(snapshot) => Ok(Section::new(&snapshot, &settings)),
            Err(error) if matches!(error.failure, Failure::Cancelled) => Err(error),
            Err(error) => {
                let name = request.name.clone().unwrap_or_default();
                Ok(Section::unreadable(name, &error, settings.wording))
            }
        }
    };
    let sections = requests.par_iter().map(check).collect::<Result<_>>();
    bar.finish_and_clear();

    let lang = settings.wording.lang;
    let mut report = Report::of_bank(sections?, settings);
    report.mention_idle_exceptions(&shared_exceptions);
    if let Some(path) = bank.unused_config() {
        report.remark(lang.unused_config(&path));
    }
    Ok(report)
}

/// Drawn only on a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.tick();
    bar
}
