//! Sentences with numbers in them: totals, coverage and progress.

use super::Lang;
use crate::audit::Rule;
use crate::platform::Loss;
use crate::source::Location;
use crate::tally::Tally;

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
        let leaks =
            if tally.leaks == 0 { say!(self, "no leaks found", "未发现泄题") } else { self.leaks(tally.leaks) };
        let errors = if tally.leaks == 0 {
            self.errors(tally.errors)
        } else {
            self.count(tally.other_errors(), "other error", "个其他错误")
        };
        let counts = [leaks, errors, self.warnings(tally.warnings), self.count(tally.notes, "note", "条提示")];
        self.list(
            counts.into_iter().chain((accepted > 0).then(|| say!(self, "{accepted} accepted", "{accepted} 项已接受"))),
        )
    }

    pub fn coverage(self, tally: &Tally) -> String {
        let (visible, hidden) = (tally.visible_cases, tally.hidden_cases);
        let some = |count, english: &str, measure: &str, chinese: &str| match count {
            0 => say!(self, "no {english}", "无{chinese}"),
            _ => self.count(count, english, &format!("{measure}{chinese}")),
        };
        let covered = self.list([
            some(tally.packages, "package", "个", "评测包"),
            say!(self, "{visible} visible and {hidden} hidden cases", "{visible} 个可见用例和 {hidden} 个隐藏用例"),
            some(tally.results, "result", "个", "结果"),
            some(tally.logs, "log", "份", "日志"),
            some(tally.runs, "run", "次", "运行"),
        ]);
        say!(self, "covered: {covered}", "已检查：{covered}")
    }

    pub fn unreadable(self, count: usize) -> String {
        let packages = self.count(count, "package", "个评测包");
        say!(self, "{packages} could not be checked", "{packages}无法检查")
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
        say!(self, "{at}: the exception for {rule} matches nothing", "{at}：针对 {rule} 的例外没有匹配到任何问题")
    }

    pub fn resource(self, name: &str, size: u64) -> String {
        let size = indicatif::HumanBytes(size);
        say!(self, "{name} ({size}) is binary and was not searched", "{name}（{size}）是二进制资源，未被搜索")
    }

    pub fn running(self, done: usize, total: usize) -> String {
        say!(self, "running {done}/{total}", "运行中 {done}/{total}")
    }

    pub fn changes(self, new: usize, fixed: usize) -> String {
        say!(self, "{new} new, {fixed} fixed", "新增 {new}，修复 {fixed}")
    }

    pub fn waiting_for(self, file: &str) -> String {
        say!(self, "waiting for {file} to be written", "正在等待 {file} 生成")
    }

    pub fn findings_for(self, case: &str) -> String {
        say!(self, "Findings for {case}", "{case} 的问题")
    }

    pub fn elsewhere(self, count: usize) -> String {
        let findings = self.count(count, "finding", "个问题");
        say!(self, "{findings} outside the cases: press 2", "另有 {findings}不属于单个用例：按 2 查看")
    }

    pub fn more_cases(self, count: usize) -> String {
        say!(self, "… and {count} more cases", "……另有 {count} 个用例")
    }

    pub fn editor_failed(self, editor: &str) -> String {
        say!(self, "could not run {editor}; set $VISUAL or $EDITOR", "无法运行 {editor}；请设置 $VISUAL 或 $EDITOR")
    }

    pub fn loss(self, loss: Loss) -> &'static str {
        match loss {
            Loss::Rejected => self.pick("the judge accepts no result", "评测机没有接受任何结果"),
            Loss::NotStored => self.pick("not stored", "不会保存"),
            Loss::Repeated => self.pick("replaced by a later key", "被后面的同名键覆盖"),
            Loss::TooLarge => self.pick("too large to store", "过大，不会保存"),
            Loss::HiddenCase => self.pick("hidden case, removed", "隐藏用例，已剥离"),
            Loss::UnmarkedCase => self.pick("a case has no `hidden`", "有用例缺少 `hidden`"),
            Loss::NoCases => self.pick("no `cases` are stored", "没有保存任何 `cases`"),
        }
    }

    pub fn no_details(self, loss: Loss) -> String {
        let why = self.loss(loss);
        say!(self, "No details at all: {why}", "完全看不到详情：{why}")
    }
}
