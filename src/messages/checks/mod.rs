//! The words for the checks: their names, their states and a sentence of evidence for each.

mod derived;
mod output;
mod package;
mod points;
mod tests;

use super::Lang;
use crate::audit::checks::{Evidence, Found};
use crate::audit::{Check, CheckName, NotRun, State};
use crate::load::Snapshot;

/// What a check tried, or why it didn't.
trait Describe {
    fn describe(&self, lang: Lang) -> String;
}

impl Lang {
    pub fn check_name(self, name: CheckName) -> &'static str {
        let chinese = match name {
            CheckName::Files => "文件",
            CheckName::Platform => "平台",
            CheckName::Public => "公开内容",
            CheckName::Output => "评测输出",
            CheckName::Solutions => "解法",
            CheckName::Derived => "间接泄题",
            CheckName::Points => "骗分",
            CheckName::Tests => "测试质量",
        };
        self.pick(name.id(), chinese)
    }

    /// What it takes to pass.
    pub fn check_meaning(self, name: CheckName) -> &'static str {
        let (english, chinese) = match name {
            CheckName::Files => (
                "all test data and public files were read",
                "测试数据和公开文件都已读取",
            ),
            CheckName::Platform => (
                "the platform would take the package and its results",
                "平台会接受该评测包及其结果",
            ),
            CheckName::Public => (
                "no hidden case is in public text, and the answers can't be guessed",
                "公开内容中没有隐藏用例，答案也无法猜出",
            ),
            CheckName::Output => (
                "the evaluator's result and log hold no hidden data",
                "评测结果和日志中没有隐藏数据",
            ),
            CheckName::Solutions => (
                "the best solution passes hidden cases, and every score is as expected",
                "最佳解法能通过隐藏用例，各解法的得分符合预期",
            ),
            CheckName::Derived => (
                "nothing that is shown is computed from one hidden case",
                "展示的内容都不是由单个隐藏用例算出的",
            ),
            CheckName::Points => (
                "no points are paid without solving the problem",
                "不解题就得不到分数",
            ),
            CheckName::Tests => (
                "the samples, the cases and their marking are in order",
                "样例、用例和判分方式都没有问题",
            ),
        };
        self.pick(english, chinese)
    }

    pub fn check_state(self, state: State) -> &'static str {
        match state {
            State::Failed => self.pick("failed", "未通过"),
            State::Unchecked => self.pick("unchecked", "未查成"),
            State::Warned => self.pick("warned", "有警告"),
            State::Passed => self.pick("passed", "通过"),
            State::Skipped => self.pick("skipped", "未做"),
        }
    }

    /// One cell wide, for a table that has no room for words.
    pub fn check_mark(self, state: State) -> &'static str {
        match state {
            State::Failed => "✗",
            State::Unchecked => "?",
            State::Warned => "!",
            State::Passed => "✓",
            State::Skipped => "-",
        }
    }

    /// What was tried and what came of it, or why it wasn't and what would allow it. It quotes no data.
    pub fn check_evidence(self, check: &Check, snapshot: &Snapshot) -> String {
        let mut clauses = Vec::new();
        match check.obstacles.as_slice() {
            [] => clauses.push(self.tried(check)),
            [first, others @ ..] => {
                let finding = &snapshot.findings[*first];
                clauses.push(self.message(finding, false));
                let more = others.len();
                if more > 0 {
                    clauses[0] += &say!(self, " (and {more} more)", "（另有 {more} 处）");
                }
                clauses.push(match &finding.accepted {
                    Some(_) => say!(
                        self,
                        "left unchecked by an exception",
                        "按例外放行，未做检查"
                    ),
                    None => self.help(finding),
                });
            }
        }
        match self.found(check.found) {
            Some(found) if check.obstacles.is_empty() => clauses.push(found),
            Some(found) if check.state == State::Failed => clauses.insert(0, found),
            _ => {}
        }
        clauses.join(self.semicolon())
    }

    fn tried(self, check: &Check) -> String {
        match &check.evidence {
            Evidence::NoPackage => say!(self, "no package was given", "没有给出评测包"),
            Evidence::NoEvaluator => say!(
                self,
                "OI and objective problems have no evaluator",
                "OI 题和客观题没有评测脚本"
            ),
            Evidence::NotAsked => {
                let flag = match check.name {
                    CheckName::Solutions => "--run",
                    _ => "--probe",
                };
                say!(self, "needs {flag}", "需要 {flag}")
            }
            Evidence::NotRun(why) => self.not_run(*why).to_owned(),
            Evidence::Unfinished => say!(self, "runs are still going", "运行尚未结束"),
            Evidence::Files(read) => read.describe(self),
            Evidence::Platform(judged) => judged.describe(self),
            Evidence::Public(compared) => compared.describe(self),
            Evidence::Output(searched) => searched.describe(self),
            Evidence::Solutions(ran) => ran.describe(self),
            Evidence::Derived(swapped) => swapped.describe(self),
            Evidence::Points(tried) => tried.describe(self),
            Evidence::Tests(tested) => tested.describe(self),
        }
    }

    fn found(self, found: Found) -> Option<String> {
        let counts = [
            (found.leaks > 0).then(|| self.leaks(found.leaks)),
            (found.errors > 0).then(|| self.errors(found.errors)),
            (found.warnings > 0).then(|| self.warnings(found.warnings)),
            self.accepted(found.accepted),
        ];
        Some(self.list(counts.into_iter().flatten())).filter(|list| !list.is_empty())
    }

    pub(super) fn not_run(self, why: NotRun) -> &'static str {
        match why {
            NotRun::NoEvaluator => {
                self.pick("there is no evaluate.py to run", "没有可运行的 evaluate.py")
            }
            NotRun::NoSolution => self.pick("there is no solution to run", "没有可运行的解法"),
            NotRun::NoResult => self.pick("no run gave a result", "所有运行都没有给出结果"),
        }
    }

    /// `a, b and c`.
    fn and(self, items: impl IntoIterator<Item = String>) -> String {
        let mut items: Vec<_> = items.into_iter().collect();
        let last = items.pop().unwrap_or_default();
        match items.join(self.pick(", ", "、")).as_str() {
            "" => last,
            rest if last.starts_with(|first: char| first.is_ascii()) => {
                say!(self, "{rest} and {last}", "{rest}和 {last}")
            }
            rest => say!(self, "{rest} and {last}", "{rest}和{last}"),
        }
    }

    /// Nothing, for a count of none.
    fn any(self, count: usize, english: &str, chinese: &str) -> Option<String> {
        (count > 0).then(|| self.count(count, english, chinese))
    }
}
