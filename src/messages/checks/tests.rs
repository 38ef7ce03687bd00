//! The evidence of the `tests` check.

use super::Describe;
use crate::audit::checks::tests::Tested;
use crate::messages::Lang;
use crate::outcome::mutation::{Mutation, Unfit};

impl Describe for Tested {
    fn describe(&self, lang: Lang) -> String {
        let samples = match lang.any(self.samples, "sample", "个样例") {
            Some(samples) => say!(
                lang,
                "compared {samples} with the data",
                "已将题面中的 {samples}与数据核对"
            ),
            None => say!(
                lang,
                "found no sample to compare with the data",
                "题面中没有找到可与数据核对的样例"
            ),
        };
        let repeats = lang
            .any(self.compared, "hidden case", "个隐藏用例")
            .map(|cases| {
                say!(
                    lang,
                    "looked for repeats among {cases}",
                    "已检查 {cases}是否重复"
                )
            });
        let failed = self.failed.as_ref().map(|(name, ids)| {
            let ids = lang.some_of(ids);
            say!(
                lang,
                "{name} fails {ids}, so check the answers on file",
                "{name} 未通过 {ids}，请核对数据中的答案"
            )
        });
        let mutation = self.mutation.as_ref().map(|it| it.describe(lang));
        let steady = self.agreeing_runs.map(|runs| {
            say!(
                lang,
                "the score was the same under {runs} seeds",
                "{runs} 组随机种子下得分相同"
            )
        });
        let tolerance = self.tolerance.map(|it| lang.tolerance(it));
        let clauses = [Some(samples), repeats, failed, steady, tolerance, mutation];
        lang.clauses(clauses.into_iter().flatten())
    }
}

impl Describe for Mutation {
    fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Unfit(why) => {
                let why = why.describe(lang);
                say!(
                    lang,
                    "tried no mistakes, since {why}",
                    "未做变异测试，因为{why}"
                )
            }
            Self::Unfinished => say!(
                lang,
                "trying mistakes ran out of time or memory",
                "变异测试超出了时间或内存限制"
            ),
            Self::Tried {
                solution,
                mutants,
                survivors,
                cases,
            } => {
                let caught = mutants.saturating_sub(*survivors);
                let shown: usize = cases.iter().map(|case| case.mistakes.len()).sum();
                let tried = say!(
                    lang,
                    "the hidden cases catch {caught} of {mutants} small mistakes in {solution}",
                    "在 {solution} 中制造的 {mutants} 处小错误，隐藏用例能发现 {caught} 处"
                );
                match shown {
                    _ if *survivors == 0 => tried,
                    0 => say!(
                        lang,
                        "{tried}, and no new input showed the rest to be wrong",
                        "{tried}，其余的也没有找到能证明其有错的新输入"
                    ),
                    _ => say!(
                        lang,
                        "{tried}, and new inputs show {shown} more",
                        "{tried}，新输入还能发现 {shown} 处"
                    ),
                }
            }
        }
    }
}

impl Describe for Unfit {
    fn describe(&self, lang: Lang) -> String {
        let (english, chinese) = match self {
            Self::NoCode => ("what is submitted is no code", "提交的不是代码"),
            Self::NoSolution => ("no solution scores", "没有能得分的解法"),
            Self::Tools => ("the solution uses tools", "解法使用了工具"),
            Self::State => (
                "the solution keeps state between calls",
                "解法在多次调用之间保存状态",
            ),
            Self::Unrepeatable => (
                "the solution's replies don't repeat",
                "解法的返回值无法重现",
            ),
        };
        lang.pick(english, chinese).to_owned()
    }
}
