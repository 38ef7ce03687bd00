//! `run/visible-scored`: the samples earn points, and the statement doesn't say so.

use std::sync::LazyLock;

use regex::RegexSet;

use crate::audit::{Fact, Observation};
use crate::idx::{Idx, Indexed};
use crate::outcome::Outcome;
use crate::package::Package;

const SAMPLES: &str = "(samples?|examples|example (cases?|tests?)|(visible|public)( and \
                       (hidden|private))?( test)? (cases?|tests?|data|set|ones|questions))";
const CHINESE_SAMPLES: &str = "(样例|示例|(可见|公开)([与和及、]隐藏)?的?(用例|测试|数据|题|集))";

/// A clause in which the samples are what is scored. Each is matched in lower case.
static CLAIMS: LazyLock<Option<RegexSet>> = LazyLock::new(|| {
    let aside = "( (cases?|tests?|and|the|hidden|private|also|all|both|each|do|does|will|too|above|below|[0-9]+))*";
    let scored =
        "(scored|graded|marked|counted|worth|included in (the|your)( total| final)? score)";
    let earns = "(counts?( (too|as well|towards?|for|in|[0-9])| ?$)|(contributes?|earns?|carry|carries|accounts? for|makes? up) )";
    RegexSet::new([
        format!("{SAMPLES}{aside} ((is|are|be){aside} {scored}|{earns})"),
        format!(
            "(score|points|marks) .*(includ[a-z]+|covers?|counts|over|across|from) .*{SAMPLES}"
        ),
        format!("{CHINESE_SAMPLES}.*(计分|计入|算入|算分|参与评分|分值|占.*[0-9]|[0-9] ?分)"),
        format!("(得分|总分|成绩|分数|计分|评分).*(包括|包含|含|按|由).*{CHINESE_SAMPLES}"),
    ])
    .ok()
});

pub fn check(package: &Package, outcomes: &[Outcome]) -> Option<(Idx<Outcome>, Observation)> {
    let gain_of = |outcome: &Outcome| outcome.run.as_ref()?.trial.points_from_samples;
    let mut gains = outcomes.indexed();
    let (index, gain) = gains.find_map(|(index, outcome)| Some((index, gain_of(outcome)?)))?;
    let mut statement = package.statement.iter();
    if statement.any(|text| says_samples_count(text.text())) {
        return None;
    }
    let seen = Fact::VisibleScored { gain }.in_file(package.evaluator_file());
    Some((index, seen))
}

fn says_samples_count(statement: &str) -> bool {
    let plain = statement.to_lowercase().replace(['*', '`', '(', ')'], "");
    let plain = plain.replace("不可见", "隐藏").replace("非公开", "隐藏");
    let clauses = plain.split(['.', ';', ',', '!', '\n', '\r', '。', '；', '，', '！']);
    let mut clauses = clauses.filter(|clause| !denies(clause));
    clauses.any(|clause| CLAIMS.iter().any(|claims| claims.is_match(clause)))
}

fn denies(clause: &str) -> bool {
    const WORDS: [&str; 9] = [
        "not",
        "no",
        "never",
        "t",
        "only",
        "nothing",
        "0",
        "zero",
        "excluding",
    ];
    let mut words = clause.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| WORDS.contains(&word)) || clause.contains(['不', '仅', '只', '无', '非', '没'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_may_say_that_samples_count() {
        for says in [
            "样例也计分。",
            "Note: samples count.",
            "**Samples count** towards your score",
            "可见与不可见用例均计入得分",
            "Visible cases are scored too",
            "The sample cases are worth 20 points",
            "Both visible and hidden cases count.",
            "Your score is the accuracy over the samples and the hidden cases",
            "可见用例占 20%",
            "总分包含样例",
        ] {
            assert!(says_samples_count(says), "{says}");
        }
    }

    #[test]
    fn a_statement_that_only_has_the_words_does_not() {
        for silent in [
            "样例不计分。",
            "Samples don't count.",
            "For example, count the letters",
            "For example count the letters",
            "In the samples count the vowels",
            "Count the words. Sample: a b",
            "The example shows how a word is scored",
            "Return the sample count of each class",
            "The samples are worth 0 points",
            "样例见下，仅隐藏用例计分",
            "示例：输出每位选手的得分",
        ] {
            assert!(!says_samples_count(silent), "{silent}");
        }
    }
}
