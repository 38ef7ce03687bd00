//! `run/evaluator-crash`: a run that ended without a result.

use crate::audit::{Fact, Observation};
use crate::outcome::Outcome;
pub use crate::outcome::run::is_broken;
use crate::outcome::run::{Cap, Ending, Hang, Mishap, Run, Uncaught};
use crate::package::Package;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Crash {
    Stopped(Cap),
    Hang(Hang),
    Syntax,
    /// The name is given if the package's code spells it, and so it is no data.
    MissingModule(Option<String>),
    /// The module is one of the package's files, but not among those that packing keeps.
    PackedAway(String),
    Exception {
        class: String,
        trigger: Trigger,
    },
    /// A signal leaves no code.
    Exit(Option<i32>),
}

/// What set off an exception, as far as that decides the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    MissingFile,
    /// The solution's own exception was let through.
    Solution,
    Gateway,
    /// It came after a reply, or in a problem where the submission is a file.
    Reply,
    /// It came before anything of the contestant's was looked at.
    Nothing,
}

pub fn check(package: &Package, outcome: &Outcome, run: &Run) -> Option<Observation> {
    if outcome.result.is_some() {
        return None;
    }
    // A second runner is `package/not-accepted`.
    if let Some((hang, origin)) = run.hang.clone().filter(|it| it.0 != Hang::SecondRunner) {
        let fact = Fact::EvaluatorCrash(Crash::Hang(hang));
        return Some(fact.in_file(package.evaluator_file()).written_by(origin));
    }
    let crash = match (run.ending, &run.uncaught) {
        (Ending::PassedOn, _) => return None,
        (Ending::Stopped(cap), _) => Crash::Stopped(cap),
        (Ending::Exited(_), Some(uncaught)) => of_exception(package, run, uncaught),
        (Ending::Exited(code), None) => Crash::Exit(code),
    };
    let site = run.crash_site.clone();
    let fact = Fact::EvaluatorCrash(crash);
    Some(fact.in_file(package.evaluator_file()).written_by(site))
}

fn of_exception(package: &Package, run: &Run, uncaught: &Uncaught) -> Crash {
    let trigger = match &uncaught.mishap {
        Mishap::Syntax => return Crash::Syntax,
        Mishap::MissingModule(name) => return of_missing_module(package, name),
        Mishap::MissingFile => Trigger::MissingFile,
        Mishap::BadReply | Mishap::NoReply => Trigger::Solution,
        Mishap::Gateway => Trigger::Gateway,
        Mishap::NoMemory | Mishap::NoRoom | Mishap::Other if run.has_met_submission() => {
            Trigger::Reply
        }
        Mishap::NoMemory | Mishap::NoRoom | Mishap::Other => Trigger::Nothing,
    };
    let class = uncaught.class.clone();
    Crash::Exception { class, trigger }
}

fn of_missing_module(package: &Package, name: &str) -> Crash {
    let path = name.replace('.', "/");
    let files = [format!("{path}.py"), format!("{path}/__init__.py")];
    let mut in_package = files.iter().filter_map(|file| package.tree.find(file));
    let is_judged = |name: &str| package.tree.judged_files().any(|file| file.name == name);
    if let Some(file) = in_package.find(|file| !is_judged(&file.name)) {
        return Crash::PackedAway(file.name.clone());
    }
    let is_spelled = package.code.iter().any(|code| code.text().contains(name));
    Crash::MissingModule((is_spelled && !name.is_empty()).then(|| name.to_owned()))
}
