//! The words of reports: headings, totals and remarks.

use super::Lang;
use crate::audit::Rule;
use crate::source::Location;
use crate::tally::Tally;

phrases! {
    Term, term;

    Help: "help", "帮助";
    CommandFirst: "put the command before its paths and flags", "请把命令写在路径和选项之前";
    Reaches: "reaches", "可见于";
    ShownBy: "shown by", "来自";
    Reason: "reason", "理由";
    Accepted: "accepted", "已接受";
    Stale: "the result is stale: evaluate.py is newer", "结果已过期：evaluate.py 比它更新";
    NoEvaluatorToRun: "OI and objective problems have no evaluator to run", "OI 题和客观题没有可运行的评测脚本";
    NoPackageGiven: "no package was given, so only the result's own fields and calls were checked", "没有给出评测包，只检查了结果自身的字段和调用";
    BrokenManifest: "problem.json is not a JSON object, so the platform's defaults were used", "problem.json 不是 JSON 对象，已改用平台默认值";
    ExplainHint: "`caselens explain RULE` says more; --reveal quotes the data", "`caselens explain RULE` 有详细说明；--reveal 会引用数据";
    PackageColumn: "package", "评测包";
    LeaksColumn: "leaks", "泄题";
    ErrorsColumn: "errors", "错误";
    WarningsColumn: "warnings", "警告";
    Unreadable: "could not be checked", "无法检查";
    NotRun: "no result", "无结果";
    BadExample: "Bad", "反例";
    GoodExample: "Good", "正例";
}

impl Lang {
    pub fn leaks(self, count: usize) -> String {
        self.count(count, "leak", "处泄题")
    }

    pub fn errors(self, count: usize) -> String {
        self.count(count, "error", "个错误")
    }

    pub fn warnings(self, count: usize) -> String {
        self.count(count, "warning", "个警告")
    }

    pub fn totals(self, tally: &Tally) -> String {
        let accepted = tally.accepted;
        let leaks = if tally.leaks == 0 {
            say!(self, "no leaks found", "未发现泄题")
        } else {
            self.leaks(tally.leaks)
        };
        let errors = if tally.leaks == 0 {
            self.errors(tally.errors)
        } else {
            self.count(tally.other_errors(), "other error", "个其他错误")
        };
        let counts = [
            leaks,
            errors,
            self.warnings(tally.warnings),
            self.count(tally.notes, "note", "条提示"),
        ];
        self.list(counts.into_iter().chain(
            (accepted > 0).then(|| say!(self, "{accepted} accepted", "{accepted} 项已接受")),
        ))
    }

    pub fn coverage(self, tally: &Tally) -> String {
        let (visible, hidden) = (tally.visible_cases, tally.hidden_cases);
        let some = |count, english: &str, measure: &str, chinese: &str| match count {
            0 => say!(self, "no {english}", "无{chinese}"),
            _ => self.count(count, english, &format!("{measure}{chinese}")),
        };
        let covered = self.list([
            some(tally.packages, "package", "个", "评测包"),
            say!(
                self,
                "{visible} visible and {hidden} hidden cases",
                "{visible} 个可见用例和 {hidden} 个隐藏用例"
            ),
            some(tally.results, "result", "个", "结果"),
            some(tally.logs, "log", "份", "日志"),
            some(tally.runs, "run", "次", "运行"),
        ]);
        say!(self, "covered: {covered}", "已检查：{covered}")
    }

    pub fn unreadable(self, count: usize) -> String {
        let packages = self.count(count, "package", "个评测包");
        say!(
            self,
            "{packages} could not be checked",
            "{packages}无法检查"
        )
    }

    pub fn packages(self, count: usize) -> String {
        self.count(count, "package", "个评测包")
    }

    pub fn more_like_this(self, count: usize, rule: Rule) -> String {
        say!(
            self,
            "… and {count} more of {rule}; --format json lists all",
            "……另有 {count} 项 {rule}；--format json 会全部列出"
        )
    }

    pub fn idle_exception(self, rule: Rule, at: &Location) -> String {
        say!(
            self,
            "{at}: the exception for {rule} matches nothing",
            "{at}：针对 {rule} 的例外没有匹配到任何问题"
        )
    }

    pub fn resource(self, name: &str, size: u64) -> String {
        let size = indicatif::HumanBytes(size);
        say!(
            self,
            "{name} ({size}) is binary and was not searched",
            "{name}（{size}）是二进制资源，未被搜索"
        )
    }
}
