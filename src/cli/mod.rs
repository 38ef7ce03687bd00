//! Arguments in, exit code out.

mod args;
mod check;
mod demo;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anstream::ColorChoice;

use args::{Cli, Command};

use crate::audit::Rule;
use crate::error::{Failure, Result};
use crate::messages::Lang;
use crate::outcome::{Outcome, Probe};
use crate::report::{self, WordedError, Wording, explain, show};
use crate::source::file;
use crate::{run, tui};

#[derive(Clone, Copy)]
enum Exit {
    Clean = 0,
    Findings = 1,
    NotChecked = 2,
    Interrupted = 130,
}

pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let lang = args::language(&arguments);
    // If stderr can't be written either, the exit code is all that is left to say.
    let exit = match Cli::read(&arguments, lang) {
        Ok(cli) => {
            let reveal = matches!(&cli.command, Some(Command::Check(check)) if check.reveal);
            dispatch(cli, lang).unwrap_or_else(|error| {
                let worded = WordedError::new("", &error, Wording { lang, reveal });
                let _ = report::write_error(&worded, lang, &mut anstream::stderr());
                match error.failure {
                    Failure::Cancelled => Exit::Interrupted,
                    _ => Exit::NotChecked,
                }
            })
        }
        Err(error) => {
            let _ = lang
                .usage_error(&error)
                .map_or_else(|| error.print(), |text| writeln!(io::stderr(), "{text}"));
            if error.use_stderr() {
                Exit::NotChecked
            } else {
                Exit::Clean
            }
        }
    };
    run::clean_up();
    ExitCode::from(exit as u8)
}

fn dispatch(cli: Cli, lang: Lang) -> Result<Exit> {
    run::sweep();
    ColorChoice::write_global(match cli.color {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    });
    let mut out = anstream::stdout();
    let written = match cli.command {
        None => return browse(cli, lang).map(|()| Exit::Clean),
        Some(Command::Check(arguments)) => return check::check(*arguments, lang),
        Some(Command::Show {
            saved,
            viewer,
            platform,
            name,
        }) => {
            writeln!(
                out,
                "{}",
                show::render(&outcome(&saved, name)?, viewer, platform)
            )
        }
        Some(Command::Explain { rule }) => explain(rule, lang, &mut out)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::described(lang), "caselens", &mut script);
            out.write_all(&script)
        }
    };
    ignoring_closed_pipe(written)?;
    Ok(Exit::Clean)
}

fn browse(mut cli: Cli, lang: Lang) -> Result<()> {
    let demo = cli.demo.then(demo::unpack).transpose()?;
    cli.input.package = demo
        .as_ref()
        .map(|folder| folder.path().join(demo::NAME))
        .or(cli.input.package);
    let colored = anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    tui::browse(
        cli.input.target()?,
        tui::Settings {
            lang,
            colored,
            poll: cli.poll,
            masked: cli.mask,
        },
    )
}

/// The outer error is an unknown name, and the inner one a failure to print.
fn explain(name: Option<String>, lang: Lang, out: &mut impl Write) -> Result<io::Result<()>> {
    let Some(name) = name else {
        let rules = explain::write_rules(lang, out).and_then(|()| writeln!(out));
        return Ok(rules.and_then(|()| explain::write_probes(lang, out)));
    };
    if let Some(rule) = Rule::from_id(&name) {
        Ok(explain::write_page(rule, lang, out))
    } else if let Some(probe) = Probe::named(&name) {
        Ok(explain::write_probe(probe, lang, out))
    } else if name == "probes" {
        Ok(explain::write_probes(lang, out))
    } else {
        Err(Failure::UnknownRule(name).into())
    }
}

fn outcome(path: &Path, solution: Option<String>) -> Result<Outcome> {
    let text = if path == Path::new("-") {
        file::read_stdin()
    } else {
        file::read_text(path)
    }?;
    let chosen = Outcome::read(&text)?
        .into_iter()
        .find(|outcome| solution.is_none() || outcome.name == solution);
    chosen.ok_or_else(|| Failure::UnknownSolution(solution.unwrap_or_default()).in_file(path))
}

/// A reader such as `head` may leave early, which is no fault.
fn ignoring_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}
