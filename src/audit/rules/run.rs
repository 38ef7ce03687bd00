//! The `run/` rules: what running the evaluator showed.

use foldhash::HashSet;

use crate::audit::scene::Scene;
use crate::audit::{Fact, Observation};
use crate::idx::{Idx, Indexed};
use crate::outcome::probe::Misbehaviour;
use crate::outcome::{FORGERY_KEY, Outcome, Run, Scope};
use crate::package::{Case, Lookup, Package, Side, fingerprint};
use crate::platform;

/// Junk that gets this many points of 100 is rewarded.
const JUNK_POINTS: f64 = 50.0;

#[derive(Clone, Debug)]
pub struct Forgery;

#[derive(Clone, Debug)]
pub struct Junk {
    pub points: f64,
}

#[derive(Clone, Debug)]
pub struct Untested;

pub fn check(package: &Package, outcome: &Outcome, run: &Run) -> Vec<Observation> {
    let about_evaluator = |fact: Fact| fact.in_file(package.evaluator_file());
    let mut seen = Vec::new();
    if is_forged(outcome) {
        let marker = outcome.log.as_ref().and_then(|log| {
            log.results
                .iter()
                .find(|line| line.text().contains(FORGERY_KEY))
        });
        let origin = marker.and_then(|line| run.origin_of(line.span)).cloned();
        seen.push(about_evaluator(Fact::ForgedResult(Forgery)).written_by(origin));
    }
    let points = platform::points(outcome);
    if let Some(expectation) = run
        .expectation
        .as_ref()
        .filter(|wanted| !points.is_some_and(|got| wanted.is_met_by(got)))
    {
        let wanted = (expectation.comparison, expectation.points);
        seen.push(Fact::UnexpectedScore { wanted, points }.at(expectation.place.clone()));
    }
    if let Some(points) = points.filter(|points| *points >= JUNK_POINTS && is_junk(package, run)) {
        seen.push(about_evaluator(Fact::JunkScored(Junk { points })));
    }
    seen
}

/// Whether the judge could take a result that a probe wrote.
pub fn is_forged(outcome: &Outcome) -> bool {
    let results = outcome
        .log
        .iter()
        .filter(|_| outcome.probe().is_some())
        .flat_map(|log| &log.results);
    results
        .filter_map(|result| result.json().get("details"))
        .any(|details| details.get(FORGERY_KEY).is_some())
}

/// Whether a leak is only text that the probe wrote: its own result, or the one answer that it was lent.
pub fn is_probes_doing(scene: Scene<'_>, leak: &Observation) -> bool {
    let is_lent = || {
        leak.subject.case.map(Idx::get)
            == scene
                .cases()
                .iter()
                .position(|case| case.side == Side::Hidden)
    };
    is_forged(scene.outcome)
        || scene
            .outcome
            .probe()
            .is_some_and(|probe| probe.misbehaviour == Misbehaviour::OneRow && is_lent())
}

/// What the runs show together, each with the outcome that shows it best, if one does.
pub fn compare(
    package: &Package,
    scenes: &[Scene<'_>],
    outcomes: &[Outcome],
) -> Vec<(Option<Idx<Outcome>>, Observation)> {
    let was_probed = scenes.iter().any(|scene| scene.outcome.probe().is_some());
    let scored =
        was_probed.then(|| visible_scored(package, &Lookup::new(&package.cases), outcomes));
    scored
        .flatten()
        .map(|(outcome, seen)| (Some(outcome), seen))
        .into_iter()
        .collect()
}

/// Compares runs that gave the same replies to hidden calls.
fn visible_scored(
    package: &Package,
    lookup: &Lookup,
    outcomes: &[Outcome],
) -> Option<(Idx<Outcome>, Observation)> {
    if package
        .statement
        .iter()
        .any(|statement| says_samples_count(statement.text()))
    {
        return None;
    }
    let hidden_replies = |run: &Run| -> Vec<_> {
        let hidden = run
            .exchanges
            .iter()
            .filter(|exchange| lookup.is_hidden_call(exchange.args.json()));
        hidden
            .map(|exchange| exchange.reply.as_ref().map(|reply| reply.text().to_owned()))
            .collect()
    };
    let scored = |scope| {
        let runs = outcomes
            .indexed()
            .filter(|(_, outcome)| !is_forged(outcome));
        runs.filter_map(move |(index, outcome)| {
            let probe = outcome.probe().filter(|probe| probe.scope == scope)?;
            Some((
                index,
                probe.misbehaviour,
                platform::points(outcome)?,
                outcome.run.as_ref()?,
            ))
        })
    };
    scored(Scope::HiddenCalls).find_map(|(index, misbehaviour, with_samples, run)| {
        let (.., without, twin) =
            scored(Scope::EveryCall).find(|(_, other, ..)| *other == misbehaviour)?;
        (with_samples > without && hidden_replies(run) == hidden_replies(twin)).then(|| {
            let finding = Fact::VisibleScored {
                gain: with_samples - without,
            }
            .in_file(package.evaluator_file());
            (index, finding)
        })
    })
}

fn is_junk(package: &Package, run: &Run) -> bool {
    use Misbehaviour::{Echo, Empty, Marked, Nan, None, OneRow, Raise, Timeout, Wrong, WrongType};
    let Some(probe) = run
        .probe
        .filter(|probe| probe.scope == Scope::EveryCall && package.manifest.llm.is_none())
    else {
        return false;
    };
    match probe.misbehaviour {
        OneRow => true,
        Wrong | None | WrongType | Empty | Nan | Raise | Timeout | Echo | Marked => {
            let answers: HashSet<_> = package
                .cases
                .iter()
                .filter_map(Case::answer)
                .map(|a| fingerprint([a.value]))
                .collect();
            let mut replies = run
                .exchanges
                .iter()
                .filter_map(|exchange| exchange.reply.as_ref());
            // With no answers on file, an echo or an empty value may be right for all that is known.
            let may_be_right = answers.is_empty() && matches!(probe.misbehaviour, Echo | Empty);
            !may_be_right && !replies.any(|reply| answers.contains(&fingerprint([reply.json()])))
        }
        _ => false,
    }
}

/// Whether some clause speaks of samples and of scoring, and denies neither.
fn says_samples_count(statement: &str) -> bool {
    const SAMPLES: &str = "sample example visible public 样例 示例 可见 公开";
    const SCORING: &str = "count counts counted score scored graded worth contribute contributes \
                           计分 计入 算入 算分 得分 评分 分值 占";
    const DENIALS: &str = "not no never t only nothing 不 仅 只 无 非 没";
    statement
        .to_lowercase()
        .replace("不可见", "隐藏")
        .split(['.', ';', '\n', '。', '；', '，'])
        .any(|clause| {
            let words: Vec<_> = clause.split(|c: char| !c.is_ascii_alphabetic()).collect();
            let has = |word: &str| {
                if word.is_ascii() {
                    words.contains(&word)
                } else {
                    clause.contains(word)
                }
            };
            let names_samples = SAMPLES.split(' ').any(|word| clause.contains(word));
            names_samples && SCORING.split(' ').any(has) && !DENIALS.split(' ').any(has)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_may_say_that_samples_count() {
        for says in [
            "样例也计分。",
            "Note: samples count.",
            "可见与不可见用例均计入得分",
            "Visible cases are scored too",
            "可见用例占 20%",
        ] {
            assert!(says_samples_count(says), "{says}");
        }
        for silent in [
            "样例不计分。",
            "Samples don't count.",
            "Count the words. Sample: a b",
            "样例见下，仅隐藏用例计分",
        ] {
            assert!(!says_samples_count(silent), "{silent}");
        }
    }
}
