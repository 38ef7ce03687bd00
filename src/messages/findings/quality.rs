//! The words for cases that repeat, and for mistakes that the tests miss.

use itertools::Itertools;

use super::{Explain, Words};
use crate::audit::quality::duplicates::Duplicate;
use crate::audit::{Fact, Finding};
use crate::messages::{Lang, Term};
use crate::outcome::mutation::{MissingCase, Mistake, MistakeKind};

impl Explain for Duplicate {
    fn message(&self, words: &Words<'_>) -> String {
        let (lang, hidden, first) = (words.lang, &words.hidden, &self.first);
        match (words.count, self.answers_differ) {
            (1, false) => say!(
                lang,
                "{hidden} has the same input as {first}",
                "{hidden}的输入与 {first} 相同"
            ),
            (1, true) => say!(
                lang,
                "{hidden} has the same input as {first}, and another answer",
                "{hidden}的输入与 {first} 相同，答案却不同"
            ),
            (_, false) => say!(
                lang,
                "{hidden} repeat the input of an earlier case, such as {first}",
                "{hidden}的输入与前面的用例（如 {first}）相同"
            ),
            (_, true) => say!(
                lang,
                "{hidden} repeat the input of an earlier case, and {first} has another answer than its repeat",
                "{hidden}的输入与前面的用例相同，其中 {first} 与其重复用例的答案不同"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        if self.answers_differ {
            say!(
                lang,
                "no solution can pass both; work the answer out again, and drop one",
                "没有解法能同时通过两者；请重新计算答案，并删去其中一个"
            )
        } else {
            say!(
                lang,
                "give each case an input of its own; a generator may need a new seed for each",
                "请给每个用例不同的输入；生成器可能需要每次使用新的随机种子"
            )
        }
    }
}

impl Explain for MissingCase {
    fn message(&self, words: &Words<'_>) -> String {
        let (lang, points) = (words.lang, self.points);
        let what = self.mistakes.first().map_or("", |it| lang.mistake(it.kind));
        let message = say!(
            lang,
            "the solution still scores {points} {what}, which a new case would catch",
            "解法{what}后仍得 {points} 分，增加一个用例即可发现"
        );
        let others = self.mistakes.get(1..).unwrap_or_default();
        let lines = others.iter().filter_map(|it| it.line.location().line());
        let lines = lang.some_of(&lines.dedup().collect_vec());
        match (
            others.len(),
            lang.count(others.len(), "more mistake", "处错误"),
        ) {
            (0, _) => message,
            (_, more) => say!(
                lang,
                "{message}, along with {more} (line {lines})",
                "{message}；它还能发现另外 {more}（第 {lines} 行）"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        let help = say!(
            lang,
            "if this input is legal, add it and check the answer; --reveal quotes it",
            "如果这个输入合法，请添加它并核对答案；--reveal 会给出该输入"
        );
        if self.is_doubtful {
            say!(
                lang,
                "other answers may be right too, or earn part of the credit; {help}",
                "其他答案也可能正确，或能得到部分分；{help}"
            )
        } else {
            help
        }
    }
}

impl Lang {
    /// The code and the data that a finding offers, beyond its own place. Reports need `--reveal` for them.
    pub fn quotes(self, finding: &Finding) -> Vec<(Term, String)> {
        let Fact::WeakTests(case) = &finding.fact else {
            return Vec::new();
        };
        let diff = |Mistake {
                        line,
                        before,
                        after,
                        ..
                    }: &Mistake| {
            let number = line.location().line().unwrap_or_default();
            let diff = say!(
                self,
                "line {number}: {before}  →  {after}",
                "第 {number} 行：{before}  →  {after}"
            );
            (Term::Mistake, diff)
        };
        let diffs = case.mistakes.iter().map(diff);
        diffs.chain([(Term::NewCase, case.text.clone())]).collect()
    }

    fn mistake(self, kind: MistakeKind) -> &'static str {
        let (english, chinese) = match kind {
            MistakeKind::Boundary => (
                "with a comparison wrong on equal values",
                "把比较中的等号写错",
            ),
            MistakeKind::Range => ("with a range off by one", "把 range 的终点写偏一位"),
            MistakeKind::Logic => ("with `and` and `or` mixed up", "把 `and` 和 `or` 写反"),
            MistakeKind::Extreme => ("with `min` and `max` mixed up", "把 `min` 和 `max` 写反"),
            MistakeKind::Call => ("with a call left out", "漏掉一次调用"),
            MistakeKind::Condition => ("with a condition left out", "漏掉一个条件"),
            MistakeKind::Branch => ("with a branch left out", "漏掉一个分支"),
            MistakeKind::Order => ("with its answer sorted", "把答案排序"),
        };
        self.pick(english, chinese)
    }
}
