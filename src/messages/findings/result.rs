//! The words for a result that can't show whether the evaluator leaks.

use super::{Explain, Words};
use crate::audit::NotRun;
use crate::audit::checks::output::{NoResult, Stale};
use crate::messages::Lang;

impl Explain for NoResult {
    fn message(&self, words: &Words<'_>) -> String {
        let (lang, file) = (words.lang, words.finding.site.file().short());
        match self {
            Self::Missing => say!(
                lang,
                "there is no result, so only the package was checked",
                "没有评测结果，只检查了评测包"
            ),
            Self::NotRun(why) => lang.not_run(*why).to_owned(),
            Self::CommandFailed(Some(code)) => say!(
                lang,
                "the --exec command failed with code {code}, so its output may not be whole",
                "--exec 命令失败，退出码为 {code}，其输出可能不完整"
            ),
            Self::CommandFailed(None) => say!(
                lang,
                "the --exec command failed, stopped by a signal, so its output may not be whole",
                "--exec 命令失败，被信号终止，其输出可能不完整"
            ),
            Self::NotAResult => say!(
                lang,
                "{file} holds no result: it has no score, details or cases",
                "{file} 中没有评测结果：既没有 score，也没有 details 或 cases"
            ),
            Self::Foreign => say!(
                lang,
                "{file} seems to be another problem's result: none of its hidden cases is this package's",
                "{file} 似乎是另一道题的结果：其中的隐藏用例都不属于此评测包"
            ),
            Self::NoHiddenCase => say!(
                lang,
                "{file} shows no hidden case being judged",
                "{file} 中看不出评测过任何隐藏用例"
            ),
            Self::Partial { covered, all } => say!(
                lang,
                "{file} covers only {covered} of the {all} hidden cases",
                "{file} 只覆盖了 {all} 个隐藏用例中的 {covered} 个"
            ),
        }
    }

    fn help(&self, lang: Lang) -> String {
        let (english, chinese) = match self {
            Self::Missing => (
                "pass a result, save one as result.txt in the package, or use --run",
                "传入结果文件、把它保存为评测包中的 result.txt，或使用 --run",
            ),
            Self::NotRun(NotRun::NoEvaluator) => (
                "write evaluate.py at the package's root",
                "请在评测包根目录编写 evaluate.py",
            ),
            Self::NotRun(NotRun::NoSolution) => (
                "add a solution to submissions/, or use --probe",
                "请在 submissions/ 中添加解法，或使用 --probe",
            ),
            Self::NotRun(NotRun::NoResult) => (
                "add a solution to submissions/ that the evaluator can judge to the end",
                "请在 submissions/ 中添加一个能被完整评测的解法",
            ),
            Self::CommandFailed(_) => (
                "run the command by itself to see why",
                "请单独运行该命令查看原因",
            ),
            Self::NotAResult | Self::Foreign | Self::NoHiddenCase | Self::Partial { .. } => (
                "save this evaluator's whole output for a right solution, or use --run",
                "请保存此评测脚本评测正确解法时的完整输出，或使用 --run",
            ),
        };
        lang.pick(english, chinese).to_owned()
    }
}

impl Explain for Stale {
    fn message(&self, words: &Words<'_>) -> String {
        let (file, newer) = (words.finding.site.file().short(), &self.0);
        say!(
            words.lang,
            "{file} is stale: {newer} is newer",
            "{file} 已过期：{newer} 比它更新"
        )
    }

    fn help(&self, lang: Lang) -> String {
        say!(
            lang,
            "save the result again, or use --run",
            "请重新保存结果，或使用 --run"
        )
    }
}
