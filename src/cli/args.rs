//! The command line. Its help is in `messages`, in both languages.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{
    ArgAction, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum,
    ValueHint,
};
use clap_complete::Shell;
use strum::VariantNames;

use crate::error::Result;
use crate::load::{ExceptionSource, Request, ResultSource};
use crate::messages::{Lang, Term};
use crate::package::DataPaths;
use crate::platform::{Version, Viewer};
use crate::report::Format;
use crate::run::{Options, Runner};
use crate::target::Target;

#[derive(Parser)]
#[command(name = "caselens", version, disable_version_flag = true)]
#[command(override_usage = "caselens [OPTIONS] [PACKAGE] [RESULT]...\n       caselens <COMMAND>")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub input: Input,
    #[arg(long, conflicts_with_all = ["package", "result", "exec"])]
    pub demo: bool,
    #[arg(long)]
    pub poll: bool,
    #[arg(long)]
    pub mask: bool,
    #[arg(long, global = true, display_order = 100)]
    pub lang: Option<Lang>,
    #[arg(
        long,
        global = true,
        display_order = 101,
        value_name = "WHEN",
        default_value = "auto"
    )]
    pub color: ColorChoice,
    #[arg(short = 'V', long, action = ArgAction::Version)]
    version: (),
}

#[derive(Subcommand)]
pub enum Command {
    Check(Box<Check>),
    Show {
        #[arg(value_name = "RESULT")]
        saved: PathBuf,
        #[arg(long = "as", value_parser = named::<Viewer>())]
        viewer: Viewer,
        #[arg(long, value_name = "VERSION", default_value = "spec", value_parser = named::<Version>())]
        platform: Version,
        #[arg(long = "solution")]
        name: Option<String>,
    },
    Explain {
        rule: Option<String>,
    },
    Completions {
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Check {
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[arg(long)]
    pub strict: bool,
    #[arg(long)]
    pub allow_incomplete: bool,
    #[arg(long)]
    pub reveal: bool,
    #[arg(long, value_name = "REPORT")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args, Default, PartialEq)]
pub struct Input {
    pub package: Option<PathBuf>,
    result: Vec<PathBuf>,
    #[arg(long, value_name = "GLOB")]
    visible: Vec<String>,
    #[arg(long, value_name = "GLOB")]
    hidden: Vec<String>,
    #[arg(long, value_name = "PATH")]
    public: Vec<PathBuf>,
    #[arg(long)]
    run: bool,
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    #[arg(long)]
    probe: bool,
    #[arg(long)]
    mutate: bool,
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    sdk: Option<PathBuf>,
    #[arg(long, value_name = "COMMAND")]
    llm: Option<String>,
    #[arg(long)]
    no_sandbox: bool,
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["run", "solution", "probe", "mutate"])]
    exec: Option<String>,
    #[arg(long)]
    no_config: bool,
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Cli {
    pub fn described(lang: Lang) -> clap::Command {
        lang.describe(Self::command())
    }

    pub fn read(arguments: &[OsString], lang: Lang) -> std::result::Result<Self, clap::Error> {
        let mut command = Self::described(lang);
        let cli = Self::from_arg_matches(&command.try_get_matches_from_mut(arguments)?)?;
        // Otherwise `caselens --run check` would quietly run nothing.
        if cli.command.is_some()
            && (cli.input != Input::default() || cli.demo || cli.poll || cli.mask)
        {
            return Err(command.error(
                clap::error::ErrorKind::InvalidSubcommand,
                lang.term(Term::CommandFirst),
            ));
        }
        Ok(cli)
    }
}

/// Parses one of an enum's names, so that the enum needn't know of clap.
fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// `--lang` is needed before parsing, since it decides the help and the parser's own errors.
pub fn language(arguments: &[OsString]) -> Lang {
    let words: Vec<_> = arguments
        .iter()
        .filter_map(|argument| argument.to_str())
        .flat_map(|argument| argument.splitn(2, '='))
        .collect();
    let chosen = words
        .windows(2)
        .rfind(|pair| pair[0] == "--lang")
        .and_then(|pair| Lang::from_str(pair[1], false).ok());
    chosen.unwrap_or_else(Lang::of_locale)
}

impl Input {
    pub fn target(self) -> Result<Target> {
        let runs = self.run || self.probe || self.mutate || self.solution.is_some();
        let options = Options {
            solution: self.solution,
            probe: self.probe,
            mutate: self.mutate,
            python: self.python,
            sdk: self.sdk,
            llm: self.llm,
            unconfined: self.no_sandbox,
        };
        let results = match self.exec {
            Some(command) => ResultSource::Exec(command),
            None if runs => ResultSource::Run(Arc::new(Runner::new(options.clone()))),
            None => ResultSource::Saved,
        };
        let exceptions = match self.config {
            Some(path) => ExceptionSource::File(path),
            None if self.no_config => ExceptionSource::Nobody,
            None => ExceptionSource::Own,
        };
        let template = Request {
            results,
            data: DataPaths {
                visible: self.visible,
                hidden: self.hidden,
                public: self.public,
            },
            exceptions,
            run_options: options,
            ..Request::default()
        };
        let paths: Vec<_> = self.package.into_iter().chain(self.result).collect();
        Target::resolve(&paths, template)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_and_argument_has_help_in_each_language() {
        for lang in [Lang::En, Lang::Zh] {
            let root = Cli::described(lang);
            root.clone().debug_assert();
            for command in root.get_subcommands().chain([&root]) {
                let helps = command
                    .get_arguments()
                    .map(|argument| (argument.get_id().as_str(), argument.get_help()));
                for (name, help) in helps.chain([(command.get_name(), command.get_about())]) {
                    let help = help.map(ToString::to_string).unwrap_or_default();
                    assert!(
                        !help.is_empty() && help.is_ascii() == (lang == Lang::En),
                        "{name}"
                    );
                }
            }
        }
    }
}
