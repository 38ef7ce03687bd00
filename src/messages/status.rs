//! The screen's sentences.

use super::Lang;
use crate::platform::Loss;

impl Lang {
    pub fn running(self, done: usize, total: usize) -> String {
        say!(self, "running {done}/{total}", "运行中 {done}/{total}")
    }

    pub fn changes(self, new: usize, fixed: usize) -> String {
        say!(self, "{new} new, {fixed} fixed", "新增 {new}，修复 {fixed}")
    }

    pub fn waiting_for(self, file: &str) -> String {
        say!(
            self,
            "waiting for {file} to be written",
            "正在等待 {file} 生成"
        )
    }

    pub fn findings_for(self, case: &str) -> String {
        say!(self, "Findings for {case}", "{case} 的问题")
    }

    pub fn elsewhere(self, count: usize) -> String {
        let findings = self.count(count, "finding", "个问题");
        say!(
            self,
            "{findings} outside the cases: press 2",
            "另有 {findings}不属于单个用例：按 2 查看"
        )
    }

    pub fn more_cases(self, count: usize) -> String {
        say!(self, "… and {count} more cases", "……另有 {count} 个用例")
    }

    pub fn editor_failed(self, editor: &str) -> String {
        say!(
            self,
            "could not run {editor}; set $VISUAL or $EDITOR",
            "无法运行 {editor}；请设置 $VISUAL 或 $EDITOR"
        )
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
