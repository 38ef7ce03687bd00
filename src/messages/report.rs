//! The words of reports: headings, totals and remarks.

use std::fmt::Display;
use std::path::Path;

use itertools::Itertools;

use super::Lang;
use crate::audit::{CauseId, CheckName, Depth, Rule, Verdict};
use crate::config::{Agreed, Applied};
use crate::load::Snapshot;
use crate::outcome::run::Cap;
use crate::platform;
use crate::source::{FileName, Location};
use crate::tally::Tally;

/// How many ids, or the longer names of solutions, fit on a line before the rest are counted.
const SOME: usize = 8;
const FEW: usize = 3;
/// More scores than a package has solutions: they are submissions, and JSON lists them all.
const SCORES: usize = 24;

phrases! {
    Term, term;

    Help: "help", "建议";
    Fix: "fix", "修改建议";
    Cases: "cases", "用例";
    Places: "places", "出现次数";
    Reaches: "reaches", "可见于";
    ShownBy: "shown by", "来自";
    Also: "also", "同一处还有";
    Otherwise: "compare", "对照";
    Mistake: "mistake", "错误写法";
    NewCase: "new case", "新用例";
    Accepted: "accepted", "已接受";
    Fixed: "fixed", "已修复";
    Scores: "scores", "得分";
    MockLlm: "mock LLM", "模拟 LLM";
    Checks: "checks", "检查项";
    Reason: "reason", "理由";
    Digest: "digest", "校验值";
    Verdict: "verdict", "结论";
    PackageColumn: "package", "评测包";
    Check: "check", "检查项";
    State: "state", "状态";
    Evidence: "evidence", "依据";
    Unreadable: "could not be checked", "无法检查";
    BadExample: "Bad", "反例";
    GoodExample: "Good", "正例";

    SheetTitle: "Leak audit", "泄题审核报告";
    Problem: "problem", "题目";
    NoPackage: "(no package)", "（无评测包）";
    CheckedBy: "checked with", "检查工具";
    Remark: "remark", "备注";
    ToFix: "to fix", "待修改";
    Exceptions: "exceptions", "例外";
    Notes: "notes", "提示";
    Leak: "leak", "泄题";
    NewMark: ", new", "（新增）";
    SheetKeyHeading: "How to read this", "阅读说明";
    SheetKey: "A verdict holds for the files with that digest, and for the checks that were made. A count is of causes, each of which one edit would fix.", "结论只对校验值相同的文件和已完成的检查有效。计数按起因统计，每个起因改一处即可。";
    SheetChecks: "A check is unchecked if it was asked for and could not be made, and skipped if it was not asked for or doesn't apply. It passes when:", "“未查成”表示要求检查但未能完成，“未做”表示没有要求或不适用。各项检查通过的条件：";
    Signature: "Signed: ____________________ Date: ____________", "审核人签字：____________________ 日期：____________";
    CallFrames: "The judge itself writes hidden inputs to the output, which a submitter reads in practice. No setter can prevent that, so keep a contest's problems out of practice", "评测机自己会把隐藏输入写入评测输出，练习时提交者能看到。出题人无法避免这一点，因此请勿将竞赛题开放练习";

    CommandFirst: "put the command before its paths and flags", "请把命令写在路径和选项之前";
    NoPackageGiven: "no package was given, so only the result's own fields and calls were checked", "没有给出评测包，只检查了结果自身的字段和调用";
    ShallowerThanBaseline: "this check looked less far than the baseline did, so nothing is called fixed", "本次检查不如基线深入，因此不把任何起因算作已修复";
    ProbesHint: "The trials that --probe makes. `--solution probe:NAME` repeats one.", "--probe 所做的试验如下。`--solution probe:NAME` 可重现其中一个。";
    ExplainHint: "`caselens explain RULE` says more; --reveal quotes the data", "`caselens explain RULE` 有详细说明；--reveal 会引用数据";
}

impl Lang {
    pub fn colon(self) -> &'static str {
        self.pick(": ", "：")
    }

    pub fn semicolon(self) -> &'static str {
        self.pick("; ", "；")
    }

    pub fn some_of(self, names: &[impl Display]) -> String {
        self.first_of(names, SOME)
    }

    pub fn few_of(self, names: &[impl Display]) -> String {
        self.first_of(names, FEW)
    }

    pub fn all_of(self, count: usize, first: &str) -> String {
        say!(
            self,
            "all {count}, such as {first}",
            "全部 {count} 个，如 {first}"
        )
    }

    fn first_of(self, names: &[impl Display], most: usize) -> String {
        let first = names.iter().take(most).join(self.pick(", ", "、"));
        let all = names.len();
        match all.saturating_sub(most) {
            0 => first,
            more => say!(self, "{first} and {more} more", "{first} 等 {all} 个"),
        }
    }

    pub fn leaks(self, count: usize) -> String {
        self.count(count, "leak", "处泄题")
    }

    pub fn errors(self, count: usize) -> String {
        self.count(count, "error", "个错误")
    }

    pub fn warnings(self, count: usize) -> String {
        self.count(count, "warning", "个警告")
    }

    pub fn packages(self, count: usize) -> String {
        self.count(count, "package", "个评测包")
    }

    /// That there are no leaks is said only of a check that is whole.
    pub fn totals(self, tally: &Tally, is_whole: bool) -> String {
        let mut counts = match tally.leaks {
            0 if is_whole => vec![
                say!(self, "no leaks found", "未发现泄题"),
                self.errors(tally.errors),
            ],
            0 => vec![self.errors(tally.errors)],
            leaks => vec![
                self.leaks(leaks),
                self.count(tally.other_errors(), "other error", "个其他错误"),
            ],
        };
        counts.push(self.warnings(tally.warnings));
        counts.push(self.count(tally.notes, "note", "条提示"));
        counts.extend(self.accepted(tally.accepted));
        self.list(counts)
    }

    pub(super) fn accepted(self, count: usize) -> Option<String> {
        (count > 0).then(|| say!(self, "{count} accepted", "{count} 项已接受"))
    }

    /// `stopped` are the checks that could not be made.
    pub fn verdict_of_one(self, verdict: Verdict, caveats: &str, stopped: &[CheckName]) -> String {
        let word = self.verdict(verdict);
        let names = stopped.iter().map(|name| self.check_name(*name));
        match self.some_of(&names.collect_vec()).as_str() {
            "" => say!(
                self,
                "verdict: {word}, {caveats}",
                "结论：{word}，{caveats}"
            ),
            names => say!(
                self,
                "verdict: {word}, {caveats}; not checked: {names}",
                "结论：{word}，{caveats}；未查成：{names}"
            ),
        }
    }

    pub fn verdicts_of_many(
        self,
        verdicts: impl Iterator<Item = (usize, Verdict)>,
        depths: impl Iterator<Item = (usize, Depth)>,
    ) -> String {
        let counts = self.list(verdicts.map(|(count, verdict)| {
            let word = self.verdict(verdict);
            match verdict {
                Verdict::Leaks | Verdict::Errors => {
                    say!(self, "{count} with {word}", "{word} {count} 题")
                }
                _ => say!(self, "{count} {word}", "{word} {count} 题"),
            }
        }));
        let depths = depths.map(|(count, depth)| {
            let depth = self.depth(depth);
            say!(self, "{depth}: {count}", "{depth}：{count} 题")
        });
        let depths = depths.collect_vec().join(self.semicolon());
        say!(
            self,
            "verdicts: {counts} ({depths})",
            "结论：{counts}（{depths}）"
        )
    }

    pub fn unchecked(self, name: CheckName, why: &str) -> String {
        let name = self.check_name(name);
        say!(
            self,
            "the `{name}` check could not be made: {why}",
            "“{name}”检查未能完成：{why}"
        )
    }

    pub fn coverage(self, tally: &Tally) -> String {
        let (visible, hidden) = (tally.visible_cases, tally.hidden_cases);
        let some = |count, english: &str, measure: &str, chinese: &str| match count {
            0 => say!(self, "no {english}", "无{chinese}"),
            _ => self.count(count, english, &format!("{measure}{chinese}")),
        };
        let covered = [
            some(tally.packages, "package", "个", "评测包"),
            say!(
                self,
                "{visible} visible and {hidden} hidden cases",
                "{visible} 个可见用例和 {hidden} 个隐藏用例"
            ),
            some(tally.results, "result", "个", "结果"),
            some(tally.logs, "log", "份", "日志"),
            some(tally.runs, "run", "次", "运行"),
        ];
        let covered = self.list(covered);
        say!(self, "covered: {covered}", "已检查：{covered}")
    }

    /// `reference 100`, or `reference 0 (mock LLM)`.
    pub fn score(self, name: &str, points: Option<f64>, is_mocked: bool) -> String {
        let mock = self.term(Term::MockLlm);
        match points {
            Some(points) if is_mocked => {
                say!(
                    self,
                    "{name} {points} ({mock})",
                    "{name} {points}（{mock}）"
                )
            }
            Some(points) => format!("{name} {points}"),
            None => say!(self, "{name} no score", "{name} 无得分"),
        }
    }

    /// Each solution's or submission's, if there are any.
    pub fn scores_of(self, snapshot: &Snapshot) -> Option<String> {
        let scored = snapshot.scored().map(|(name, outcome)| {
            let is_mocked = snapshot.provenance.is_mocked(outcome);
            self.score(name, platform::points(outcome), is_mocked)
        });
        Some(self.first_of(&scored.collect_vec(), SCORES)).filter(|scores| !scores.is_empty())
    }

    pub fn exception(
        self,
        Applied {
            exception,
            findings,
        }: &Applied,
    ) -> String {
        let agreed = exception.cause.as_ref();
        let scope = [
            exception.rule.map(Rule::id),
            agreed.map(|agreed| agreed.id.as_str()),
            exception.case.as_deref(),
            exception.file.as_deref(),
        ];
        let bounds = [
            agreed.and_then(Agreed::reach).map(|reach| {
                let reach = self.reaches(reach);
                say!(self, "seen in {reach}", "可见于{reach}")
            }),
            agreed
                .and_then(|agreed| agreed.cases)
                .filter(|most| *most > 0)
                .map(|most| {
                    let cases = self.count(most, "case", "个用例");
                    say!(self, "at most {cases}", "至多 {cases}")
                }),
        ];
        let scope = scope.into_iter().flatten().join(" ");
        let scope = self.list([scope].into_iter().chain(bounds.into_iter().flatten()));
        let findings = self.count(*findings, "finding", "条诊断");
        let reason = &exception.reason;
        say!(
            self,
            "{scope}, {findings}: \"{reason}\"",
            "{scope}，{findings}，理由：“{reason}”"
        )
    }

    pub fn broad_exception(self, cause: CauseId) -> String {
        say!(
            self,
            "one covers this, but was not written for it; to agree to it, add one with cause = \"{cause}\"",
            "已有例外覆盖此项，但并非为它而写；如确认接受，请添加一条 cause = \"{cause}\" 的例外"
        )
    }

    pub fn idle_exception(self, rule: Option<Rule>, at: &Location) -> String {
        let Some(rule) = rule else {
            return say!(
                self,
                "{at}: this exception matches nothing",
                "{at}：这条例外没有匹配到任何诊断"
            );
        };
        say!(
            self,
            "{at}: the exception for {rule} matches nothing",
            "{at}：针对 {rule} 的例外没有匹配到任何诊断"
        )
    }

    pub fn unused_config(self, path: &Path) -> String {
        let path = FileName::from(path);
        say!(
            self,
            "{path} is in no package and was not used; pass --config {path} to use its exceptions",
            "{path} 不属于任何评测包，未被使用；如需使用其中的例外，请加上 --config {path}"
        )
    }

    pub fn solution_stopped(self, name: &str, cap: Cap) -> String {
        let passed = self.passed_cap(cap);
        say!(
            self,
            "the solution {name} was stopped for {passed}",
            "解法 {name} 因{passed}而被终止"
        )
    }

    pub fn since_baseline(self, new: usize, fixed: usize, known: usize) -> String {
        say!(
            self,
            "since the baseline: {new} new, {fixed} fixed, {known} unchanged",
            "与基线相比：新增 {new} 项，修复 {fixed} 项，未变 {known} 项"
        )
    }

    pub fn was_at(self, place: &str, cases: &[String]) -> String {
        match self.some_of(cases).as_str() {
            "" => say!(self, "was at {place}", "原位于 {place}"),
            cases => say!(
                self,
                "was at {place} (cases: {cases})",
                "原位于 {place}（用例：{cases}）"
            ),
        }
    }
}
