//! The evidence of the checks on what the evaluator wrote: `output` and `solutions`.

use super::Describe;
use crate::audit::checks::output::Searched;
use crate::audit::checks::solutions::Ran;
use crate::messages::Lang;

impl Describe for Searched {
    fn describe(&self, lang: Lang) -> String {
        let outputs = [
            lang.any(self.saved, "saved result", "个已保存的结果"),
            lang.any(self.runs, "run", "次运行的输出"),
        ];
        let outputs = lang.and(outputs.into_iter().flatten());
        let hidden = lang.count(self.hidden, "hidden case", "个隐藏用例");
        let unread = lang.count(self.unread, "result", "个结果");
        let clauses = [
            (self.saved + self.runs > 0).then(|| {
                say!(
                    lang,
                    "searched {outputs} for {hidden}",
                    "已在 {outputs}中搜索 {hidden}"
                )
            }),
            (self.unread > 0)
                .then(|| say!(lang, "{unread} could not be read", "有 {unread}无法读取")),
            (self.saved > 0 && !self.has_log).then(|| {
                say!(
                    lang,
                    "with no log, what the evaluator prints was not seen",
                    "没有日志，未能看到评测脚本打印的内容"
                )
            }),
            self.is_cut.then(|| {
                say!(
                    lang,
                    "a long log lost its start, as it would in the judge",
                    "过长的日志丢掉了开头，评测机上也是如此"
                )
            }),
            self.is_undated.then(|| {
                say!(
                    lang,
                    "nothing tells whether the result is up to date",
                    "无法判断结果是否最新"
                )
            }),
        ];
        lang.clauses(clauses.into_iter().flatten())
    }
}

impl Describe for Ran {
    fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Best {
                name,
                points,
                is_mocked,
                solutions,
                expected,
            } => {
                let best = lang.score(name, *points, *is_mocked);
                let ran = match solutions {
                    1 => say!(lang, "ran 1 solution: {best}", "已运行 1 个解法：{best}"),
                    _ => say!(
                        lang,
                        "ran {solutions} solutions, with {best} the best",
                        "已运行 {solutions} 个解法，最佳为 {best}"
                    ),
                };
                match lang.any(*expected, "score", "个得分") {
                    Some(scores) => say!(
                        lang,
                        "{ran}; compared {scores} with expect.json",
                        "{ran}；已对照 expect.json 核对 {scores}"
                    ),
                    None => ran,
                }
            }
            Self::NoneMeantToPass => say!(
                lang,
                "no solution that is meant to pass was run; add one to submissions/",
                "没有运行应当通过的解法；请在 submissions/ 中添加"
            ),
            Self::MockLlm => say!(
                lang,
                "no solution passes against the mock LLM; --llm would give them a real one",
                "模拟 LLM 下没有解法能通过；可用 --llm 接入真实模型"
            ),
            Self::NonePassed => say!(
                lang,
                "no solution passed a hidden case; add a right one to submissions/",
                "没有解法通过隐藏用例；请在 submissions/ 中添加正确的解法"
            ),
        }
    }
}
