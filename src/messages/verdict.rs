//! The words for a verdict and for how far it looked.

use super::Lang;
use crate::audit::{Depth, Verdict};

impl Lang {
    pub fn verdict(self, verdict: Verdict) -> &'static str {
        match verdict {
            Verdict::Leaks => self.pick("leaks", "泄题"),
            Verdict::Errors => self.pick("errors", "有错误"),
            Verdict::Unreadable => self.pick("unreadable", "无法读取"),
            Verdict::Incomplete => self.pick("incomplete", "未查全"),
            Verdict::Accepted => self.pick("accepted", "例外放行"),
            Verdict::Clean => self.pick("clean", "通过"),
        }
    }

    pub fn meaning(self, verdict: Verdict) -> &'static str {
        match verdict {
            Verdict::Leaks => {
                self.pick("contestants can learn hidden data", "选手可以得知隐藏数据")
            }
            Verdict::Errors => self.pick(
                "something other than a leak must be fixed",
                "有泄题以外的错误，必须修改",
            ),
            Verdict::Unreadable => self.pick(
                "the package or a result could not be read",
                "评测包或结果无法读取",
            ),
            Verdict::Incomplete => self.pick(
                "a check could not be made, so leaks may have been missed",
                "有检查未能完成，可能漏掉了泄题",
            ),
            Verdict::Accepted => {
                self.pick("it passes only by its exceptions", "仅因例外才得以通过")
            }
            Verdict::Clean => self.pick(
                "every check that was asked for was made, and none failed",
                "要求的各项检查都已完成，没有一项未通过",
            ),
        }
    }

    pub fn depth(self, depth: Depth) -> &'static str {
        match depth {
            Depth::Package => self.pick("package only", "仅评测包"),
            Depth::Results => self.pick("saved result only", "仅已保存的结果"),
            Depth::Runs => self.pick("run but not probed", "已运行，未探测"),
            Depth::Probes => self.pick("run and probed", "已运行并探测"),
        }
    }

    /// What a verdict is never shown without: `2 warnings, saved result only`.
    pub fn caveats(self, warnings: usize, depth: Depth) -> String {
        let warnings = match warnings {
            0 => say!(self, "no warnings", "无警告"),
            count => self.warnings(count),
        };
        self.list([warnings, self.depth(depth).to_owned()])
    }

    /// `clean, 2 warnings, saved result only`.
    pub fn verdict_in_full(self, verdict: Verdict, warnings: usize, depth: Depth) -> String {
        self.list([
            self.verdict(verdict).to_owned(),
            self.caveats(warnings, depth),
        ])
    }
}
