//! The screen's sentences.

use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::audit::{Depth, Reach, State};
use crate::messages::{Lang, Term};
use crate::platform::Loss;

impl Lang {
    pub fn running(self, done: usize, total: usize) -> String {
        say!(self, "running {done}/{total}", "运行中 {done}/{total}")
    }

    pub fn changes(self, new: usize, fixed: usize) -> String {
        say!(self, "{new} new, {fixed} fixed", "新增 {new}，修复 {fixed}")
    }

    /// What a save did to the cases' statuses.
    pub fn status_changes(self, passing: usize, failing: usize, other: usize) -> String {
        let parts = [
            (
                passing,
                say!(self, "↑{passing} passing", "↑{passing} 转为通过"),
            ),
            (
                failing,
                say!(self, "↓{failing} failing", "↓{failing} 转为未通过"),
            ),
            (other, say!(self, "*{other} changed", "*{other} 状态有变")),
        ];
        let parts = parts.into_iter().filter(|(count, _)| *count > 0);
        parts.map(|(_, words)| words).join(" ")
    }

    pub fn was(self, status: &str) -> String {
        say!(self, "was {status}", "之前为 {status}")
    }

    pub fn passes(self, passed: usize, all: usize) -> String {
        say!(self, "{passed}/{all} passed", "通过 {passed}/{all}")
    }

    /// Of predictions, which only the evaluator can call passed.
    pub fn matches(self, equal: usize, all: usize) -> String {
        say!(self, "{equal}/{all} equal", "相同 {equal}/{all}")
    }

    pub fn showing(self, probe: &str) -> String {
        say!(self, "showing {probe}", "正在查看 {probe}")
    }

    pub fn not_loaded(self, why: &str) -> String {
        say!(self, "did not load: {why}", "未能加载：{why}")
    }

    pub fn more_calls(self, count: usize) -> String {
        say!(self, "… {count} more …", "……略去 {count} 次……")
    }

    /// For the header and a table's column.
    pub fn short_depth(self, depth: Depth) -> &'static str {
        match depth {
            Depth::Package => self.pick("package only", "仅评测包"),
            Depth::Results => self.pick("result only", "仅结果"),
            Depth::Runs => self.pick("not probed", "未探测"),
            Depth::Probes => self.pick("probed", "已探测"),
        }
    }

    /// What the marks of the checks mean.
    pub fn marks(self) -> String {
        let explained = |state| format!("{} {}", self.check_mark(state), self.check_state(state));
        State::iter().map(explained).join("  ")
    }

    pub fn waiting_for(self, file: &str) -> String {
        say!(
            self,
            "waiting for {file} to be written",
            "正在等待 {file} 生成"
        )
    }

    pub fn checking(self, done: usize, total: usize) -> String {
        say!(self, "checking {done}/{total}", "检查中 {done}/{total}")
    }

    pub fn unread_results(self, count: usize, first: &str) -> String {
        let results = self.count(count, "result", "个结果");
        say!(
            self,
            "{results} could not be read: {first}",
            "{results}无法读取：{first}"
        )
    }

    pub fn accepted_count(self, count: usize) -> String {
        say!(self, "{count} accepted", "{count} 项已接受")
    }

    /// Of a case or a run.
    pub fn findings_for(self, name: &str) -> String {
        say!(self, "Findings for {name}", "{name} 的诊断")
    }

    pub fn findings_at(self, line: usize) -> String {
        say!(self, "Findings at line {line}", "第 {line} 行的诊断")
    }

    pub fn elsewhere(self, count: usize) -> String {
        let findings = self.count(count, "finding", "条诊断");
        say!(
            self,
            "{findings} elsewhere: press 2",
            "别处有 {findings}：按 2 查看"
        )
    }

    pub fn public_row(self, place: &str) -> String {
        say!(self, "public, in {place}:", "公开数据，位于 {place}：")
    }

    pub fn hidden_cases(self, count: usize) -> String {
        self.count(count, "hidden case", "个隐藏用例")
    }

    pub fn more_cases(self, count: usize) -> String {
        let cases = self.count(count, "more case", "个用例");
        say!(self, "… and {cases}", "……另有 {cases}")
    }

    pub fn removed_cases(self, count: usize) -> String {
        let cases = self.hidden_cases(count);
        say!(self, "{cases} removed", "已剥离 {cases}")
    }

    pub fn folded_frames(self, count: usize) -> String {
        let frames = self.count(count, "call frame", "个调用帧");
        say!(
            self,
            "▸ {frames} (Enter unfolds)",
            "▸ {frames}（按 Enter 展开）"
        )
    }

    pub fn folded_probes(self, count: usize) -> String {
        let probes = self.count(count, "probe", "个探针");
        say!(
            self,
            "▸ {probes} with nothing new (Enter unfolds)",
            "▸ {probes}没有新发现（按 Enter 展开）"
        )
    }

    pub fn output_lines(self, reached: usize, all: usize) -> String {
        say!(
            self,
            "output lines reached: {reached} of {all}",
            "已执行的输出行：{reached}/{all}"
        )
    }

    pub fn reach_note(self, reach: Reach) -> String {
        self.titled(self.term(Term::Reaches), self.reaches(reach))
    }

    /// What reaches a contest reaches practice too, so one word is enough.
    pub fn widest_reach(self, reach: Reach) -> &'static str {
        match reach {
            Reach::Practice => self.pick("practice", "练习"),
            Reach::Contest => self.pick("contest", "竞赛"),
        }
    }

    pub fn titled(self, title: &str, text: &str) -> String {
        say!(self, "{title}: {text}", "{title}：{text}")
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
