//! The words for a verdict and for what it rests on.

use super::Lang;
use crate::audit::{Gap, Verdict};
use crate::load::{NotRun, Remark};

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
            Verdict::Incomplete => self.pick("not everything could be checked", "有内容未能检查"),
            Verdict::Accepted => {
                self.pick("it passes only by its exceptions", "仅因例外才得以通过")
            }
            Verdict::Clean => self.pick(
                "what it rests on shows no leak and no error",
                "在所列依据范围内没有泄题或错误",
            ),
        }
    }

    pub fn gap(self, gap: Gap) -> &'static str {
        match gap {
            Gap::UnreadResult => self.pick("a result could not be read", "有结果无法读取"),
            Gap::NoPackage => self.pick("no package was given", "没有给出评测包"),
            Gap::NoResult => self.pick("there is no result", "没有评测结果"),
            Gap::NoHiddenData => self.pick("no hidden data was found", "没有找到隐藏数据"),
            Gap::UnreadData => self.pick("some data was not read", "有数据未被读取"),
            Gap::Untested => {
                self.pick("probing left hidden cases untested", "探测未能覆盖隐藏用例")
            }
            Gap::ForeignResult => self.pick(
                "a result seems to be another problem's",
                "有结果似乎属于另一道题",
            ),
            Gap::Unfinished => self.pick("runs are still going", "运行尚未结束"),
        }
    }

    /// What keeps a check from being complete, as one clause. Empty if nothing does.
    pub fn gaps(self, gaps: &[Gap]) -> String {
        self.list(gaps.iter().map(|gap| self.gap(*gap).to_owned()))
    }

    pub fn remark(self, remark: Remark) -> String {
        match remark {
            Remark::Stale => say!(
                self,
                "the result is stale: evaluate.py is newer",
                "结果已过期：evaluate.py 比它更新"
            ),
            Remark::NotRun {
                why,
                has_saved: true,
            } => {
                let why = self.not_run(why);
                say!(
                    self,
                    "checked with its saved result, since {why}",
                    "{why}，因此改用已保存的结果检查"
                )
            }
            Remark::NotRun {
                why,
                has_saved: false,
            } => {
                let why = self.not_run(why);
                say!(self, "not run, since {why}", "{why}，因此未运行")
            }
            Remark::NotSwapped => self.swap_not_made(),
            Remark::ConfigNotRead => say!(
                self,
                "caselens.toml can't be read, so any [data] in it was not used",
                "caselens.toml 无法读取，其中的 [data] 未生效"
            ),
        }
    }

    fn not_run(self, why: NotRun) -> &'static str {
        match why {
            NotRun::JudgedWithoutEvaluator => self.pick(
                "OI and objective problems have no evaluator to run",
                "OI 题和客观题没有可运行的评测脚本",
            ),
            NotRun::NoEvaluator => {
                self.pick("there is no evaluate.py to run", "没有可运行的 evaluate.py")
            }
            NotRun::NoSolution => self.pick("there is no solution to run", "没有可运行的解法"),
            NotRun::NoResult => self.pick("no run gave a result", "所有运行都没有给出结果"),
        }
    }
}
