//! `run/unreached-output`: a line that no run reached, and that could leak.

use crate::audit::coverage::{Coverage, WritingLine};
use crate::audit::{Fact, Observation};
use crate::outcome::probe::Conclusion;
use crate::outcome::{Origin, Outcome};
use crate::package::Package;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreached {
    /// It showed a hidden case once its branch was forced.
    WouldLeak,
    /// It prints values, and no branch could be forced to show which.
    Unknown,
}

pub fn check(package: &Package, outcomes: &[Outcome], conclusion: &Conclusion) -> Vec<Observation> {
    let is_settled = |line: &WritingLine| {
        let guards = |it: &Origin| {
            it.file == line.origin.file && (line.branch_start..=line.origin.line).contains(&it.line)
        };
        conclusion
            .harmless
            .iter()
            .chain(&conclusion.would_leak)
            .any(guards)
    };
    let lines = Coverage::of(package, outcomes)
        .into_iter()
        .flat_map(|it| it.lines);
    let unknown = lines.filter(|it| it.prints_values && !it.is_reached && !is_settled(it));
    let unknown = unknown.map(|line| (Unreached::Unknown, line.origin));
    let leaking = conclusion
        .would_leak
        .iter()
        .map(|it| (Unreached::WouldLeak, it.clone()));
    let observe = |(why, origin): (_, Origin)| {
        let fact = Fact::UnreachedOutput(why);
        let code = package
            .code
            .iter()
            .find(|it| it.source.file == origin.file)
            .map(|it| &it.source);
        let line = code
            .and_then(|it| Some(it.place(it.trim(it.lines().nth(origin.line.checked_sub(1)?)?))));
        let seen = match line {
            Some(line) => fact.at(line),
            None => fact.in_file(origin.file.clone()),
        };
        seen.written_by(Some(origin))
    };
    leaking.chain(unknown).map(observe).collect()
}
